"""The `games` and `results` tables: access, pruning, and importing older games."""

import asyncio
import signal
import sys
from pathlib import Path

import pytest

from engine.errors import FileError, Illegal
from replays.replay import Replay
from tests.support.replay_files import (
    rename_as_recorded,
    write_legacy_accounts,
    write_server_replay_file,
)
from tests.support.server import (
    connect_user,
    create_room_with_players,
    open_room_service,
    play_until,
    run_test_server,
    simulate_full_disk,
)
from tui.app.server_backend import ServerBackend
from tui.controllers.branching import build_branch_spec
from tui.rooms import moderation, replay_store
from tui.rooms.sharing import UserSharing

ADA_ID = "a" * 16  # in the version-4 fixture
LEGACY_USERS_SQL = f"""
    UPDATE people SET proof = 'host' WHERE id = '{ADA_ID}';
    INSERT INTO people SELECT 'dddddddddddddddd', 'SHA256:dee', 'Dee', 'dee', settings, 1, seen
    FROM people WHERE id = '{ADA_ID}';
"""


async def list_readable_ids(room_service, user_id):
    games = await room_service.replay_store.run_query(lambda catalog: catalog.list_games(user_id))
    return {game.id for game in games}


def count_games_by_name(room_service):
    return {each.name: each.games for each in room_service.replay_store.results.get_leaderboard()}


async def play_game(room_service, room):
    """Play the current or next game in `room` to its end, and wait until it is indexed."""
    if not room.game:
        room.start_game()
    play_until((game := room.game).table, room_service.clock)
    await room_service.replay_store.run_query(lambda _: None)
    return game


async def end_game(room_service, room):
    """End the game in `room` early, and wait until it is indexed."""
    (game := room.game).table.end_early()
    await room_service.replay_store.run_query(lambda _: None)
    return game


def start_branch(room_service, client, game):
    replay = Replay.from_entries(game.table.header, game.table.log[1:])
    services = ServerBackend(room_service, client).services
    return room_service.start_solo_game(client, build_branch_spec(replay, 4, 0, services))


async def test_results_outlive_pruned_replays_and_a_restart(data_directory):
    with open_room_service(replays=2) as room_service:
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        for _ in range(4):
            await play_game(room_service, room)
        assert count_games_by_name(room_service) == {"ada": 4, "bob": 4}
    assert len(list((data_directory / "replays").iterdir())) == 2
    with open_room_service(replays=2) as room_service:
        services = ServerBackend(room_service, connect_user(room_service, "ada")).services
        statistics = services.prepare_statistics_query()()
        assert (statistics.total.games, statistics.friends["bob"].games) == (4, 4)


async def test_rename_reaches_the_results_of_a_pruned_game(data_directory):
    with open_room_service(replays=0) as room_service:
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        await play_game(room_service, room)
        await moderation.rename_user(room_service, "BOB", "Rob")
        assert count_games_by_name(room_service) == {"ada": 1, "Rob": 1}


async def test_replay_is_not_pruned_until_its_results_are_on_disk(data_directory):
    with open_room_service(replays=0) as room_service:
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        room.start_game()
        with simulate_full_disk():
            connect_user(room_service, "cy")  # moves the accounts to the in-memory fallback
        assert (await play_game(room_service, room)).recorder.path.exists()


async def test_game_that_ended_after_it_was_indexed_is_not_pruned_as_unfinished(monkeypatch):
    with open_room_service(replays=0) as room_service:
        store = room_service.replay_store
        monkeypatch.setattr(store, "record_results", lambda *_: None)
        monkeypatch.setattr(store, "index_replay", lambda _: None)
        room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
        room.start_game()
        path = room.game.recorder.path
        await store.run_query(lambda catalog: catalog.index_file(path))
        await play_game(room_service, room)
        await store.run_query(lambda _: store._prune_replays())
        assert path.exists()


async def test_results_that_a_kill_left_unstored_are_stored_at_startup(monkeypatch):
    with open_room_service(replays=0) as room_service:
        monkeypatch.setattr(room_service.replay_store, "record_results", lambda *_: None)
        await play_game(
            room_service, create_room_with_players(room_service, "dice", "ada", "bob")[0]
        )
    async with run_test_server() as server:
        assert count_games_by_name(server.room_service) == {"ada": 1, "bob": 1}


@pytest.mark.parametrize("is_upgraded", [False, True])
async def test_replay_from_another_server_is_not_served_counted_or_pruned(
    data_directory, is_upgraded
):
    if is_upgraded:
        write_legacy_accounts()
        async with run_test_server():
            pass
    directory = data_directory / "replays"
    path = rename_as_recorded(write_server_replay_file(directory, 1, "x", seats="Xi Yo Zed"))
    contents = path.read_bytes()
    async with run_test_server(replays=1) as server:
        room_service = server.room_service
        assert await list_readable_ids(room_service, "") == set()
        assert (await server.run_ssh_command("eve", "replay g1")).exit_status == 1
        room, *_ = create_room_with_players(room_service, "dice", "cy", "bob")
        await play_game(room_service, room)
        assert count_games_by_name(room_service) == {"cy": 1, "bob": 1}
        with pytest.raises(Illegal, match="Nobody is called"):
            await moderation.rename_user(room_service, "Xi", "Anon")
    assert path.read_bytes() == contents


async def test_hiding_a_game_hides_the_games_branched_from_it(room_service):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    eve, fay = connect_user(room_service, "eve"), connect_user(room_service, "fay")
    original = await play_game(room_service, room)
    branch = await end_game(room_service, start_branch(room_service, eve, original))
    await end_game(room_service, start_branch(room_service, fay, branch))
    own_branch = await end_game(room_service, start_branch(room_service, ada, original))
    room_service.web_url = "http://example"
    await UserSharing(room_service, eve.user, "").create_share_link(branch.table.header.id)
    running_room = start_branch(room_service, fay, branch)
    assert len(await list_readable_ids(room_service, "")) == 4

    moderation.hide_game(room_service, original.table.header.id)
    late_room = start_branch(room_service, eve, original)  # from a viewer that was already open
    listed_tables = room_service.list_lobby_tables(connect_user(room_service, "gus"))
    assert {each.code for each in listed_tables}.isdisjoint({running_room.code, late_room.code})
    for each in (running_room, late_room):
        await end_game(room_service, each)
    for user_id in ("", eve.user.id, fay.user.id):
        assert await list_readable_ids(room_service, user_id) == set()
    assert await list_readable_ids(room_service, ada.user.id) == {
        game.table.header.id for game in (original, own_branch)
    }
    assert not room_service.replay_store.games.get_link_secret(branch.table.header.id)


def write_legacy_games(directory):
    """Store the games of a release without the `games` table, and return the files' contents."""
    write_legacy_accounts(LEGACY_USERS_SQL)
    for day, user_id, options in [
        (1, "expired guest", {}),
        (2, "x", {}),  # hidden, in the fixture
        (3, "y", {"branched_from": "g2"}),
        (4, ADA_ID, {}),  # at a party
        (5, "y", {"branched_from": "g4"}),
        (6, "z", {"branched_from": "g5"}),
        (7, "x", {"private": True}),
    ]:
        path = write_server_replay_file(directory, day, user_id, seats=f"P{day} Q R", **options)
        rename_as_recorded(path)
    write_server_replay_file(directory, 8, "d" * 16, seats="P8 Q R")  # renamed, by a known player
    write_server_replay_file(directory, 9, "x", seats="Foreign Q R")  # downloaded
    return {path: path.read_bytes() for path in directory.iterdir()}


async def assert_legacy_games_are_imported(contents):
    async with run_test_server() as server:
        for user_id, own_ids in {"": (), "x": ("g2", "g7"), "y": ("g5",), ADA_ID: ("g4",)}.items():
            assert await list_readable_ids(server.room_service, user_id) == {"g1", "g8", *own_ids}
        assert count_games_by_name(server.room_service) == {"P1": 1, "P4": 1, "P7": 2, "P8": 1}
    assert {path: path.read_bytes() for path in contents} == contents


async def test_games_of_an_earlier_release_are_imported(data_directory):
    await assert_legacy_games_are_imported(write_legacy_games(data_directory / "replays"))


KILL_SCRIPT = """
import asyncio, itertools, os, signal, sys
from tui.rooms import replay_store
from tui.storage.database import Database
from tui.storage.paths import ACCOUNTS_FILE_NAME, get_server_directory

database, write_count = Database(get_server_directory() / ACCOUNTS_FILE_NAME), itertools.count(1)
original_write, replay_store._IMPORT_BATCH_SIZE = database.write, 3

def write_and_kill(*statements):
    original_write(*statements)
    if next(write_count) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

database.write = write_and_kill
asyncio.run(replay_store.ReplayStore(database, 100).import_stored_games("a" * 16))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("write_count", [1, 3, 5], ids=["some rows", "all rows", "some results"])
async def test_import_continues_after_a_kill(data_directory, write_count):
    contents = write_legacy_games(data_directory / "replays")
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILL_SCRIPT, str(write_count)
    )
    assert await process.wait() == -signal.SIGKILL
    await assert_legacy_games_are_imported(contents)


async def test_import_yields_to_the_event_loop_after_each_batch(data_directory, monkeypatch):
    write_legacy_games(data_directory / "replays")
    monkeypatch.setattr(replay_store, "_IMPORT_BATCH_SIZE", 3)
    with open_room_service() as room_service:
        store, seen_counts = room_service.replay_store, set()
        task = asyncio.create_task(store.import_stored_games(None))
        while not task.done():
            seen_counts.add(len(store.games.list_server_game_ids()))
            await asyncio.sleep(0)
        assert len(seen_counts) == 4  # before the first of three batches, and after each


async def test_unreadable_replay_postpones_the_import(data_directory, monkeypatch):
    def raise_too_many_open_files(*_, **__):
        raise OSError(24, "Too many open files")

    contents = write_legacy_games(data_directory / "replays")
    with monkeypatch.context() as patch, open_room_service() as room_service:
        await room_service.replay_store.run_query(lambda _: None)
        patch.setattr("replays.file_reader._open_without_blocking", raise_too_many_open_files)
        patch.setattr(Path, "open", raise_too_many_open_files)
        (path := next(each for each in contents if "g4" in each.name)).touch()
        room_service.replay_store.catalog.index_file(path)
        with pytest.raises(FileError, match=r"g4\.jsonl: cannot import"):
            await room_service.replay_store.import_stored_games(ADA_ID)
    await assert_legacy_games_are_imported(contents)
