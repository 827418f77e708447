"""The score pad: each player's status during a race or vote, and per-round scores otherwise."""

from itertools import accumulate
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from engine.words.state import Phase
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.words.widgets.score_header import (
    PORTRAIT_STRIP_HEIGHT,
    can_fit_portrait_strip,
    find_portrait_size,
    paint_portrait_score_pad,
    paint_portrait_strip,
)
from tui.app.words.widgets.score_strip import (
    MIN_PLAYER_WIDTH,
    PLAYER_WIDTH,
    RACE_PHASES,
    YELLED_STATUS,
    ScorePadModel,
    paint_score_strip,
)
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.controllers.words.names import YOU_SUFFIX, format_seat_name
from tui.terminal.color_roles import ColorRole

__all__ = ["ScorePad", "ScorePadModel", "compute_score_pad_height"]

_COLUMN_GAP = 3
_MIN_FULL_PAD_HEIGHT = 6  # rows
_MIN_WIDTH_WITH_STATUS_TEXT = 26  # a narrower player column shows a symbol instead


def compute_score_pad_height(screen_size: ScreenSize, player_count: int) -> int:
    """Return the score pad's rows in the stacked layout: the full pad if it fits, otherwise a
    strip.
    """
    if screen_size.is_upright and can_fit_portrait_strip(screen_size.width, player_count):
        return PORTRAIT_STRIP_HEIGHT
    if screen_size.height >= 30 + 2 * player_count:
        return max(player_count + 2, _MIN_FULL_PAD_HEIGHT)
    if player_count > COMPACT_LAYOUT_THRESHOLD:
        column_count = screen_size.width // (
            MIN_PLAYER_WIDTH if screen_size.is_narrow else PLAYER_WIDTH
        )
        row_count = -(-player_count // column_count)
        return (
            row_count
            if screen_size.is_upright or (row_count <= 2 and screen_size.width >= 6 * PLAYER_WIDTH)
            else 1
        )
    return 1 if screen_size.is_short or player_count * PLAYER_WIDTH <= screen_size.width else 2


class ScorePad(CanvasWidget[ScorePadModel]):
    @override
    def paint_content(self, canvas: Canvas, content: ScorePadModel) -> None:
        player_count = len(content.view.players)
        if size := find_portrait_size(canvas.area.size, player_count):
            paint_portrait_score_pad(canvas, content, size)
            return
        if canvas.height == PORTRAIT_STRIP_HEIGHT and can_fit_portrait_strip(
            canvas.width, player_count
        ):
            paint_portrait_strip(canvas, content)
            return
        if canvas.height < _MIN_FULL_PAD_HEIGHT:
            paint_score_strip(canvas, content)
            return
        canvas.draw_card(canvas.area, ColorRole.PAD)
        canvas.write_text(
            (canvas.width - 11) // 2,
            0,
            " Score pad ",
            ColorRole.PAD,
            ColorRole.RED_PRINT,
            bold=True,
        )
        area = canvas.area.shrink((1, 2, 1, 2))
        if player_count > COMPACT_LAYOUT_THRESHOLD:
            _paint_large_table_scores(canvas, area, content)
        elif content.view.phase in (*RACE_PHASES, Phase.VOTING) and not content.view.is_over:
            _paint_player_statuses(canvas, area, content)
        else:
            _paint_round_scores(canvas, area, content)


def _draw_status(canvas: Canvas, x: int, y: int, text: str, is_highlighted: bool) -> None:
    """Write a player's status `text` at (`x`, `y`), in bold red if `is_highlighted`."""
    canvas.write_text(
        x, y, text, ColorRole.RED_PRINT if is_highlighted else ColorRole.PENCIL, bold=is_highlighted
    )


def _paint_large_table_scores(canvas: Canvas, area: Region, model: ScorePadModel) -> None:
    """Draw each player's name, total and status in `area`, in one or two columns.

    Players are in seat order, so that they stay in position throughout the game.
    """
    view = model.view
    column_count = (
        1
        if area.height >= len(view.players) and area.width < 2 * _MIN_WIDTH_WITH_STATUS_TEXT
        else 2
    )
    row_count = -(-len(view.players) // column_count)
    width = (area.width - _COLUMN_GAP * (column_count - 1)) // column_count
    row_stride = 2 if area.height >= 2 * row_count - 1 else 1
    top = area.y + (area.height - row_stride * (row_count - 1) - 1) // 2
    names = [format_seat_name(view, seat) for seat in view.seats]
    status_width = len(YELLED_STATUS) if width >= _MIN_WIDTH_WITH_STATUS_TEXT else 1
    name_width = min(width - status_width - 5, max(map(cell_len, names)))
    for y in range(top, top + row_stride * (row_count - 1) + 1) if column_count > 1 else ():
        canvas.write_text(area.x + width + 1, y, "│", ColorRole.TILE_EDGE)
    for seat, total in enumerate(model.totals):
        column, row = divmod(seat, row_count)
        x, y, is_own_seat = (
            area.x + column * (width + _COLUMN_GAP),
            top + row * row_stride,
            seat == model.own_seat,
        )
        canvas.write_text(
            x,
            y,
            truncate_name(names[seat], name_width),
            ColorRole.PRINT,
            bold=is_own_seat,
            underline=is_own_seat,
        )
        canvas.write_right_aligned(x + name_width + 4, y, str(total), ColorRole.PRINT, bold=True)
        marker, status_text = model.get_marker(seat), model.get_status_text(seat)
        status_symbol = marker or (
            "J" if seat in (view.judge, view.volunteer_seat) else model.get_typing_indicator(seat)
        )
        _draw_status(
            canvas,
            x + name_width + 5,
            y,
            status_text if status_width > 1 else status_symbol,
            bool(marker),
        )


def _paint_player_statuses(canvas: Canvas, area: Region, model: ScorePadModel) -> None:
    """Draw one row per player in `area`, with their name, score and race or vote status."""
    view = model.view
    name_width = area.width - len(YELLED_STATUS) - 5
    names = [format_seat_name(view, seat) for seat in view.seats]
    own_seat = None if model.own_seat in view.substituted_seats else model.own_seat
    if own_seat is not None and cell_len(names[own_seat] + YOU_SUFFIX) <= name_width:
        names[own_seat] += YOU_SUFFIX
    column = area.x + min(name_width, max(map(cell_len, names))) + 4
    row_stride = 2 if area.height >= 2 * len(names) - 1 else 1
    top = area.y + (area.height - row_stride * (len(names) - 1) - 1) // 2
    for seat, score in enumerate(view.scores):
        y = top + seat * row_stride
        canvas.write_text(
            area.x,
            y,
            truncate_name(names[seat], name_width),
            ColorRole.PRINT,
            bold=seat == own_seat,
        )
        canvas.write_right_aligned(column, y, str(score), ColorRole.PRINT, bold=True)
        _draw_status(
            canvas, column + 1, y, model.get_status_text(seat), bool(model.get_marker(seat))
        )


def _compute_name_columns(names: list[str], within: Region) -> list[Region]:
    """Split `within` into one column per name. Widths are equal, unless long names need more."""
    widths = [3] * len(names)
    for _ in range(within.width + 1 - 4 * len(names)):
        truncated_seats = [seat for seat, name in enumerate(names) if cell_len(name) > widths[seat]]
        widths[min(truncated_seats or range(len(names)), key=widths.__getitem__)] += 1
    lefts = accumulate((width + 1 for width in widths), initial=within.x)
    return [Region(left, 0, width, 1) for left, width in zip(lefts, widths, strict=False)]


def _paint_round_scores(canvas: Canvas, area: Region, model: ScorePadModel) -> None:
    """Draw a score table in `area`: a column per player, a row per recent round, and the totals."""
    view = model.view
    names = [format_seat_name(view, seat) for seat in view.seats]
    columns, totals = _compute_name_columns(names, area.shrink((0, 0, 0, 3))), model.totals
    row_count = min(area.height - 2, view.rules.rounds)
    first_round = max(1, view.round - row_count + 1)
    for y, round_number in enumerate(range(first_round, first_round + row_count), start=area.y + 1):
        is_current_round = round_number == view.round and not view.is_over
        canvas.write_right_aligned(
            area.x + 2,
            y,
            str(round_number),
            ColorRole.RED_PRINT if is_current_round else ColorRole.PENCIL,
        )
        if round_number > len(view.results):
            continue
        winner = view.results[round_number - 1].winner
        for seat, column in enumerate(columns):
            if winner is None or seat != winner.seat:
                canvas.write_centered(y, "·", ColorRole.PENCIL, within=column)
            elif is_current_round:
                counted = f"+{winner.points - model.uncounted_points}"
                canvas.write_centered(y, counted, ColorRole.RED_PRINT, within=column, bold=True)
            else:
                canvas.write_centered(y, str(winner.points), ColorRole.PRINT, within=column)

    total_row = area.y + row_count + 1
    canvas.fill_area(Region(area.x, total_row, area.width, 1), ColorRole.TILE_SHADE)
    canvas.write_text(area.x + 1, total_row, "=", ColorRole.PRINT)
    for seat, column in enumerate(columns):
        name = truncate_name(names[seat], column.width, ellipsis=False)
        canvas.write_centered(area.y, name, ColorRole.PRINT, within=column, bold=True)
        canvas.write_centered(
            total_row, str(totals[seat]), ColorRole.PRINT, within=column, bold=True
        )
