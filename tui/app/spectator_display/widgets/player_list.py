"""A multi-column list of player names with scores or win counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.geometry import Region, Size

from tui.app.base.drawing import font
from tui.app.base.drawing.canvas import Canvas
from tui.app.spectator_display.widgets.text_layout import (
    PLAIN,
    SMALL,
    Typeface,
    get_supported_typefaces,
    layout_text,
    split_bot_suffix,
)
from tui.terminal.color_roles import ColorRole

_MAX_COLUMNS = 4
_MIN_ENTRY_WIDTH = 13  # columns for a name and its score


@dataclass(frozen=True)
class PlayerEntry:
    name: str
    color_role: ColorRole
    score_text: str = ""
    is_highlighted: bool = False


def draw_player_list(
    canvas: Canvas,
    area: Region,
    entries: Sequence[PlayerEntry],
    max_typeface: Typeface = SMALL,
    center_vertically: bool = True,
) -> None:
    """Draw `entries` in columns in `area`, in the largest typeface up to `max_typeface` that fits.

    Trailing entries are omitted if even plain text does not fit.
    """
    if not entries or not area:
        return
    if layout := _find_list_layout(canvas, area.size, entries, max_typeface):
        typeface, entries_per_column = layout
    else:
        entries = entries[: max(1, area.width // _MIN_ENTRY_WIDTH) * area.height]
        typeface, entries_per_column = PLAIN, _compute_entries_per_column(len(entries), area.height)
    column_count, margin = -(-len(entries) // entries_per_column), _get_margin(typeface)
    width = min(
        area.width // column_count,
        max(_measure_entry_width(entry, typeface) for entry in entries) + 2 * margin,
    )
    height = min(max(1, area.height // entries_per_column), typeface.height + margin)
    left = area.x + (area.width - width * column_count + margin) // 2
    top = area.y + max(0, area.height - height * entries_per_column + 1) // 2 * center_vertically
    entry_height = min(height, typeface.height + (typeface is not PLAIN))
    for index, entry in enumerate(entries):
        x, y = left + index // entries_per_column * width, top + index % entries_per_column * height
        if y < area.bottom:
            _draw_entry(canvas, Region(x, y, width - margin, entry_height), entry, typeface)


def measure_player_list_height(entries: Sequence[PlayerEntry], width: int) -> int:
    """Return the minimum number of rows that show all `entries` as plain text in `width`
    columns.
    """
    entry_width = max((_measure_entry_width(entry, PLAIN) for entry in entries), default=1)
    return -(-len(entries) // max(1, min(_MAX_COLUMNS, width // entry_width)))


def _get_margin(typeface: Typeface) -> int:
    """Return the padding around a list entry in `typeface`, in cells."""
    return 1 if typeface is PLAIN else 2


def _measure_entry_width(entry: PlayerEntry, typeface: Typeface) -> int:
    """Return the width of `entry` in `typeface`, including margins.

    A name with characters that the pixel font lacks is measured as plain text.
    """
    text, suffix = split_bot_suffix(entry.name)
    font_text = typeface is not PLAIN and font.to_font_text(text)
    width = (typeface.measure_width(font_text) if font_text else PLAIN.measure_width(text)) + len(
        suffix
    )
    return (
        width
        + (typeface.measure_width(f" {entry.score_text}") + 1 if entry.score_text else 0)
        + 3 * _get_margin(typeface)
    )


def _find_list_layout(
    canvas: Canvas, available_size: Size, entries: Sequence[PlayerEntry], max_typeface: Typeface
) -> tuple[Typeface, int] | None:
    """Return the largest typeface that fits `entries` in `available_size`, and the entries per
    column.

    Returns None if no pixel font fits. The widest quarter of the entries may be ignored, so that a
    few long names do not shrink the rest.
    """
    for typeface in get_supported_typefaces(canvas, max_typeface):
        widths = sorted(_measure_entry_width(entry, typeface) for entry in entries)
        for entry_width, spacing in (
            (widths[-1], 1),
            (widths[-1], 0),
            (widths[len(entries) * 3 // 4], 0),
        ):
            entries_per_column = -(
                -len(entries) // max(1, min(_MAX_COLUMNS, available_size.width // entry_width))
            )
            max_per_column = available_size.height // (typeface.line_height + spacing)
            if entry_width <= available_size.width and entries_per_column <= max_per_column:
                return typeface, entries_per_column if entry_width < widths[
                    -1
                ] else _compute_entries_per_column(len(entries), max_per_column)
    return None


def _compute_entries_per_column(count: int, max_per_column: int) -> int:
    """Return the column length that divides `count` entries evenly among the fewest columns.

    It exceeds `max_per_column` only if more than `_MAX_COLUMNS` columns would be needed.
    """
    return -(-count // min(_MAX_COLUMNS, -(-count // max_per_column)))


def _draw_entry(canvas: Canvas, area: Region, entry: PlayerEntry, typeface: Typeface) -> None:
    """Draw `entry`'s name and right-aligned score in `area`, on gold if it is highlighted."""
    if entry.is_highlighted:
        canvas.fill_area(area, ColorRole.GOLD)
    inside, typefaces = (
        area.shrink((0, _get_margin(typeface), 0, _get_margin(typeface))),
        get_supported_typefaces(canvas, typeface),
    )
    score_layout = layout_text(entry.score_text, inside.size, typefaces)
    name_area, score_area = inside.split_vertical(max(0, inside.width - score_layout.width))
    score_layout.draw_in_area(
        canvas, score_area, ColorRole.PRINT if entry.is_highlighted else ColorRole.CHALK
    )
    text, suffix = (entry.name, "") if typeface is PLAIN else split_bot_suffix(entry.name)
    color_role = ColorRole.PRINT if entry.is_highlighted else entry.color_role
    name_layout = layout_text(
        text,
        Size(name_area.width - bool(entry.score_text) - len(suffix), typeface.height),
        typefaces,
    )
    name_layout.draw_in_area(
        canvas, name_area, color_role, center_horizontally=not entry.score_text
    )
    canvas.write_text(
        name_area.x + name_layout.width, name_area.y + name_area.height // 2, suffix, color_role
    )
