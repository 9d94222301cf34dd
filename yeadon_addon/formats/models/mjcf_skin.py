"""A character's meshes as MuJoCo skins, which are only drawn."""

from xml.etree.ElementTree import Element

import numpy as np

from ...character.own_skeleton import OwnSkeleton, Surface
from ...mechanics.rotations import to_quaternion
from ...simulation.description import Description
from .text import Files, add, many_numbers, texture_files


def add_skin(model: Element, description: Description, folder: str) -> Files:
    """Add a skin for each surface. The result is their textures, by their paths in `folder`."""
    if not description.own or not description.surfaces:
        return {}
    assets, skins = add(model, "asset"), add(model, "deformable")
    paths = texture_files(description.surfaces, folder)
    for image, path in paths.items():
        add(assets, "texture", name=_texture_name(paths, image), type="2d", file=path)
    for number, surface in enumerate(description.surfaces, start=1):
        name = f"skin_{number}"
        texture = _texture_name(paths, surface.texture) if surface.texture else None
        color = np.round((*surface.color, surface.opacity), 3)
        add(assets, "material", name=name, texture=texture, rgba=color, specular=0.1)
        _add_surface(add(skins, "skin", name=name, material=name), surface, description.own)
    return {path: image for image, path in paths.items()}


def _texture_name(paths: dict[bytes, str], image: bytes) -> str:
    return f"texture_{list(paths).index(image) + 1}"


def _add_surface(skin: Element, surface: Surface, own: OwnSkeleton) -> None:
    skin.set("vertex", many_numbers(surface.mesh.vertices))
    skin.set("face", many_numbers(surface.mesh.triangles))
    if surface.texture:
        skin.set("texcoord", many_numbers(surface.uvs_from_top))
    bones, weights = surface.influences()
    for bone in np.unique(bones[weights > 0]):
        moved, frame = (bones == bone) & (weights > 0), own.bind[bone]
        place = {"bindpos": frame.translation, "bindquat": to_quaternion(frame.rotation)}
        shares = {"vertid": np.nonzero(moved)[0], "vertweight": weights[moved]}
        texts = {key: many_numbers(values) for key, values in shares.items()}
        add(skin, "bone", body=own.names[bone], **place, **texts)
