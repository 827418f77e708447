import re
from collections import Counter
from copy import replace
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from random import Random

import pytest

from ai.characters import load_regular_characters
from ai.dice.heuristics import apply_heuristic, assign_all_to_fewest, assign_all_to_next
from ai.dice.hints import build_hand_out_hint, compute_mud_risk, format_hand_out, grade_hand_out
from ai.dice.puzzles import PUZZLE_PLAYER_COUNTS, generate_puzzle
from ai.dice.review import analyze_dice_game
from engine.dice.events import DEFAULT_FACES, Face, Faces, Rolled, StinkersGiven
from engine.dice.game import DICE
from engine.dice.rules import complete_hand_out_evenly
from engine.dice.state import DicePhase
from engine.events import HintShown, Player
from tests.support.games import (
    apply_forced_dice_events,
    apply_hand_out,
    apply_roll,
    build_dice_state,
)
from tests.support.odds import get_solved_odds, simulate_dice_game


def test_mud_risk_is_nonzero_only_before_a_roll_with_a_puddle():
    state = build_dice_state([2, 3, 4], mud=5)
    assert compute_mud_risk(state) == pytest.approx(25 / 36)
    assert (
        compute_mud_risk(build_dice_state([2, 3, 4]))
        == compute_mud_risk(apply_roll(state, "sm"))
        == 0
    )


def test_cost_under_one_percentage_point_is_not_graded_a_mistake():
    costs = (0, 0.00099, 0.001, 0.0099, 0.01, 0.03)
    assert list(map(grade_hand_out, costs)) == [
        "best",
        "best",
        "fine",
        "fine",
        "mistake",
        "blunder",
    ]


def test_hint_spares_a_rival_whom_another_die_would_help():
    state = apply_roll(build_dice_state([3, 1, 2], mud=9), "sbm")
    hand_out_hint = build_hand_out_hint(get_solved_odds(3), state)
    assert format_hand_out(state, hand_out_hint.best.to) == "1 to Cy"
    assert (
        hand_out_hint.explanation
        == "With 10 in the puddle, another die would only help Ben roll mud."
    )


@cache
def compute_winning_roll_probability(dice, mud, faces):
    """Return the probability of winning with one roll, by applying every roll in the engine."""
    state, sides = build_dice_state([dice, 1], mud), faces.list_sides()
    rolls = combinations_with_replacement(Face, dice)
    wins = (
        outcome
        for outcome in rolls
        if apply_forced_dice_events(DICE.apply_event(state, Rolled(0, outcome))).is_over
    )
    return (
        sum(
            factorial(dice)
            * prod(sides.count(face) ** n / factorial(n) for face, n in outcome.items())
            for outcome in map(Counter, wins)
        )
        / 6**dice
    )


def iter_true_explanations(odds, state):
    """Yield every true explanation of the best hand-out, derived from the engine's resulting
    states.
    """
    giver, name, faces = state.turn.seat, state.name, state.rules.faces
    options, rivals = odds.rank_hand_outs(state), state.others(state.turn.seat)
    best, first, cards = options[0], rivals[0], state.cards
    after = apply_hand_out(state, *best.to)
    if after.is_over:
        yield "No dice are left to keep, so every hand-out wins."
        return
    targets, mud = [seat for seat in rivals if best.to[seat]], after.mud

    def compute_probability_change(observed_seat, to, format_dice):
        piles = [after.cards[giver] if seat == giver else cards[seat] for seat in state.seats]
        before = odds.get_probabilities_before_roll(piles, mud, first)[observed_seat]
        piles[to] += format_dice
        return odds.get_probabilities_before_roll(piles, mud, first)[observed_seat] - before

    def format_dice(seat):
        return "1 die" if cards[seat] == 1 else f"{cards[seat]} dice"

    def format_names(seats):
        return re.sub(r", (\w+)$", r" and \1", ", ".join(map(name, seats)))

    if best.giver_probability - options[-1].giver_probability < 0.001:
        yield f"It hardly matters: every hand-out gives about {best.giver_probability:.0%} to win."
    if mud and first not in targets:
        risk = f"misses the mud {compute_mud_risk(after):.0%} of the time"
        yield f"Leave {name(first)} to the puddle: a roll of {format_dice(first)} {risk}."
    if (
        mud
        and first in targets
        and compute_probability_change(rivals[1], first, best.to[first]) < 0
    ):
        second = name(rivals[1])
        yield f"More dice help {name(first)} roll mud, which leaves the puddle for {second}."
    if first in targets:
        old_probability, new_probability = (
            compute_winning_roll_probability(piles[first], mud, faces)
            for piles in (cards, after.cards)
        )
        if new_probability < old_probability:
            yield (
                f"This cuts {name(first)}'s chance to win next roll from "
                f"{old_probability:.0%} to {new_probability:.0%}."
            )
    for seat in rivals:
        if seat not in targets and compute_probability_change(seat, seat, 1) > 0:
            yield f"With {mud} in the puddle, another die would only help {name(seat)} roll mud."
        [all_to_seat] = (option for option in options if option.to[seat] == sum(option.to))
        if len(targets) > 1:
            loss = f"{100 * (best.giver_probability - all_to_seat.giver_probability):.1f} points"
            yield f"Sharing them beats giving all to {name(seat)} by {loss}."
            if all_to_seat.cost < 0.001:
                yield f"A close call: giving all to {name(seat)} is almost as good as sharing."
            if all(
                compute_probability_change(target, target, best.to[target]) < 0
                for target in targets
            ):
                yield f"Slow down {format_names(targets)}: giving all to {name(seat)} costs {loss}."
    if len(targets) == 1:
        [seat] = targets
        spare = max(
            (option for option in options if not option.to[seat]), key=lambda o: o.giver_probability
        )
        comparison = (
            f"{spare.win_probabilities[seat]:.0%} to win if spared, "
            f"{odds.get_win_probabilities(after)[seat]:.0%} if not"
        )
        yield f"The best hand-out that spares {name(seat)} costs {100 * spare.cost:.1f} points."
        yield f"{name(seat)} is the one to slow: {comparison}."
        if cards[seat] == min(cards[rival] for rival in rivals):
            yield f"{name(seat)} has only {format_dice(seat)}: {comparison}."
        for later in rivals[rivals.index(seat) + 1 :]:
            yield f"{name(seat)} rolls before {name(later)}: {comparison}."
        if spare.cost < 0.001:
            instead = format_names(rival for rival in rivals if spare.to[rival])
            yield f"A close call: giving to {instead} instead is almost as good."


def iter_hand_out_states(player_count, game_count, faces=DEFAULT_FACES):
    for seed in range(game_count):
        states, _ = simulate_dice_game(["random"] * player_count, seed, faces)
        yield from (state for state in states if state.phase is DicePhase.HAND_OUT)


@pytest.mark.parametrize("faces", [DEFAULT_FACES, Faces(2, 1, 1, 2)], ids=str)
@pytest.mark.parametrize("player_count", [3, 4, 5])
def test_every_explanation_is_true_and_fits_on_a_line(player_count, faces):
    odds, sentence_patterns = get_solved_odds(player_count, faces), set()
    named_players = tuple(
        map(Player, ["Truffle", "Duchess", "Gander", "Whiff", "Hoot"][:player_count])
    )
    for state in iter_hand_out_states(player_count, 40, faces):
        state = replace(state, players=named_players)
        explanation = build_hand_out_hint(odds, state).explanation
        assert len(explanation) <= 76
        assert explanation in iter_true_explanations(odds, state)
        sentence_patterns.add(re.sub(r"[A-Z]\w+|\d+", "", explanation))
    assert len(sentence_patterns) >= 8


def test_explanation_fits_on_a_line_with_the_longest_names():
    named_players = tuple(Player(letter * 16) for letter in "ABCD")
    reasons = (
        build_hand_out_hint(get_solved_odds(4), replace(s, players=named_players)).explanation
        for s in iter_hand_out_states(4, 20)
    )
    assert max(map(len, reasons)) <= 76


@pytest.mark.parametrize("player_count", DICE.player_counts)
def test_start_luck_and_decisions_sum_to_the_result_at_any_point_of_a_game(player_count):
    odds = get_solved_odds(player_count)
    for seed in range(4):
        states, events = simulate_dice_game(["hard"] + ["random"] * (player_count - 1), seed)
        for length in (1, *range(2, len(states), 11), len(states)):
            analysis = analyze_dice_game(odds, states[:length], events[:length])
            assert [len(series) for series in analysis.series] == [length] * player_count
            for seat, breakdown in enumerate(analysis.breakdowns):
                assert (
                    breakdown.start + breakdown.luck + breakdown.own + breakdown.others
                    == breakdown.result
                )
                assert breakdown.result == odds.get_win_probabilities(states[length - 1])[seat]
                assert breakdown.own == -sum(c.cost for c in analysis.hand_outs if c.seat == seat)
                *parts, result = breakdown.round_to_tenths()
                assert sum(parts) == result
                assert abs(parts[1] - 1000 * breakdown.luck) <= 2
        assert [breakdown.result for breakdown in analysis.breakdowns].index(1) == states[
            -1
        ].winners[0]
        assert analysis.breakdowns[0].own == 0
        assert bool(analysis.hand_outs) == (player_count > 2)


def test_review_of_a_blunder_gives_the_best_hand_out_and_its_explanation():
    states = [build_dice_state([3, 1, 9])]
    events = [None, Rolled(0, (Face.STINKER, Face.STINKER, Face.BLANK)), HintShown(0)]
    events.append(StinkersGiven(0, (0, 0, 2)))
    for event in events[1:]:
        states.append(DICE.apply_event(states[-1], event))
    analysis = analyze_dice_game(get_solved_odds(3), states, events)
    [hand_out_review] = analysis.hand_outs
    assert (hand_out_review.index, hand_out_review.chosen.to, hand_out_review.best.to) == (
        3,
        (0, 0, 2),
        (0, 2, 0),
    )
    assert hand_out_review.grade == "blunder"
    assert hand_out_review.explanation == "This cuts Ben's chance to win next roll from 50% to 12%."
    assert analysis.breakdowns[0].own == -hand_out_review.cost
    assert analysis.breakdowns[1].others > 0.1


@pytest.mark.parametrize("player_count", PUZZLE_PLAYER_COUNTS)
def test_puzzles_have_three_points_at_stake_and_no_heuristic_solves_them_all(player_count):
    odds, rng, solved_by = get_solved_odds(player_count), Random(0), Counter()
    for _ in range(30):
        state = generate_puzzle(odds, rng)
        best, *_, worst = odds.rank_hand_outs(state)
        assert (state.phase, state.turn.seat, len(state.players)) == (
            DicePhase.HAND_OUT,
            0,
            player_count,
        )
        assert sum(state.cards) + state.mud + state.apple + len(state.turn.faces) == 20
        assert (
            len({player.name for player in state.players[1:]} & set(load_regular_characters()))
            == player_count - 1
        )
        assert worst.cost >= 0.03
        assert not apply_hand_out(state, *best.to).is_over
        guesses = (
            apply_heuristic(assign_all_to_next, state),
            apply_heuristic(assign_all_to_fewest, state),
            complete_hand_out_evenly(state),
        )
        solved_by.update(rule for rule, to in enumerate(guesses) if to == best.to)
    assert max(solved_by.values()) <= 24
    assert generate_puzzle(odds, Random(1)) == generate_puzzle(odds, Random(1))
