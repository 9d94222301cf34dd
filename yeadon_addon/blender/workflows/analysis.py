"""What the analysis operators do."""

from pathlib import Path
from zlib import crc32

import bpy
from bpy.types import ID, Action, Context, Object

from ...errors import YeadonError
from ...motion.analysis import Analysis
from ...reports.analysis_page import write_analysis
from ...steps import Steps
from ..animation.timeline import first_frame
from ..data import results
from ..data.bulk import read_column
from ..data.compat import action_curves
from ..data.settings.analysis import fields_of
from ..figure.figure import Figure
from ..figure.kinds import active_figure, figure_of
from . import analysis_curves as curves
from . import running


def analyze_active(context: Context) -> Steps[Analysis]:
    figure, scene = active_figure(context), context.scene
    armature, view_layer = figure.armature, context.view_layer
    frames, settings = running.chosen_frames(armature, scene), running.settings_of(armature, scene)
    analysis = yield from running.analysis_steps(figure, scene, frames, settings)
    if not armature.library:
        curves.write_curves(context, armature, analysis)
        fields_of(armature).show_overlay = True
    view_layer.update()  # or an edit made before the analysis would be noticed after it
    inputs, actions = running.inputs_of(figure, scene), _actions_behind(figure)
    results.keep(armature, results.Result(analysis, inputs, actions, _checksum(actions)))
    return analysis


def is_stale(context: Context, armature: Object, result: results.Result) -> bool:
    try:
        figure = figure_of(armature, context.scene)
        return running.is_stale(result, figure, context.scene, figure.link_frames())
    except YeadonError:
        return True


def export(context: Context, armature: Object, path: str) -> None:
    context.view_layer.update()
    result = results.result_of(armature)
    if result is not None and result.checksum != _checksum(result.actions):
        result.edited = True  # a script can edit keys and change the frame before we are told
    if result is None or is_stale(context, armature, result):
        raise YeadonError(f"The analysis of {armature.name} is stale: press Analyze first.")
    start = first_frame(armature, context.scene)
    write_analysis(Path(path), result.analysis, armature.name, start)


def _actions_behind(figure: Figure) -> frozenset[int]:
    """Its own, and those of every object that it refers to: parents, IK targets, drivers."""
    users = bpy.data.user_map(key_types={"OBJECT", "ACTION"}, value_types={"OBJECT"})
    users.pop(fields_of(figure.armature).curves, None)
    reached: set[ID] = {figure.armature, *figure.props}
    while found := {used for used in users.keys() - reached if users[used] & reached}:
        reached |= found
    return frozenset(item.session_uid for item in reached if isinstance(item, Action))


def _checksum(session_ids: frozenset[int]) -> int:
    total = 0
    for action in (action for action in bpy.data.actions if action.session_uid in session_ids):
        for curve in action_curves(action):
            total = crc32(read_column(curve.keyframe_points, "co", 2).tobytes(), total)
    return total
