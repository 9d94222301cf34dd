"""A body for a bare skeleton: lengths from its joints, and the rest from the estimate."""

from dataclasses import replace

import numpy as np

from ..body import stance
from ..body.estimation import Estimate, estimate
from ..body.levels import PARTS
from ..body.measurements import Measurements, Sex
from ..body.sections import SECTIONS, sections
from ..body.validation import HUMAN_STATURES, TYPICAL_STATURE
from .layout import Layout

# Relative to the estimate: where the knuckles or the ball can be, and how long a head can be.
_DIGIT_JOINTS = (0.65, 1.35)
_HEAD_STRETCH = (0.75, 1.25)
# By kind of span: the role of its digits, and the level of their joint.
_DIGITS = {"hand": ("fingers", 6), "foot": ("toes", 8)}


def typical_stature(sex: Sex | None, age: float | None = None) -> float:
    return estimate(sex, age=age).stature if sex or age else TYPICAL_STATURE


def skeleton_stature(
    layout: Layout, sex: Sex | None, near: float | None = None, age: float | None = None
) -> float:
    """The stature in the skeleton's units, by the proportions of a person `near` meters tall."""
    person = estimate(sex, near or typical_stature(sex, age), age=age)
    values = person.measurements.values
    return layout.size * person.stature / (values["Lj5L"] + values["Ls4L"])


def estimate_for(
    layout: Layout, sex: Sex | None, stature: float | None, mass: float | None, age: float | None
) -> Estimate:
    """The likeliest person with the skeleton's lengths, and as near to `stature` as those allow."""
    own = float(np.clip(skeleton_stature(layout, sex, age=age), *HUMAN_STATURES))
    is_near = stature is not None and abs(stature / own - 1) < 0.1
    person = estimate(sex, stature if is_near else own, mass, age=age)
    measurements = _with_joints(person.measurements, layout)
    if stature is not None and is_near:
        measurements = _with_stature(measurements, stature)
    return replace(person, measurements=measurements, stature=stature_of(measurements))


def stature_of(measurements: Measurements, sole_depth: float | None = None) -> float:
    return float(stance.stature(sections(measurements.as_array()), sole_depth))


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
    """The person with the skeleton's lengths. Levels between joints keep their share of the way."""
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
    digits, number = _DIGITS.get(span[:-2], ("", 0))
    role, level = digits + span[-2:], f"L{layout.spans[span].part}{number}"
    if role not in layout.mapping:
        return {}
    distance = float(layout.spans[span].local(layout.joint(role))[2])
    expected = typical[level] - typical[layout.spans[span].levels[0]]
    return {level: distance} if _DIGIT_JOINTS[0] < distance / expected < _DIGIT_JOINTS[1] else {}


def _with_stature(person: Measurements, stature: float) -> Measurements:
    """The person at `stature`, by stretching the head and neck, whose end no joint marks."""
    shortfall = stature - stature_of(person)
    stretch = float(np.clip(1 + shortfall / person.values["Ls8L"], *_HEAD_STRETCH))
    head = {name: stretch * person.values[name] for name in ("Ls6L", "Ls7L", "Ls8L")}
    return replace(person, values={**person.values, **head})
