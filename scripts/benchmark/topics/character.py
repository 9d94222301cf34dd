"""Measuring a character, and reading one back as the overlays do."""

import bpy

import yeadon_addon
from scripts.benchmark.timing import Case, Work
from testbed.characters import skinned_copy
from testbed.rigs import make_rig
from testbed.subjects import typical_subject
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.headless.blend_files import new_blend, quietly


def attach():
    with quietly():
        bpy.ops.yeadon.attach()


def recognize_and_attach():
    bpy.ops.yeadon.detach()
    attach()


def attaching(resolution, subdivisions, target):
    new_blend()
    rig = make_rig(typical_subject())
    rig.yeadon.resolution = resolution
    _, skin = skinned_copy(rig)
    subdivision = skin.modifiers.new("Subdivision", "SUBSURF")
    subdivision.subdivision_type, subdivision.levels = "SIMPLE", subdivisions
    graph = bpy.context.evaluated_depsgraph_get()
    skin.data = bpy.data.meshes.new_from_object(skin.evaluated_get(graph))
    skin.modifiers.remove(subdivision)
    attach()
    title = f"Recognize, measure and attach {len(skin.data.loop_triangles):,} triangles"
    return Case(title, Work(recognize_and_attach), target=target)


def cases():
    yeadon_addon.register()
    yield attaching(88, 1, "3 s")
    whole_body = Work(lambda: active_figure(bpy.context).mass_properties())
    yield Case("Whole-body center and tensor of a posed character", whole_body)
    yield attaching(60, 3, "linear")
