"""What a restart preserves: a pause, unlogged input, waiting tables and their timeouts."""

import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from ai.game_loader import GameSpec
from engine.errors import Illegal
from engine.words.events import Choose, DraftPitch, JudgingMode, Laugh, Read, Yell
from engine.words.state import Phase
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    join_room,
    open_room_service,
    play_until,
)
from tui.rooms.host_commands import HostCommands
from tui.storage.accounts import DAY_SECONDS
from tui.storage.paths import get_server_directory

pytestmark = pytest.mark.usefixtures("sequential_seeds")

TEN_MINUTES = 600


@pytest.fixture(params=["stop", "kill"])
def run_until_shutdown(request, data_directory, tmp_path_factory):
    """A context manager for a `RoomService` that is then either stopped or killed.

    A kill is simulated by restoring the files as they were one second after the `with` block.
    """

    @contextmanager
    def run_service():
        copy_directory = tmp_path_factory.mktemp("killed") / "data"
        with open_room_service() as room_service:
            yield room_service
            if request.param == "kill":
                room_service.clock.advance_time(1)
                copy_durable_files(data_directory, copy_directory)
            room_service.block_new_games()
            for client in list(room_service.users.clients.values()):
                room_service.unregister_client(client)
        if request.param == "kill":
            shutil.rmtree(data_directory)
            shutil.copytree(copy_directory, data_directory)

    return run_service


def copy_durable_files(source_directory, target_directory):
    """Copy all but SQLite's shared memory and the cache, which a worker thread may be writing."""
    ignore_files = shutil.ignore_patterns("*-shm", "cache")
    shutil.copytree(source_directory, target_directory, ignore=ignore_files)


@pytest.fixture
def set_clock_offset(monkeypatch):
    """A function that sets the wall clock to the real time plus a number of seconds."""
    get_real_time = time.time
    return lambda seconds: monkeypatch.setattr("time.time", lambda: get_real_time() + seconds)


def start_vote_game(room_service):
    room, *_ = create_room_with_players(
        room_service, "words", "ada", "bob", "cy", judging=JudgingMode.VOTE, rounds=2
    )
    room.start_game()
    return room, room.game.table


def reconnect_players(room_service, names=("ada", "bob", "cy")):
    clients = [connect_user(room_service, name) for name in names]
    return room_service.find_client_room(clients[0])


@pytest.mark.parametrize("game", ["dice", "words"])
def test_restart_keeps_the_hosts_pause(run_until_shutdown, game):
    with run_until_shutdown() as room_service:
        room, ada, *_ = create_room_with_players(room_service, game, "ada", "bob", "cy")
        room.start_game()
        HostCommands(room, ada).pause_game()
    with open_room_service() as room_service:
        room = reconnect_players(room_service, ["bob", "cy"])
        room_service.clock.advance_time(3600)
        table = room.game.table
        assert (table.state.is_paused, table.is_running) == (True, False)
        HostCommands(room, room.host).resume_game()  # by the acting host
        assert table.is_running


def test_restart_keeps_spectators_votes_and_laughs(run_until_shutdown):
    with run_until_shutdown() as room_service:
        room, table = start_vote_game(room_service)
        play_until(table, room_service.clock, lambda: table.state.phase is Phase.VOTING)
        guest_key = join_room(room_service, room, "eve").identity
        table.submit_guest_action(guest_key, Choose(1))
        table.submit_guest_action(guest_key, Laugh(0))
    with open_room_service() as room_service:
        table = reconnect_players(room_service).game.table
        view = table.build_view((), guest_key)
        assert (view.chosen_index, view.laughable_indices) == (1, (1, 2))
        play_until(table, room_service.clock, lambda: table.state.results)
        votes = table.state.results[0].votes
        assert [vote.answer_index for vote in votes if vote.seat is None] == [1]


def test_restart_keeps_an_unsent_pitch(run_until_shutdown):
    with run_until_shutdown() as room_service:
        _, table = start_vote_game(room_service)
        table.submit_action(0, Yell(table.state.racks[0][:4]))
        table.submit_action(0, DraftPitch("half a pit"))
    with open_room_service() as room_service:
        table = reconnect_players(room_service).game.table
        view = table.build_view((0,), "")
        assert (view.pitch, view.is_pitch_sent) == ("half a pit", False)
        assert table.build_view((1,), "").pitch == ""


def test_stored_draft_does_not_replace_a_pitch_that_was_sent_later(run_until_shutdown):
    with run_until_shutdown() as room_service:
        _, table = start_vote_game(room_service)
        table.submit_action(0, Yell(table.state.racks[0][:4]))
        table.submit_action(0, DraftPitch("half"))
        room_service.clock.advance_time(1)
        table.submit_action(0, Read("half a pitch"))
    with open_room_service() as room_service:
        view = reconnect_players(room_service).game.table.build_view((0,), "")
        assert (view.pitch, view.is_pitch_sent) == ("half a pitch", True)


def test_stored_vote_does_not_carry_into_the_next_round(run_until_shutdown):
    with run_until_shutdown() as room_service:
        _, table = start_vote_game(room_service)
        play_until(table, room_service.clock, lambda: table.state.phase is Phase.VOTING)
        table.submit_guest_action("eve", Choose(1))
        room_service.clock.advance_time(1)
        play_until(
            table,
            room_service.clock,
            lambda: (table.state.round, table.state.phase) == (2, Phase.VOTING),
        )
    with open_room_service() as room_service:
        assert reconnect_players(room_service).game.table.build_view((), "eve").chosen_index is None


@pytest.mark.parametrize("has_played", [False, True])
def test_restart_keeps_a_table_that_has_only_its_host(
    run_until_shutdown, set_clock_offset, has_played
):
    with run_until_shutdown() as room_service:
        room, ada = create_room_with_players(room_service, "dice", "ada", bots=("hard",))
        if has_played:
            room.start_game()
            HostCommands(room, ada).end_game()
    set_clock_offset(3600)
    with open_room_service() as room_service:
        restored_room = room_service.find_client_room(ada := connect_user(room_service, "ada"))
        assert (restored_room.code, restored_room.host) == (room.code, ada)
        assert restored_room.seats.bot_kinds == ("hard",)


def test_finished_game_against_bots_leaves_no_table(room_service):
    ada = connect_user(room_service, "ada")
    room = room_service.start_solo_game(ada, GameSpec.from_setup(build_setup("dice")))
    HostCommands(room, ada).end_game()
    assert room_service.accounts.find_room_state_row(room.code) is None


def test_restart_keeps_the_code_of_a_guests_table(run_until_shutdown):
    with run_until_shutdown() as room_service:
        room, _ = create_room_with_players(room_service, "dice", "gus", guests=["gus"])
    with open_room_service() as room_service:
        gus = join_room(room_service, room, "gus", to_play=True, guest=True)
        assert room_service.rooms[room.code].host is gus


@pytest.mark.parametrize("other_names", [(), ("bob",)])
def test_restart_keeps_the_claim_of_a_host_in_the_lobby(run_until_shutdown, other_names):
    with run_until_shutdown() as room_service:
        room, ada, *_ = create_room_with_players(
            room_service, "dice", "ada", *other_names, private=True
        )
        room_service.move_to_lobby(ada)
    with open_room_service() as room_service:
        ada = connect_user(room_service, "ada")
        assert [table.code for table in room_service.list_lobby_tables(ada)] == [room.code]
        join_room(room_service, room, "bob", to_play=True)
        room_service.join_listed_table(ada, room.code, wants_seat=True)
        assert room_service.rooms[room.code].host is ada


@pytest.mark.parametrize("downtime_seconds", [0, 400, 700])
def test_timeouts_expire_by_the_wall_clock_in_an_evicted_room(
    run_until_shutdown, set_clock_offset, downtime_seconds
):
    with run_until_shutdown() as room_service:
        room, ada = create_room_with_players(room_service, "dice", "ada")
        room_service.move_to_lobby(ada)
    set_clock_offset(downtime_seconds)
    with open_room_service() as room_service:
        ada = connect_user(room_service, "ada")
        if downtime_seconds < TEN_MINUTES:
            room_service.clock.advance_time(TEN_MINUTES - downtime_seconds - 60)
            assert room_service.list_lobby_tables(ada)
            room_service.clock.advance_time(61)
        assert (room_service.list_lobby_tables(ada), len(room_service.rooms)) == ([], 0)
        with pytest.raises(Illegal, match="no table"):
            room_service.join_by_code(ada, room.code, wants_seat=True)


def test_returning_host_cancels_the_tables_timeout(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    room_service.unregister_client(ada)
    room_service.clock.advance_time(TEN_MINUTES - 1)
    ada = connect_user(room_service, "ada")
    room_service.clock.advance_time(TEN_MINUTES)
    assert room_service.find_client_room(ada) is room


def test_table_that_its_only_member_gives_up_is_deleted(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    room_service.move_to_lobby(ada)
    room_service.release_seat(ada, room.code)
    assert room_service.rooms.find_or_load_room(room.code) is None


@pytest.mark.parametrize("names", [("ada",), ("ada", "bob")])
def test_restart_keeps_the_automatic_start(run_until_shutdown, names):
    with run_until_shutdown() as room_service:
        room = room_service.create_hosted_room(
            connect_user(room_service, "ada"), build_setup("dice"), auto_start_count=3
        )
        for name in names[1:]:
            join_room(room_service, room, name, to_play=True)
    with open_room_service() as room_service:
        for name in ("ada", "bob"):
            join_room(room_service, room, name, to_play=True)
        assert room_service.rooms[room.code].game is None
        join_room(room_service, room, "cy", to_play=True)
        assert room_service.rooms[room.code].game


@pytest.mark.parametrize("offset_days", [9, 400, -400])
def test_start_with_a_wrong_clock_deletes_nothing_unfinished(
    run_until_shutdown, set_clock_offset, offset_days
):
    with run_until_shutdown() as room_service:
        playing_room, _, gus = create_room_with_players(
            room_service, "dice", "ada", "gus", guests=["gus"]
        )
        playing_room.start_game()
        waiting_room, cy = create_room_with_players(room_service, "dice", "cy")
        room_service.move_to_lobby(cy)
    for offset_seconds in (offset_days * DAY_SECONDS, 0):
        set_clock_offset(offset_seconds)
        with open_room_service() as room_service:
            accounts = room_service.accounts
            assert accounts.find_table_row(playing_room.code)
            assert accounts.find_user(None, gus.user.guest_code)
            cy = connect_user(room_service, "cy")
            assert [table.code for table in room_service.list_lobby_tables(cy)] == [
                waiting_room.code
            ]


def test_first_start_after_an_upgrade_with_a_wrong_clock_keeps_the_tables(set_clock_offset):
    path = get_server_directory() / "accounts.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FIXTURE_DIRECTORY / "version-4" / "accounts.sql").read_text())
        codes = [code for (code,) in database.execute("SELECT code FROM tables WHERE file != ''")]
    set_clock_offset(400 * DAY_SECONDS)
    with open_room_service() as room_service:
        assert codes
        assert all(map(room_service.accounts.find_table_row, codes))


def test_party_after_a_long_downtime_keeps_only_unfinished_games(room_service, set_clock_offset):
    playing_room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
    playing_room.start_game()
    waiting_room, *_ = create_room_with_players(room_service, "dice", "cy", "dee")
    set_clock_offset(30 * DAY_SECONDS)
    room_service.rooms.timeouts.synchronize_clock(is_party=True)
    (accounts := room_service.accounts).delete_expired_rows()
    assert accounts.find_table_row(playing_room.code)
    assert accounts.find_room_state_row(waiting_room.code) is None


def test_clock_jump_while_running_deletes_nothing_unfinished(room_service, set_clock_offset):
    room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    set_clock_offset(9 * DAY_SECONDS)
    room_service.clock.advance_time(3601)
    connect_user(room_service, "eve")  # runs the hourly cleanup
    assert room_service.accounts.find_table_row(room.code)


def test_unfinished_game_still_expires_on_a_server_that_restarts_often(set_clock_offset):
    with open_room_service() as room_service:
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        room.start_game()
    is_stored = []
    for restart_count in range(1, 10):
        set_clock_offset(restart_count * 0.8 * DAY_SECONDS)
        with open_room_service() as room_service:
            is_stored.append(bool(room_service.accounts.find_table_row(room.code)))
    assert is_stored == [True] * 8 + [False]
