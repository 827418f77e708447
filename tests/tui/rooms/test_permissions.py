"""Tests of which users may run which room commands, with no app running."""

import pytest

from engine.errors import Illegal
from tests.support.server import build_setup, connect_user, create_room_with_players
from tui.rooms.content_moderation import list_hideable_content
from tui.rooms.host_commands import HostCommands

HOST_COMMANDS = {
    "start": lambda room, actor: HostCommands(room, actor).start_game(),
    "add a bot": lambda room, actor: HostCommands(room, actor).add_bot(),
    "change a bot": lambda room, actor: HostCommands(room, actor).cycle_bot_kind(room.seats[3], 1),
    "remove a bot": lambda room, actor: HostCommands(room, actor).remove_bot(room.seats[3]),
    "remove a person": lambda room, actor: HostCommands(room, actor).ban_user(
        room.seats[2].user_id, "cy"
    ),
    "lock": lambda room, actor: HostCommands(room, actor).lock_table(),
    "change the game": lambda room, actor: HostCommands(room, actor).change_game(
        build_setup("words")
    ),
    "name the next host": lambda room, actor: HostCommands(room, actor).transfer_host(
        room.seats[1].user_id
    ),
    "hand a seat over": lambda room, actor: HostCommands(room, actor).transfer_seat(
        room.seats[2], room.spectators[0].user.id
    ),
}
IN_GAME_COMMANDS = {
    "pause": lambda room, actor: HostCommands(room, actor).pause_game(),
    "hurry": lambda room, actor: HostCommands(room, actor).start_hurry(),
    "end": lambda room, actor: HostCommands(room, actor).end_game(),
    "hide": lambda room, actor: HostCommands(room, actor).hide_content(
        list_hideable_content(room)[0]
    ),
}


@pytest.fixture
def room_with_players(room_service):
    """The room, then the clients of ada (the host), bob and cy. A bot has the fourth seat."""
    return create_room_with_players(room_service, "dice", "ada", "bob", "cy", bots=("easy",))


def capture_room_state(room):
    """Return a comparable value of everything that a host command can change."""
    players = [room_seat.player for room_seat in room.seats]
    game_progress = room.game and (len(room.game.table.log), room.game.table.is_hurrying)
    return game_progress, players, list(room.clients), room.host, room.setup, room.state.is_locked


def may_start_game(room, client):
    return HostCommands(room, client).may_run(HostCommands.start_game)


def assert_rejected(room, command, actor):
    """Assert that `command` raises `Illegal` for `actor` and leaves `room` unchanged."""
    before = capture_room_state(room)
    with pytest.raises(Illegal, match="Only the host"):
        command(room, actor)
    assert capture_room_state(room) == before


@pytest.mark.parametrize("name", HOST_COMMANDS | IN_GAME_COMMANDS)
def test_host_commands_are_rejected_for_everyone_but_the_host(
    room_service, room_with_players, name
):
    room, ada, bob, _ = room_with_players
    room_service.join_by_code(
        spectator := connect_user(room_service, "eve"), room.code, wants_seat=False
    )
    _, host_elsewhere = create_room_with_players(room_service, "dice", "flo")
    command = (HOST_COMMANDS | IN_GAME_COMMANDS)[name]
    if name in IN_GAME_COMMANDS:
        room.start_game()
        room.send_chat(bob, "oink")
    for client in (bob, spectator, host_elsewhere):
        assert_rejected(room, command, client)
    before = capture_room_state(room)
    command(room, ada)
    assert capture_room_state(room) != before


@pytest.mark.parametrize(
    "name", ["start", "add a bot", "change a bot", "remove a bot", "change the game"]
)
def test_seat_commands_are_rejected_for_the_host_during_a_game(room_with_players, name):
    room, ada, *_ = room_with_players
    room.start_game()
    assert_rejected(room, HOST_COMMANDS[name], ada)


def test_replaced_or_departed_host_session_loses_permissions(room_service, room_with_players):
    room, first, bob, _ = room_with_players
    second = connect_user(room_service, "ada")
    assert (may_start_game(room, first), may_start_game(room, second)) == (False, True)
    room_service.move_to_lobby(second)
    assert (may_start_game(room, second), may_start_game(room, bob)) == (False, True)


def test_host_cannot_ban_self_or_apply_bot_commands_to_a_human(room_with_players):
    room, ada, *_ = room_with_players
    assert_rejected(
        room, lambda room, actor: HostCommands(room, actor).ban_user(ada.user.id, "ada"), ada
    )
    assert_rejected(
        room, lambda room, actor: HostCommands(room, actor).remove_bot(room.seats[1]), ada
    )
    assert_rejected(
        room, lambda room, actor: HostCommands(room, actor).cycle_bot_kind(room.seats[1], 1), ada
    )


def test_add_bot_is_rejected_at_a_full_table(room_with_players):
    room, ada, *_ = room_with_players
    HostCommands(room, ada).add_bot()
    assert_rejected(room, HOST_COMMANDS["add a bot"], ada)


def test_banned_user_cannot_request_a_seat(room_with_players):
    room, ada, bob, _ = room_with_players
    HostCommands(room, ada).ban_user(bob.user.id, "bob")
    with pytest.raises(Illegal, match="not at that table"):
        room.request_seat(bob)
    assert room.find_seat(bob) is None


def test_release_seat_is_rejected_for_a_user_without_a_seat(room_service, room_with_players):
    room, *_ = room_with_players
    room.start_game()
    with pytest.raises(Illegal, match="no seat"):
        room_service.release_seat(connect_user(room_service, "eve"), room.code)
    assert len(room.seats.user_ids) == 3
