"""A faster idle wait for Textual's pilot, which otherwise sleeps 40 ms or more after every key."""

import asyncio
import time
from weakref import WeakSet

TIMER_LOOKAHEAD_SECONDS = 0.02  # longer than Textual's frame and resize timers
MAX_WAIT_SECONDS = 1  # as in Textual
# A thread that uses no CPU for this long counts as blocked, such as by a test.
THREAD_STALL_SECONDS = 0.1


def get_other_threads_cpu_seconds():
    return time.process_time() - time.thread_time()


def patch_wait_for_idle(monkeypatch):
    """Make Textual's pilot resume once no callback, imminent timer or executor job is pending."""
    executor_futures = WeakSet()
    run_in_executor = asyncio.BaseEventLoop.run_in_executor

    def run_and_track_future(*arguments):
        executor_futures.add(future := run_in_executor(*arguments))
        return future

    async def wait_for_idle(*_):
        loop = asyncio.get_running_loop()
        deadline, thread_cpu_seconds, last_progress_time = (
            loop.time() + MAX_WAIT_SECONDS,
            get_other_threads_cpu_seconds(),
            loop.time(),
        )
        while loop.time() < deadline:
            await asyncio.sleep(0)
            if loop._ready:
                continue
            timers = (timer.when() for timer in loop._scheduled if not timer.cancelled())
            is_timer_due = min(timers, default=float("inf")) < loop.time() + TIMER_LOOKAHEAD_SECONDS
            if get_other_threads_cpu_seconds() > thread_cpu_seconds + 0.001:
                thread_cpu_seconds, last_progress_time = (
                    get_other_threads_cpu_seconds(),
                    loop.time(),
                )
            is_executor_busy = loop.time() < last_progress_time + THREAD_STALL_SECONDS and not all(
                future.done() for future in executor_futures
            )
            if not (is_timer_due or is_executor_busy):
                return
            await asyncio.sleep(0.001)

    monkeypatch.setattr(asyncio.BaseEventLoop, "run_in_executor", run_and_track_future)
    monkeypatch.setattr("textual.screen.UPDATE_PERIOD", 0.001)
    for module in ("app", "pilot"):
        monkeypatch.setattr(f"textual.{module}.wait_for_idle", wait_for_idle)
