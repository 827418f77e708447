"""The rules of Stinker: which event may come next, and what it changes."""

import string
from collections import Counter
from copy import replace
from random import Random

from engine.errors import Illegal, SetupError
from engine.events import Event, GameEnded, GameStarted, TableEvent
from engine.game import check_forced_event, check_seat, create_event_order_error, with_item
from engine.words.deck import Deck
from engine.words.events import (
    MAX_PITCH_LENGTH,
    RACE_SECONDS_RANGE,
    ROUND_COUNT_RANGE,
    AnswerDisqualified,
    AnswerRead,
    JudgeChosen,
    JudgingMode,
    PromptDrawn,
    RoundVoid,
    RoundWon,
    StinkerCalled,
    TilesDealt,
    TilesPassed,
    TimeUp,
    VoteCast,
    WordsRules,
)
from engine.words.judging import get_judging_strategy
from engine.words.state import Answer, Phase, RoundResult, WordsState
from engine.words.table_events import apply_table_event
from engine.words.tiles import RACK_SIZE, RACKS_PER_BAG, build_bag, check_tiles

_EXPECTED_EVENT_TYPES: dict[Phase, type[Event]] = {
    Phase.TILES: TilesDealt,
    Phase.DRAW: PromptDrawn,
    Phase.RACE: StinkerCalled,
    Phase.READING: AnswerRead,
    Phase.JUDGING: RoundWon,
    Phase.VOTING: VoteCast,
}


def check_options(round_count: int, race_seconds: int | None) -> None:
    """Raise `SetupError` if `round_count` or `race_seconds` is out of range."""
    if round_count not in ROUND_COUNT_RANGE:
        raise SetupError(f"A game has {ROUND_COUNT_RANGE[0]} to {ROUND_COUNT_RANGE[-1]} rounds.")
    if race_seconds is not None and race_seconds not in RACE_SECONDS_RANGE:
        raise SetupError(
            f"A race lasts {RACE_SECONDS_RANGE[0]} to {RACE_SECONDS_RANGE[-1]} seconds."
        )


def is_standard_game(rules: WordsRules, player_count: int) -> bool:
    """Return whether the game follows the boxed rules: no house rule, and one bag of tiles."""
    has_default_rules = (
        rules.judging is JudgingMode.SLOWEST and rules.seconds is None and not rules.hidden
    )
    return has_default_rules and player_count <= RACKS_PER_BAG


def create_initial_state(header: GameStarted[WordsRules]) -> WordsState:
    """Return the state before the first deal. Raise `SetupError` if the rules are invalid."""
    rules, player_count = header.rules, len(header.players)
    check_options(rules.rounds, rules.seconds)
    letters, counts, total = (
        set(rules.bag),
        rules.bag.values(),
        sum(build_bag(player_count).values()),
    )
    if not letters <= set(string.ascii_uppercase) or sum(counts) != total or min(counts) < 0:
        raise SetupError(f"The bag holds {total} capital letters.")
    return WordsState(
        players=header.players,
        rules=rules,
        drafts=("",) * player_count,
        pitches=(None,) * player_count,
        is_family_friendly=bool(header.table and header.table.family),
    )


def find_forced_event(state: WordsState) -> Event | None:
    """Return the next event if it depends on neither a player nor randomness, else None."""
    match state.phase:
        case Phase.TILES if not state.needs_new_deal(len(state.results) + 1):
            return TilesPassed()
        case Phase.READING | Phase.JUDGING | Phase.VOTING | Phase.TALLY if not state.eligible:
            return RoundVoid()
        case Phase.READING if not state.unread_seats:  # one answer, with nothing to choose between
            return RoundWon(state.read[0].seat, state.read[0].points, "")
        case Phase.END:
            return GameEnded(_get_leading_seats(state), state.scores)
    return get_judging_strategy(state).find_forced_event(state)


def end_early(state: WordsState) -> WordsState:
    """Return the final state of a game stopped now, rolled back to its last verdict.

    The leaders win, if anyone has scored.
    """
    last_result = state.results[-1] if state.results else RoundResult("", None, (), None, "")
    return replace(
        _clear_round_fields(state),
        phase=Phase.END,
        prompt=last_result.prompt,
        judge=last_result.judge,
        read=last_result.answers,
        votes=last_result.votes,
        winners=_get_leading_seats(state) if any(state.scores) else (),
    )


def deal_tiles(state: WordsState, rng: Random) -> TilesDealt:
    """Return the event that deals each seat a rack from the shuffled bag."""
    bag = sorted(Counter(state.rules.bag).elements())
    rng.shuffle(bag)
    racks = (bag[seat * RACK_SIZE :][:RACK_SIZE] for seat in state.seats)
    return TilesDealt(tuple("".join(sorted(rack)) for rack in racks))


def draw_prompt(state: WordsState, deck: Deck, rng: Random) -> PromptDrawn:
    """Return the event that draws this round's prompt from `deck`."""
    return PromptDrawn(
        state.round, deck.draw_prompt([result.prompt for result in state.results], rng)
    )


def apply_game_event(state: WordsState, event: Event) -> WordsState:
    """Return the state after `event`. Raise `Illegal` if the rules forbid it."""
    if isinstance(event, TableEvent):
        return apply_table_event(state, event)
    if isinstance(event, AnswerDisqualified):
        return apply_disqualification(state, event)
    if next_state := get_judging_strategy(state).apply_judging_event(state, event):
        return next_state
    if isinstance(event, TimeUp) and state.phase is Phase.RACE:
        return _apply_time_up(state, event)
    if forced := find_forced_event(state):
        check_forced_event(
            replace(event, remark="") if isinstance(event, RoundWon) else event, forced
        )
    elif not isinstance(event, _EXPECTED_EVENT_TYPES[state.phase]):
        raise create_event_order_error(event, _EXPECTED_EVENT_TYPES[state.phase])

    match event:
        case TilesDealt():
            _check_deal(state, event.racks)
            return _start_round(state, event.racks)
        case TilesPassed():
            return _start_round(state, state.racks[-1:] + state.racks[:-1])
        case PromptDrawn():
            check_forced_event(event, PromptDrawn(state.round, event.prompt))
            return replace(state, phase=Phase.RACE, prompt=event.prompt)
        case StinkerCalled():
            return _apply_stinker_called(state, event)
        case JudgeChosen():
            return _assign_reader(replace(state, phase=Phase.READING, judge=event.seat))
        case AnswerRead():
            return _apply_answer_read(state, event)
        case RoundWon():
            return _apply_round_won(state, event)
        case RoundVoid():
            return _finish_round(state, None, "", by_bot=False)
    assert isinstance(event, GameEnded)
    return replace(state, winners=event.winners)


def _get_leading_seats(state: WordsState) -> tuple[int, ...]:
    """Return the seats that have the highest score."""
    scores = state.scores
    return tuple(seat for seat in state.seats if scores[seat] == max(scores))


def _check_deal(state: WordsState, racks: tuple[str, ...]) -> None:
    """Raise `Illegal` unless there is a full rack for each player, and the bag holds all their
    tiles.
    """
    if [len(rack) for rack in racks] != [RACK_SIZE] * len(state.players):
        raise Illegal(f"Each of the {len(state.players)} players is dealt {RACK_SIZE} letters.")
    if extra := Counter("".join(racks)) - Counter(state.rules.bag):
        raise Illegal(f"The bag has too few {next(iter(extra))!r} tiles for this deal.")


def _clear_round_fields(state: WordsState) -> WordsState:
    """Return `state` without the current round's prompt, drafts, answers and votes."""
    return replace(
        state,
        prompt="",
        drafts=("",) * len(state.players),
        pitches=(None,) * len(state.players),
        yelled_answers=(),
        volunteer_seat=None,
        is_time_up=False,
        sat_out_seats=(),
        reader_seat=None,
        read=(),
        laughs=frozenset(),
        disqualified=frozenset(),
        voted_seats=(),
        votes=(),
    )


def _start_round(state: WordsState, racks: tuple[str, ...]) -> WordsState:
    """Return the state at the start of the next round, with `racks`, before its prompt is drawn."""
    judge = get_judging_strategy(state).find_scheduled_judge(state)
    return replace(_clear_round_fields(state), phase=Phase.DRAW, racks=racks, judge=judge)


def _apply_stinker_called(state: WordsState, event: StinkerCalled) -> WordsState:
    """Return the state after a yell.

    Raise `Illegal` if the seat is not racing or its tiles are invalid.
    """
    seat = event.seat
    check_seat(state, seat)
    if state.find_yelled_answer(seat):
        raise Illegal(f"{state.name(seat)} has already yelled.")
    if seat not in state.racing_seats:
        raise Illegal(f"{state.name(seat)} does not spell in this round.")
    check_tiles(event.answer, event.tiles, state.racks[seat], state.rules.turning)
    by_bot = event.by_bot or seat in state.substituted_seats
    answer = Answer(seat, event.answer, event.tiles, author=state.name(seat), by_bot=by_bot)
    drafts = with_item(state.drafts, seat, event.answer)
    return _end_race_if_complete(
        replace(state, drafts=drafts, yelled_answers=(*state.yelled_answers, answer))
    )


def _apply_time_up(state: WordsState, event: TimeUp) -> WordsState:
    """Return the state after the race times out.

    Raise `Illegal` under the boxed rules, or if `event.out` is invalid.
    """
    if is_standard_game(state.rules, len(state.players)):
        raise Illegal("By the boxed rules, time never runs out.")
    racing_seats, sat_out_seats = set(state.racing_seats), set(event.out)
    if (
        not sat_out_seats <= racing_seats
        or len(racing_seats - sat_out_seats) < get_judging_strategy(state).racers_left_at_end
    ):
        raise Illegal("Only those who are still racing sit a round out, and never the judge.")
    return _end_race_if_complete(
        replace(
            state,
            is_time_up=True,
            sat_out_seats=tuple(sorted({*state.sat_out_seats, *sat_out_seats})),
        )
    )


def _end_race_if_complete(state: WordsState) -> WordsState:
    """Return the state after a seat has left the race: its offer to judge is dropped, and the race
    ends if enough have finished.
    """
    strategy, racing_seats = get_judging_strategy(state), state.racing_seats
    if state.volunteer_seat is not None and state.volunteer_seat not in racing_seats:
        state = replace(state, volunteer_seat=None)
    if len(racing_seats) > strategy.racers_left_at_end:
        return state
    return _assign_reader(replace(state, phase=strategy.phase_after_race))


def _assign_reader(state: WordsState) -> WordsState:
    """Return `state` with `reader_seat` set to the next seat to read, or to None if answers are not
    being read in turn.
    """
    in_turns = state.phase is Phase.READING and not state.rules.hidden
    order = get_judging_strategy(state).get_reading_order(state) if in_turns else []
    return replace(state, reader_seat=order[0] if order else None)


def _apply_answer_read(state: WordsState, event: AnswerRead) -> WordsState:
    """Return the state after an answer is read.

    Raise `Illegal` if it is out of turn or already read, or its pitch is too long.
    """
    seat, strategy = event.seat, get_judging_strategy(state)
    if strategy.enforces_reading_order and state.reader_seat not in (seat, None):
        raise Illegal("Answers are read in turn, starting on the judge's left.")
    answer = state.find_yelled_answer(seat)
    if answer is None or seat not in state.unread_seats:
        raise Illegal("Each answer is read once.")
    check_pitch(event.pitch)
    # Replays older than `by_bot` record only that a bot was substituting for the seat.
    is_substituted = seat in state.substituted_seats and state.pitches[seat] is None
    by_bot = bool(event.pitch) and (event.by_bot or is_substituted)
    read = (*state.read, replace(answer, pitch=event.pitch, pitch_by_bot=by_bot))
    needs_judging = len(read) == len(state.yelled_answers) > 1
    return _assign_reader(
        replace(
            state,
            phase=strategy.phase_after_readings if needs_judging else Phase.READING,
            read=read,
        )
    )


def check_pitch(pitch: str) -> None:
    """Raise `Illegal` if `pitch` is longer than `MAX_PITCH_LENGTH`."""
    if len(pitch) > MAX_PITCH_LENGTH:
        raise Illegal(f"A pitch has at most {MAX_PITCH_LENGTH} characters.")


def _apply_round_won(state: WordsState, event: RoundWon) -> WordsState:
    """Return the state after a verdict.

    Raise `Illegal` if the winner gave no answer or the points are wrong.
    """
    if (answer_index := state.find_answer_index(event.seat)) is None:
        raise Illegal("The winner is one of the players who answered.")
    if event.seat in state.disqualified:
        raise Illegal("A disqualified answer cannot win.")
    winner = state.read[answer_index]
    check_forced_event(event, replace(event, points=winner.points))
    is_substituted = state.phase is Phase.JUDGING and state.judge in state.substituted_seats
    return _finish_round(state, winner, event.remark, event.by_bot or is_substituted)


def _finish_round(
    state: WordsState, winner: Answer | None, remark: str, by_bot: bool
) -> WordsState:
    """Return `state` with this round's result appended, ready for the next round or the end.

    `winner` is None for a void round.
    """
    result = RoundResult(
        state.prompt,
        state.judge,
        state.read,
        winner,
        remark,
        judge_name="" if state.judge is None else state.name(state.judge),
        judged_by_bot=by_bot,
        votes=state.votes,
        sat_out_seats=state.sat_out_seats,
    )
    results = (*state.results, result)
    is_last_round = len(results) == state.rules.rounds
    return replace(state, phase=Phase.END if is_last_round else Phase.TILES, results=results)


def list_pending_disqualifications(state: WordsState) -> list[AnswerDisqualified]:
    """Return an event for each hidden answer that has been read and could still win.

    `AnswerHidden` is a table event, which never affects a result. The exclusion is a separate
    event, so a stored replay in which a hidden answer won remains valid.
    """
    return [
        AnswerDisqualified(answer.seat)
        for answer in (() if state.is_round_decided else state.read)
        if (state.round, answer.seat) in state.hidden_answers
        and answer.seat not in state.disqualified
    ]


def apply_disqualification(state: WordsState, event: AnswerDisqualified) -> WordsState:
    """Remove the answer's votes, and reopen the vote for the seats that cast them.

    Raises `Illegal` unless `event` is among the pending disqualifications.
    """
    if event not in list_pending_disqualifications(state):
        raise Illegal("Only a hidden answer is disqualified, once, between reading and verdict.")
    index = state.find_answer_index(event.seat)
    voters = {vote.seat for vote in state.votes if vote.answer_index == index} - {None}
    return replace(
        state,
        phase=Phase.VOTING if voters else state.phase,
        disqualified=state.disqualified | {event.seat},
        voted_seats=tuple(seat for seat in state.voted_seats if seat not in voters),
        votes=tuple(vote for vote in state.votes if vote.answer_index != index),
    )
