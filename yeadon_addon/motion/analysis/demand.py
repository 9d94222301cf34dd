"""What each link needs from its joints and contacts, to move as it does with what it carries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot
from typing import NamedTuple

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, Severity
from ...mechanics.arrays import Array, cross, length
from ...mechanics.inertia import MassProperties
from ...mechanics.motion import Motion
from ..carrying import Carrying
from ..kinetics import Kinetics, kinetics_at_rest, kinetics_of

_LEAST_GRAVITY = 1.0  # m/s²; keeps a body weight usable as a unit where there is no gravity


class Wrenches(NamedTuple):
    """Forces (frames, n, 3), and their moments about the body's center of mass."""

    forces: Array
    moments: Array


@dataclass(frozen=True, eq=False)
class Demand:
    """What each link `needs`, about the `center` of mass, and the body's `weight` in N.

    `inertial` (frames) sums the sizes of the forces that accelerate the links, with which the
    errors of a motion grow.
    """

    needs: Wrenches
    center: Array
    weight: float
    inertial: Array

    @property
    def force(self) -> Array:
        return self.needs.forces.sum(axis=1)

    @property
    def moment(self) -> Array:
        return self.needs.moments.sum(axis=1)

    def less(self, supplied: Wrenches) -> Wrenches:
        return Wrenches(self.needs.forces - supplied.forces, self.needs.moments - supplied.moments)


def weight_findings(gravity: Sequence[float]) -> list[Finding]:
    message = (
        "There is little or no gravity, so the body's weight, in which forces are measured, "
        f"is taken as its mass times {_LEAST_GRAVITY:g} m/s²."
    )
    return [Finding(Severity.NOTE, message)] if hypot(*gravity) < _LEAST_GRAVITY else []


def needs_of(
    inertias: MassProperties, motion: Motion, gravity: Array, cutoff: float | None
) -> tuple[Kinetics, Wrenches]:
    """What each link needs to move so, about their center of mass. See `demand_of` for `cutoff`."""
    if cutoff is None:
        kinetics = kinetics_at_rest(inertias, motion)
    else:
        kinetics = kinetics_of(inertias, motion, cutoff)
    weights, arms = inertias.mass[:, None] * gravity, kinetics.link_coms - kinetics.com[:, None]
    return kinetics, Wrenches(
        kinetics.link_forces - weights, kinetics.link_moments - cross(arms, weights)
    )


def demand_of(
    subject: Subject,
    motion: Motion,
    carryings: Sequence[Carrying],
    gravity: Array,
    cutoff: float | None,
) -> tuple[Kinetics, Demand]:
    """Filtered at `cutoff` Hz, or with None as if each pose were held still."""
    kinetics, (forces, moments) = needs_of(subject.tree.inertias, motion, gravity, cutoff)
    for prop, carrying in zip(subject.props, carryings, strict=True):
        alone = replace(motion, links=motion.links[:, [carrying.link]])
        own, (force, moment) = needs_of(prop.inertia[None], alone, gravity, cutoff)
        moment = moment[:, 0] + cross(own.com - kinetics.com, force[:, 0])
        shares = carrying.shares(force[:, 0], moment, kinetics.com)
        for values, share in zip((forces, moments), shares, strict=True):
            values[:, carrying.link] = 0.0
            values += np.eye(len(subject.tree.names))[:, carrying.holders] @ share
    weight = kinetics.mass * max(hypot(*gravity), _LEAST_GRAVITY)
    inertial = length(kinetics.link_forces).sum(axis=1)
    return kinetics, Demand(Wrenches(forces, moments), kinetics.com, weight, inertial)
