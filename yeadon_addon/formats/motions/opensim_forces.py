"""OpenSim's external loads: each a force, a point and a torque, in the markers' axes."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...errors import YeadonError
from ...mechanics.arrays import Array
from ...motion.markers.capture import Plate
from ..text import FilePath
from .opensim_tables import read_storage

# As in ground_force_r_vx, 1_ground_force_px, L_ground_torque_x, ground_force_2_mx and f1_1.
_TITLE = re.compile(r"(?P<name>.*?)[_.]?(?P<kind>[vpmf]?)(?P<axis>[xyz])")
_NUMBERED = re.compile(r"(?P<kind>[fpm])(?P<name>\d+)_(?P<axis>[123])")
_WORDS = re.compile(r"ground|force|torque|moment|[\W_]")
_FARTHEST = 50.0  # m; points beyond are in mm
_LONGEST_LEVER = 0.5  # m; about a center of pressure, a torque with a longer one is in N·mm


def read_forces(path: FilePath) -> tuple[Plate, ...]:
    """Which foot a load is on is found from its point, since titles often mislead."""
    storage = read_storage(path)
    loads: defaultdict[tuple[str, int], dict[str, Array]] = defaultdict(dict)
    for title, values in storage.columns:
        if not (match := _NUMBERED.fullmatch(title := title.lower()) or _TITLE.fullmatch(title)):
            continue
        kind = "m" if re.search("torque|moment", title) else match["kind"].replace("f", "v") or "v"
        name = _WORDS.sub("", match["name"])
        part = kind + match["axis"].translate(str.maketrans("123", "xyz"))
        # Older files have the same titles for both feet.
        repeats = sum(part in parts for (other, _), parts in loads.items() if other == name)
        loads[name, repeats][part] = np.nan_to_num(values, posinf=0.0, neginf=0.0)
    plates: list[Plate] = []
    for parts in loads.values():
        if all(kind + axis in parts for kind in "vp" for axis in "xyz"):
            force, moment, point = (
                np.column_stack([parts.get(kind + axis, 0 * storage.times) for axis in "xyz"])
                for kind in "vmp"
            )
            plates.append(
                _in_si(Plate(f"Load {len(plates) + 1}", storage.times, force, moment, point))
            )
    if not plates:
        raise YeadonError(
            f"{path} holds no forces: expected columns such as ground_force_vx, ground_force_px "
            "and ground_torque_x, each with its y and z."
        )
    return tuple(plates)


def _in_si(plate: Plate) -> Plate:
    """The file states no units, and its points and its torques may differ in theirs."""
    sizes = np.abs(plate.force).max(axis=1)
    pressed = sizes >= sizes.max() / 2
    points = plate.point[pressed]
    points_in_mm = torques_in_mm = np.median(np.abs(points).max(axis=1)) > _FARTHEST
    if np.ptp(points, axis=0).any():  # about a fixed point, any lever is possible
        torques_in_mm = np.abs(plate.moment[pressed]).max() > _LONGEST_LEVER * sizes.max()
    point, moment = (1e-3 if in_mm else 1.0 for in_mm in (points_in_mm, torques_in_mm))
    guess = (
        f"By their size, the forces' points are read in {'mm' if points_in_mm else 'm'}, and "
        f"their torques in N·{'mm' if torques_in_mm else 'm'}."
    )
    guesses = (guess,) if points_in_mm or torques_in_mm else ()
    return replace(plate, moment=moment * plate.moment, point=point * plate.point, guesses=guesses)
