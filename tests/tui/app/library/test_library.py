"""The library, statistics and leaderboard screens."""

import asyncio
import threading

import pytest

from engine.words.events import RoundWon
from replays import catalog as catalog_module
from replays.locks import WriteLock
from replays.summary import EXAMPLES_DIRECTORY
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import (
    DICE_REPLAY_TEXT,
    WORDS_REPLAY_TEXT,
    set_server_user,
    write_replay_file,
    write_server_replay_file,
)
from tests.support.terminal import TERMINAL_SIZES, run_local_app
from tui.app.library.statistics import LeaderboardScreen
from tui.app.stinker_app import StinkerApp


@pytest.fixture
def replay_directory(data_directory):
    return data_directory / "replays"


@pytest.fixture
def opened_replays(monkeypatch):
    """The id of each game that is opened in the viewer, with the event that it opens at."""
    opened = []
    monkeypatch.setattr(
        StinkerApp,
        "show_replay",
        lambda _, replay, entry_index=0: opened.append(
            (replay.header.id, replay.entries[entry_index].event)
        ),
    )
    return opened


@pytest.fixture
def saved_games(replay_directory):
    write_replay_file(replay_directory, 1, DICE_REPLAY_TEXT, "Ada Pip:easy Hoot:hard")
    write_replay_file(
        replay_directory,
        2,
        WORDS_REPLAY_TEXT.replace('"points":11', '"points":99'),
        "Ada Pip:easy Whiff:easy",
    )
    write_replay_file(replay_directory, 3, DICE_REPLAY_TEXT, "Pip:easy Hoot:hard Ada")
    write_replay_file(replay_directory, 4, DICE_REPLAY_TEXT, "Ada Ben Pip:easy", lines=9)
    write_server_replay_file(replay_directory, 5, "b", "z", "a", seats="Ben 小明 Ada")
    write_server_replay_file(
        replay_directory, 6, "b", None, "z", seats="Ben Pip:easy 小明", private=True
    )
    write_replay_file(replay_directory, 7, WORDS_REPLAY_TEXT, "Duchess:medium Ada Pip:easy")


def open_library(app):
    app.show_library()


def create_user_launcher(user_id, launcher=open_library):
    """Return a callback that sets the app's user to `user_id`, and then calls `launcher`."""

    def launch_as_user(app):
        set_server_user(app.services, user_id)
        launcher(app)

    return launch_as_user


def open_leaderboard(app):
    app.push_screen(LeaderboardScreen())


def open_rivals_page(app):
    app.show_statistics()
    app.screen._select_page(-1)


def get_selected_row(terminal):
    return next(line for line in terminal.lines if "│▌" in line)


async def wait_for_text(terminal, text):
    async with asyncio.timeout(20):
        while text not in terminal.text:
            await terminal.pilot.pause()


@pytest.mark.parametrize("size", TERMINAL_SIZES, ids=lambda size: "{}x{}".format(*size))
async def test_library_statistics_and_leaderboard_match_snapshots(size, saved_games, snapshot):
    snapshot.snapshot_dir = (
        FIXTURE_DIRECTORY.parent / "snapshots" / "library" / "{}x{}".format(*size)
    )
    async with run_local_app(open_library, size) as terminal:
        snapshot.assert_match(terminal.text, "library.txt")
        await terminal.press_keys("f2")
        snapshot.assert_match(terminal.text, "record.txt")
        create_user_launcher("a", open_leaderboard)(terminal.app)
        await wait_for_text(terminal, "You are number")
        snapshot.assert_match(terminal.text, "leaderboard.txt")


async def test_first_run_lists_examples_that_can_be_viewed_but_not_deleted():
    async with run_local_app(open_library) as terminal:
        assert "0 games and 4 examples" in terminal.lines[0]
        await terminal.press_keys("delete", "y", "escape", "enter")
        assert type(terminal.app.screen).__name__ == "ReplayScreen"
    assert len(list(EXAMPLES_DIRECTORY.iterdir())) == 4


async def test_typing_filters_games_and_escape_clears_search_first(saved_games, opened_replays):
    async with run_local_app(open_library) as terminal:
        await terminal.press_keys(*"/won by ADA ben", "enter")
        assert ("1 game found" in terminal.lines[0], opened_replays[0][0]) == (True, "g5")
        await terminal.type_text("[b]%")
        assert "No game matches" in terminal.text
        assert "ben[b]%_" in terminal.text
        await terminal.press_keys("escape")
        assert "7 games and 4 examples" in terminal.lines[0]


async def test_delete_requires_confirmation_with_y(replay_directory):
    write_replay_file(replay_directory, 1)
    path = write_replay_file(replay_directory, 2)
    async with run_local_app(open_library) as terminal:
        for answer in ("enter", "n", "escape"):
            await terminal.press_keys("delete")
            assert "Delete this game for good?" in terminal.text
            await terminal.press_keys(answer)
            assert path.exists()
        await terminal.click_text("del delete")
        await terminal.click_text("y yes")
        assert (path.exists(), "1 Mar 2026" in get_selected_row(terminal)) == (False, True)


async def test_game_in_progress_cannot_be_deleted(replay_directory):
    lock = WriteLock(path := write_replay_file(replay_directory, 1, lines=9))
    async with run_local_app(open_library) as terminal:
        await terminal.press_keys("delete", "y")
        assert path.exists()
        assert any(
            "being played" in notification.message for notification in terminal.app._notifications
        )
    lock.release()


async def test_only_local_unfinished_game_can_be_resumed(replay_directory):
    write_replay_file(replay_directory, 1, DICE_REPLAY_TEXT, "Ada Ben Cy", lines=4)
    write_server_replay_file(replay_directory, 2, lines=4)
    async with run_local_app(open_library) as terminal:
        assert "resume" not in terminal.text
        await terminal.press_keys("down")
        assert "enter watch" in terminal.text
        await terminal.click_text("^r resume")
        assert (terminal.table.header.id, len(terminal.table.log)) == ("g1", 4)


async def test_corrupt_replay_shows_error_and_can_still_be_opened(saved_games, opened_replays):
    async with run_local_app(open_library) as terminal:
        await terminal.click_text("damaged")
        assert "line 11: By the rules, `points` of round_won is 11 here." in terminal.text
        await terminal.click_text("2 Mar 2026")
        assert opened_replays[0][0] == "g2"


async def test_missing_file_is_removed_from_list_with_warning(replay_directory, opened_replays):
    path = write_replay_file(replay_directory, 1)
    async with run_local_app(open_library) as terminal:
        path.unlink()
        await terminal.press_keys("enter")
        assert (opened_replays, "0 games" in terminal.lines[0]) == ([], True)
        assert any(
            "cannot be opened" in notification.message
            for notification in terminal.app._notifications
        )


async def test_long_list_fetches_rows_on_scroll(replay_directory, opened_replays):
    for day in range(1, 301):
        write_replay_file(replay_directory, day, lines=1)
    async with run_local_app(open_library) as terminal:
        await terminal.press_keys("end", *["up"] * 4, "enter", "home", "pagedown", "enter")
        assert [game_id for game_id, _ in opened_replays] == ["g1", "g291"]
        await terminal.pilot.click(offset=(78, 9))  # halfway down the scroll bar
        await wait_for_text(terminal, " 152 of 304 ")
        await terminal.wait_until_idle()
        assert "27 Jul 2026" in get_selected_row(terminal)


async def test_library_opens_from_index_and_shows_progress_while_indexing(
    replay_directory, monkeypatch
):
    write_replay_file(replay_directory, 1, lines=1)
    write_replay_file(replay_directory, 2, lines=1)
    semaphore, original_read_replay = threading.Semaphore(0), catalog_module.read_replay

    def read_after_release(path):
        assert path.parent != replay_directory or semaphore.acquire(timeout=20)
        return original_read_replay(path)

    async with run_local_app() as terminal:
        terminal.app.services.replay_catalog.refresh_index()
        for day in range(3, 33):
            write_replay_file(replay_directory, day, lines=1)
        monkeypatch.setattr(catalog_module, "read_replay", read_after_release)
        terminal.app.show_library()
        await wait_for_text(terminal, " 0 of 30")
        await terminal.pilot.press("down")
        assert "1 Mar 2026" in get_selected_row(terminal)
        semaphore.release(25)
        await wait_for_text(terminal, "27 games")
        assert " 25 of 30" in terminal.text
        semaphore.release(5)
        await wait_for_text(terminal, "32 games")
        await terminal.wait_until_idle()
        assert ("1 Mar 2026" in get_selected_row(terminal), "Reading" in terminal.text) == (
            True,
            False,
        )


async def test_remote_user_can_only_view_and_download_accessible_games(
    saved_games, replay_directory
):
    write_server_replay_file(replay_directory, 8, "b", None, "z", seats="Ben Pip:easy 小明")
    async with run_local_app(create_user_launcher("a")) as terminal:
        assert "2 games and 4 examples" in terminal.lines[0]
        assert "replay g8 > game.jsonl" in terminal.text
        assert not any(word in terminal.text for word in ("delete", "resume", "-game.jsonl"))
        await terminal.press_keys("delete", "y", "backspace", "tab")
        assert ("1 game of yours" in terminal.lines[0], "replay g5" in terminal.text) == (
            True,
            True,
        )
    assert len(list(replay_directory.iterdir())) == 8


async def test_hall_of_fame_opens_replay_at_winning_event(saved_games, opened_replays):
    async with run_local_app(lambda app: app.show_statistics()) as terminal:
        await terminal.press_keys("down", "enter")
        game_id, event = opened_replays[0]
        assert (game_id, event) == ("g7", RoundWon(1, 10, event.remark))


@pytest.mark.parametrize("launcher", [open_library, open_leaderboard, open_rivals_page])
async def test_markup_and_control_characters_are_inert_at_any_size(replay_directory, launcher):
    seats = f"[b]{'W' * 900}:{'x' * 900} \x1b[2J[/] :easy"
    for day, text in enumerate(
        [DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT.replace("A bad", "小" * 900)], start=1
    ):
        write_server_replay_file(
            replay_directory, day, None, "a", text=text, seats=seats, game_id="\x07" + "9" * 900
        )
    async with run_local_app(create_user_launcher("a", launcher)) as terminal:
        for size in [(1, 1), (20, 6), (200, 9), (30, 70), (300, 90), (80, 24)]:
            await terminal.pilot.resize_terminal(*size)
            await terminal.wait_until_idle()
        assert "[/]" in terminal.text or "[b]WW" in terminal.text
        assert all(line.isprintable() for line in terminal.lines)


@pytest.mark.parametrize("size", [(80, 24), (131, 40), (132, 40)])
async def test_download_command_shows_full_game_id(replay_directory, size):
    write_server_replay_file(
        replay_directory, 8, "b", None, "z", seats="Ben Pip:easy 小明", game_id="0123456789abcdef"
    )
    async with run_local_app(create_user_launcher("a"), size) as terminal:
        assert "replay 0123456789abcdef > game.jsonl" in terminal.text
