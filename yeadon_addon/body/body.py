"""One person's body: checked measurements and the model that they define."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isfinite

from ..errors import Finding, Severity, YeadonError, has_errors
from . import stance
from .levels import NAMES
from .measurements import Measurements
from .model import InertiaModel, inertia_model
from .options import BodyOptions
from .validation import completed, mass_findings, validate

_HEAVIER = 1.03  # than the model, beyond its usual error


@dataclass(frozen=True, eq=False, repr=False)
class Body(InertiaModel):
    """One person's inertia model, with the `measurements` it was built from and their warnings."""

    measurements: Measurements
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        size = f"{self.mass:.4g} kg, {self.stature:.3g} m, {len(self.segments)} segments"
        return f"<Body {self.name!r}: {size}>"

    @property
    def name(self) -> str:
        return self.measurements.name

    @property
    def can_stand(self) -> bool:
        """Whether it has ankles: with 11 segments the toes stay pointed."""
        return any(segment.kind == "foot" for segment in self.segments)

    @property
    def lost_segments(self) -> list[str]:
        """Those that an amputation has taken whole, and no prosthesis replaces."""
        masses = zip(self.tree.names, self.tree.inertias.mass, strict=True)
        return [name for name, mass in masses if not mass]

    @cached_property
    def root_height(self) -> float:
        """The height in m of the hip centers above the floor, in the zero pose."""
        if self.can_stand:
            return float(stance.hip_height(self.sections, self.options.sole_depth))
        return float(stance.pointed_hip_height(self.sections))


def build_body(measurements: Measurements, options: BodyOptions | None = None) -> Body:
    """Build the inertia model of one person.

    Args:
        measurements: All 95 values, in m.
        options: The segmentation, densities and symmetry; None for the defaults.

    Returns:
        The body, with any warnings in its `findings`.

    Raises:
        YeadonError: The measurements or options make no body. It lists every faulty measurement.
    """
    measurements = completed(measurements)
    return build_validated(measurements, options, validate(measurements))


def build_validated(
    measurements: Measurements, options: BodyOptions | None, findings: Iterable[Finding]
) -> Body:
    """Build a body whose validation gave these `findings`; a file reader's have line numbers."""
    options, found = options or BodyOptions(), list(findings)
    if has_errors(found):
        is_partial = len(measurements.values) < len(NAMES)
        hint = " (an estimate can fill in what is missing)" if is_partial else ""
        raise YeadonError(
            f"The measurements of {measurements.name} make no body{hint}:",
            (finding for finding in found if finding.severity is not Severity.NOTE),
        )
    depth = options.sole_depth
    if depth is not None and not (isfinite(depth) and depth > 0):
        raise YeadonError(f"The sole depth is {depth:g}; expected a positive number of meters.")
    values, alterations = measurements.as_array(), measurements.alterations
    model = inertia_model(values, options, measurements.mass, alterations=alterations)
    found += mass_findings(measurements.mass, float(model.unscaled_mass))
    found += weighed_whole(measurements, options, float(model.unscaled_mass))
    return Body(**vars(model), measurements=measurements, findings=tuple(found))


def weighed_whole(person: Measurements, options: BodyOptions, own: float) -> list[Finding]:
    """A warning if the mass seems to be from before the amputation. `own` is the unscaled mass."""
    weighed = person.mass
    if not person.amputations or weighed is None or weighed < _HEAVIER * own:
        return []
    whole = float(inertia_model(person.as_array(), options).unscaled_mass)
    if abs(weighed - whole) > abs(weighed - own):
        return []
    message = (
        f"The weighed mass of {weighed:.4g} kg suits the body with whole limbs, {whole:.3g} kg, "
        f"better than this one, {own:.3g} kg. Give the mass as it is now, with any prostheses."
    )
    return [Finding(Severity.WARNING, message)]
