import re
from random import Random

import pytest

from ai.words.coverage import sample_racks
from ai.words.hints import MAX_HINT_WORDS, build_words_hint, suggest_answers
from ai.words.scoring import assess
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs
from engine.words.tiles import BLANK, check_tiles, choose_tiles

SHIP = Card(
    "The worst name for a cruise ship",
    answers=("sunk cost", "the soggy tub", "soggy noodle", "iceberg bait", "rust", "no refunds"),
)
RACK = "ABBCDEEEGGIINOORSSTTUYK"


def deal_sample_hands():
    """Return (card, rack) pairs for 12 built-in cards and two cards without examples."""
    cards = Random(0).sample([card for pack in load_builtin_packs() for card in pack.cards], 12)
    cards += [Card("Why is the bus driver wearing a cape?"), Card("???")]
    return list(zip(cards, sample_racks(len(cards)), strict=True))


@pytest.mark.parametrize("turning", [True, False])
def test_every_suggestion_is_spellable_and_has_no_flaw(turning):
    for card, rack in deal_sample_hands():
        answers = suggest_answers(card, rack, turning, 3)
        assert 1 <= len(answers) <= 3
        assert answers == suggest_answers(card, rack, turning, 3)
        for answer in answers:
            check_tiles(answer.text, answer.tiles, rack, turning)
            assert assess(card, answer.text).flaw is None


def test_suggestions_are_on_different_ideas():
    texts = [answer.text for answer in suggest_answers(SHIP, RACK, True, 9)]
    assert len(texts) > 2
    assert sum("SOGGY" in text for text in texts) == 1


def test_hint_words_need_no_blank_and_include_at_most_one_answer_word():
    for card, rack in deal_sample_hands():
        hint = build_words_hint(card, rack, True)
        assert 2 <= len(hint.words) <= MAX_HINT_WORDS
        assert all(BLANK not in choose_tiles(word, rack, True) for word in hint.words)
        assert len(set(hint.words) & set(re.findall("[A-Z']+", hint.answer.text))) <= 1


def test_one_word_answer_is_not_a_hint_word():
    assert "RUST" not in build_words_hint(SHIP, RACK, True).words


def test_rack_of_mostly_vowels_still_gets_an_answer():
    rack = "AAAAAAAAAAAIIIIIIIIIIQZ"
    answer = build_words_hint(SHIP, rack, False).answer
    check_tiles(answer.text, answer.tiles, rack, False)
    assert answer.points > 0
