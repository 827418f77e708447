"""Parsing terminal input into events, rate-limited so that one client cannot starve the others."""

import asyncio
import codecs
import re
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from textual import constants, events
from textual.app import App
from textual.message import Message

from tui.controllers.keys import MAX_PASTE_LENGTH
from tui.terminal.internals import InputParser

INPUT_BURST = 1000  # characters accepted at once; an escape sequence counts as one
INPUT_RATE = 200  # characters per second once the burst is used up

_PASTE_CHARACTERS_PER_TOKEN = 40  # a paste is cheap, since it is a single event
_MIN_PASTE_CHUNK_LENGTH = 200  # a packet this long is part of a paste, not typing
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# A keystroke is a run of mouse motions (only the last matters), an escape sequence or a character.
_KEYSTROKE_PATTERN = re.compile(
    r"(\x1b\[<3[2-5];\d{1,4};\d{1,4}M)+|(\x1b\[[0-?]{0,28}[@-~]|\x1bO.|.)", re.DOTALL
)

_EVENT_INTERVAL_SECONDS = 0.003
_BUSY_TIMEOUT_SECONDS = 0.25  # a busy app must still receive Ctrl+C
_FLOOD_RESET_SECONDS = 0.25  # time without input that ends a flood
_LINE_ENDING_TIMEOUT_SECONDS = 0.5  # within this, an LF or NUL belongs to the preceding CR
_PASTE_TIMEOUT_SECONDS = 1.5  # or an unterminated paste would consume every later key


class InputListener(Protocol):
    """The receiver of a `Keyboard`'s events."""

    @property
    def is_busy(self) -> bool:
        """Whether the app is not ready for another event."""
        ...

    def dispatch_input(self, event: Message) -> None:
        """Deliver an input event to the app."""
        ...

    def handle_resize(self, columns: int, rows: int) -> None:
        """Handle a report of the terminal's new size."""
        ...

    def handle_flood(self) -> None:
        """Tell the user that input over the rate limit is being discarded."""
        ...


def warn_of_flood(app: App[Any]) -> None:
    """Show a warning in `app` that excess input was discarded."""
    warning = "That was too much input at once, so the rest was left out."
    app.call_later(app.notify, warning, severity="warning")


class Keyboard:
    """Parses input and dispatches one event at a time, once the previous one has been handled.

    An app processes its queue without yielding, so a long queue would stall every other app. Input
    is limited by a token bucket of size `burst`, which refills at `rate` per second.
    """

    def __init__(
        self, listener: InputListener, burst: int = INPUT_BURST, rate: int = INPUT_RATE
    ) -> None:
        self._listener, self._burst, self._rate = listener, burst, rate
        self._loop = asyncio.get_running_loop()
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._parser = InputParser()
        self._event_queue: deque[Message] = deque()
        self._tokens = float(burst)
        self._unparsed_count = 0  # keystrokes buffered in the parser since the last event
        self._paste_buffer: str | None = None  # None unless a paste is in progress
        self._is_flooding = self._is_after_cr = False
        self._last_dispatch_time = self.last_input_time = self._loop.time()
        self._dispatch_timer: asyncio.TimerHandle | None = None
        self._escape_timer: asyncio.TimerHandle | None = None
        self._paste_timer: asyncio.TimerHandle | None = None

    def feed_bytes(self, data: bytes) -> None:
        """Parse terminal input into events and queue them for dispatch.

        Input over the rate limit is discarded.
        """
        now = self._loop.time()
        idle_seconds, self.last_input_time = now - self.last_input_time, now
        # Discard the whole rest of a flood, or fragments from its middle would act as keys.
        self._is_flooding = self._is_flooding and idle_seconds < _FLOOD_RESET_SECONDS
        if self._is_flooding:
            return
        self._is_after_cr = self._is_after_cr and idle_seconds < _LINE_ENDING_TIMEOUT_SECONDS
        queue_space = self._burst - len(self._event_queue)
        self._tokens = min(queue_space, self._tokens + idle_seconds * self._rate)
        text = self._decoder.decode(data)
        while text:
            text = (
                self._consume_keystrokes(text)
                if self._paste_buffer is None
                else self._consume_paste_text(text)
            )
        if self._escape_timer:
            self._escape_timer.cancel()
        if self._escape_timer or b"\x1b" in data:
            self._escape_timer = self._loop.call_later(
                constants.ESCAPE_DELAY + 0.005, self._handle_escape_timeout
            )
        self._start_dispatching()

    def enqueue_event(self, event: Message) -> None:
        """Queue an already parsed `event`, under the same rate limit and in the same order as byte
        input.
        """
        self.feed_bytes(b"")
        if self._is_flooding:
            return
        if self._tokens < 1:
            self._start_flood()
            return
        self._tokens -= 1
        if isinstance(event, events.Paste):
            self._tokens -= len(event.text) / _PASTE_CHARACTERS_PER_TOKEN
        self._event_queue.append(event)
        self._start_dispatching()

    def close(self) -> None:
        """Discard the queued events and cancel all timers."""
        self._event_queue.clear()
        for timer in (self._dispatch_timer, self._escape_timer, self._paste_timer):
            if timer:
                timer.cancel()

    def _consume_keystrokes(self, text: str) -> str:
        """Parse `text` up to the start of a paste or the rate limit.

        Return the text after a paste's start marker, or "".
        """
        for match in _KEYSTROKE_PATTERN.finditer(text):
            if self._tokens < 1 or self._unparsed_count >= self._burst:
                self._start_flood()
                break
            self._tokens -= 1
            if match[2] == _PASTE_START:
                self._paste_buffer = ""
                self._paste_timer = self._loop.call_later(
                    _PASTE_TIMEOUT_SECONDS, self._handle_paste_timeout
                )
                return text[match.end() :]
            self._parse_keystroke(match[1] or match[2])
        return ""

    def _consume_paste_text(self, text: str) -> str:
        """Append `text` to the current paste, and return the text after its end marker, or "".

        A paste may overdraw the token bucket, so that a pasted list is not truncated.
        """
        self._paste_buffer, end_marker, remainder = f"{self._paste_buffer}{text}".partition(
            _PASTE_END
        )
        if end_marker:
            self._end_paste()
        elif len(self._paste_buffer) > MAX_PASTE_LENGTH + len(_PASTE_END):
            self._end_paste()
            self._start_flood()
        elif self._paste_timer and len(text) >= _MIN_PASTE_CHUNK_LENGTH:
            self._paste_timer.cancel()
            self._paste_timer = self._loop.call_later(
                _PASTE_TIMEOUT_SECONDS, self._handle_paste_timeout
            )
        return remainder

    def _parse_keystroke(self, keystroke: str) -> None:
        """Feed `keystroke` to the parser, normalizing every form of line ending to one CR."""
        # Enter comes as CR, LF, CR LF or, by way of telnet, CR NUL.
        was_after_cr, self._is_after_cr = self._is_after_cr, keystroke == "\r"
        if was_after_cr and keystroke in ("\n", "\0"):
            return
        keystroke = "\r" if keystroke == "\n" else keystroke
        self._unparsed_count += 1
        self._run_parser(lambda: self._parser.feed(keystroke))

    def _end_paste(self) -> None:
        """Queue the buffered paste as one event.

        One character over the limit is kept, so that a screen can detect truncation.
        """
        if self._paste_buffer:
            self._tokens -= len(self._paste_buffer) / _PASTE_CHARACTERS_PER_TOKEN
            self._event_queue.append(events.Paste(self._paste_buffer[: MAX_PASTE_LENGTH + 1]))
        if self._paste_timer:
            self._paste_timer.cancel()
        self._paste_buffer = self._paste_timer = None

    def _handle_paste_timeout(self) -> None:
        """End a paste whose end marker never arrived, and dispatch it."""
        self._end_paste()
        self._start_dispatching()

    def _start_flood(self) -> None:
        """Discard input until it pauses, and notify the listener."""
        self._is_flooding = True
        # Ends a paste in the parser, whose start marker spanned two packets.
        self._parse_keystroke(_PASTE_END)
        self._unparsed_count = 0
        self._decoder.reset()
        self._listener.handle_flood()

    def _handle_escape_timeout(self) -> None:
        """Flush an incomplete escape sequence, since only a timeout distinguishes the Escape key
        from the start of one.
        """
        self._escape_timer = None
        self._run_parser(self._parser.tick)
        self._start_dispatching()

    def _run_parser(self, parser_step: Callable[[], Iterable[Message]]) -> None:
        """Queue the input events that `parser_step` yields, and report resizes to the listener.

        A parser that fails is replaced.
        """
        try:
            for event in parser_step():
                if isinstance(event, events.Resize):
                    # Never enabled, but the parser assumes it.
                    self._parser.mouse_pixels = False
                    self._listener.handle_resize(*event.size)
                elif isinstance(event, events.InputEvent | events.Paste):
                    self._event_queue.append(event)
                    self._unparsed_count = 0
        except ValueError, OverflowError:  # a malformed sequence leaves the parser unusable
            self._parser = InputParser()

    def _start_dispatching(self) -> None:
        """Begin dispatching queued events, unless a dispatch is already scheduled."""
        if not self._dispatch_timer:
            self._last_dispatch_time = self._loop.time()
            self._dispatch_next_event()

    def _dispatch_next_event(self) -> None:
        """Dispatch the oldest queued event if the listener is idle or has been busy too long, and
        reschedule while any remain.
        """
        self._dispatch_timer = None
        now = self._loop.time()
        if self._event_queue and (
            not self._listener.is_busy or now - self._last_dispatch_time > _BUSY_TIMEOUT_SECONDS
        ):
            self._last_dispatch_time = now
            self._listener.dispatch_input(self._event_queue.popleft())
        if self._event_queue:
            self._dispatch_timer = self._loop.call_later(
                _EVENT_INTERVAL_SECONDS, self._dispatch_next_event
            )
