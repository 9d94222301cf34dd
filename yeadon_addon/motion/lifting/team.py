"""The lifters and the box of a scenario, and what any state of them implies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...mechanics.arrays import Array
from ...optimize.jets import Jet, cross
from .box import FloatingBox
from .chain import Chain, Loads, hand_spread
from .defaults import LIFTER_NAMES
from .scenario import Lifter, Scenario

# A state's columns: the box's, then each lifter's.
BOX_COORDINATES, BOX_ACCELERATIONS = slice(0, 3), slice(3, 6)
_BOX_COLUMNS = 6
COORDINATES, RATES, ACCELERATIONS = slice(0, 6), slice(6, 12), slice(12, 18)
DERIVATIVES = slice(RATES.start, ACCELERATIONS.stop)
GRASP, GRASP_MOMENT, ANKLE_Y = slice(18, 20), 20, 21
_LIFTER_COLUMNS = 22

HANDLE_RADIUS = 0.014
_HANDLE_GAP = 0.03  # between a bar and the box
_HANDLE_DROP = 0.03  # below the box's top
_AS_COMPLEX = np.array([[1], [1j]])


@dataclass(frozen=True, eq=False)
class Member:
    """A lifter at the box, facing +y (1) or -y (-1). `handle` starts at the box's center."""

    name: str
    lifter: Lifter
    chain: Chain
    facing: int
    handle: complex
    arms_beside_box: bool

    def mirrored(self, vectors: Jet) -> Jet:
        """The vectors turned from the world's directions to the lifter's own, or back."""
        return vectors if self.facing > 0 else -vectors.conjugate()


class MemberState(NamedTuple):
    """`loads` are in the lifter's own directions, and the rest in the world."""

    columns: Jet
    turns: Jet
    outline: Jet
    hand: Jet
    grasp: Jet
    hand_error: Jet
    loads: Loads


class TeamState(NamedTuple):
    """`imbalance` is what the box's three equations of motion lack."""

    box_com: Jet
    box_turn: Jet
    imbalance: Jet
    members: tuple[MemberState, ...]


class Team:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.box = FloatingBox(scenario.box)
        self.members = tuple(
            _member(scenario, *row)
            for row in zip(LIFTER_NAMES, scenario.lifters, (1, -1), strict=False)
        )

    def bar(self, member: Member) -> Array:
        """The two ends (2, 3) of a handle that spans the box and the hands, from its center."""
        half = max(self.scenario.box.size[0] / 2, member.chain.hand_spread + _HANDLE_GAP)
        return np.array([(x, member.handle.real, member.handle.imag) for x in (-half, half)])

    def handle_at(self, member: Member, underside: tuple[float, float]) -> complex:
        return complex(*underside) + 1j * self.box.half_size.imag + member.handle

    def state(self, columns: Jet) -> TeamState:
        box = columns[BOX_COORDINATES]
        com, turn = box[:2] @ _AS_COMPLEX, box[2].turn()
        imbalance = self.box.needed_load(columns[BOX_ACCELERATIONS])
        states = []
        for index, member in enumerate(self.members):
            own = columns[lifter_columns(index)]
            lever = turn * (self.box.center + member.handle)
            states.append(state := _member_state(member, own, com + lever))
            imbalance -= Jet.joined([own[GRASP], cross(lever, state.grasp) + own[GRASP_MOMENT]])
        return TeamState(com, turn, imbalance, tuple(states))


def lifter_columns(index: int) -> slice:
    first = _BOX_COLUMNS + index * _LIFTER_COLUMNS
    return slice(first, first + _LIFTER_COLUMNS)


def _member_state(member: Member, columns: Jet, handle: Jet) -> MemberState:
    chain = member.chain
    turns, grasp = chain.turns(columns[COORDINATES]), columns[GRASP] @ _AS_COMPLEX
    outline, hand = (
        member.mirrored(chain.points(turns, rows)) + columns[ANKLE_Y]
        for rows in (chain.outline, chain.hand)
    )
    force, moment = member.mirrored(grasp), member.facing * columns[GRASP_MOMENT]
    loads = chain.loads(turns, columns[RATES], columns[ACCELERATIONS], force, moment)
    return MemberState(columns, turns, outline, hand, grasp, hand - handle, loads)


def _member(scenario: Scenario, name: str, lifter: Lifter, facing: int) -> Member:
    width, length, height = scenario.box.size
    straddles = width / 2 <= hand_spread(lifter.subject.body)
    if lifter.handle is not None:
        handle = complex(*lifter.handle)
    elif len(scenario.lifters) > 1:
        handle = complex(-facing * (length / 2 + _HANDLE_GAP), max(height / 2 - _HANDLE_DROP, 0))
    else:
        handle = 1j * (max(height / 2 - _HANDLE_DROP, 0) if straddles else height / 2 + _HANDLE_GAP)
    on_sides = abs(handle.real) < length / 2 and abs(handle.imag) < height / 2
    chain = Chain(lifter.subject, lifter.strength, palms_in=on_sides)
    return Member(name, lifter, chain, facing, handle, arms_beside_box=on_sides)
