"""The effect of each `TableEvent` on the state of a game of Stinker."""

from copy import replace

from engine.events import DraftChanged, JudgeOffered, SeatTaken, TableEvent
from engine.game import with_item
from engine.words.events import MAX_PITCH_LENGTH, AnswerHidden, Laughed, PitchSent
from engine.words.judging import get_judging_strategy
from engine.words.state import Phase, WordsState
from engine.words.tiles import MAX_ANSWER_LENGTH


def apply_table_event(state: WordsState, event: TableEvent) -> WordsState:
    """Return the state after `event`, unchanged if the event does not apply now."""
    match event:
        case DraftChanged(seat, answer) if _is_spelling(state, seat):
            return replace(state, drafts=with_item(state.drafts, seat, answer[:MAX_ANSWER_LENGTH]))
        case JudgeOffered(seat, offered) if (
            _is_spelling(state, seat) and get_judging_strategy(state).racers_left_at_end
        ):
            if state.volunteer_seat in (None, seat):
                return replace(state, volunteer_seat=seat if offered else None)
        case SeatTaken(seat, name) if _is_spelling(state, seat) and name != state.name(seat):
            # The last player's.
            return replace(state, drafts=with_item(state.drafts, seat, ""))
        case PitchSent(seat, pitch):
            return replace(state, pitches=with_item(state.pitches, seat, pitch[:MAX_PITCH_LENGTH]))
        case Laughed():
            return _apply_laughed(state, event)
        case AnswerHidden(seat, round_number):
            return replace(state, hidden_answers=state.hidden_answers | {(round_number, seat)})
    return state


def _is_spelling(state: WordsState, seat: int) -> bool:
    """Return whether the race is on and `seat` is still in it."""
    return state.phase is Phase.RACE and seat in state.racing_seats


def _apply_laughed(state: WordsState, event: Laughed) -> WordsState:
    """Return the state with the laugh counted on its answer, and in the round's result if there is
    one.

    An invalid laugh is ignored.
    """
    answer_index = state.find_answer_index(event.author_seat)
    if answer_index is None or answer_index not in state.get_laughable_indices(event.seat):
        return state
    answer = replace(state.read[answer_index], laugh_count=state.read[answer_index].laugh_count + 1)
    state = replace(state, read=with_item(state.read, answer_index, answer))
    if event.seat is not None:
        state = replace(state, laughs=state.laughs | {(event.seat, event.author_seat)})
    if not state.is_round_decided:
        return state
    *earlier, result = state.results
    winner = answer if result.winner and result.winner.seat == event.author_seat else result.winner
    return replace(state, results=(*earlier, replace(result, answers=state.read, winner=winner)))
