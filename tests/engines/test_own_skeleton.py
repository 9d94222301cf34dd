"""A character leaves with its own bones and skin, and a simulation of it comes back."""

import json
import subprocess

import bpy
import mujoco
import numpy as np
import pytest
from scipy.spatial import KDTree

from support.engines import SET_UP, VALIDATE_GLTF, load, require
from testbed.documents import code_with
from testbed.engines.catalog import ENGINES, ENVIRONMENT
from yeadon_addon import Pose, write_pose
from yeadon_addon.blender.features.export.choices import last_outcome
from yeadon_addon.blender.figure.character.meshes import character_meshes
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.formats.models.export import Export

TO_BLENDER = ENGINES["mujoco"].axes
CHARACTERS = pytest.mark.parametrize("name", ["a_pose.glb", "t_pose.fbx", "female", "cartoon"])
MOVE_THE_BODIES = """
later = Usd.Stage.Open("later.usda")
for body in later.GetDefaultPrim().GetChildren():
    for name in ("xformOp:translate", "xformOp:orient") * body.HasAttribute("physics:mass"):
        own = stage.GetDefaultPrim().GetChild(body.GetName())
        own.GetAttribute(name).Set(body.GetAttribute(name).Get())
"""


@pytest.fixture
def posed(addon, sample):
    """Opens a character, and turns every bone that carries a link at random."""

    def figure_of(name):
        figure, _ = load_figure(Request(sample(name)))
        figure.armature.animation_data_clear()
        rng = np.random.default_rng(0)
        for bone in figure.armature.pose.bones:
            bone.matrix_basis.identity()
        for bone in figure.pose_bones:
            bone.rotation_mode, bone.rotation_euler = "XYZ", rng.normal(0, 0.15, 3)
        bpy.context.view_layer.update()
        return figure

    return figure_of


def export_own(path, **options):
    assert bpy.ops.yeadon.export_model(filepath=str(path), skeleton="OWN", **options) == {
        "FINISHED"
    }
    return Export(None, None, path.parent, {}, ())


def heads(armature, names):
    return np.array([armature.matrix_world @ armature.pose.bones[name].head for name in names])


def skin_points(meshes):
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [mesh.evaluated_get(graph) for mesh in meshes]
    return np.array([mesh.matrix_world @ v.co for mesh in shown for v in mesh.data.vertices])


def assert_same_points(first, second):
    for some, others in (first, second), (second, first):
        assert KDTree(others).query(some)[0].max() < 0.001


def in_mujoco(path):
    model = mujoco.MjModel.from_xml_path(str(path.with_stem("human_scene")))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("initial").id)
    mujoco.mj_forward(model, data)
    return model, data


@CHARACTERS
def test_mujoco_has_its_bones_masses_and_skin(posed, name, tmp_path):
    figure = posed(name)
    armature = figure.armature
    export_own(tmp_path / "human.xml", use_current_pose=True)
    model, data = in_mujoco(tmp_path / "human.xml")
    names = [bone.name for bone in armature.data.bones if bone.use_deform]
    places = np.array([data.body(name).xpos for name in names]) @ TO_BLENDER
    assert np.abs(places - heads(armature, names)).max() < 1e-4
    whole = figure.mass_properties()
    assert model.body_mass.sum() == pytest.approx(whole.mass, rel=1e-9)
    assert data.subtree_com[1] @ TO_BLENDER == pytest.approx(whole.com, abs=0.001)
    assert model.joint("knee_flexion_l").range[1] == pytest.approx(np.radians(130))

    scene = mujoco.MjvScene(model, 1000)
    everything = mujoco.MjvOption(), None, mujoco.MjvCamera(), mujoco.mjtCatBit.mjCAT_ALL
    mujoco.mjv_updateScene(model, data, *everything, scene)
    ours = skin_points(character_meshes(armature, bpy.context.scene))
    assert_same_points(scene.skinvert.reshape(-1, 3) @ TO_BLENDER, ours)


@pytest.mark.parametrize("name", ["a_pose.glb", "male"])
@pytest.mark.parametrize("options", [{}, {"profile": "TRAINING", "actuators": "POSITION"}])
def test_it_stands_on_its_servos(posed, name, options, tmp_path):
    posed(name)
    export_own(tmp_path / "human.xml", **options)
    model, data = in_mujoco(tmp_path / "human.xml")
    heights = data.xpos[:, 2].copy()
    mujoco.mj_step(model, data, round(8 / model.opt.timestep))
    assert np.abs(data.xpos[:, 2] - heights).max() < 0.02


@pytest.mark.parametrize("name", ["walk.bvh", "tubes.glb", "cartoon", "daz", "cmu"])
def test_a_clip_replays_to_a_millimeter_with_its_velocities(addon, cli, sample, name, tmp_path):
    path = tmp_path / "human.xml"
    status, _, errors = cli(
        "export", sample(name), "--skeleton", "own", "--motion", "--velocities", "-o", path
    )
    assert status == 0
    assert "shifts on" not in errors
    (model, data), figure, scene = in_mujoco(path), active_figure(bpy.context), bpy.context.scene
    table = np.loadtxt(tmp_path / "human_mjcf.csv", delimiter=",", skiprows=1)
    times, qpos, qvel = np.split(table, [1, 1 + model.nq], axis=1)
    last = round(figure.armature.animation_data.action.frame_range[1])
    for row in range(1, len(table) - 1, 7):
        scene.frame_set(last - len(table) + 1 + row)
        data.qpos = qpos[row]
        mujoco.mj_kinematics(model, data)
        places = np.array([data.body(bone).xpos for bone in figure.bones]) @ TO_BLENDER
        apart = places - heads(figure.armature, figure.bones)
        assert np.abs(apart - (0, 0, apart[0, 2])).max() < 0.001  # the floor may have moved to zero
        rates = np.zeros((2, model.nv))
        for rate, start in zip(rates, (row - 1, row), strict=True):
            mujoco.mj_differentiatePos(model, rate, times[1, 0], qpos[start], qpos[start + 1])
        assert qvel[row] == pytest.approx(rates.mean(axis=0), abs=1e-4)


@pytest.mark.parametrize("start", ["use_current_pose", "use_motion"])
def test_fingers_keep_the_initial_pose(posed, tmp_path, start):
    figure, scene = posed("t_pose.fbx"), bpy.context.scene
    bpy.context.view_layer.objects.active = figure.armature
    bpy.ops.object.mode_set(mode="EDIT")
    bones = figure.armature.data.edit_bones
    parent = bones[figure.bones[figure.tree.index("hand_l")]]
    for name in "first", "second":
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent = parent.tail, parent.tail + parent.vector / 2, parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    tips = [figure.armature.pose.bones[name] for name in ("first", "second")]
    tips[1].scale = 0, 0, 0
    for frame, angle in (1, 0.8), (3, 0.0):
        for bone in tips:
            bone.rotation_mode, bone.rotation_euler = "XYZ", (angle, 0, 0)
            bone.keyframe_insert("rotation_euler", frame=frame)
    scene.frame_set(3 if start == "use_motion" else 1)
    export_own(tmp_path / "human.xml", **{start: True})
    scene.frame_set(1)
    _, data = in_mujoco(tmp_path / "human.xml")
    names = [figure.bones[0], "first", "second"]
    apart = np.array([data.body(name).xpos for name in names]) @ TO_BLENDER
    apart -= heads(figure.armature, names)
    assert np.abs(apart - apart[0]).max() < 1e-4


def test_bones_that_slide_are_named(posed, tmp_path):
    figure = posed("a_pose.glb")
    hand = figure.pose_bones[figure.tree.index("upper_arm_l")]
    other = figure.pose_bones[figure.tree.index("upper_arm_r")]
    slight, hand = sorted([hand, other], key=lambda bone: figure.bones.index(bone.name))
    for bone, frame, shift in (hand, 1, 0), (hand, 5, 0.03), (slight, 1, 0), (slight, 5, 0.003):
        bone.location.x = shift
        bone.keyframe_insert("location", frame=frame)
    export_own(tmp_path / "human.xml", use_motion=True)
    said = " ".join(map(str, last_outcome(figure.armature)))
    assert f"The bone {hand.name} shifts" in said
    assert "up to 30 mm" in said


@pytest.mark.parametrize("name", ["t_pose.fbx", "male"])
def test_a_simulated_fall_imports_back_onto_the_character(posed, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    figure, scene = posed(name), bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = 1, 2, 25, 1
    export_own(tmp_path / "human.xml", use_motion=True)
    model, data = in_mujoco(tmp_path / "human.xml")
    exec(
        code_with("motion.md", "savetxt"),
        {"mujoco": mujoco, "model": model, "data": data},
    )
    assert bpy.ops.yeadon.import_motion(filepath="fall.csv") == {"FINISHED"}
    rows = np.loadtxt("fall.csv", delimiter=",")
    assert rows[-1, 3] < 0.5
    for frame in 1, 20, 51:
        scene.frame_set(frame)
        data.qpos = rows[40 * (frame - 1), 1:]
        mujoco.mj_kinematics(model, data)
        places = np.array([data.body(bone).xpos for bone in figure.bones]) @ TO_BLENDER
        assert np.abs(places - heads(figure.armature, figure.bones)).max() < 1e-4


@CHARACTERS
def test_blender_reads_the_gltf_file_as_the_same_character(posed, name, tmp_path):
    figure = posed(name)
    ours = skin_points(character_meshes(figure.armature, bpy.context.scene))
    names, places = figure.bones, heads(figure.armature, figure.bones)
    export_own(tmp_path / "human.glb", use_current_pose=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "human.glb"))
    (armature,) = (o for o in bpy.data.objects if o.type == "ARMATURE")
    assert np.abs(heads(armature, names) - places).max() < 1e-4
    assert_same_points(skin_points(o for o in bpy.data.objects if o.modifiers), ours)


def paint(figure):
    """Give the skin UVs and a texture, and a bone a name that only some formats allow."""
    (mesh,) = character_meshes(figure.armature, bpy.context.scene)
    mesh.data.uv_layers.new()
    image, material = bpy.data.images.new("checks", 8, 4), bpy.data.materials.new('"Zoë" <1>')
    image.generated_color = 1, 0, 0, 1
    material.use_nodes = True
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    material.node_tree.links.new(node.outputs[0], shader.inputs[0])
    mesh.data.materials.clear()
    mesh.data.materials.append(material)
    _, first, second, *_ = figure.pose_bones
    first.name, second.name = '1 <背骨> & "a".L', "world"
    return mesh


def test_mujoco_gets_the_texture_and_any_name(posed, tmp_path):
    paint(posed("a_pose.glb"))
    images = len(bpy.data.images)
    export_own(tmp_path / "human.xml")
    model, _ = in_mujoco(tmp_path / "human.xml")
    assert model.texture("texture_1").data[..., :3].reshape(-1, 3).tolist() == [[255, 0, 0]] * 32
    assert model.body("world_").parentid == model.body('1 <背骨> & "a".L').id
    assert len(bpy.data.images) == images


@pytest.mark.engines
def test_the_khronos_validator_finds_nothing(posed, tmp_path):
    require((ENVIRONMENT / "node_modules").is_dir(), f"gltf-validator is not installed: {SET_UP}")
    paint(posed("a_pose.glb"))
    export_own(tmp_path / "human.glb", use_current_pose=True)
    command = "node", "-e", VALIDATE_GLTF, tmp_path / "human.glb"
    report = json.loads(subprocess.check_output(command, cwd=ENVIRONMENT))
    assert (report["numErrors"], report["numWarnings"]) == (0, 0), report["messages"]


@pytest.mark.engines
def test_usd_skins_it_and_follows_the_bodies_by_the_manuals_lines(posed, tmp_path):
    ours = skin_points([paint(posed("a_pose.glb"))])
    stage = load(ENGINES["usd-core"], export_own(tmp_path / "human.usda", use_current_pose=True))
    assert stage.call("validate") == []
    skin = stage.call("skin")
    assert skin["joints"][1].endswith("/_1__背骨_____a__L")
    assert_same_points(np.array(skin["points"]) @ TO_BLENDER, ours)

    for bone in active_figure(bpy.context).pose_bones:
        bone.rotation_euler.x += 0.2
    bpy.context.view_layer.update()
    ours = skin_points(character_meshes(active_figure(bpy.context).armature, bpy.context.scene))
    export_own(tmp_path / "later.usda", use_current_pose=True)
    stage.call("run", MOVE_THE_BODIES + code_with("engines.md", "UsdSkel", "python"))
    assert_same_points(np.array(stage.call("skin")["points"]) @ TO_BLENDER, ours)


def test_a_spines_bones_share_a_bend(addon, cli, sample, tmp_path):
    write_pose(Pose({"lumbar_flexion": 0.6}), tmp_path / "bow.txt")
    arguments = "--skeleton", "own", "--pose", tmp_path / "bow.txt", "-o", tmp_path / "human.xml"
    assert "widened" not in cli("export", sample("a_pose.glb"), *arguments)[2]
    model, data = in_mujoco(tmp_path / "human.xml")
    names = [model.joint(index).name for index in range(model.njnt)]
    bends = [data.joint(n).qpos[0] for n in names if n.startswith("spine") and "flexion" in n]
    assert bends == pytest.approx([0.6 / len(bends)] * len(bends))
    assert len(bends) > 1
