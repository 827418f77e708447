"""How a device reaches a room: showing and entering its code, its QR code, its shared screen."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import override

import segno
from rich.cells import chop_cells
from textual.geometry import Offset, Size
from textual.widget import Widget

from engine.errors import StinkerError
from tui.app.base.bars import Caption, KeyClicked, Title
from tui.app.base.canvas_widget import AutoHeightCanvasWidget, CanvasWidget
from tui.app.base.drawing.canvas import Canvas, Pixels
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.drawing.tiles import (
    NORMAL,
    Tile,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.screen import StinkerScreen
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import TextField
from tui.rooms.client_session import ClientSession
from tui.rooms.codes import MAX_CODE_LENGTH
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService
from tui.terminal.color_roles import ColorRole

_QUIET_ZONE = 2  # modules; the standard's four would not fit 24 rows

_MAX_PASTE_LENGTH = 200


@dataclass(frozen=True)
class CodeTilesModel:
    instructions: str
    code: str
    footer_lines: tuple[str, ...] = ()
    click_key: str = ""  # the key that a click presses
    cursor: int | None = None  # the index in `code` of the caret, while it is being edited
    is_compact: bool = False  # plain text, to leave space for many occupants


class CodeTiles(AutoHeightCanvasWidget[CodeTilesModel]):
    @override
    def measure_height(self, content: CodeTilesModel, width: int) -> int:
        header_lines, footer_lines = _wrap_text_lines(content, width)
        if content.is_compact:
            return 1 + len(footer_lines)
        return len(header_lines) + NORMAL.height + len(footer_lines) + bool(header_lines)

    @override
    def paint_content(self, canvas: Canvas, content: CodeTilesModel) -> None:
        header_lines, footer_lines = _wrap_text_lines(content, canvas.width)
        if content.click_key:
            canvas.add_hotspot(canvas.area, partial(KeyClicked, content.click_key))
        if content.is_compact:
            canvas.write_centered(0, f"Table {content.code}", ColorRole.CHALK, bold=True)
            for row, line in enumerate(footer_lines, start=1):
                canvas.write_centered(row, line, ColorRole.GOLD, bold=True)
            return
        tiles = [Tile(char) for char in content.code or " "]
        size = choose_tile_size(
            tiles, canvas.width - 2, canvas.height - len(header_lines) - len(footer_lines)
        )
        spare_height = canvas.height - len(header_lines) - size.height - len(footer_lines)
        gap = min(1, spare_height // 2)
        y = (spare_height - 2 * gap + 1) // 2
        for line in header_lines:
            canvas.write_centered(y, line, ColorRole.FAINT)
            y += 1
        left = (canvas.width - measure_tile_row(tiles, size) + 1) // 2
        tile_areas = draw_tile_row(canvas, left, y + gap, tiles, size)
        if content.cursor is not None:
            is_inside = content.cursor < len(content.code)
            area = tile_areas[content.cursor if is_inside else -1]
            canvas.caret = Offset(area.x if is_inside else area.right, area.y + area.height // 2)
            if is_inside and gap:
                canvas.write_text(area.x, area.bottom, "▲", ColorRole.GOLD)
        for row, line in enumerate(footer_lines, start=y + size.height + 2 * gap):
            canvas.write_centered(row, line, ColorRole.GOLD, bold=True)


def _wrap_text_lines(model: CodeTilesModel, width: int) -> tuple[list[str], list[str]]:
    """Return the lines above the tiles and the lines below them, wrapped to `width`."""
    footer_lines = [
        part for line in model.footer_lines for part in chop_cells(line, max(2, width - 2))
    ]
    return wrap_balanced(model.instructions, width - 2, 3), footer_lines


@lru_cache(maxsize=64)
def render_qr_pixels(link: str, ascii: bool) -> Pixels:
    """Return `link`'s QR code as pixels, at double scale if `ascii`, which has no half blocks."""
    rows = segno.make_qr(link, error="L").matrix_iter(scale=1 + ascii, border=_QUIET_ZONE)
    return [[ColorRole.FUR if dark else ColorRole.DIE for dark in row] for row in rows]


def measure_qr_code(link: str, ascii: bool) -> Size:
    """Return the size of `link`'s QR code in terminal cells."""
    pixel_count = len(render_qr_pixels(link, ascii))
    return Size(pixel_count, (pixel_count + 1) // 2)


class QrCode(CanvasWidget[str]):
    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        width, height = measure_qr_code(content, canvas.ascii)
        if width > canvas.width or height > canvas.height:
            canvas.write_centered(
                canvas.height // 2, "A QR code needs a larger window.", ColorRole.FAINT
            )
        else:
            x, y = (canvas.width - width) // 2, (canvas.height - height) // 2
            canvas.draw_pixels(x, y, render_qr_pixels(content, canvas.ascii))


class QrScreen(StinkerScreen):
    DEFAULT_CSS = "QrScreen QrCode { height: 1fr; }"

    help_topic = None

    def __init__(self, link: str) -> None:
        super().__init__()
        self._link = link

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [QrCode(self._link)]

    @override
    def get_title(self) -> Title:
        return Title("Scan to join")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter q", self.stinker_app.close_current_screen, "back")


class DisplaySetupScreen(StinkerScreen):
    DEFAULT_CSS = "DisplaySetupScreen CodeTiles { height: 1fr; }"
    REDRAWS_ON_SERVER_CHANGE = True

    help_topic = "lobby"

    def __init__(self, room_service: RoomService, room: Room, client: ClientSession) -> None:
        super().__init__()
        self._room, self._client = room, client
        open_methods = (
            room_service.format_screen_url(room.code),
            room_service.format_screen_command(room.code),
        )
        self._open_methods = tuple(filter(None, open_methods))
        self._code_tiles, self._caption = CodeTiles(), Caption()
        self._was_copied = False

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._code_tiles, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Shared screen")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._can_become_display:
            yield KeyBinding(
                "enter",
                lambda: self._room.set_shared_screen_mode(self._client, True),
                "show it here",
            )
        else:
            yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
        yield KeyBinding("c", self._copy_display_address, "copy")

    @override
    def get_accessible_text(self) -> Iterable[str]:
        return [f"Open the shared screen with: {method}" for method in self._open_methods]

    @override
    def update_widgets(self) -> None:
        instructions = "Open this on a television, or in a window that you share in a video call."
        self._code_tiles.set_content(
            CodeTilesModel(instructions, self._room.code, self._open_methods, "c")
        )
        if self._was_copied:
            self._caption.set_content(StatusMessage("Copied, if copying is allowed here."))
        elif self._can_become_display:
            self._caption.set_content(
                StatusMessage(t"Or {CONFIRM:press} to show it in this window.", Severity.IMPORTANT)
            )
        else:
            self._caption.set_content(
                StatusMessage("It shows nobody's tiles. Keep this window to play in.")
            )

    @property
    def _can_become_display(self) -> bool:
        """Whether this client is in the room without a seat, so can become the spectator
        display.
        """
        return self._client in self._room.clients and self._room.find_seat(self._client) is None

    def _copy_display_address(self) -> None:
        """Copy the spectator display's link, or its command if it has no link, to the clipboard."""
        self.app.copy_to_clipboard(self._open_methods[0])
        self._was_copied = True


class JoinCodeScreen(StinkerScreen):
    DEFAULT_CSS = "JoinCodeScreen { CodeTiles { height: 1fr; } Caption { height: 3; } }"

    help_topic = "lobby"

    def __init__(self, room_service: RoomService, client: ClientSession) -> None:
        super().__init__()
        self._room_service, self._client = room_service, client
        self._tiles, self._caption = CodeTiles(), Caption()
        self._code_field = TextField(
            "Code",
            MAX_CODE_LENGTH,
            parse_input=_extract_code,
            max_input_length=_MAX_PASTE_LENGTH,
            autofocus=True,
        )

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._tiles, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Enter a code")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", lambda: self._submit_code(to_play=True), "sit down")
        yield KeyBinding("tab", lambda: self._submit_code(to_play=False), "only watch")
        yield from self._code_field.get_key_bindings()

    @override
    def handle_text_input(self, text: str) -> None:
        super().handle_text_input(text)
        if not "".join(text.split()[-1:]).isascii():
            self._code_field.error_message = (
                "A code has only A to Z and digits. Check your keyboard layout."
            )

    @override
    def get_active_text_field(self) -> TextField:
        return self._code_field

    @override
    def update_widgets(self) -> None:
        instructions = "A table's code, or the seat code that you were given as a guest"
        line = self._code_field.line
        self._tiles.set_content(CodeTilesModel(instructions, line.text, cursor=line.cursor))
        default_message = StatusMessage(t"Type the code, and {CONFIRM:press}.")
        self._caption.set_content(
            StatusMessage(self._code_field.error_message, Severity.WARNING)
            if self._code_field.error_message
            else default_message
        )

    def _submit_code(self, to_play: bool) -> None:
        """Join with the typed code, as a player if `to_play`, else as a spectator, or show the
        error.
        """
        try:
            self._room_service.join_by_code(self._client, self._code_field.text, to_play)
        except StinkerError as error:
            self._code_field.error_message = str(error)
        else:
            self._client.notify_changed()
            if not self._client.room_code:
                self.stinker_app.close_current_screen()


def _extract_code(text: str) -> str:
    """Return the upper-cased ASCII letters and digits of `text`'s last word or path segment.

    This lets the user paste a whole command or link.
    """
    last_word = "".join(text.replace("/", " ").split()[-1:])
    return "".join(char for char in last_word if char.isascii() and char.isalnum()).upper()
