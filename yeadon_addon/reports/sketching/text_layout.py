"""Places a sketch's legend, callouts and labels, so that no text covers another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...mechanics.arrays import Array
from ..labels import Rectangle, space_apart
from .sketch import Label, Paint, Sketch, View

# In pixels at a scale of 1.
TEXT_SIZE = 11
_ROW = 16
_PADDING = 3
_BASELINE = 4
_LABEL_GAP = 6
_COLUMN_GAP = 24
_ROWS_ASIDE = (0, 1, -1, 2, -2, 3, -3)
_WHITE = (1.0, 1.0, 1.0)


class Text(NamedTuple):
    """A placed text, in pixels. `start` is the left end of the baseline."""

    text: str
    color: Paint
    box: Rectangle
    start: tuple[float, float]


@dataclass
class TextLayout:
    """Placed texts, leaders and swatches, in pixels. `width_of` measures a text as it is drawn."""

    view: View
    width_of: Callable[[str], float]
    texts: list[Text] = field(default_factory=list)
    leaders: list[tuple[Array, Paint]] = field(default_factory=list)
    swatches: list[tuple[Array, Paint]] = field(default_factory=list)

    @property
    def row(self) -> float:
        return _ROW * self.view.scale

    def width(self, text: str) -> float:
        return self.width_of(text) + 2 * _PADDING * self.view.scale

    def write(self, text: str, color: Paint, box: Rectangle, indent: float = 0.0) -> None:
        scale = self.view.scale
        start = box.left + indent + _PADDING * scale, box.bottom + _BASELINE * scale
        self.texts.append(Text(text, color, box, start))


def lay_out_text(sketch: Sketch, view: View, width_of: Callable[[str], float]) -> TextLayout:
    """Place all of a sketch's text. Where room is short, what was sketched first is kept."""
    layout = TextLayout(view, width_of)
    _place_legend(layout, sketch.legend)
    _place_callouts(layout, sketch.callouts)
    for label in sketch.labels:
        _place_label(layout, label)
    return layout


def _place_legend(layout: TextLayout, legend: Sequence[tuple[str, Paint | None]]) -> None:
    room, row = layout.view.room, layout.row
    left, per_column = room.left, max(int((room.top - room.bottom) / row), 1)
    for start in range(0, len(legend), per_column):
        entries = legend[start : start + per_column]
        right = left + max(
            layout.width(text) + row * (color is not None) for text, color in entries
        )
        for place, (text, color) in enumerate(reversed(entries)):
            box = Rectangle(left, room.bottom + place * row, right, room.bottom + (place + 1) * row)
            layout.write(text, _WHITE, box, indent=row * (color is not None))
            if color is not None:
                layout.swatches.append((np.add(box[:2], row / 2), color))
        left = right


def _place_callouts(layout: TextLayout, callouts: Sequence[Label]) -> None:
    view = layout.view
    projected = [(callout, view.pixels(callout.points)) for callout in callouts]
    in_sight = view.room._replace(bottom=0, top=view.size[1])
    clipped = [callout._replace(points=at[in_sight.holds(at)]) for callout, at in projected]
    seen = [callout for callout in clipped if len(callout.points)]
    if not seen:
        return
    across = np.concatenate([callout.points[:, 0] for callout in seen])
    # Whole rows, so that rounding errors never send a label to and fro between the columns.
    offsets = np.array([callout.points[:, 0].mean() for callout in seen])
    offsets = np.round((offsets - (across.min() + across.max()) / 2) / layout.row)
    gap = _COLUMN_GAP * view.scale
    edges = across.min() - gap, across.max() + gap
    on_left = np.argsort(np.argsort(offsets, kind="stable")) < _left_count(layout, seen, *edges)
    for side, edge in zip((-1, 1), edges, strict=True):
        column = [each for each, left in zip(seen, on_left, strict=True) if left == (side < 0)]
        if column:
            _place_column(layout, column, side, edge)


def _left_count(layout: TextLayout, callouts: list[Label], left: float, right: float) -> int:
    """How many callouts go left: half, unless only one side is wide enough and tall enough."""
    room = layout.view.room
    widest = max(layout.width(callout.text) for callout in callouts)
    fits_left, fits_right = left - widest >= room.left, right + widest <= room.right
    if fits_left == fits_right or 2 * len(callouts) * layout.row > room.top - room.bottom:
        return len(callouts) // 2
    return len(callouts) if fits_left else 0


def _place_column(layout: TextLayout, callouts: list[Label], side: int, edge: float) -> None:
    room, row = layout.view.room, layout.row
    widest = max(layout.width(callout.text) for callout in callouts)
    edge = min(edge, room.right - widest) if side > 0 else max(edge, room.left + widest)
    left, right = sorted((edge, edge + side * widest))
    strip = Rectangle(left, room.bottom, right, room.top)
    bottom = max([room.bottom, *(t.box.top for t in layout.texts if t.box.overlaps(strip))])
    callouts = callouts[: max(int((room.top - bottom) / row), 0)]
    ends = [callout.points[(side * callout.points[:, 0]).argmax()] for callout in callouts]
    heights = space_apart(np.array([y for _, y in ends]), row, bottom + row / 2, room.top - row / 2)
    for callout, end, y in zip(callouts, ends, heights, strict=True):
        left, right = sorted((edge, edge + side * layout.width(callout.text)))
        layout.write(callout.text, callout.color, Rectangle(left, y - row / 2, right, y + row / 2))
        layout.leaders.append((np.array([end, (edge, y)]), callout.color))


def _place_label(layout: TextLayout, label: Label) -> None:
    view, row = layout.view, layout.row
    point = view.pixels(label.points)
    if not Rectangle(0, 0, *view.size).holds(point):
        return
    (x, y), width, gap = point, layout.width(label.text), _LABEL_GAP * view.scale
    lefts = (x + gap, x - gap - width)[:: 1 if x + gap + width <= view.room.right else -1]
    candidates = [
        Rectangle(left, y + (rows - 0.5) * row, left + width, y + (rows + 0.5) * row)
        for rows in _ROWS_ASIDE
        for left in lefts
    ]
    taken = [text.box for text in layout.texts]
    box = next((box for box in candidates if not any(map(box.overlaps, taken))), None)
    if box is None:
        return
    layout.write(label.text, label.color, box)
    if not box.bottom < y < box.top:
        corner = np.clip(point, box[:2], box[2:])
        layout.leaders.append((np.array([point, corner]), label.color))
