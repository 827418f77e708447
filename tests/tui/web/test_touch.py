"""Tests of touch input: row heights, swipes and button labels."""

import re
from pathlib import Path

import pytest

from engine.dice.state import DicePhase
from tests.support.server import build_setup, connect_user, create_room_with_players, play_until
from tests.support.ssh import wait_until
from tui.app import help as help_pages
from tui.app.base.scrolling import ScrollState, compute_touch_row_height
from tui.app.help.screen import load_help_text

PHONE_OPTIONS = {"touch": True, "size": (40, 31)}


def get_text_position(tab, text):
    """Return the (x, y) cell of the first occurrence of `text` in `tab`."""
    return next((row.index(text), y) for y, row in enumerate(tab.text.split("\n")) if text in row)


async def tap_cell(tab, x, y):
    await tab.send_message("point", action="click", x=x, y=y)


@pytest.mark.parametrize(
    ("row_count", "available_height", "expected_height"),
    [(3, 9, 3), (900, 18, 3), (900, 17, 2), (4, 9, 2), (5, 3, 1)],
)
def test_touch_row_height_shrinks_to_keep_enough_rows_visible(
    row_count, available_height, expected_height
):
    assert compute_touch_row_height(row_count, available_height) == expected_height


def test_swipe_scrolls_rows_and_selecting_a_visible_row_does_not():
    scroll = ScrollState()
    scroll.update_layout(20, 0, available_height=12, row_height=3)
    assert [scroll.scroll_by_cells(1, 0) for _ in range(7)] == [0, 0, 1, 1, 1, 2, 2]
    for selected_index in range(2, 6):
        scroll.update_layout(20, selected_index, available_height=12, row_height=3)
        assert scroll.visible_range == range(2, 6)
    assert scroll.scroll_by_cells(500, 5) == 16
    assert scroll.scroll_by_cells(-500, 16) == 3


async def test_form_accepts_a_tap_near_a_row_and_text_field_opens_keyboard(server):
    bo = await server.connect_web("bo", **PHONE_OPTIONS)
    await bo.wait_for_page_state("buttons", "help")
    await bo.send_message("key", key="s")
    await bo.wait_for_text("Theme")
    assert not bo.page_state["field"]["urgent"]
    await tap_cell(bo, 38, get_text_position(bo, "Theme")[1] + 1)
    await bo.wait_for_text("light")
    await tap_cell(bo, 20, get_text_position(bo, "Name")[1])
    await bo.wait_for_page_state("field", '"urgent": true')


async def test_swipe_scrolls_a_list(server):
    for number in range(9):
        server.room_service.create_hosted_room(
            connect_user(server.room_service, f"Host{number}"), build_setup("dice")
        )
    bo = await server.connect_web("bo", **PHONE_OPTIONS)
    await bo.wait_for_text("Host0")
    x, y = get_text_position(bo, "Host0")
    assert get_text_position(bo, "Host1")[1] >= y + 2
    for _ in range(20):
        await bo.send_message("point", action="down", x=x, y=y)
    await bo.wait_for_text("Host8")


async def test_each_hand_out_button_names_the_recipient(server):
    room, _ = create_room_with_players(server.room_service, "dice", "Ada", seed=1)
    bo = await server.connect_web("Bo", f"/join/{room.code}", **PHONE_OPTIONS)
    await wait_until(lambda: len(room.clients) == 2)
    server.room_service.join_by_code(
        connect_user(server.room_service, "Cy"), room.code, wants_seat=True
    )
    room.start_game()
    table = room.game.table
    play_until(
        table,
        server.clock,
        lambda: 1 in table.awaited_seats and table.state.phase is DicePhase.HAND_OUT,
    )
    await bo.wait_for_page_state("buttons", "give to")
    hand_out_buttons = [(button["key"], button["does"]) for button in bo.page_state["buttons"][1:3]]
    assert hand_out_buttons == [("1", "give to Ada"), ("3", "give to Cy")]


async def test_tap_just_above_a_one_row_target_hits_it(server):
    bo = await server.connect_web(
        "bo",
        "/replay/" + server.room_service.replay_store.catalog.list_examples()[0].id,
        **PHONE_OPTIONS,
    )
    await bo.wait_for_text("1×")
    x, y = get_text_position(bo, "1×")
    await tap_cell(bo, bo.text.split("\n")[y].index("+", x), y - 1)
    await bo.wait_for_text("2×")


@pytest.mark.parametrize(
    "page", sorted(Path(help_pages.__file__).parent.glob("*.txt")), ids=lambda page: page.stem
)
def test_help_mentions_keys_only_for_keyboard_and_taps_only_for_touch(page):
    by_touch, by_keys = (
        load_help_text(page.stem, is_touch=True),
        load_help_text(page.stem, is_touch=False),
    )
    assert not re.findall(
        r"\[key](?:enter|esc|tab|f\d|\^|↑|←)|\b(?:Enter|Esc|Ctrl|[Cc]lick)\b", by_touch
    )
    assert not re.findall(r"\b(?:[Tt]ap|[Ss]wipe)\b", by_keys)
    assert not re.findall("</?(?:keys|taps)>", by_touch + by_keys)


async def test_warning_as_wide_as_a_phone_is_not_truncated(server):
    bo = await server.connect_web("bo", "/join/ZZZZ", **PHONE_OPTIONS)
    await bo.wait_for_text("There is no table with the code ZZZZ.")


@pytest.mark.parametrize(
    ("keys", "expected_text"), [((), "Elephant's turn"), (("right",), "At the table")]
)
async def test_kids_game_creates_a_private_table_with_a_join_address(server, keys, expected_text):
    bo = await server.connect_web("bo", **PHONE_OPTIONS)
    await bo.wait_for_text("For kids")
    await tap_cell(bo, *get_text_position(bo, "For kids"))
    await bo.wait_for_text("1 person")
    for key in (*keys, "enter"):
        await bo.send_message("key", key=key)
    await bo.wait_for_text(expected_text)
    setup = server.room_service.rooms[bo.page_state["address"].removeprefix("/join/")].setup
    assert (setup.kids, setup.private) == (True, True)


async def test_paused_dice_game_shows_a_caption_and_no_roll_button(server):
    room, _ = create_room_with_players(server.room_service, "dice", "Ada", seed=1)
    bo = await server.connect_web("Bo", f"/join/{room.code}", **PHONE_OPTIONS)
    await wait_until(lambda: len(room.clients) == 2)
    room.start_game()
    table = room.game.table
    play_until(table, server.clock, lambda: 1 in table.awaited_seats)
    await bo.wait_for_page_state("buttons", "roll")
    table.pause_game()
    await bo.wait_for_page_state("caption", "The host has paused the game.")
    assert not any(button["main"] for button in bo.page_state["buttons"])
