"""One browser's WebSocket session: it forwards input to an app, and sends back the app's output and
page state.
"""

import asyncio
import logging
from functools import partial

import msgspec
from textual import events
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast

from engine.text import strip_control_characters
from tui.terminal.app import TerminalApp
from tui.terminal.page_state import BrowserPage, FieldEdited, InputBarrier, PageState
from tui.transport.app_runner import CRASH_MESSAGE, AppRunner
from tui.transport.protocol import TextResponse
from tui.transport.terminal import RemoteTerminal
from tui.web import messages
from tui.web.messages import HelloMessage, InputMessage, ServerMessage

log = logging.getLogger(__name__)

_MESSAGE_INTERVAL_SECONDS = 0.002  # so that a flood of messages cannot starve other clients
_MOUSE_SEQUENCES = {
    "click": "\x1b[<0;{0}M\x1b[<0;{0}m",
    "up": "\x1b[<64;{0}M",
    "down": "\x1b[<65;{0}M",
}


def send_server_message(socket: ServerConnection, message: ServerMessage) -> None:
    """Send `message` as JSON without blocking, unlike `socket.send`."""
    broadcast([socket], msgspec.json.encode(message).decode())


class WebSocketSession:
    """Connects an app to a WebSocket, and is that app's `OutputChannel`."""

    def __init__(self, socket: ServerConnection, app_runner: AppRunner) -> None:
        self._socket, self._app_runner = socket, app_runner
        self._page_state = self._sent_page_state = PageState(address="")
        self._acknowledged = 0  # the sequence number to send with the next frame, if any

    async def run_app(self, app: TerminalApp, hello: HelloMessage) -> TextResponse:
        """Run `app` for the browser that sent `hello`, and return its exit message and status."""
        terminal = self._app_runner.create_terminal(app, self, hello.columns, hello.rows)

        def update_page_state(page_state: PageState) -> None:
            """Store `page_state`, and schedule a frame to carry it if it has changed."""
            self._page_state = page_state
            if page_state != self._sent_page_state:
                terminal.output_buffer.write("")  # schedules a frame, which carries the state

        app.browser_page = BrowserPage(hello.touch, update_page_state)
        receive_task = asyncio.create_task(self._receive_messages(terminal))
        try:
            return await self._app_runner.run_app()
        finally:
            receive_task.cancel()
            # So that no cycle retains the socket.
            app.browser_page = BrowserPage(hello.touch, lambda _: None)

    def send_text(self, text: str) -> None:
        """Send `text` to draw, with the page state if that has changed since it was last sent."""
        page_state = None if self._page_state == self._sent_page_state else self._page_state
        self._sent_page_state = self._page_state
        acknowledged, self._acknowledged = self._acknowledged, 0
        send_server_message(
            self._socket,
            ServerMessage(
                messages.annotate_glyph_widths(text), page_state, acknowledged=acknowledged
            ),
        )

    @property
    def unsent_bytes(self) -> int:
        return self._socket.transport.get_write_buffer_size()

    async def _receive_messages(self, terminal: RemoteTerminal) -> None:
        """Forward the browser's messages to `terminal`.

        Exit the app when the socket closes or a message is invalid.
        """
        try:
            while True:
                self._handle_message(messages.decode_input(await self._socket.recv()), terminal)
                await asyncio.sleep(_MESSAGE_INTERVAL_SECONDS)
        except ConnectionClosed:
            self._app_runner.request_exit("")
        except messages.DECODE_ERRORS:
            self._app_runner.request_exit(messages.PROTOCOL_ERROR_MESSAGE)
        except Exception:
            log.exception("Input from %s could not be handled", self._socket.remote_address[0])
            self._app_runner.request_exit(CRASH_MESSAGE)

    def _handle_message(self, message: InputMessage, terminal: RemoteTerminal) -> None:
        """Convert `message` into input or a resize for `terminal`, or reply to a ping."""
        keyboard = terminal.keyboard
        match message:
            case messages.KeyMessage(key):
                keyboard.enqueue_event(events.Key(key, None))
            case messages.TextMessage(text):
                keyboard.feed_bytes(strip_control_characters(text).encode())
            case messages.PasteMessage(text):
                keyboard.enqueue_event(events.Paste(text))
            case messages.PointerMessage(action, x, y):
                keyboard.feed_bytes(_MOUSE_SEQUENCES[action].format(f"{x + 1};{y + 1}").encode())
            case messages.FieldEditMessage(label, text, previous):
                keyboard.enqueue_event(FieldEdited(label, text, previous))
            case messages.SyncRequest(sequence):
                keyboard.enqueue_event(
                    InputBarrier(partial(self._acknowledge_input, sequence, terminal))
                )
            case messages.ResizeMessage(columns, rows):
                terminal.handle_resize(columns, rows)
            case messages.PingMessage():
                send_server_message(self._socket, ServerMessage())

    def _acknowledge_input(self, sequence: int, terminal: RemoteTerminal) -> None:
        self._acknowledged = sequence
        terminal.output_buffer.write("")
