"""Everyone answers, and then votes for someone else's answer."""

from collections import Counter
from copy import replace
from typing import override

from engine.errors import Illegal
from engine.events import Event
from engine.game import check_seat
from engine.words.events import AudienceVoted, JudgingMode, RoundWon, VoteCast
from engine.words.judging.strategy import JudgingLabels, JudgingStrategy
from engine.words.state import Answer, Phase, Vote, WordsState


class VoteStrategy(JudgingStrategy):
    mode = JudgingMode.VOTE
    labels = JudgingLabels(
        choice="everyone votes",
        description="Everyone answers, then votes for someone else's.",
        summary="everyone votes",
        brief_summary="vote",
        house_rule="everyone votes",
        race_tip="Everyone gets to answer, but a tied vote goes to the earlier yell.",
    )
    has_judge = False
    phase_after_race = Phase.READING
    phase_after_readings = Phase.VOTING
    enforces_reading_order = False
    has_audience_vote = True

    @override
    def get_reading_order(self, state: WordsState) -> list[int]:
        return state.unread_seats  # the last to yell has the longest to pitch

    @override
    def get_pending_choosers(self, state: WordsState) -> list[int]:
        is_voting = state.phase is Phase.VOTING
        return [seat for seat in state.seats if is_voting and seat not in state.voted_seats]

    @override
    def create_choice_event(self, seat: int, answer: Answer, remark: str, by_bot: bool) -> Event:
        return VoteCast(seat, answer.seat, remark, by_bot)

    @override
    def create_abstention_event(self, seat: int) -> Event:
        return VoteCast(seat, None)

    @override
    def find_forced_event(self, state: WordsState) -> Event | None:
        if state.phase is not Phase.TALLY:
            seats = [answer.seat for answer in state.eligible]
            # The author of the only eligible answer has nothing to vote for.
            must_abstain = len(seats) == 1 and seats[0] in self.get_pending_choosers(state)
            return self.create_abstention_event(seats[0]) if must_abstain else None
        vote_counts = Counter(state.read[vote.answer_index].seat for vote in state.votes)
        # A tie goes to the earliest yell.
        winner = max(state.eligible, key=lambda answer: vote_counts[answer.seat])
        return RoundWon(winner.seat, winner.points, "")

    @override
    def apply_judging_event(self, state: WordsState, event: Event) -> WordsState | None:
        if isinstance(event, VoteCast) and state.phase is Phase.VOTING:
            return _apply_vote_cast(state, event)
        if isinstance(event, AudienceVoted) and state.phase in (Phase.VOTING, Phase.TALLY):
            if any(vote.seat is None for vote in state.votes):
                raise Illegal("The audience has one vote.")
            return replace(
                state, votes=(*state.votes, Vote(None, _get_answer_index(state, event.pick)))
            )
        return None


def _apply_vote_cast(state: WordsState, event: VoteCast) -> WordsState:
    """Return the state after a vote or abstention. The last one starts the tally.

    Raise `Illegal` for a second vote, or a vote for one's own answer.
    """
    seat, votes = event.seat, state.votes
    check_seat(state, seat)
    if seat in state.voted_seats:
        raise Illegal(f"{state.name(seat)} has already voted.")
    if event.pick == seat:
        raise Illegal("A vote is for someone else's answer.")
    if event.pick is not None:
        by_bot = event.by_bot or seat in state.substituted_seats
        votes += (
            Vote(
                seat, _get_answer_index(state, event.pick), event.remark, state.name(seat), by_bot
            ),
        )
    voted = tuple(sorted((*state.voted_seats, seat)))
    if len(voted) < len(state.players):
        return replace(state, voted_seats=voted, votes=votes)
    return replace(state, phase=Phase.TALLY, voted_seats=voted, votes=_interleave_votes(votes))


def _get_answer_index(state: WordsState, author_seat: int) -> int:
    """Return the index in `state.read` of `author_seat`'s answer.

    Raise `Illegal` if it has none.
    """
    if (answer_index := state.find_answer_index(author_seat)) is None:
        raise Illegal("A vote is for one of the players who answered.")
    if author_seat in state.disqualified:
        raise Illegal("A disqualified answer takes no votes.")
    return answer_index


def _interleave_votes(votes: tuple[Vote, ...]) -> tuple[Vote, ...]:
    """Return `votes` in reveal order: every answer's first vote, then every second, and so on, with
    the audience's last.
    """
    vote_counts: Counter[int] = Counter()
    ranked = []
    for vote in sorted(votes, key=lambda vote: vote.seat or 0):
        vote_counts[vote.answer_index] += 1
        ranked.append(
            ((vote.seat is None, vote_counts[vote.answer_index], vote.answer_index), vote)
        )
    return tuple(vote for _, vote in sorted(ranked, key=lambda pair: pair[0]))
