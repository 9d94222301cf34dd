"""Finds candidate bones by name. They are only candidates: one word can mean different bones."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise, product
from math import inf, log
from typing import NamedTuple

from ..body.levels import SIDES
from .hierarchy import NO_BONE, Hierarchy
from .roles import ARM, LEG

# Each kind's words, the least ambiguous first: "shoulder" is an upper arm only where nothing is
# called "arm", and "leg" a shank only where nothing is called "knee".
_WORDS = {
    kind: words.split()
    for kind, words in {
        "pelvis": "hips pelvis hip",
        "head": "head skull",
        "clavicle": "clavicle collar collarbone shoulder",
        "upper_arm": "upperarm uparm armupper humerus shldr arm shoulder",
        "forearm": "forearm lowerarm lowarm loarm armlower radius ulna elbow",
        "hand": "hand wrist",
        "fingers": "middle mid middlefinger middleproximal fingers",
        "thigh": "thigh upleg upperleg legupper femur leg hip",
        "shank": "shin shank calf lowerleg lowleg loleg leglower tibia knee leg",
        "foot": "foot ankle talus",
    }.items()
}
_KNOWN = {word for words in _WORDS.values() for word in words}
_SIDE_WORDS = {"left": "_l", "lf": "_l", "l": "_l", "right": "_r", "rt": "_r", "r": "_r"}
_FILLERS = {"bend", "bind", "bn", "bone", "def", "jnt", "joint", "jt", "skin", "stretch"}
_HELPERS = {"ik", "mch", "pole", "roll", "target", "twist"}
_FBX_ESCAPE = re.compile(r"FBXASC(\d{3})")  # how the FBX SDK writes a point or a space
_CONNECTOR = "__"  # MakeHuman's mark for a bone that only leads to the one of that name
_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# MikuMikuDance's bones. Any further sign makes a helper, such as the twist bone 腕捩 or 足IK.
_JAPANESE = {
    name: word
    for word, names in {
        "pelvis": "下半身",
        "head": "頭",
        "clavicle": "肩",
        "upperarm": "腕",
        "forearm": "ひじ 肘 ヒジ",
        "wrist": "手首",
        "middle": "中指",
        "thigh": "足",
        "knee": "ひざ 膝 ヒザ",
        "ankle": "足首",
    }.items()
    for name in names.split()
}
_JAPANESE_NAME = re.compile(rf"([左右]?)({'|'.join(_JAPANESE)})\d*([._][LR])?")
# What a less likely name costs for a limb's upper and lower bone, against the limb's misfit.
_RANK_COSTS = 0.4, 0.1
_MOST_CANDIDATES = 4
# Arms that start closer together than this share of their length start at the clavicles.
_NARROWEST_SHOULDERS, _NARROW_COST = 0.3, 0.5

# A limb's lower part over its upper part, in adults.
TYPICAL_RATIOS = {ARM: 0.92, LEG: 1.0}


class _Meaning(NamedTuple):
    word: str
    side: str


class Names:
    """Finds bones by the last known word of their names, so that any prefix will do."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._skeleton = hierarchy.skeleton
        meanings = {bone: _meaning(self._skeleton.names[bone]) for bone in hierarchy.bones}
        self._bones: dict[_Meaning, list[int]] = {}
        for bone, meaning in meanings.items():
            parent = hierarchy.parents[bone]
            # "thigh.001" only continues "thigh".
            if meaning and (parent == NO_BONE or meanings[parent] != meaning):
                self._bones.setdefault(meaning, []).append(bone)

    def candidates(self, kind: str, *sides: str) -> list[int]:
        """The bones named as this kind, likeliest first. Without `sides`, those on the midline."""
        meanings = (_Meaning(word, side) for word in _WORDS[kind] for side in sides or ("",))
        return [bone for meaning in meanings for bone in self._bones.get(meaning, ())]

    def limbs(self) -> dict[str, int]:
        """The bones of the arms and legs by role, as far as they are found."""
        return {
            kind + side: bone
            for kinds in (ARM, LEG)
            for side in SIDES
            for kind, bone in zip(kinds, self._limb(kinds, side), strict=True)
            if bone != NO_BONE
        }

    def _limb(self, kinds: tuple[str, str, str], side: str) -> tuple[int, int, int]:
        uppers, lowers, ends = (self.candidates(kind, side) for kind in kinds)
        uppers, lowers = uppers[:_MOST_CANDIDATES], lowers[:_MOST_CANDIDATES]
        facing = dict(zip(uppers, self.candidates(kinds[0], SIDES[side == SIDES[0]]), strict=False))

        # Where there is both a wrist and a hand, or an elbow and a forearm, one is a twist bone.
        def cost(limb: tuple[int, int, int]) -> float:
            first, second = (self._skeleton.distance(*pair) for pair in pairwise(limb))
            misfit = abs(log(second / first / TYPICAL_RATIOS[kinds])) if first and second else inf
            span = self._skeleton.distance(limb[0], facing[limb[0]]) if limb[0] in facing else inf
            return (
                misfit
                + _NARROW_COST * (kinds == ARM and span < _NARROWEST_SHOULDERS * (first + second))
                + _RANK_COSTS[0] * uppers.index(limb[0])
                + _RANK_COSTS[1] * lowers.index(limb[1])
            )

        lower = next(iter(lowers), NO_BONE)
        upper = next((bone for bone in uppers if bone != lower), NO_BONE)
        limbs = (limb for limb in product(uppers, lowers, ends) if limb[0] != limb[1])
        return min(limbs, key=cost, default=(upper, lower, next(iter(ends), NO_BONE)))


def count_named(names: Iterable[str], kinds: Iterable[str]) -> int:
    """How many left or right bones of these kinds the names tell of."""
    words = {word for kind in kinds for word in _WORDS[kind]}
    return sum(m.word in words for m in set(map(_meaning, names)) if m and m.side)


def named_side(name: str) -> str:
    """The side that a known name tells, or nothing."""
    meaning = _meaning(name)
    return meaning.side if meaning else ""


def _in_english(name: str) -> str:
    match = _JAPANESE_NAME.fullmatch(unicodedata.normalize("NFKC", name))
    if match is None:
        return name
    return f"{_JAPANESE[match[2]]} {match[3] or {'左': 'L', '右': 'R', '': ''}[match[1]]}"


def _meaning(name: str) -> _Meaning | None:
    name = _FBX_ESCAPE.sub(lambda escape: chr(int(escape[1])), name)
    tokens = [token.lower() for token in _TOKEN.findall(_in_english(re.split(r"[:|]", name)[-1]))]
    if name.startswith(_CONNECTOR) or not _HELPERS.isdisjoint(tokens):
        return None
    side = next((_SIDE_WORDS[token] for token in tokens[::-1] if token in _SIDE_WORDS), "")
    words = [token for token in tokens if token not in _SIDE_WORDS and token not in _FILLERS]
    for start in range(len(words)):
        ending = "".join(words[start:])
        if ending in _KNOWN:
            return _Meaning(ending, side)
        for prefix, glued_side in _SIDE_WORDS.items():  # as in "lfemur"
            if not side and ending.startswith(prefix) and ending[len(prefix) :] in _KNOWN:
                return _Meaning(ending[len(prefix) :], glued_side)
    return None
