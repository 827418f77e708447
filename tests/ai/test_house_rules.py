"""Built-in and plugin bots under house rules."""

from collections import Counter
from random import Random

import pytest

from ai.characters import load_all_characters, load_regular_characters
from ai.game_loader import branch_game_spec, load_game_spec
from ai.game_setup import WordsSetup
from ai.plugins import BotPlugin
from ai.simulation import simulate_game
from ai.words import bot
from ai.words.judge import vote_as_character
from ai.words.remarks import load_shared_lines
from engine.clock import ManualClock
from engine.events import Player
from engine.words.cards import Card
from engine.words.events import JudgingMode
from engine.words.packs import load_builtin_packs
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY, build_players

CARD = Card("What is in the box?")

# Uses every view member that the bot manual documents for games without house rules.
LEGACY_PLUGIN_SOURCE = """
from engine.words.events import Pick, Read, Yell
from engine.words.state import Phase

class Nosy:
    def decide(self, view, rng):
        for result in view.results:
            view.name(result.judge), view.name(result.winner.seat), result.answers[0].text
        if view.phase is Phase.RACE:
            return Yell(view.rack[:3])
        if view.phase is Phase.READING:
            return Read("Nosy was here")
        assert view.phase is Phase.JUDGING and view.seat not in [a.seat for a in view.read]
        last = view.read[-1]
        return Pick(last.seat, f"{last.text} by {view.name(last.seat)}")
"""


def create_setup(players, **options):
    return WordsSetup(players=players, packs=load_builtin_packs(), seed=4, **options)


def test_twelve_bots_differ_vote_for_others_and_prepare_each_card_once(monkeypatch):
    prepared_cards = []
    monkeypatch.setattr(bot, "prepare_card", prepared_cards.append)
    state = simulate_game(
        create_setup(build_players([], 12), judging=JudgingMode.VOTE, rounds=2)
    ).state
    assert {player.name for player in state.players} == set(load_all_characters())
    assert [card.prompt for card in prepared_cards] == [result.prompt for result in state.results]
    for result in state.results:
        assert len({answer.text for answer in result.answers}) == len(result.votes) == 12
        assert all(vote.remark in load_all_characters()[vote.voter].votes for vote in result.votes)
        assert max(result.vote_counts) < 11


def test_table_of_six_bots_uses_only_the_regular_characters():
    assert {
        player.name for player in create_setup(build_players([], 6)).create_header().players
    } == set(load_regular_characters())


def test_votes_follow_character_taste_and_never_go_to_gibberish():
    answers = ["A CHEESE CAKE", "A GHOST IN A GRAVE", "XQZJ KKW"]

    def count_votes(name):
        voter = load_all_characters()[name]
        return Counter(
            vote_as_character(voter, CARD, answers, [""] * 3, [], Random(n)).winner_index
            for n in range(40)
        )

    truffle, gloam = count_votes("Truffle"), count_votes("Gloam")
    assert truffle[0] > gloam[0] + 20
    assert truffle[2] == gloam[2] == 0


def test_with_hidden_authors_bots_use_only_anonymous_pitches():
    state = simulate_game(create_setup(build_players([], 6), hidden=True, rounds=3)).state
    pitches = [a.pitch for result in state.results for a in result.answers if a.pitch]
    assert len(set(pitches)) == len(pitches) > 5
    assert set(pitches) <= set(load_shared_lines().unsigned)


@pytest.mark.parametrize("hidden", [False, True])
def test_legacy_plugin_pick_becomes_a_vote_for_the_same_answer(hidden, tmp_path):
    (path := tmp_path / "nosy.py").write_text(LEGACY_PLUGIN_SOURCE)
    players = (Player("Nosy", "Nosy"), *build_players([], 3))
    plugins = {"Nosy": BotPlugin.from_specifier(f"{path}:Nosy")}
    table = simulate_game(
        create_setup(
            players, judging=JudgingMode.VOTE, hidden=hidden, rounds=3, bot_plugins=plugins
        )
    )
    for result in table.state.results:
        vote = next(vote for vote in result.votes if vote.seat == 0)
        answer = result.answers[vote.answer_index]
        assert vote.remark == f"{answer.text} by {'Someone' if hidden else answer.author}"
        assert ("Nosy was here" in [answer.pitch for answer in result.answers]) != hidden


def test_legacy_plugin_keeps_playing_after_a_round_without_a_winner(tmp_path):
    (path := tmp_path / "nosy.py").write_text(LEGACY_PLUGIN_SOURCE)
    players = (Player("Nosy", "Nosy"), Player("Ada"), Player("Ben"))
    plugins = {"Nosy": BotPlugin.from_specifier(f"{path}:Nosy")}
    table = simulate_game(
        create_setup(
            players, judging=JudgingMode.ROTATING, seconds=5, rounds=2, bot_plugins=plugins
        )
    )
    assert [r.winner and r.winner.author for r in table.state.results] == [None, "Nosy"]


@pytest.mark.parametrize("name", ["vote", "rotating"])
def test_game_under_house_rules_can_be_branched_from_any_entry(name):
    replay = read_replay(FIXTURE_DIRECTORY / "version-2" / f"{name}.jsonl")
    for end in range(1, len(replay.entries) - 1, len(replay.entries) // 6):
        game = branch_game_spec(
            load_game_spec(replay.entries[:end], load_builtin_packs()), 1, "Zed"
        )
        table = game.setup.create_table_from_header(game.header, clock := ManualClock())
        table.restore_history(game.history)
        table.substitute_bot(1, "medium")
        table.start_clock()
        clock.run_all_timers()
        assert (table.header.version, table.header.rules) == (2, replay.header.rules)
        assert (table.state.is_over, table.header.table.is_hotseat) == (True, False)
