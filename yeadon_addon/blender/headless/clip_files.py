"""Saves a figure's animation as .blend, .bvh or .glb."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Context

from ...errors import Finding, Severity, YeadonError
from ...formats.motions.bvh import Clip, bvh_text
from ...formats.output import staged_file, write_file
from ...formats.saved.definition import Definition
from ...mechanics.motion import Motion
from ...steps import finish
from ..animation.controls import is_control_rig
from ..animation.sampling import snapshot_steps
from ..animation.timing import set_frame_rate
from ..data.matrices import to_transform
from ..data.units import frame_rate
from ..figure.character.meshes import character_meshes
from ..figure.character.scaling import scale_character
from ..figure.figure import Figure
from ..workflows.transfer import add_performer
from .blend_files import new_blend, quietly, save_blend


def save_clip(figure: Figure, frames: tuple[int, int], path: Path) -> list[Finding]:
    """Saves in the extension's format. Only .blend has frame numbers; others start on frame 1."""
    suffix, (first, last) = path.suffix.lower(), frames
    if suffix == ".blend":
        save_blend(path)
        return []
    (_save_bvh if suffix == ".bvh" else _save_glb)(bpy.context, figure, min(first, 1), last, path)
    message = f"A {suffix} file has no frame {first}, so its numbers are {1 - first} higher."
    return [Finding(Severity.NOTE, message)] if first < 1 else []


def save_performance(definition: Definition, motion: Motion, name: str, path: Path) -> None:
    """A new file with a generated rig that plays `motion`."""
    context = new_blend()
    set_frame_rate(context.scene, motion.rate)
    context.scene.frame_end = motion.last_frame
    figure = add_performer(context, definition, motion, name)
    save_clip(figure, (motion.first_frame, motion.last_frame), path)


def _save_bvh(context: Context, figure: Figure, first: int, last: int, path: Path) -> None:
    """Blender's own exporter keeps z up, and drops the object's scale and animation."""
    armature, unit = figure.armature, figure.meters_per_unit
    names, parents = _skeleton(figure)
    needed = [armature.pose.bones[name] for name in names]
    snapshots = finish(snapshot_steps(figure, context.scene, first, last, needed=needed))
    poses = snapshots[:, [armature.pose.bones.find(name) for name in names]]
    world = armature.matrix_world.to_3x3().to_4x4()
    bones = [armature.pose.bones[name].bone for name in names]
    clip = Clip(
        names,
        parents,
        rest=to_transform(np.array([world @ bone.matrix_local for bone in bones]), unit),
        tails=unit * np.array([world @ bone.tail_local for bone in bones]),
        poses=to_transform(poses, unit),
        rate=frame_rate(context.scene),
    )
    write_file(path, bvh_text(clip))


def _skeleton(figure: Figure) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Names and parents: all of a plain skeleton, but only the body's bones of a control rig."""
    if is_control_rig(figure):
        return figure.bones, figure.tree.parents[: len(figure.bones)]
    pelvis = figure.pose_bones[0]
    root = [pelvis, *pelvis.parent_recursive][-1]
    family = [root, *root.children_recursive]
    return tuple(bone.name for bone in family), (-1, *(family.index(b.parent) for b in family[1:]))


def _save_glb(context: Context, figure: Figure, first: int, last: int, path: Path) -> None:
    scene, armature = context.scene, figure.armature
    # The exporter ignores the unit.
    scale_character(context, armature, figure.meters_per_unit, with_all_targets=True)
    scene.frame_start, scene.frame_end = first, last
    scene.render.fps_base = 1 / scene.render.fps_base  # the exporter multiplies by it
    members = {armature, *armature.children_recursive, *character_meshes(armature, scene)}
    for member in context.view_layer.objects:
        member.select_set(member in members or member in figure.props or member == armature.parent)
    with staged_file(path) as draft, quietly():
        try:
            bpy.ops.export_scene.gltf(
                filepath=str(draft),
                use_selection=True,
                export_animation_mode="SCENE",
                export_anim_scene_split_object=False,
            )
        except RuntimeError as error:
            raise YeadonError(f"Blender cannot export {path}: {error}") from error
