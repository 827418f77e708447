"""The polling loops of the `wait_until` helpers.

Each is a generator that yields once per failed check, so the caller decides how to wait, either
synchronously or with `await`.
"""

import time

MAX_STEP_COUNT = 20_000
STEP_SECONDS = 0.05


def poll_for_steps(condition, describe_failure):
    """Yield the seconds by which to advance a manual clock, until `condition()` is true.

    Fail with the message `describe_failure()` after `MAX_STEP_COUNT` steps.
    """
    for _ in range(MAX_STEP_COUNT):
        if condition():
            return
        yield STEP_SECONDS
    raise AssertionError(describe_failure())


def poll_until_timeout(condition, timeout_seconds, describe_failure):
    """Yield until `condition()` is true.

    Fail with the message `describe_failure()` after `timeout_seconds` of wall-clock time.
    """
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, describe_failure()
        yield
