"""Reads what is known of a rig's body from its definition, and estimates the rest anew."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isclose
from typing import Any

import bpy
from bpy.types import Object

from ...body.estimation import Estimate, estimate
from ...body.estimation.constraints import inseam_of, stature_of
from ...body.everyday import EVERYDAY
from ...body.measurements import Measurements, Sex
from ...errors import Finding, Severity, YeadonError
from ...formats.saved.definition import parse_definition
from ..data import keys
from ..data.storage import check_no_draft, check_version, edited_definition
from ..figure.kinds import update_figure

_SAME_LENGTH = 1e-4

# By armature: the definition that was left unchanged, and why. Fields have no other way to report.
_refusals: dict[int, tuple[str, str]] = {}


@dataclass(frozen=True)
class Knowledge:
    """`given` names the everyday girths as such; `everyday` has all four, given or not."""

    sex: Sex | None
    stature: float
    mass: float | None
    given: Mapping[str, float]
    everyday: Mapping[str, float]
    sole_depth: float | None

    def estimate(self) -> Estimate:
        result = estimate(self.sex, self.stature, self.mass, self.given)
        if self.sole_depth is None:
            return result
        values = result.measurements.as_array()
        lift = float(stature_of(values, self.sole_depth) - stature_of(values))
        return estimate(self.sex, self.stature - lift, self.mass, self.given)


def knowledge(armature: Object) -> Knowledge:
    check_version(armature)
    return _knowledge(str(armature.get(keys.DEFINITION)), armature.get(keys.INSEAM))


def reestimate(armature: Object, **changes: Any) -> None:
    """With these fields of its `Knowledge` replaced. Raises, and changes nothing, if it cannot."""
    check_no_draft(armature)
    _apply(armature, replace(knowledge(armature), **changes))


def refine(armature: Object) -> None:
    """From the values as last typed, even those that have overtaken an estimate."""
    known, typed = knowledge(armature), edited_definition(armature).measurements
    _apply(armature, replace(known, mass=typed.mass, given={**known.given, **_given(typed)}))


def _apply(armature: Object, known: Knowledge) -> None:
    definition = edited_definition(armature)
    measurements = replace(known.estimate().measurements, name=definition.measurements.name)
    update_figure(bpy.context, armature, replace(definition, measurements=measurements))
    _refusals.pop(armature.session_uid, None)
    if "inseam" in known.given:
        armature[keys.INSEAM] = known.given["inseam"]
    else:
        armature.pop(keys.INSEAM, None)


def edit(armature: Object, **changes: Any) -> None:
    """As `reestimate`, but a refusal is kept for the panel to show."""
    try:
        reestimate(armature, **changes)
    except YeadonError as error:
        message = "\n".join(map(str, error.findings)) or error.summary
        _refusals[armature.session_uid] = armature.get(keys.DEFINITION), message


def give(armature: Object, name: str, value: float | None) -> None:
    """Keep an everyday value from now on or, with None, let it be estimated."""
    others = {other: v for other, v in knowledge(armature).given.items() if other != name}
    edit(armature, given=others if value is None else others | {name: value})


def findings(armature: Object) -> tuple[Finding, ...]:
    """Why the last edit was refused, or else where the estimate deserves less trust."""
    text = armature[keys.DEFINITION]
    unchanged, refusal = _refusals.get(armature.session_uid, (None, ""))
    if unchanged == text:
        return (Finding(Severity.ERROR, refusal),)
    return _warnings(text, armature.get(keys.INSEAM))


def _given(person: Measurements) -> dict[str, float]:
    everyday_names = {twin: name for name, twin in EVERYDAY.items()}
    return {
        everyday_names.get(name, name): value
        for name, value in person.values.items()
        if name not in person.estimated
    }


@lru_cache(maxsize=16)
def _knowledge(definition_text: str, given_inseam: float | None) -> Knowledge:
    body = parse_definition(definition_text).body
    person = body.measurements
    inseam = float(inseam_of(person.as_array()))
    everyday = {name: person.values.get(twin, inseam) for name, twin in EVERYDAY.items()}
    given = _given(person)
    # It lapses when anything else, such as a preset, gives the body other legs.
    if isinstance(given_inseam, float) and isclose(given_inseam, inseam, abs_tol=_SAME_LENGTH):
        given["inseam"] = everyday["inseam"] = given_inseam
    # Rounded, so that a slider's many steps do not add up the estimates' own rounding.
    stature = round(float(body.stature), 4)
    return Knowledge(person.sex, stature, person.mass, given, everyday, body.options.sole_depth)


@lru_cache(maxsize=16)
def _warnings(definition_text: str, given_inseam: float | None) -> tuple[Finding, ...]:
    try:
        return _knowledge(definition_text, given_inseam).estimate().findings
    except YeadonError as error:
        return error.findings
