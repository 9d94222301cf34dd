"""However a subject is saved, it reads the same; whatever is wrong is named with its line."""

import json

import numpy as np
import pytest
import yeadon

from support.sheets import save_csv, save_xlsx
from testbed.subjects import subject_from_yaml, typical_subject
from yeadon_addon.errors import Severity, YeadonError, has_errors
from yeadon_addon.formats.measurements import (
    read_measurements,
    read_subjects,
    read_with_extras,
    write_measurements,
)

SUBJECT = typical_subject(Ls0p=1.025, Lb4p=0.165)
CM = {name: round(100 * value, 6) for name, value in SUBJECT.values.items()}
PAIRS = [list(pair) for pair in CM.items()]
FACTOR = "measurementconversionfactor"


def lines(pattern="{}: {}", values=CM, scale=1):
    return "".join(pattern.format(name, v * scale) + "\n" for name, v in values.items())


def read(tmp_path, text, **options):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    return read_measurements(tmp_path / "a.txt", **options)


def assert_is_subject(reading, mass=None):
    assert [f for f in reading.findings if f.severity is not Severity.NOTE] == []
    np.testing.assert_allclose(reading.measurements.as_array(), SUBJECT.as_array(), rtol=1e-12)
    assert reading.measurements.mass == pytest.approx(mass)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        *((name, name) for name in ("female1", "female1_corrected", "male1", "male4")),
        ("male1_written_in_metres",) * 2,
        ("male4_equals", "male4"),
        ("male1_iseg_input", "male1_written_in_metres"),
    ],
)
def test_real_files_agree_with_a_yaml_parser(measurement_files, name, twin):
    reading = read_measurements(measurement_files / f"{name}.txt")
    expected = subject_from_yaml(measurement_files / f"{twin}.txt")
    assert reading.measurements.values == pytest.approx(expected.values, rel=1e-12)
    assert (reading.measurements.mass, reading.measurements.name) == (expected.mass, name)
    assert not has_errors(reading.findings)


def test_iseg_input_from_the_yeadon_package_keeps_sides_and_mass(tmp_path):
    human = yeadon.Human(str(write_measurements(SUBJECT, tmp_path / "a.txt")), symmetric=False)
    human.meas_mass = 70.5  # set afterward: scaling would change the package's shared densities
    human.write_meas_for_ISEG(tmp_path / "iseg.txt")
    assert_is_subject(read_measurements(tmp_path / "iseg.txt"), 70.5)
    short = read(tmp_path, (tmp_path / "iseg.txt").read_text().replace("1025.0,", ""))
    assert (short.findings[0].line, short.findings[0].severity) == (2, Severity.ERROR)


TEXTS = {
    "factor last": lines(scale=10) + f"{FACTOR}: 1e-3",
    "equals and case": f"{FACTOR.upper()} = .01\n" + lines("{} = {}").lower(),
    "title and comments": "Study 4\nDate: 2024-01-05\n\nUnit: cm\n" + lines("{}:\t{} # x: 3\n"),
    "decimal commas": f"{FACTOR}: 0,01\n" + lines().replace(".", ","),
    "units after values": lines("{}: {} in", scale=1 / 2.54),
    "own unit before the file's": f"{FACTOR}: 1\n" + lines("{}: {}cm"),
    "units in names": lines("{} (mm): {}", scale=10),
    "thousands": "unit: mm\n" + lines("{}: {:,.0f}", scale=10),
    "exponents": "unit: mm\n" + lines("{}: {:.3E}", scale=10),
    "same value twice": "unit: cm\nLs0p: 1025 mm\n" + lines(),
    "not weighed": "unit: cm\ntotalmass: -1\n" + lines(),
    "spaces": "unit cm\n" + lines("{} {}"),
    "semicolons": "Messung\n\nName;Wert [cm]\n" + lines("{};{}").replace(".", ","),
    "tabs without a header": lines("{}\t{} cm\t# taken twice"),
    "flat json": json.dumps({FACTOR: 0.01, **CM}),
    "grouped json": json.dumps({"date": "May", "values": CM, "units": "cm"}),
    "json records": json.dumps([{"name": n, "value": v, "unit": "cm"} for n, v in PAIRS]),
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_as_people_save_it(tmp_path, text):
    reading = read(tmp_path, text)
    assert_is_subject(reading)
    assert reading.findings == ()


TABLES = {
    "down": [["name", "value"], [FACTOR, 0.01], ["totalmass", 70], *PAIRS],
    "down, no header": [["Subject", "Ann"], ["Unit", "cm"], ["Weight (g)", 70_000], *PAIRS],
    "down, titled": [["Study 4"], [], ["Measure", "Value (cm)"], *PAIRS, ["mass", 70]],
    "down, unit column": [
        ["No.", "Unit", "Value", "Name"],
        *([i, "cm", v, n] for i, (n, v) in enumerate(PAIRS)),
        [96, "lb", 70 / 0.45359237, "Mass"],
    ],
    "down, offset": [
        [],
        *([None, n, "remark", f"{v} cm"] for n, v in PAIRS),
        [None, "mass", None, 70],
    ],
    "across": [["id", "totalmass", *CM, FACTOR], ["S1", 70, *CM.values(), 0.01]],
    "across, titled": [["Unit: cm"], [], ["mass (kg)", *CM], [70, *CM.values()], ["Mean", 1]],
    "across, unit row": [["weight", *CM], ["kg", *["cm"] * 95], [70, *CM.values()]],
    "across, units in header": [["MASS", *(f"{n.upper()} [cm]" for n in CM)], [70, *CM.values()]],
}


@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_tables_as_people_save_them(tmp_path, rows):
    commas = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in rows]
    for path in (
        save_csv(tmp_path / "a.csv", rows),
        save_csv(tmp_path / "b.csv", commas, ";", "cp1252"),
        save_csv(tmp_path / "c.txt", commas, "\t", "utf-16"),
        save_xlsx(tmp_path / "d.xlsx", notes=[["Taken in", 2024]], data=rows),
    ):
        reading = read_measurements(path)
        assert_is_subject(reading, 70)
        assert reading.findings == ()


@pytest.mark.parametrize(
    ("scale", "unit"), [(0.01, "meters"), (1, "centimeters"), (10, "millimeters")]
)
def test_the_only_unit_that_makes_a_human_is_inferred_and_said(tmp_path, scale, unit):
    reading = read(tmp_path, lines(scale=scale))
    assert_is_subject(reading)
    assert f"read as {unit}" in reading.findings[0].message


def test_an_adult_in_inches_could_be_an_infant_unless_weighed(tmp_path):
    inches = lines(scale=1 / 2.54)
    (doubt,) = read(tmp_path, inches).findings
    assert doubt.severity is Severity.ERROR
    assert "centimeters" in doubt.message
    assert "inches" in doubt.message
    assert_is_subject(read(tmp_path, inches + "totalmass: 70"), 70)
    assert "none makes a human" in read(tmp_path, lines(scale=1000)).findings[0].message


def test_every_problem_is_named_at_once_with_its_line(tmp_path):
    changes = {"Ls1p": "abc", "Ls2p": ".nan", "Ls3p": -4, "La3L": 20, "Lj1p": 5.7, "La1p": "2 kg"}
    values = {name: v for name, v in (CM | changes).items() if name != "Lk9w"}
    reading = read(tmp_path, f"{lines(values=values)}Lk9ww: 8\nLs0w: 34\n{FACTOR}: 0.01")
    line = {name: number for number, name in enumerate(values, 1)}
    found = {f.measurement: (f.line, f.message) for f in reading.findings}
    assert len(found) == len(reading.findings) == 9
    for name, number, words in (
        ("Ls1p", line["Ls1p"], "(torso, umbilicus perimeter) is 'abc'"),
        ("Ls2p", line["Ls2p"], "finite"),
        ("Ls3p", line["Ls3p"], "positive"),
        ("La3L", line["La3L"], "out of order"),
        ("Lj1p", line["Lj1p"], "decimal point"),
        ("La1p", line["La1p"], "unit 'kg'"),
        ("Lk9w", None, "missing"),
        ("Lk9ww", 95, "Did you mean Lk9w"),
        ("Ls0w", 96, "'33.0' on line 2"),
    ):
        assert found[name][0] == number
        assert words in found[name][1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{FACTOR}: 1\n" + lines(), "centimeters declared as meters"),
        (f"{FACTOR}: 0\n" + lines(), f"{FACTOR} is '0'"),
        (f"unit: mm\n{FACTOR}: 0.01\n" + lines(), "twice"),
        ("totalmass: 70\ntotalmass: 71\n" + lines(), "twice"),
        ("totalmass: heavy\n" + lines(), "not a number"),
        ("#yeadon-rig format_version: 3\n" + lines(), "update the add-on"),
        ("name,value\n" + lines("{},{}").replace(".", ","), "decimal comma"),
        (json.dumps(CM).replace("{", '{"Ls0p": 90,'), "twice"),
        (json.dumps(CM | {"Ls0p": True}), "not a number"),
    ],
    ids=lambda text: text[:24],
)
def test_doubt_is_an_error_and_never_a_guess(tmp_path, text, words):
    first = read(tmp_path, text).findings[0]
    assert (first.severity, words in first.message) == (Severity.ERROR, True)


@pytest.mark.parametrize("text", ["", "Dear Ann,\nhello", "{}", "[]", ",".join(CM)], ids=len)
def test_a_file_without_measurements(tmp_path, text):
    with pytest.raises(YeadonError, match="no measurements"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    ["sex: F\nwaist: 80\nLs3p: 92\nLs0p:", "Gender,Waist,Ls3p,Ls0p\nwoman,80,92,n/a"],
)
def test_a_few_values_and_further_lengths(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    (reading,) = read_with_extras(tmp_path / "a.txt", {"waist": 0.82}, partial=True)
    assert not has_errors(reading.findings)
    assert reading.extras == pytest.approx({"waist": 0.8})
    assert reading.measurements.values == pytest.approx({"Ls3p": 0.92})
    assert reading.measurements.sex == "female"


@pytest.mark.parametrize(
    ("titles", "people"),
    [
        (["Ann", "Bo", "Mean", "Min", "Max"], ["Ann", "Bo"]),
        (["Ann", "Bo", "Group mean", "SD"], ["Ann", "Bo"]),
        (["Ann", "Bo", "Mean ± SD"], ["Ann", "Bo"]),
        (["Ann", "Mittelwert", "Bo", "Max", "Min"], ["Ann", "Bo"]),
        (["Ann", "Max", "Bo"], ["Ann", "Max", "Bo"]),
        (["Ann", "Max", "Average"], ["Ann", "Max"]),
    ],
)
def test_rows_that_sum_up_are_nobody_and_max_may_be_somebody(tmp_path, titles, people):
    rows = [["name", "unit", *CM], *([title, "cm", *CM.values()] for title in titles)]
    readings = list(read_subjects(save_csv(tmp_path / "cohort.csv", rows)))
    assert [reading.measurements.name for reading in readings] == people
    assert ["sums up" in str(r.findings) for r in readings] == [n == "Max" for n in people]


def test_a_stature_beside_all_the_lengths_is_only_noted(tmp_path):
    reading = read(tmp_path, lines() + "\nunit: cm\nBody height: 181")
    assert_is_subject(reading)
    assert "the lengths give the stature" in str(reading.findings)


def test_a_bad_row_loses_none_of_the_others(tmp_path):
    good = ",".join(map(str, CM.values()))
    rows = [f"S{number},30,{good}" for number in range(2, 32)]
    rows[1], rows[3], rows[5] = f'"S3,30,{good}', "S5,30,1,2", f"S7,30,102,5{good[5:]}"
    (tmp_path / "a.csv").write_text("\n".join([f"name,shoe,{','.join(CM)}", *rows]))
    readings = list(read_subjects(tmp_path / "a.csv"))
    assert [reading.row for reading in readings] == list(range(2, 32))
    assert [reading.row for reading in readings if has_errors(reading.findings)] == [3, 5, 7]
    assert "'shoe'" in readings[0].findings[0].message
    assert_is_subject(read_measurements(tmp_path / "a.csv", subject="S9"))
    assert read_measurements(tmp_path / "a.csv", subject=4).measurements.name == "S4"
    for subject, words in (None, "several subjects"), ("S99", "Did you mean"), (1, "row 1"):
        with pytest.raises(YeadonError, match=words):
            read_measurements(tmp_path / "a.csv", subject=subject)


def test_subjects_in_columns_in_sheets_and_in_a_json_list(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"name": n, **CM} for n in ("Ann", "Bob")]))
    for path in (
        tmp_path / "a.json",
        save_xlsx(tmp_path / "a.xlsx", Ann=PAIRS, Bob=PAIRS),
        save_csv(tmp_path / "a.csv", [["", "Ann", "Bob"], *([n, v, v] for n, v in PAIRS)]),
        save_csv(tmp_path / "b.csv", [["name", "Ann", "Bob"], *([n, v, v] for n, v in PAIRS)]),
    ):
        readings = list(read_subjects(path))
        assert [reading.measurements.name for reading in readings] == ["Ann", "Bob"]
        assert_is_subject(readings[1])
