"""A banner with a screen's name in tiles, shown only on a tall terminal."""

from typing import override

from textual.geometry import Region

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import (
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)

_MIN_TERMINAL_HEIGHT = 44  # rows
_RESERVED_ROWS = 33
_PICTURE_ROWS = len(art.PIG) // 2


class Banner(CanvasWidget[str]):
    DEFAULT_CSS = "Banner { display: none; }"

    def show_if_tall_enough(self, name: str) -> None:
        """Show `name` if the terminal has at least `_MIN_TERMINAL_HEIGHT` rows, otherwise hide."""
        terminal_height = self.app.size.height
        if terminal_height >= _MIN_TERMINAL_HEIGHT:
            self.styles.height = terminal_height - _RESERVED_ROWS
        self.set_content(name.upper() if terminal_height >= _MIN_TERMINAL_HEIGHT else None)

    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        tiles = build_answer_tiles(content, "")
        size = choose_tile_size(tiles, canvas.width - 2, max(4, canvas.height // 3))
        scale = max(1, min((canvas.height - size.height - 3) // _PICTURE_ROWS, canvas.width // 50))
        top = (canvas.height - _PICTURE_ROWS * scale - size.height + 1) // 2
        skunk, pig = (art.scale_pixels(picture, scale) for picture in (art.SKUNK, art.PIG))
        left = (canvas.width - len(skunk[0]) - len(pig[0]) - 2 * scale) // 2
        canvas.fill_area(
            Region(0, top - 1, canvas.width, len(pig) // 2 + 1),
            art.get_art_background(canvas, scale),
        )
        canvas.draw_pixels(left, top, skunk)
        canvas.draw_pixels(left + len(skunk[0]) + 2 * scale, top, pig)
        y = top + _PICTURE_ROWS * scale + 1
        draw_tile_row(
            canvas, (canvas.width - measure_tile_row(tiles, size) + 1) // 2, y, tiles, size
        )
