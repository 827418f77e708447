"""One round under review: the answers with their scores, the verdict, and alternative answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, override

from rich.cells import cell_len
from textual.geometry import Region

from engine.game import format_byline
from engine.text import format_count, join_names
from engine.words.judging import get_judging_strategy
from engine.words.state import Answer, PublicWordsState, RoundResult
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    choose_common_tile_size,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.drawing.tiles import (
    LARGE,
    NORMAL,
    build_answer_tiles,
    draw_tile_row,
)
from tui.terminal.color_roles import ColorRole, get_seat_color

if TYPE_CHECKING:
    from ai.words.review import AnswerScore, RoundReview

# Rows on the smallest screen.
_VERDICT_ROWS = 4
_SUGGESTION_ROWS = 3

# Columns.
_NAME_WIDTH = 12
_POINTS_WIDTH = 8
_BAR_WIDTH = 16  # also used for the loss reason
_SCORE_WIDTH = _BAR_WIDTH + 5

_SUMMARY_NAME_WIDTH = 8  # columns


@dataclass(frozen=True)
class RoundReviewModel:
    review: RoundReview
    name: str  # of the player under review
    seat: int


def get_min_card_height(state: PublicWordsState) -> int:
    """Return the number of rows that a `RoundCard` needs for a round of the game in `state`."""
    answer_count = len(state.players) - get_judging_strategy(state).has_judge
    return 2 + answer_count + _VERDICT_ROWS + _SUGGESTION_ROWS


def format_short_byline(answer: Answer, width: int) -> str:
    """Return `answer`'s byline within `width`, truncating the name but keeping any bot suffix."""
    return format_byline(
        truncate_text(answer.author, width - len(format_byline("-", answer.by_bot)) + 1),
        answer.by_bot,
    )


def format_reactions(result: RoundResult, answer_index: int) -> str:
    """Return the votes and laughs of an answer, such as "2 votes, 1 laugh", omitting zero
    counts.
    """
    counts = (
        (result.vote_counts[answer_index], "vote"),
        (result.answers[answer_index].laugh_count, "laugh"),
    )
    return ", ".join(format_count(count, noun) for count, noun in counts if count)


class RoundCard(CanvasWidget[RoundReviewModel]):
    DEFAULT_CSS = "RoundCard { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: RoundReviewModel) -> None:
        review, answers = content.review, content.review.result.answers
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        heading = " judge's score " if any(a.answer_score for a in review.seat_reviews) else ""
        heading = " votes " if review.result.votes else heading
        canvas.write_text(canvas.width - 2 - _SCORE_WIDTH, 0, heading, ColorRole.GOLD, bold=True)
        prompt = truncate_text(
            review.result.prompt, canvas.width - 7 - (_SCORE_WIDTH if heading else 0)
        )
        canvas.write_border_title(prompt)

        inside = canvas.area.shrink((1, 2, 1, 2))
        alternatives = review.seat_reviews[content.seat].suggestions
        verdict = _wrap_verdict(
            content, inside.width, inside.height - len(answers) - len(alternatives)
        )
        gap, row_heights = _compute_spacing(
            inside.height - len(verdict), (len(answers), len(alternatives))
        )
        heights = (
            len(answers) * row_heights[0],
            len(verdict) + 2 * gap,
            len(alternatives) * row_heights[1],
        )
        y = inside.y + max(0, inside.height - sum(heights)) // 2

        _draw_answers(
            canvas, Region(inside.x, y, inside.width, row_heights[0]), content, bool(heading)
        )
        for row, (line, color_role) in enumerate(verdict, start=y + heights[0] + gap):
            canvas.write_text(inside.x, row, line, color_role)
        y += heights[0] + heights[1]
        _draw_alternatives(canvas, Region(inside.x, y, inside.width, row_heights[1]), content)


def _compute_spacing(row_count: int, counts: Sequence[int]) -> tuple[int, list[int]]:
    """Return the gap between sections, and the height per answer for each section of `counts`.

    Spare rows out of `row_count` go to the gap first, then to each section in order.
    """
    spare_height = max(0, row_count - sum(counts))
    gap = int(spare_height >= 2)
    spare_height -= 2 * gap
    row_heights = []
    for count in counts:
        rows_per_answer = 1 + spare_height // max(1, count)
        row_heights.append(
            LARGE.height + 1
            if rows_per_answer > 2 * LARGE.height
            else min(rows_per_answer, NORMAL.height)
        )
        spare_height -= count * (row_heights[-1] - 1)
    return gap, row_heights


def _wrap_verdict(
    model: RoundReviewModel, width: int, row_count: int
) -> list[tuple[str, ColorRole]]:
    """Return the judge's remark and the explanation of the result, as wrapped lines with colors."""
    result = model.review.result
    explanation_lines = wrap_text(model.review.explanation, width, max(1, row_count - 1))
    if result.judge is None or len(result.answers) < 2:
        return [(line, ColorRole.CHALK) for line in explanation_lines]
    judge = result.judge_byline
    remark_text = (
        f"{judge}: “{result.remark}”" if result.remark else f"{judge} judged, with no remark."
    )
    remark = wrap_text(remark_text, width, max(1, row_count - len(explanation_lines)))
    return [(line, get_seat_color(result.judge)) for line in remark] + [
        (x, ColorRole.CHALK) for x in explanation_lines
    ]


def _draw_answers(
    canvas: Canvas, first_row: Region, model: RoundReviewModel, has_score_column: bool
) -> None:
    """Draw a row per answer, from `first_row` down: its author, tiles, points, and score or
    votes.
    """
    result = model.review.result
    names = [format_short_byline(answer, _NAME_WIDTH) for answer in result.answers]
    left = first_row.x + 3 + max(map(cell_len, names), default=0)
    right = first_row.right - (
        _SCORE_WIDTH if has_score_column or any(a.laugh_count for a in result.answers) else 0
    )
    all_tiles = [build_answer_tiles(answer.text, answer.tiles) for answer in result.answers]
    size = choose_common_tile_size(all_tiles, right - _POINTS_WIDTH - left, first_row.height)
    for row, answer in enumerate(result.answers):
        area = first_row.translate((0, row * first_row.height))
        y, won = area.y + (area.height - 1) // 2, answer == result.winner
        if answer.seat == model.seat:
            canvas.fill_area(area, ColorRole.FELT_LIGHT)
        canvas.write_text(area.x, y, "★" if won else "", ColorRole.GOLD)
        canvas.write_text(area.x + 2, y, names[row], get_seat_color(answer.seat), bold=True)
        background = ColorRole.GOLD if won else ColorRole.TILE
        end = draw_tile_row(canvas, left, y - size.height // 2, all_tiles[row], size, background)[
            -1
        ].right
        if end <= right - _POINTS_WIDTH:
            canvas.write_right_aligned(
                right - 1, y, format_count(answer.points, "pt"), ColorRole.FAINT
            )
        if answer_score := model.review.seat_reviews[answer.seat].answer_score:
            _draw_answer_score(
                canvas, max(right, end), y, answer_score, ColorRole.GOLD if won else ColorRole.FAINT
            )
        elif reactions_text := format_reactions(result, row):
            canvas.write_text(
                max(right, end) + 1, y, reactions_text, ColorRole.GOLD if won else ColorRole.FAINT
            )


def _draw_answer_score(
    canvas: Canvas, x: int, y: int, answer_score: AnswerScore, color_role: ColorRole
) -> None:
    """Write the score out of 100, followed by the loss reason, or by a bar if there is none."""
    x = canvas.write_text(x, y, f"{answer_score.percentage:>4} ", color_role, bold=True)
    available_width = min(_BAR_WIDTH, canvas.width - 2 - x)
    if answer_score.loss_reason:
        canvas.write_text(
            x, y, truncate_text(answer_score.loss_reason, available_width), ColorRole.PEACH
        )
    else:
        canvas.write_text(x, y, "■" * round(available_width * answer_score.score), color_role)


def _draw_alternatives(canvas: Canvas, first_row: Region, model: RoundReviewModel) -> None:
    """Draw the other answers that the reviewed seat's rack could spell, from `first_row` down."""
    alternatives = model.review.seat_reviews[model.seat].suggestions
    label = f"{truncate_text(model.name, _NAME_WIDTH)} could have said"
    left = first_row.x + cell_len(label) + 1
    all_tiles = [build_answer_tiles(answer.text, answer.tiles) for answer in alternatives]
    size = choose_common_tile_size(
        all_tiles, first_row.right - _POINTS_WIDTH - left, first_row.height
    )
    for row, alternative in enumerate(alternatives):
        y = first_row.y + row * first_row.height + (first_row.height - 1) // 2
        canvas.write_right_aligned(left - 1, y, "or" if row else label, ColorRole.MINT)
        tile_areas = draw_tile_row(canvas, left, y - size.height // 2, all_tiles[row], size)
        canvas.write_text(
            tile_areas[-1].right + 1, y, format_count(alternative.points, "pt"), ColorRole.FAINT
        )


class RoundSummary(CanvasWidget[RoundReviewModel]):
    DEFAULT_CSS = "RoundSummary { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: RoundReviewModel) -> None:
        review, result, width = content.review, content.review.result, canvas.width - 2
        y = len(wrap_text(result.prompt, width))
        card, _ = canvas.area.split_horizontal(y)
        canvas.fill_area(card, ColorRole.PAPER)
        canvas.write_paragraph(card.shrink((0, 1, 0, 1)), result.prompt, ColorRole.PRINT, bold=True)

        names = [
            format_short_byline(other_answer, _SUMMARY_NAME_WIDTH + 2 * other_answer.by_bot)
            for other_answer in result.answers
        ]
        left = 2 + max(map(cell_len, names), default=0)
        for answer_index in _get_visible_indexes(content, canvas.height - y):
            answer = result.answers[answer_index]
            won, answer_score = (
                answer == result.winner,
                review.seat_reviews[answer.seat].answer_score,
            )
            votes = f"●{result.vote_counts[answer_index]}" * bool(result.vote_counts[answer_index])
            score = f"{answer_score.percentage}/100" if answer_score else votes
            canvas.write_text(0, y, "★" * won, ColorRole.GOLD)
            canvas.write_text(1, y, names[answer_index], get_seat_color(answer.seat))
            text = truncate_text(answer.text, width - left - len(score) + (not score))
            canvas.write_text(left, y, text, ColorRole.GOLD if won else ColorRole.CHALK, bold=True)
            canvas.write_right_aligned(width + 1, y, score, ColorRole.FAINT)
            y += 1

        notes, attempt = [(review.explanation, ColorRole.CHALK)], review.seat_reviews[content.seat]
        if attempt.answer and attempt.answer_score and attempt.answer_score.loss_reason:
            notes.append(
                (f"{attempt.answer.byline}: {attempt.answer_score.loss_reason}.", ColorRole.PEACH)
            )
        if alternatives := [other_answer.text for other_answer in attempt.suggestions]:
            notes.append(
                (
                    f"{content.name} could have said {join_names(alternatives, 'or')}.",
                    ColorRole.MINT,
                )
            )
        if result.remark and result.judge is not None:
            notes.append(
                (f"{result.judge_byline}: “{result.remark}”", get_seat_color(result.judge))
            )
        gap = canvas.height - y > sum(len(wrap_text(text, width)) + 1 for text, _ in notes)
        for text, color_role in notes:
            y += gap
            for line in wrap_text(text, width, canvas.height - y):
                canvas.write_text(1, y, line, color_role)
                y += 1


def _get_visible_indexes(model: RoundReviewModel, row_count: int) -> list[int]:
    """Return the sorted indexes of the answers that fit in `row_count` rows.

    Priority goes to the winner, then the seat under review, then the highest vote counts.
    """
    result = model.review.result

    def get_priority(answer_index: int) -> tuple[bool, bool, int]:
        answer = result.answers[answer_index]
        return answer == result.winner, answer.seat == model.seat, result.vote_counts[answer_index]

    return sorted(
        sorted(range(len(result.answers)), key=get_priority, reverse=True)[: max(0, row_count)]
    )
