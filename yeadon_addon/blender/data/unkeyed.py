"""Gives back the values that a baked action covered, when an object goes back to another action.

Blender leaves a channel as it last was if the new action has no keys for it. So a baked action
notes what its channels held before, and those values return when it is replaced.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Action, Object

from . import keys
from .actions import action_of
from .compat import action_curves

Channel = tuple[str, int]


class _Playing(NamedTuple):
    records: dict[int, str]  # the `keys.COVERED` of each baked action in play, by its session ID
    owner: tuple[str, str | None]  # the object's key in `bpy.data.objects`


_playing: dict[int, _Playing] = {}  # by the session ID of each object that has a baked action
_users: list[int] = []  # how many each action had when last seen


def covered_values(target: Object) -> dict[Channel, Any]:
    """What the object's channels held before its present action, if that is a baked one."""
    action = action_of(target)
    return _values(target, action, action.get(keys.COVERED, "")) if action else {}


def cover(target: Object, action: Action) -> None:
    """Note what `action` is going to cover. Call it just before assigning the action."""
    values = {channel: channel_value(target, *channel) for channel in _channels(action)}
    for below in reversed(_baked_in_play(target)):  # a layer's values are not the user's
        earlier = _values(target, below, below[keys.COVERED])
        values |= {channel: earlier[channel] for channel in values.keys() & earlier.keys()}
    values |= covered_values(target)
    rows = [[*channel, value] for channel, value in values.items()]
    action[keys.COVERED] = json.dumps(rows, separators=(",", ":"))
    _note_playing(target, [*_baked_in_play(target), action] if action.get(keys.LAYER) else [action])
    _users.clear()


def _note_playing(target: Object, actions: list[Action]) -> None:
    owner = target.name, target.library.filepath if target.library else None
    _playing[target.session_uid] = _Playing(
        {a.session_uid: a[keys.COVERED] for a in actions}, owner
    )


def _goes_on(playing: _Playing) -> bool:
    target: Any = bpy.data.objects.get(playing.owner)
    return target is not None and playing.records.keys() == {
        action.session_uid for action in _baked_in_play(target)
    }


def _baked_actions(target: Object) -> list[tuple[Action, bool]]:
    """Its own action and then those of its NLA strips, if baked, and whether each is in play."""
    if (animation := target.animation_data) is None:
        return []
    users: list[tuple[Any, bool]] = [(animation, True)]
    for track in animation.nla_tracks:
        users += [(s, animation.use_nla and not (track.mute or s.mute)) for s in track.strips]
    return [(user.action, on) for user, on in users if user.action and keys.COVERED in user.action]


def _baked_in_play(target: Object) -> list[Action]:
    return [action for action, in_play in _baked_actions(target) if in_play]


def _channels(action: Action | None) -> list[Channel]:
    return [(c.data_path, c.array_index) for c in action_curves(action)] if action else []


def channel_value(target: ID, path: str, index: int) -> Any:
    """None if the object has no such channel."""
    with suppress(ValueError, IndexError):
        value: Any = target.path_resolve(path)
        value = value if isinstance(value, int | float) else value[index]
        return value if isinstance(value, int | float) else None
    return None


def set_channel(target: ID, path: str, index: int, value: float) -> None:
    present: Any = target.path_resolve(path)
    start = path.rfind('["') if path.endswith('"]') else path.rfind(".")
    owner: Any = target.path_resolve(path[:start]) if start > 0 else target
    if not isinstance(present, int | float):
        present[index] = value
    elif path.endswith('"]'):
        owner[bpy.utils.unescape_identifier(path[start + 2 : -2])] = value
    else:
        setattr(owner, path[start + 1 :], value)
    if path.endswith('"]'):  # Blender does not notice a custom property's change
        target.update_tag()


def _values(target: Object, action: Action | None, record: str) -> dict[Channel, Any]:
    """The record begins with the action's curves in order, whose paths follow a renamed bone."""
    values, present = {}, _channels(action)
    with suppress(ValueError, TypeError):  # no record, or one damaged by hand
        for number, (path, index, value) in enumerate(json.loads(record)):
            if channel_value(target, path, index) is None and number < len(present):
                renamed = present[number][0]
                path = renamed if renamed.rpartition(".")[2] == path.rpartition(".")[2] else path
            if value is not None and channel_value(target, path, index) is not None:
                values[path, index] = value
    return values


def _uncover(target: Object, session_id: int, record: str) -> None:
    baked = next((a for a in bpy.data.actions if a.session_uid == session_id), None)
    keyed = set(_channels(action_of(target)))
    for (path, index), value in _values(target, baked, record).items():
        # Custom properties are only ever copied into a baked action, with the user's own keys.
        is_free = (path, index) not in keyed and not path.endswith("]")
        if is_free and channel_value(target, path, index) != value:
            set_channel(target, path, index, value)


@persistent  # type: ignore[untyped-decorator]
def _notice_changes(*_: object) -> None:
    """Runs on every frame, so it looks at all objects only when an action has changed hands."""
    users = [action.users - action.use_fake_user for action in bpy.data.actions]
    if users == _users and all(map(_goes_on, _playing.values())):  # a swap changes no count
        return
    _users[:] = users
    played = _playing.copy()
    _playing.clear()
    for target in bpy.data.objects:
        before = played.get(target.session_uid)
        if not (before or target.animation_data):
            continue
        actions = _baked_in_play(target)
        for session_id, record in before.records.items() if before else ():
            if all(action.session_uid != session_id for action in actions):
                _uncover(target, session_id, record)
        if _baked_actions(target):
            _note_playing(target, actions)


@persistent  # type: ignore[untyped-decorator]
def _start_again(*_: object) -> None:
    _playing.clear()
    _users.clear()
    _notice_changes()


HOOKS = (
    (bpy.app.handlers.depsgraph_update_pre, _notice_changes),
    (bpy.app.handlers.frame_change_pre, _notice_changes),
    (bpy.app.handlers.load_post, _start_again),
    (bpy.app.handlers.undo_post, _start_again),
    (bpy.app.handlers.redo_post, _start_again),
)
