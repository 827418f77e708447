"""The results of daily attempts: votes, streaks, and the text to share."""

from collections.abc import Mapping
from datetime import date

from ai.words.daily.poll import CARDS_PER_DAY, PLAYER_ANSWER_INDEX, VOTER_COUNT, Poll
from engine.text import format_count
from tui.controllers.daily.calendar import format_day
from tui.storage.progress import DailyAttempt

MAX_VOTES = VOTER_COUNT * CARDS_PER_DAY


def count_votes(attempt: DailyAttempt) -> int:
    """Return the total votes for the player's answers in `attempt`."""
    return sum(poll.count_votes(PLAYER_ANSWER_INDEX) for poll in attempt.polls)


def format_score(attempt: DailyAttempt) -> str:
    """Return the score of `attempt` as "N of M votes"."""
    return f"{count_votes(attempt)} of {MAX_VOTES} votes"


def format_outcome(poll: Poll) -> str:
    """Return "won" or "tied" for the player's answer in `poll`, or "" if it lost."""
    return "" if not poll.is_won else "won" if len(poll.winner_indices) == 1 else "tied"


def compute_streak(day: date, attempts: Mapping[date, DailyAttempt]) -> int:
    """Return the number of consecutive days completed on time, up to `day`, or up to the day before
    if `day` is not one.
    """
    streak_days, last_day = _get_streak_days(attempts), day.toordinal()
    return _count_consecutive_days(
        last_day if last_day in streak_days else last_day - 1, streak_days
    )


def compute_best_streak(attempts: Mapping[date, DailyAttempt]) -> int:
    """Return the highest number of consecutive days completed on time."""
    streak_days = _get_streak_days(attempts)
    return max(
        (
            _count_consecutive_days(day, streak_days)
            for day in streak_days
            if day + 1 not in streak_days
        ),
        default=0,
    )


def format_menu_description(day: date, attempts: Mapping[date, DailyAttempt]) -> str:
    """Return the menu's description of the daily, which depends on the progress on `day` and the
    streak.
    """
    attempt, streak = attempts.get(day, DailyAttempt()), compute_streak(day, attempts)
    if attempt.is_fully_answered:
        return f"Played today: {format_score(attempt)}. New cards come at midnight."
    if attempt.cards:
        return "Finish today's three cards."
    if streak:
        return f"Today's three cards are waiting. Your streak is {format_count(streak, 'day')}."
    return "Three cards a day, the same for everyone."


def format_share_text(day: date, attempt: DailyAttempt, streak: int, is_practice: bool) -> str:
    """Return a multi-line summary of `attempt` to share. It reveals no card, rack or answer."""
    title_suffix = " (practice)" if is_practice else "" if attempt.on_time else " (played late)"
    lines = [f"Stinker daily, {format_day(day)}{title_suffix}"]
    for poll in attempt.polls:
        vote_dots = ("●" * poll.count_votes(PLAYER_ANSWER_INDEX)).ljust(VOTER_COUNT, "○")
        lines.append(f"{vote_dots} {format_outcome(poll)}".rstrip())
    streak_suffix = f", streak {streak}" if attempt.on_time and not is_practice else ""
    return "\n".join([*lines, format_score(attempt) + streak_suffix])


def _get_streak_days(attempts: Mapping[date, DailyAttempt]) -> set[int]:
    """Return the ordinals of the days whose attempts were completed on time."""
    return {
        day.toordinal()
        for day, attempt in attempts.items()
        if attempt.on_time and attempt.is_fully_answered
    }


def _count_consecutive_days(last_day: int, streak_days: set[int]) -> int:
    """Return the length of the run of consecutive ordinals in `streak_days` that ends at
    `last_day`.
    """
    return next(
        length for length in range(len(streak_days) + 1) if last_day - length not in streak_days
    )
