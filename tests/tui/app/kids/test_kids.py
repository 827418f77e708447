"""The kids' mode of the dice game, in the full app."""

import re
from copy import replace

import pytest

from engine.dice.events import SHORT_FACES, Rolled
from engine.dice.state import DicePhase
from engine.dice.table import PAUSE_DURATIONS_MS
from replays.reader import read_replay
from tests.support.terminal import run_local_app
from tui.app.kids.rules_screen import PAGES
from tui.controllers.kids import create_kids_setup


def create_kids_launcher(human_count=1, bots=2, motion=True, seed=77):
    """Return a callback that starts a kids' game in the app that it is given."""
    return lambda app: app.start_new_game(
        replace(create_kids_setup(human_count, bots, motion), seed=seed)
    )


async def test_default_kids_setup_seats_two_humans_and_easy_bot_as_animals():
    async with run_local_app() as terminal:
        await terminal.press_keys("k", "enter")
        players = [(player.name, player.bot) for player in terminal.state.players]
        assert players == [("Elephant", None), ("Bunny", None), ("Frog", "easy")]


async def test_player_count_is_clamped_to_2_to_5_and_adjustable_by_mouse():
    async with run_local_app() as terminal:
        await terminal.press_keys("k", *["up"] * 5, "right")
        assert re.search("3 people.*2 bots", terminal.text)
        await terminal.press_keys(*["down"] * 5, *["left"] * 5)
        assert re.search("1 person.*1 bot ", terminal.text)
        await terminal.click_text(" + ")
        assert "2 people" in terminal.text


@pytest.mark.parametrize("key", ["space", "enter", "x"])
async def test_single_key_plays_whole_game_and_board_shows_no_digits(key, data_directory):
    async with run_local_app(create_kids_launcher(2, 3, motion=False)) as terminal:
        terminal.app.update_settings(coach=True)
        while not terminal.state.is_over:
            assert not re.search(r"\d", "".join(terminal.lines[:-1]))
            await terminal.press_keys(key)
        assert "wins! Hooray!" in terminal.text
    (path,) = (data_directory / "replays").iterdir()
    assert read_replay(path).header.table.kids


async def test_roll_animation_is_slower_and_cannot_be_skipped():
    async with run_local_app(create_kids_launcher()) as terminal:
        await terminal.press_keys("space", "space", "enter", "x")
        await terminal.advance_time(PAUSE_DURATIONS_MS[Rolled] / 1000 * 1.5)
        assert isinstance(terminal.table.log[-1].event, Rolled)
        assert terminal.table.pause_elapsed_ms is not None


async def test_resumed_game_stays_in_kids_mode():
    async with run_local_app(create_kids_launcher()) as terminal:
        await terminal.press_keys("escape", "ctrl+l", "c")
        assert "Elephant's turn! Press the long key." in terminal.text


async def test_rules_pages_are_not_truncated_and_last_returns_to_game():
    async with run_local_app(create_kids_launcher()) as terminal:
        await terminal.press_keys("f1")
        for page in PAGES:
            assert page.text in " ".join(terminal.text.split())
            await terminal.press_keys("space")
        assert "Elephant's turn!" in terminal.text


async def test_hand_out_shows_key_prompt_and_goes_to_selected_animal():
    async with run_local_app(create_kids_launcher(2, 2, motion=False)) as terminal:
        await terminal.press_keys("space")
        assert terminal.state.phase is DicePhase.HAND_OUT
        assert "space" in "".join(terminal.lines[:-1])
        await terminal.press_keys("right", "right")
        assert "Piggy faces for Frog!" in terminal.text
        await terminal.click_text("Fox")
        await terminal.press_keys("space")
        assert terminal.state.recent[0].given == (0, 0, 0, 3)


@pytest.mark.parametrize("key", ["space", "q", "m"])
async def test_any_letter_resumes_paused_game(key):
    async with run_local_app(create_kids_launcher()) as terminal:
        await terminal.press_keys("escape", key)
        assert "Elephant's turn!" in terminal.text


async def test_repeated_key_presses_do_not_dismiss_game_over_screen():
    async with run_local_app(create_kids_launcher(motion=False)) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("space")
        for _ in range(10):
            await terminal.advance_time(1)
            await terminal.press_keys("space")
        assert terminal.state.is_over
        await terminal.advance_time(3)
        await terminal.press_keys("space")
        assert not terminal.state.is_over


def get_names_and_animals(terminal):
    return [
        (p.name, animal)
        for p, animal in zip(terminal.state.players, terminal.state.animals, strict=True)
    ]


async def test_animals_and_names_persist_across_resume_rematch_and_next_setup(data_directory):
    async with run_local_app() as terminal:
        terminal.app.update_settings(motion=False)
        await terminal.press_keys("k", "a", "left", "tab", *"Mia", "enter", "space")
        await terminal.click_text("Mia")  # already selected by the first child
        await terminal.click_text("Fox")
        await terminal.press_keys("space", "s", "enter")
        expected_players = [("Mia", "bear"), ("Fox", "fox"), ("Elephant", "elephant")]
        assert get_names_and_animals(terminal) == expected_players
        await terminal.press_keys("escape", "ctrl+l", "c")
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("space")
        await terminal.advance_time(16)
        assert terminal.text.count("2nd") == 2
        await terminal.press_keys("space")
        assert not terminal.state.is_over
        assert (get_names_and_animals(terminal), terminal.state.rules.faces) == (
            expected_players,
            SHORT_FACES,
        )
        await terminal.press_keys("escape", "ctrl+l", "k")
        assert "Mia" in terminal.text
        assert "short game" in terminal.text
    for path in (data_directory / "replays").iterdir():
        replay = read_replay(path)
        assert (replay.header.version, replay.states[0].animals[0]) == (1, "bear")


@pytest.mark.parametrize(
    ("name", "expected_error"), [("frog", "an animal's name"), ("MIA", "Another")]
)
async def test_animal_name_or_duplicate_name_is_rejected(name, expected_error):
    async with run_local_app() as terminal:
        await terminal.press_keys("k", "a", "tab", *"Mia", "enter", "space", "tab", *name, "enter")
        assert expected_error in terminal.text
        assert [child.name for child in terminal.app.settings.kids.children] == ["Mia", ""]
