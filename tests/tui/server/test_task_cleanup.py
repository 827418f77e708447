"""A closed app leaves no pending task, which asyncio would report when it is collected."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from textual._context import active_app

from tests.support.ssh import wait_until
from tui.app.lobby.room import RoomScreen
from tui.transport.gc_scheduler import GcScheduler


async def block_forever(_):
    await asyncio.Event().wait()


async def disconnect_and_expect_no_tasks(server):
    """Open a waiting room, drop its connection, and wait for every task that it started to end."""
    bob = await server.connect_ssh("bob")
    await bob.wait_for_text("LOBBY")
    tasks_before = asyncio.all_tasks()
    ada = await server.connect_ssh("ada", "play dice --humans 2 --table ABCD")
    await ada.wait_for_text("Waiting for")
    await server.drop_client("ada", ada)
    await wait_until(
        lambda: asyncio.all_tasks() <= tasks_before,
        lambda: f"the end of {[task.get_name() for task in asyncio.all_tasks() - tasks_before]}",
    )
    bob.send_keys("s")
    await bob.wait_for_text("SETTINGS")


@pytest.mark.parametrize("handler", ["on_unmount", "on_mount"])
async def test_an_app_that_is_cancelled_on_exit_leaves_no_task(server, monkeypatch, handler):
    async def block_the_message_pump(screen):
        if handler == "on_mount":
            screen.set_timer(0.01, lambda: screen.call_later(block_forever, screen))
        else:
            await block_forever(screen)

    monkeypatch.setattr(RoomScreen, handler, block_the_message_pump)
    monkeypatch.setattr("tui.transport.app_runner._EXIT_TIMEOUT_SECONDS", 0.1)
    await disconnect_and_expect_no_tasks(server)


async def test_a_screen_change_while_an_app_queues_to_close_leaves_no_task(server, monkeypatch):
    """On a busy server, screens go on handling messages for seconds after their app has exited."""

    @asynccontextmanager
    async def change_screen_while_queueing(_):
        active_app.get().show_home_screen()
        await asyncio.sleep(0.05)
        yield

    with monkeypatch.context() as patch:
        patch.setattr(GcScheduler, "acquire_close_slot", change_screen_while_queueing)
        await disconnect_and_expect_no_tasks(server)
