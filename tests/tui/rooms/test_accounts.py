"""Tests of user names, the data that a server stores, and the limits on both."""

import stat
import time

import pytest

from engine.errors import Illegal, SetupError
from engine.words.pace import Pace
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    open_room_service,
    play_until,
)
from tui.rooms.codes import FAILED_ATTEMPT_WINDOW_SECONDS, MAX_FAILED_ATTEMPTS
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS
from tui.rooms.room_service import NEW_ROOM_RATE_LIMIT, NEW_ROOM_WINDOW_SECONDS
from tui.storage.accounts import DAY_SECONDS


@pytest.mark.parametrize(
    ("requested_name", "expected_name"),
    [
        ("bob", "bob2"),
        ("B.O.B", "B.O.B2"),
        ("b\u043eb", "b\u043eb2"),
        ("bob\u3164", "bob\u31642"),
        ("pip", "pip2"),  # a bot's name
        ("\x1b[2J\x07eve\n", "eve"),
        ("\u200b?!", "Guest"),
        ("x" * 500, "x" * 16),
    ],
)
def test_requested_name_is_sanitized_and_made_unique(room_service, requested_name, expected_name):
    room_service.unregister_client(connect_user(room_service, "bob"))
    assert connect_user(room_service, requested_name, guest=True).user.name == expected_name


def test_name_and_settings_of_a_key_persist_across_restart():
    with open_room_service() as room_service:
        room_service.users.change_settings(
            connect_user(room_service, "ada").user, name="Countess", pace=Pace.FAST
        )
    with open_room_service() as room_service:
        user = connect_user(room_service, "ada").user
        assert (user.name, user.settings.pace) == ("Countess", Pace.FAST)
        assert connect_user(room_service, "ada", guest=True).user.name == "ada"


def test_rename_to_a_taken_or_invalid_name_is_rejected(room_service):
    room_service.unregister_client(connect_user(room_service, "ada"))
    connect_user(room_service, "gus", guest=True)
    eve = connect_user(room_service, "eve").user
    for name in ("ADA", "gus", "Pip", "?", "x" * 17):
        with pytest.raises(SetupError):
            room_service.users.change_settings(eve, name=name, coach=True)
    assert (eve.name, eve.settings.coach) == ("eve", False)


@pytest.mark.parametrize("guests", [["gus"], []])
def test_name_stays_reserved_while_a_seat_is_held_under_it(room_service, guests):
    room, gus = create_room_with_players(room_service, "dice", "gus", guests=guests)
    room.start_game()
    room_service.move_to_lobby(gus)
    room_service.users.change_settings(gus.user, name="Augustus")
    room_service.clock.advance_time(EVICTION_DELAY_SECONDS)
    assert not room_service.rooms
    assert connect_user(room_service, "Gus").user.name == "Gus2"
    room_service.release_seat(gus, room.code)
    assert not room_service.rooms
    assert connect_user(room_service, "GUS").user.name == "GUS"


def test_user_with_several_seats_reconnects_to_the_most_recent(room_service):
    first, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    first.start_game()
    second = room_service.create_hosted_room(ada, build_setup("words"))
    second.start_game()
    room_service.unregister_client(ada)
    room_service.unregister_client(bob)
    assert room_service.find_client_room(connect_user(room_service, "ada")) is second


def test_keys_and_codes_are_absent_from_replays_and_logs(room_service, data_directory, caplog):
    caplog.set_level("INFO")
    room, ada, gus = create_room_with_players(room_service, "words", "ada", "gus", guests=["gus"])
    room.start_game()
    play_until(room.game.table, room_service.clock)
    (replay,) = (data_directory / "replays").iterdir()
    seed = f"seed {room.finished_game.table.header.seed}"
    for secret in (room.code, ada.user.key_fingerprint, gus.user.guest_code, seed):
        assert secret not in replay.name + replay.read_text() + caplog.text
    stored = b"".join(path.read_bytes() for path in (data_directory / "server").iterdir())
    assert gus.user.guest_code.encode() not in stored
    assert {
        stat.S_IMODE(path.stat().st_mode) for path in (data_directory / "server").iterdir()
    } == {0o600}


async def test_leaderboard_excludes_short_games_and_substituted_seats(room_service):
    short_room, *_ = create_room_with_players(room_service, "words", "dee", "eve")
    full_room, _, bob, _ = create_room_with_players(room_service, "dice", "ada", "bob", "cy")
    for room in (short_room, full_room):
        room.start_game()
    room_service.move_to_lobby(bob)
    room_service.join_by_code(bob, full_room.code, wants_seat=True)
    for room in (short_room, full_room):
        play_until(room.game.table, room_service.clock)
    standings = room_service.replay_store.results.get_leaderboard()
    assert {standing.name: standing.games for standing in standings} == {"ada": 1, "cy": 1}


@pytest.mark.parametrize(
    "corrupt_file", [lambda path: path.unlink(), lambda path: path.write_text("?")]
)
def test_game_with_corrupt_replay_is_discarded_with_a_notification(corrupt_file):
    with open_room_service() as room_service:
        room, _ = create_room_with_players(room_service, "dice", "ada")
        room.start_game()
    corrupt_file(room.game.recorder.path)
    with open_room_service() as room_service:
        ada = connect_user(room_service, "ada")
        assert (room_service.find_client_room(ada), ada.notification) == (
            None,
            "That game cannot be continued.",
        )
        assert connect_user(room_service, "ada").notification == ""


def test_game_continues_with_a_notification_when_it_cannot_be_saved(room_service, data_directory):
    (data_directory / "replays").touch()
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    assert ada.notification == "The server cannot save this game, but it goes on."
    play_until(room.game.table, room_service.clock)
    assert room.finished_game


def test_empty_room_is_evicted_when_max_rooms_is_reached():
    with open_room_service(max_rooms=2) as room_service:
        (room, ada), _ = (
            create_room_with_players(room_service, "dice", "ada"),
            create_room_with_players(room_service, "dice", "bob"),
        )
        room.start_game()
        with pytest.raises(Illegal, match="Every table is in use"):
            create_room_with_players(room_service, "dice", "cy")
        room_service.unregister_client(ada)
        create_room_with_players(room_service, "dice", "cy")
        assert connect_user(room_service, "ada").notification.startswith("Every table is in use")
        assert room_service.accounts.find_table_row(room.code)


def test_room_creation_is_rate_limited_per_user(room_service):
    ada = connect_user(room_service, "ada")
    for _ in range(NEW_ROOM_RATE_LIMIT):
        room_service.create_hosted_room(ada, build_setup("dice"))
    with pytest.raises(Illegal, match="wait a minute"):
        room_service.create_hosted_room(ada, build_setup("dice"))
    assert len(room_service.rooms) == 1
    room_service.clock.advance_time(NEW_ROOM_WINDOW_SECONDS)
    room_service.create_hosted_room(ada, build_setup("dice"))


@pytest.mark.parametrize(
    ("guessing_address", "same_group_address"),
    [("192.0.2.1", "::ffff:192.0.2.1"), ("2001:db8::1", "2001:db8::2")],
)
def test_wrong_codes_block_an_address_temporarily_except_from_its_seats(
    room_service, guessing_address, same_group_address
):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    eve = connect_user(room_service, "eve", address=guessing_address)
    for number in range(MAX_FAILED_ATTEMPTS):
        with pytest.raises(Illegal, match="no table"):
            room_service.join_by_code(eve, f"CODE{number}", wants_seat=True)
    with pytest.raises(Illegal, match="Too many wrong codes"):
        room_service.join_by_code(
            connect_user(room_service, "cy", address=same_group_address), room.code, wants_seat=True
        )
    room_service.join_by_code(
        connect_user(room_service, "dee", address="192.0.2.2"), room.code, wants_seat=True
    )
    room_service.unregister_client(ada)
    assert (
        room_service.find_client_room(connect_user(room_service, "ada", address=guessing_address))
        is room
    )
    room_service.clock.advance_time(FAILED_ATTEMPT_WINDOW_SECONDS)
    room_service.join_by_code(eve, room.code, wants_seat=False)
    assert room_service.find_client_room(eve) is room


async def test_replay_pruning_keeps_the_newest_and_unfinished_games(data_directory):
    with open_room_service(replays=2) as room_service:
        running, _ = create_room_with_players(room_service, "dice", "cy")
        running.start_game()
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        paths = []
        for _ in range(4):
            room.start_game()
            paths.append(room.game.recorder.path)
            play_until(room.game.table, room_service.clock)
            await room_service.replay_store.run_query(lambda _: None)
        assert set((data_directory / "replays").iterdir()) == {
            running.game.recorder.path,
            *paths[2:],
        }


def test_expired_users_and_tables_are_deleted(room_service, monkeypatch):
    room, ada, gus = create_room_with_players(room_service, "dice", "ada", "gus", guests=["gus"])
    room.start_game()
    unplayed_client = connect_user(room_service, "vi")
    now = time.time()

    def list_retained_after(days):
        monkeypatch.setattr("tui.storage.accounts.time.time", lambda: now + days * DAY_SECONDS)
        room_service.accounts.delete_expired_rows()
        users = (client.user for client in (ada, gus, unplayed_client))
        names = [
            user.name
            for user in users
            if room_service.accounts.find_user(user.key_fingerprint, user.guest_code)
        ]
        return names, bool(room_service.accounts.find_table_row(room.code))

    assert list_retained_after(6) == (["ada", "gus", "vi"], True)
    assert list_retained_after(8) == (["ada", "vi"], False)
    connect_user(room_service, "wyn")
    monkeypatch.setattr("tui.storage.accounts.MAX_USERS", 2)
    assert list_retained_after(9) == (["ada"], False)
    assert list_retained_after(1000) == (["ada"], False)
    assert not room_service.accounts.find_user("key of wyn")
