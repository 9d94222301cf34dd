import csv
from itertools import islice

import bpy
import numpy as np
import pytest

from support.layouts import drawn
from testbed.performances import BODY, G, clock, leaning
from testbed.rigs import make_rig
from testbed.subjects import typical_subject
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.data import compat
from yeadon_addon.blender.data.hiding import slice_of_work
from yeadon_addon.blender.data.results import ANALYSES
from yeadon_addon.blender.features.analysis import panels, watching
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.figure.props import make_prop
from yeadon_addon.blender.headless.blend_files import open_blend, save_blend
from yeadon_addon.blender.ui import viewport
from yeadon_addon.blender.ui.overlay import wanted_painters
from yeadon_addon.blender.workflows import analysis as actions
from yeadon_addon.blender.workflows import analysis_refresh
from yeadon_addon.reports.sketching.legend import FORMER, PROBLEM
from yeadon_addon.reports.sketching.sketch import Sketch
from yeadon_addon.steps import finish


@pytest.fixture
def leaner(scene):
    """A rig that leans slowly past its toes, and back, in frames 1 to 97."""
    rig, time = make_rig(typical_subject()), clock(4, 24)
    bake_motion(figure_of(rig, scene), leaning(time, 0.3 * np.sin(np.pi * time / 4) ** 2), "Lean")
    return rig


@pytest.fixture
def analyzed(leaner):
    assert bpy.ops.yeadon.analyze() == {"FINISHED"}
    return leaner


def panel():
    bpy.context.view_layer.update()
    return drawn("YEADON_PT_analysis")


def painted():
    bpy.context.view_layer.update()
    sketch = Sketch()
    panels.paint_overlay(bpy.context, sketch)
    return sketch


def curves_of(rig):
    action = rig.yeadon_analysis.curves.animation_data.action
    return {curve.data_path[2:-2]: curve for curve in compat.action_curves(action)}


def test_the_verdict_is_listed_and_jumped_to(analyzed, scene):
    (verdict,) = ANALYSES.of(analyzed).value.verdicts
    assert f"{verdict.first}-{verdict.last}  {verdict.title}" in drawn("YEADON_PT_findings").texts
    assert "tip forward" not in drawn("YEADON_PT_findings").text
    before = panel().texts
    bpy.ops.yeadon.jump_to_verdict(index=0)
    assert scene.frame_current == pytest.approx(49, abs=2)
    assert "tip forward" in drawn("YEADON_PT_findings").text
    assert panel().texts == before
    assert "Stale" not in panel().text
    with pytest.raises(RuntimeError, match="no problem 1"):
        bpy.ops.yeadon.jump_to_verdict(index=1)


def test_curves_equal_the_exported_table_and_leave_the_action_alone(leaner, tmp_path):
    own_curves = len(compat.action_curves(leaner.animation_data.action))
    bpy.ops.yeadon.analyze()
    counts = len(bpy.data.objects), len(bpy.data.actions)
    bpy.ops.yeadon.analyze()
    assert counts == (len(bpy.data.objects), len(bpy.data.actions))
    assert len(compat.action_curves(leaner.animation_data.action)) == own_curves
    bpy.ops.yeadon.export_analysis(filepath=str(tmp_path / "lean.csv"))
    rows = list(csv.DictReader((tmp_path / "lean.csv").read_text().splitlines()))
    curves = curves_of(leaner)
    assert set(rows[0]) - set(curves) == {"frame", "time", "verdicts"}
    for name, curve in curves.items():
        expected = {int(row["frame"]): float(row[name]) for row in rows if row[name]}
        assert len(expected) == 97 or "_cop_" in name
        assert list(map(curve.evaluate, expected)) == pytest.approx(
            list(expected.values()), rel=1e-6, abs=1e-6
        )
    bpy.ops.yeadon.show_analysis_curves()
    assert leaner.yeadon_analysis.curves.select_get()


def edit_a_far_key(rig, scene):
    compat.action_curves(rig.animation_data.action)[0].keyframe_points[80].co.y += 0.1


EDITS = {
    "a key on another frame": edit_a_far_key,
    "the object's place": lambda rig, scene: setattr(rig, "location", (0, 0, 0.1)),
    "the frame rate": lambda rig, scene: setattr(scene.render, "fps", 30),
    "gravity": lambda rig, scene: setattr(scene, "gravity", (0, 0, -1.6)),
    "a setting": lambda rig, scene: setattr(rig.yeadon_analysis, "friction", 0.1),
    "the mass": lambda rig, scene: setattr(rig.yeadon, "densities", "CHANDLER"),
    "the action": lambda rig, scene: compat.assign_action(rig, rig.animation_data.action.copy()),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_marks_the_result_stale_until_the_next_analysis(analyzed, scene, tmp_path, edit):
    edit(analyzed, scene)
    assert "Stale" in panel().text
    assert "stale" in painted().legend[0][0]
    with pytest.raises(RuntimeError, match="stale"):
        bpy.ops.yeadon.export_analysis(filepath=str(tmp_path / "lean.html"))
    bpy.ops.yeadon.analyze()
    assert "Stale" not in panel().text
    assert "stale" not in analyzed.yeadon_analysis.curves.name


def pause(rig, seconds=0.0):
    """As if the user had stopped editing, after an analysis that took so long."""
    ANALYSES.of(rig).seconds = seconds
    bpy.context.view_layer.update()
    assert watching.after_pause() is None


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(analysis_refresh, "QUICK_SECONDS", 1000.0)


@pytest.mark.parametrize("edit", ["a key on another frame", "the object's place", "gravity"])
def test_a_quick_analysis_refreshes_by_itself(analyzed, scene, patient, edit):
    former, blocks = ANALYSES.of(analyzed).value, {*bpy.data.objects, *bpy.data.actions}
    EDITS[edit](analyzed, scene)
    pause(analyzed)
    assert "Stale" not in panel().text
    assert blocks == {*bpy.data.objects, *bpy.data.actions}  # which undo does not know of
    assert "stale" not in analyzed.yeadon_analysis.curves.name
    refreshed = ANALYSES.of(analyzed).value
    assert refreshed is not former
    curve = curves_of(analyzed)["grf_z"]
    shown = [curve.evaluate(frame) for frame in range(1, 98)]
    bpy.ops.yeadon.analyze()
    assert shown == pytest.approx(ANALYSES.of(analyzed).value.ground.force[:, 2], abs=0.01)


def test_curves_that_an_undo_brings_back_are_redrawn(analyzed, scene, patient):
    holder = analyzed.yeadon_analysis.curves
    curves_of(analyzed)["grf_z"].hide = True
    earlier = holder.animation_data.action.copy()
    scene.gravity.z = -2
    pause(analyzed)
    compat.assign_action(holder, earlier)
    pause(analyzed)
    curve = curves_of(analyzed)["grf_z"]
    assert np.mean(list(map(curve.evaluate, range(1, 98)))) == pytest.approx(
        2 * BODY.mass, rel=0.01
    )
    assert curve.hide


def test_meshes_are_hidden_only_while_a_job_works(analyzed, scene):
    def hidden():
        return {item for item in scene.objects if item.hide_viewport}

    expected = ANALYSES.of(analyzed).value.ground.force
    (solid := analyzed.children[0]).select_set(True)
    steps = actions.analyze_active(bpy.context)
    for _ in range(3):
        with slice_of_work():
            assert len(list(islice(steps, 30))) == 30
            assert solid in hidden()
        bpy.context.view_layer.update()
        assert (hidden(), solid.select_get()) == (set(), True)
    with slice_of_work():
        assert finish(steps).ground.force == pytest.approx(expected)
    with slice_of_work():
        assert (hidden(), solid.select_get()) == (set(), True)


def test_a_refresh_keeps_the_frame_and_all_that_has_no_key_yet(analyzed, scene, patient):
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    scene.collection.objects.link(lamp)
    head = analyzed.pose.bones["head"]
    head['a "dial"'] = 0.0
    head.keyframe_insert(r'["a \"dial\""]')
    lamp.data.keyframe_insert("energy")
    head.keyframe_insert("scale")
    scene.frame_set(30)
    head['a "dial"'], head.scale.y, lamp.data.energy = 0.5, 1.25, 77
    former = ANALYSES.of(analyzed)
    pause(analyzed)
    assert ANALYSES.of(analyzed) is not former
    assert (head['a "dial"'], head.scale.y, lamp.data.energy) == (0.5, 1.25, 77)
    assert scene.frame_current == 30
    former = ANALYSES.of(analyzed)
    pause(analyzed)  # the pose alone is no reason to analyze
    assert (ANALYSES.of(analyzed) is former, head.scale.y) == (True, 1.25)


def test_a_slow_analysis_stays_stale_with_its_path_and_problems_in_gray(analyzed, scene):
    (verdict,) = ANALYSES.of(analyzed).value.verdicts
    band = panels.timeline_strips(bpy.context)[0]
    assert (band.color, band.spans.tolist()) == (PROBLEM, [[verdict.first, verdict.last]])
    edit_a_far_key(analyzed, scene)
    pause(analyzed, seconds=60)
    assert "Stale" in panel().text
    assert [strip.color for strip in panels.timeline_strips(bpy.context)] == [FORMER]
    (path,) = (shape.points for shape in painted().shapes if shape.color == FORMER)
    assert path[:, 0] == pytest.approx(ANALYSES.of(analyzed).value.kinetics.com[:48])
    assert not scene.timeline_markers


def test_a_refresh_waits_for_edit_mode_and_survives_a_refusal(analyzed, scene, patient):
    edit_a_far_key(analyzed, scene)
    bpy.ops.object.mode_set(mode="EDIT")
    assert watching.after_pause() > 0
    bpy.ops.object.mode_set(mode="OBJECT")
    analyzed.data.pose_position = "REST"
    pause(analyzed)
    assert "Stale" in panel().text


def test_no_color_of_the_overlay_has_two_meanings(analyzed, scene):
    analyzed.yeadon_analysis.strength = 0.2
    bpy.ops.yeadon.analyze()
    bpy.context.view_layer.yeadon_verify.color_by = "SEGMENT"
    for page, heading in ("MOTION", "Frame"), ("VERIFY", "Segments"):
        bpy.context.window_manager.yeadon_page = page
        for frame in 1, 30, 49:
            scene.frame_set(frame)
            sketch = viewport.painted(bpy.context, wanted_painters(bpy.context))
            (title, _), *rows = sketch.legend
            colors = [color for _, color in rows]
            assert title.startswith(heading)
            assert len(colors) == len(set(colors))
            assert {tuple(shape.color[:3]) for shape in sketch.shapes} <= set(colors)


def test_an_edit_hidden_by_a_change_of_frame_is_not_exported(analyzed, scene, tmp_path):
    edit_a_far_key(analyzed, scene)
    scene.frame_set(2)
    with pytest.raises(RuntimeError, match="stale"):
        bpy.ops.yeadon.export_analysis(filepath=str(tmp_path / "lean.csv"))


def test_the_action_of_a_constraints_target_counts_but_a_strangers_does_not(leaner, scene):
    target, stranger = (bpy.data.objects.new(name, None) for name in ("Target", "Stranger"))
    for empty in target, stranger:
        scene.collection.objects.link(empty)
        empty.keyframe_insert("location", frame=1)
    leaner.constraints.new("COPY_LOCATION").target = target
    bpy.ops.yeadon.analyze()
    stranger.keyframe_insert("location", frame=50)
    leaner.yeadon_analysis.show_force = False
    scene.frame_set(20)
    assert "Stale" not in panel().text
    target.keyframe_insert("location", frame=50)
    assert "Stale" in panel().text
    assert leaner.yeadon_analysis.curves.name.endswith("(stale)")


def test_the_overlay_follows_the_frame_and_its_switches(analyzed, scene):
    scene.frame_set(49)
    sketch, analysis = painted(), ANALYSES.of(analyzed).value
    assert sketch.legend[0][0].startswith("Frame 49: Off balance")
    dots = np.concatenate([shape.points[:, 0] for shape in sketch.shapes if shape.kind == "DOTS"])
    for point in analysis.kinetics.com[48], (*analysis.ground.zmp[48], 0):
        assert np.abs(dots - point).max(axis=1).min() < 1e-9
    analyzed.yeadon_analysis.show_support = False
    assert not any(shape.kind == "TRIS" for shape in painted().shapes)
    analyzed.yeadon_analysis.show_overlay = False
    assert not painted().shapes


def test_the_overlay_judges_a_pose_without_any_animation(rig):
    rig.yeadon_analysis.show_overlay = True
    assert painted().legend[0][0].startswith("Held still: balanced")
    rig.rotation_euler.x = 0.3
    assert painted().legend[0][0].startswith("Held still: off balance")
    rig.location.z = 1
    assert "nothing bears" in painted().legend[0][0]
    with pytest.raises(RuntimeError, match="has no animation"):
        bpy.ops.yeadon.analyze()


def test_cancelling_changes_nothing(leaner, scene):
    scene.frame_set(5)
    objects, steps = len(bpy.data.objects), actions.analyze_active(bpy.context)
    assert [next(steps) for _ in range(20)][-1] == pytest.approx(0.2, abs=0.02)
    steps.close()
    assert (scene.frame_current, len(bpy.data.objects), ANALYSES.of(leaner)) == (5, objects, None)


@pytest.mark.parametrize(("stored", "meant"), [(9.81, 9.81), (981, 9.81), (162, 1.62)])
def test_gravity_in_a_scene_of_centimeters(scene, stored, meant):
    scene.unit_settings.scale_length, scene.gravity.z = 0.01, -stored
    rig = make_rig(BODY.measurements)
    assert actions.settings_of(rig, scene).gravity == pytest.approx((0, 0, -meant))


def test_settings_are_saved_and_reach_the_command_line(leaner, scene, tmp_path, cli):
    scene.gravity = 0, 0, -G / 2
    fields = leaner.yeadon_analysis
    fields.use_frames, fields.frame_start, fields.frame_end = True, 3, 20
    scene.frame_set(4)
    bpy.ops.yeadon.add_contact()
    fields.contacts[0].touching = False
    assert "yeadon.remove_contact" in panel().operators
    bpy.ops.yeadon.analyze()
    save_blend(tmp_path / "lean.blend")

    status, _, _ = cli("analyze", tmp_path / "lean.blend", "-o", tmp_path / "lean.csv")

    rows = list(csv.DictReader((tmp_path / "lean.csv").read_text().splitlines()))
    assert (status, rows[0]["frame"], rows[-1]["frame"]) == (0, "3", "20")
    assert [row["frame"] for row in rows if row["foot_l_contact"] == "0"] == [
        str(frame) for frame in range(4, 15)
    ]
    assert float(rows[5]["grf_z"]) == pytest.approx(BODY.mass * G / 2, rel=0.01)
    reopened = open_blend(tmp_path / "lean.blend").view_layer.objects.active
    assert ANALYSES.of(reopened) is None
    assert "grf_z" in curves_of(reopened)


def test_sampling_leaves_meshes_as_they_were_and_still_follows_them(leaner, scene):
    bpy.ops.mesh.primitive_plane_add()
    lift = bpy.context.object
    for frame, height in (1, 0.0), (97, 2.0):
        lift.location.z = height
        lift.keyframe_insert("location", frame=frame)
    leaner.parent = lift
    bpy.context.view_layer.objects.active = leaner
    hidden = leaner.children[0]
    hidden.hide_viewport = True
    bpy.ops.yeadon.analyze()
    heights = ANALYSES.of(leaner).value.kinetics.com[:, 2]
    assert heights[-1] - heights[0] == pytest.approx(2, abs=1e-5)
    assert lift.select_get()
    assert [item for item in scene.objects if item.hide_viewport] == [hidden]


def test_a_prop_counts_with_its_mass(leaner):
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0, 0.2, 1.2))
    make_prop(bpy.context, figure_of(leaner, bpy.context.scene), bpy.context.object, 12.0)
    bpy.context.view_layer.objects.active = leaner
    bpy.ops.yeadon.analyze()
    force = ANALYSES.of(leaner).value.ground.force[:, 2].mean()
    assert force == pytest.approx((BODY.mass + 12) * 9.81, rel=1e-3)
    assert "L5/S1" in drawn("YEADON_PT_findings").text


@pytest.mark.parametrize("steers", [False, True])
def test_sampling_follows_a_spare_bone_only_if_it_steers_and_unmutes_it(leaner, scene, steers):
    bpy.ops.object.mode_set(mode="EDIT")
    leaner.data.edit_bones.new("spare").tail = 0, 1, 0
    bpy.ops.object.mode_set(mode="OBJECT")
    for frame, height in (1, 1.0), (97, 3.0):
        leaner.pose.bones["spare"].location.z = height
        leaner.keyframe_insert('pose.bones["spare"].location', frame=frame)
    if steers:
        follow = leaner.pose.bones["pelvis"].constraints.new("COPY_LOCATION")
        follow.target, follow.subtarget = leaner, "spare"
    bpy.ops.yeadon.analyze()
    heights = ANALYSES.of(leaner).value.kinetics.com[:, 2]
    assert heights[-1] - heights[0] == pytest.approx(2 * steers, abs=1e-5)
    sample_motion(figure_of(leaner, scene), scene, 1, 97)
    assert "Stale" not in panel().text
    assert not any(curve.mute for curve in compat.action_curves(leaner.animation_data.action))
