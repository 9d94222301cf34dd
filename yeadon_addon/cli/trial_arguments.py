"""The arguments for a laboratory's trial, in the commands that take a clip."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import YeadonError
from ..formats.sources import load_body
from .flags import given_flags

if TYPE_CHECKING:
    from ..body.options import BodyOptions
    from ..motion.markers.trial import Trial

TRIAL_SUFFIXES = ".c3d", ".trc", ".mot", ".sto"
_FOR_TRIALS = "static", "forces"
_FOR_CHARACTERS = "age", "scale", "any_size", "action", "leave_out", "fps", "set"


def add_trial_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--static", metavar="FILE", help="for markers: a standing trial of the same person"
    )
    parser.add_argument(
        "--forces",
        metavar="FILE.mot",
        help="for a trial: measured forces, which also weigh the person, or none to ignore them "
        "(default: a C3D file's plates)",
    )


def names_a_trial(path: str, options: argparse.Namespace) -> bool:
    """Raises if the `options` have any that are for the other kind of file."""
    is_trial = Path(path).suffix.lower() in TRIAL_SUFFIXES
    if given := given_flags(options, _FOR_CHARACTERS if is_trial else _FOR_TRIALS):
        kind = "markers or joint angles" if is_trial else "a file without markers"
        raise YeadonError(f"{' and '.join(given)} cannot be used with {kind}, such as {path}.")
    return is_trial


def trial_from(options: argparse.Namespace, body_options: "BodyOptions | None" = None) -> "Trial":
    """The trial in `options.character`."""
    from ..formats.motions.trials import load_trial

    return load_trial(
        options.character,
        body=None if options.body is None else load_body(options.body, body_options),
        sex=options.sex,
        stature=options.stature,
        mass=options.mass,
        static=options.static,
        mapping=options.mapping,
        forces=options.forces,
        up=options.up,
        subject=options.subject,
        options=body_options,
    )
