"""Switches off what a figure's pose does not depend on, while many frames are sampled."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import FCurve, Object, PoseBone, Scene

from ..data.actions import playing_actions
from ..data.compat import action_curves
from ..data.dependencies import sources_of
from ..data.hiding import hidden
from ..data.keys import CURVES
from ..figure.figure import Figure

_FEW_CURVES = 0.25  # to a bone, which cost less to play than to sort out


@contextmanager
def only_the_pose(
    figure: Figure, scene: Scene, needed: Collection[Object | PoseBone]
) -> Iterator[None]:
    """Skinning can cost ten times the pose, and the keys of fingers and face several times.

    An armature that is `needed` is so with all its bones.
    """
    with hidden(_idle_meshes(figure, scene).difference(needed), scene), ExitStack() as undo:
        for curve in _idle_curves(figure, scene, needed):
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


def _idle_curves(
    figure: Figure, scene: Scene, needed: Collection[Object | PoseBone]
) -> list[FCurve]:
    """The F-curves of the bones that nothing of interest depends on."""
    armature, bones = figure.armature, figure.armature.pose.bones
    actions = {action for action in playing_actions(armature) if not action.library}
    is_worth_it = sum(len(action_curves(action)) for action in actions) > _FEW_CURVES * len(bones)
    if not is_worth_it or scene.rigidbody_world:  # which would cache what a frozen bone does to it
        return []
    whole = (
        b for item in needed if isinstance(item, Object) and item.pose for b in item.pose.bones
    )
    linked = *figure.pose_bones, *(bones[name] for name in figure.appendages)
    if (sources := sources_of([*linked, *figure.props, *needed, *whole])) is None:
        return []
    for other in sources - {armature}:
        actions.difference_update(playing_actions(other) if isinstance(other, Object) else ())
    idle = {bone.path_from_id() for bone in bones if bone not in sources}
    curves = (curve for action in (actions if idle else ()) for curve in action_curves(action))
    return [c for c in curves if not c.mute and c.data_path.rpartition(".")[0] in idle]
