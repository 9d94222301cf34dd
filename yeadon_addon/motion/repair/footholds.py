"""Where a repaired motion bears, what must stay planted, and how deep anything may go."""

from typing import NamedTuple

import numpy as np

from ...body.regions import ENDS, FEET
from ...mechanics.arrays import Array, IntArray, Mask, dot, length
from .. import thresholds
from ..analysis.footing import is_in_place
from ..analysis.situation import Situation
from ..contacts.nearness import ON_FLOOR, UP
from ..time_series import faded, stretches


class Footholds(NamedTuple):
    """Arrays are (frames, probes, ...), in the world as it was animated.

    A probe that `bears` pushes along its normal at its place in `points`, or pulls too if `free`.
    One that is `down` has its center in the plane through `planes`, and one that `sticks` moves by
    `steps` to the next frame. `depths` are the gaps below which none may go.
    """

    bears: Mask
    free: Mask
    points: Array
    normals: Array
    down: Mask
    planes: Array
    sticks: Mask
    steps: Array
    depths: Array

    def on_frames(self, frames: IntArray) -> "Footholds":
        """On some of the frames, given in order by their indices."""
        chosen = Footholds._make(values[frames] for values in self)
        ends = np.append(frames[1:], len(self.steps))
        slips, travel = (
            np.cumsum(np.concatenate([0 * part[:1], part]), axis=0)
            for part in (~self.sticks, self.steps)
        )
        return chosen._replace(
            sticks=slips[ends] == slips[frames], steps=travel[ends] - travel[frames]
        )


def footholds_of(situation: Situation, faulty: Array, crude: Array) -> Footholds:
    """A foot keeps its roll and its turn, but its lowest and slowest point is set down and held.

    `faulty` (frames) goes from 0, where the motion is sound, to 1, and `crude` likewise where
    it is made anew.
    """
    contacts, stature = situation.contacts, situation.subject.stature
    probes, near, regions = contacts.probes, contacts.near, contacts.probes.regions
    touching = _without_blips(contacts.touching, situation.tempo)
    assumed, gripping = ((s & touching)[:, regions] for s in (contacts.assumed, contacts.gripping))
    normals = np.where(assumed[..., None], UP, near.normals)
    gaps = np.where(assumed, near.centers[..., 2] - probes.radii, near.gaps)
    pushes = touching[:, regions] & ~gripping & np.isfinite(gaps)
    gaps = np.where(np.isfinite(gaps), gaps, stature)
    lowest = probes.least(gaps)
    rises = _steady_beside_flights(gaps - lowest[:, regions], pushes, crude)
    free = gripping & np.isin(np.arange(len(regions)), probes.palms)
    # A captured hand points wherever it likes, but a real one bears on its heel.
    is_hand = (regions >= FEET.stop) & ~probes.is_flesh
    give = thresholds.BEARING_RISE * stature + thresholds.FLESH_GIVE * probes.radii
    bears, down = pushes & ((rises < give) | is_hand), pushes & (rises < give / 3)
    _let_heels_rise(situation, touching, crude, bears, down)
    down &= ~(_on_the_move(situation, touching) & (crude < 0.5)[:, None])[:, regions]

    is_exact = np.where(
        near.surfaces == ON_FLOOR,
        contacts.scenery.floor.is_exact,
        not situation.settings.guess_supports,
    )
    levels = np.where(is_exact, 0.0, _levels(lowest, touching)[:, regions])
    levels = np.where(assumed, lowest[:, regions], levels)
    # A sound capture's foot wavers on a floor that is only found, and may go on doing so.
    lowering = (gaps - rises - levels) * np.where(is_exact, 1, crude[:, None])
    planes = near.centers - lowering[..., None] * normals
    # Where a surface is only found, what is not set down may stay as deep in it as it was.
    depths = np.minimum(np.minimum(levels, 0), np.where(is_exact, 0, gaps))
    depths = np.maximum(depths, np.minimum(levels, 0) - thresholds.FLOOR_REACH * stature)
    depths[gripping | assumed] = -np.inf

    held = down | free
    sticks = np.vstack([held[:-1] & held[1:], np.zeros_like(held[:1])])
    steps = _steps(situation, sticks, assumed)
    # A landing's first step holds the height too, so it must agree with the planes.
    sinking = dot(np.diff(planes, axis=0, append=planes[-1:]) - steps, normals)
    steps += (sinking * down)[..., None] * normals

    # Where the motion is remade it bears inside its outline, as nobody balances on the toes' tips.
    points = near.centers - (probes.radii + rises * bears)[..., None] * normals
    counts = np.maximum(probes.summed(1.0 * bears), 1)[..., None]
    middles = (probes.summed(points * bears[..., None]) / counts)[:, regions]
    points += (thresholds.SOLE_RESERVE_SHARE * faulty[:, None] * bears)[..., None] * (
        middles - points
    )
    return Footholds(bears | free, free, points, normals, down, planes, sticks, steps, depths)


def _on_the_move(situation: Situation, touching: Mask) -> Mask:
    """The regions (frames, regions) that touch but are not planted, as real feet often do.

    One takes its weight before it has quite stopped, and gives it up while moving off. It also
    shuffles to a new place without leaving the floor, while something else stands.
    """
    contacts, motion, stature = situation.contacts, situation.motion, situation.subject.stature
    speeds = length(contacts.slides - contacts.belt * is_in_place(contacts, motion))
    settling = faded(touching, thresholds.SETTLING * situation.tempo) < 1
    shuffling = speeds > 2 * np.where(touching, speeds, np.inf).min(axis=1, keepdims=True)
    # Those speeds are filtered, which smears a flight onto frames on which a foot is fixed.
    fixed = np.pad(situation.slip_speeds < thresholds.FIXED_SPEED * stature, ((1, 1), (0, 0)))
    pace = stature / situation.subject.time_scale
    moving = (speeds > thresholds.SETTLED_SPEED * pace) & ~fixed[1:] & ~fixed[:-1]
    return moving & (settling | shuffling)


def _steps(situation: Situation, sticks: Mask, assumed: Mask) -> Array:
    """Each probe's own step, less the slip of the slowest probe of its foot or hand."""
    contacts, centers = situation.contacts, situation.contacts.near.centers
    steps = np.diff(centers, axis=0, append=centers[-1:])
    if situation.settings.friction < thresholds.FORCE_MARGIN:  # ice
        return steps
    slips = situation.slips
    speeds = np.where(sticks & ~assumed, length(slips), np.inf)
    for region in range(ENDS.stop):
        own = contacts.probes.of(region)
        frames = np.flatnonzero(np.isfinite(speeds[:, own]).any(axis=1))
        steps[frames, own] -= slips[frames, own.start + speeds[frames, own].argmin(axis=1), None]
    return steps


def _steady_beside_flights(rises: Array, pushes: Mask, crude: Array) -> Array:
    """A remade landing or take-off bears on the same points as the frame beside it.

    Or else no point would rest for even one step, and the foot would push while it sweeps past.
    """
    steady, stands = rises.copy(), pushes.any(axis=1)
    for run in stretches(stands, shortest=3):
        for edge, inner in (run.start, run.start + 1), (run.stop - 1, run.stop - 2):
            if 0 < edge < len(stands) - 1 and crude[edge] == 1:
                steady[edge] = np.where(pushes[edge] & pushes[inner], rises[inner], rises[edge])
    return steady


def _let_heels_rise(
    situation: Situation, touching: Mask, crude: Array, bears: Mask, down: Mask
) -> None:
    """Next to a flight that is remade, a flat foot may roll over its toes."""
    probes, rate = situation.contacts.probes, situation.tempo
    rolling = (faded(touching.any(axis=1), thresholds.TOE_OFF * rate) < 1) & (crude > 0.5)
    for foot in range(FEET.stop if situation.subject.footprints else 0):
        own = np.arange(len(probes.links))[probes.of(foot)]
        balls, tips, behind = own[2:4], own[4:6], np.delete(own, slice(2, 6))
        frames = np.flatnonzero(rolling & down[:, tips].any(axis=1))[:, None]
        if (probes.links[balls] == probes.links[tips]).all():  # its toes cannot bend
            behind = np.append(behind, balls)
        bears[frames, behind] = down[frames, behind] = False


def _without_blips(touching: Mask, rate: float) -> Mask:
    """A brush of a frame or two bears nothing, and a gap as brief is no step."""
    steady, blip = np.zeros_like(touching), thresholds.SHORTEST_FLIGHT * rate
    for region in np.flatnonzero(touching.any(axis=0)):
        for run in stretches(touching[:, region], bridge=blip):
            steady[run, region] = (
                run.stop - run.start > blip or run.start == 0 or run.stop == len(steady)
            )
    return steady


def _levels(lowest: Array, touching: Mask) -> Array:
    """Each region's own floor (frames, regions): its usual gap in each stance, joined up."""
    levels, frames = np.zeros_like(lowest), np.arange(len(lowest))
    for region in np.flatnonzero(touching.any(axis=0)):
        stances = stretches(touching[:, region])
        ends = [frame for stance in stances for frame in (stance.start, stance.stop - 1)]
        usual = np.repeat([np.median(lowest[stance, region]) for stance in stances], 2)
        levels[:, region] = np.interp(frames, ends, usual)
    return levels
