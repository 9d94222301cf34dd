"""Shows a laboratory's trial: a rig that plays it, and its markers beside the solids."""

from dataclasses import replace

import bmesh
import bpy
import numpy as np
from bpy.types import Context, Mesh, Object

from ...body.colors import palette_color
from ...errors import Finding
from ...formats.saved.definition import Definition
from ...motion.markers.capture import Capture
from ...motion.markers.trial import Trial
from ..animation.baking import bake_motion
from ..animation.curves import write_curves
from ..animation.sampling import check_unstretched
from ..animation.timing import set_frame_rate
from ..data import compat, keys
from ..data.actions import action_of
from ..data.followers import dissolve
from ..data.materials import plain_material
from ..data.storage import stored_definition
from ..data.units import meters_per_unit
from ..figure.figure import Figure
from ..figure.kinds import current_figure, update_figure
from ..figure.rig.build import create_rig
from .recordings import store_recording

_RADIUS = 0.012  # m


def add_trial(
    context: Context, trial: Trial, rig: Object | None = None
) -> tuple[Figure, list[Finding]]:
    """On a new rig, or on this one, with a new action. The scene takes the trial's frames.

    The findings are the trial's, and the bake's.
    """
    scene, motion, body = context.scene, trial.motion, trial.subject.body
    check_unstretched(scene)
    set_frame_rate(scene, motion.rate)
    if rig is None:
        rig = create_rig(context, Definition(body.measurements, body.options))
    else:
        own = replace(stored_definition(rig), measurements=body.measurements, options=body.options)
        update_figure(context, rig, own)
    figure = current_figure(context, rig)
    findings = [*trial.findings, *bake_motion(figure, motion, trial.name)]
    store_recording(rig.animation_data.action, figure, motion, trial.recording)
    _remove_markers(context, rig)
    if trial.capture is not None and trial.fit is not None:
        _add_markers(context, rig, trial.capture, set(trial.fit.labels))
    scene.frame_start, scene.frame_end = motion.first_frame, motion.last_frame
    scene.frame_set(motion.first_frame)
    return current_figure(context, rig), findings


def _add_markers(context: Context, rig: Object, capture: Capture, fitted: set[str]) -> None:
    """A ball for each, which is hidden while it is lost. Those that the fit left out are gray."""
    unit = meters_per_unit(context.scene)
    collection = bpy.data.collections.new(f"{rig.name} Markers")
    collection[keys.MARKERS] = rig
    parent = rig.users_collection[0] if rig.users_collection else context.scene.collection
    parent.children.link(collection)
    balls = {True: _ball("Marker", "vermilion", unit), False: _ball("Unused Marker", "gray", unit)}
    frames = capture.first_frame + np.arange(len(capture.points))
    for label, path, seen in zip(
        capture.labels, capture.points.swapaxes(0, 1), capture.seen.T, strict=True
    ):
        if not seen.any():
            continue
        marker = bpy.data.objects.new(label, balls[label in fitted])
        marker.show_in_front = True  # many lie just inside the solids
        collection.objects.link(marker)
        action = bpy.data.actions.new(f"{rig.name} {label}")
        write_curves(action, marker, "location", frames[seen], path[seen] / unit)
        if not seen.all():
            changes = np.flatnonzero(np.diff(seen))
            edges = np.union1d(changes, changes + 1)
            write_curves(action, marker, "scale", frames[edges], np.outer(seen[edges], np.ones(3)))
        compat.assign_action(marker, action)
    bpy.data.batch_remove([ball for ball in balls.values() if not ball.users])


def _ball(name: str, color: str, unit: float) -> Mesh:
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_icosphere(shape, subdivisions=2, radius=_RADIUS / unit)
    shape.to_mesh(mesh)
    shape.free()
    mesh[keys.MARKERS] = True
    mesh.materials.append(plain_material(f"Yeadon {name}", palette_color(color)))
    return mesh


def _remove_markers(context: Context, rig: Object) -> None:
    for collection in [c for c in bpy.data.collections if c.get(keys.MARKERS) == rig]:
        markers = [o for o in collection.objects if o.data and o.data.get(keys.MARKERS)]
        owned = {*(marker.data for marker in markers), *map(action_of, markers)}
        bpy.data.batch_remove(markers)
        dissolve(collection, context.scene.collection)
        bpy.data.batch_remove([block for block in owned if block and not block.users])
