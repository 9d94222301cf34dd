"""Samples a figure together with its set, and with the figures that share its props."""

from collections.abc import Collection, Iterator
from functools import lru_cache, partial

import numpy as np
from bpy.types import Object, Scene

from ...errors import Finding, Severity, YeadonError
from ...geometry.mesh import TriangleMesh, joined_meshes
from ...mechanics.arrays import Array, transposed
from ...mechanics.motion import Motion
from ...mechanics.rotations import orthonormal
from ...mechanics.transform import Transform
from ...motion.analysis.situation import Surroundings
from ...motion.carrying import Partner
from ...motion.contacts.surfaces import RigidSurface, Surface
from ...steps import Steps
from ..data.evaluation import evaluating
from ..data.selection import holders_of, owning_armature, set_members, set_of
from ..data.set_shapes import DeformingSurface, MeshShape
from ..data.sets import changing_with_time, local_meshes
from ..data.units import frame_rate
from ..figure.figure import Figure
from ..figure.kinds import figure_of
from .sampling import check_posed, snapshot_steps
from .timeline import keeping_frame

_MOST_NAMED = 12  # objects that stand still; more are searched as one, which is quicker
_MOST_VERTICES = 50_000_000  # of meshes that deform, over all frames
_SAME_SHAPE = 1e-4


def surroundings_steps(
    figure: Figure,
    scene: Scene,
    first: int,
    last: int,
    reach: float = 0.0,
    without: Collection[Object] = (),
    known: Motion | None = None,
) -> Steps[tuple[Motion, Surroundings]]:
    """Frames `first` to `last`, inclusive.

    The set is read `reach` meters farther than the animation could touch, and `without` what
    belongs to those armatures. A `known` motion is not sampled again, unless more than it moves.
    """
    recorder, partners = _SetRecorder(figure, scene, first, without), _partners(figure, scene)
    others: dict[Figure, list[Array]] = {partner: [] for _, partner in partners}

    def watch() -> None:
        recorder.record()
        for other, taken in others.items():
            taken.append(other.snapshot())

    needed = [*recorder.matrices, *(o for other in others for o in (other.armature, *other.props))]
    if (motion := known) is None or needed:
        with evaluating(recorder.deformed, meshes=True):
            snapshots = yield from snapshot_steps(
                figure, scene, first, last, needed=needed, watch=watch
            )
        motion = Motion(figure.frames_from(snapshots), frame_rate(scene), first)
    helpers = (
        Partner(prop, p.subject, Motion(p.frames_from(np.array(others[p])), motion.rate, first))
        for prop, p in partners
    )
    surfaces = tuple(recorder.surfaces(motion, reach))
    return motion, Surroundings(surfaces, tuple(helpers), findings=tuple(recorder.findings))


def present_surroundings(figure: Figure, scene: Scene, links: Transform) -> Surroundings:
    """What is near the figure's `links` now. Cheap enough for every redraw."""
    lowest, highest = _room(links, figure.subject.stature)
    surfaces: list[Surface] = []
    for member in set_members(figure.armature):
        matrix, bounds = _matrix(member, figure), np.array(member.bound_box)
        corners = bounds @ matrix[:3, :3].T + matrix[:3, 3]
        is_near = (corners.max(axis=0) > lowest).all() and (corners.min(axis=0) < highest).all()
        if is_near or member.is_instancer:
            axes = orthonormal(matrix[:3, :3])
            stretch = tuple((axes.T @ matrix[:3, :3]).round(5).ravel())
            if shape := _present_shape(member, member.session_uid, stretch, tuple(bounds.ravel())):
                surfaces.append(RigidSurface(member.name, shape, Transform(axes, matrix[:3, 3])))
    partners = (
        Partner(prop, p.subject, Motion(p.link_frames()[None], 1.0))
        for prop, p in _partners(figure, scene)
    )
    return Surroundings(tuple(surfaces), tuple(partners))


@lru_cache(maxsize=32)
def _present_shape(
    member: Object, uid: int, stretch: tuple[float, ...], bounds: tuple[float, ...]
) -> MeshShape | None:
    """The `uid` and `bounds` tell when a cached shape is no longer the object's."""
    mesh = local_meshes([member])[member]
    stretched = mesh.transformed(Transform.of(np.reshape(stretch, (3, 3))))
    return MeshShape(stretched) if len(mesh.triangles) else None


class _SetRecorder:
    """Reads what never changes at once, and the rest on each frame, in meters."""

    def __init__(
        self, figure: Figure, scene: Scene, first: int, without: Collection[Object]
    ) -> None:
        self.figure, self.first, self.set = figure, first, set_of(figure.armature)
        self.matrices: dict[Object, list[Array]] = {}
        self.deformed: dict[Object, list[TriangleMesh]] = {}
        self.meshes: dict[Object, TriangleMesh] = {}
        self.places: dict[Object, Array] = {}
        self.findings: list[Finding] = []
        self._vertices = 0
        if self.set is None:
            return
        members = [m for m in set_members(figure.armature) if owning_armature(m) not in without]
        with evaluating(members, meshes=True), keeping_frame(scene):
            scene.frame_set(first)
            moved, deformed = changing_with_time(scene, members)
            meshes = local_meshes(members)
            self.places = {member: _matrix(member, figure) for member in members}
        self.meshes = {
            m: mesh for m, mesh in meshes.items() if len(mesh.triangles) or m in deformed
        }
        self.matrices = {member: [] for member in self.meshes if member in moved | deformed}
        self.deformed = {member: [] for member in self.meshes if member in deformed}
        if not (self.meshes or without):
            raise YeadonError(
                f"The set {self.set.name} has no faces to touch, besides the figure's own. Put "
                "meshes in it, or choose no set."
            )
        if unseen := [m.name for m in members if m.is_instancer and not m.visible_get()]:
            message = f"The instances of {', '.join(unseen)} count only while they are visible."
            self.findings.append(Finding(Severity.WARNING, message))

    def record(self) -> None:
        for member, matrices in self.matrices.items():
            matrices.append(_matrix(member, self.figure))
        for member, mesh in local_meshes(self.deformed).items() if self.deformed else ():
            known = self.meshes[member].triangles
            triangles = known if np.array_equal(known, mesh.triangles) else mesh.triangles
            self.deformed[member].append(TriangleMesh(mesh.vertices.astype("f4"), triangles))
            self._vertices += len(mesh.vertices)
            if self._vertices > _MOST_VERTICES:
                raise YeadonError(
                    f"The set's deforming meshes, such as {member.name}, have over "
                    f"{_MOST_VERTICES:,} vertices in these frames. Analyze fewer frames, or put "
                    "simpler meshes in the set."
                )

    def surfaces(self, motion: Motion, reach: float) -> Iterator[Surface]:
        lowest, highest = _room(motion.links, self.figure.subject.stature)
        room, still = (lowest - reach, highest + reach), {}
        for member, mesh in self.meshes.items():
            if member in self.matrices:
                yield self._changing(member, np.array(self.matrices[member]))
            else:
                placed = _placed(mesh, self.places[member])
                still[member.name] = TriangleMesh(
                    placed.vertices, placed.triangles[placed.within(*room)]
                )
        near = {name: mesh for name, mesh in still.items() if len(mesh.triangles)}
        if self.set is not None and not (near or self.matrices):
            message = f"Nothing of the set {self.set.name} is near the figure in these frames."
            self.findings.append(Finding(Severity.WARNING, message))
        if self.set is not None and len(near) > _MOST_NAMED:
            near = {self.set.name: joined_meshes(list(near.values()))}
        yield from (RigidSurface(name, MeshShape(m), Transform.of()) for name, m in near.items())

    def _changing(self, member: Object, matrices: Array) -> Surface:
        meshes, linear = self.deformed.get(member, []), matrices[:, :3, :3]
        squares = transposed(linear) @ linear
        is_rigid = np.ptp(squares, axis=0).max() <= _SAME_SHAPE * squares.max()
        mesh = meshes[0] if meshes else self.meshes[member]
        if (
            is_rigid
            and len(mesh.triangles)
            and all(np.array_equal(m.vertices, mesh.vertices) for m in meshes)
        ):
            axes = orthonormal(linear)
            shape = MeshShape(mesh.transformed(Transform.of(axes[0].T @ linear[0])))
            return RigidSurface(member.name, shape, Transform(axes, matrices[:, :3, 3]), self.first)
        frames = range(self.first, self.first + len(matrices))
        mesh_on = partial(_on_frame, meshes or [mesh] * len(frames), matrices, self.first)
        return DeformingSurface(member.name, frames, lru_cache(maxsize=3)(mesh_on))


def _partners(figure: Figure, scene: Scene) -> list[tuple[str, Figure]]:
    """Each shared prop's name, with the other figure that holds it."""
    shared = [(p.name, o) for p in figure.props for o in holders_of(p) if o != figure.armature]
    for _, armature in shared:
        check_posed(armature)
    return [(name, figure_of(armature, scene)) for name, armature in shared]


def _room(links: Transform, stature: float) -> tuple[Array, Array]:
    """The corners of a box around all that the body could touch, and all that is under it."""
    origins, reach = links.translation.reshape(-1, 3), stature / 2
    return origins.min(axis=0) - (reach, reach, np.inf), origins.max(axis=0) + reach


def _matrix(member: Object, figure: Figure) -> Array:
    return np.array(member.matrix_world)[:3] * figure.meters_per_unit


def _placed(mesh: TriangleMesh, matrix: Array) -> TriangleMesh:
    return TriangleMesh(mesh.vertices @ matrix[:, :3].T + matrix[:, 3], mesh.triangles)


def _on_frame(meshes: list[TriangleMesh], matrices: Array, first: int, frame: int) -> TriangleMesh:
    return _placed(meshes[frame - first], matrices[frame - first])
