"""The choices that an export offers."""

from dataclasses import dataclass

from ..errors import YeadonError

CHOICES = {
    "colliders": ("mesh", "primitive"),
    "base": ("floating", "fixed"),
    "joints": ("auto", "ball", "hinge"),
}


@dataclass(frozen=True)
class ExportOptions:
    """The choices of an export. An unknown choice raises `YeadonError`.

    Attributes:
        format: A format's name, such as "mjcf"; with None, the file's extension decides.
        colliders: "mesh" for the solids' own, or "primitive" for a capsule or box per body part.
        base: "floating", or "fixed" to weld the pelvis to the world.
        joints: A three-axis joint is one "ball" or three of "hinge"; "auto" lets the format choose.
    """

    format: str | None = None
    colliders: str = "mesh"
    base: str = "floating"
    joints: str = "auto"

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if getattr(self, option) not in choices:
                raise YeadonError(
                    f"The option {option} is {getattr(self, option)!r}; "
                    f"expected one of {', '.join(choices)}."
                )
