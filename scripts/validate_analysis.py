"""Print the tables of docs/validation.md, and draw the force plates. Needs chromium on the PATH.

python scripts/validate_analysis.py DATA, where DATA holds the folders forceplate and motion.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests"))

from PIL import Image
from report_picture import FLAGS, ROOT

from support.force_plates import TRIALS, clip, sped_up, tilted, trial
from yeadon_addon.motion.analysis import analyze
from yeadon_addon.reports.page import page, side_by_side
from yeadon_addon.reports.plots import Series, line_plot

TRUE_RATES = {"daz_88_01_backflip": 60, "hik_backflip": 60}
PLOT_SIZE = 400, 210
PICTURE = 0, 65, 900, 950  # the part of the page that holds the plots


def force_table(trials):
    yield "| Trial | Filter, Hz | Vertical force, % | OpenSim, % | Zero-moment point, cm |"
    yield "|---|---|---|---|---|"
    for name, result in trials.items():
        errors = f"{result.force_error:.1f} | {result.opensim_error} | {result.point_error:.1f}"
        yield f"| `{name}` | {result.analysis.cutoff:g} | {errors} |"


def verdict_table(data, trials):
    analyses = {f"`{name}`": result.analysis for name, result in trials.items()}
    for path in sorted((data / "motion").glob("*.bvh")):
        anatomy, motion = clip(path)
        true_motion = replace(motion, rate=TRUE_RATES.get(path.stem, motion.rate))
        analyses[f"`{path.stem}`"] = analyze(anatomy, true_motion)
    anatomy, walk = clip(data / "motion" / "asf_02_01_walk.bvh")
    analyses["The CMU walk at triple speed"] = analyze(anatomy, sped_up(walk, 3))
    for direction, axis in {"forward": (1, 0, 0), "sideways": (0, 1, 0)}.items():
        analyses[f"The CMU walk tilted 15° {direction}"] = analyze(anatomy, tilted(walk, axis, 15))
    yield "| Clip | Clean frames | Verdicts |"
    yield "|---|---|---|"
    for name, analysis in analyses.items():
        problems = ", ".join(sorted({f"`{verdict.problem}`" for verdict in analysis.verdicts}))
        yield f"| {name} | {analysis.clean_percent}% | {problems} |"


def comparison(result, title, label, measured, computed):
    series = [Series("Plates", measured, "gray"), Series("From the motion", computed, "blue")]
    times = result.analysis.motion.times[result.valid]
    return line_plot(times, series, title=title, x_label="Time, s", y_label=label, size=PLOT_SIZE)


def plots(trials):
    for name, result in trials.items():
        ground = result.analysis.ground
        forces = result.force / ground.weight, ground.force[result.valid, 2] / ground.weight
        yield comparison(result, f"{name}: vertical force", "Body weights", *forces)
    squats = trials["squats"]
    points = squats.pressure_center[:, 1], squats.analysis.ground.zmp[squats.valid, 1]
    ahead = [100 * (points[0].mean() - point) for point in points]
    yield comparison(squats, "squats: center of pressure", "Forward, cm", *ahead)


def draw(trials):
    figures = list(plots(trials))
    with tempfile.TemporaryDirectory() as folder:
        html, shot = Path(folder) / "plots.html", Path(folder) / "plots.png"
        rows = map(side_by_side, figures[::2], figures[1::2])
        html.write_text(page("Force plates", *rows), encoding="utf-8")
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        places = f"--user-data-dir={folder}/profile", f"--screenshot={shot}", html.as_uri()
        flags = *FLAGS.split(), "--window-size=900,1200", *as_root
        subprocess.run(["chromium", *flags, *places], check=True, capture_output=True)
        picture = Image.open(shot).convert("RGB").crop(PICTURE)
        picture.quantize(64).save(ROOT / "docs" / "images" / "force-plates.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    trials = {name: trial(data / "forceplate", name) for name in TRIALS}
    print(*force_table(trials), "", *verdict_table(data, trials), sep="\n", flush=True)
    draw(trials)
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit


if __name__ == "__main__":
    main()
