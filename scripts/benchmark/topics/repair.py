"""Make Physical, without Blender's part."""

from dataclasses import replace
from functools import partial

import numpy as np

from scripts.benchmark.timing import Case, Work
from testbed.crude_shots import stiff_jump
from testbed.performances import SUBJECT, shifted
from testbed.repairs import repaired


def jumps(frames):
    """The tutorial's jump at 30 fps, again and again."""
    shot = stiff_jump(rate=30, air=0.6)
    number, within = np.divmod(np.arange(frames), 100)
    again = replace(shot.motion, links=shot.motion.links[within.clip(0, len(shot.motion) - 1)])
    return shot._replace(motion=shifted(again, y=-1.0 * number))


def cases():
    for frames, target in (100, "2 s"), (1000, "linear"):
        work = Work(partial(repaired, SUBJECT, jumps(frames)))
        yield Case(f"Make Physical, {frames:,} frames of jumps", work, target=target)
