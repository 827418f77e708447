"""Playing the dice game in the full app."""

import pytest

from engine.dice.events import Face, StinkersGiven
from engine.dice.state import DicePhase
from replays.reader import read_replay
from tests.support.games import get_log_entries
from tests.support.terminal import create_dice_launcher, run_local_app

THREE_STINKERS_SEED = 77  # with four players, the first roll has three Little Stinkers


async def press_enter_until_game_over(terminal):
    for _ in range(400):
        if terminal.state.is_over:
            return await terminal.wait_until_idle()
        await terminal.pilot.press("enter")
    pytest.fail("Enter alone did not finish the game")


@pytest.mark.parametrize(
    "launcher",
    [
        create_dice_launcher(bots=1, motion=False),
        create_dice_launcher(bots=2, seed=3),
        create_dice_launcher("ABCDE", bots=0, motion=False),
    ],
    ids=["two", "three with motion", "five at one keyboard"],
)
async def test_enter_alone_finishes_game_and_replay_is_recorded(data_directory, launcher):
    async with run_local_app(launcher) as terminal:
        await press_enter_until_game_over(terminal)
        assert "★ 1st ★" in terminal.text
        (file,) = (data_directory / "replays").iterdir()
        assert read_replay(file).states[-1] == terminal.state
        await terminal.press_keys("w", "end")
        assert "REPLAY" in terminal.text
        assert "★ 1st ★" in terminal.text
        await terminal.press_keys("escape", "m")
        assert "two table games" in terminal.text


async def test_digit_keys_hand_out_dice_and_backspace_undoes():
    async with run_local_app(
        create_dice_launcher(seed=THREE_STINKERS_SEED, motion=False)
    ) as terminal:
        await terminal.press_keys("enter")
        assert terminal.state.turn.count(Face.STINKER) == 3
        await terminal.press_keys("1")
        assert "go to the other players" in terminal.text
        await terminal.press_keys("4", "4", "3", "2")
        assert "That's all of them" in terminal.text
        await terminal.press_keys("backspace", "4", "enter")
        assert get_log_entries(terminal.table, StinkersGiven)[0].event.to == (0, 0, 0, 3)


async def test_mouse_rolls_and_hands_out_and_confirming_assigns_remaining_dice():
    async with run_local_app(
        create_dice_launcher(seed=THREE_STINKERS_SEED, motion=False)
    ) as terminal:
        await terminal.pilot.click("Shaker")
        await terminal.wait_until_idle()
        await terminal.click_text(terminal.state.name(1))
        await terminal.click_text("take back")
        await terminal.click_text(terminal.state.name(3))
        await terminal.click_text(terminal.state.name(3))
        await terminal.click_text("hand them out")
        assert get_log_entries(terminal.table, StinkersGiven)[0].event.to == (0, 1, 0, 2)


async def test_mud_check_precedes_hand_out_and_dice_animate_to_player_cards(monkeypatch):
    async with run_local_app(create_dice_launcher(seed=THREE_STINKERS_SEED)) as terminal:
        await terminal.press_keys("enter")
        await terminal.advance_time(0.4)
        assert "You shake the pig" in terminal.text
        await terminal.advance_time(1)
        assert "Any mud?" in terminal.text
        await terminal.advance_time(1)
        assert (terminal.state.phase, "Hand out 3" in terminal.text) == (DicePhase.HAND_OUT, True)
        await terminal.press_keys("4", "4", "4", "enter")
        card = terminal.app.screen.query("PlayerCard").last()

        def find_moving_dice():
            rows = enumerate(terminal.text.splitlines())
            return [(row.index("×3"), y) for y, row in rows if "×3" in row]

        (start,) = find_moving_dice()
        assert not card.region.contains(*start)
        monkeypatch.setattr(
            terminal.app.screen, "_refresh_layout", lambda *_, **__: pytest.fail("layout")
        )
        await terminal.advance_time(0.6)
        (end,) = find_moving_dice()
        assert card.region.contains(*end)
        assert (card.content.dice_count, "8 dice" in terminal.text) == (5, True)
        await terminal.advance_time(0.1)
        assert (find_moving_dice(), card.content.dice_count) == ([], 8)


async def test_replay_write_failure_is_reported_once_and_game_continues(data_directory):
    data_directory.write_text("a file where the data folder should be")
    async with run_local_app(create_dice_launcher(bots=1, motion=False)) as terminal:
        await terminal.wait_until_idle()
        assert "The replay cannot be saved" in terminal.text
        await press_enter_until_game_over(terminal)
        assert (
            sum(
                "The replay" in notification.message for notification in terminal.app._notifications
            )
            == 1
        )


@pytest.mark.parametrize("key", ["ctrl+q", "ctrl+c"])
async def test_quit_key_exits_from_help_screen_with_all_events_saved(data_directory, key):
    async with run_local_app(create_dice_launcher()) as terminal:
        await terminal.press_keys("enter")
        table = terminal.table
        await terminal.press_keys("f1")
        await terminal.pilot.press(key)
        assert terminal.app.return_code == 0
    (file,) = (data_directory / "replays").iterdir()
    assert read_replay(file).entries == table.log
