"""Every dialect of BVH becomes the one text that Blender's importer reads correctly."""

import re

import pytest

from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.characters.bvh import checked_bvh

TURNS = "Zrotation Xrotation Yrotation"
PLACES = "Xposition Yposition Zposition"


def bvh(channels=f"CHANNELS 3 {TURNS}", values="4.5 0 0", timing="Frame Time: 0.04"):
    joint = f"JOINT {{}}\n{{{{\nOFFSET 0 -4.5 1\n{channels}\n"
    row = f"1 9.5 3 0 0 0 {values} {values}\n"
    return (
        f"HIERARCHY\nROOT hips\n{{\nOFFSET 0 2 0\nCHANNELS 6 {PLACES} {TURNS}\n"
        + joint.format("upper leg")
        + joint.format("End_joint")
        + f"End Site\n{{\nOFFSET 0 -1 0\n}}\n}}\n}}\n}}\nMOTION\nFrames: 2\n{timing}\n{row}{row}"
    )


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "a.bvh").write_text(text)
        checked, findings = checked_bvh(tmp_path / "a.bvh")
        return checked, " ".join(finding.message for finding in findings)

    return run


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(".", ","),
        lambda text: re.sub(r"(?m)^1 9.*", lambda row: row[0].replace(" ", ", "), text),
        lambda text: text.replace("\n{\n", " { ").replace("\n}", " }"),
        lambda text: text.replace("End Site", "End Toe"),
        lambda text: text.replace("End Site", "EndSite"),
        lambda text: text.replace("rotation", "ROTATION").replace("JOINT", "Joint"),
        lambda text: "# The root joint is offset\n" + text,
        lambda text: text.replace("MOTION\n", ""),
        lambda text: text.replace("Frames: 2\nFrame Time: 0.04", "Frame Time: 0.04\nFrames: 2"),
    ],
)
def test_layouts(read, edit):
    assert read(edit(bvh())) == (read(bvh())[0], "")


def test_channels_are_made_whole(read):
    assert read(bvh("CHANNELS 1 Zrotation", "4.5")) == read(bvh())
    assert read(bvh("", "")) == read(bvh("CHANNELS 0", ""))
    some = read(bvh(f"CHANNELS 4 {TURNS} Xposition", "7 0 0 0.5"))
    assert some == read(bvh(f"CHANNELS 6 {TURNS} {PLACES}", "7 0 0 0.5 -4.5 1"))


def test_positions_that_add_to_the_offsets(read):
    six = f"CHANNELS 6 {PLACES} {TURNS}"
    assert read(bvh(six, "0 0.25 0 7 0 0")) == read(bvh(six, "0 -4.25 1 7 0 0"))


@pytest.mark.parametrize("seconds", ["0", "1.000", "30", ""])
def test_an_unlikely_frame_time_is_replaced_with_a_warning(read, seconds):
    text, told = read(bvh(timing=f"Frame Time: {seconds}"))
    assert ("Frame Time: 0.0333" in text, "plays at 30 fps" in told) == (True, True)


def test_a_bare_skeleton_gets_a_frame_at_rest(read):
    text, told = read(bvh().partition("MOTION")[0])
    assert (text.splitlines()[-1].split()[:4], told) == (["0.0", "2.0", "0.0", "0.0"], "")


def test_a_rare_short_line_repeats_the_frame_before(read):
    whole = bvh().replace("Frames: 2", "Frames: 203")
    rows = whole.splitlines(keepends=True)[-1] * 100
    text, told = read(whole + rows + "1 2 3\n" + rows)
    assert text == read(whole + rows + rows[: len(rows) // 100] + rows)[0]
    assert "has 3 values" in told


def test_spare_values_get_a_warning(read):
    assert "has 14 values, where the skeleton has 12" in read(bvh(values="1 2 3 4"))[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bvh()[:120], "matching braces"),
        (bvh("CHANNELS 3 Zrot Xrot Yrot"), "unknown channel, 'Zrot'"),
        ("Dear reader", "matching braces"),
        (bvh(values="1 -1.#IND 3"), "'-1.#IND', which is not a finite number"),
        (bvh(values="1 nan 3"), "not a finite number"),
        (bvh(values="1 2"), "has 10 values"),
        (bvh(timing=""), "no Frame Time"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(YeadonError, match=cause):
        read(text)
