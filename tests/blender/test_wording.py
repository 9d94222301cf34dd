"""Blender's users are told of fields, and never of command-line flags."""

import ast
import re

import bpy
import pytest

from support.layouts import drawn, panels
from testbed import ROOT
from testbed.animating import tumbling_rig
from testbed.characters import make_armature
from testbed.made_up_trials import recorded, write_c3d, write_mot
from yeadon_addon.blender.workflows.wording import (
    CHARACTER_FIELDS,
    FIELDS,
    TRIAL_FIELDS,
    with_fields,
)

FLAG = re.compile(r"(?<=[ (])--[a-z]")


def texts_in(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def test_every_flag_in_a_message_has_a_field():
    for path in (ROOT / "yeadon_addon").rglob("*.py"):
        parts = {part.removesuffix(".py") for part in path.relative_to(ROOT).parts}
        if parts.isdisjoint({"cli", "headless"}) and FLAG.search(path.read_text(encoding="utf-8")):
            fields = FIELDS if parts.isdisjoint({"markers", "opensim_angles"}) else TRIAL_FIELDS
            for text in texts_in(path):
                assert not FLAG.search(with_fields(text, fields)), path


def labels_in(title):
    """With its properties' names, since a pop-up's layout leaves out the headings of rows."""
    (panel,) = (panel for panel in panels() if panel.bl_label == title)
    below = (p.bl_label for p in panels() if getattr(p, "bl_parent_id", "") == panel.__name__)
    shown = drawn(panel.__name__)
    return " ".join([shown.text, *below, *map(str.title, shown.properties)])


def test_every_field_is_in_the_panel_that_is_named(scene, tmp_path):
    def missing(cited):
        return {(label, title) for label, title in cited if label not in labels_in(title)}

    fields = *FIELDS.values(), *CHARACTER_FIELDS.values(), *TRIAL_FIELDS.values()
    cited = {(label, re.split("under | > ", at)[-1]) for label, at in fields if "under" in at}
    bpy.ops.yeadon.import_trial(filepath=str(write_c3d(tmp_path / "squat.c3d", recorded())))
    not_of_a_rig = missing(cited)
    make_armature().keyframe_insert("location")
    assert not missing(not_of_a_rig)


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("Give --age, --stature or --up.", "Give Age, Stature or Up under Character > Person."),
        ("Set --floor or --mass.", "Set Floor under Analysis > Settings or Weighed under Model."),
        ("Neither a--mass, --massive nor --mass.c3d is one.", None),
    ],
)
def test_lists_of_flags_and_what_only_looks_like_one(message, worded):
    assert with_fields(message) == (worded or message)


def test_a_finding_names_a_field_in_blender_and_a_flag_in_a_command(scene, tmp_path, cli):
    tumbling_rig(12).location.z = -3
    bpy.ops.yeadon.analyze()
    bpy.ops.yeadon.export_analysis(filepath=str(page := tmp_path / "a.html"))
    assert "give Floor under Analysis > Settings" in drawn("YEADON_PT_findings").text
    assert "give Floor under" in page.read_text(encoding="utf-8")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "low.blend"))
    assert "give --floor." in cli("analyze", tmp_path / "low.blend", "-o", page)[2]


def test_a_refused_import_points_to_the_browsers_field(scene, tmp_path):
    write_mot(forces := tmp_path / "forces.mot", recorded().plates)
    with pytest.raises(RuntimeError, match="as Forces in the file browser"):
        bpy.ops.yeadon.import_trial(filepath=str(forces))
