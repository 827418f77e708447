"""The base widget: it paints on a canvas, and sends only the changed cells to the terminal."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast, override

from textual import events
from textual.geometry import NULL_REGION, Offset, Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui.app.base.drawing.canvas import Canvas, Span, SpanContent
from tui.controllers.instructions import get_touch_text
from tui.terminal import internals
from tui.terminal.app import TerminalApp
from tui.terminal.color_roles import ColorRole
from tui.terminal.output_filter import OutputFilter
from tui.terminal.widths import align_ambiguous_text


class Sprite(NamedTuple):
    """A temporary drawing on top of widgets. As a widget, each move would need a layout pass."""

    area: Region
    draw_function: Callable[[Canvas, Region, Any], None]
    content: Hashable

    def translate_by(self, offset: Offset) -> Sprite:
        """Return a copy of this sprite moved by `offset`."""
        return Sprite(self.area.translate(offset), self.draw_function, self.content)

    def draw_on_canvas(self, canvas: Canvas) -> None:
        self.draw_function(canvas, self.area, self.content)


def compute_changed_spans(before: Canvas, after: Canvas) -> tuple[Span, ...]:
    """Return the span of each row in which `after` differs from `before`."""
    return tuple(after.compute_changed_spans(before))


def encode_spans(
    canvas: Canvas, spans: tuple[Span, ...], origin: Offset, output_filter: OutputFilter
) -> str:
    """Return the terminal output that draws `spans` of `canvas`, whose top left is at `origin`."""
    x, y = origin
    rows = [
        f"\x1b[{y + span.y + 1};{x + span.left + 1}H"
        f"{_encode_span_content(canvas.get_span_content(span), output_filter)}"
        for span in spans
    ]
    return align_ambiguous_text("".join(rows) + "\x1b[0m")


@lru_cache(maxsize=2048)  # tiles, digits and pips are identical for all clients
def _encode_span_content(span_content: SpanContent, output_filter: OutputFilter) -> str:
    """Return `span_content` as text with ANSI style codes, adapted by `output_filter`."""
    return output_filter.restyle_output(internals.encode_styled_runs(span_content.to_styled_runs()))


class CanvasWidget[ContentT](Widget):
    """A widget that displays one immutable value. Setting an equal value does nothing.

    CSS positions it, but only the canvas determines its appearance: opacity and tint have no
    effect.
    """

    BACKGROUND = ColorRole.FELT

    _compute_changed_spans = staticmethod(compute_changed_spans)
    _encode_spans = staticmethod(encode_spans)

    def __init__(self, content: ContentT | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.content = content
        self._canvas = Canvas(0, 0)
        self._sprites: tuple[Sprite, ...] = ()
        self._is_ascii = False  # as of the last render
        self._has_no_gutter = False  # as of the last render: no border or padding

    def paint_content(self, canvas: Canvas, content: ContentT) -> None:
        """Draw `content` on a blank `canvas` of the widget's size."""
        raise NotImplementedError

    def set_content(self, content: ContentT | None) -> None:
        """Display `content`, repainting if it changed.

        None hides the widget and frees its space.
        """
        if (self.styles.get_rule("display") == "none") != (content is None):  # `display` is slow
            self.display = content is not None
        if content is not self.content and content != self.content:
            self.content = content
            self._repaint_canvas()

    def set_content_with_sprites(self, sprites: Sequence[Sprite], content: ContentT | None) -> None:
        """Display `content` beneath those `sprites` that overlap this widget.

        Sprite areas are in screen coordinates.
        """
        previous_sprites, area = self._sprites, self.content_region if sprites else NULL_REGION
        self._sprites = tuple(
            s.translate_by(-area.offset) for s in sprites if s.area.overlaps(area)
        )
        if content != self.content:
            self.set_content(content)
        elif self._sprites != previous_sprites:
            self._repaint_canvas()

    def find_hotspot_message(self, offset: Offset) -> Message | None:
        """Return the message of the hotspot at `offset` in the widget's content, or None."""
        return self._canvas.find_hotspot_message(*offset)

    @property
    def is_touch(self) -> bool:
        """Whether the app runs in a browser on a touch screen."""
        page = cast(TerminalApp, self.app).browser_page
        return page is not None and page.is_touch

    def translate_for_touch(self, text: str) -> str:
        """Return `text` as a plain string, in its touch wording on a touch screen."""
        return get_touch_text(text) if self.is_touch else str(text)

    @property
    def cursor_offsets(self) -> tuple[Offset | None, Offset | None]:
        """The offsets of the text caret and of the selected item, for placing the terminal's
        cursor.
        """
        return self._canvas.caret, self._canvas.selection

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        self._has_no_gutter = not any(self.styles.gutter)
        if not self._has_no_gutter:
            return super().render_lines(crop)
        self._ensure_canvas_current()
        return [self._get_row_strip(y).crop(crop.x, crop.right) for y in crop.line_range]

    @override
    def render_line(self, y: int) -> Strip:
        self._ensure_canvas_current()
        return self._get_row_strip(y)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (message := self.find_hotspot_message(offset)):
            event.stop()
            self.post_message(message)

    def _repaint_canvas(self) -> None:
        """Paint a new canvas, and send the changed cells to the terminal directly or by a
        refresh.
        """
        previous_canvas, previous_offsets = self._canvas, self.cursor_offsets
        self._canvas = self._render_canvas()
        if self.content is None or previous_canvas.area != self._canvas.area:
            self.refresh()
            return
        spans, cursor_moved = (
            self._compute_changed_spans(previous_canvas, self._canvas),
            previous_offsets != self.cursor_offsets,
        )
        if (spans or cursor_moved) and not self._try_direct_write(spans, cursor_moved):
            self.refresh(*(Region(left, y, right - left, 1) for y, left, right in spans))

    def _try_direct_write(self, spans: tuple[Span, ...], cursor_moved: bool) -> bool:
        """Write `spans` directly to the terminal, and return whether that was possible.

        It is not if the widget is off screen or has a gutter, or something covers the spans. The
        output is what the compositor would draw a frame later, for a fraction of the work.
        """
        placement = internals.find_widget_geometry(self) if self._has_no_gutter else None
        if placement is None:
            return False
        x, y = origin = placement.region.offset
        covering_regions = [
            region for region in placement.regions_in_front if region.overlaps(placement.region)
        ]
        for row, left, right in spans if covering_regions else ():
            if any(map(Region(x + left, y + row, right - left, 1).overlaps, covering_regions)):
                return False
        app = cast(TerminalApp, self.app)
        output = self._encode_spans(self._canvas, spans, origin, app.output_filter)
        internals.write_directly(app, output, cursor_moved)
        return True

    def _render_canvas(self) -> Canvas:
        """Return a canvas of the widget's size with the current content and sprites drawn on it."""
        canvas = Canvas(*self.size, self.BACKGROUND, self._is_ascii)
        if self.content is not None and canvas.area:
            self.paint_content(canvas, self.content)
            for sprite in self._sprites:
                sprite.draw_on_canvas(canvas)
        return canvas

    def _ensure_canvas_current(self) -> None:
        """Render the canvas again if the widget's size or the ASCII mode has changed."""
        self._is_ascii = cast(TerminalApp, self.app).output_filter.ascii_only
        if self._canvas.area.size != self.size or self._canvas.ascii != self._is_ascii:
            self._canvas = self._render_canvas()

    def _get_row_strip(self, y: int) -> Strip:
        """Return canvas row `y` as a Textual strip; blank if `y` is below the canvas."""
        if y >= self._canvas.height:
            return Strip.blank(self._canvas.width)
        return self._canvas.get_row_strip(y)


class AutoHeightCanvasWidget[ContentT](CanvasWidget[ContentT]):
    """A `CanvasWidget` whose height follows its content when its CSS has `height: auto`."""

    def measure_height(self, content: ContentT, width: int) -> int:
        """Return the number of rows that `content` needs at `width` columns."""
        raise NotImplementedError

    @override
    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return 0 if self.content is None else self.measure_height(self.content, width)

    @override
    def set_content(self, content: ContentT | None) -> None:
        if content is not self.content and content != self.content and self.styles.is_auto_height:
            width = self.size.width or self.app.size.width
            previous_height = (
                0 if self.content is None else self.measure_height(self.content, width)
            )
            if content is None or self.measure_height(content, width) != previous_height:
                self.refresh(layout=True)
        super().set_content(content)
