"""Draws panels with Blender's own layout code and no window, by borrowing a pop-up's layout."""

import re
from contextlib import contextmanager
from types import SimpleNamespace

import bpy

from yeadon_addon.blender.ui.panels import show_page


def drawn(class_name):
    """What a panel, with its sub-panels, or a menu shows now, once its page is opened."""
    if getattr(top := _top_of(getattr(bpy.types, class_name)), "page", ""):
        show_page(bpy.context, top.page, top.tool)
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "UI")
    with bpy.context.temp_override(window=window, area=area, region=region), _labels_escaped():
        layout = bpy.context.window_manager.popmenu_begin__internal("").layout
        _draw(getattr(bpy.types, class_name), layout)
        buttons = list(_buttons(layout.introspect()))
    texts = [button["draw_string"] for button in buttons if button["draw_string"]]
    return SimpleNamespace(
        texts=texts,
        text=" ".join(texts),
        properties=[re.search(r"(\w+)(\[.*)?$", b["rna"])[1] for b in buttons if "rna" in b],
        operators=[
            re.match(r"bpy\.ops\.([\w.]+)", b["operator"])[1] for b in buttons if "operator" in b
        ],
    )


@contextmanager
def _labels_escaped():
    """`introspect` evaluates each text as a Python literal, which breaks on a Windows path."""

    def attribute(layout, name):
        found = bpy.types.bpy_struct.__getattribute__(layout, name)
        if name != "label":
            return found
        return lambda text="", **options: found(text=text.replace("\\", "\\\\"), **options)

    bpy.types.UILayout.__getattribute__ = attribute
    try:
        yield
    finally:
        del bpy.types.UILayout.__getattribute__


def panels():
    """All of ours, in their order."""
    found = (getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("YEADON_PT_"))
    return sorted(found, key=lambda panel: getattr(panel, "bl_order", 0))


def _top_of(panel):
    """The panel that chooses its page."""
    parent = getattr(panel, "bl_parent_id", None)
    return _top_of(getattr(bpy.types, parent)) if parent and not panel.page else panel


def _draw(panel, layout):
    if hasattr(panel, "poll") and not panel.poll(bpy.context):
        return
    for method in "draw_header", "draw_header_preset", "draw":
        if hasattr(panel, method):
            getattr(panel, method)(_Instance(panel, layout.column()), bpy.context)
    for child in panels():
        if getattr(child, "bl_parent_id", None) == panel.__name__:
            _draw(child, layout)


class _Instance:
    """Only Blender can instantiate a panel."""

    def __init__(self, panel, layout):
        self._panel, self.layout = panel, layout

    def __getattr__(self, name):
        value = getattr(self._panel, name)
        return value.__get__(self) if hasattr(value, "__get__") else value


def _buttons(items):
    for item in items:
        yield from _buttons(item["items"]) if "items" in item else [item]
