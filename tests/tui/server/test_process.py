"""Tests of `stinker serve` as a separate process, including signals and kills."""

import asyncio
import re
import signal
import sqlite3
import sys
from contextlib import AsyncExitStack, closing

import psutil
import pytest

from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import get_user_key
from tests.support.server_process import (
    read_ssh_port,
    run_server_process,
    start_two_player_game,
    stop_and_read_log,
)
from tests.support.ssh import ENTER, connect_openssh, connect_ssh, run_ssh_command, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals"),
]


async def play_to_end(clients, path):
    """Send a letter and Enter from every client until the game is over, and return its replay.

    That input is a valid move at every point of both games.
    """
    for _ in range(1500):
        if (replay := read_replay(path)).states[-1].is_over:
            return replay
        for client in clients:
            client.send_keys("e" + ENTER)
        await asyncio.sleep(0.04)
    raise AssertionError(f"stalled at\n{clients[0].text}")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["dice", "words --rounds 2"])
async def test_players_resume_their_seats_and_replay_file_after_sigkill(data_directory, game):
    async with run_server_process("--port", "0") as process, AsyncExitStack() as stack:
        ada, gus, code = await start_two_player_game(stack, await read_ssh_port(process), game)
        host_key = ada.connection.get_server_host_key()
        (path,) = (data_directory / "replays").iterdir()
        await ada.wait_for_text("esc table")
        ada.send_keys("e" + ENTER)
        await wait_until(lambda: re.search('"(rolled|stinker_called)"', path.read_text()))
        process.kill()
        await process.wait()
    before = path.read_bytes()
    assert not read_replay(path).states[-1].is_over
    # Simulates a kill partway through writing a line.
    path.write_bytes(before + b'{"seq": 99, "t')

    async with run_server_process("--port", "0") as process:
        port = await read_ssh_port(process)
        async with (
            connect_ssh(port, "whoever", get_user_key("ada")) as ada,
            connect_ssh(port, "whoever", None, f"join {code}") as gus,
        ):
            assert ada.connection.get_server_host_key() == host_key
            await ada.wait_for_text("gus is back.")
            await gus.wait_for_text("gus is back.")
            replay = await play_to_end([ada, gus], path)
    assert path.read_bytes().startswith(before)
    assert not replay.failure
    assert not any(state.substituted_seats for state in replay.states)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
async def test_stop_signal_notifies_clients_and_restores_their_terminals(data_directory, name):
    async with run_server_process("--port", "0") as process, AsyncExitStack() as stack:
        port = await read_ssh_port(process)
        ada, gus, code = await start_two_player_game(stack, port, "dice")
        eve = await stack.enter_async_context(connect_ssh(port, "eve"))
        await eve.wait_for_text("LOBBY")
        assert b"38;5;" in eve.raw
        process.send_signal(signal.Signals[name])
        for client in (ada, gus, eve):
            await client.wait_for_exit()
            assert client.is_restored
            assert client.exit_message.startswith("The server is stopping. Every game is saved.")
        await wait_until(lambda: process.returncode is not None)
        log = (await process.stderr.read()).decode()
    assert process.returncode == 0
    assert gus.exit_message.endswith(f"join {code}")
    assert "begins: ada, gus" in log
    assert not any(forbidden_text in log for forbidden_text in ("Traceback", "ABCD", code))


async def test_startup_failure_prints_one_error_line(tmp_path):
    async with run_server_process(
        "--port", "0", "--authorized-keys", str(tmp_path / "missing")
    ) as process:
        out, errors = await process.communicate()
    assert (process.returncode, out) == (1, b"")
    (line,) = errors.decode().splitlines()
    assert "missing: No such file" in line


async def test_sighup_stays_ignored_under_nohup():
    async with run_server_process("--port", "0", shell="trap '' HUP") as process:
        port = await read_ssh_port(process)
        process.send_signal(signal.SIGHUP)
        assert (await run_ssh_command(port, "help")).exit_status == 0
        assert process.returncode is None


async def test_data_directory_lock_rejects_a_second_server_until_released(data_directory):
    async with run_server_process("--port", "0") as first:
        port = await read_ssh_port(first)
        async with run_server_process("--port", "0") as second:
            out, errors = await asyncio.wait_for(second.communicate(), 60)
        assert (second.returncode, out) == (1, b"")
        assert errors.decode().startswith(f"Another server is using {data_directory}.")
        assert (await run_ssh_command(port, "help")).exit_status == 0
    async with run_server_process("--port", "0") as third:
        assert (await run_ssh_command(await read_ssh_port(third), "help")).exit_status == 0


async def test_corrupt_accounts_database_fails_startup_and_is_not_modified(data_directory):
    (path := data_directory / "server" / "accounts.sqlite").parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FIXTURE_DIRECTORY / "version-1" / "accounts.sql").read_text())
    intact_bytes = path.read_bytes()
    path.write_bytes(damaged := intact_bytes[:4096] + bytes(4096) + intact_bytes[8192:])
    async with run_server_process("--port", "0") as process:
        out, errors = await asyncio.wait_for(process.communicate(), 60)
    assert (process.returncode, out, path.read_bytes()) == (1, b"", damaged)
    (line,) = errors.decode().splitlines()
    assert "accounts.sqlite: it is damaged" in line


@pytest.mark.slow
async def test_hosts_disconnecting_just_before_sigstop_are_all_unregistered():
    async with run_server_process("--port", "0") as process, AsyncExitStack() as stack:
        port = await read_ssh_port(process)
        eve = await stack.enter_async_context(connect_ssh(port, "eve"))
        hosts = []
        for n in range(6):
            host = connect_openssh(port, f"host{n}", command="play dice --humans 2")
            hosts.append(await stack.enter_async_context(host))
            await hosts[-1].wait_for_text("Waiting for")
        await eve.wait_for_text("7 people here")
        for host in hosts:
            host.process.kill()
            await process.stderr.readuntil(b": left")
            await asyncio.sleep(0.002)  # so that each app is at a different step of closing
        process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(6)
        process.send_signal(signal.SIGCONT)
        await eve.wait_for_text("1 person here")


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of another process")
@pytest.mark.parametrize("is_space_freed", [False, True])
async def test_full_disk_allows_play_and_shutdown_message_reports_save_status(
    data_directory, is_space_freed
):
    async with run_server_process("--port", "0") as process, AsyncExitStack() as stack:
        port, server = await read_ssh_port(process), psutil.Process(process.pid)
        original_limit = server.rlimit(psutil.RLIMIT_FSIZE)
        server.rlimit(psutil.RLIMIT_FSIZE, (0, original_limit[1]))
        ada, gus, _ = await start_two_player_game(stack, port, "dice")
        ada.abort_connection()
        await gus.wait_for_text("ada is not here")
        ada = await stack.enter_async_context(connect_ssh(port, "whoever", get_user_key("ada")))
        await ada.wait_for_text(re.compile("1 \\S+ you"))
        if is_space_freed:
            server.rlimit(psutil.RLIMIT_FSIZE, original_limit)
        log = await stop_and_read_log(process)
        await ada.wait_for_exit()
    assert ("Every game is saved" in ada.exit_message) == is_space_freed
    assert ("Your seat is kept" in ada.exit_message) == is_space_freed
    assert ("could not be saved" in log) != is_space_freed
    assert "Traceback" not in log
    assert [read_replay(path).names[:2] for path in (data_directory / "replays").iterdir()] == [
        ["ada", "gus"]
    ] * is_space_freed
    if is_space_freed:
        async with (
            run_server_process("--port", "0") as process,
            connect_ssh(await read_ssh_port(process), "whoever", get_user_key("ada")) as ada,
        ):
            await ada.wait_for_text(re.compile("1 \\S+ you"))
