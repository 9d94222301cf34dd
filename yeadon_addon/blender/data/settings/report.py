"""The errors that the intervals assume, and what the panel's tables show."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import PropertyGroup, Scene

from ....body.error_limits import DENSITY_ERROR, MAX_DENSITY_ERROR, MAX_TAPE_ERROR, TAPE_ERROR


class YeadonReport(PropertyGroup):
    tape_error: FloatProperty(
        name="Tape Error",
        description="Standard deviation of one taped value, in millimeters. "
        "Estimated values have their own",
        default=1000 * TAPE_ERROR,
        min=0.0,
        max=1000 * MAX_TAPE_ERROR,
        precision=1,
        step=50,
        options=set(),
    )
    density_error: FloatProperty(
        name="Density Error",
        description="Standard deviation of each body region's density",
        subtype="PERCENTAGE",
        default=100 * DENSITY_ERROR,
        min=0.0,
        max=100 * MAX_DENSITY_ERROR,
        precision=1,
        options=set(),
    )
    interval: EnumProperty(
        name="Show",
        description="The result whose 95% intervals are listed",
        items=[
            ("MASS", "Mass", "Each segment's mass"),
            ("CENTER", "Center of Mass", "Along z from the proximal joint, or from the hips"),
            ("IXX", "Ixx", "Moment of inertia about the axis from side to side"),
            ("IYY", "Iyy", "Moment of inertia about the axis from front to back"),
            ("IZZ", "Izz", "Moment of inertia about the long axis"),
        ],
        options=set(),
    )
    proportion: EnumProperty(
        name="Show",
        description="The proportion that is compared",
        items=[
            ("MASS", "Mass", "In per cent of the body's mass"),
            ("CENTER", "Center of Mass", "In per cent of the length, from the upper end"),
            ("SAGITTAL", "Radius, Y", "Of gyration about the axis from front to back, in per cent"),
            ("TRANSVERSE", "Radius, X", "Of gyration about the axis across the body, in per cent"),
            ("LONGITUDINAL", "Radius, Z", "Of gyration about the long axis, in per cent"),
        ],
        options=set(),
    )
    show_boundaries: BoolProperty(
        name="Notes on Boundaries",
        description="Say where this model and de Leva cut each segment differently",
        options=set(),
    )


def settings_of(scene: Scene) -> Any:
    return scene.yeadon_report  # type: ignore[attr-defined]


CLASSES = (YeadonReport,)
PROPERTIES = ((Scene, "yeadon_report", YeadonReport),)
