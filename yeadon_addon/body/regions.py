"""The regions of the body that can bear load, by the names of the 16 segments."""

_SIDES = {"l": "left ", "r": "right ", "": ""}
# Feet and hands come first. Saved overrides hold these by their place, so only append.
REGIONS = (
    *("foot_l", "foot_r", "hand_l", "hand_r"),
    *("pelvis", "thorax", "chest", "head"),
    *("upper_arm_l", "upper_arm_r", "forearm_l", "forearm_r"),
    *("thigh_l", "thigh_r", "shank_l", "shank_r"),
)
FEET, HANDS, ENDS = slice(0, 2), slice(2, 4), slice(0, 4)
_WORDS = {
    "pelvis": "seat",
    "thorax": "waist",
    "lumbar": "lower back",
    "thoracic": "upper back",
    "upper_arm": "upper arm",
    "shank": "knee or shin",
}


def in_words(name: str) -> str:
    """A region or a joint as a person would name it, such as "left knee"."""
    kind, side = (name[:-2], name[-1]) if name.endswith(("_l", "_r")) else (name, "")
    return _SIDES[side] + _WORDS.get(kind, kind)
