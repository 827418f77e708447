"""The `stinker sim` command."""

import os
from contextlib import closing
from copy import replace
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ai.dice.odds import Odds
from ai.dice.solver import Solver
from ai.game_setup import GameSetup
from ai.levels import Level
from ai.process_pool import count_usable_cores, map_in_parallel
from ai.simulation import WinRate, compute_win_rate, simulate_series_game
from engine.dice.events import Faces
from engine.errors import FileError, SetupError, StinkerError
from engine.files import create_private_file
from engine.rng import generate_seed
from engine.text import format_count
from engine.words.pace import Pace
from engine.words.packs import load_builtin_packs
from replays.codec import encode_entry
from replays.recorder import build_replay_file_name
from tui.cli.options import GameArgument, JsonOption, SeedOption, expand_game_options
from tui.cli.output import print_json, print_line, redirect_stdout_to_stderr, show_progress_bar
from tui.controllers.options import OPTIONS, GameName, GameOptions
from tui.controllers.setup_builder import BotSelection, parse_bots
from tui.storage.pack_catalog import PackCatalog
from tui.storage.paths import get_cache_directory


@dataclass(frozen=True)
class _SimulatedGame:
    """The result of one game, as a worker process returns it."""

    win_shares: tuple[float, ...]
    file_name: str
    replay: bytes


@expand_game_options(name for name, option in OPTIONS.items() if option.game)
def simulate_games(
    game: GameArgument,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,C", help="One a seat: a bot from `stinker bots`, or file.py:ClassName."
        ),
    ] = "easy,medium,hard",
    games: Annotated[int, typer.Option(help="How many games to play.")] = 100,
    seed: SeedOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a replay of each game here.")
    ] = None,
    as_json: JsonOption = False,
    jobs: Annotated[
        int | None, typer.Option(help="How many cores to use. Default all of them.")
    ] = None,
    *,
    options: GameOptions,
) -> None:
    """Play bots against each other, and print their win rates."""
    for flag, value in (("--games", games), ("--jobs", jobs)):
        if value is not None and value < 1:
            raise SetupError(f"{flag} is 1 or more, not {value}.")
    options.check_for_game(game)
    # Games already occupy every core, so numpy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    with redirect_stdout_to_stderr():
        parsed_bots = parse_bots(bots, game, allow_plugins=True)
        setup = _build_setup(game, options, parsed_bots)
        wins = _run_simulation(setup, games, generate_seed() if seed is None else seed, jobs, out)

    rates = [
        (bot, compute_win_rate(win_total, games))
        for bot, win_total in zip(parsed_bots.specs, wins, strict=True)
    ]
    if as_json:
        rows = [
            {"bot": bot, "win_rate": rate.rate, "low": rate.low, "high": rate.high}
            for bot, rate in rates
        ]
        print_json({"games": games, "bots": rows})
    else:
        print_line(f"{setup.game.title}: {format_count(games, 'game')}, seats rotated")
        _print_win_rates(rates)


def _build_setup(game: GameName, options: GameOptions, bots: BotSelection) -> GameSetup:
    """Build the setup for a bots-only game.

    For dice with a hard bot, it includes the solved odds.
    """
    if game is GameName.WORDS:
        # Built-in packs only, so that a seed gives the same result on every machine.
        packs = options.resolve_packs(PackCatalog(load_builtin_packs()))
        words_setup = options.build_words_setup(bots.players, packs, Pace.NORMAL)
        return replace(words_setup, bot_plugins=bots.plugins)
    dice_setup, solver = options.build_dice_setup(bots.players), Solver(get_cache_directory())
    if Level.HARD not in bots.specs:
        return replace(dice_setup, bot_plugins=bots.plugins)
    # Solved here and sent to the workers, so that none solves again, even without a cache.
    odds = solver.get_odds(len(bots.players), dice_setup.faces)
    return replace(dice_setup, bot_plugins=bots.plugins, odds=partial(_get_precomputed_odds, odds))


def _get_precomputed_odds(odds: Odds, players: int, faces: Faces) -> Odds:
    """Return `odds`, ignoring the other arguments.

    With `partial`, it is a picklable substitute for the solver.
    """
    return odds


def _run_simulation(
    setup: GameSetup,
    game_count: int,
    seed: int,
    job_count: int | None,
    output_directory: Path | None,
) -> list[float]:
    """Play `game_count` games on up to `job_count` cores, and return each bot's total wins.

    Joint winners share a win.

    If `output_directory` is given, each replay is written there.
    """
    wins = [0.0] * len(setup.players)
    results = map_in_parallel(
        partial(_simulate_game, setup, seed, output_directory is not None),
        game_count,
        job_count or count_usable_cores(),
    )
    with show_progress_bar(game_count, "Playing") as advance_progress, closing(results):
        for game_number, result in enumerate(results, start=1):
            wins = [
                win_total + share for win_total, share in zip(wins, result.win_shares, strict=True)
            ]
            if output_directory:
                _write_replay(
                    output_directory,
                    f"{game_number:0{len(str(game_count))}}-{result.file_name}",
                    result.replay,
                )
            advance_progress()
    return wins


def _simulate_game(
    setup: GameSetup, seed: int, include_replay: bool, game_index: int
) -> _SimulatedGame:
    """Play the game at `game_index` of the series for `seed`.

    The result has a replay only if `include_replay` is set.
    """
    try:
        match = simulate_series_game(setup, seed, game_index)
    except StinkerError as error:
        raise StinkerError(f"{error} That was in game {game_index + 1} of --seed {seed}.") from None
    if not include_replay:
        return _SimulatedGame(match.win_shares, "", b"")
    table = match.table
    return _SimulatedGame(
        match.win_shares,
        build_replay_file_name(table.header),
        b"".join(map(encode_entry, table.log)),
    )


def _write_replay(directory: Path, name: str, replay: bytes) -> None:
    """Write `replay` to the new file `name` in `directory`.

    Raise `FileError` if it exists or cannot be written.
    """
    try:
        create_private_file(directory / name, exist_ok=False)
        (directory / name).write_bytes(replay)
    except OSError as error:
        raise FileError(
            f"{directory}: replays cannot be written here ({error.strerror})"
        ) from error


def _print_win_rates(rates: list[tuple[str, WinRate]]) -> None:
    """Print a table of each bot's win rate and its 95% confidence interval."""
    width = max(8, *(len(bot) + 2 for bot, _ in rates))
    print_line(f"{'bot':<{width}}{'wins':>6}   95% interval")
    for bot, rate in rates:
        print_line(f"{bot:<{width}}{rate.rate:>6.1%}   {rate.low:.1%} to {rate.high:.1%}")
