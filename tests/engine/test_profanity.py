import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.profanity import mask_profanity
from engine.words.packs import load_builtin_packs

PROFANE_WORDS = """
    fuck FUCKING Motherfuckers unfuckingbelievable shit shitty bullshit dipshits horseshit cunts
    bitches asshole dumbass asswipe dickhead cocksucker wankers twat pissed bollocks tits sluts
    nigger faggots retarded spic coon chinks tranny
    OHSHIT manwhore FUK FUKKIN PHUK KUNT KOK DIK AZZ BICH fuuuuck shiiiit assss ccuunntt
    sh1t 5H1T a$$ a55hole b!tch f*ck c0ck n1gg3r fvck fück ｆｕｃｋ сunt fu\u200dck f.u.c.k s-h-i-t
"""
CLEAN_WORDS = """
    Scunthorpe class assassin cockpit shiitake Dickens POO FART BUM butt turd assess passed bass
    cocktail peacock cocky cumin cucumber title titanic analysis Uranus grape drape scrape rapping
    therapist raccoon cocoon spice spicy Japan Pakistan Nigeria snigger Shiite mishit Harshit
    Kshitij Hancock Sussex Penistone cook homework pizza swank pussycat button
    455 717 who're he'll
"""


@pytest.mark.parametrize("word", PROFANE_WORDS.split())
def test_profane_word_is_fully_masked(word):
    assert mask_profanity(f"oh, {word}? yes") == f"oh, {'*' * len(word)}? yes"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f u c k off", "* * * * off"),
        ("ur a C U N T!", "ur * * * * *!"),
        ("fu ck", "** **"),
        ("shit!", "****!"),
        ("the bitch's hat", "the *****'s hat"),
        ("xX_BigDick69_Xx", "xX_Big****69_Xx"),
    ],
)
def test_only_the_profane_part_of_a_text_is_masked(text, expected):
    assert mask_profanity(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *CLEAN_WORDS.split(),
        "it's hit the fan",
        "the pen is mightier",
        "push it, wash it",
        "c l a s s",
        "Moby Dick",
        "a chink in the armour",
        "cock-a-doodle-doo",
    ],
)
def test_clean_text_is_unchanged(text):
    assert mask_profanity(text) == text


def test_no_built_in_card_or_example_is_masked():
    cards = [card for pack in load_builtin_packs() for card in pack.cards]
    texts = [text for card in cards for text in (card.prompt, *card.examples, *card.obvious)]
    assert [text for text in texts if mask_profanity(text) != text] == []


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.text(max_size=4) | st.sampled_from([" ", *PROFANE_WORDS.split()])).map("".join))
def test_masking_keeps_the_length_and_substitutes_only_asterisks(text):
    assert all(
        after in (before, "*") for before, after in zip(text, mask_profanity(text), strict=True)
    )
