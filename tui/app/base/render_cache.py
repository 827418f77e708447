"""Widgets whose rendered frames are cached and shared by all clients."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, override

from textual.geometry import Size

from tui.app.base.canvas_widget import CanvasWidget, Sprite, compute_changed_spans, encode_spans
from tui.app.base.drawing.canvas import Canvas

_FRAME_CACHE_SIZE = 512


class CachedCanvasWidget[ContentT: Hashable](CanvasWidget[ContentT]):
    """A `CanvasWidget` that uses a process-wide frame cache.

    `paint_content` is a class method, so that no client's state can leak into another's frame.
    """

    _compute_changed_spans = staticmethod(lru_cache(_FRAME_CACHE_SIZE)(compute_changed_spans))
    _encode_spans = staticmethod(lru_cache(_FRAME_CACHE_SIZE)(encode_spans))

    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: ContentT) -> None:
        raise NotImplementedError

    @override
    def _render_canvas(self) -> Canvas:
        return _render_cached_frame(
            type(self), self.content, self.size, self._is_ascii, self._sprites
        )


@lru_cache(_FRAME_CACHE_SIZE)
def _render_cached_frame(
    widget_class: type[CachedCanvasWidget[Any]],
    content: Hashable,
    size: Size,
    ascii: bool,
    sprites: tuple[Sprite, ...],
) -> Canvas:
    """Return a canvas with `content` painted by `widget_class`, and `sprites` on top.

    The canvas is cached and shared, so callers must not modify it.
    """
    if sprites:
        canvas = _render_cached_frame(widget_class, content, size, ascii, ()).copy()
        for sprite in sprites:
            sprite.draw_on_canvas(canvas)
        return canvas
    canvas = Canvas(*size, widget_class.BACKGROUND, ascii)
    if content is not None and canvas.area:
        widget_class.paint_content(canvas, content)
    return canvas
