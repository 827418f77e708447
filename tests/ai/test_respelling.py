"""Respelling an answer to fit a rack."""

from collections import Counter
from random import Random

import pytest

from ai.words.respelling import respell_answer, respell_longest_phrase
from engine.profanity import mask_profanity
from engine.words.packs import load_builtin_packs
from engine.words.tiles import BAG, RACK_SIZE, choose_tiles, normalize_answer


@pytest.mark.parametrize(
    ("typed", "rack", "respelling"),
    [
        ("BATHING IN GRAVY", "BATHININGRA", "BATHIN IN GRAVY"),
        ("FISH AND CHIPS", "FISHCHIP", "FISH & CHIPS"),
        ("ARE YOU A VET?", "AREUAE", "ARE U A VET?"),
        ("QUICK JAZZ VOW", "EEEEEEEEEE", None),
        ("IT'S ON A FARM", "ONAFA", "ON A FARM"),
        ("UNTAGGING PHOTOS", "NTAGGINGHOOS", "UNTAGGING PHO'OS"),
        ("FITS", "FI", "FITS"),
    ],
)
def test_respelling_uses_blanks_for_the_most_important_letters(typed, rack, respelling):
    assert respell_answer(typed, rack, turning=False) == respelling


@pytest.mark.parametrize(("typed", "rack"), [("COUNT 49", "CUNT"), ("PLAN A 49", "PLN")])
def test_respelling_never_creates_profanity_or_drops_a_significant_word(typed, rack):
    assert respell_answer(typed, rack, turning=False) is None


@pytest.mark.parametrize(
    ("typed", "rack", "expected_phrase"),
    [
        ("BATHING WITH THE QUEEN", "BATHIWITH", "BATHING"),
        ("WAIT, WE HAVE NO BASEMENT", "EHAVENOBASEMEN", "WE HAVE NO BASEMENT"),
        ("IN THE JACUZZI", "INTHE", None),
    ],
)
def test_unspellable_answer_falls_back_to_its_longest_meaningful_phrase(
    typed, rack, expected_phrase
):
    assert respell_answer(typed, rack, turning=False) is None
    assert respell_longest_phrase(typed, rack, turning=False) == expected_phrase


@pytest.mark.parametrize("turning", [True, False])
def test_every_respelling_is_spellable_and_free_of_profanity(turning):
    rng, bag = Random(1), sorted(Counter(BAG).elements())
    jokes = [joke for pack in load_builtin_packs() for card in pack.cards for joke in card.great]
    racks = ("".join(rng.sample(bag, RACK_SIZE)) for _ in range(100))
    cases = [(normalize_answer(rng.choice(jokes)), rack, turning) for rack in racks]
    respellings = [
        (case[1], respell_answer(*case) or respell_longest_phrase(*case)) for case in cases
    ]
    respellings = [(rack, respelling) for rack, respelling in respellings if respelling]
    assert len(respellings) > 80
    for rack, respelling in respellings:
        assert choose_tiles(respelling, rack, turning)
        assert mask_profanity(respelling) == respelling == normalize_answer(respelling)
