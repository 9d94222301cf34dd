import math

import numpy as np
import pytest
import yaml

from yeadon_addon.formats.numbers import (
    parse_number,
    parse_quantity,
    split_unit,
    yaml_number,
)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "1e-3": 0.001,
        ".01": 0.01,
        "12,5": 12.5,
        "78,745": 78.745,
        "1,5E-3": 0.0015,
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1\xa0234,5": 1234.5,
        "1'234": 1234,
        "1,234": 1.234,
        "1,234,567": 1234567,
        "−2": -2,
        "\uff11\uff0e\uff15": 1.5,
        "-.inf": -math.inf,
        **dict.fromkeys(("", "1_0", "1,2,3", "12 34", "1.2.3", "0x10", "2²", "about 3")),
    }.items(),
)
def test_numbers_as_typed(text, number):
    assert parse_number(text) == number


def test_units_after_numbers():
    typed = "12,5 CM", "3in.", '3"', "90°", "1e-3m", "4"
    expected = (12.5, "cm"), (3, "in"), (3, '"'), (90, "°"), (0.001, "m"), (4, "")
    assert tuple(map(parse_quantity, typed)) == expected


@pytest.mark.parametrize("text", ["5'11\"", "5' 11", "5 ft 11 in", "5\u201911\u201d"])
def test_feet_and_inches(text):
    assert parse_quantity(text) == (71, "in")


@pytest.mark.parametrize(
    "title", ["Ls1L (cm)", "Ls1L[CM]", "Ls1L_cm", "Ls1L, cm", "Ls1L in cm", "Ls1L\uff08cm\uff09"]
)
def test_units_in_titles(title):
    assert split_unit(title) == ("Ls1L", "cm")


def test_yaml_reads_every_double_back():
    values = 10.0 ** np.random.default_rng(0).uniform(-30, 30, 100)
    for value in (*values.tolist(), 1e-3, 1e-5, 1e22, math.inf):
        assert yaml.safe_load(yaml_number(value)) == value
