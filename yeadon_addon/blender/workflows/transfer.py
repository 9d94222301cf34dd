"""Gives a character's motion to a generated rig of the same body."""

from dataclasses import replace

from bpy.types import Context, Object

from ...errors import Finding, Severity
from ...mechanics.motion import Motion
from ...motion.ik.retargeting import fit_motion
from ...steps import Steps
from ..animation.curves import bake_motion
from ..animation.sampling import sampling_steps
from ..data.storage import stored_definition
from ..figure.kinds import figure_of
from ..figure.rig.build import create_rig


def transfer_steps(context: Context, armature: Object, first: int, last: int) -> Steps[Finding]:
    """Adds the rig, selected and in the character's place, and says how near its motion is."""
    scene = context.scene
    context.view_layer.update()
    figure = figure_of(armature, scene)
    motion = yield from sampling_steps(figure, scene, first, last)
    fit = fit_motion(figure.subject, motion)
    definition = stored_definition(armature)
    named = replace(definition.measurements, name=f"{armature.name} body")
    rig = create_rig(context, replace(definition, measurements=named, joint_limits=False))
    context.view_layer.update()
    bake_motion(figure_of(rig, scene), Motion(fit.segments, motion.rate, first), rig.name)
    return Finding(Severity.NOTE, fit.summary(first))
