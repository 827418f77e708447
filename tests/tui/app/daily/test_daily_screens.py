"""The daily's screens and the statistics screen."""

from datetime import timedelta

import pytest

from tests.support.daily import build_poll, play_daily, set_time
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT, write_replay_file
from tests.support.server import connect_user, create_progress, run_remote_app
from tests.support.terminal import run_local_app
from tests.tui.app.test_small_screens import assert_nothing_truncated
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.controllers.daily.calendar import get_today
from tui.storage.progress import DrillTotals

SLOW_SIZES = [pytest.param(size, marks=pytest.mark.slow) for size in ((40, 31), (84, 16), (80, 24))]
parametrize_sizes = pytest.mark.parametrize(
    "size", [(40, 18), *SLOW_SIZES], ids=lambda size: "{}x{}".format(*size)
)


@pytest.fixture(autouse=True)
def fixed_date_and_votes(monkeypatch):
    set_time(monkeypatch)
    monkeypatch.setattr("tui.app.daily.screen.preload_word_bots", lambda: None)
    monkeypatch.setattr(
        "tui.app.daily.screen._compute_poll", lambda day, index, answer: build_poll(4 - 2 * index)
    )


@pytest.fixture
def assert_screen(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "daily" / "{}x{}".format(*size)

    def assert_named_screen(terminal, name):
        assert_nothing_truncated(terminal)
        if size in ((40, 18), (80, 24)):
            snapshot.assert_match(terminal.text, f"{name}.txt")
        for widget in (
            candidate
            for candidate in terminal.app.screen.query(CanvasWidget)
            if candidate.content is not None
        ):
            for width, height in ((1, 1), (11, 3), (250, 2), (20, 45)):
                widget.paint_content(Canvas(width, height), widget.content)

    return assert_named_screen


@parametrize_sizes
async def test_daily_attempt_runs_from_menu_to_copyable_result(assert_screen, size):
    async with run_local_app(size=size) as terminal:
        await terminal.press_keys("d")
        await terminal.press_keys("enter", *"mud", "enter")
        assert "votes for" not in terminal.text
        await terminal.advance_time(4)
        assert_screen(terminal, "voting")
        await terminal.press_keys("escape", "d")  # reopening the daily resumes at the second card
        for _ in range(2):
            await terminal.press_keys(*"tea", "enter")
            await terminal.press_keys("enter")
            assert_nothing_truncated(terminal)
            await terminal.press_keys("enter")
        assert_screen(terminal, "result")
        await terminal.press_keys("enter")
        assert "6 of 18 votes, streak 1" in terminal.app.clipboard
        await terminal.press_keys("escape", "escape")
        assert "Played today" in terminal.text
        await terminal.press_keys("d", "p")
        assert "PRACTICE" in terminal.text


@parametrize_sizes
async def test_remote_user_can_laugh_at_another_users_public_answer(
    assert_screen, size, room_service
):
    play_daily(
        create_progress(room_service, connect_user(room_service, "[b]Ben")),
        "IS IT A VERY FLAT ROCK?",
        "B",
        "C",
    )
    play_daily(create_progress(room_service, ada := connect_user(room_service, "Ada")), votes=2)
    async with run_remote_app(room_service, ada, size) as terminal:
        await terminal.press_keys("d")
        await terminal.press_keys("enter", "enter")
        assert_screen(terminal, "gallery")
        assert ("[b]Ben" in terminal.text, "ha ×1" in terminal.text, terminal.app.url_path) == (
            True,
            True,
            "/daily",
        )


async def test_corrupt_progress_file_is_reported_and_left_unchanged(data_directory):
    data_directory.mkdir()
    (data_directory / "progress.json").write_text("junk")
    async with run_local_app(lambda app: app.show_daily()) as terminal:
        await terminal.press_keys(*"mud", "enter")
        assert "progress.json cannot be" in terminal.text
        assert (data_directory / "progress.json").read_text() == "junk"


@parametrize_sizes
async def test_statistics_screen_has_a_page_for_each_activity(
    assert_screen, size, data_directory, open_repositories
):
    for day in range(1, 5):
        write_replay_file(
            data_directory / "replays",
            day,
            DICE_REPLAY_TEXT,
            "Ada Pip:easy Ben" if day % 3 else "Pip:easy Hoot:hard Ada",
        )
        write_replay_file(
            data_directory / "replays",
            10 + day,
            WORDS_REPLAY_TEXT,
            "Ada Pip:easy Ben" if day < 3 else "Pip:easy Ada Ben",
        )
    play_daily(progress := open_repositories().progress)
    progress.add_drill_totals(get_today(), DrillTotals(4, 2, 8200, 5, 3))
    progress.add_drill_totals(get_today() - timedelta(days=1), DrillTotals(2, 1, 9900, 4, 1))
    async with run_local_app(lambda app: app.show_statistics(), size) as terminal:
        for page in ("stinker", "dice", "daily", "drills", "friends"):
            assert_screen(terminal, f"record-{page}")
            await terminal.press_keys("right")


async def test_empty_statistics_page_offers_to_start_a_game():
    async with run_local_app(lambda app: app.show_statistics()) as terminal:
        assert "Play a game" in terminal.text
        await terminal.click_text("Daily")
        assert "Start a streak" in terminal.text
        await terminal.press_keys("enter")
        assert "Card 1 of 3" in terminal.text


async def test_respelling_is_shown_before_daily_answer_is_submitted():
    async with run_local_app() as terminal:
        await terminal.press_keys("d")
        terminal.app.screen.handle_key_press("paste", "mud and 49")
        await terminal.press_keys(*" 6", "enter")
        await terminal.advance_time(1)
        respelling = terminal.app.screen.editor.tray.line.text
        assert "That fits" in terminal.text
        assert not terminal.app.services.progress.get_daily_attempts()
        await terminal.press_keys("enter")
        assert (
            terminal.app.services.progress.get_daily_attempts()[get_today()].cards[0].answer
            == respelling
            != "MUD AND 49 6"
        )


async def test_result_does_not_truncate_card_and_single_day_has_no_chart():
    async with run_local_app() as terminal:
        for index in range(3):
            await terminal.press_keys(*["d"] * (not index), *"tea", "enter")
            await terminal.press_keys("enter")
            await terminal.press_keys("enter")
        assert "…" not in terminal.text
        assert "crowd?" in terminal.text
        await terminal.press_keys("escape", "y", "3")
        assert "That is a start!" in terminal.text
        assert "Votes a day" not in terminal.text
