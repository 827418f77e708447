"""The tutorial tip: drawn over the board, or in its own rows on a small screen."""

from typing import Any, override

from textual.geometry import Region

from tui.app.base.canvas_widget import AutoHeightCanvasWidget, CanvasWidget, Sprite
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_balanced, wrap_text
from tui.terminal.color_roles import ColorRole

_LABEL = " Tip "


class TipWidget(AutoHeightCanvasWidget[str]):
    BACKGROUND = ColorRole.TURNED_TILE
    DEFAULT_CSS = "TipWidget { height: auto; }"

    _overlay_sprites: tuple[Sprite, ...] = ()
    _covered_widgets: tuple[CanvasWidget[Any], ...] = ()

    def show_as_overlay(self, text: str, area: Region) -> None:
        """Draw `text` over the widgets in the screen region `area`. Empty `text` removes the tip.

        Those widgets must have no other sprites.
        """
        self.set_content(None)
        self._set_overlay_sprites((Sprite(area, _draw_tip, text),) if text and area else ())

    def show_inline(self, text: str) -> None:
        """Show `text` in this widget's own rows instead of as an overlay. Empty `text` hides it."""
        self._set_overlay_sprites(())
        self.set_content(text or None)

    @override
    def measure_height(self, content: str, width: int) -> int:
        return len(wrap_text(f"Tip: {content}", width))

    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        _draw_tip(canvas, canvas.area, content)

    def _set_overlay_sprites(self, sprites: tuple[Sprite, ...]) -> None:
        """Put `sprites` on the widgets that they overlap, and remove the previous overlay."""
        if sprites == self._overlay_sprites:
            return
        widgets = self.screen.walk_children(CanvasWidget) if sprites else []
        covered_widgets = tuple(
            widget
            for widget in widgets
            # The chat panel is in front, on another layer.
            if widget.layer != "air" and widget.region.overlaps(sprites[0].area)
        )
        for widget in {*self._covered_widgets, *covered_widgets}:
            widget.set_content_with_sprites(sprites, widget.content)
        self._overlay_sprites, self._covered_widgets = sprites, covered_widgets


def _draw_tip(canvas: Canvas, area: Region, text: str) -> None:
    """Fill `area` with the tip's background, and write a "Tip" label and the wrapped `text`
    on it.
    """
    canvas.fill_area(area, TipWidget.BACKGROUND)
    if len(wrap_text(text, area.width - len(_LABEL) - 1)) > area.height:
        canvas.draw_ascii_art(
            *area.offset, wrap_text(f"Tip: {text}", area.width)[: area.height], ColorRole.PRINT
        )
        canvas.write_text(*area.offset, "Tip:", ColorRole.PAD, ColorRole.RED_PRINT, bold=True)
        return
    canvas.write_text(*area.offset, _LABEL, ColorRole.PAD, ColorRole.RED_PRINT, bold=True)
    text_area = area.shrink((0, 0, 0, len(_LABEL)))
    for y, line in enumerate(wrap_balanced(text, text_area.width - 1, area.height), start=area.y):
        canvas.write_centered(y, line, ColorRole.PRINT, within=text_area)
