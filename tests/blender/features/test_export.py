import re

import bpy
import mujoco
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_near
from support.layouts import drawn
from testbed.opensim_models import lab_model
from testbed.subjects import random_pose
from yeadon_addon.blender.features.export import choices as exporting
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.figure.props import make_prop
from yeadon_addon.blender.figure.rig.posing import set_pose
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.formats.models.registry import FORMATS


def exported(tmp_path, **options):
    """MuJoCo's model and its initial state."""
    path = str(tmp_path / "human.xml")
    assert bpy.ops.yeadon.export_model(filepath=path, **options) == {"FINISHED"}
    model = mujoco.MjModel.from_xml_path(path)
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("initial").id)
    mujoco.mj_forward(model, data)
    return model, data


def in_blender_axes(point):
    forward, left, up = point
    return np.array([left, -forward, up])


def test_the_panel_and_the_file_menu_offer_every_format(rig):
    for name in "YEADON_PT_export", "YEADON_MT_export":
        assert drawn(name).operators == ["yeadon.export_model"] * len(FORMATS) + [
            "yeadon.export_into"
        ]
    assert "draw_export_item" in [
        f.__name__ for f in bpy.types.TOPBAR_MT_file_export.draw._draw_funcs
    ]


def test_the_panel_says_what_was_written(rig, tmp_path):
    bpy.ops.yeadon.export_model(filepath=str(tmp_path / r"all\users" / "a.urdf"), joints="BALL")
    text = drawn("YEADON_PT_export").text
    assert r"all\users" in text.replace(" ", "")
    assert "no ball joints" in text
    assert re.search(r"a\.srdf, \d+ meshes", text)


def test_without_a_rig_nothing_can_be_exported(scene):
    assert not bpy.ops.yeadon.export_model.poll()


@pytest.mark.parametrize("row", FORMATS.values(), ids=FORMATS)
def test_any_rig_name_stays_inside_the_chosen_folder(rig, row, tmp_path):
    rig.name = '../"Zoë" <1>'
    bpy.ops.yeadon.export_model(filepath=f"{tmp_path}/chosen/", format=row.name.upper())
    assert [path.name for path in tmp_path.iterdir()] == ["chosen"]
    assert (tmp_path / "chosen" / f"Zoë_1{row.extension}").exists()


def test_the_current_pose_and_place_are_the_initial_state(rig, tmp_path):
    set_pose(active_figure(bpy.context), random_pose(1))
    rig.location, rig.rotation_euler = (1, 2, 3), (0.1, 0.2, 0.3)
    model, data = exported(tmp_path, use_current_pose=True, joints="HINGE")
    expected = properties_from_bones(rig)
    assert_near(model.body_mass.sum(), expected.mass, 1e-9)
    assert_near(in_blender_axes(data.subtree_com[1]), expected.com, 1e-6)
    hand = rig.matrix_world @ rig.pose.bones["hand.L"].head
    assert_near(in_blender_axes(data.body("hand_l").xpos), hand, 1e-6)

    _, data = exported(tmp_path, use_current_pose=False)
    assert_near(data.body("pelvis").xpos, (0, 0, active_figure(bpy.context).body.root_height), 1e-9)


def test_a_prop_goes_along_in_its_segment(rig, tmp_path):
    bare = float(active_figure(bpy.context).body.mass)
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0.3, -0.1, 0.8))
    prop, bpy.context.view_layer.objects.active = bpy.context.object, rig
    make_prop(bpy.context, active_figure(bpy.context), prop, 5.0)
    model, data = exported(tmp_path, use_current_pose=True)
    assert model.body_mass.sum() == pytest.approx(bare + 5)
    expected = active_figure(bpy.context).mass_properties().com
    assert_near(in_blender_axes(data.subtree_com[1]), expected, 1e-6)


@pytest.mark.parametrize("source", ["male", "a_pose.glb"])
def test_an_attached_character_exports_in_its_pose(addon, sample, source, tmp_path):
    figure, _ = load_figure(Request(sample(source)))
    model, data = exported(tmp_path, use_current_pose=True)
    whole = figure.mass_properties()
    assert model.body_mass.sum() == pytest.approx(whole.mass)
    assert in_blender_axes(data.subtree_com[1]) == pytest.approx(whole.com, abs=0.03)
    for name in "hand_l", "hand_r", "foot_l", "head":
        joint = figure.link_frames().translation[figure.subject.segments.index(name)]
        assert in_blender_axes(data.body(name).xpos) == pytest.approx(joint, abs=0.06)


def test_a_scaled_rig_is_refused_with_the_reason(rig, tmp_path):
    rig.scale = (2, 2, 2)
    with pytest.raises(RuntimeError, match="is scaled"):
        bpy.ops.yeadon.export_model(filepath=str(tmp_path / "human.urdf"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "key", "expected"),
    [
        ("a.xml", "URDF", "a.urdf"),
        ("v1.2", "BIOMOD", "v1.2.bioMod"),
        ("a.bioMod", "ROS2", "a"),
        ("a.urdf", "AUTO", "a.urdf"),
        ("folder/", "URDF", "folder/"),
    ],
)
def test_the_file_browser_keeps_the_extension_in_step(typed, key, expected):
    assert exporting.with_extension(typed, key) == expected


def test_the_panel_tells_only_of_the_active_rigs_export(rig, tmp_path):
    bpy.ops.yeadon.export_model(filepath=str(tmp_path / "first.xml"))
    assert "Wrote" in drawn("YEADON_PT_export").text
    bpy.ops.yeadon.add_rig()
    assert "Wrote" not in drawn("YEADON_PT_export").text


def test_a_laboratorys_model_is_filled_beside_itself(rig, tmp_path):
    body = active_figure(bpy.context).body
    (tmp_path / "lab.osim").write_text(lab_model(body, 0.1), encoding="utf-8")
    rig.name = "Zoë"
    bpy.ops.yeadon.export_into(filepath=str(tmp_path / "lab.osim"))
    masses = re.findall(r"<mass>([\d.]+)<", (tmp_path / "lab_Zoë.osim").read_text("utf-8"))
    assert sum(map(float, masses)) == pytest.approx(body.mass)
    assert "lab_Zoë.osim" in drawn("YEADON_PT_export").text.replace(" ", "")

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.yeadon.export_into(filepath="//lab.osim", output="mine")
    assert (tmp_path / "mine.osim").read_bytes() == (tmp_path / "lab_Zoë.osim").read_bytes()


def test_a_generated_rig_exports_on_its_own_bones_for_training(rig, tmp_path):
    model, _ = exported(tmp_path, skeleton="OWN", profile="TRAINING")
    assert model.body("forearm.L").parentid == model.body("upper_arm.L").id
    assert model.actuator("elbow_flexion_l").ctrlrange.tolist() == [-1, 1]
