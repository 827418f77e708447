"""Every player's tray during a race, which only a replay can show."""

from collections import Counter
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from engine.text import MAX_NAME_LENGTH, format_count
from engine.words.state import Answer, Phase
from engine.words.view import WordsView
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.base.drawing.tiles import (
    FACE_DOWN,
    ONE_LINE,
    Tile,
    build_answer_tiles,
    draw_tile,
)
from tui.app.words.widgets.rack import get_rack_tile
from tui.controllers.words.tray_model import sort_and_add_blanks
from tui.terminal.color_roles import ColorRole, get_seat_color

_ORDINAL_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}
_STATUS_WIDTH = 28
_MAX_LABEL_WIDTH = MAX_NAME_LENGTH + len("'s bot")
_FULL_TILE_MIN_HEIGHT = 4  # rows per seat
_PIXEL_TILE_MIN_HEIGHT, _PIXEL_TILE_MIN_WIDTH = 6, 140


@dataclass(frozen=True)
class TraysModel:
    view: WordsView
    trays: tuple[Answer | None, ...]  # empty while the round's answers are hidden
    acting_seat: int | None

    def find_tray(self, seat: int) -> Answer | None:
        """Return the contents of `seat`'s tray, or None if its tiles are face down."""
        return self.trays[seat] if self.trays else None


class Trays(CanvasWidget[TraysModel]):
    DEFAULT_CSS = "Trays { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: TraysModel) -> None:
        seats = content.view.seats
        if canvas.height < 2 * len(seats):
            _draw_compact_trays(canvas, content)
            return
        row_stride = max(2, min(canvas.height // len(seats), _FULL_TILE_MIN_HEIGHT + 1))
        if canvas.width >= _PIXEL_TILE_MIN_WIDTH and canvas.height >= _PIXEL_TILE_MIN_HEIGHT * len(
            seats
        ):
            row_stride = _PIXEL_TILE_MIN_HEIGHT
        top = max(0, canvas.height - row_stride * len(seats) + 1) // 2
        for seat in seats:
            area = Region(1, top + seat * row_stride, canvas.width - 2, row_stride)
            _draw_seat_header(canvas, area, content, seat)
            _draw_tray(canvas, area, content, seat)


def _draw_compact_trays(canvas: Canvas, model: TraysModel) -> None:
    """Draw one row per seat, scrolled if necessary to keep the acting seat visible."""
    seats = model.view.seats
    column_count = 2 if len(seats) > canvas.height and canvas.width >= STANDARD_SIZE.width else 1
    row_count, width = -(-len(seats) // column_count), canvas.width // column_count
    scroll_offset = max(0, (model.acting_seat or 0) % row_count + 1 - canvas.height)
    for seat in seats:
        row = Region(seat // row_count * width, seat % row_count - scroll_offset, width, 1)
        _draw_compact_tray(canvas, row, model, seat)


def _draw_compact_tray(canvas: Canvas, row: Region, model: TraysModel, seat: int) -> None:
    """Draw `seat`'s name and its tray, or its status if the tray is empty, in one row.

    Only the tile color shows the status of a non-empty tray.
    """
    view, name_width = model.view, min(_MAX_LABEL_WIDTH // 2 + 1, row.width // 4)
    canvas.write_text(row.x, row.y, "▶" if seat == model.acting_seat else "", ColorRole.GOLD)
    name = (
        "bot"
        if seat in view.substituted_seats and cell_len(view.get_display_name(seat)) > name_width
        else view.get_display_name(seat)
    )
    canvas.write_text(
        row.x + 1, row.y, truncate_text(name, name_width), get_seat_color(seat), bold=True
    )
    if view.placed_tile_counts[seat]:
        _draw_tray(
            canvas, Region(row.x + name_width, row.y - 1, row.width - name_width, 2), model, seat
        )
    else:
        status, color_role = _get_seat_status(model, seat)
        canvas.write_text(
            row.x + name_width + 2,
            row.y,
            truncate_text(status, row.width - name_width - 2),
            color_role,
        )


def _is_abandoned(view: WordsView, seat: int) -> bool:
    """Return whether the race has ended without `seat` yelling."""
    return view.phase is not Phase.RACE and seat not in view.yelled_seats


def _draw_seat_header(canvas: Canvas, area: Region, model: TraysModel, seat: int) -> None:
    """Draw `seat`'s name, status and remaining rack on the first row of `area`."""
    view = model.view
    canvas.write_text(area.x, area.y, "▶" if seat == model.acting_seat else "", ColorRole.GOLD)
    canvas.write_text(
        area.x + 2,
        area.y,
        truncate_text(view.get_display_name(seat), _MAX_LABEL_WIDTH),
        get_seat_color(seat),
        bold=True,
    )
    left = (
        area.x
        + 4
        + min(
            _MAX_LABEL_WIDTH,
            max(cell_len(view.get_display_name(other_seat)) for other_seat in view.seats),
        )
    )
    status, color_role = _get_seat_status(model, seat)
    canvas.write_text(
        left,
        area.y,
        truncate_text(status, area.right - left),
        color_role,
        bold=seat in view.yelled_seats,
    )
    _draw_rack(canvas, area.shrink((0, 1, 0, left + _STATUS_WIDTH - area.x)), model, seat)


def _draw_rack(canvas: Canvas, area: Region, model: TraysModel, seat: int) -> None:
    """Draw `seat`'s unused tiles, small and right-aligned, unless `area` is too small."""
    if not model.view.racks[seat]:
        return
    rack = sort_and_add_blanks(model.view.racks[seat])
    size = ONE_LINE[1] if ONE_LINE[1].width * len(rack) <= area.width else ONE_LINE[2]
    if size.width == 1 and (area.height < 3 or area.width < len(rack)):
        return
    used = Counter(tray.tiles if (tray := model.find_tray(seat)) else "")
    for slot, char in enumerate(rack):
        x = area.right - size.width * (len(rack) - slot)
        if used[char]:
            used[char] -= 1
            canvas.write_text(x, area.y, "·", ColorRole.GHOST)
        else:
            background = ColorRole.TILE_SHADE if slot % 2 else ColorRole.TILE
            draw_tile(canvas, x, area.y, get_rack_tile(char), size, background)


def _get_seat_status(model: TraysModel, seat: int) -> tuple[str, ColorRole]:
    """Return the text and color that describe what `seat` is doing in the race."""
    view = model.view
    if seat in view.yelled_seats:
        points_text = (
            f", {format_count(tray.points, 'point')}" if (tray := model.find_tray(seat)) else ""
        )
        yell_rank = view.yelled_seats.index(seat) + 1
        order = "" if view.rules.hidden else f" {yell_rank}{_ORDINAL_SUFFIXES.get(yell_rank, 'th')}"
        return f"STINKER!{order}{points_text}", ColorRole.GOLD
    if seat in view.sat_out_seats:
        return "sits this one out", ColorRole.WARNING
    if seat == view.judge or _is_abandoned(view, seat):
        return "judges" + (
            ": draft abandoned" if view.placed_tile_counts[seat] else ""
        ), ColorRole.WARNING
    if seat == view.volunteer_seat:
        return "offers to judge", ColorRole.FAINT
    if view.rules.hidden and not model.find_tray(seat):
        return "", ColorRole.FAINT
    return "spelling" if view.placed_tile_counts[seat] else "thinking", ColorRole.FAINT


def _draw_tray(canvas: Canvas, area: Region, model: TraysModel, seat: int) -> None:
    """Draw `seat`'s tray below the first row of `area`: gold if yelled, dimmed if abandoned."""
    view = model.view
    tiles: list[Tile] = [FACE_DOWN] * view.placed_tile_counts[seat]
    if tray := model.find_tray(seat):
        tiles = build_answer_tiles(tray.text, tray.tiles)
    background = ColorRole.GOLD if seat in view.yelled_seats else ColorRole.TILE
    if _is_abandoned(view, seat):
        background = ColorRole.FAINT
    tile_height = (
        4
        if area.height >= _PIXEL_TILE_MIN_HEIGHT
        else 3
        if area.height >= _FULL_TILE_MIN_HEIGHT
        else 1
    )
    layout = AnswerLayout(AnswerParts(tiles, tile_color=background), area.width - 3, tile_height)
    top = area.y + 1 + (tile_height - layout.tile_height) // 2
    layout.draw_answer(canvas, Region(area.x + 2, top, area.width - 2, layout.tile_height))
