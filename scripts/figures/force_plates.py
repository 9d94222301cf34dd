"""Plot the computed ground force against force plates. Needs chromium on the PATH.

    python -m scripts.figures.force_plates DATA

DATA holds forceplate/.
"""

import argparse
import os
import tempfile
from pathlib import Path

from scripts.figures import IMAGES
from scripts.figures.screenshots import screenshot
from testbed.force_plates import TRIALS, trial
from yeadon_addon.reports.page import page, side_by_side
from yeadon_addon.reports.plots import Series, line_plot

PLOT_SIZE = 400, 210
PICTURE = 0, 65, 900, 950  # the part of the page that holds the plots


def comparison(result, title, label, measured, computed):
    series = [Series("Plates", measured, "gray"), Series("From the motion", computed, "blue")]
    times = result.analysis.motion.times[result.valid]
    return line_plot(times, series, title=title, x_label="Time, s", y_label=label, size=PLOT_SIZE)


def plots(trials):
    for name, result in trials.items():
        ground, supplied = result.analysis.ground, result.analysis.forces.total
        forces = result.force / ground.weight, supplied[result.valid, 2] / ground.weight
        yield comparison(result, f"{name}: vertical force", "Body weights", *forces)
    squats = trials["squats"]
    points = squats.pressure_center[:, 1], squats.analysis.ground.zmp[squats.valid, 1]
    ahead = [100 * (points[0].mean() - point) for point in points]
    yield comparison(squats, "squats: center of pressure", "Forward, cm", *ahead)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    figures = list(plots({name: trial(data / "forceplate", name) for name in TRIALS}))
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder) / "plots.html"
        rows = map(side_by_side, figures[::2], figures[1::2])
        html.write_text(page("Force plates", *rows), encoding="utf-8")
        screenshot(html, 900, 1200).crop(PICTURE).quantize(64).save(IMAGES / "force-plates.png")
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit


if __name__ == "__main__":
    main()
