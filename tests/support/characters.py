"""The files of real characters."""

from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.headless.character_files import open_character

FILES = {
    "male": "characters/makehuman_male_unreal_names.glb",
    "female": "characters/makehuman_female_mixamo_names.fbx",
    "mannequin": "characters/quaternius_male.glb",
    "cartoon": "characters/CesiumMan.glb",
    "cmu": "motion/asf_02_03_run.bvh",
    "daz": "motion/daz_88_01_backflip.bvh",
    "humanik": "motion/hik_backflip.bvh",
    "motionbuilder": "motion/mb_05_20_dance.bvh",
    "opensim": "forceplate/run_treadmill.bvh",
}


def character_file(shared, name):
    return shared / "data" / FILES[name]


def opened(shared, name):
    """The armature of a real character, selected, with no body yet."""
    context, armature = open_character(character_file(shared, name))
    select_only(context, armature)
    return armature
