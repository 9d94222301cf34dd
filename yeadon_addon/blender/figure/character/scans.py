"""Gives a bare scan an armature and skin weights, moves its joints, and takes them away again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ....character.skeleton import Skeleton
from ....errors import Finding, Severity, YeadonError
from ....formats.saved.attachment import Setup
from ....geometry.mesh import joined_meshes
from ....mechanics.arrays import Array
from ....motion.up_axis import AXES, axis_name
from ....scan.rigging import BONES, JOINT_LEVELS, MAPPING, RiggedScan, rig_scan
from ...data import keys
from ...data.bulk import read_column
from ...data.evaluation import evaluating
from ...data.followers import link_beside, make_data_own, tagged_children
from ...data.meshes import temporary_mesh, triangle_mesh
from ...data.modes import editing_bones, object_mode
from ...data.overrides import is_own
from .meshes import at_rest
from .setups import store_setup, stored_setup

_SET_ASIDE = ".unused"  # ends the name of a vertex group of the user's that a bone's would replace
_FARTHEST_MOVE = 0.1  # of the stature; any farther, a joint would pass its neighbor


def is_scan(armature: Object) -> bool:
    return bool(armature.get(keys.SCAN))


def add_skeleton(
    context: Context, meshes: Sequence[Object], up: Array | None = None
) -> tuple[Object, list[Finding]]:
    """A new armature in the `meshes`, which stay where they are. `up` is in the world."""
    name = max(meshes, key=lambda mesh: len(mesh.data.polygons)).name
    if not all(map(is_own, meshes)):
        raise YeadonError(f"{name} is linked, so it cannot be given a skeleton. Make it local.")
    with object_mode(context):
        try:
            scan = _rigged(context, meshes, np.eye(4), up)
        except YeadonError as error:
            raise YeadonError(
                f"{name} has no armature, and no skeleton can be found in it as a scan. {error} A "
                "scan is one whole person who stands in an A-pose or a T-pose, so delete any "
                "furniture, base or other person from it."
            ) from error
        armature = bpy.data.objects.new(f"{name} rig", bpy.data.armatures.new(f"{name} rig"))
        armature.matrix_world = Matrix(scan.frame.matrix.tolist())
        armature.show_in_front, armature.data.display_type = True, "STICK"
        armature[keys.SCAN] = True
        link_beside(meshes[0], [armature])
        context.view_layer.update()
        _shape_bones(context, armature, scan.skeleton())
        store_setup(armature, Setup(MAPPING))
        for mesh in meshes:
            _bind(mesh, armature)
            _weigh(mesh, scan, np.eye(4), list(BONES.values()))
        context.view_layer.update()
    message = (
        f"{name} has no skeleton, so it is taken for a scan and its joints are found from its "
        "shape. If one is wrong, slide its ring and press Measure at Rings."
    )
    return armature, [Finding(Severity.NOTE, message), *scan.findings]


def stand_up(context: Context, armature: Object, axes: Array) -> list[Finding]:
    """Puts the scan on the floor, facing -Y. `axes` are those of its file, for the note."""
    matrix = np.array(armature.matrix_world)
    is_turned = not np.allclose(matrix[:3, :3], np.eye(3), atol=1e-3)
    is_far = np.linalg.norm(matrix[:2, 3]) > armature.dimensions.length
    x, y = (0.0, 0.0) if is_turned or is_far else matrix[:2, 3]
    armature.matrix_world = Matrix.Translation((x, y, 0.0))
    context.view_layer.update()
    up, front = (axis_name(direction @ axes) for direction in (matrix[:3, 2], -matrix[:3, 1]))
    message = (
        f"The scan stands along {up} and faces {front}, so it is turned to stand along Blender's "
        "Z. If that is wrong, set --up."
    )
    return [Finding(Severity.NOTE, message)] if np.trace(matrix[:3, :3]) < 2.9 else []


def remove_skeleton(context: Context, armature: Object) -> None:
    """Leaves the bare scan, and makes that active. A skeleton that has been put to use stays."""
    meshes = _meshes(armature)
    if armature.animation_data or len(meshes) < len(armature.children) or not is_own(armature):
        return
    for mesh in meshes:
        modifiers: Any = mesh.modifiers
        for modifier in [m for m in modifiers if m.type == "ARMATURE" and m.object == armature]:
            modifiers.remove(modifier)
        groups = mesh.vertex_groups
        for name in set(armature.pose.bones.keys()) & set(groups.keys()):
            groups.remove(groups[name])
            if name + _SET_ASIDE in groups:
                groups[name + _SET_ASIDE].name = name
        world, mesh.parent = mesh.matrix_world.copy(), None
        mesh.matrix_world = world
    with object_mode(context):
        bpy.data.batch_remove([armature, armature.data])
    context.view_layer.update()
    for mesh in (mesh for mesh in meshes if mesh.visible_get()):
        mesh.select_set(True)
        context.view_layer.objects.active = mesh


@contextmanager
def joints_at_rings(context: Context, armature: Object, reset: bool = False) -> Iterator[None]:
    """Moves a scan's joints as far as their rings were slid, or with `reset` finds them anew.

    They go back if the block fails.
    """
    rings = tagged_children(armature, keys.RING) if is_scan(armature) else {}
    slid = {level: rings[level] for level in JOINT_LEVELS if level in rings}
    slid = {level: ring for level, ring in slid.items() if ring.location.z}
    if not (slid or (reset and rings)):
        yield
        return
    bones: Any = armature.data.bones
    names, space = _bone_names(armature), np.linalg.inv(np.array(armature.matrix_world))
    with object_mode(context), at_rest(context, armature):
        scan = _rigged(context, _meshes(armature), space, AXES["Z"])
    before = {joint: np.array(bones[name].head_local) for joint, name in names.items()}
    after = scan.heads() if reset else dict(before)
    for level, ring in {} if reset else slid.items():
        axes = bones[ring.parent_bone].matrix_local @ ring.matrix_parent_inverse
        if abs(ring.location.z) > _FARTHEST_MOVE * scan.stature:
            raise YeadonError(f"The ring {ring.name} is too far from its joint. Move it back.")
        for joint in JOINT_LEVELS[level]:
            after[joint] = after[joint] + ring.location.z * np.array(axes.col[2].xyz)
    slides = {ring: ring.location.z for ring in slid.values()}
    _move_joints(context, armature, scan, after, slides=dict.fromkeys(slides, 0.0))
    try:
        yield
    except YeadonError:
        _move_joints(context, armature, scan, before, slides)
        raise


def _move_joints(
    context: Context,
    armature: Object,
    scan: RiggedScan,
    heads: dict[str, Array],
    slides: dict[Object, float],
) -> None:
    scan, names = scan.with_heads(heads), _bone_names(armature)
    skeleton = scan.skeleton().moved(scan.frame)
    with object_mode(context):
        with editing_bones(context, armature) as bones:
            for name, head, tail in zip(
                names.values(), skeleton.heads, skeleton.tails, strict=True
            ):
                bones[name].head, bones[name].tail = head, tail
        space = np.linalg.inv(np.array(armature.matrix_world))
        for mesh in _meshes(armature):
            _weigh(mesh, scan, space, list(names.values()))
    for ring, slide in slides.items():
        ring.location.z = slide


def _bone_names(armature: Object) -> dict[str, str]:
    """The bone that starts at each joint, which the user may have renamed."""
    mapped = setup.mapping.bones if (setup := stored_setup(armature)) else {}
    present = {
        old: new
        for role, olds in MAPPING.bones.items()
        for old, new in zip(olds, mapped.get(role, ()), strict=False)
        if new in armature.pose.bones
    }
    if len(present) < len(BONES):
        raise YeadonError(f"{armature.name} has lost bones, so its joints move only in Edit Mode.")
    return {joint: present[name] for joint, name in BONES.items()}


def _meshes(armature: Object) -> list[Object]:
    return [c for c in armature.children if c.type == "MESH" and c.find_armature() == armature]


def _rigged(
    context: Context, meshes: Sequence[Object], space: Array, up: Array | None
) -> RiggedScan:
    pieces = []
    with evaluating(list(meshes), meshes=True):
        context.view_layer.update()
        for shown in (mesh.evaluated_get(context.evaluated_depsgraph_get()) for mesh in meshes):
            with temporary_mesh(shown) as data:
                pieces.append(triangle_mesh(data, space @ np.array(shown.matrix_world)))
    return rig_scan(joined_meshes(pieces), up)


def _shape_bones(context: Context, armature: Object, skeleton: Skeleton) -> None:
    with editing_bones(context, armature) as bones:
        rows = zip(skeleton.names, skeleton.parents, skeleton.heads, skeleton.tails, strict=True)
        for name, parent, head, tail in rows:
            bone = bones.new(name)
            bone.head, bone.tail = head, tail
            bone.parent = bones[skeleton.names[parent]] if parent >= 0 else None


def _bind(mesh: Object, armature: Object) -> None:
    make_data_own(mesh)
    for name in set(BONES.values()) & set(mesh.vertex_groups.keys()):
        mesh.vertex_groups[name].name = name + _SET_ASIDE
    world, mesh.parent = mesh.matrix_world.copy(), armature
    mesh.parent_type, mesh.matrix_parent_inverse = "OBJECT", armature.matrix_world.inverted()
    mesh.matrix_basis = world
    modifier: Any = mesh.modifiers.new("Armature", "ARMATURE")
    modifier.object = armature


def _weigh(mesh: Object, scan: RiggedScan, space: Array, names: list[str]) -> None:
    matrix, groups = space @ np.array(mesh.matrix_world), mesh.vertex_groups
    points = read_column(mesh.data.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    vertices, bones, values = scan.weights(points)
    for bone, name in enumerate(names):
        if name in groups:
            groups.remove(groups[name])
        group, own, weights = groups.new(name=name), vertices[bones == bone], values[bones == bone]
        for weight in np.unique(weights):
            group.add(own[weights == weight].tolist(), weight, "REPLACE")
