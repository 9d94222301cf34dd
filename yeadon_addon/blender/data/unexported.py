"""The collection whose objects Blender's glTF exporter leaves out."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object

_NAME = "glTF_not_exported"


def keep_from_gltf(objects: Iterable[Object]) -> None:
    for member in objects:
        collection = _collection()
        if collection is None:
            collection = bpy.data.collections.new(_NAME)
            collection.use_fake_user = True
        if member not in collection.objects.values():
            collection.objects.link(member)


def remove_if_unused() -> None:
    collection = _collection()
    if collection and collection.users == collection.use_fake_user and not collection.all_objects:
        bpy.data.collections.remove(collection)


def _collection() -> Any:
    return bpy.data.collections.get((_NAME, None))
