import re

import numpy as np
import pytest

from support.fuzzing import fuzz, mutations
from testbed.animating import tumbling
from testbed.subjects import random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.subject import subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.models.registry import FORMATS
from yeadon_addon.formats.motions.trajectories import read_trajectory
from yeadon_addon.formats.motions.trajectory_export import plan_motion_export
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.simulation.options import ExportOptions

BODY = build_body(random_subject(3))
MOTION = tumbling(BODY, 25)


def table(name="urdf", motion=MOTION, body=BODY, **options):
    """The file's name and text."""
    path = f"human{FORMATS[name].extension}"
    export = plan_motion_export(subject_of(body), path, ExportOptions(name, **options), motion)
    return export.files[-1].name, list(export.contents.values())[-1]


CSV = table()[1]


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="fall.csv", body=BODY, rate=24, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_trajectory(tmp_path / name, subject_of(body), rate, **options)

    return read_text


def assert_is(trajectory, links=MOTION.links, tolerance=1e-6):
    np.testing.assert_allclose(trajectory.links.matrix, links.matrix, atol=tolerance)


def with_columns(change):
    columns = list(zip(*(line.split(",") for line in CSV.splitlines()), strict=True))
    return "\n".join(map(",".join, zip(*change(columns), strict=True)))


def in_degrees(columns, suffix):
    return columns[:8] + [
        (name + suffix, *(str(np.degrees(float(v))) for v in values))
        for name, *values in columns[8:]
    ]


@pytest.mark.parametrize("joints", ["auto", "ball", "hinge"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_export_reads_back_without_being_told_its_format(read, name, joints):
    file, text = table(name, joints=joints)
    trajectory = read(text, file)
    assert_is(trajectory)
    assert (trajectory.format.name, trajectory.findings) == (name, ())


def test_a_chosen_format_settles_the_axes(read):
    assert_is(read(table("gltf")[1], format_name="gltf"))


FORMS = {
    "numpy's header": "# " + CSV,
    "numpy's spaces": "# " + CSV.replace(",", " "),
    "european": CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "title and footer": f"Fall 3, take 2\n\n{CSV}\nEnd of file\n",
    "capitals": CSV.upper(),
    "a repeated row": CSV + CSV.splitlines()[-1],
    "reordered": with_columns(lambda columns: columns[::-1]),
    "an index": with_columns(lambda columns: [("", *map(str, range(25))), *columns]),
    "units in names": with_columns(lambda columns: in_degrees(columns, " (deg)")),
    "degrees": "inDegrees=yes\n" + with_columns(lambda columns: in_degrees(columns, "")),
    "late milliseconds": with_columns(
        lambda c: [("Time [ms]", *(str(5000 + i * 1000 / 24) for i in range(25))), *c[1:]]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_as_people_save_it(read, form):
    assert_is(read(FORMS[form]))


def test_frames_between_rows_turn_the_short_way(read):
    fine = tumbling(BODY, 385)
    header, *rows = table("biomod", Motion(fine.links[::2], 24))[1].splitlines()
    values = np.array([row.split(",") for row in rows], dtype=float)
    values[:, 4:] = (values[:, 4:] + np.pi) % (2 * np.pi) - np.pi
    wrapped = "\n".join([header, *(",".join(map(str, row)) for row in values)])
    assert_is(read(wrapped, rate=48), fine.links, 1e-3)


def test_a_fixed_base_stays_where_it_is(read):
    pelvis = MOTION.links[5, 0]
    trajectory = read(table(base="fixed")[1], present=MOTION.links[5])
    assert_is(trajectory, pelvis @ MOTION.links[:, :1].inverse() @ MOTION.links)
    assert "The pelvis has no columns" in str(trajectory.findings[0])


def test_another_segmentation_is_named(read):
    finer, coarser = (build_body(random_subject(3), BodyOptions(count)) for count in (20, 11))
    assert "no columns: knuckles_l, knuckles_r, ball_l" in str(read(CSV, body=finer).findings[0])
    assert "'neck_flexion'" in str(read(CSV, body=coarser).findings[0])


def with_cell(row, column, text):
    rows = [line.split(",") for line in CSV.splitlines()]
    rows[row][column] = text
    return "\n".join(map(",".join, rows))


REFUSED = {
    "does not name its columns": CSV.partition("\n")[2],
    "no column named time": with_cell(0, 0, "frame"),
    "more than one column named pelvis_tx": with_cell(0, 2, "pelvis_tx"),
    "no rows of numbers": CSV.partition("\n")[0],
    "has 'nan' for pelvis_tz": with_cell(3, 3, "nan"),
    "Line 26 of": CSV[:-40],
    "only 45 columns are named": with_cell(3, 3, "1,5"),
    "the time goes back from 0.125 to 0 s": with_cell(5, 0, "0"),
    "are no rotation at 0 s": with_cell(1, 4, "0"),
    "lacks the columns pelvis_qz": with_cell(0, 7, "other"),
    "lacks the columns lumbar_flexion": with_cell(0, 8, "other"),
    "is in 'kg'": with_cell(0, 8, "lumbar_flexion (kg)"),
    "too large for radians": with_columns(lambda columns: in_degrees(columns, "")),
    "limit of 200,000 frames": with_cell(25, 0, "9000"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_cause(read, message):
    with pytest.raises(YeadonError, match=re.escape(message)):
        read(REFUSED[message])


@pytest.mark.parametrize("name", ["mjcf", "osim"])
def test_damaged_files_give_a_finite_motion_or_our_error(name, tmp_path):
    def check(path):
        assert np.isfinite(read_trajectory(path, subject_of(BODY), 1).links.matrix).all()

    file, text = table(name, MOTION.between(1, 3))
    assert 0 < fuzz(check, tmp_path / file, mutations(text.encode(), 120)) < 120
