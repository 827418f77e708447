"""The pages of a player's statistics: each one's figures, trends and text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from replays.statistics import PlayerStatistics
from tui.controllers.daily import calendar, results
from tui.storage.progress import DailyAttempt, DrillTotals
from tui.storage.settings import Settings

_TREND_WINDOW = 5  # the latest values, which are compared with as many before them
_WIN_RATE_WINDOW = 10  # dice games in the moving average


@dataclass(frozen=True)
class TrendSeries:
    """A series of dated values to chart."""

    title: str
    points: tuple[tuple[date, float], ...]  # in chronological order
    value_format: str = "{:.1f}"
    axis_max: float = 0  # raised if a value exceeds it

    @property
    def change_summary(self) -> str:
        """A sentence that compares the mean of the latest values with that of the preceding ones.

        Empty with fewer than four values.
        """
        values = [value for _, value in self.points]
        if (count := min(_TREND_WINDOW, len(values) // 2)) < 2:
            return ""
        recent_mean, earlier_mean = fmean(values[-count:]), fmean(values[-2 * count : -count])
        recent, earlier = (
            self.value_format.format(recent_mean),
            self.value_format.format(earlier_mean),
        )
        comparison = (
            "as before"
            if recent == earlier
            else f"{'up' if recent_mean > earlier_mean else 'down'} from {earlier}"
        )
        return f"{self.title}: lately {recent}, {comparison}."


@dataclass(frozen=True)
class StatisticsPage:
    name: str
    empty_text: str  # shown while the page has no data
    figures: tuple[tuple[str, str], ...] = ()  # (label, value) pairs
    trends: tuple[TrendSeries, ...] = ()
    note: str = ""


def build_statistics_pages(
    statistics: PlayerStatistics,
    attempts: Mapping[date, DailyAttempt],
    drills: Mapping[date, DrillTotals],
    settings: Settings,
) -> tuple[StatisticsPage, ...]:
    """Return the pages for Stinker, dice, the daily and the drills, in that order."""
    return (
        _build_words_page(statistics.get_for_game("words")),
        _build_dice_page(statistics.get_for_game("dice")),
        _build_daily_page(attempts),
        _build_drills_page(drills, settings),
    )


def _build_words_page(statistics: PlayerStatistics) -> StatisticsPage:
    empty_text = "Your funniest answers will hang here. Play a game, and win a round!"
    if not statistics.performances:
        return StatisticsPage("Stinker", empty_text)
    total = statistics.total
    figures = _format_figures(
        played=total.games, won=total.wins, streak=statistics.streak, best=statistics.best_streak
    )
    trend = TrendSeries(
        "Points a round", tuple((game.day, game.points) for game in statistics.performances)
    )
    return StatisticsPage("Stinker", empty_text, figures, (trend,), trend.change_summary)


def _build_dice_page(statistics: PlayerStatistics) -> StatisticsPage:
    """Return the dice page.

    Dice is mostly luck, so it compares wins with chance and shows no streak.
    """
    empty_text = "Are you lucky? Finish a game of dice, and see how you do against chance."
    if not statistics.performances:
        return StatisticsPage("Dice", empty_text)
    total, expected_wins = (
        statistics.total,
        sum(1 / game.player_count for game in statistics.performances),
    )
    figures = _format_figures(played=total.games, won=total.wins, by_chance=f"{expected_wins:.1f}")
    rates = tuple(
        (game.day, fmean(statistics.results[max(0, end - _WIN_RATE_WINDOW) : end]))
        for end, game in enumerate(statistics.performances, start=1)
    )
    note = f"Dice is mostly luck: chance alone would win {expected_wins:.1f} of your {total.games}."
    return StatisticsPage(
        "Dice",
        empty_text,
        figures,
        (TrendSeries("Won, of the last ten", rates, "{:.0%}", 1),),
        note,
    )


def _build_daily_page(attempts: Mapping[date, DailyAttempt]) -> StatisticsPage:
    empty_text = "Three new cards every day, the same for everyone. Start a streak today!"
    if not (
        completed := {
            day: attempt for day, attempt in sorted(attempts.items()) if attempt.is_fully_answered
        }
    ):
        return StatisticsPage("Daily", empty_text)
    figures = _format_figures(
        played=len(completed),
        cards_won=sum(poll.is_won for attempt in completed.values() for poll in attempt.polls),
        streak=results.compute_streak(calendar.get_today(), attempts),
        best=results.compute_best_streak(attempts),
    )
    votes = tuple((day, results.count_votes(attempt)) for day, attempt in completed.items())
    trend = TrendSeries("Votes a day", votes, "{:.0f}", results.MAX_VOTES)
    return StatisticsPage("Daily", empty_text, figures, (trend,), trend.change_summary)


def _build_drills_page(drills: Mapping[date, DrillTotals], settings: Settings) -> StatisticsPage:
    empty_text = "Race the clock for a joke, or solve a dice puzzle. Each takes a minute."
    total, legacy_best_ms = sum(drills.values(), DrillTotals()), settings.best_drill_ms
    if not (drills or legacy_best_ms or settings.best_streak):
        return StatisticsPage("Drills", empty_text)
    figures = _format_figures(
        cards=total.cards,
        best_time="-" if total.best_ms is None else _format_seconds(total.best_ms),
        puzzles=total.puzzles,
        best_run=settings.best_streak,
    )
    by_day: Sequence[tuple[date, DrillTotals]] = sorted(drills.items())
    times = tuple((day, item.best_ms / 1000) for day, item in by_day if item.best_ms)
    solved = tuple((day, item.solved / item.puzzles) for day, item in by_day if item.puzzles)
    trends = (
        TrendSeries("Best time of the day", times, "{:.1f} s"),
        TrendSeries("Puzzles right", solved, "{:.0%}", 1),
    )
    note = trends[0].change_summary or trends[1].change_summary
    if legacy_best_ms and not note:
        note = f"Before a time needed a joke, your best was {_format_seconds(legacy_best_ms)} s."
    return StatisticsPage(
        "Drills", empty_text, figures, tuple(item for item in trends if item.points), note
    )


def _format_seconds(milliseconds: int) -> str:
    """Format `milliseconds` as seconds, truncated to one decimal place."""
    return f"{milliseconds // 100 / 10:.1f}"


def _format_figures(**figures: object) -> tuple[tuple[str, str], ...]:
    """Return a (label, value) pair of strings for each keyword, with spaces for the label's
    underscores.
    """
    return tuple((label.replace("_", " "), str(value)) for label, value in figures.items())
