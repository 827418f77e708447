"""Exact win rates of one hand-out policy against opponents who all use another.

Column `n` of the probabilities is for the evaluated player who is `n` seats after the roller. That
player's policy therefore fills the giver's column, and the opponents' policy fills the rest.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from ai.dice.heuristics import (
    HandOutHeuristic,
    assign_all_to_fewest,
    assign_all_to_next,
    split_evenly,
)
from ai.dice.odds import PROBABILITY_SCALE, Odds, compute_position_index
from ai.dice.state_space import (
    IntArray,
    StateSpace,
    WinProbabilities,
    compute_position_indices,
    list_pile_splits,
)
from ai.dice.value_iteration import HandOutPolicy, run_value_iteration
from engine.dice.state import TOTAL_DICE

BEST_REPLY = "best reply"


class Evaluation:
    """Evaluates the stateless bots, and `BEST_REPLY`, in the game that `odds` describes."""

    def __init__(self, odds: Odds) -> None:
        self._faces, self._space = odds.faces, StateSpace(odds.player_count)
        each, spare = divmod(TOTAL_DICE, odds.player_count)
        self.opening = compute_position_index((each,) * odds.player_count, spare)
        self.solved = (
            np.frombuffer(odds.table, "<u4").reshape(-1, odds.player_count) / PROBABILITY_SCALE
        )
        self._policies: Mapping[str, HandOutPolicy] = {
            "random": self._apply_random_policy,
            "easy": self._create_heuristic_policy(split_evenly),
            "next": self._create_heuristic_policy(assign_all_to_next),
            "medium": self._create_heuristic_policy(assign_all_to_fewest),
            "hard": self._create_table_policy(self.solved),
            BEST_REPLY: self._apply_best_reply,
        }

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in self._policies if kind != BEST_REPLY]

    def compute_win_probabilities(
        self, player_policy: str, opponent_policy: str
    ) -> WinProbabilities:
        """Return the player's win probability for every position and seat."""

        def apply_policies(
            dice: int, sweep: int, probabilities: WinProbabilities
        ) -> WinProbabilities:
            next_probabilities = self._policies[opponent_policy](dice, sweep, probabilities)
            next_probabilities[:, -1] = self._policies[player_policy](dice, sweep, probabilities)[
                :, -1
            ]
            return next_probabilities

        return run_value_iteration(self._space, self._faces, apply_policies)

    def compute_win_rate(self, player_policy: str, opponent_policy: str) -> float:
        """Return the player's win probability in a new game, averaged over seats."""
        return float(
            self.compute_win_probabilities(player_policy, opponent_policy)[self.opening].mean()
        )

    def _apply_random_policy(
        self, dice: int, sweep: int, probabilities: WinProbabilities
    ) -> WinProbabilities:
        space = self._space
        next_probabilities = probabilities[: space.get_layer(dice).stop].copy()
        for given in reversed(range(space.player_count, dice)):
            states = space.get_layer(given)
            next_probabilities[states] = next_probabilities.take(
                space.successors[:, states], axis=0
            ).mean(axis=0)
        return next_probabilities

    def _apply_best_reply(
        self, dice: int, sweep: int, probabilities: WinProbabilities
    ) -> WinProbabilities:
        return probabilities.take(self._space.find_best_end_positions(dice, probabilities), axis=0)

    def _create_table_policy(self, table: WinProbabilities) -> HandOutPolicy:
        compute_next_states = cache(lambda dice: self._space.find_best_end_positions(dice, table))
        return lambda dice, sweep, probabilities: probabilities.take(
            compute_next_states(dice), axis=0
        )

    def _create_heuristic_policy(self, heuristic: HandOutHeuristic) -> HandOutPolicy:
        space = self._space

        @cache
        def compute_allocations(stinkers: int) -> IntArray:
            all_piles = list_pile_splits(
                space.player_count - 1, TOTAL_DICE - 1 - stinkers
            ).T.tolist()
            return np.array([heuristic(tuple(piles), stinkers) for piles in all_piles]).T

        @cache
        def compute_next_states(dice: int) -> IntArray:
            next_states = []
            for total in range(space.player_count, dice + 1):
                states = space.get_layer(total)
                rivals, giver = space.piles[:-1, states], space.piles[-1, states]
                indices = compute_position_indices(
                    *rivals[:-1], rivals[-1] - 1
                )  # indices into `list_pile_splits`
                given = compute_allocations(dice - total)[:, indices]
                next_states.append(
                    compute_position_indices(*(rivals + given), giver, space.mud[states])
                )
            return np.concatenate(next_states)

        return lambda dice, sweep, probabilities: probabilities.take(
            compute_next_states(dice), axis=0
        )
