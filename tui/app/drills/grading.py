"""Grading of an answer in the words drill. Importing this module loads numpy."""

from dataclasses import dataclass
from random import Random

from ai.levels import Level
from ai.words.answer_selection import AnswerSelector, SpelledAnswer
from ai.words.explanations import classify_loss, classify_win, find_weakness
from ai.words.hints import suggest_answers
from ai.words.remarks import format_loss_note, load_shared_lines
from ai.words.scoring import CLOSE_CALL, Assessment, assess
from engine.words.cards import Card
from engine.words.tiles import extract_tile_characters

_ALTERNATIVE_COUNT = 2

# A single word needs a higher score, because the judge cannot reliably detect a pointless one.
_MIN_RATED_SCORE, _MIN_RATED_SINGLE_WORD_SCORE = 0.4, 0.7


@dataclass(frozen=True)
class DrillGrade:
    bot_answer: SpelledAnswer
    alternatives: tuple[SpelledAnswer, ...]
    remark: str
    unrated_reason: str = ""  # empty if the judge rates the answer
    beats_bot: bool | None = None  # None if the scores are too close to call


def grade_answer(card: Card, rack: str, turning: bool, answer: str, rng: Random) -> DrillGrade:
    """Compare `answer` with the hard bot's answer from the same `rack`, and list alternatives.

    An empty `answer` is a pass.
    """
    bot_answer = AnswerSelector(Level.HARD).select_answer(card, rack, turning, rng)
    used_tile_texts = (extract_tile_characters(answer), extract_tile_characters(bot_answer.text))
    candidates = suggest_answers(card, rack, turning, _ALTERNATIVE_COUNT + len(used_tile_texts))
    alternatives = tuple(
        candidate
        for candidate in candidates
        if extract_tile_characters(candidate.text) not in used_tile_texts
    )[:_ALTERNATIVE_COUNT]
    if not answer:
        return DrillGrade(bot_answer, alternatives, "", "a pass")

    user_assessment, bot_assessment = assess(card, answer), assess(card, bot_answer.text)
    lead, is_the_same = user_assessment.score - bot_assessment.score, len(set(used_tile_texts)) == 1
    beats_bot = None if abs(lead) <= CLOSE_CALL or is_the_same else lead > 0
    if is_the_same:
        remark = "That's just what the bot said!"
    elif beats_bot is None:
        remark = (
            f"{_describe_answer(answer, user_assessment, rng)} "
            "Against the bot's, it's too close to call."
        )
    elif beats_bot:
        reason = rng.choice(
            load_shared_lines().won[classify_win([user_assessment, bot_assessment], 0)]
        )
        remark = f"I would pick yours over the bot's. {reason}"
    else:
        remark = (
            "I would pick the bot's. "
            f"{format_loss_note(answer, classify_loss(user_assessment, bot_assessment), (), rng)}"
        )
    return DrillGrade(
        bot_answer,
        alternatives,
        remark,
        "" if is_the_same else get_unrated_reason(user_assessment),
        beats_bot,
    )


def get_unrated_reason(assessment: Assessment) -> str:
    """Return why the answer is not good enough to set a time, or "" if it is."""
    if (
        assessment.score
        >= (_MIN_RATED_SCORE if len(assessment.words) > 1 else _MIN_RATED_SINGLE_WORD_SCORE)
        and not assessment.flaw
    ):
        return ""
    return find_weakness(assessment) or "the judge wasn't won over"


def _describe_answer(answer: str, assessment: Assessment, rng: Random) -> str:
    """Return the judge's one-sentence comment on `answer` alone."""
    if reason := find_weakness(assessment):
        return format_loss_note(answer, reason, (), rng)
    return (
        "I'm not sure of that one."
        if get_unrated_reason(assessment)
        else "That's a real joke for this card."
    )
