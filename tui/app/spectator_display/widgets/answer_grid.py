"""The grid of all of a round's answers, with their authors, laughs and votes."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, Size

from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    choose_common_tile_size,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.drawing.tiles import (
    ONE_LINE,
    SLIM,
    build_answer_tiles,
)
from tui.app.spectator_display.widgets.single_answer import PublicAnswerModel
from tui.app.spectator_display.widgets.text_layout import (
    MEDIUM,
    NARROW,
    PLAIN,
    Typeface,
    draw_large_text,
    get_supported_typefaces,
    layout_text,
    split_bot_suffix,
)
from tui.terminal.color_roles import ColorRole

_TWO_LINE_PITCH_MIN_HEIGHT = 8  # rows of a cell
_WIDE_MIN_WIDTH = 120  # columns from which details go beside the answer if possible
_DETAILS_WIDTH = 24  # columns
_MIN_PITCH_WIDTH = 12  # columns
_VOTE_COUNT_WIDTH = 11  # columns, in the pixel font
_ARRANGEMENTS = ((1, True), (1, False), (2, False))  # (column count, details beside answer)


class _Cell(NamedTuple):
    """The regions of one answer in the grid. `details` holds its author, laughs and votes."""

    area: Region
    number: Region
    answer: Region
    details: Region
    pitch: Region  # empty if the pitch has no rows of its own


class _Layout(NamedTuple):
    typeface: Typeface
    cells: list[_Cell]
    score: tuple[int, bool]  # (answers in a pixel font, whether pitches are visible)


def choose_card_height(
    canvas: Canvas, answers: Sequence[PublicAnswerModel], min_height: int, max_height: int
) -> int:
    """Return the largest height for the prompt card that leaves `answers` their best layout below
    it.

    The result is at most `max_height`, and at least `min_height` if space allows.
    """

    def score_card_height(card_height: int) -> tuple[int, bool]:
        """Return the score of the answers' best layout below a card of `card_height` rows."""
        return _choose_grid_layout(
            canvas, canvas.area.shrink((card_height, 0, 0, 0)), answers
        ).score

    max_height = max(1, min(max_height, canvas.height - len(answers)))
    return max(range(max_height, min(min_height, max_height) - 1, -1), key=score_card_height)


def draw_answer_grid(canvas: Canvas, area: Region, answers: Sequence[PublicAnswerModel]) -> None:
    """Draw `answers` in `area` as a numbered grid, with their authors, pitches, laughs and
    votes.
    """
    typeface, cells, _ = _choose_grid_layout(canvas, area, answers)
    for number, (cell, answer) in enumerate(zip(cells, answers, strict=True), start=1):
        background = ColorRole.FELT_LIGHT if number % 2 else ColorRole.FELT
        canvas.fill_area(
            cell.area,
            ColorRole.GOLD
            if answer.is_winner
            else ColorRole.BAR
            if answer.is_highlighted
            else background,
        )
        draw_large_text(
            canvas,
            cell.number,
            str(number),
            _get_text_color(answer, ColorRole.GOLD),
            min(typeface, NARROW),
        )
        if typeface is PLAIN:
            _draw_small_answer(canvas, cell, answer, answers)
        else:
            _draw_large_answer(canvas, cell, answer, answers, typeface)
        if cell.pitch:
            lines = wrap_text(answer.pitch, cell.pitch.width, cell.pitch.height)
            for y, line in enumerate(lines, start=cell.pitch.y):
                canvas.write_text(cell.pitch.x, y, line, ColorRole.CHALK)


def _choose_grid_layout(
    canvas: Canvas, area: Region, answers: Sequence[PublicAnswerModel]
) -> _Layout:
    """Return the typeface and cell regions that show `answers` most legibly in `area`.

    The result is independent of the votes, so that nothing moves as they are revealed.
    """
    answer_count, has_pitches = len(answers), any(candidate.pitch for candidate in answers)

    def build_layout(column_count: int, details_beside: bool, shows_pitch: bool) -> _Layout:
        """Return the grid layout for one arrangement, with the largest typeface that fits its
        cells.
        """
        cells = _compute_cells(
            area, answer_count, column_count, details_beside, is_large=True, shows_pitch=shows_pitch
        )
        typeface, pixel_font_count = _choose_common_typeface(canvas, cells[0].answer.size, answers)
        return _Layout(
            typeface, cells, (pixel_font_count, has_pitches and (shows_pitch or not details_beside))
        )

    layouts = [build_layout(1, True, True)] if has_pitches else []
    layouts += [
        build_layout(column_count, details_beside, False)
        for column_count, details_beside in _ARRANGEMENTS
    ]
    # On a wide screen the first of equal scores wins, as details beside can be large too.
    best = max(
        layouts,
        key=lambda candidate: (
            candidate.score,
            area.width < _WIDE_MIN_WIDTH and candidate.typeface,
        ),
    )
    if best.typeface is not PLAIN:
        return best
    column_count, details_beside = 1 + (area.height < answer_count), area.height < 2 * answer_count
    cells = _compute_cells(
        area, answer_count, column_count, details_beside, is_large=False, shows_pitch=False
    )
    return _Layout(PLAIN, cells, (0, has_pitches and not details_beside))


def _compute_cells(
    area: Region,
    answer_count: int,
    column_count: int,
    details_beside: bool,
    *,
    is_large: bool,
    shows_pitch: bool,
) -> list[_Cell]:
    """Divide `area` into `answer_count` cells, filling each of `column_count` columns in turn.

    `details_beside` puts the details to the right of the answer instead of below it, `is_large`
    sizes cells for a pixel font, and `shows_pitch` reserves rows for the pitch.
    """
    cells_per_column, width = -(-answer_count // column_count), area.width // column_count
    height = max(1, min(area.height // cells_per_column, 14 if is_large else 4))
    top, digit_count = (
        area.y + max(0, area.height - height * cells_per_column) // 2,
        len(str(answer_count)),
    )
    cells = []
    for index in range(answer_count):
        cell_area = Region(
            area.x + index // cells_per_column * width,
            top + index % cells_per_column * height,
            width,
            height,
        )
        number, rest = cell_area.split_vertical(
            4 * digit_count + 4 if is_large else digit_count + 2
        )
        if details_beside:
            details_width = min(
                _DETAILS_WIDTH * (2 if height >= 8 and width >= _WIDE_MIN_WIDTH else 1), width // 3
            )
            answer, details_area = rest.split_vertical(max(0, rest.width - details_width))
        else:
            answer, details_area = rest.split_horizontal(height - 1)
        answer, pitch = answer.shrink((0, is_large, 0, 0)), Region()
        if shows_pitch:
            answer, pitch = answer.split_horizontal(
                height - 1 - (height >= _TWO_LINE_PITCH_MIN_HEIGHT)
            )
        number = Region(number.x, number.y, number.width, answer.height)
        cells.append(_Cell(cell_area, number, answer, details_area, pitch))
    return cells


def _choose_common_typeface(
    canvas: Canvas, cell_size: Size, answers: Sequence[PublicAnswerModel]
) -> tuple[Typeface, int]:
    """Return one typeface for all `answers` in cells of `cell_size`, and how many it fits.

    They share one for fairness. Returns `(PLAIN, 0)` unless a majority fit in a pixel font.
    """
    if cell_size.width < _DETAILS_WIDTH or cell_size.height < NARROW.height:
        return PLAIN, 0
    typefaces = (
        layout_text(other.text, cell_size, get_supported_typefaces(canvas, MEDIUM)).typeface
        for other in answers
    )
    pixel_typefaces = [typeface for typeface in typefaces if typeface is not PLAIN]
    return (
        (min(pixel_typefaces), len(pixel_typefaces))
        if 2 * len(pixel_typefaces) > len(answers)
        else (PLAIN, 0)
    )


def _draw_large_answer(
    canvas: Canvas,
    cell: _Cell,
    answer: PublicAnswerModel,
    all_answers: Sequence[PublicAnswerModel],
    typeface: Typeface,
) -> None:
    """Draw `answer` and its details in `cell` using `typeface`, or as plain text if it does not
    fit.

    The details start to the right of the widest of `all_answers`.
    """
    typefaces, details_area = get_supported_typefaces(canvas, typeface), cell.details
    text_layout = layout_text(answer.text, cell.answer.size, typefaces)
    if text_layout.typeface is PLAIN:
        _draw_small_answer(canvas, cell, answer, [answer])
        return
    text_layout.draw_in_area(
        canvas, cell.answer, _get_text_color(answer, ColorRole.TILE), center_horizontally=False
    )
    if details_area.height < NARROW.height:
        _draw_answer_details(canvas, details_area, answer, shows_pitch=True)
        return
    max_text_width = max(
        layout_text(other.text, cell.answer.size, typefaces).width for other in all_answers
    )
    if not cell.pitch:
        details_area = cell.answer.union(details_area).shrink((0, 0, 0, max_text_width + 3))
    details_area = details_area.split_vertical(max(0, details_area.width - 3 * _DETAILS_WIDTH))[1]
    if details_area.width >= _DETAILS_WIDTH + _VOTE_COUNT_WIDTH - 6:
        details_area, vote_count_area = details_area.split_vertical(
            details_area.width - _VOTE_COUNT_WIDTH
        )
        if answer.voters:
            canvas.fill_area(
                vote_count_area, ColorRole.PAPER if answer.is_winner else ColorRole.GOLD
            )
            draw_large_text(
                canvas, vote_count_area, str(len(answer.voters)), ColorRole.PRINT, NARROW
            )
    line_size, narrow_typefaces = (
        Size(details_area.width - 1, NARROW.height),
        get_supported_typefaces(canvas, NARROW),
    )
    byline = layout_text(split_bot_suffix(answer.byline)[0], line_size, narrow_typefaces)
    if details_area.height > NARROW.height and byline.typeface is not PLAIN:
        top = details_area.y + (details_area.height - NARROW.height - 1) // 2
        byline_area, color_role = (
            Region(details_area.x, top, *line_size),
            _get_text_color(answer, answer.color_role),
        )
        byline.draw_in_area(canvas, byline_area, color_role, center_horizontally=False)
        _draw_answer_details(
            canvas,
            Region(details_area.x, byline_area.bottom, details_area.width, 1),
            answer,
            shows_name=False,
        )
    else:
        _draw_answer_details(canvas, details_area, answer)


def _draw_small_answer(
    canvas: Canvas, cell: _Cell, answer: PublicAnswerModel, all_answers: Sequence[PublicAnswerModel]
) -> None:
    """Draw `answer` and its details in `cell`: as tiles if `all_answers` fit, otherwise as text.

    Text may take space from the details.
    """
    answer_area, details_area = cell.answer, cell.details
    all_tiles = [build_answer_tiles(other.text, other.tiles) for other in all_answers]
    width, sizes = answer_area.width - 1, (SLIM, *ONE_LINE[1:])
    size = choose_common_tile_size(all_tiles, width, answer_area.height, sizes)
    # One-cell tiles are less legible than text, and adjacent rows of tiles would merge.
    if size.width > 1 and answer.tiles and cell.area.height > 1:
        parts = AnswerParts(
            build_answer_tiles(answer.text, answer.tiles),
            tile_color=ColorRole.PAPER if answer.is_winner else ColorRole.TILE,
        )
        AnswerLayout(parts, width, sizes=[size]).draw_answer(
            canvas, answer_area, answer_area.height
        )
    else:
        if details_area.y == answer_area.y:
            combined_area, min_details_width = (
                answer_area.union(details_area),
                4 * bool(answer.voters),
            )
            width = min(
                combined_area.width - min_details_width,
                max(answer_area.width, cell_len(answer.text) + 1),
            )
            answer_area, details_area = combined_area.split_vertical(width)
        text_layout = layout_text(answer.text, answer_area.size, ())
        text_layout.draw_in_area(
            canvas, answer_area, _get_text_color(answer, ColorRole.TILE), center_horizontally=False
        )
    _draw_answer_details(canvas, details_area, answer, shows_pitch=details_area.y > answer_area.y)


def _get_text_color(answer: PublicAnswerModel, default: ColorRole) -> ColorRole:
    """Return the text color for the gold background if `answer` won, otherwise `default`."""
    return ColorRole.PRINT if answer.is_winner else default


def _draw_answer_details(
    canvas: Canvas,
    area: Region,
    answer: PublicAnswerModel,
    shows_name: bool = True,
    shows_pitch: bool = False,
) -> None:
    """Draw `answer`'s author, laughs and a gold label per vote in `area`, and optionally its pitch.

    Votes have priority when space is short.
    """
    byline = answer.byline if shows_name else split_bot_suffix(answer.byline)[1].strip()
    laugh_text, is_single_row = answer.laugh_text, area.height == 1
    reserved_width = cell_len(f"{byline} {laugh_text} ") if is_single_row else 0
    label_rows = _wrap_vote_labels(
        answer.voters, area.width - reserved_width - 1, max(1, area.height - 1)
    )
    y = area.y + max(0, min((area.height - 1) // 2, area.height - 1 - len(label_rows)))
    right = area.right
    for row, line in enumerate(label_rows, start=y + (not is_single_row)):
        x = area.x
        if is_single_row:
            x = right = area.right - sum(cell_len(label) + 1 for label in line)
        for label in line:
            background = ColorRole.PAPER if answer.is_winner else ColorRole.GOLD
            x = canvas.write_text(x, row, label, ColorRole.PRINT, background, bold=True) + 1
    available_width = right - area.x - 1
    if cell_len(f"{byline} {laugh_text}".strip()) > available_width:
        laugh_text = ""
    x = area.x
    if byline and available_width >= min(3, cell_len(byline)):
        x = (
            canvas.write_text(
                x,
                y,
                truncate_text(byline, available_width),
                _get_text_color(answer, answer.color_role),
                bold=True,
            )
            + 1
        )
    x = canvas.write_text(
        x, y, laugh_text, _get_text_color(answer, ColorRole.PEACH), bold=True
    ) + bool(laugh_text)
    if shows_pitch and right - x > _MIN_PITCH_WIDTH:
        canvas.write_text(x, y, truncate_text(answer.pitch, right - x - 1), ColorRole.CHALK)


def _wrap_vote_labels(voters: Sequence[str], width: int, max_rows: int) -> list[list[str]]:
    """Return a label per voter wrapped to `width`, or one with the count if over `max_rows`
    rows.
    """
    lines: list[list[str]] = []
    for label in (f" {name or '●'} " for name in voters):
        if not lines or cell_len(" ".join([*lines[-1], label])) > width:
            lines.append([])
        lines[-1].append(label)
    if len(lines) <= max_rows and all(cell_len(" ".join(line)) <= width for line in lines):
        return lines
    return [[f"●{len(voters)}".center(3)]]
