"""An order-preserving parallel `map` over task indices, on a process pool."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from engine.errors import StinkerError

TIMING_SAMPLE_SECONDS = 0.05  # tasks run serially for this long, to measure their duration
MIN_SECONDS_PER_WORKER = 1.0  # of remaining work; a process needs about half of that to start
_BATCH_SECONDS = 0.02
_EXIT_TIMEOUT_SECONDS = 1.0  # for a terminated worker

_QUEUED_BATCHES_PER_WORKER = 3  # without a buffersize, `map` would queue millions at once
_MAX_WORKERS = 61  # the pool's limit on Windows

_worker_task: Callable[[int], Any]  # set in each worker process, so that it is sent only once


def count_usable_cores() -> int:
    return os.process_cpu_count() or 1


def map_in_parallel[ResultT](
    task: Callable[[int], ResultT], count: int, jobs: int
) -> Generator[ResultT]:
    """Yield the results of `map(task, range(count))` in order, using up to `jobs` processes.

    `task` and its results must be picklable. A `StinkerError` is raised after the results that
    precede it. Closing the generator terminates the workers.
    """
    if count:
        # Not timed, because the first call also loads the task's dependencies.
        yield task(0)
    done_count, start_time = 1, time.perf_counter()
    while done_count < count and (
        done_count == 1 or time.perf_counter() - start_time < TIMING_SAMPLE_SECONDS
    ):
        yield task(done_count)
        done_count += 1
    if done_count >= count:
        return

    seconds_per_task, remaining = (
        max((time.perf_counter() - start_time) / (done_count - 1), 1e-6),
        range(done_count, count),
    )
    worker_count = min(
        jobs,
        _MAX_WORKERS,
        len(remaining),
        1 + int(seconds_per_task * len(remaining) / MIN_SECONDS_PER_WORKER),
    )
    if worker_count == 1:
        yield from map(task, remaining)
        return
    batch_size = max(1, int(_BATCH_SECONDS / seconds_per_task))
    try:
        yield from _map_in_pool(
            task,
            (
                remaining[start : start + batch_size]
                for start in range(0, len(remaining), batch_size)
            ),
            worker_count,
        )
    except BrokenExecutor:
        raise StinkerError("A worker process died; with --jobs 1 there are none.") from None


def _map_in_pool[ResultT](
    task: Callable[[int], ResultT], batches: Iterator[range], worker_count: int
) -> Iterator[ResultT]:
    """Yield `task(index)` for every index of `batches`, in order, from a new process pool."""
    # If this process is killed, the resource tracker frees the pool's semaphores. Suppress its
    # warning about that.
    warning_filter = "ignore:::multiprocessing.resource_tracker"
    os.environ["PYTHONWARNINGS"] = f"{os.environ.get('PYTHONWARNINGS', '')},{warning_filter}"
    # The only start method on every platform.
    context = multiprocessing.get_context("spawn")
    parent_pipe, write_end = context.Pipe(duplex=False)
    # Pickled in advance, or each worker would delay the next one's start while it imports `task`.
    pool = ProcessPoolExecutor(
        worker_count, context, _init_worker, (pickle.dumps(task), parent_pipe)
    )
    with parent_pipe, write_end, pool:
        try:
            # Workers inherit the ignored signal, so it applies while Python starts up.
            with _ignore_interrupts():
                outcomes = pool.map(
                    _run_batch, batches, buffersize=worker_count * _QUEUED_BATCHES_PER_WORKER
                )
            for results, error in outcomes:
                yield from results
                if error:
                    raise error
        except BaseException:
            processes = multiprocessing.active_children()
            pool.terminate_workers()  # `shutdown` would wait for the running batches
            for process in processes:
                process.join(_EXIT_TIMEOUT_SECONDS)
            raise


def _init_worker(pickled_task: bytes, parent_pipe: Connection) -> None:
    """Set up a worker process: ignore SIGINT, watch `parent_pipe`, and unpickle the task."""
    global _worker_task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl+C
    threading.Thread(target=_exit_when_closed, args=(parent_pipe,), daemon=True).start()
    _worker_task = pickle.loads(pickled_task)


def _exit_when_closed(parent_pipe: Connection) -> None:
    """Block until `parent_pipe` closes, then exit the process.

    Otherwise a pool's worker would outlive a parent that is killed.
    """
    wait([parent_pipe])
    os._exit(1)


def _run_batch(indices: range) -> tuple[list[Any], StinkerError | None]:
    """Run the worker's task for each of `indices`, stopping at the first `StinkerError`.

    Return the results so far, and that error or None.
    """
    results = []
    try:
        for index in indices:
            results.append(_worker_task(index))
    except StinkerError as error:
        return results, error
    return results, None


@contextmanager
def _ignore_interrupts() -> Iterator[None]:
    """Ignore SIGINT for the duration of the `with` block."""
    previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
