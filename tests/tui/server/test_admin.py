"""Tests of `stinker admin` against a server with connected clients."""

import asyncio
import json
import shutil
import socket
import stat
from contextlib import nullcontext

import pytest

from replays.reader import read_replay
from tests.support.daily import DAY
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import play_next_move, play_until, run_test_server, simulate_full_disk
from tests.support.server_process import read_ssh_port, run_server_process
from tests.support.ssh import ENTER, connect_ssh
from tui.cli import main
from tui.server.admin_socket import call_with_socket_address
from tui.storage.progress import DrillTotals

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets"),
]


@pytest.fixture
def run_admin(capsys):
    async def run_command(*arguments, status=0):
        """Return the output, parsed if it is JSON.

        Assert `status`, and one error line on failure.
        """
        result = await asyncio.to_thread(main, ["admin", *map(str, arguments)])
        out, errors = capsys.readouterr()
        assert (result, errors.count("\n")) == (status, bool(status)), errors
        return json.loads(out) if "--json" in arguments else out + errors

    return run_command


async def test_reports_list_server_status_clients_and_tables(server, run_admin):
    assert await run_admin("who") == "Nobody is here.\n"
    await server.start_game("dice", "ada", "gus", guests=["gus"])
    await (await server.connect_ssh("[b]eve", "watch ABCD")).wait_for_text("esc table")
    server.clock.advance_time(5)
    client_rows = await run_admin("who", "--json")
    assert [(item["name"], item["doing"], bool(item["key"])) for item in client_rows] == [
        ("ada", "playing", True),
        ("gus", "playing", False),
        ("[b]eve", "watching", True),
    ]
    (table,) = await run_admin("tables", "--json")
    assert (table["id"], table["players"]) == (server.table.header.id, ["ada", "gus"])
    status = await run_admin("status", "--json")
    assert [status[item] for item in ("uptime_seconds", "people", "games", "replays")] == [
        5,
        3,
        1,
        1,
    ]
    assert "[b]eve  watching  ABCD" in await run_admin("who")
    assert table["id"] in await run_admin("tables")
    assert "3, on 3 of 250 connections" in await run_admin("status")


async def test_broadcast_reaches_the_lobby_and_tables_as_plain_text(server, run_admin):
    clients = [*await server.start_game("words", "ada", "bob"), await server.connect_ssh("eve")]
    await clients[-1].wait_for_text("LOBBY")
    assert await run_admin("say", "[b]Pizza\x1b[2J", "time") == "Shown to 3 people.\n"
    for client in clients:
        await client.wait_for_text("[b]Pizza")


async def test_kicked_user_can_reconnect_and_banned_user_cannot(server, run_admin):
    _, bob = await server.start_game("dice", "ada", "bob")
    await run_admin("kick", "BOB")
    await bob.wait_for_exit()
    assert bob.is_restored
    assert bob.exit_message.startswith("The operator has disconnected you. Your seat is kept.")
    bob = await server.connect_ssh("bob")
    await bob.wait_for_text("esc table")
    await run_admin("ban", "bob", "--for", "2h")
    await bob.wait_for_exit()
    rejected = await server.run_ssh_command("bob", "replays")
    assert (rejected.exit_status, rejected.stderr.strip()) == (1, bob.exit_message)
    assert "banned from this server until" in bob.exit_message
    assert [ban["name"] for ban in await run_admin("bans", "--json")] == ["bob"]
    assert "SHA256:" in await run_admin("bans")
    await run_admin("unban", "bob")
    await (await server.connect_ssh("bob")).wait_for_text("esc table")


async def test_rename_is_shown_immediately_at_the_table(server, run_admin):
    clients = await server.start_game("dice", "ada", "Rude")
    await run_admin("rename", "Rude", "Zed")
    for client in clients:
        await client.wait_for_text_gone("Rude")
        await client.wait_for_text("Zed")
    await server.play_to_end_by_keyboard(clients)


async def test_scheduled_shutdown_warns_everyone_and_blocks_new_games(server, run_admin):
    ada, bob = await server.start_game("dice", "ada", "bob")
    cy = await server.connect_ssh("cy", "play dice --humans 2 --table WAIT")
    await cy.wait_for_text("Waiting for")
    assert await run_admin("stop", "--in", "3600") == "The server stops in 1 hour.\n"
    await ada.wait_for_text("stops in 1 hour")
    await cy.wait_for_text("no new game can start")
    cy.send_keys(ENTER)
    await (await server.connect_ssh("dee", "join WAIT")).wait_for_text("no new game can start")
    late = await server.connect_ssh("eve", "play dice")
    assert (await late.wait_for_exit(), "no new game" in late.stderr) == (1, True)
    play_until(server.table, server.clock)
    for client_session in server.room.clients:
        server.room.request_rematch(client_session)
    assert not any(room.game for room in server.room_service.rooms.values())
    server.clock.advance_time((await run_admin("status", "--json"))["stops_in_seconds"] - 2)
    await bob.wait_for_text("no new game can start")
    assert "stops in 10 seconds" in server.room.chat.get_visible_lines(server.room.host)[-1].text
    assert not server.stop_requested.is_set()
    server.clock.advance_time(2)
    assert server.stop_requested.is_set()


async def test_server_process_stops_cleanly_with_a_long_data_directory_path(
    run_admin, data_directory, monkeypatch
):
    monkeypatch.setenv("STINKER_HOME", str(directory := data_directory / ("long" * 40)))
    async with (
        run_server_process("--port", "0") as process,
        connect_ssh(await read_ssh_port(process)) as ada,
    ):
        assert stat.S_IMODE((directory / "server" / "admin.sock").stat().st_mode) == 0o600
        await ada.wait_for_text("LOBBY")
        await run_admin("stop")
        await ada.wait_for_exit()
        assert (await process.wait(), ada.is_restored) == (0, True)
    assert "No server is running" in await run_admin("who", status=1)


@pytest.mark.parametrize("was_full", [False, True])
async def test_backup_made_during_play_works_as_a_data_directory(
    run_admin, data_directory, tmp_path, monkeypatch, sequential_seeds, was_full
):
    backup_directory = tmp_path / "copy"
    (data_directory / "server" / "cards").mkdir(parents=True)
    (data_directory / "server" / "cards" / "office.txt").write_text("A bad name for a stapler\n")
    async with run_test_server() as server:
        await server.start_game("dice", "ada", "bob")
        play_until(server.table, server.clock)
        with simulate_full_disk() if was_full else nullcontext():
            server.room.start_game()
            play_next_move(server.table)
        log, host_key = list(server.table.log), server.server.fingerprint
        assert "2 replays" in await run_admin("backup", backup_directory)
        play_until(server.table, server.clock)
        assert "in use" in await run_admin("backup", backup_directory, status=2)
    assert not any(read_replay(path).warnings for path in (backup_directory / "replays").iterdir())
    assert not any(path.stat().st_mode & 0o077 for path in backup_directory.rglob("*"))
    monkeypatch.setenv("STINKER_HOME", str(backup_directory))
    async with run_test_server() as server:
        await (await server.connect_ssh("ada")).wait_for_text("esc table")
        assert server.table.log[: len(log)] == log
        assert server.server.fingerprint == host_key
        assert server.room_service.pack_catalog.packs[-1].id == "office"
        assert (await server.run_ssh_command("bob", "replays")).raw.count(b"\n") == 1


@pytest.mark.parametrize("is_imported", [False, True])
async def test_backup_includes_local_jokes_progress_and_archived_packs(
    server, run_admin, data_directory, open_repositories, tmp_path, monkeypatch, is_imported
):
    for name in ("jokes.json", "progress.json"):
        shutil.copy(FIXTURE_DIRECTORY / "version-1" / name, data_directory)
    (data_directory / "cards" / "old").mkdir(parents=True)
    (data_directory / "cards" / "old" / "ours.txt").write_text("A card\n")
    if is_imported:  # by a window that is still open, so the changes are in the write-ahead log
        window = open_repositories()
        window.joke_book.toggle_joke(window.joke_book.list_jokes()[0])
        window.progress.add_drill_totals(DAY, DrillTotals(cards=1))
    await run_admin("backup", backup_directory := tmp_path / "copy")
    assert (backup_directory / "cards" / "old" / "ours.txt").exists()
    assert not any(path.stat().st_mode & 0o077 for path in backup_directory.rglob("*"))
    with monkeypatch.context() as patch:
        patch.setenv("STINKER_HOME", str(backup_directory))
        restored = open_repositories()
    assert len(restored.joke_book.list_jokes()) == 2 - is_imported
    assert restored.progress.get_drill_totals()[DAY].cards == 4 + is_imported
    assert restored.progress.get_daily_attempts()[DAY].is_fully_answered


async def test_backup_copies_a_damaged_local_database(server, run_admin, data_directory, tmp_path):
    (data_directory / "local.sqlite").write_bytes(contents := b"junk" * 1000)
    await run_admin("backup", tmp_path / "copy")
    assert (tmp_path / "copy" / "local.sqlite").read_bytes() == contents


async def test_failed_backup_leaves_an_empty_directory(server, run_admin, data_directory, tmp_path):
    await server.start_game("dice", "ada", "bob")
    (data_directory / "server" / "ssh_host_ed25519_key").unlink()
    assert "No backup was made" in await run_admin("backup", tmp_path / "copy", status=1)
    assert not list((tmp_path / "copy").iterdir())


async def test_invalid_admin_command_prints_one_error_line(server, run_admin):
    for command in ("kick x", "ban x", "unban x", "rename x y", "hide x", "hide-daily x", "kick ?"):
        await run_admin(*command.split(), status=1)
    for command in (
        "stop --in soon",
        "stop --in 2d",
        "ban x --for 0",
        "say \x07",
        "say \udcff",
        "x",
    ):
        await run_admin(*command.split(), status=2)
    for length in (201, 5000):
        await run_admin("say", "x" * length, status=2)


@pytest.mark.parametrize("request_bytes", [b"hello", b'{"command": "dance"}', b"[" * 9000])
async def test_admin_socket_rejects_malformed_requests(server, run_admin, request_bytes):
    with socket.socket(socket.AF_UNIX) as client_socket:
        call_with_socket_address(client_socket.connect)
        client_socket.sendall(request_bytes + b"\n")
        assert json.loads(await asyncio.to_thread(client_socket.recv, 1000))["wrong_usage"]
    assert await run_admin("who", "--json") == []
