"""Tests of the daily on a server: one attempt per user, and the feed of other users' answers."""

from contextlib import closing
from datetime import timedelta

import pytest

from engine.errors import Illegal
from tests.support.daily import DAY, play_daily, set_time
from tests.support.server import connect_user, create_progress, open_room_service
from tests.tui.storage.test_database import create_fixture_database
from tui.rooms import moderation
from tui.rooms.client_session import ClientSession
from tui.storage import daily_feed
from tui.storage.accounts import Accounts
from tui.storage.daily_feed import DailyAnswerFeed, hide_daily_answers
from tui.storage.database import Database
from tui.storage.progress import DrillTotals, ProgressRepository, prune_daily_rows


@pytest.fixture(autouse=True)
def fixed_time(monkeypatch):
    set_time(monkeypatch)


def connect_progress(room_service, name, **options):
    """Connect the user `name` and return their `ProgressRepository`."""
    return create_progress(room_service, connect_user(room_service, name, **options))


def complete_daily(room_service, name, answer="A JOKE", **options):
    """Connect the user `name`, answer all three cards, and return their `ProgressRepository`."""
    play_daily(progress := connect_progress(room_service, name, **options), answer, "TWO", "THREE")
    return progress


def list_feed(progress):
    """Return (name, answer, laugh count) for each visible answer to the first card."""
    return [
        (entry.name, entry.answer, entry.laughs)
        for entry in DailyAnswerFeed(progress).list_answers(DAY, 0)
    ]


def set_laugh_by_name(progress, name, laughing=True):
    (target,) = (
        entry for entry in DailyAnswerFeed(progress).list_answers(DAY, 0) if entry.name == name
    )
    DailyAnswerFeed(progress).set_laugh(DAY, 0, target.author_id, laughing)


def test_feed_is_available_only_after_finishing_that_day(room_service):
    ada, ben = complete_daily(room_service, "Ada"), connect_progress(room_service, "Ben")
    play_daily(ben, day=DAY - timedelta(1))
    play_daily(ben, "ONE", "TWO")
    assert list_feed(ada) == [("Ada", "A JOKE", 0)]
    for access_feed in (
        lambda: list_feed(ben),
        lambda: DailyAnswerFeed(ben).set_laugh(DAY, 0, "anyone", True),
    ):
        with pytest.raises(Illegal, match="three cards first"):
            access_feed()


def test_laugh_counts_once_and_progress_persists_across_restart():
    with open_room_service() as room_service:
        ada, _ = complete_daily(room_service, "Ada"), complete_daily(room_service, "Ben", "OH SHIT")
        set_laugh_by_name(ada, "Ben"), set_laugh_by_name(ada, "Ben")
        (
            ada.add_drill_totals(DAY, DrillTotals(puzzles=1)),
            ada.add_drill_totals(DAY, DrillTotals(puzzles=1, solved=1)),
        )
        with pytest.raises(Illegal, match="your own"):
            set_laugh_by_name(ada, "Ada")
    with open_room_service() as room_service:
        (name, answer, laughs), _ = list_feed(ada := connect_progress(room_service, "Ada"))
        assert (name, "SHIT" in answer, laughs) == ("Ben", False, 1)
        assert ada.get_drill_totals() == {DAY: DrillTotals(puzzles=2, solved=1)}
        set_laugh_by_name(ada, "Ben", laughing=False)
        assert [laughs for *_, laughs in list_feed(ada)] == [0, 0]


def test_returning_guest_continues_the_same_attempt(room_service):
    play_daily(
        create_progress(room_service, client := connect_user(room_service, "Gus", guest=True)),
        "ONE",
    )
    room_service.unregister_client(client)
    assert not connect_progress(room_service, "Gil", guest=True).get_daily_attempts()
    play_daily(gus := connect_progress(room_service, "Gus", guest=True), "TWO", "THREE")
    assert list_feed(gus) == [("Gus", "ONE", 0)]


def connect_guest(room_service):
    """Connect a guest with the login name "Gus", and return their client and progress."""
    client = connect_user(room_service, "Gus", guest=True)
    return client, create_progress(room_service, client)


def test_guests_with_one_login_name_and_address_have_separate_progress(room_service):
    (_, first), (_, second) = connect_guest(room_service), connect_guest(room_service)
    play_daily(first, "FIRST", "TWO", "THREE")
    first.add_drill_totals(DAY, DrillTotals(cards=1))
    assert (second.get_daily_attempts(), second.get_drill_totals()) == ({}, {})
    play_daily(second, "SECOND", "TWO", "THREE")
    set_laugh_by_name(second, "Gus")
    assert list_feed(first) == [("Gus", "FIRST", 1), ("Gus2", "SECOND", 0)]


def test_seat_code_returns_the_second_guest_to_their_own_attempt(room_service):
    guests = [connect_guest(room_service) for _ in range(2)]
    for (client, progress), answer in zip(guests, ("FIRST", "SECOND"), strict=True):
        play_daily(progress, answer)
        room_service.unregister_client(client)
    user = room_service.users.resolve_guest_code(guests[1][0].user.guest_code)
    progress = create_progress(room_service, ClientSession(user, "192.0.2.7"))
    assert progress.get_daily_attempts()[DAY].cards[0].answer == "SECOND"


def test_ranked_attempts_per_login_name_and_address_are_limited(room_service, monkeypatch):
    monkeypatch.setattr("tui.storage.progress.MAX_RANKED_GUESTS", 2)
    guests = [connect_guest(room_service) for _ in range(3)]
    for (_, progress), answer in zip(guests, "ABC", strict=True):
        play_daily(progress, answer, "TWO", "THREE")
    assert progress.get_daily_attempts()[DAY].cards[0].answer == "C"
    assert [answer for _, answer, _ in list_feed(progress)] == ["A", "B"]
    with pytest.raises(Illegal, match="Too many guests"):
        set_laugh_by_name(progress, "Gus")
    for client, _ in guests:
        room_service.unregister_client(client)
    for _ in range(2):
        assert connect_guest(room_service)[1].get_daily_attempts()[DAY].is_fully_answered


@pytest.mark.parametrize("guest", [False, True])
async def test_feed_reflects_renames_and_hides_banned_users(room_service, guest):
    ada, eve = (
        complete_daily(room_service, "Ada"),
        complete_daily(room_service, "Eve", guest=guest, address="192.0.2.7"),
    )
    set_laugh_by_name(eve, "Ada")
    await moderation.rename_user(room_service, "Eve", "Evie")
    assert (before := list_feed(ada)) == [("Ada", "A JOKE", 1), ("Evie", "A JOKE", 0)]
    moderation.ban_user(room_service, "Evie", None)
    assert list_feed(ada) == [("Ada", "A JOKE", 0)]
    moderation.unban_user(room_service, "Evie")
    assert list_feed(ada) == before


def test_feed_is_limited_to_top_newest_and_own_answers(room_service, monkeypatch):
    monkeypatch.setattr(daily_feed, "TOP_ANSWER_COUNT", 1)
    monkeypatch.setattr(daily_feed, "NEWEST_ANSWER_COUNT", 1)
    (
        complete_daily(room_service, "Ada"),
        (ben := complete_daily(room_service, "Ben")),
        (cy := complete_daily(room_service, "Cy")),
    )
    set_laugh_by_name(ben, "Cy")
    complete_daily(room_service, "Di"), complete_daily(room_service, "Ed")
    assert [name for name, *_ in list_feed(ben)] == ["Cy", "Ben", "Ed"]
    assert len(list_feed(cy)) == 2


def test_daily_rows_of_deleted_users_are_pruned(room_service):
    complete_daily(room_service, "Ada")
    set_laugh_by_name(complete_daily(room_service, "Ben"), "Ada")
    room_service.accounts.database.write(("DELETE FROM people", []))
    prune_daily_rows(room_service.accounts)
    for table in ("daily_tries", "daily_laughs"):
        assert not room_service.accounts.database.read(f"SELECT * FROM {table}").fetchall()


def test_version_4_and_its_backup_load_attempts_laughs_and_drills(tmp_path):
    with closing(Accounts(Database(create_fixture_database(tmp_path, 4)))) as accounts:
        (tmp_path / "backup.sqlite").write_bytes(accounts.database.to_bytes())
    with closing(Accounts(Database(tmp_path / "backup.sqlite"))) as accounts:
        ada = ProgressRepository(accounts, accounts.find_user("SHA256:ada"))
        assert list_feed(ada) == [("Ada", "DOES MUD HELP?", 1), ("Gus", "DOES MUD HELP?", 0)]
        assert ada.get_drill_totals() == {DAY: DrillTotals(4, 2, 8200, 5, 3)}


def test_operator_hides_daily_answers_and_the_attempt_is_kept(room_service):
    ada, eve = complete_daily(room_service, "Ada"), complete_daily(room_service, "Eve")
    set_laugh_by_name(ada, "Eve"), set_laugh_by_name(eve, "Ada")
    author = DailyAnswerFeed(ada).list_answers(DAY, 0)[1].author_id
    assert "off view" in hide_daily_answers(room_service.accounts, "EVE")
    assert list_feed(ada) == list_feed(eve) == [("Ada", "A JOKE", 1)]
    assert eve.get_daily_attempts()[DAY].is_fully_answered
    with pytest.raises(Illegal, match="no longer here"):
        DailyAnswerFeed(ada).set_laugh(DAY, 0, author, True)
    with pytest.raises(Illegal, match="Nobody called Eve"):
        hide_daily_answers(room_service.accounts, "Eve")
