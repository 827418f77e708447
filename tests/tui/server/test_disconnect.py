"""Tests that a client is unregistered however its session ends."""

import asyncio
import time

from tests.support.ssh import wait_until
from tui.app.lobby.room import RoomScreen


async def test_host_is_unregistered_when_their_app_times_out_on_exit(server, monkeypatch):
    async def wait_forever(_):
        await asyncio.Event().wait()

    monkeypatch.setattr(RoomScreen, "on_unmount", wait_forever)
    monkeypatch.setattr("tui.transport.app_runner._EXIT_TIMEOUT_SECONDS", 0.1)
    ada = await server.connect_ssh("ada", "play dice --humans 3 --table ABCD")
    await ada.wait_for_text("Waiting for")
    await (await server.connect_ssh("bob", "join ABCD")).wait_for_text("Waiting for")
    await server.drop_client("ada", ada)
    assert server.room.host.user.name == "bob"


async def test_blocked_event_loop_does_not_trigger_the_app_exit_timeout(server, monkeypatch):
    closed = []

    async def block_event_loop(_):
        time.sleep(1.1)
        for _ in range(20):
            await asyncio.sleep(0)
        closed.append(server.is_connected("ada"))

    monkeypatch.setattr(RoomScreen, "on_unmount", block_event_loop)
    monkeypatch.setattr("tui.transport.app_runner._EXIT_TIMEOUT_SECONDS", 1)
    ada = await server.connect_ssh("ada", "play dice --humans 2")
    await ada.wait_for_text("Waiting for")
    await server.drop_client("ada", ada)
    assert await wait_until(lambda: closed) == [True]


async def test_client_is_unregistered_when_app_creation_fails(server, monkeypatch):
    monkeypatch.setattr("tui.server.ssh_handler.StinkerApp", None)
    assert (
        await (await server.connect_ssh("ada", "play dice --humans 2 --table ABCD")).wait_for_exit()
        == 1
    )
    assert (server.is_connected("ada"), server.room.clients) == (False, [])
