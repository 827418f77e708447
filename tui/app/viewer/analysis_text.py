"""Messages, timeline markers and chart data built from an analysis, for the viewer and the
review.
"""

from itertools import accumulate
from typing import TYPE_CHECKING

from ai.dice.hints import HandOutGrade, format_hand_out
from ai.dice.review import HandOutReview
from engine.text import format_count, join_names
from engine.words.events import RoundWon
from replays.replay import Replay
from replays.timeline import KeyMoment, KeyMomentKind
from tui.app.base.drawing.text import format_duration
from tui.app.viewer.analysis import Analysis
from tui.app.viewer.widgets.chart import ChartData
from tui.controllers.status_message import Severity, StatusMessage

if TYPE_CHECKING:
    from ai.words.review import RoundReview

GRADE_SEVERITIES = {
    HandOutGrade.BEST: Severity.SUCCESS,
    HandOutGrade.FINE: Severity.NORMAL,
    HandOutGrade.MISTAKE: Severity.WARNING,
    HandOutGrade.BLUNDER: Severity.WARNING,
}
MOMENT_KINDS_BY_GRADE = {
    HandOutGrade.MISTAKE: KeyMomentKind.MISTAKE,
    HandOutGrade.BLUNDER: KeyMomentKind.BLUNDER,
}


def build_chart_data(replay: Replay, analysis: Analysis) -> ChartData:
    """Return each seat's points (word game) or win probability (dice game) at every event.

    A dice chart has only a status title until `analysis` has its results.
    """
    if replay.game.id == "words":
        series = [_compute_running_scores(replay, seat) for seat in range(len(replay.names))]
        return ChartData("Points", replay.names, series, max(1, *replay.states[-1].scores), "d")
    if analysis.dice:
        return ChartData("Win chance", replay.names, analysis.dice.series)
    return ChartData(analysis.error_message or "Working out the win chances…", replay.names)


def _compute_running_scores(replay: Replay, seat: int) -> list[int]:
    """Return `seat`'s cumulative score after each entry of `replay`."""
    events = (entry.event for entry in replay.entries)
    return list(
        accumulate(e.points if isinstance(e, RoundWon) and e.seat == seat else 0 for e in events)
    )


def get_mistake_moments(analysis: Analysis) -> list[KeyMoment]:
    """Return a key moment for each hand-out that is graded as a mistake or a blunder."""
    return [
        KeyMoment(hand_out.index, MOMENT_KINDS_BY_GRADE[hand_out.grade], "")
        for hand_out in (analysis.dice.hand_outs if analysis.dice else ())
        if hand_out.grade in MOMENT_KINDS_BY_GRADE
    ]


def format_cost(hand_out: HandOutReview) -> str:
    """Return `hand_out`'s cost in percentage points, to one decimal place.

    It is rounded down, so that it never appears to reach a grade that it did not get.
    """
    return f"{int(1000 * hand_out.cost) / 10:.1f}"


def build_hand_out_notes(replay: Replay, hand_out: HandOutReview) -> tuple[StatusMessage, ...]:
    """Return messages that give `hand_out`'s grade, any better hand-out, and the reason."""
    severity = GRADE_SEVERITIES[hand_out.grade]
    if hand_out.grade is HandOutGrade.BEST:
        if hand_out.chosen.to != hand_out.best.to:
            return (StatusMessage("As good as the best hand-out.", severity),)
        return StatusMessage("The best hand-out.", severity), StatusMessage(
            hand_out.explanation, Severity.MUTED
        )
    better = format_hand_out(replay.states[hand_out.index - 1], hand_out.best.to)
    verdict = (
        f"{hand_out.grade.capitalize()}: it costs {format_cost(hand_out)} points. Better: {better}."
    )
    return StatusMessage(verdict, severity), StatusMessage(hand_out.explanation, Severity.MUTED)


def build_round_notes(replay: Replay, review: RoundReview, seat: int) -> tuple[StatusMessage, ...]:
    """Return messages that explain a round's result, `seat`'s answer, and its alternatives."""
    attempt = review.seat_reviews[seat]
    notes = [
        StatusMessage(review.explanation, Severity.MUTED),
        StatusMessage(_describe_attempt(replay.states[review.index].name(seat), review, seat)),
    ]
    if alternatives := [f"{other.text} ({other.points})" for other in attempt.suggestions]:
        notes.append(
            StatusMessage(
                f"That rack could have made {join_names(alternatives, 'or')}.", Severity.INFO
            )
        )
    return tuple(notes)


def _describe_attempt(name: str, review: RoundReview, seat: int) -> str:
    """Return a sentence on `seat`'s round: its time, tiles, points and why it lost, or its
    absence.
    """
    attempt, result = review.seat_reviews[seat], review.result
    if (answer := attempt.answer) is None:
        return f"{result.judge_byline} judged." if seat == result.judge else f"{name} sat it out."
    time_text = (
        "" if attempt.duration_ms is None else f"took {format_duration(attempt.duration_ms)} and "
    )
    tiles_text = "" if answer.is_hidden else f"used {format_count(len(answer.tiles), 'tile')}"
    loss_text = (
        f": {reason}"
        if attempt.answer_score and (reason := attempt.answer_score.loss_reason)
        else ""
    )
    return (
        f"{answer.byline} {time_text}{tiles_text or 'had an answer'}, "
        f"worth {answer.points}{loss_text}."
    )
