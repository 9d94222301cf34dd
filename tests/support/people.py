"""Made-up people as a tape gives them: uneven, weighed, and read to the millimeter."""

import numpy as np

from yeadon_addon import Measurements, sample_measurements


def _taped(sex, seed):
    (drawn,), rng = sample_measurements(sex, 1, seed), np.random.default_rng(seed)
    values = {n: round(v * rng.normal(1, 0.008), 3) for n, v in drawn.values.items()}
    return Measurements(values, round(drawn.mass, 1))


MAN, WOMAN = _taped("male", seed=1), _taped("female", seed=2)
# A slipped decimal, a perimeter in inches, and ribs too round for any stadium.
MISTAKEN = WOMAN.with_values(
    {
        "Lb4w": 10 * WOMAN.values["Lb4w"],
        "Lk8p": WOMAN.values["Lk8p"] / 2.54,
        "Ls2w": round(WOMAN.values["Ls2p"] / 3.3, 3),
    }
)


def stature_of(subject):
    """On the mean of the legs, with the default sole."""
    values = subject.values
    legs = [values[f"L{leg}5L"] + 0.6 * values[f"L{leg}6d"] for leg in "jk"]
    return sum(legs) / 2 + values["Ls5L"] + values["Ls8L"]


def write_in_centimeters(subject, path):
    """In the `yeadon` package's format, without the product's writer."""
    lines = [f"{name}: {100 * value:.3f}" for name, value in subject.values.items()]
    lines += ["measurementconversionfactor: 0.01", f"totalmass: {subject.mass}"]
    path.write_text("\n".join(lines) + "\n")
