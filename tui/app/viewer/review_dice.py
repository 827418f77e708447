"""The review of You Little Stinker: win probabilities, luck versus decisions, and each hand-out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from ai.dice.hints import HandOutGrade, format_hand_out
from ai.dice.review import HandOutReview
from engine.text import format_count
from replays.replay import Replay
from replays.timeline import describe_entry, find_key_moments
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.base.list_view import ListCell, ListColumn
from tui.app.base.severity_colors import SEVERITY_COLORS
from tui.app.viewer import analysis_text
from tui.app.viewer.analysis import PENDING, Analysis
from tui.app.viewer.review_page import BARS_HEIGHT, ReviewPage
from tui.app.viewer.widgets.chart import Chart, ChartModel
from tui.app.viewer.widgets.notes import Notes
from tui.app.viewer.widgets.timeline import MOMENT_MARKERS
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import ColorRole, get_seat_color

_SHORT_LABELS = {"at the start": "start", "own choices": "own", "others' choices": "others"}

_MOSTLY_LUCK_TEXT = "This game is mostly luck. Good hand-outs help, but only a little."
_ALL_LUCK_TEXT = "With two players there are no decisions, so the game is all luck."
_MIN_NON_CHART_HEIGHT = 16  # rows, including the chart's title
_MAX_BAR_HEIGHT = 5


@dataclass(frozen=True)
class BreakdownModel:
    seat: int
    name: str
    # Of a percentage point: start, luck, own, others, result; or empty.
    tenths: tuple[int, ...]
    is_over: bool
    footnote: str


class BreakdownCard(CanvasWidget[BreakdownModel]):
    DEFAULT_CSS = "BreakdownCard { height: 5; }"

    @override
    def paint_content(self, canvas: Canvas, content: BreakdownModel) -> None:
        canvas.draw_border(
            canvas.area,
            get_seat_color(content.seat),
            title=f"{truncate_text(content.name, 20)}: luck and decisions",
        )
        inside = canvas.area.shrink((1, 1, 1, 1))
        if inside.height > 2:
            canvas.write_paragraph(inside.shrink((2, 0, 0, 0)), content.footnote, ColorRole.GOLD)
        if not content.tenths:
            return
        start, *changes, result = content.tenths
        terms = [
            ("at the start", f"{start / 10:.1f}%", ColorRole.CHALK),
            *map(
                _format_change_term,
                ("luck", "own choices", "others' choices"),
                changes,
                strict=True,
            ),
            ("result" if content.is_over else "so far", f"= {result / 10:.1f}%", ColorRole.CHALK),
        ]
        width = min(inside.width // len(terms), 22)
        left = inside.x + (inside.width - width * len(terms)) // 2
        for column, (label, figure, color_role) in enumerate(terms):
            if width < len("others' choices"):
                label, figure = _SHORT_LABELS.get(label, label), figure.replace(" ", "")
            term_area = Region(left + column * width, 1, width, 2)
            canvas.write_centered(1, label, ColorRole.FAINT, within=term_area)
            canvas.write_centered(2, figure, color_role, within=term_area, bold=True)


def _format_change_term(label: str, tenths: int) -> tuple[str, str, ColorRole]:
    """Return `label`, the signed text of `tenths` in percentage points, and a color for its
    sign.
    """
    color_role = ColorRole.WARNING if tenths < 0 else ColorRole.LIME if tenths else ColorRole.CHALK
    return label, f"{'-' if tenths < 0 else '+'} {abs(tenths) / 10:.1f}", color_role


class DiceReviewPage(ReviewPage):
    COLUMNS = (
        ListColumn("Turn", 4, is_right_aligned=True),
        ListColumn("Player", 7, stretch=1),
        ListColumn("Gave", 20, stretch=2, narrow_width=0),
        ListColumn("Grade", 9),
        ListColumn("Cost", 4, is_right_aligned=True),
        ListColumn("Better", 20, stretch=2, narrow_width=0),
    )

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self._chart, self._breakdown, self._notes = Chart(), BreakdownCard(), Notes()
        self._moments = find_key_moments(replay)
        self._charted_analysis, self._chart_data = (
            PENDING,
            analysis_text.build_chart_data(replay, PENDING),
        )

    @override
    def get_widgets(self) -> Sequence[Widget]:
        return [self._chart, self._breakdown, self.row_list, self._notes]

    @override
    def get_event_indexes(self, analysis: Analysis) -> Sequence[int]:
        return [hand_out.index for hand_out in _get_hand_outs(analysis)]

    @override
    def get_initial_row(self, analysis: Analysis, seat: int) -> int:
        """Return the row of `seat`'s costliest hand-out, or 0 if it made none."""
        costs = {row: c.cost for row, c in enumerate(_get_hand_outs(analysis)) if c.seat == seat}
        return max(costs, key=costs.__getitem__, default=0)

    @override
    def update_widgets(self, analysis: Analysis, seat: int, screen_size: ScreenSize) -> None:
        replay, hand_outs, player_count = (
            self.replay,
            _get_hand_outs(analysis),
            len(self.replay.names),
        )
        if analysis is not self._charted_analysis:
            self._charted_analysis, self._chart_data = (
                analysis,
                analysis_text.build_chart_data(replay, analysis),
            )
        self.row_list.set_rows(
            len(hand_outs),
            lambda row: self._build_row(hand_outs[row], seat),
            self._get_empty_text(analysis),
        )
        selected_hand_out = hand_outs[self.row_list.selected_index] if hand_outs else None
        self._notes.set_content(self._build_notes(selected_hand_out) if selected_hand_out else ())

        self._notes.styles.height = (
            5 if screen_size.is_upright else 4 if screen_size.is_narrow else 3
        )
        self._breakdown.styles.height = (
            4 if screen_size.is_short else 6 if screen_size.is_narrow else 5
        )
        available_height = screen_size.height - BARS_HEIGHT - 5 * screen_size.is_narrow
        spare_height = (
            available_height
            - _MIN_NON_CHART_HEIGHT
            - min(max(0, len(hand_outs) - 5), available_height // 6)
        )
        self._chart.styles.height = 1 + player_count * max(
            1, min(spare_height // player_count, _MAX_BAR_HEIGHT)
        )
        last_index = len(replay.entries) - 1
        moments = (*self._moments, *analysis_text.get_mistake_moments(analysis))
        chart = ChartModel(
            self._chart_data,
            selected_hand_out.index if selected_hand_out else last_index,
            last_index,
            seat,
            moments,
        )
        self._chart.set_content(
            chart if screen_size.is_upright or not screen_size.is_small else None
        )
        self._breakdown.set_content(
            BreakdownModel(
                seat,
                replay.names[seat],
                analysis.dice.breakdowns[seat].round_to_tenths() if analysis.dice else (),
                bool(replay.states[-1].winners),
                _ALL_LUCK_TEXT if player_count == 2 else _MOSTLY_LUCK_TEXT,
            )
        )

    @override
    def format_summary(self, analysis: Analysis, seat: int) -> str:
        name = self.replay.names[seat]
        grades = [hand_out.grade for hand_out in _get_hand_outs(analysis) if hand_out.seat == seat]
        if not grades:
            return f"{name} had no choice to make."
        mistake_count = sum(grade in analysis_text.MOMENT_KINDS_BY_GRADE for grade in grades)
        verdict = format_count(mistake_count, "mistake") if mistake_count else "no mistakes"
        return f"{name} made {verdict} in {format_count(len(grades), 'hand-out')}."

    def _build_notes(self, hand_out: HandOutReview) -> tuple[StatusMessage, ...]:
        """Return the full description and grade of `hand_out`, which its row may have truncated."""
        description = StatusMessage(describe_entry(self.replay, hand_out.index))
        return description, *analysis_text.build_hand_out_notes(self.replay, hand_out)

    def _get_empty_text(self, analysis: Analysis) -> str:
        """Return the text to show when the list has no hand-outs."""
        if len(self.replay.names) == 2:
            return "Every Little Stinker goes to the other player: there is nothing to grade."
        return "Nobody had a choice of hand-out." if analysis.dice else ""

    def _build_row(self, hand_out: HandOutReview, seat: int) -> list[ListCell]:
        """Return the list cells for `hand_out`, dimmed unless `seat` made it."""
        previous_state = self.replay.states[hand_out.index - 1]
        color_role = SEVERITY_COLORS[analysis_text.GRADE_SEVERITIES[hand_out.grade]]
        text_color = ColorRole.CHALK if hand_out.seat == seat else ColorRole.FAINT
        is_best = hand_out.grade is HandOutGrade.BEST
        kind = analysis_text.MOMENT_KINDS_BY_GRADE.get(hand_out.grade)
        symbol = MOMENT_MARKERS[kind][0] if kind else "✓" if is_best else " "
        return [
            ListCell(str(hand_out.turn), text_color),
            ListCell(previous_state.name(hand_out.seat), get_seat_color(hand_out.seat)),
            ListCell(format_hand_out(previous_state, hand_out.chosen.to), text_color),
            ListCell(f"{symbol} {hand_out.grade}", color_role),
            ListCell("" if is_best else analysis_text.format_cost(hand_out), color_role),
            ListCell(
                "" if is_best else format_hand_out(previous_state, hand_out.best.to), text_color
            ),
        ]


def _get_hand_outs(analysis: Analysis) -> Sequence[HandOutReview]:
    """Return the graded hand-outs of `analysis`; empty if it has no dice results."""
    return analysis.dice.hand_outs if analysis.dice else ()
