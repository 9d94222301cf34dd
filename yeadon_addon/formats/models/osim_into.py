"""Puts a body's mass properties into the user's own OpenSim model, and changes no other byte."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ...body.body import Body
from ...errors import Finding, YeadonError
from ...mechanics.inertia import MassProperties
from ...simulation.redistribution import redistributed
from .osim_reader import TENSOR_ENTRIES, OsimFile
from .text import numbers


def with_inertias(source: Path, target: Path, body: Body) -> tuple[bytes, list[Finding]]:
    """The content for `target`: the model `source` with the body's masses, centers and tensors."""
    model = OsimFile(source)
    if target.exists() and target.samefile(source):
        raise YeadonError(f"{target} is the model that is read; give the copy another name.")
    inertias, findings = redistributed(body, model.placed_bodies(), str(source))
    edits = [
        edit
        for name, inertia in inertias.items()
        for edit in _edits(model, model.bodies[name], inertia)
    ]
    content = bytearray(model.content)
    for start, stop, text in sorted(edits, reverse=True):
        content[start:stop] = text.encode()
    return bytes(content), findings


def _edits(
    model: OsimFile, body: Element, inertia: MassProperties
) -> Iterator[tuple[int, int, str]]:
    """The bytes to replace for each value. One that the file leaves at its default is added."""
    tensor = *inertia.moments, *inertia.products
    entries = (
        dict(zip(TENSOR_ENTRIES, tensor, strict=True)) if model.is_old else {"inertia": tensor}
    )
    for tag, value in {"mass": inertia.mass, "mass_center": inertia.com, **entries}.items():
        element = body.find(tag)
        if element is None:
            start = stop = model.content.index(b">", model.spans[body][0]) + 1
        else:
            start, closing = model.spans[element]
            is_empty = model.content[start:closing].endswith(b"/>")
            stop = closing if is_empty else model.content.index(b">", closing) + 1
        yield start, stop, f"<{tag}>{numbers(value)}</{tag}>"
