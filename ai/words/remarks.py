"""Composition of the judge's remark on a verdict."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from ai.characters import choose_least_used_line

if TYPE_CHECKING:  # it imports numpy, which the menu and the dice game do not need
    from ai.words.explanations import LossReason

MAX_VERDICT_REMARK_LENGTH = 180  # three rows of an 80-column terminal
_MAX_QUOTE_LENGTH = 24  # of an answer within a remark


class SharedLines(Struct, frozen=True, forbid_unknown_fields=True):
    """The lines in remarks.toml, which all characters share."""

    unsigned: tuple[str, ...]  # generic pitches, for hidden authors
    won: dict[str, tuple[str, ...]]  # by `WinReason`, and "pitch"
    lost: dict[str, tuple[str, ...]]  # by the lower-case name of a `LossReason`


@cache
def load_shared_lines() -> SharedLines:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=SharedLines)


def format_loss_note(
    answer: str, loss_reason: LossReason, used_lines: Sequence[str], rng: Random | None
) -> str:
    """Return a sentence that says why `answer` lost.

    With `rng` None, always use the first template.
    """
    choices = load_shared_lines().lost[loss_reason.name.lower()]
    line = choose_least_used_line(choices, used_lines, rng) if rng else choices[0]
    return line.format(answer=format_answer_excerpt(answer))


def compose_verdict_remark(
    praise: str,
    reason: str,
    losers: Mapping[str, LossReason],
    used_lines: Sequence[str],
    rng: Random,
) -> str:
    """Join `praise`, `reason` and a note on each of `losers`, within `MAX_VERDICT_REMARK_LENGTH`.

    To fit, the notes are shortened, then `praise` is dropped, as the least informative part, then
    the notes are.
    """
    notes = [
        format_loss_note(answer, loss_reason, used_lines, rng)
        for answer, loss_reason in losers.items()
    ]
    short_notes = [
        f"{format_answer_excerpt(answer)}: {loss_reason}." for answer, loss_reason in losers.items()
    ]
    candidates = (
        [praise, reason, *notes],
        [praise, reason, *short_notes],
        *([reason, *short_notes[:count]] for count in range(len(short_notes), -1, -1)),
    )
    return next(
        text for text in map(" ".join, candidates) if len(text) <= MAX_VERDICT_REMARK_LENGTH
    )


def strip_answer_punctuation(answer: str) -> str:
    """Return `answer` in upper case without trailing punctuation, for use inside a sentence."""
    return answer.upper().rstrip(".!?, ") or answer


def format_answer_excerpt(answer: str) -> str:
    """Return `answer` in upper case without trailing punctuation, cut to `_MAX_QUOTE_LENGTH`."""
    text = strip_answer_punctuation(answer)
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 1] + "…"
