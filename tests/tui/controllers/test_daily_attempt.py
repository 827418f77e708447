"""Daily attempts, streaks, and their storage."""

import shutil
from datetime import date, timedelta

import pytest

from tests.support.daily import DAY, build_poll, play_daily, set_time
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import simulate_full_disk
from tests.support.terminal import run_local_app
from tui.controllers.daily import results
from tui.controllers.daily.attempt import DailySession
from tui.storage.progress import DrillTotals


@pytest.fixture
def progress_path(data_directory):
    return data_directory / "progress.json"


@pytest.fixture
def progress(open_repositories, monkeypatch):
    set_time(monkeypatch)
    return open_repositories().progress


def get_answers(session):
    return [card.answer for card in session.attempt.cards]


def test_answer_is_saved_when_player_leaves_before_votes(open_repositories, progress):
    play_daily(progress, "ONE").submit_answer(1, "TWO")
    new_session = DailySession(open_repositories().progress)
    assert (get_answers(new_session), new_session.first_unpolled_index) == (["ONE", "TWO"], 1)
    assert not new_session.submit_answer(1, "BETTER")


def test_second_session_cannot_answer_same_card_again(open_repositories, progress):
    first, second = DailySession(progress), DailySession(open_repositories().progress)
    assert (first.submit_answer(0, "ONE"), second.submit_answer(0, "BETTER")) == (True, False)
    assert get_answers(second) == ["ONE"]


def test_practice_is_labeled_and_not_saved(progress):
    play_daily(progress, votes=1)
    before, new_session = progress.database.to_bytes(), DailySession(progress, is_practice=True)
    for index in range(3):
        new_session.submit_answer(index, "BETTER")
        new_session.record_poll(index, build_poll(6))
    lines = results.format_share_text(DAY, new_session.attempt, 1, is_practice=True).splitlines()
    assert (lines[0], lines[-1]) == ("Stinker daily, 31 Dec 2026 (practice)", "18 of 18 votes")
    assert progress.database.to_bytes() == before


def test_share_text_contains_votes_and_no_answers(progress):
    for votes in (4, 3, 0):
        session = play_daily(progress, "SECRET", votes=votes)
    assert results.format_share_text(DAY, session.attempt, 2, is_practice=False) == (
        "Stinker daily, 31 Dec 2026\n●●●●○○ won\n●●●○○○ won\n○○○○○○\n7 of 18 votes, streak 2"
    )


def test_missed_day_ends_streak_and_late_attempt_does_not_restore_it(progress, monkeypatch):
    for day in (25, 26, 27, 29, 30):
        set_time(monkeypatch, f"2026-12-{day} 09:00")
        play_daily(progress)
    set_time(monkeypatch)
    late_session = play_daily(progress, day=date(2026, 12, 28))
    assert "(played late)" in results.format_share_text(
        late_session.day, late_session.attempt, 0, is_practice=False
    )
    attempts = progress.get_daily_attempts()
    assert (results.compute_streak(DAY, attempts), results.compute_best_streak(attempts)) == (2, 3)
    assert "Your streak is 2 days" in results.format_menu_description(DAY, attempts)
    assert results.compute_streak(DAY + timedelta(1), attempts) == 0


@pytest.mark.parametrize(("time", "streak"), [("00:05", 1), ("02:01", 0)])
def test_attempt_can_finish_within_grace_period_after_midnight(progress, monkeypatch, time, streak):
    set_time(monkeypatch, "2026-12-30 23:59")
    play_daily(progress, "ONE")
    set_time(monkeypatch, f"2026-12-31 {time}")
    assert (DailySession(progress).day == date(2026, 12, 30)) is bool(streak)
    play_daily(progress, "TWO", "THREE", day=date(2026, 12, 30))
    assert (
        results.compute_streak(DAY, progress.get_daily_attempts()),
        DailySession(progress).day,
    ) == (streak, DAY)


def test_previous_day_started_after_midnight_is_late(progress, monkeypatch):
    set_time(monkeypatch, "2026-12-31 00:05")
    assert not play_daily(progress, day=date(2026, 12, 30)).attempt.on_time


def test_version_1_progress_file_loads_completely(progress_path, progress):
    shutil.copy(FIXTURE_DIRECTORY / "version-1" / "progress.json", progress_path)
    progress.add_drill_totals(DAY, DrillTotals(cards=1, rated=1, best_ms=9000))
    assert progress.get_drill_totals() == {DAY: DrillTotals(5, 3, 8200, 5, 3)}
    assert get_answers(loaded_session := DailySession(progress)) == [
        "DOES MUD HELP?",
        "HE LOST HIS BOTTLE",
        "HIM",
    ]
    assert (results.count_votes(loaded_session.attempt), loaded_session.attempt.on_time) == (
        9,
        True,
    )


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"{}",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"version": 2}',
        b'{"version": 1, "daily": {"soon": {}}}',
        (FIXTURE_DIRECTORY / "version-1" / "progress.json")
        .read_bytes()
        .replace(b'"pick":2', b'"pick":7'),
    ],
    ids=lambda data: repr(data[:20]),
)
def test_corrupt_progress_file_is_reported_and_left_unchanged(progress_path, progress, data):
    progress_path.write_bytes(data)
    assert play_daily(progress).is_over
    assert (
        "progress.json cannot be read" in progress.error_message,
        progress_path.read_bytes(),
    ) == (True, data)


def test_full_disk_preserves_stored_attempt_and_attempt_still_completes(
    open_repositories, progress
):
    play_daily(progress, "ONE")
    with simulate_full_disk():
        assert play_daily(progress, "TWO", "THREE").is_over
    assert "cannot be saved" in progress.error_message
    assert get_answers(DailySession(open_repositories().progress)) == ["ONE"]


def test_unsaved_progress_is_saved_once_a_damaged_file_is_removed(
    progress_path, open_repositories, progress
):
    progress_path.write_text("{")
    play_daily(progress, "ONE")
    progress.add_drill_totals(DAY, DrillTotals(cards=1))
    progress_path.unlink()
    assert (get_answers(DailySession(progress)), progress.error_message) == (["ONE"], "")
    assert get_answers(DailySession(open_repositories().progress)) == ["ONE"]
    assert open_repositories().progress.get_drill_totals() == {DAY: DrillTotals(cards=1)}


def test_unsaved_progress_is_merged_with_another_windows_when_disk_space_returns(
    open_repositories, progress
):
    with simulate_full_disk():
        play_daily(progress, "UNSAVED")
        progress.add_drill_totals(DAY, DrillTotals(cards=1))
    play_daily(other := open_repositories().progress, "ONE", "TWO")
    other.add_drill_totals(DAY, DrillTotals(cards=2))
    progress.add_drill_totals(DAY, DrillTotals(cards=4))
    assert (get_answers(DailySession(other)), progress.error_message) == (["ONE", "TWO"], "")
    assert other.get_drill_totals() == progress.get_drill_totals() == {DAY: DrillTotals(cards=7)}


async def test_unsaved_progress_is_saved_when_the_app_exits(open_repositories, monkeypatch):
    set_time(monkeypatch)
    async with run_local_app() as t:
        with simulate_full_disk():
            play_daily(t.app.services.progress, "ONE")
    assert get_answers(DailySession(open_repositories().progress)) == ["ONE"]
