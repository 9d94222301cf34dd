from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from testbed.subjects import typical_subject
from yeadon_addon import BodyOptions, build_body
from yeadon_addon.blender.headless import sheet
from yeadon_addon.blender.headless.canvas import text_width
from yeadon_addon.formats.measurements import write_measurements
from yeadon_addon.reports.sketching.text_layout import TEXT_SIZE, lay_out_text


def lettered(body):
    panels = sheet.sheet_panels(body)
    for panel, view in zip(panels, sheet.panel_views(panels), strict=True):
        size = TEXT_SIZE * view.scale
        yield (
            panel,
            lay_out_text(panel.sketch, view, lambda text, size=size: text_width(text) * size),
        )


@pytest.mark.parametrize(("segments", "scale"), [(11, 0.4), (16, 1.0), (20, 1.4)])
def test_every_label_is_on_the_sheet_and_clear_of_the_others(scene, segments, scale):
    body = build_body(typical_subject().scaled(scale), BodyOptions(segments))
    views = list(lettered(body))
    assert [len(lettering.texts) for _, lettering in views] == [segments, 27, 40]
    boxes = [np.add(text.box, (1, 1, -1, -1)) for _, each in views for text in each.texts]
    for one, other in combinations(boxes, 2):
        assert (one[:2] > other[2:]).any() or (other[:2] > one[2:]).any()


def test_the_command_renders_the_sheet(scene, cli, tmp_path):
    subject = replace(typical_subject(), name="Zoë 山田 #1")
    write_measurements(subject, tmp_path / "body.json")
    path = tmp_path / "sheet #1.png"
    assert (
        cli("build", tmp_path / "body.json", "-o", tmp_path / "a.blend", "--render", path)[0] == 0
    )
    picture = np.array(Image.open(path))[::-1].astype(int)
    for panel, lettering in lettered(build_body(subject)):
        for text in lettering.texts:
            left, bottom, right, top = map(int, text.box)
            ink = (picture[bottom:top, left:right].max(axis=-1) < 128).mean()
            assert 0.03 < ink < 0.4, text.text
        foot = lettering.view.pixels(panel.sketch.callouts[-1].points.mean(axis=0)).astype(int)
        assert (
            np.ptp(picture[foot[1] - 6 : foot[1] + 6, foot[0] : foot[0] + 12], axis=-1).max() > 40
        )
