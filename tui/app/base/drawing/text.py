"""Truncating and wrapping text to a width in terminal cells, and formatting times."""

from contextlib import suppress
from datetime import datetime

from rich.cells import cell_len, chop_cells, set_cell_size


def truncate_text(text: str, width: int) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `width` cells."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def wrap_text(text: str, width: int, max_lines: int | None = None) -> list[str]:
    """Word-wrap `text` to lines of at most `width` cells.

    If that exceeds `max_lines`, the last line holds the remainder, truncated with an ellipsis.
    """
    lines: list[str] = []
    for word in text.split():
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, max(width, 2))
    if max_lines is not None and len(lines) > max_lines:
        return (
            [*lines[: max_lines - 1], truncate_text(" ".join(lines[max_lines - 1 :]), width)]
            if max_lines > 0
            else []
        )
    return lines


def wrap_balanced(text: str, width: int, max_lines: int) -> list[str]:
    """Word-wrap `text` at the narrowest width that needs no more lines than `width` does.

    This evens out the lines, so that centered text does not end in a lone word.
    """
    lines = wrap_text(text, width, max_lines)
    longest_word_width = max(map(cell_len, text.split()), default=0)
    while width > longest_word_width and len(
        narrower_lines := wrap_text(text, width := width - 1)
    ) == len(lines):
        lines = narrower_lines
    return lines


def format_duration(milliseconds: int) -> str:
    """Format `milliseconds` as minutes and seconds, such as "1:05"."""
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"


def format_date(timestamp: datetime, with_time: bool = False) -> str:
    """Format `timestamp` in the local time zone as "3 Mar 2025", plus " 14:05" if `with_time`."""
    with suppress(OverflowError, ValueError, OSError):  # years that the platform cannot convert
        timestamp = timestamp.astimezone()
    return f"{timestamp.day} {timestamp:%b %Y}" + (f" {timestamp:%H:%M}" if with_time else "")
