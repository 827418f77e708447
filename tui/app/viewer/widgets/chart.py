"""The chart of each player's standing through the game: a row of bars each, above the timeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import override

from textual.geometry import Region

from replays.timeline import KeyMoment
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.viewer.widgets.seats import SeatSelected
from tui.app.viewer.widgets.timeline import MOMENT_MARKERS, Track, add_seek_hotspots
from tui.terminal.color_roles import ColorRole, get_seat_color

_BAR_GLYPHS = " ▁▂▃▄▅▆▇█"


@dataclass(frozen=True, eq=False)
class ChartData:
    title: str
    names: Sequence[str]
    series: Sequence[Sequence[float]] = ()  # by seat, then event; empty until analyzed
    axis_max: float = 1
    value_format: str = ".1%"
    _bars_cache: dict[tuple[Track, int], list[list[str]]] = field(default_factory=dict)

    def get_value(self, seat: int, index: int) -> float:
        """Return `seat`'s value at event `index`, or its last value if `index` is past the end.

        A followed game can briefly be ahead of its chart.
        """
        return self.series[seat][min(index, len(self.series[seat]) - 1)]

    def get_bar_lines(self, track: Track, bar_height: int) -> list[list[str]]:
        """Return each seat's bars as `bar_height` lines of text, top first.

        The result is cached, because it is the same at every event.
        """
        if (track, bar_height) not in self._bars_cache:
            self._bars_cache.clear()
            self._bars_cache[track, bar_height] = [
                self._render_seat_bars(s, track, bar_height) for s in range(len(self.series))
            ]
        return self._bars_cache[track, bar_height]

    def _render_seat_bars(self, seat: int, track: Track, bar_height: int) -> list[str]:
        """Return `seat`'s bars, one per column of `track`, as `bar_height` lines of text, top
        first.
        """
        values = (self.get_value(seat, track.get_event_index(x)) for x in track.columns)
        heights = [
            max(value > 0, round(8 * bar_height * value / self.axis_max)) for value in values
        ]
        return [
            "".join(_BAR_GLYPHS[max(0, min(height - 8 * row, 8))] for height in heights)
            for row in reversed(range(bar_height))
        ]


@dataclass(frozen=True)
class ChartModel:
    data: ChartData
    index: int
    last_index: int
    seat: int  # the one under review
    moments: Sequence[KeyMoment] = ()  # to mark above the bars


class Chart(CanvasWidget[ChartModel]):
    @override
    def paint_content(self, canvas: Canvas, content: ChartModel) -> None:
        chart_data, track = content.data, Track.from_width(canvas.width, content.last_index)
        left, right, playhead_x = (
            track.columns.start,
            track.columns.stop,
            track.get_column(content.index),
        )
        canvas.write_text(1, 0, chart_data.title, ColorRole.GOLD, bold=True)
        if not chart_data.series:
            return
        bar_height = max(1, (canvas.height - 1) // len(chart_data.names))
        canvas.fill_area(
            Region(left, 1, right - left, bar_height * len(chart_data.names)), ColorRole.BAR
        )
        for seat, lines in enumerate(chart_data.get_bar_lines(track, bar_height)):
            top, color_role = 1 + seat * bar_height, get_seat_color(seat)
            for y, line in enumerate(lines, start=top):
                canvas.write_text(left, y, line, color_role)
                canvas.write_text(
                    playhead_x, y, line[playhead_x - left], ColorRole.CHALK, ColorRole.GHOST
                )
            y = top + bar_height - 1
            canvas.write_text(1, y, "▶" if seat == content.seat else "", ColorRole.GOLD)
            canvas.write_text(
                3, y, truncate_text(chart_data.names[seat], left - 4), color_role, bold=True
            )
            value = format(chart_data.get_value(seat, content.index), chart_data.value_format)
            canvas.write_right_aligned(right + 8, y, value, color_role, bold=True)
            canvas.add_hotspot(Region(0, top, left, bar_height), partial(SeatSelected, seat))

        moments_by_column = track.map_moments_to_columns(content.moments)
        canvas.write_text(playhead_x, 0, "▼", ColorRole.GOLD)
        for x, moment in moments_by_column.items():
            canvas.write_text(x, 0, *MOMENT_MARKERS[moment.kind], bold=True)
        add_seek_hotspots(canvas, track, moments_by_column)
