"""A mechanism as the dynamics sees it: a single screw from each frame to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .inertia import MassProperties
from .rotations import frame_along
from .spatial import FixedTransform, Screw, Z, denavit_hartenberg, inertia_matrix, spatial_inertia
from .transform import Transform
from .tree import Tree

BASE = -1
_SAME_AXIS = 1e-14


@dataclass(frozen=True, eq=False)
class Step:
    """One degree of freedom: `placement` in the `parent` step's frame, then a turn or a slide.

    Without a placement the step starts from its parent's frame, and is the parent's only child.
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
    """Where a link rides: on which step, or on the `BASE`, and where in that one's frame."""

    step: int
    placement: Transform


class DenavitHartenbergLink(NamedTuple):
    """A row in the modified convention. The joint adds to `angle`, or to `offset` if it slides."""

    twist: float = 0.0
    length: float = 0.0
    angle: float = 0.0
    offset: float = 0.0
    slides: bool = False


@dataclass(frozen=True, eq=False)
class Linkage:
    """Steps, each after its parent, and the links that ride on them. One body, not a batch.

    `inertias` (links) are in the links' own frames.
    """

    steps: tuple[Step, ...]
    mounts: tuple[Mount, ...]
    inertias: MassProperties

    @classmethod
    def from_tree(cls, tree: Tree) -> "Linkage":
        """The base is the root link, and the steps are the tree's hinges in their order."""
        steps: list[Step] = []
        mounts = [Mount(BASE, Transform.of())]
        for link, parent in enumerate(tree.parents[1:], start=1):
            at_rest = Mount(mounts[parent].step, mounts[parent].placement @ tree.rest[link])
            joint_steps, mount = _hinge_steps(tree.joints[link].axes, at_rest, len(steps))
            steps += joint_steps
            mounts.append(mount)
        return cls(tuple(steps), tuple(mounts), tree.inertias)

    @classmethod
    def from_denavit_hartenberg(
        cls, rows: Sequence[DenavitHartenbergLink], inertias: MassProperties
    ) -> "Linkage":
        """A serial chain on a massless base, with one link for each row."""
        steps = tuple(
            Step(index - 1, denavit_hartenberg(*row[:4]), Z, row.slides)
            for index, row in enumerate(rows)
        )
        return cls(steps, tuple(Mount(step, Transform.of()) for step in range(len(rows))), inertias)

    @property
    def freedoms(self) -> int:
        """The base's six, and one for each step."""
        return 6 + len(self.steps)

    @cached_property
    def carried(self) -> dict[int, Array]:
        """The spatial inertia (10,) that rides on the base and on each step that has links."""
        totals = {BASE: np.zeros(10)}
        for link, (step, placement) in enumerate(self.mounts):
            inertia = spatial_inertia(self.inertias[link].transformed(placement))
            totals[step] = totals.get(step, 0.0) + inertia
        return totals

    @cached_property
    def carried_matrices(self) -> dict[int, Array]:
        return {step: inertia_matrix(inertia) for step, inertia in self.carried.items()}


def _hinge_steps(axes: Array, mount: Mount, first: int) -> tuple[list[Step], Mount]:
    """One joint's steps, numbered from `first`. Hinges at right angles share their frame's axes."""
    steps: list[Step] = []
    for index, axis in enumerate(axes):
        shared = np.abs(mount.placement.rotation @ axis - np.eye(3)).max(axis=1) < _SAME_AXIS
        if steps and shared.any():
            steps.append(Step(mount.step, None, int(shared.argmax())))
            mount = Mount(first + index, mount.placement)
        else:
            aligned = Transform.of(_with_z_along(*axes[index:]))
            steps.append(Step(mount.step, mount.placement @ aligned))
            mount = Mount(first + index, aligned.inverse())
    return steps, mount


def _with_z_along(z: Array, second: Array | None = None, third: Array | None = None) -> Array:
    """A rotation with the column `z`, and the following hinges' axes too if it can have them."""
    frame = frame_along(z, second, Z)
    if third is not None and frame[:, 1] @ third < 0:
        return frame_along(z, -frame[:, 1], Z)
    return frame
