import csv

import numpy as np
import pytest

from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.de_leva import compare_with_de_leva
from yeadon_addon.body.options import BodyOptions

PUBLISHED_AS = {
    "Head": "Head 2",
    "Trunk": "Trunk 2",
    "Upper trunk": "Upper trunk 2",
    "Hand": "Hand 2",
}


def by_segment(measurements, segments=16):
    body = build_body(measurements, BodyOptions(segments))
    return body, {row.segment: row for row in compare_with_de_leva(body)}


def test_the_figures_are_the_published_ones(shared):
    with (shared / "data" / "tables" / "de_leva_1996.csv").open() as stream:
        table = {(row[0], row[1]): row[3:8] for row in csv.reader(stream)}
    for name, row in by_segment(typical_subject())[1].items():
        for sex, figures in row.published.items():
            assert list(figures) == list(map(float, table[sex, PUBLISHED_AS.get(name, name)]))


def test_a_cylindrical_shank_has_a_cylinders_proportions():
    girths = {f"L{leg}{level}p": 0.2 * np.pi for leg in "jk" for level in (3, 4, 5)}
    shank = by_segment(typical_subject(**girths))[1]["Shank"].model
    across = 100 * np.sqrt(0.1**2 / 4 + 0.4**2 / 12) / 0.4
    assert shank[1:] == pytest.approx((50, across, across, 100 * 0.1 / np.sqrt(2) / 0.4))


def test_the_rows_make_up_the_body_whatever_its_segments():
    body, rows = by_segment(typical_subject())
    limbs = sum(
        rows[n].model.mass for n in ("Upper arm", "Forearm", "Hand", "Thigh", "Shank", "Foot")
    )
    assert rows["Head"].model.mass + rows["Trunk"].model.mass + 2 * limbs == pytest.approx(100)
    assert rows["Trunk"].model.sagittal > rows["Trunk"].model.transverse  # wider than deep
    head = body.tree.index("head")
    below_top = 1 - body.tree.inertias.com[head, 2] / body.segment_lengths[head]
    assert rows["Head"].model.center == pytest.approx(100 * below_top)
    for name, row in by_segment(typical_subject(), 11)[1].items():
        assert row.model == pytest.approx(rows[name].model, rel=1e-12)
