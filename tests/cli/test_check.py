import json

from support.people import MAN, MISTAKEN


def test_a_clean_body(cli):
    status, output, _ = cli("check", "male")
    assert status == 0
    assert "nothing is suspect" in output
    assert "2.3%" in output


def test_real_mistakes(cli, measurement_files):
    status, output, _ = cli("check", measurement_files / "female1.txt", "--json")
    first = json.loads(output)["findings"][0]
    assert status == 1
    assert (first["measurement"], first["line"]) == ("Lb4w", 47)
    assert "14.1 cm" in first["message"]


def test_made_up_mistakes(cli, sample):
    status, output, _ = cli("check", sample("mistaken.txt"), "--json")
    wrist = next(f for f in json.loads(output)["findings"][:3] if f["measurement"] == "Lb4w")
    assert status == 1
    assert sample("mistaken.txt").read_text().splitlines()[wrist["line"] - 1].startswith("Lb4w")
    assert f"{100 * MISTAKEN.values['Lb4w']:.3g} cm" in wrist["message"]


def test_a_file_that_makes_no_body(cli, tmp_path):
    values = MAN.values | {"La2L": 10 * MAN.values["La2L"], "Ls3p": MAN.values["Ls3p"] / 2.54}
    lines = [f"{name}: {value}" for name, value in (values | {"Ls7p": "five"}).items()]
    path = tmp_path / "broken.txt"
    path.write_text("\n".join([*lines, "measurementconversionfactor: 1"]))
    status, output, _ = cli("check", path, "--json")
    record = json.loads(output)
    assert status == 1
    assert [finding["measurement"] for finding in record["findings"][:3]] == [
        "Ls7p",
        "La2L",
        "Ls3p",
    ]
    assert record["mass"] is None


def test_the_mass_argument_is_compared(cli):
    status, output, _ = cli("check", "male", "--mass", 60, "--json")
    assert status == 1
    assert json.loads(output)["mass"]["weighed"] == 60


def test_an_unreadable_file_is_bad_input(cli, tmp_path):
    assert cli("check", tmp_path / "absent.txt")[0] == 2
