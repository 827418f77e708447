"""The game setup screens, opened from the main menu."""

import threading

from engine.dice.events import Faces
from engine.events import Player
from tests.support.terminal import run_local_app


async def test_dice_setup_sets_seats_names_first_player_and_faces():
    async with run_local_app() as terminal:
        await terminal.press_keys(
            "2", *"Zoë", "down", "left", *"Bo", "down", "down", "right", "down"
        )
        await terminal.press_keys(
            "down", "right", "down", "left", "down", "right", "down", "down", "7"
        )
        await terminal.press_keys("enter")
        header = terminal.table.header
        assert header.players[:2] == (Player("Zoë"), Player("Bo"))
        assert [player.bot for player in header.players[2:]] == ["medium", "grudge"]
        assert (header.rules.first, header.rules.faces) == (1, Faces(2, 2, 1, 1))
        assert (header.seed, terminal.table.motion) == (7, False)


async def test_words_setup_works_by_mouse_and_lists_custom_pack(data_directory):
    (data_directory / "cards").mkdir(parents=True)
    (data_directory / "cards" / "ours.txt").write_text("Why is the cat wet?\n")
    (data_directory / "cards" / "broken.txt").write_text("x" * 200)
    async with run_local_app(size=(120, 40)) as terminal:
        await terminal.click_text("Race to spell")
        await terminal.wait_until_idle()
        assert "Left out broken.txt: line 1" in terminal.text
        terminal.app.clear_notifications()
        await terminal.wait_until_idle()
        await terminal.click_text("relaxed")
        await terminal.click_text("◀ 10")
        await terminal.click_text("ours")
        await terminal.press_keys(*["up", "space"] * 8)
        await terminal.click_text("start the game")
        header = terminal.table.header
        assert (header.table.pace, header.rules.rounds, header.table.packs) == (
            "normal",
            9,
            ("ours",),
        )


async def test_invalid_setup_shows_validation_error():
    async with run_local_app() as terminal:
        await terminal.press_keys("1")
        await terminal.press_keys("down", "left", "left", "down", "right", "right", "enter")
        assert "Stinker takes 3 to 12 players, not 2." in terminal.text
        await terminal.press_keys("escape", "2", "ctrl+u", "enter")
        assert "A name has 1 to 16 characters." in terminal.text
        await terminal.press_keys("right", "enter")
        assert "At least one seat needs a person." in terminal.text


async def test_words_setup_accepts_keys_while_bots_load(monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr("tui.app.words.setup.preload_word_bots", may_finish.wait)
    async with run_local_app() as terminal:
        try:
            await terminal.pilot.press("enter", *"Mary", "enter")
            assert "loading…" in terminal.text
        finally:
            may_finish.set()
        await terminal.wait_until_idle()
        assert terminal.state.name(0) == "Mary"
