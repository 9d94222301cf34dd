"""Retime where other objects move the figure, and the scene's Time Stretching."""

import bpy
import numpy as np
import pytest

from testbed.characters import add_box
from testbed.rigs import make_rig
from testbed.subjects import typical_subject
from yeadon_addon.blender.data import compat
from yeadon_addon.blender.data.selection import select_only

ops = bpy.ops.yeadon
JUMP = (1, 0, 0), (20, 0, 0), (29, 0.5, 0.4), (38, 1, 0), (60, 1, 0)


def empty(name, keys=()):
    bpy.context.scene.collection.objects.link(added := bpy.data.objects.new(name, None))
    return keyed(added, keys)


def keyed(target, keys):
    for frame, forward, up in keys:
        target.location = 0, -forward, up
        target.keyframe_insert("location", frame=frame)
    return target


@pytest.fixture
def figure(scene):
    scene.render.fps, scene.render.fps_base, scene.frame_end = 24, 1, 60
    select_only(bpy.context, rig := make_rig(typical_subject()))
    return rig


def path_of(rig, bone="pelvis"):
    places = []
    for frame in range(1, 61):
        bpy.context.scene.frame_set(frame)
        places.append(rig.matrix_world @ rig.pose.bones[bone].head)
    return np.array(places)


def by_parent(rig, carrier):
    rig.parent = carrier


def by_grandparent(rig, carrier):
    rig.parent = empty("Offset")
    rig.parent.parent = carrier


def by_constraint(rig, carrier):
    rig.constraints.new("COPY_LOCATION").target = carrier


def by_driver(rig, carrier):
    for axis in 1, 2:
        driver = rig.driver_add("location", axis).driver
        driver.type, (aim,) = "SUM", driver.variables.new().targets
        aim.id, aim.data_path = carrier, f"location[{axis}]"


@pytest.mark.parametrize("hang", [by_parent, by_grandparent, by_constraint, by_driver])
def test_what_carries_the_jump_is_retimed_with_the_limbs(scene, figure, hang):
    hang(figure, empty("Mover", JUMP))
    arm = figure.pose.bones["upper_arm.L"]
    for frame, _, up in JUMP:
        arm.rotation_quaternion = 1, up, 0, 0
        arm.keyframe_insert("rotation_quaternion", frame=frame)
    ops.retime_jumps()
    hips = path_of(figure)
    rise, swing = hips[:, 2] - hips[0, 2], (path_of(figure, "hand.L") - hips)[:, 2]
    assert rise.max() == pytest.approx(0.4, abs=0.01)
    assert (rise > 0.02).sum() == pytest.approx(24 * np.sqrt(8 * 0.4 / 9.81), abs=1)
    assert rise.argmax() == np.abs(swing - swing[0]).argmax()
    assert scene.frame_end == 60 - 2 * (29 - (rise.argmax() + 1))


@pytest.mark.parametrize(("end", "new_end"), [(60, 57), (100, 100)])
def test_a_second_press_changes_nothing(scene, figure, end, new_end):
    figure.parent, scene.frame_end = empty("Mover", JUMP), end
    ops.retime_jumps()
    assert_refused(figure, "No jump needs")
    assert scene.frame_end == new_end


def assert_refused(rig, cause):
    def state():
        playing = [o.animation_data.action for o in bpy.data.objects if o.animation_data]
        return path_of(rig).tolist(), bpy.context.scene.frame_end, playing, bpy.data.actions[:]

    before = state()
    with pytest.raises(RuntimeError, match=cause):
        ops.retime_jumps()
    assert state() == before


def test_a_parent_that_carries_something_else_is_refused(figure):
    figure.parent = add_box("Crate", (1, 1, 1), (3, 0, 0)).parent = empty("Mover", JUMP)
    assert_refused(figure, "Mover also moves Crate")


def test_a_vehicle_under_a_keyed_jump_is_refused(figure):
    keyed(figure, JUMP).parent = keyed(
        add_box("Cart", (1, 1, 1), (0, 0, 0)), ((1, 0, 0), (60, 1, 0))
    )
    assert_refused(figure, "Cart is no part of the figure")


def test_a_parents_strips_are_refused(figure):
    figure.parent = empty("Mover", JUMP)
    animation = figure.parent.animation_data
    animation.nla_tracks.new().strips.new("Jump", 1, animation.action)
    animation.action = None
    assert_refused(figure, "Mover plays NLA strips")


def test_a_jump_by_the_clock_is_refused(figure):
    figure.driver_add("location", 2).driver.expression = "max(0, 0.4 - pow(frame - 29, 2) / 200)"
    assert_refused(figure, "reads the frame")


def test_a_jump_by_a_curves_modifier_is_refused(figure):
    keyed(figure, [(1, 0, 0), (60, 0, 0)])
    arc = compat.action_curves(figure.animation_data.action)[2].modifiers.new("GENERATOR")
    arc.poly_order, arc.use_restricted_range, arc.frame_end, arc.frame_start = 2, True, 38, 20
    arc.coefficients = (-0.005 * np.poly([20, 38]))[::-1]
    assert_refused(figure, "F-curve modifiers")


def test_a_camera_that_the_head_follows_keeps_its_keys(scene, figure):
    scene.collection.objects.link(camera := bpy.data.objects.new("Eye", bpy.data.cameras.new("")))
    action = keyed(camera, [(1, 5, 2), (60, 8, 2)]).animation_data.action
    keyed(figure, JUMP).pose.bones["head"].constraints.new("DAMPED_TRACK").target = camera
    ops.retime_jumps()
    assert (camera.animation_data.action, scene.frame_end) == (action, 57)


def test_time_stretching_is_named_by_all_that_reads_or_keys_a_motion(scene, figure, tmp_path):
    action = keyed(figure, JUMP).animation_data.action
    ops.analyze()
    scene.render.frame_map_new = 200
    with pytest.raises(RuntimeError, match="stale"):
        ops.export_analysis(filepath=str(tmp_path / "a.csv"))
    path = str(tmp_path / "a.xml")
    for press in (
        *(ops.analyze, ops.make_physical, ops.retime_jumps),
        *(ops.simulate_fall, ops.add_ragdoll, ops.preview_flight),
        ops.add_flight_example,
        lambda: ops.export_model(filepath=path, use_motion=True),
    ):
        with pytest.raises(RuntimeError, match="Time Stretching"):
            press()
    assert (figure.animation_data.action, len(bpy.data.armatures)) == (action, 1)
    assert ops.export_model(filepath=path, use_motion=False) == {"FINISHED"}
    scene.render.frame_map_old = 200
    assert ops.analyze() == {"FINISHED"}


def test_what_carries_a_prop_stays_in_step(figure):
    figure.parent, pack = empty("Mover", JUMP), add_box("Pack", (0.2, 0.2, 0.2), (0, 0.2, 1.3))
    pack.parent = empty("Strap", JUMP)
    select_only(bpy.context, figure)
    pack.select_set(True)
    ops.add_prop(mass=5)
    ops.retime_jumps()
    bpy.context.scene.frame_set(33)
    assert figure.matrix_world.translation.z < 0.2  # it was 0.23
    assert pack.parent.matrix_world.translation[:] == pytest.approx(figure.parent.location[:])
