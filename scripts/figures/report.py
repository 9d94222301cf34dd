"""Take the picture of the top of a preset's report. Needs chromium on the PATH.

python -m scripts.figures.report
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.figures import IMAGES
from scripts.figures.screenshots import screenshot


def main():
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "report.html"
        report = sys.executable, "-m", "yeadon_addon", "report", "female", "-o", page
        subprocess.run(report, check=True)
        screenshot(page, 800, 965).quantize(128).save(IMAGES / "report.png")


if __name__ == "__main__":
    main()
