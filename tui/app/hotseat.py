"""The word game's hotseat screen: the normal board, or the handover panel between players."""

from collections.abc import Iterable
from copy import replace
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region
from textual.widget import Widget

from tui.app.base.bars import Caption, KeyClicked, Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art, font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import format_duration, truncate_text
from tui.app.base.drawing.tiles import (
    NORMAL,
    Tile,
    TileStyle,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.words.screen import WordsScreen
from tui.controllers.hotseat import HandoverModel, HotseatController, SpellingTime
from tui.controllers.status_message import Severity, StatusMessage
from tui.rooms.table_session import TableSession
from tui.terminal.color_roles import ColorRole, get_seat_color

_MIN_TIME_WIDTH = 19  # two fit side by side on a phone
_MAX_TIME_WIDTH = 30
_MAX_TIMES_PER_COLUMN = 6


class HotseatScreen(WordsScreen):
    DEFAULT_CSS = "HotseatScreen > Caption { height: 3; }"

    controller: HotseatController

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self._handover_panel, self._handover_caption = HandoverPanel(), Caption()
        self._was_waiting_for_group = False

    @override
    def create_controller(self, session: TableSession) -> HotseatController:
        return HotseatController(
            session.create_hotseat_client(self.request_redraw), self.create_play_context()
        )

    @property
    @override
    def is_visible_to_user(self) -> bool:
        return super().is_visible_to_user and not self.controller.is_waiting_for_group

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [*super().compose_body(), self._handover_panel, self._handover_caption]

    @override
    def get_game_title(self) -> Title:
        title = super().get_game_title()
        return replace(title, clock="") if self.controller.handover else title

    @override
    def update_board(self) -> None:
        handover = self.controller.handover
        instructions = (
            StatusMessage(handover.instructions, Severity.IMPORTANT) if handover else None
        )
        if handover:
            self._board.caption.set_content(instructions)  # `PageState` reads this caption
        else:
            super().update_board()
        self._board.display = not handover
        self._handover_panel.set_content(handover)
        self._handover_caption.set_content(instructions)
        if self.controller.is_waiting_for_group != self._was_waiting_for_group:
            self._was_waiting_for_group = self.controller.is_waiting_for_group
            self.session.set_visible(self.is_visible_to_user)

    @override
    def has_space_for_tip(self) -> bool:
        return not self.controller.handover and super().has_space_for_tip()

    @override
    def get_board_accessible_text(self) -> Iterable[str]:
        handover = self.controller.handover
        return handover.iter_accessible_text() if handover else super().get_board_accessible_text()


class HandoverPanel(CanvasWidget[HandoverModel]):
    DEFAULT_CSS = "HandoverPanel { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: HandoverModel) -> None:
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
        column_count = 1 + (len(content.times) > _MAX_TIMES_PER_COLUMN)
        row_count = -(-len(content.times) // column_count)
        times_height = row_count and row_count + 1
        name = content.headline.upper()
        is_tiled = all(cell_len(char) == 1 for char in name)
        tiles = [Tile(char, TileStyle.PLAIN if char.isalnum() else TileStyle.FREE) for char in name]
        available_height = canvas.height - 2 - times_height
        # Tiles above the normal size cannot show a letter that the pixel font lacks.
        max_tile_height = (
            available_height
            if font.to_font_text(name) == name
            else min(available_height, NORMAL.height)
        )
        size = choose_tile_size(tiles, canvas.width - 2, max_tile_height)
        height = 2 + (size.height if is_tiled else 1) + times_height
        picture = art.scale_pixels(art.SKUNK, 2 if canvas.height - height > 16 else 1)
        picture_height = (
            len(picture) // 2 + 1 if canvas.height - height > len(picture) // 2 + 1 else 0
        )
        y = (canvas.height - height + picture_height + 1) // 2
        if picture_height:
            canvas.draw_pixels((canvas.width - len(picture[0])) // 2, y - picture_height, picture)
        canvas.write_centered(y, content.intro, ColorRole.GOLD, bold=True)
        if is_tiled:
            draw_tile_row(
                canvas, (canvas.width - measure_tile_row(tiles, size) + 1) // 2, y + 2, tiles, size
            )
        else:
            canvas.write_centered(y + 2, content.headline, bold=True)
        width = max(_MIN_TIME_WIDTH, min(_MAX_TIME_WIDTH, canvas.width // column_count))
        left = (canvas.width - width * column_count) // 2
        for index, time in enumerate(content.times):
            column, row = divmod(index, row_count)
            _paint_spelling_time(
                canvas, Region(left + column * width, y + height - row_count + row, width, 1), time
            )


def _paint_spelling_time(canvas: Canvas, area: Region, time: SpellingTime) -> None:
    """Write a player's name and spelling time on the row `area`, joined by a dotted line."""
    time_text = f"{format_duration(time.milliseconds)}.{time.milliseconds % 1000 // 100}"
    left = canvas.write_right_aligned(area.right - 1, area.y, time_text, bold=True)
    name = truncate_text(time.name, left - area.x - 2)
    right = canvas.write_text(area.x + 1, area.y, name, get_seat_color(time.seat), bold=True)
    canvas.write_text(right + 1, area.y, "·" * (left - right - 2), ColorRole.GHOST)
