"""Building and editing rigs, and how quickly the add-on and the command line start."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from time import process_time

import bpy

import yeadon_addon
from scripts.benchmark.timing import Case, Work
from yeadon_addon.blender.figure.rig.build import create_rig
from yeadon_addon.blender.headless.blend_files import new_blend
from yeadon_addon.formats.saved.definition import Definition

ROOT = Path(__file__).resolve().parents[3]
_CROWD = 64
ENABLE = (
    "import bpy, os, time; start = time.process_time(); import yeadon_addon; "
    "yeadon_addon.register(); print(time.process_time() - start, flush=True); os._exit(0)"
)


def cases() -> Iterator[Case]:
    yeadon_addon.register()
    measurements = yeadon_addon.load_body("male").measurements

    def build() -> float:
        context, start = new_blend(), process_time()
        create_rig(context, Definition(measurements))
        context.view_layer.update()
        return process_time() - start

    yield Case("Build a rig", Work(build, times_itself=True), target="100 ms")
    yield Case("Update it after editing a perimeter", Work(_editing("Lj3p")), target="16 ms")
    yield Case("Update it after editing a length", Work(_editing("Lj3L")), target="16 ms")
    for doubling in range(7):
        if 2**doubling == _CROWD:
            ours = Work(lambda: _adding(bpy.ops.yeadon.add_rig), times_itself=True)
            empty = Work(
                lambda: _adding(bpy.ops.object.empty_add), name="adding an empty", times_itself=True
            )
            yield Case(f"Add a rig among {_CROWD}", ours, empty)
        bpy.ops.object.select_all(action="SELECT")
        bpy.ops.object.duplicate()
    yield Case("Edit a perimeter among 128 rigs", Work(_editing("Lj3p")))
    yield Case("Edit a length among 128 rigs", Work(_editing("Lj3L")))
    bpy.ops.object.empty_add()
    bpy.context.object.keyframe_insert("location")
    playback = Work(_next_frame, times_itself=True)
    disabled = Work(lambda: _next_frame(enabled=False), name="add-on disabled", times_itself=True)
    yield Case("Play a frame with 128 idle rigs", playback, disabled, "1×")
    new_blend()

    enable = Work(lambda: float(_python("-c", ENABLE).split()[-1]), times_itself=True)
    yield Case("Enable the add-on", enable, target="100 ms")
    inertia = Work(lambda: _python("-m", "yeadon_addon", "inertia", "male"))
    yield Case("`yeadon-rig inertia` as a process", inertia, target="300 ms")


def _adding(operator: Callable[[], object]) -> float:
    objects, active = set(bpy.data.objects), bpy.context.object
    bpy.context.view_layer.update()
    start = process_time()
    operator()
    seconds = process_time() - start
    bpy.data.batch_remove(set(bpy.data.objects) - objects)
    bpy.context.view_layer.objects.active = active
    return seconds


def _editing(name: str) -> Callable[[], None]:
    fields = bpy.context.view_layer.objects.active.yeadon
    start, steps = getattr(fields, name), count(1)

    def edit() -> None:
        setattr(fields, name, start + 2e-5 * next(steps))
        bpy.context.view_layer.update()

    return edit


def _next_frame(enabled: bool = True) -> float:
    if not enabled:
        yeadon_addon.unregister()
    bpy.context.view_layer.update()  # enabling asks for one
    scene, start = bpy.context.scene, process_time()
    scene.frame_set(scene.frame_current % 100 + 1)
    seconds = process_time() - start
    if not enabled:
        yeadon_addon.register()
    return seconds


def _python(*arguments: str) -> str:
    # With bytecode cached, as it is for users after the first run.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=ROOT, env=environment, text=True
    )
