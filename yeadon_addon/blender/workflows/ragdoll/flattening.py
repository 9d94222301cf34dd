"""Writes a fall, with the animation around it, as a new action."""

from contextlib import suppress

import bpy

from ....errors import Finding, Severity, YeadonError
from ....mechanics.motion import Motion
from ....steps import finish
from ...animation.baking import bake_change_steps, bake_motion
from ...animation.controls import fine_controls, is_control_rig
from ...animation.sampling import sample_motion
from ...figure.figure import Figure


def write_fall(figure: Figure, motion: Motion, animated: Motion | None = None) -> list[Finding]:
    """A control rig keeps the keys of its root and of all else that need not move, if it can.

    `animated` is what the figure now does on the same frames, if that is known.
    """
    name, findings = figure.armature.name, list[Finding]()
    if is_control_rig(figure):
        frames = motion.first_frame, motion.last_frame
        animated = animated or sample_motion(figure, bpy.context.scene, *frames)
        with suppress(YeadonError):
            steps = bake_change_steps(figure, animated, motion, "ragdoll", fine_controls(figure))
            if (warnings := finish(steps)) is not None:
                return warnings
        text = f"The body's controls of {name}, even the root, are keyed anew from the rest pose."
        findings.append(Finding(Severity.NOTE, text))
    return findings + bake_motion(figure, motion, f"{name} ragdoll", keep_other_keys=True)
