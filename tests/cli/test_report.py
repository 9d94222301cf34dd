import csv
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from support.oracle import Oracle
from support.pages import parsed, text_of
from support.people import MAN
from testbed.subjects import typical_subject
from yeadon_addon.blender.headless.blend_files import save_blend
from yeadon_addon.body.body import build_body
from yeadon_addon.body.sections import LEVELS
from yeadon_addon.formats.measurements import write_measurements

NAME = '=<img src="x">'


@pytest.fixture
def report(cli, tmp_path):
    def run(body, *options):
        if not isinstance(body, str):
            body = write_measurements(body, tmp_path / "body.txt")
        status, _, _ = cli("report", body, "-o", tmp_path / "a.html", "--samples", 300, *options)
        assert status == 0
        return parsed((tmp_path / "a.html").read_text(encoding="utf-8"))

    return run


def records(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("name", ["female1", "mistaken.txt"])
def test_mistakes_lead_the_findings_and_mark_the_drawing(report, sample, name):
    root = report(str(sample(name)))
    findings = [text_of(item) for item in root.find(".//ol")]
    assert any("Lb4w" in finding for finding in findings[:2])
    assert len(findings) == len({re.search(r"L\w\d", finding)[0] for finding in findings})
    assert "Lb4!" in [text.text for text in root.iter("text")]


def test_the_weighed_mass_stands_beside_the_papers(report, sample):
    text, model = text_of(report(str(sample("man.txt")))), Oracle(MAN.values).unscaled_mass
    figures = f"{model:.2f} kg", f"{model / MAN.mass - 1:+.1%}"
    assert all(words in text for words in (*figures, "2.3%", "de Leva 1996"))


def test_the_page_needs_nothing_and_a_name_stays_text(report, tmp_path):
    root = report(replace(typical_subject(), name=NAME), "--tables", tmp_path / "tables")
    assert root.find(".//h1").text == NAME
    assert not any({"src", "href"} & set(element.attrib) for element in root.iter())
    assert not re.search(r"url\(|@import|https?:", (tmp_path / "a.html").read_text("utf-8"))
    assert len(list((tmp_path / "tables").iterdir())) == 6
    assert records(tmp_path / "tables" / "solids.csv")[0]["subject"] == f"'{NAME}"


@pytest.mark.parametrize("size", [0.1, 1, 1.25, 8])
def test_the_drawing_has_its_stated_scale_and_every_level(report, size):
    subject = typical_subject().scaled(size)
    figure = report(subject).find(".//figure")
    scale = float(re.search(r"1:([\d.]+)", figure.find("figcaption").text)[1])
    drawing = figure.find("svg")
    _, _, width, height = map(float, drawing.get("viewbox").split())
    assert (drawing.get("width"), height <= 200) == (f"{width:g}mm", True)
    shapes = [
        np.array(re.findall(r"(\S+),(\S+)", p.get("points")), float)
        for p in drawing.iter("polygon")
    ]
    assert np.ptp(np.vstack(shapes)[:, 1]) * scale / 1000 == pytest.approx(
        build_body(subject).stature, rel=0.005
    )
    pelvis = next(
        s for s, p in zip(shapes, drawing.iter("polygon"), strict=True) if text_of(p)[:2] == "s1"
    )
    assert np.ptp(pelvis[:, 0]) * scale / 1000 == pytest.approx(subject.values["Ls0w"], rel=0.005)
    labels = {text.text.rstrip("!") for text in drawing.iter("text")}
    assert set(LEVELS) - labels == {"Lk6", "Lk7", "Lk8", "Lk9"}


@pytest.mark.parametrize("segments", [11, 20])
def test_the_tables_agree_with_inertia(cli, report, tmp_path, segments):
    options = "--segments", segments, "--densities", "clauser", "--mass", 66, "--asymmetric"
    report("female", "--tables", tmp_path, *options)
    expected = json.loads(cli("inertia", "female", "--json", *options)[1])
    rows = records(tmp_path / "segments.csv")
    assert [row["segment"] for row in rows] == [*expected["segments"], "whole_body"]
    for row, part in zip(rows, [*expected["segments"].values(), expected], strict=True):
        for column, value in (
            ("mass_kg", part["mass"]),
            ("com_z_m", part["com"][2]),
            ("iyy_kg_m2", part["inertia"][1][1]),
        ):
            assert float(row[column]) == pytest.approx(value, rel=1e-12)
            assert float(row[f"{column}_low"]) <= float(row[column]) <= float(row[f"{column}_high"])


def test_the_errors_can_be_set(cli, report, tmp_path):
    assert "no tape error" in text_of(report(typical_subject(), "--tape-error", 0))
    widths = []
    for percent in 1, 4:
        options = "--tape-error", 0, "--density-error", percent, "--samples", 300
        cli("report", tmp_path / "body.txt", "-o", tmp_path / "a.csv", *options)
        pelvis = records(tmp_path / "a.csv")[0]
        widths.append(float(pelvis["mass_kg_high"]) - float(pelvis["mass_kg_low"]))
    assert widths[1] / widths[0] == pytest.approx(4, rel=0.02)


@pytest.mark.parametrize(
    "options",
    ["", "-o a.pdf", "-o a.html --tape-error -1", "-o a.html --samples 1", "-o a.html --seed -1"],
)
def test_bad_options_write_nothing(cli, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    status, _, message = cli("report", "male", *options.split())
    assert (status, "error: " in message, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("options", ["-o ./measurements.csv", "--csv ."])
def test_a_report_never_replaces_the_measurements(cli, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    cli("estimate", "--stature", 1.7, "-o", "measurements.csv")
    before = (tmp_path / "measurements.csv").read_bytes()
    assert cli("report", "measurements.csv", "--samples", 100, *options.split())[0] == 2
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_tables_replace_earlier_tables(cli, tmp_path):
    for body in "male", "female":
        assert cli("report", body, "--samples", 100, "--tables", tmp_path)[0] == 0
    assert records(tmp_path / "measurements.csv")[0]["subject"] == "female"


def test_a_renamed_rig_names_its_subject_everywhere(cli, rig, tmp_path):
    rig.name = "Ann"
    save_blend(tmp_path / "rig.blend")
    cli("report", tmp_path / "rig.blend", "--samples", 100, "-o", tmp_path / "segments.csv")
    assert (tmp_path / "segments.csv").read_text().splitlines()[1].startswith("Ann,pelvis,")
    for command in "inertia", "check":
        assert cli(command, tmp_path / "rig.blend")[1].startswith("Ann: ")


@pytest.mark.parametrize("typed", ["4", "4mm", "0.4cm"])
def test_the_tape_error_is_in_millimeters_unless_it_has_a_unit(cli, tmp_path, typed):
    cli("report", "male", "--samples", 100, "--tape-error", typed, "-o", tmp_path / "a.html")
    assert "standard deviation of 4 mm" in (tmp_path / "a.html").read_text("utf-8")
