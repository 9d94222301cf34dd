"""A character's skeleton and meshes as UsdSkel, in the initial pose."""

from collections.abc import Iterator

import numpy as np

from ...body.colors import linear_color
from ...character.own_skeleton import OwnSkeleton, Surface
from ...mechanics.transform import Transform
from ...simulation.description import Description
from .text import texture_files
from .usd_text import mesh, prim, vector, vectors

_PER_VERTEX = 'interpolation = "vertex"'


def skin_prim(description: Description, own: OwnSkeleton, top: str, folder: str) -> str:
    """A SkelRoot, whose joints have the names and the frames of the bodies."""
    root, textures = f"{top}/skin", texture_files(own.surfaces, folder)
    parts = [_skeleton(description, own)]
    for number, surface in enumerate(own.surfaces, start=1):
        material, texture = f"material_{number}", textures.get(surface.texture or b"")
        lines = [
            *_mesh(surface),
            f"rel skel:skeleton = <{root}/skeleton>",
            f"rel material:binding = <{root}/{material}>",
        ]
        parts.append(
            prim("Mesh", f"mesh_{number}", lines, ["SkelBindingAPI", "MaterialBindingAPI"])
        )
        parts.append(prim("Material", material, _material(f"{root}/{material}", surface, texture)))
    return prim("SkelRoot", "skin", parts)


def _skeleton(description: Description, own: OwnSkeleton) -> str:
    frames, names, paths = description.initial_frames, own.names, [own.names[0]]
    for name, parent in zip(names[1:], own.parents[1:], strict=True):
        paths.append(f"{paths[parent]}/{name}")
    limbs = (link for link in description.segment_links if link.parent)
    local = [
        description.root_frame,
        *(frames[str(link.parent)].inverse() @ frames[link.name] for link in limbs),
        *(frame for _, _, frame in description.riders),
    ]
    joints = ", ".join(f'"{path}"' for path in paths)
    lines = [
        f"uniform token[] joints = [{joints}]",
        f"uniform matrix4d[] bindTransforms = {_matrices(own.bind)}",
        f"uniform matrix4d[] restTransforms = {_matrices(Transform.stack(local))}",
        'uniform token purpose = "guide"',
    ]
    return prim("Skeleton", "skeleton", lines)


def _matrices(frames: Transform) -> str:
    """USD's matrices act on rows."""
    rows = (", ".join(map(vector, matrix.T)) for matrix in frames.matrix)
    return f"[{', '.join(f'({matrix})' for matrix in rows)}]"


def _mesh(surface: Surface) -> Iterator[str]:
    bones, weights = surface.influences()
    grouped = f"(\n    elementSize = {bones.shape[1]}\n    {_PER_VERTEX}\n)"
    yield from mesh(surface.mesh)
    yield f"normal3f[] normals = {vectors(surface.normals)} ({_PER_VERTEX})"
    yield f"texCoord2f[] primvars:st = {vectors(surface.uvs)} ({_PER_VERTEX})"
    yield f"int[] primvars:skel:jointIndices = {bones.ravel().tolist()} {grouped}"
    yield f"float[] primvars:skel:jointWeights = {weights.round(7).ravel().tolist()} {grouped}"


def _material(path: str, surface: Surface, texture: str | None) -> Iterator[str]:
    yield f"token outputs:surface.connect = <{path}/surface.outputs:surface>"
    color = np.round(linear_color(surface.color), 4)
    inputs = [f"color3f inputs:diffuseColor = {vector(color)}"]
    if texture:
        inputs = [f"color3f inputs:diffuseColor.connect = <{path}/image.outputs:rgb>"]
        if surface.is_cut_out:
            inputs.append(f"float inputs:opacity.connect = <{path}/image.outputs:a>")
            inputs.append("float inputs:opacityThreshold = 0.5")
        reader = 'string inputs:varname = "st"', "float2 outputs:result"
        yield _shader("uv", "UsdPrimvarReader_float2", *reader)
        yield _shader(
            "image",
            "UsdUVTexture",
            f"asset inputs:file = @./{texture}@",
            f"float2 inputs:st.connect = <{path}/uv.outputs:result>",
            *(f'token inputs:wrap{axis} = "repeat"' for axis in "ST"),
            f"float4 inputs:scale = {vector(np.append(color, 1))}",
            "float3 outputs:rgb",
            "float outputs:a",
        )
    if surface.opacity < 1:
        inputs.append(f"float inputs:opacity = {surface.opacity:.3f}")
    yield _shader("surface", "UsdPreviewSurface", *inputs, "token outputs:surface")


def _shader(name: str, kind: str, *lines: str) -> str:
    return prim("Shader", name, [f'uniform token info:id = "{kind}"', *lines])
