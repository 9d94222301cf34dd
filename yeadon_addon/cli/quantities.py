"""Arguments that are numbers, in SI units unless another unit follows."""

import argparse
from collections.abc import Callable, Mapping

from ..formats.numbers import LENGTH_UNITS, MASS_UNITS, parse_quantity


def _in_units(units: Mapping[str, float], examples: str) -> Callable[[str], float]:

    def parse(text: str) -> float:
        quantity = parse_quantity(text)
        if quantity is None or (quantity[1] and quantity[1] not in units):
            raise argparse.ArgumentTypeError(f"got {text!r}; expected a value such as {examples}")
        return quantity[0] * units.get(quantity[1], 1.0)

    return parse


kilograms = _in_units(MASS_UNITS, "61 or 135lb")
meters = _in_units(LENGTH_UNITS, "1.68, 168cm or 66in")
