"""Detects the start of a human's turn, so that the bell rings once for each turn."""

from collections.abc import Hashable
from typing import Any

from engine.dice.state import DicePhase, DiceView
from engine.words.state import Phase
from engine.words.view import WordsView
from tui.controllers.table_client import HotseatTableClient, TableClient


class TurnDetector:
    def __init__(self) -> None:
        self._last_turn_key: Hashable = None

    def poll_new_turn(self, client: TableClient[Any, Any]) -> bool:
        """Return True once for each of `client`'s turns, on the first call after it can be
        taken.
        """
        if not client.seats or client.pause_elapsed_ms is not None:
            return False
        view = client.view
        if view.is_over or view.is_paused:
            return False
        if isinstance(view, DiceView):
            turn_key = _get_dice_turn_key(view, client.seats)
        elif isinstance(client, HotseatTableClient) and client.next_keyboard_seat is not None:
            # Shown on the handover screen.
            turn_key = len(view.results), view.phase, client.next_keyboard_seat
        else:
            turn_key = _get_words_turn_key(view)
        if turn_key in (None, self._last_turn_key):
            return False
        self._last_turn_key = turn_key
        return True


def _get_dice_turn_key(view: DiceView, seats: tuple[int, ...]) -> Hashable:
    """Return the turn number if a human in `seats` is to roll, otherwise None.

    A hand-out belongs to the same turn as its roll.
    """
    seat = view.turn.seat
    is_own_turn = seat in seats and not view.is_bot(seat)
    return view.turn.number if is_own_turn and view.phase is DicePhase.ROLL else None


def _get_words_turn_key(view: WordsView) -> Hashable:
    """Return a key that identifies the input awaited from the viewing human, or None if none is.

    The input is an answer, a pick, a vote, or a pitch that blocks the readings.
    """
    seat = view.seat
    if seat is None or view.is_bot(seat):
        return None
    is_awaited = {
        Phase.RACE: seat in view.racing_seats,
        Phase.READING: view.reader_seat == seat
        and view.can_pitch
        and not view.has_automatic_readings,
        Phase.JUDGING: bool(view.choosable_indices),
        Phase.VOTING: bool(view.choosable_indices),
    }
    return (len(view.results), view.phase, seat) if is_awaited.get(view.phase) else None
