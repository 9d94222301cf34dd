"""Reduces a material's nodes to what every format can draw: a color, an image and an opacity."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Material
from mathutils import Matrix

from ....mechanics.arrays import Array

_GRAY = 0.6  # linear
_NO_SURFACE = {"BSDF_TRANSPARENT", "HOLDOUT", "AMBIENT_OCCLUSION"}
_COLOR_INPUTS = "Base Color", "Color", "Diffuse Color"


@dataclass(frozen=True, eq=False)
class Look:
    """The product of a linear `color`, an `image`, and the color attributes named in `painted`.

    Attributes:
        uv_map, uv_matrix: The image's UV map, and the (2, 3) map that it goes through.
        is_exact: False if the nodes do more than that, or their image is missing.
    An empty name stands for the mesh's own choice of attribute or map.
    """

    color: Array = field(default_factory=lambda: np.ones(3))
    image: Any = None
    painted: tuple[str, ...] = ()
    uv_map: str = ""
    uv_matrix: Array = field(default_factory=lambda: np.eye(2, 3))
    opacity: float = 1.0
    is_cut_out: bool = False
    is_exact: bool = True


def look_of(material: Material | None) -> Look:
    if material is None:
        return Look(np.full(3, _GRAY))
    plain, tree = Look(np.array(material.diffuse_color[:3])), material.node_tree
    output: Any = tree.get_output_node("EEVEE") if tree else None
    if output is None or (bpy.app.version < (5, 0) and not material.use_nodes):
        return plain
    nodes = list(_upstream(output.inputs["Surface"]))
    shaders = [node for node in nodes if _base_color(node)]
    if not shaders:  # a toon shader's group or the like
        return _guessed(nodes, plain) if nodes else plain
    look = _color(_base_color(shaders[0]), plain)
    alpha = shaders[0].inputs.get("Alpha")
    has_holes = alpha.is_linked if alpha else any(n.type == "BSDF_TRANSPARENT" for n in nodes)
    return replace(
        look,
        opacity=alpha.default_value if alpha and not alpha.is_linked else 1.0,
        is_cut_out=bool(has_holes and look.image),
        is_exact=look.is_exact and len(shaders) == 1,
    )


def _upstream(socket: Any) -> Iterator[Any]:
    """The nodes that feed a socket, each once. A mix's factor comes after what it mixes."""
    waiting, seen = [socket], []
    while waiting:
        for node in (link.from_node for link in waiting.pop().links):
            if node not in seen:
                seen.append(node)
                yield node
                inputs = sorted(node.inputs, key=lambda s: s.identifier.startswith("Fac"))
                waiting += reversed(inputs)


def _base_color(node: Any) -> Any:
    if node.type in _NO_SURFACE or not any(output.type == "SHADER" for output in node.outputs):
        return None
    return next((node.inputs[name] for name in _COLOR_INPUTS if name in node.inputs), None)


def _color(socket: Any, plain: Look) -> Look:
    if not socket.is_linked:
        return Look(np.resize(socket.default_value, 4)[:3])
    node = socket.links[0].from_node
    if node.type == "REROUTE":
        return _color(node.inputs[0], plain)
    if node.type == "RGB":
        return Look(np.array(node.outputs[0].default_value[:3]))
    if node.type in {"VERTEX_COLOR", "ATTRIBUTE"}:
        return Look(
            painted=(node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name,)
        )
    if _has_image(node):
        return _mapped(Look(image=node.image), node.inputs["Vector"])
    if node.type in {"MIX", "MIX_RGB"} and node.blend_type == "MULTIPLY":
        factor, *parts = (part for part in node.inputs if part.enabled)
        if not factor.is_linked and factor.default_value == 1:
            return _product(*(_color(part, plain) for part in parts))
    return _guessed(list(_upstream(socket)), plain)


def _product(first: Look, second: Look) -> Look:
    return replace(
        first if first.image else second,
        color=first.color * second.color,
        painted=first.painted + second.painted,
        is_exact=first.is_exact and second.is_exact and not (first.image and second.image),
    )


def _guessed(nodes: list[Any], plain: Look) -> Look:
    """The first image of colors among the nodes, or else the material's color in the viewport."""
    for node in filter(_has_image, nodes):
        if not node.image.colorspace_settings.is_data:
            return _mapped(Look(image=node.image, is_exact=False), node.inputs["Vector"])
    return replace(plain, is_exact=False)


def _has_image(node: Any) -> bool:
    return bool(node.type == "TEX_IMAGE" and node.image and all(node.image.size))


def _mapped(look: Look, socket: Any) -> Look:
    """The look with the coordinates that its image gets through `socket`."""
    if not socket.is_linked:
        return look
    node = socket.links[0].from_node
    if node.type == "REROUTE":
        return _mapped(look, node.inputs[0])
    if node.type == "UVMAP":
        return replace(look, uv_map=node.uv_map)
    if node.type == "MAPPING" and node.vector_type in {"POINT", "TEXTURE"}:
        vector, *parts = node.inputs
        matrix = Matrix.LocRotScale(*(part.default_value for part in parts))
        matrix = matrix if node.vector_type == "POINT" else matrix.inverted_safe()
        flat = np.array(matrix)[np.ix_([0, 1, 3], [0, 1, 3])]
        return _mapped(replace(look, uv_matrix=look.uv_matrix @ flat), vector)
    return replace(look, is_exact=look.is_exact and socket.links[0].from_socket.name == "UV")
