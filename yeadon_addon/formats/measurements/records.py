"""The form that all formats share: one subject's entries, and the meaning of their keys."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...body.alterations import ALL_SEGMENTS, LIMB_SEGMENTS
from ...body.levels import NAMES, QUANTITIES, describe
from ...body.validation import MASS_NAME
from ...errors import Finding, suggestion
from ...mechanics.arrays import Array
from ..entries import VERSION_KEY, Entry, plain_key
from ..numbers import is_unit, split_unit

# Only a file with alterations is written as version 2, so that no older reader overlooks them.
FORMAT_VERSION = 2
FACTOR_KEY = "measurementconversionfactor"
SPREAD_SUFFIX = "_sd"

INERTIA_PREFIXES = {"prostheses": "prosthesis", "known_segments": "known"}
INERTIA_PARTS = "mass", "com_x", "com_y", "com_z", "ixx", "iyy", "izz", "ixy", "ixz", "iyz"
# Each with its field of `Measurements`, its segment, and which number of that it is.
ALTERATION_KEYS = {f"amputation_{s}": ("amputations", s, "length") for s in LIMB_SEGMENTS} | {
    f"{prefix}_{segment}_{part}": (field, segment, part)
    for field, prefix in INERTIA_PREFIXES.items()
    for segment in ALL_SEGMENTS
    for part in INERTIA_PARTS
}

_LIKE_A_MEASUREMENT = re.compile(
    r"l[a-z]?\d+[a-z]?|l[sabjk].[lpwd]|(amputation|prosthesis)(upperarm|forearm|hand|thigh|shank|foot).*"
)
_MEASUREMENT_KEYS = {plain_key(name) for name in NAMES}
_LONGEST_KEY = 100


class Number(NamedTuple):
    """A value and its factor to SI, which is None if it takes the file's unit of length."""

    value: float
    scale: float | None
    entry: Entry


class PlainLengths(NamedTuple):
    """A row's measurements that are bare numbers in one unit, and so were read at once."""

    names: Sequence[str] = ()
    numbers: Array = np.empty(0)
    texts: Sequence[str] = ()
    unit: str = ""


class Record(NamedTuple):
    """One subject's raw entries, a default name, and its row if the file can hold several.

    What is in `plain` is not among the `entries`.
    """

    entries: Sequence[Entry]
    name: str
    row: int | None = None
    findings: Sequence[Finding] = ()
    plain: PlainLengths = PlainLengths()


class Kind(Enum):
    LENGTH = auto()
    SPREAD = auto()
    MASS = auto()
    FACTOR = auto()
    UNIT = auto()
    NAME = auto()
    SEX = auto()
    AGE = auto()
    EXTRAPOLATION = auto()
    ANY_SIZE = auto()
    ALTERATION = auto()
    VERSION = auto()
    UNKNOWN = auto()


class Field(NamedTuple):
    """What a key stands for, and the unit that is written in it."""

    kind: Kind
    name: str
    unit: str = ""


_SETTINGS = {
    Field(Kind.MASS, MASS_NAME): ("mass", "weight", "body mass", "body weight", "weighed mass"),
    Field(Kind.FACTOR, FACTOR_KEY): ("conversion factor",),
    Field(Kind.UNIT, "unit"): ("units", "length unit"),
    Field(Kind.NAME, "name"): ("subject", "subject name", "subject id", "participant", "id"),
    Field(Kind.SEX, "sex"): ("gender",),
    Field(Kind.AGE, "age"): ("age in years", "age years", "age y", "age yr", "age yrs"),
    Field(Kind.AGE, "age", "months"): ("age in months", "age months", "age mo", "agemos"),
    Field(Kind.EXTRAPOLATION, "extrapolation"): (),
    Field(Kind.ANY_SIZE, "any_size"): (),
    Field(Kind.VERSION, VERSION_KEY): (),
}
# Other names for the further lengths that an estimate takes.
_EXTRA_ALIASES = {
    "height": ("body height", "standing height"),
    "chest": ("chest circumference", "chest girth", "bust"),
    "waist": ("waist circumference", "waist girth"),
    "hips": ("hip", "hip circumference", "hip girth"),
    "inseam": ("crotch height", "inside leg"),
}
STATURE_KEYS = {plain_key(name) for name in ("stature", "height", *_EXTRA_ALIASES["height"])}


class Vocabulary:
    """The keys that a file may use: the 95, any further lengths, and the settings."""

    def __init__(self, extra_lengths: Mapping[str, float]) -> None:
        self.typical = {name: QUANTITIES[name].typical for name in NAMES} | dict(extra_lengths)
        self._fields = {
            **{plain_key(key): f for f, others in _SETTINGS.items() for key in others},
            **{plain_key(f.name): f._replace(unit="") for f in _SETTINGS},
            **{plain_key(key): Field(Kind.ALTERATION, key) for key in ALTERATION_KEYS},
            **{plain_key(name): Field(Kind.LENGTH, name) for name in self.typical},
            **{
                plain_key(alias): Field(Kind.LENGTH, name)
                for name in extra_lengths
                for alias in _EXTRA_ALIASES.get(name, ())
            },
            **{plain_key(name + SPREAD_SUFFIX): Field(Kind.SPREAD, name) for name in NAMES},
        }
        # A cohort asks about the same keys in every row.
        self.field = lru_cache(maxsize=4096)(self._field)
        self.nearest = lru_cache(maxsize=4096)(self._nearest)

    def is_length(self, key: str) -> bool:
        return not key[:1].isdigit() and self.field(key).kind is Kind.LENGTH

    def is_misspelled(self, key: str) -> bool:
        """Whether an unknown key was meant to be one of ours."""
        name = self.field(key).name
        return bool(_LIKE_A_MEASUREMENT.fullmatch(plain_key(name)))

    def _field(self, key: str) -> Field:
        title, unit = split_unit(key[:_LONGEST_KEY])
        if field := self._fields.get(plain_key(title)):
            if field.kind in (Kind.AGE, Kind.ALTERATION):
                return field._replace(unit=unit or field.unit)
            # Brackets may hold a remark instead, as in "Ls1L (umbilicus)".
            return field._replace(unit=unit if len(unit) <= 3 or is_unit(unit) else "")
        first_word = plain_key(title.partition(" ")[0])
        if first_word in _MEASUREMENT_KEYS:  # as in "Ls1L umbilicus, cm"
            return self._fields[first_word]._replace(unit=unit if is_unit(unit) else "")
        return Field(Kind.UNKNOWN, title)

    def _nearest(self, key: str) -> str:
        """A "Did you mean" sentence with a leading space, or nothing if no name is close."""
        known = (*self.typical, *ALTERATION_KEYS, *(field.name for field in _SETTINGS))
        mass = self.field(f"{self.field(key).name}_mass")
        sentence = suggestion(
            self.field(key).name, [mass.name] if mass.kind is Kind.ALTERATION else known
        )
        name = sentence.rpartition(" ")[2].rstrip("?")
        return sentence.replace(name, describe(name)) if name in QUANTITIES else sentence
