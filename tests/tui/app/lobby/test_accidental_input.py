"""No single stray key in the waiting room loses a table or starts a game."""

import pytest

from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    play_until,
    run_remote_app,
)
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.presence import THINKING_TIMEOUT_SECONDS
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS
from tui.rooms.timeouts import REMATCH_COUNTDOWN_SECONDS


async def test_the_host_must_confirm_leaving(room_service):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    async with run_remote_app(room_service, ada) as t:
        await t.press_keys("escape")
        assert (room.host, "Press Esc again to leave the table." in t.text) == (ada, True)
        await t.press_keys("down", "escape")
        assert room.host is ada
        await t.press_keys("escape")
        assert room_service.find_client_room(ada) is None


@pytest.mark.parametrize("guests", [(), ("ada",)])
def test_a_host_who_left_is_the_host_again_on_return(room_service, guests):
    room, ada, bob = create_room_with_players(
        room_service, "dice", "ada", "bob", guests=guests, private=True
    )
    room_service.move_to_lobby(ada)
    assert room.host is bob
    room_service.join_listed_table(
        ada, room_service.list_lobby_tables(ada)[0].code, wants_seat=True
    )
    assert room.host is ada


def test_a_new_table_outlives_its_host_leaving(room_service):
    room, ada = create_room_with_players(room_service, "words", "ada", bots=("hard",), private=True)
    room_service.move_to_lobby(ada)
    assert [table.code for table in room_service.list_lobby_tables(ada)] == [room.code]
    bob = connect_user(room_service, "bob")
    assert room_service.list_lobby_tables(bob) == []
    room_service.join_by_code(bob, room.code, wants_seat=True)
    room_service.join_listed_table(ada, room.code, wants_seat=True)
    assert (room_service.find_client_room(bob), room.host, room.seats.bot_kinds) == (
        room,
        ada,
        ("hard",),
    )


def test_an_abandoned_new_table_expires(room_service):
    _, ada = create_room_with_players(room_service, "words", "ada")
    room_service.move_to_lobby(ada)
    room_service.clock.advance_time(EVICTION_DELAY_SECONDS)
    assert (len(room_service.rooms), room_service.list_lobby_tables(ada)) == (0, [])


def test_a_host_can_give_a_table_up_from_the_lobby(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob", private=True)
    room_service.move_to_lobby(ada)
    room_service.release_seat(ada, room.code)
    assert (room_service.list_lobby_tables(ada), room.state.host) == ([], bob.user.id)


@pytest.mark.parametrize("delays", [[0.2], [0.2, 0.2], [3]])
async def test_repeating_enter_on_open_the_table_starts_no_game(room_service, delays):
    async with run_remote_app(room_service, ada := connect_user(room_service, "ada")) as t:
        await t.press_keys("3", "enter")
        for delay in delays:
            await t.advance_time(delay)
            await t.press_keys("enter")
        assert room_service.find_client_room(ada).game is None


async def test_a_lone_host_starts_after_confirming(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    async with run_remote_app(room_service, ada) as t:
        await t.press_keys("enter")
        assert "Press Enter again to start with nobody else." in t.text
        await t.press_keys("enter")
        assert room.game


def finish_game(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    play_until(room.game.table, room_service.clock)
    return room, ada, bob


async def test_a_rematch_waits_while_the_host_chooses_the_next_game(room_service):
    room, ada, bob = finish_game(room_service)
    async with run_remote_app(room_service, ada) as t:
        await t.press_keys("h", "g")
        room.request_rematch(bob)
        await t.advance_time(REMATCH_COUNTDOWN_SECONDS + 1)
        await t.press_keys("right")  # replaces the form with the other game's
        await t.advance_time(REMATCH_COUNTDOWN_SECONDS + 1)
        assert RoomChatChannel(room, bob).status_text == "ada is choosing the next game."
        await t.press_keys("enter", "enter")
        await t.advance_time(REMATCH_COUNTDOWN_SECONDS + 1)
        assert (room.game, room.setup.game.id) == (None, "words")
        await t.press_keys("enter")
        assert room.game


@pytest.mark.parametrize("ending", ["cancel", "disconnect", "idle"])
async def test_the_rematch_resumes_once_the_host_stops_choosing(room_service, ending):
    room, ada, bob = finish_game(room_service)
    async with run_remote_app(room_service, ada) as t:
        await t.press_keys("h", "g")
        room.request_rematch(bob)
        if ending == "cancel":
            await t.press_keys("escape")
        elif ending == "disconnect":
            room_service.unregister_client(ada)
        else:
            await t.advance_time(THINKING_TIMEOUT_SECONDS)
        await t.advance_time(REMATCH_COUNTDOWN_SECONDS + 1)
        assert room.game


async def test_a_table_that_fills_does_not_start_while_the_host_chooses(room_service):
    room = room_service.create_hosted_room(
        ada := connect_user(room_service, "ada"), build_setup("dice"), auto_start_count=2
    )
    async with run_remote_app(room_service, ada) as t:
        await t.press_keys("h", "g")
        room_service.join_by_code(connect_user(room_service, "bob"), room.code, wants_seat=True)
        assert room.game is None
        await t.press_keys("escape")
        assert room.game
