"""Simulates the figures of a shot together, and joins the result to their animations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import hypot

import numpy as np

from ...body.regions import in_words
from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from ...motion.time_series import eased
from ...steps import Steps
from .blending import blended_back, feet_of
from .direction import Actor, place_of
from .doll import Doll, doll_of, following_links, in_parents, in_world
from .obstacles import Piece, pieces_of
from .running import Run, UnstableError, run_steps
from .world import Stage, pace

_STEPS_PER_SECOND = 480, 2400  # the second is tried if the first blows up
# Of a large set, only what lies within so many statures is cut into pieces. If a body leaves that
# room, the shot is simulated again in a larger one.
_ROOM, _SMALL_SET = 2.0, 3000  # the second in triangles
_MOST_PIECES = 20_000
_SINKING_TIME = 0.25  # s over which a body that began in the ground comes out of it
_DEEP = 0.045  # statures in the ground, from which the floor is probably wrong
_FAR = 0.3  # statures that the feet may slide in a blend back, without a note


@dataclass(frozen=True, eq=False)
class Fall:
    """An actor's simulated `motion`, which starts in its animation's pose."""

    motion: Motion
    findings: tuple[Finding, ...]


def simulation_steps(actors: Sequence[Actor], stage: Stage, first: int) -> Steps[list[Fall]]:
    """Each actor's fall, from the frame `first` to the last of their animations.

    Raises:
        YeadonError: If MuJoCo is missing, or no step is short enough for what is asked.
    """
    dolls = [doll_of(actor, first) for actor in actors]
    margin = _ROOM * max(actor.subject.stature for actor in actors)
    pelvises = np.array([doll.animated.links.translation[0, 0] for doll in dolls])
    is_small = sum(len(obstacle.mesh.triangles) for obstacle in stage.obstacles) < _SMALL_SET
    room = _bounds([doll.animated.links[:1] for doll in dolls], np.inf if is_small else margin)
    while True:
        runs = yield from _stable_runs(dolls, stage, _pieces(stage, room, pelvises))
        reached = _bounds([run.links for run in runs], margin / 3)
        if (reached[0] >= room[0]).all() and (reached[1] <= room[1]).all():
            return [_fall(doll, run, stage) for doll, run in zip(dolls, runs, strict=True)]
        wider = _bounds([run.links for run in runs], margin)
        room = np.array([np.minimum(room[0], wider[0]), np.maximum(room[1], wider[1])])


def continued(actor: Actor, fall: Motion, animated: Motion) -> Motion:
    """The fall within the `animated` frames around it.

    After it, unless it has blended back, whatever was simulated keeps its last pose.
    """
    tree, follows = actor.subject.tree, following_links(actor)
    start, stop = (
        frame - animated.first_frame for frame in (fall.first_frame, fall.last_frame + 1)
    )
    rotation, translation = animated.links.rotation.copy(), animated.links.translation.copy()
    rotation[start:stop], translation[start:stop] = fall.links.rotation, fall.links.translation
    local = in_parents(tree, Transform(rotation[stop - 1 :], translation[stop - 1 :]))
    if actor.direction.blend_from is None:
        for values in local.rotation, local.translation:
            values[1:, ~follows] = values[0, ~follows]
    if follows[0] or actor.direction.blend_from is not None:  # it stays as far as it has traveled
        local.translation[1:, 0] += (
            translation[stop - 1, 0] - animated.links.translation[stop - 1, 0]
        )
    after = in_world(tree, local)[1:]
    rotation[stop:], translation[stop:] = after.rotation, after.translation
    return replace(animated, links=Transform(rotation, translation))


def _stable_runs(dolls: list[Doll], stage: Stage, pieces: list[Piece]) -> Steps[list[Run]]:
    for rate in _STEPS_PER_SECOND:
        try:
            return (yield from run_steps(dolls, stage, pieces, rate * pace(dolls)))
        except UnstableError as error:
            frame = error.args[0]
    raise YeadonError(
        f"The simulation blows up on frame {frame}. Look there for a push that is too hard for its "
        "part, a jump in the animation, or an object that crushes the body."
    )


def _pieces(stage: Stage, room: Array, pelvises: Array) -> list[Piece]:
    every = (piece for obstacle in stage.obstacles for piece in pieces_of(obstacle, room, pelvises))
    pieces = list(islice(every, _MOST_PIECES + 1))
    if len(pieces) > _MOST_PIECES:
        raise YeadonError(
            f"The set near the fall takes over {_MOST_PIECES:,} convex pieces. Put simpler meshes "
            "in the set."
        )
    return pieces


def _bounds(paths: list[Transform], margin: float) -> Array:
    points = np.vstack([path.translation.reshape(-1, 3) for path in paths])
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _fall(doll: Doll, run: Run, stage: Stage) -> Fall:
    tree, animated, follows = doll.subject.tree, doll.animated, doll.follows
    local, wanted = in_parents(tree, run.links), in_parents(tree, animated.links)
    for values, goals in (local.rotation, wanted.rotation), (local.translation, wanted.translation):
        values[:, follows] = goals[:, follows]
    sinking = min(_SINKING_TIME, animated.times[-1])
    local.translation[:, 0, 2] -= run.lift * (1 - eased(np.minimum(animated.times / sinking, 1)))
    links, findings = in_world(tree, local), [*doll.findings, *_remarks(doll, run)]
    if (first := doll.actor.direction.blend_from) is not None:
        findings += _sliding(doll, links)
        links = blended_back(doll, stage, links, first)
    return Fall(replace(animated, links=links), tuple(findings))


def _sliding(doll: Doll, fallen: Transform) -> list[Finding]:
    x, y, _ = (feet_of(doll, fallen) - feet_of(doll, doll.animated.links))[-1]
    text = (
        f"{doll.actor.name} slides {hypot(x, y):.1f} m to get back into its animation. To avoid "
        f"that, animate its feet {x:+.2f} m along x and {y:+.2f} m along y from where they are on "
        f"frame {doll.animated.last_frame}."
    )
    return [Finding(Severity.NOTE, text)] * bool(hypot(x, y) > _FAR * doll.subject.stature)


def _remarks(doll: Doll, run: Run) -> Iterator[Finding]:
    name, direction = doll.actor.name, doll.actor.direction
    first, last = doll.animated.first_frame, doll.animated.last_frame
    texts = []
    if run.lift > _DEEP * doll.subject.stature:
        texts.append(
            f"{name} starts {100 * run.lift:.0f} cm in the floor or the set, and is lifted out. If "
            "the floor is wrong, give its height."
        )
    spans = [
        *(("push", push.region, push.frame, push.frame + 1) for push in direction.pushes),
        *(("hold", hold.region, hold.first, hold.last) for hold in direction.holds),
    ]
    for kind, region, start, stop in spans:
        what = f"The {kind} on the {in_words(region)} of {name} does nothing"
        if max(start, first) >= min(stop, last):
            texts.append(f"{what}: it is not between the frames {first} and {last}.")
        elif doll.is_driven[place_of(doll.subject, region)[0]]:
            texts.append(f"{what}: that part follows the animation.")
    if direction.blend_from is not None and not first <= direction.blend_from < last:
        texts.append(
            f"The blend back of {name} starts on frame {direction.blend_from}, which is not "
            f"between the frames {first} and {last}."
        )
    return (Finding(Severity.WARNING, text) for text in texts)
