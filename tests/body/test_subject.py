import numpy as np
import pytest

from support.comparing import assert_near
from testbed.skeletons import humanoid, humanoid_mapping
from testbed.subjects import random_pose, typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.subject import Prop, subject_of
from yeadon_addon.character.layout import lay_out
from yeadon_addon.character.placement import place
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.inertia import MassProperties
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform

BODY = build_body(typical_subject(), BodyOptions(20))
ON_BONES = place(lay_out(humanoid().skeleton(), humanoid_mapping()), BODY, {}).subject
SUBJECTS = pytest.mark.parametrize("subject", [subject_of(BODY), ON_BONES], ids=["own", "bones"])


@SUBJECTS
def test_the_mesh_colliders_of_a_link_fill_its_solids(subject):
    for link in set(subject.solid_links):
        carried = subject.solid_links == link
        solids = BODY.solids.transformed(subject.solids_in_links)[carried]
        meshes = list(subject.mesh_colliders(link))
        assert len(meshes) == carried.sum()
        for mesh, center in zip(meshes, solids.com, strict=True):
            a, b, c = mesh.surface.vertices[mesh.surface.triangles].swapaxes(0, 1)
            volumes = np.einsum("ij,ij->i", a, np.cross(b, c))
            assert volumes @ (a + b + c) / (4 * volumes.sum()) == pytest.approx(center, abs=2e-4)


@SUBJECTS
def test_the_contact_corners_of_a_foot_lie_on_its_soles(subject):
    for contact in subject.contacts[:2]:
        for link, point in zip(contact.links, contact.points, strict=True):
            (sole,) = subject.sole_colliders(link)
            assert (np.abs(point - sole.center) / sole.half_size).max() == pytest.approx(1)


@SUBJECTS
def test_every_segment_begins_at_one_link(subject):
    started = [segment.name for segment in subject.started_segments if segment]
    assert sorted(started) == sorted(set(subject.segments))


def test_a_prop_stays_in_the_hand_when_it_is_welded_in():
    hand, subject = BODY.tree.index("hand_l"), subject_of(BODY)
    bar = MassProperties(np.asarray(12.0), np.array([0.0, 0.1, 0.0]), np.diag([2.0, 0.1, 2.0]))
    grip = Transform.of(about_axis((0, 1, 0), 0.7), (0.01, 0.02, -0.08))
    laden = subject.with_props([Prop(bar, hand, grip)])
    frames = BODY.segment_frames(random_pose(3))
    matrices = np.concatenate([frames.matrix, (frames[hand] @ grip).matrix[None]])
    apart = kinematics.composite(laden.tree, Transform(matrices[:, :3, :3], matrices[:, :3, 3]))
    welded = kinematics.composite(laden.segmented.tree, frames)
    assert welded.mass == pytest.approx(BODY.mass + 12)
    assert_near(welded.com, apart.com, 1e-12)
    assert_near(welded.inertia, apart.inertia, 1e-12)
