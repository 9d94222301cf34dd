"""The clips that a file has for an armature: naming them, and playing one."""

import re
from collections.abc import Collection

import bpy
from bpy.types import Action, Object

from ...errors import Finding, Severity, YeadonError, suggestion
from ...motion.clip_checks import FEWEST_FRAMES
from ..data import compat, keys
from ..data.actions import AT_REST, action_of, playing_actions

_BONE_CHANNEL = re.compile(r'pose\.bones\["(.*)"\]\.(location|rotation_\w+|scale)')
_LISTED = 20


def clips_of(armature: Object) -> dict[str, Action]:
    """The actions that move its bones, by the names that they had in their file."""
    whole = (action for action in bpy.data.actions if not action.get(keys.LAYER))  # no layers
    fitting = (action for action in whole if _keyed_channels(armature, action))
    return {_clip_name(armature, action): action for action in fitting}


def play_clip(armature: Object, name: str) -> None:
    """Plays the clip of this name alone, on the armature and on the objects that carry it."""
    clips = clips_of(armature)
    name = _full_name(name, clips, armature)
    animation = armature.animation_data or armature.animation_data_create()
    if animation.use_tweak_mode:
        raise YeadonError(f"{armature.name} is in NLA tweak mode, so it cannot change its action.")
    playing = playing_actions(armature)
    if any(not track.mute for track in animation.nla_tracks):
        animation.use_nla = False
    if animation.action and set(playing) == {clips[name]}:
        return
    if animation.action:
        animation.action.use_fake_user = True
    # What the new clip does not key would stay as the old ones left it.
    for action in playing:
        for bone, channel in _keyed_channels(armature, action):
            setattr(armature.pose.bones[bone], channel, AT_REST[channel])
    compat.assign_action(armature, clips[name])
    carrier = armature
    while carrier := carrier.parent:
        if part := _part_of_clip(carrier, name):
            compat.assign_action(carrier, part)


def play_a_moving_clip(armature: Object, foreign: Collection[Action] = ()) -> None:
    """Passes over a mere pose, which many files have as their first clip."""
    clips = clips_of(armature)
    moving = [name for name, action in clips.items() if action not in foreign and _is_long(action)]
    if moving and playing_clip(armature) not in moving:
        play_clip(armature, moving[0])


def clip_findings(armature: Object) -> list[Finding]:
    """A note that names the clip in use, if there are others."""
    clips = clips_of(armature)
    playing = playing_clip(armature)
    others = [name for name in clips if name != playing]
    if not others:
        return []
    used = f"The clip is {playing}. The file also has" if playing else "The file has the clips"
    message = f"{used} {_listed(others)}. Choose with --action."
    return [Finding(Severity.NOTE, message)]


def playing_clip(armature: Object) -> str | None:
    action = action_of(armature)
    return _clip_name(armature, action) if action else None


def _is_long(action: Action) -> bool:
    curves = compat.action_curves(action)
    has_keys = any(len(curve.keyframe_points) > 2 for curve in curves)
    return has_keys and action.frame_range[1] - action.frame_range[0] >= FEWEST_FRAMES - 1


def _keyed_channels(armature: Object, action: Action) -> set[tuple[str, str]]:
    matches = (_BONE_CHANNEL.fullmatch(curve.data_path) for curve in compat.action_curves(action))
    return {(m[1], m[2]) for m in matches if m and m[2] in AT_REST and m[1] in armature.pose.bones}


def _clip_name(armature: Object, action: Action) -> str:
    """Importers add the object's name: FBX's before the clip's, and glTF's after it up to 4.3."""
    return action.name.removeprefix(f"{armature.name}|").removesuffix(f"_{armature.name}")


def _part_of_clip(carrier: Object, clip: str) -> Action | None:
    tracks = carrier.animation_data.nla_tracks if carrier.animation_data else ()
    stashed = (strip.action for track in tracks if track.name == clip for strip in track.strips)
    return next(stashed, None) or bpy.data.actions.get(f"{carrier.name}|{clip}")


def _full_name(typed: str, clips: dict[str, Action], armature: Object) -> str:
    """Case does not matter, and of an FBX name such as "Run|Layer0" one part will do."""
    if typed in clips:
        return typed
    matches = [
        name
        for name, action in clips.items()
        if typed.casefold() in map(str.casefold, (name, action.name, *name.split("|")))
    ]
    if len(matches) != 1:
        known = f"only {_listed(list(clips))}" if clips else "nor any other"
        raise YeadonError(
            f"{armature.name} has no clip named {typed!r}, {known}.{suggestion(typed, clips)}"
        )
    return matches[0]


def _listed(names: list[str]) -> str:
    more = len(names) - _LISTED
    return ", ".join(names[:_LISTED]) + (f" and {more} more" if more > 0 else "")
