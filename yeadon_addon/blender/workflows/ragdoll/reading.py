"""Reads what a simulation needs: each figure with its skin, the floor and the set."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....character.skin import joined
from ....errors import Finding, Severity, YeadonError
from ....geometry.shapes import BoxCollider
from ....mechanics.arrays import Array
from ....mechanics.motion import Motion
from ....motion.analysis.settings import AnalysisSettings
from ....motion.analysis.situation import SET_NOT_GUESSED, situation_of
from ....motion.contacts.floor import find_floor, floor_beside
from ....motion.contacts.surfaces import RigidSurface, Surface
from ....simulation.ragdoll.direction import Actor
from ....simulation.ragdoll.obstacles import Obstacle
from ....simulation.ragdoll.parts import PARTS
from ....simulation.ragdoll.world import Stage
from ....steps import Steps
from ...animation.sampling import snapshot_steps
from ...animation.surroundings import surroundings_steps
from ...animation.timeline import animated_frames, is_animated, keeping_frame
from ...data import keys
from ...data.evaluation import evaluating
from ...data.meshes import temporary_mesh, triangle_mesh
from ...data.selection import HAS_SURFACE, is_generated, set_of
from ...data.set_shapes import DeformingSurface, MeshShape
from ...data.units import frame_rate
from ...figure.character.bones import read_skeleton
from ...figure.character.meshes import character_meshes, likely_extras, skin_of
from ...figure.character.setups import stored_setup
from ...figure.figure import Figure
from ...figure.kinds import figure_of
from ...figure.props import link_of_bone
from ..floors import clip_floor
from .directing import direction_of, present_tones

_LEAD_IN = 0.5  # s before the start, which show its velocity and whether the keys are stepped


def actor_steps(
    armature: Object, scene: Scene, frames: tuple[int, int], settings: AnalysisSettings
) -> Steps[tuple[Figure, Actor]]:
    """The figure as it is on the first frame, with only those props that move with it."""
    figure, (first, last), rate = figure_of(armature, scene), frames, frame_rate(scene)
    begins = animated_frames(armature, scene)[0] if is_animated(armature) else scene.frame_start
    lead = first - round(_LEAD_IN * rate)
    lead = max(lead, begins) if begins <= first else first
    meshes = _skin_meshes(armature, scene)
    with keeping_frame(scene), evaluating([armature, *figure.props, *meshes], meshes=True):
        scene.frame_set(first)
        figure = with_carried_props(figure_of(armature, scene))
        skin = _skin(figure, meshes) | _prop_points(figure)
    tones: list[list[float]] = []
    snapshots = yield from snapshot_steps(
        figure, scene, lead, last, watch=lambda: tones.append(present_tones(armature))
    )
    animated = Motion(figure.frames_from(snapshots), rate, lead)
    direction = direction_of(armature, settings, dict(zip(PARTS, np.transpose(tones), strict=True)))
    return figure, Actor(armature.name, figure.subject, animated, direction, skin)


def with_carried_props(figure: Figure) -> Figure:
    """The figure with only those props that its armature moves."""
    subject, count = figure.subject, len(figure.bones)
    kept = [n for n, prop in enumerate(figure.props) if _hangs_from(prop, figure.armature, set())]
    if len(kept) == len(figure.props):
        return figure
    tree = subject.tree
    columns = "names", "parents", "joints", "rest", "inertias"
    tree = replace(tree, **{name: getattr(tree, name)[:count] for name in columns})
    bare = replace(subject, tree=tree, segments=subject.segments[:count], props=())
    appendages = subject.props[len(figure.props) :]
    carrying = bare.with_props([*(subject.props[n] for n in kept), *appendages])
    return replace(figure, subject=carrying, props=tuple(figure.props[n] for n in kept))


def stage_steps(
    figures: Sequence[Figure], actor: Actor, scene: Scene, first: int, settings: AnalysisSettings
) -> Steps[tuple[Stage, list[Finding]]]:
    """The set and the floor of the first figure, whose `actor` it is."""
    figure, findings = figures[0], []
    motion = actor.animated.between(first, actor.animated.last_frame)
    surfaces: Sequence[Surface] = ()
    if set_of(figure.armature) is not None:
        others = [other.armature for other in figures[1:]]
        _, around = yield from surroundings_steps(
            figure, scene, first, motion.last_frame, reach=np.inf, without=others, known=motion
        )
        surfaces, findings = around.surfaces, list(around.findings)
        if settings.guess_supports:
            findings.append(Finding(Severity.NOTE, SET_NOT_GUESSED))
    elif settings.guess_supports:
        frames = animated_frames(figure.armature, scene)
        clip, around = yield from surroundings_steps(figure, scene, *frames)
        guessed = situation_of(figure.subject, clip, settings, around).guessed
        surfaces = [support.surface for support in guessed.supports]
        findings.append(Finding(Severity.NOTE, f"Guessed supports: {len(surfaces)}."))
    obstacles = tuple(filter(None, map(_obstacle, surfaces)))
    if (height := settings.floor) is None:
        floor = floor_beside(surfaces, figure.subject, motion, _found_floor(figure, scene, motion))
        # A body can fall off the set, so the floor is then under all of it.
        bottoms = [] if floor.is_there else [obstacle.bottom for obstacle in obstacles]
        height = min([floor.height, *bottoms])
    return Stage(height, obstacles, settings.gravity, settings.friction), findings


def _found_floor(figure: Figure, scene: Scene, motion: Motion) -> float:
    if not is_animated(figure.armature):
        return find_floor(figure.subject, motion)
    return clip_floor(figure, scene, motion)


def _obstacle(surface: Surface) -> Obstacle | None:
    if isinstance(surface, RigidSurface):
        shape = surface.shape
        box = BoxCollider(surface.name, np.zeros(3), shape.bounds[1])
        mesh = shape.mesh if isinstance(shape, MeshShape) else box.surface
        return Obstacle(mesh, shape, surface.placement)
    assert isinstance(surface, DeformingSurface)
    meshes = [surface.mesh_on(frame) for frame in surface.frames]
    if any(not np.array_equal(mesh.triangles, meshes[0].triangles) for mesh in meshes):
        raise YeadonError(
            f"The faces of {surface.name} change from frame to frame, so a ragdoll cannot collide "
            "with it. Take it out of the set."
        )
    if not len(meshes[0].triangles):
        return None
    vertices = np.array([mesh.vertices for mesh in meshes])
    return Obstacle(meshes[0], MeshShape(meshes[0]), deformed=vertices)


def _hangs_from(item: Object, armature: Object, seen: set[Object]) -> bool:
    aims = [aim for c in item.constraints if c.enabled for aim in getattr(c, "targets", [c])]
    movers = {item.parent, item.find_armature(), *(getattr(aim, "target", None) for aim in aims)}
    others = movers - seen - {None}
    return armature in movers or any(_hangs_from(o, armature, seen | others) for o in others)


def _left_out(armature: Object, scene: Scene) -> tuple[str, ...]:
    setup = stored_setup(armature)
    return setup.left_out if setup else likely_extras(armature, scene)


def _skin_meshes(armature: Object, scene: Scene) -> list[Object]:
    """A generated rig's solids are known without reading them."""
    meshes = [m for m in character_meshes(armature, scene) if not m.get(keys.SOLID)]
    if is_generated(armature):
        meshes = [mesh for mesh in meshes if mesh.find_armature() == armature]
    left_out = _left_out(armature, scene) if meshes else ()
    return [mesh for mesh in meshes if mesh.name not in left_out and not mesh.get(keys.RING)]


def _skin(figure: Figure, meshes: list[Object]) -> dict[int, Array]:
    """The points of the posed meshes, each in the link that moves it most."""
    if not meshes:
        return {}
    armature, graph = figure.armature, bpy.context.evaluated_depsgraph_get()
    skeleton, left_out = read_skeleton(armature, 1.0), _left_out(armature, bpy.context.scene)
    to_meters = np.diag([*[figure.meters_per_unit] * 3, 1.0])
    skin = joined(
        skin_of(mesh, mesh.evaluated_get(graph), armature, skeleton, to_meters, left_out)
        for mesh in meshes
    )
    (vertices, bones, values), points = skin.weights, skin.mesh.vertices
    links = np.zeros(len(skeleton.names), dtype=int)
    count = len(figure.link_names)
    own = {
        name: link for link, name in enumerate(figure.appendages, count - len(figure.appendages))
    }
    for bone in skin.skinned_bones:
        name = skeleton.names[bone]
        links[bone] = own.get(name) or link_of_bone(figure, armature.pose.bones[name])
    weights = np.bincount(vertices * count + links[bones], values, len(points) * count)
    weights = weights.reshape(-1, count)
    is_drawn = np.bincount(skin.mesh.triangles.ravel(), minlength=len(points)) > 0
    owners = np.where(is_drawn & weights.any(axis=1), weights.argmax(axis=1), -1)
    into_links = figure.link_frames().inverse()
    return {link: into_links[link].apply(points[owners == link]) for link in range(count)}


def _prop_points(figure: Figure) -> dict[int, Array]:
    graph, points = bpy.context.evaluated_depsgraph_get(), {}
    into_links = figure.link_frames().inverse()
    for link, prop in enumerate(figure.props, len(figure.bones)):
        if prop.type in HAS_SURFACE:
            with temporary_mesh(shown := prop.evaluated_get(graph)) as mesh:
                if mesh is not None:
                    world = triangle_mesh(mesh, np.array(shown.matrix_world)).vertices
                    points[link] = into_links[link].apply(world * figure.meters_per_unit)
    return points
