"""Turns a situation and the animator's wishes into what the corrections aim for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...body.regions import FEET, HANDS, REGIONS
from ...body.strength import usable_share
from ...errors import YeadonError, suggestion
from ...mechanics.arrays import (
    Array,
    IntArray,
    Mask,
    cross,
    cross_matrix,
    dot,
    length,
    multiply,
    outer,
)
from ...mechanics.rotations import orthonormal, to_rotation_vector
from .. import thresholds
from ..analysis import Analysis
from ..analysis.demand import demand_of
from ..analysis.faults import Problem
from ..analysis.joint_loads import rated_joints
from ..analysis.situation import Situation
from ..time_series import derivatives, faded, smooth
from .corrections import ROOT, Corrections, Posed, freedoms_of
from .costs import Goals
from .footholds import footholds_of
from .leaning import lacking_lean, leaning
from .loads import with_one
from .ties import TiesOf

# Assumed costs: of shifting the root by a stature, and of turning it or a joint by a radian.
_SHIFT_COST, _TURN_COST = 12.0, 4.0
_JOINT_COSTS = {"lumbar": 4.0, "neck": 3.0, "shoulder": 1.5, "hip": 1.0, "knee": 0.8, "ankle": 1.0}
_OTHER_JOINT_COST, _SIDEWAYS_COST = 1.5, 2.0
_STEP_COST = 15.0  # of moving a planted foot by a stature
_SOUND_COST, LOCK_COST = 8.0, 1e4  # times the usual, where the motion is sound or must not change
_SHOULDER_RANGE = 1.0  # radians either way, since its angles mean little near gimbal lock


@dataclass(frozen=True)
class Pin:
    """Keeps a region where it is, or with no `region` the whole pose, from `first` to `last`."""

    first: int
    last: int
    region: str | None = None

    def __post_init__(self) -> None:
        if self.region is not None and self.region not in REGIONS:
            raise YeadonError(
                f"There is no part named {self.region!r} to pin; expected one of "
                f"{', '.join(REGIONS)}.{suggestion(self.region, REGIONS)}"
            )


@dataclass(frozen=True)
class Wishes:
    """Only `frames` change, if given. `stiffness` scales the cost of moving each part.

    `balance` scales the cost of every missing force and moment but the vertical force. A clip that
    `repeats` is played as a cycle. Any `ties` are kept as firmly as contacts.
    """

    frames: tuple[int, int] | None = None
    pins: tuple[Pin, ...] = ()
    stiffness: Mapping[str, float] = field(default_factory=dict)
    balance: float = 1.0
    repeats: bool = False
    ties: TiesOf | None = None


def corrections_for(situation: Situation, wishes: Wishes) -> Corrections:
    pinned = {pin.region for pin in wishes.pins}
    with_hands = situation.contacts.touching[:, HANDS].any() or not pinned.isdisjoint(
        REGIONS[HANDS]
    )
    with_hands |= _held_hands(situation).any()
    freedoms = freedoms_of(situation.subject, bool(with_hands), wishes.stiffness)
    return Corrections(situation.subject, situation.motion, freedoms)


def goals_of(
    situation: Situation,
    analysis: Analysis,
    corrections: Corrections,
    wishes: Wishes,
    remade: Mask | bool = False,
) -> Goals:
    """Around false flights, the faults of keyed motion and `remade` frames, it is made anew.

    Elsewhere it is changed as little as will do, since it may well be a real performance.
    """
    subject, motion = situation.subject, situation.motion
    forces = length(analysis.ground.force) / analysis.ground.weight
    anew = analysis.frames_with({Problem.HANGS_IN_AIR}) | remade
    # A capture seldom shows the weight of a prop that is added to it.
    if situation.is_keyed or not all(prop.is_appendage for prop in subject.props):
        anew |= ~analysis.clean | _jolted_frames(situation, analysis)
    lean = lacking_lean(situation)
    anew |= length(lean) > thresholds.LEAST_LEAN
    crude, faulty = (_spread(frames, situation.tempo) for frames in (anew, anew | ~analysis.clean))
    holds, regions = footholds_of(situation, faulty, crude), situation.contacts.probes.regions
    numbers = motion.frame_numbers
    first, last = wishes.frames or (numbers[0], numbers[-1])
    locked, pinned = (
        (numbers < first) | (numbers > last),
        np.zeros((len(motion), len(REGIONS)), bool),
    )
    pinned[:, HANDS] = _held_hands(situation)
    for pin in wishes.pins:
        span = (numbers >= pin.first) & (numbers <= pin.last)
        if pin.region is None:
            locked |= span
        else:
            pinned[span, REGIONS.index(pin.region)] = True
    kept = (locked[:, None] | pinned)[:, regions]
    holds = holds._replace(
        down=holds.down & ~kept,
        sticks=holds.sticks & ~(kept & np.roll(kept, -1, axis=0)),
        depths=np.where(kept, -np.inf, holds.depths),
    )
    steps = _STEP_COST * (holds.down & (regions < FEET.stop))
    limits = np.array([subject.torque_limits(f.hinge.name) for f in corrections.freedoms]).T
    limits = np.pad(situation.settings.strength * limits, ((0, 0), (ROOT, 0)))
    return Goals(
        footholds=holds,
        weights=weights_of(corrections, wishes.stiffness),
        prior=(crude * ~locked)[:, None] * (_smoothing(corrections) + leaning(corrections, lean)),
        locks=np.where(locked, LOCK_COST, _SOUND_COST * (1 - crude)),
        ranges=_ranges(corrections, analysis),
        limits=_allowances(corrections, analysis, crude)[:, None] * limits,
        strengths=np.abs(limits).max(axis=0),
        pushes=_pushes(holds.bears.any(axis=1), forces * (1 - crude), situation.tempo),
        keeps=np.where(pinned[:, regions], thresholds.PIN_WEIGHT, steps),
        carried=_carried(situation),
        gravity=np.array(situation.settings.gravity),
        friction=situation.settings.friction,
        balance=wishes.balance,
        ties=wishes.ties,
        frames=np.arange(len(motion)),
    )


def on_frames(goals: Goals, frames: IntArray) -> Goals:
    names = "prior", "locks", "ranges", "limits", "pushes", "keeps", "carried", "frames"
    parts = {name: getattr(goals, name)[frames] for name in names}
    return replace(goals, footholds=goals.footholds.on_frames(frames), **parts)


def at_present_strength(goals: Goals, posed: Posed) -> Goals:
    """With the limits that the joints have at their corrected angles and speeds."""
    corrections, limits = posed.corrections, goals.limits.copy()
    rated, rate = rated_joints(corrections.subject), corrections.tempo
    angles = rated.angles(replace(corrections.animated, links=posed.links))
    speeds = rate * np.gradient(angles, axis=0)
    for number, freedom in enumerate(corrections.freedoms, ROOT):
        if (name := freedom.hinge.name) in rated.hinges:
            own = angles[:, rated.hinges.index(name)], speeds[:, rated.hinges.index(name)]
            for side in range(2):
                limits[:, side, number] *= usable_share(name, limits[:, side, number], *own)
    return replace(goals, limits=limits)


def _jolted_frames(situation: Situation, analysis: Analysis) -> Mask:
    rate, gravity = situation.motion.rate, situation.settings.gravity
    cutoff = thresholds.HIGHEST_CUTOFF / situation.subject.time_scale
    _, accelerations = derivatives(analysis.kinetics.com, rate, cutoff)
    jolts = length(accelerations - gravity) / thresholds.WEIGHT_PER_KILOGRAM
    sudden = _sudden_take_offs(analysis.contacts.airborne, jolts, situation.tempo)
    hardest = np.where(sudden, thresholds.COMFORTABLE_PUSH, thresholds.HARDEST_PUSH)
    return jolts >= hardest


def _spread(frames: Mask, rate: float) -> Array:
    """1 within a fault's reach of the `frames`, and fading to 0 in as long again."""
    return np.minimum(2 - 2 * faded(~frames, 2 * thresholds.FAULT_REACH * rate), 1)


def _sudden_take_offs(airborne: Mask, jolts: Array, rate: float) -> Mask:
    """A real push builds up well before the feet leave, but a keyed one comes all at once."""
    frames = np.arange(len(jolts))
    earlier = np.maximum(frames - max(round(thresholds.PUSH_SECONDS * rate), 1), 0)
    leaves = np.diff(airborne.astype(int), append=0) > 0
    landed = np.maximum.accumulate(np.where(airborne, frames, -np.inf))
    stood = frames - landed > thresholds.RUNNING_STANCE * rate
    return leaves & stood & (jolts > thresholds.SUDDEN_PUSH * jolts[earlier])


def weights_of(corrections: Corrections, stiffness: Mapping[str, float]) -> Array:
    joints = (
        _JOINT_COSTS.get(f.hinge.name.partition("_")[0], _OTHER_JOINT_COST)
        * (1 if f.hinge.axis[0] or f.part.startswith("arm") else _SIDEWAYS_COST)
        * stiffness.get(f.part, 1.0)
        / f.share**0.5
        for f in corrections.freedoms
    )
    root = _SHIFT_COST / corrections.subject.stature, _TURN_COST * stiffness.get("pelvis", 1.0)
    return np.array([*np.repeat(root, 3), *joints])


def _smoothing(corrections: Corrections) -> Array:
    """The unknowns that would round off the animation's sharpest corners."""
    links, rate = corrections.animated.links, corrections.tempo
    parents = links.rotation[:, corrections.parents]
    parents[:, 0] = np.eye(3)
    local = parents.swapaxes(-1, -2) @ links.rotation
    rounded = orthonormal(smooth(local, rate, thresholds.ROUNDING_CUTOFF))
    turns = multiply(parents, to_rotation_vector(rounded @ orthonormal(local).swapaxes(-1, -2)))
    unknowns = dot(turns[:, corrections.links], corrections.axes)
    root = links.translation[:, 0]
    unknowns[:, :3] = smooth(root, rate, thresholds.ROUNDING_CUTOFF) - root
    return unknowns


def _by_freedom(corrections: Corrections, analysis: Analysis, values: Array) -> Array:
    """Of `values` (frames, hinges), those of the freedoms; a spine has its joints' mean."""
    columns = dict(zip(analysis.joints.hinges, values.T, strict=True))
    names = (freedom.hinge.name for freedom in corrections.freedoms)
    none = np.zeros(len(values))
    return np.column_stack(
        [
            (columns.get(n, none) + columns.get(n.replace("lumbar", "thoracic"), none)) / 2
            for n in names
        ]
    )


def _ranges(corrections: Corrections, analysis: Analysis) -> Array:
    """No joint leaves its range, or goes farther out of it. One far outside is brought back.

    A capture's angles are off by its skeleton's zero pose, so only a wide excess counts.
    """
    angles = _by_freedom(corrections, analysis, analysis.joints.angles)
    ranges = np.tile([[-np.inf], [np.inf]], (len(angles), 1, corrections.size))
    for number, (freedom, angle) in enumerate(
        zip(corrections.freedoms, angles.T, strict=True), ROOT
    ):
        hinge = freedom.hinge
        margin = thresholds.RANGE_MARGINS.get(hinge.name[:-2], np.inf)
        kept = angle.clip(hinge.lower - margin, hinge.upper + thresholds.FOLDING_MARGIN + margin)
        bounds = np.minimum(hinge.lower, kept) - angle, np.maximum(hinge.upper, kept) - angle
        ranges[:, :, number] = freedom.share * np.column_stack(bounds)
        if hinge.name.startswith("shoulder"):
            ranges[:, :, number] = -_SHOULDER_RANGE, _SHOULDER_RANGE
    return ranges


def _allowances(corrections: Corrections, analysis: Analysis, crude: Array) -> Array:
    """Each joint's share of its strength (frames, size). What is sound may strain as it does."""
    rated = rated_joints(corrections.subject)
    loads = _by_freedom(corrections, analysis, analysis.joints.loads[:, rated.hinge_joints])
    loads[:, [freedom.hinge.name not in rated.hinges for freedom in corrections.freedoms]] = np.inf
    own = np.minimum(thresholds.STRAIN_ROOM * loads, thresholds.OVERLOAD) * (1 - crude[:, None])
    shares = np.maximum(own, 1.0)
    # Toes are rated for a grasp, but bear the body on their ligaments.
    passive = [f.hinge.name.startswith("ball") for f in corrections.freedoms]
    shares[:, passive] = thresholds.TOE_STRENGTH
    return np.pad(shares, ((0, 0), (ROOT, 0)))


def _pushes(bears: Mask, sound_forces: Array, rate: float) -> Array:
    """The force builds up after a landing, and dies down before a take-off."""
    usual = thresholds.COMFORTABLE_PUSH * faded(bears, thresholds.PUSH_SECONDS * rate)
    return np.where(bears, np.maximum(usual, thresholds.STRAIN_ROOM * sound_forces), np.inf)


def _held_hands(situation: Situation) -> Mask:
    """The hands (frames, 2) that must stay on a prop which does not simply follow one of them."""
    held = np.zeros((len(situation.motion), 2), dtype=bool)
    for carrying in situation.carryings:
        grasps = carrying.grasps[:, 1:3] > 0
        if not carrying.is_part_of_the_body or grasps.any(axis=0).all():
            held |= grasps
    return held


def _carried(situation: Situation) -> Array:
    """What the links need for their props, beyond the masses that the subject's own tree has."""
    subject, motion = situation.subject, situation.motion
    if not subject.props:
        return np.zeros((*motion.links.translation.shape[:2], 3, 4))
    gravity, origins = np.array(situation.settings.gravity), motion.links.translation
    _, shared = demand_of(subject, motion, situation.carryings, gravity, situation.cutoff)
    _, welded = demand_of(replace(subject, props=()), motion, (), gravity, situation.cutoff)
    forces, moments = shared.less(welded.needs)
    for prop, carrying in zip(subject.props, situation.carryings, strict=True):
        for values in forces, moments:  # or its weight would turn with it, and not with its holder
            values[:, prop.carrier] += values[:, carrying.link]
            values[:, carrying.link] = 0.0
    couples = moments - cross(origins - shared.center[:, None], forces)
    carried = outer(forces, with_one(origins))
    carried[..., :3] += cross_matrix(couples) / 2
    return carried
