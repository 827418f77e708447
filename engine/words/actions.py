"""Validation of a Stinker player's action, and its conversion to an event."""

from engine.errors import Illegal
from engine.events import DraftChanged, Event, JudgeOffered
from engine.game import check_seat
from engine.text import collapse_whitespace
from engine.words.events import (
    AnswerRead,
    Choose,
    Draft,
    Laugh,
    Laughed,
    OfferToJudge,
    Pick,
    PitchSent,
    Read,
    StinkerCalled,
    WordsAction,
    Yell,
)
from engine.words.judging import get_judging_strategy
from engine.words.rules import apply_game_event, check_pitch
from engine.words.state import Answer, Phase, WordsState
from engine.words.tiles import check_tiles, choose_tiles, normalize_answer


def convert_action(
    state: WordsState, seat: int, action: WordsAction, by_bot: bool = False
) -> Event:
    """Return the event that `action` by `seat` causes, or raise `Illegal`.

    `by_bot` marks a bot's action for a human's seat.
    """
    check_seat(state, seat)
    match action:
        case Read():
            event = _convert_read_action(state, seat, collapse_whitespace(action.pitch), by_bot)
        case Pick() | Choose():
            event = _convert_choice_action(state, seat, action, by_bot)
        case Laugh():
            event = create_laugh_event(state, seat, action.answer_index)
        case Draft() | Yell() | OfferToJudge():
            event = _convert_race_action(state, seat, action, by_bot)
        case _:
            raise Illegal("That cannot be done at this table.")
    apply_game_event(state, event)  # raises if the rules reject the event
    return event


def create_yell_event(
    seat: int, answer: str, rack: str, turning: bool, by_bot: bool = False
) -> StinkerCalled:
    """Return the event that yells `answer`, normalized and spelled from `rack`.

    Raise `Illegal` if it cannot be spelled.
    """
    answer = collapse_whitespace(normalize_answer(answer))
    tiles = choose_tiles(answer, rack, turning)
    check_tiles(answer, tiles, rack, turning)
    return StinkerCalled(seat, answer, tiles, by_bot)


def create_laugh_event(state: WordsState, seat: int | None, answer_index: int) -> Laughed:
    """Return the event for a laugh by `seat` (None for a spectator).

    Raise `Illegal` if the answer is its own, hidden or already laughed at.
    """
    answer = get_read_answer(state, answer_index)
    if answer.seat == seat:
        raise Illegal("No laughing at your own jokes.")
    if (state.round, answer.seat) in state.hidden_answers:
        raise Illegal("The host has hidden that answer.")
    if answer_index not in state.get_laughable_indices(seat):
        raise Illegal("You have had your laugh at that one.")
    return Laughed(seat, answer.seat)


def get_read_answer(state: WordsState, answer_index: int) -> Answer:
    """Return `state.read[answer_index]`. Raise `Illegal` if the index is out of range."""
    if answer_index not in range(len(state.read)):
        raise Illegal("No such answer has been read.")
    return state.read[answer_index]


def _convert_race_action(
    state: WordsState, seat: int, action: Draft | Yell | OfferToJudge, by_bot: bool
) -> Event:
    """Return the event for a draft, a yell or an offer to judge.

    Raise `Illegal` if `seat` is not racing or the action is invalid.
    """
    if state.is_round_decided or state.phase is Phase.DRAW:
        raise Illegal("There is no card to answer just now.")
    if state.phase is not Phase.RACE or seat not in state.racing_seats:
        raise Illegal(_explain_not_racing(state, seat))

    match action:
        case OfferToJudge():
            if not get_judging_strategy(state).racers_left_at_end:
                raise Illegal("The race does not choose the judge in this game.")
            if state.volunteer_seat not in (None, seat):
                raise Illegal(
                    f"{state.name(state.volunteer_seat or 0)} has already offered to judge."
                )
            return JudgeOffered(seat, action.offered)
        case Draft():
            answer = normalize_answer(action.answer)
            choose_tiles(answer, state.racks[seat], state.rules.turning)
            return DraftChanged(seat, answer)
    return create_yell_event(seat, action.answer, state.racks[seat], state.rules.turning, by_bot)


def _explain_not_racing(state: WordsState, seat: int) -> str:
    """Return the message that tells `seat` why it cannot spell now."""
    if state.find_yelled_answer(seat):
        return "Time is up." if state.is_time_up else "You have yelled, so your answer is locked."
    if seat in state.sat_out_seats:
        return "Time is up, so you sit this round out."
    if not get_judging_strategy(state).racers_left_at_end:
        return "It is your turn to judge, so you do not spell."
    if state.is_time_up:
        return "Time is up, and you get to judge."
    last_yeller_name = (
        "Someone" if state.rules.hidden else state.name(state.yelled_answers[-1].seat)
    )
    return f"So close! {last_yeller_name} yelled just before you, so you get to judge."


def _convert_read_action(state: WordsState, seat: int, pitch: str, by_bot: bool) -> Event:
    """Return `AnswerRead` if it is `seat`'s turn to read, else `PitchSent`.

    Raise `Illegal` if it cannot pitch, or `pitch` is too long.
    """
    if not state.can_pitch(seat):
        raise Illegal("It is not your turn to read.")
    check_pitch(pitch)
    return AnswerRead(seat, pitch, by_bot) if seat == state.reader_seat else PitchSent(seat, pitch)


def _convert_choice_action(
    state: WordsState, seat: int, action: Pick | Choose, by_bot: bool
) -> Event:
    """Return the event for a judge's pick or a vote.

    Raise `Illegal` if `seat` may not choose that answer now.
    """
    strategy = get_judging_strategy(state)
    if seat in state.voted_seats and not state.is_round_decided:
        raise Illegal("Your vote is in.")
    if state.phase is not strategy.phase_after_readings:
        message_start = (
            "Votes are cast" if strategy.phase_after_readings is Phase.VOTING else "The judge picks"
        )
        raise Illegal(f"{message_start} once every answer has been read.")
    if seat not in strategy.get_pending_choosers(state):
        raise Illegal("Only the judge picks the winner.")
    answer_index = (
        action.answer_index if isinstance(action, Choose) else state.find_answer_index(action.seat)
    )
    if answer_index is None:
        raise Illegal("The winner is one of the players who answered.")
    answer = get_read_answer(state, answer_index)
    if answer.seat == seat:
        raise Illegal("That one is yours. Vote for someone else's.")
    if answer_index not in state.get_choosable_indices(seat):
        raise Illegal("The host has hidden that answer.")
    return strategy.create_choice_event(seat, answer, collapse_whitespace(action.remark), by_bot)
