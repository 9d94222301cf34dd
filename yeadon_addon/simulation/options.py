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
    """Without a `format`, the file's extension decides.

    `colliders` are the solids' own meshes, or a "primitive" capsule or box for each body part.
    A "fixed" `base` welds the pelvis to the world. `joints` makes every three-axis joint a "ball"
    or three of "hinge"; "auto" leaves that to the format.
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
