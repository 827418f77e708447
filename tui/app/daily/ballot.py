"""The ballot widget: a card's three answers, above the six characters who vote one by one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import override

from textual.geometry import Region, Size

from ai.characters import Mood
from ai.words.daily.poll import PLAYER_ANSWER_INDEX, VOTER_COUNT, Poll
from engine.text import format_count
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    BylinePosition,
    choose_common_tile_size,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import SIZES, SMALL, draw_portrait, get_character_color
from tui.app.base.drawing.tiles import build_answer_tiles
from tui.app.daily.votes import VOTES_WIDTH, build_vote_badges
from tui.terminal.color_roles import ColorRole, get_seat_color

_ANSWER_COUNT = 3
_MAX_WIDTH = 150
_NAME_WIDTH = 11
_LABEL_HEIGHT = 2  # rows below a portrait


@dataclass(frozen=True)
class BallotModel:
    answer: str
    poll: Poll | None  # None while it is being computed
    revealed_vote_count: int
    is_over: bool

    @property
    def answers(self) -> dict[str, str]:
        """The answers by author name, the user's first."""
        rivals = self.poll.rivals if self.poll else ()
        return {"You": self.answer} | {rival.name: rival.answer for rival in rivals}

    def count_votes(self, answer_index: int) -> int:
        """Return the number of revealed votes for the answer at `answer_index`."""
        return (
            sum(vote.pick == answer_index for vote in self.poll.votes[: self.revealed_vote_count])
            if self.poll
            else 0
        )

    def iter_accessible_text(self) -> Iterator[str]:
        """Yield a line for each answer, with its author and revealed vote count."""
        for answer_index, (author, answer) in enumerate(self.answers.items()):
            yield f"{author}: {answer}, {format_count(self.count_votes(answer_index), 'vote')}"


class Ballot(CanvasWidget[BallotModel]):
    @override
    def paint_content(self, canvas: Canvas, content: BallotModel) -> None:
        is_narrow = canvas.width < STANDARD_SIZE.width
        voters_height = measure_voters_height(
            canvas.width, canvas.height - _ANSWER_COUNT * (2 if is_narrow else 1)
        )
        above, below = canvas.area.split_horizontal(canvas.height - voters_height)
        width = min(canvas.width - 2 * (not is_narrow), _MAX_WIDTH)
        _draw_answers(canvas, Region((canvas.width - width) // 2, 0, width, above.height), content)
        if content.poll:
            draw_voters(canvas, below, content.poll, content.revealed_vote_count, content.is_over)


def _draw_answers(canvas: Canvas, area: Region, model: BallotModel) -> None:
    """Draw each answer's author, tiles and votes on one line; on a narrow canvas, the tiles
    below.
    """
    is_narrow, row_stride = canvas.width < STANDARD_SIZE.width, area.height // _ANSWER_COUNT
    all_tiles = [build_answer_tiles(answer, "") for answer in model.answers.values()]
    size = choose_common_tile_size(
        all_tiles,
        area.width - (0 if is_narrow else _NAME_WIDTH + VOTES_WIDTH + 1),
        max(1, row_stride - is_narrow),
    )
    row_stride = min(row_stride, size.height + is_narrow + 1)
    top = area.y + (area.height - row_stride * _ANSWER_COUNT + 1) // 2
    winners = model.poll.winner_indices if model.poll and model.is_over else []
    for index, (author, tiles) in enumerate(zip(model.answers, all_tiles, strict=True)):
        answer_area = Region(area.x, top + index * row_stride, area.width, size.height + is_narrow)
        is_winner, color_role = index in winners, get_seat_color(index)
        if is_winner:
            canvas.fill_area(answer_area, ColorRole.FELT_LIGHT)
        badges = build_vote_badges(
            model.count_votes(index), ColorRole.GOLD if is_winner else color_role
        )
        star = ("★", ColorRole.GOLD) if is_winner else None
        AnswerLayout(
            AnswerParts(tiles, author, color_role, star, badges=badges),
            area.width,
            row_stride - is_narrow,
            sizes=[size],
            byline=BylinePosition.ABOVE if is_narrow else BylinePosition.LEFT,
            column_width=_NAME_WIDTH,
        ).draw_answer(canvas, answer_area)


def measure_voters_height(width: int, spare_height: int) -> int:
    """Return the number of rows that the voters use when `width` by `spare_height` cells
    are free.
    """
    if layout := _find_portrait_layout(width, spare_height):
        size, column_count = layout
        return (size.height + _LABEL_HEIGHT) * (VOTER_COUNT // column_count)
    return min(spare_height, SMALL.height + _LABEL_HEIGHT)


def draw_voters(
    canvas: Canvas, area: Region, poll: Poll, revealed_vote_count: int, is_over: bool
) -> None:
    """Draw the voters' portraits in `area`, with the picks of the first `revealed_vote_count`."""
    if not (layout := _find_portrait_layout(area.width, area.height)):
        _draw_latest_voter(canvas, area, poll, revealed_vote_count, is_over)
        return
    size, column_count = layout
    width = min(area.width // column_count, size.width + 8)
    left = area.x + (area.width - width * column_count) // 2
    for index, vote in enumerate(poll.votes):
        row, column = divmod(index, column_count)
        top = area.y + row * (size.height + _LABEL_HEIGHT)
        voter_area = Region(left + column * width, top, width, size.height + _LABEL_HEIGHT)
        if index == revealed_vote_count - 1 and not is_over:
            canvas.fill_area(voter_area, ColorRole.FELT_LIGHT)
        x, color_role = (
            voter_area.x + (width - size.width + 1) // 2,
            get_character_color(vote.voter),
        )
        draw_portrait(
            canvas,
            x,
            top,
            vote.voter,
            color_role,
            _get_voter_mood(poll, index, revealed_vote_count, is_over),
            size,
        )
        canvas.write_centered(voter_area.bottom - 2, vote.voter, ColorRole.FAINT, within=voter_area)
        pick = f"→ {poll.authors[vote.pick]}" if index < revealed_vote_count else "…"
        color_role = get_seat_color(vote.pick) if index < revealed_vote_count else ColorRole.GHOST
        canvas.write_centered(voter_area.bottom - 1, pick, color_role, within=voter_area, bold=True)


def _find_portrait_layout(width: int, height: int) -> tuple[Size, int] | None:
    """Return the largest portrait size at which all voters fit, and the number per row, or None."""
    layouts = [*((size, VOTER_COUNT) for size in reversed(SIZES)), (SMALL, VOTER_COUNT // 2)]
    for size, column_count in layouts:
        total_height = (size.height + _LABEL_HEIGHT) * (VOTER_COUNT // column_count)
        if (size.width + 1) * column_count <= width and total_height <= height:
            return size, column_count
    return None


def _draw_latest_voter(
    canvas: Canvas, area: Region, poll: Poll, revealed_vote_count: int, is_over: bool
) -> None:
    """Draw the portrait of the most recent voter, beside a list of the revealed votes."""
    index = max(0, revealed_vote_count - 1)
    voter, top = poll.votes[index].voter, area.y + (area.height - SMALL.height + 1) // 2
    if area.height >= SMALL.height:
        mood = _get_voter_mood(poll, index, revealed_vote_count, is_over)
        draw_portrait(canvas, area.x, top, voter, get_character_color(voter), mood)
    width = (area.width - SMALL.width - 1) // 2
    for index, vote in enumerate(poll.votes[:revealed_vote_count]):
        column, row = divmod(index, VOTER_COUNT // 2)
        x, y = area.x + SMALL.width + 1 + column * width, max(area.y, top) + row
        x = canvas.write_text(x, y, f"{vote.voter}→", ColorRole.FAINT)
        canvas.write_text(x, y, poll.authors[vote.pick], get_seat_color(vote.pick), bold=True)


def _get_voter_mood(poll: Poll, index: int, revealed_vote_count: int, is_over: bool) -> Mood:
    """Return the facial expression of voter `index` at this point in the reveal."""
    vote = poll.votes[index]
    if index >= revealed_vote_count:
        return Mood.THINKING
    if is_over and vote.voter in poll.authors:
        won = poll.authors.index(vote.voter) in poll.winner_indices
        return Mood.DELIGHTED if won else Mood.CRESTFALLEN
    return Mood.DELIGHTED if vote.pick == PLAYER_ANSWER_INDEX else Mood.AT_REST
