"""One rigid link with the joint that carries it, and the dummy links between hinges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..body.colors import SOLE_COLOR, Color, segment_color
from ..body.segments import FINEST_SEGMENTS
from ..geometry.shapes import BoxCollider, Collider, MeshCollider
from ..mechanics.arrays import Array
from ..mechanics.inertia import MassProperties
from ..mechanics.tree import Joint

# Engines refuse a massless link, drop it with its limb, or give it 1 kg.
_DUMMY_MASS, _DUMMY_MOMENT = 1e-4, 1e-8
_LIGHT_BODY = 20.0  # kg; below this the dummy links shrink with the body
_COLORS = {segment.name: segment_color(segment) for segment in FINEST_SEGMENTS}


@dataclass(frozen=True, eq=False)
class Link:
    """A link with its origin at its joint, `offset` in the parent, whose axes it has at zero.

    Attributes:
        segment: The body's segment that it is, or is a part of.
        strengths: The peak torques (hinges, 2) in N·m against and about the `strength_axes`
            (hinges, 3), which are the anatomical hinges'.
        damping: In N·m·s/rad.
        colliders: These include the `soles`.
    """

    name: str
    segment: str
    parent: str | None
    offset: Array
    joint: Joint
    is_ball: bool
    strength_axes: Array
    strengths: Array
    damping: float
    inertia: MassProperties
    meshes: tuple[MeshCollider, ...]
    soles: tuple[BoxCollider, ...]
    colliders: tuple[Collider, ...]

    @property
    def color(self) -> Color:
        return _COLORS[self.segment]

    @property
    def visuals(self) -> tuple[MeshCollider | BoxCollider, ...]:
        return *self.meshes, *self.soles

    @property
    def all_meshes(self) -> list[MeshCollider]:
        """The solids, and those colliders that are meshes of their own."""
        shapes = dict.fromkeys((*self.meshes, *self.colliders))
        return [shape for shape in shapes if isinstance(shape, MeshCollider)]

    def color_of(self, visual: Collider) -> Color:
        return SOLE_COLOR if visual in self.soles else self.color

    def with_colliders(self, colliders: Sequence[Collider]) -> "Link":
        """The link with these in place of its colliders, one for one."""
        soles = colliders[len(colliders) - len(self.soles) :]
        boxes = tuple(sole for sole in soles if isinstance(sole, BoxCollider))
        return replace(self, soles=boxes, colliders=tuple(colliders))

    def torque_limit(self, axis: ArrayLike) -> float:
        """The joint's strength in N·m about a unit `axis`, in the stronger of its two directions.

        Between the anatomical axes it lies on the ellipsoid through their strengths.
        """
        return _full_torque(self.strength_axes @ np.asarray(axis) / self.strengths.max(axis=1))

    def torque_range(self, axis: ArrayLike) -> tuple[float, float]:
        """The least and the greatest torque in N·m about a unit `axis`."""
        parts = self.strength_axes @ np.asarray(axis)
        against, about = (parts / np.choose(sign * parts > 0, self.strengths.T) for sign in (-1, 1))
        return -_full_torque(against), _full_torque(about)


def _full_torque(efforts: Array) -> float:
    """The torque that takes the whole strength, given the share of each hinge's that 1 N·m does."""
    return float(f"{1 / np.linalg.norm(efforts):.3g}")


def one_hinge_each(link: Link, body_mass: float) -> list[Link]:
    """The link, after a dummy link for each of its hinges but the last."""
    if link.is_ball or not link.joint.hinges:
        return [link]
    share = min(1.0, body_mass / _LIGHT_BODY)
    moment = _DUMMY_MOMENT * share ** (5 / 3)
    inertia = MassProperties(np.asarray(_DUMMY_MASS * share), np.zeros(3), moment * np.eye(3))
    dummy = replace(link, inertia=inertia, meshes=(), soles=(), colliders=())
    *leading, _ = link.joint.hinges
    chain = [*(replace(dummy, name=f"{hinge.name}_link") for hinge in leading), link]
    parents = [link.parent, *(part.name for part in chain[:-1])]
    return [
        replace(
            part,
            parent=parent,
            offset=link.offset if part is chain[0] else np.zeros(3),
            joint=Joint(hinge.name, (hinge,)),
        )
        for part, parent, hinge in zip(chain, parents, link.joint.hinges, strict=True)
    ]
