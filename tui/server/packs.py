"""Polling a running server's pack files for changes. They are read on a worker thread."""

import asyncio
import itertools
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tui.rooms.room_service import RoomService
from tui.storage.pack_catalog import load_party_host_catalog, load_server_catalog
from tui.storage.pack_snapshots import delete_unused_snapshots

POLL_INTERVAL_SECONDS = 2

_POLLS_PER_CLEANUP = 1800

log = logging.getLogger("stinker")


@asynccontextmanager
async def start_pack_watcher(room_service: RoomService) -> AsyncIterator[None]:
    """Poll the pack files in a background task for the duration of the block."""
    task = asyncio.create_task(_poll_packs(room_service))
    try:
        yield
    finally:
        task.cancel()


async def _poll_packs(room_service: RoomService) -> None:
    """Loop forever, reloading changed packs and occasionally deleting unused pack snapshots."""
    for poll_count in itertools.count():
        await asyncio.sleep(POLL_INTERVAL_SECONDS)
        await reload_changed_packs(room_service)
        if poll_count % _POLLS_PER_CLEANUP == 0:
            await asyncio.to_thread(delete_unused_snapshots)


async def reload_changed_packs(room_service: RoomService) -> None:
    """Replace the server's pack catalog if its files have changed, and log new errors.

    Open rooms keep their packs.
    """
    if room_service.is_party:
        room_service.host_pack_catalog = await asyncio.to_thread(load_party_host_catalog)
    old_catalog, new_catalog = (
        room_service.pack_catalog,
        await asyncio.to_thread(load_server_catalog),
    )
    if new_catalog.files == old_catalog.files:
        return
    room_service.pack_catalog = new_catalog
    pack_ids = [pack.id for pack in new_catalog.packs if not pack.is_built_in]
    log.info("The server's own packs are now: %s", ", ".join(pack_ids) or "none")
    for error_message in new_catalog.error_messages:
        if error_message not in old_catalog.error_messages:
            log.warning("Left out %s", error_message)
