"""Print the analysis's errors against force plates, and its verdicts on captured clips.

    python -m scripts.validation.analysis DATA

DATA holds forceplate/ and motion/.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from testbed.force_plates import TRIALS, clip, sped_up, tilted, trial
from yeadon_addon.motion.analysis import analyze

TRUE_RATES = {"daz_88_01_backflip": 60, "hik_backflip": 60}


def force_table(trials):
    yield "| Trial | Filter, Hz | Vertical force, % | OpenSim, % | Zero-moment point, cm |"
    yield "|---|---|---|---|---|"
    for name, result in trials.items():
        errors = f"{result.force_error:.1f} | {result.opensim_error} | {result.point_error:.1f}"
        yield f"| `{name}` | {result.analysis.cutoff:g} | {errors} |"


def verdict_table(data, trials):
    analyses = {f"`{name}`": result.analysis for name, result in trials.items()}
    for path in sorted((data / "motion").glob("*.bvh")):
        subject, motion = clip(path)
        true_motion = replace(motion, rate=TRUE_RATES.get(path.stem, motion.rate))
        analyses[f"`{path.stem}`"] = analyze(subject, true_motion)
    subject, walk = clip(data / "motion" / "asf_02_01_walk.bvh")
    analyses["The CMU walk at triple speed"] = analyze(subject, sped_up(walk, 3))
    for direction, axis in {"forward": (1, 0, 0), "sideways": (0, 1, 0)}.items():
        analyses[f"The CMU walk tilted 15° {direction}"] = analyze(subject, tilted(walk, axis, 15))
    yield "| Clip | Clean frames | Verdicts |"
    yield "|---|---|---|"
    for name, analysis in analyses.items():
        problems = ", ".join(sorted({f"`{verdict.problem}`" for verdict in analysis.verdicts}))
        yield f"| {name} | {analysis.clean_percent}% | {problems} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    trials = {name: trial(data / "forceplate", name) for name in TRIALS}
    print(*force_table(trials), "", *verdict_table(data, trials), sep="\n", flush=True)
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit


if __name__ == "__main__":
    main()
