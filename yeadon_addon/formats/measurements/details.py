"""What a file says of a subject besides the name, sex, mass and the 95 values."""

import re
from typing import Any

from ...body.alterations import KnownInertia
from ...body.measurements import Measurements
from ...body.validation import OLDEST
from ...errors import Finding, Severity
from ..entries import Entry, plain_key
from ..numbers import AGE_UNITS, LENGTH_UNITS, MASS_UNITS, parse_quantity
from ..text import one_line, quoted
from .records import ALTERATION_KEYS, INERTIA_PARTS, INERTIA_PREFIXES, Field, Kind, Number

KINDS = Kind.AGE, Kind.EXTRAPOLATION, Kind.ANY_SIZE, Kind.ALTERATION

_ANSWERS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_LONGEST_WARNING = 1000
_MOMENT_UNITS = {"kgm2": 1.0, "kgcm2": 1e-4}


class Details:
    """Collects those entries as fields of `Measurements`, and adds problems to `findings`."""

    def __init__(self, findings: list[Finding]) -> None:
        self._fields: dict[str, Any] = {}
        self._numbers: dict[tuple[str, str], dict[str, Number]] = {}
        self._findings = findings

    def add(self, key: Field, entry: Entry) -> None:
        if key.kind is Kind.AGE:
            self._add_age(key, entry)
        elif key.kind is Kind.ALTERATION:
            self._add_alteration(key, entry)
        elif key.kind is Kind.EXTRAPOLATION:
            self._fields["extrapolation"] = one_line(entry.text)[:_LONGEST_WARNING]
        elif (answer := _ANSWERS.get(plain_key(entry.text))) is not None:
            self._fields["any_size"] = answer
        else:
            self._report(entry, f"any_size is {quoted(entry.text)}; expected true or false.")

    def fields(self, meters_per_unit: float) -> dict[str, Any]:
        fields = dict(self._fields)
        for (field, segment), numbers in self._numbers.items():
            values = {part: n.value * (n.scale or meters_per_unit) for part, n in numbers.items()}
            if field == "amputations":
                fields.setdefault(field, {})[segment] = values["length"]
            elif lacking := _lacking(values):
                key = f"{INERTIA_PREFIXES[field]}_{segment}"
                self._report(next(iter(numbers.values())).entry, f"{key}_{lacking} is missing.")
            else:
                fields.setdefault(field, {})[segment] = _known_inertia(values)
        return fields

    def _add_alteration(self, key: Field, entry: Entry) -> None:
        field, segment, part = ALTERATION_KEYS[key.name]
        is_length = part == "length" or part.startswith("com")
        units = LENGTH_UNITS if is_length else MASS_UNITS if part == "mass" else _MOMENT_UNITS
        quantity = parse_quantity(entry.text)
        # The unit of a column of lengths applies to no mass and no moment in it.
        column = entry.unit if is_length or entry.unit not in LENGTH_UNITS else ""
        unit = (quantity[1] if quantity else "") or key.unit or column
        unit = re.sub(r"[ ·.*^]", "", unit).replace("²", "2")
        if quantity is None or (unit and unit not in units):
            expected = "a length" if is_length else "a mass" if part == "mass" else "kg·m²"
            shown = quoted(entry.text) + (f" in {quoted(unit)}" if unit else "")
            self._report(entry, f"{key.name} is {shown}; expected {expected}.")
            return
        number = Number(quantity[0], units.get(unit, None if is_length else 1.0), entry)
        first = self._numbers.setdefault((field, segment), {}).setdefault(part, number)
        if first[:2] != number[:2]:
            message = f"{key.name} is given twice, here and on line {first.entry.line}."
            self._report(entry, message)

    def _add_age(self, key: Field, entry: Entry) -> None:
        number, unit = parse_quantity(entry.text) or (-1.0, "")
        # The unit of a column of lengths does not apply to the age in it.
        unit = unit or key.unit or (entry.unit if entry.unit in AGE_UNITS else "years")
        if unit in AGE_UNITS and 0 <= (age := number * AGE_UNITS[unit]) <= OLDEST:
            self._fields["age"] = age
        else:
            message = f"The age {quoted(entry.text)} is ignored; expected 0 to {OLDEST:g} years."
            self._report(entry, message, Severity.WARNING)

    def _report(self, entry: Entry, text: str, severity: Severity = Severity.ERROR) -> None:
        self._findings.append(Finding(severity, text, line=entry.line))


def _lacking(values: dict[str, float]) -> str:
    """A number without which the others mean nothing."""
    needed = ["mass"]
    needed += ["com_z"] * any(part.startswith("com") for part in values)
    needed += ["ixx", "iyy", "izz"] * any(part.startswith("i") for part in values)
    return next((part for part in needed if part not in values), "")


def _known_inertia(values: dict[str, float]) -> KnownInertia:
    mass, x, y, z, xx, yy, zz, xy, xz, yz = (values.get(part, 0.0) for part in INERTIA_PARTS)
    com, moments = (
        (x, y, z) if "com_z" in values else None,
        (xx, yy, zz) if "ixx" in values else None,
    )
    return KnownInertia(mass, com, moments, (xy, xz, yz))


def format_version(person: Measurements) -> int:
    return 2 if person.alterations else 1


def details_of(person: Measurements) -> dict[str, object]:
    """The entries to write, by their keys: only those that differ from a plain adult's."""
    entries: dict[str, object] = {} if person.age is None else {"age": person.age}
    if person.any_size:
        entries["any_size"] = True
    if person.extrapolation:
        entries["extrapolation"] = person.extrapolation
    entries |= {f"amputation_{name}": length for name, length in person.amputations.items()}
    for field, prefix in INERTIA_PREFIXES.items():
        for segment, known in getattr(person, field).items():
            absent = (None,) * 3
            products = known.products if any(known.products) else absent
            numbers = known.mass, *(known.com or absent), *(known.moments or absent), *products
            parts = zip(INERTIA_PARTS, numbers, strict=True)
            entries |= {f"{prefix}_{segment}_{part}": n for part, n in parts if n is not None}
    return entries
