"""The score pad layouts that have a portrait at the top of each player's column."""

from rich.cells import cell_len
from textual.geometry import Region, Size

from tui.app.base.breakpoints import ScreenSize
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.base.drawing.portrait import LARGE, SMALL, get_portrait_background, get_seat_portrait
from tui.app.words.widgets.score_strip import JUDGE_STATUS, THINKING_STATUS, ScorePadModel
from tui.controllers.words.animation import get_mood
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.controllers.words.names import YOU_SUFFIX, format_seat_name
from tui.terminal.color_roles import ColorRole

PORTRAIT_STRIP_HEIGHT = SMALL.height + 1

_FIXED_ROW_COUNT = 4  # the pad's edges, the names and the totals
_MIN_CARD_WIDTHS = {LARGE: 100, SMALL: 37}  # by portrait size
_LARGE_PORTRAIT_MIN_HEIGHT = 32  # screen rows


def find_portrait_pad_width(screen_size: ScreenSize, player_count: int) -> int | None:
    """Return the score pad's width with the largest portraits that leave the prompt card enough
    space.

    Returns None if no size does, or `player_count` is too large for portraits.
    """
    for portrait_size, min_card_width in _MIN_CARD_WIDTHS.items():
        width = player_count * (portrait_size.width + 1) + 1
        if screen_size.width - width >= min_card_width and (
            portrait_size == SMALL or screen_size.height >= _LARGE_PORTRAIT_MIN_HEIGHT
        ):
            return width if player_count <= COMPACT_LAYOUT_THRESHOLD else None
    return None


def can_fit_portrait_strip(width: int, player_count: int) -> bool:
    """Return whether `player_count` small portraits fit side by side in `width` columns."""
    return (
        player_count <= COMPACT_LAYOUT_THRESHOLD and player_count * (SMALL.width + 1) - 1 <= width
    )


def find_portrait_size(pad_size: Size, player_count: int) -> Size | None:
    """Return the largest portrait size for `player_count` players on a pad of `pad_size`,
    or None.
    """
    for portrait_size in (LARGE, SMALL) if player_count <= COMPACT_LAYOUT_THRESHOLD else ():
        if (
            player_count * (portrait_size.width + 1) + 1 <= pad_size.width
            and portrait_size.height + _FIXED_ROW_COUNT <= pad_size.height
        ):
            return portrait_size
    return None


def paint_portrait_score_pad(canvas: Canvas, model: ScorePadModel, portrait_size: Size) -> None:
    """Draw a column per player: their status, portrait, name, recent rounds' points and total."""
    view = model.view
    canvas.draw_card(canvas.area, ColorRole.PAD)
    round_row_count = min(
        canvas.height - portrait_size.height - _FIXED_ROW_COUNT, view.rules.rounds
    )
    top = 1 + (canvas.height - portrait_size.height - _FIXED_ROW_COUNT - round_row_count) // 2
    names_y, totals_y = top + portrait_size.height, top + portrait_size.height + round_row_count + 1
    first_round_index = max(0, view.round - round_row_count)
    canvas.fill_area(
        Region(1, top, canvas.width - 2, portrait_size.height), get_portrait_background(canvas)
    )
    canvas.fill_area(Region(1, totals_y, canvas.width - 2, 1), ColorRole.TILE_SHADE)
    for seat, column in enumerate(
        _compute_player_columns(canvas.area.shrink((0, 1, 0, 1)), model, portrait_size)
    ):
        _draw_seat_portrait(canvas, column, top, model, seat, portrait_size)
        if (status_text := model.get_status_text(seat)) not in (
            "",
            THINKING_STATUS,
        ):  # the portrait shows that
            background = ColorRole.RED_PRINT if model.get_marker(seat) else ColorRole.TILE_SHADE
            color_role, tag = (
                ColorRole.PAD if model.get_marker(seat) else ColorRole.PRINT,
                status_text.center(portrait_size.width - 2),
            )
            x = _get_portrait_left(column, portrait_size) + (portrait_size.width - len(tag)) // 2
            canvas.write_text(x, top - 1, tag, color_role, background, bold=True)
        is_own_seat = seat == model.own_seat and seat not in view.substituted_seats
        name = truncate_name(format_seat_name(view, seat) + YOU_SUFFIX * is_own_seat, column.width)
        x = column.x + (column.width - cell_len(name)) // 2
        canvas.write_text(x, names_y, name, ColorRole.PRINT, bold=True, underline=is_own_seat)
        for y, result in enumerate(
            view.results[first_round_index : first_round_index + round_row_count], start=names_y + 1
        ):
            winning_answer = result.winner if result.winner and result.winner.seat == seat else None
            canvas.write_centered(
                y,
                str(winning_answer.points) if winning_answer else "·",
                ColorRole.PENCIL,
                within=column,
            )
        canvas.write_centered(
            totals_y, str(model.totals[seat]), ColorRole.PRINT, within=column, bold=True
        )


def paint_portrait_strip(canvas: Canvas, model: ScorePadModel) -> None:
    """Draw small portraits above one row of names and totals, for an upright phone."""
    canvas.fill_area(Region(0, SMALL.height, canvas.width, 1), ColorRole.TILE_SHADE)
    for seat, column in enumerate(_compute_player_columns(canvas.area, model, SMALL)):
        _draw_seat_portrait(canvas, column, 0, model, seat, SMALL)
        if model.get_status_text(seat) == JUDGE_STATUS:
            tag, x = JUDGE_STATUS.center(SMALL.width), _get_portrait_left(column, SMALL)
            canvas.write_text(
                x, SMALL.height - 1, tag, ColorRole.PAD, ColorRole.RED_PRINT, bold=True
            )
        marker = model.get_marker(seat)
        score_text = f" {model.totals[seat]}{marker}"
        name = truncate_name(
            format_seat_name(model.view, seat), column.width - len(score_text), ellipsis=False
        )
        color_role = ColorRole.RED_PRINT if marker else ColorRole.PRINT
        canvas.write_centered(SMALL.height, name + score_text, color_role, within=column, bold=True)


def _compute_player_columns(
    area: Region, model: ScorePadModel, portrait_size: Size
) -> list[Region]:
    """Return one column per player, centered in `area`, with a one-cell gap between columns."""
    count = len(model.view.players)
    width = min((area.width + 1) // count, 2 * portrait_size.width)
    left = area.x + (area.width + 1 - width * count) // 2
    return [Region(left + seat * width, 0, width - 1, 1) for seat in range(count)]


def _get_portrait_left(column: Region, portrait_size: Size) -> int:
    """Return the x coordinate that centers a portrait of `portrait_size` in `column`."""
    return column.x + (column.width - portrait_size.width) // 2


def _draw_seat_portrait(
    canvas: Canvas, column: Region, y: int, model: ScorePadModel, seat: int, portrait_size: Size
) -> None:
    """Draw the portrait of `seat` in its current mood, centered in `column` with its top at row
    `y`.
    """
    get_seat_portrait(model.view, seat, get_mood(model.view, seat)).draw_at(
        canvas, _get_portrait_left(column, portrait_size), y, portrait_size
    )
