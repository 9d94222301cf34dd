from pathlib import Path

from yeadon_addon.body.levels import NAMES, QUANTITIES
from yeadon_addon.body.measuring_order import ORDER, STATIONS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "measuring.md"


def test_the_stations_hold_each_measurement_once():
    assert sorted(name for station in STATIONS for name in station.names) == sorted(NAMES)


def test_the_manual_says_what_the_add_on_says():
    """If not, run `python -m scripts.figures.measuring`."""
    page = PAGE.read_text(encoding="utf-8")
    rows = [line[2:-2].split(" | ") for line in page.splitlines() if line.startswith("| L")]
    listed = [(name, *texts) for names, *texts in rows for name in names.split(", ")]
    assert sorted(listed) == sorted((q.name, q.label, q.instruction) for q in QUANTITIES.values())
    assert [names[:4] for names, *_ in rows] == [name for name in ORDER if name[1] in "saj"]
    assert all(station.posture in page for station in STATIONS)
