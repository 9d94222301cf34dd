"""The user's choices for an analysis."""

from dataclasses import dataclass
from math import isfinite

from ...errors import YeadonError
from ...mechanics.dynamics import GRAVITY
from ..contacts import ContactOverride

DEFAULT_FRICTION = 0.8


@dataclass(frozen=True)
class AnalysisSettings:
    """`cutoff` is in Hz, with 0 for no filter. It and the `floor` height are chosen if None.

    `strength` scales the subject's torque limits.
    """

    cutoff: float | None = None
    floor: float | None = None
    gravity: tuple[float, float, float] = GRAVITY
    friction: float = DEFAULT_FRICTION
    strength: float = 1.0
    contacts: tuple[ContactOverride, ...] = ()
    guess_supports: bool = False

    def __post_init__(self) -> None:
        checks = (
            ("cut-off", self.cutoff, "0 or more Hz", lambda value: value >= 0),
            ("floor height", self.floor, "a number of meters", isfinite),
            ("gravity", -self.gravity[2], "0 or more m/s², downward", lambda value: value >= 0),
            ("friction", self.friction, "0 or more", lambda value: value >= 0),
            ("strength", self.strength, "more than 0", lambda value: value > 0),
        )
        for name, value, expected, is_valid in checks:
            if value is not None and not (isfinite(value) and is_valid(value)):
                raise YeadonError(f"The {name} is {value:g}; expected {expected}.")
