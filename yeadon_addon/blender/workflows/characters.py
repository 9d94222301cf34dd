"""What the character panel's buttons and fields do."""

from contextlib import suppress
from dataclasses import replace
from math import isclose
from pathlib import Path

from bpy.types import Context, Object

from ...body.measurements import Measurements, Sex
from ...character.mapping import BoneMapping
from ...character.sizing import Person
from ...character.wording import place_of
from ...errors import Finding, Severity, YeadonError
from ...formats.mappings import read_mapping, write_mapping
from ...formats.saved.attachment import Setup
from ...formats.sources import load_body
from ...motion.postures import Posture, UpChoice
from ...motion.up_axis import axis_named
from ..animation.clips import clip_findings
from ..animation.takes import sample_take
from ..animation.timeline import is_animated
from ..data import keys
from ..data.followers import tagged_children
from ..data.results import discard_results
from ..data.selection import has_body, select_only
from ..data.shot_settings import SETTINGS
from ..data.storage import stored_definition
from ..figure.character import attaching, fit_view, scans, setups
from ..figure.character.attaching import Measured, measure_character
from ..figure.character.bones import stored_standing
from ..figure.character.meshes import character_meshes, likely_extras, part_names
from ..figure.character.postures import find_posture
from ..figure.character.reading import placement_of, stored_attachment
from ..figure.character.rings import shape_rings, with_moved_rings
from ..figure.kinds import figure_of
from .analysis_curves import remove_curves

_SAME_LENGTH, _SAME_GIRTH = 0.001, 0.01  # shares of the value


def person_of(
    sex: Sex | None,
    stature: float | None,
    mass: float | None,
    source: str,
    any_size: bool,
    age: float | None,
) -> Person:
    return Person(
        sex, stature, mass, load_body(source).measurements if source else None, any_size, age
    )


def attach(
    context: Context, armature: Object, person: Person, scale: float | None, up: str | None = None
) -> list[Finding]:
    """`up` is an axis of the scene. Without it, only a first attach finds one, from animation."""
    attaching.check_attachable(armature)
    take = sample_take(context, armature)
    setup, findings = setups.usable_setup(context, armature, take)
    may_turn = up is not None or (is_animated(armature) and not has_body(armature))
    posture = find_posture(context, armature, setup, take, UpChoice(up) if may_turn else None)
    if has_body(armature) and person.body is None:
        before = stored_definition(armature).measurements
        # The stored mass is the body's alone, without a tail or wings.
        whole = armature[keys.TOTAL_MASS] if armature.get(keys.APPENDAGES) else before.mass
        mass = person.mass or (before.mass and whole)
        person = replace(
            person, sex=person.sex or before.sex, mass=mass, age=person.age or before.age
        )
    is_new = not has_body(armature)
    with scans.joints_at_rings(context, armature):
        setup = with_moved_rings(context, armature, setup)
        measured = measure_character(context, armature, setup, person, scale, posture)
        findings += attaching.attach(context, armature, measured)
    if is_new and scans.is_scan(armature):
        show_fit(context, armature, True)
        shape_rings(context, armature, measured.sizing)
    body = stored_definition(armature).body
    mass = armature[keys.TOTAL_MASS]
    aged = f", aged {body.measurements.age:.3g}" if body.measurements.age else ""
    summary = f"{armature.name} has a body of {mass:.1f} kg and {body.stature:.2f} m{aged}."
    return [Finding(Severity.NOTE, summary), *findings, *clip_findings(armature)]


def attach_scan(
    context: Context, meshes: list[Object], person: Person, scale: float | None, up: str | None
) -> list[Finding]:
    """Gives bare meshes a skeleton and a body. They stay where they are unless `up` is given."""
    armature, findings = scans.add_skeleton(context, meshes, axis_named(up) if up else None)
    try:
        summary, *others = attach(context, armature, person, scale, up)
    except YeadonError:
        scans.remove_skeleton(context, armature)
        raise
    if context.mode == "OBJECT":
        select_only(context, armature)
    return [summary, *findings, *others]


def detach(context: Context, armature: Object) -> None:
    _keep_active(context, armature)
    attaching.detach(context, armature)
    remove_curves(armature)
    discard_results(armature)
    for settings in SETTINGS:
        armature.property_unset(settings)
    if scans.is_scan(armature):
        scans.remove_skeleton(context, armature)


def recognize(context: Context, armature: Object) -> list[Finding]:
    """What is found is kept even if it is incomplete, for the user to finish."""
    proposed, findings = setups.propose_setup(context, armature, sample_take(context, armature))
    _store_mapping(context, armature, proposed.mapping)
    return findings


def load_mapping(context: Context, armature: Object, path: str) -> list[Finding]:
    mapping = read_mapping(path)
    _store_mapping(context, armature, mapping)
    return setups.setup_findings(armature, mapping)


def save_mapping(context: Context, armature: Object, path: str) -> Path:
    return write_mapping(path, _setup(context, armature).mapping)


def mapped_bone(armature: Object, role: str, position: int) -> str:
    with suppress(YeadonError, IndexError):
        if setup := setups.stored_setup(armature):
            return setup.mapping.bones.get(role, ())[position]
    return ""


def map_bone(armature: Object, role: str, position: int, name: str) -> None:
    """An empty name removes the bone, and the later ones of a chain move up."""
    setup = setups.stored_setup(armature) or Setup(BoneMapping({}))
    names = list(setup.mapping.bones.get(role, ()))
    names[position : position + 1] = [name] if name else []
    mapping = BoneMapping({**setup.mapping.bones, role: tuple(names)})
    setups.store_setup(armature, replace(setup, mapping=mapping))


def parts(context: Context, armature: Object) -> list[str]:
    return part_names(character_meshes(armature, context.scene))


def leave_out(context: Context, armature: Object, part: str, left_out: bool) -> None:
    if left_out:
        setups.check_parts(context, armature, [part])
    setup = _setup(context, armature)
    names = [name for name in setup.left_out if name != part] + [part] * left_out
    setups.store_setup(armature, replace(setup, left_out=tuple(names)))


def show_solids(context: Context, armature: Object, shown: bool) -> None:
    _keep_active(context, armature)
    attaching.show_solids(context, armature, shown)


def show_fit(context: Context, armature: Object, shown: bool) -> None:
    """It takes the place of the plain solids."""
    _keep_active(context, armature)
    if shown:
        body = figure_of(armature, context.scene).body
        fit_view.show_fit(context, armature, placement_of(armature, context.scene, body))
        attaching.show_solids(context, armature, False)
    else:
        attaching.remove_fit(context, armature)


def show_rings(context: Context, armature: Object, shown: bool) -> None:
    if shown:
        figure_of(armature, context.scene)  # which refuses bones that have changed
        sizing = _measure_again(context, armature, stored_attachment(armature).setup).sizing
        shape_rings(context, armature, sizing)
    else:
        _keep_active(context, armature)
        attaching.remove_followers(armature, keys.RING)


def measure_rings(context: Context, armature: Object, reset: bool) -> list[Finding]:
    """Values that the moves do not affect stay, since the user may have typed them."""
    attached = stored_attachment(armature).setup
    edited = setups.stored_setup(armature) or attached
    figure_of(armature, context.scene)  # which refuses bones that have changed
    old = _measure_again(context, armature, attached).sizing.scan.measurements
    with scans.joints_at_rings(context, armature, reset):
        moved = with_moved_rings(context, armature, attached)
        moved = replace(moved, shifts={}) if reset else moved
        measured = _measure_again(context, armature, moved)
        new = measured.sizing.scan.measurements
        stored = stored_definition(armature).measurements
        affected = [name for name in new.values if _differs(name, new, old)]
        untyped = (n for n, v in old.values.items() if isclose(stored.values[n], v, rel_tol=1e-5))
        names = [*affected, *(name for name in untyped if new.values[name] != old.values[name])]
        changed = {name: new.values[name] for name in names}
        merged = stored.with_values(changed)
        spreads = {name: spread for name, spread in new.estimated.items() if name in changed}
        merged = replace(merged, estimated={**merged.estimated, **spreads})
        attaching.attach(context, armature, measured.with_measurements(merged))
    setups.store_setup(armature, replace(edited, shifts=moved.shifts))
    places = ", ".join(dict.fromkeys(map(place_of, affected)))
    summary = f"Changed at the {places}." if affected else "No measurement has changed."
    return [Finding(Severity.NOTE, summary), *measured.sizing.scan.findings]


def _differs(name: str, new: Measurements, old: Measurements) -> bool:
    """Small changes do not count: fitting the girths to the mesh's volume shifts them all."""
    tolerance = _SAME_LENGTH if name.endswith("L") else _SAME_GIRTH
    return abs(new.values[name] - old.values[name]) > tolerance * old.values[name]


def _measure_again(context: Context, armature: Object, setup: Setup) -> Measured:
    known = stored_definition(armature).measurements
    person = Person(known.sex, age=known.age)
    posture = Posture(stored_standing(armature))
    measured = measure_character(context, armature, setup, person, 1.0, posture)
    if not measured.sizing.scan.rings:
        raise YeadonError(f"{armature.name} has no mesh to measure, so it has no rings.")
    return measured


def _setup(context: Context, armature: Object) -> Setup:
    if setup := setups.stored_setup(armature):
        return setup
    return setups.propose_setup(context, armature, sample_take(context, armature))[0]


def _store_mapping(context: Context, armature: Object, mapping: BoneMapping) -> None:
    attaching.check_attachable(armature)
    setup = setups.stored_setup(armature) or Setup(mapping, likely_extras(armature, context.scene))
    setups.store_setup(armature, replace(setup, mapping=mapping))


def _keep_active(context: Context, armature: Object) -> None:
    """Activates the armature if a solid or ring is active: removing that would hide the panel."""
    ours = (tagged_children(armature, key).values() for key in (keys.SOLID, keys.RING))
    if any(context.view_layer.objects.active in followers for followers in ours):
        select_only(context, armature)
