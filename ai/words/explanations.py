"""Classifies why one answer beat another, for the judge's remark, the review and the drill."""

from collections.abc import Sequence
from enum import StrEnum, auto

from ai.words.scoring import CLOSE_CALL, Assessment, Flaw

# A criticism is given only where it is right nine times in ten; benchmarks/judge.py measures that.
MAX_OFF_CARD_FIT = 0.05
MIN_DULL_PROBABILITY = 0.97
NEAR_MISS_FRACTION = 0.15  # of the winner's score


class LossReason(StrEnum):
    """Why an answer lost. Each value is a short label shown beside its score."""

    UNREADABLE = "unreadable"
    PADDED = "junk letters"
    ECHO = "repeats the card"
    REPETITION = "repeats itself"
    TOO_SLIGHT = "says too little"
    SALAD = "word salad"
    OFF_THE_CARD = "off the card"
    TOO_OBVIOUS = "too obvious"
    NEAR_MISS = "a near miss"
    OUTSCORED = "not the favorite"  # no fault is certain


class WinReason(StrEnum):
    """Why an answer won."""

    TWIST = auto()
    FIT = auto()
    SOUND = auto()  # the others had flaws
    PLAIN = auto()  # it is no joke, but the others did not answer the card
    LEAST_BAD = auto()
    CLOSE = auto()


_LOSS_REASONS_BY_FLAW = {flaw: LossReason[flaw.name] for flaw in Flaw if flaw is not Flaw.OFF_TOPIC}


def find_weakness(assessment: Assessment) -> LossReason | None:
    """Return the answer's fault regardless of its rivals, or None if no fault is certain."""
    if assessment.flaw in _LOSS_REASONS_BY_FLAW:
        return _LOSS_REASONS_BY_FLAW[assessment.flaw]
    if assessment.fit < MAX_OFF_CARD_FIT:
        return LossReason.OFF_THE_CARD
    return LossReason.TOO_OBVIOUS if _is_dull(assessment) else None


def classify_loss(loser: Assessment, winner: Assessment) -> LossReason:
    """Return the main reason why `loser` scored below `winner`."""
    if loser.flaw in _LOSS_REASONS_BY_FLAW:
        return _LOSS_REASONS_BY_FLAW[loser.flaw]
    if winner.score - loser.score <= CLOSE_CALL:
        return LossReason.NEAR_MISS
    is_near = loser.score >= (1 - NEAR_MISS_FRACTION) * winner.score
    return find_weakness(loser) or (LossReason.NEAR_MISS if is_near else LossReason.OUTSCORED)


def classify_win(assessments: Sequence[Assessment], winner_index: int) -> WinReason:
    """Return why `assessments[winner_index]` beat the best of the others."""
    winner = assessments[winner_index]
    if winner.flaw:
        return WinReason.LEAST_BAD
    rivals = [assessment for index, assessment in enumerate(assessments) if index != winner_index]
    next_best = max(rivals, key=lambda assessment: assessment.score, default=None)
    if next_best is None or next_best.flaw in _LOSS_REASONS_BY_FLAW:
        return WinReason.SOUND
    if winner.score - next_best.score <= CLOSE_CALL:
        return WinReason.CLOSE
    # The winner's strength is the factor of the score in which it leads by the largest ratio.
    strengths = (
        WinReason.PLAIN if _is_dull(winner) else WinReason.FIT,
        WinReason.TWIST,
        WinReason.SOUND,
    )
    ratios = [ours / theirs for ours, theirs in zip(winner.factors, next_best.factors, strict=True)]
    return strengths[ratios.index(max(ratios))]


def _is_dull(assessment: Assessment) -> bool:
    return assessment.fit * (1 - assessment.wit) >= MIN_DULL_PROBABILITY
