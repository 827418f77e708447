"""The daily's cards, racks and votes."""

from collections import Counter
from datetime import date, timedelta

import pytest

from ai.characters import load_regular_characters
from ai.words.daily.deal import (
    MIN_GOOD_ANSWERS,
    deal_daily_hands,
    filter_spellable,
    select_daily_cards,
)
from ai.words.daily.poll import PLAYER_ANSWER_INDEX
from ai.words.daily.voting import is_same_joke, run_daily_poll
from engine.words.tiles import BAG, RACK_SIZE, extract_tile_characters

DAY = date(2026, 12, 31)


def days(count):
    return [DAY + timedelta(number) for number in range(count)]


@pytest.mark.parametrize("count", [400, pytest.param(3660, marks=pytest.mark.slow)])
def test_no_card_comes_twice_in_any_62_days(count):
    last = {}
    for day in days(count):
        cards = select_daily_cards(day)
        assert len(cards) == 3
        for card in cards:
            assert (day - last.get(card.prompt, date.min)).days >= 62
            last[card.prompt] = day


def test_a_day_is_dealt_as_it_was():
    """Only a change to the built-in cards may alter this."""
    assert [(hand.card.prompt[:20], hand.rack) for hand in deal_daily_hands(DAY)] == [
        ("A cavewoman has just", "AADEEEEHLLMMNNOPSTUUVYY"),
        ("Why the rooster didn", "ABEEEGHILOORRRRSSTTTTVX"),
        ("A slogan for a kid r", "AACDEEEGHHIILMMQRSSTWWY"),
    ]


@pytest.mark.parametrize("count", [10, pytest.param(400, marks=pytest.mark.slow)])
def test_a_rack_comes_from_the_bag_and_spells_good_answers(count):
    hands = [hand for day in days(count) for hand in deal_daily_hands(day)]
    jokes = [len(filter_spellable(each.card.great + each.card.good, each.rack)) for each in hands]
    assert all(len(each.rack) == RACK_SIZE and Counter(each.rack) <= Counter(BAG) for each in hands)
    assert min(jokes) >= 3
    assert sum(found >= MIN_GOOD_ANSWERS for found in jokes) >= 0.97 * len(hands)


@pytest.mark.parametrize(
    ("index", "answer", "wins"),
    [
        (0, "DOES MUD HELP?", True),
        (1, "HE HIT SNOOZE", True),
        (0, "SPORTS", False),
        (1, "ABEEEGHILOOR", False),
        (2, "THE THE THE", False),
    ],
)
def test_a_joke_wins_and_junk_gets_no_vote(index, answer, wins):
    result = run_daily_poll(DAY, index, answer)
    assert (result.is_won, result.count_votes(PLAYER_ANSWER_INDEX) > 0, not result.note) == (
        wins,
        wins,
        wins,
    )


def test_all_six_vote_and_each_answers_once_a_day_but_never_votes_for_that():
    polls = [run_daily_poll(DAY, index, "Q") for index in range(3)]
    assert sorted(rival.name for each in polls for rival in each.rivals) == sorted(
        load_regular_characters()
    )
    for each, hand in zip(polls, deal_daily_hands(DAY), strict=True):
        assert sorted(vote.voter for vote in each.votes) == sorted(load_regular_characters())
        assert all(each.authors[vote.pick] != vote.voter for vote in each.votes)
        assert len(filter_spellable([rival.answer for rival in each.rivals], hand.rack)) == 2
    assert run_daily_poll(DAY, 0, "Q") == polls[0]


def test_no_bot_says_what_the_player_did():
    taken = run_daily_poll(DAY, 0, "Q").rivals[0].answer
    assert extract_tile_characters(taken) not in [
        extract_tile_characters(rival.answer) for rival in run_daily_poll(DAY, 0, taken).rivals
    ]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("ON MUTE", "HE WAS ON MUTE", True),
        ("COPS SEEK A MOTIF", "POLICE WANT MOTIFS", True),
        ("NOT ME", "NOT ME!", True),
        ("THE ROOSTER QUIT", "THE ROOSTER OVERSLEPT", False),
        ("SIR UM ACTUALLY", "SIR STANDS A LOT", False),
    ],
)
def test_answers_are_the_same_joke_if_they_share_a_word_not_in_the_prompt(first, second, expected):
    assert is_same_joke(first, second, "Why the rooster didn't crow") is expected


@pytest.mark.parametrize("count", [30, pytest.param(400, marks=pytest.mark.slow)])
def test_two_rivals_never_tell_the_same_joke(count):
    for day in days(count):
        for index, hand in enumerate(deal_daily_hands(day)):
            first, second = (rival.answer for rival in run_daily_poll(day, index, "Q").rivals)
            assert not is_same_joke(first, second, hand.card.prompt), (day, first, second)
