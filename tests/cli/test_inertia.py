import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.comparing import assert_near
from testbed.subjects import random_subject
from yeadon_addon import write_measurements


def test_json_meets_the_reference(cli, shared, measurement_files, tmp_path):
    reference = json.loads((shared / "reference" / "male1-asymmetric-clauser.json").read_text())
    whole = reference["poses"]["compound"]
    (tmp_path / "pose.txt").write_text("".join(f"{n}: {a}\n" for n, a in whole["angles"].items()))
    flags = "--segments", 11, "--densities", "clauser", "--asymmetric", "--json"
    status, output, errors = cli(
        "inertia", measurement_files / "male1.txt", "--pose", tmp_path / "pose.txt", *flags
    )
    result = json.loads(output)
    assert status == 0
    for key in "mass", "com", "inertia":
        assert_near(result[key], whole[key], 1e-7)
    for group in "segments", "solids":
        for name, expected in reference[group].items():
            for key, value in expected.items():
                assert_near(result[group][name][key], value, 1e-7)
    assert result["segments"]["thigh_l"]["length"] == pytest.approx(0.426)
    assert any("elbow_flexion_l" in warning for warning in result["warnings"])
    assert "elbow_flexion_l" in errors


def test_the_table_shows_a_weighed_preset(cli):
    status, output, errors = cli("inertia", "female", "--mass", 60)
    assert (status, errors) == (0, "")
    assert "60.000 kg" in output
    assert "upper_arm_l" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["femal"], "Did you mean female"),
        (["male", "--mass", "-3"], "must be a positive"),
        (["male", "--mass", "nan"], "must be a positive"),
        (["male", "--segments", "12"], "invalid choice"),
        (["male", "--pose", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(cli, arguments, message):
    status, output, errors = cli("inertia", *arguments)
    assert (status, output) == (2, "")
    assert message in errors


def test_only_commands_that_need_blender_import_it():
    probe = "import sys; from yeadon_addon.cli import main; main(['inertia', 'male'])"
    probe += "; sys.exit('bpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], cwd=Path(__file__).parents[2], check=True)


def test_a_mass_may_have_a_unit(cli):
    _, output, _ = cli("inertia", "male", "--mass", "180lb", "--json")
    assert json.loads(output)["mass"] == pytest.approx(180 * 0.45359237)


def test_a_blend_file_where_measurements_are_needed_is_told_how_to_give_them(cli, tmp_path):
    (tmp_path / "rig.blend").write_bytes(b"BLENDER")
    status, _, errors = cli("attach", "walk.bvh", "--body", tmp_path / "rig.blend", "-o", "a.blend")
    assert (status, "Save under Measurements" in errors) == (2, True)


def test_own_densities_replace_only_their_part_of_a_set(cli, tmp_path):
    unweighed = write_measurements(random_subject(seed=1), tmp_path / "body.txt")

    def solid_masses(*options):
        words = "inertia", unweighed, "--densities", "clauser", "--json"
        solids = json.loads(cli(*words, *options)[1])["solids"]
        return {name: solid["mass"] for name, solid in solids.items()}

    before, after = solid_masses(), solid_masses("--density", "Thigh=2088", "--density", "j2=522")
    factors = {"j1": 2, "j2": 0.5, "j3": 2, "k1": 2, "k2": 2, "k3": 2}
    assert after == pytest.approx({n: mass * factors.get(n, 1) for n, mass in before.items()})


@pytest.mark.parametrize(
    ("density", "message"),
    [("thihg=1030", "Did you mean thigh?"), ("thigh=1.03", "water is 1000"), ("1030", "such as")],
)
def test_a_bad_density(cli, density, message):
    status, _, errors = cli("inertia", "male", "--density", density)
    assert (status, message in errors) == (2, True)
