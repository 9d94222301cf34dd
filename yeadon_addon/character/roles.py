"""The roles, such as pelvis or left thigh, to which a character's bones are mapped."""

from ..body.levels import SIDES

ARM = ("upper_arm", "forearm", "hand")
LEG = ("thigh", "shank", "foot")
# These take any number of bones, from the lowest up. The arms hang from the spine's last.
CHAIN_ROLES = ("spine", "neck")
ROLES = (
    "pelvis",
    *CHAIN_ROLES,
    "head",
    *(kind + side for side in SIDES for kind in ("clavicle", *ARM, "fingers")),
    *(kind + side for side in SIDES for kind in (*LEG, "toes")),
)
REQUIRED_ROLES = ("pelvis", "head", *(kind + side for kind in ARM + LEG for side in SIDES))


def opposite_role(role: str) -> str:
    return role[:-2] + SIDES[role.endswith("_l")] if role.endswith(SIDES) else role


def role_label(role: str) -> str:
    side = {"_l": "left ", "_r": "right "}.get(role[-2:], "")
    return (side + (role[:-2] if side else role)).replace("_", " ").capitalize()
