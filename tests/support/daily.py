"""Builds attempts at the daily, on a date that the test chooses."""

from datetime import UTC, date, datetime

from ai.words.daily.poll import DailyVote, Poll, Rival
from tui.controllers.daily import calendar
from tui.controllers.daily.attempt import DailySession

DAY = date(2026, 12, 31)
CHARACTER_NAMES = ("Truffle", "Whiff", "Pip", "Hoot", "Duchess", "Gander")


def set_time(monkeypatch, timestamp="2026-12-31 12:00"):
    """Fix the daily's clock at `timestamp`, an ISO date and time in UTC."""
    monkeypatch.setattr(
        calendar, "get_now", lambda: datetime.fromisoformat(timestamp).replace(tzinfo=UTC)
    )


def build_poll(votes):
    """Return a poll in which the player's answer receives `votes` of the six votes."""
    rivals = Rival("Duchess", "A RIVAL"), Rival("Gander", "ANOTHER ONE, AND A LONG ONE AT THAT")
    picks = (
        0 if index < votes else 2 if name == "Duchess" else 1
        for index, name in enumerate(CHARACTER_NAMES)
    )
    character_votes = tuple(
        DailyVote(name, pick, "Quite.") for name, pick in zip(CHARACTER_NAMES, picks, strict=True)
    )
    return Poll(rivals, character_votes, "" if votes > 2 else "Yours: too obvious.")


def play_daily(progress, *answers, day=None, votes=4):
    """Submit `answers` (three by default), give each `votes` votes, and return the
    `DailySession`.
    """
    session = DailySession(progress, day)
    for answer in answers or ("ONE", "TWO", "THREE"):
        index = len(session.attempt.cards)
        session.submit_answer(index, answer)
        session.record_poll(index, build_poll(votes))
    return session
