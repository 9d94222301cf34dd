"""Switches off what a figure's pose does not depend on, while many frames are sampled."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import FCurve, Object, Scene

from ..data.compat import action_curves
from ..data.hiding import hidden
from ..data.keys import CURVES
from ..figure.figure import Figure


@contextmanager
def only_the_pose(figure: Figure, scene: Scene, needed: Collection[Object]) -> Iterator[None]:
    """Skinning can cost ten times the pose, and the keys of fingers and face several times."""
    with hidden(_idle_meshes(figure, scene).difference(needed), scene), ExitStack() as undo:
        for curve in [] if figure.armature in needed else _idle_curves(figure):
            curve.mute = True
            undo.callback(setattr, curve, "mute", False)
        yield


def _idle_meshes(figure: Figure, scene: Scene) -> set[Object]:
    """And the objects that hold an analysis's curves. Blender still evaluates what a bone needs."""
    return {
        item
        for item in scene.objects
        # A mesh without vertices costs nothing, and may be what `evaluating` added.
        if ((item.type == "MESH" and item.data.vertices) or item.get(CURVES))
        and item.mode == "OBJECT"
        and not (item.hide_viewport or item.library or item.rigid_body or item in figure.props)
    }


def _idle_curves(figure: Figure) -> list[FCurve]:
    """The F-curves of bones that carry no link, if keys and parents alone pose the figure."""
    armature, animation = figure.armature, figure.armature.animation_data
    if not animation or not animation.action or animation.action.library:
        return []
    bones = armature.pose.bones
    constraints = [constraint for owner in (armature, *bones) for constraint in owner.constraints]
    if animation.drivers or figure.props or any(c.type != "LIMIT_ROTATION" for c in constraints):
        return []
    linked = *figure.pose_bones, *(bones[name] for name in figure.appendages)
    carrying = {bone for own in linked for bone in (own, *own.parent_recursive)}
    idle = {bone.path_from_id() for bone in bones if bone not in carrying}
    curves = action_curves(animation.action)
    return [c for c in curves if not c.mute and c.data_path.rpartition(".")[0] in idle]
