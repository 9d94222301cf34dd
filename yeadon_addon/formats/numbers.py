"""Numbers and units as people type them."""

import re
import unicodedata
from math import pi

import numpy as np

from ..mechanics.arrays import Array


def _spellings(units: dict[str, float]) -> dict[str, float]:
    return {word: size for words, size in units.items() for word in words.split()}


# The size of each unit in SI, by its lowercase spellings.
LENGTH_UNITS = _spellings(
    {
        "m meter meters metre metres": 1.0,
        "cm centimeter centimeters centimetre centimetres": 0.01,
        "mm millimeter millimeters millimetre millimetres": 0.001,
        'in inch inches " \u2033 \u201d': 0.0254,
        "ft foot feet": 0.3048,
    }
)
MASS_UNITS = _spellings(
    {"kg kgs kilogram kilograms": 1.0, "g gram grams": 0.001, "lb lbs pound pounds": 0.45359237}
)
AGE_UNITS = _spellings({"y yr yrs year years": 1.0, "mo mos month months": 1 / 12})  # in years
ANGLE_UNITS = _spellings({"rad radian radians": 1.0, "deg degree degrees ° º": pi / 180})

_BLANKS = {"", "-", "\u2013", "\u2014", "?", "~", "na", "n/a", "#n/a", "none", "null"}
_YAML_SPECIALS = {".nan": "nan", ".inf": "inf", "+.inf": "inf", "-.inf": "-inf"}
_TYPOGRAPHY = str.maketrans("−\u2013\uff0d\uff0e\uff0c\xa0\u202f\u2009\u2019", "---.,   '")
_FULL_WIDTH = re.compile("[\uff01-\uff5e\u338f\u339c\u339d]")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ ',.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")
_UNIT_AFTER_NUMBER = re.compile(r'(.*[\d.])\s?([^\W\d_]+\.?|[°"\u2033\u201d%])')
_FEET_AND_INCHES = re.compile(
    r"""(\d{1,2}) ?(?:['\u2019\u2032]|ft) ?(\d{1,2}(?:\.\d+)?) ?(?:["\u2033\u201d]|in)?"""
)
_UNIT_IN_BRACKETS = re.compile(r"(.*?) ?[(\[](?:in )?([^()\[\]]*)[)\]]")
_UNIT_AS_SUFFIX = re.compile(r"(.*?)(?: in |, | ?/ ?|[ _,.-])([^ _,./-]+)")
_KNOWN_UNITS = {*LENGTH_UNITS, *MASS_UNITS, *ANGLE_UNITS}
_LONGEST = 200


def parse_number(text: str) -> float | None:
    """The number that `text` spells, which may be infinite or NaN; None if it spells none.

    Points and commas both mark decimals, and thousands may be grouped. Only a number such as
    `1,234` can be read both ways: it is taken to have three decimals.
    """
    if "_" in text:
        return None
    try:
        return float(text)
    except ValueError:
        text = text.strip().translate(_TYPOGRAPHY)
    grouped = _GROUPED.fullmatch(text)
    if grouped and not (grouped[2] == "," and text.count(",") == 1 and not grouped[3]):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    try:
        return float(_YAML_SPECIALS.get(text.lower(), text.replace(",", ".")))
    except ValueError:
        return None


def parse_quantity(text: str) -> tuple[float, str] | None:
    """A number and the unit after it, in lowercase and empty if there is none."""
    if (number := parse_number(text)) is not None:
        return number, ""
    if both := _FEET_AND_INCHES.fullmatch(text.strip()):
        return 12 * int(both[1]) + float(both[2]), "in"
    match = len(text) < _LONGEST and _UNIT_AFTER_NUMBER.fullmatch(" ".join(text.split()))
    if match and (number := parse_number(match[1])) is not None:
        return number, plain_unit(match[2])
    return None


def split_unit(title: str) -> tuple[str, str]:
    """A title's name and lowercase unit: any in brackets, or a known one as in `waist_cm`."""
    title = " ".join(_FULL_WIDTH.sub(_to_half_width, title).split())
    if len(title) < _LONGEST:
        if match := _UNIT_IN_BRACKETS.fullmatch(title):
            return match[1], plain_unit(match[2])
        if (match := _UNIT_AS_SUFFIX.fullmatch(title)) and is_unit(match[2]):
            return match[1], plain_unit(match[2])
    return title, ""


def plain_unit(text: str) -> str:
    unit = _FULL_WIDTH.sub(_to_half_width, text).strip(" ()[].").lower()
    return "" if unit in _BLANKS else unit


def is_unit(text: str) -> bool:
    return plain_unit(text) in _KNOWN_UNITS


def is_blank(text: str) -> bool:
    """Whether `text` is one of the ways to say that there is no value."""
    return text.strip().lower() in _BLANKS


def rounded(values: Array) -> Array:
    """Round to nine decimals for a written table, which drops round-off and negative zeros."""
    return values.round(9) + 0.0


def yaml_number(value: float) -> str:
    """Format with every digit and no exponent, since YAML 1.1 reads `1e-3` as a string."""
    text = np.format_float_positional(value, trim="0")
    return {"nan": ".nan", "inf": ".inf", "-inf": "-.inf"}.get(text, text)


def _to_half_width(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])
