"""A message names a setting by its command-line flag. In Blender, it names the field instead."""

import re
from collections.abc import Mapping
from typing import TypeAlias

# By flag, the field's label and where it is.
Fields: TypeAlias = Mapping[str, tuple[str, str]]

_PERSON = "under Character > Person"
FIELDS: Fields = {
    "--action": ("Clip", "under Character"),
    "--age": ("Age", _PERSON),
    "--any-size": ("Any Size", "under Estimate"),
    "--floor": ("Floor", "under Analysis > Settings"),
    "--fps": ("Frame Rate", "in the Output properties"),
    "--joints hinge": ("Joints: Hinges", "in the file browser"),
    "--leave-out": ("Meshes", "under Character"),
    "--mapping": ("Bones", "under Character"),
    "--mass": ("Weighed", "under Model"),
    "--scale": ("Scale", "in Adjust Last Operation after attaching"),
    "--stature": ("Stature", _PERSON),
    "--strength": ("Strength", "under Analysis > Settings"),
    "--subject": ("a click", "in the Outliner"),
    "--up": ("Up", _PERSON),
}
CHARACTER_FIELDS: Fields = {
    **FIELDS,
    "--any-size": ("Any Size", _PERSON),
    "--mass": ("Mass", _PERSON),
}

_TRIAL_LABELS = {
    "--body": "Body",
    "--forces": "Forces",
    "--mapping": "Marker Map",
    "--mass": "Mass",
    "--static": "Static Trial",
    "--stature": "Stature",
    "--subject": "Subject",
    "--up": "Up",
}
TRIAL_IMPORT_FIELDS: Fields = {
    **FIELDS,
    **{flag: (label, "in the file browser") for flag, label in _TRIAL_LABELS.items()},
}
TRIAL_FIELDS: Fields = {
    **FIELDS,
    **{flag: (label, "under Markers > Person and Forces") for flag, label in _TRIAL_LABELS.items()},
    "--mapping": ("Places", "under Markers"),
}


def with_fields(message: str, fields: Fields = FIELDS) -> str:
    """Of several flags in a row whose fields are in one place, only the last says where."""

    def field(match: re.Match[str]) -> str:
        label, place = fields[match[1]]
        return label if match[2] and fields[match[2]][1] == place else f"{label} {place}"

    flag = rf"({'|'.join(fields)})(?=[,.:)]*(?:\s|$))"
    return re.sub(rf"(?<=[ (]){flag}(?=(?:,| or) {flag}|)", field, message)
