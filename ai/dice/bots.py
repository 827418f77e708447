"""Bots for You Little Stinker, whose only decision is the hand-out."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from random import Random
from typing import override

import msgspec

from ai.characters import choose_least_used_line
from ai.dice.heuristics import (
    HandOutHeuristic,
    apply_heuristic,
    assign_all_to_fewest,
    assign_all_to_next,
    split_evenly,
)
from ai.dice.odds import Odds, is_winning_roll
from ai.dice.solver import SolverError
from engine.bot import BotNotReadyError, Decision
from engine.dice.events import Face, Faces, HandOut
from engine.dice.state import DiceState, DiceView
from engine.dice.table import DiceBot
from engine.errors import SetupError
from engine.text import join_names

type OddsSource = Callable[[int, Faces], Odds | None]
type _HandOutChoice = tuple[tuple[int, ...], HandOutReason]


@dataclass(frozen=True)
class DiceBotKind:
    label: str
    description: str


DICE_BOT_KINDS: Mapping[str, DiceBotKind] = {
    "easy": DiceBotKind("kind", "Shares them out evenly, starting with the biggest pile."),
    "medium": DiceBotKind("chases the leader", "Gives them all to whoever has fewest dice."),
    "hard": DiceBotKind("knows the odds", "Gives them where they raise its win chance most."),
    "grudge": DiceBotKind("holds a grudge", "Gives them all to whoever has given it most of late."),
    "random": DiceBotKind("anyone's guess", "Gives each one to anybody, by lot."),
    "next": DiceBotKind("passes left", "Gives them all to the next player."),
}


def create_dice_bot(kind: str, character: str, odds: OddsSource) -> DiceBot:
    """Return a bot of `kind` that uses the remarks of `character`.

    Raise `SetupError` if `kind` is not in `DICE_BOT_KINDS`.
    """
    match kind:
        case "easy":
            return _HeuristicBot(character, split_evenly, HandOutReason.KINDNESS)
        case "medium":
            return _HeuristicBot(character, assign_all_to_fewest, HandOutReason.LEADER)
        case "hard":
            return _OptimalBot(character, odds)
        case "grudge":
            return _GrudgeBot(character)
        case "random":
            return _RandomBot(character)
        case "next":
            return _HeuristicBot(character, assign_all_to_next, HandOutReason.NEXT)
    raise SetupError(
        f"There is no dice bot {kind!r}; choose {join_names(list(DICE_BOT_KINDS), 'or')}."
    )


@dataclass(frozen=True)
class _BaseDiceBot(ABC):
    """A bot that adds a remark to the hand-out that its subclass chooses."""

    character: str

    def decide(self, view: DiceView, rng: Random) -> Decision[HandOut]:
        to, reason = self.choose_hand_out(view, rng)
        reason = HandOutReason.WINNING if is_winning_roll(view) else reason
        return Decision(HandOut(to), choose_remark(reason, self.character, view, to, rng))

    @abstractmethod
    def choose_hand_out(self, view: DiceView, rng: Random) -> _HandOutChoice:
        """Return how many Little Stinkers each seat gets, and the reason that selects the
        remark.
        """


@dataclass(frozen=True)
class _HeuristicBot(_BaseDiceBot):
    heuristic: HandOutHeuristic
    reason: HandOutReason

    @override
    def choose_hand_out(self, view: DiceView, rng: Random) -> _HandOutChoice:
        return apply_heuristic(self.heuristic, view), self.reason


class _RandomBot(_BaseDiceBot):
    @override
    def choose_hand_out(self, view: DiceView, rng: Random) -> _HandOutChoice:
        receivers = rng.choices(view.others(view.turn.seat), k=view.turn.count(Face.STINKER))
        return tuple(map(receivers.count, view.seats)), HandOutReason.LUCK


class _GrudgeBot(_BaseDiceBot):
    """Gives everything to the seat that gave it the most dice in `view.recent`.

    It has no state of its own, so it behaves the same in a resumed game.
    """

    @override
    def choose_hand_out(self, view: DiceView, rng: Random) -> _HandOutChoice:
        received_by_giver: Counter[int] = Counter()
        for turn in reversed(view.recent):  # so that the most recent giver wins a tie
            if turn.given and (received := turn.given[view.turn.seat]):
                received_by_giver[turn.seat] += received
        if not received_by_giver:
            return apply_heuristic(assign_all_to_next, view), HandOutReason.NO_GRUDGE
        [(target_seat, _)] = received_by_giver.most_common(1)
        to = tuple(view.turn.count(Face.STINKER) * (seat == target_seat) for seat in view.seats)
        return to, HandOutReason.REVENGE


@dataclass(frozen=True)
class _OptimalBot(_BaseDiceBot):
    """Plays the solver's best hand-out, or `assign_all_to_fewest` if solving failed."""

    odds: OddsSource

    @override
    def choose_hand_out(self, view: DiceView, rng: Random) -> _HandOutChoice:
        try:
            odds = self.odds(len(view.players), view.rules.faces)
        except SolverError:
            return apply_heuristic(assign_all_to_fewest, view), HandOutReason.LEADER
        if odds is None:
            raise BotNotReadyError
        return odds.rank_hand_outs(view)[0].to, HandOutReason.BEST_ODDS


ANY_CHARACTER = "anyone"
MAX_LENGTH = 56


class HandOutReason(StrEnum):
    """Why a bot chose a hand-out. Each reason has its own remarks."""

    KINDNESS = "kindness"
    LEADER = "leader"
    BEST_ODDS = "sums"
    REVENGE = "revenge"
    NO_GRUDGE = "no_grudge"
    LUCK = "luck"
    NEXT = "next"
    WINNING = "winning"


@cache
def load_remark_templates() -> Mapping[HandOutReason, Mapping[str, tuple[str, ...]]]:
    """Return the remark templates by reason, then by character name or `ANY_CHARACTER`."""
    text = Path(__file__).with_name("remarks.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[HandOutReason, dict[str, tuple[str, ...]]])


def choose_remark(
    reason: HandOutReason, character: str, state: DiceState, to: tuple[int, ...], rng: Random
) -> str:
    """Return a remark by `character` on the hand-out `to`, preferring one unused in recent
    turns.
    """
    templates, placeholders = load_remark_templates()[reason], _build_placeholders(state, to)
    candidates = [
        line
        for line in (*templates.get(character, ()), *templates[ANY_CHARACTER])
        if len(line.format_map(placeholders)) <= MAX_LENGTH
    ]
    used_lines = [turn.remark for turn in state.recent if turn.remark]
    return choose_least_used_line(candidates, used_lines, rng).format_map(placeholders)


def _build_placeholders(state: DiceState, to: tuple[int, ...]) -> dict[str, str]:
    """Return the values of a remark template's placeholders for the hand-out `to`."""
    is_singular = sum(to) == 1
    return {
        "who": join_names([state.name(seat) for seat in state.others(state.turn.seat) if to[seat]]),
        "these": "this" if is_singular else "these",
        "them": "it" if is_singular else "them",
        "s": "" if is_singular else "s",
    }
