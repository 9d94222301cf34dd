"""Reading measurements, and sampling a body's uncertainty."""

import tempfile
from pathlib import Path

import yaml

from scripts.benchmark.timing import Case, Work
from yeadon_addon.body.estimation import sample_measurements
from yeadon_addon.body.uncertainty import uncertainty
from yeadon_addon.formats.measurements import read_measurements, read_subjects, write_subjects
from yeadon_addon.formats.sources import body_presets, load_body

ROWS = 2000


def cases():
    preset, body = body_presets()["male"], load_body("male")
    yield Case(
        "Read and validate a measurement file",
        Work(lambda: read_measurements(preset)),
        Work(lambda: yaml.safe_load(preset.read_text()), name="PyYAML"),
    )
    with tempfile.TemporaryDirectory() as folder:
        table = write_subjects(sample_measurements(None, ROWS), Path(folder) / "cohort.csv")
        yield Case(
            f"Read and validate a table of {ROWS:,} subjects",
            Work(lambda: sum(1 for _ in read_subjects(table)), ROWS),
        )
    yield Case("95% intervals from 10,000 samples", Work(lambda: uncertainty(body)), target="1 s")
