import re
from collections import Counter
from concurrent.futures import Future
from random import Random
from string import ascii_uppercase

import pytest

from ai.characters import load_regular_characters
from ai.game_setup import DiceSetup, WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import compute_win_rate, simulate_game
from ai.words.answer_selection import AnswerSelector, UsedAnswers
from ai.words.coverage import sample_racks
from ai.words.remarks import strip_answer_punctuation
from ai.words.scoring import model
from engine.clock import ManualClock
from engine.errors import SetupError
from engine.events import Player
from engine.words.cards import Card, Pack
from engine.words.events import JudgingMode, PromptDrawn
from engine.words.packs import load_builtin_packs
from engine.words.tiles import check_tiles
from tests.support.encoder import clear_encoding_caches
from tests.support.games import THREE_CARD_PACK, get_log_entries

SIX_BOTS = tuple(map(create_bot_player, Level)) * 2
RACK = "AABDEEGHIKLMNOOPRSSTTUY"


def test_first_human_rolls_first_and_an_all_bot_table_starts_at_random():
    def get_first_seat(players, seed):
        return DiceSetup(players=players, seed=seed).create_table(ManualClock()).state.turn.seat

    assert get_first_seat((SIX_BOTS[0], Player("Ada"), Player("Ben")), seed=0) == 1
    assert {get_first_seat(SIX_BOTS[:3], seed) for seed in range(20)} == {0, 1, 2}


def test_names_are_unique_even_if_a_human_uses_a_bots_name():
    setup = WordsSetup(players=(Player("pip"), *SIX_BOTS[:5]), packs=(THREE_CARD_PACK,))
    names = {player.name.lower() for player in setup.create_table(ManualClock()).header.players}
    assert len(names) == 6
    with pytest.raises(SetupError, match="different name"):
        DiceSetup(players=(Player("Ada"), Player("ada")))


def test_recently_seen_cards_are_skipped_unless_a_seed_is_given():
    recent_prompts = tuple(card.prompt for card in THREE_CARD_PACK.cards[:2])

    def draw_first_prompt(**options):
        table = simulate_game(
            WordsSetup(players=SIX_BOTS[:3], packs=(THREE_CARD_PACK,), rounds=1, **options)
        )
        return get_log_entries(table, PromptDrawn)[0].event.prompt

    assert {draw_first_prompt(recently_seen=recent_prompts) for _ in range(8)} == {
        THREE_CARD_PACK.cards[2].prompt
    }
    assert all(
        draw_first_prompt(seed=n, recently_seen=recent_prompts) == draw_first_prompt(seed=n)
        for n in range(4)
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("player_count", [3, 6])
def test_no_answer_or_line_repeats_in_a_game_and_no_pitch_quotes_its_answer(player_count, seed):
    results = simulate_game(
        WordsSetup(players=SIX_BOTS[:player_count], packs=load_builtin_packs(), seed=seed)
    ).state.results
    answers = [answer for result in results for answer in result.answers]
    assert len({answer.text for answer in answers}) == len(answers)

    pitched = [answer for answer in answers if answer.pitch]
    sentences = [answer for answer in pitched if " " in answer.text]
    assert not any(strip_answer_punctuation(answer.text) in answer.pitch for answer in sentences)
    spoken = [answer.pitch for answer in pitched] + [result.remark for result in results]
    for character in load_regular_characters().values():
        for line in character.pitches + character.verdicts:
            pattern = re.sub(r"\\{\w+\\}", "[^a-z]+", re.escape(line))
            assert sum(bool(re.match(pattern, text)) for text in spoken) <= 1


def test_higher_level_scores_more_points():
    cards = load_builtin_packs()[0].cards

    def compute_total_points(level):
        selector, rng = AnswerSelector(level), Random(0)
        racks = sample_racks(100)
        return sum(
            selector.select_answer(rng.choice(cards), rack, True, rng).points for rack in racks
        )

    assert (
        compute_total_points(Level.EASY) + 100
        < compute_total_points(Level.MEDIUM)
        < compute_total_points(Level.HARD) - 50
    )


def test_a_higher_level_plays_more_of_the_jokes_that_were_graded_funny():
    def count_funny_answers(level):
        selector, rng = AnswerSelector(level), Random(0)
        dealt = zip(load_builtin_packs()[0].cards * 3, sample_racks(150), strict=True)
        selected = (selector.select_answer(card, rack, True, rng) for card, rack in dealt)
        return sum(
            answer.text.lower() in answer.card.great + answer.card.good for answer in selected
        )

    assert (
        count_funny_answers(Level.EASY) + 25
        < count_funny_answers(Level.MEDIUM)
        < count_funny_answers(Level.HARD) - 10
    )


@pytest.mark.parametrize(
    "card", [THREE_CARD_PACK.cards[0], Card("Why is the cat late?")], ids=["written", "bare"]
)
@pytest.mark.parametrize("judging", [JudgingMode.SLOWEST, JudgingMode.VOTE])
def test_the_model_is_run_only_in_the_executor_and_the_game_waits_for_it(
    card, judging, monkeypatch
):
    class SlowExecutor(ManualClock):
        working = False

        def run_in_executor(self, executor, function, /):
            def run_work():
                self.working = True
                future.set_result(function())
                self.working = False

            future = Future()
            self.call_later(3, run_work)
            return future

    setup = WordsSetup(
        players=SIX_BOTS[:4],
        packs=(Pack("one", "", "", (card,)),),
        rounds=2,
        seed=1,
        judging=judging,
    )
    expected = simulate_game(setup).state.results
    clear_encoding_caches()
    clock, session, runs = SlowExecutor(), model._load_session, []
    monkeypatch.setattr(model, "_load_session", lambda: runs.append(clock.working) or session())
    table = setup.create_table(clock)
    table.start_clock()
    clock.run_all_timers()
    assert set(runs) == {True}
    assert [result.winner.text for result in table.state.results] == [
        result.winner.text for result in expected
    ]


def test_bots_follow_the_rules_for_turned_tiles_and_blanks():
    card = Card("Why?", answers=("wow quiz",))
    selected = AnswerSelector(Level.HARD).select_answer(card, "MMOUI" + "A" * 18, True, Random(0))
    assert (selected.text, selected.tiles) == ("WOW QUIZ", "MOM_UI_")
    assert (
        AnswerSelector(Level.HARD).select_answer(card, "MMOUI" + "A" * 18, False, Random(0)).card
        != card
    )


@pytest.mark.parametrize("letter", ascii_uppercase)
def test_even_the_worst_rack_gets_an_answer_that_scores(letter):
    used = UsedAnswers()
    for _ in range(6):
        selected = AnswerSelector(Level.EASY, used=used).select_answer(
            Card("Why?"), letter * 23, False, Random(0)
        )
        check_tiles(selected.text, selected.tiles, letter * 23, turning=False)
        assert selected.points >= 1


def test_bot_uses_a_fallback_answer_instead_of_repeating_another_bots():
    card, used = Card("Why?", answers=("no reason",)), UsedAnswers()
    first, second = (
        AnswerSelector(Level.HARD, used=used).select_answer(card, RACK, True, Random(0))
        for _ in "ab"
    )
    assert first.text == "NO REASON" != second.text


def test_only_gander_misspells_and_only_to_reach_an_answer():
    card = Card("Why?", answers=("quick jumping",))  # the rack lacks Q, J and G

    def count_answers(name):
        selectors = (AnswerSelector(Level.HARD, load_regular_characters()[name]) for _ in range(20))
        selected = (
            a.select_answer(card, "UICKUMPIN" + "A" * 14, False, Random(n))
            for n, a in enumerate(selectors)
        )
        return Counter(answer.text for answer in selected if answer.card == card)

    assert list(count_answers("Gander")) == ["QUICK JUMPIN"]
    assert not count_answers("Hoot")


def test_win_rate_bounds_match_the_wilson_interval():
    rate = compute_win_rate(21, 100)
    assert (rate.low, rate.high) == pytest.approx((0.1417, 0.2998), abs=1e-4)


def test_two_bots_do_not_share_an_idea_while_there_is_another():
    card = Card("Why?", answers=("a moth sat", "moth dust", "rats"))
    for seed in range(10):
        used = UsedAnswers()
        bots = AnswerSelector(Level.HARD, used=used), AnswerSelector(Level.HARD, used=used)
        assert "RATS" in [bot.select_answer(card, RACK, True, Random(seed)).text for bot in bots]
