"""A mechanism as the dynamics sees it: one screw for each degree of freedom (dof)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .inertia import MassProperties
from .rotations import about_axis
from .spatial import FixedTransform, Screw, Z, inertia_matrix, spatial_inertia
from .transform import Transform, frame_along
from .tree import Tree

BASE = -1
_SAME_AXIS = 1e-14


@dataclass(frozen=True, eq=False)
class DegreeOfFreedom:
    """A fixed `placement` in the frame of the `parent` dof, then a turn or a slide along `axis`.

    Without a placement it starts from its parent's frame, and is the parent's only child.
    """

    parent: int
    placement: Transform | None
    axis: int = Z
    slides: bool = False

    @cached_property
    def fixed(self) -> FixedTransform | None:
        return FixedTransform.of(self.placement) if self.placement else None

    @property
    def component(self) -> int:
        """The component of a spatial vector that this joint moves."""
        return self.axis + 3 * self.slides

    def screw(self, position: Array) -> Screw:
        return Screw.of(self.axis, shift=position) if self.slides else Screw.of(self.axis, position)


class Mount(NamedTuple):
    """Where a link rides: on which dof, or on the `BASE`, and where in that one's frame."""

    dof: int
    placement: Transform


class DenavitHartenbergLink(NamedTuple):
    """A row in the modified convention. The joint adds to `angle`, or to `offset` if it slides."""

    twist: float = 0.0
    length: float = 0.0
    angle: float = 0.0
    offset: float = 0.0
    slides: bool = False

    @property
    def placement(self) -> Transform:
        """A screw about x, then one about the new z."""
        about_x = Transform.of(about_axis((1, 0, 0), self.twist), (self.length, 0, 0))
        return about_x @ Transform.of(about_axis((0, 0, 1), self.angle), (0, 0, self.offset))


@dataclass(frozen=True, eq=False)
class Linkage:
    """Degrees of freedom, each after its parent, and the links that ride on them. Not a batch.

    `inertias` (links) are in the links' own frames.
    """

    dofs: tuple[DegreeOfFreedom, ...]
    mounts: tuple[Mount, ...]
    inertias: MassProperties

    @classmethod
    def from_tree(cls, tree: Tree) -> "Linkage":
        """The base is the root link, and the dofs are the tree's hinges in their order."""
        dofs: list[DegreeOfFreedom] = []
        mounts = [Mount(BASE, Transform.of())]
        for link, parent in enumerate(tree.parents[1:], start=1):
            at_rest = Mount(mounts[parent].dof, mounts[parent].placement @ tree.rest[link])
            joint_dofs, mount = _hinge_dofs(tree.joints[link].axes, at_rest, len(dofs))
            dofs += joint_dofs
            mounts.append(mount)
        return cls(tuple(dofs), tuple(mounts), tree.inertias)

    @classmethod
    def from_denavit_hartenberg(
        cls, rows: Sequence[DenavitHartenbergLink], inertias: MassProperties
    ) -> "Linkage":
        """A serial chain on a massless base, with one link for each row."""
        dofs = tuple(DegreeOfFreedom(n - 1, r.placement, Z, r.slides) for n, r in enumerate(rows))
        return cls(dofs, tuple(Mount(dof, Transform.of()) for dof in range(len(rows))), inertias)

    @property
    def dof_count(self) -> int:
        """The number of degrees of freedom, the base's six included."""
        return 6 + len(self.dofs)

    @cached_property
    def carried(self) -> dict[int, Array]:
        """The spatial inertia (10,) that rides on the base and on each dof that has links."""
        totals = {BASE: np.zeros(10)}
        for link, (dof, placement) in enumerate(self.mounts):
            inertia = spatial_inertia(self.inertias[link].transformed(placement))
            totals[dof] = totals.get(dof, 0.0) + inertia
        return totals

    @cached_property
    def carried_matrices(self) -> dict[int, Array]:
        return {dof: inertia_matrix(inertia) for dof, inertia in self.carried.items()}


def _hinge_dofs(axes: Array, mount: Mount, first: int) -> tuple[list[DegreeOfFreedom], Mount]:
    """One joint's dofs, numbered from `first`. Hinges at right angles share their frame's axes."""
    dofs: list[DegreeOfFreedom] = []
    for index, axis in enumerate(axes):
        shared = np.abs(mount.placement.rotation @ axis - np.eye(3)).max(axis=1) < _SAME_AXIS
        if dofs and shared.any():
            dofs.append(DegreeOfFreedom(mount.dof, None, int(shared.argmax())))
            mount = Mount(first + index, mount.placement)
        else:
            aligned = Transform.of(_with_z_along(*axes[index:]))
            dofs.append(DegreeOfFreedom(mount.dof, mount.placement @ aligned))
            mount = Mount(first + index, aligned.inverse())
    return dofs, mount


def _with_z_along(z: Array, second: Array | None = None, third: Array | None = None) -> Array:
    """A rotation with the column `z`, and the following hinges' axes too if it can have them."""
    frame = frame_along(z, second, Z)
    if third is not None and frame[:, 1] @ third < 0:
        return frame_along(z, -frame[:, 1], Z)
    return frame
