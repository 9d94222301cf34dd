"""Laws that hold for any body, on seeded random ones."""

from dataclasses import replace

import numpy as np
import pytest
import yeadon

from support.comparing import assert_near, assert_same_properties
from testbed.subjects import random_pose, random_subject, typical_subject
from yeadon_addon import BodyOptions, Measurements, Pose, Transform, YeadonError, build_body
from yeadon_addon.body.levels import opposite
from yeadon_addon.body.model import inertia_model
from yeadon_addon.body.pose import POINTED_FEET, YEADON_ANGLES
from yeadon_addon.body.solids import SOLID_INDEX
from yeadon_addon.body.subject import subject_of
from yeadon_addon.mechanics.rotations import from_rotation_vector

AS_MEASURED = BodyOptions(segments=20, symmetric=False)
seeds = pytest.mark.parametrize("seed", range(8))


def yeadon_pose(seed):
    angles = np.random.default_rng(seed).uniform(-1.5, 1.5, len(YEADON_ANGLES))
    return Pose.from_yeadon(dict(zip(YEADON_ANGLES, angles, strict=True)))


@seeds
def test_scaling_laws(seed):
    subject, pose, factor = random_subject(seed), random_pose(seed), 0.5 + seed / 7
    small = build_body(subject, AS_MEASURED).mass_properties(pose)
    large = build_body(subject.scaled(factor), AS_MEASURED).mass_properties(pose)
    assert_near(large.mass, factor**3 * small.mass, 1e-12)
    assert_near(large.com, factor * small.com, 1e-12)
    assert_near(large.inertia, factor**5 * small.inertia, 1e-12)


@seeds
def test_swapping_sides_mirrors_the_body(seed):
    subject, pose = random_subject(seed), random_pose(seed)
    swapped = Measurements({opposite(name): value for name, value in subject.values.items()})
    angles = {}
    for name, angle in pose.angles.items():
        if name[-2:] in {"_l", "_r"}:
            angles[name[:-1] + {"l": "r", "r": "l"}[name[-1]]] = angle
        else:
            angles[name] = angle if name.endswith(("flexion", "somersault")) else -angle
    mirror = Transform.of(np.diag([-1, 1, 1]))
    expected = build_body(subject, AS_MEASURED).mass_properties(pose).transformed(mirror)
    actual = build_body(swapped, AS_MEASURED).mass_properties(Pose(angles))
    assert_same_properties(actual, expected, 1e-12)


@seeds
def test_twenty_segments_recombine_into_eleven(seed):
    subject, pose = random_subject(seed), yeadon_pose(seed)
    fine, coarse = (build_body(subject, replace(AS_MEASURED, segments=n)) for n in (20, 11))
    assert_same_properties(fine.mass_properties(pose), coarse.mass_properties(pose), 1e-12)
    pieces = fine.tree.inertias.transformed(fine.segment_frames(pose))
    for index, segment in enumerate(coarse.segments):
        members = [i for i, piece in enumerate(fine.segments) if piece.solids[0] in segment.solids]
        joined = pieces[members].combined().in_frame(coarse.segment_frames(pose)[index])
        assert_same_properties(joined, coarse.tree.inertias[index], 1e-11)


@seeds
def test_moments_obey_the_triangle_inequality(seed):
    body = build_body(random_subject(seed), AS_MEASURED)
    for properties in body.solids, body.tree.inertias, body.mass_properties(random_pose(seed)):
        least, middle, greatest = np.moveaxis(properties.principal_axes()[0], -1, 0)
        assert np.all(least > 0)
        assert np.all(least + middle > greatest)


@seeds
def test_groups_of_parts_about_any_point_and_in_any_frame(seed):
    body, pose = build_body(random_subject(seed), AS_MEASURED), random_pose(seed)
    rng = np.random.default_rng(seed)
    frame = Transform.of(from_rotation_vector(rng.normal(size=3)), rng.normal(size=3))
    chosen = list(rng.permutation(list(SOLID_INDEX)))
    halves = [body.mass_properties(pose, parts) for parts in (chosen[:15], chosen[15:])]
    about_origin = sum(half.in_frame(frame).inertia_about((0, 0, 0)) for half in halves)
    expected = body.mass_properties(pose).inertia_about(frame.translation)
    assert_near(frame.rotation @ about_origin @ frame.rotation.T, expected, 1e-12)


def test_a_part_named_twice_counts_once_and_an_unknown_one_is_refused():
    body = build_body(typical_subject())
    assert (
        body.mass_properties(parts=["pelvis", "s1"]).mass
        == body.mass_properties(parts="pelvis").mass
    )
    with pytest.raises(YeadonError, match="Did you mean thigh_l"):
        body.mass_properties(parts="thigh_ll")


def test_averaging_builds_both_sides_from_the_mean():
    one_sided = build_body(typical_subject(La1p=0.26, Lb1p=0.30))
    assert_same_properties(one_sided.solids, build_body(typical_subject()).solids, 1e-14)


def test_a_weighed_mass_scales_only_its_own_body():
    plain = build_body(typical_subject())
    weighed = build_body(replace(typical_subject(), mass=61.0))
    assert weighed.mass == pytest.approx(61.0, rel=1e-14)
    assert_near(weighed.solids.inertia, plain.solids.inertia * 61.0 / plain.mass, 1e-14)
    assert build_body(typical_subject()).mass == plain.mass == weighed.unscaled_mass


def test_own_densities_replace_regions_and_single_solids():
    body = build_body(typical_subject(), BodyOptions(densities={"j9": 500, "foot": 900}))
    assert [body.densities[SOLID_INDEX[n]] for n in ("j9", "k9", "j6", "j5")] == [
        500,
        900,
        900,
        1090,
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (BodyOptions(segments=12), "11, 16 or 20"),
        (BodyOptions(densities="zatsiorsky"), "dempster, clauser, chandler"),
        (BodyOptions(densities={"thighs": 1000}), "Did you mean thigh"),
        (BodyOptions(densities={"thigh": 1.05}), "kg/m³"),
        (BodyOptions(sole_depth=-1), "sole depth"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(YeadonError, match=message):
        build_body(typical_subject(), options)


def test_a_batch_equals_its_bodies_one_by_one():
    subjects = [
        replace(random_subject(seed), mass=mass) for seed, mass in enumerate((None, 70, 55))
    ]
    batch = inertia_model([s.as_array() for s in subjects], AS_MEASURED, mass=[np.nan, 70, 55])
    for index, subject in enumerate(subjects):
        body = build_body(subject, AS_MEASURED)
        expected = body.mass_properties(random_pose(1))
        assert_same_properties(batch.mass_properties(random_pose(1))[index], expected, 1e-13)
        assert batch.stature[index] == pytest.approx(body.stature)


def test_a_body_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        build_body(typical_subject()).tree.inertias.mass[0] = 1


def test_masses_and_joint_frames_agree_with_the_yeadon_package():
    """Only these: its centers of mass and transverse moments are known to be wrong."""
    subject, pose = random_subject(1), yeadon_pose(1)
    body = build_body(subject, BodyOptions(segments=11))
    human = yeadon.Human(dict(subject.values), pose.to_yeadon())
    frames = body.segment_frames(pose)
    for index, segment in enumerate(human.segments):
        assert body.tree.inertias.mass[index] == pytest.approx(segment.mass, rel=1e-6)
        assert frames.translation[index] == pytest.approx(np.ravel(segment.pos), abs=1e-12)
        assert frames.rotation[index] == pytest.approx(np.array(segment.rot_mat), abs=1e-12)


@seeds
def test_both_soles_lie_on_the_floor_under_the_center_of_mass(seed):
    body = build_body(random_subject(seed), AS_MEASURED)
    frames = body.segment_frames()
    corners = np.array(
        [
            frames[body.tree.index(sole.name)].apply(
                np.add(sole.center, np.multiply(sole.half_size, (0, 1, end)))
            )
            for sole in subject_of(body).soles
            for end in (-1, 1)
        ]
    )
    assert corners[:, 2] == pytest.approx(-body.root_height)
    assert corners[:, 1].min() + 0.03 < body.mass_properties().com[1] < corners[:, 1].max() - 0.03


def test_the_sole_depth_counts_toward_stature():
    assert build_body(typical_subject(), BodyOptions(sole_depth=0.1)).stature == pytest.approx(1.73)


def test_pointed_feet_continue_the_shank():
    frames = build_body(typical_subject()).segment_frames(Pose(POINTED_FEET))
    assert frames.rotation == pytest.approx(np.tile(np.eye(3), (16, 1, 1)))
