"""Randomized test that a room's invariants hold after any sequence of user and host actions."""

from contextlib import suppress
from random import Random

import pytest

from engine.errors import Illegal
from engine.words.events import JudgingMode
from replays.reader import read_replay
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    open_room_service,
    play_next_move,
)
from tui.rooms.chat_channel import GameChatChannel
from tui.rooms.host_commands import HostCommands
from tui.rooms.roster import format_occupant_status, list_occupants

NAMES = "abcdefg"


def apply_random_action(room_service, code, rng):
    """Make a random user perform a random action in room `code`, or join it if outside."""
    name = rng.choice(NAMES)
    client = next(
        (
            candidate
            for candidate in room_service.users.clients.values()
            if candidate.user.name == name
        ),
        None,
    )
    if not (client and (room := room_service.find_client_room(client))):
        room_service.join_by_code(
            client or connect_user(room_service, name), code, wants_seat=rng.random() < 0.8
        )
        return
    host_commands, table = HostCommands(room, room.host or client), room.game and room.game.table
    words_setup = build_setup(
        "words", judging=rng.choice(list(JudgingMode)), hidden=rng.random() < 0.5
    )
    actions = [
        lambda: room_service.unregister_client(client),
        lambda: room_service.move_to_lobby(client),
        lambda: room.release_seat(client),
        lambda: room.request_seat(client),
        lambda: room.send_chat(client, "oink"),
        lambda: room.request_rematch(client),
        host_commands.start_game,
        lambda: host_commands.pause_game() if rng.random() < 0.3 else host_commands.resume_game(),
        host_commands.start_hurry,
        host_commands.add_bot,
        lambda: rng.random() < 0.3 and host_commands.end_game(),
        lambda: host_commands.transfer_host(client.user.id),
        lambda: host_commands.change_game(rng.choice([words_setup, build_setup("dice")])),
        lambda: (
            host_commands.hideable_content
            and host_commands.hide_content(rng.choice(host_commands.hideable_content))
        ),
        lambda: (
            len(room.seats)
            and host_commands.transfer_seat(
                rng.choice([*room.seats]), client.user.id, rng.random() < 0.5
            )
        ),
        *[lambda: room_service.clock.advance_time(6)] * 2,
        *[lambda: table and table.awaited_seats and play_next_move(table)] * 6,
    ]
    rng.choice(actions)()


def assert_room_invariants(room):
    user_ids, names = (
        room.seats.user_ids,
        [room_seat.player.name for room_seat in room.seats if room_seat.player.name],
    )
    assert (len(set(user_ids)), len(set(names))) == (len(user_ids), len(names))
    assert len(set(room.state.queue)) == len(room.state.queue)
    assert len(room.seats) <= room.setup.game.player_counts[-1]
    assert room.host in room.clients or not any(map(room.find_client, user_ids))
    if room.game:
        assert [room_seat.player for room_seat in room.seats] == list(room.game.table.state.players)
    else:
        assert all(map(room.find_client, user_ids))
        assert not (room.queued_clients and room.has_free_seat)
    for client in room.clients[:1]:
        assert isinstance(GameChatChannel(room, client).status_text, str)
        assert all(
            row.name or format_occupant_status(row, room, client) for row in list_occupants(room)
        )


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 8))]
)
def test_invariants_hold_under_random_actions_and_restarts(sequential_seeds, data_directory, seed):
    rng, code, holders = Random(seed), None, None
    for _ in range(3):
        with open_room_service() as room_service:
            code = code or create_room_with_players(room_service, "dice", *NAMES)[0].code
            if holders:
                assert [
                    room_seat.user_id
                    for room_seat in room_service.rooms.find_or_load_room(code).seats
                ] == holders
            for _ in range(150):
                with suppress(Illegal):
                    apply_random_action(room_service, code, rng)
                assert_room_invariants(room := room_service.rooms.find_or_load_room(code))
            holders = room.game and [room_seat.user_id for room_seat in room.seats]
    assert not any(
        read_replay(path).failure for path in (data_directory / "replays").glob("*.jsonl")
    )
