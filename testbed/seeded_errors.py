"""Recording mistakes, put one at a time into sound measurements."""

from yeadon_addon.body.checks import check_measurements
from yeadon_addon.body.levels import NAMES
from yeadon_addon.body.sections import STADIUM_WIDTHS

_FACTORS = {"decimal": (10, 0.1), "inches": (1 / 2.54,)}
KINDS = (*_FACTORS, "swap")


def mistakes(subject, kind):
    """Every mistake of this kind, as the values that it changes."""
    values = subject.values
    if kind == "swap":
        pairs = [(f"{level}p", width) for level, width in STADIUM_WIDTHS.items()]
        return [{p: values[w], w: values[p]} for p, w in pairs]
    return [{name: values[name] * factor} for name in NAMES for factor in _FACTORS[kind]]


def is_found(subject, mistake, among=3):
    findings = check_measurements(subject.with_values(mistake))
    return any(finding.measurement in mistake for finding in findings[:among])
