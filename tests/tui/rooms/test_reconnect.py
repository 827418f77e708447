"""Tests of reconnecting to a room between games, and from another device."""

from contextlib import contextmanager

from engine.words.cards import Card
from engine.words.events import JudgingMode
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
)
from tui.rooms.host_commands import HostCommands

SHED_CARD = Card("What Gran hides in the shed")


@contextmanager
def open_room_after_game():
    """Yield the room service, a room that has finished one game, and its three clients."""
    with open_room_service() as room_service:
        room, ada, bob, gus = create_room_with_players(
            room_service, "words", "ada", "bob", "gus", guests=["gus"]
        )
        room.cards.set_own_cards(bob, [SHED_CARD])
        room.start_game()
        play_until(room.game.table, room_service.clock)
        yield room_service, room, ada, bob, gus


def test_shutdown_between_games_gives_working_reconnect_hints():
    with open_room_after_game() as (room_service, room, ada, _, gus):
        code, seat_code = room.code, gus.user.guest_code
        newcomer = join_room(room_service, room, "new", to_play=True, guest=True)
        eve, screen = (
            join_room(room_service, room, "eve"),
            room_service.create_shared_screen(code, None, "tv", "::1"),
        )
        assert room_service.format_reconnect_hint(eve) == ""
        room_service.block_new_games()
        assert [
            room_service.format_reconnect_hint(client)
            for client in (ada, gus, newcomer, eve, screen)
        ] == [
            "Your place is kept. Connect again to go back to it.",
            f"Your place is kept. Come back with: ssh -t example join {seat_code}",
            *(
                f"Come back with: ssh -t example {verb} {code}"
                for verb in ("join", "watch", "screen")
            ),
        ]
    with open_room_service() as room_service:
        ada, gus = connect_user(room_service, "ada"), connect_user(room_service, "who", guest=True)
        room_service.join_by_code(gus, seat_code, wants_seat=True)
        room = room_service.rooms[code]
        assert (room.host, room.get_display_name(gus), room.find_seat(gus) is None) == (
            ada,
            "gus",
            False,
        )
        room_service.move_to_lobby(ada)
        room_service.unregister_client(ada)
        assert not connect_user(room_service, "ada").room_code


def test_guest_who_only_wrote_cards_recovers_them_on_reconnect():
    with open_room_after_game() as (room_service, room, *_):
        new = join_room(room_service, room, "new", to_play=True, guest=True)
        room.cards.set_own_cards(new, [boat := Card("Our boat")])
        room_service.unregister_client(new)
        room_service.join_by_code(
            reconnected := connect_user(room_service, "x", guest=True), new.user.guest_code, True
        )
        assert (
            room_service.find_client_room(reconnected),
            room.cards.get_own_cards(reconnected),
        ) == (room, (boat,))


def test_same_user_transfer_keeps_name_and_cards_and_only_one_seat():
    with open_room_after_game() as (room_service, room, ada, bob, _):
        room.start_game()
        room_service.unregister_client(bob)
        phone, host_commands = (
            join_room(room_service, room, "bobby", guest=True),
            HostCommands(room, ada),
        )
        host_commands.transfer_seat(room.seats[1], phone.user.id, is_same_person=True)
        host_commands.lock_table()
        play_until(room.game.table, room_service.clock)
        room_service.unregister_client(phone)
        seat_code, phone = phone.user.guest_code, connect_user(room_service, "x", guest=True)
        room_service.join_by_code(phone, seat_code, wants_seat=True)
        assert (room.get_display_name(phone), room.cards.get_own_cards(phone)) == (
            "bob",
            (SHED_CARD,),
        )

        first = join_room(room_service, room, "bob", to_play=True)
        assert (room.is_seated_or_queued(first), len(room.seats.user_ids)) == (False, 3)
        room.start_game()
        room_service.unregister_client(first)
        room_service.unregister_client(phone)
        first = join_room(room_service, room, "bob", to_play=True)
        assert room.game.table.state.name(room.find_seat(first)) == "bob"
        assert room.cards.get_own_cards(first) == (SHED_CARD,)
        assert room.state.scores[first.user.id].played == 2


def test_last_options_of_each_game_persist_across_restart():
    with open_room_after_game() as (_, room, ada, *_):
        words_setup = build_setup(
            "words", judging=JudgingMode.VOTE, seconds=90, hidden=True, rounds=7
        )
        for setup in (words_setup, build_setup("dice")):
            HostCommands(room, ada).change_game(setup)
    with open_room_service() as room_service:
        last_setup = room_service.find_client_room(
            connect_user(room_service, "ada")
        ).find_last_setup("words")
        assert (last_setup.judging, last_setup.seconds, last_setup.hidden, last_setup.rounds) == (
            JudgingMode.VOTE,
            90,
            True,
            7,
        )


def test_hurry_adds_no_chat_line():
    with open_room_after_game() as (room_service, room, ada, *_):
        room.start_game()
        play_until(room.game.table, room_service.clock, lambda: room.game.table.awaited_seats)
        before = get_chat_lines(room_service, ada)
        HostCommands(room, ada).start_hurry()
        assert (room.game.table.is_hurrying, get_chat_lines(room_service, ada)) == (True, before)
