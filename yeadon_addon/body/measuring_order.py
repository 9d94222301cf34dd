"""A practical order for the 95 measurements: few changes of posture, place and tool."""

from typing import NamedTuple

from .levels import KIND_NAMES, QUANTITIES


class Station(NamedTuple):
    title: str
    posture: str
    names: tuple[str, ...]


def _station(title: str, posture: str, letter: str, first: int, last: int) -> Station:
    """Lengths come first, since taking them marks the levels; then the tape, then the calipers."""
    names = (f"L{letter}{level}{kind}" for kind in KIND_NAMES for level in range(first, last + 1))
    return Station(title, posture, tuple(name for name in names if name in QUANTITIES))


_ARM = "Standing, with the arm straight and a little away from the side."
_HAND = "With the hand flat and the fingers together."
_LEG = "Standing, with the feet apart and the weight on both."
_FOOT = "Seated, with the leg raised and the toes pointed."

STATIONS = (
    _station("Trunk", "Standing upright, with the arms relaxed.", "s", 0, 5),
    _station("Head", "Standing upright, looking straight ahead.", "s", 6, 8),
    _station("Left arm", _ARM, "a", 0, 4),
    _station("Left hand", _HAND, "a", 5, 7),
    _station("Right arm", _ARM, "b", 0, 4),
    _station("Right hand", _HAND, "b", 5, 7),
    _station("Left leg", _LEG, "j", 0, 5),
    _station("Right leg", _LEG, "k", 0, 5),
    _station("Left foot", _FOOT, "j", 6, 9),
    _station("Right foot", _FOOT, "k", 6, 9),
)
STATION_OF = {name: station for station in STATIONS for name in station.names}
ORDER = tuple(STATION_OF)
