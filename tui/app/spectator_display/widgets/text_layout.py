"""Text layout in the largest pixel font that fits an area, falling back to plain terminal text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, Size

from tui.app.base.drawing import art, font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_balanced
from tui.app.spectator_display.widgets import narrow_font
from tui.controllers.words.names import BOT_SUFFIX
from tui.terminal.color_roles import ColorRole


class Typeface(NamedTuple):
    """A font size and width. Larger typefaces compare greater."""

    font_size: int  # in pixels; 0 for plain terminal text
    is_wide: bool = True

    @property
    def height(self) -> int:
        return max(1, font.measure_height(self.font_size))

    @property
    def line_height(self) -> int:
        """The rows from the top of one line to the top of the next."""
        return self.height + (self.font_size > 5)

    def measure_width(self, text: str) -> int:
        """Return the width of `text` in this typeface, in columns."""
        if not self.font_size:
            return cell_len(text)
        if self.is_wide:
            return font.measure_width(text, self.font_size)
        return narrow_font.measure_width(text) * self.font_size // 5


PLAIN = Typeface(0)
NARROW, SMALL, MEDIUM, LARGEST = Typeface(5, is_wide=False), Typeface(5), Typeface(10), Typeface(15)
_TYPEFACES = (LARGEST, MEDIUM, Typeface(10, is_wide=False), Typeface(8), SMALL, NARROW)


def get_supported_typefaces(
    canvas: Canvas, max_typeface: Typeface = LARGEST
) -> tuple[Typeface, ...]:
    """Return the pixel typefaces up to `max_typeface` that `canvas` can display, largest first."""
    return tuple(
        f
        for f in _TYPEFACES
        if f <= max_typeface and f.font_size in font.get_supported_sizes(canvas)
    )


class TextLayout(NamedTuple):
    """Text that has been wrapped into lines for one typeface."""

    typeface: Typeface
    lines: tuple[str, ...]

    @property
    def height(self) -> int:
        return (
            self.typeface.line_height * (len(self.lines) - 1) + self.typeface.height
            if self.lines
            else 0
        )

    @property
    def width(self) -> int:
        return max(map(self.typeface.measure_width, self.lines), default=0)

    def draw_in_area(
        self,
        canvas: Canvas,
        area: Region,
        color_role: ColorRole,
        *,
        center_horizontally: bool = True,
    ) -> None:
        """Draw the lines vertically centered in `area`, which must have a uniform background."""
        y = area.y + (area.height - self.height + 1) // 2
        for line in self.lines:
            width = self.typeface.measure_width(line)
            x = area.x + (area.width - width) // 2 * center_horizontally
            if self.typeface is PLAIN:
                canvas.write_text(x, y, line, color_role, bold=True)
            else:
                canvas.draw_cached(
                    x,
                    y,
                    width,
                    self.typeface.height,
                    _draw_pixel_line,
                    line,
                    self.typeface,
                    color_role,
                )
            y += self.typeface.line_height


@lru_cache(maxsize=512)
def layout_text(text: str, available_size: Size, typefaces: Sequence[Typeface]) -> TextLayout:
    """Wrap `text` in the first of `typefaces` that fits it in `available_size`.

    Falls back to plain text, truncated if necessary.
    """
    if font_text := font.to_font_text(text):
        for typeface in typefaces:
            layout = TextLayout(typeface, _wrap_words(font_text, typeface, available_size.width))
            if layout.height <= available_size.height and layout.width <= available_size.width:
                return _wrap_balanced(layout, font_text)
    if text and available_size.height == 1:
        return TextLayout(PLAIN, (truncate_text(text, available_size.width),))
    return TextLayout(
        PLAIN, tuple(wrap_balanced(text, available_size.width, available_size.height))
    )


def draw_large_text(
    canvas: Canvas, area: Region, text: str, color_role: ColorRole, max_typeface: Typeface = LARGEST
) -> None:
    """Draw `text` centered in `area`, in the largest typeface up to `max_typeface` that fits."""
    layout_text(text, area.size, get_supported_typefaces(canvas, max_typeface)).draw_in_area(
        canvas, area, color_role
    )


def split_bot_suffix(name: str) -> tuple[str, str]:
    """Split `name` into its base and its bot suffix, which is "" for a human.

    The suffix is drawn as plain text, so that the base can be larger.
    """
    return (name.removesuffix(BOT_SUFFIX), BOT_SUFFIX) if name.endswith(BOT_SUFFIX) else (name, "")


def _wrap_words(text: str, typeface: Typeface, width: int) -> tuple[str, ...]:
    """Word-wrap `text` into lines of at most `width` columns in `typeface`.

    Words are never split.
    """
    lines: list[str] = []
    for word in text.split():
        if lines and typeface.measure_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)


def _wrap_balanced(layout: TextLayout, text: str) -> TextLayout:
    """Re-wrap `text` as narrowly as possible without adding lines to `layout`, to avoid
    lone words.
    """
    while True:
        narrower = TextLayout(layout.typeface, _wrap_words(text, layout.typeface, layout.width - 1))
        if len(narrower.lines) > len(layout.lines) or narrower.width >= layout.width:
            return layout
        layout = narrower


def _draw_pixel_line(
    canvas: Canvas, x: int, y: int, line: str, typeface: Typeface, color_role: ColorRole
) -> None:
    """Draw the text `line` at (`x`, `y`) in the wide or narrow pixel font of `typeface`."""
    if typeface.is_wide:
        font.draw_text(canvas, x, y, line, color_role, typeface.font_size)
    else:
        canvas.draw_pixels(
            x,
            y,
            art.scale_pixels(narrow_font.render_text(line, color_role), typeface.font_size // 5),
            is_text=True,
        )
