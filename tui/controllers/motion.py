"""Animation timing: easing over the table's pause, and the frame rate that screens share."""

from collections import OrderedDict
from weakref import WeakKeyDictionary

from engine.clock import Clock

FRAME_MS = 1000 // 20
MAX_ANIMATION_MS = 1500
_MAX_FULL_RATE_SCREENS = 60
_MAX_FRAME_INTERVAL_MS = 250  # anything slower looks worse than no animation
_ACTIVITY_TIMEOUT_SECONDS = 2  # a screen counts as animating for this long after its last request

# For each clock: the id of each animating screen and the time of its last request, oldest first.
_animating_screens: WeakKeyDictionary[Clock, OrderedDict[int, float]] = WeakKeyDictionary()


def compute_progress(elapsed_ms: int | None, span_ms: tuple[int, int]) -> float:
    """Return the position of `elapsed_ms` in `span_ms` (start, end), clamped to 0 to 1.

    None, for no animation, gives 1.
    """
    start, end = span_ms
    return 1.0 if elapsed_ms is None else max(0.0, min(1.0, (elapsed_ms - start) / (end - start)))


def apply_easing(fraction: float) -> float:
    """Apply smoothstep easing to `fraction`, which is from 0 to 1."""
    return fraction * fraction * (3 - 2 * fraction)


def get_shake_offset(elapsed_ms: int) -> int:
    """Return the horizontal offset of a shake animation: -1 or 1, alternating every two frames."""
    return 1 if elapsed_ms // (2 * FRAME_MS) % 2 else -1


def acquire_frame_interval_ms(screen: object, clock: Clock) -> int | None:
    """Record `screen` as animating, and return the milliseconds between its frames.

    Returns None if so many screens are animating that it should skip its animation.
    """
    last_request_times, now = _animating_screens.setdefault(clock, OrderedDict()), clock.time()
    last_request_times[id(screen)] = now
    last_request_times.move_to_end(id(screen))
    while next(iter(last_request_times.values())) < now - _ACTIVITY_TIMEOUT_SECONDS:
        last_request_times.popitem(last=False)
    interval_ms = max(FRAME_MS, FRAME_MS * len(last_request_times) // _MAX_FULL_RATE_SCREENS)
    return interval_ms if interval_ms <= _MAX_FRAME_INTERVAL_MS else None
