"""Widgets of the statistics screen: tabs, figures, charts, the hall of fame and an empty page."""

from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region

from ai.characters import Mood
from replays.statistics import TopAnswer
from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import (
    draw_portrait,
    find_largest_portrait_size,
    get_character_color,
)
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.drawing.tiles import (
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.list_view import VirtualList
from tui.app.library.game_widgets import draw_winning_answer
from tui.controllers.daily.calendar import format_day
from tui.controllers.statistics import TrendSeries
from tui.terminal.color_roles import ColorRole

_BAR_GLYPHS = " ▁▂▃▄▅▆▇█"
_MAX_BAR_WIDTH = 6  # columns, including its gap


class PageTabs(CanvasWidget[tuple[tuple[str, ...], int]]):
    """Shows page names, given with the selected index. Clicking a tab presses its number key."""

    DEFAULT_CSS = "PageTabs { height: 1; }"

    @override
    def paint_content(self, canvas: Canvas, content: tuple[tuple[str, ...], int]) -> None:
        names, selected_index = content
        margin = min(3, (canvas.width - sum(map(len, names))) // (2 * len(names)))
        x = (canvas.width - sum(len(name) + 2 * margin for name in names)) // 2
        for index, name in enumerate(names):
            left, label = x, name.center(len(name) + 2 * margin)
            color_role, background = (
                (ColorRole.PRINT, ColorRole.GOLD)
                if index == selected_index
                else (ColorRole.CHALK, ColorRole.FELT_LIGHT)
            )
            label = f"▶{label[1:]}" if index == selected_index else label
            x = canvas.write_text(x, 0, label, color_role, background, bold=index == selected_index)
            canvas.add_hotspot(Region(left, 0, x - left, 1), partial(KeyClicked, str(index + 1)))


class KeyFigures(CanvasWidget[tuple[tuple[str, str], ...]]):
    """Shows the main statistics as numbers in tiles, each with its label."""

    @override
    def paint_content(self, canvas: Canvas, content: tuple[tuple[str, str], ...]) -> None:
        rows, width = (
            [build_answer_tiles(figure, "") for _, figure in content],
            canvas.width // len(content),
        )
        sizes = (choose_tile_size(tiles, width * 3 // 4, canvas.height - 1) for tiles in rows)
        size = min(sizes, key=lambda size: (size.height, size.width))
        top = (canvas.height - size.height) // 2
        for index, ((label, _), tiles) in enumerate(zip(content, rows, strict=True)):
            area = Region(index * width, top, width, size.height)
            draw_tile_row(
                canvas, area.x + (width - measure_tile_row(tiles, size) + 1) // 2, top, tiles, size
            )
            canvas.write_centered(area.bottom, label, ColorRole.GOLD, within=area, bold=True)


class TrendCharts(CanvasWidget[tuple[TrendSeries, ...]]):
    """Shows a bar chart for each series, with as many of its latest values as fit."""

    @override
    def paint_content(self, canvas: Canvas, content: tuple[TrendSeries, ...]) -> None:
        height = canvas.height // len(content)
        for index, trend in enumerate(content):
            _draw_trend_chart(canvas, Region(0, index * height, canvas.width, height), trend)


def _draw_trend_chart(canvas: Canvas, area: Region, trend: TrendSeries) -> None:
    """Draw a bordered bar chart of the latest values of `trend` in `area`."""
    canvas.draw_border(area, ColorRole.GHOST)
    canvas.write_text(area.x + 2, area.y, f" {trend.title} ", ColorRole.GOLD, bold=True)
    plot = area.shrink((1, 1, 1, 8))
    points = trend.points[-max(1, plot.width // 2) :]
    axis_max = max(trend.axis_max, *(value for _, value in points)) or 1
    canvas.write_right_aligned(plot.x - 1, plot.bottom - 1, "0", ColorRole.FAINT)
    canvas.write_right_aligned(
        plot.x - 1, plot.y, trend.value_format.format(axis_max), ColorRole.FAINT
    )
    step = max(2, min(_MAX_BAR_WIDTH, plot.width // len(points)))
    for index, (_, value) in enumerate(points):
        eighths = max(1, round(8 * plot.height * value / axis_max))
        color_role = ColorRole.GOLD if index == len(points) - 1 else ColorRole.SKY
        for row_from_bottom in range(plot.height):
            glyph = _BAR_GLYPHS[max(0, min(8, eighths - 8 * row_from_bottom))]
            canvas.write_text(
                plot.x + index * step,
                plot.bottom - 1 - row_from_bottom,
                glyph * (step - 1),
                color_role,
            )
    latest = f" latest {trend.value_format.format(points[-1][1])} "
    if len(trend.title) + len(latest) + 6 <= area.width:
        canvas.write_right_aligned(area.right - 2, area.y, latest, ColorRole.GOLD)
    canvas.write_text(
        plot.x - 1, area.bottom - 1, f" since {format_day(points[0][0])} ", ColorRole.FAINT
    )


class HallOfFame(VirtualList[TopAnswer]):
    ROW_HEIGHT = 3

    def __init__(self) -> None:
        super().__init__("Hall of fame")

    @override
    def paint_row(self, canvas: Canvas, area: Region, row: TopAnswer, is_selected: bool) -> None:
        # Only the selected row may use the gap below it, for a long prompt.
        area = area if is_selected else area.shrink((0, 0, 1, 0))
        draw_winning_answer(
            canvas, area, row.winning_answer, f"+{row.winning_answer.points}", ColorRole.GOLD
        )


@dataclass(frozen=True)
class EmptyPageModel:
    character: str
    text: str


class EmptyPage(CanvasWidget[EmptyPageModel]):
    """Shows a character who invites the user to play. A click presses Enter."""

    DEFAULT_CSS = "EmptyPage { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: EmptyPageModel) -> None:
        lines = wrap_balanced(f"“{content.text}”", min(canvas.width - 2, 50), canvas.height)
        size = find_largest_portrait_size(canvas.width, canvas.height - len(lines) - 1)
        portrait_height = size.height + 1 if size else 0
        top = (canvas.height - portrait_height - len(lines)) // 2
        if size:
            name, left = content.character, (canvas.width - size.width) // 2
            draw_portrait(canvas, left, top, name, get_character_color(name), Mood.DELIGHTED, size)
        for y, line in enumerate(lines, start=top + portrait_height):
            canvas.write_centered(y, line, bold=True)
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
