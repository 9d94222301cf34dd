"""The user's choices for a character, which its armature keeps whether or not it has a body."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bpy.types import Context, Object, Scene

from ....character.mapping import BoneMapping, check_mapping, mapping_findings
from ....character.recognition import origin_is_pelvis, recognize
from ....character.sizing import Character
from ....character.standing import StandingPose
from ....character.take import Take
from ....errors import Finding, Severity, YeadonError, has_errors, suggestion
from ....formats.saved.attachment import Setup, parse_attachment, parse_setup, setup_text
from ...data import keys
from ...data.copies import original_bones
from ...data.evaluation import evaluating
from ...data.modes import object_mode
from .bones import mapped_skeleton, object_bone, object_unit, read_skeleton, world_axes
from .extras import mapped_extras
from .meshes import character_meshes, likely_extras, part_names, read_skin


def stored_setup(armature: Object) -> Setup | None:
    if not armature.get(keys.SETUP):
        return None
    return with_renamed_bones(armature, parse_setup(str(armature[keys.SETUP])))


def with_renamed_bones(armature: Object, setup: Setup) -> Setup:
    bones: Any = armature.data.bones
    if all(name in bones for names in setup.mapping.bones.values() for name in names):
        return setup
    tags = original_bones(armature, keys.MAPPED_AS)
    present = {
        role: tuple(name if name in bones else tags.get(name, name) for name in names)
        for role, names in setup.mapping.bones.items()
    }
    return replace(setup, mapping=BoneMapping(present))


def store_setup(armature: Object, setup: Setup) -> None:
    armature[keys.SETUP] = setup_text(setup)


def measured_meshes(armature: Object, scene: Scene) -> list[Object]:
    """The skinned meshes of a character that are not left out."""
    setup = stored_setup(armature)
    return [
        mesh
        for mesh in character_meshes(armature, scene)
        if setup and mesh.name not in setup.left_out and mesh.find_armature() == armature
    ]


def propose_setup(
    context: Context, armature: Object, take: Take | None = None
) -> tuple[Setup, list[Finding]]:
    """A setup from recognizing the skeleton. If that fails, errors in the findings say why."""
    extras = likely_extras(armature, context.scene)
    with object_mode(context), evaluating([armature]):
        context.view_layer.update()
        unit = object_unit(armature, context.scene)
        skeleton = read_skeleton(armature, unit)
        skin = read_skin(context, armature, skeleton, unit, extras)
    skinned, axes = skin.skinned_bones if skin else set(), world_axes(armature)
    mapping, findings = recognize(skeleton.turned(axes), skinned, take)
    if origin_is_pelvis(skeleton, mapping):
        skeleton = skeleton.with_root(object_bone(armature))
        mapping, findings = recognize(skeleton.turned(axes), {bone + 1 for bone in skinned}, take)
    if skin and not has_errors(findings):
        extras = mapped_extras(armature, context.scene, skeleton, mapping, skin)
    return Setup(mapping, extras), findings


def usable_setup(
    context: Context, armature: Object, take: Take | None = None
) -> tuple[Setup, list[Finding]]:
    """The stored one, or else the proposed one."""
    if setup := stored_setup(armature):
        return setup, []
    setup, findings = propose_setup(context, armature, take)
    if has_errors(findings):
        raise YeadonError(
            f"{armature.name} was not recognized as a humanoid. If it is one, map its bones "
            "(--mapping).",
            findings,
        )
    return setup, findings


def check_parts(context: Context, armature: Object, names: list[str]) -> None:
    known = part_names(character_meshes(armature, context.scene))
    for name in names:
        if name not in known:
            raise YeadonError(
                f"{armature.name} has no mesh, material or vertex group named {name!r} to leave "
                f"out.{suggestion(name, known)}"
            )


def read_character(
    context: Context, armature: Object, setup: Setup, standing: StandingPose | None = None
) -> tuple[Character, list[Finding]]:
    """The character, `standing` at its size in the scene, with the findings on its setup."""
    mapping, standing = setup.mapping, standing or StandingPose()
    with object_mode(context), evaluating([armature]):
        context.view_layer.update()
        unit = object_unit(armature, context.scene) * standing.scale
        skeleton = mapped_skeleton(armature, mapping, unit)
        skin = read_skin(context, armature, skeleton, unit, setup.left_out)
    if standing.moves:
        moves = standing.bone_moves(skeleton, mapping, unit)
        skeleton, skin = skeleton.moved(moves), skin and skin.posed(moves)
    findings = check_mapping(skeleton, mapping)
    if setup.left_out:
        message = f"Left out of the measurements: {', '.join(setup.left_out)}."
        findings.append(Finding(Severity.NOTE, message))
    return Character(skeleton, mapping, skin), findings


def setup_findings(armature: Object, mapping: BoneMapping) -> list[Finding]:
    """What is amiss with a mapping, in the pose that it was attached in, or else at rest."""
    skeleton = mapped_skeleton(armature, mapping, 1.0)
    with suppress(YeadonError):
        attachment = parse_attachment(str(armature.get(keys.ATTACHMENT)))
        if with_renamed_bones(armature, attachment.setup).mapping == mapping:
            skeleton = attachment.standing.applied(skeleton, mapping, 1.0)
    return mapping_findings(skeleton, mapping)
