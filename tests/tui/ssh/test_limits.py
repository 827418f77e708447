"""Tests that each connection limit rejects with a message and releases its capacity afterwards."""

import asyncio
import logging

import pytest

from tests.support.ssh import (
    HOST,
    connect_ssh,
    open_ssh_connection,
    run_openssh,
    run_ssh_command,
    wait_until,
)
from tui.transport.protocol import ServerLimits


@pytest.mark.parametrize(
    ("limit", "expected_error"),
    [
        ("max_connections", "The server is full"),
        ("max_per_loopback", "too many connections from your"),
    ],
)
async def test_connection_over_the_limit_is_rejected_until_one_closes(
    start_server, connection_handler, caplog, limit, expected_error
):
    caplog.set_level(logging.INFO)
    port = (await start_server(**{limit: 2})).port
    async with open_ssh_connection(port):
        async with open_ssh_connection(port, "bob"):
            rejected = await run_ssh_command(port, "hello")
            assert (
                expected_error in rejected.stderr,
                rejected.exit_status,
                connection_handler.connections,
            ) == (True, 1, [])
        await wait_until(lambda: f"'bob' from {HOST}: left" in caplog.messages)
        assert (await run_ssh_command(port, "hello")).raw == b"hello\n"


async def test_connection_over_max_pending_rejections_still_gets_the_reason(start_server, caplog):
    port = (await start_server(max_connections=1, max_pending_rejections=1)).port
    async with open_ssh_connection(port), open_ssh_connection(port):
        for _ in range(3):
            status, output = await run_openssh(port, "hello")
            assert (status, "The server is full" in output) == (255, True)
    assert f"{HOST}: turned away: The server is full" in caplog.text


async def test_address_over_the_connection_rate_limit_is_rejected(start_server, connection_handler):
    port = (await start_server(max_per_loopback=100)).port
    for _ in range(ServerLimits().max_per_minute):
        reader, writer = await asyncio.open_connection(HOST, port)
        await reader.readline()
        writer.close()
    assert "connected too often" in (await run_openssh(port, "hello"))[1]
    assert not connection_handler.connections


async def test_client_is_disconnected_after_the_login_timeout(start_server):
    reader, writer = await asyncio.open_connection(
        HOST, (await start_server(login_timeout_seconds=0.05)).port
    )
    assert (await reader.read()).startswith(b"SSH-2.0")
    writer.close()


async def test_request_timeout_starts_only_after_login(start_server):
    port = (await start_server(request_timeout_seconds=0.01)).port
    reader, writer = await asyncio.open_connection(HOST, port)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(reader.read(), 0.3)
    writer.close()


async def test_request_timeout_closes_an_unused_login_but_not_a_running_app(start_server):
    port = (await start_server(request_timeout_seconds=1)).port
    async with connect_ssh(port) as player, open_ssh_connection(port) as unused_connection:
        await unused_connection.wait_closed()
        player.send_keys("still here")
        await player.wait_for_text("heard still here")


async def test_idle_client_is_disconnected_with_a_message(start_server, connection_handler):
    async with connect_ssh((await start_server(idle_timeout_seconds=0.2)).port) as client:
        await client.wait_for_exit()
    assert client.is_restored
    assert client.exit_message.startswith("You pressed no key for 0.2 seconds")
    assert connection_handler.lifecycle_events == ["mounted", "unmounted"]


async def test_key_press_resets_the_idle_timeout(start_server):
    loop = asyncio.get_running_loop()
    async with connect_ssh((await start_server(idle_timeout_seconds=0.8)).port) as client:
        await client.wait_for_text("ready")
        pressed_at = loop.time()
        client.send_keys("a")
        await client.wait_for_exit()
    assert loop.time() - pressed_at >= 0.8


async def test_client_that_ignores_keepalives_is_disconnected(start_server, connection_handler):
    async with connect_ssh((await start_server(keepalive_interval_seconds=0.1)).port) as client:
        await client.wait_for_text("ready")
        client.connection._transport.pause_reading()
        await wait_until(lambda: "unmounted" in connection_handler.lifecycle_events)
        client.abort_connection()
