from dataclasses import replace

import pytest
import yaml
import yeadon

from testbed.subjects import random_subject, typical_subject
from yeadon_addon.body.measurements import Measurements
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.measurements import (
    read_measurements,
    read_subjects,
    write_measurements,
    write_subjects,
)

SUBJECT = replace(
    typical_subject().scaled(1 / 1.1),
    mass=70.1 / 1.1,
    sex="female",
    estimated={"Ls1L": 1e-5, "Lk9w": 0.01 / 3},
)
NAMES = ["Ann", '=Zoë "Z" #1, 山田: <b>', "'=x", "007", "# 4", "#4", "null", "cm", "Ls1L"]


@pytest.mark.parametrize("suffix", ["txt", "json", "csv", "TSV"])
@pytest.mark.parametrize("name", NAMES)
def test_nothing_is_lost(tmp_path, suffix, name):
    subject = replace(SUBJECT, name=name)
    reading = read_measurements(write_measurements(subject, tmp_path / f"a.{suffix}"))
    assert (reading.measurements, reading.findings) == (subject, ())


@pytest.mark.parametrize("suffix", ["txt", "json", "csv"])
@pytest.mark.parametrize("values", [{"Ls1L": 0.1, "Ls2L": -1.0, "Ls3L": float("inf")}, {}])
def test_unfinished_work_is_saved_too(tmp_path, suffix, values):
    path = write_measurements(Measurements(values), tmp_path / f"a.{suffix}")
    assert read_measurements(path).measurements == Measurements(values)


def test_the_yeadon_package_loads_the_text_with_its_mass(tmp_path, monkeypatch):
    # Scaling changes the package's shared table of densities.
    table = yeadon.Human.segmental_densities
    monkeypatch.setattr(yeadon.Human, "segmental_densities", {k: dict(v) for k, v in table.items()})
    path = write_measurements(replace(SUBJECT, name=NAMES[1]), tmp_path / "a.txt")
    human = yeadon.Human(str(path), symmetric=False)
    assert human.meas == SUBJECT.values
    assert human.mass == pytest.approx(SUBJECT.mass)
    assert path.read_bytes().isascii()


def test_small_numbers_stay_numbers_in_yaml(tmp_path):
    path = write_measurements(Measurements({"Ls1L": 1e-5}), tmp_path / "a.txt")
    assert yaml.safe_load(path.read_text())["Ls1L"] == 1e-5


@pytest.mark.parametrize("name", NAMES)
def test_a_table_of_subjects_loses_nothing(tmp_path, name):
    subjects = [replace(random_subject(1), name=name), SUBJECT, typical_subject()]
    readings = list(read_subjects(write_subjects(iter(subjects), tmp_path / "a.csv")))
    assert [reading.measurements for reading in readings] == subjects
    assert [(reading.row, reading.findings) for reading in readings] == [(2, ()), (3, ()), (4, ())]


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(YeadonError, match=r"\.json"):
        write_measurements(SUBJECT, tmp_path / "a.xlsx")
    with pytest.raises(YeadonError, match=r"\.csv"):
        write_subjects([SUBJECT], tmp_path / "a.txt")
    assert not any(tmp_path.iterdir())
