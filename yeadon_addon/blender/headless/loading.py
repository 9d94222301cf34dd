"""From a character's file to its measurements, or to a figure."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
from bpy.types import Context, Object

from ...body.estimation import estimate
from ...body.options import DEFAULT_SEGMENT_COUNT
from ...character.mapping import BoneMapping
from ...character.sizing import Person
from ...errors import Finding, YeadonError
from ...formats.saved.attachment import Setup
from ...motion.postures import UpChoice
from ..animation.clips import clip_findings
from ..animation.takes import sample_take
from ..animation.timeline import is_animated
from ..animation.timing import set_frame_rate
from ..data.selection import has_body, is_generated, select_only
from ..data.storage import stored_definition
from ..data.units import meters_per_unit
from ..figure.character.attaching import Measured, attach, measure_character, telling_findings
from ..figure.character.meshes import likely_extras
from ..figure.character.postures import find_posture
from ..figure.character.scans import is_scan
from ..figure.character.setups import check_parts, stored_setup, usable_setup
from ..figure.figure import Figure
from ..figure.kinds import current_figure, update_figure
from ..workflows import characters
from ..workflows.character_import import Source
from .character_files import open_clip


@dataclass(frozen=True)
class Request:
    """`scale` is in meters per unit of the file, and `up` one of its axes.

    What is None is recognized or inferred.
    """

    path: Path
    person: Person = field(default_factory=Person)
    scale: float | None = None
    mapping: BoneMapping | None = None
    left_out: tuple[str, ...] = ()
    armature: str | None = None
    clip: str | None = None
    up: str | None = None

    @property
    def asks_for_new_body(self) -> bool:
        unweighed = replace(self.person, mass=None)
        plain = Request(self.path, armature=self.armature, clip=self.clip)
        return replace(self, person=unweighed) != plain


def measure_file(request: Request) -> Measured:
    armature, source = open_clip(request.path, request.armature, request.clip, up=request.up)
    context = bpy.context
    if is_generated(armature):  # with 11 segments it has no bones for the head, hands and feet
        definition = stored_definition(armature)
        options = replace(definition.options, segments=DEFAULT_SEGMENT_COUNT)
        update_figure(context, armature, replace(definition, options=options))
    measured = _measure(context, armature, request, source)
    return replace(measured, findings=[*source.findings, *measured.findings])


def load_figure(request: Request, rate: float | None = None) -> tuple[Figure, list[Finding]]:
    """Replaces the present file. A body that it has stays, unless the request describes another.

    `rate` is the true frame rate, where the file's is wrong.
    """
    armature, source = open_clip(request.path, request.armature, request.clip, up=request.up)
    context = bpy.context
    if is_generated(armature) or (has_body(armature) and not request.asks_for_new_body):
        findings = _change_body(context, armature, request)
    else:
        measured = _measure(context, armature, request, source)
        if request.path.suffix.lower() == ".bvh" and measured.factor != 1.0:
            # In the bones themselves, since writing BVH again would ignore an object's scale.
            armature, _ = open_clip(request.path, request.armature, bvh_scale=measured.factor)
            standing = measured.posture.standing.with_longer_bones(measured.factor)
            posture = replace(measured.posture, standing=standing)
            measured = replace(measured, factor=1.0, posture=posture)
        findings = attach(context, armature, measured)
        if request.person.body is None:  # a given one's were shown with its file's line numbers
            findings += telling_findings(armature, stored_definition(armature).body.findings)
    if rate is not None:
        set_frame_rate(context.scene, rate)
    if armature.mode == "OBJECT" and armature.visible_get():
        select_only(context, armature)
    clips = clip_findings(armature) if request.clip is None else []
    return current_figure(context, armature), [*source.findings, *clips, *findings]


def show_scan(armature: Object) -> None:
    """A scan's fit and rings, so that whoever opens the file can check the levels."""
    if is_scan(armature):
        characters.show_fit(bpy.context, armature, True)
        characters.show_rings(bpy.context, armature, True)


def _measure(context: Context, armature: Object, request: Request, source: Source) -> Measured:
    take = sample_take(context, armature)
    if request.mapping is None:
        setup, findings = usable_setup(context, armature, take)
    else:
        fresh = Setup(request.mapping, likely_extras(armature, context.scene))
        setup, findings = replace(stored_setup(armature) or fresh, mapping=request.mapping), []
    check_parts(context, armature, list(request.left_out))
    setup = replace(setup, left_out=tuple(dict.fromkeys(setup.left_out + request.left_out)))
    scale = None if request.scale is None else request.scale / meters_per_unit(context.scene)
    # Whoever saved a .blend file has seen how its character is placed, if not how it moves.
    is_seen = request.path.suffix.lower() == ".blend" and (
        has_body(armature) or not is_animated(armature)
    )
    is_upright = source.is_scan or (is_seen and request.up is None)
    up = None if is_upright else UpChoice(request.up, source.axes)
    posture = None if is_generated(armature) else find_posture(context, armature, setup, take, up)
    measured = measure_character(context, armature, setup, request.person, scale, posture)
    return replace(measured, findings=findings + measured.findings)


def _change_body(context: Context, armature: Object, request: Request) -> list[Finding]:
    """Rebuilds a generated rig's body from the request alone, without measuring."""
    person, definition = request.person, stored_definition(armature)
    if (
        request.scale not in (None, meters_per_unit(context.scene))
        or request.mapping
        or request.left_out
        or request.up
    ):
        raise YeadonError(
            f"{armature.name} is a generated rig, so a scale, an up axis, a mapping and parts to "
            "leave out do not apply to it."
        )
    measurements, findings = person.body or definition.measurements, []
    if person.sex or person.stature or person.age:
        guess = estimate(
            person.sex, person.stature, person.mass, age=person.age, any_size=person.any_size
        )
        measurements, findings = guess.measurements, list(guess.findings)
    if person.mass is not None:
        measurements = replace(measurements, mass=person.mass)
    if measurements is not definition.measurements:
        update_figure(context, armature, replace(definition, measurements=measurements))
    return findings
