"""The most likely body, given whatever is known of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import exp, isclose

import numpy as np

from ...errors import Finding, Severity, YeadonError, suggestion
from ...mechanics.arrays import Array
from ..levels import COLUMNS, NAMES, describe
from ..measurements import Measurements, Sex
from ..sections import OPPOSITE_COLUMNS
from ..tailor_measures import TAILOR_MEASURES
from ..validation import validate
from .constraints import apply_constraints, inseam_of, stature_of
from .limits import coverage_warnings, girth_errors, size_errors
from .population import INDEX, SIZE, population
from .tape_errors import READING_VARIANCE, leave_one_out

_DECIMALS = 5
_HEIGHT_TOLERANCE = 0.01
_OUTLIER_LIMIT = 4.0  # standard deviations


@dataclass(frozen=True)
class Estimate:
    """All 95 values, the stature and mass as given or as estimated, and any warnings."""

    measurements: Measurements
    stature: float
    mass: float
    findings: tuple[Finding, ...]


def estimate_measurements(
    sex: Sex | None = None,
    stature: float | None = None,
    mass: float | None = None,
    known: Mapping[str, float] | None = None,
) -> Measurements:
    """Estimate all 95 measurements from whatever is known, by a fit to ANSUR II.

    Args:
        sex: "female", "male" or None for either.
        stature: The standing height in m.
        mass: The weighed mass in kg.
        known: Any of the 95 and `chest`, `waist`, `hips` and `inseam`, in m; they are kept exactly.

    Returns:
        The measurements; their `estimated` has the standard deviation of each value not given.

    Raises:
        YeadonError: Nothing is given, or no person has the given values.
    """
    return estimate(sex, stature, mass, known).measurements


def estimate(
    sex: Sex | None = None,
    stature: float | None = None,
    mass: float | None = None,
    known: Mapping[str, float] | None = None,
) -> Estimate:
    """The result of `estimate_measurements`, with warnings where it deserves less trust."""
    given = _checked(sex, stature, mass, known or {})
    tailored = (variable for name, variable in TAILOR_MEASURES.items() if name in (known or ()))
    expected, sd, outliers = _predict(sex, given, {"stature", "mass", *tailored})

    values = np.array([given.get(name, expected[COLUMNS[name]]) for name in NAMES])
    taken = np.array([name in given for name in NAMES])
    # The best guess for one side is the other, which also survives averaging the two.
    mirrored = ~taken & taken[OPPOSITE_COLUMNS]
    values[mirrored] = values[OPPOSITE_COLUMNS][mirrored]
    free = ~taken & ~mirrored
    apply_constraints(values, free, stature, given.get("inseam"))
    values[free] = values[free].round(_DECIMALS)

    deviations = (values * sd[: len(NAMES)]).round(_DECIMALS)
    measurements = Measurements(
        dict(zip(NAMES, values, strict=True)),
        mass=mass,
        sex=sex,
        estimated={name: deviations[COLUMNS[name]] for name in NAMES if name not in given},
    )
    _refuse(validate(measurements))
    stature = given.get("stature", float(stature_of(values)))
    mass = given.get("mass", float(expected[INDEX["mass"]]))
    findings = (*coverage_warnings(sex, stature, mass), *outliers, *_missed_heights(values, given))
    return Estimate(measurements, stature, mass, findings)


def _checked(
    sex: Sex | None, stature: float | None, mass: float | None, known: Mapping[str, float]
) -> dict[str, float]:
    """What is known, by the names of the fit's variables."""
    given = {name: value for name, value in known.items() if name in COLUMNS}
    errors = size_errors(stature, mass)
    for name, value in known.items():
        if name in TAILOR_MEASURES:
            errors += girth_errors(name, value) or _conflicts(name, value, given)
        elif name not in COLUMNS:
            hint = suggestion(name, (*NAMES, *TAILOR_MEASURES))
            errors.append(Finding(Severity.ERROR, f"{name!r} is not a measurement.{hint}"))
    _refuse(errors + validate(Measurements(given), partial=True))
    tailored = {TAILOR_MEASURES[name]: v for name, v in known.items() if name in TAILOR_MEASURES}
    size = {"stature": stature, "mass": mass}
    given = tailored | given | {name: value for name, value in size.items() if value is not None}
    if sex is None and not given:
        raise YeadonError("Nothing is known to estimate from; give a sex, a stature or a mass.")
    return given


def _refuse(findings: list[Finding]) -> None:
    if errors := [finding for finding in findings if finding.severity is Severity.ERROR]:
        raise YeadonError("No body can be estimated:", errors)


def _conflicts(name: str, value: float, given: Mapping[str, float]) -> list[Finding]:
    same = TAILOR_MEASURES[name]
    if isclose(given.get(same, value), value):
        return []
    message = f"{name} is {value:g} m, but the same girth, {describe(same)}, is {given[same]:g} m."
    return [Finding(Severity.ERROR, message, same)]


def _predict(
    sex: Sex | None, given: Mapping[str, float], trusted: set[str]
) -> tuple[Array, Array, list[Finding]]:
    """Every variable's median and relative standard deviation, and warnings of outliers.

    An outlier counts for little, as it may be a mistake, unless it is `trusted`.
    """
    columns = np.array([INDEX[name] for name in given], dtype=int)
    logs = np.log(np.array(list(given.values())))
    fit = leave_one_out(sex, columns, logs, np.array([name in trusted for name in given]))
    noise = READING_VARIANCE[columns] + fit.outlier_variance
    mean, variance = population(sex).conditional(columns, logs, noise)
    is_outlier = ~np.isin(columns, SIZE) & (np.abs(fit.residual) > _OUTLIER_LIMIT * fit.sd)
    rows = zip(given.items(), fit.residual, is_outlier, strict=True)
    outliers = [_outlier_warning(name, v, v / exp(r)) for (name, v), r, odd in rows if odd]
    # Each side of a person strays from the fit's symmetric body about as far as a reading does.
    return np.exp(mean), np.sqrt(variance + READING_VARIANCE), outliers


def _outlier_warning(name: str, value: float, expected: float) -> Finding:
    return Finding(
        Severity.WARNING,
        f"{describe(name) if name in COLUMNS else name} is {value * 100:.4g} cm, where the rest "
        f"suggests about {expected * 100:.3g} cm. It is kept as given.",
        name if name in COLUMNS else None,
    )


def _missed_heights(values: Array, given: Mapping[str, float]) -> Iterator[Finding]:
    for name, measure in ("stature", stature_of), ("inseam", inseam_of):
        if name in given and abs((reached := measure(values)) - given[name]) > _HEIGHT_TOLERANCE:
            yield Finding(
                Severity.WARNING,
                f"The figure's {name} is {reached:.3f} m instead of {given[name]:.3f} m, because "
                "the other given values leave no room for that.",
            )
