"""The review of Stinker: one player's rounds, and the judge's assessment of each."""

from collections.abc import Sequence
from statistics import mean
from typing import TYPE_CHECKING, override

from textual.widget import Widget

from engine.text import format_count
from replays.replay import Replay
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.drawing.text import format_duration
from tui.app.base.list_view import ListCell, ListColumn
from tui.app.viewer.analysis import Analysis
from tui.app.viewer.review_page import BARS_HEIGHT, ReviewPage
from tui.app.viewer.widgets.round_card import (
    RoundCard,
    RoundReviewModel,
    RoundSummary,
    get_min_card_height,
)
from tui.terminal.color_roles import ColorRole

if TYPE_CHECKING:
    from ai.words.review import RoundReview

# In rows.
_BORDER_HEIGHT = 2
_MIN_LIST_HEIGHT = 3
_NON_ANSWER_HEIGHT = 7  # for the card and the verdict


class WordsReviewPage(ReviewPage):
    COLUMNS = (
        ListColumn("", 2, is_right_aligned=True),
        ListColumn("Card", 24, stretch=3, narrow_width=0),
        ListColumn("Answer", 20, stretch=2),
        ListColumn("Time", 5, is_right_aligned=True, narrow_width=0),
        ListColumn("Tiles", 5, is_right_aligned=True, narrow_width=0),
        ListColumn("Points", 7, is_right_aligned=True),
    )

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self._card, self._summary = RoundCard(), RoundSummary()

    @override
    def get_widgets(self) -> Sequence[Widget]:
        return [self.row_list, self._card, self._summary]

    @override
    def get_event_indexes(self, analysis: Analysis) -> Sequence[int]:
        return [review.index for review in analysis.rounds]

    @override
    def update_widgets(self, analysis: Analysis, seat: int, screen_size: ScreenSize) -> None:
        rounds, names = analysis.rounds, tuple(self.replay.names)
        available_height = screen_size.height - BARS_HEIGHT
        shows_tiles = (
            not screen_size.is_small
            and available_height - get_min_card_height(self.replay.states[0]) >= _MIN_LIST_HEIGHT
        )
        if shows_tiles:
            max_list_height = min(
                available_height - get_min_card_height(self.replay.states[0]),
                available_height * 2 // 5,
            )
        else:
            max_list_height = max(
                _MIN_LIST_HEIGHT,
                min(available_height // 3, available_height - len(names) - _NON_ANSWER_HEIGHT),
            )
        row_height = 2 if self.row_list.is_touch else 1
        self.row_list.styles.max_height = (
            min(row_height * len(rounds) + _BORDER_HEIGHT, max_list_height) if rounds else None
        )
        empty_text = (
            "" if analysis.is_pending or analysis.error_message else "No round has been judged."
        )
        self.row_list.set_rows(
            len(rounds), lambda row: _build_row(rounds[row], seat, names[seat]), empty_text
        )
        model = (
            RoundReviewModel(rounds[self.row_list.selected_index], names[seat], seat)
            if rounds
            else None
        )
        self._card.set_content(model if shows_tiles else None)
        self._summary.set_content(None if shows_tiles else model)

    @override
    def format_summary(self, analysis: Analysis, seat: int) -> str:
        if not analysis.rounds:
            return "There is nothing to review yet."
        name, winners = (
            self.replay.names[seat],
            (round_review.result.winner for round_review in analysis.rounds),
        )
        wins = sum(winner.seat == seat and winner.byline == name for winner in winners if winner)
        attempts = (review.seat_reviews[seat] for review in analysis.rounds)
        times = [attempt.duration_ms for attempt in attempts if attempt.duration_ms is not None]
        pace = f", averaging {format_duration(round(mean(times)))}" if times else ""
        rounds = format_count(len(analysis.rounds), "round")
        return f"{name} won {wins} of {rounds}{pace}."


def _build_row(review: RoundReview, seat: int, name: str) -> list[ListCell]:
    """Return the list cells for `seat`'s part in a round.

    An author other than `name` is credited.
    """
    attempt, result = review.seat_reviews[seat], review.result
    row = [ListCell(str(review.number), ColorRole.FAINT), ListCell(result.prompt)]
    if (answer := attempt.answer) is None:
        abandoned_text = (
            f", abandoning {attempt.abandoned_draft}" if attempt.abandoned_draft else ""
        )
        author_prefix = f"{result.judge_byline} " * (result.judge_byline != name)
        status_text = (
            f"{author_prefix}judged{abandoned_text}" if seat == result.judge else "sat it out"
        )
        return [*row, ListCell(status_text, ColorRole.FAINT)]
    won, points = answer == result.winner, answer.points
    color_role, author_prefix = (
        ColorRole.GOLD if won else ColorRole.CHALK,
        f"{answer.byline}: " * (answer.byline != name),
    )
    return [
        *row,
        ListCell(
            author_prefix + answer.text + (" (hint)" if attempt.hint_count else ""), color_role
        ),
        ListCell("" if attempt.duration_ms is None else format_duration(attempt.duration_ms)),
        ListCell("" if answer.is_hidden else str(len(answer.tiles))),
        ListCell(f"★ +{points}", color_role)
        if won
        else ListCell(f"0 of {points}", ColorRole.FAINT),
    ]
