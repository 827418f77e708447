"""Tests of countdowns, substitute bots and the stopped table clock, without SSH."""

import pytest

from engine.events import SeatChanged
from engine.words.events import Yell
from tests.support.server import connect_user, create_room_with_players, play_next_move, play_until
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.presence import (
    COUNTDOWN_SECONDS,
    IDLE_TIMEOUT_SECONDS,
    RECONNECT_TIMEOUT,
    THINKING_TIMEOUT_SECONDS,
)
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS
from tui.rooms.table_session import TableSession


def start_test_game(room_service, game, *names, **options):
    """Start a game that all of `names` are viewing. Return the table, then their clients."""
    room, *clients = create_room_with_players(room_service, game, *names, **options)
    room.start_game()
    for client in clients:
        mark_viewing(room_service, client)
    return room.game.table, *clients


def mark_viewing(room_service, client):
    """Mark `client` as viewing its room's table, and return it."""
    room = room_service.find_client_room(client)
    TableSession(room, room.game, client).set_visible(True)
    return client


def get_status_line(room_service, client):
    return RoomChatChannel(room_service.find_client_room(client), client).status_text


def list_seat_changes(table):
    return [entry.event for entry in table.log if isinstance(entry.event, SeatChanged)]


def test_reconnecting_within_the_countdown_causes_no_seat_change(room_service):
    table, ada, bob = start_test_game(room_service, "dice", "ada", "bob")
    room_service.unregister_client(ada)
    room_service.clock.advance_time(RECONNECT_TIMEOUT - 1)
    assert get_status_line(room_service, bob) == "ada is not here. A bot takes over in 1."
    mark_viewing(room_service, connect_user(room_service, "ada"))
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS - 1)
    assert (get_status_line(room_service, bob), list_seat_changes(table)) == ("", [])


def test_key_press_resets_the_idle_timeout(room_service):
    table, ada, bob = start_test_game(room_service, "dice", "ada", "bob")
    for _ in range(3):
        room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS - 0.1)
        assert get_status_line(room_service, bob) == ""
        room_service.clock.advance_time(5)
        assert get_status_line(room_service, bob).startswith("ada has gone quiet")
        room_service.find_client_room(ada).record_key_press(ada)
    assert list_seat_changes(table) == []


def test_waiting_for_another_player_does_not_count_as_idle(room_service):
    table, ada, bob = start_test_game(room_service, "dice", "ada", "bob")
    for _ in range(5):
        room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS - 1)
        room_service.find_client_room(ada).record_key_press(ada)
    play_until(table, room_service.clock, lambda: table.awaited_seats == [1])
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS - 1)
    assert (get_status_line(room_service, bob), list_seat_changes(table)) == ("", [])


def test_deliberate_leave_is_substituted_without_a_countdown(room_service):
    table, ada, _ = start_test_game(room_service, "dice", "ada", "bob")
    room = room_service.find_client_room(ada)
    room_service.move_to_lobby(ada)
    assert table.state.substituted_seats == {0}
    room_service.join_by_code(ada, room.code, wants_seat=True)
    room_service.unregister_client(ada)
    assert not table.state.substituted_seats


@pytest.mark.parametrize("game", ["dice", "words"])
def test_sole_human_is_never_substituted_and_disconnect_stops_the_clock(room_service, game):
    table, ada = start_test_game(room_service, game, "ada")
    room_service.join_by_code(
        eve := connect_user(room_service, "eve"),
        room_service.find_client_room(ada).code,
        wants_seat=False,
    )
    mark_viewing(room_service, eve)
    room_service.clock.advance_time(3600)
    room_service.unregister_client(ada)
    stopped_at = table.now_ms
    room_service.clock.advance_time(3600)
    assert get_status_line(room_service, eve) == "The clock is stopped, waiting for ada."
    assert (table.now_ms, list_seat_changes(table), room_service.clock.pending_delays) == (
        stopped_at,
        [],
        [],
    )
    mark_viewing(room_service, connect_user(room_service, "ada"))
    assert table.is_running


def test_last_remaining_human_is_not_substituted(room_service):
    table, *_ = start_test_game(room_service, "words", "ada", "bob", "cy")
    room_service.clock.advance_time(3600)
    assert len(table.human_seats) == 1
    assert not table.state.results


def test_empty_room_keeps_only_its_eviction_timer_and_reloads(room_service):
    table, ada, bob = start_test_game(room_service, "words", "ada", "bob", motion=True)
    code = room_service.find_client_room(ada).code
    room_service.clock.advance_time(5)
    room_service.unregister_client(ada)
    room_service.unregister_client(bob)
    room_service.clock.advance_time(1)
    assert room_service.clock.pending_delays == [EVICTION_DELAY_SECONDS - 1]
    room_service.clock.advance_time(EVICTION_DELAY_SECONDS - 1)
    assert (
        len(room_service.rooms),
        room_service.clock.pending_delays,
        list_seat_changes(table),
    ) == (0, [], [])
    reconnected = connect_user(room_service, "bob")
    assert (
        room_service.find_client_room(reconnected).code,
        room_service.find_client_room(reconnected).find_seat(reconnected),
    ) == (code, 1)
    assert room_service.find_client_room(reconnected).game.table.state == table.state


def test_first_reconnect_starts_a_grace_period_for_the_others(room_service):
    table, ada, bob = start_test_game(room_service, "dice", "ada", "bob")
    room_service.unregister_client(ada)
    room_service.unregister_client(bob)
    room_service.clock.advance_time(300)
    bob = mark_viewing(room_service, connect_user(room_service, "bob"))
    assert (
        get_status_line(room_service, bob)
        == f"ada is not here. A bot takes over in {RECONNECT_TIMEOUT}."
    )
    room_service.clock.advance_time(RECONNECT_TIMEOUT)
    assert table.state.substituted_seats == {0}


def test_substitute_bot_can_end_the_game_as_it_takes_the_seat(room_service):
    table, *clients = start_test_game(room_service, "words", "ada", "bob", "cy")
    room = room_service.find_client_room(clients[0])
    play_until(table, room_service.clock, lambda: len(table.state.read) == 2)
    room_service.unregister_client(clients[table.state.judge])
    room_service.clock.advance_time(RECONNECT_TIMEOUT + 10)
    assert table.state.is_over
    assert (room.game, len(room.seats), room_service.clock.pending_delays) == (None, 2, [])


def test_substitute_bot_can_win_dice_inside_the_countdown_callback(room_service):
    table, *clients = start_test_game(room_service, "dice", "ada", "bob", seed=5)
    play_until(table, room_service.clock)
    (winner,), turns = table.state.winners, table.state.turn.number
    for client in clients:
        room_service.move_to_lobby(client)
    table, *clients = start_test_game(room_service, "dice", "ada", "bob", seed=5)
    while table.state.turn.number < turns:
        play_next_move(table)
    room = room_service.find_client_room(clients[winner])
    room_service.unregister_client(clients[winner])
    room_service.clock.advance_time(RECONNECT_TIMEOUT + 1)
    assert table.state.winners == (winner,)
    assert (room.game, room.host, room_service.clock.pending_delays) == (
        None,
        clients[1 - winner],
        [],
    )


def test_thinking_timeout_applies_until_another_player_is_waiting(room_service):
    table, ada, bob, cy = start_test_game(room_service, "words", "ada", "bob", "cy")
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS + 30)
    assert (get_status_line(room_service, cy), list_seat_changes(table)) == ("", [])
    for client in (ada, bob):
        room_service.find_client_room(client).record_key_press(client)
    table.submit_action(0, Yell("A"))
    assert (
        get_status_line(room_service, bob)
        == f"cy has gone quiet. A bot takes over in {COUNTDOWN_SECONDS}."
    )


def test_race_with_all_players_idle_times_out(room_service):
    table, *_ = start_test_game(room_service, "words", "ada", "bob", "cy")
    room_service.clock.advance_time(THINKING_TIMEOUT_SECONDS + COUNTDOWN_SECONDS + 5)
    assert len(table.human_seats) == 1


def test_countdown_text_counts_all_absent_players(room_service):
    _, ada, bob, cy = start_test_game(room_service, "dice", "ada", "bob", "cy")
    room_service.unregister_client(ada)
    room_service.unregister_client(bob)
    assert (
        get_status_line(room_service, cy)
        == f"ada and 1 more are not here. Bots take over in {RECONNECT_TIMEOUT}."
    )
