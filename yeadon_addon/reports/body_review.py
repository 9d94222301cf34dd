"""Everything that the report says about a body, worked out once for the page and its tables."""

from dataclasses import dataclass, replace

from ..body.body import Body
from ..body.checks import MassComparison, check_measurements
from ..body.de_leva import Comparison, compare_with_de_leva
from ..body.uncertainty import (
    DEFAULT_SAMPLES,
    ErrorModel,
    Influence,
    Uncertainty,
    influences,
    uncertainty,
)
from ..errors import Finding


@dataclass(frozen=True, eq=False)
class BodyReview:
    body: Body
    findings: list[Finding]
    mass: MassComparison
    uncertainty: Uncertainty
    influences: list[Influence]
    de_leva: list[Comparison]


def review_body(
    body: Body, errors: ErrorModel | None = None, *, samples: int = DEFAULT_SAMPLES, seed: int = 0
) -> BodyReview:
    return BodyReview(
        body,
        _findings(body),
        MassComparison(float(body.unscaled_mass), body.measurements.mass),
        uncertainty(body, errors, samples=samples, seed=seed),
        influences(body, errors),
        compare_with_de_leva(body),
    )


def _findings(body: Body) -> list[Finding]:
    """The ranked findings, and after them any others from reading and building the body."""
    ranked = check_measurements(body.measurements, body.options)
    levels = {finding.measurement[:3] for finding in ranked if finding.measurement}
    messages = {finding.message for finding in ranked}
    return ranked + [
        replace(finding, line=None)
        for finding in body.findings
        if finding.message not in messages and (finding.measurement or "")[:3] not in levels
    ]
