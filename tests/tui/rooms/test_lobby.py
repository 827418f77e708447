"""Tests of the lobby listing and of joining from it, with no app running."""

import pytest

from engine.errors import Illegal
from tests.support.server import connect_user, create_room_with_players
from tui.rooms.lobby import TableStatus


def list_lobby_rows(room_service, client):
    return [(table.players, table.status) for table in room_service.list_lobby_tables(client)]


def test_lobby_lists_own_games_then_open_tables_then_the_rest(room_service):
    playing, _, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    playing.start_game()
    create_room_with_players(room_service, "dice", *"vwxyz")
    create_room_with_players(room_service, "words", "cy", bots=("easy", "hard"))
    own, eve = create_room_with_players(room_service, "dice", "eve")
    own.start_game()
    room_service.move_to_lobby(eve)
    assert list_lobby_rows(room_service, eve) == [
        ("eve", TableStatus.YOURS),
        ("cy, 2 bots", TableStatus.OPEN),
        ("ada, bob", TableStatus.PLAYING),
        ("v, w, x, y, z", TableStatus.FULL),
    ]


def test_private_table_is_listed_only_for_its_seat_holders(room_service):
    room, _, bob = create_room_with_players(room_service, "dice", "ada", "bob", private=True)
    room.start_game()
    room_service.move_to_lobby(bob)
    assert [table.code for table in room_service.list_lobby_tables(bob)] == [room.code]
    assert room_service.list_lobby_tables(connect_user(room_service, "eve")) == []


def test_table_with_no_clients_is_not_listed(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    room.start_game()
    room_service.unregister_client(ada)
    assert room_service.list_lobby_tables(connect_user(room_service, "eve")) == []


def test_joining_from_the_lobby_is_rejected_for_unlisted_tables(room_service):
    public, _ = create_room_with_players(room_service, "dice", "ada")
    private, _ = create_room_with_players(room_service, "dice", "bob", private=True)
    eve = connect_user(room_service, "eve")
    for code in (private.code, "NONE"):
        with pytest.raises(Illegal, match="That table has closed"):
            room_service.join_listed_table(eve, code, wants_seat=False)
    room_service.join_listed_table(eve, public.code, wants_seat=True)
    assert (room_service.find_client_room(eve), public.find_seat(eve)) == (public, 1)
