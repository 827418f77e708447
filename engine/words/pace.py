"""Timing of a bot's drafts and yell, so that it appears to spell at a human's speed."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random


class Pace(StrEnum):
    RELAXED = "relaxed"
    NORMAL = "normal"
    FAST = "fast"

    @property
    def yell_range_seconds(self) -> tuple[int, int]:
        """The earliest and the latest time into a race at which a bot yells."""
        return {Pace.RELAXED: (60, 150), Pace.NORMAL: (30, 90), Pace.FAST: (12, 35)}[self]


_INITIAL_DELAY_FRACTION = 0.2  # of a bot's time, before its first draft
_MAX_DRAFT_COUNT = 6
_MAX_TIME_LIMIT_FRACTION = 0.95


@dataclass(frozen=True)
class BotRacePlan:
    """A bot's answer and its schedule. `drafts` holds (play time in ms, tray text) pairs."""

    answer: str
    duration_ms: int
    yell_time_ms: int
    drafts: tuple[tuple[int, str], ...]


def create_race_plan(
    answer: str,
    start_ms: int,
    pace: Pace,
    dawdle: float,
    rng: Random,
    time_limit_seconds: int | None = None,
) -> BotRacePlan:
    """Return a random schedule for spelling `answer` from `start_ms`.

    `dawdle`, from 0 to 1, biases it later.

    With `time_limit_seconds`, the pace is scaled so that the slowest bot finishes in time.
    """
    earliest, latest = pace.yell_range_seconds
    duration_ms = 1000 * (earliest + (latest - earliest) * rng.triangular(0, 1, dawdle))
    if time_limit_seconds:
        duration_ms *= min(1, _MAX_TIME_LIMIT_FRACTION * time_limit_seconds / latest)
    draft_count = min(_MAX_DRAFT_COUNT, len(answer))
    drafts = tuple(
        (
            start_ms
            + round(
                duration_ms
                * (_INITIAL_DELAY_FRACTION + (1 - _INITIAL_DELAY_FRACTION) * step / draft_count)
            ),
            answer[: len(answer) * (step + 1) // draft_count],
        )
        for step in range(draft_count)
    )
    return BotRacePlan(answer, round(duration_ms), start_ms + round(duration_ms), drafts)
