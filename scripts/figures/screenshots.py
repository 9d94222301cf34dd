"""Pictures of HTML pages, taken by chromium, which must be on the PATH."""

import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)


def screenshot(page, width, height):
    """The top of the file `page`, in a window of that many pixels."""
    with tempfile.TemporaryDirectory() as folder:
        shot = Path(folder) / "shot.png"
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        flags = *_FLAGS.split(), f"--window-size={width},{height}", *as_root
        places = f"--user-data-dir={folder}/profile", f"--screenshot={shot}", page.as_uri()
        subprocess.run(["chromium", *flags, *places], check=True, capture_output=True)
        return Image.open(shot).convert("RGB")
