"""Choosing a round's winner from the answers and pitches, never from their authors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from ai.characters import Character, choose_least_used_line
from ai.words.explanations import LossReason, WinReason, classify_loss, classify_win
from ai.words.pitches import is_relevant_pitch
from ai.words.remarks import (
    compose_verdict_remark,
    format_answer_excerpt,
    format_loss_note,
    load_shared_lines,
)
from ai.words.scoring import CLOSE_CALL, Assessment, assess, compute_similarity
from engine.words.cards import Card

_MIN_TASTE_SIMILARITY = 0.2  # at or above this, a character likes an answer

# In units of an answer's score.
_VOTE_SCORE_MARGIN = 0.5  # an answer further below the best gets no vote
_VOTE_TASTE_WEIGHT = 1.0
_MAX_VOTE_NOISE = 0.45


@dataclass(frozen=True)
class JudgeVerdict:
    scores: tuple[float, ...]
    winner_index: int
    remark: str


def judge_by_score(card: Card, answers: Sequence[str]) -> JudgeVerdict:
    """Return the verdict for the highest-scoring of `answers`, ignoring taste and pitches.

    Its remark covers the winner and the runner-up.
    """
    assessments = [assess(card, answer) for answer in answers]
    scores = tuple(assessment.score for assessment in assessments)
    # Ties are broken by the text, so that the reading order never matters.
    winner, *rest = sorted(
        range(len(assessments)), key=lambda index: (scores[index], answers[index])
    )[::-1]
    notes = [
        format_loss_note(
            answers[index], classify_loss(assessments[index], assessments[winner]), (), None
        )
        for index in rest[:1]
        if answers[index]
    ]
    reason = load_shared_lines().won[classify_win(assessments, winner)][0]
    return JudgeVerdict(
        scores,
        winner,
        " ".join([f"{format_answer_excerpt(answers[winner])} wins.", reason, *notes]),
    )


def judge_as_character(
    character: Character,
    card: Card,
    answers: Sequence[str],
    pitches: Sequence[str],
    used_lines: Sequence[str],
    rng: Random,
    human_indices: Collection[int] = (),
) -> JudgeVerdict:
    """Return `character`'s verdict: the best score, with close calls decided by pitch, then taste.

    The remark avoids `used_lines`, and says why each answer in `human_indices` lost.
    `human_indices` does not affect the winner.
    """
    assessments = [assess(card, answer) for answer in answers]
    contenders = _find_contenders(assessments)
    rng.shuffle(contenders)  # breaks ties between identical answers
    similarities = {
        index: compute_similarity(answers[index], character.taste) for index in contenders
    }
    liked = {
        index: similarity
        for index, similarity in similarities.items()
        if similarity >= _MIN_TASTE_SIMILARITY
    }
    contenders.sort(key=lambda index: (liked.get(index, 0), assessments[index].score), reverse=True)
    winner = _break_tie_by_pitch(contenders, card, answers, pitches)

    reasons = load_shared_lines().won[win_reason := classify_win(assessments, winner)]
    if winner != contenders[0]:
        reasons = load_shared_lines().won["pitch"]
    elif win_reason is WinReason.CLOSE and winner in liked:
        reasons = character.soft_spots

    losers: dict[str, LossReason] = {
        answers[index]: classify_loss(assessments[index], assessments[winner])
        for index in human_indices
        if index != winner
    }
    praise = choose_least_used_line(character.verdicts, used_lines, rng)
    remark_text = compose_verdict_remark(
        praise, choose_least_used_line(reasons, used_lines, rng), losers, used_lines, rng
    )
    return JudgeVerdict(tuple(assessment.score for assessment in assessments), winner, remark_text)


def vote_as_character(
    character: Character,
    card: Card,
    answers: Sequence[str],
    pitches: Sequence[str],
    used_lines: Sequence[str],
    rng: Random,
) -> JudgeVerdict:
    """Return `character`'s choice among `answers` as one of several voters.

    Taste and randomness weigh more than in a verdict, or all voters would agree.
    """
    assessments = [assess(card, answer) for answer in answers]
    vote_scores = {
        index: assessments[index].score
        + _VOTE_TASTE_WEIGHT * max(0, compute_similarity(answers[index], character.taste))
        + rng.uniform(0, _MAX_VOTE_NOISE)
        for index in _find_contenders(assessments, margin=_VOTE_SCORE_MARGIN)
    }
    ranked = sorted(vote_scores, key=vote_scores.__getitem__, reverse=True)
    contenders = [
        index for index in ranked if vote_scores[index] >= vote_scores[ranked[0]] - CLOSE_CALL
    ]
    winner = _break_tie_by_pitch(contenders, card, answers, pitches)
    remark_text = choose_least_used_line(character.votes, used_lines, rng)
    return JudgeVerdict(tuple(assessment.score for assessment in assessments), winner, remark_text)


def _break_tie_by_pitch(
    contenders: Sequence[int], card: Card, answers: Sequence[str], pitches: Sequence[str]
) -> int:
    """Return the first answer index in `contenders` with a relevant pitch, or else the
    first one.
    """
    # Evaluating a pitch costs as much as two answers, so stop at the first relevant one.
    pitched = (
        index
        for index in contenders
        if len(contenders) > 1 and is_relevant_pitch(pitches[index], card, answers[index])
    )
    return next(pitched, contenders[0])


def _find_contenders(assessments: Sequence[Assessment], margin: float = CLOSE_CALL) -> list[int]:
    """Return the indices of the answers that score within `margin` of the best.

    Flawed answers are excluded unless the best one is flawed too.
    """
    best = max(assessments, key=lambda assessment: assessment.score)
    return [
        index
        for index, assessment in enumerate(assessments)
        if assessment.score >= best.score - margin and (best.flaw or not assessment.flaw)
    ]
