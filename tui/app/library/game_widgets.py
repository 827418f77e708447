"""The library's widgets: the list of games, its search bar, and the details of one game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from engine.game import format_byline
from engine.text import MAX_NAME_LENGTH
from replays.summary import GameSummary, WinningAnswer
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import format_date, format_duration, truncate_text, wrap_text
from tui.app.base.drawing.tiles import NORMAL, build_answer_tiles
from tui.app.base.fields import draw_input_line
from tui.app.base.list_view import ListCell, ListColumn, MultiColumnList
from tui.controllers.text_field import LineBuffer
from tui.storage.services import ServiceCapabilities
from tui.terminal.color_roles import ColorRole, get_seat_color

_ORIGIN_LABELS = {"server": "on a server", "sim": "simulated"}
_SIDE_BY_SIDE_MIN_WIDTH = 60  # columns
_STACKED_MIN_HEIGHT = 16  # rows from which the sections are stacked vertically

_COLUMNS = (
    ListColumn("Date", 11, narrow_width=7),
    ListColumn("Game", 5),
    ListColumn("Players", 27, stretch=3, narrow_width=8),
    ListColumn("Winner", 13, stretch=1, narrow_width=9),
    ListColumn("Length", 9, is_right_aligned=True, narrow_width=0),
)


@dataclass(frozen=True)
class GameCardModel:
    game: GameSummary | None
    capabilities: ServiceCapabilities
    ssh_destination: str = ""
    in_browser: bool = False


class GameCard(CanvasWidget[GameCardModel]):
    @override
    def paint_content(self, canvas: Canvas, content: GameCardModel) -> None:
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        if (game := content.game) is None:
            return
        x = canvas.write_border_title(game.title or "Damaged file")
        area, details = (
            canvas.area.shrink((1, 2, 1, 3)),
            _format_game_details(game, content.capabilities.has_other_users),
        )
        if area.height >= _STACKED_MIN_HEIGHT:
            canvas.write_text(
                area.x, area.y + 1, truncate_text(details, area.width), ColorRole.FAINT
            )
            area = area.shrink((3, 0, 0, 0))
        else:
            canvas.write_text(
                x, 0, f" {truncate_text(details, area.right - x - 2)} ", ColorRole.FAINT
            )
        if not (game.is_example or content.in_browser):
            command = f"replay {game.id} > game.jsonl"
            download = f"ssh {content.ssh_destination or 'HOST'} {command}"
            if cell_len(download) >= area.width:  # the id is the most important part
                download = f"ssh … {command}"
            footer_text = game.path.name if content.capabilities.owns_data_directory else download
            canvas.write_text(
                2,
                canvas.height - 1,
                f" {truncate_text(footer_text, area.width - 1)} ",
                ColorRole.FAINT,
            )
        if game.error:
            for y, line in enumerate(wrap_text(game.error, area.width, area.height), start=area.y):
                canvas.write_text(area.x, y, line, ColorRole.WARNING)
        else:
            _paint_result(canvas, area, game)


def _format_game_details(game: GameSummary, has_other_users: bool) -> str:
    """Return one line with `game`'s date, duration, origin, house rules and flags."""
    notes = [
        "an example" if game.is_example else format_date(game.started_at, with_time=True),
        f"{format_duration(game.duration_ms)} of play" if game.game else "",
        "" if has_other_users or game.is_example else _ORIGIN_LABELS.get(game.origin, ""),
        "ended early" if game.ended_early else "",
        *game.house_rules,
        "private" if game.private else "public" if has_other_users and not game.is_example else "",
        "played on from a replay" if game.parent_id else "",
    ]
    return " · ".join(filter(None, notes))


def _paint_result(canvas: Canvas, area: Region, game: GameSummary) -> None:
    """Draw `game`'s scores, with its best answers for the word game or a pig for the dice game."""
    is_words = game.game == "words"
    seats = sorted(range(len(game.players)), key=game.scores.__getitem__, reverse=is_words)
    if area.height >= _STACKED_MIN_HEIGHT or area.width < _SIDE_BY_SIDE_MIN_WIDTH:
        scores_area, remaining_area = area.split_horizontal(min(len(seats) + 1, area.height))
    elif is_words:
        scores_area, remaining_area = area.split_vertical(24)
        remaining_area = remaining_area.shrink((0, 0, 0, 3))
    else:
        scores_area, remaining_area = area.split_vertical(area.width - 24)
    if len(seats) > scores_area.height:
        canvas.write_text(
            scores_area.x + 2,
            scores_area.bottom - 1,
            f"and {len(seats) - scores_area.height + 1} more",
        )
        seats = seats[: scores_area.height - 1]
    _paint_scores(canvas, scores_area, game, seats)
    if is_words:
        _paint_answers(canvas, remaining_area, game)
    else:
        _paint_pig(canvas, remaining_area)


def _paint_scores(canvas: Canvas, area: Region, game: GameSummary, seats: Sequence[int]) -> None:
    """Draw a row for each of `seats`: a star if it won, its name, its score and a bar."""
    names = {seat: truncate_text(game.names[seat], MAX_NAME_LENGTH) for seat in seats}
    left = area.x + 7 + max(map(cell_len, names.values()), default=0)
    available_width = area.right - left
    for y, seat in enumerate(seats, start=area.y):
        score = game.scores[seat]
        canvas.write_text(area.x, y, "★" * (seat in game.winners), ColorRole.GOLD)
        canvas.write_text(area.x + 2, y, names[seat], get_seat_color(seat), bold=True)
        canvas.write_right_aligned(left - 1, y, str(score), bold=True)
        if game.game == "words":
            canvas.write_text(
                left,
                y,
                "■" * (available_width * score // max(1, *game.scores)),
                get_seat_color(seat),
            )
        else:
            dice = ("■ " if 2 * score <= available_width else "■") * score
            canvas.write_text(
                left,
                y,
                truncate_text(dice or "no dice left", available_width),
                ColorRole.CHALK if dice else ColorRole.FAINT,
            )


def _paint_answers(canvas: Canvas, area: Region, game: GameSummary) -> None:
    """Draw as many of `game`'s highest-scoring winning answers as fit, in the order of play."""
    visible_answers = (answer for answer in game.winning_answers if not answer.is_hidden)
    best = sorted(visible_answers, key=lambda answer: -answer.points)[: (area.height + 1) // 3]
    tile_height = NORMAL.height if (NORMAL.height + 2) * len(best) <= area.height + 1 else 1
    for row, answer in enumerate(sorted(best, key=lambda answer: answer.index)):
        attribution = (
            f"{format_byline(truncate_text(answer.author, MAX_NAME_LENGTH), answer.by_substitute)} "
            f"+{answer.points}"
        )
        answer_area = Region(area.x, area.y + (tile_height + 2) * row, area.width, tile_height + 1)
        draw_winning_answer(
            canvas, answer_area, answer, attribution, get_seat_color(answer.seat), tile_height
        )


def draw_winning_answer(
    canvas: Canvas,
    area: Region,
    answer: WinningAnswer,
    attribution: str,
    color_role: ColorRole,
    tile_height: int = 1,
) -> None:
    """Draw `answer`'s prompt, and below it its tiles, at most `tile_height` high, and
    `attribution`.
    """
    y = area.y
    for line in wrap_text(answer.prompt, area.width, area.height - tile_height):
        canvas.write_text(area.x, y, line, ColorRole.FAINT)
        y += 1
    tiles = build_answer_tiles(answer.answer, answer.tiles)
    layout = AnswerLayout(
        AnswerParts(tiles, badges=[(attribution, color_role)]), area.width, tile_height
    )
    layout.draw_answer(canvas, Region(area.x, y, area.width, tile_height))


def _paint_pig(canvas: Canvas, area: Region) -> None:
    """Draw the largest pig picture that fits, centered in `area`."""
    for picture in (art.scale_pixels(art.PIG, 2), art.PIG, art.PIG_FACE):
        width, height = len(picture[0]), (len(picture) + 1) // 2
        if width <= area.width and height <= area.height:
            left, top = area.x + (area.width - width) // 2, area.y + (area.height - height) // 2
            canvas.draw_pixels(left, top, picture)
            return


class GameList(MultiColumnList):
    def __init__(self) -> None:
        super().__init__(_COLUMNS)


def build_game_row(game: GameSummary, is_narrow: bool) -> tuple[ListCell, ...]:
    """Return the list cells for `game`: its date, type, players, result and length."""
    if game.is_example:
        date = ListCell("example", ColorRole.MINT)
    elif is_narrow:
        date = ListCell(format_date(game.started_at).rpartition(" ")[0].rjust(7), ColorRole.FAINT)
    else:
        date = ListCell(format_date(game.started_at).rjust(_COLUMNS[0].width), ColorRole.FAINT)
    if not game.game:
        damaged = ListCell("damaged", ColorRole.WARNING)
        return (
            date,
            ListCell("?", ColorRole.FAINT),
            ListCell(game.path.name, ColorRole.FAINT),
            damaged,
        )
    if game.is_finished and game.winners:
        result = ListCell(
            "★ " + ", ".join(game.names[seat] for seat in game.winners), ColorRole.GOLD
        )
    else:
        result = ListCell(game.outcome, ColorRole.WARNING if game.error else ColorRole.SKY)
    kind = ListCell(
        game.game.capitalize(), ColorRole.TILE if game.game == "words" else ColorRole.PIG
    )
    return (
        date,
        kind,
        ListCell(", ".join(game.names)),
        result,
        ListCell(game.length_label, ColorRole.FAINT),
    )


class SearchBar(CanvasWidget[LineBuffer]):
    DEFAULT_CSS = "SearchBar { height: 3; margin: 0 1; }"

    @override
    def paint_content(self, canvas: Canvas, content: LineBuffer) -> None:
        y = canvas.height // 2
        (canvas.draw_card if y else canvas.fill_area)(canvas.area, ColorRole.PAPER)
        x = canvas.write_text(3, y, "Search  ", ColorRole.RED_PRINT, bold=True)
        area = Region(x, y, canvas.width - x - 2, 1)
        draw_input_line(
            canvas, area, content, ColorRole.PRINT, bold=True, underscore_color=ColorRole.RED_PRINT
        )
        if not content.text:
            x += 1
            hint = "type a name, a date, a card or an answer"
            canvas.write_text(
                x,
                y,
                hint if x + len(hint) < canvas.width else "a name, date or card",
                ColorRole.PENCIL,
            )
