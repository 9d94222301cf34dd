"""One rigid link with the joint that carries it, and the dummy links between hinges."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..body.colors import SOLE_COLOR, Color
from ..geometry.shapes import BoxCollider, Collider, MeshCollider
from ..mechanics.arrays import Array
from ..mechanics.inertia import MassProperties
from ..mechanics.tree import Joint

# Engines refuse a massless link, drop it with its limb, or give it 1 kg.
_DUMMY_MASS, _DUMMY_MOMENT = 1e-4, 1e-8
_LIGHT_BODY = 20.0  # kg; below this the dummy links shrink with the body


@dataclass(frozen=True, eq=False)
class Link:
    """A link with its origin at its joint, `offset` in the parent, whose axes it has at zero.

    `effort_per_torque` (hinges, 3) takes a torque to the share that it uses of each anatomical
    hinge's strength. `damping` is in N·m·s/rad. `colliders` include the `soles`.
    """

    name: str
    parent: str | None
    offset: Array
    joint: Joint
    is_ball: bool
    effort_per_torque: Array
    damping: float
    inertia: MassProperties
    color: Color
    meshes: tuple[MeshCollider, ...]
    soles: tuple[BoxCollider, ...]
    colliders: tuple[Collider, ...]

    @property
    def visuals(self) -> tuple[MeshCollider | BoxCollider, ...]:
        return *self.meshes, *self.soles

    def color_of(self, visual: Collider) -> Color:
        return SOLE_COLOR if visual in self.soles else self.color

    def torque_limit(self, axis: ArrayLike) -> float:
        """The joint's strength in N·m about a unit `axis`, in the stronger of its two directions.

        Between the anatomical axes it lies on the ellipsoid through their strengths.
        """
        return float(f"{1 / np.linalg.norm(self.effort_per_torque @ np.asarray(axis)):.3g}")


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
