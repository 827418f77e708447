"""The daily's dates, in the time zone of the machine that runs the game."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from engine.errors import SetupError
from engine.text import collapse_whitespace
from tui.storage.progress import DailyAttempt

GRACE_PERIOD = timedelta(hours=2)  # after midnight, to finish an attempt that began before it


def get_now() -> datetime:
    """Return the current time in the local time zone."""
    return datetime.now().astimezone()


def get_today() -> date:
    return get_now().date()


def is_day_open(day: date) -> bool:
    """Return whether an attempt that began on `day` can still extend a streak."""
    return day >= (get_now() - GRACE_PERIOD).date()


def get_day_to_play(attempts: Mapping[date, DailyAttempt]) -> date:
    """Return today, or yesterday if its on-time attempt is unfinished and `GRACE_PERIOD` has not
    expired.
    """
    day = (get_now() - GRACE_PERIOD).date()
    attempt = attempts.get(day)
    return day if attempt and attempt.on_time and not attempt.is_fully_answered else get_today()


def parse_day(text: str | None) -> date:
    """Parse a YYYY-MM-DD date; None gives today.

    Raise `SetupError` if it is invalid or in the future.
    """
    if text is None:
        return get_today()
    if not (parts := re.fullmatch(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", text.strip())):
        raise SetupError(f"Write the date as YYYY-MM-DD, such as {get_today()}.")
    try:
        day = date(*map(int, parts.groups()))
    except ValueError:
        raise SetupError(f"There is no such day as {collapse_whitespace(text)}.") from None
    if day > get_today():
        raise SetupError(f"{day} has not come yet. Today is {get_today()}.")
    return day


def format_day(day: date) -> str:
    """Format `day` like "5 Mar 2025"."""
    return f"{day.day} {day:%b} {day.year}"


def build_daily_json(day: date) -> dict[str, object]:
    """Return the date, prompts and racks of `day`'s daily as JSON data. The first call is slow."""
    from ai.words.daily.deal import deal_daily_hands

    cards = [{"prompt": hand.card.prompt, "rack": hand.rack} for hand in deal_daily_hands(day)]
    return {"date": day.isoformat(), "cards": cards}
