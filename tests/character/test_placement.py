from dataclasses import replace

import numpy as np
import pytest

from support.comparing import assert_near, assert_same_properties
from testbed.skeletons import humanoid, humanoid_mapping, lower_arms
from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.character.layout import lay_out
from yeadon_addon.character.mapping import BoneMapping
from yeadon_addon.character.placement import length_findings, place
from yeadon_addon.character.sizing import Character, Person, scale_to_meters, size_body
from yeadon_addon.errors import YeadonError
from yeadon_addon.mechanics import kinematics


def placed(skeleton, body=None, mapping=None):
    """The placement, and the links' frames at rest."""
    body = body or build_body(typical_subject())
    placement = place(lay_out(skeleton, mapping or humanoid_mapping()), body, {})
    bones = skeleton.frames[[skeleton.index[name] for name in placement.bones]]
    return placement, bones @ placement.links_in_bones


def test_rolls_and_tails_change_nothing_in_the_world():
    plain, turned = (
        placed(humanoid().skeleton(rng=rng)) for rng in (None, np.random.default_rng(1))
    )
    assert_same_properties(
        *(kinematics.composite(p.subject.tree, frames) for p, frames in (plain, turned)), 1e-12
    )
    assert not np.allclose(plain[0].inertias_in_bones.com, turned[0].inertias_in_bones.com)


def test_on_the_models_own_joints_it_is_the_model():
    body = build_body(typical_subject(), BodyOptions(segments=20))
    sketch, origins = humanoid(), body.segment_frames().translation
    sketch.bones.clear()
    for segment, origin in zip(body.segments, origins, strict=True):
        sketch.add(segment.name, segment.parent, origin)
    roles = {name: (name,) for name in body.tree.names if name not in {"thorax", "chest"}}
    skeleton, mapping = sketch.skeleton(), BoneMapping(roles | {"spine": ("thorax", "chest")})
    placement = place(lay_out(skeleton, mapping), body, {})
    tree = placement.subject.tree
    assert placement.subject.segments == body.tree.names
    assert_same_properties(tree.inertias, body.tree.inertias, 1e-12)
    assert_near(tree.rest.matrix, body.tree.rest.matrix, 1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_reaches_the_rest_pose_with_anatomical_angles(seed):
    sketch = humanoid()
    lower_arms(sketch, humanoid_mapping(), np.random.default_rng(seed))
    placement, frames = placed(sketch.skeleton())
    tree = placement.subject.tree
    turns = kinematics.rotations_between(tree, frames)
    assert_near(kinematics.link_frames(tree, turns, frames[0]).matrix, frames.matrix, 1e-12)
    angles = dict(
        zip([h.name for h in tree.hinges], kinematics.joint_angles(tree, turns), strict=True)
    )
    assert angles["elbow_pronation_l"] == pytest.approx(angles["elbow_pronation_r"])
    assert angles["elbow_pronation_l"] == pytest.approx(np.pi / 2, abs=0.1)
    assert angles["elbow_flexion_l"] > 0


def test_the_body_keeps_its_mass_on_the_fewest_bones():
    optional = ("spine", "neck", "clavicle", "toes")
    roles = {r: n for r, n in humanoid_mapping().bones.items() if not r.startswith(optional)}
    body = build_body(typical_subject())
    placement, _ = placed(humanoid().skeleton(), body, BoneMapping(roles))
    assert len(placement.bones) == 14
    assert placement.subject.tree.inertias.mass.sum() == pytest.approx(body.mass, rel=1e-12)


def test_soles_lie_flat_below_the_ankles_and_reach_behind_them():
    body = build_body(typical_subject(), BodyOptions(sole_depth=0.08))
    placement, frames = placed(humanoid().skeleton(), body)
    for sole in placement.subject.contacts[:2]:
        _, y, z = sole.corners(frames).T
        np.testing.assert_allclose(z, 0.0, atol=1e-12)
        assert y.min() < -0.15 < 0.05 < y.max()


def test_a_body_of_other_proportions_is_named():
    layout = lay_out(humanoid().skeleton(), humanoid_mapping())
    assert not length_findings(layout, build_body(typical_subject()))
    (warning,) = length_findings(layout, build_body(typical_subject(La4L=0.7, Lb4L=0.7)))
    assert "left forearm is 0.61 times" in warning.message


@pytest.fixture
def bare():
    return Character(humanoid().skeleton(), humanoid_mapping(), None)


def test_a_childs_skeleton_gets_a_childs_girths(bare):
    small = bare.scaled(0.62)
    adult, child = (size_body(small, Person("female", age=age)).scan for age in (None, 5))
    assert "give the age" in adult.findings[0].message
    assert (child.findings, child.measurements.age) == ((), 5)
    # A usual girl of five has a head of about 50 cm, and a body mass index of about 15.
    assert child.measurements.values["Ls7p"] == pytest.approx(0.50, abs=0.02)
    body = build_body(child.measurements)
    assert body.mass / body.stature**2 == pytest.approx(15, abs=1.5)
    assert "Check the age" in size_body(bare, Person(age=5)).scan.findings[0].message
    with pytest.raises(YeadonError, match="The age is 1 years"):
        scale_to_meters(small, Person(age=1), None)


def test_without_a_mesh_lengths_are_the_skeletons_and_girths_are_estimated(bare):
    found = size_body(bare, Person("female", mass=58.0)).scan.measurements
    joints = humanoid().head
    assert found.values["Lj3L"] == pytest.approx(
        np.linalg.norm(joints("thigh_l") - joints("shank_l"))
    )
    assert (found.values["Ls4L"], found.values["Ls4w"]) == pytest.approx((0.49, 0.36))
    assert "Lj3L" not in found.estimated
    assert all(name in found.estimated for name in found.values if name.endswith("p"))
    heavier = size_body(bare, Person("female", mass=90.0)).scan.measurements
    assert heavier.values["Ls1p"] > 1.2 * found.values["Ls1p"]
    assert build_body(found).mass == pytest.approx(58.0)


@pytest.mark.parametrize("unit", [0.01, 0.0254, 100.0])
def test_other_units_are_scaled_to_the_stature(bare, unit):
    person, character = Person("male", 1.9), bare.scaled(1 / unit)
    factor, (note,) = scale_to_meters(character, person, None)
    assert "not in meters" in note.message
    body = build_body(size_body(character.scaled(factor), person).scan.measurements)
    assert body.stature == pytest.approx(1.9, abs=1e-3)


def test_a_human_size_is_kept_and_a_wrong_stature_pointed_out(bare):
    person = Person(stature=1.2)
    assert scale_to_meters(bare, person, None) == (1.0, [])
    assert "not 1.20 m" in size_body(bare, person).scan.findings[-1].message


@pytest.mark.parametrize("scale", [0.0, -1.0, 100.0, float("nan"), float("inf")])
def test_a_scale_that_makes_no_person_is_refused(bare, scale):
    with pytest.raises(YeadonError, match="size of one unit"):
        scale_to_meters(bare, Person(), scale)


def test_a_given_body_is_kept_exactly(bare):
    given = typical_subject()
    assert size_body(bare, Person(body=given, mass=70.0)).scan.measurements == replace(
        given, mass=70
    )
