"""Buffering an app's output for a client that may read it slowly."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from tui.terminal.capabilities import ENTER_APPLICATION_MODE, LEAVE_APPLICATION_MODE

MAX_UNSENT_BYTES = 128 * 1024
_DRAIN_POLL_SECONDS = 0.25


class OutputChannel(Protocol):
    """A transport's non-blocking channel for terminal output."""

    def send_text(self, text: str) -> None:
        """Queue `text` for the client without blocking."""
        ...

    @property
    def unsent_bytes(self) -> int:
        """The number of bytes that are queued for the client."""


class OutputBuffer:
    """Sends all the output of one event loop iteration as one packet.

    Frames are dropped while the client is behind, and `repaint` is called once it has caught up.
    """

    def __init__(self, channel: OutputChannel, repaint: Callable[[], object]) -> None:
        self._channel, self._repaint = channel, repaint
        self._loop = asyncio.get_running_loop()
        self._frame_parts: list[str] = []
        self._drain_timer: asyncio.TimerHandle | None = None
        self._is_in_application_mode = False

    def enter_application_mode(self) -> None:
        """Switch the client's terminal to the alternate screen with mouse and paste reporting, and
        start accepting output.
        """
        self._is_in_application_mode = True
        self._channel.send_text(ENTER_APPLICATION_MODE)

    def write(self, text: str) -> None:
        """Append `text` to the next frame.

        It is dropped outside application mode, and while the client is behind.
        """
        if self._is_in_application_mode and not self._drain_timer:
            if not self._frame_parts:
                self._loop.call_soon(self._send_frame)
            self._frame_parts.append(text)

    def restore_terminal(self) -> None:
        """Discard buffered output, and return the client's terminal to its normal modes."""
        if self._is_in_application_mode:
            self._is_in_application_mode = False
            self._frame_parts.clear()
            self._channel.send_text(LEAVE_APPLICATION_MODE)
        if self._drain_timer:
            self._drain_timer.cancel()

    def _send_frame(self) -> None:
        """Send the buffered output, and start dropping frames if over `MAX_UNSENT_BYTES` are then
        queued.
        """
        frame = "".join(self._frame_parts)
        self._frame_parts.clear()
        self._channel.send_text(frame)
        if self._is_in_application_mode and self._channel.unsent_bytes > MAX_UNSENT_BYTES:
            self._drain_timer = self._loop.call_later(_DRAIN_POLL_SECONDS, self._poll_until_drained)

    def _poll_until_drained(self) -> None:
        """Resume output with a full repaint if the channel has drained.

        Otherwise check again later.
        """
        if self._channel.unsent_bytes:
            self._drain_timer = self._loop.call_later(_DRAIN_POLL_SECONDS, self._poll_until_drained)
        else:
            self._drain_timer = None
            self._repaint()
