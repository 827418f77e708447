"""Vote indicators: a row of dots, and the pad that shows the user's votes on each card."""

from dataclasses import dataclass
from typing import override

from ai.words.daily.poll import CARDS_PER_DAY, PLAYER_ANSWER_INDEX, VOTER_COUNT, Poll
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    Badge,
    draw_badges,
)
from tui.app.base.drawing.canvas import Canvas
from tui.terminal.color_roles import ColorRole

VOTES_WIDTH = 2 * VOTER_COUNT - 1
_LABEL_WIDTH = 9  # columns


def build_vote_badges(
    vote_count: int, color_role: ColorRole, empty_color: ColorRole = ColorRole.GHOST
) -> list[Badge]:
    """Return a dot per voter: `vote_count` filled in `color_role`, the rest in `empty_color`."""
    return [("●", color_role)] * vote_count + [("·", empty_color)] * (VOTER_COUNT - vote_count)


@dataclass(frozen=True)
class VoteHistoryModel:
    polls: tuple[Poll, ...]
    card_index: int


class VoteHistory(CanvasWidget[VoteHistoryModel]):
    @override
    def paint_content(self, canvas: Canvas, content: VoteHistoryModel) -> None:
        canvas.draw_card(canvas.area, ColorRole.PAD)
        row_stride = 2 if canvas.height >= 12 else 1
        left = (canvas.width - _LABEL_WIDTH - VOTES_WIDTH) // 2
        top = (canvas.height - CARDS_PER_DAY * row_stride - 1) // 2
        canvas.write_centered(top, "Your votes", ColorRole.PRINT, bold=True)
        for index in range(CARDS_PER_DAY):
            y, is_current = top + 2 + index * row_stride, index == content.card_index
            color_role = ColorRole.RED_PRINT if is_current else ColorRole.PENCIL
            canvas.write_text(
                left,
                y,
                f"{'▶' if is_current else ' '}Card {index + 1}",
                color_role,
                bold=is_current,
            )
            votes = (
                content.polls[index].count_votes(PLAYER_ANSWER_INDEX)
                if index < len(content.polls)
                else 0
            )
            badges = build_vote_badges(votes, ColorRole.LEAF, ColorRole.PENCIL)
            draw_badges(canvas, left + _LABEL_WIDTH + VOTES_WIDTH, y, badges)
