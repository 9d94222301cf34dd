"""A strip of a lift's poses from the side, with the grasp and ground forces, as inline SVG."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..body.colors import SOLE_COLOR, Color, palette_color, segment_color
from ..body.meshes import solid_vertices
from ..body.solids import SOLIDS
from ..geometry.polygons import convex_hulls
from ..mechanics.arrays import CUBE_CORNERS, Array
from ..motion.lifting.lift import Lift, LifterSamples
from .page import Html, element
from .plots import INK, css_color, legend, svg_points, swatch

_POSES = 6
_RESOLUTION = 16
_TO_PAPER = np.array([100.0, -100.0])  # centimeters, with y down
_MARGIN, _CAPTION = 12.0, 22.0


class ForceStyle(NamedTuple):
    label: str
    newtons_per_meter: float
    hue: str


# In the order of `LifterSamples.force_arrows`.
FORCE_STYLES = (
    ForceStyle("Force on the box", 200, "vermilion"),
    ForceStyle("Ground reaction", 1500, "sky"),
)
_Shape = tuple[Array, Color]  # outlines (poses, corners, 2) on the paper


def pose_strip(lift: Lift) -> Html:
    samples = lift.at(np.linspace(0, lift.scenario.duration, _POSES))
    box = samples.box_frames[:, None].apply(CUBE_CORNERS * lift.scenario.box.size / 2)
    shapes = [(_outlines(box), palette_color("orange", 0.8))]
    if table := lift.scenario.table:
        center, size = table.block(lift.scenario.box)
        corners = np.tile(center + CUBE_CORNERS * size / 2, (_POSES, 1, 1))
        shapes.append((_outlines(corners), palette_color("gray")))
    shapes += [shape for lifter in samples.lifters for shape in _body_shapes(lifter)]
    points = np.vstack([outlines.reshape(-1, 2) for outlines, _ in shapes])
    low = points.min(axis=0) - _MARGIN
    width, height = points[:, 0].max() + _MARGIN - low[0], _CAPTION + _MARGIN - low[1]
    columns = _POSES if width < height else _POSES // 2
    cells = []
    for pose, time in enumerate(samples.times):
        x, y = np.multiply(divmod(pose, columns)[::-1], (width, height)) - low
        drawing = (
            element("path", d=f"M{low[0] + _MARGIN / 2:.0f} 0h{width - _MARGIN:.0f}", stroke=INK),
            *(_polygon(outlines[pose], color) for outlines, color in shapes),
            *(a for lifter in samples.lifters for a in _arrows(lifter.force_arrows[pose])),
            _text(f"{time:.2f} s", low[0] + width / 2),
            *(_text(lifter.member.name, 100 * lifter.ankle_y) for lifter in samples.lifters),
        )
        cells.append(
            element("g", *drawing, transform=f"translate({x:.1f} {y:.1f})", stroke_linejoin="round")
        )
    view = f"0 0 {columns * width:.0f} {_POSES // columns * height:.0f}"
    keys = [
        (swatch(css_color(palette_color(hue))), f"{label}, {scale:g} N to the meter")
        for label, scale, hue in FORCE_STYLES
    ]
    picture = element("svg", *cells, viewBox=view, role="img", aria_label="Poses of the lift")
    return element("figure", legend(keys), picture)


def _body_shapes(lifter: LifterSamples) -> Iterator[_Shape]:
    subject, frames = lifter.member.chain.subject, lifter.link_frames()
    body = subject.body
    for sole in subject.soles:
        foot = frames[:, body.tree.index(sole.name), None]
        yield _outlines(foot.apply(sole.corners)), SOLE_COLOR
    placed = subject.solid_frames(frames)
    for letter in "sja":  # the right limbs lie exactly behind the left ones
        for index, solid in enumerate(SOLIDS):
            if solid.part.letter == letter:
                vertices = solid_vertices(body.sections, solid, _RESOLUTION)
                color = segment_color(body.segments[body.solid_segments[index]])
                yield _outlines(placed[:, index, None].apply(vertices)), color


def _outlines(points: Array) -> Array:
    flat = (points[..., 1:] * _TO_PAPER).round(1)
    return convex_hulls(flat, np.ones(flat.shape[:2], dtype=bool))


def _polygon(outline: Array, color: Color) -> Html:
    fill = css_color(color)
    return element("polygon", points=svg_points(outline), fill=fill, stroke=INK, stroke_width=0.3)


def _arrows(arrows: Array) -> Iterator[Html]:
    for (start, force), (_, scale, hue) in zip(
        arrows[..., 1:] * _TO_PAPER, FORCE_STYLES, strict=True
    ):
        tail, shaft = complex(*start), complex(*force) / scale
        tip = tail + shaft
        left, right = tip - 6 * np.exp(1j * (np.angle(shaft) + np.array([0.45, -0.45])))
        line = svg_points([(w.real, w.imag) for w in (tail, tip, left, tip, right)])
        for color, width in ("#fff", 3.2), (css_color(palette_color(hue)), 1.8):
            yield element("polyline", points=line, fill="none", stroke=color, stroke_width=width)


def _text(text: str, x: float) -> Html:
    return element("text", text, x=float(x), y=_CAPTION - 6, text_anchor="middle")
