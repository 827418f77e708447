"""The word game's final standings: a banner that names the winner, above the podium."""

from dataclasses import dataclass
from typing import override

from textual.geometry import Region

from engine.words.view import WordsView
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.base.drawing.portrait import get_portrait_art_sizes, get_seat_portrait
from tui.app.base.drawing.tiles import (
    NORMAL,
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.game.podium import PodiumEntry, PodiumModel, compute_ranks, draw_podium
from tui.controllers.words.animation import get_mood
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.controllers.words.names import format_seat_name
from tui.terminal.color_roles import get_seat_color

_MIN_PODIUM_HEIGHT = 13  # rows that the banner must leave free


@dataclass(frozen=True)
class StandingsModel:
    view: WordsView
    quote: str = ""


def compute_standings_height(screen_size: ScreenSize, player_count: int) -> int:
    """Return the rows to give the standings. The awards and winning answers get the remainder."""
    if not screen_size.is_narrow:
        return max(8, min(screen_size.height // 2 - 1, 22))
    list_row_count = -(-(player_count - 3) // 2)
    return min(
        screen_size.height // 2 + (player_count > COMPACT_LAYOUT_THRESHOLD), 12 + list_row_count
    )


class Standings(CanvasWidget[StandingsModel]):
    @override
    def paint_content(self, canvas: Canvas, content: StandingsModel) -> None:
        view = content.view
        entries = tuple(
            PodiumEntry(
                format_seat_name(view, seat),
                rank if view.winners else None,
                str(view.scores[seat]),
                get_seat_color(seat),
                get_portrait_art_sizes(*get_seat_portrait(view, seat, get_mood(view, seat))),
            )
            for seat, rank in enumerate(compute_ranks(view.scores))
        )
        banner_height = _paint_winner_banner(
            canvas, canvas.area.shrink((0, 2, _MIN_PODIUM_HEIGHT, 2)), view
        )
        model = PodiumModel(entries, quote=content.quote)
        draw_podium(canvas, canvas.area.shrink((banner_height, 0, 0, 0)), model, truncate_name)


def _paint_winner_banner(canvas: Canvas, area: Region, view: WordsView) -> int:
    """Spell the result in tiles within `area`, and return the number of rows used.

    Draws nothing and returns 0 if there is no winner, or normal-sized tiles do not fit.
    """
    if not view.winners:
        return 0
    first, *tied = view.winners
    text = (
        font.to_font_text("A tie!" if tied else f"{view.get_display_name(first)} wins!")
        or "WE HAVE A WINNER!"
    )
    tiles = build_answer_tiles(text, "")
    size = choose_tile_size(tiles, area.width, area.height - 1)
    if size.height < NORMAL.height:
        return 0
    draw_tile_row(
        canvas, area.x + (area.width - measure_tile_row(tiles, size)) // 2, area.y + 1, tiles, size
    )
    return size.height + 1
