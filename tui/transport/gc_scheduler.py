"""Scheduling garbage collection and app shutdowns, so that they do not stall the connected
clients.
"""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

_YOUNG_GENERATION_THRESHOLDS = (5000, 4)
_UNREACHABLE_THRESHOLD = 2**31 - 1
_MEMORY_BLOCKS_PER_APP = 8000  # approximate
_MAX_GROWTH_FACTOR = 1.5
_MAX_CLOSED_APPS_PER_CLIENT = 20

_POLL_INTERVAL_SECONDS = 2
_MAX_CLOSE_WAIT_SECONDS = 3  # less than the timeout after which a session's task is cancelled


class GcScheduler:
    """Decides when to run a full garbage collection, which blocks every client for a time
    proportional to the number of apps.

    Python would run one whenever many objects are new, but a closed app has its cycles broken and
    leaves little garbage. So this waits until the server is nearly empty, or memory use is 50%
    above what the connected clients explain.
    """

    def __init__(self, count_clients: Callable[[], int]) -> None:
        """`count_clients` returns the number of clients on one transport."""
        self._client_counters = [count_clients]
        self._closed_app_count = self._recently_closed_count = 0
        self._last_close_event = asyncio.Event()
        self._last_close_event.set()

    def add_client_counter(self, count_clients: Callable[[], int]) -> None:
        """Also count the clients of another transport, as `count_clients` reports them."""
        self._client_counters.append(count_clients)

    def start(self) -> None:
        """Freeze the existing objects, disable automatic full collections and start polling."""
        self._original_thresholds = gc.get_threshold()
        gc.freeze()  # objects that exist by now live as long as the process
        gc.set_threshold(*_YOUNG_GENERATION_THRESHOLDS, _UNREACHABLE_THRESHOLD)
        self._record_baseline()
        self._startup_blocks = self._baseline_blocks
        self._schedule_poll()

    def stop(self) -> None:
        """Stop polling, and restore the garbage collector's settings."""
        self._timer.cancel()
        gc.set_threshold(*self._original_thresholds)
        gc.unfreeze()

    @asynccontextmanager
    async def acquire_close_slot(self) -> AsyncIterator[None]:
        """Wait for the previous app to finish closing, or for a timeout, then let the block close
        this one.

        Apps thus close one at a time, with other clients' input handled in between. A collection
        follows if the server is nearly empty.
        """
        close_event = asyncio.Event()
        previous_close_event, self._last_close_event = self._last_close_event, close_event
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_MAX_CLOSE_WAIT_SECONDS):
                    await previous_close_event.wait()
            yield
        finally:
            close_event.set()
            self._recently_closed_count += 1
            # The server is nearly empty only briefly, so polling alone could miss that for a long
            # time.
            if self._is_nearly_empty:
                self._collect_garbage()

    def _count_clients(self) -> int:
        """Return the number of clients on all transports."""
        return sum(count_clients() for count_clients in self._client_counters)

    @property
    def _is_nearly_empty(self) -> bool:
        """Whether the apps closed since the last collection far outnumber the connected clients."""
        return self._closed_app_count > _MAX_CLOSED_APPS_PER_CLIENT * self._count_clients()

    def _collect_garbage(self) -> None:
        """Run a full collection, and reset the closed app count and the memory baseline."""
        gc.collect()
        self._closed_app_count = 0
        self._record_baseline()

    def _record_baseline(self) -> None:
        """Record the current numbers of allocated memory blocks and of clients."""
        self._baseline_blocks, self._baseline_client_count = (
            sys.getallocatedblocks(),
            self._count_clients(),
        )

    def _schedule_poll(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(
            _POLL_INTERVAL_SECONDS, self._poll_memory
        )

    def _poll_memory(self) -> None:
        """Collect if memory has outgrown the client count or the server is nearly empty, and
        schedule the next poll.
        """
        client_count = self._count_clients()
        expected_blocks = self._baseline_blocks + _MEMORY_BLOCKS_PER_APP * (
            client_count - self._baseline_client_count
        )
        has_grown = sys.getallocatedblocks() > _MAX_GROWTH_FACTOR * max(
            expected_blocks, self._startup_blocks
        )
        if has_grown or self._is_nearly_empty:
            self._collect_garbage()
        # Counted one poll late, since the loop retains an app's cancelled timers until they are
        # due.
        self._closed_app_count, self._recently_closed_count = (
            self._closed_app_count + self._recently_closed_count,
            0,
        )
        self._schedule_poll()
