"""The options that overrule what is guessed of a clip."""

import argparse

from ..motion.up_axis import AXES
from .quantities import meters


def add_clip_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--action", metavar="NAME", help="the clip to take, if the file has several"
    )
    parser.add_argument(
        "--up",
        type=lambda text: text.upper().removeprefix("+"),
        choices=AXES,
        metavar="AXIS",
        help=f"the file's up axis: {', '.join(AXES)} (default: found from the motion)",
    )


def add_floor_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--floor",
        type=meters,
        metavar="M",
        help="the floor's height (default: where the feet rest)",
    )
