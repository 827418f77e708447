"""A table of You Little Stinker."""

from collections.abc import Mapping
from typing import override

from engine.bot import Bot
from engine.clock import Clock
from engine.dice import rules
from engine.dice.events import (
    DiceAction,
    DiceRules,
    HandOut,
    MudTaken,
    Roll,
    Rolled,
    StinkersGiven,
    TurnEnded,
)
from engine.dice.game import DICE
from engine.dice.state import DicePhase, DiceState, DiceView, build_view
from engine.events import Event, GameStarted
from engine.table import ScheduledAction, Table

type DiceBot = Bot[DiceView, DiceAction]

# How long screens have to show each type of event.
PAUSE_DURATIONS_MS: Mapping[type[Event], int] = {
    Rolled: 2400,
    MudTaken: 1300,
    StinkersGiven: 900,
    TurnEnded: 900,
}
READING_MS_PER_CHARACTER = 25


class DiceTable(Table[DiceState, DiceView, DiceAction]):
    def __init__(
        self,
        header: GameStarted[DiceRules],
        bots: Mapping[int, DiceBot],
        clock: Clock,
        motion: bool = True,
    ) -> None:
        super().__init__(DICE, header, bots, clock, motion)

    @override
    def _convert_action(self, seat: int, action: DiceAction) -> Event:
        return rules.convert_action(
            self.state, seat, action, self._create_rng("roll", self.state.turn.number)
        )

    @override
    def _find_automatic_event(self) -> Event | None:
        return rules.find_forced_event(self.state)

    @override
    def _get_seats_to_move(self) -> list[int]:
        return [self.state.turn.seat]

    @override
    def _get_turn_key(self) -> int:
        return self.state.turn.number

    @override
    def _find_scheduled_action(self) -> ScheduledAction | None:
        """Schedule a bot's move: now for a bot's seat, at the deadline for a hurried human's, else
        None.
        """
        seat = self.state.turn.seat
        due_ms = self.now_ms if self.state.is_bot(seat) else self._get_deadline_ms()
        if due_ms is None:
            return None
        return ScheduledAction(
            due_ms,
            lambda: self._record_event(self._convert_action(seat, self._choose_bot_action())),
        )

    def _choose_bot_action(self) -> DiceAction:
        """Return a roll, or the hand-out that the current seat's bot chooses."""
        turn = self.state.turn
        if self.state.phase is DicePhase.ROLL:
            return Roll()
        rng = self._create_rng("bot", turn.number)
        decision = self._bots[turn.seat].decide(build_view(self.state, turn.seat), rng)
        action = decision.action
        if not isinstance(action, HandOut):
            return action
        # No remark for a human's seat, where it would be mistaken for the human's own.
        bot_owns_seat = self.state.players[turn.seat].bot
        return HandOut(action.to, (action.remark or decision.reason) if bot_owns_seat else "")

    @override
    def _get_pause_ms(self, event: Event) -> int:
        if not self.motion:
            return 0
        remark_length = len(event.remark) if isinstance(event, StinkersGiven) else 0
        return round(
            (PAUSE_DURATIONS_MS.get(type(event), 0) + READING_MS_PER_CHARACTER * remark_length)
            * self.pause_factor
        )
