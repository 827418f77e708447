"""Value iteration over all positions, one layer at a time.

Dice on the apple never come back, so a layer depends only on itself and on those below it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from math import comb

import numpy as np
from numpy.typing import NDArray

from ai.dice.odds import PROBABILITY_SCALE, Odds, compute_winning_roll_probability
from ai.dice.state_space import (
    IntArray,
    StateSpace,
    WinProbabilities,
    compute_position_indices,
    list_pile_splits,
)
from engine.dice.events import Faces
from engine.dice.rules import SIDE_COUNT, get_max_protected_turns
from engine.dice.state import TOTAL_DICE

# With four or five players, best responses can cycle forever, so the policy is frozen after this
# many sweeps.
MAX_POLICY_SWEEPS = 60
CONVERGENCE_TOLERANCE = 1e-10

# Takes a layer's dice count, the sweep index and the current probabilities. Returns the
# probabilities at each intermediate position of a hand-out that ends in that layer.
type HandOutPolicy = Callable[[int, int, WinProbabilities], WinProbabilities]


def solve_odds(player_count: int, faces: Faces) -> Odds:
    """Compute all win probabilities, given that each player's hand-outs maximize their own."""
    space = StateSpace(player_count)
    end_positions = np.arange(0)

    def apply_best_response(
        dice_count: int, sweep: int, probabilities: WinProbabilities
    ) -> WinProbabilities:
        """Return the probabilities after the giver's best hand-out from each intermediate
        position.
        """
        nonlocal end_positions
        if sweep < MAX_POLICY_SWEEPS:
            end_positions = space.find_best_end_positions(dice_count, probabilities)
        return probabilities.take(end_positions, axis=0)

    tables = [run_value_iteration(space, faces, apply_best_response)]
    for _ in range(get_max_protected_turns(player_count, faces)):
        tables.append(_solve_protected_turn(space, faces, tables[-1]))
    return Odds(
        player_count, faces, np.rint(np.stack(tables) * PROBABILITY_SCALE).astype("<u4").tobytes()
    )


def _solve_protected_turn(
    space: StateSpace, faces: Faces, next_chances: WinProbabilities
) -> WinProbabilities:
    """Return the chances before a turn that rerolls a winning roll, given those after that turn.

    This is one step of backward induction, conditioned on the roll not winning.
    """
    probabilities, no_apple = np.zeros_like(next_chances), np.zeros_like(next_chances)
    for dice_count in space.dice_counts:
        layer, landings = (
            space.get_layer(dice_count),
            space.find_best_end_positions(dice_count, next_chances),
        )
        after_hand_out = _rotate_to_giver(next_chances.take(landings, axis=0))
        for block in _build_position_blocks(space.player_count, dice_count, faces):
            no_apple[block.positions] = block.compute_no_apple_term(after_hand_out)
        probabilities[layer] = no_apple[layer] + _compute_apple_term(
            space, layer, faces, next_chances, no_apple
        )
    counts = range(TOTAL_DICE + 1)
    by_dice_and_mud = np.array(
        [[compute_winning_roll_probability(held, mud, faces) for mud in counts] for held in counts]
    )
    win_probability = by_dice_and_mud[space.piles[0], space.mud]
    probabilities[:, 0] -= win_probability
    probabilities /= (1 - win_probability)[:, None]
    return probabilities


def run_value_iteration(space: StateSpace, faces: Faces, policy: HandOutPolicy) -> WinProbabilities:
    """Return the win probability for every position and seat when hand-outs follow `policy`."""
    probabilities = np.zeros((space.size, space.player_count))
    # The term of each probability for rolls with no apple.
    no_apple = np.zeros_like(probabilities)
    for dice_count in space.dice_counts:
        layer = space.get_layer(dice_count)
        blocks = _build_position_blocks(space.player_count, dice_count, faces)
        with_apples = _compute_apple_term(space, layer, faces, probabilities, no_apple)
        for sweep in count():
            after_hand_out = _rotate_to_giver(policy(dice_count, sweep, probabilities))
            for block in blocks:
                no_apple[block.positions] = block.compute_no_apple_term(after_hand_out)
            previous = probabilities[layer].copy()
            probabilities[layer] = no_apple[layer] + with_apples
            if np.abs(probabilities[layer] - previous).max() < CONVERGENCE_TOLERANCE:
                break
    return probabilities


def _rotate_to_giver(probabilities: WinProbabilities) -> WinProbabilities:
    """Rotate the seat axis so that the giver, who is last, comes first."""
    return np.roll(probabilities, 1, axis=-1)


@dataclass(frozen=True)
class _RollOutcomes:
    """The outcomes of rolls with no apple, for each split of some dice between roller and
    puddle.
    """

    kept: IntArray  # for each outcome, the roller's new pile
    puddle: IntArray
    weights: NDArray[np.float64]  # indexed by dice rolled - 1, then by outcome
    wins: NDArray[np.float64]  # indexed by dice rolled - 1


@cache
def _compute_roll_outcomes(dice_count: int, faces: Faces) -> _RollOutcomes:
    """Return the probabilities of rolls with no apple, for `dice_count` dice in hand and puddle."""
    outcomes = [
        (kept, mud) for kept in range(1, dice_count + 1) for mud in range(dice_count - kept + 1)
    ]
    column = {outcome: index for index, outcome in enumerate(outcomes)}
    weights, wins = np.zeros((dice_count, len(outcomes))), np.zeros(dice_count)
    for held in range(1, dice_count + 1):
        for muds in range(held + 1):
            for blanks in range(held - muds + 1):
                combinations = comb(held, muds) * comb(held - muds, blanks)
                combinations *= faces.mud**muds * faces.blank**blanks
                combinations *= faces.stinker ** (held - muds - blanks)
                puddle = dice_count - held
                outcome = (blanks, puddle + muds) if muds else (blanks + puddle, 0)
                if outcome in column:
                    weights[held - 1, column[outcome]] += combinations / SIDE_COUNT**held
                else:
                    wins[held - 1] += combinations / SIDE_COUNT**held
    kept, mud = np.array(outcomes).T
    return _RollOutcomes(kept, mud, weights, wins)


@dataclass(frozen=True)
class _PositionBlock:
    """The positions of a layer whose rivals hold the same total, and so share roll outcomes."""

    rolls: _RollOutcomes
    positions: IntArray  # indexed by dice rolled, then by the rivals' piles
    start_positions: IntArray  # of the hand-out, by outcome, then by the rivals' piles

    def compute_no_apple_term(self, after_hand_out: WinProbabilities) -> WinProbabilities:
        """Return the term of these positions' win probabilities for rolls with no apple."""
        # Not `@`: BLAS starts threads of its own, and frees their memory while the program quits.
        after = after_hand_out.take(self.start_positions, axis=0)
        probabilities: WinProbabilities = np.einsum("ho,ors->hrs", self.rolls.weights, after)
        probabilities[:, :, 0] += self.rolls.wins[:, None]
        return probabilities


def _build_position_blocks(
    player_count: int, dice_count: int, faces: Faces
) -> list[_PositionBlock]:
    """Group the positions with `dice_count` dice in play by the total that the rivals hold."""
    rival_piles = list_pile_splits(player_count - 1, dice_count - 1)
    totals = rival_piles.sum(axis=0)
    blocks = []
    for rest in range(1, dice_count - player_count + 2):
        rivals, rolls = (
            rival_piles[:, totals == dice_count - rest],
            _compute_roll_outcomes(rest, faces),
        )
        held = np.arange(1, rest + 1)[:, None]
        start_positions = compute_position_indices(
            *rivals, rolls.kept[:, None], rolls.puddle[:, None]
        )
        blocks.append(
            _PositionBlock(
                rolls, compute_position_indices(held, *rivals, rest - held), start_positions
            )
        )
    return blocks


def _compute_apple_term(
    space: StateSpace,
    layer: slice,
    faces: Faces,
    probabilities: WinProbabilities,
    no_apple: WinProbabilities,
) -> WinProbabilities:
    """Return the term of `layer`'s win probabilities for rolls with an apple, from lower layers."""
    held, rivals, mud = space.piles[0, layer], space.piles[1:, layer], space.mud[layer]
    apple = faces.apple / SIDE_COUNT

    term = np.zeros((len(held), space.player_count))
    term[mud == 0, 0] = 1  # a roll of only apples wins, unless there is a puddle to take
    has_puddle = mud > 0
    taken = compute_position_indices(*rivals[:, has_puddle], mud[has_puddle], np.array(0))
    term[has_puddle] = _rotate_to_giver(probabilities[taken])
    term *= (apple**held)[:, None]

    max_held = int(held.max())
    for apples in range(1, max_held):
        weights = np.array(
            [comb(dice_count, apples) * apple**apples for dice_count in range(max_held + 1)]
        )
        has_dice_left = held > apples
        rest = compute_position_indices(
            held[has_dice_left] - apples, *rivals[:, has_dice_left], mud[has_dice_left]
        )
        term[has_dice_left] += weights[held[has_dice_left], None] * no_apple[rest]
    return term
