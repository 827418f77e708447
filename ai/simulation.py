"""Simulation of games between bots, on a `ManualClock`."""

import math
from copy import replace
from dataclasses import dataclass

from ai.game_setup import GameSetup
from engine.clock import ManualClock
from engine.rng import create_rng
from engine.table import AnyTable

_Z_95 = 1.959964


@dataclass(frozen=True)
class SimulationResult:
    """One finished game of a simulated series."""

    table: AnyTable
    # Each bot's fraction of the win, in the order of `GameSetup.players`.
    win_shares: tuple[float, ...]


@dataclass(frozen=True)
class WinRate:
    """A win rate with the bounds of its 95% confidence interval."""

    rate: float
    low: float
    high: float


def simulate_game(setup: GameSetup) -> AnyTable:
    """Play a game between bots to its end and return the table.

    Raise `StinkerError` if a plugin bot fails.
    """
    clock = ManualClock()
    table = setup.create_table(clock)
    table.start_clock()
    clock.run_all_timers()
    return table


def simulate_series_game(setup: GameSetup, seed: int, game_index: int) -> SimulationResult:
    """Play game `game_index` of the series defined by `seed`.

    It depends on no other game of the series, so it can run in any process.
    """
    order = compute_seating_order(len(setup.players), seed, game_index)
    players = tuple(setup.players[bot_index] for bot_index in order)
    game_seed = create_rng(seed, "game", game_index).getrandbits(53)
    table = simulate_game(replace(setup, players=players, seed=game_seed, origin="sim"))
    winners = table.state.winners
    shares = ((order.index(bot_index) in winners) / len(winners) for bot_index in range(len(order)))
    return SimulationResult(table, tuple(shares))


def compute_seating_order(player_count: int, seed: int, game_index: int) -> list[int]:
    """Return the index of the bot in each seat for game `game_index` of a series.

    Each game rotates the bots by one seat, so that none keeps an advantageous seat. After each full
    rotation they are also shuffled: at dice, a bot's neighbours can be worth ten points of win
    rate, which is far more than its skill is.
    """
    rotation_count, offset = divmod(game_index, player_count)
    base_order = list(range(player_count))
    if rotation_count:
        create_rng(seed, "neighbours", rotation_count).shuffle(base_order)
    return [base_order[(seat - offset) % player_count] for seat in range(player_count)]


def compute_win_rate(wins: float, game_count: int) -> WinRate:
    """Return `wins / game_count` with its 95% Wilson score interval.

    That interval stays valid for few games and for rates near 0.
    """
    rate, correction = wins / game_count, _Z_95**2 / game_count
    center = (rate + correction / 2) / (1 + correction)
    half_width = math.sqrt(correction * rate * (1 - rate) + correction**2 / 4) / (1 + correction)
    return WinRate(
        rate, max(0, min(rate, center - half_width)), min(1, max(rate, center + half_width))
    )
