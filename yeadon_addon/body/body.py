"""One person's body: checked measurements and the model that they define."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isfinite

from ..errors import Finding, Severity, YeadonError, has_errors
from . import stance
from .measurements import Measurements
from .model import InertiaModel, inertia_model
from .options import BodyOptions
from .validation import mass_findings, validate


@dataclass(frozen=True, eq=False)
class Body(InertiaModel):
    """The model of one person, with the measurements as given and the warnings on them."""

    measurements: Measurements
    findings: tuple[Finding, ...]

    @property
    def name(self) -> str:
        return self.measurements.name

    @property
    def can_stand(self) -> bool:
        """With 11 segments the toes stay pointed."""
        return any(segment.kind == "foot" for segment in self.segments)

    @cached_property
    def root_height(self) -> float:
        """Of the hip centers above the floor, in the zero pose."""
        if self.can_stand:
            return float(stance.hip_height(self.sections, self.options.sole_depth))
        return float(stance.pointed_hip_height(self.sections))


def build_body(measurements: Measurements, options: BodyOptions | None = None) -> Body:
    """Raise `YeadonError` with every problem at once if the measurements make no body."""
    return build_validated(measurements, options, validate(measurements))


def build_validated(
    measurements: Measurements, options: BodyOptions | None, findings: Iterable[Finding]
) -> Body:
    """Given the validation's `findings`. A file reader's carry line numbers."""
    options, found = options or BodyOptions(), list(findings)
    if has_errors(found):
        raise YeadonError(
            f"The measurements of {measurements.name} make no body:",
            (finding for finding in found if finding.severity is not Severity.NOTE),
        )
    depth = options.sole_depth
    if depth is not None and not (isfinite(depth) and depth > 0):
        raise YeadonError(f"The sole depth is {depth:g}; expected a positive number of meters.")
    model = inertia_model(measurements.as_array(), options, measurements.mass)
    found += mass_findings(measurements.mass, float(model.unscaled_mass))
    return Body(**vars(model), measurements=measurements, findings=tuple(found))
