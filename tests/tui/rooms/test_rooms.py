"""Tests of seats, hosts, chat and rematches, without SSH."""

import pytest

from engine.errors import Illegal
from engine.events import Chat
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
)
from tui.controllers.chat import MAX_CHAT_LENGTH
from tui.rooms.chat import CHAT_RATE_LIMIT, CHAT_RATE_WINDOW_SECONDS
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.host_commands import HostCommands
from tui.rooms.table_session import TableSession
from tui.rooms.timeouts import REMATCH_COUNTDOWN_SECONDS


def list_seat_names(room):
    """Return each seat's user name, or its bot kind."""
    return [
        room_seat.player.name if room_seat.user_id else room_seat.player.bot
        for room_seat in room.seats
    ]


def play_dice_game(room_service, *user_names, **options):
    """Play a dice game to its end. Return the room, then the clients."""
    room, *clients = create_room_with_players(room_service, "dice", *user_names, **options)
    room.start_game()
    play_until(room.game.table, room_service.clock)
    return room, *clients


def test_start_fills_required_seats_with_bots(room_service):
    room, _ = create_room_with_players(room_service, "words", "ada")
    room.start_game()
    assert list_seat_names(room) == ["ada", "medium", "medium"]


def test_joining_user_replaces_a_bot_and_is_queued_when_none_is_left(room_service):
    room, *_ = create_room_with_players(room_service, "dice", "a", "b", "c", bots=("easy", "hard"))
    join_room(room_service, room, "d", to_play=True)
    assert list_seat_names(room) == ["a", "b", "c", "d", "easy"]
    last, late = (join_room(room_service, room, name, to_play=True) for name in "fg")
    assert late.notification.startswith("Every seat is taken")
    room_service.move_to_lobby(last)
    room.start_game()
    assert list_seat_names(room) == ["a", "b", "c", "d", "g"]


def test_late_joiner_spectates_and_is_seated_in_the_rematch(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    late, _ = (
        join_room(room_service, room, "cy", to_play=True),
        join_room(room_service, room, "dee"),
    )
    assert room.find_seat(late) is None
    play_until(room.game.table, room_service.clock)
    for client in (ada, bob, late):
        room.request_rematch(client)
    assert list_seat_names(room) == ["ada", "bob", "cy"]
    assert room.game.table.is_running


def test_host_role_transfers_when_the_host_disconnects(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    early, bob = (
        join_room(room_service, room, "early"),
        join_room(room_service, room, "bob", to_play=True),
    )
    room_service.unregister_client(ada)
    assert get_chat_lines(room_service, bob)[-1] == "bob is now the host."
    room.request_seat(early)
    assert room.host is bob


def test_remaining_spectator_becomes_host_by_taking_a_seat(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    eve = join_room(room_service, room, "eve")
    room_service.move_to_lobby(ada)
    assert room.host is None
    room.request_seat(eve)
    assert room.host is eve


@pytest.mark.parametrize("has_started", [False, True])
def test_new_connection_inherits_seat_and_state_from_the_stale_session(room_service, has_started):
    room, stale_client, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    stale_client.muted_user_ids.add(bob.user.id)
    if has_started:
        room.start_game()
    ada = connect_user(room_service, "ada")
    room_service.unregister_client(stale_client)  # the stale session's app exits later
    assert stale_client.disconnect_message
    assert (room.clients, room.host, room.find_seat(ada)) == ([ada, bob], ada, 0)
    assert ada.muted_user_ids == {bob.user.id}
    room_service.clock.advance_time(30)
    assert not has_started or not room.game.table.state.substituted_seats


@pytest.mark.parametrize("has_started", [False, True])
def test_guest_code_replaces_the_guests_stale_session(room_service, has_started):
    room, stale_client, _ = create_room_with_players(
        room_service, "dice", "ada", "bob", guests=["ada"]
    )
    if has_started:
        room.start_game()
    reconnected = connect_user(room_service, "ada", guest=True)
    assert (reconnected.user.name, room_service.find_client_room(reconnected)) == ("ada2", None)
    room_service.join_by_code(reconnected, stale_client.user.guest_code.lower(), wants_seat=True)
    assert (
        reconnected.user.name,
        room.find_seat(reconnected),
        room_service.find_client_room(stale_client),
    ) == ("ada", 0, None)
    assert len(room_service.users.clients) == 2


@pytest.mark.parametrize("guests", [[], ["bob"]])
@pytest.mark.parametrize("has_started", [False, True])
def test_banned_player_cannot_rejoin_or_chat(room_service, has_started, guests):
    room, _, bob, _ = create_room_with_players(
        room_service, "dice", "ada", "bob", "cy", guests=guests
    )
    if has_started:
        room.start_game()
    HostCommands(room, room.host).ban_user(bob.user.id, "bob")
    assert (room_service.find_client_room(bob), bob.notification) == (
        None,
        "The host has removed you from the table.",
    )
    assert not has_started or room.game.table.state.substituted_seats == {1}
    room_service.unregister_client(bob)
    reconnected = connect_user(room_service, "bob", guest=bool(guests))
    assert room_service.find_client_room(reconnected) is None
    for to_play in (True, False):
        with pytest.raises(Illegal, match="removed"):
            room_service.join_by_code(reconnected, room.code, to_play)
    room.send_chat(bob, "a key that was on its way")
    assert "a key that was on its way" not in get_chat_lines(room_service, room.host)


def test_game_is_discarded_when_all_players_release_their_seats(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    room.start_game()
    eve, table = join_room(room_service, room, "eve"), room.game.table
    room.release_seat(ada)
    assert (room.game, table.is_running, room_service.accounts.find_table_row(room.code)) == (
        None,
        False,
        None,
    )
    room.request_seat(eve)
    room.start_game()
    assert list_seat_names(room) == ["eve", "medium"]


def test_rematch_keeps_players_and_starts_when_all_are_ready(room_service):
    room, ada, bob = play_dice_game(room_service, "ada", "bob", bots=("easy",))
    first = room.finished_game.table.header
    room.request_rematch(ada)
    assert room.game is None
    assert RoomChatChannel(room, bob).status_text.endswith("in 30. Ready? Press Enter. N cancels.")
    room.request_rematch(bob)
    second = room.game.table.header
    assert second.players == first.players
    assert second.seed != first.seed
    assert (
        room_service.accounts.find_table_row(room.code).replay_file_name
        == room.game.recorder.path.name
    )


def test_rematch_starts_on_timeout_with_the_current_seats(room_service):
    room, ada, bob, _ = play_dice_game(room_service, "ada", "bob", "cy")
    room.request_rematch(ada)
    room_service.clock.advance_time(10.4)
    room_service.unregister_client(bob)
    join_room(room_service, room, "dee", to_play=True)
    room_service.clock.advance_time(REMATCH_COUNTDOWN_SECONDS - 10.5)
    assert room.game is None
    room_service.clock.advance_time(0.1)
    assert list_seat_names(room) == ["ada", "cy", "dee"]
    assert room.game.table.header.table.user_ids == tuple(room.seats.user_ids)


def test_rematch_is_cancelled_when_its_requester_disconnects(room_service):
    room, ada, _ = play_dice_game(room_service, "ada", "bob")
    room.request_rematch(ada)
    room_service.unregister_client(ada)
    room_service.clock.run_all_timers()
    assert room.game is None


def test_player_absent_at_game_over_loses_their_seat(room_service):
    room, _, bob, _ = create_room_with_players(room_service, "dice", "ada", "bob", "cy")
    room.start_game()
    room_service.move_to_lobby(bob)
    play_until(room.game.table, room_service.clock)
    assert list_seat_names(room) == ["ada", "cy"]
    assert room_service.accounts.list_seated_tables(bob.user.id) == []


def test_chat_is_sanitized_truncated_and_recorded_only_for_players(room_service):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    room.send_chat(ada, "before")
    room.start_game()
    room.send_chat(ada, "\x1b[2J\x07" + "x" * 500)
    room.send_chat(join_room(room_service, room, "eve"), "from the side")
    recorded = [entry.event for entry in room.game.table.log if isinstance(entry.event, Chat)]
    assert recorded == [Chat(0, "x" * MAX_CHAT_LENGTH)]
    assert get_chat_lines(room_service, ada)[-1] == "from the side"
    assert "Anyone can see this game." in get_chat_lines(room_service, ada)


def test_chat_is_rate_limited_per_user(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    for _ in range(CHAT_RATE_LIMIT):
        room.send_chat(ada, "hi")
    with pytest.raises(Illegal, match="Not so fast"):
        room.send_chat(ada, "hi")
    room.send_chat(bob, "hi")
    room_service.clock.advance_time(CHAT_RATE_WINDOW_SECONDS)
    room.send_chat(ada, "hi")
    assert get_chat_lines(room_service, bob).count("hi") == CHAT_RATE_LIMIT + 2


def test_muting_filters_chat_only_for_the_muting_client(room_service):
    room, ada, bob, cy = create_room_with_players(room_service, "dice", "ada", "bob", "cy")
    ada.muted_user_ids.add(bob.user.id)
    cy.mutes_everyone = True
    for client in (ada, bob, cy):
        room.send_chat(client, client.user.name)
    assert [get_chat_lines(room_service, client)[3:] for client in (ada, bob, cy)] == [
        ["ada", "cy"],
        ["ada", "bob", "cy"],
        ["cy"],
    ]


def test_coach_is_allowed_only_for_a_sole_player_even_with_spectators(room_service):
    alone, ada = create_room_with_players(room_service, "dice", "ada")
    shared, bob, _ = create_room_with_players(room_service, "dice", "bob", "cy")
    alone.start_game()
    shared.start_game()
    join_room(room_service, alone, "eve")
    assert TableSession(alone, alone.game, ada).allows_coach
    assert not TableSession(shared, shared.game, bob).allows_coach


def test_requesting_a_room_code_in_use_is_rejected_with_a_join_hint(room_service):
    first = room_service.create_hosted_room(
        connect_user(room_service, "ada"), build_setup("dice"), "ABCD"
    )
    with pytest.raises(Illegal, match=r"in use.*join ABCD"):
        room_service.create_hosted_room(
            connect_user(room_service, "bob"), build_setup("words"), "ABCD"
        )
    assert dict(room_service.rooms) == {"ABCD": first}
    room_service.unregister_client(first.host)
    assert (
        room_service.create_hosted_room(
            connect_user(room_service, "cy"), build_setup("words"), "ABCD"
        )
        is not first
    )


@pytest.mark.parametrize("before_the_start", [False, True])
def test_room_ban_persists_across_restart(data_directory, before_the_start):
    with open_room_service() as room_service:
        room, ada, bob, gus = create_room_with_players(
            room_service, "dice", "ada", "bob", "gus", guests=["gus"]
        )
        if not before_the_start:
            room.start_game()
        for client in (bob, gus):
            HostCommands(room, ada).ban_user(client.user.id, client.user.name)
        if before_the_start:
            room.start_game()
    assert b"127.0.0.1" not in (data_directory / "server" / "accounts.sqlite").read_bytes()
    with open_room_service() as room_service:
        for client in (
            connect_user(room_service, "bob"),
            connect_user(room_service, "gus", guest=True),
        ):
            with pytest.raises(Illegal, match="removed you"):
                room_service.join_by_code(client, room.code, wants_seat=False)
        room_service.join_by_code(connect_user(room_service, "cy"), room.code, wants_seat=False)
