"""The list of a replay's events as sentences, with the current event highlighted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region, Size
from textual.message import Message

from replays.timeline import KeyMomentKind
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.base.scrolling import WheelScrollable, clamp_first_index, find_first_fitting_index
from tui.app.base.severity_colors import get_message_color
from tui.app.viewer.widgets.timeline import MOMENT_MARKERS, EventSelected
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import ColorRole

_TEXT_LEFT = 6  # after the border, the pointer, and a chapter number or marker
_NOTE_INDENT = 2
_EVENTS_PER_WHEEL_STEP = 2


@dataclass(frozen=True)
class EventListItem:
    text: str
    actor: StatusMessage | None  # the name that starts the text, in its seat's color
    chapter: int | None  # the number of the turn or round that this event starts
    kind: KeyMomentKind | None
    notes: tuple[StatusMessage, ...]
    is_minor: bool


@dataclass(frozen=True)
class EventListModel:
    get_item: Callable[[int], EventListItem]  # lazy, so that only visible events are formatted
    last_index: int
    index: int
    scrolled_to: int | None = None  # the first visible index, if the user has scrolled

    def wrap_item(self, index: int, size: Size) -> list[tuple[int, str, ColorRole | None]]:
        """Return event `index` and its notes wrapped to `size`, as (indent, text, color) lines.

        The color is None for the event's own lines.
        """
        item, width = self.get_item(index), size.width - _TEXT_LEFT - 2
        lines: list[tuple[int, str, ColorRole | None]] = [
            (0, x, None) for x in wrap_text(item.text, width, 8)
        ]
        for note in item.notes:
            lines += [
                (_NOTE_INDENT, x, get_message_color(note))
                for x in wrap_text(note.text, width - _NOTE_INDENT, 8)
            ]
        return lines

    def get_top_index(self, size: Size, event_delta: int = 0) -> int:
        """Return the index of the first visible event after scrolling by `event_delta`.

        Unless the user has scrolled, it depends only on the current event, not on the navigation
        history.
        """

        def get_item_height(index: int) -> int:
            return len(self.wrap_item(index, size))

        row_count, top = size.height - 2, self.scrolled_to
        if top is None:
            upper_height = (row_count + get_item_height(self.index)) // 2
            top = find_first_fitting_index(self.index, upper_height, get_item_height)
        return clamp_first_index(top + event_delta, self.last_index + 1, row_count, get_item_height)


class EventList(CanvasWidget[EventListModel], WheelScrollable):
    @dataclass
    class Scrolled(Message):
        event_delta: int

    @property
    def page_size(self) -> int:
        """The number of events to scroll per page, allowing for many taking two lines."""
        return max(1, (self.size.height - 2) // 3)

    def find_top_index(self, event_delta: int) -> int | None:
        """Return the first visible index after scrolling by `event_delta`, or None if the list is
        hidden.
        """
        return self.content.get_top_index(self.size, event_delta) if self.content else None

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        self.post_message(self.Scrolled(step_count * _EVENTS_PER_WHEEL_STEP))

    @override
    def paint_content(self, canvas: Canvas, content: EventListModel) -> None:
        size, bottom = canvas.area.size, canvas.height - 1
        top = index = content.get_top_index(size)
        y = 1
        while index <= content.last_index and y < bottom:
            lines = content.wrap_item(index, size)
            area = Region(1, y, canvas.width - 2, min(len(lines), bottom - y))
            _draw_item(canvas, area, content.get_item(index), lines, index - content.index)
            canvas.add_hotspot(area, partial(EventSelected, index))
            y, index = y + len(lines), index + 1

        canvas.draw_border(canvas.area, ColorRole.GHOST)
        canvas.write_border_title("Events")
        if top:
            self._draw_scroll_link(
                canvas, 0, " ▲ more " if self.is_touch else " ▲ pgup ", -self.page_size
            )
        if index <= content.last_index or y > bottom:
            self._draw_scroll_link(
                canvas, bottom, " ▼ more " if self.is_touch else " ▼ pgdn ", self.page_size
            )

    def _draw_scroll_link(self, canvas: Canvas, y: int, text: str, event_delta: int) -> None:
        """Write `text` at the right of row `y`, as a hotspot that scrolls by `event_delta`."""
        left = canvas.write_right_aligned(canvas.width - 2, y, text, ColorRole.FAINT)
        canvas.add_hotspot(Region(left, y, len(text), 1), partial(self.Scrolled, event_delta))


def _draw_item(
    canvas: Canvas,
    area: Region,
    item: EventListItem,
    lines: list[tuple[int, str, ColorRole | None]],
    event_offset: int,
) -> None:
    """Draw `item`'s wrapped `lines` in `area`, with its chapter number or marker.

    `event_offset` is its index minus the current event's: 0 is highlighted, and later ones are
    dimmed.
    """
    if event_offset == 0:
        canvas.fill_area(area, ColorRole.FELT_LIGHT)
        canvas.write_text(1, area.y, "▶", ColorRole.GOLD)
    if item.chapter:
        canvas.write_right_aligned(
            _TEXT_LEFT - 1, area.y, str(item.chapter), ColorRole.GOLD, bold=True
        )
    elif item.kind:
        canvas.write_text(_TEXT_LEFT - 2, area.y, *MOMENT_MARKERS[item.kind], bold=True)
    text_color = (
        ColorRole.FAINT if event_offset > 0 or (item.is_minor and event_offset) else ColorRole.CHALK
    )
    for y, (indent, text, color_role) in zip(area.line_range, lines, strict=False):
        canvas.write_text(
            _TEXT_LEFT + indent,
            y,
            text,
            color_role or text_color,
            bold=event_offset == 0 and not color_role,
        )
    if item.actor and lines and lines[0][1].startswith(item.actor.text):
        canvas.write_text(
            _TEXT_LEFT,
            area.y,
            item.actor.text,
            get_message_color(item.actor),
            bold=event_offset == 0,
        )
