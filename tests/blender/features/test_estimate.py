import bpy
import numpy as np
import pytest

from support.layouts import drawn
from testbed.rigs import solids_of, world_mesh
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.figure.rig.posing import current_pose
from yeadon_addon.body.estimation import estimate_measurements
from yeadon_addon.formats.measurements import read_measurements, write_measurements
from yeadon_addon.formats.sources import body_presets, load_body, load_pose, pose_presets
from yeadon_addon.resources import user_presets_folder


@pytest.fixture
def man(scene):
    bpy.ops.yeadon.add_rig(preset="male")
    return bpy.context.view_layer.objects.active


def person(rig):
    return stored_definition(rig).measurements


def panel():
    return drawn("YEADON_PT_estimate")


def test_sliders_reshape_the_meshes(man):
    sliders = man.yeadon_estimate
    sliders.sex, sliders.stature, sliders.mass = "FEMALE", 1.68, 61
    assert world_mesh(solids_of(man)["s8"]).vertices[:, 2].max() == pytest.approx(1.68, abs=1e-4)
    assert man["yeadon_total_mass"] == pytest.approx(61)
    expected = estimate_measurements("female", 1.68, 61)
    np.testing.assert_allclose(person(man).as_array(), expected.as_array(), atol=2e-5)


def test_given_values_outlast_a_long_drag(man):
    sliders = man.yeadon_estimate
    man.yeadon.La4p = 0.171
    sliders.stature, sliders.waist, sliders.inseam = 1.8, 0.84, 0.87
    for mass in np.linspace(70, 90, 30):
        sliders.mass = mass
    assert (person(man).values["La4p"], person(man).values["Ls1p"]) == (0.171, 0.84)
    body = stored_definition(man).body
    assert body.stature == pytest.approx(1.8, abs=5e-5)
    assert body.root_height - person(man).values["Lj1L"] == pytest.approx(0.87, abs=5e-5)
    assert {"Chest ≈", "Waist", "Inseam"} <= {text.split(":")[0] for text in panel().texts}


def test_a_value_can_be_kept_and_let_go(man):
    sliders = man.yeadon_estimate
    hips, sliders.keep_hips, sliders.mass = sliders.hips, True, 95
    assert sliders.hips == hips
    sliders.keep_hips = False
    assert sliders.hips > hips + 0.03


def test_a_preset_ends_a_given_inseam(man):
    man.yeadon_estimate.inseam = 0.88
    bpy.ops.yeadon.apply_preset(kind="BODY", name="female_5th")
    assert not man.yeadon_estimate.keep_inseam
    assert person(man).values == load_body("female_5th").measurements.values


def test_scene_units_and_a_sole_depth_count(scene):
    scene.unit_settings.scale_length = 0.01
    bpy.ops.yeadon.add_rig(preset="male")
    rig = bpy.context.view_layer.objects.active
    rig.yeadon.sole_depth, rig.yeadon_estimate.stature = 10, 190
    assert stored_definition(rig).body.stature == pytest.approx(1.9, abs=0.002)


def test_nonsense_is_refused_in_the_panel_and_a_child_is_warned_of(man):
    before = person(man)
    man.yeadon_estimate.stature = 180
    assert person(man) == before
    assert "centimeters" in panel().text
    man.yeadon_estimate.stature, man.yeadon_estimate.mass = 1.2, 23
    assert "children" in panel().text
    assert "centimeters" not in panel().text


def test_a_typed_measurement_refines_the_others(man):
    man.yeadon.La1p = 0.36
    before = person(man).values
    bpy.ops.yeadon.refine_estimates()
    assert person(man).values["Lb1p"] == 0.36
    assert person(man).values["La0p"] > before["La0p"] + 0.01


ODD_WAIST = {"Ls1p": 1.3, "La1p": 0.3, "Lj3p": 0.38, "Ls7p": 0.57}


@pytest.mark.parametrize("typed", [{"La1p": 0.36}, {"Lj5L": 0.871, "Ls0p": 0.9}, ODD_WAIST])
def test_the_command_and_the_panel_refine_alike(man, cli, tmp_path, typed):
    for name, value in typed.items():
        setattr(man.yeadon, name, value)
    before = person(man)
    path = write_measurements(before, tmp_path / "body.json")
    assert cli("estimate", "--known", path, "-o", path)[0] == 0
    bpy.ops.yeadon.refine_estimates()
    by_command = read_measurements(path).measurements
    assert by_command.values == pytest.approx(person(man).values, abs=1e-9)
    assert by_command.estimated == pytest.approx(person(man).estimated, abs=1e-9)
    assert np.abs(by_command.as_array() - before.as_array()).max() > 0.005


def test_a_taped_body_has_no_sliders_until_it_is_estimated(rig):
    stature = stored_definition(rig).body.stature
    assert "stature" not in panel().properties
    bpy.ops.yeadon.estimate_all()
    assert "stature" in panel().properties
    assert rig.yeadon_estimate.stature == pytest.approx(stature, abs=2e-4)


def test_invalid_edits_are_not_lost_to_a_slider(man):
    man.yeadon.La2L = 5
    man.yeadon_estimate.mass = 60
    assert man.yeadon.La2L == 5


def test_the_menus_list_every_built_in_preset(man):
    assert len(drawn("YEADON_MT_body_presets").operators) == len(body_presets())
    assert len(drawn("YEADON_MT_pose_presets").operators) == len(pose_presets())
    assert "Pose Presets" in drawn("YEADON_PT_pose").texts


def test_own_body_presets(man):
    man.yeadon_estimate.waist = 0.8
    saved = person(man)
    bpy.ops.yeadon.save_preset(kind="BODY", name="Zoë's coach")
    assert (user_presets_folder() / "bodies" / "Zoë's coach.txt").is_file()
    assert "Zoë's coach" in drawn("YEADON_MT_body_presets").texts

    bpy.ops.yeadon.apply_preset(kind="BODY", name="female")
    with pytest.raises(RuntimeError, match="Overwrite"):
        bpy.ops.yeadon.save_preset(kind="BODY", name="zoë's COACH")
    bpy.ops.yeadon.apply_preset(kind="BODY", name="Zoë's coach")
    assert (person(man).values, person(man).estimated) == (saved.values, saved.estimated)

    bpy.ops.yeadon.remove_preset(kind="BODY", name="Zoë's coach")
    assert drawn("YEADON_MT_remove_body_preset").operators == []


def test_own_pose_presets(man):
    bpy.ops.yeadon.apply_preset(kind="POSE", name="tuck")
    bpy.ops.yeadon.save_preset(kind="POSE", name="mine")
    bpy.ops.yeadon.apply_preset(kind="POSE", name="standing")
    assert not any(current_pose(active_figure(bpy.context)).angles.values())
    for pose in load_pose("mine"), load_pose("tuck"):
        assert pose["knee_flexion_r"] == pytest.approx(np.radians(130), abs=1e-5)


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "CON", "x" * 300, "Male"])
def test_unfit_names_save_nothing(man, name):
    with pytest.raises(RuntimeError, match="name"):
        bpy.ops.yeadon.save_preset(kind="BODY", name=name)
    assert not list(user_presets_folder().rglob("*"))


def test_built_in_presets_cannot_be_removed(man):
    with pytest.raises(RuntimeError, match="not one of your own"):
        bpy.ops.yeadon.remove_preset(kind="BODY", name="male")


def test_lengths_drag_by_the_millimeter(man):
    """Blender takes the largest unit within a tenth of the step."""
    rig = bpy.context.object
    for fields, name in (rig.yeadon, "Ls1L"), (rig.yeadon_estimate, "stature"):
        assert 0.0011 < fields.bl_rna.properties[name].step / 10 < 0.009


def test_refining_settles_a_typed_length_that_overtook_an_estimate(man):
    rig = bpy.context.object
    rig.yeadon.Ls4L = typed = round(rig.yeadon.Ls5L + 0.005, 3)
    assert "yeadon_draft" in rig
    bpy.ops.yeadon.refine_estimates()
    assert "yeadon_draft" not in rig
    assert rig.yeadon.Ls5L > rig.yeadon.Ls4L == pytest.approx(typed)

    rig.yeadon.Ls3L = typed + 0.01
    with pytest.raises(RuntimeError, match="out of order"):
        bpy.ops.yeadon.refine_estimates()
    assert rig.yeadon.Ls3L == pytest.approx(typed + 0.01)
