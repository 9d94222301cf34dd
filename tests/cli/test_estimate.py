import pytest
import yeadon

from yeadon_addon.formats.measurements import read_measurements, read_subjects
from yeadon_addon.formats.sources import load_body


def test_the_yeadon_package_loads_the_file(cli, tmp_path, monkeypatch):
    path = tmp_path / "body.txt"
    status, _, errors = cli(
        "estimate", "--sex", "female", "--stature", 1.68, "--mass", 61, "-o", path
    )
    assert (status, errors) == (0, "")
    assert len(load_body(path).measurements.estimated) == 95
    # The package scales a table that all its bodies share.
    densities = {k: dict(v) for k, v in yeadon.Human.segmental_densities.items()}
    monkeypatch.setattr(yeadon.Human, "segmental_densities", densities)
    assert yeadon.Human(str(path)).mass == pytest.approx(61)


def test_known_values_come_from_a_file_and_arguments_win(cli, tmp_path):
    known, path = tmp_path / "known.txt", tmp_path / "body.json"
    known.write_text("sex: m\nheight: 181\nweight: 80\nchest: 100\nLs1p: 90\nLa4p: 17\n")
    assert cli("estimate", "--known", known, "--waist", "33in", "-o", path)[0] == 0
    body = load_body(path)
    values = body.measurements.values
    assert (body.stature, body.mass) == pytest.approx((1.81, 80), abs=1e-4)
    assert [values["Ls3p"], values["Ls1p"], values["La4p"]] == pytest.approx([1, 0.8382, 0.17])
    assert len(body.measurements.estimated) == 92


def test_known_values_go_by_their_usual_titles(cli, tmp_path):
    known, path = tmp_path / "known.csv", tmp_path / "body.json"
    known.write_text("Sex,Body height,Weight (kg),Waist circumference (cm)\nM,5'11,80,85\n")
    assert cli("estimate", "--known", known, "-o", path)[0] == 0
    body = load_body(path)
    assert body.stature == pytest.approx(71 * 0.0254, abs=1e-4)
    assert body.measurements.values["Ls1p"] == pytest.approx(0.85)


def test_an_estimate_can_be_refined(cli, tmp_path):
    path = tmp_path / "body.txt"
    cli("estimate", "--sex", "male", "--stature", 1.9, "--mass", 80, "--hips", 1, "-o", path)
    before = read_measurements(path).measurements
    _, _, errors = cli("estimate", "--known", path, "--mass", 90, "-o", path)
    after = load_body(path)
    assert "estimated anew" in errors
    assert after.stature == pytest.approx(1.9, abs=1e-3)
    assert after.measurements.values["Ls0p"] == 1
    assert after.measurements.values["Ls1p"] > before.values["Ls1p"]


def test_refining_refuses_a_girth_that_the_file_gives_twice(cli, tmp_path):
    path = tmp_path / "body.txt"
    cli("estimate", "--sex", "male", "--waist", 0.8, "-o", path)
    path.write_text(path.read_text("utf-8") + "waist: 0.9\n", "utf-8")
    status, _, errors = cli("estimate", "--known", path)
    assert status == 2
    assert "the same girth" in errors


def test_lines_copied_from_an_estimate_are_kept(cli, tmp_path):
    known, path = tmp_path / "known.txt", tmp_path / "body.txt"
    known.write_text("unit: m\nLs1p: 0.8  # estimated, sd 0.04; umbilicus perimeter\n")
    cli("estimate", "--known", known, "--stature", 1.8, "-o", path)
    assert read_measurements(path).measurements.values["Ls1p"] == 0.8


def test_a_table_of_known_values(cli, tmp_path):
    known, path = tmp_path / "team.csv", tmp_path / "bodies.csv"
    known.write_text("name,sex,stature (cm),mass\nAda,f,160,55\nBo,m,1800,80\nCy,m,190,90\n")
    status, _, errors = cli("estimate", "--known", known, "-o", path)
    assert status == 2
    assert "row 3 (Bo)" in errors
    assert [reading.measurements.name for reading in read_subjects(path)] == ["Ada", "Cy"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (("--stature", 180), "centimeters"),
        (("--stature", "tall"), "168cm"),
        (("--mass", "80cm"), "135lb"),
        (("--known", "absent.txt"), "no file"),
        ((), "Nothing is known"),
    ],
)
def test_bad_input_writes_nothing(cli, tmp_path, arguments, text):
    status, _, errors = cli("estimate", *arguments, "-o", tmp_path / "body.txt")
    assert status == 2
    assert text in errors
    assert not list(tmp_path.iterdir())


def test_a_child_is_printed_with_a_warning(cli):
    status, output, errors = cli("estimate", "--stature", 1.1, "--mass", 19)
    assert status == 0
    assert "totalmass: 19" in output
    assert "children" in errors
