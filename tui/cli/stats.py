"""The `stinker stats` command."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import asdict
from datetime import date
from typing import Annotated

import typer

from engine.text import format_count
from replays.statistics import PlayerStatistics, Rivalry, TopAnswer
from tui.cli.output import print_error, print_json, print_line, refresh_with_progress
from tui.controllers.daily import calendar, results
from tui.controllers.statistics import StatisticsPage, build_statistics_pages
from tui.storage.progress import DailyAttempt, DrillTotals
from tui.storage.services import create_local_services
from tui.storage.settings import Settings

_JSON_VERSION = 1
_MAX_PRINTED_ANSWERS = 10


def print_statistics(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show your record, from your replays."""
    services = create_local_services()
    if services.startup_warning:
        print_error(services.startup_warning)
    with closing(services.replay_catalog) as catalog:
        refresh_with_progress(catalog)
        statistics = services.prepare_statistics_query()()
        damaged_count = sum(bool(game.error) for game in catalog.list_games(None, "damaged"))
    with closing(services):
        attempts = services.progress.get_daily_attempts()
        drill_totals = services.progress.get_drill_totals()
        if services.progress.error_message:
            print_error(services.progress.error_message)
    if damaged_count:
        print_error(
            f"notice: left out {format_count(damaged_count, 'damaged replay')}; "
            "see `stinker replay`"
        )
    if as_json:
        print_json(
            _serialize_statistics(statistics)
            | _serialize_progress(attempts, drill_totals, services.settings)
        )
    else:
        for line in _iter_report_lines(
            statistics,
            build_statistics_pages(statistics, attempts, drill_totals, services.settings),
        ):
            print_line(line)


def _iter_report_lines(
    statistics: PlayerStatistics, pages: Iterable[StatisticsPage]
) -> Iterator[str]:
    """Yield the lines of the text report: total wins, each page's figures, results by opponent and
    top answers.
    """
    if not (total := statistics.total).games:
        yield "You have not finished a game yet."
        yield "Start your record with `stinker play words`, or today's cards with `stinker daily`."
    else:
        yield (
            f"You have won {total.wins} of {format_count(total.games, 'game')} ({total.rate:.0%})."
        )
    for page in pages:
        if page.figures:
            figures = ", ".join(f"{label} {figure}" for label, figure in page.figures)
            yield from ("", f"{page.name}: {figures}", *[f"  {page.note}"] * bool(page.note))
    opponent_groups = (
        ("friend", statistics.friends, "they"),
        ("bot", statistics.bots, "it"),
        ("level", statistics.levels, "it"),
    )
    for heading, rivalries, pronoun in opponent_groups:
        if rivalries:
            yield from ("", f"Against each {heading}")
            yield from (_format_rivalry(rivalry, pronoun) for rivalry in rivalries.values())
    if statistics.top_answers:
        yield from ("", f"Hall of fame ({format_count(statistics.rounds_won, 'round')} won)")
        for top_answer in statistics.top_answers[:_MAX_PRINTED_ANSWERS]:
            yield f"  {top_answer.winning_answer.points:2}  {top_answer.winning_answer.answer}"
            yield f"      {top_answer.winning_answer.prompt}"


def _format_rivalry(rivalry: Rivalry, pronoun: str) -> str:
    """Return the report line for the results against one opponent, who is referred to as
    `pronoun`.
    """
    games = format_count(rivalry.games, "game")
    return (
        f"  {rivalry.name:<10} {games:>9}: you won {rivalry.wins}, {pronoun} won {rivalry.losses}"
    )


def _serialize_statistics(statistics: PlayerStatistics) -> dict[str, object]:
    """Return the part of the `--json` output that comes from replays."""
    return {
        "version": _JSON_VERSION,
        **asdict(statistics.total),
        "streak": statistics.streak,
        "best_streak": statistics.best_streak,
        "by_game": {game: asdict(win_count) for game, win_count in statistics.by_game.items()},
        "bots": [_serialize_rivalry("name", rivalry) for rivalry in statistics.bots.values()],
        "levels": [_serialize_rivalry("bot", rivalry) for rivalry in statistics.levels.values()],
        "friends": [_serialize_rivalry("name", rivalry) for rivalry in statistics.friends.values()],
        "rounds_won": statistics.rounds_won,
        "hall_of_fame": [
            _serialize_top_answer(top_answer) for top_answer in statistics.top_answers
        ],
    }


def _serialize_rivalry(name_key: str, rivalry: Rivalry) -> dict[str, object]:
    """Return the results against one opponent as a JSON object, with the opponent's name under
    `name_key`.
    """
    return {
        name_key: rivalry.name,
        "games": rivalry.games,
        "wins": rivalry.wins,
        "losses": rivalry.losses,
    }


def _serialize_progress(
    attempts: Mapping[date, DailyAttempt],
    drill_totals: Mapping[date, DrillTotals],
    settings: Settings,
) -> dict[str, object]:
    """Return the "daily" and "drills" sections of the `--json` output."""
    total = sum(drill_totals.values(), DrillTotals())
    return {
        "daily": {
            "streak": results.compute_streak(calendar.get_today(), attempts),
            "best_streak": results.compute_best_streak(attempts),
            "days": [
                {
                    "date": str(day),
                    "votes": results.count_votes(attempt),
                    "on_time": attempt.on_time,
                }
                for day, attempt in sorted(attempts.items())
                if attempt.is_fully_answered
            ],
        },
        "drills": {
            "cards": total.cards,
            "best_ms": total.best_ms,
            "puzzles": total.puzzles,
            "solved": total.solved,
            "best_streak": settings.best_streak,
        },
    }


def _serialize_top_answer(top_answer: TopAnswer) -> dict[str, object]:
    won_round, game = top_answer.winning_answer, top_answer.game
    return {
        "prompt": won_round.prompt,
        "answer": won_round.answer,
        "points": won_round.points,
        "judge": won_round.judge or None,
        "started_at": game.started_at.isoformat().replace("+00:00", "Z"),
        "file": str(game.path),
        "round": won_round.round,
    }
