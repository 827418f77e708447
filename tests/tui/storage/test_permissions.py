"""Everything in the data directory is accessible to its owner only."""

import os
import stat
import sys

import pytest

from ai.dice import cache
from engine.dice.events import DEFAULT_FACES
from tests.support.server import create_room_with_players, play_until, run_test_server
from tui.cli import main
from tui.storage.paths import get_cache_directory
from tui.storage.services import create_local_services

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permission bits")


@pytest.fixture(autouse=True)
def permissive_umask():
    previous = os.umask(0)
    yield
    os.umask(previous)


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def list_exposed_paths(directory):
    return [path for path in (directory, *directory.rglob("*")) if get_mode(path) & 0o077]


@pytest.mark.parametrize("name", ["settings", "library", "solver", "database"])
def test_local_play_creates_owner_only_paths(data_directory, name):
    services = create_local_services()
    if name == "settings":
        services.store_settings(name="Ada")
    elif name == "database":
        services.progress.get_daily_attempts()
    elif name == "library":
        services.replay_catalog.refresh_index()
    else:
        cache.save_odds(get_cache_directory(), services.solver.get_odds(2, DEFAULT_FACES))
    assert list(data_directory.iterdir())
    assert list_exposed_paths(data_directory) == []
    services.close()


async def test_server_creates_owner_only_paths(data_directory):
    async with run_test_server() as server:
        room, *_ = create_room_with_players(server.room_service, "words", "Ada", "Bo", "Cy")
        room.start_game()
        play_until(room.game.table, server.clock)
        await server.run_ssh_command("eve", "replays")
        assert {"replays", "dealt", "cache", "server"} <= {
            path.name for path in data_directory.iterdir()
        }
        assert list_exposed_paths(data_directory) == []


def test_any_command_restricts_existing_paths(data_directory):
    for name in (
        "replays/old.jsonl",
        "cards/old/ours.txt",
        "dealt/copy.json",
        "cache/library.sqlite-journal",
        "server/accounts.sqlite-wal",
        "server/ssh_host_ed25519_key",
        "server/party.log",
        "jokes.json",
        "local.sqlite",
        "local.sqlite-wal",
        "settings.damaged",
        "todo.txt",
    ):
        (data_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (data_directory / name).write_text("text\n")
    (data_directory / "todo.txt").chmod(0o444)
    assert main(["--version"]) == 0
    assert list_exposed_paths(data_directory) == []
    assert get_mode(data_directory / "todo.txt") == 0o400


def test_symlink_targets_and_unrelated_directories_keep_their_modes(data_directory, tmp_path):
    (data_directory / "cards").mkdir(parents=True)
    (data_directory / "project").mkdir()
    (target := tmp_path / "shared.txt").write_text("A card\n")
    (data_directory / "cards" / "shared.txt").symlink_to(target)
    assert main(["--version"]) == 0
    assert (get_mode(data_directory), get_mode(target), get_mode(data_directory / "project")) == (
        0o700,
        0o666,
        0o777,
    )


def test_sticky_directory_stays_shared(data_directory):
    (data_directory / "replays").mkdir(parents=True)
    data_directory.chmod(0o1777)
    assert main(["--version"]) == 0
    assert (get_mode(data_directory), get_mode(data_directory / "replays")) == (0o1777, 0o700)
