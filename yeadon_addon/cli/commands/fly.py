"""Make the flights of an animation physically true, or simulate an example or a .toml flight."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ...body.body import Body, build_body
from ...body.estimation import estimate
from ...errors import YeadonError
from ...formats.flight_examples import SUFFIX, example_text, flight_examples, load_example
from ...formats.output import require_suffix, write_file
from ...formats.saved.definition import Definition
from ...formats.sources import load_body
from ...motion.flight.examples import DEFAULT_BODY, DEFAULT_RATE, Example, fly_example
from ...motion.flight.optimizing import optimizing_steps
from ...motion.flight.simulation import Flight
from ...motion.thresholds import BLEND_SECONDS
from ...reports import flight_page
from ..analysis_arguments import add_set_options, settings_from
from ..character_arguments import (
    PERSON_OPTIONS,
    add_character_arguments,
    figure_from,
    refuse_two_bodies,
)
from ..clip_output import CLIP_SUFFIXES
from ..flags import given_flags
from ..frame_ranges import frame_range
from ..messages import show_findings
from ..needs_blender import require_blender
from ..progress import finish_with_progress

_FOR_FILES_ONLY = (
    *("frames", "subject", "scale", "mapping", "leave_out", "up", "action"),
    *("floor", "set", "guess_supports", "static", "forces"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"The examples are {', '.join(flight_examples())}. A flight of your own is a {SUFFIX} file."
    )
    add_character_arguments(parser, "FILE|EXAMPLE", fps=True)
    parser.add_argument(
        "--frames", metavar="A:B", help="the frames in the air (default: each detected flight)"
    )
    parser.add_argument(
        "--optimize",
        action="store_true",
        help="find the timings and angles that give a .toml flight its turns and land it upright",
    )
    add_set_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="the animation as .blend, .bvh or .glb, its angles as .csv or .html, or keys as .toml",
    )


def run(options: argparse.Namespace) -> None:
    source = Path(options.character)
    is_keyed = source.suffix.lower() in ("", SUFFIX)
    require_suffix(options.output, *CLIP_SUFFIXES, *flight_page.SUFFIXES, *[SUFFIX] * is_keyed)
    if options.optimize and not is_keyed:
        raise YeadonError(f"--optimize is for an example or a {SUFFIX} file, not for an animation.")
    flights = _simulate(load_example(source), options) if is_keyed else _repair(options)
    if options.output.suffix.lower() in flight_page.SUFFIXES:
        flight_page.write_flights(options.output, flights, source.name)
    for flight in flights:
        print(flight, flush=True)
        show_findings(flight.findings)
    print(f"Wrote {options.output}")


def _repair(options: argparse.Namespace) -> Sequence[Flight]:
    figure = figure_from(options)
    from ...blender.animation.timeline import animated_frames
    from ...blender.headless.blend_files import present_scene
    from ...blender.headless.clip_files import save_clip
    from ...blender.workflows.flight import bake_steps, repair_steps

    settings, scene = settings_from(options, figure), present_scene()
    whole = animated_frames(figure.armature, scene)
    frames = None if options.frames is None else frame_range(options.frames, whole)
    plan = finish_with_progress(repair_steps(figure, scene, frames, BLEND_SECONDS, settings))
    show_findings(plan.findings)
    show_findings(plan.rate_findings if options.fps is None else ())
    if options.output.suffix.lower() in CLIP_SUFFIXES:
        show_findings(finish_with_progress(bake_steps(figure, plan)))
        show_findings(save_clip(figure, whole, options.output))
    return plan.flights


def _simulate(example: Example, options: argparse.Namespace) -> Sequence[Flight]:
    if given := given_flags(options, _FOR_FILES_ONLY):
        raise YeadonError(f"{given[0]} is for a file with an animation.")
    body, rate = _body(options), DEFAULT_RATE if options.fps is None else options.fps
    show_findings(body.findings)
    if options.optimize:
        example = finish_with_progress(optimizing_steps(example, body))
    flight = fly_example(example, body, rate)
    if options.output.suffix.lower() == SUFFIX:
        write_file(options.output, example_text(example))
    if options.output.suffix.lower() in CLIP_SUFFIXES:
        require_blender(f"Writing {options.output.suffix}")
        from ...blender.headless.clip_files import save_performance

        save_performance(
            Definition(body.measurements), flight.motion, example.title, options.output
        )
    return [flight]


def _body(options: argparse.Namespace) -> Body:
    refuse_two_bodies(options)
    if not given_flags(options, PERSON_OPTIONS):
        if options.any_size:
            raise YeadonError("--any-size needs the giant's or the doll's --stature.")
        return load_body(options.body or DEFAULT_BODY, mass=options.mass)
    guess = estimate(
        options.sex, options.stature, options.mass, age=options.age, any_size=options.any_size
    )
    return build_body(guess.measurements)
