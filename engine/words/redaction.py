"""Redaction of answers for a view: removing the author, masking profanity, or hiding the text."""

from copy import replace
from functools import lru_cache

from engine.events import HIDDEN_TEXT
from engine.profanity import mask_profanity
from engine.words.state import UNKNOWN_SEAT, Answer, RoundResult, Vote
from engine.words.tiles import extract_tile_characters, needs_tile, points


def anonymize_answer(answer: Answer) -> Answer:
    """Return `answer` without its author.

    Every letter is shown as its own tile, since blanks and turned tiles would identify a rack.
    """
    text = answer.text
    return Answer(
        UNKNOWN_SEAT,
        text,
        extract_tile_characters(text),
        answer.pitch,
        laugh_count=answer.laugh_count,
        is_hidden=answer.is_hidden,
    )


def redact_answer(answer: Answer, is_family_friendly: bool, is_hidden: bool) -> Answer:
    """Return `answer` with its text hidden if `is_hidden`, else with profanity masked if
    `is_family_friendly`.

    Its points are preserved.
    """
    if is_hidden:
        return Answer(
            answer.seat,
            HIDDEN_TEXT,
            tiles="",
            author=answer.author,
            by_bot=answer.by_bot,
            pitch_by_bot=answer.pitch_by_bot,
            laugh_count=answer.laugh_count,
            is_hidden=True,
            redacted_points=answer.points,
        )
    if not is_family_friendly:
        return answer
    text = mask_profanity(answer.text)
    masked_chars = [new for old, new in zip(answer.text, text, strict=True) if needs_tile(old)]
    tiles = "".join(
        tile for tile, char in zip(answer.tiles, masked_chars, strict=True) if needs_tile(char)
    )
    redacted_points = answer.points - points(tiles)
    return replace(
        answer,
        text=text,
        tiles=tiles,
        pitch=mask_profanity(answer.pitch),
        redacted_points=redacted_points,
    )


@lru_cache(maxsize=1024)  # every view has every result so far
def redact_result(
    result: RoundResult, is_family_friendly: bool, hidden_seats: frozenset[int]
) -> RoundResult:
    """Return `result` with the answers of `hidden_seats` hidden, and profanity masked if
    `is_family_friendly`.

    If any answer is hidden, all remarks are removed, since they may quote it.
    """

    def redact_if_needed(answer: Answer) -> Answer:
        return redact_answer(answer, is_family_friendly, answer.seat in hidden_seats)

    return replace(
        result,
        answers=tuple(map(redact_if_needed, result.answers)),
        winner=result.winner and redact_if_needed(result.winner),
        remark=_redact_remark(result.remark, is_family_friendly, bool(hidden_seats)),
        votes=redact_votes(result.votes, is_family_friendly, bool(hidden_seats)),
    )


def redact_votes(
    votes: tuple[Vote, ...], is_family_friendly: bool, has_hidden_answer: bool
) -> tuple[Vote, ...]:
    """Return `votes` with their remarks removed if `has_hidden_answer`, else masked if
    `is_family_friendly`.
    """
    return tuple(
        replace(vote, remark=_redact_remark(vote.remark, is_family_friendly, has_hidden_answer))
        for vote in votes
    )


def _redact_remark(text: str, is_family_friendly: bool, has_hidden_answer: bool) -> str:
    """Return "" if `has_hidden_answer`, else `text`, with profanity masked if
    `is_family_friendly`.
    """
    return "" if has_hidden_answer else mask_profanity(text) if is_family_friendly else text
