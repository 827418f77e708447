"""Round-by-round analysis of a game of Stinker.

It loads the judge: import and call it in a thread.
"""

from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass

from ai.levels import Level
from ai.words.explanations import LossReason, WinReason, classify_loss, classify_win
from ai.words.hints import suggest_answers
from ai.words.scoring import CLOSE_CALL, Assessment, assess
from engine.events import GameStarted, HintShown, LogEntry
from engine.profanity import mask_profanity
from engine.text import format_count, join_names
from engine.words.cards import Card, Pack
from engine.words.deck import Deck
from engine.words.events import PromptDrawn, RoundVoid, RoundWon, Spelled, StinkerCalled
from engine.words.state import Answer, RoundResult, WordsState
from engine.words.tiles import extract_tile_characters
from engine.words.view import build_view

MAX_SUGGESTIONS = 3

_MISSING_PACK_WARNING = "This card's pack is not here, so the judge may have scored it otherwise."
_WIN_REASON_TEXTS = {
    WinReason.TWIST: "it had more of a twist",
    WinReason.FIT: "its joke fit the card better",
    WinReason.SOUND: "it read more clearly",
    WinReason.PLAIN: "it is plain, but it answers the card",
    WinReason.LEAST_BAD: "it was the least flawed",
}


@dataclass(frozen=True)
class AnswerScore:
    """The built-in judge's evaluation of an answer."""

    score: float  # from 0 to 1
    loss_reason: LossReason | None

    @property
    def percentage(self) -> int:
        return round(100 * self.score)


@dataclass(frozen=True)
class SeatReview:
    """What one seat did in a round, and what it could have answered."""

    answer: Answer | None  # None for the judge, and for whoever sat the round out
    duration_ms: int | None  # time taken to answer, if known
    abandoned_draft: str  # only the judge has one
    hint_count: int
    answer_score: AnswerScore | None  # only if the built-in judge judged it
    suggestions: tuple[Answer, ...]


@dataclass(frozen=True)
class RoundReview:
    number: int
    index: int  # of the verdict among the game's events
    result: RoundResult  # as a view shows it
    explanation: str
    seat_reviews: tuple[SeatReview, ...]  # by seat


def analyze_rounds(
    entries: Sequence[LogEntry], states: Sequence[WordsState], packs: Sequence[Pack]
) -> list[RoundReview]:
    """Return a review of every round that has a verdict.

    `states[i]` is the state after `entries[i]`.
    """
    header = entries[0].event
    assert isinstance(header, GameStarted)
    used_pack_ids = set(header.table.packs if header.table else ())
    # If two packs have the same prompt, the pack that the game used takes precedence.
    deck = Deck(sorted(packs, key=lambda pack: pack.id in used_pack_ids))
    is_pack_missing = not used_pack_ids <= {pack.id for pack in packs}
    results, is_hotseat = (
        build_view(states[-1], None).results,
        bool(header.table and header.table.is_hotseat),
    )
    reviews: list[RoundReview] = []
    round_start_index = 0
    for index, entry in enumerate(entries):
        if isinstance(entry.event, PromptDrawn):
            round_start_index = index
        elif isinstance(entry.event, RoundWon | RoundVoid):
            card = deck.get_card(states[index].prompt)
            round_entries, visible_result = entries[round_start_index:index], results[len(reviews)]
            review = _analyze_round(
                index, round_entries, states[index], visible_result, card, is_hotseat
            )
            if (
                is_pack_missing
                and not card.examples
                and any(a.answer_score for a in review.seat_reviews)
            ):
                review = replace(
                    review, explanation=f"{_MISSING_PACK_WARNING} {review.explanation}"
                )
            reviews.append(review)
    return reviews


def _analyze_round(
    index: int,
    round_entries: Sequence[LogEntry],
    state: WordsState,
    visible_result: RoundResult,
    card: Card,
    is_hotseat: bool,
) -> RoundReview:
    """Return the review of the round whose verdict is entry `index`, which led to `state`.

    The judge scores the original answers, not the redacted ones in `visible_result`.
    """
    result = state.results[-1]
    judged = result.answers if _is_judged_by_built_in_bot(state) and len(result.answers) > 1 else ()
    assessments = {answer.seat: assess(card, answer.text) for answer in judged}
    answer_scores = _build_answer_scores(assessments, result.winner.seat) if result.winner else {}
    durations_ms = _get_answer_durations_ms(round_entries, is_hotseat)
    hinted_seats = [
        entry.event.seat for entry in round_entries if isinstance(entry.event, HintShown)
    ]
    answers = {answer.seat: answer for answer in visible_result.answers}

    def build_seat_review(seat: int) -> SeatReview:
        draft, answer = state.drafts[seat], answers.get(seat)
        suggested = suggest_answers(
            card, state.racks[seat], state.rules.turning, MAX_SUGGESTIONS + 1
        )
        others = [
            Answer(seat, s.text, s.tiles)
            for s in suggested
            if extract_tile_characters(s.text) != extract_tile_characters(draft)
        ]
        abandoned = draft.strip() if seat == result.judge else ""
        return SeatReview(
            answer,
            durations_ms.get(seat) if answer else None,
            abandoned_draft=mask_profanity(abandoned) if state.is_family_friendly else abandoned,
            hint_count=hinted_seats.count(seat),
            answer_score=None if answer and answer.is_hidden else answer_scores.get(seat),
            suggestions=tuple(others[:MAX_SUGGESTIONS]),
        )

    explanation = (
        _explain_scored_result(result, assessments)
        if assessments
        else _explain_unscored_result(state, visible_result)
    )
    return RoundReview(
        len(state.results),
        index,
        visible_result,
        explanation,
        tuple(map(build_seat_review, state.seats)),
    )


def _get_answer_durations_ms(round_entries: Sequence[LogEntry], is_hotseat: bool) -> dict[int, int]:
    """Return how long each seat took to answer in one round, by seat.

    In a hotseat game all yells are logged together at the end, so only humans' `Spelled` durations
    are known.
    """
    if is_hotseat:
        return {
            e.event.seat: e.event.duration_ms for e in round_entries if isinstance(e.event, Spelled)
        }
    return {
        e.event.seat: e.time_ms - round_entries[0].time_ms
        for e in round_entries
        if isinstance(e.event, StinkerCalled)
    }


def _is_judged_by_built_in_bot(state: WordsState) -> bool:
    """Return whether a built-in bot judged the last finished round."""
    result = state.results[-1]
    if result.judge is None or result.winner is None:
        return False
    return result.judged_by_bot or state.players[result.judge].bot in tuple(Level)


def _build_answer_scores(
    assessments: Mapping[int, Assessment], winner_seat: int
) -> dict[int, AnswerScore]:
    """Return each seat's score and loss reason.

    The reason is None for `winner_seat`, and for an answer that the current judge ranks clearly
    above it.
    """
    return {
        seat: AnswerScore(
            assessment.score,
            None
            if seat == winner_seat or assessment.score > assessments[winner_seat].score + CLOSE_CALL
            else classify_loss(assessment, assessments[winner_seat]),
        )
        for seat, assessment in assessments.items()
    }


def _explain_unscored_result(state: WordsState, result: RoundResult) -> str:
    """Return an explanation of a round that the built-in judge did not decide."""
    if result.winner is None:
        return f"{result.void_reason}."
    if len(result.answers) == 1:
        return "It was the only answer."
    if result.judge is not None:
        kind = "somebody's own bot" if state.players[result.judge].bot else "a person"
        return f"The judge was {kind}, so there are no scores to show."
    winner_index = [answer.seat for answer in result.answers].index(result.winner.seat)
    votes = [vote for vote in result.votes if vote.answer_index == winner_index]
    voters = join_names(["the audience" if vote.seat is None else vote.byline for vote in votes])
    share = f"It had {len(votes)} of {format_count(len(result.votes), 'vote')}"
    tie = " That was a tie, and it was yelled first." * result.is_tied
    return f"{share}{voters and ', from '}{voters}.{tie}"


def _explain_scored_result(result: RoundResult, assessments: Mapping[int, Assessment]) -> str:
    """Return an explanation of the built-in judge's verdict, from `assessments` by seat.

    Replays store no scores, so these are recomputed and may contradict the verdict.
    """
    assert result.winner
    winner, names = (
        assessments[result.winner.seat],
        {answer.seat: answer.byline for answer in result.answers},
    )
    rivals = sorted(
        set(assessments) - {result.winner.seat}, key=lambda seat: -assessments[seat].score
    )
    rival, next_best = names[rivals[0]], assessments[rivals[0]]
    if winner.score < next_best.score - CLOSE_CALL:
        return (
            f"Scored today, {rival} comes out ahead, which does not explain this verdict: "
            "the judge or the card's pack is not as it was."
        )

    if (win_reason := classify_win([winner, next_best], 0)) is WinReason.CLOSE:
        close = [
            names[seat] for seat in rivals if assessments[seat].score >= winner.score - CLOSE_CALL
        ]
        return (
            f"A close call with {join_names(close)}. Within {round(100 * CLOSE_CALL)} of the top "
            "score, an apt pitch decides, and then the judge's taste."
        )
    scores = f"{round(100 * winner.score)} to {rival}'s {round(100 * next_best.score)}"
    return f"It won by {scores}: {_WIN_REASON_TEXTS[win_reason]}."
