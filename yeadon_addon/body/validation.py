"""Whether measurements make a body at all, and the slips that show without any statistics."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import floor, inf, isfinite, log, log10, pi, sqrt
from statistics import median

import numpy as np

from ..errors import Finding, Severity, has_errors, suggestion
from ..mechanics.arrays import Array
from .alteration_checks import alteration_errors, fit_findings, with_lost_values
from .levels import COLUMNS, LENGTH_RUNS, NAMES, QUANTITIES, describe
from .measurements import Measurements
from .sections import STADIUM_WIDTHS, TYPICAL_VALUES

MASS_NAME = "totalmass"
TYPICAL_STATURE = 1.70
# In meters: the statures that people have, and those beyond which even a cartoon is a unit slip.
HUMAN_STATURES = (0.45, 2.6)
BUILDABLE_STATURES = (0.05, 30.0)
FIGURE_STATURES = (0.1, 30.0)  # of the dolls and giants that are meant to be so
ANY_SIZE_HINT = "For a giant or a doll, allow any size (--any-size)."
OLDEST = 120.0  # years

# Beyond this, a value is nearer to a slipped decimal than to the body's proportions.
_DECIMAL_SLIP = sqrt(10)
_SURELY_NO_SLIP = 0.99 * _DECIMAL_SLIP
# No measurement is meant to be this many times too large or small, and the sums would overflow.
_ABSURD_FACTOR = 1e4
# Perimeter over width: flatter than this, no part of a person is.
_FLATTEST_RATIO = 2.05
_ODD_MASS_FACTOR = 1.3

_STADIA = [(level, f"{level}p", width) for level, width in STADIUM_WIDTHS.items()]
# In a sound body each first value is less than the second times the factor.
_BOUNDS = [
    *((near, far, 1.0) for run in LENGTH_RUNS for near, far in pairwise(run)),
    *((perimeter, width, pi) for _, perimeter, width in _STADIA),
    *((width, perimeter, 0.9999 / _FLATTEST_RATIO) for _, perimeter, width in _STADIA),
    ("Ls4d", "Ls4w", 1.0),
]
_LESSER, _GREATER = np.array([[COLUMNS[a], COLUMNS[b]] for a, b, _ in _BOUNDS]).T.copy()
_FACTORS = np.array([factor for *_, factor in _BOUNDS])


def validate(measurements: Measurements, *, partial: bool = False) -> list[Finding]:
    """List every problem of the measurements, errors first. With `partial`, some may be missing."""
    values, alterations = measurements.values, measurements.alterations
    # Most people are sound, and then need no search.
    is_sound = len(values) == len(NAMES) and is_plainly_sound(measurements.as_array())
    usable = values if is_sound else _usable(values)
    missing = () if partial or is_sound else (name for name in NAMES if name not in values)
    findings = [] if is_sound else list(_unusable(values, usable))
    findings += (*_mass(measurements.mass), *_age(measurements))
    findings += alteration_errors(alterations) if alterations else ()
    findings += (_finding(Severity.ERROR, name, "is missing.") for name in missing)
    if measurements.extrapolation:
        findings.append(Finding(Severity.WARNING, measurements.extrapolation))
    if usable and not is_sound:
        size = relative_size(usable)
        findings += _size(size, measurements.any_size)
        findings += (*_order(usable, size), *_proportions(usable, size), *_stadia(usable, size))
    if alterations and len(usable) == len(NAMES) and not has_errors(findings):
        findings += fit_findings(measurements)
    return sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)


def is_plainly_sound(values: Array) -> bool:
    """Whether `validate` surely finds nothing in these 95 values. If not, it still may not."""
    ratios = values / TYPICAL_VALUES
    ratios.sort()  # which puts any NaN last
    least, size, most = ratios.item(0), ratios.item(len(NAMES) // 2), ratios.item(-1)
    return (
        HUMAN_STATURES[0] <= size * TYPICAL_STATURE <= HUMAN_STATURES[1]
        and size / _SURELY_NO_SLIP < least
        and most < size * _SURELY_NO_SLIP
        and not np.count_nonzero(values[_LESSER] >= values[_GREATER] * _FACTORS)
    )


def completed(measurements: Measurements) -> Measurements:
    """The measurements with stand-ins for any that an amputation has left nothing to take from."""
    if not measurements.amputations:
        return measurements
    usable = _usable(measurements.values)
    return with_lost_values(measurements, relative_size(usable)) if usable else measurements


def relative_size(values: Mapping[str, float]) -> float:
    """The median ratio of positive `values` to a typical adult's; a few slips cannot sway it."""
    return median(value / QUANTITIES[name].typical for name, value in values.items())


def mass_findings(weighed: float | None, unscaled: float) -> list[Finding]:
    if weighed is None or 1 / _ODD_MASS_FACTOR <= weighed / unscaled <= _ODD_MASS_FACTOR:
        return []
    # Pounds, grams and newtons all give too large a number.
    advice = (
        "The densities are scaled all the same; check that the mass is in kilograms."
        if weighed > unscaled
        else "The densities are lowered to match, which suits a cartoon or thick clothes. If it is "
        "neither, check the mass and the girths."
    )
    message = (
        f"The weighed mass is {weighed:g} kg, but the measurements make {unscaled:.3g} kg. {advice}"
    )
    return [Finding(Severity.WARNING, message, MASS_NAME)]


def mass_decimals(mass: float, usual: int = 2) -> int:
    """The `usual` decimals of a mass in kg, or as many as show three digits of a doll's."""
    return usual if not 0 < mass < 1 else 2 - floor(log10(mass))


def kilograms(mass: float) -> str:
    return f"{mass:.{mass_decimals(mass)}f} kg"


def centimeters(value: float) -> str:
    return f"{value * 100:.4g} cm"


def _finding(severity: Severity, name: str, problem: str) -> Finding:
    return Finding(severity, f"{describe(name)} {problem}", name)


def _usable(values: Mapping[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if 0 < value < inf and name in QUANTITIES}


def _unusable(values: Mapping[str, float], usable: Mapping[str, float]) -> Iterator[Finding]:
    for name, value in values.items():
        if name in usable:
            continue
        if name not in QUANTITIES:
            message = f"{name!r} is not one of the 95 measurements.{suggestion(name, NAMES)}"
            yield Finding(Severity.ERROR, message, name)
        elif not isfinite(value):
            yield _finding(Severity.ERROR, name, f"is {value}; it must be a finite number.")
        else:
            yield _finding(Severity.ERROR, name, f"is {centimeters(value)}; it must be positive.")


def _mass(mass: float | None) -> Iterator[Finding]:
    if mass is not None and not 1 / _ABSURD_FACTOR**2 < mass < _ABSURD_FACTOR**2:
        message = f"The weighed mass is {mass:g} kg; it must be a positive, finite number."
        yield Finding(Severity.ERROR, message, MASS_NAME)


def _age(measurements: Measurements) -> Iterator[Finding]:
    if measurements.age is not None and not 0 <= measurements.age <= OLDEST:
        message = f"The age is {measurements.age:g} years; expected 0 to {OLDEST:g}."
        yield Finding(Severity.ERROR, message)


def _size(size: float, any_size: bool) -> Iterator[Finding]:
    stature = size * TYPICAL_STATURE
    # This stature is a rough one, and a stout figure's is far too great.
    meant = FIGURE_STATURES[0] / 2, FIGURE_STATURES[1] * 2
    shortest, tallest = meant if any_size else HUMAN_STATURES
    if shortest <= stature <= tallest:
        return
    slips = {
        1000: "millimeters declared as meters",
        100: "centimeters declared as meters",
        1 / 0.0254: "inches declared as meters",
        10: "millimeters declared as centimeters",
        2.54: "centimeters declared as inches",
        1 / 2.54: "inches declared as centimeters",
        0.1: "centimeters declared as millimeters",
        0.01: "meters declared as centimeters",
        0.001: "meters declared as millimeters",
    }
    slip = slips[min(slips, key=lambda factor: abs(log(size) - log(factor)))]
    buildable = BUILDABLE_STATURES[0] <= stature <= BUILDABLE_STATURES[1]
    yield Finding(
        Severity.WARNING if buildable else Severity.ERROR,
        f"These measurements make a person about {stature:.3g} m tall, which is implausible. "
        f"Check the unit (measurementconversionfactor): are they {slip}?"
        + " If the size is meant, state 'any_size: true'."
        * (buildable and not any_size),
    )


def _log_deviation(name: str, values: Mapping[str, float], size: float) -> float:
    return abs(log(values[name]) - log(size) - log(QUANTITIES[name].typical))


def _order(values: Mapping[str, float], size: float) -> Iterator[Finding]:
    for run in LENGTH_RUNS:
        for near, far in pairwise(name for name in run if name in values):
            if values[far] > values[near]:
                continue
            name, relation, other = (near, "less", far)
            if _log_deviation(far, values, size) > _log_deviation(near, values, size):
                name, relation, other = (far, "more", near)
            yield _finding(
                Severity.ERROR,
                name,
                f"is out of order: it is {centimeters(values[name])}, but must be {relation} than "
                f"{describe(other)}, {centimeters(values[other])}. Both run from the same level.",
            )


def _proportions(values: Mapping[str, float], size: float) -> Iterator[Finding]:
    for name, value in values.items():
        expected = size * QUANTITIES[name].typical
        if not expected / _DECIMAL_SLIP <= value <= expected * _DECIMAL_SLIP:
            absurd = not expected / _ABSURD_FACTOR <= value <= expected * _ABSURD_FACTOR
            yield _finding(
                Severity.ERROR if absurd else Severity.WARNING,
                name,
                f"is implausible: it is {centimeters(value)}, where this body suggests about "
                f"{centimeters(float(f'{expected:.2g}'))}. Has a decimal point slipped?",
            )


def _stadia(values: Mapping[str, float], size: float) -> Iterator[Finding]:
    for level, name, width_name in _STADIA:
        perimeter, width = values.get(name), values.get(width_name)
        if not perimeter or not width or _FLATTEST_RATIO * width <= perimeter <= pi * width:
            continue
        if perimeter > pi * width:
            verdict = "more than a circle's π, so the level becomes the circle of that perimeter"
        elif perimeter > 2 * width:
            verdict = "nearly flat, which is most likely a recording mistake"
        else:
            verdict = (
                "no shape has 2 or less, so this is a recording mistake; the level becomes the "
                "circle of that perimeter"
            )
        yield Finding(
            Severity.WARNING,
            f"At {level}, {describe(name)} is {centimeters(perimeter)} and {width_name} is "
            f"{centimeters(width)}, a ratio of {perimeter / width:.2f}: {verdict}.",
            max(name, width_name, key=lambda one: _log_deviation(one, values, size)),
        )
    if values.get("Ls4d", 0.0) > values.get("Ls4w", inf):
        yield _finding(
            Severity.WARNING, "Ls4d", "exceeds Ls4w, so level Ls4 becomes the circle of that width."
        )
