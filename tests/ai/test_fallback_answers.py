import re
from random import Random

import pytest

from ai.words.answer_index import AnswerIndex
from ai.words.fallback_answers import (
    DEFAULT_FORM,
    build_fallback_card,
    detect_form,
    load_form_rules,
    load_forms,
)
from ai.words.fallback_answers.ranking import rank_fallback_answers
from ai.words.fallback_answers.subjects import extract_subjects
from ai.words.scoring import assess
from engine.words.answer_templates import expand_template
from engine.words.cards import Card
from engine.words.tiles import BAG, BLANKS_PER_RACK, RACK_SIZE
from engine.words.word_lists import WORD_LISTS

_TILES = [letter for letter, count in BAG.items() for _ in range(count)]
_RACKS = ["".join(Random(seed).sample(_TILES, RACK_SIZE)) for seed in range(100)]


@pytest.mark.parametrize(
    ("prompt", "form"),
    [
        ("Why did Dad sell the car?", "why"),
        ("Who really built the pyramids?", "who"),
        ("Where do lost socks go?", "where"),
        ("How do you get a giraffe into a car?", "how"),
        ("How can you tell your teacher is an alien?", "clue"),
        ("What does the cat do all day?", "activity"),
        ("What did Grandpa do at the fair?", "past"),
        ("What’s the worst thing to do at a wedding?", "mischief"),
        # The first cue wins.
        ("A slogan for a book of rules", "slogan"),
        ("A rule for a book of slogans", "rule"),
        # A topic narrows the form.
        ("A bad name for a hamster", "name"),
        ("A bad name for a band of hamsters", "group_name"),
        ("The worst thing to say at a job interview", "said_to_boss"),
        ("What the dog would say", "said_by_animal"),
        ("What you would say to the dog", "said"),
        ("Why was the wizard expelled?", "why_expelled"),
        # The last clause that has a cue determines the form.
        ("The news is on. Who is reading it?", "who"),
        ("You have a new superpower. What is it?", "power"),
        # In any notation, a blank takes its form from the words before it.
        ("My secret talent is ____", "activity"),
        ("My secret talent is...", "activity"),
        ("My secret talent is [blank]", "activity"),
        ("Help! My __ is on fire!", "noun"),
        ("The first rule is always to ____", "verb"),
        ("The moon is made of ____.", "stuff"),
    ],
)
def test_form_is_detected_from_the_prompt_wording(prompt: str, form: str) -> None:
    assert detect_form(prompt) == form


@pytest.mark.parametrize("prompt", ["", " ", "?!", "_" * 160, "猫はなぜ寝る", "Où est le chat ?"])
def test_prompt_without_a_cue_gets_the_default_form(prompt: str) -> None:
    default = load_forms()[DEFAULT_FORM]
    assert build_fallback_card(prompt).examples == default.good + default.answers
    assert set(rank_fallback_answers(Card(prompt)).examples) < set(
        build_fallback_card(prompt).examples
    )


def test_rules_reference_exactly_the_defined_forms() -> None:
    cued = {form for form, _ in load_form_rules().cues}
    narrowed = {narrow for _, narrow, _ in load_form_rules().topics}
    assert cued | narrowed == set(load_forms())
    assert {broad for broad, _, _ in load_form_rules().topics} <= cued


@pytest.mark.parametrize("name", load_forms())
def test_form_has_unique_lower_case_answers_and_under_1200_expansions(name: str) -> None:
    form = load_forms()[name]
    expansions = [
        expansion for template in form.frames for expansion in expand_template(template, WORD_LISTS)
    ]
    assert len(expansions) < 1200
    literal_answers = form.good + form.answers
    assert len(set(literal_answers)) == len(literal_answers)
    subject = {"who": ["ray"], "thing": ["boat"], "place": ["barn"]}
    for text in (
        *literal_answers,
        *expansions,
        *(t for template in form.about for t in expand_template(template, subject)),
    ):
        assert re.fullmatch(r"[a-z][a-z ',?]*", text)
        assert not re.search(r"\ba [aeio]|\ban [^aeiouh]", text)


@pytest.mark.parametrize("name", load_forms())
def test_nearly_every_rack_can_answer_a_form(name: str) -> None:
    form = load_forms()[name]
    answer_index = AnswerIndex(Card("", None, form.answers, form.frames, form.good), turning=False)
    assert (
        sum(answer_index.count_blanks_needed(rack).min() <= BLANKS_PER_RACK for rack in _RACKS)
        >= 99
    )


@pytest.mark.parametrize(
    ("prompt", "who", "thing", "location"),
    [
        ("Why did Uncle Ray sell the boat?", ["ray"], ["boat"], []),
        ("Why is the bus driver wearing a cape?", ["the driver"], ["cape"], []),
        ("What is in Zsófia’s fridge?", ["zsofia"], ["fridge"], []),
        ("What the babies do in the kitchen", ["the baby"], [], ["kitchen"]),
        ("What nobody cares for on Monday in Tulsa", [], [], []),
        ("WHAT DID YOU FORGET", [], [], []),
        ("What did Даша say?", [], [], []),
    ],
)
def test_names_and_nouns_are_extracted_from_a_prompt(prompt, who, thing, location):
    assert extract_subjects(prompt) == {"who": who, "thing": thing, "place": location}


def test_top_fallback_answers_use_the_name_or_noun_of_the_prompt():
    for prompt, word in (
        ("Why did Uncle Ray sell the boat?", "ray"),
        ("A bad name for our boat", "boat"),
    ):
        best = rank_fallback_answers(Card(prompt))
        assert any(word in text for text in best.great + best.good)


def test_ranking_depends_on_the_card_and_excludes_flawed_answers():
    cards = [Card("Why is the dog sulking?"), Card("Why is the boss sulking?")]
    first, second = map(rank_fallback_answers, cards)
    assert first.great != second.great
    assert not any(assess(cards[0], text).flaw for text in first.examples)
