"""Made-up subjects, and the real ones read without any of the product's readers."""

import numpy as np
import yaml

from yeadon_addon.body.levels import QUANTITIES
from yeadon_addon.body.measurements import Measurements
from yeadon_addon.body.pose import HINGES, Pose


def typical_subject(**changes):
    return Measurements({name: q.typical for name, q in QUANTITIES.items()} | changes)


def random_subject(seed):
    """Valid, and different on the left and right."""
    rng = np.random.default_rng(seed)
    size = rng.uniform(0.8, 1.15)
    return Measurements(
        {name: q.typical * size * rng.uniform(0.97, 1.03) for name, q in QUANTITIES.items()}
    )


def random_pose(seed):
    """Every angle within its range, and the whole body turned any way."""
    rng = np.random.default_rng(seed)
    return Pose(
        {
            name: rng.uniform(max(hinge.lower, -np.pi), min(hinge.upper, np.pi))
            for name, hinge in HINGES.items()
        }
    )


def subject_from_yaml(path):
    values = yaml.safe_load(path.read_text())
    factor = values.pop("measurementconversionfactor")
    mass = values.pop("totalmass", -1)
    return Measurements(
        {name: value * factor for name, value in values.items()},
        mass=mass if mass > 0 else None,
        name=path.stem,
    )
