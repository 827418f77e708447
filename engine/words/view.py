"""The projection that decides what a seat may see of a live game of Stinker.

It is an allow-list: a field of the state reaches a view only if `build_view` names it.
"""

from copy import replace

from engine.events import Player
from engine.words.judging import get_judging_strategy
from engine.words.redaction import anonymize_answer, redact_answer, redact_result, redact_votes
from engine.words.state import (
    UNKNOWN_SEAT,
    Answer,
    Phase,
    PublicWordsState,
    RoundResult,
    Vote,
    WordsState,
)
from engine.words.tiles import extract_tile_characters


class WordsView(PublicWordsState, frozen=True, kw_only=True):
    seat: int | None  # None for a spectator
    draft: str  # this seat's own tray
    placed_tile_counts: tuple[int, ...]  # by seat
    yelled_seats: tuple[int, ...]  # in order of yelling
    racing_count: int
    unread_seats: tuple[int, ...]  # in reading order
    can_pitch: bool
    is_pitch_sent: bool
    pitch: str  # this seat's own, until it is read
    choosable_indices: tuple[int, ...]  # in `read`: may be picked or voted for now
    chosen_index: int | None  # in `read`: the answer that this viewer voted for
    laughable_indices: tuple[int, ...]
    awaited_seats: tuple[int, ...]
    suspense_ms: int = 0  # the length of the pause while a verdict is pending, else 0

    @property
    def rack(self) -> str:
        return self.racks[self.seat] if self.racks and self.seat is not None else ""

    @property
    def racing_seats(self) -> list[int]:
        """The seats that have yet to yell, as far as this view knows."""
        finished_seats = {self.judge, *self.sat_out_seats, *self.yelled_seats}
        return [seat for seat in self.seats if seat not in finished_seats]

    @property
    def answer_count(self) -> int:
        """How many answers this round will have, if no more time runs out."""
        has_judge = get_judging_strategy(self).has_judge
        return len(self.players) - has_judge - len(self.sat_out_seats)

    @property
    def can_offer_to_judge(self) -> bool:
        """Whether this game is one in which a racer may offer to judge."""
        return bool(get_judging_strategy(self).racers_left_at_end)


def build_view(state: WordsState, seat: int | None, shares_keyboard: bool = False) -> WordsView:
    """Return what `seat`, or a spectator if it is None, may see of `state`.

    With `shares_keyboard`, the racers spell in turn: none sees another's tile count, and a `seat`
    of None is the handover between two turns, which shows no prompt and no rack.
    """
    strategy = get_judging_strategy(state)
    is_racing, is_reading = state.phase is Phase.RACE, state.phase is Phase.READING
    is_anonymous = state.rules.hidden and not state.is_round_decided
    is_solo_turn = shares_keyboard and is_racing
    is_handover = is_solo_turn and seat is None
    # Racks are passed on between rounds, so they would identify authors until the game is over.
    shows_racks = not is_handover and (state.is_over or not state.rules.hidden)
    shows_tile_counts = not (is_anonymous or is_solo_turn)

    yelled_seats = [answer.seat for answer in state.yelled_answers]
    unread_seats = strategy.get_reading_order(state) if is_reading else []
    awaited_seats = get_seats_to_move(state)
    if is_anonymous:
        yelled_seats = [s for s in sorted(yelled_seats) if s == seat or not is_racing]
        unread_seats = [UNKNOWN_SEAT] * len(unread_seats)
        awaited_seats = [] if is_racing or is_reading else awaited_seats
    own_votes = (v.answer_index for v in state.votes if seat is not None and v.seat == seat)
    is_choosing = seat in strategy.get_pending_choosers(state)

    return WordsView(
        players=state.players,
        substituted_seats=state.substituted_seats,
        is_paused=state.is_paused,
        winners=state.winners,
        ended_early=state.ended_early,
        rules=state.rules,
        phase=state.phase,
        racks=tuple(r if shows_racks or s == seat else "" for s, r in enumerate(state.racks)),
        prompt="" if is_handover else state.prompt,
        volunteer_seat=state.volunteer_seat,
        judge=state.judge,
        is_time_up=state.is_time_up,
        sat_out_seats=state.sat_out_seats,
        reader_seat=state.reader_seat,
        read=_project_answers(state, seat, is_anonymous),
        voted_seats=state.voted_seats,
        votes=_project_votes(state, is_anonymous),
        results=_project_results(state),
        seat=seat,
        draft="" if seat is None else state.drafts[seat],
        placed_tile_counts=tuple(
            len(extract_tile_characters(draft)) if shows_tile_counts or s == seat else 0
            for s, draft in enumerate(state.drafts)
        ),
        yelled_seats=tuple(yelled_seats),
        racing_count=len(state.racing_seats) if is_racing else 0,
        unread_seats=tuple(unread_seats),
        can_pitch=seat is not None and state.can_pitch(seat),
        is_pitch_sent=seat is not None and state.pitches[seat] is not None,
        pitch="" if seat is None else state.pitches[seat] or "",
        choosable_indices=state.get_choosable_indices(seat) if is_choosing else (),
        chosen_index=next(own_votes, None),
        laughable_indices=() if seat is None else state.get_laughable_indices(seat),
        awaited_seats=tuple(awaited_seats),
    )


def get_seats_to_move(state: WordsState) -> list[int]:
    """Return the seats whose action the rules are waiting for."""
    if state.phase is Phase.RACE:
        return [seat for seat in state.racing_seats if seat != state.volunteer_seat]
    if state.phase is Phase.READING:
        readers = sorted(state.unread_seats) if state.reader_seat is None else [state.reader_seat]
        return [seat for seat in readers if state.pitches[seat] is None and state.can_pitch(seat)]
    return get_judging_strategy(state).get_pending_choosers(state)


def build_ballot(state: WordsState, seat: int) -> tuple[WordsView, dict[int, int]]:
    """Return the view from which `seat`'s bot picks or votes, and a map from each seat that it may
    name to that answer's index in `state.read`.

    The bot is always shown as the judge, with only the answers that it may choose. While authors
    are hidden, the answers carry the other seats' numbers in ascending order, and those seats have
    no names.
    """
    view = build_view(state, seat)
    answers = [view.read[index] for index in view.choosable_indices]
    if state.rules.hidden:
        decoys = sorted(state.others(seat))
        answers = [replace(a, seat=decoy) for a, decoy in zip(answers, decoys, strict=False)]
        players = (
            p if player_seat == seat else Player("Someone")
            for player_seat, p in enumerate(state.players)
        )
        view = replace(view, players=tuple(players))
    answer_indices = {
        answer.seat: index for answer, index in zip(answers, view.choosable_indices, strict=True)
    }
    ballot_view = replace(
        view,
        phase=Phase.JUDGING,
        judge=seat,
        read=tuple(answers),
        choosable_indices=tuple(range(len(answers))),
    )
    return ballot_view, answer_indices


def _project_answers(state: WordsState, seat: int | None, is_anonymous: bool) -> tuple[Answer, ...]:
    """Return the answers read so far, redacted. If `is_anonymous`, only `seat`'s has an author."""
    hidden_seats = _get_hidden_seats(state, state.round)
    answers = (
        redact_answer(answer, state.is_family_friendly, answer.seat in hidden_seats)
        for answer in state.read
    )
    return tuple(anonymize_answer(a) if is_anonymous and a.seat != seat else a for a in answers)


def _project_votes(state: WordsState, is_anonymous: bool) -> tuple[Vote, ...]:
    """Return this round's votes, redacted, or none while voting is open."""
    if state.phase is Phase.VOTING or not state.votes:
        return ()
    if is_anonymous:  # nobody votes for their own answer, so a voter's name is a clue to an author
        return tuple(
            Vote(None if vote.seat is None else UNKNOWN_SEAT, vote.answer_index)
            for vote in state.votes
        )
    has_hidden_answer = bool(_get_hidden_seats(state, state.round))
    return redact_votes(state.votes, state.is_family_friendly, has_hidden_answer)


def _project_results(state: WordsState) -> tuple[RoundResult, ...]:
    """Return the finished rounds, redacted."""
    if not (state.is_family_friendly or state.hidden_answers):
        return state.results
    return tuple(
        redact_result(result, state.is_family_friendly, _get_hidden_seats(state, round_number))
        for round_number, result in enumerate(state.results, start=1)
    )


def _get_hidden_seats(state: WordsState, round_number: int) -> frozenset[int]:
    """Return the seats whose answers in round `round_number` the host has hidden."""
    return frozenset(seat for number, seat in state.hidden_answers if number == round_number)
