"""How long a table of Stinker pauses after each event, and waits for a pitch, in milliseconds."""

from collections.abc import Mapping

from engine.events import Event, TableEvent
from engine.text import strip_control_characters
from engine.words.events import (
    MAX_PITCH_LENGTH,
    AnswerDisqualified,
    AnswerRead,
    RoundVoid,
    RoundWon,
    TilesDealt,
    TilesPassed,
)
from engine.words.state import Phase, WordsState

READING_MS_PER_CHARACTER = 30
PRE_READING_PAUSE_MS = 1500
PAUSE_DURATIONS_MS: Mapping[type[Event], int] = {
    TilesDealt: 1600,
    TilesPassed: 1400,
    AnswerRead: 2200,
    RoundWon: 8000,
    RoundVoid: 4000,
}

BOT_DELIBERATION_MS = 3000  # includes the verdict delay
VERDICT_DELAY_MS = 1100  # between a judge's choice and its announcement

_TALLY_START_DELAY_MS = 900
_MAX_VOTE_INTERVAL_MS = 1100
_MAX_VOTE_REVEAL_MS = 8000  # for all votes, so a large table reveals them faster
_TALLY_END_DELAY_MS = 600


def get_pause_ms(event: Event, state: WordsState, motion: bool) -> int | None:
    """Return how long to pause after `event`, or None to pause until the players acknowledge it.

    `state` is the state after the event.
    """
    if isinstance(event, RoundWon | RoundVoid) and not all(map(state.is_bot, state.seats)):
        # This is reading time, not animation, so it applies even without `motion`.
        return None if state.has_single_human else PAUSE_DURATIONS_MS[type(event)]
    if not motion or isinstance(event, TableEvent | AnswerDisqualified):
        return 0
    if isinstance(event, AnswerRead):
        return PAUSE_DURATIONS_MS[AnswerRead] + READING_MS_PER_CHARACTER * len(event.pitch)
    if state.phase is Phase.READING:
        return PRE_READING_PAUSE_MS
    return PAUSE_DURATIONS_MS.get(type(event), 0)


def get_tally_pause_ms(vote_count: int) -> int:
    """Return the length of the pause in which `vote_count` votes are revealed."""
    return (
        _TALLY_START_DELAY_MS + vote_count * _get_vote_interval_ms(vote_count) + _TALLY_END_DELAY_MS
    )


def count_revealed_votes(vote_count: int, pause_elapsed_ms: int | None) -> int:
    """Return how many votes are revealed `pause_elapsed_ms` into the tally's pause: all of them if
    it is None.
    """
    if pause_elapsed_ms is None:
        return vote_count
    return max(
        0,
        min(
            vote_count,
            (pause_elapsed_ms - _TALLY_START_DELAY_MS) // _get_vote_interval_ms(vote_count) + 1,
        ),
    )


def _get_vote_interval_ms(vote_count: int) -> int:
    """Return the time between revealing two of `vote_count` votes."""
    return min(_MAX_VOTE_INTERVAL_MS, _MAX_VOTE_REVEAL_MS // max(vote_count, 1))


PITCH_GRACE_MS = 10_000  # from a human's own yell
TYPING_GRACE_MS = 10_000  # from their last key press
MIN_COUNTDOWN = 5000  # from the start of the readings, and from the turn of an unsent pitch
MAX_PITCH_WAIT_MS = (
    MAX_PITCH_LENGTH * 1000
)  # however much they type: a full pitch at one key a second


class PitchDeadlines:
    """Each seat's draft pitch and its deadline, for one round."""

    def __init__(self) -> None:
        self.drafts: dict[int, str] = {}  # typed since the seat last sent a pitch
        self._deadlines_ms: dict[int, int] = {}
        self._hurry_deadlines_ms: dict[int, int] = {}

    def start_grace_period(self, seat: int, now_ms: int, hurry_deadline_ms: int | None) -> None:
        """Start `seat`'s time to pitch, as it yells.

        The host's `hurry_deadline_ms`, if any, also limits the pitch.
        """
        self._deadlines_ms[seat] = now_ms + PITCH_GRACE_MS
        if hurry_deadline_ms is not None:
            self._hurry_deadlines_ms[seat] = hurry_deadline_ms

    def update_draft(self, seat: int, text: str, now_ms: int) -> None:
        """Store `seat`'s partly typed pitch, and extend its deadline to at least `TYPING_GRACE_MS`
        from now.
        """
        self.drafts[seat] = strip_control_characters(text[:MAX_PITCH_LENGTH])
        self._deadlines_ms[seat] = max(
            self._deadlines_ms.get(seat, now_ms), now_ms + TYPING_GRACE_MS
        )

    def start_readings(self, start_time: int) -> None:
        """Extend every deadline to at least `MIN_COUNTDOWN` after `start_time`, unless hurried."""
        if self._hurry_deadlines_ms:
            return
        earliest = start_time + MIN_COUNTDOWN
        self._deadlines_ms = {
            seat: max(until, earliest) for seat, until in self._deadlines_ms.items()
        }

    def exclude_edited(self, sent_pitches: tuple[str | None, ...]) -> tuple[str | None, ...]:
        """Return `sent_pitches`, by seat, with None for each that has been edited since."""
        return tuple(
            pitch if self.drafts.get(seat, pitch) == pitch else None
            for seat, pitch in enumerate(sent_pitches)
        )

    def get_deadline_ms(self, seats: list[int], wait_start_ms: int) -> int:
        """Return the play time at which the readings stop waiting for the pitches of `seats`."""
        return max(self._get_seat_deadline(seat, wait_start_ms) for seat in seats)

    def _get_seat_deadline(self, seat: int, waiting_since: int) -> int:
        until = self._deadlines_ms[seat]
        if self.drafts.get(seat):
            until = max(until, waiting_since + MIN_COUNTDOWN)
        return min(until, self._hurry_deadlines_ms.get(seat, waiting_since + MAX_PITCH_WAIT_MS))
