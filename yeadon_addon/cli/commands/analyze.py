"""Tell whether an animation is physically possible, and find its forces and torques."""

import argparse
from dataclasses import replace
from pathlib import Path

from ...errors import YeadonError
from ...formats.output import require_suffix
from ...motion.analysis import DEFAULT_FRICTION, AnalysisSettings
from ...motion.contacts import ContactOverride
from ...reports.analysis_page import write_analysis
from ..character_arguments import add_character_arguments, figure_from
from ..clip_arguments import add_floor_option
from ..frame_ranges import frame_range
from ..messages import show_findings
from ..progress import finish_with_progress

_NUMBERS = {
    "cutoff": ("HZ", "the low-pass filter's cut-off; 0 for none (default: chosen from the motion)"),
    "gravity": ("G", "downward, in m/s² (default: the scene's)"),
    "friction": ("MU", f"the floor's coefficient of friction (default: {DEFAULT_FRICTION})"),
    "strength": ("K", "times the strength of an elite athlete of this size (default: 1)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_character_arguments(parser, "FILE", fps=True)
    parser.add_argument("--frames", metavar="A:B", help="only these frames, counted from 1")
    add_floor_option(parser)
    for name, (metavar, meaning) in _NUMBERS.items():
        parser.add_argument(f"--{name}", type=float, metavar=metavar, help=meaning)
    for flag, verb in ("--contact", "touches"), ("--no-contact", "does not touch"):
        parser.add_argument(
            flag,
            action="append",
            default=[],
            metavar="LIMB=A:B",
            help=f"foot_l, foot_r, hand_l or hand_r {verb} the floor in these frames; repeatable",
        )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="a .csv or .html file"
    )


def run(options: argparse.Namespace) -> None:
    require_suffix(options.output, ".csv", ".html")
    _with_numbers(AnalysisSettings(), options)  # refuses bad ones before the slow import
    figure = figure_from(options)

    from ...blender.animation.timeline import animated_frames, first_frame
    from ...blender.data.settings import register_settings
    from ...blender.headless.blend_files import present_scene
    from ...blender.workflows.analysis import analysis_steps, chosen_frames, settings_of

    register_settings()  # a .blend may have settings saved in it
    scene, armature = present_scene(), figure.armature
    whole, frames = animated_frames(armature, scene), chosen_frames(armature, scene)
    if options.frames is not None:
        frames = frame_range(options.frames, whole)
    settings = _with_numbers(settings_of(armature, scene), options)
    overrides = [_override(text, whole, True) for text in options.contact]
    overrides += [_override(text, whole, False) for text in options.no_contact]
    settings = replace(settings, contacts=(*settings.contacts, *overrides))
    analysis = finish_with_progress(analysis_steps(figure, scene, frames, settings))
    show_findings(analysis.findings)
    start = first_frame(armature, scene)
    write_analysis(options.output, analysis, Path(options.character).name, start)
    print(*analysis.verdicts, analysis.summary, sep="\n")


def _with_numbers(saved: AnalysisSettings, options: argparse.Namespace) -> AnalysisSettings:
    given = {
        name: value
        for name in ("floor", *_NUMBERS)
        if (value := getattr(options, name)) is not None
    }
    if "gravity" in given:
        given["gravity"] = 0.0, 0.0, -given["gravity"]
    return replace(saved, **given)


def _override(text: str, whole: tuple[int, int], touching: bool) -> ContactOverride:
    limb, separator, frames = text.partition("=")
    if not separator:
        raise YeadonError(f"The contact {text!r} is not of the form LIMB=A:B, as in foot_l=10:24.")
    return ContactOverride(limb.strip().lower(), *frame_range(frames, whole), touching)
