"""An analysis as an HTML page, and the choice between that and a table."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ..body.regions import REGIONS, in_words
from ..formats.motions.analysis_table import analysis_rows
from ..formats.output import require_suffix, write_file
from ..formats.tables import write_csv
from ..mechanics.arrays import Array
from ..motion.analysis import Analysis
from ..motion.analysis.back_load import beside_limit, has_workers_size
from ..motion.thresholds import OVERLOAD
from . import page
from .back_section import back_caveats, back_plot
from .measured_section import measured_section
from .page import Column, Html
from .plots import HALF_WIDTH, Series, by_axis, line_plot, spans_where

_SAGITTAL = {"hip": "hip_flexion", "knee": "knee_flexion", "ankle": "ankle_dorsiflexion"}
_MOST_SERIES = 6
_MARGIN_RANGE = -30.0, 20.0  # cm


def write_analysis(path: Path, analysis: Analysis, name: str, frame_at_zero: int) -> None:
    """Write the analysis as a table (.csv) or a page (.html)."""
    if require_suffix(path, ".csv", ".html") == ".csv":
        write_csv(path, analysis_rows(analysis, frame_at_zero))
    else:
        write_file(path, analysis_page(analysis, name))


def analysis_page(analysis: Analysis, name: str) -> str:
    motion = analysis.motion
    return page.page(
        f"Motion analysis: {name}",
        _key_figures(analysis),
        _verdicts(analysis),
        _ground(analysis),
        measured_section(analysis, partial(_plot, analysis)),
        _contacts(analysis),
        _whole_body(analysis),
        _joints(analysis),
        _back(analysis),
        _assumptions(analysis),
        subtitle=f"Frames {motion.first_frame} to {motion.last_frame} at {motion.rate:g} fps",
    )


def _key_figures(analysis: Analysis) -> Html:
    force, joints = analysis.ground.force[:, 2].max(), analysis.joints
    hardest = joints.names[joints.loads.max(axis=0).argmax()]
    back = analysis.back.compression[analysis.hardest_carry]
    carrying = "L5/S1, carrying", f"{back:,.0f} N", beside_limit(back, analysis.subject)
    return page.key_figures(
        [
            ("Clean frames", f"{analysis.clean_percent}%"),
            ("Mass", f"{analysis.kinetics.mass:.1f} kg"),
            ("Peak force", f"{force:.0f} N", f"{force / analysis.ground.weight:.1f} body weights"),
            ("Peak joint load", f"{joints.loads.max():.0%}", in_words(hardest)),
            *([carrying] if analysis.laden.any() else []),
        ]
    )


def _verdicts(analysis: Analysis) -> Html:
    frames = [Column(title, format="d") for title in ("From", "To", "Worst")]
    rows = [(v.first, v.last, v.worst, v.title, v.detail) for v in analysis.verdicts]
    return page.section(
        "Verdict",
        page.paragraph(analysis.summary),
        page.findings_list(analysis.findings) if analysis.findings else None,
        page.table([*frames, "Problem", "Why"], rows) if rows else None,
    )


def _ground(analysis: Analysis) -> Html:
    ground, com = analysis.ground, analysis.kinetics.com
    forces = [*by_axis(ground.force), Series("Weight", ground.weight, "gray", dashed=True)]
    margins = [Series("", 100 * ground.margin), Series("Edge", 0, "gray", dashed=True)]
    offsets = by_axis(100.0 * (ground.zmp - com[:, :2]))
    return page.section(
        "Ground",
        _plot(analysis, "Force that the motion needs", "Force, N", forces, size=(800, 260)),
        page.side_by_side(
            _plot(analysis, "Balance", "Inside the support, cm", margins, y_range=_MARGIN_RANGE),
            _plot(analysis, "Zero-moment point", "From the center of mass, cm", offsets),
        ),
    )


def _contacts(analysis: Analysis) -> Html | None:
    sizes, touching = np.linalg.norm(analysis.forces.regions, axis=-1), analysis.contacts.touching
    loaded = [region for region in np.argsort(-sizes.sum(axis=0)) if touching[:, region].any()]
    if not loaded:
        return None
    names = {region: _title(in_words(REGIONS[region])) for region in loaded}
    series = [Series(names[region], sizes[:, region]) for region in sorted(loaded[:_MOST_SERIES])]
    columns = [
        Column("Part"),
        Column("Touches", "of the frames", ".0%"),
        Column("Grips", "of the frames", ".0%"),
        Column("Peak force", "N", ".0f"),
    ]
    facts = touching.mean(axis=0), analysis.contacts.gripping.mean(axis=0), sizes.max(axis=0)
    return page.section(
        "Contacts",
        _plot(analysis, "Force on each part", "Force, N", series, size=(800, 260)),
        page.table(columns, [(names[r], *(fact[r] for fact in facts)) for r in sorted(loaded)]),
    )


def _whole_body(analysis: Analysis) -> Html:
    kinetics, potential = analysis.kinetics, analysis.potential_energy
    energies = [
        Series("Kinetic", kinetics.kinetic_energy),
        Series("Potential", potential),
        Series("Total", kinetics.kinetic_energy + potential),
    ]
    plots = [
        _plot(analysis, "Center of mass", "Position, m", by_axis(kinetics.com)),
        _plot(analysis, "Its velocity", "Velocity, m/s", by_axis(kinetics.velocity)),
        _plot(analysis, "Its acceleration", "Acceleration, m/s²", by_axis(kinetics.acceleration)),
        _plot(analysis, "Angular momentum", "kg·m²/s", by_axis(kinetics.angular_momentum)),
        _plot(analysis, "Moments of inertia", "kg·m²", by_axis(kinetics.whole.moments)),
        _plot(analysis, "Energy", "Energy, J", energies),
    ]
    return page.section("Whole body", *map(page.side_by_side, plots[::2], plots[1::2]))


def _joints(analysis: Analysis) -> Html:
    joints = analysis.joints
    loads = [
        Series("Hardest-working joint", 100 * joints.loads.max(axis=1)),
        Series("Beyond human", 100 * OVERLOAD, "gray", dashed=True),
    ]
    torques = dict(zip(joints.hinges, joints.torques.T, strict=True))
    powers = dict(zip(joints.names, joints.powers.T, strict=True))
    legs = [
        page.side_by_side(
            _plot(analysis, _title(f"{hinge} torque"), "Torque, N·m", _by_side(torques, hinge)),
            _plot(analysis, _title(f"{joint} power"), "Power, W", _by_side(powers, joint)),
        )
        for joint, hinge in _SAGITTAL.items()
        if f"{joint}_l" in powers
    ]
    overview = _plot(analysis, "Joint load", "Of its strength, %", loads, size=(800, 230))
    return page.section("Joints", overview, *legs, _peaks(analysis))


def _peaks(analysis: Analysis) -> Html:
    joints = analysis.joints
    columns = [
        Column("Joint"),
        Column("Peak load", format=".0%"),
        Column("On frame", format="d"),
        Column("Most power given", "W", ".0f"),
        Column("Most power absorbed", "W", ".0f"),
    ]
    rows = zip(
        (_title(in_words(name)) for name in joints.names),
        joints.loads.max(axis=0),
        analysis.motion.frame_numbers[joints.loads.argmax(axis=0)],
        np.maximum(joints.powers, 0).max(axis=0),
        np.maximum(-joints.powers, 0).max(axis=0),
        strict=True,
    )
    return page.table(columns, rows)


def _back(analysis: Analysis) -> Html:
    carries = bool(analysis.laden.any())
    plot = partial(_plot, analysis, size=(800, 260))
    unladen = "No prop is carried, so NIOSH's limit for lifting is not shown."
    return page.section(
        "Lower back",
        back_plot(plot, analysis.back, carries and has_workers_size(analysis.subject)),
        None if carries else page.paragraph(unladen),
        back_caveats(
            "How the muscles share a twist or a sideways bend. Each adds its own pull here, which "
            "errs on the high side.",
            "Loads on frames that are not physically possible, or impacts that the filter smooths.",
        ),
    )


def _assumptions(analysis: Analysis) -> Html:
    settings, scenery = analysis.settings, analysis.contacts.scenery
    names = ", ".join(surface.name for surface in scenery.surfaces)
    rows = [
        ("Filter", f"{analysis.cutoff:g} Hz" if analysis.cutoff else "none"),
        ("Floor height", f"{scenery.floor.height:.3f} m" if scenery.floor.is_there else "none"),
        ("Set", str(analysis.guessed) + ", guessed" if any(analysis.guessed) else names or "none"),
        ("Gravity", f"{np.linalg.norm(settings.gravity):.2f} m/s²"),
        ("Friction", f"{settings.friction:g}"),
        ("Strength", f"{settings.strength:.0%} of that of an elite athlete of this size"),
    ]
    return page.section(
        "Settings",
        page.table(["Setting", "Value"], rows),
        page.note("Axes are the world's, with z up. Angular values are about the center of mass."),
    )


def _plot(
    analysis: Analysis,
    title: str,
    label: str,
    series: Sequence[Series],
    size: tuple[int, int] = HALF_WIDTH,
    y_range: tuple[float, float] | None = None,
) -> Html:
    frames = analysis.motion.frame_numbers
    spans = spans_where(frames, analysis.contacts.airborne, "In the air")
    spans += spans_where(frames, ~analysis.clean, "Problem")
    plot = partial(line_plot, frames, x_label="Frame", spans=spans)
    return plot(series, title=title, y_label=label, y_range=y_range, size=size)


def _by_side(columns: dict[str, Array], name: str) -> list[Series]:
    sides = ("Left", f"{name}_l"), ("Right", f"{name}_r")
    return [Series(label, columns[key]) for label, key in sides if key in columns]


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
