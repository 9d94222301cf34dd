"""The arguments that every command on a character or a clip takes."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..body.estimation import SEXES
from ..character.sizing import Person
from ..errors import YeadonError
from ..formats.mappings import read_mapping
from ..formats.sources import load_body
from .clip_arguments import add_clip_options
from .flags import given_flags
from .messages import show_findings
from .needs_blender import require_blender
from .quantities import kilograms, meters, years
from .trial_arguments import add_trial_options, names_a_trial, trial_from

if TYPE_CHECKING:
    from ..blender.figure.figure import Figure
    from ..blender.headless.loading import Request

Arguments: TypeAlias = argparse._ActionsContainer  # a parser, or a group of its options

PERSON_OPTIONS = "sex", "age", "stature"
_ANIMATED_SUFFIXES = ".blend", ".glb", ".gltf", ".vrm", ".fbx", ".bvh"
CHARACTER_SUFFIXES = *_ANIMATED_SUFFIXES, ".obj", ".ply", ".stl"
CHARACTER_FILES = f"a {', '.join(CHARACTER_SUFFIXES[:-1])} or {CHARACTER_SUFFIXES[-1]} file"


def add_character_arguments(
    parser: argparse.ArgumentParser, metavar: str = "CHARACTER", *, fps: bool = False
) -> None:
    """The file, as `options.character`, and what `figure_from` needs to give it a body."""
    files = f"an animation ({', '.join(_ANIMATED_SUFFIXES)})" if fps else CHARACTER_FILES
    _add_file(parser, metavar, f"{files}; or markers or joint angles from a laboratory")
    add_character_options(parser, fps=fps)
    parser.add_argument(
        "--mass", type=kilograms, metavar="KG", help="scale the densities to this weighed mass"
    )


def add_character_options(parser: Arguments, *, fps: bool, body: str = "body") -> None:
    """The options alone, for a command with its own file argument. `body` is `--body`'s dest."""
    _add_measuring_options(parser)
    parser.add_argument(
        "--body",
        dest=body,
        metavar="BODY",
        help="a measurement file or a preset's name, instead of measuring the character",
    )
    if fps:
        parser.add_argument(
            "--fps", type=float, metavar="N", help="the true frame rate, if the file's is wrong"
        )
    add_trial_options(parser)


def add_measuring_arguments(parser: argparse.ArgumentParser) -> None:
    _add_file(parser, "CHARACTER", CHARACTER_FILES)
    _add_measuring_options(parser)


def _add_file(parser: argparse.ArgumentParser, metavar: str, kinds: str) -> None:
    parser.add_argument("character", metavar=metavar, help=kinds)
    parser.add_argument(
        "--subject", metavar="NAME", help="the armature or person to take, if the file has several"
    )


def _add_measuring_options(parser: Arguments) -> None:
    parser.add_argument(
        "--sex", type=str.lower, choices=SEXES, help="for whatever has to be estimated"
    )
    parser.add_argument("--age", type=years, metavar="YEARS", help="from 2 up (default: adult)")
    parser.add_argument("--stature", type=meters, metavar="M", help="standing height, barefoot")
    parser.add_argument(
        "--scale",
        type=float,
        metavar="K",
        help="meters per file unit (default: that of the usual unit in which it is human-sized)",
    )
    parser.add_argument(
        "--any-size",
        action="store_true",
        help="a giant or a doll of 0.1 to 30 m: keep its size, or take that of --stature",
    )
    add_clip_options(parser)
    parser.add_argument(
        "--mapping", metavar="FILE", help="a bone mapping or a marker map, instead of guessing"
    )
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="NAME",
        help="a mesh, material or vertex group not to measure, such as hair; may be repeated",
    )


def refuse_two_bodies(options: argparse.Namespace) -> None:
    if getattr(options, "body", None) is not None and given_flags(options, PERSON_OPTIONS):
        raise YeadonError("Give either --body, or --sex, --age and --stature, but not both.")


def request_from(options: argparse.Namespace) -> "Request":
    source, mass = getattr(options, "body", None), getattr(options, "mass", None)
    refuse_two_bodies(options)
    body = None if source is None else load_body(source, mass=mass)
    show_findings(body.findings if body else ())
    given = body.measurements if body else None
    person = Person(options.sex, options.stature, mass, given, options.any_size, options.age)
    mapping: Any = read_mapping(options.mapping) if options.mapping else None
    require_blender("Reading a character")
    from ..blender.headless.loading import Request

    path, left_out = Path(options.character), tuple(options.leave_out)
    return Request(
        path, person, options.scale, mapping, left_out, options.subject, options.action, options.up
    )


def figure_from(options: argparse.Namespace) -> "Figure":
    """Loads the file into `bpy.context.scene`, in meters, with its notes and warnings shown."""
    if names_a_trial(options.character, options):
        refuse_two_bodies(options)
        require_blender("Making a rig")
        from ..blender.headless.blend_files import new_blend
        from ..blender.workflows.markers import add_trial

        trial = trial_from(options)
        figure, findings = add_trial(new_blend(), trial)
        show_findings(findings)
        return figure
    request = request_from(options)

    from ..blender.headless.loading import load_figure

    figure, findings = load_figure(request, getattr(options, "fps", None))
    show_findings(findings)
    return figure
