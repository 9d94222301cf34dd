"""Scans against the exact mass properties of their meshes, and against bones that were removed."""

from functools import cache

import bpy
import numpy as np
import pytest

from support.layouts import drawn
from support.mannequins import HIP_HEIGHT, STATURE
from testbed.characters import add_box
from testbed.scans import bare_mesh, holed, noisy, scan_errors, tumbled, write_ply
from yeadon_addon.blender.data.followers import tagged_children
from yeadon_addon.blender.data.meshes import triangle_mesh
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.headless.blend_files import new_blend, open_blend, quietly
from yeadon_addon.blender.workflows import editing
from yeadon_addon.errors import Severity, YeadonError
from yeadon_addon.formats.sources import load_body
from yeadon_addon.geometry.mesh import TriangleMesh, joined_meshes
from yeadon_addon.scan.rigging import rig_scan

ops = bpy.ops.yeadon


@pytest.fixture(scope="module")
def stripped(sample, addon):
    return cache(lambda name: bare_mesh(sample(name)))


@pytest.fixture
def in_scene(stripped):
    """The mannequin as a bare mesh of the user's, selected."""
    mesh, _ = stripped("a_pose.glb")
    new_blend()
    scan = bpy.data.objects.new("Visitor", bpy.data.meshes.new("Visitor"))
    scan.data.from_pydata(mesh.vertices.tolist(), [], mesh.triangles.tolist())
    bpy.context.scene.collection.objects.link(scan)
    bpy.context.view_layer.update()
    select_only(bpy.context, scan)
    return scan


def assert_on_target(errors):
    assert abs(errors.volume) < 0.023
    assert errors.center < 0.01
    assert np.abs(errors.moments).max() < 0.05
    assert errors.joints.max(initial=0.0) < 0.03


def box(size, location):
    member = add_box("Box", size, location)
    return triangle_mesh(member.data, np.array(member.matrix_world))


@pytest.mark.parametrize("name", ["male", "female", "t_pose.fbx"])
def test_a_character_stripped_of_its_bones(stripped, name, tmp_path):
    mesh, joints = stripped(name)
    errors, findings = scan_errors(tmp_path / "scan.ply", mesh, mesh, joints)
    assert_on_target(errors)
    assert [f.message for f in findings if f.severity is not Severity.NOTE] == []


@pytest.mark.parametrize("name", ["VH_M_Skin.glb", "adult_g1.ply", "heavy_g1.ply", "child.ply"])
def test_public_scans(shared, addon, name, tmp_path):
    mesh, _ = bare_mesh(shared / "data" / "scans" / name)
    assert_on_target(scan_errors(tmp_path / "scan.ply", mesh, mesh)[0])


def test_holes_noise_millimeters_and_any_axes(stripped, tmp_path):
    (mesh, joints), rng = stripped("a_pose.glb"), np.random.default_rng(0)
    spoiled = tumbled(noisy(holed(mesh, rng), rng), rng)
    errors, findings = scan_errors(tmp_path / "scan.ply", spoiled, mesh, joints)
    assert_on_target(errors)
    text = " ".join(map(str, findings))
    assert all(word in text for word in ("Holes make up", "millimeters", "is turned"))


def test_thighs_that_touch_down_to_the_knees(stripped, tmp_path):
    mesh, _ = stripped("a_pose.glb")
    x, _, z = (points := mesh.vertices.copy()).T
    inward = np.interp(z, (0.0, 0.5, 0.75, 0.9), (0.06, 0.072, 0.03, 0.0)) * (np.abs(x) < 0.3)
    points[:, 0] = np.sign(x) * np.maximum(np.abs(x) - inward, 0.0)
    pressed = TriangleMesh(points, mesh.triangles)
    assert_on_target(scan_errors(tmp_path / "scan.ply", pressed, pressed)[0])
    hip = active_figure(bpy.context).armature.data.bones["thigh.L"].head_local
    assert hip.z == pytest.approx(HIP_HEIGHT, abs=0.03)


def test_a_step_forward_does_not_turn_the_scan_around(stripped):
    mesh, _ = stripped("a_pose.glb")
    x, _, z = (points := mesh.vertices.copy()).T
    points += np.outer((x > 0) * np.maximum(0.8 - z, 0.0), (0, -0.4, 0.07))
    assert rig_scan(TriangleMesh(points, mesh.triangles)).frame.rotation[0, 0] > 0.9


def test_a_thigh_that_no_tape_can_match_is_a_warning(stripped, tmp_path):
    mesh, _ = stripped("a_pose.glb")
    x, y, z = (points := mesh.vertices.copy()).T
    points[:, 1] = y * np.where((np.abs(x) < 0.3) & (np.abs(z - 0.68) < 0.08), 3.0, 1.0)
    odd = TriangleMesh(points, mesh.triangles)
    findings = scan_errors(tmp_path / "scan.ply", odd, odd)[1]
    assert any("may be wrong at the" in f.message and "thighs." in f.message for f in findings)


def test_a_turntable_and_specks_are_no_part_of_the_body(stripped, scene):
    mesh, _ = stripped("a_pose.glb")
    clutter = box((0.8, 0.8, 0.04), (0, 0, -0.03)), box((0.02, 0.02, 0.02), (0.5, 0.5, 2.4))
    assert rig_scan(joined_meshes([mesh, *clutter])).stature == pytest.approx(STATURE, abs=0.005)


@pytest.mark.parametrize("thickness", [0.005, 0.05])
def test_a_floor_that_is_joined_to_the_feet_is_refused(stripped, scene, thickness):
    mesh, _ = stripped("a_pose.glb")
    plate = box((0.6, 0.5, thickness), (0, 0, -thickness / 2))
    sole = mesh.vertices[:, 2].argmin()
    whole = joined_meshes([mesh, plate])
    corner = len(mesh.vertices)
    seam = [[sole, corner, corner + 1], [sole, corner + 1, corner]]
    with pytest.raises(YeadonError, match="joins its feet"):
        rig_scan(TriangleMesh(whole.vertices, np.vstack([whole.triangles, seam])))


def test_huge_shoes_are_no_floor(stripped):
    mesh, _ = stripped("a_pose.glb")
    points = mesh.vertices.copy()
    low = points[:, 2] < 0.07
    middle = np.sign(points[low, 0]) * np.abs(points[low, 0]).mean()
    points[low, 0] += 0.6 * (points[low, 0] - middle)
    points[low, 1] *= 2.5
    assert rig_scan(TriangleMesh(points, mesh.triangles)).findings == ()


def test_missing_feet_are_a_warning(stripped):
    mesh, _ = stripped("a_pose.glb")
    kept = mesh.triangles[mesh.vertices[mesh.triangles, 2].min(axis=1) > 0.13]
    findings = rig_scan(TriangleMesh(mesh.vertices, kept)).findings
    assert any(f.severity is Severity.WARNING and "foot" in f.message for f in findings)


def test_what_is_no_whole_body_is_refused(stripped, scene):
    mesh, _ = stripped("a_pose.glb")
    armless = mesh.triangles[(np.abs(mesh.vertices[mesh.triangles, 0]) < 0.19).all(axis=1)]
    for shape, reason in (
        (box((0.5, 0.3, 1.7), (0, 0, 0)), "two legs"),
        (TriangleMesh(mesh.vertices, mesh.triangles[:0]), "point cloud"),
        (TriangleMesh(mesh.vertices * (1, 0, 1), mesh.triangles), "no volume"),
        (TriangleMesh(mesh.vertices, armless), "arms"),
    ):
        with pytest.raises(YeadonError, match=reason):
            rig_scan(shape)


@pytest.mark.parametrize("suffix", [".obj", ".stl"])
def test_measure_needs_no_options(in_scene, cli, suffix, tmp_path):
    path = tmp_path / f"scan{suffix}"
    with quietly():
        getattr(bpy.ops.wm, f"{suffix[1:]}_export")(filepath=str(path), global_scale=100)
    status, _, err = cli("measure", path, "-o", tmp_path / "body.txt")
    assert (status, "centimeters" in err, "warning" in err) == (0, True, False), err
    body = load_body(tmp_path / "body.txt")
    assert body.findings == ()
    assert body.stature == pytest.approx(STATURE, abs=0.015)


def test_attach_and_import_show_the_fit(stripped, cli, tmp_path):
    path = write_ply(tmp_path / "scan.ply", stripped("tubes.glb")[0])
    assert cli("attach", path, "--mass", 70, "-o", tmp_path / "scan.blend")[0] == 0
    figure = active_figure(open_blend(tmp_path / "scan.blend"))
    assert figure.mass_properties().mass == pytest.approx(70)
    assert len(tagged_children(figure.armature, "yeadon_fit")) == 40
    new_blend()
    ops.import_character(filepath=str(path))
    assert len(tagged_children(bpy.context.object, "yeadon_ring")) == 43


def test_a_mesh_in_the_scene_gets_a_body_and_loses_it_again(in_scene):
    in_scene.location, skin = (2, 1, 0), bpy.data.materials.new("Skin")
    in_scene.data.materials.append(skin)
    in_scene.vertex_groups.new(name="head")
    text = drawn("YEADON_PT_character").text
    assert "Attach Body" in text
    assert "Known" in text
    in_scene.yeadon_character.knows_mass = True
    assert bpy.context.window_manager.operator_properties_last("yeadon.attach").mass == 70
    in_scene.yeadon_character.knows_mass = False
    ops.attach()
    figure = active_figure(bpy.context)
    assert figure.mass_properties().com[:2] == pytest.approx((2, 1), abs=0.02)
    assert in_scene.material_slots[0].material.diffuse_color[3] < 0.5

    def colors(solid):
        mesh = tagged_children(figure.armature, "yeadon_fit")[solid].data
        return [mesh.materials[face.material_index].name for face in mesh.polygons]

    assert colors("j3").count("Yeadon fit, on the skin") > 0.9 * len(colors("j3"))
    figure.armature.yeadon.Lj2p += 0.6
    assert colors("j3").count("Yeadon fit, far outside") > 0.3 * len(colors("j3"))

    ops.detach()
    assert list(bpy.data.objects) == [in_scene] == [bpy.context.object]
    assert list(bpy.data.materials) == [skin] == [in_scene.material_slots[0].material]
    assert (in_scene.vertex_groups.keys(), len(in_scene.modifiers)) == (["head"], 0)
    assert in_scene.matrix_world.translation[:] == pytest.approx((2, 1, 0))


def test_a_joints_ring_moves_the_joint(in_scene):
    ops.attach()
    armature = bpy.context.object
    rings, knee = (
        tagged_children(armature, "yeadon_ring"),
        armature.data.bones["shank.L"].head_local.z,
    )
    before = active_figure(bpy.context).body.measurements.values
    rings["Lj3"].location.z = 0.4
    with pytest.raises(RuntimeError, match="too far"):
        ops.measure_rings()
    rings["Lj3"].location.z = 0.04
    ops.measure_rings()
    after = active_figure(bpy.context).body.measurements.values
    assert armature.data.bones["shank.L"].head_local.z == pytest.approx(knee + 0.04, abs=1e-3)
    assert after["Lj3L"] == pytest.approx(before["Lj3L"] - 0.04, abs=1e-3)
    assert after["Lj5L"] == pytest.approx(before["Lj5L"], abs=1e-3)
    ops.measure_rings(reset=True)
    assert active_figure(bpy.context).body.measurements.values == pytest.approx(before, rel=0.01)


def test_a_typed_girth_outlasts_the_move_of_another_ring(in_scene):
    ops.attach()
    armature = bpy.context.object
    typed = 1.1 * active_figure(bpy.context).body.measurements.values["Ls1p"]
    editing.set_values(armature, {"Ls1p": typed})
    tagged_children(armature, "yeadon_ring")["Lj3"].location.z = 0.03
    ops.measure_rings()
    assert active_figure(bpy.context).body.measurements.values["Ls1p"] == pytest.approx(typed)


def test_a_short_scan_asks_for_an_age_and_then_keeps_it(in_scene, capsys):
    in_scene.scale = (0.75,) * 3
    ops.attach()
    assert "Warning: It is taken for an adult" in capsys.readouterr().out
    for given in {"age": 9}, {}:
        ops.attach(**given)
        assert active_figure(bpy.context).body.measurements.age == 9
    assert "give the age" not in capsys.readouterr().out
    ops.measure_rings()
    assert active_figure(bpy.context).body.measurements.age == 9


def test_the_command_line_takes_a_scans_age(sample, cli, tmp_path):
    assert cli("measure", sample("scan.ply"), "--age", 16, "-o", tmp_path / "body.txt")[0] == 0
    assert load_body(tmp_path / "body.txt").measurements.age == 16
