"""The score pad's model, and its compact form: a strip of names and totals, or only the leaders."""

from dataclasses import dataclass

from rich.cells import cell_len

from engine.words.state import Phase
from engine.words.view import WordsView
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD, find_winning_answer
from tui.controllers.words.names import format_seat_name
from tui.terminal.color_roles import ColorRole

RACE_PHASES = (Phase.DRAW, Phase.RACE, Phase.NAME_JUDGE)

YELLED_STATUS, THINKING_STATUS, JUDGE_STATUS = "STINKER!", "thinking", "judge"

# In columns.
PLAYER_WIDTH, MIN_PLAYER_WIDTH = 13, 10
_LEADER_NAME_WIDTH = 8


@dataclass(frozen=True)
class ScorePadModel:
    view: WordsView
    own_seat: int | None
    uncounted_points: int = 0  # that the scoring animation has yet to add

    @property
    def totals(self) -> list[int]:
        """Each seat's score as currently displayed, without `uncounted_points`."""
        totals = list(self.view.scores)
        if winner := find_winning_answer(self.view):
            totals[winner.seat] -= self.uncounted_points
        return totals

    @property
    def finished_seats(self) -> tuple[int, ...]:
        """The seats that have yelled in a race, or voted in a vote."""
        view = self.view
        return (
            view.yelled_seats
            if view.phase in RACE_PHASES
            else view.voted_seats * (view.phase is Phase.VOTING)
        )

    def get_marker(self, seat: int) -> str:
        """Return "✓" if `seat` has yelled or voted, "★" if it won the round, otherwise ""."""
        winner = find_winning_answer(self.view)
        return "✓" if seat in self.finished_seats else "★" if winner and winner.seat == seat else ""

    def get_status_text(self, seat: int) -> str:
        """Return a short status for `seat`, such as "thinking", "judge" or the points just won, or
        "".

        The number of tiles placed is omitted, because it could be mistaken for a score.
        """
        view, winner = self.view, find_winning_answer(self.view)
        if winner and winner.seat == seat:
            return f"+{winner.points - self.uncounted_points}"
        if seat in self.finished_seats:
            return YELLED_STATUS if view.phase in RACE_PHASES else "voted"
        if seat == view.judge and not view.is_over:
            return JUDGE_STATUS
        if view.phase is not Phase.RACE or seat not in view.racing_seats or view.is_over:
            return ""
        if seat == view.volunteer_seat:
            return "to judge"
        return (
            "spelling"
            if view.placed_tile_counts[seat]
            else ""
            if view.rules.hidden
            else THINKING_STATUS
        )

    def get_typing_indicator(self, seat: int) -> str:
        """Return "…" if `seat` has tiles in its tray during a race, otherwise ""."""
        return "…" * (self.view.phase is Phase.RACE and bool(self.view.placed_tile_counts[seat]))


def paint_score_strip(canvas: Canvas, model: ScorePadModel) -> None:
    """Draw each player's name, total and marker, or only the leaders if a large table does
    not fit.
    """
    view = model.view
    canvas.fill_area(canvas.area, ColorRole.TILE_SHADE)
    column_count = -(-len(view.players) // canvas.height)
    width = canvas.width // column_count
    if len(view.players) > COMPACT_LAYOUT_THRESHOLD and width < MIN_PLAYER_WIDTH:
        _paint_leaders(canvas, model)
        return
    for seat, total in enumerate(model.totals):
        y, column = divmod(seat, column_count)
        marker = model.get_marker(seat)
        color_role = ColorRole.RED_PRINT if marker else ColorRole.PRINT
        if not marker and width >= PLAYER_WIDTH:
            marker = f" {model.get_typing_indicator(seat)}".rstrip()
        score_text = f" {total}{marker}"
        available_width = max(1, width - 1 - max(3, len(score_text)))
        name = truncate_name(format_seat_name(view, seat), available_width, ellipsis=False)
        x = column * width + (width >= PLAYER_WIDTH)
        x = canvas.write_text(x, y, name, color_role, underline=seat == model.own_seat)
        canvas.write_text(x, y, score_text, color_role, bold=True)


def _paint_leaders(canvas: Canvas, model: ScorePadModel) -> None:
    """Draw as many top scorers as fit on one row, always including the user.

    The row ends with the number of players who have yelled or voted.
    """
    view, totals = model.view, model.totals
    finished_count = len(model.finished_seats)
    if view.rules.hidden and view.phase is Phase.RACE:
        finished_count = len(view.players) - view.racing_count - (view.judge is not None)
    count_text = f"✓{finished_count}/{len(view.players)}" if finished_count else ""
    available_width = canvas.write_right_aligned(
        canvas.width, 0, count_text, ColorRole.RED_PRINT, bold=True
    )
    entries = {
        seat: (
            truncate_name(format_seat_name(view, seat), _LEADER_NAME_WIDTH, ellipsis=False),
            f" {totals[seat]}{model.get_marker(seat)}  ",
        )
        for seat in sorted(view.seats, key=lambda seat: -totals[seat])
    }
    visible_seats = list(entries)
    while (
        sum(cell_len("".join(entries[seat])) for seat in visible_seats) > available_width + 1
        and len(visible_seats) > 1
    ):
        visible_seats.remove(
            next(seat for seat in reversed(visible_seats) if seat != model.own_seat)
        )
    x = 0
    for seat in visible_seats:
        name, score_text = entries[seat]
        x = canvas.write_text(x, 0, name, ColorRole.PRINT, underline=seat == model.own_seat)
        x = canvas.write_text(x, 0, score_text.rstrip(), ColorRole.PRINT, bold=True) + 2
