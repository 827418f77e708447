"""Starring, the joke book and copying, in the local app."""

from engine.words.events import AnswerRead
from replays.export import format_round_or_turn
from replays.reader import read_replay
from replays.summary import EXAMPLES_DIRECTORY
from tests.support.house_rule_games import play_until
from tests.support.replays import find_event_indexes, load_fixture_replay
from tests.support.terminal import create_words_launcher, run_local_app
from tui.app.library.joke_book import JokeBookScreen
from tui.storage.paths import get_data_directory


def create_viewer_launcher(replay, event_index):
    return lambda app: app.show_replay(replay, event_index)


async def test_answer_starred_in_viewer_opens_at_its_event():
    replay = read_replay(EXAMPLES_DIRECTORY / "1-words.jsonl")
    event_index = find_event_indexes(replay, AnswerRead)[4]
    async with run_local_app(create_viewer_launcher(replay, event_index)) as terminal:
        await terminal.press_keys("s", "enter", "escape", "home")
        (joke,) = terminal.app.services.joke_book.list_jokes()
        assert joke.answer == replay.states[event_index].read[-1].text
        terminal.app.show_library()
        await terminal.wait_until_idle()
        await terminal.press_keys("f3")
        assert joke.prompt in terminal.text
        await terminal.press_keys("enter")
        assert terminal.app.screen.playhead.index == event_index


async def test_joke_without_replay_is_listed_and_can_be_unstarred_by_mouse():
    replay = load_fixture_replay("words")
    async with run_local_app(
        create_viewer_launcher(replay, len(replay.entries) - 1), size=(40, 31)
    ) as terminal:
        await terminal.press_keys("s", "enter")
        terminal.app.replace_all_screens(JokeBookScreen())
        await terminal.wait_until_idle()
        assert "not in the library" in " ".join(terminal.text.split())
        await terminal.click_text("unstar")
        assert terminal.app.services.joke_book.list_jokes() == []
        await terminal.click_text("star again")
        assert len(terminal.app.services.joke_book.list_jokes()) == 1


async def test_in_game_f4_copies_round_and_f3_stars_answer():
    async with run_local_app(create_words_launcher(rounds=2, motion=False)) as terminal:
        table = terminal.table
        play_until(table, terminal.clock, lambda: table.state.results)
        await terminal.wait_until_idle()
        (result,) = table.state.results
        await terminal.press_keys("f4")
        assert terminal.app.clipboard.startswith(f"Round 1 of 2: {result.prompt}\n")
        assert all(
            a.text in terminal.text and a.text in terminal.app.clipboard for a in result.answers
        )
        await terminal.press_keys("enter", "f3", "enter")
        assert terminal.table is table
        assert [joke.won for joke in terminal.app.services.joke_book.list_jokes()] == [True]


async def test_viewer_copies_dice_turn_to_clipboard():
    replay = load_fixture_replay("dice")
    async with run_local_app(create_viewer_launcher(replay, 0)) as terminal:
        await terminal.press_keys("down", "down", "c")
        assert terminal.app.clipboard.splitlines() == format_round_or_turn(replay, 2)


async def test_corrupt_joke_book_is_reported_and_left_unchanged():
    get_data_directory().mkdir(parents=True, exist_ok=True)
    (get_data_directory() / "jokes.json").write_text("{")
    async with run_local_app(create_viewer_launcher(load_fixture_replay("words"), 0)) as terminal:
        await terminal.press_keys("s", "enter")
        assert "jokes.json cannot be read" in terminal.text
    assert (get_data_directory() / "jokes.json").read_text() == "{"
