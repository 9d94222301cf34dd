"""Exports in OpenSim's own tools, and a body's mass properties put into a laboratory's model."""

import re

import numpy as np
import pytest

from support.comparing import assert_same_properties
from support.engines import load
from testbed.engines.catalog import ENGINES
from testbed.opensim_models import lab_model
from testbed.subjects import random_pose, random_subject
from yeadon_addon import (
    BodyOptions,
    ExportOptions,
    MassProperties,
    Pose,
    Transform,
    YeadonError,
    build_body,
    export_body,
    load_body,
    load_pose,
)
from yeadon_addon.body.meshes import solid_mesh
from yeadon_addon.body.slabs import trunk_below
from yeadon_addon.body.solids import SOLIDS
from yeadon_addon.body.subject import subject_of
from yeadon_addon.formats.models.osim_reader import OsimFile
from yeadon_addon.formats.motions.trajectory_export import plan_motion_export
from yeadon_addon.mechanics.inertia import concatenated
from yeadon_addon.mechanics.motion import Motion

OPENSIM = ENGINES["opensim"]
BODY = build_body(random_subject(4), BodyOptions(symmetric=False))
VALUES = re.compile(rb"<(mass|mass_center|inertia|inertia_..)>[^<]*</\1>")


def in_blender_axes(links):
    parts = (np.array([link[key] for link in links]) for key in ("mass", "com", "inertia"))
    return MassProperties(*parts).transformed(Transform.of(OPENSIM.axes.T))


def filled(folder, content, body=BODY):
    (folder / "lab.osim").write_bytes(content.encode() if isinstance(content, str) else content)
    return export_body(body, folder / "human.osim", ExportOptions(into=folder / "lab.osim"))


@pytest.mark.engines
def test_inverse_dynamics_gives_the_net_moments_beyond_a_joints_range(tmp_path):
    """Held still in the air, an ankle bears its foot's weight and nothing else."""
    frames = BODY.segment_frames(Pose({"ankle_dorsiflexion_l": 0.7, "knee_flexion_l": 2.5}))
    still = Motion(Transform.of(translation=(0, 0, 2)) @ Transform.stack([frames] * 12), 24)
    export = plan_motion_export(subject_of(BODY), tmp_path / "human.osim", ExportOptions(), still)
    moments = load(OPENSIM, export.write()).call("inverse_dynamics", "human.osim", "human.mot")
    foot = BODY.tree.index("foot_l")
    weighed = BODY.tree.inertias[foot].transformed(frames[foot])
    expected = 9.81 * weighed.mass * (frames.translation[foot, 1] - weighed.com[1])
    assert moments["ankle_dorsiflexion_l_moment"] == pytest.approx([expected] * 12, abs=1e-5)


@pytest.mark.engines
@pytest.mark.parametrize("pose", [Pose(), load_pose("sitting"), random_pose(1)])
def test_it_holds_still_without_gravity(tmp_path, pose):
    model = load(OPENSIM, export_body(BODY, tmp_path / "human.osim", pose=pose))
    before = in_blender_axes(model.links().values()).com
    model.call("drop", 0, 1)
    assert np.abs(in_blender_axes(model.links().values()).com - before).max() < 1e-6


@pytest.mark.engines
def test_it_falls_to_the_floor_within_its_limits(tmp_path):
    model = load(OPENSIM, export_body(BODY, tmp_path / "human.osim", pose=Pose({"somersault": 1})))
    model.call("drop", 9.81, 0.9)
    heights = in_blender_axes(model.links().values()).com[:, 2]
    assert 0 < heights.min() < heights.max() < 0.6


@pytest.mark.engines
@pytest.mark.parametrize("old", [True, False])
def test_a_model_that_fits_the_body_gets_its_exact_segments(tmp_path, old):
    export = filled(tmp_path, lab_model(BODY, cut=0.12, old=old))
    assert not export.findings
    links = load(OPENSIM, export).links()
    within = 2e-5 if old else 1e-9  # OpenSim converts an old file's joints with six digits
    assert_same_properties(
        in_blender_axes(links.values()).combined(), BODY.mass_properties(), within
    )
    for theirs, ours in ("tibia_r", "shank_r"), ("calcn_l", "foot_l"), ("hand_l", "hand_l"):
        expected = BODY.mass_properties(parts=ours)
        assert_same_properties(in_blender_axes([links[theirs]])[0], expected, within)
    assert_same_properties(in_blender_axes([links["pelvis"]])[0], trunk_below(BODY, 0.12), within)


@pytest.mark.parametrize("height", [0.05, 0.21, 0.4, 0.6])
def test_a_cut_through_the_trunk_equals_its_meshes_cut_there(height):
    parts = []
    for solid, density, frame in zip(SOLIDS[:7], BODY.densities, BODY.solid_frames(), strict=False):
        mesh = solid_mesh(BODY.sections, solid, 128).transformed(frame)
        bottom, top = mesh.vertices.reshape(2, -1, 3)
        if (share := min((height - bottom[0, 2]) / (top[0, 2] - bottom[0, 2]), 1)) > 0:
            top[:] = bottom + share * (top - bottom)
            parts.append(vars(mesh.mass_properties(density)))
    expected = MassProperties(*(np.array([part[key] for part in parts]) for key in parts[0]))
    assert_same_properties(trunk_below(BODY, height), expected.combined(), 1e-3)


@pytest.mark.engines
@pytest.mark.parametrize("preset", ["male", "female"])
@pytest.mark.parametrize(
    "name",
    [
        "opensim/gait2392.osim",
        "opensim/Rajagopal2016.osim",
        "markers/rajagopal_walk/subject_walk_scaled.osim",
    ],
)
def test_the_laboratories_models_get_the_mass_and_its_center(shared, tmp_path, name, preset):
    body, original = load_body(preset), (shared / "data" / name).read_bytes()
    export = filled(tmp_path, original, body)
    assert VALUES.sub(b"", export.path.read_bytes()) == VALUES.sub(b"", original)
    assert not any("match no segment" in finding.message for finding in export.findings)
    model = load(OPENSIM, export)
    links, joints = in_blender_axes(model.links().values()), model.call("joints")
    hips = OPENSIM.axes.T @ np.add(joints["hip_l"], joints["hip_r"]) / 2
    miss = np.linalg.norm(links.combined().com - hips - body.mass_properties().com)
    print(f"{name}, {preset}: the center of mass is {1000 * miss:.1f} mm from ours")
    assert links.mass.sum() == pytest.approx(body.mass, rel=1e-9)
    assert miss < 0.02
    least, middle, greatest = np.linalg.eigvalsh(links.inertia).T
    assert (least + middle > greatest).all()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("<mass_center> 0 0 0</mass_center>", "<mass_center />").encode(),
        lambda text: text.replace("<mass_center> 0 0 0</mass_center>", "").encode(),
    ],
    ids=["windows", "code page", "empty", "left out"],
)
def test_a_model_as_people_save_it_keeps_every_other_byte(tmp_path, saved):
    text = lab_model(BODY, 0.1)
    clean = filled(tmp_path, text).path.read_bytes()
    written = filled(tmp_path, saved(text)).path.read_bytes()
    assert VALUES.sub(b"", written) == VALUES.sub(b"", saved(text)).replace(b"<mass_center />", b"")
    assert sorted(m[0] for m in VALUES.finditer(written)) == sorted(
        m[0] for m in VALUES.finditer(clean)
    )


def test_a_body_that_matches_nothing_is_named_and_the_mass_is_kept(tmp_path):
    export = filled(tmp_path, lab_model(BODY, 0.1, renamed=[("hand_r", "Käpälä")]))
    assert "Käpälä (0.3 kg, taken from radius_r)" in export.findings[0].message
    masses = re.findall(r"<mass>([\d.]+)<", export.path.read_text("utf-8"))
    assert sum(map(float, masses)) == pytest.approx(BODY.mass, rel=1e-9)
    assert masses.count("0.3") == 1


def values(export):
    """By body, the numbers that were written."""
    bodies = re.findall(rb'<Body name="(.*?)">(.*?)</Body>', export.path.read_bytes(), re.DOTALL)
    return {
        name.decode(): [
            float(n) for m in VALUES.finditer(text) for n in re.split(rb"[<>]", m[0])[2].split()
        ]
        for name, text in bodies
    }


def with_sliding_knee(text, coordinate, constraint):
    """The right shank is 0.4 m from its place until the coordinate `slide` is 0.4."""
    axes = "".join(
        f'<TransformAxis name="translation{number}"><coordinates>{name}</coordinates>'
        f"<axis>0 1 0</axis><LinearFunction><coefficients>{line}</coefficients></LinearFunction>"
        "</TransformAxis>"
        for number, name, line in ((1, "slide", "1 0"), (2, "", "0 -0.4"))
    )
    joint = '<WeldJoint name="to_tibia_r">'
    inside = f'<Coordinate name="slide">{coordinate}</Coordinate>'
    text = text.replace(joint, f"{joint}{inside}<SpatialTransform>{axes}</SpatialTransform>")
    return text.replace("</Model>", f"{constraint}</Model>")


COUPLER = (
    "<CoordinateCouplerConstraint><coupled_coordinates_function><SimmSpline><x>-1 1</x>"
    "<y>0.1 0.3</y></SimmSpline></coupled_coordinates_function><scale_factor>2</scale_factor>"
    "<independent_coordinate_names>knee</independent_coordinate_names>"
    "<dependent_coordinate_name>slide</dependent_coordinate_name></CoordinateCouplerConstraint>"
)
LOCKED = "<default_value>0.4</default_value><locked>true</locked>"


def on_its_foot(text):
    """The ground holds the right foot in place of the pelvis."""
    return re.sub(r'(name="to_pelvis".*?)/bodyset/pelvis', r"\1/bodyset/calcn_r", text)


@pytest.mark.parametrize(
    "text",
    [
        lab_model(BODY, 0.1, backward="tibia_l|hand_r|torso"),
        on_its_foot(lab_model(BODY, 0.1)),
        on_its_foot(lab_model(BODY, 0.1, backward="(femur|tibia|calcn)_r")),
        with_sliding_knee(lab_model(BODY, 0.1), "", COUPLER),
        with_sliding_knee(lab_model(BODY, 0.1), LOCKED, ""),
        lab_model(BODY, 0.1, renamed=[("femur_l", "LeftThigh"), ("tibia_r", "ShankR")]),
        lab_model(BODY, 0.1, renamed=[("femur_l", "lfemur"), ("femur_r", "femur")]),
    ],
    ids=["backward", "on a foot", "built from a foot", "coupled", "locked", "camel case", "SIMM"],
)
def test_however_a_model_is_built_its_bodies_get_the_same(tmp_path, text):
    expected = values(filled(tmp_path, lab_model(BODY, 0.1)))
    export = filled(tmp_path, text)
    assert not export.findings
    assert np.allclose([*values(export).values()], [*expected.values()], atol=1e-8)


@pytest.mark.parametrize(("kept", "lacking"), [("_r", "left"), ("_l", "right")])
def test_a_model_of_one_leg_has_the_rest_in_its_pelvis(tmp_path, kept, lacking):
    text = lab_model(BODY, 0.1, without=f"torso|humerus|radius|hand|_{lacking[0]}$")
    export = filled(tmp_path, text)
    assert f"no upper body and no {lacking} leg" in export.findings[-1].message
    masses = {name: row[0] for name, row in values(export).items()}
    assert sum(masses.values()) == pytest.approx(BODY.mass, rel=1e-9)
    assert masses["femur" + kept] == pytest.approx(BODY.mass_properties(parts="thigh" + kept).mass)
    model = OsimFile(export.path).placed_bodies()
    whole = concatenated(b.inertia.transformed(b.frame)[None] for b in model).combined()
    assert OPENSIM.axes.T @ whole.com == pytest.approx(BODY.mass_properties().com, abs=1e-6)


@pytest.mark.parametrize("cut", [0, -0.03])
def test_a_torso_that_starts_at_the_hips_shares_the_trunk_with_the_pelvis(tmp_path, cut):
    export = filled(tmp_path, lab_model(BODY, cut))
    assert not export.findings
    assert sum(row[0] for row in values(export).values()) == pytest.approx(BODY.mass, rel=1e-9)


def test_a_model_of_another_size_is_said_to_be(tmp_path):
    export = filled(tmp_path, lab_model(BODY, 0.1, leg_scale=1.2))
    assert re.search(r"not seem scaled.*femur_l \(\+20%\)", export.findings[0].message)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:900], "damaged"),
        (lambda text: "<robot/>", "no OpenSim model"),
        (lambda text: text.replace("femur_l", "leg"), "no body for thigh_l"),
        (lambda text: text.replace(">near<", ">nowhere<"), "refers to nowhere"),
        (lambda text: re.sub('<WeldJoint name="to_hand_r.*', "", text), "to these bodies.*hand_r"),
        (lambda text: text.replace("<frames>", "<TransformAxisSet/><frames>"), "from OpenSim 1"),
        (lambda _: lab_model(BODY, 0.1, leg_scale=0.01), "femur_l has no length"),
        (lambda text: text.replace("<mass>0.3", "<mass>heavy"), "damaged"),
    ],
)
def test_a_model_that_cannot_be_filled_is_refused(tmp_path, change, message):
    with pytest.raises(YeadonError, match=message):
        filled(tmp_path, change(lab_model(BODY, 0.1)))
    assert not (tmp_path / "human.osim").exists()


def test_the_model_that_is_read_is_never_replaced(tmp_path):
    path = filled(tmp_path, lab_model(BODY, 0.1)).path
    with pytest.raises(YeadonError, match="another name"):
        export_body(BODY, path, ExportOptions(into=path))
