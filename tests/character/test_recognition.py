import json
from dataclasses import replace

import numpy as np
import pytest

from testbed.skeletons import disguised, humanoid, humanoid_mapping
from yeadon_addon.character.mapping import BoneMapping, check_mapping
from yeadon_addon.character.recognition import recognize
from yeadon_addon.character.roles import opposite_role
from yeadon_addon.errors import Severity, YeadonError, has_errors

LIMB_KINDS = "clavicle upper_arm forearm hand thigh shank foot toes"
CONVENTIONS = {
    "mixamo": ("mixamorig7:{Side}{}", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "joints": ("{Side}{}", "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe"),
    "smpl": ("{side}_{}", "collar shoulder elbow wrist hip knee ankle foot"),
    "vrm": ("J_Bip_{S}_{}", "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
    "biped": ("Bip01 {S} {}", "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    "genesis": ("{s}{}", "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe"),
    "shouting": ("RIG|{SIDE}{}", "SHOULDER ARM FOREARM HAND UPLEG LEG FOOT TOE"),
    "shifted": ("{Side}{}", "Root Shoulder Arm ForeArm Hip UpLeg Leg Foot"),
}


def renamer(convention):
    pattern, words = CONVENTIONS[convention]
    word_of = dict(zip(LIMB_KINDS.split(), words.split(), strict=True))

    def rename(name):
        if name[:-2] not in word_of:
            return name
        side = "left" if name.endswith("_l") else "right"
        forms = {"side": side, "Side": side.title(), "SIDE": side.upper()}
        return pattern.format(word_of[name[:-2]], s=side[0], S=side[0].upper(), **forms)

    return rename


def renamed(mapping, rename):
    return BoneMapping({role: tuple(map(rename, names)) for role, names in mapping.bones.items()})


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_naming_conventions_even_misleading_ones(convention):
    rename = renamer(convention)
    mapping, findings = recognize(humanoid().skeleton(rename))
    assert mapping == renamed(humanoid_mapping(), rename)
    assert ["by their shape" in f.message for f in findings] == [True] * (convention == "shifted")


def test_names_alone_suffice_where_the_hierarchy_is_flat():
    skeleton = humanoid().skeleton(renamer("vrm"))
    mapping, findings = recognize(replace(skeleton, parents=(-1,) * len(skeleton.names)))
    assert not findings
    assert (mapping["forearm_r"], mapping["pelvis"]) == ("J_Bip_R_LowerArm", "pelvis")


def vrm_names():
    words = {"upper_arm": "UpperArm", "forearm": "LowerArm", "thigh": "UpperLeg"}
    words |= {"shank": "LowerLeg", "hand": "Hand", "foot": "Foot"}
    sides = {"_l": "left", "_r": "right"}
    vrm = {kind + s: side + word for kind, word in words.items() for s, side in sides.items()}
    return vrm | {"pelvis": "hips", "spine_1": "spine", "head": "head"}


def test_these_vrm_names_are_the_specifications(shared):
    names = json.loads((shared / "data/characters/bone_names.json").read_text())
    required = next(bones for title, bones in names.items() if "required" in title)
    assert set(vrm_names().values()) == set(required)


def test_vrm_names():
    vrm = vrm_names()
    mapping, _ = recognize(humanoid().skeleton(lambda name: vrm.get(name, name)))
    assert mapping == renamed(humanoid_mapping(), lambda name: vrm.get(name, name))


@pytest.mark.parametrize("seed", range(40))
def test_disguised_skeletons(seed):
    skeleton, originals = disguised(humanoid().skeleton(), humanoid_mapping(), seed)
    mapping, findings = recognize(skeleton)
    assert renamed(mapping, originals.get) == humanoid_mapping()
    assert [(f.severity, "by their shape" in f.message) for f in findings] == [("note", True)]


@pytest.mark.parametrize("extra", [1, 9])
def test_any_number_of_spine_bones(extra):
    sketch = humanoid()
    for number in range(extra):
        sketch.split_before("spine_3", f"extra_{number}", 0.2)
    mapping, _ = recognize(sketch.skeleton(lambda name: str(list(sketch.bones).index(name))))
    assert len(mapping.bones["spine"]) == 3 + extra


def test_the_feet_outvote_swapped_side_names():
    mapping, findings = recognize(humanoid().skeleton(opposite_role))
    assert mapping["thigh_l"] == "thigh_r"
    assert [finding.severity for finding in findings] == [Severity.NOTE]


@pytest.mark.parametrize(
    ("lost", "named"),
    [
        (["upper_arm_l"], "upper_arm_l, forearm_l, hand_l"),
        (["hand_l", "hand_r"], "hand_l, hand_r"),
        (["neck_1"], "head"),
    ],
)
def test_what_cannot_be_mapped_is_named(lost, named):
    sketch = humanoid()
    for name in lost:
        sketch.remove(name)
    mapping, findings = recognize(sketch.skeleton())
    assert [finding.message for finding in findings] == [f"No bone is mapped to {named}."]
    assert mapping["thigh_l"] == "thigh_l"


def test_a_body_on_all_fours_is_refused_despite_its_names():
    sketch = humanoid()
    sketch.turn("spine_1", (90, 0, 0))
    assert "does not stand" in recognize(sketch.skeleton()).findings[0].message


@pytest.mark.parametrize("seed", range(20))
def test_random_trees_are_refused(seed):
    rng, sketch = np.random.default_rng(seed), humanoid()
    sketch.bones.clear()
    sketch.add("0", None, (0, 0, 0))
    for number in range(1, 3 * seed):
        parent = str(rng.integers(max(0, number - 4), number))
        sketch.add(str(number), parent, sketch.head(parent) + rng.normal(size=3))
    assert has_errors(recognize(sketch.skeleton()).findings)


def test_a_control_that_lies_on_its_own_descendant_closes_no_loop():
    sketch = humanoid()
    sketch.add("control", None, sketch.head("spine_1"))
    sketch.bones["pelvis"][0] = "control"
    skeleton = sketch.skeleton()
    deform = np.array(skeleton.names) != "control"
    assert recognize(replace(skeleton, deform=deform)).mapping == humanoid_mapping()


def test_a_skeleton_without_size_is_refused():
    assert has_errors(recognize(humanoid().skeleton().scaled(0.0)).findings)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"head": ("haed",)}, "no bone named 'haed'. Did you mean head"),
        ({"hand_l": ("forearm_l",)}, "both forearm_l and hand_l"),
        ({"foot_r": ()}, "No bone is mapped to foot_r"),
    ],
)
def test_unusable_mappings(change, complaint):
    with pytest.raises(YeadonError, match=complaint):
        check_mapping(humanoid().skeleton(), BoneMapping(humanoid_mapping().bones | change))


def test_an_odd_mapping_of_the_users_only_warns():
    change = {"clavicle_l": (), "upper_arm_l": ("clavicle_l",), "hand_l": ("forearm_l",)}
    mapping = BoneMapping(
        humanoid_mapping().bones | change | {"forearm_l": ("spine_1",), "spine": ()}
    )
    assert {f.severity for f in check_mapping(humanoid().skeleton(), mapping)} == {Severity.WARNING}


def test_shoulders_narrower_than_a_neck_are_a_misreading():
    sketch = humanoid()
    for side, sign in ("_l", 1), ("_r", -1):
        for name in sketch.family("upper_arm" + side):
            sketch.head(name)[0] -= sign * 0.155
    (warning,) = check_mapping(sketch.skeleton(), humanoid_mapping())
    assert "narrower than a neck" in warning.message


@pytest.mark.parametrize("has_toes", [False, True])
def test_the_leaves_that_an_fbx_export_adds_are_no_joints(has_toes):
    sketch = humanoid()
    for side, sign in ("_l", 1), ("_r", -1):
        sketch.add("grip" + side, "hand" + side, (sign * 0.81, 0.01, 1.41))
        if not has_toes:
            sketch.remove("toes" + side)
    plain = recognize(sketch.skeleton()).mapping
    for name in set(sketch.bones) - {parent for parent, *_ in sketch.bones.values()}:
        step = (0, -0.15, 0) if sketch.head(name)[2] < 0.5 else 0.1 * sketch.head(name)
        sketch.add(name + "_end", name, sketch.head(name) + step)
    assert recognize(sketch.skeleton()).mapping == plain
    assert ("toes_l" in plain) == has_toes
