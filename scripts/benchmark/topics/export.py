"""Writing a body for an engine."""

import tempfile
from pathlib import Path

from scripts.benchmark.timing import Case, Work
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.formats.sources import load_body


def cases():
    body = load_body("male")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "human.xml")
        yield Case("Export MJCF with 40 meshes", Work(lambda: export_body(body, path)))
