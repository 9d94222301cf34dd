"""A character as an engine is to show it: its bones' names, and the skin that they move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body.colors import Color
from ..geometry.mesh import TriangleMesh
from ..mechanics.arrays import Array, IntArray, length
from ..mechanics.transform import Transform, joined_frames
from .hierarchy import Hierarchy
from .placement import Placement
from .skeleton import Skeleton
from .skin import Weights

_MOST_BONES = 8  # on one vertex; engines that take more are rare


@dataclass(frozen=True, eq=False)
class Surface:
    """The part of a skinned mesh that has one material, at rest.

    Attributes:
        normals, uvs: Each vertex's (n, 3) and (n, 2), with v = 0 at the bottom of the image.
        color: In sRGB. It tints any `texture`, which is a PNG file's bytes.
        is_cut_out: Whether the texture's alpha makes holes, as in hair.
        is_exact: Whether that is all there is to the material's color.
    """

    name: str
    mesh: TriangleMesh
    normals: Array
    uvs: Array
    weights: Weights
    color: Color
    texture: bytes | None = None
    is_cut_out: bool = False
    opacity: float = 1.0
    is_exact: bool = True

    @property
    def uvs_from_top(self) -> Array:
        return self.uvs * (1, -1) + (0, 1)

    def turned(self, rotation: Array) -> "Surface":
        mesh = self.mesh.transformed(Transform.of(rotation))
        return replace(self, mesh=mesh, normals=self.normals @ rotation.T)

    def influences(self) -> tuple[IntArray, Array]:
        """Each vertex's bones and weights (n, 4 or 8), the strongest first. Rows add up to one."""
        order = np.lexsort((-self.weights.values, self.weights.vertices))
        vertices, bones, values = (column[order] for column in self.weights)
        ranks = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
        shape = len(self.mesh.vertices), 4 if ranks.max() < 4 else _MOST_BONES
        table, weights, kept = np.zeros(shape, dtype=int), np.zeros(shape), ranks < shape[1]
        cells = vertices[kept], ranks[kept]
        table[cells], weights[cells] = bones[kept], values[kept]
        return table, weights / weights.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class OwnSkeleton:
    """The bones of the links, in their order, and then those that ride along, such as fingers.

    `bind` (bones) has their frames where the `surfaces` are at rest, and the weights count bones
    in this order. A link's bone has the link's axes. `moves` (bones) take the frames from there to
    the pose in which the riders are held.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    bind: Transform
    surfaces: tuple[Surface, ...]
    moves: Transform

    def in_parent(self, bone: int) -> Transform:
        parent, child = (self.moves[b] @ self.bind[b] for b in (self.parents[bone], bone))
        return parent.inverse() @ child

    def turned(self, rotation: Array) -> "OwnSkeleton":
        surfaces = tuple(surface.turned(rotation) for surface in self.surfaces)
        turn = Transform.of(rotation)
        moves = turn @ self.moves @ turn.inverse()
        return replace(self, bind=turn @ self.bind, surfaces=surfaces, moves=moves)


def own_skeleton(
    placement: Placement,
    skeleton: Skeleton,
    surfaces: Sequence[Surface],
    pose: Transform | None = None,
) -> OwnSkeleton:
    """The links' bones and all others that deform.

    Weights come numbered as in `skeleton`, and so do the frames of the `pose` that riders keep.
    """
    links = [skeleton.index[name] for name in placement.bones]
    weighted = (surface.weights.bones for surface in surfaces)
    riders = np.setdiff1d(np.concatenate([np.flatnonzero(skeleton.deform), *weighted]), links)
    hierarchy = Hierarchy(skeleton, sorted([*links, *riders.tolist()]))
    bones = links + sorted(riders.tolist(), key=lambda bone: len(hierarchy.ancestry(bone)))
    numbers = np.zeros(len(skeleton.names), dtype=int)
    numbers[bones] = np.arange(len(bones))

    link_frames = skeleton.frames[links] @ placement.links_in_bones
    subject = placement.subject
    centers = subject.solid_frames(link_frames).apply(subject.body.solids.com)

    def nearest_links(points: Array) -> IntArray:
        return subject.solid_links[length(points[:, None] - centers).argmin(axis=1)]

    def parent(bone: int) -> int:
        if set(hierarchy.ancestry(bone)) & set(links):
            return int(numbers[hierarchy.parents[bone]])
        return 0 if links[0] in hierarchy.subtree(bone) else nearest_links(heads[[bone]])[0]

    def renumbered(surface: Surface) -> Surface:
        points, (vertices, own, values) = surface.mesh.vertices, surface.weights
        loose = np.setdiff1d(np.arange(len(points)), vertices)
        added = loose, nearest_links(points[loose]), np.ones(len(loose))
        columns = zip((vertices, numbers[own], values), added, strict=True)
        return replace(surface, weights=Weights(*map(np.concatenate, columns)))

    heads, others = skeleton.heads, bones[len(links) :]
    return OwnSkeleton(
        tuple(skeleton.names[bone] for bone in bones),
        (*subject.tree.parents[: len(links)], *map(parent, others)),
        joined_frames([link_frames, skeleton.frames[others]]),
        tuple(map(renumbered, surfaces)),
        (skeleton.frames if pose is None else pose)[bones] @ skeleton.frames[bones].inverse(),
    )
