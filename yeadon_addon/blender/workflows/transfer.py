"""Plays a motion on a new generated rig, such as a character's on a rig of the same body."""

from dataclasses import replace

from bpy.types import Context, Object

from ...errors import Finding, Severity
from ...formats.saved.definition import Definition
from ...mechanics.motion import Motion
from ...motion.ik.retargeting import fit_motion
from ...steps import Steps
from ..animation.baking import bake_motion
from ..animation.sampling import check_unstretched, sampling_steps
from ..animation.timeline import animated_frames
from ..data.storage import stored_definition
from ..figure.figure import Figure
from ..figure.kinds import current_figure
from ..figure.rig.build import create_rig


def add_performer(
    context: Context, definition: Definition, motion: Motion, name: str = ""
) -> Figure:
    """A new, selected rig that plays `motion`, in an action with this `name` or its own."""
    check_unstretched(context.scene)
    armature = create_rig(context, definition)
    figure = current_figure(context, armature)
    bake_motion(figure, motion, name or armature.name)
    return figure


def transfer_steps(context: Context, armature: Object) -> Steps[Finding]:
    """Adds the rig, selected and in the character's place, and says how near its motion is."""
    scene = context.scene
    figure = current_figure(context, armature)
    first, last = animated_frames(armature, scene)
    motion = yield from sampling_steps(figure, scene, first, last)
    fit = fit_motion(figure.subject, motion)
    definition = stored_definition(armature)
    named = replace(definition.measurements, name=f"{armature.name} body")
    definition = replace(definition, measurements=named, joint_limits=False)
    add_performer(context, definition, Motion(fit.segments, motion.rate, first))
    return Finding(Severity.NOTE, fit.summary(first))
