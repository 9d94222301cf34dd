"""The names, numbers and functions in an OpenSim model's elements, and its joints at zero."""

from collections.abc import Mapping
from functools import reduce
from xml.etree.ElementTree import Element

import numpy as np

from ...mechanics.arrays import Array, unit
from ...mechanics.rotations import about_axis
from ...mechanics.transform import Transform


def name_of(element: Element) -> str:
    return _decoded(element.get("name", ""))


def text_of(element: Element, tag: str) -> str:
    return _decoded(element.findtext(tag, ""))


def numbers_of(element: Element, tag: str, default: str = "0 0 0") -> Array:
    values = np.array((text_of(element, tag) or default).split(), dtype=float)
    if not np.isfinite(values).all():
        raise ValueError(f"{tag} of {name_of(element)} is not finite")
    return values


def held_coordinates(model: Element) -> dict[str, float]:
    """The coordinates that cannot be zero: a knee's slide may be coupled to its angle or locked."""
    slides = {
        text_of(axis, "coordinates")
        for axis in model.iter("TransformAxis")
        if not _is_rotation(axis)
    } - {text_of(axis, "coordinates") for axis in model.iter("TransformAxis") if _is_rotation(axis)}
    values = {
        name_of(coordinate): float(numbers_of(coordinate, "default_value", "0")[0])
        for coordinate in model.iter("Coordinate")
        if name_of(coordinate) in slides and text_of(coordinate, "locked") == "true"
    }
    for coupler in model.iter("CoordinateCouplerConstraint"):
        is_off = (
            text_of(coupler, "isEnforced") == "false" or text_of(coupler, "isDisabled") == "true"
        )
        if not is_off and (function := coupler.find("coupled_coordinates_function")) is not None:
            given = values.get(text_of(coupler, "independent_coordinate_names"), 0.0)
            scale = float(numbers_of(coupler, "scale_factor", "1")[0])
            values[text_of(coupler, "dependent_coordinate_name")] = scale * _value(function, given)
    return values


def at_zero(joint: Element, held: Mapping[str, float]) -> Transform:
    """What a custom joint does at zero angles, such as a knee that carries the femur's length."""
    turns, shift = [np.eye(3)], np.zeros(3)
    for axis in joint.iterfind("SpatialTransform/TransformAxis"):
        direction = unit(numbers_of(axis, "axis", "1 0 0"))
        value = _value(axis, held.get(text_of(axis, "coordinates"), 0.0))
        if _is_rotation(axis):
            turns.append(about_axis(direction, value))
        else:
            shift = shift + value * direction
    across = Transform(reduce(np.matmul, turns), shift)
    return across.inverse() if text_of(joint, "reverse") == "true" else across


def _decoded(text: str) -> str:
    """Text that was parsed byte by byte, as UTF-8."""
    return text.encode("latin-1", "replace").decode(errors="replace").strip()


def _is_rotation(axis: Element) -> bool:
    return name_of(axis).startswith("rotation")


def _value(holder: Element, x: float) -> float:
    """The function in `holder` at `x`. A spline's points are joined by straight lines."""
    wrapped = holder.find("function")
    candidates = holder if wrapped is None else wrapped
    function = next((child for child in candidates if len(child)), None)
    if function is None:
        return 0.0
    if function.tag == "MultiplierFunction":
        return _value(function, x) * float(numbers_of(function, "scale", "1")[0])
    if function.tag == "Constant":
        return float(numbers_of(function, "value", "0")[0])
    if function.tag in {"LinearFunction", "PolynomialFunction"}:
        return float(np.polyval(numbers_of(function, "coefficients", "0"), x))
    if function.find("x") is not None:
        return float(np.interp(x, numbers_of(function, "x"), numbers_of(function, "y")))
    raise ValueError(f"a {function.tag} in a joint cannot be evaluated")
