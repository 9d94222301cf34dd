"""Finds a mapped character's scale, whatever its units, and then its measurements."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from ..body.body import build_body
from ..body.estimation.limits import (
    SURVEYED_STATURES,
    age_errors,
    age_warnings,
    figure_errors,
    size_errors,
)
from ..body.measurements import Measurements, Sex
from ..body.validation import ANY_SIZE_HINT, FIGURE_STATURES, HUMAN_STATURES
from ..errors import Finding, Severity, YeadonError
from .landmarks import Surfaces, hand_roll
from .layout import Layout, lay_out
from .mapping import BoneMapping
from .measuring import Scan, measure
from .skeleton import Skeleton
from .skeleton_estimate import estimate_for, skeleton_stature, stature_of, typical_stature
from .skin import Skin

# Relative to the skeleton's estimate, the height of a skin that has both a head and feet.
_WHOLE_SKIN = (0.85, 8.0)
_STATURE_TOLERANCE = 0.02
_REMEDY = "If that is wrong, give its stature or scale (--stature, --scale)."
_BULKY = 1.7  # times the typical mass for the skeleton: a body mass index of about 45
# Each unit in meters, and the statures for which it is believed. No two overlap. Inches are rare,
# and get a narrow range, lest the arbitrary units of many captures pass for them.
_USUAL_UNITS = {
    "centimeters": (0.01, 0.9, 2.5),
    "millimeters": (0.001, 0.9, 2.5),
    "inches": (0.0254, 1.3, 2.2),
    "meters that were taken for centimeters": (100.0, 0.9, 2.5),
}


@dataclass(frozen=True)
class Person:
    """What the user knows of the character. A `body` is used as it is, instead of measuring.

    With `any_size`, it is meant to be a giant or a doll.
    """

    sex: Sex | None = None
    stature: float | None = None
    mass: float | None = None
    body: Measurements | None = None
    any_size: bool = False
    age: float | None = None

    @property
    def is_any_size(self) -> bool:
        return self.any_size or (self.body is not None and self.body.any_size)


@dataclass(frozen=True, eq=False)
class Character:
    skeleton: Skeleton
    mapping: BoneMapping
    skin: Skin | None

    def scaled(self, factor: float) -> "Character":
        skin = self.skin and self.skin.scaled(factor)
        return Character(self.skeleton.scaled(factor), self.mapping, skin)


@dataclass(frozen=True, eq=False)
class Sizing:
    """A measured character. `layout` has the hands turned by `hand_rolls`, in radians."""

    layout: Layout
    hand_rolls: tuple[float, float]
    scan: Scan


def scale_to_meters(
    character: Character, person: Person, scale: float | None, earlier: float = 1.0
) -> tuple[float, list[Finding]]:
    """The size of the character's unit: `scale` if given, or else inferred, with a note.

    `earlier` is the factor by which it was brought to human size, which a giant or a doll undoes.
    """
    if person.is_any_size:
        errors = figure_errors(person.stature)
    else:
        errors = size_errors(person.stature, None) + size_errors(None, person.mass)
    errors += age_errors(person.age)
    if errors:
        raise YeadonError("The character cannot be sized:", errors)
    layout = lay_out(character.skeleton, character.mapping)
    stature = stature_of(person.body) if person.body else person.stature
    is_human = not (person.is_any_size or size_errors(stature, None))
    near = stature if stature and is_human else typical_stature(person.sex, person.age)
    by_bones = skeleton_stature(layout, person.sex, near, person.age)
    found = _skin_height(character, layout) or by_bones
    shortest, tallest = FIGURE_STATURES if person.is_any_size else HUMAN_STATURES
    if scale is not None:
        if not (isfinite(scale) and _is_within(found * scale, (shortest, tallest))):
            raise YeadonError(
                f"A scale of {scale:g} makes the character {found * scale:.3g} m tall; expected "
                f"{shortest} to {tallest} m. The scale is the size of one unit in meters."
                + _hint(found * scale)
            )
        return scale, []
    if person.is_any_size:
        return _meant_size(found, stature, earlier)
    if shortest <= found <= tallest:
        return 1.0, []
    return _foreign_unit(found, stature, person)


def _is_within(height: float, statures: tuple[float, float]) -> bool:
    return (
        statures[0] / (1 + _STATURE_TOLERANCE) <= height <= statures[1] * (1 + _STATURE_TOLERANCE)
    )


def _hint(height: float) -> str:
    return f" {ANY_SIZE_HINT}" if _is_within(height, FIGURE_STATURES) else ""


def _meant_size(found: float, stature: float | None, earlier: float) -> tuple[float, list[Finding]]:
    """The scale of a giant or a doll that is `found` units tall."""
    if stature:
        if abs(found / stature - 1) < _STATURE_TOLERANCE:
            return 1.0, []
        message = (
            f"The character is scaled by {stature / found:.4g} to a stature of {stature:.3g} m."
        )
        return stature / found, [Finding(Severity.NOTE, message)]
    own = found / earlier
    if _is_within(own, FIGURE_STATURES):
        return 1 / earlier, []
    if _is_within(own / 100, FIGURE_STATURES):
        message = f"The character is {own:.4g} units tall, and is read as centimeters. {_REMEDY}"
        return 0.01 / earlier, [Finding(Severity.WARNING, message)]
    raise YeadonError(
        f"The character is {own:.4g} units tall, but a giant or a doll has {FIGURE_STATURES[0]} to "
        f"{FIGURE_STATURES[1]:g} m. Give its stature or scale (--stature, --scale)."
    )


def _foreign_unit(
    found: float, stature: float | None, person: Person
) -> tuple[float, list[Finding]]:
    """The size of the unit in which a character is `found` tall, with what was assumed."""
    start = f"The character is {found:.4g} units tall, so it is not in meters."
    if stature:
        message = (
            f"{start} It is scaled by {stature / found:.4g} to the stature of {stature:.3f} m."
            + _hint(found)
        )
        return stature / found, [Finding(Severity.NOTE, message)]
    for name, (size, shortest, tallest) in _USUAL_UNITS.items():
        if shortest <= found * size <= tallest:
            message = f"{start} It is read as {name}. {_REMEDY}"
            return size, [Finding(Severity.NOTE, message)]
    typical = typical_stature(person.sex, person.age)
    message = (
        f"{start} No usual unit fits, so it is scaled by {typical / found:.4g} to a typical "
        f"stature of {typical:.3f} m. {_REMEDY}{_hint(found)}"
    )
    return typical / found, [Finding(Severity.WARNING, message)]


def size_body(
    character: Character,
    person: Person,
    shifts: Mapping[str, float] | None = None,
    *,
    known_levels: bool = False,
) -> Sizing:
    """Measure a character that is in meters; with `known_levels`, at those of `person.body`."""
    layout = lay_out(character.skeleton, character.mapping)
    if character.skin is None:
        return Sizing(layout, (0.0, 0.0), _without_skin(character, person))
    surfaces = Surfaces(character.skin, layout)
    rolls = hand_roll(surfaces, "_l"), hand_roll(surfaces, "_r")
    layout = lay_out(character.skeleton, character.mapping, rolls)
    # What the mesh shows is no extrapolation.
    unweighed = replace(person, stature=None, mass=None)
    guide = replace(_estimate(character, rolls, unweighed), extrapolation="")
    if known_levels and person.body:
        guide = replace(person.body, estimated=guide.estimated)
    scan = measure(surfaces.on(layout), guide, shifts, known_levels=known_levels)
    if person.body and not known_levels:
        return Sizing(layout, rolls, replace(scan, measurements=_given(person), findings=()))
    measurements = replace(scan.measurements, mass=person.mass)
    height = _skin_height(character, layout) or stature_of(measurements, scan.sole_depth)
    bulk = [] if known_levels or person.mass else _bulk_findings(scan.measurements, guide)
    findings = (
        *scan.findings,
        *_stature_findings(height, person.stature),
        *_age_findings(height, person, character.skin.is_scan),
        *bulk,
    )
    return Sizing(layout, rolls, replace(scan, measurements=measurements, findings=findings))


def _given(person: Person) -> Measurements:
    assert person.body is not None
    return replace(person.body, mass=person.mass or person.body.mass, any_size=person.is_any_size)


def _without_skin(character: Character, person: Person) -> Scan:
    if person.body:
        return Scan(_given(person), (), {}, None, ())
    measurements = _estimate(character, (0.0, 0.0), person)
    height = stature_of(measurements)
    findings = *_stature_findings(height, person.stature), *_age_findings(height, person)
    return Scan(measurements, (), {}, None, findings)


def _estimate(character: Character, rolls: tuple[float, float], person: Person) -> Measurements:
    """The body for the skeleton. A giant's or a doll's is that of its copy at a typical size."""
    layout = lay_out(character.skeleton, character.mapping, rolls)
    if not person.is_any_size:
        return estimate_for(
            layout, person.sex, person.stature, person.mass, person.age
        ).measurements
    usual = typical_stature(person.sex, person.age)
    scale = skeleton_stature(layout, person.sex, usual, person.age) / usual
    copy = lay_out(character.skeleton.scaled(1 / scale), character.mapping, rolls)
    stature = person.stature and person.stature / scale
    mass = person.mass and person.mass / scale**3
    # No person of that size has the mass of a figure of stone or cloth, so only densities change.
    if size_errors(usual, mass):
        mass = None
    typical = estimate_for(copy, person.sex, stature, mass, person.age).measurements
    return replace(typical.scaled(scale), mass=person.mass, any_size=True)


def _stature_findings(found: float, stature: float | None) -> list[Finding]:
    if stature is None or abs(found / stature - 1) < _STATURE_TOLERANCE:
        return []
    message = (
        f"The character is {found:.2f} m tall, not {stature:.2f} m, and keeps its size. "
        "Give a scale to resize it (--scale)."
    )
    return [Finding(Severity.WARNING, message)]


def _age_findings(height: float, person: Person, is_scan: bool = False) -> list[Finding]:
    """A short character may well be meant as an adult, but a short scan is likely a child's."""
    if person.is_any_size or person.body:
        return []
    if person.age is None and height < SURVEYED_STATURES[person.sex][0]:
        message = (
            f"It is taken for an adult, though only {height:.2f} m tall. If it is a child, give "
            "the age (--age)."
        )
        return [Finding(Severity.WARNING if is_scan else Severity.NOTE, message)]
    return list(age_warnings(person.sex, person.age, height))


def _bulk_findings(measured: Measurements, typical: Measurements) -> list[Finding]:
    with suppress(YeadonError):  # building the body will report it
        mass, usual = (build_body(replace(one, mass=None)).mass for one in (measured, typical))
        if mass > _BULKY * usual:
            message = (
                f"As flesh the mesh weighs {mass:.0f} kg, where a person with this skeleton has "
                f"about {usual:.0f} kg. If clothes, armor or gear are in it, leave them out "
                "(--leave-out), or give the mass (--mass)."
            )
            return [Finding(Severity.WARNING, message)]
    return []


def _skin_height(character: Character, layout: Layout) -> float | None:
    if character.skin is None:
        return None
    mesh = character.skin.mesh
    height = float(np.ptp(layout.spans["trunk"].local(mesh.vertices)[mesh.triangles, 2]))
    shortest, tallest = _WHOLE_SKIN
    return height if shortest < height / skeleton_stature(layout, None) < tallest else None
