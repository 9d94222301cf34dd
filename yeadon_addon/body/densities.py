"""Densities of the solids, in kg/m³."""

from collections.abc import Mapping
from typing import TypeAlias

from ..errors import YeadonError, suggestion

Densities: TypeAlias = str | Mapping[str, float]

DEFAULT_DENSITY_SET = "dempster"
DENSITY_REGIONS = {
    "head": "s6 s7 s8",
    "shoulders": "s5",
    "thorax": "s3 s4",
    "pelvis": "s1 s2",
    "upper_arm": "a1 a2 b1 b2",
    "forearm": "a3 a4 b3 b4",
    "hand": "a5 a6 a7 b5 b6 b7",
    "thigh": "j1 j2 j3 k1 k2 k3",
    "shank": "j4 j5 k4 k5",
    "foot": "j6 j7 j8 j9 k6 k7 k8 k9",
}
# Dempster 1955, Clauser et al. 1969 and Chandler et al. 1975, in the order of the regions.
DENSITY_SETS = {
    "dempster": (1110, 1040, 920, 1010, 1070, 1130, 1160, 1050, 1090, 1100),
    "clauser": (1070, 1019, 1019, 1019, 1056, 1089, 1109, 1044, 1085, 1084),
    "chandler": (1056, 853, 853, 853, 1005, 1052, 1080, 1020, 1078, 1091),
}
# From foam to the densest metals; below that, the value is almost surely in g/cm³.
DENSITY_RANGE = (25.0, 25_000.0)

_REGION_SOLIDS = {region: names.split() for region, names in DENSITY_REGIONS.items()}
_TARGETS = _REGION_SOLIDS | {name: [name] for names in _REGION_SOLIDS.values() for name in names}


def region_densities(set_name: str) -> dict[str, float]:
    if set_name not in DENSITY_SETS:
        raise YeadonError(
            f"There is no density set named {set_name!r}; choose from {', '.join(DENSITY_SETS)}."
        )
    return dict(zip(DENSITY_REGIONS, map(float, DENSITY_SETS[set_name]), strict=True))


def with_own_densities(densities: Densities, own: Mapping[str, float]) -> dict[str, float]:
    """The `densities` with some regions or solids replaced by `own`, in kg/m³."""
    _check(own)
    given = region_densities(densities) if isinstance(densities, str) else densities
    return {**given, **own}


def solid_densities(densities: Densities) -> dict[str, float]:
    """The 40 densities of a named set, or of the default set with some replaced."""
    if isinstance(densities, str):
        given = region_densities(densities)
    else:
        _check(densities)
        # The regions come first, so a single solid's value wins over its region's.
        given = region_densities(DEFAULT_DENSITY_SET) | dict(densities)
    return {solid: density for name, density in given.items() for solid in _TARGETS[name]}


def _check(densities: Mapping[str, float]) -> None:
    lowest, highest = DENSITY_RANGE
    for name, density in densities.items():
        if name not in _TARGETS:
            raise YeadonError(
                f"A density is given for {name!r}, which is neither a solid nor one of "
                f"{', '.join(DENSITY_REGIONS)}.{suggestion(name, _TARGETS)}"
            )
        if not lowest <= density <= highest:
            raise YeadonError(
                f"The density of {name} is {density:g}; expected {lowest:g} to {highest:g} kg/m³ "
                "(water is 1000)."
            )
