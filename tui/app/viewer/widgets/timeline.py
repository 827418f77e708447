"""The timeline: the position in a replay, its key moments and the playback controls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import override

from textual import events
from textual.geometry import Region
from textual.message import Message

from replays.timeline import KeyMoment, KeyMomentKind
from tui.app.base.bars import KeyClicked
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.severity_colors import SEVERITY_COLORS
from tui.controllers.status_message import Severity
from tui.terminal.color_roles import ColorRole

_SYMBOLS_AND_SEVERITIES = {
    KeyMomentKind.BLUNDER: ("X", Severity.WARNING),
    KeyMomentKind.MISTAKE: ("?", Severity.WARNING),
    KeyMomentKind.BEST_ANSWER: ("★", Severity.IMPORTANT),
    KeyMomentKind.BIG_LAUGH: ("!", Severity.SUCCESS),
    KeyMomentKind.BIG_MUD: ("~", Severity.MUD),
    KeyMomentKind.NEW_LEADER: ("▲", Severity.INFO),
}
MOMENT_SEVERITIES = {kind: severity for kind, (_, severity) in _SYMBOLS_AND_SEVERITIES.items()}
MOMENT_MARKERS = {
    kind: (symbol, SEVERITY_COLORS[severity])
    for kind, (symbol, severity) in _SYMBOLS_AND_SEVERITIES.items()
}

_BUTTONS_WIDTH = 14
_SPEED_WIDTH = 10
_TICK_SPACING = 3  # minimum columns per chapter, or ticks would hide the line


@dataclass
class EventSelected(Message):
    index: int


@dataclass(frozen=True)
class Track:
    """The mapping of a replay's events to columns.

    The chart uses the same one, so that they align.
    """

    last_index: int
    columns: range

    @classmethod
    def from_width(cls, width: int, last_index: int) -> Track:
        """Return the track that fits between the controls of a timeline `width` cells wide."""
        right = (
            width
            - _SPEED_WIDTH
            - (len(f" {last_index}/{last_index} ") if width >= STANDARD_SIZE.width else 0)
        )
        return cls(last_index, range(_BUTTONS_WIDTH, max(right, _BUTTONS_WIDTH + 2)))

    def get_column(self, index: int) -> int:
        """Return the x coordinate of event `index`."""
        return self.columns[round((len(self.columns) - 1) * index / max(1, self.last_index))]

    def get_event_index(self, column: int) -> int:
        """Return the index of the event nearest to `column`."""
        index = round(self.last_index * (column - self.columns.start) / (len(self.columns) - 1))
        return max(0, min(index, self.last_index))

    def map_moments_to_columns(self, moments: Sequence[KeyMoment]) -> dict[int, KeyMoment]:
        """Return `moments` by column, keeping the most significant where several share one."""
        least_first = sorted(moments, key=lambda moment: -moment.kind.value)
        return {self.get_column(moment.index): moment for moment in least_first}


@dataclass(frozen=True)
class TimelineModel:
    index: int
    last_index: int
    chapters: Sequence[int]
    moments: Sequence[KeyMoment]
    is_playing: bool
    speed: float


class Timeline(CanvasWidget[TimelineModel]):
    DEFAULT_CSS = "Timeline { height: 1; }"

    @override
    def paint_content(self, canvas: Canvas, content: TimelineModel) -> None:
        play = "▌▌" if content.is_playing else "▶ "
        x = 1
        for label, key in (("« ", "up"), ("‹ ", "left"), (f" {play} ", "space"), (" ›", "right")):
            x = _draw_button(canvas, x, label, key)
        _draw_button(canvas, x, " »", "down")
        _draw_track(canvas, content)

        left = canvas.width - _SPEED_WIDTH
        if canvas.width >= STANDARD_SIZE.width:
            canvas.write_right_aligned(
                left, 0, f"{content.index}/{content.last_index}", ColorRole.FAINT
            )
        x = _draw_button(canvas, left, " - ", "minus")
        x = canvas.write_text(x, 0, f"{content.speed:g}×".center(4), bold=True)
        _draw_button(canvas, x, " + ", "plus")

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Seek to the event under the pointer while it is dragged along the track."""
        if event.button == 1 and self.content:
            track = Track.from_width(self.size.width, self.content.last_index)
            if event.x in track.columns:
                self.post_message(EventSelected(track.get_event_index(event.x)))


def _draw_button(canvas: Canvas, x: int, label: str, key: str) -> int:
    """Write `label` at `x` as a hotspot for `key`, and return the column after it."""
    right = canvas.write_text(x, 0, label, ColorRole.GOLD, bold=True)
    canvas.add_hotspot(Region(x, 0, right - x, 1), partial(KeyClicked, key))
    return right


def _draw_track(canvas: Canvas, model: TimelineModel) -> None:
    """Draw the progress line with its chapter ticks, key moment markers and playhead."""
    track = Track.from_width(canvas.width, model.last_index)
    start, playhead_x = track.columns.start, track.get_column(model.index)
    canvas.write_text(start, 0, "━" * (playhead_x - start), ColorRole.GOLD)
    canvas.write_text(playhead_x, 0, "─" * (track.columns.stop - playhead_x), ColorRole.GHOST)
    if len(model.chapters) * _TICK_SPACING <= len(track.columns):
        for x in map(track.get_column, model.chapters):
            canvas.write_text(
                x, 0, *(("┿", ColorRole.GOLD) if x < playhead_x else ("┼", ColorRole.GHOST))
            )

    moments_by_column = track.map_moments_to_columns(model.moments)
    for x, moment in moments_by_column.items():
        canvas.write_text(x, 0, *MOMENT_MARKERS[moment.kind], bold=True)
    if current_moments := track.map_moments_to_columns(
        [m for m in model.moments if m.index == model.index]
    ):
        canvas.write_text(
            playhead_x,
            0,
            MOMENT_MARKERS[current_moments[playhead_x].kind][0],
            ColorRole.PRINT,
            ColorRole.GOLD,
            bold=True,
        )
    else:
        canvas.write_text(playhead_x, 0, "●", ColorRole.GOLD, bold=True)
    add_seek_hotspots(canvas, track, moments_by_column)


def add_seek_hotspots(
    canvas: Canvas, track: Track, moments_by_column: dict[int, KeyMoment]
) -> None:
    """Make each column of `track` a hotspot that selects its key moment or nearest event."""
    for x in track.columns:
        is_inside = track.columns.start < x < track.columns.stop - 1
        index = (
            moments_by_column[x].index
            if x in moments_by_column and is_inside
            else track.get_event_index(x)
        )
        canvas.add_hotspot(Region(x, 0, 1, canvas.height), partial(EventSelected, index))
