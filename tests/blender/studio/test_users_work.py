"""The user's copies of our things, and their edits to them, stay theirs."""

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from support.studio import add_empty, duplicate, duplicate_bone, place_of, reopen
from testbed.animating import export_motion, joint_path, plain_rig, tumbling_rig
from testbed.characters import add_box, make_armature
from testbed.rigs import solids_of, world_mesh
from testbed.skeletons import humanoid
from yeadon_addon import YeadonError
from yeadon_addon.blender.data.modes import editing_bones
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.figure.rig.posing import set_pose
from yeadon_addon.formats.sources import load_pose

ops = bpy.ops.yeadon


@pytest.fixture(params=["at once", "in a file from elsewhere"])
def editing(request, addon, tmp_path):
    """Runs an edit with the add-on enabled, or without it and then reopens. Gives the rig."""

    def run(edit):
        if request.param == "at once":
            edit()
            return bpy.context.object
        addon.unregister()
        try:
            edit()
            reopen(tmp_path)
        finally:
            addon.register()
        return bpy.context.object

    return run


def tucked():
    set_pose(active_figure(bpy.context), load_pose("tuck"))
    return active_figure(bpy.context).mass_properties()


@pytest.mark.parametrize("name", ["foot.L", "z_foot"])
def test_a_copied_bone_does_not_take_over_its_segment(rig, editing, name):
    expected = tucked()
    rig.data.bones["foot.L"].name = name
    rig = editing(lambda: duplicate_bone(rig, name, "IK_foot.L"))
    assert_same_properties(tucked(), expected, 1e-6)
    assert_same_properties(properties_from_bones(rig), expected, 1e-5)
    head = rig.data.bones["IK_foot.L"].head_local.copy()
    rig.yeadon.Lj3L = 0.3
    assert (rig.data.bones["IK_foot.L"].head_local - head).length < 1e-6


def test_a_copy_does_not_stand_in_for_a_deleted_bone(rig):
    duplicate_bone(rig, "foot.L", "IK_foot.L")
    with editing_bones(bpy.context, rig) as bones:
        bones.remove(bones["foot.L"])
    ops.rebuild()
    assert "foot.L" in active_figure(bpy.context).bones


def test_a_copied_bone_of_a_character_has_no_mass(scene):
    hero = make_armature()
    ops.attach(mass=70)
    hero.data.bones["foot_l"].name = "left foot"
    select_only(bpy.context, hero := duplicate(hero, "Twin", linked=True))
    duplicate_bone(hero, "left foot", "control")
    assert "left foot" in active_figure(bpy.context).bones
    assert properties_from_bones(hero).mass == pytest.approx(70)


@pytest.mark.parametrize("kind", ["rig", "character"])
@pytest.mark.parametrize("linked", [False, True])
def test_a_solid_copied_into_a_helmet_stays(scene, editing, kind, linked):
    rig = plain_rig() if kind == "rig" else make_armature()
    if kind == "character":
        ops.attach()
        ops.show_solids()
    rig = editing(lambda: duplicate(solids_of(rig)["s8"], "A helmet", linked))
    helmet = bpy.data.objects["A helmet"]
    shape = world_mesh(helmet).vertices
    rig.yeadon.Ls7p *= 1.1
    assert world_mesh(helmet).vertices == pytest.approx(shape, abs=1e-5)
    if kind == "character":
        ops.detach()
        assert [child.name for child in rig.children] == ["A helmet"]


def test_what_hangs_on_a_solid_stays_when_the_solids_go(scene):
    hero = make_armature()
    ops.attach()
    ops.show_solids()
    hat = add_empty("Hat", (0, 0.1, 0.2))
    hat.parent = solids_of(hero)["s8"]
    place = place_of(hat)
    ops.show_solids(show=False)
    assert (place_of(hat), hat.parent_bone) == (pytest.approx(place, abs=1e-5), "head")


def test_a_floor_copied_into_a_step_outlasts_baking(scene, rig, editing):
    scene.frame_end = 8
    ops.add_ragdoll()
    editing(lambda: duplicate(bpy.data.objects["Ragdoll floor"], "A step"))
    ops.bake_ragdoll()
    assert [body.name for body in bpy.context.scene.objects if body.rigid_body] == ["A step"]


def test_a_ragdoll_and_its_copy_in_another_scene_are_baked_apart(scene):
    rig, scene.frame_end = tumbling_rig(8), 8
    ops.add_ragdoll()
    fall = joint_path(rig, 1, 8)
    bpy.ops.scene.new(type="FULL_COPY")
    for each in bpy.context.scene, scene:
        bpy.context.window.scene = each
        ops.bake_ragdoll()
        assert joint_path(bpy.context.object, 1, 8) == pytest.approx(fall, abs=1e-4)
        assert len(each.objects) == 43


def test_linked_duplicates_have_masses_of_their_own(scene):
    def masses(armature):
        owners = armature.data.bones, armature.pose.bones
        return [sum(bone.get("yeadon_mass", 0) for bone in bones) for bones in owners]

    hero = make_armature()
    ops.attach(mass=70)
    heavy, bare = duplicate(hero, "Heavy", linked=True), duplicate(hero, "Bare", linked=True)
    ops.rebuild()
    assert hero.data.users == 3
    heavy.yeadon.weighed_mass = 110
    select_only(bpy.context, bare)
    ops.detach()
    assert (
        pytest.approx(np.array([[70, 110, 0]] * 2))
        == np.array([*map(masses, (hero, heavy, bare))]).T
    )


@pytest.mark.parametrize("connected", [False, True])
def test_an_inserted_clavicle_stays(rig, connected):
    with editing_bones(bpy.context, rig) as bones:
        arm, clavicle = bones["upper_arm.L"], bones.new("clavicle.L")
        clavicle.head, clavicle.tail, clavicle.parent = (0, 0, 1.4), arm.head, arm.parent
        arm.parent, arm.use_connect = clavicle, connected
    rig.yeadon.Ls4L *= 1.03
    rig.yeadon.segments = "11"
    arm = rig.data.bones["upper_arm.L"]
    assert (arm.parent.name, arm.use_connect) == ("clavicle.L", connected)
    assert_same_properties(
        properties_from_bones(rig), active_figure(bpy.context).mass_properties(), 1e-5
    )


def test_fewer_segments_and_back_keep_what_was_on_the_hand(rig):
    rig.yeadon.joint_limits = True
    rig.pose.bones["hand.L"].constraints.new("COPY_ROTATION").target = add_empty("Grip")
    rig.pose.bones["head"].constraints[0].max_x = 0.1
    watch, band = add_empty("Watch"), add_empty("Band")
    for child, bone in (watch, "hand.R"), (band, "forearm.R"):
        child.parent, child.parent_type, child.parent_bone = rig, "BONE", bone
    places = np.array([place_of(watch), place_of(band)])
    for count, bones in ("11", 13), ("20", 20), ("16", 16):
        rig.yeadon.segments = count
        assert len(rig.data.bones) == bones
        whole = active_figure(bpy.context).mass_properties()
        assert_same_properties(properties_from_bones(rig), whole, 1e-5)
        assert np.array([place_of(watch), place_of(band)]) == pytest.approx(places, abs=1e-5)
    assert rig.pose.bones["hand.L"].constraints[1].target.name == "Grip"
    assert rig.pose.bones["head"].constraints[0].max_x == pytest.approx(0.1)
    assert rig.data.bones["hand.L"].use_connect
    assert watch.parent_bone == "hand.R"


def test_scaling_takes_the_controls_along_and_leaves_the_set(scene, capfd):
    hero = make_armature(humanoid().skeleton().scaled(100))
    camera = add_empty("Camera", (0, -8, 0), bpy.data.cameras.new("Camera"))
    goal, handle = add_empty("Goal", (50, 0, 0)), add_empty("Handle", (1, 0, 0))
    handle.parent = add_box("Door", (1, 1, 1))
    aims = ("head", "DAMPED_TRACK", camera), ("shank_l", "IK", goal), ("hand_l", "IK", handle)
    for bone, kind, target in aims:
        hero.pose.bones[bone].constraints.new(kind).target = target
    hero.parent = add_box("Plinth", (1, 1, 1))
    ops.attach(scale=0.01)
    reports = capfd.readouterr().out
    assert "check Camera, Handle." in reports
    assert "shares its parent: Plinth." in reports
    assert (place_of(camera), place_of(handle)) == ((0, -8, 0), (1, 0, 0))
    assert place_of(goal) == pytest.approx((0.5, 0, 0))


def test_the_scale_empty_keeps_its_parent(scene):
    hero = make_armature(humanoid().skeleton().scaled(100))
    ops.attach(scale=0.01)
    hero.parent.parent = add_empty("Car", (3, 0, 0))
    ops.attach(scale=0.9)
    assert (place_of(hero), hero.matrix_world.median_scale) == ((3, 0, 0), pytest.approx(0.009))
    ops.detach()
    assert (place_of(hero), hero.matrix_world.median_scale) == ((3, 0, 0), pytest.approx(1))


@pytest.mark.parametrize("bake", ["import", "twice", "ragdoll", "lift"])
def test_going_back_to_ones_own_action_gives_it_back(scene, tmp_path, bake):
    export_motion(tumbling_rig(8), tmp_path / "human.xml", 8)
    ops.add_rig()
    rig, scene.frame_end = bpy.context.object, 10
    rig.pose.bones["thigh.R"].rotation_quaternion = (0.9, 0.3, 0, 0)  # posed, with no key
    reach = rig.pose.bones["forearm.L"].constraints.new("IK")
    reach.target, reach.chain_count = add_empty("Goal", (0.4, -0.3, 1.2)), 2
    rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=1)
    rig.animation_data.action.name, before = "Mine", joint_path(rig, 1, 3)
    if bake == "ragdoll":
        ops.add_ragdoll()
        ops.bake_ragdoll()
    elif bake == "lift":
        ops.add_lift_box()
        scene.yeadon_lift.a.rig = rig
        ops.predict_lift()
    for _ in range({"import": 1, "twice": 2}.get(bake, 0)):
        ops.import_motion(filepath=str(tmp_path / "human_mjcf.csv"))
    name, baked = rig.animation_data.action.name, joint_path(rig, 1, 8)
    rig.data.bones["pelvis"].name = "hips"
    rig = reopen(tmp_path)
    for action, path in ("Mine", before), (name, baked), ("Mine", before):
        rig.animation_data.action = bpy.data.actions[action]
        assert joint_path(rig, 1, len(path)) == pytest.approx(path, abs=1e-4)


def test_a_symmetrized_rig_keeps_its_bones(rig):
    expected = tucked()
    with editing_bones(bpy.context, rig) as bones:
        for bone in bones:
            bone.select = bone.select_head = bone.select_tail = bone.name.endswith(".L")
        bpy.ops.armature.symmetrize(direction="POSITIVE_X")
    with pytest.raises(YeadonError, match="Use Rebuild"):
        tucked()
    ops.rebuild()
    assert len(rig.data.bones) == 16
    assert_same_properties(tucked(), expected, 1e-6)
    assert_same_properties(properties_from_bones(rig), expected, 1e-5)


def test_a_solid_from_an_older_rig_does_not_take_over(rig):
    helmet = solids_of(rig)["s7"]
    ops.add_rig(preset="female")
    helmet.parent, helmet.parent_bone = bpy.context.object, "head"
    corner = helmet.data.vertices[0].co.copy()
    bpy.context.object.yeadon.Ls6p *= 1.1
    assert helmet.data.vertices[0].co == corner


def test_a_bare_linked_duplicate_stays_bare(scene):
    bare = duplicate(make_armature(), "Bare", linked=True)
    ops.attach()
    assert not any(bone.keys() for bone in bare.data.bones)


def test_a_renamed_constraint_goes_with_its_ragdoll(scene, rig):
    scene.frame_end = 6
    ops.add_ragdoll()
    rig.pose.bones["head"].constraints[0].name = "Limp"
    ops.remove_ragdoll()
    assert not rig.pose.bones["head"].constraints


@pytest.mark.parametrize("use", ["driven", "driving", "skinned", "hooked", "stiff", "bendy"])
def test_a_spare_bone_stays_for_any_use(rig, use):
    hand, glove = rig.pose.bones["hand.L"], add_box("Glove", (0.1, 0.1, 0.1))
    select_only(bpy.context, rig)
    if use == "driven":
        hand.driver_add("rotation_quaternion", 1)
    elif use == "driving":
        glove.shape_key_add()
        variable = glove.shape_key_add().driver_add("value").driver.variables.new()
        variable.type = "TRANSFORMS"
        variable.targets[0].id, variable.targets[0].bone_target = rig, hand.name
    elif use == "skinned":
        glove.modifiers.new("Skin", "ARMATURE").object = rig
        glove.vertex_groups.new(name=hand.name)
    elif use == "hooked":
        hook = glove.modifiers.new("Hook", "HOOK")
        hook.object, hook.subtarget = rig, hand.name
    elif use == "stiff":
        hand.lock_ik_x = True
    else:
        hand.bone.bbone_segments = 3
    rig.yeadon.segments = "11"
    assert [bone.name for bone in rig.data.bones if "hand" in bone.name] == ["hand.L"]


@pytest.mark.parametrize("channel", ["location", "delta_location", "rotation_euler"])
def test_a_baked_action_holds_an_object_that_ones_own_moves(scene, rig, channel):
    for frame in 1, 8:
        getattr(rig, channel)[2] = frame / 10
        rig.keyframe_insert(channel, frame=frame)
    own, scene.frame_end = rig.animation_data.action, 8
    ops.add_ragdoll()
    ops.bake_ragdoll()
    baked, fall = rig.animation_data.action, joint_path(rig, 1, 8)
    rig.animation_data.action = own
    scene.frame_set(7)
    rig.animation_data.action = baked
    assert joint_path(rig, 1, 8) == pytest.approx(fall, abs=1e-4)


@pytest.mark.parametrize("way", ["swap", "mute", "mute again"])
def test_other_ways_back_from_a_baked_action(scene, rig, way):
    rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=1)
    animation, scene.frame_end = rig.animation_data, 12
    own, before = animation.action, joint_path(rig, 1, 2)
    twin = duplicate(rig, "Twin", linked=True)
    ops.add_ragdoll(use_floor=False)
    ops.bake_ragdoll()
    scene.frame_set(12)
    if way == "swap":
        twin.animation_data.action, animation.action = animation.action, own
    else:
        track = animation.nla_tracks.new()
        track.strips.new("Fall", 1, animation.action)
        animation.action = own
        for mute in (False, True, False) if way == "mute again" else (False,):
            track.mute = mute
            scene.frame_set(12)
        track.mute = True
    assert joint_path(rig, 1, 2) == pytest.approx(before, abs=1e-4)


def test_bones_made_anew_are_noticed(scene):
    hero = make_armature()
    ops.attach(mass=70)
    active_figure(bpy.context)
    for bone in hero.pose.bones:  # as generating a Rigify rig again leaves them
        bone.id_properties_clear()
    with pytest.raises(YeadonError, match="Use Rebuild"):
        active_figure(bpy.context)
    ops.rebuild()
    assert properties_from_bones(hero).mass == pytest.approx(70)
