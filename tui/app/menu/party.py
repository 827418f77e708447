"""The screen that starts a party in this terminal."""

from collections.abc import Sequence
from typing import override

from textual.widget import Widget

from engine.errors import SetupError
from engine.registry import GAMES
from tui.app.base.bars import Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.base.drawing.tiles import LARGE, NORMAL, Tile, draw_tile
from tui.app.base.fields import ChoiceField, FormField, TextFormField
from tui.app.base.form import FormScreen
from tui.terminal.color_roles import ColorRole

_VALID_PORTS = range(1, 65536)
_INSTRUCTIONS = (
    "Enter opens this machine to your local network, and seats you at a table.",
    "Friends scan its QR code, or use ssh. When you quit, the games are kept.",
)
_FIREWALL_HINT = "A firewall may need to let it through."
_MAX_LINE_WIDTH = 44


class PartyScreen(FormScreen):
    DEFAULT_CSS = """
    PartyScreen {
        StepList { height: 1fr; }
        &.small #panels #aside { display: block; }
        &.narrow #fields { height: 6; }
    }
    """

    def __init__(self) -> None:
        self._game_field = ChoiceField(
            "Game",
            {name: game.title for name, game in GAMES.items()},
            "words",
            "Anyone on your network will be able to join.",
        )
        self._host_args_field = ChoiceField(
            "Let in",
            {(): "local network", ("--host", "127.0.0.1"): "only this machine"},
            (),
            "Anyone there who finds the port may play.",
        )
        self._web_port_field = TextFormField("Web port", 5, _FIREWALL_HINT, text="8080")
        self._ssh_port_field = TextFormField("SSH port", 5, _FIREWALL_HINT, text="2222")
        fields: list[FormField] = [
            self._game_field,
            self._host_args_field,
            self._web_port_field,
            self._ssh_port_field,
        ]
        super().__init__({"Party": fields}, "start the party", "Enter starts.")

    @override
    def compose_right_column(self) -> Sequence[Widget]:
        return [StepList(_INSTRUCTIONS)]

    @override
    def get_title(self) -> Title:
        return Title("Play with friends", "by browser or ssh")

    @override
    def submit_form(self) -> None:
        """Exit the app, leaving a `party` command with the form's options to run next."""
        port_args = (
            "--web-port",
            _validate_port(self._web_port_field),
            "--port",
            _validate_port(self._ssh_port_field),
        )
        self.stinker_app.next_command = (
            "party",
            self._game_field.value,
            *self._host_args_field.value,
            *port_args,
        )
        self.app.exit()


def _validate_port(field: TextFormField) -> str:
    """Return `field`'s text without whitespace, or raise `SetupError` if it is not a port
    number.
    """
    port = field.text.strip()
    if not (port.isascii() and port.isdecimal() and int(port) in _VALID_PORTS):
        raise SetupError(f"A port is a number from {_VALID_PORTS[0]} to {_VALID_PORTS[-1]}.")
    return port


class StepList(CanvasWidget[tuple[str, ...]]):
    @override
    def paint_content(self, canvas: Canvas, content: tuple[str, ...]) -> None:
        if canvas.height < 4 * len(content) + 2:
            _paint_plain_list(canvas, content)
            return
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        size = LARGE if canvas.width >= 54 else NORMAL
        width = min(_MAX_LINE_WIDTH, canvas.width - size.width - 5)
        step_height = min(size.height + 3, (canvas.height - 2) // len(content))
        left = (canvas.width - size.width - 1 - width) // 2
        top = (canvas.height - step_height * (len(content) - 1) - size.height) // 2
        for index, step in enumerate(content):
            y, lines = top + index * step_height, wrap_text(step, width, step_height)
            draw_tile(canvas, left, y, Tile(str(index + 1)), size)
            for row, line in enumerate(lines, start=y + max(0, size.height - len(lines)) // 2):
                canvas.write_text(left + size.width + 1, row, line)


def _paint_plain_list(canvas: Canvas, steps: tuple[str, ...]) -> None:
    """Draw `steps` as numbered lines of text, without tiles or a border."""
    y = 0
    for number, step in enumerate(steps, start=1):
        canvas.write_text(1, y, str(number), ColorRole.GOLD, bold=True)
        for line in wrap_text(step, canvas.width - 3):
            canvas.write_text(3, y, line)
            y += 1
