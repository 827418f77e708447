"""A test for each rule of Stinker, and for each of our rulings."""

from collections import Counter
from random import Random

import pytest

from engine.errors import Illegal, SetupError
from engine.words.cards import Card, Pack
from engine.words.deck import Deck
from engine.words.events import (
    DEFAULT_ROUNDS,
    Draft,
    OfferToJudge,
    Pick,
    Read,
    RoundWon,
    StinkerCalled,
    TilesDealt,
    Yell,
)
from engine.words.game import WORDS
from engine.words.state import Phase
from engine.words.tiles import BAG
from tests.support.games import (
    advance_to_judging,
    apply_action,
    build_race_state,
    build_words_header,
    play_round,
)

RACK = "AABDEEGHIKLMNOOPRSSTTUY"


def yell_answer(text, rack=RACK, **options):
    """Yell `text` from seat 0 of a new race, and return the resulting answer."""
    return apply_action(build_race_state(rack=rack, **options), 0, Yell(text)).yelled_answers[0]


def test_there_are_138_letter_tiles():
    assert (sum(BAG.values()), len(BAG)) == (138, 26)


@pytest.mark.parametrize("player_count", [2, 13])
def test_player_count_outside_3_to_12_is_rejected(player_count):
    with pytest.raises(SetupError, match="3 to 12 players"):
        WORDS.start_game(build_words_header(player_count))


def test_each_player_takes_23_letters_and_six_players_empty_the_bag():
    racks = build_race_state(6).racks
    assert [len(rack) for rack in racks] == [23] * 6
    assert Counter("".join(racks)) == BAG


def test_deal_with_more_of_a_tile_than_the_bag_has_is_rejected():
    with pytest.raises(Illegal, match="too few 'Q'"):
        WORDS.apply_event(
            WORDS.start_game(build_words_header(3)), TilesDealt(("QQ" + RACK[2:], RACK, RACK))
        )


def test_each_player_has_one_pair_of_blanks_which_are_wild():
    assert yell_answer("QAX").tiles == "_A_"
    with pytest.raises(Illegal, match="No J left, and both blanks are in use"):
        yell_answer("QXJ")


def test_round_starts_with_a_card_and_an_earlier_yell_is_rejected():
    assert build_race_state().prompt
    with pytest.raises(Illegal, match="no card"):
        apply_action(WORDS.start_game(build_words_header(3)), 0, Yell("A"))


def test_an_answer_can_take_one_tile_or_all_25():
    assert (yell_answer("A").points, len(yell_answer(RACK + "QQ").tiles)) == (1, 25)


def test_an_answer_need_not_be_in_any_dictionary():
    assert yell_answer("grbl tks").text == "GRBL TKS"


def test_spaces_and_punctuation_are_free_and_score_nothing():
    answer = yell_answer("oh, no... [b]?!")
    assert (answer.text, answer.points) == ("OH, NO... [B]?!", 5)


def test_a_digit_takes_a_tile_and_a_blank_can_be_one():
    assert yell_answer("4 9").tiles == "__"


@pytest.mark.parametrize("text", ["", "   ", "?!"])
def test_an_answer_has_at_least_one_tile(text):
    with pytest.raises(Illegal, match="at least one tile"):
        yell_answer(text)


def test_an_answer_has_at_most_40_characters():
    assert yell_answer("A" + "!" * 39).points == 1
    with pytest.raises(Illegal, match="at most 40"):
        yell_answer("A" + "!" * 40)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Zoë", "ZOE"), ("e\u0301", "E"), ("ñø", "NO"), ("ß", "SS"), ("i’d", "I'D")],
)
def test_typing_drops_accents(typed, expected):
    assert yell_answer(typed).text == expected


@pytest.mark.parametrize("text", ["小", "aж", "a\x1b", "a🙂"])
def test_character_with_no_a_to_z_form_is_rejected(text):
    with pytest.raises(Illegal, match="no tile for"):
        yell_answer(text)


@pytest.mark.parametrize("pair", ["MW", "WM", "ME", "EM", "WE", "EW", "NZ", "ZN", "CU", "UC"])
def test_a_turned_tile_stands_for_a_letter_and_scores(pair):
    tile, letter = pair
    answer = yell_answer(letter, rack=tile + "A" * 22)
    assert (answer.tiles, answer.points) == (tile, 1)


def test_turned_tiles_make_digits():
    assert yell_answer("0123578", rack="OIZESLB" + "A" * 16).tiles == "OIZESLB"


def test_turned_tiles_are_rejected_when_turning_is_disabled():
    assert yell_answer("W1", turning=False).tiles == "__"
    with pytest.raises(Illegal, match="cannot stand for W"):
        WORDS.apply_event(build_race_state(rack=RACK, turning=False), StinkerCalled(0, "W", "M"))


def test_tile_choice_minimizes_blanks_first_and_turns_second():
    assert yell_answer("WM", rack="ME" + "A" * 21).tiles == "EM"
    assert yell_answer("E3", rack="EM" + "A" * 21).tiles == "ME"


@pytest.mark.parametrize("action", [Yell("B"), Draft("B"), OfferToJudge()])
def test_yelling_locks_the_answer(action):
    with pytest.raises(Illegal, match="locked"):
        apply_action(apply_action(build_race_state(4), 0, Yell("A")), 0, action)


def test_race_continues_until_all_but_one_have_yelled():
    state = apply_action(apply_action(build_race_state(4), 0, Yell("A")), 3, Yell("A"))
    assert state.phase is Phase.RACE
    assert apply_action(state, 1, Yell("A")).phase is Phase.READING


def test_seat_that_did_not_yell_judges_and_its_draft_cannot_win():
    state = advance_to_judging(apply_action(build_race_state(), 1, Draft("A")), judge=1)
    assert state.judge == 1
    with pytest.raises(Illegal, match="one of the players who answered"):
        apply_action(state, 1, Pick(1))


def test_offer_to_judge_is_exclusive_until_its_owner_withdraws_it():
    state = apply_action(build_race_state(), 1, OfferToJudge())
    for action in (OfferToJudge(), OfferToJudge(False)):
        with pytest.raises(Illegal, match="Ben has already offered"):
            apply_action(state, 2, action)
    assert (
        apply_action(apply_action(state, 1, OfferToJudge(False)), 2, OfferToJudge()).volunteer_seat
        == 2
    )


def test_answers_are_read_one_at_a_time_from_the_judges_left():
    assert [answer.seat for answer in advance_to_judging(build_race_state(5), judge=2).read] == [
        3,
        4,
        0,
        1,
    ]
    with pytest.raises(Illegal, match="not your turn"):
        apply_action(
            apply_action(apply_action(build_race_state(), 0, Yell("A")), 1, Yell("A")), 2, Read()
        )


def test_a_reader_may_add_a_pitch_of_up_to_120_characters():
    state = apply_action(apply_action(build_race_state(), 0, Yell("A")), 1, Yell("A"))
    assert apply_action(state, 0, Read("x" * 120)).read[0].pitch == "x" * 120
    with pytest.raises(Illegal, match="at most 120"):
        apply_action(state, 0, Read("x" * 121))


def test_only_the_judge_decides_and_only_after_the_readings():
    with pytest.raises(Illegal, match="Only the judge"):
        apply_action(advance_to_judging(build_race_state(), judge=2), 0, Pick(0))
    with pytest.raises(Illegal, match="once every answer has been read"):
        apply_action(
            apply_action(apply_action(build_race_state(), 0, Yell("A")), 1, Yell("A")), 2, Pick(0)
        )


def test_winner_scores_one_point_per_non_blank_tile():
    state = advance_to_judging(
        apply_action(build_race_state(rack=RACK), 0, Yell("WET SOCKX!")), judge=2
    )
    assert apply_action(state, 2, Pick(0)).scores == (7, 0, 0)
    with pytest.raises(Illegal, match="`points` of round_won is 7"):
        WORDS.apply_event(state, RoundWon(0, 8, ""))


def test_racks_pass_to_the_left_after_a_round():
    first, second, third = (state := build_race_state()).racks
    assert play_round(state, winner=0).racks == (third, first, second)


@pytest.mark.parametrize("player_count", [3, 4, 5, 6])
def test_new_tiles_are_dealt_after_a_full_rack_rotation(player_count):
    state, deal_rounds = build_race_state(player_count, rounds=14), []
    while state.round < 14:
        before, state = state, play_round(state, winner=0)
        if set(state.racks) != set(before.racks):
            deal_rounds.append(state.round)
    assert deal_rounds == list(range(player_count + 1, 15, player_count))


def test_game_ends_after_ten_rounds_and_the_highest_score_wins():
    state = build_race_state(rounds=DEFAULT_ROUNDS)
    for _ in range(9):
        state = play_round(state, winner=0, length=1)
    assert not state.is_over
    state = play_round(state, winner=2, length=10)
    assert (state.scores, state.winners) == ((9, 0, 10), (2,))


def test_equal_top_scores_share_the_win():
    assert play_round(play_round(build_race_state(rounds=2), winner=2), winner=0).winners == (0, 2)


@pytest.mark.parametrize("rounds", [0, 31])
def test_round_count_outside_1_to_30_is_rejected(rounds):
    with pytest.raises(SetupError, match="1 to 30"):
        build_race_state(rounds=rounds)


def draw_prompts(prompts, count, seed, recent_prompts=()):
    """Draw `count` times from a deck of the one-character `prompts`, and return the draws
    joined.
    """
    deck = Deck([Pack("test", "Test", "", tuple(map(Card, prompts)))], recent_prompts)
    drawn, rng = [], Random(seed)
    for _ in range(count):
        drawn.append(deck.draw_prompt(drawn, rng))
    return "".join(drawn)


@pytest.mark.parametrize("seed", range(10))
def test_no_card_repeats_until_the_deck_is_exhausted_and_reshuffled(seed):
    drawn = draw_prompts("abcde", 10, seed)
    assert sorted(drawn[:5]) == sorted(drawn[5:]) == list("abcde")
    assert drawn[4] != drawn[5]


def test_recently_seen_cards_are_drawn_last_oldest_first():
    assert draw_prompts("abcde", 5, seed=0, recent_prompts="bad")[2:] == "dab"


def test_deck_of_one_card_repeats_it():
    assert draw_prompts("a", 3, seed=0) == "aaa"
