"""The answer tray, and the container that passes its clicks and the rack's to a tray editor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast, override

from textual.geometry import Offset, Region
from textual.message import Message
from textual.widget import Widget

from engine.text import format_count
from engine.words.tiles import points
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.containers import VerticalContainer
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas
from tui.app.base.drawing.tiles import (
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.screen import StinkerScreen
from tui.app.words.widgets.rack import Rack
from tui.controllers.instructions import Instruction
from tui.controllers.words.tray_editor import TrayEditor
from tui.controllers.words.tray_model import NO_TILE
from tui.terminal.color_roles import ColorRole

_MIN_FULL_FRAME_HEIGHT = 3  # rows
_FRAME_HEIGHTS = (11, 10, 8, 6, 5)  # each holds one of the tile sizes


@dataclass(frozen=True)
class TrayWidgetModel:
    label: str
    answer: str
    tiles: str  # in the format of `TrayModel.assigned_tiles`
    cursor: int | None = None  # None if it cannot be edited
    is_locked: bool = False
    shake_offset: int = 0  # horizontal cells, while a rejected letter is signaled
    time_left_text: str = ""
    is_urgent: bool = False


class Tray(CanvasWidget[TrayWidgetModel]):
    @dataclass
    class CharacterSelected(Message):
        index: int

    @dataclass
    class CursorPositionSelected(Message):
        """Posted on a click on the tray's bottom border, to move the cursor to `index`."""

        index: int

    @override
    def paint_content(self, canvas: Canvas, content: TrayWidgetModel) -> None:
        height = next(
            (frame_height for frame_height in _FRAME_HEIGHTS if frame_height < canvas.height),
            min(_FRAME_HEIGHTS[-1], canvas.height),
        )
        margin = int(canvas.width >= STANDARD_SIZE.width)
        frame = Region(margin, (canvas.height - height + 1) // 2, canvas.width - 2 * margin, height)
        # The top border is clipped, so the points go on the bottom one.
        if height < _MIN_FULL_FRAME_HEIGHT:
            frame = frame.grow((1, 0, 0, 0))
        shows_warning = content.shake_offset or content.is_urgent
        border_color = (
            ColorRole.WARNING
            if shows_warning
            else ColorRole.GOLD
            if content.is_locked
            else ColorRole.FAINT
        )
        canvas.draw_border(
            frame,
            border_color,
            HEAVY_BORDER if content.is_urgent else ROUNDED_BORDER,
            content.label,
        )
        if content.time_left_text:
            colors = (
                (ColorRole.PAD, ColorRole.RED_PRINT)
                if content.is_urgent
                else (ColorRole.CHALK, ColorRole.FELT)
            )
            canvas.write_text(
                frame.x + 2, frame.bottom - 1, f" {content.time_left_text} ", *colors, bold=True
            )
        score = points(content.tiles.replace(NO_TILE, ""))
        points_text = f" worth {format_count(score, 'point')} "
        y = frame.y
        if height < _MIN_FULL_FRAME_HEIGHT:
            y, points_text = frame.bottom - 1, f" {format_count(score, 'pt')} "
        canvas.write_right_aligned(frame.right - 2, y, points_text, ColorRole.GOLD, bold=True)
        inside = frame.shrink((1, 1 + margin, 1, 1 + margin))
        tiles = build_answer_tiles(content.answer, content.tiles)
        if not tiles and content.cursor is not None:
            hint = self.translate_for_touch(
                Instruction("type, or click your tiles", "tap your tiles")
            )
            canvas.write_centered(inside.y + inside.height // 2, hint, ColorRole.FAINT)
        size = choose_tile_size(tiles, inside.width, inside.height)
        spare_width = inside.width - measure_tile_row(tiles, size)
        # An answer that is too long for the tray scrolls with the cursor.
        indent = (
            spare_width // 2
            if spare_width >= 0
            else max(spare_width, min(0, inside.width - 1 - (content.cursor or 0)))
        )
        left = inside.x + indent + content.shake_offset
        tile_areas = draw_tile_row(
            canvas, left, inside.y + (inside.height - size.height) // 2, tiles, size
        )
        if content.cursor is None:
            return

        bottom_y = frame.bottom - 1
        edges = [left, *(tile_area.right for tile_area in tile_areas)]
        canvas.caret = Offset(edges[content.cursor], inside.y + inside.height // 2)
        canvas.write_text(edges[content.cursor], bottom_y, "▲", ColorRole.GOLD)
        for index, x in enumerate(edges):
            start = max(0, x - size.width // 2) if index else 0
            canvas.add_hotspot(
                Region(start, bottom_y, canvas.width, 1),
                partial(self.CursorPositionSelected, index),
            )
        for index, tile_area in enumerate(tile_areas):
            canvas.add_hotspot(tile_area, partial(self.CharacterSelected, index))


class SpellingArea(VerticalContainer):
    def __init__(
        self, *children: Widget, get_editor: Callable[[], TrayEditor | None], id: str
    ) -> None:
        """`get_editor` returns the tray editor, or None while there is no answer to spell."""
        super().__init__(*children, id=id)
        self._get_editor = get_editor

    def on_rack_tile_selected(self, message: Rack.TileSelected) -> None:
        self._forward_click(TrayEditor.handle_rack_click, message.slot)

    def on_rack_character_entered(self, message: Rack.CharacterEntered) -> None:
        cast(StinkerScreen, self.screen).handle_key_press("click", message.char)

    def on_tray_character_selected(self, message: Tray.CharacterSelected) -> None:
        self._forward_click(TrayEditor.remove_character, message.index)

    def on_tray_cursor_position_selected(self, message: Tray.CursorPositionSelected) -> None:
        self._forward_click(TrayEditor.move_cursor, message.index)

    def _forward_click(self, method: Callable[[TrayEditor, int], None], index: int) -> None:
        """Call the tray editor's `method` with the clicked `index` and redraw, if there is an
        editor.
        """
        if editor := self._get_editor():
            method(editor, index)
            cast(StinkerScreen, self.screen).redraw_screen()
