"""A minimal connection handler and app for testing the transport."""

import weakref
from typing import ClassVar

from tui.app.base.canvas_widget import CanvasWidget
from tui.terminal.app import TerminalApp
from tui.terminal.color_roles import ColorRole
from tui.transport.protocol import TextResponse


class StatusWidget(CanvasWidget):
    """Shows its own size and one line of text."""

    def paint_content(self, canvas, content):
        canvas.write_text(0, 0, f"size {canvas.width}x{canvas.height}", ColorRole.GOLD)
        canvas.write_text(0, 1, content)


class InputEchoApp(TerminalApp):
    """Displays the input events that it receives. Raises `RuntimeError` on the `!` key."""

    BINDINGS: ClassVar = [("ctrl+q", "leave")]

    def __init__(self, lifecycle_events):
        super().__init__()
        self.lifecycle_events, self.received_input, self.status_widget = (
            lifecycle_events,
            [],
            StatusWidget("ready"),
        )

    def compose(self):
        yield self.status_widget

    def on_mount(self):
        self.lifecycle_events.append("mounted")

    def on_unmount(self):
        self.lifecycle_events.append("unmounted")

    def on_key(self, event):
        if event.key == "exclamation_mark":
            secret = "hunter" + str(2)
            raise RuntimeError(f"a crash with {len(secret)} secret letters")
        self.record_input(event.character if event.is_printable else f"<{event.key}>")

    def on_paste(self, event):
        self.record_input(f"<paste of {len(event.text)}>")

    def on_click(self, event):
        self.record_input(f"<click {event.screen_x},{event.screen_y}>")

    def record_input(self, description):
        """Append `description` to `received_input`, and display the most recent input."""
        self.received_input.append(description)
        self.status_widget.set_content("heard " + "".join(self.received_input[-60:])[-70:])

    def action_leave(self):
        self.exit("Bye\x1b[31m for\nnow.")


class FakeConnectionHandler:
    """Serves an app for a shell request, and echoes the text of any command."""

    def __init__(self):
        self.connections, self.lifecycle_events, self._app_references = [], [], []
        self.app_factory = lambda connection: InputEchoApp(self.lifecycle_events)

    @property
    def apps(self):
        """The apps that have not been garbage-collected, oldest first."""
        return [app for reference in self._app_references if (app := reference()) is not None]

    async def handle_connection(self, connection_info):
        self.connections.append(connection_info)
        if connection_info.command:
            return TextResponse(f"{connection_info.command}\n".encode(), "And\x1b[2J an\nerror.", 3)
        app = self.app_factory(connection_info)
        self._app_references.append(weakref.ref(app))
        return app
