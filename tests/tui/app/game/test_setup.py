"""The setup screens: presets, twelve seats, a family table, and a room's next game."""

import pytest

from ai.characters import load_regular_characters
from engine.dice.events import Faces
from engine.words.events import JudgingMode
from tests.support.server import build_setup, connect_user, open_room_service, run_remote_app
from tests.support.terminal import run_local_app
from tui.app.words.house_rules import PRESETS, STANDARD_RULES, PresetField


def test_preset_sets_options_and_becomes_custom_when_one_changes():
    preset = PresetField(STANDARD_RULES)
    for rules, (name, _) in PRESETS.items():
        assert (preset.rules, preset.build_row().choice) == (rules, name)
        for option in preset.option_fields.values():
            option.cycle_value(1)
            assert preset.build_row().choice != name
            option.cycle_value(-1)
        preset.cycle_value(1)
    preset.rounds_field.cycle_value(1)
    assert preset.build_row().choice == "your own"
    preset.cycle_value(-1)
    assert preset.build_row().choice == "Boxed rules"


@pytest.mark.slow
async def test_twelve_seats_and_preset_can_be_set_on_smallest_screen():
    async with run_local_app(size=(40, 18)) as terminal:
        await terminal.press_keys("1")
        assert "Boxed rules" in terminal.text
        await terminal.press_keys(*["down"] * 3, "down", "right", *["down", "left"] * 7)
        assert "Seat 12" in terminal.text
        await terminal.press_keys("down", "right", "enter")
        header = terminal.table.header
        assert [player.bot for player in header.players[3:6]] == ["hard", None, "hard"]
        assert (len(header.players), header.table.is_hotseat) == (12, True)
        assert (header.rules.judging, header.rules.seconds) == (JudgingMode.VOTE, 90)


async def test_remote_host_opts_in_to_server_packs_and_is_warned_of_too_few_cards(data_directory):
    (data_directory / "server" / "cards").mkdir(parents=True)
    (data_directory / "server" / "cards" / "ours.txt").write_text("Why is the cat wet?\n")
    with open_room_service() as room_service:
        async with run_remote_app(
            room_service, ada := connect_user(room_service, "Ada")
        ) as terminal:
            terminal.app.show_game_setup("words", is_hosting=True)
            await terminal.wait_until_idle()
            await terminal.press_keys("down", "right")
            assert "always" in terminal.text
            await terminal.press_keys("up", "up")
            assert "ours               ◀ off" in terminal.text
            await terminal.press_keys("space", *["up", "space"] * 8)
            assert "1 card for 10 rounds" in terminal.text
            await terminal.press_keys("enter")
            setup = room_service.find_client_room(ada).setup
            assert ([pack.id for pack in setup.packs], setup.family) == (["ours"], True)


async def test_next_game_setup_defaults_to_previous_and_can_switch_game(room_service):
    submitted_setups = []
    rules = {"judging": JudgingMode.ROTATING, "seconds": 33, "hidden": True, "turning": False}
    words = build_setup(
        "words", packs=room_service.pack_catalog.packs[:2], private=True, family=True, **rules
    )
    dice = build_setup("dice", faces=Faces(2, 1, 2, 1), private=True)
    async with run_remote_app(room_service, connect_user(room_service, "Ada")) as terminal:
        terminal.app.start_hosted_game = submitted_setups.append
        for previous_setup, keys in ((words, []), (dice, []), (words, ["right"])):
            terminal.app.show_game_setup(
                previous_setup.game.id, is_hosting=True, current_setup=previous_setup
            )
            await terminal.wait_until_idle()
            await terminal.press_keys(*keys)
            await terminal.press_keys("enter")
    assert submitted_setups[0].with_players(words.players) == words
    assert (submitted_setups[1].faces, submitted_setups[1].private, submitted_setups[1].family) == (
        dice.faces,
        True,
        False,
    )
    assert (
        submitted_setups[2].game.id,
        submitted_setups[2].private,
        submitted_setups[2].family,
    ) == ("dice", True, True)


async def test_space_cycles_bot_character_and_shows_its_likes():
    async with run_local_app() as terminal:
        await terminal.press_keys("1", "down", "space", "space")
        assert "Whiff, easy" in terminal.text
        assert f"Likes {load_regular_characters()['Whiff'].likes}" in terminal.text
        # Skips Whiff, who already has a seat.
        await terminal.press_keys("down", "space", "space", "enter")
        assert [player.name for player in terminal.table.header.players[1:3]] == ["Whiff", "Pip"]
