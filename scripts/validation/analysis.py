"""Print the analysis's errors against force plates, and its verdicts on captured clips.

    python -m scripts.validation.analysis DATA

DATA holds forceplate/, markers/, motion/ and contacts/.
"""

import argparse
import os
from pathlib import Path

from testbed.force_plates import (
    TRIALS,
    clip,
    foot_force_errors,
    moment_errors,
    sped_up,
    tilted,
    trial,
    true_clip,
)
from yeadon_addon.motion.analysis import AnalysisSettings, analyze

# Each trial's results of inverse dynamics, and the seconds in which the plates bear all.
LAB_MOMENTS = {
    "walk_overground": ("rajagopal_walk/id_walk.sto", 0.5, 1.8),
    "run_overground": ("bmclab_run/inverse_dynamics.sto", 0.03, 0.72),
}


def force_table(trials):
    yield "| Trial | Filter, Hz | `contact_z`, % | `grf_z`, % | OpenSim, % | ZMP, cm |"
    yield "|---|---|---|---|---|---|"
    for name, result in trials.items():
        forces = f"{result.contact_error:.1f} | {result.force_error:.1f} | {result.opensim_error}"
        yield f"| `{name}` | {result.analysis.cutoff:g} | {forces} | {result.point_error:.1f} |"


def moment_table(markers, trials):
    yield "| N·m/kg | Hip | Knee | Ankle |"
    yield "|---|---|---|---|"
    for name, (path, *times) in LAB_MOMENTS.items():
        errors = moment_errors(trials[name].analysis, markers / path, *times).values()
        yield f"| `{name}` | {' | '.join(f'{error:.2f}' for error in errors)} |"
    walk, plates = trials["walk_overground"].analysis, markers / "rajagopal_walk/grf_walk.mot"
    left, right = foot_force_errors(walk, plates, *LAB_MOMENTS["walk_overground"][1:])
    yield f"\nEach foot's vertical force is within {left:.1f}% and {right:.1f}% of its weight."


def verdict_table(data):
    paths = (
        path for folder in ("motion", "contacts") for path in sorted(data.glob(f"{folder}/*.bvh"))
    )
    clips = {f"`{path.stem}`": true_clip(path) for path in paths}
    subject, walk = clip(data / "motion" / "asf_02_01_walk.bvh")
    clips["The CMU walk at triple speed"] = subject, sped_up(walk, 3)
    for direction, axis in {"forward": (1, 0, 0), "sideways": (0, 1, 0)}.items():
        clips[f"The CMU walk tilted 15° {direction}"] = subject, tilted(walk, axis, 15)
    yield "| Clip | Clean frames | With guessed supports | Guessed | Verdicts then |"
    yield "|---|---|---|---|---|"
    for name, performance in clips.items():
        plain, guessed = (
            analyze(*performance, AnalysisSettings(guess_supports=g)) for g in (False, True)
        )
        problems = ", ".join(sorted({f"`{verdict.problem}`" for verdict in guessed.verdicts}))
        shares = f"{plain.clean_percent}% | {guessed.clean_percent}%"
        yield f"| {name} | {shares} | {guessed.guessed} | {problems} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    trials = {name: trial(data / "forceplate", name) for name in TRIALS}
    for table in force_table(trials), moment_table(data / "markers", trials), verdict_table(data):
        print(*table, "", sep="\n", flush=True)
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit


if __name__ == "__main__":
    main()
