"""Errors for sizes that no person has, and warnings for those outside the survey."""

from collections.abc import Iterator

from ...errors import Finding, Severity
from ..measurements import Sex
from ..validation import HUMAN_STATURES, MASS_NAME

_HUMAN_MASSES = (2.0, 650.0)
_HUMAN_BODY_MASS_INDICES = (7.0, 100.0)
_HUMAN_GIRTHS = (0.1, 3.5)

# The survey's 0.1th and 99.9th percentiles, rounded outward.
SURVEYED_STATURES = {"female": (1.43, 1.83), "male": (1.54, 1.98), None: (1.43, 1.98)}
SURVEYED_BODY_MASS_INDICES = (17.0, 42.0)

_LENGTH_UNITS = {"centimeters": 0.01, "millimeters": 0.001, "inches": 0.0254, "feet": 0.3048}
_MASS_UNITS = {"pounds": 0.45359237, "grams": 0.001}


def size_errors(stature: float | None, mass: float | None) -> list[Finding]:
    errors = []
    if stature is not None:
        errors += _outside("stature", stature, "m", HUMAN_STATURES, _LENGTH_UNITS)
    if mass is not None:
        errors += _outside("mass", mass, "kg", _HUMAN_MASSES, _MASS_UNITS)
    if errors or stature is None or mass is None:
        return errors
    low, high = (index * stature**2 for index in _HUMAN_BODY_MASS_INDICES)
    return _outside(f"mass, at a stature of {stature:g} m,", mass, "kg", (low, high), _MASS_UNITS)


def girth_errors(name: str, value: float) -> list[Finding]:
    return _outside(name, value, "m", _HUMAN_GIRTHS, _LENGTH_UNITS)


def coverage_warnings(sex: Sex | None, stature: float, mass: float) -> Iterator[Finding]:
    shortest, tallest = SURVEYED_STATURES[sex]
    if not shortest <= round(stature, 3) <= tallest:
        people = {"female": "women", "male": "men", None: "adults"}[sex]
        children = " It has no children, whose proportions differ." if stature < shortest else ""
        yield Finding(
            Severity.WARNING,
            f"A stature of {stature:.2f} m is outside the survey, which covers {people} of "
            f"{shortest} to {tallest} m, so the estimate is an extrapolation.{children}",
        )
    leanest, heaviest = SURVEYED_BODY_MASS_INDICES
    index = mass / stature**2
    if not leanest <= round(index, 1) <= heaviest:
        pounds = " Is the mass in pounds?" if index > heaviest else ""
        yield Finding(
            Severity.WARNING,
            f"{mass:.4g} kg at {stature:.2f} m is a body mass index of {index:.1f}, outside the "
            f"survey's {leanest:g} to {heaviest:g}, so the estimate is an extrapolation.{pounds}",
            MASS_NAME,
        )


def _outside(
    name: str, value: float, unit: str, limits: tuple[float, float], units: dict[str, float]
) -> list[Finding]:
    low, high = limits
    if low <= value <= high:
        return []
    message = f"The {name} is {value:g} {unit}; expected {low:.3g} to {high:.3g} {unit}."
    # Only a unit that gives an ordinary value is a likely one.
    fitting = [other for other in units if 2 * low <= value * units[other] <= high]
    if fitting:
        converted = value * units[fitting[0]]
        message += f" Check the unit: {value:g} {fitting[0]} is {converted:.4g} {unit}."
    else:
        message += " Check the unit."
    return [Finding(Severity.ERROR, message)]
