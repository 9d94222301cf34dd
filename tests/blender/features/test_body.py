from dataclasses import replace

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from support.layouts import drawn, panels
from support.people import MAN
from testbed.rigs import make_rig, solids_of, world_mesh
from testbed.subjects import random_subject, typical_subject
from yeadon_addon import (
    BodyOptions,
    build_body,
    load_body,
    read_measurements,
    write_measurements,
    write_subjects,
)
from yeadon_addon.blender.data.compat import action_curves
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.ui.panels import show_page
from yeadon_addon.body.levels import NAMES


def test_a_file_becomes_a_rig_at_the_cursor(scene, sample):
    scene.cursor.location = (1, 2, 0)
    bpy.ops.yeadon.import_measurements(filepath=str(sample("man.txt")))
    rig = scene.objects["man"]
    assert tuple(rig.location) == (1, 2, 0)
    assert rig["yeadon_total_mass"] == pytest.approx(MAN.mass, rel=1e-12)
    bpy.context.window_manager.yeadon_page = "BODY"
    assert f"Total mass {MAN.mass}" in drawn("YEADON_PT_body").text
    assert "thigh.L/R" in drawn("YEADON_PT_segments").texts
    rig.yeadon.symmetric = False
    assert {"thigh.L", "thigh.R"} <= set(drawn("YEADON_PT_segments").texts)


def test_a_bad_file_names_every_problem_and_adds_nothing(scene, tmp_path):
    (tmp_path / "bad.txt").write_text("measurementconversionfactor: 0.01\nLs1L: -4\n")
    with pytest.raises(RuntimeError, match=r"(?s)Ls1L.*Lk9w"):
        bpy.ops.yeadon.import_measurements(filepath=str(tmp_path / "bad.txt"))
    assert not bpy.data.objects


def test_a_file_that_makes_no_body_still_gets_the_checks(scene, tmp_path):
    person = load_body("male").measurements
    slips = {"Lj3L": 10 * person.values["Lj3L"], "La1p": person.values["La1p"] / 2.54}
    write_measurements(person.with_values(slips), tmp_path / "slips.txt")
    with pytest.raises(RuntimeError, match=r"(?s)Lj3L.*La1p.*inches"):
        bpy.ops.yeadon.import_measurements(filepath=str(tmp_path / "slips.txt"))


def test_the_presets_are_offered(scene):
    assert {"male", "female"} <= set(drawn("YEADON_MT_add_rig").texts)
    bpy.ops.yeadon.add_rig(preset="female")
    assert scene.objects["female"]["yeadon_total_mass"] == load_body("female").mass


def test_an_estimate_is_marked_until_it_is_typed_over(scene):
    rig = make_rig(replace(typical_subject(), estimated={"Lj3p": 0.01}))
    assert "≈" in drawn("YEADON_PT_left_leg").text
    rig.yeadon.Lj3p = 0.36
    assert "≈" not in drawn("YEADON_PT_measurements").text


def test_all_95_fields_show_and_say_how_to_measure(rig):
    assert set(NAMES) <= set(drawn("YEADON_PT_measurements").properties)
    assert "ankle bones" in rig.yeadon.bl_rna.properties["Lk5p"].description


def test_a_typed_value_is_stored_as_typed_in_any_scene_unit(scene, rig):
    scene.unit_settings.scale_length = 0.01
    rig.yeadon.Lj3p = 37.3
    assert stored_definition(rig).measurements.values["Lj3p"] == 0.373
    assert rig.yeadon.Lj3p == pytest.approx(37.3)


def test_an_invalid_edit_shows_beside_its_field_and_the_last_body_stays(rig):
    mass, length = rig["yeadon_total_mass"], rig.yeadon.Lj3L
    rig.yeadon.Lj3L = 0.9
    assert rig.yeadon.Lj3L == pytest.approx(0.9)
    assert rig["yeadon_total_mass"] == mass
    assert "is out of order" in drawn("YEADON_PT_measurements").text
    assert "Not applied: see Lj3L" in drawn("YEADON_PT_body").text
    bpy.ops.yeadon.discard_edits()
    assert rig.yeadon.Lj3L == length

    rig.yeadon.Lj3L, rig.yeadon.Lj4L, rig.yeadon.Lj5L = 0.9, 1.0, 1.2
    assert rig.data.bones["thigh.L"].length == pytest.approx(0.9)
    assert "out of order" not in drawn("YEADON_PT_measurements").text


def test_editing_keeps_animation_materials_and_children(scene, rig):
    rig.pose.bones["forearm.L"].keyframe_insert("rotation_quaternion", frame=1)
    skin = solids_of(rig)["j2"].active_material = bpy.data.materials.new("skin")
    watch = bpy.data.objects.new("watch", None)
    scene.collection.objects.link(watch)
    watch.parent, watch.parent_type, watch.parent_bone = rig, "BONE", "hand.L"

    rig.yeadon.Lj3L = 0.43
    rig.yeadon.resolution = 18
    assert watch.parent_bone == "hand.L"
    bpy.context.view_layer.update()
    position = watch.matrix_world.translation.copy()
    rig.yeadon.segments = "11"
    bpy.context.view_layer.update()

    assert len(action_curves(rig.animation_data.action)) == 4
    assert solids_of(rig)["j2"].active_material == skin
    assert len(solids_of(rig)["j2"].data.vertices) == 32
    assert watch.parent_bone == "forearm.L"
    assert (watch.matrix_world.translation - position).length < 1e-5


def test_changing_segments_gives_what_building_afresh_would(scene, rig):
    for count in 20, 11, 16:
        rig.yeadon.segments = str(count)
        figure = figure_of(rig, scene)
        assert len(rig.data.bones) == count
        assert len(rig.children) == 40 + len(figure.subject.soles)
        assert_same_properties(properties_from_bones(rig), figure.mass_properties(), 1e-6)
        toes = world_mesh(solids_of(rig)["j9"]).mass_properties().com
        assert toes == pytest.approx(
            figure.solid_frames()[30].apply(figure.body.solids.com[30]), abs=1e-4
        )
    assert solids_of(rig)["j9"].name == "foot.L j9"
    assert solids_of(rig)["j9"].active_material.name == "Yeadon foot.L"


def test_options_reach_the_body(rig):
    measurements, fields = stored_definition(rig).measurements, rig.yeadon
    fields.symmetric, fields.densities = True, "CHANDLER"
    chandler = build_body(measurements, BodyOptions(densities="chandler")).mass
    assert rig["yeadon_total_mass"] == chandler
    fields.densities = "OWN"
    assert "density_hand" in drawn("YEADON_PT_model").properties
    assert rig["yeadon_total_mass"] == chandler
    hand = rig.pose.bones["hand.L"]["yeadon_mass"]
    fields.density_hand *= 2
    assert rig.pose.bones["hand.L"]["yeadon_mass"] == pytest.approx(2 * hand)
    fields.weighed_mass = 61.3
    assert rig["yeadon_total_mass"] == pytest.approx(61.3, rel=1e-12)
    fields.use_weighed_mass = False
    assert rig["yeadon_total_mass"] == pytest.approx(chandler + 2 * hand)


def test_copying_a_side(rig):
    fields = rig.yeadon
    bpy.ops.yeadon.copy_side(limbs="ARM")
    assert (fields.Lb3p, fields.Lb7L) == (fields.La3p, fields.La7L)
    right = fields.Lk3p
    assert right != fields.Lj3p
    bpy.ops.yeadon.copy_side(limbs="LEG", direction="RIGHT_TO_LEFT")
    assert fields.Lj3p == right


def test_measurements_and_poses_go_through_files_to_another_rig(scene, rig, tmp_path):
    rig.pose.bones["thigh.L"].rotation_quaternion = (1, -0.3, 0.1, -0.1)
    bpy.ops.yeadon.export_measurements(filepath=str(tmp_path / "body"))
    bpy.ops.yeadon.export_pose(filepath=str(tmp_path / "pose.txt"))
    bpy.ops.yeadon.add_rig()
    other = scene.objects["male"]
    other.yeadon.symmetric = False
    bpy.ops.yeadon.import_measurements(filepath=str(tmp_path / "body.txt"), replace=True)
    bpy.ops.yeadon.import_pose(filepath=str(tmp_path / "pose.txt"))
    assert len(bpy.data.armatures) == 2
    assert_same_properties(properties_from_bones(other), properties_from_bones(rig), 1e-5)
    assert np.abs(properties_from_bones(other).products).max() > 0.1


def test_no_edit_adds_a_line_above_the_fields(scene):
    def lines():
        return len(drawn("YEADON_PT_body").texts), drawn("YEADON_PT_estimate").operators

    bpy.ops.yeadon.add_rig()
    fields, (count, buttons) = bpy.context.object.yeadon, lines()
    for name, value in ("Lj3p", 0.38), ("La4w", 0.14), ("Lj3L", 0.9), ("weighed_mass", 180):
        setattr(fields, name, value)
        assert lines()[0] <= count
        assert lines()[1] == buttons
    assert "check that the mass is in kilograms" not in drawn("YEADON_PT_body").text
    bpy.ops.yeadon.discard_edits()
    fields.weighed_mass = 180
    assert "Look at La4w" in drawn("YEADON_PT_body").text
    assert "check that the mass is in kilograms" in drawn("YEADON_PT_measurements").text


def test_saved_measurements_take_the_name_of_the_rig(rig, tmp_path):
    rig.name = "Ann"
    bpy.ops.yeadon.export_measurements(filepath=str(tmp_path / "subject.txt"))
    assert read_measurements(tmp_path / "subject.txt").measurements.name == "Ann"


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_a_pose_leaves_a_standing_figure_on_its_floor(scene, unit):
    scene.unit_settings.scale_length = unit
    scene.cursor.location = (1, 2, 3)
    bpy.ops.yeadon.add_rig()
    rig = bpy.context.object
    for pose in "sitting", "tuck", "layout", "standing":
        bpy.ops.yeadon.import_pose(filepath=pose)
        parts = [part.evaluated_get(bpy.context.evaluated_depsgraph_get()) for part in rig.children]
        lowest = min((p.matrix_world @ v.co).z for p in parts for v in p.to_mesh().vertices)
        assert (lowest - 3) * unit == pytest.approx(0, abs=0.003)
    assert rig.pose.bones["pelvis"].location.length * unit < 1e-5


def test_a_pose_leaves_the_hips_of_a_figure_in_the_air(rig):
    pelvis = rig.pose.bones["pelvis"]
    pelvis.location = (0, 0.5, 0)
    bpy.ops.yeadon.import_pose(filepath="tuck")
    assert tuple(pelvis.location) == (0, 0.5, 0)


def test_a_subject_is_chosen_as_on_the_command_line(scene, tmp_path):
    people = [replace(random_subject(seed), name=name) for seed, name in enumerate("372")]
    table = str(write_subjects(people, tmp_path / "cohort.csv"))
    for subject, name in ("2", "2"), ("row:2", "3"):
        bpy.ops.yeadon.import_measurements(filepath=table, subject=subject)
        assert bpy.context.object.name == name
    with pytest.raises(RuntimeError, match="For a row, give row:4"):
        bpy.ops.yeadon.import_measurements(filepath=table, subject="4")


def test_each_page_shows_its_own_panels_and_opens_the_first_alone(rig):
    shown = {}
    for page in "VERIFY", "MOTION", "EXPORT", "BODY":
        show_page(bpy.context, page, "ANALYSIS")
        first, *rest = (panel for panel in panels() if panel.page and panel.poll(bpy.context))
        shown[page] = " ".join(panel.bl_label for panel in (first, *rest))
        assert "DEFAULT_CLOSED" not in first.bl_options
        assert all("DEFAULT_CLOSED" in panel.bl_options for panel in rest)
        assert f"{rig['yeadon_total_mass']:.2f} kg" in drawn("YEADON_PT_body").texts
    assert shown == {
        "BODY": "Estimate Measurements Segments Model Amputations and Prostheses Pose",
        "VERIFY": "Report Show in Viewport Selected Solid Compare",
        "MOTION": "Analysis Props",
        "EXPORT": "Export",
    }


def test_a_page_without_a_body_says_where_to_get_one(scene):
    show_page(bpy.context, "MOTION", "ANALYSIS")
    assert "attach one under Body" in drawn("YEADON_PT_body").text
