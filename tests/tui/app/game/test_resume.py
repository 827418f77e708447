"""Leaving a game and resuming it, and branching from a replay."""

from engine.events import DraftChanged, Player
from engine.words.state import Phase
from replays.locks import is_being_played
from replays.reader import read_replay
from replays.replay import Replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app


def get_only_replay_path(home):
    (path,) = (home / "replays").iterdir()
    return path


async def test_continue_restores_saved_game_screen(data_directory):
    async with run_local_app(create_dice_launcher(seed=77, motion=False)) as terminal:
        await terminal.press_keys("enter", "enter")
        text_before_exit = terminal.text
    async with run_local_app() as terminal:
        assert "Your game of You Little Stinker is waiting" in terminal.text
        await terminal.press_keys("c")
        assert terminal.text == text_before_exit
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("enter")
        await terminal.press_keys("m")
        assert "is waiting" not in terminal.text
    assert read_replay(get_only_replay_path(data_directory)).states[-1].is_over


async def test_resumed_race_restores_draft_and_clock(data_directory):
    (data_directory / "cards").mkdir(parents=True)
    (data_directory / "cards" / "three-cards.toml").write_text(
        (FIXTURE_DIRECTORY / "three-cards.toml").read_text()
    )
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.advance_time(40)
        await terminal.type_text("wet")
        await terminal.advance_time(1)
        last_event_ms, tray = terminal.table.log[-1].time_ms, terminal.lines[10:15]
        await terminal.press_keys("escape", "m")
        assert not is_being_played(get_only_replay_path(data_directory))
        await terminal.press_keys("c")
        assert (terminal.table.now_ms, terminal.lines[10:15]) == (last_event_ms, tray)
        await terminal.press_keys("enter")
        assert terminal.state.find_yelled_answer(0).text == "WET"


async def test_game_locked_by_another_app_is_not_offered_or_resumable(data_directory):
    async with run_local_app(create_dice_launcher()), run_local_app() as terminal:
        assert "is waiting" not in terminal.text
        terminal.app.resume_saved_game(get_only_replay_path(data_directory))
        await terminal.wait_until_idle()
        assert "being played" in terminal.text


async def test_bots_substitute_for_other_humans_in_resumed_words_game(data_directory):
    lines = (FIXTURE_DIRECTORY / "words-3.jsonl").read_text().splitlines(keepends=True)
    (data_directory / "replays").mkdir(parents=True)
    (data_directory / "replays" / "ours.jsonl").write_text("".join(lines[:3]))
    async with run_local_app() as terminal:
        await terminal.press_keys("c", "a", "enter")
        await terminal.wait_until(lambda: terminal.state.phase is Phase.READING)
        assert terminal.state.substituted_seats == {1, 2}
    assert read_replay(get_only_replay_path(data_directory)).failure is None


async def test_branching_from_replay_creates_new_file(data_directory):
    replay = read_replay(FIXTURE_DIRECTORY / "dice-3.jsonl")
    async with run_local_app(lambda app: app.show_replay(replay)) as terminal:
        terminal.app.play_from_replay(replay, len(replay.entries) - 1, 0)
        await terminal.wait_until_idle()
        assert "The game is over here." in terminal.text
        terminal.app.play_from_replay(replay, 3, 1)
        await terminal.wait_until_idle()
        assert (terminal.state.cards, terminal.state.players[1]) == ((2, 7, 7), Player("Ada"))
    assert read_replay(get_only_replay_path(data_directory)).entries[1:] == replay.entries[1:4]


async def test_quitting_saves_latest_draft(data_directory):
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.type_text("wet")
    drafts = [
        e
        for e in read_replay(get_only_replay_path(data_directory)).entries
        if isinstance(e.event, DraftChanged)
    ]
    assert [(entry.time_ms, entry.event.answer) for entry in drafts] == [(0, "W"), (550, "WET")]


async def test_branching_into_bots_seat_keeps_player_name():
    async with run_local_app(create_dice_launcher()) as terminal:
        terminal.app.play_from_replay(Replay(terminal.table.header), 0, 2)
        await terminal.wait_until_idle()
        assert [player for player in terminal.state.players if player.name == "Ada"] == [
            Player("Ada")
        ]
        assert terminal.table.human_seats == [2]
