"""Joke widgets: a list of jokes, and a single joke with its card."""

from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from replays.jokes import Joke
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_balanced
from tui.app.base.drawing.tiles import (
    LARGE,
    NORMAL,
    ONE_LINE,
    SLIM,
    build_answer_tiles,
)
from tui.app.base.list_view import VirtualList
from tui.terminal.color_roles import ColorRole

_MAX_CARD_WIDTH = 76


@dataclass(frozen=True)
class JokeRow:
    is_starred: bool
    answer: str
    note: str


class JokeList(VirtualList[JokeRow]):
    @override
    def paint_row(self, canvas: Canvas, area: Region, row: JokeRow, is_selected: bool) -> None:
        canvas.write_text(area.x, area.y, "★" if row.is_starred else "·", ColorRole.GOLD, bold=True)
        color_role = ColorRole.GOLD if row.is_starred else ColorRole.CHALK
        x = canvas.write_text(
            area.x + 2, area.y, truncate_text(row.answer, area.width - 2), color_role, bold=True
        )
        canvas.write_right_aligned(
            area.right, area.y, truncate_text(row.note, area.right - x - 2), ColorRole.FAINT
        )


class JokeCard(CanvasWidget[Joke]):
    """Shows a joke's card, its answer in the largest tiles that fit, its pitch and its author."""

    @override
    def paint_content(self, canvas: Canvas, content: Joke) -> None:
        width, is_tall = min(canvas.width - 2, _MAX_CARD_WIDTH), canvas.height >= 10
        prompt = wrap_balanced(content.prompt, width - 4, min(4, canvas.height // 2))
        card_height = len(prompt) + 2 * is_tall
        pitch = wrap_balanced(f"“{content.pitch}”", width, 1 + is_tall) if content.pitch else []
        text_height = card_height + len(pitch) + 1
        layout = AnswerLayout(
            AnswerParts(build_answer_tiles(content.answer, content.tiles)),
            canvas.width - 2,
            canvas.height - text_height,
            sizes=(LARGE, NORMAL, SLIM, *ONE_LINE),
            prefer_wrapping=True,
        )
        if not layout.fits:  # the whole answer has priority over the pitch and the author
            layout = AnswerLayout(layout.answer, canvas.width - 2, sizes=[layout.tile_size])
        spare_height = canvas.height - text_height - layout.tile_height
        gap = int(spare_height >= 2)
        y = max(0, spare_height - 2 * gap) // 2

        area = Region((canvas.width - width) // 2, y, width, card_height)
        (canvas.draw_card if is_tall else canvas.fill_area)(area, ColorRole.PAPER)
        for line_y, line in enumerate(prompt, start=y + is_tall):
            canvas.write_text(
                (canvas.width - cell_len(line)) // 2, line_y, line, ColorRole.PRINT, bold=True
            )
        y += card_height + gap
        layout.draw_centered_tiles(canvas, canvas.area.translate((0, y)))
        y += layout.tile_height
        for line_y, line in enumerate(pitch, start=y + gap):
            canvas.write_centered(line_y, line, ColorRole.CHALK)
        canvas.write_centered(
            y + gap + len(pitch), truncate_text(format_attribution(content), width), ColorRole.FAINT
        )


def format_attribution(joke: Joke) -> str:
    """Return the name of `joke`'s author, followed by a note if the answer won its round."""
    return (joke.author or "Someone") + ", who won with it" * bool(joke.won)
