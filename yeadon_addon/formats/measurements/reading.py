"""Turns one subject's entries into measurements, with every finding and its line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf, isclose

from ...body.levels import QUANTITIES, describe
from ...body.measurements import Measurements, Sex
from ...body.validation import MASS_NAME, completed, validate
from ...errors import Finding, Severity, YeadonError
from ..entries import Entry, check_version, plain_key
from ..numbers import LENGTH_UNITS, MASS_UNITS, is_blank, parse_quantity, plain_unit
from ..text import one_line, quoted
from . import details
from .records import (
    FACTOR_KEY,
    FORMAT_VERSION,
    STATURE_KEYS,
    Field,
    Kind,
    Number,
    Record,
    Vocabulary,
)
from .units import infer_unit

_SEXES: dict[str, Sex] = {
    **dict.fromkeys(("female", "f", "woman", "w"), "female"),
    **dict.fromkeys(("male", "m", "man"), "male"),
}
_THOUSANDS = re.compile(r"[1-9][.,]\d{3}(?![\d.,eE])")
_MAX_FINDINGS = 300
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Reading:
    """One subject as read from a file, with the problems found in it.

    Attributes:
        measurements: Lengths in m and the mass in kg; possibly incomplete.
        findings: Errors first, then warnings and notes.
        row: The subject's row in a table of several, counted from 1.
        extras: Further lengths that the caller asked for, in m.
        lines: The line number of each value, by its name.
    """

    measurements: Measurements
    findings: tuple[Finding, ...]
    row: int | None = None
    extras: Mapping[str, float] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict, repr=False)


def subject_name(text: str) -> str:
    return one_line(text)[:_LONGEST_NAME]


class ReadingBuilder:
    """Collects all entries before converting them, since the unit may come last or not at all."""

    def __init__(self, vocabulary: Vocabulary, record: Record) -> None:
        self.vocabulary = vocabulary
        self.record = record
        self.plain = dict(zip(record.plain.names, record.plain.numbers.tolist(), strict=True))
        self.plain_scale = LENGTH_UNITS.get(record.plain.unit)
        self.findings = list(record.findings)
        self.lengths: dict[str, Number] = {}
        self.spreads: dict[str, Number] = {}
        self.settings: dict[str, Number] = {}
        self.repeats: list[tuple[Field, Number]] = []
        self.blank_lines: dict[str, int] = {}
        self.details = details.Details(self.findings)
        self.name = ""
        self.sex: Sex | None = None
        for entry in record.entries:
            self._add(entry)
            if len(self.findings) >= _MAX_FINDINGS:
                self.report(entry, "There are too many problems to read further.")
                break

    def report(
        self, entry: Entry, text: str, name: str | None = None, severity: Severity = Severity.ERROR
    ) -> None:
        self.findings.append(Finding(severity, text, name, entry.line))

    def stated_scales(self) -> tuple[float, float] | None:
        """The factors to SI of the plain lengths and the mass. None if their values play a part."""
        factor, mass = self.settings.get(FACTOR_KEY), self.settings.get(MASS_NAME)
        scale = self.plain_scale or (factor.value if factor else None)
        if scale is None or self.repeats or self.lengths:
            return None
        return scale, (mass.scale if mass else None) or 1.0

    def reading(self, *, partial: bool) -> Reading:
        given_mass = self.settings.get(MASS_NAME)
        mass = _in_si(given_mass, 1.0) if given_mass else None
        if mass is not None and -inf < mass <= 0:
            mass = None
        scale = self._scale(mass)
        self._check_repeats(scale)
        values = {name: _in_si(number, scale) for name, number in self.lengths.items()}
        extras = {name: values.pop(name) for name in self.lengths if name not in QUANTITIES}
        self._check_extras(extras)
        values.update(self._plain_values(scale))
        name = self.name or one_line(self.record.name)
        spreads = self._standard_deviations(scale)
        measurements = Measurements(
            values, mass, name, self.sex, spreads, **self.details.fields(scale)
        )
        measurements = measurements if partial else completed(measurements)
        unreadable = {f.measurement for f in self.findings if f.measurement not in values} - {None}
        lines = dict.fromkeys(self.plain, self.record.row or 0)
        lines |= self.blank_lines
        lines |= {key: number.entry.line for key, number in (self.lengths | self.settings).items()}
        findings = self.findings + [
            replace(finding, line=lines.get(_key_of(finding), self.record.row))
            for finding in validate(measurements, partial=partial)
            if finding.measurement not in unreadable
        ]
        findings.sort(key=lambda finding: finding.severity is not Severity.ERROR)
        return Reading(measurements, tuple(findings), self.record.row, extras, lines)

    def _add(self, entry: Entry) -> None:
        key = self.vocabulary.field(entry.key)
        if key.kind is Kind.LENGTH:
            self._add_number(self.lengths, key, entry, LENGTH_UNITS)
        elif key.kind is Kind.UNKNOWN:
            self._add_unknown(key, entry)
        elif key.kind is Kind.NAME:
            self.name = self.name or subject_name(entry.text)
        elif not is_blank(entry.text):
            self._add_setting(key, entry)

    def _add_setting(self, key: Field, entry: Entry) -> None:
        if key.kind is Kind.SPREAD:
            self._add_number(self.spreads, key, entry, LENGTH_UNITS)
        elif key.kind is Kind.MASS:
            # A column's unit of length does not apply to the mass in it.
            entry = entry._replace(unit="") if entry.unit in LENGTH_UNITS else entry
            self._add_number(self.settings, key, entry, MASS_UNITS)
        elif key.kind in details.KINDS:
            self.details.add(key, entry)
        elif key.kind is Kind.SEX:
            self.sex = _SEXES.get(plain_key(entry.text))
            if self.sex is None:
                message = f"The sex {quoted(entry.text)} is ignored; expected female or male."
                self.report(entry, message, severity=Severity.WARNING)
        elif key.kind is Kind.VERSION:
            try:
                check_version(entry, FORMAT_VERSION)
            except YeadonError as error:
                self.report(entry, str(error))
        else:
            self._add_unit(key, entry)

    def _add_unit(self, key: Field, entry: Entry) -> None:
        scale = LENGTH_UNITS.get(plain_unit(entry.text))
        if key.kind is Kind.FACTOR and (quantity := parse_quantity(entry.text)):
            scale = quantity[0] * LENGTH_UNITS.get(quantity[1] or "m", 0.0)
        if scale is not None and 0 < scale < inf:
            self._store(self.settings, Field(key.kind, FACTOR_KEY), Number(scale, 1.0, entry))
        else:
            expected = "m, cm, mm or in" if key.kind is Kind.UNIT else "meters per unit, as 0.01"
            self.report(entry, f"{key.name} is {quoted(entry.text)}; expected {expected}.")

    def _add_number(
        self, numbers: dict[str, Number], key: Field, entry: Entry, units: Mapping[str, float]
    ) -> None:
        quantity = parse_quantity(entry.text)
        if quantity is None:
            if is_blank(entry.text):
                self.blank_lines[key.name] = entry.line
            else:
                message = f"{_label(key)} is {quoted(entry.text)}, which is not a number."
                self.report(entry, message, key.name)
            return
        unit = quantity[1] or key.unit or entry.unit
        if unit and unit not in units:
            expected = "kg, g or lb" if key.kind is Kind.MASS else "m, cm, mm or in"
            message = f"{_label(key)} has the unit {quoted(unit)}; expected {expected}."
            self.report(entry, message, key.name)
        else:
            self._store(numbers, key, Number(quantity[0], units.get(unit), entry))

    def _store(self, numbers: dict[str, Number], key: Field, number: Number) -> None:
        if numbers.setdefault(key.name, number) is not number:
            self.repeats.append((key, number))

    def _add_unknown(self, key: Field, entry: Entry) -> None:
        has_number = parse_quantity(entry.text) and not entry.loose
        if has_number and plain_key(key.name) in STATURE_KEYS:
            message = f"{quoted(key.name)} is not used, since the lengths give the stature."
            self.report(entry, message, severity=Severity.NOTE)
        elif has_number or self.vocabulary.is_misspelled(key.name):
            nearest = self.vocabulary.nearest(entry.key)
            self.report(entry, f"{quoted(key.name)} is not a known name.{nearest}", key.name)
        elif entry.text and self.lengths:  # above the measurements, it is a title
            message = f"{quoted(key.name)} is ignored.{self.vocabulary.nearest(entry.key)}"
            self.report(entry, message, severity=Severity.NOTE)

    def _scale(self, mass: float | None) -> float:
        """Meters per unit, for the lengths that have no unit of their own."""
        if FACTOR_KEY in self.settings:
            return self.settings[FACTOR_KEY].value
        bare = {name: n.value for name, n in self.lengths.items() if n.scale is None}
        bare |= {} if self.plain_scale else self.plain
        scale, finding = infer_unit(bare, self.vocabulary.typical, mass)
        self.findings += [finding] if finding else []
        return scale

    def _plain_values(self, default_scale: float) -> Mapping[str, float]:
        if (scale := self.plain_scale or default_scale) == 1:
            return self.plain
        pairs = zip(self.plain.items(), self.record.plain.texts, strict=True)
        return {name: _scaled(value, text, scale) for (name, value), text in pairs}

    def _check_repeats(self, scale: float) -> None:
        for key, again in self.repeats[:_MAX_FINDINGS]:
            numbers = {Kind.LENGTH: self.lengths, Kind.SPREAD: self.spreads}
            first = numbers.get(key.kind, self.settings)[key.name]
            default = scale if key.kind in numbers else 1.0
            if not isclose(_in_si(first, default), _in_si(again, default)):
                message = (
                    f"{_label(key)} is given twice: as {quoted(again.entry.text)} here, and as "
                    f"{quoted(first.entry.text)} on line {first.entry.line}. Keep one of them."
                )
                self.report(again.entry, message, key.name)

    def _check_extras(self, extras: Mapping[str, float]) -> None:
        for name, value in extras.items():
            if not 0 < value < inf:
                entry = self.lengths[name].entry
                self.report(entry, f"{name} is {entry.text}; it must be positive and finite.", name)

    def _standard_deviations(self, scale: float) -> dict[str, float]:
        """Standard deviations in meters. One without a unit has that of its value."""
        estimated = {}
        for name, spread in self.spreads.items():
            if not 0 <= spread.value < inf:
                message = f"The spread of {describe(name)} must be finite and not negative."
                self.report(spread.entry, message, name)
            elif name in self.lengths:
                estimated[name] = spread.value * (spread.scale or self.lengths[name].scale or scale)
            elif name in self.plain:
                estimated[name] = spread.value * (spread.scale or self.plain_scale or scale)
        return estimated


def _key_of(finding: Finding) -> str:
    """The entry that a finding is about, if it is about one."""
    return finding.measurement or (FACTOR_KEY if FACTOR_KEY in finding.message else "")


def _in_si(number: Number, default_scale: float) -> float:
    return _scaled(number.value, number.entry.text, number.scale or default_scale)


def _scaled(value: float, text: str, scale: float) -> float:
    # No measurement is a few millimeters long, so the mark in "1,025" groups thousands.
    return value if scale == LENGTH_UNITS["mm"] and _THOUSANDS.match(text) else value * scale


def _label(key: Field) -> str:
    label = describe(key.name) if key.name in QUANTITIES else key.name
    return f"The spread of {label}" if key.kind is Kind.SPREAD else label
