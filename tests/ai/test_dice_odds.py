import json
from collections import Counter
from itertools import product
from math import prod, sqrt

import pytest

from ai.dice.odds import compute_position_index, count_positions
from ai.dice.state_space import StateSpace
from benchmarks.evaluation import BEST_REPLY, Evaluation
from engine.dice.events import DEFAULT_FACES, Face, Faces, Rolled
from engine.dice.game import DICE
from engine.dice.state import DicePhase
from tests.support.games import FIXTURE_DIRECTORY, apply_hand_out, apply_roll, build_dice_state
from tests.support.odds import get_solved_odds, simulate_dice_game

SLOW = pytest.mark.slow
REFERENCE_ROWS = json.loads((FIXTURE_DIRECTORY / "odds.json").read_text())
ALL_LEGAL_FACES = [Faces(*sides) for sides in product(range(1, 4), repeat=4) if sum(sides) == 6]


@pytest.mark.parametrize(
    "row", REFERENCE_ROWS, ids=lambda row: f"{row['faces']}{row['dice']}{row['mud']}"
)
def test_win_probabilities_match_the_reference_values(row):
    odds = get_solved_odds(len(row["dice"]), Faces(*row["faces"]))
    actual = odds.get_probabilities_before_roll(row["dice"], row["mud"])
    assert actual == pytest.approx(row["win"], abs=row["tolerance"])


@pytest.mark.parametrize(("player_count", "count"), [(2, 1330), (3, 5985), (4, 20349), (5, 54264)])
def test_position_indices_are_contiguous(player_count, count):
    space = StateSpace(player_count)
    indices = map(compute_position_index, space.piles.T.tolist(), space.mud.tolist(), strict=True)
    assert count_positions(player_count) == count
    assert list(indices) == list(range(count))


@SLOW
@pytest.mark.parametrize(
    ("player_count", "faces"), list(product(DICE.player_counts, ALL_LEGAL_FACES)), ids=str
)
def test_win_probabilities_sum_to_one_for_every_legal_game(player_count, faces):
    assert Evaluation(get_solved_odds(player_count, faces)).solved.sum(axis=1) == pytest.approx(
        1, abs=1e-7
    )


@pytest.mark.parametrize(
    ("cards", "mud"), [([3, 2], 4), ([4, 1, 2], 0), ([2, 5, 1], 6), ([3, 1, 1], 15)]
)
def test_win_probability_is_the_weighted_average_over_all_rolls(cards, mud):
    state, odds, sides = (
        build_dice_state(cards, mud),
        get_solved_odds(len(cards)),
        DEFAULT_FACES.list_sides(),
    )
    average = [0.0] * len(cards)
    for faces in product(Face, repeat=cards[0]):
        roll_probability = prod(sides.count(face) / 6 for face in faces)
        for seat, win_probability in enumerate(
            odds.get_win_probabilities(DICE.apply_event(state, Rolled(0, faces)))
        ):
            average[seat] += roll_probability * win_probability
    assert odds.get_win_probabilities(state) == pytest.approx(average, abs=1e-7)


@pytest.mark.parametrize("player_count", DICE.player_counts)
def test_among_hard_bots_only_a_roll_changes_the_win_probabilities(player_count):
    odds, phases = get_solved_odds(player_count), set()
    for seed in range(10):
        states, events = simulate_dice_game(["hard"] * player_count, seed)
        phases |= {state.phase for state in states}
        for before, event, after in zip(states, events[1:], states[1:], strict=False):
            assert sum(odds.get_win_probabilities(after)) == pytest.approx(1, abs=1e-7)
            assert isinstance(event, Rolled) or odds.get_win_probabilities(
                after
            ) == odds.get_win_probabilities(before)
        assert odds.get_win_probabilities(states[-1])[states[-1].winners[0]] == 1
    assert phases == set(DicePhase)


def test_hand_outs_are_ranked_by_the_positions_that_they_lead_to():
    state, odds = apply_roll(build_dice_state([5, 3, 1, 4], mud=2), "ssbma"), get_solved_odds(4)
    options = odds.rank_hand_outs(state)
    assert len({option.to for option in options}) == 6
    assert [option.cost for option in options] == sorted(option.cost for option in options)
    for option in options:
        assert option.win_probabilities == odds.get_win_probabilities(
            apply_hand_out(state, *option.to)
        )
        assert (
            option.giver_probability
            == option.win_probabilities[0]
            == options[0].giver_probability - option.cost
        )


def test_odds_reject_a_position_with_another_player_count():
    with pytest.raises(ValueError, match="no position of 3 players"):
        get_solved_odds(3).get_win_probabilities(build_dice_state([4, 4, 4, 4]))


@pytest.mark.parametrize(
    ("single_kind", "opponent_kind", "player_count", "game_count"),
    [
        ("hard", "hard", 3, 400),
        pytest.param("hard", "hard", 5, 8000, marks=SLOW),
        pytest.param("hard", "easy", 4, 8000, marks=SLOW),
        pytest.param("random", "next", 3, 8000, marks=SLOW),
    ],
)
def test_simulated_win_rates_match_the_computed_probabilities(
    single_kind, opponent_kind, player_count, game_count
):
    evaluation = Evaluation(get_solved_odds(player_count))
    expected = evaluation.compute_win_probabilities(single_kind, opponent_kind)[evaluation.opening]
    kinds = [single_kind] + [opponent_kind] * (player_count - 1)
    wins = Counter(simulate_dice_game(kinds, seed)[0][-1].winners[0] for seed in range(game_count))
    for seat in range(player_count if single_kind == opponent_kind else 1):
        standard_error = sqrt(expected[seat] * (1 - expected[seat]) / game_count)
        assert wins[seat] / game_count == pytest.approx(expected[seat], abs=3 * standard_error)


@SLOW
@pytest.mark.parametrize("player_count", [3, 4, 5])
def test_hard_bot_is_within_a_tenth_of_a_point_of_the_best_against_any_kind(player_count):
    evaluation = Evaluation(get_solved_odds(player_count))
    for opponent_kind in evaluation.kinds:
        rates = {
            single_kind: evaluation.compute_win_rate(single_kind, opponent_kind)
            for single_kind in evaluation.kinds
        }
        assert rates[opponent_kind] == pytest.approx(1 / player_count)
        assert rates["hard"] > max(rates.values()) - 0.001
        assert rates["easy"] < min(rates["medium"], rates["hard"])
        if opponent_kind in ("medium", "hard"):
            assert rates["medium"] < rates["hard"]


@pytest.mark.parametrize(
    "player_count", [3, pytest.param(4, marks=SLOW), pytest.param(5, marks=SLOW)]
)
def test_a_best_reply_to_hard_gains_under_a_tenth_of_a_point_in_any_position(player_count):
    evaluation = Evaluation(get_solved_odds(player_count))
    gain = evaluation.compute_win_probabilities(
        BEST_REPLY, "hard"
    ) - evaluation.compute_win_probabilities("hard", "hard")
    assert gain.min() > -1e-8
    assert gain.max() < 0.001
    assert (
        evaluation.compute_win_rate(BEST_REPLY, "easy")
        > evaluation.compute_win_rate("hard", "easy") + 0.001
    )
