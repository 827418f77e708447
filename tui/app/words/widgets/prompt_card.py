"""The prompt card."""

from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art, font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_balanced, wrap_text
from tui.terminal.color_roles import ColorRole

_MIN_HEIGHT_WITH_FRAME = 12  # rows


def count_prompt_lines(prompt: str, width: int) -> int:
    """Return the minimum number of rows that show all of `prompt` on a card `width` columns
    wide.
    """
    return max(1, len(wrap_text(prompt, width - 2)))


class PromptCard(CanvasWidget[str]):
    """Shows the prompt on a card, or the back of a card if the prompt is empty."""

    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        if not content:
            _paint_card_back(canvas)
            return
        text_area = canvas.area.shrink((1, 2, 1, 2))
        if (
            len(wrap_text(content, text_area.width)) > text_area.height
        ):  # too long: omit the card's edges
            canvas.fill_area(canvas.area, ColorRole.PAPER)
            canvas.write_paragraph(
                canvas.area.shrink((0, 1, 0, 1)), content, ColorRole.PRINT, bold=True
            )
            return
        canvas.draw_card(canvas.area, ColorRole.PAPER)
        if canvas.height >= _MIN_HEIGHT_WITH_FRAME:
            canvas.draw_border(text_area, ColorRole.SNOUT)
            if _try_paint_pixel_prompt(canvas, text_area, content):
                return
            text_area = text_area.shrink((1, 4, 1, 4))
        lines = wrap_balanced(content, text_area.width, text_area.height)
        for y, line in enumerate(lines, start=text_area.y + (text_area.height - len(lines)) // 2):
            canvas.write_centered(y, line, ColorRole.PRINT, bold=True)


def _paint_card_back(canvas: Canvas) -> None:
    canvas.draw_card(canvas.area, ColorRole.SNOUT)
    if canvas.height < len(art.SKUNK) // 2 + 2:
        canvas.write_centered((canvas.height - 1) // 2, " STINKER ", ColorRole.PAPER, bold=True)
        return
    skunk = art.scale_pixels(art.SKUNK, max(1, min((canvas.height - 2) // 5, canvas.width // 28)))
    left, top = (canvas.width - len(skunk[0])) // 2, (canvas.height - len(skunk) // 2) // 2
    canvas.draw_pixels(left, top, skunk)


def _try_paint_pixel_prompt(canvas: Canvas, frame: Region, prompt: str) -> bool:
    """Draw `prompt` inside `frame` in the largest pixel font that fits, and return whether one did.

    The prompt is repeated as plain text on the frame's top edge.
    """
    font_text, area = font.to_font_text(prompt), frame.shrink((1, 2, 1, 2))
    if not font_text or cell_len(prompt) > area.width - 2:
        return False
    for font_size in font.get_supported_sizes(canvas):
        lines, line_height = (
            _wrap_pixel_text(font_text, area.width, font_size),
            font.measure_height(font_size),
        )
        # Lines need at least a pixel between them, and are more legible with a whole row.
        line_strides = [
            stride
            for stride in (line_height + 1, font_size // 2 + 1)
            if stride * (len(lines) - 1) + line_height <= area.height
        ]
        if line_strides and all(
            font.measure_width(line, font_size) <= area.width for line in lines
        ):
            top = area.y + (area.height - line_strides[0] * (len(lines) - 1) - line_height + 1) // 2
            for index, line in enumerate(lines):
                left = area.x + (area.width - font.measure_width(line, font_size)) // 2
                font.draw_text(
                    canvas, left, top + index * line_strides[0], line, ColorRole.PRINT, font_size
                )
            canvas.write_centered(frame.y, f" {prompt} ", ColorRole.RED_PRINT, bold=True)
            return True
    return False


def _wrap_pixel_text(text: str, width: int, font_size: int) -> list[str]:
    """Word-wrap `text` into lines of at most `width` columns in the pixel font of `font_size`."""
    lines: list[str] = []
    for word in text.split():
        if lines and font.measure_width(f"{lines[-1]} {word}", font_size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
