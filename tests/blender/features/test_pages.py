"""What each page opens on, and that its buttons keep their place."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from support.layouts import drawn, panels
from testbed.characters import make_armature
from testbed.made_up_trials import recorded, write_c3d
from testbed.skeletons import humanoid
from yeadon_addon.blender.features.markers import fitting
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.ui.panels import show_page
from yeadon_addon.errors import Finding, Severity

ops = bpy.ops.yeadon
TOOLS = {
    "analysis": "analyze",
    "repair": "make_physical",
    "flight": "preview_flight",
    "ragdoll": "simulate_fall",
    "lift": "predict_lift",
    "markers": "import_trial",
}


def top_panels():
    """Those of the open page, below the one that every page has."""
    return [p for p in panels() if not getattr(p, "bl_parent_id", "") and p.poll(bpy.context)][1:]


def test_each_tool_opens_alone_and_on_its_main_button(rig):
    for tool, action in TOOLS.items():
        assert drawn(f"YEADON_PT_{tool}").operators[0] == f"yeadon.{action}"
        opened = [p for p in top_panels() if "DEFAULT_CLOSED" not in getattr(p, "bl_options", ())]
        assert [panel.__name__ for panel in opened] == [f"YEADON_PT_{tool}"]


@pytest.mark.parametrize("tool", ["analysis", "repair", "flight", "ragdoll"])
def test_a_result_only_adds_to_the_end_of_its_panel(scene, rig, tool):
    scene.frame_end = 8
    for frame in 1, 8:
        rig.location.x = frame / 1000
        rig.keyframe_insert("location", frame=frame)
    rig.yeadon_flight.mode, rig.yeadon_flight.landing = "SIMULATE", 8
    before = drawn(f"YEADON_PT_{tool}")
    getattr(ops, TOOLS[tool])()
    after = drawn(f"YEADON_PT_{tool}")
    kept = [text.removesuffix(" from Frame 1") for text in after.texts[: len(before.texts)]]
    assert kept == [text.removesuffix(" from Frame 1") for text in before.texts]
    assert len(after.texts) > len(before.texts) or top_panels()[-1].bl_label == "Findings"


def test_a_character_is_part_of_the_first_panel_which_blender_cannot_reorder(scene):
    bpy.context.window_manager.yeadon_page = "BODY"
    assert "yeadon.import_character" in drawn("YEADON_PT_body").operators
    make_armature()
    assert "yeadon.attach" in drawn("YEADON_PT_body").operators


def test_the_lifts_buttons_stay_whether_a_lifter_or_the_box_is_active(rig):
    show_page(bpy.context, "MOTION", "LIFT")
    above = drawn("YEADON_PT_body").texts[1:]
    bpy.context.view_layer.objects.active = None
    assert drawn("YEADON_PT_body").texts[1:] == above


def test_what_attaching_guessed_stays_on_the_page_until_detached(scene):
    make_armature(humanoid().skeleton().scaled(0.7))
    ops.attach()
    assert "give the age (Age under Character > Person)" in drawn("YEADON_PT_character_notes").text
    assert top_panels()[-1].bl_label == "Notes"
    ops.detach()
    assert "Notes" not in [panel.bl_label for panel in top_panels()]


def test_an_imported_trial_opens_its_page_with_findings_of_any_length(scene, tmp_path):
    ops.import_trial(filepath=str(write_c3d(tmp_path / "squat.c3d", recorded())))
    assert [panel.bl_label for panel in top_panels()] == ["Markers"]
    findings = [Finding(Severity.NOTE, "Last"), Finding(Severity.WARNING, "Lost:\nLKNE: 3 frames")]
    fitting._reported(scene.yeadon_trial, findings)
    assert drawn("YEADON_PT_trial_report").texts == ["Lost:", "LKNE: 3 frames", "Last"]


def test_a_trials_person_and_up_axis_can_be_chosen_in_the_panel(scene, tmp_path):
    one = recorded()
    labels = tuple(f"{name}:{label}" for name in ("Ann", "Bob") for label in one.labels)
    two = replace(one, labels=labels, points=np.hstack([one.points, one.points + (2, 0, 0)]))
    ops.import_trial(filepath=str(write_c3d(tmp_path / "two.c3d", two)), use_forces=False, mass=61)
    assert "(Subject under Markers > Person and Forces)" in drawn("YEADON_PT_markers").text
    x, _, z = active_figure(bpy.context).mass_properties().com
    scene.yeadon_trial.subject = "Bob"
    ops.fit_trial()
    assert active_figure(bpy.context).mass_properties().com[0] == pytest.approx(x + 2, abs=0.01)
    scene.yeadon_trial.up = "-Z"
    ops.fit_trial()
    assert active_figure(bpy.context).mass_properties().com[2] == pytest.approx(-z, abs=0.02)
