"""Finds candidate bones by name. They are only candidates: one word can mean different bones."""

import re
from itertools import pairwise
from math import log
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
        "forearm": "forearm lowerarm lowarm armlower radius ulna elbow",
        "hand": "hand wrist",
        "fingers": "middle mid middlefinger middleproximal fingers",
        "thigh": "thigh upleg upperleg legupper femur leg hip",
        "shank": "shin shank calf lowerleg lowleg leglower tibia knee leg",
        "foot": "foot ankle talus",
    }.items()
}
_KNOWN = {word for words in _WORDS.values() for word in words}
_SIDE_WORDS = {"left": "_l", "lf": "_l", "l": "_l", "right": "_r", "rt": "_r", "r": "_r"}
_FILLERS = {"bend", "bind", "bn", "bone", "def", "jnt", "joint", "jt", "skin", "stretch"}
_HELPERS = {"ik", "mch", "pole", "roll", "target", "twist"}
_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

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
        lower = next(iter(lowers), NO_BONE)
        upper = next((bone for bone in uppers if bone != lower), NO_BONE)

        # Where there is both a wrist and a hand, either may start at the joint.
        def misfit(end: int) -> float:
            first, second = (self._skeleton.distance(*p) for p in pairwise((upper, lower, end)))
            return abs(log(second / first / TYPICAL_RATIOS[kinds])) if first and second else 0.0

        return upper, lower, min(ends, key=misfit, default=NO_BONE)


def _meaning(name: str) -> _Meaning | None:
    tokens = [token.lower() for token in _TOKEN.findall(re.split(r"[:|]", name)[-1])]
    if not _HELPERS.isdisjoint(tokens):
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
