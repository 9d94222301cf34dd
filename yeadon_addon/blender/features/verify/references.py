"""What the body is compared with: a scan, a photograph or a second body."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from bpy.types import Context, Object

from ....body.body import Body, build_body
from ....body.colors import palette_color
from ....body.solids import SOLID_INDEX
from ....errors import YeadonError
from ....geometry.mesh import TriangleMesh
from ....mechanics.arrays import Array
from ....mechanics.kinematics import frames_with_axes
from ....mechanics.transform import Transform
from ....reports.sketching.bodies import sketch_solids
from ....reports.sketching.sketch import Photo, Sketch
from ...data.meshes import temporary_mesh, triangle_mesh
from ...data.storage import stored_definition
from ...figure.figure import Figure
from .properties import settings_of

_COLOR = palette_color("orange")
_MOST_TRIANGLES, _FEWEST_TRIANGLES = 40_000, 200  # since every redraw shades them anew
_FINGERPRINT_VERTICES = 50
_PHOTO_RIGHT = {"FRONT": (1, 0, 0), "LEFT": (0, 1, 0), "RIGHT": (0, -1, 0), "BACK": (-1, 0, 0)}
_PHOTO_CORNERS = np.array([(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)])

# The thinned triangles of the scan last drawn, by the fingerprint of each of its meshes.
_scan_corners: dict[tuple[object, ...], Array] = {}


def check_reference(settings: Any) -> None:
    match settings.compare_with:
        case "SCAN" if not _scan_parts(settings.scan):
            raise YeadonError("Import a scan, place it on the body, and choose it above.")
        case "PHOTO" if settings.photo is None:
            raise YeadonError("Open a photograph.")
        case "PHOTO" if not all(settings.photo.size):
            raise YeadonError(f"{settings.photo.name} cannot be read as a picture.")
        case "BODY" if settings.other_body is None:
            raise YeadonError("Add a second rig, and choose it above.")
        case "BODY":
            _ = stored_definition(settings.other_body).body


def sketch_reference(context: Context, sketch: Sketch, figure: Figure) -> None:
    check_reference(settings_of(context))
    _SKETCHERS[settings_of(context).compare_with](context, sketch, figure)


def _posed_like(other: Body, figure: Figure) -> tuple[Body, Transform]:
    """`other` on the figure's segments and in its pose, with the frames of its solids."""
    other = _resegmented(other, figure.body.options.segments)
    firsts = [SOLID_INDEX[segment.solids[0].name] for segment in other.segments]
    guide = figure.solid_frames()[firsts]
    frames = frames_with_axes(other.tree, guide.rotation, guide.translation[0])
    return other, frames[other.solid_segments] @ other.solid_placements


def _simplified(mesh: TriangleMesh, most: int) -> TriangleMesh:
    """The mesh reduced to at most `most` triangles, by vertex clustering on a grid."""
    while len(mesh.triangles) > most:
        first, second, third = mesh.vertices[mesh.triangles].swapaxes(0, 1)
        area = np.linalg.norm(np.cross(second - first, third - first), axis=1).sum() / 2
        edge = np.linalg.norm(second - first, axis=1).mean()
        cell = max(2 * np.sqrt(area / most), 1.5 * edge, 1e-9)
        cells = ((mesh.vertices - mesh.vertices.min(axis=0)) / cell).astype(np.int64)
        _, merged = np.unique(cells @ (1, 2**21, 2**42), return_inverse=True)
        sums = np.stack([np.bincount(merged, column) for column in mesh.vertices.T], axis=1)
        triangles = merged[mesh.triangles]
        distinct = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
        mesh = TriangleMesh(sums / np.bincount(merged)[:, None], triangles[distinct])
    return mesh


def _sketch_scan(context: Context, sketch: Sketch, figure: Figure) -> None:
    settings, graph = settings_of(context), context.evaluated_depsgraph_get()
    parts = [part.evaluated_get(graph) for part in _scan_parts(settings.scan)]
    pieces = []
    for part, corners in zip(parts, _thinned_corners(parts), strict=True):
        matrix = np.array(part.matrix_world)[:3] * figure.meters_per_unit
        pieces.append(corners @ matrix[:, :3].T + matrix[:, 3])
    sketch.surface(np.concatenate(pieces).reshape(-1, 3, 3), _COLOR, settings.opacity)
    sketch.legend.append((settings.scan.name, _COLOR))


def _sketch_photo(context: Context, sketch: Sketch, figure: Figure) -> None:
    settings = settings_of(context)
    width, height = settings.photo.size
    flat = _PHOTO_CORNERS * (width / height, 1) * settings.photo_height + settings.photo_shift[:]
    origin = np.array(figure.armature.matrix_world.translation) * figure.meters_per_unit
    corners = origin + flat @ (_PHOTO_RIGHT[settings.photo_side], (0, 0, 1))
    sketch.photos.append(Photo(corners, settings.photo))


def _sketch_body(context: Context, sketch: Sketch, figure: Figure) -> None:
    settings = settings_of(context)
    other, frames = _posed_like(stored_definition(settings.other_body).body, figure)
    sketch_solids(sketch, other, frames, _COLOR, settings.opacity)
    sketch.legend.append((summary(settings.other_body, other), _COLOR))


def summary(armature: Object, body: Body) -> str:
    return f"{armature.name}: {body.mass:.1f} kg, {body.stature:.3f} m"


def _scan_parts(scan: Object | None) -> list[Object]:
    family = (scan, *scan.children_recursive) if scan else ()
    return [member for member in family if member.type == "MESH"]


def _thinned_corners(parts: list[Object]) -> list[Array]:
    """Each evaluated mesh's triangle corners, in its own space. Larger parts keep more."""
    fingerprints = list(map(_fingerprint, parts))
    for outdated in _scan_corners.keys() - fingerprints:
        del _scan_corners[outdated]
    sizes: list[int] = [len(part.data.loops) for part in parts]
    for part, fingerprint, size in zip(parts, fingerprints, sizes, strict=True):
        if fingerprint not in _scan_corners:
            most = max(_MOST_TRIANGLES * size // (sum(sizes) or 1), _FEWEST_TRIANGLES)
            with temporary_mesh(part) as source:
                mesh = _simplified(triangle_mesh(source, np.eye(4)), most)
            _scan_corners[fingerprint] = mesh.vertices[mesh.triangles].reshape(-1, 3)
    return [_scan_corners[fingerprint] for fingerprint in fingerprints]


def _fingerprint(evaluated: Object) -> tuple[object, ...]:
    """Enough of a mesh to tell cheaply that it has changed."""
    vertices = evaluated.data.vertices
    samples = range(0, len(vertices), len(vertices) // _FINGERPRINT_VERTICES + 1)
    bounds = (corner[:] for corner in evaluated.bound_box)
    return len(evaluated.data.loops), *bounds, *(vertices[index].co[:] for index in samples)


@lru_cache(maxsize=8)
def _resegmented(body: Body, count: int) -> Body:
    return build_body(body.measurements, replace(body.options, segments=count))


_SKETCHERS = {"SCAN": _sketch_scan, "PHOTO": _sketch_photo, "BODY": _sketch_body}
