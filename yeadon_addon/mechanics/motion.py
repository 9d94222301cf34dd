"""A motion: each link's frame in the world, sampled evenly in time."""

from dataclasses import dataclass

import numpy as np

from ..errors import YeadonError
from .arrays import Array, IntArray
from .transform import Transform

MAX_FRAMES = 200_000


@dataclass(frozen=True, eq=False)
class Motion:
    """`links` has the batch shape (frames, links); `rate` is in frames per second."""

    links: Transform
    rate: float
    first_frame: int = 1

    def __len__(self) -> int:
        return len(self.links.translation)

    @property
    def last_frame(self) -> int:
        return self.first_frame + len(self) - 1

    @property
    def frame_numbers(self) -> IntArray:
        return np.arange(self.first_frame, self.last_frame + 1)

    @property
    def times(self) -> Array:
        """Seconds since the first frame."""
        return np.arange(len(self)) / self.rate

    def between(self, first: int, last: int) -> "Motion":
        """The part from frame `first` to frame `last`, inclusive."""
        if not self.first_frame <= first <= last <= self.last_frame:
            raise YeadonError(
                f"Frames {first} to {last} are not a range within the motion's "
                f"{self.first_frame} to {self.last_frame}."
            )
        part = slice(first - self.first_frame, last - self.first_frame + 1)
        return Motion(self.links[part], self.rate, first)


def check_rate(rate: float, lowest: float, highest: float) -> None:
    if not lowest <= rate <= highest:
        raise YeadonError(
            f"The frame rate is {rate:g}; expected {lowest:g} to {highest:g} frames per second."
        )
