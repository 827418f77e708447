"""The panel that shows how to join a room: its code, QR code, link and command."""

from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region, Size

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.lobby.invitation import measure_qr_code, render_qr_pixels
from tui.app.spectator_display.widgets.text_layout import (
    MEDIUM,
    get_supported_typefaces,
    layout_text,
)
from tui.terminal.color_roles import ColorRole

_MIN_PANEL_WIDTH = 28  # columns
_MIN_MAIN_WIDTH = 44


@dataclass(frozen=True)
class JoinInfo:
    code: str
    link: str  # empty if the server has no web transport
    command: str
    is_locked: bool = False

    @property
    def join_methods(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.link, self.command)))


def compute_join_panel_width(
    join_info: JoinInfo, screen_size: Size, ascii: bool, prefer_large: bool
) -> int:
    """Return the join panel's width beside the main canvas, or 0 if `screen_size` is too narrow.

    `prefer_large` allows a double-size QR code.
    """
    qr = measure_qr_code(join_info.link, ascii) if join_info.link else Size(0, 0)
    for scale in (2, 1) if prefer_large and join_info.link else (1,):
        width = max(_MIN_PANEL_WIDTH, qr.width * scale + 2)
        fits = qr.height * scale + 4 * scale <= screen_size.height
        if fits and width + _MIN_MAIN_WIDTH * scale <= screen_size.width:
            return width
    return _MIN_PANEL_WIDTH if screen_size.width >= _MIN_PANEL_WIDTH + _MIN_MAIN_WIDTH else 0


class JoinPanel(CanvasWidget[JoinInfo]):
    BACKGROUND = ColorRole.FELT_LIGHT

    @override
    def paint_content(self, canvas: Canvas, content: JoinInfo) -> None:
        """Draw the panel, giving space first to the QR code, then the join code, then link and
        command.
        """
        scale, qr = _choose_qr_scale(canvas, content.link)
        spare_height = canvas.height - qr.height
        method_lines = [
            line
            for method in content.join_methods
            for line in _wrap_join_method(method, canvas.width - 2)
        ]
        code_height = max(
            1, min(6, spare_height - len(method_lines) - 1), 3 * (spare_height >= 5 and bool(qr))
        )
        code = layout_text(
            content.code,
            Size(canvas.width - 2, code_height),
            get_supported_typefaces(canvas, MEDIUM),
        )
        if 1 + code.height + len(method_lines) > spare_height:  # the QR code replaces the link
            method_lines = _wrap_join_method(content.command, canvas.width - 2)
            method_lines = (
                method_lines if 1 + code.height + len(method_lines) <= spare_height else []
            )
        spare_height -= 1 + code.height + len(method_lines)
        gap = int(spare_height >= 3)
        y = max(0, spare_height - 3 * gap + 1) // 2
        heading = (
            "The table is locked" if content.is_locked else "Scan to join" if qr else "Join with"
        )
        canvas.write_centered(
            y, heading, ColorRole.WARNING if content.is_locked else ColorRole.CHALK, bold=True
        )
        y += 1 + gap
        if qr:
            canvas.draw_cached(
                (canvas.width - qr.width) // 2, y, *qr, _draw_qr_code, content.link, scale
            )
            y += qr.height + gap
        code.draw_in_area(canvas, Region(0, y, canvas.width, code.height), ColorRole.GOLD)
        for row, line in enumerate(method_lines, start=y + code.height + gap):
            canvas.write_centered(row, line)


def _choose_qr_scale(canvas: Canvas, link: str) -> tuple[int, Size]:
    """Return the largest scale, 2 or 1, at which `link`'s QR code fits `canvas`, and its size.

    Both are zero if neither scale fits.
    """
    module_count = measure_qr_code(link, canvas.ascii).width if link else 0
    for scale in (2, 1):
        size = Size(module_count * scale, (module_count * scale + 1) // 2)
        if size.width <= canvas.width and size.height + 2 * scale <= canvas.height:
            return scale, size
    return 0, Size(0, 0)


def _draw_qr_code(canvas: Canvas, x: int, y: int, link: str, scale: int) -> None:
    canvas.draw_pixels(x, y, art.scale_pixels(render_qr_pixels(link, canvas.ascii), scale))


def _wrap_join_method(method: str, width: int) -> list[str]:
    """Wrap the join link or command `method` to `width`, keeping "join" and the code on one
    line.
    """
    if cell_len(method) <= width:
        return [method]
    prefix, join, code = method.rpartition("join")
    return [*wrap_text(prefix, width), join + code]
