"""Things that a body carries, as further links of its tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import YeadonError
from ..geometry.mesh import TriangleMesh
from ..mechanics.arrays import IntArray, outer
from ..mechanics.inertia import MassProperties, concatenated, grouped, inertia_from_spread
from ..mechanics.transform import Transform, joined_frames
from ..mechanics.tree import Joint
from .body import Body
from .subject import Anatomy

MASS_RANGE = (1e-6, 1e6)
# Against the mesh's size: vertices this close are one, and a volume this thin is a sheet.
_WELD = 1e-6
_FLAT = 1e-6


class Prop(NamedTuple):
    """`inertia` is in its own frame, which lies at `placement` in that of the link `carrier`."""

    inertia: MassProperties
    carrier: int
    placement: Transform


def check_mass(mass: float) -> None:
    if not MASS_RANGE[0] <= mass <= MASS_RANGE[1]:
        raise YeadonError(
            f"A prop's mass is {mass:g} kg; expected {MASS_RANGE[0]:g} to {MASS_RANGE[1]:g} kg."
        )


def unit_mass_properties(mesh: TriangleMesh) -> tuple[MassProperties, str]:
    """One kilogram spread evenly over a "solid", a "shell" if the mesh is open, or a "point"."""
    corners = mesh.vertices[mesh.triangles]
    sides = corners[:, 1:] - corners[:, :1]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    if not areas.sum() > 0:
        center = mesh.vertices.mean(axis=0) if len(mesh.vertices) else np.zeros(3)
        return MassProperties(np.asarray(1.0), center, np.zeros((3, 3))), "point"
    size = float(np.ptp(mesh.vertices, axis=0).max())
    solid = mesh.mass_properties()
    if abs(solid.mass) > _FLAT * size**3 and _is_closed(mesh, size):
        # Dividing by the signed volume also turns an inside-out mesh the right way.
        unit = MassProperties(np.asarray(1.0), solid.com, solid.inertia / solid.mass)
        moments = np.linalg.eigvalsh(unit.inertia)
        if moments[0] + moments[1] > moments[2]:  # unless only some pieces are inside out
            return unit, "solid"
    shares = areas / areas.sum()
    com = shares @ corners.mean(axis=1)
    corners = corners - com
    sums = corners.sum(axis=1)
    squares = np.einsum("tci,tcj->tij", corners, corners) + outer(sums, sums)
    spread = np.einsum("t,tij->ij", shares, squares) / 12
    return MassProperties(np.asarray(1.0), com, inertia_from_spread(spread)), "shell"


def with_props(anatomy: Anatomy, props: Sequence[Prop]) -> Anatomy:
    """Each prop is welded to its carrier, after the body's own links."""
    tree = anatomy.tree
    names = [f"prop_{number + 1}" for number in range(len(props))]
    tree = replace(
        tree,
        names=(*tree.names, *names),
        parents=(*tree.parents, *(prop.carrier for prop in props)),
        joints=(*tree.joints, *map(Joint, names)),
        rest=joined_frames([tree.rest, *(prop.placement[None] for prop in props)]),
        inertias=concatenated([tree.inertias, *(prop.inertia[None] for prop in props)]),
    )
    return replace(anatomy, tree=tree, segments=anatomy.segments + (None,) * len(props))


def welded(body: Body, anatomy: Anatomy, solid_links: IntArray, solids_in_links: Transform) -> Body:
    """The body with the anatomy's props joined to the inertias of its own tree's segments."""
    tree, count = anatomy.tree, len(body.segments)
    parts, segments = [body.tree.inertias], list(range(count))
    for prop in (link for link, segment in enumerate(anatomy.segments) if segment is None):
        link, placement = tree.parents[prop], tree.rest[prop]
        while link not in solid_links:
            link, placement = tree.parents[link], tree.rest[link] @ placement
        solid = np.flatnonzero(solid_links == link)[-1]
        in_segment = body.solid_placements[solid] @ solids_in_links[solid].inverse() @ placement
        parts.append(tree.inertias[prop].transformed(in_segment)[None])
        segments.append(body.solid_segments[solid])
    inertias = grouped(concatenated(parts), np.array(segments), count)
    return replace(body, tree=replace(body.tree, inertias=inertias))


def _is_closed(mesh: TriangleMesh, size: float) -> bool:
    """Whether every edge is run as often one way as the other, with seams joined."""
    grid = np.round(mesh.vertices / (_WELD * size)).astype(np.int64)
    corners = np.unique(grid, axis=0, return_inverse=True)[1].ravel()[mesh.triangles]
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    count = len(mesh.vertices)
    return np.array_equal(np.sort(starts * count + ends), np.sort(ends * count + starts))
