"""A weighed mass is used, or a warning names its cell."""

import openpyxl
import pytest

from support.people import MAN
from yeadon_addon.formats.measurements import read_subjects

NAMES, VALUES = list(MAN.values), list(MAN.values.values())
DOWN, ACROSS = [list(pair) for pair in MAN.values.items()], [NAMES, VALUES]
PAIR = [["name", "mass", *NAMES], ["Ann", 70, *VALUES], ["Bea", None, *VALUES]]


@pytest.fixture
def read(tmp_path):
    def readings(*sheets, merge=None):
        book = openpyxl.Workbook()
        for number, rows in enumerate(sheets):
            sheet = book.create_sheet(f"S{number}")
            for row in rows:
                sheet.append(row)
        if merge:
            book["S0"].merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return list(read_subjects(tmp_path / "book.xlsx"))

    return readings


def warnings_of(reading):
    return " ".join(
        f.message for f in reading.findings if f.severity != "note" and "mass" in f.message
    )


@pytest.mark.parametrize(
    "sheets",
    [
        [[["Mass", 154.324, "lb"], [], *ACROSS]],
        [[["Subject:", "Ann", "Mass:", 70], [], *DOWN]],
        [[["Ann, body mass 70 kg"], *ACROSS]],
        [[["Study 4", None, "Weight (lb): 154.324"], *DOWN]],
        [[["Date", "Weight (kg)"], ["May", 70], [], *ACROSS]],
        [[*DOWN[:5], [*DOWN[5], None, "Mass", "70 kg"], *DOWN[6:]]],
        [[["mass", None, 70], *DOWN]],
        [[["name", "Ann"], ["mass", 70]], DOWN],
        [ACROSS, [["name", "mass"], ["Ann", 70]]],
    ],
)
def test_a_single_subjects_mass_is_found(read, sheets):
    (reading,) = read(*sheets)
    assert reading.measurements.mass == pytest.approx(70, abs=1e-3)
    assert not warnings_of(reading)


@pytest.mark.parametrize(
    ("sheets", "cell"),
    [
        ([[["totalmass", *NAMES], ["=154.3*0.4536", *VALUES]]], "A2"),
        ([[*DOWN, ["mass", "=154.3*0.4536"]]], "B96"),
        ([[["Subject", "Ann", "Mass", "about 70"], [], *DOWN]], "D1"),
        ([DOWN, [["Mass", "#REF!"]]], "B1"),
        ([[["Körpergewicht", 70], [], *ACROSS]], "B1"),
        ([[["On the scales", 70, "kg"], [], *ACROSS]], "B1"),
        ([DOWN, [["Ann", "name"], [70, "mass"]]], "A2 of 'S1'"),
        ([[["Ann (70 kg)"], *ACROSS]], "A1"),
        ([[["Weight with shoes", None, 70], *ACROSS]], "C1"),
        ([DOWN, [["segment", "mass"], ["thigh", 7], ["shank", 3]]], "B2 of 'S1'"),
        ([[NAMES, VALUES, VALUES], [["mass", 70]]], "B1 of 'S1'"),
    ],
)
def test_a_doubtful_mass_is_named(read, sheets, cell):
    for reading in read(*sheets):
        assert reading.measurements.mass is None
        assert f"ell {cell}" in warnings_of(reading)


def test_a_merged_mass_holds_for_all_its_rows(read):
    assert [reading.measurements.mass for reading in read(PAIR, merge="B2:B3")] == [70, 70]


def test_a_subject_who_was_not_weighed_gets_no_mass_of_another(read):
    unweighed = read(PAIR)[1]
    assert (unweighed.measurements.mass, warnings_of(unweighed)) == (None, "")
