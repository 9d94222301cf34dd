"""One rigid link with the joint that carries it, and the dummy links between hinges."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.colors import SOLE_COLOR, Color
from ..geometry.shapes import Box, Mesh, Shape
from ..mechanics.arrays import Array
from ..mechanics.inertia import MassProperties
from ..mechanics.tree import Joint

# Engines refuse a massless link, drop it with its limb, or give it 1 kg.
_DUMMY_MASS, _DUMMY_MOMENT = 1e-4, 1e-8
_LIGHT_BODY = 20.0  # kg; below this the dummy links shrink with the body
_DAMPING_PER_EFFORT = 0.001  # s


@dataclass(frozen=True, eq=False)
class Link:
    """Its origin is its joint's center, at `offset` in the parent; at zero their axes are parallel.

    `colliders` include the `soles`. A dummy link has no shapes.
    """

    name: str
    parent: str | None
    offset: Array
    joint: Joint
    is_ball: bool
    effort: float
    inertia: MassProperties
    color: Color
    meshes: tuple[Mesh, ...]
    soles: tuple[Box, ...]
    colliders: tuple[Shape, ...]

    @property
    def visuals(self) -> tuple[Mesh | Box, ...]:
        return *self.meshes, *self.soles

    def color_of(self, visual: Shape) -> Color:
        return SOLE_COLOR if visual in self.soles else self.color

    @property
    def damping(self) -> float:
        """Of each axis, in N·m·s/rad: enough to keep a tumble stable, without adding inertia."""
        return self.effort * _DAMPING_PER_EFFORT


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
