import bpy
import numpy as np
import pytest

from testbed.pinocchio_model import random_placements
from yeadon_addon.formats.motions.bvh import Clip, bvh_text
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform


def clip_of(rest, poses):
    names = ("hip bone", "left", "right", "tip")
    return Clip(names, (-1, 0, 0, 1), rest, rest.apply((0, 0.3, 0)), poses, 59.94)


def test_blenders_importer_finds_every_joint_where_it_was(scene, tmp_path):
    rng = np.random.default_rng(0)
    clip = clip_of(random_placements(rng, 4), random_placements(rng, 3, 4))
    (tmp_path / "clip.bvh").write_text(bvh_text(clip))
    bpy.ops.import_anim.bvh(filepath=str(tmp_path / "clip.bvh"), update_scene_fps=True)
    bones = [bpy.context.object.pose.bones[name.replace(" ", "_")] for name in clip.names]
    assert scene.render.fps / scene.render.fps_base == pytest.approx(59.94)
    for frame in range(3):
        scene.frame_set(frame + 1)
        moves = np.array([bone.matrix @ bone.bone.matrix_local.inverted() for bone in bones])
        assert moves == pytest.approx((clip.poses[frame] @ clip.rest.inverse()).matrix, abs=1e-4)


def test_the_angles_of_a_somersault_run_on_without_jumps():
    rest = random_placements(np.random.default_rng(1), 4)
    turns = Transform.of(about_axis((1, 0, 0), np.radians(np.arange(0, 720, 7))))
    lines = bvh_text(clip_of(rest, turns[:, None] @ rest)).partition("Frame Time")[2].splitlines()
    channels = np.loadtxt(lines[1:])
    assert channels.shape[1] == 3 + 3 * 4
    assert np.abs(np.diff(channels, axis=0)).max() == pytest.approx(7)
