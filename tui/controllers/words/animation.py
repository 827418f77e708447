"""The animation of a round: the judge's deliberation, and the mood of each portrait."""

from ai.characters import Mood
from engine.words.pauses import VERDICT_DELAY_MS
from engine.words.state import Phase
from engine.words.view import WordsView

_MIN_HIGHLIGHT_MS = 300


def is_verdict_imminent(view: WordsView, elapsed_ms: int | None) -> bool:
    """Return whether the suspense animation is in its final pause, between the judge's deliberation
    and the verdict.
    """
    return bool(view.suspense_ms) and (
        elapsed_ms is None or elapsed_ms >= view.suspense_ms - VERDICT_DELAY_MS
    )


def find_considered_index(view: WordsView, elapsed_ms: int | None) -> int | None:
    """Return the index of the answer that the deliberating judge is considering, or None after the
    deliberation.

    The answers are highlighted in reading order, whichever is to win.
    """
    if elapsed_ms is None or is_verdict_imminent(view, elapsed_ms):
        return None
    return min(elapsed_ms // _get_highlight_duration_ms(view), len(view.read) - 1)


def get_next_highlight_delay_ms(view: WordsView, elapsed_ms: int) -> int | None:
    """Return the time until the deliberation moves to the next answer or ends, or None if it has
    ended.
    """
    if is_verdict_imminent(view, elapsed_ms):
        return None
    return min(
        _get_highlight_duration_ms(view) - elapsed_ms % _get_highlight_duration_ms(view),
        view.suspense_ms - VERDICT_DELAY_MS - elapsed_ms,
    )


def get_mood(view: WordsView, seat: int) -> Mood:
    """Return the mood of `seat`'s portrait.

    Before a verdict, it reveals only whether the seat has yet to act.
    """
    if view.is_over:
        return _get_game_over_mood(view, seat)
    if view.is_round_decided and view.results and (winner := view.results[-1].winner):
        if seat in (winner.seat, view.results[-1].judge):
            return Mood.DELIGHTED
        return Mood.CRESTFALLEN
    is_spelling = (
        view.phase is Phase.RACE and seat in view.racing_seats and seat != view.volunteer_seat
    )
    is_judging = view.phase is Phase.JUDGING and seat == view.judge
    is_voting = view.phase is Phase.VOTING and seat not in view.voted_seats
    return Mood.THINKING if is_spelling or is_judging or is_voting else Mood.AT_REST


def _get_game_over_mood(view: WordsView, seat: int) -> Mood:
    """Return the mood of `seat` after the game: delighted for a winner, crestfallen for the lowest
    score, otherwise neutral.
    """
    if seat in view.winners:
        return Mood.DELIGHTED
    is_last = bool(view.winners) and view.scores[seat] == min(view.scores)
    return Mood.CRESTFALLEN if is_last else Mood.AT_REST


def _get_highlight_duration_ms(view: WordsView) -> int:
    """Return how long the judge's deliberation highlights each answer."""
    return max(_MIN_HIGHLIGHT_MS, -(-(view.suspense_ms - VERDICT_DELAY_MS) // len(view.read)))
