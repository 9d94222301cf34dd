import json

import bpy
import pytest

from support.blender import properties_from_bones
from support.clips import HIP_HEIGHT
from support.mannequins import STATURE
from support.people import MAN
from testbed.characters import make_armature
from yeadon_addon.blender.data.units import frame_rate
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.headless.blend_files import open_blend, save_blend
from yeadon_addon.blender.headless.character_files import open_clip
from yeadon_addon.formats.sources import load_body


@pytest.fixture
def hero_file(scene, tmp_path):
    make_armature()
    save_blend(tmp_path / "hero.blend")
    return tmp_path / "hero.blend"


@pytest.fixture
def attach(cli, tmp_path, addon):
    """Runs the command, and gives the saved figure and the error output."""

    def run(*arguments):
        status, out, err = cli("attach", *arguments, "-o", tmp_path / "out.blend")
        assert (status, "Wrote" in out) == (0, True), err
        return active_figure(open_blend(tmp_path / "out.blend")), err

    return run


@pytest.mark.parametrize(("name", "stature"), [("female", 1.59), ("t_pose.fbx", STATURE)])
def test_measure_writes_a_body(cli, sample, name, stature, tmp_path):
    status, out, _ = cli("measure", sample(name), "-o", tmp_path / "body.txt")
    assert (status, out.startswith("Wrote")) == (0, True)
    body = load_body(tmp_path / "body.txt")
    assert body.stature == pytest.approx(stature, abs=0.02)
    assert set(body.measurements.estimated) == {"Ls1L", "Ls2L", "Ls3L"}


@pytest.mark.parametrize("name", ["daz", "flip.bvh"])
def test_a_clip_in_other_units_is_scaled_in_its_bones(attach, sample, name):
    figure, err = attach(sample(name), "--stature", 1.8, "--mass", 70)
    assert "not in meters" in err
    assert (figure.body.stature, figure.body.mass) == pytest.approx((1.8, 70.0), abs=1e-3)
    assert figure.armature.matrix_world.to_scale()[:] == (1, 1, 1)
    scene = bpy.context.scene
    assert (scene.frame_start, scene.frame_end, frame_rate(scene)) == (1, 203, 120)
    assert 0.8 < properties_from_bones(figure.armature).com[2] < 1.2


@pytest.mark.parametrize(
    ("name", "hips", "height"),
    [("humanik", "Character1_Hips", 0.98207), ("flip.bvh", "Hips", HIP_HEIGHT)],
)
def test_a_given_scale_and_body(attach, sample, name, hips, height):
    figure, _ = attach(sample(name), "--scale", 0.01, "--body", sample("man.txt"))
    assert figure.body.measurements == load_body(sample("man.txt")).measurements
    assert figure.armature["yeadon_total_mass"] == pytest.approx(MAN.mass)
    assert figure.armature.data.bones[hips].head_local.z == pytest.approx(height, abs=1e-5)


def test_a_scaled_mesh_gets_a_scaled_parent(attach, sample):
    plain = float(attach(sample("tubes.glb"))[0].body.mass)
    figure, _ = attach(sample("tubes.glb"), "--scale", 1.2)
    assert figure.body.mass == pytest.approx(plain * 1.2**3, rel=0.03)
    assert figure.armature.matrix_world.to_scale()[:] == pytest.approx([1.2] * 3)


def test_a_body_is_kept_unless_told_otherwise(attach, hero_file, tmp_path):
    kept = attach(hero_file, "--body", "female")[0].body.measurements
    again = tmp_path / "out.blend"
    assert attach(again)[0].body.measurements == kept
    weighed = attach(again, "--mass", 50)[0].body.measurements
    assert (weighed.values, weighed.mass) == (kept.values, 50)
    assert attach(again, "--sex", "male")[0].body.measurements.values != kept.values


def test_a_mapping_file_replaces_recognition(attach, hero_file, tmp_path):
    bpy.ops.yeadon.export_mapping(filepath=str(tmp_path / "bones.json"))
    record = json.loads((tmp_path / "bones.json").read_text())
    record["bones"]["toes_l"] = None
    (tmp_path / "bones.json").write_text(json.dumps(record))
    bones = attach(hero_file, "--mapping", tmp_path / "bones.json")[0].bones
    assert ("toes_l" in bones, "toes_r" in bones) == (False, True)


@pytest.mark.parametrize(("suffix", "rate"), [(".glb", 60), (".glb", 25), (".fbx", 50)])
def test_imported_clips_start_at_frame_1_at_their_own_rate(opened, tmp_path, suffix, rate):
    armature, scene = opened("walk.bvh"), bpy.context.scene
    scene.render.fps, path = rate, tmp_path / f"clip{suffix}"
    scene.frame_set(30)
    hand = armature.pose.bones["LeftHand"].head.copy()
    if suffix == ".glb":
        bpy.ops.export_scene.gltf(filepath=str(path))
    else:  # by default this exporter drops keys from smooth curves
        bpy.ops.export_scene.fbx(filepath=str(path), bake_anim_simplify_factor=0)
    armature, _ = open_clip(path)
    scene = bpy.context.scene
    assert (scene.frame_start, scene.frame_end, frame_rate(scene)) == (1, 104, rate)
    scene.frame_set(30)
    assert (armature.matrix_world @ armature.pose.bones["LeftHand"].head - hand).length < 1e-4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_clip_as_windows_saves_it(attach, sample, tmp_path, encoding):
    clean, saved = sample("walk.bvh"), tmp_path / "clip.BVH"
    saved.write_text(clean.read_text(), encoding=encoding, newline="\r\n")
    assert attach(saved)[0].body.mass == attach(clean)[0].body.mass


def test_a_generated_rig_is_measured_at_its_own_levels(cli, addon, tmp_path):
    cli("build", "female", "--segments", 11, "-o", tmp_path / "rig.blend")
    assert cli("measure", tmp_path / "rig.blend", "-o", tmp_path / "body.txt")[0] == 0
    found, given = (load_body(source).measurements for source in (tmp_path / "body.txt", "female"))
    assert found.values == pytest.approx(given.values, rel=0.005)


def test_a_files_scripts_do_not_run(attach, hero_file, tmp_path):
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    save_blend(hero_file)
    attach(hero_file)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--stature", "180"], "180 centimeters is 1.8 m"),
        (["--mass", "-1"], "mass is -1 kg"),
        (["--scale", "0"], "size of one unit"),
        (["--body", "male", "--sex", "male"], "either --body"),
        (["--leave-out", "Hair"], "no mesh, material or vertex group named 'Hair'"),
        (["--mapping", "absent.json"], "absent.json"),
    ],
)
def test_bad_options(cli, hero_file, tmp_path, arguments, complaint):
    status, _, err = cli("attach", hero_file, *arguments, "-o", tmp_path / "out.blend")
    assert (status, complaint in err) == (2, True), err
    assert not (tmp_path / "out.blend").exists()


@pytest.mark.parametrize("suffix", [".blend", ".glb", ".gltf", ".fbx", ".bvh", ".obj"])
@pytest.mark.parametrize("content", [b"", b"HIERARCHY\nROOT {\n\xff"])
def test_damaged_files(cli, addon, tmp_path, suffix, content):
    path = tmp_path / f"broken{suffix}"
    path.write_bytes(content)
    status, _, err = cli("measure", path, "-o", tmp_path / "body.txt")
    assert (status, path.name in err, "Traceback" in err) == (2, True, False), err


def test_an_attached_character_is_a_body_for_the_other_commands(attach, hero_file, cli, tmp_path):
    attach(hero_file, "--sex", "male", "--mass", 71)
    saved = tmp_path / "out.blend"
    assert json.loads(cli("inertia", saved, "--json")[1])["mass"] == pytest.approx(71)
    record = json.loads(cli("inertia", saved, "--json", "--mass", 75, "--segments", 20)[1])
    assert (record["mass"], len(record["segments"])) == (pytest.approx(75), 20)
    assert cli("report", saved, "--samples", 100, "-o", tmp_path / "page.html")[0] == 0
    assert "71.0" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_one_of_several_characters_by_name_and_in_any_units(cli, scene, tmp_path):
    first, second = make_armature(), make_armature()
    second.name = "Twin"
    save_blend(tmp_path / "two.blend")
    words = "attach", tmp_path / "two.blend", "--mass", "110lb", "-o", tmp_path / "out.blend"
    for name in first.name, second.name:
        status, output, _ = cli(*words, "--subject", name)
        assert (status, "49.895 kg" in output, output.endswith(f" {name}\n")) == (0, True, True)
    assert "no rig named 'Nobody', only Hero, Twin" in cli(*words, "--subject", "Nobody")[2]


def test_measure_and_attach_tell_one_stature(cli, attach, opened, tmp_path):
    opened("tubes.glb")
    for vertex in bpy.data.objects["Body"].data.vertices:
        vertex.co.z -= 0.03 * (vertex.co.z < 0.03)  # thick soles
    save_blend(shod := tmp_path / "shod.blend")
    _, out, err = cli("measure", shod, "-o", tmp_path / "body.txt")
    attached, filed = attach(shod)[0].body, load_body(tmp_path / "body.txt")
    assert attached.stature == pytest.approx(STATURE + 0.03, abs=0.005)
    assert f"{attached.stature:.3f} m" in out
    assert f"from the file stands {filed.stature:.3f} m" in err
    assert filed.mass == pytest.approx(attached.mass, rel=1e-4)


@pytest.mark.parametrize(("mass", "may_be_pounds"), [(30, False), (160, True)])
def test_only_a_large_mass_is_suspected_of_its_unit(attach, sample, mass, may_be_pounds):
    _, err = attach(sample("tubes.glb"), "--mass", mass)
    assert ("in kilograms" in err, "suits a cartoon" in err) == (may_be_pounds, not may_be_pounds)
