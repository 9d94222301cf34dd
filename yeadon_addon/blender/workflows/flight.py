"""Works out a figure's new motion, and changes nothing. For the panel and the command line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from bpy.types import Object, Scene

from ...errors import Finding, YeadonError
from ...mechanics.motion import Motion
from ...motion.clip_checks import FEWEST_FRAMES as FEWEST_IN_CLIP
from ...motion.clip_checks import frame_rate_findings, require_usable, without_glued_pose
from ...motion.contacts import detect_contacts, flights
from ...motion.flight.checks import take_off_findings
from ...motion.flight.editing import carried_on, copied, overwrite
from ...motion.flight.integration import STEP_RATE
from ...motion.flight.repair import repair_steps
from ...motion.flight.simulation import FEWEST_FRAMES, Flight, Launch, require_frames, simulate
from ...motion.kinetics import center_of_mass
from ...steps import Steps
from ..animation.sampling import sampling_steps
from ..animation.timeline import animated_frames, animation_state
from ..data import compat
from ..data.units import frame_rate
from ..figure.figure import Figure
from .running import settings_of

_DENSE = 0.9  # keys a frame


@dataclass(frozen=True, eq=False)
class Plan:
    """`motion` is to replace the `animated` one. `inputs` is what else it rests on.

    `rate_findings` doubt the frame rate, which helps with a captured file but not a keyed jump.
    """

    animated: Motion
    motion: Motion
    flights: tuple[Flight, ...]
    rate_findings: tuple[Finding, ...]
    inputs: object

    def nearest_flight(self, frame: int) -> Flight:
        return min(
            self.flights,
            key=lambda flight: max(
                flight.motion.first_frame - frame, frame - flight.motion.last_frame
            ),
        )


def inputs_of(figure: Figure, scene: Scene) -> object:
    return settings_of(figure.armature, scene).gravity, animation_state(figure, scene)


def plan_repair(
    figure: Figure, scene: Scene, frames: tuple[int, int] | None, blend_seconds: float
) -> Steps[Plan]:
    """Of the airborne `frames`, or else of each flight. Floor and contacts are the analysis's."""
    subject, settings = figure.subject, settings_of(figure.armature, scene)
    if frames is not None:
        require_frames(*frames, frame_rate(scene))
    animated = yield from sampling_steps(figure, scene, *animated_frames(figure.armature, scene))
    require_usable(animated)
    take, _ = without_glued_pose(subject, animated)
    gravity = np.array(settings.gravity)
    contacts = detect_contacts(subject, take, settings.floor, -gravity[2], settings.contacts)
    if frames is None:
        ranges = [(a, b) for a, b in flights(contacts, take) if b - a + 1 >= FEWEST_FRAMES]
        if not ranges or contacts.airborne.all():
            found = "never touches" if ranges else "never leaves"
            raise YeadonError(
                f"No jump is found: in frames {take.first_frame} to {take.last_frame} "
                f"{figure.armature.name} {found} the floor. Give the frames that are in the air."
            )
    else:
        ranges = [frames]
    repair = yield from repair_steps(subject, take, ranges, gravity, blend_seconds)
    motion = copied(animated)
    overwrite(motion, take.first_frame, repair.motion.links)
    com = center_of_mass(subject.tree.inertias, take)
    findings = (*frame_rate_findings(com, contacts, take.rate, -gravity[2], subject.stature),)
    return Plan(animated, motion, repair.flights, findings, inputs_of(figure, scene))


def plan_simulation(
    figure: Figure, scene: Scene, take_off: int, landing: int, launch_of: Callable[[Motion], Launch]
) -> Steps[Plan]:
    """`launch_of` is given the animation from take-off to landing."""
    armature, rate = figure.armature, frame_rate(scene)
    require_frames(take_off, landing, rate)
    first, last = (
        animated_frames(armature, scene) if armature.animation_data else (take_off, landing)
    )
    animated = yield from sampling_steps(figure, scene, min(first, take_off), max(last, landing))
    # Between sparse keys the curves hold more than the frames show.
    every = 1 if _is_keyed_on_every_frame(armature) else ceil(STEP_RATE / rate)
    joints = yield from sampling_steps(figure, scene, take_off, landing, every)
    gravity = np.array(settings_of(armature, scene).gravity)
    flight = simulate(figure.subject, joints, launch_of(joints), gravity).on_frames(every, take_off)
    flight = replace(flight, findings=(*take_off_findings(figure.subject, flight, gravity),))
    motion = carried_on(animated, flight.motion)
    return Plan(animated, motion, (flight,), (), inputs_of(figure, scene))


def _is_keyed_on_every_frame(armature: Object) -> bool:
    action = armature.animation_data.action if armature.animation_data else None
    if action is None:
        return False
    first, last = action.curve_frame_range[:]
    keys = max((len(curve.keyframe_points) for curve in compat.action_curves(action)), default=0)
    return keys >= max(FEWEST_IN_CLIP, _DENSE * (last - first))
