"""Objects that we hang on an armature's bones, found again by a tag."""

import bpy
from bpy.types import ID, Object
from mathutils import Matrix


def tagged_children(armature: Object, key: str) -> dict[str, Object]:
    """The children that have the tag `key`, by its value. Of copies, the first by name wins."""
    children = sorted(armature.children, key=lambda child: child.name, reverse=True)
    return {child[key]: child for child in children if child.get(key)}


def new_follower(armature: Object, name: str, data: ID, key: str, tag: str) -> Object:
    follower = bpy.data.objects.new(name, data)
    follower[key] = tag
    follower.parent = armature
    follower.parent_type = "BONE"
    follower.lock_location = follower.lock_rotation = follower.lock_scale = (True, True, True)
    for collection in armature.users_collection:
        collection.objects.link(follower)
    return follower


def follow(follower: Object, armature: Object, bone: str, placement: Matrix) -> None:
    """`placement` is from the bone's head, in the armature's units; Blender parents to the tail."""
    if follower.parent_bone != bone:  # setting it rebuilds the dependency graph
        follower.parent_bone = bone
    if not follower.matrix_basis.is_identity:
        follower.matrix_basis = Matrix.Identity(4)
    to_head = Matrix.Translation((0.0, -armature.pose.bones[bone].bone.length, 0.0))
    follower.matrix_parent_inverse = to_head @ placement


def make_data_own(target: Object) -> None:
    """After a linked duplicate, so that reshaping one body leaves the other alone."""
    data = target.data
    if data.users - data.use_fake_user > 1:
        target.data = data.copy()


def remove_follower(follower: Object) -> None:
    data = follower.data
    bpy.data.objects.remove(follower)
    if data is not None and data.users == 0:
        bpy.data.batch_remove([data])
