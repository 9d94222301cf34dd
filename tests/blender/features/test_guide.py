import bpy
import pytest

from support.layouts import drawn
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.headless.blend_files import open_blend, save_blend
from yeadon_addon.body.levels import NAMES, QUANTITIES


def chosen():
    return bpy.context.view_layer.yeadon_guide.measurement


def shown():
    return drawn("YEADON_PT_measurements").text


def test_confirming_goes_through_all_95_and_changes_no_value(scene):
    bpy.ops.yeadon.add_rig()
    rig = bpy.context.object
    before = stored_definition(rig).measurements
    bpy.ops.yeadon.guide(action="START")
    assert "95 of 95 remain" in shown()
    visited = []
    for _ in NAMES:
        visited.append(chosen())
        bpy.ops.yeadon.guide(action="CONFIRM")
    assert sorted(visited) == sorted(NAMES)
    assert "All are taken" in shown()
    assert "weighed_mass" in drawn("YEADON_PT_measurements").properties
    assert stored_definition(rig).measurements.values == before.values
    assert not stored_definition(rig).measurements.estimated


def test_the_guide_resumes_in_a_reopened_file(scene, tmp_path):
    bpy.ops.yeadon.add_rig()
    bpy.ops.yeadon.guide(action="START")
    bpy.context.object.yeadon.Ls3L = 0.34
    bpy.ops.yeadon.guide(action="FORWARD")
    bpy.ops.yeadon.guide(action="CONFIRM")
    assert chosen() == "Ls4L"

    save_blend(tmp_path / "half.blend")
    open_blend(tmp_path / "half.blend")
    assert "93 of 95 remain" in shown()
    assert QUANTITIES["Ls4L"].label in shown()
    bpy.ops.yeadon.guide(action="STOP")
    assert not chosen()
    bpy.ops.yeadon.guide(action="START")
    assert chosen() == "Ls1L"  # the one that was skipped
    bpy.ops.yeadon.guide(action="BACK")
    assert chosen() == "Lk6d"


def test_a_measured_body_can_be_gone_through_again(rig, tmp_path):
    bpy.ops.yeadon.guide(action="START")
    assert "All are taken" in shown()
    bpy.ops.yeadon.guide(action="RESTART")
    bpy.ops.yeadon.guide(action="CONFIRM")
    rig.yeadon.Lj3p += 0.01
    assert not stored_definition(rig).measurements.estimated
    save_blend(tmp_path / "again.blend")
    open_blend(tmp_path / "again.blend")
    assert "93 of 95 remain" in shown()


def test_a_value_that_makes_no_body_yet_does_not_stop_the_guide(scene):
    bpy.ops.yeadon.add_rig()
    bpy.ops.yeadon.guide(action="START")
    bpy.context.object.yeadon.Ls1L = 0.25
    assert "out of order" in shown()
    bpy.ops.yeadon.guide(action="CONFIRM")
    bpy.context.object.yeadon.Ls2L = 0.28
    assert "93 of 95 remain" in shown()
    assert stored_definition(bpy.context.object).measurements.values["Ls1L"] == 0.25


def test_choosing_a_measurement_says_how_to_take_it(rig):
    bpy.ops.yeadon.choose_measurement(measurement="Lk5p")
    assert "between the ankle bones" in drawn("YEADON_PT_right_leg").text
    with pytest.raises(RuntimeError, match="Did you mean La4w"):
        bpy.ops.yeadon.choose_measurement(measurement="la4w")


def test_the_sliders_make_room_for_the_guide(scene):
    bpy.ops.yeadon.add_rig()
    bpy.ops.yeadon.guide(action="START")
    assert not drawn("YEADON_PT_estimate").properties
    bpy.ops.yeadon.guide(action="STOP")
    assert "stature" in drawn("YEADON_PT_estimate").properties
