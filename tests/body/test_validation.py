from collections import Counter
from dataclasses import replace

import pytest

from support.people import MISTAKEN
from testbed.subjects import subject_from_yaml, typical_subject
from yeadon_addon import Measurements, Severity, YeadonError, build_body
from yeadon_addon.body.levels import NAMES
from yeadon_addon.body.validation import validate


def test_the_95_are_those_of_the_paper():
    assert Counter(name[3] for name in NAMES) == {"L": 34, "p": 41, "w": 17, "d": 3}


def test_every_problem_is_reported_at_once_with_its_meaning():
    values = typical_subject(La1p=float("nan"), Lj4p=0, Lk3L=0.7, Ls0q=1).values
    del values["Ls7p"]
    with pytest.raises(YeadonError) as refusal:
        build_body(Measurements(values, mass=float("inf")))
    named = {f.measurement for f in refusal.value.findings if f.severity is Severity.ERROR}
    assert named == {"La1p", "Lj4p", "Lk3L", "Ls0q", "Ls7p", "totalmass"}
    assert "Lj4p (left leg, widest calf perimeter)" in str(refusal.value)
    assert "Did you mean Ls0" in str(refusal.value)


@pytest.mark.parametrize("factor", [0.1, 10])
def test_a_slipped_decimal_in_any_value_is_named(factor):
    subject = typical_subject()
    for name, value in subject.values.items():
        findings = validate(subject.with_values({name: value * factor}))
        assert any(f.measurement == name and "decimal" in f.message for f in findings)


def test_centimeters_declared_as_meters_are_refused_as_such():
    with pytest.raises(YeadonError, match="centimeters declared as meters"):
        build_body(typical_subject().scaled(100))


@pytest.mark.parametrize("size", [0.1, 0.55, 5])
def test_a_child_or_a_cartoon_builds(size):
    big_head = typical_subject(Ls6p=1.2, Ls7p=1.5, Ls8L=0.6)
    assert build_body(big_head.scaled(size)).stature == pytest.approx(2.012 * size)


def test_an_absurd_value_is_refused_before_it_overflows():
    with pytest.raises(YeadonError, match="Ls1p"):
        build_body(typical_subject(Ls1p=1e200))


def test_a_mass_in_pounds_is_questioned():
    (finding,) = build_body(replace(typical_subject(), mass=150)).findings
    assert "kilograms" in finding.message


def test_real_mistakes_are_named_on_their_own_side(measurement_files):
    findings = build_body(subject_from_yaml(measurement_files / "female1.txt")).findings
    assert [f.measurement[:3] for f in findings] == ["Ls2", "Ls3", "Lb4", "Lb7", "Lj9", "Lk9"]
    assert [f.measurement for f in findings if "mistake" in f.message] == ["Lb4w", "Lb7w"]


def test_made_up_mistakes_are_named_on_their_own_side():
    findings = [f for f in build_body(MISTAKEN).findings if "circle" in f.message]
    assert [f.measurement[:3] for f in findings] == ["Ls2", "Lb4", "Lk8"]
    assert [f.measurement for f in findings if "mistake" in f.message] == ["Lb4w", "Lk8p"]


@pytest.mark.parametrize("name", ["male1", "male4", "female1_corrected", "man.txt", "woman.txt"])
def test_sound_subjects_raise_nothing(sample, name):
    assert not build_body(subject_from_yaml(sample(name))).findings
