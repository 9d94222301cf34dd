"""The collection whose objects Blender's glTF exporter leaves out."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object

_NAME = "glTF_not_exported"


def keep_from_gltf(objects: Iterable[Object]) -> None:
    for member in objects:
        collection = _collection() or _new_collection()
        if member not in collection.objects.values():
            collection.objects.link(member)


def remove_if_unused() -> None:
    collection = _collection()
    if collection and collection.users == collection.use_fake_user and not collection.all_objects:
        bpy.data.collections.remove(collection)


def _collection() -> Any:
    collection: Any = bpy.data.collections.get((_NAME, None))
    return None if collection is None or collection.override_library else collection


def _new_collection() -> Any:
    """It stands in for those that came with assets, since the exporter reads only one."""
    namesakes = [other for other in bpy.data.collections if other.name == _NAME]
    for other in namesakes:
        if not other.library:
            other.name = f"{_NAME} (asset)"
    collection = bpy.data.collections.new(_NAME)
    collection.use_fake_user = True
    for member in {member for other in namesakes for member in other.objects}:
        collection.objects.link(member)
    return collection
