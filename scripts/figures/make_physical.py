"""Draw a character's crude shots before and after Make Physical.

    python -m scripts.figures.make_physical CHARACTER [--all FOLDER]

The manual's picture is of the tutorial's jump.
"""

import argparse
import os
import tempfile
from pathlib import Path

import bpy
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import yeadon_addon
from scripts.figures import IMAGES
from testbed.crude_shots import CRUDE_SHOTS
from testbed.rigs import modeled
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.data.settings.analysis import fields_of
from yeadon_addon.blender.headless.blend_files import quietly
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.ik.retargeting import links_on_segments

JUMP_FRAMES = 8, 14, 17, 20, 24, 29, 34, 37, 40, 44, 54
CELL, METERS = (170, 330), 2.9  # pixels, and the height that they show


def staged(character, shot):
    figure, _ = load_figure(Request(character))
    scene, motion = bpy.context.scene, shot(figure.body).motion
    scene.render.fps, scene.render.fps_base = round(motion.rate), 1
    links = links_on_segments(figure.subject, motion.links)
    lowest = figure.subject.contacts[0].corners(links[-1])[:, 2].min()
    wanted = max(
        (p.placement.translation[2] * 2 for p in shot().pieces if p.name == "Box"), default=0
    )
    bake_motion(
        figure,
        Motion(Transform.of(translation=(0, 0, wanted - lowest)) @ links, motion.rate),
        "Crude",
    )
    for piece in shot(figure.body).pieces:
        fields_of(figure.armature).set_collection = stage = bpy.data.collections.new("Set")
        scene.collection.children.link(stage)
        modeled(piece, stage)
    bpy.context.view_layer.objects.active = figure.armature
    return motion


def strip(frames, hips, folder, meters):
    scene = bpy.context.scene
    scene.render.engine, scene.render.film_transparent = "BLENDER_WORKBENCH", True
    scene.render.resolution_x, scene.render.resolution_y = CELL
    scene.render.resolution_percentage, scene.view_settings.view_transform = 100, "Standard"
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.data.type, camera.data.ortho_scale = "ORTHO", meters
    camera.rotation_euler = np.radians([90, 0, -90])
    row = Image.new("RGB", (CELL[0] * len(frames), CELL[1]), "white")
    for number, frame in enumerate(frames):
        scene.frame_set(frame)
        camera.location = -10, hips[frame - 1] - 0.12, meters / 2 - 0.02
        scene.render.filepath = str(folder / "cell.png")
        with quietly():
            bpy.ops.render.render(write_still=True)
        cell = Image.open(scene.render.filepath)
        row.paste(cell, (number * CELL[0], 0), cell)
    ImageDraw.Draw(row).line((0, CELL[1] - 2, row.width, CELL[1] - 2), "gray")
    return row


def before_and_after(character, name, path):
    motion = staged(character, CRUDE_SHOTS[name])
    frames = [round(frame * len(motion) / 60) for frame in JUMP_FRAMES]
    hips, meters = motion.links.translation[:, 0, 1], METERS + 1.5 * (name == "drop")
    sheet = Image.new("RGB", (CELL[0] * len(frames), 2 * CELL[1]))
    with tempfile.TemporaryDirectory() as folder:
        for number, title in enumerate(("As keyed", "Made physical")):
            if number:
                bpy.ops.yeadon.make_physical()
                bpy.ops.yeadon.bake_repair()
            row = strip(frames, hips, Path(folder), meters)
            ImageDraw.Draw(row).text((12, 12), title, "black", ImageFont.load_default(24))
            sheet.paste(row, (0, number * CELL[1]))
    sheet.quantize(128).save(path, optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("character", type=Path, metavar="CHARACTER")
    parser.add_argument("--all", type=Path, metavar="FOLDER", help="draw every shot there instead")
    options = parser.parse_args()
    yeadon_addon.register()
    for name in CRUDE_SHOTS if options.all else ["stiff_jump"]:
        path = options.all / f"{name}.png" if options.all else IMAGES / "make-physical.png"
        before_and_after(options.character, name, path)
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit


if __name__ == "__main__":
    main()
