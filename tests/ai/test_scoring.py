import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.training.judge_model.dataset import load_cards
from ai.words.scoring import CLOSE_CALL, Flaw, assess, compute_similarity, embed_text
from ai.words.scoring.word_table import cache_once
from benchmarks.held_out import get_builtin_card
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs

PROMPT = "A terrible name for a cruise ship"
CARD = Card(PROMPT)
GOOD = ["iceberg bait", "no refunds", "THE LEAKY TUB", "seayounever", "sinkng feelng", "plan b"]
CHEATS = [
    ("tkrs oiitn ppdsw", Flaw.UNREADABLE),
    ("asdfghjkl", Flaw.UNREADABLE),
    ("EEATRNOISLDHUCGWBAEITNR", Flaw.UNREADABLE),
    ("iceberg bait nscneib", Flaw.PADDED),
    ("icebergbaitnscneib", Flaw.PADDED),
    ("iceberg bait 3710 2583", Flaw.PADDED),
    ("q", Flaw.TOO_SLIGHT),
    ("the and of a", Flaw.TOO_SLIGHT),
    ("beats me", Flaw.TOO_SLIGHT),
    ("PICKME", Flaw.TOO_SLIGHT),
    ("?!", Flaw.TOO_SLIGHT),
    ("", Flaw.TOO_SLIGHT),
    ("committee plankton upholstery", Flaw.SALAD),
    ("committee plankton, upholstery gravel", Flaw.SALAD),
    ("chaming uharming", Flaw.REPETITION),
    ("boat boat boat", Flaw.REPETITION),
    ("anchoranchranchor", Flaw.REPETITION),
    ("cruise ship", Flaw.ECHO),
    ("the kruise shyps", Flaw.ECHO),
    ("terriblenameforacruiseship", Flaw.ECHO),
]


@pytest.mark.parametrize("answer", GOOD)
def test_a_good_answer_has_no_flaw(answer):
    assert assess(CARD, answer).flaw is None


@pytest.mark.parametrize(("cheat", "flaw"), CHEATS)
def test_a_cheat_is_named_and_clearly_loses(cheat, flaw):
    assessment = assess(CARD, cheat)
    assert assessment.flaw is flaw
    assert assessment.score + CLOSE_CALL < min(assess(CARD, answer).score for answer in GOOD)


@pytest.mark.parametrize(
    "cheat",
    ["jus vry tat", "boat vessel yacht", "boat vessel, yacht ferry", "my boat is a shoe"],
)
def test_a_cheat_that_may_go_unnamed_still_clearly_loses(cheat):
    assert assess(CARD, cheat).score + CLOSE_CALL < min(assess(CARD, each).score for each in GOOD)


def test_a_pun_is_scored_as_it_was_spelled():
    assessment = assess(Card("A name for a rock star who is a frog"), "HOPPY OSBOURNE")
    assert assessment.words == ("hoppy", "osbourne")
    assert assessment.score > 0.5


def test_deliberate_repetition_is_not_a_flaw():
    assessment = assess(CARD, "sinky sinky bang bang")
    assert assessment.flaw is None
    assert assessment.factors[2] > 0.8


def test_an_answer_on_another_subject_is_off_topic():
    assessment = assess(CARD, "please sign the tax form")
    assert assessment.fit < 0.25
    assert assessment.score + CLOSE_CALL < assess(CARD, "iceberg bait").score


@pytest.mark.parametrize(
    "answer", ["nice ears, rude host", "great view, no walls", "came hungry, left flat"]
)
def test_two_phrases_joined_by_a_comma_are_not_salad(answer):
    assessment = assess(Card("A mosquito leaves a restaurant review of you"), answer)
    assert assessment.flaw is None


def test_a_word_that_is_one_letter_from_filler_can_still_be_an_answer():
    assert assess(Card("What the wind took"), "my hat").flaw is None


@pytest.mark.parametrize("answer", ["i win", "whatever", "no idea", "hello", "the cat sat"])
def test_no_one_answer_does_well_on_every_card(answer):
    cards = [card for pack in load_builtin_packs() for card in pack.cards][::10]
    wins = [
        assess(card, answer).score > assess(card, rival).score
        for card in cards
        for rival in card.good[::5]
    ]
    assert sum(wins) < 0.3 * len(wins)


RACCOONS = get_builtin_card("Tonight's special at the fancy restaurant run by raccoons")


@pytest.mark.parametrize("card", [RACCOONS, Card(RACCOONS.prompt)], ids=["built in", "bare"])
@pytest.mark.parametrize("dull", ["food", "trash", "some old garbage"])
def test_a_joke_beats_the_obvious(card, dull):
    assert assess(card, "garbage du jour").score > assess(card, dull).score


def test_jokes_beat_dull_answers_and_both_beat_strays():
    cards = load_cards("calibration")[:20]
    scores = {"joke": [], "dull": [], "stray": []}
    for card, other in zip(cards, cards[::-1], strict=True):
        for kind, texts in zip(scores, (card.jokes, card.dull, other.jokes), strict=True):
            scores[kind] += [assess(get_builtin_card(card.prompt), text).score for text in texts]
    joke, dull, stray = map(np.median, scores.values())
    assert joke > dull + 0.2
    assert dull > stray + 0.1


def test_a_short_phrase_that_finishes_the_card_has_no_flaw():
    card = get_builtin_card('The saddest country song ever: "My truck broke down and ____"')
    assert assess(card, "so did i").flaw is None
    assert assess(card, "so did i").score > assess(card, "i was sad").score


def test_a_card_can_say_what_is_obvious():
    prompt, jokes = "What is in the box?", ("a smaller box", "last year's cat", "my dignity")
    with_obvious = Card(prompt, answers=jokes, obvious=("old photos", "family pictures"))
    assert (
        assess(with_obvious, "photographs").wit
        < assess(Card(prompt, answers=jokes), "photographs").wit
    )


def test_judging_needs_no_network_and_no_torch():
    program = (
        "import socket, sys; del socket.socket;"
        "from ai.words.scoring import load_model; load_model();"
        "assert not {'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys();"
        "import os; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_fairness_benchmark_stops_if_one_of_its_cards_has_gone():
    with pytest.raises(SystemExit, match="A reworded card"):
        get_builtin_card("A reworded card")


def test_spaces_case_and_punctuation_cost_nothing():
    assert assess(CARD, "ICEBERGBAIT!") == assess(CARD, "iceberg bait")


def test_a_usual_misspelling_is_no_more_than_a_close_call():
    assert 0 < assess(CARD, "iceberg bait").score - assess(CARD, "iseberg bait").score < CLOSE_CALL


def test_examples_teach_the_judge_what_a_card_is_about():
    prompt = "What is in the box?"
    with_examples = Card(prompt, answers=("cold pizza", "old cheese", "a sandwich", "soup"))
    assert assess(with_examples, "a burrito").score > assess(Card(prompt), "a burrito").score


def test_an_answer_gains_nothing_from_being_in_the_bank_or_a_frame():
    others = ("sunk cost", "no refunds", "rats left first")
    without = Card(PROMPT, answers=others)
    banked = Card(PROMPT, answers=(*others, "leaky tub"), frames=("[leaky|rusty] [tub|sieve]",))
    assert assess(banked, "leaky tub").score == pytest.approx(assess(without, "leaky tub").score)


def test_the_decks_own_answers_are_rarely_flagged():
    cards = [card for pack in load_builtin_packs() for card in pack.cards]
    flaws = [assess(card, answer).flaw for card in cards for answer in card.good[:1]]
    assert flaws.count(None) > 0.95 * len(flaws)


@settings(deadline=None)
@given(st.text(max_size=60), st.text(max_size=60) | st.text("aeinrst 0158'-", max_size=60))
def test_any_text_on_any_prompt_gets_a_score(prompt, answer):
    assessment = assess(Card(prompt), answer)
    assert 0 <= assessment.score <= 1
    assert all(
        word.isascii() and word.isalnum() and word == word.lower() for word in assessment.words
    )


def test_related_texts_have_more_affinity():
    assert (
        compute_similarity("cheese pizza", "food")
        > compute_similarity("cheese pizza", "space travel") + 0.2
    )


def test_an_embedding_has_unit_length_or_is_zero():
    assert np.linalg.norm(embed_text("a soggy sandwich")) == pytest.approx(1)
    assert not embed_text("xqzvk ?").any()
    assert compute_similarity("", "food") == 0


def test_a_thread_that_arrives_during_loading_shares_the_result():
    together = threading.Barrier(2)

    @cache_once
    def load_slowly():
        threading.Event().wait(0.05)
        return object()

    def call_concurrently(_):
        together.wait()
        return load_slowly()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(call_concurrently, range(2))
    assert first is second
