"""The levels at which the body is sectioned, and the 95 measurements taken there."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple


class _Row(NamedTuple):
    landmark: str
    where: str
    # Round figures for an adult, in cm, by kind. They only serve to spot slips of unit or decimal.
    typical: dict[str, float]


# fmt: off
_TORSO = (
    _Row("hip joint center", "level with the hip joint centers, at the top of the bony bump on the "
         "side of each thigh", {"p": 93, "w": 33}),
    _Row("umbilicus", "level with the navel", {"L": 11, "p": 82, "w": 29}),
    _Row("lowest front rib", "level with the lowest rib that can be felt at the front, with "
         "shallow breathing", {"L": 21, "p": 78, "w": 27}),
    _Row("nipple", "level with the nipples, with shallow breathing", {"L": 35, "p": 92, "w": 30}),
    _Row("shoulder joint center", "level with the shoulder joint centers, a few centimeters below "
         "the bony tips of the shoulders", {"L": 49, "w": 34, "d": 17}),
    _Row("acromion", "level with the bony tips of the shoulders", {"L": 53, "p": 38}),
    _Row("beneath nose", "just beneath the nose, with the head level", {"L": 13, "p": 48}),
    _Row("above ear", "just above the ears, with the head level", {"L": 18, "p": 56}),
    _Row("top of head", "the top of the head, with the hair pressed flat", {"L": 29}),
)
_ARM = (
    _Row("shoulder joint center", "as high up the arm as the tape will go", {"p": 33}),
    _Row("mid-arm", "halfway between the shoulder and elbow joint centers", {"p": 28}),
    _Row("elbow joint center", "between the bony bumps on either side of the straight elbow",
         {"L": 27, "p": 25}),
    _Row("widest forearm", "where the forearm is thickest", {"L": 32, "p": 26}),
    _Row("wrist joint center", "just past the bony bumps of the wrist",
         {"L": 53, "p": 16, "w": 5.7}),
    _Row("base of thumb", "across the palm where the thumb begins", {"L": 3.2, "p": 21, "w": 8}),
    _Row("knuckles", "across the four knuckles of the flat hand", {"L": 9.5, "p": 20, "w": 8.3}),
    _Row("fingernails", "across the nails of the fingers, held together",
         {"L": 17, "p": 11, "w": 4.9}),
)
_LEG = (
    _Row("hip joint center", "", {}),
    _Row("crotch", "at the top of the thigh, level with the crotch", {"L": 10, "p": 57}),
    _Row("mid-thigh", "halfway between the crotch and the knee joint center", {"p": 50}),
    _Row("knee joint center", "between the bony bumps on either side of the straight knee",
         {"L": 41, "p": 37}),
    _Row("widest calf", "where the calf is thickest", {"L": 55, "p": 37}),
    _Row("ankle joint center", "between the ankle bones", {"L": 81, "p": 24}),
    _Row("heel", "through the heel and instep, with the toes pointed",
         {"L": 2.5, "p": 31, "d": 12}),
    _Row("arch", "halfway between the heel level and the ball of the foot", {"p": 24}),
    _Row("ball", "across the ball of the foot, with the toes pointed",
         {"L": 14, "p": 23, "w": 8.7}),
    _Row("toe nails", "across the toe nails, with the toes pointed", {"L": 19, "p": 19, "w": 8}),
)
# fmt: on

KIND_NAMES = {"L": "length", "p": "perimeter", "w": "width", "d": "depth"}
_KIND_INSTRUCTIONS = {
    "L": "Along the {axis}, from the {start} to this level: {where}",
    "p": "Wrap the tape snugly, square to the {axis}, {where}",
    "w": "With calipers, from side to side, {where}",
    "d": "With calipers, from front to back, {where}",
}
_SPECIAL_INSTRUCTIONS = {
    "Ls4w": "With calipers, from one shoulder joint center to the other; the arms are not included",
    "Ls5p": "Wrap the tape snugly around the base of the neck, not around the shoulders",
}


@dataclass(frozen=True)
class Part:
    """The torso or a limb. Lengths run from level 0 up to level `restart`, then from that level."""

    letter: str
    label: str
    landmarks: tuple[str, ...]
    restart: int
    direction: int  # along z in the zero pose

    def level(self, number: int) -> str:
        return f"L{self.letter}{number}"


@dataclass(frozen=True)
class Quantity:
    """One of the 95 measurements. `typical` is a round figure for an adult, in meters."""

    name: str
    part: Part
    level: int
    kind: str
    label: str
    instruction: str
    typical: float

    @property
    def meaning(self) -> str:
        return f"{self.part.label}, {self.label}".lower()


def _part(letter: str, label: str, rows: tuple[_Row, ...], restart: int, direction: int) -> Part:
    return Part(letter, label, tuple(row.landmark for row in rows), restart, direction)


def _quantity(part: Part, level: int, kind: str, row: _Row) -> Quantity:
    name = part.level(level) + kind
    landmark = "neck base" if name == "Ls5p" else row.landmark
    instruction = _SPECIAL_INSTRUCTIONS.get(name) or _KIND_INSTRUCTIONS[kind].format(
        axis="body" if part.direction > 0 else "limb",
        start=part.landmarks[part.restart if level > part.restart else 0],
        where=row.where,
    )
    label = f"Length to {landmark}" if kind == "L" else f"{landmark} {KIND_NAMES[kind]}"
    return Quantity(
        name, part, level, kind, label.capitalize(), instruction, row.typical[kind] / 100
    )


_ROWS = {
    _part("s", "Torso", _TORSO, restart=5, direction=1): _TORSO,
    _part("a", "Left arm", _ARM, restart=4, direction=-1): _ARM,
    _part("b", "Right arm", _ARM, restart=4, direction=-1): _ARM,
    _part("j", "Left leg", _LEG, restart=5, direction=-1): _LEG,
    _part("k", "Right leg", _LEG, restart=5, direction=-1): _LEG,
}

PARTS = {part.letter: part for part in _ROWS}
QUANTITIES = {
    part.level(level) + kind: _quantity(part, level, kind, row)
    for part, rows in _ROWS.items()
    for level, row in enumerate(rows)
    for kind in row.typical
}
NAMES = tuple(QUANTITIES)
COLUMNS = {name: column for column, name in enumerate(NAMES)}
# The lengths that start from one level, and so must increase.
LENGTH_RUNS = tuple(
    tuple(quantity.name for quantity in run)
    for _, run in groupby(
        (quantity for quantity in QUANTITIES.values() if quantity.kind == "L"),
        key=lambda quantity: (quantity.part, quantity.level > quantity.part.restart),
    )
)
SIDES = ("_l", "_r")  # the endings of the names of segments and joints
RIGHT_OF_LEFT = {"a": "b", "j": "k"}
_OPPOSITE_PARTS = RIGHT_OF_LEFT | {right: left for left, right in RIGHT_OF_LEFT.items()}


def opposite(name: str) -> str:
    """The same measurement on the other side; on the torso, the measurement itself."""
    return f"L{_OPPOSITE_PARTS.get(name[1], name[1])}{name[2:]}"


def describe(name: str) -> str:
    """A measurement's name with its meaning, as every message gives it."""
    return f"{name} ({QUANTITIES[name].meaning})"
