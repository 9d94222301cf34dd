"""From a character's file to its measurements, or to a figure."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from bpy.types import Context, Object

from ...body.estimation import estimate
from ...body.options import DEFAULT_SEGMENT_COUNT
from ...character.mapping import BoneMapping
from ...character.sizing import Person
from ...errors import Finding, YeadonError
from ...formats.saved.attachment import Setup
from ..data.selection import has_body, is_generated, select_only
from ..data.storage import stored_definition
from ..data.units import meters_per_unit
from ..figure.character.attaching import Measured, attach, measure_character
from ..figure.character.meshes import likely_extras
from ..figure.character.setups import check_parts, stored_setup, usable_setup
from ..figure.figure import Figure
from ..figure.kinds import current_figure, update_figure
from .character_files import open_character, set_frame_rate


@dataclass(frozen=True)
class Request:
    """`scale` is in meters per unit of the file. What is None is recognized or inferred."""

    path: Path
    person: Person = field(default_factory=Person)
    scale: float | None = None
    mapping: BoneMapping | None = None
    left_out: tuple[str, ...] = ()
    armature: str | None = None

    @property
    def asks_for_new_body(self) -> bool:
        unweighed = replace(self.person, mass=None)
        return replace(self, person=unweighed) != Request(self.path, armature=self.armature)


def measure_file(request: Request) -> Measured:
    context, armature = open_character(request.path, request.armature)
    if is_generated(armature):  # with 11 segments it has no bones for the head, hands and feet
        definition = stored_definition(armature)
        options = replace(definition.options, segments=DEFAULT_SEGMENT_COUNT)
        update_figure(context, armature, replace(definition, options=options))
    return _measure(context, armature, request)


def load_figure(request: Request, rate: float | None = None) -> tuple[Figure, list[Finding]]:
    """Replaces the present file. A body that it has stays, unless the request describes another.

    `rate` is the true frame rate, where the file's is wrong.
    """
    context, armature = open_character(request.path, request.armature)
    if is_generated(armature) or (has_body(armature) and not request.asks_for_new_body):
        findings = _change_body(context, armature, request)
    else:
        measured = _measure(context, armature, request)
        if request.path.suffix.lower() == ".bvh" and measured.factor != 1.0:
            # In the bones themselves, since writing BVH again would ignore an object's scale.
            context, armature = open_character(request.path, request.armature, measured.factor)
            measured = replace(measured, factor=1.0)
        findings = attach(context, armature, measured)
        if request.person.body is None:  # a given one's were shown with its file's line numbers
            findings += stored_definition(armature).body.findings
    if rate is not None:
        set_frame_rate(context.scene, rate)
    if armature.mode == "OBJECT" and armature.visible_get():
        select_only(context, armature)
    return current_figure(context, armature), findings


def _measure(context: Context, armature: Object, request: Request) -> Measured:
    if request.mapping is None:
        setup, findings = usable_setup(context, armature)
    else:
        fresh = Setup(request.mapping, likely_extras(armature, context.scene))
        setup, findings = replace(stored_setup(armature) or fresh, mapping=request.mapping), []
    check_parts(context, armature, list(request.left_out))
    setup = replace(setup, left_out=tuple(dict.fromkeys(setup.left_out + request.left_out)))
    scale = None if request.scale is None else request.scale / meters_per_unit(context.scene)
    measured = measure_character(context, armature, setup, request.person, scale)
    return replace(measured, findings=findings + measured.findings)


def _change_body(context: Context, armature: Object, request: Request) -> list[Finding]:
    """Rebuilds a generated rig's body from the request alone, without measuring."""
    person, definition = request.person, stored_definition(armature)
    if (
        request.scale not in (None, meters_per_unit(context.scene))
        or request.mapping
        or request.left_out
    ):
        raise YeadonError(
            f"{armature.name} is a generated rig, so a scale, a mapping and parts to leave out do "
            "not apply to it."
        )
    measurements, findings = person.body or definition.measurements, []
    if person.sex or person.stature:
        guess = estimate(person.sex, person.stature, person.mass)
        measurements, findings = guess.measurements, list(guess.findings)
    if person.mass is not None:
        measurements = replace(measurements, mass=person.mass)
    if measurements is not definition.measurements:
        update_figure(context, armature, replace(definition, measurements=measurements))
    return findings
