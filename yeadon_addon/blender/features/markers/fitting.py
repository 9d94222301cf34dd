"""What the importer and the Markers panel do with the scene's trial."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from ....body.body import Body
from ....body.options import BodyOptions
from ....errors import Finding, Severity, YeadonError
from ....formats.marker_sets import write_marker_set
from ....formats.motions import opensim_angles, trials
from ....motion.markers.preparing import lacking_parts
from ....motion.markers.trial import Trial
from ...data.selection import has_body, is_generated
from ...data.storage import named_body, stored_definition
from ...data.units import as_typed
from ...ui.operators import full_path
from ...workflows.markers import add_trial
from .properties import CHOICES


def import_trial(context: Context, path: str, choices: Any) -> list[Finding]:
    """Onto a new rig. Markers that are too few to fit are still listed, to be placed by hand."""
    places = _known_places(path, choices)
    lacking = lacking_parts({k: place for k, place in places.items() if place}) if places else []
    trial = None if lacking else _trial(path, choices, _file(choices.mapping))
    fields = context.scene.yeadon_trial  # type: ignore[attr-defined]
    for name in CHOICES:
        setattr(fields, name, getattr(choices, name))
    fields.filepath, fields.rig = path, None
    fields.markers.clear()
    for label, place in places.items():
        row = fields.markers.add()
        row.name, row.place = label, place
    if trial is None:
        message = (
            f"No known marker is on {', '.join(lacking)}. Under Motion > Markers > Places, give "
            "each marker its place, and press Fit."
        )
        return _reported(fields, [Finding(Severity.WARNING, message)])
    figure, findings = add_trial(context, trial)
    fields.rig = figure.armature
    return _reported(fields, findings)


def fit_again(context: Context, fields: Any) -> list[Finding]:
    """With the panel's places, onto the trial's rig if that is still there."""
    is_there = fields.rig and fields.rig in context.view_layer.objects.values()
    rig = fields.rig if is_there and is_generated(fields.rig) else None
    options = stored_definition(rig).options if rig else None
    trial = _trial(full_path(fields.filepath), fields, _places(fields) or None, options)
    figure, findings = add_trial(context, trial, rig)
    fields.rig = figure.armature
    return _reported(fields, findings)


def save_map(path: str, fields: Any) -> Path:
    return write_marker_set(path, _places(fields))


def _known_places(path: str, choices: Any) -> dict[str, str]:
    """Each marker's place, or nothing; unknown ones come first."""
    if Path(path).suffix.lower() in opensim_angles.SUFFIXES:
        return {}
    capture = trials.read_capture(path)
    static = trials.read_capture(full_path(choices.static)) if choices.static else None
    labeling = trials.labeling_for(capture, static, _file(choices.mapping))
    others = labeling.unmatched if labeling.places else capture.labels
    return dict.fromkeys(others, "") | labeling.places


def _trial(path: str, choices: Any, mapping: Any, options: BodyOptions | None = None) -> Trial:
    if choices.body and (choices.sex != "ANY" or choices.stature):
        raise YeadonError("Give either a body, or a sex and a stature, but not both.")
    return trials.load_trial(
        path,
        body=_body(choices.body),
        sex=None if choices.sex == "ANY" else choices.sex.lower(),
        stature=as_typed(choices.stature) or None,
        mass=as_typed(choices.mass) or None,
        static=_file(choices.static),
        mapping=mapping,
        forces=_file(choices.forces) if choices.use_forces else trials.NO_FORCES,
        up=None if choices.up == "AUTO" else choices.up,
        subject=choices.subject or None,
        options=options,
    )


def _body(name: str) -> Body | str | None:
    """A rig of that name goes before a preset, which it was likely made from and then edited."""
    rig: Any = bpy.context.scene.objects.get(name)
    return named_body(rig, stored_definition(rig).body) if rig and has_body(rig) else _file(name)


def _places(fields: Any) -> dict[str, str | None]:
    return {row.name: row.place or None for row in fields.markers}


def _file(path: str) -> str | None:
    return full_path(path) if path else None


def _reported(fields: Any, findings: list[Finding]) -> list[Finding]:
    """A finding's later lines begin with a tab, by which the panel tells them from findings."""
    fields.report = "\n".join(f"{f.severity}: {f}".replace("\n", "\n\t") for f in findings)
    return findings
