"""Selection of character comments, within a game and across games."""

from copy import replace
from itertools import pairwise
from random import Random

import pytest
from msgspec import structs

from ai.characters import choose_least_used_line, load_all_characters, load_regular_characters
from ai.game_setup import WordsSetup
from ai.reactions import collect_used_lines, format_game_over_comment, get_round_comments
from ai.simulation import simulate_game
from ai.words.line_history import LineHistory
from engine.events import Player
from engine.words.events import MAX_PITCH_LENGTH
from engine.words.state import Answer, Phase, RoundResult
from tests.support.games import THREE_CARD_PACK, build_race_state

PIP, HOOT = load_regular_characters()["Pip"], load_regular_characters()["Hoot"]
BOTS = tuple(Player(name, "easy") for name in ("Pip", "Hoot", "Whiff"))
EMPTY_HISTORY = LineHistory({})


def build_state_after_wins(*winners):
    """Return the state after one round won by each seat in `winners`.

    Ada (seat 0) and Pip (seat 1) answer, and Hoot judges.
    """
    answers = Answer(0, "A", "A"), Answer(1, "B", "B")
    results = (
        RoundResult(f"Card {n}", 2, answers, answers[seat], "") for n, seat in enumerate(winners)
    )
    players = (Player("Ada"), *BOTS[:2])
    return replace(build_race_state(), players=players, results=tuple(results), phase=Phase.TILES)


@pytest.mark.parametrize(
    ("winners", "comment_field", "lines"),
    [
        ((0, 1), "winner_comment", PIP.wins),
        ((1, 1), "winner_comment", PIP.streaks),
        ((1, 0), "loser_comment", PIP.losses),
        ((0, 0), "loser_comment", PIP.awed),
    ],
)
def test_round_comment_matches_the_round_outcome(winners, comment_field, lines):
    assert (
        getattr(
            get_round_comments(build_state_after_wins(*winners), EMPTY_HISTORY), comment_field
        ).text
        in lines
    )


def test_no_round_comment_repeats_in_a_game():
    used_lines = [
        text
        for text in collect_used_lines(build_state_after_wins(*[0, 1] * 5), EMPTY_HISTORY)
        if text
    ]
    assert len(set(used_lines)) == len(used_lines) == 20


def test_game_over_comment_comes_from_the_winner_if_it_is_a_bot():
    game = build_state_after_wins(1)
    won = format_game_over_comment(replace(game, winners=(1,)), EMPTY_HISTORY, 1)
    assert won in [f"Pip: “{line}”" for line in PIP.triumphs]
    lost = format_game_over_comment(replace(game, winners=(0,)), EMPTY_HISTORY, 1)
    assert any(line in lost for line in PIP.defeats + HOOT.defeats)
    assert not format_game_over_comment(
        replace(game, winners=(1,), ended_early=True), EMPTY_HISTORY, 1
    )


def test_every_line_is_used_across_games_before_any_repeats():
    bitmasks, games, rng = {}, [], Random(1)
    for _ in range(8):
        history, used_lines = LineHistory(bitmasks), []
        for _ in range(7):
            used_lines.append(
                choose_least_used_line(HOOT.verdicts, history.build_used_lines(used_lines), rng)
            )
        bitmasks = history.compute_updated_bitmasks(used_lines)
        games.append(used_lines)
    all_lines = [line for used_lines in games for line in used_lines]
    assert set(all_lines[: len(HOOT.verdicts)]) == set(HOOT.verdicts)
    assert all(len({*one, *other}) == 14 for one, other in pairwise(games))


@pytest.mark.slow
def test_rematch_has_new_pitches_unless_it_reuses_the_seed():
    def collect_pitches(table):
        return {a.pitch for result in table.state.results for a in result.answers} - {""}

    seeded = WordsSetup(players=BOTS, packs=(THREE_CARD_PACK,), rounds=3, seed=1)
    first = simulate_game(seeded)
    rematch = seeded.create_rematch_setup(first)
    assert not collect_pitches(first) & collect_pitches(simulate_game(rematch))
    assert (
        collect_pitches(first) == collect_pitches(simulate_game(replace(rematch, seed=1))) != set()
    )


@pytest.mark.parametrize("character", load_all_characters().values(), ids=load_all_characters())
def test_character_lines_are_unique_and_short_and_only_pitches_have_fields(character):
    lists = [
        field_value for field_value in structs.astuple(character) if isinstance(field_value, tuple)
    ]
    lines = [line for field_value in lists for line in field_value]
    assert all(len(field_value) >= 2 for field_value in lists)
    assert min(map(len, (character.pitches, character.verdicts, character.votes))) >= 10
    assert len(set(lines)) == len(lines)
    assert all(len(line.format(word="x" * 40)) <= MAX_PITCH_LENGTH for line in character.pitches)
    assert all("{" not in line and len(line) <= 60 for line in {*lines} - {*character.pitches})


@pytest.mark.parametrize("character", load_all_characters().values(), ids=load_all_characters())
def test_character_likes_appear_in_its_taste_words(character):
    liked = set(character.likes.replace(",", "").split()) - {"and", "or", "the", "anything"}
    stems = [word.removesuffix("y") for word in character.taste.split()]
    assert all(word.startswith(tuple(stems)) for word in liked)
