"""The built-in cards, and all other text that a bot can produce."""

import re
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest
from msgspec import structs

from ai.characters import load_all_characters
from ai.training.judge_model.dataset import load_cards
from ai.words.answer_selection import FALLBACK_CARD
from ai.words.coverage import compute_coverage
from ai.words.fallback_answers import load_forms
from ai.words.fallback_answers.subjects import load_nouns
from ai.words.misspelling import iter_misspellings
from ai.words.scoring.examples import hash_text, load_example_index
from engine.words.answer_templates import expand_template
from engine.words.cards import Card, CardKind
from engine.words.packs import load_builtin_packs
from engine.words.tiles import MAX_ANSWER_LENGTH, extract_tile_characters, normalize_answer
from engine.words.word_lists import WORD_LISTS

CARDS = [card for pack in load_builtin_packs() for card in pack.cards]
BY_PACK = pytest.mark.parametrize("pack", load_builtin_packs(), ids=lambda pack: pack.id)


def compile_blocklist():
    lines = Path(__file__).with_name("blocked.txt").read_text().splitlines()
    entries = " ".join(line for line in lines if not line.startswith("#")).split()
    return re.compile(
        r"\b(?:{})\b".format("|".join(entries).replace("*", r"\w*").replace("_", " "))
    )


def find_blocked_words(texts):
    words = "\n".join(re.sub(r"[^\w' ]+", " ", text.lower()) for text in texts).replace("'", "_")
    return set(compile_blocklist().findall(words))


def list_card_answers(card):
    """Return the examples of `card` and every expansion of its templates."""
    return [
        *card.examples,
        *(text for template in card.frames for text in expand_template(template, WORD_LISTS)),
    ]


def add_misspellings(texts):
    """Return `texts` and every misspelling of each word in them."""
    # A misspelling changes only one word, so misspelling each word alone covers every result.
    words = {word for text in texts for word in normalize_answer(text).split()}
    return [*texts, *(respelled for word in words for respelled in iter_misspellings(word))]


def test_blocklist_matches_whole_words_and_phrases_but_not_substrings():
    assert find_blocked_words(["Oh, CRAPPY!", "shook the baby", "he'll pass the class"]) == {
        "crappy",
        "shook the baby",
    }


@BY_PACK
def test_no_prompt_answer_template_or_misspelling_is_blocked(pack):
    texts = [text for card in pack.cards for text in list_card_answers(card)]
    assert not find_blocked_words([*add_misspellings(texts), *(card.prompt for card in pack.cards)])


def test_no_fallback_answer_or_character_line_is_blocked():
    cards = [Card("", None, f.answers, f.frames, f.good) for f in load_forms().values()]
    texts = [text for card in (*cards, FALLBACK_CARD) for text in list_card_answers(card)]
    texts += [template for form in load_forms().values() for template in form.about]
    texts += [*load_nouns().beings, *load_nouns().things, *load_nouns().places]
    parts = [
        part for character in load_all_characters().values() for part in structs.astuple(character)
    ]
    lines = [line for part in parts if isinstance(part, tuple) for line in part]
    word_list_items = [item for items in WORD_LISTS.values() for item in items]
    assert not find_blocked_words(add_misspellings(texts + word_list_items) + lines)


def test_there_are_400_different_prompts_of_every_kind():
    assert len({card.prompt.lower() for card in CARDS}) == len(CARDS) == 400
    assert {card.kind for card in CARDS} == set(get_args(CardKind.__value__))


@BY_PACK
def test_every_card_has_35_graded_answers_that_nearly_any_rack_can_use(pack):
    for card in pack.cards:
        assert len({extract_tile_characters(answer.upper()) for answer in card.examples}) >= 35, (
            card.prompt
        )
        assert len(card.great + card.good) >= 5, card.prompt
        assert len(card.obvious) >= 10, card.prompt
        assert set(card.obvious).isdisjoint(card.examples), card.prompt
        assert all(0 < len(text) <= MAX_ANSWER_LENGTH for text in list_card_answers(card)), (
            card.prompt
        )
        assert compute_coverage(card, rack_count=100) == 1, card.prompt


def test_under_one_percent_of_answers_appear_on_three_or_more_cards():
    card_counts = Counter(answer for card in CARDS for answer in set(card.examples))
    shared_count = sum(count for count in card_counts.values() if count >= 3)
    assert shared_count / card_counts.total() < 0.01


def test_example_index_has_exactly_the_built_in_examples():
    """After changing a pack, run `make model ARGS=--deck-only`."""
    expected = {hash_text(text) for card in CARDS for text in card.examples + card.obvious}
    assert expected == set(load_example_index().keys.tolist())


def test_every_card_has_training_data_disjoint_from_its_bot_answers():
    training_cards = {training_card.prompt: training_card for training_card in load_cards("train")}
    for card in CARDS:
        assert set(training_cards[card.prompt].witty).isdisjoint(list_card_answers(card)), (
            card.prompt
        )
