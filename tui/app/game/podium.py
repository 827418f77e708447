"""The podium that is shown at the end of both games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas, Pixels
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.terminal.color_roles import ColorRole

_MEDAL_COLORS = {1: ColorRole.GOLD, 2: ColorRole.ASH, 3: ColorRole.MUD_LIGHT}
_STEP_COUNT = 3
_MIN_HEIGHT_WITH_PORTRAITS = 7  # rows
_MIN_STEP_HEIGHT = 2  # rows: one for the name and one for the score

# Widths in columns. List items are for the players who are not on a step.
_MIN_STEP_WIDTH, _DEFAULT_STEP_WIDTH, _MAX_STEP_WIDTH = 12, 14, 22
_MIN_ITEM_WIDTH, _MAX_ITEM_WIDTH = 18, 26

type NameTruncator = Callable[[str, int], str]  # truncates a name to a width


@dataclass(frozen=True)
class PodiumEntry:
    name: str
    rank: int | None  # 1-based, shared in a tie; None if nobody won
    score_text: str
    color_role: ColorRole
    pictures: tuple[Pixels, ...] = ()  # largest first


@dataclass(frozen=True)
class PodiumModel:
    entries: tuple[PodiumEntry, ...]
    title: str = ""  # the border's title; if empty, there is no border
    quote: str = ""  # a player's closing remark, shown if there is space


class Podium(CanvasWidget[PodiumModel]):
    @override
    def paint_content(self, canvas: Canvas, content: PodiumModel) -> None:
        draw_podium(canvas, canvas.area, content)


def compute_ranks(scores: Sequence[int]) -> list[int]:
    """Return the 1-based rank of each of `scores`, highest first. Equal scores share a rank."""
    return [1 + sum(other > score for other in scores) for score in scores]


def draw_podium(
    canvas: Canvas, area: Region, model: PodiumModel, truncate_name: NameTruncator = truncate_text
) -> None:
    """Draw the top three on steps, with any tied players that fit, and list the other players."""
    if model.title:
        canvas.draw_border(area, ColorRole.GOLD, title=model.title)
        area = area.shrink((1, 1, 1, 1))
    quote = wrap_text(model.quote, area.width - 2, 2)
    list_height = (
        0
        if area.width >= _STEP_COUNT * _MIN_STEP_WIDTH + _MIN_ITEM_WIDTH
        else _measure_list_height(model.entries[_STEP_COUNT:], area)
    )
    if quote and area.height - len(quote) - list_height >= _MIN_HEIGHT_WITH_PORTRAITS:
        area, quote_area = area.split_horizontal(area.height - len(quote))
        canvas.write_paragraph(quote_area, model.quote)
    ranked = sorted(model.entries, key=lambda entry: entry.rank or 0)
    medalist_count = sum((entry.rank or 1) in _MEDAL_COLORS for entry in ranked)
    step_count = max(1, min(medalist_count, area.width // _MIN_STEP_WIDTH))
    while (
        step_count > _STEP_COUNT
        and ranked[step_count:]
        and _measure_list_height(ranked[step_count:], area) > area.height // 4
    ):
        step_count -= 1
    step_entries, listed_entries = ranked[:step_count], ranked[step_count:]
    if listed_entries:
        column_count = -(-len(listed_entries) // max(1, area.height))
        spare_width = area.width - step_count * _MIN_STEP_WIDTH
        if spare_width >= column_count * _MIN_ITEM_WIDTH and step_count <= _STEP_COUNT:
            width = min(
                spare_width,
                column_count * _MAX_ITEM_WIDTH,
                max(column_count * _MIN_ITEM_WIDTH, area.width // 4),
            )
            if (margin := (area.width - step_count * _MAX_STEP_WIDTH) // 2 - width) >= 0:
                # Keeps the steps centered.
                area = area.shrink((0, margin, 0, margin + width))
            area, list_area = area.split_vertical(area.width - width)
        else:
            row_count = min(
                _measure_list_height(listed_entries, area), max(0, area.height - _MIN_STEP_HEIGHT)
            )
            area, list_area = area.split_horizontal(area.height - row_count)
        _draw_entry_list(canvas, list_area, listed_entries, truncate_name)
    _draw_steps(canvas, area, step_entries, truncate_name)


def _measure_list_height(listed_entries: Sequence[PodiumEntry], area: Region) -> int:
    """Return the number of rows needed to list `listed_entries` in columns across `area`."""
    return -(-len(listed_entries) // max(1, area.width // _MIN_ITEM_WIDTH))


def _draw_entry_list(
    canvas: Canvas,
    area: Region,
    listed_entries: Sequence[PodiumEntry],
    truncate_name: NameTruncator,
) -> None:
    """Draw each entry's rank, name and score, in as many columns as `area`'s height requires."""
    column_count = -(-len(listed_entries) // max(1, area.height))
    row_count, width = (
        -(-len(listed_entries) // column_count),
        min(area.width // column_count, _MAX_ITEM_WIDTH),
    )
    left, top = (
        area.x + (area.width - width * column_count) // 2,
        area.y + (area.height - row_count + 1) // 2,
    )
    for index, entry in enumerate(listed_entries if area.height else ()):
        column, row = divmod(index, row_count)
        x, y = left + column * width, top + row
        canvas.write_right_aligned(x + 4, y, _format_ordinal(entry.rank), ColorRole.GOLD)
        name = truncate_name(entry.name, width - cell_len(entry.score_text) - 7)
        canvas.write_text(
            canvas.write_text(x + 5, y, name, entry.color_role, bold=True) + 1, y, entry.score_text
        )


def _format_ordinal(rank: int | None) -> str:
    """Return `rank` as "1st", "2nd" and so on, which cannot be mistaken for a score; "" for
    None.
    """
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(rank, f"{rank}th") if rank else ""


def _draw_steps(
    canvas: Canvas, area: Region, step_entries: Sequence[PodiumEntry], truncate_name: NameTruncator
) -> None:
    """Draw a podium step and a picture for each entry, with the winner in the center and
    highest.
    """
    available_width = area.width // len(step_entries)
    pictures = [_choose_picture(entry, available_width, area.height) for entry in step_entries]
    max_picture_height = max(map(_measure_picture_height, pictures))
    max_picture_width = max(len(entry[0]) + 3 if entry else 0 for entry in pictures)
    width = min(
        available_width,
        max(
            _DEFAULT_STEP_WIDTH,
            max_picture_width,
            *(cell_len(entry.name) + 3 for entry in step_entries),
        ),
    )
    max_step_height = min(
        area.height - max_picture_height, _MIN_STEP_HEIGHT + 2 * max(1, max_picture_height // 4)
    )
    bottom = area.bottom - (area.height - max_picture_height - max_step_height) // 2
    # Winner in the center.
    order = [*range(len(step_entries))[1::2][::-1], *range(len(step_entries))[::2]]
    left = area.x + (area.width - width * len(step_entries)) // 2
    for column, index in enumerate(order):
        entry, picture, x = step_entries[index], pictures[index], left + column * width
        ranks_below_first = min(entry.rank or _STEP_COUNT, _STEP_COUNT) - 1
        half_row_count = 2 * max_step_height - ranks_below_first * max(
            0, max_step_height - _MIN_STEP_HEIGHT
        )
        row_count = max(min(_MIN_STEP_HEIGHT, area.height), half_row_count // 2)
        _draw_step(
            canvas, Region(x, bottom - row_count, width - 1, row_count), entry, truncate_name
        )
        if picture:
            canvas.draw_pixels(
                x + max(0, width - 1 - len(picture[0])) // 2,
                bottom - row_count - _measure_picture_height(picture),
                picture,
            )


def _choose_picture(entry: PodiumEntry, width: int, height: int) -> Pixels | None:
    """Return `entry`'s largest picture that fits above a step in `width` by `height` cells, or
    None.

    A picture that leaves space for steps of different heights is preferred.
    """
    fitting = [picture for picture in entry.pictures if len(picture[0]) <= width]
    for step_height in (_MIN_STEP_HEIGHT + 2, _MIN_STEP_HEIGHT):
        if best_picture := next(
            (
                picture
                for picture in fitting
                if _measure_picture_height(picture) + step_height <= height
            ),
            None,
        ):
            return best_picture
    return None


def _measure_picture_height(picture: Pixels | None) -> int:
    """Return the height of `picture` in terminal rows; 0 for None."""
    return -(-len(picture) // 2) if picture else 0


def _draw_step(
    canvas: Canvas, area: Region, entry: PodiumEntry, truncate_name: NameTruncator
) -> None:
    """Fill `area` with the medal color of `entry`, and write its name, score and rank on it."""
    canvas.fill_area(area, _MEDAL_COLORS.get(entry.rank or 0, ColorRole.PAD))
    rank_label = "★ 1st ★" if entry.rank == 1 else _format_ordinal(entry.rank)
    name = truncate_name(entry.name, area.width)
    lines = [line for line in (name, entry.score_text, rank_label) if line]
    if area.height < len(lines):
        lines = [name, f"{rank_label.strip('★ ')}  {entry.score_text}".strip()]
    top = area.y + max(0, area.height - len(lines)) // 2
    for y, line in zip(range(top, area.bottom), lines, strict=False):
        canvas.write_centered(y, line, ColorRole.PRINT, within=area, bold=True)
