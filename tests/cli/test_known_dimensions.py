"""`measure` on lofted mannequins, against the ellipses that they were lofted from."""

import numpy as np
import pytest

from support import mannequins
from support.mannequins import FOREARM, HIP_HEIGHT, SHANK, THIGH, UPPER_ARM, girth, half_axes
from yeadon_addon import load_body


def on_the_mannequin(values):
    """By level: the part that it lies on, and how far along, if the measured lengths are right."""
    places = {f"Ls{n}": ("trunk", HIP_HEIGHT + values[f"Ls{n}L"]) for n in (1, 2, 3)}
    places["Ls0"] = "trunk", HIP_HEIGHT
    for n in 6, 7:
        places[f"Ls{n}"] = "trunk", HIP_HEIGHT + values["Ls5L"] + values[f"Ls{n}L"]
    for arm in "La", "Lb":
        places[arm + "1"] = "upper_arm", UPPER_ARM / 2
        places[arm + "2"] = "upper_arm", UPPER_ARM
        places[arm + "3"] = "forearm", values[arm + "3L"] - UPPER_ARM
        places[arm + "4"] = "forearm", FOREARM
        places |= {f"{arm}{n}": ("forearm", FOREARM + values[f"{arm}{n}L"]) for n in (5, 6, 7)}
    for leg in "Lj", "Lk":
        places[leg + "2"] = "leg", (values[leg + "1L"] + THIGH) / 2
        places |= {f"{leg}{n}": ("leg", values[f"{leg}{n}L"]) for n in (3, 4)}
        places[leg + "7"] = "foot", (values[leg + "6L"] + values[leg + "8L"]) / 2
        places |= {f"{leg}{n}": ("foot", values[f"{leg}{n}L"]) for n in (8, 9)}
    return places


# Fusing the tubes on a grid of 9 mm shaves the thin edges of fingers and toes.
@pytest.mark.parametrize(
    ("name", "slack"), [("tubes.glb", 0.002), ("a_pose.glb", 0.015), ("t_pose.fbx", 0.015)]
)
def test_girths_widths_and_lengths(cli, addon, sample, tmp_path, name, slack):
    assert cli("measure", sample(name), "-o", tmp_path / "body.txt")[0] == 0
    body = load_body(tmp_path / "body.txt")
    values = body.measurements.values
    assert set(body.measurements.estimated) == {"Ls1L", "Ls2L", "Ls3L"}

    for level, place in on_the_mannequin(values).items():
        taped = {level + "p": girth(*place), level + "w": 2 * half_axes(*place)[0]}
        for key in taped.keys() & values.keys():
            is_thin = level[1:] in ("a5", "a6", "a7", "b5", "b6", "b7", "j8", "j9", "k8", "k9")
            allowed = slack if is_thin else min(slack, 0.005)
            assert values[key] == pytest.approx(taped[key], abs=allowed), key

    x, _, z = mannequins.SHOULDER
    between_joints = {"Ls4L": z - HIP_HEIGHT, "Ls4w": 2 * x}
    for arm, leg in ("La", "Lj"), ("Lb", "Lk"):
        between_joints |= {arm + "2L": UPPER_ARM, arm + "4L": UPPER_ARM + FOREARM}
        between_joints |= {leg + "3L": THIGH, leg + "5L": THIGH + SHANK}
        forearm, calf = np.linspace(0, FOREARM, 261), np.linspace(THIGH, THIGH + SHANK, 421)
        widest = max(forearm, key=lambda distance: girth("forearm", distance))
        assert values[arm + "3L"] == pytest.approx(UPPER_ARM + widest, abs=0.01)
        widest = max(calf, key=lambda distance: girth("leg", distance))
        assert values[leg + "4L"] == pytest.approx(widest, abs=0.01)
    assert {key: values[key] for key in between_joints} == pytest.approx(between_joints, abs=1e-4)
    top = HIP_HEIGHT + values["Ls5L"] + values["Ls8L"]
    assert top == pytest.approx(mannequins.STATURE, abs=0.003)
