"""Tests that a full garbage collection, which blocks every client, runs only when it is useful."""

import asyncio
import gc
from types import SimpleNamespace

import pytest

from tui.transport import gc_scheduler


@pytest.fixture
async def gc_harness(monkeypatch):
    """A running `GcScheduler` with a fake client count, block count and `gc.collect`."""
    harness = SimpleNamespace(client_count=0, blocks=100_000, collections=[])
    monkeypatch.setattr(gc, "collect", lambda: harness.collections.append(harness.client_count))
    monkeypatch.setattr(gc_scheduler.sys, "getallocatedblocks", lambda: harness.blocks)
    harness.collector = gc_scheduler.GcScheduler(lambda: harness.client_count)

    def poll_scheduler():
        harness.collector._timer.cancel()
        harness.collector._poll_memory()

    harness.poll_scheduler, before = poll_scheduler, gc.get_threshold()
    harness.collector.start()
    yield harness
    harness.collector.stop()
    assert (gc.get_threshold(), gc.get_freeze_count()) == (before, 0)


async def test_memory_growth_triggers_collection_only_without_new_clients(gc_harness):
    gc_harness.client_count, gc_harness.blocks = 100, 900_000
    gc_harness.poll_scheduler()
    assert gc_harness.collections == []
    gc_harness.blocks *= 2
    gc_harness.poll_scheduler()
    gc_harness.poll_scheduler()
    assert gc_harness.collections == [100]


async def close_clients(gc_harness, closing_count):
    for _ in range(closing_count):
        async with gc_harness.collector.acquire_close_slot():
            pass
    gc_harness.client_count -= closing_count
    gc_harness.blocks -= 7000 * closing_count
    gc_harness.poll_scheduler()
    gc_harness.poll_scheduler()


async def test_mass_disconnect_is_collected_only_when_server_is_nearly_empty(gc_harness):
    gc_harness.client_count, gc_harness.blocks = 100, 900_000
    await close_clients(gc_harness, 70)
    assert gc_harness.collections == []
    await close_clients(gc_harness, 27)
    await close_clients(gc_harness, 3)
    gc_harness.poll_scheduler()
    assert gc_harness.collections == [3, 0, 0]  # the last disconnects are counted one poll late


async def test_closed_sessions_are_collected_on_a_continuously_busy_server(gc_harness):
    gc_harness.client_count, gc_harness.blocks = 100, 900_000
    for _ in range(12):
        gc_harness.client_count, gc_harness.blocks = (
            gc_harness.client_count + 50,
            gc_harness.blocks + 400_000,
        )
        await close_clients(gc_harness, 50)
    assert gc_harness.collections == [100]


async def test_low_client_count_between_polls_triggers_collection(gc_harness):
    gc_harness.client_count, gc_harness.blocks = 130, 1_100_000
    await close_clients(gc_harness, 100)
    assert gc_harness.collections == []
    gc_harness.client_count = 4
    async with gc_harness.collector.acquire_close_slot():
        pass
    assert gc_harness.collections == [4]


async def test_concurrent_app_closes_are_serialized(gc_harness):
    steps = []

    async def close_app(name):
        async with gc_harness.collector.acquire_close_slot():
            steps.append(name)
            await asyncio.sleep(0)
            steps.append(name)

    await asyncio.gather(*map(close_app, "abc"))
    assert "".join(steps) == "aabbcc"


async def test_close_slot_wait_times_out_when_an_app_never_closes(gc_harness, monkeypatch):
    monkeypatch.setattr(gc_scheduler, "_MAX_CLOSE_WAIT_SECONDS", 0.01)
    async with gc_harness.collector.acquire_close_slot():
        await asyncio.wait_for(close_clients(gc_harness, 1), 20)
