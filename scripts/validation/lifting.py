"""Count how many seeded lifting scenarios converge. None is left out, possible or not.

python -m scripts.validation.lifting [--count N]
"""

import argparse
from time import process_time

import numpy as np

from yeadon_addon.body.body import Body, build_body
from yeadon_addon.body.measurements import NAMES, Measurements
from yeadon_addon.body.subject import subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.sources import load_body
from yeadon_addon.motion.lifting.prediction import predict_lift
from yeadon_addon.motion.lifting.scenario import LiftedBox, Lifter, Scenario

SEED = 2020
TABLE_HEIGHT = 0.75
CHEST_PER_STATURE = 0.72


def random_body(random: np.random.Generator) -> Body:
    """Of either sex, anywhere between the 5th and the 95th percentile."""
    sex, share = random.choice(["female", "male"]), random.uniform()
    small, large = (load_body(f"{sex}_{size}").measurements for size in ("5th", "95th"))
    values = small.as_array() + share * (large.as_array() - small.as_array())
    mass = small.mass + share * (large.mass - small.mass)
    return build_body(Measurements(dict(zip(NAMES, values, strict=True)), mass=mass, name=sex))


def random_scenario(number: int) -> Scenario:
    """A team lifts from the floor onto a table's height, or to the shorter lifter's chest."""
    random = np.random.default_rng([SEED, number])
    lifters = Lifter(subject_of(random_body(random))), Lifter(subject_of(random_body(random)))
    length, height = random.uniform(0.6, 1.2), random.uniform(0.25, 0.45)
    offset = random.uniform(-0.25, 0.25) * length
    box = LiftedBox((0.5, length, height), random.uniform(2, 20), (offset, 0.0))
    chest = CHEST_PER_STATURE * min(float(lifter.subject.body.stature) for lifter in lifters)
    end = chest - height / 2 if number % 2 else TABLE_HEIGHT
    return Scenario(lifters, box, end=(0.0, end), duration=random.uniform(1.5, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    count, seconds = parser.parse_args().count, []
    for number in range(count):
        scenario, start = random_scenario(number), process_time()
        try:
            outcome = f"{predict_lift(scenario).iterations} iterations"
            seconds.append(process_time() - start)
        except YeadonError as error:
            outcome = str(error)
        print(f"{number:3} {process_time() - start:4.1f} s  {outcome}", flush=True)
    print(f"{len(seconds)} of {count} converged.")
    print(f"Processor time: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s.")


if __name__ == "__main__":
    main()
