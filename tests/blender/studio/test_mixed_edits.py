"""Our operators among an animator's ordinary edits, in a seeded random order.

After each step every body has the mass that it was given, and nothing of the user's has changed.
"""

import random
from itertools import count

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from support.studio import add_empty, duplicate, duplicate_bone, override, publish, reopen
from testbed.animating import plain_rig
from testbed.characters import make_armature
from yeadon_addon.blender.data.compat import action_curves
from yeadon_addon.blender.data.followers import tagged_children
from yeadon_addon.blender.data.selection import has_body, is_generated, is_ragdoll, select_only
from yeadon_addon.blender.figure.kinds import current_figure
from yeadon_addon.blender.headless.blend_files import new_blend

ops = bpy.ops.yeadon
STEPS = 30


class Shot:
    """Each step takes the active armature. Names stand for objects, which undo makes anew."""

    def __init__(self, seed, folder):
        self.random, self.folder, self.numbers = random.Random(seed), folder, count()
        self.masses, self.things, self.controls = {}, set(), set()

    def name(self):
        return f"{self.random.choice('Az')} {next(self.numbers)}"

    def armatures(self):
        return [bpy.data.objects[name, None] for name in sorted(self.masses)]

    def a_solid(self, armature):
        solids = [s for _, s in sorted(tagged_children(armature, "yeadon_solid").items())]
        solids = [solid for solid in solids if solid.visible_get() and not solid.override_library]
        return self.random.choice(solids) if solids else None

    def a_bone(self, armature):
        return self.random.choice(current_figure(bpy.context, armature).bones)

    def copy_a_solid(self, armature):
        if solid := self.a_solid(armature):
            self.things.add(duplicate(solid, self.name(), self.random.random() < 0.5).name)

    def copy_a_bone(self, armature):
        if has_body(armature) and not (armature.data.library or is_ragdoll(armature)):
            duplicate_bone(armature, self.a_bone(armature), name := self.name())
            self.controls.add(name)

    def copy_the_armature(self, armature):
        if not (armature.override_library or is_ragdoll(armature)):
            copy = duplicate(armature, self.name(), self.random.random() < 0.5)
            self.masses[copy.name] = self.masses[armature.name]

    def rename(self, armature):
        if solid := self.a_solid(armature):
            solid.name = self.name()
        if not armature.override_library:
            mass, armature.name = self.masses.pop(armature.name), self.name()
            self.masses[armature.name] = mass

    def reparent(self, armature):
        armature.parent = add_empty(self.name(), (self.random.random(), 0, 0))
        self.things.add(armature.parent.name)

    def hide(self, armature):
        if solid := self.a_solid(armature):
            solid.hide_viewport = True

    def link(self, _):
        asset, mass = self.random.choice([("bare", None), ("hero", 70), ("rig", 60)])
        self.masses[override(self.folder / f"{asset}.blend").name] = mass

    def copy_the_scene(self, _):
        """Changes the copy's bodies, which must leave those of this scene alone."""
        scene = bpy.context.scene
        if len(bpy.data.scenes) == 1:
            bpy.ops.scene.new(type="FULL_COPY")
            for copy in [o for o in bpy.context.scene.objects if has_body(o)]:
                if copy.name not in self.masses and not copy.data.library:
                    copy.yeadon.weighed_mass = 90
            bpy.context.window.scene = scene

    def undo(self, armature):
        masses = dict(self.masses)
        bpy.ops.ed.undo_push()
        self.weigh(armature)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
        self.masses = masses

    def save_and_reopen(self, _):
        reopen(self.folder)

    def weigh(self, armature):
        mass = self.random.randrange(55, 100)
        if not is_generated(armature):
            ops.attach(mass=mass)
        elif armature.override_library:
            return
        else:
            armature.yeadon.weighed_mass = mass
        self.masses[armature.name] = mass

    def reshape(self, armature):
        if has_body(armature) and not (armature.override_library or is_ragdoll(armature)):
            armature.yeadon.Lj3L *= self.random.uniform(0.99, 1.01)
            armature.yeadon.segments = self.random.choice(["11", "16", "20"])

    def toggle_solids(self, armature):
        if has_body(armature) and not is_generated(armature):
            ops.show_solids(show=not self.a_solid(armature))

    def detach(self, armature):
        if ops.detach.poll():
            ops.detach()
            self.masses[armature.name] = None

    def fall(self, armature):
        if is_ragdoll(armature):
            self.random.choice([ops.bake_ragdoll, ops.remove_ragdoll])()
        elif has_body(armature):
            ops.add_ragdoll()

    def analyze(self, armature):
        if has_body(armature) and armature.animation_data and armature.animation_data.action:
            ops.analyze()

    USERS = (copy_a_solid, copy_a_bone, copy_the_armature, rename, reparent, hide, link)
    OURS = (weigh, reshape, toggle_solids, detach, fall, analyze)
    NEUTRAL = (copy_the_scene, undo, save_and_reopen)

    def users_work(self):
        things = [bpy.data.objects[name, None] for name in sorted(self.things)]
        bones = [b for a in self.armatures() for b in a.data.bones if b.name in self.controls]
        keys = [c.keyframe_points for c in action_curves(bpy.data.actions["Mine"])]
        return (
            [(t.name, t.parent and t.parent.name, t.location[:]) for t in things],
            [[v.co[:] for v in t.data.vertices] for t in things if t.data],
            [(b.name, b.parent, np.round(b.head_local, 5).tolist()) for b in bones],
            [(a.name, a.parent and a.parent.name) for a in self.armatures()],
            [[key.co[:] for key in points] for points in keys],
        )

    def check_masses(self):
        for armature in self.armatures():
            assert has_body(armature) == (self.masses[armature.name] is not None)
            if has_body(armature):
                whole = current_figure(bpy.context, armature).mass_properties()
                assert whole.mass == pytest.approx(self.masses[armature.name])
                assert_same_properties(properties_from_bones(armature), whole, 1e-4)


@pytest.fixture(scope="module")
def assets(addon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    new_blend()
    make_armature()
    publish(folder / "bare.blend")
    ops.attach(mass=70)
    ops.show_solids()
    publish(folder / "hero.blend")
    new_blend()
    plain_rig().yeadon.weighed_mass = 60
    publish(folder / "rig.blend")
    return folder


@pytest.mark.parametrize("seed", range(4))
def test_masses_are_right_and_the_users_work_stays(assets, scene, seed):
    shot, scene.frame_end = Shot(seed, assets), 12
    rig = plain_rig()
    rig.yeadon.weighed_mass = 60
    for frame in 1, 12:
        rig.keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "Mine"
    shot.masses = {rig.name: 60, make_armature().name: None}
    for number in range(STEPS):
        step = shot.random.choice([*Shot.USERS, *Shot.OURS, *Shot.OURS, *Shot.NEUTRAL])
        select_only(bpy.context, armature := shot.random.choice(shot.armatures()))
        print(number, step.__name__, armature.name)  # shown on a failure
        before = shot.users_work()
        step(shot, armature)
        shot.check_masses()
        assert step in Shot.USERS or shot.users_work() == before
