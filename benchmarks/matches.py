"""Simulates a series of games between bots, for the benchmarks that need one."""

from collections.abc import Iterator

from ai.game_setup import GameSetup
from ai.simulation import SimulationResult, simulate_series_game


def play_matches(setup: GameSetup, games: int, seed: int) -> Iterator[SimulationResult]:
    return (simulate_series_game(setup, seed, index) for index in range(games))
