import json

import bpy
import pytest
from mathutils import Matrix

from support.layouts import drawn
from testbed.rigs import make_rig, solids_of
from testbed.subjects import typical_subject
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.figure.mesh_check import check_meshes
from yeadon_addon.blender.headless.blend_files import save_blend
from yeadon_addon.body.solids import SOLID_INDEX, SOLIDS


def checked():
    return check_meshes(active_figure(bpy.context), bpy.context.evaluated_depsgraph_get())


def faults():
    return {SOLIDS[index].name: fault.message for index, fault in checked().faults.items()}


def without_a_cap(solid):
    mesh = solid.data
    vertices, faces = [v.co[:] for v in mesh.vertices], [f.vertices[:] for f in mesh.polygons]
    mesh.clear_geometry()
    mesh.from_pydata(vertices, [], faces[1:])


def with_a_pulled_vertex(solid):
    solid.data.vertices[0].co.x += 0.02


DAMAGE = {
    "pulled vertex": (with_a_pulled_vertex, "edited"),
    "hole": (without_a_cap, "edited"),
    "inside out": (lambda solid: solid.data.flip_normals(), "edited"),
    "emptied": (lambda solid: solid.data.clear_geometry(), "edited"),
    "modifier": (lambda solid: solid.modifiers.new("Smooth", "SUBSURF"), "edited"),
    "moved": (lambda solid: setattr(solid, "location", (0.001, 0, 0)), "moved"),
    "turned": (lambda solid: setattr(solid, "rotation_euler", (0, 0, 0.1)), "turned"),
    "scaled": (lambda solid: setattr(solid, "scale", (1.01, 1, 1)), "scaled"),
    "wrong bone": (lambda solid: setattr(solid, "parent_bone", "head"), "moved"),
    "deleted": (lambda solid: bpy.data.objects.remove(solid), "missing"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_mesh_is_caught_and_rebuilding_mends_it(rig, damage):
    spoil, word = DAMAGE[damage]
    assert not faults()
    spoil(solids_of(rig)["s3"])
    assert list(faults()) == ["s3"]
    assert word in faults()["s3"]
    assert "yeadon.rebuild" in drawn("YEADON_PT_checks").operators
    bpy.ops.yeadon.rebuild()
    assert bool(faults()) == (damage == "modifier")


def test_the_differences_are_true(rig):
    rig.yeadon.resolution = 512
    solid = solids_of(rig)["j2"]
    solid.scale = (1.1, 1.1, 1)
    solid.location.x = 0.03
    differences = checked().from_formulas
    assert differences.mass[SOLID_INDEX["j2"]] == pytest.approx(0.21, abs=1e-4)
    assert differences.center[SOLID_INDEX["j2"]] == pytest.approx(0.03, abs=1e-5)


def test_meshes_left_behind_by_the_measurements_are_stale(rig):
    record = json.loads(rig["yeadon_definition"])
    record["measurements"]["values"]["Lj2p"] += 0.005
    rig["yeadon_definition"] = json.dumps(record)
    assert list(faults()) == ["j2", "j3"]
    assert "stale" in faults()["j2"]


def test_sound_meshes_raise_no_alarm(scene):
    scene.unit_settings.scale_length = 0.01
    rig = make_rig(typical_subject(), segments=20)
    assert max(checked().largest()) < 0.01
    rig.yeadon.resolution = 8
    solids_of(rig)["a3"].hide_viewport = True
    solids_of(rig)["a4"].hide_set(True)
    solids_of(rig)["j2"].modifiers.new("Triangles", "TRIANGULATE")
    rig.matrix_world = Matrix.Translation((20_000, 0, 0)) @ Matrix.Rotation(1, 4, (1, 2, 3))
    rig.pose.bones["upper_arm.L"].rotation_quaternion = (1, 0.5, 0.2, 0)
    assert not faults()
    assert checked().largest()[0] > 0.05


def test_the_command_checks_a_blend_file(scene, cli, capsys, tmp_path):
    path = tmp_path / "rig.blend"
    bpy.ops.yeadon.add_rig()
    save_blend(path)
    status, output, _ = cli("check", path)
    assert status == 0
    assert "the 40 meshes are within" in output

    rig = bpy.data.objects["male"]
    rig.yeadon.La4w = 0.14
    solids_of(rig)["k4"].scale.z = 1.5
    save_blend(path)
    capsys.readouterr()
    status, output, _ = cli("check", path, "--json")
    record = json.loads(output)
    assert status == 1
    assert [finding["measurement"] for finding in record["findings"]] == ["La4w", None]
    assert "k4" in record["findings"][1]["message"]
    assert record["meshes"]["mass"] == pytest.approx(0.5, abs=0.01)

    bpy.data.objects["male"].scale = (2, 2, 2)
    save_blend(path)
    status, output, _ = cli("check", path)
    assert status == 1
    assert "male is scaled" in output
    assert cli("check", path, "--subject", "nobody")[0] == 2
