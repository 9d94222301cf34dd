"""A laboratory's trial in the commands, and in Blender."""

import subprocess
import sys
from dataclasses import replace

import bpy
import numpy as np
import pytest

from support.engines import load
from support.layouts import drawn
from testbed import ROOT
from testbed.engines.catalog import ENGINES
from testbed.made_up_trials import BODY, recorded, write_c3d, write_mot, write_trc
from yeadon_addon import export_body
from yeadon_addon.blender.data.results import ANALYSES
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.figure.kinds import update_figure
from yeadon_addon.formats.marker_sets import shipped_set
from yeadon_addon.formats.motions.opensim_tables import read_storage
from yeadon_addon.formats.motions.trials import load_trial

CAPTURE = recorded()
FOREIGN = replace(CAPTURE, labels=tuple(f"Punkt {label[::-1]}" for label in CAPTURE.labels))
PLACES = shipped_set("plug_in_gait").places


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.fixture
def trial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_c3d(tmp_path / "squat.c3d", CAPTURE)


def test_c3d_trc_and_a_saved_rig_give_one_result_on_the_files_clock(cli, trial, tmp_path, scene):
    write_trc(tmp_path / "squat.trc", CAPTURE)
    write_mot(tmp_path / "forces.mot", CAPTURE.plates)
    assert cli("analyze", trial, "-o", "a.csv")[0] == 0
    assert cli("analyze", "squat.trc", "--forces", "forces.mot", "-o", "b.csv")[0] == 0
    assert cli("attach", trial, "-o", "squat.blend")[0] == 0
    assert cli("analyze", "squat.blend", "-o", "c.csv")[0] == 0
    first, *others = map(table, ("a.csv", "b.csv", "c.csv"))
    assert (first["frame"][0], first["time"][0]) == (31, 0.5)
    assert first["foot_l_force_z"][5:-5] == pytest.approx(CAPTURE.plates[0].force[5:-5, 2], abs=1)
    for other in others:
        for column in "time", "knee_flexion_l_torque", "measured_z", "residual_moment_x":
            assert other[column] == pytest.approx(first[column], abs=0.1)


def test_forces_none_and_a_part_of_the_frames(cli, trial):
    options = "--forces", "none", "--mass", "61", "--frames", "61:90"
    assert cli("analyze", trial, *options, "-o", "a.csv")[0] == 0
    result = table("a.csv")
    assert "measured_z" not in result.dtype.names
    assert (result["time"][0], len(result)) == (1, 30)
    newton = sum(plate.force[30:60, 2] for plate in CAPTURE.plates)
    assert result["contact_z"][3:-3] == pytest.approx(newton[3:-3], abs=25)


def test_the_page_is_written_without_blender(trial):
    code = "import sys; sys.modules['bpy'] = None; from yeadon_addon.cli import run; run()"
    arguments = "analyze", trial, "-o", trial.with_suffix(".html")
    subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT, check=True)
    page = trial.with_suffix(".html").read_text(encoding="utf-8")
    for words in "Left, measured", "Right, estimated", "Residual moment at the pelvis", "cm RMS":
        assert words in page


def test_an_unknown_set_is_named_and_then_mapped_by_a_file(cli, trial, tmp_path):
    write_c3d(trial, FOREIGN)
    status, _, errors = cli("analyze", trial, "-o", "a.csv")
    assert status == 2
    assert "Punkt DHFL" in errors
    rows = (f"Punkt {label[::-1]} = {PLACES[label]}\n" for label in CAPTURE.labels[1:])
    (tmp_path / "map.txt").write_text("".join(rows))
    status, _, notes = cli("analyze", trial, "--mapping", "map.txt", "-o", "a.csv")
    assert status == 0
    assert "left out (--mapping): Punkt DHFL." in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("squat.c3d", "--fps", "30"), "--fps cannot be used with markers"),
        (("squat.c3d", "--scale", "0"), "--scale cannot be used with markers"),
        (("walk.bvh", "--forces", "none"), "--forces cannot be used with a file without markers"),
        (("squat.c3d", "--body", "male", "--sex", "male"), "either --body"),
        (("squat.c3d", "--forces", "lost.mot"), "Cannot read lost.mot"),
        (("squat.c3d", "--mass", "-3"), "mass"),
    ],
)
def test_arguments_that_cannot_apply_are_refused(cli, trial, arguments, cause):
    status, _, errors = cli("analyze", *arguments, "-o", "a.csv")
    assert status == 2
    assert cause in errors


@pytest.mark.engines
def test_opensims_inverse_kinematics_gives_our_angles_on_our_model(cli, trial, tmp_path):
    markers = write_trc(tmp_path / "squat.trc", CAPTURE)
    assert cli("export", markers, "--mass", "61", "--motion", "-o", "human.osim")[0] == 0
    engine = load(ENGINES["opensim"], None, tmp_path)
    theirs, _, error = engine.call("inverse_kinematics", "human.osim", "squat.trc")
    ours = read_storage(tmp_path / "human.mot")
    assert ours.times[0] == 0.5
    assert error < 0.003
    for name, values in ours.columns:
        if name.startswith(("pelvis", "hip", "knee", "ankle", "elbow_flexion")):
            assert values == pytest.approx(theirs[name], abs=0.003 if "_t" in name else 1.5), name


def test_any_osim_model_has_the_standard_markers(tmp_path):
    export_body(BODY, tmp_path / "human.osim")
    assert '<Marker name="RASI">' in (tmp_path / "human.osim").read_text()


def test_the_importer_shows_markers_beside_the_solids(scene, trial):
    points = CAPTURE.points.copy()
    points[20:50, CAPTURE.labels.index("LKNE")] = np.nan
    write_c3d(trial, replace(CAPTURE, points=points))
    scene.unit_settings.scale_length = 0.01
    bpy.ops.yeadon.import_trial(filepath=str(trial))
    assert (scene.frame_start, scene.frame_end, scene.render.fps) == (31, 121, 60)
    scene.frame_set(61)
    right = scene.objects["RKNE"].location
    assert right[:] == pytest.approx(100 * points[30, CAPTURE.labels.index("RKNE")], abs=0.01)
    rig = scene.yeadon_trial.rig
    knee = next(b for b in rig.pose.bones if b.bone.get("yeadon_segment") == "shank_r").head
    assert (knee - right).length == pytest.approx(6, abs=1)
    assert scene.objects["LKNE"].scale.length == 0


def test_a_trial_takes_the_body_of_a_rig_in_the_scene(scene, trial):
    bpy.ops.yeadon.add_rig(preset="female")
    person = bpy.context.object
    person.name = "Subject 7"
    person.yeadon.Lj2p *= 1.1
    assert "Import Trial for This Body" in drawn("YEADON_PT_markers").texts
    bpy.ops.yeadon.import_trial(filepath=str(trial), body="Subject 7")
    fitted = scene.yeadon_trial.rig
    assert fitted != person
    assert fitted.yeadon.Lj2p == pytest.approx(person.yeadon.Lj2p)
    assert fitted["yeadon_total_mass"] == pytest.approx(person["yeadon_total_mass"])


def test_an_unknown_set_is_mapped_in_the_panel(scene, trial, cli):
    bpy.ops.yeadon.import_trial(filepath=str(write_c3d(trial, FOREIGN)))
    fields = scene.yeadon_trial
    assert fields.rig is None
    assert "No known marker" in " ".join(drawn("YEADON_PT_markers").texts)
    for label in CAPTURE.labels:
        fields.markers[f"Punkt {label[::-1]}"].place = PLACES[label]
    bpy.ops.yeadon.fit_trial()
    count, fields.mass = len(bpy.data.objects), 64
    bpy.ops.yeadon.fit_trial()
    assert len(bpy.data.objects) == count
    assert fields.rig["yeadon_total_mass"] == pytest.approx(64)
    bpy.ops.yeadon.save_marker_map(filepath=str(trial.with_name("map.txt")))
    assert cli("analyze", trial, "--mapping", "map.txt", "-o", "a.csv")[0] == 0


def test_fitting_again_keeps_what_the_user_put_among_the_markers(scene, trial):
    bpy.ops.yeadon.import_trial(filepath=str(trial))
    markers = scene.objects["RKNE"].users_collection[0]
    markers.objects.link(bpy.data.objects.new("Stool", bpy.data.meshes.new("Stool")))
    markers.children.link(lights := bpy.data.collections.new("Lights"))
    lights.objects.link(bpy.data.objects.new("Lamp", None))
    before = set(scene.objects.keys())
    bpy.ops.yeadon.fit_trial()
    assert set(scene.objects.keys()) == before


def test_forces_are_not_used_under_a_rig_that_was_moved(scene, trial, cli):
    bpy.ops.yeadon.import_trial(filepath=str(trial))
    scene.yeadon_trial.rig.location.x += 1
    bpy.ops.wm.save_as_mainfile(filepath=str(trial.with_suffix(".blend")))
    _, _, warnings = cli("analyze", "squat.blend", "-o", "a.csv")
    assert "The measured forces are not used" in warnings
    assert "measured_z" not in table("a.csv").dtype.names


@pytest.mark.parametrize("moment_unit", [None, "Nmm"])
def test_a_wrong_unit_is_mended_in_the_plates_too(trial, moment_unit):
    write_c3d(trial, CAPTURE, unit="m", moment_unit=moment_unit)
    measured = load_trial(trial, body=BODY).recording.forces
    assert measured.pressure_centers(1)[:, 0] == pytest.approx(CAPTURE.plates[0].point, abs=1e-3)


@pytest.mark.parametrize("delay", [0, 20, 200])
def test_forces_go_with_their_action_into_a_strip(scene, trial, delay):
    bpy.ops.yeadon.import_trial(filepath=str(trial))
    rig = scene.yeadon_trial.rig
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("Squat", 31 + delay, animation.action)
    animation.action = None
    scene.frame_start, scene.frame_end = 31 + delay, 121 + delay
    bpy.ops.yeadon.analyze()
    analysis = ANALYSES.of(rig).value
    is_told = any("forces are not used" in finding.message for finding in analysis.findings)
    assert (analysis.comparison is None, is_told) == (delay > 0, delay > 0)


def test_fitting_again_keeps_the_rigs_own_choices_and_tells_what_it_turns_off(scene, trial):
    bpy.ops.yeadon.import_trial(filepath=str(trial))
    rig = scene.yeadon_trial.rig
    first = stored_definition(rig)
    options = replace(first.options, segments=20)
    update_figure(
        bpy.context, rig, replace(first, options=options, resolution=12, joint_limits=True)
    )
    bpy.ops.yeadon.fit_trial()
    again = stored_definition(rig)
    assert (again.options, again.resolution) == (options, 12)
    assert "Joint Limits is now off" in drawn("YEADON_PT_markers").text
