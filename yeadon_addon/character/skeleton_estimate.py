"""A body for a bare skeleton: lengths from its joints, and the rest from the estimate."""

from dataclasses import replace
from math import isfinite

import numpy as np

from ..body import stance
from ..body.estimation import Estimate, estimate
from ..body.levels import PARTS, SIDES
from ..body.measurements import Measurements, Sex
from ..body.sections import SECTIONS, sections
from ..body.validation import HUMAN_STATURES, TYPICAL_STATURE
from ..errors import Finding, Severity, YeadonError
from .layout import ARM_PARTS, LEG_PARTS, Layout

# Against the estimate: where a bone can be the knuckles or the ball, and how long a head can be.
_DIGIT_JOINTS = (0.65, 1.35)
_HEAD_STRETCH = (0.75, 1.25)
_STATURE_TOLERANCE = 0.02


def typical_stature(sex: Sex | None) -> float:
    return estimate(sex).stature if sex else TYPICAL_STATURE


def skeleton_stature(layout: Layout, sex: Sex | None, near: float | None = None) -> float:
    """In the skeleton's units, by the proportions of a person of the stature `near`."""
    person = estimate(sex, near or typical_stature(sex))
    values = person.measurements.values
    return layout.size * person.stature / (values["Lj5L"] + values["Ls4L"])


def unit_scale(
    found: float, sex: Sex | None, stature: float | None, scale: float | None
) -> tuple[float, list[Finding]]:
    """The factor that takes a character whose stature is `found` to meters."""
    shortest, tallest = HUMAN_STATURES
    if scale is not None:
        if not (isfinite(scale) and shortest <= found * scale <= tallest):
            raise YeadonError(
                f"A scale of {scale:g} makes the character {found * scale:.3g} m tall; expected "
                f"{shortest} to {tallest} m. The scale is the size of one unit in meters."
            )
        return scale, []
    if shortest <= found <= tallest:
        return 1.0, []
    target = stature or typical_stature(sex)
    message = (
        f"The character is {found:.3g} units tall, so it is not in meters. It is scaled by "
        f"{target / found:.4g} to {'the' if stature else 'a typical'} stature of {target:.3f} m."
    )
    return target / found, [Finding(Severity.NOTE, message)]


def estimate_for(
    layout: Layout, sex: Sex | None, stature: float | None, mass: float | None
) -> Estimate:
    """The likeliest person with the skeleton's lengths, and as near to `stature` as those allow."""
    own = float(np.clip(skeleton_stature(layout, sex), *HUMAN_STATURES))
    is_near = stature is not None and abs(stature / own - 1) < 0.1
    person = estimate(sex, stature if is_near else own, mass)
    measurements = _with_joints(person.measurements, layout)
    if stature is not None and is_near:
        measurements = _with_stature(measurements, stature)
    return replace(person, measurements=measurements, stature=stature_of(measurements))


def stature_of(measurements: Measurements, sole_depth: float | None = None) -> float:
    return float(stance.stature(sections(measurements.as_array()), sole_depth))


def stature_findings(found: float, stature: float | None) -> list[Finding]:
    if stature is None or abs(found / stature - 1) < _STATURE_TOLERANCE:
        return []
    message = (
        f"The character is {found:.2f} m tall, not {stature:.2f} m, and keeps its size. "
        "Give a scale to resize it."
    )
    return [Finding(Severity.WARNING, message)]


def level_distances(measurements: Measurements) -> dict[str, float]:
    """Each level's distance from level 0 of its part."""
    return dict(zip(SECTIONS, sections(measurements.as_array()).distance.tolist(), strict=True))


def lengths_at(distances: dict[str, float], names: list[str]) -> dict[str, float]:
    """The measurements `names`, all lengths, of levels at these distances from level 0."""
    lengths = {}
    for name in names:
        part = PARTS[name[1]]
        start = part.level(part.restart if int(name[2]) > part.restart else 0)
        lengths[name] = distances[name[:3]] - distances[start]
    return lengths


def _with_joints(person: Measurements, layout: Layout) -> Measurements:
    """Levels between two joints keep their share of the way."""
    typical = level_distances(person)
    distances = dict(typical)
    taken = []
    for name, span in layout.spans.items():
        start, *rest = span.levels
        ends = (
            {span.levels[-1]: span.length} if span.length else _digit_joint(layout, name, typical)
        )
        stretch = next((size / (typical[end] - typical[start]) for end, size in ends.items()), 1.0)
        for level in rest:
            distances[level] = distances[start] + stretch * (typical[level] - typical[start])
        taken += [f"{level}L" for level in ends]
    lengths = lengths_at(distances, [name for name in person.values if name.endswith("L")])
    shoulders = float(np.linalg.norm(layout.joint("upper_arm_l") - layout.joint("upper_arm_r")))
    stretched = replace(person, values={**person.values, **lengths})
    return stretched.with_values({name: lengths[name] for name in taken} | {"Ls4w": shoulders})


def _digit_joint(layout: Layout, span: str, typical: dict[str, float]) -> dict[str, float]:
    """The level of the knuckles or the ball, and its distance along the span, if a bone has it."""
    levels = {
        name + side: (digits + side, f"L{parts[side]}{number}")
        for name, digits, parts, number in (
            ("hand", "fingers", ARM_PARTS, 6),
            ("foot", "toes", LEG_PARTS, 8),
        )
        for side in SIDES
    }
    role, level = levels.get(span, ("", ""))
    if role not in layout.mapping:
        return {}
    distance = float(layout.spans[span].local(layout.joint(role))[2])
    expected = typical[level] - typical[layout.spans[span].levels[0]]
    return {level: distance} if _DIGIT_JOINTS[0] < distance / expected < _DIGIT_JOINTS[1] else {}


def _with_stature(person: Measurements, stature: float) -> Measurements:
    """The head and neck make up the difference, since no joint says where they end."""
    shortfall = stature - stature_of(person)
    stretch = float(np.clip(1 + shortfall / person.values["Ls8L"], *_HEAD_STRETCH))
    head = {name: stretch * person.values[name] for name in ("Ls6L", "Ls7L", "Ls8L")}
    return replace(person, values={**person.values, **head})
