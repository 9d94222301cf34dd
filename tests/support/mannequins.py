"""Skinned characters of known dimensions, lofted from ellipses and so unlike the model's solids."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from scipy.special import ellipe

from testbed.characters import make_armature
from testbed.skeletons import Sketched
from yeadon_addon.blender.headless.blend_files import new_blend, quietly

STATURE, HIP_HEIGHT = 1.778, 0.92
UPPER_ARM, FOREARM, THIGH, SHANK = 0.29, 0.26, 0.42, 0.42
SHOULDER, HIP = np.array([0.185, 0, 1.41]), np.array([0.088, 0, HIP_HEIGHT])
# In millimeters: distances along a part, and the ellipse's half width and half depth at each.
_PROFILES = {
    "trunk": [
        (835, 850, 920, 1080, 1180, 1300, 1400, 1450, 1480, 1510, 1550, 1600, 1680, 1755, 1778),
        (20, 90, 168, 138, 148, 165, 175, 170, 110, 58, 56, 68, 78, 49, 5),
        (30, 80, 115, 96, 105, 118, 100, 75, 62, 58, 60, 88, 98, 62, 6),
    ],
    "upper_arm": [
        (-50, -30, 0, 140, 290, 315, 325),
        (10, 42, 55, 48, 39, 27, 5),
        (10, 40, 52, 44, 39, 27, 5),
    ],
    "forearm": [
        (-35, -25, 0, 60, 260, 300, 350, 420, 445),
        (5, 27, 39, 43, 28, 42, 44, 32, 8),
        (5, 27, 39, 41, 21, 19, 15, 11, 6),
    ],
    "leg": [
        (-60, 0, 100, 250, 420, 460, 550, 760, 840, 880),
        (20, 72, 82, 70, 52, 51, 57, 30, 31, 15),
        (20, 85, 90, 76, 55, 54, 61, 34, 37, 20),
    ],
    "foot": [
        (-60, -45, 0, 60, 130, 180, 200),
        (8, 28, 33, 40, 48, 42, 34),
        (10, 30, 45, 34, 20, 14, 11),
    ],
}
_AROUND = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_BLEND, _VOXEL = 0.04, 0.009
_SPINE = "pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head"
_LIMBS = "upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball"
_MIXAMO = "Hips Spine Spine1 Spine2 Neck Head Arm ForeArm Hand UpLeg Leg Foot ToeBase".split()  # noqa: SIM905


def half_axes(part, distance):
    distances, *halves = np.array(_PROFILES[part]) / 1000
    return PchipInterpolator(distances, halves, axis=1)(distance)


def girth(part, distance):
    minor, major = sorted(half_axes(part, distance))
    return 4 * major * ellipe(1 - (minor / major) ** 2)


@dataclass(frozen=True)
class _Loft:
    """`axes` are the width's, the depth's and the length's; `bones` start at their distances."""

    part: str
    origin: np.ndarray
    axes: np.ndarray
    bones: dict
    parent: str | None

    def at(self, distance):
        return self.origin + distance * self.axes[2]

    def rings(self):
        """Each ring's distance, and its points."""
        first, *_, last = np.array(_PROFILES[self.part][0]) / 1000
        distances = np.linspace(first, last, round((last - first) / 0.008))
        width, depth = half_axes(self.part, distances)[..., None]
        x, y = width * np.cos(_AROUND), depth * np.sin(_AROUND)
        if self.part == "foot":  # its sole lies on the floor
            y += depth - self.origin[2]
        local = np.stack(np.broadcast_arrays(x, y, distances[:, None]), axis=-1)
        return distances, self.origin + local @ self.axes

    def weights(self, distances, names):
        starts = list(self.bones.values())[1:]
        beyond = [np.clip((distances - start) / _BLEND + 0.5, 0, 1) for start in starts]
        shares = -np.diff([np.ones_like(distances), *beyond, np.zeros_like(distances)], axis=0)
        weights = np.zeros((len(distances), len(names)))
        weights[:, [names.index(bone) for bone in self.bones]] = shares.T
        return np.repeat(weights, len(_AROUND), axis=0)

    def on_side(self, side):
        mirror = (-1 if side == "_r" else 1, 1, 1)
        parent = self.parent + side * (self.parent in _LIMBS)
        bones = {bone + side: start for bone, start in self.bones.items()}
        return replace(
            self, origin=self.origin * mirror, axes=self.axes * mirror, bones=bones, parent=parent
        )


def _lofts(drop, bend):
    def turned(axes, about, degrees):
        return Rotation.from_rotvec(degrees * np.array(about), degrees=True).apply(axes)

    spine = dict(zip(_SPINE, (0.95, 1.04, 1.16, 1.28, 1.49, 1.58), strict=True))
    axes = turned([(0, 1, 0), (0, 0, 1), (1, 0, 0)], (0, 1, 0), drop)
    upper = _Loft("upper_arm", SHOULDER, axes, {"upperarm": 0}, "spine_03")
    bones, axes = {"lowerarm": 0, "hand": FOREARM}, turned(axes, axes[1], -bend)
    fore = _Loft("forearm", upper.at(UPPER_ARM), axes, bones, "upperarm")
    axes = turned(np.diag([1, -1, -1]), (0, 1, 0), -4)
    leg = _Loft("leg", HIP, axes, {"thigh": 0, "calf": THIGH}, "pelvis")
    axes = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])
    foot = _Loft("foot", leg.at(THIGH + SHANK), axes, {"foot": 0, "ball": 0.13}, "calf")
    limbs = [loft.on_side(side) for side in ("_l", "_r") for loft in (upper, fore, leg, foot)]
    return [_Loft("trunk", np.zeros(3), np.eye(3), spine, None), *limbs]


def _sketch(lofts):
    sketch = Sketched({})
    for loft in lofts:
        parent = loft.parent
        for bone, start in loft.bones.items():
            sketch.add(bone, parent, loft.at(start) * (1, 1, 0.25 if "ball" in bone else 1))
            parent = bone
    return sketch


def _pieces(lofts, names, closed):
    vertices, faces, weights = [], [], []
    for loft in lofts:
        distances, rings = loft.rings()
        grid = len(vertices) + np.arange(rings[..., 0].size).reshape(len(rings), -1)
        grid = grid[:, :: round(np.linalg.det(loft.axes))]
        after = np.roll(grid, -1, axis=1)
        faces += np.stack([grid[:-1], after[:-1], after[1:], grid[1:]], -1).reshape(-1, 4).tolist()
        faces += [grid[0, ::-1].tolist(), grid[-1].tolist()] * closed
        vertices += rings.reshape(-1, 3).tolist()
        weights.append(loft.weights(distances, names))
    return np.array(vertices), faces, np.vstack(weights)


def _fuse(skin):
    """Into one watertight surface, of which a band is shaded flat so that glTF splits it."""
    skin.modifiers.new("Remesh", "REMESH").voxel_size = _VOXEL
    evaluated = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    skin.data = bpy.data.meshes.new_from_object(evaluated)
    skin.modifiers.clear()
    smooth = [abs(face.center.y) > _VOXEL for face in skin.data.polygons]
    skin.data.polygons.foreach_set("use_smooth", smooth)


def _mixamo_name(bone):
    side = {"_l": "Left", "_r": "Right"}.get(bone[-2:], "")
    return "mixamorig:" + side + _MIXAMO[(_SPINE + _LIMBS).index(bone[:-2] if side else bone)]


def _opaque_name(bone):
    return f"node_{int.from_bytes(bone.encode()) % 9973}"


NAMINGS = {"unreal": str, "mixamo": _mixamo_name, "opaque": _opaque_name}


def write_mannequin(path, drop=0, bend=0, naming="unreal", fused=True, nodding=False):
    """As glTF or FBX, by the suffix. The arms `drop` from a T and `bend`, in degrees.

    Unless it is `fused`, its skin is nine overlapping tubes with open ends.
    """
    scene, lofts = new_blend().scene, _lofts(drop, bend)
    sketch, rename = _sketch(lofts), NAMINGS[naming]
    armature, names = make_armature(sketch.skeleton(rename)), list(sketch.bones)
    vertices, faces, weights = _pieces(lofts, names, closed=fused)
    skin = bpy.data.objects.new("Body", bpy.data.meshes.new("Body"))
    scene.collection.objects.link(skin)
    skin.data.from_pydata(vertices, [], faces, shade_flat=False)
    if fused:
        _fuse(skin)
        weights = weights[KDTree(vertices).query([v.co[:] for v in skin.data.vertices])[1]]
    for name, column in zip(names, weights.T, strict=True):
        group = skin.vertex_groups.new(name=rename(name))
        for weight in np.unique(column[column > 0]):
            group.add(np.flatnonzero(column == weight).tolist(), weight, "REPLACE")
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = armature
    head = armature.pose.bones[rename("head")]
    for frame in (1, 24) if nodding else ():
        head.rotation_quaternion = (1, frame / 200, 0, 0)
        head.keyframe_insert("rotation_quaternion", frame=frame)
    with quietly():
        if path.suffix == ".glb":
            bpy.ops.export_scene.gltf(filepath=str(path))
        else:
            bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False)
