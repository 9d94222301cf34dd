"""Borrows the scene's rigid body world, and gives it back after the last ragdoll."""

from math import ceil
from typing import Any

import bpy
from bpy.types import Scene

from .....errors import YeadonError
from .....steps import Steps
from ....animation.timeline import keeping_frame
from ....data import keys
from ....data.units import frame_rate, meters_per_gravity_unit, meters_per_unit
from .guards import disarm

# A light hand on a heavy trunk needs far more than Blender's 10 steps a frame and 10 iterations.
_STEPS_PER_SECOND, _ITERATIONS = 2400, 50
_SETTINGS = "enabled", "substeps_per_frame", "solver_iterations"
_CACHE_SETTINGS = "frame_start", "frame_end"
_COLLECTIONS = {"collection": "RigidBodyWorld", "constraints": "RigidBodyConstraints"}


def check_not_baked(scene: Scene) -> None:
    """A bake is the user's, and not ours to delete, unless a ragdoll is in it."""
    world = scene.rigidbody_world
    if world and world.point_cache.is_baked and not scene.get(keys.RAGDOLL_WORLD):
        raise YeadonError(
            "The scene's rigid bodies are baked. Use Delete Bake, under Scene > Rigid Body World > "
            "Cache."
        )


def borrow(scene: Scene, first_frame: int) -> None:
    """A world that is exact enough, and that starts by `first_frame`."""
    is_new = scene.rigidbody_world is None
    if is_new:
        _add_world(scene)
    free_bake(scene)
    world: Any = scene.rigidbody_world
    if not scene.get(keys.RAGDOLL_WORLD):
        scene[keys.RAGDOLL_WORLD] = {
            "version": keys.FORMAT_VERSION,
            "is_new": is_new,
            **{name: getattr(world, name) for name in _SETTINGS},
            **{name: getattr(world.point_cache, name) for name in _CACHE_SETTINGS},
            **{name: getattr(world, name) is not None for name in _COLLECTIONS},
        }
    for field, name in _COLLECTIONS.items():
        if getattr(world, field) is None:
            setattr(world, field, bpy.data.collections.new(name))
    steps = ceil(_STEPS_PER_SECOND * world.time_scale / frame_rate(scene))
    world.enabled = True
    world.substeps_per_frame = max(world.substeps_per_frame, steps)
    world.solver_iterations = max(world.solver_iterations, _ITERATIONS)
    world.point_cache.frame_start = min(world.point_cache.frame_start, first_frame)


def give_back(scene: Scene) -> None:
    """A world that we added stays if the user has put bodies of their own in it."""
    if not scene.get(keys.RAGDOLL_WORLD):
        return
    before = scene[keys.RAGDOLL_WORLD].to_dict()
    del scene[keys.RAGDOLL_WORLD]
    world: Any = scene.rigidbody_world
    if world is None:
        return
    for name in _SETTINGS:
        setattr(world, name, before[name])
    for name in _CACHE_SETTINGS:
        setattr(world.point_cache, name, before[name])
    for field in _COLLECTIONS:
        collection = getattr(world, field)
        if collection is not None and not (before[field] or collection.all_objects):
            setattr(world, field, None)
            bpy.data.collections.remove(collection)
    if before["is_new"] and world.collection is None:
        bpy.ops.rigidbody.world_remove()


def simulation_steps(scene: Scene) -> Steps[None]:
    """Up to the scene's last frame. Only a baked cache outlasts an undo or reopening the file."""
    free_bake(scene)
    cache = scene.rigidbody_world.point_cache
    cache.frame_end = max(cache.frame_end, scene.frame_end)  # which also empties it
    frames = range(cache.frame_start, scene.frame_end + 1)
    with keeping_frame(scene):
        for index, frame in enumerate(frames):
            scene.frame_set(frame)
            yield index / len(frames)
        with bpy.context.temp_override(point_cache=cache):
            bpy.ops.ptcache.bake_from_cache()
        disarm(scene)


def free_bake(scene: Scene) -> None:
    if scene.rigidbody_world and scene.rigidbody_world.point_cache.is_baked:
        with bpy.context.temp_override(point_cache=scene.rigidbody_world.point_cache):
            bpy.ops.ptcache.free_bake()


def _add_world(scene: Scene) -> None:
    bpy.ops.rigidbody.world_add()
    weights = scene.rigidbody_world.effector_weights
    weights.gravity = meters_per_gravity_unit(scene) / meters_per_unit(scene)
