import pytest

from ai.training.word_table import sources
from ai.words.scoring import assess, fuzzy_match
from ai.words.scoring.segmentation import join_words, normalize_text, segment_text
from ai.words.scoring.word_table import TABLE_FILE, load_word_table
from engine.words.cards import Card

CARD = Card("What the dog is really thinking")


def get_scored_text(answer, card=CARD):
    return " ".join(assess(card, answer).words)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("WHOSTOLEMYBONE", "who stole my bone"),
        ("fetchit yourself", "fetch it yourself"),
        ("fetkh the big dryll", "fetch the big drill"),
        ("fechityurself", "fetch it yourself"),
        ("squirrxl", "squirrel"),
        ("5AU5AG35", "sausages"),
        ("the 8055", "the boss"),
        ("4ever", "forever"),
        ("my 2nd dinner", "my 2 dinner"),
        ("100percent", "100 percent"),
        ("Noooo!!!", "no"),
        ("w-a-l-k", "walk"),
        ("it’s a café", "its a cafe"),
    ],
)
def test_normalization_splits_and_repairs_words(written, expected):
    assert normalize_text(written) == expected


def test_a_coined_word_is_kept_as_written():
    assert normalize_text("sharknado") == "sharknado"


@pytest.mark.parametrize("pun", ["hoppy osbourne", "feng shui", "purrfect"])
def test_keep_spelling_preserves_pronounceable_tokens(pun):
    assert normalize_text(pun) != pun
    assert join_words(segment_text(pun, keep_spelling=True)) == pun


def test_keep_spelling_still_repairs_unpronounceable_tokens():
    assert join_words(segment_text("fetkh it", keep_spelling=True)) == "fetch it"


def test_an_ambiguous_misspelling_is_repaired_to_a_prompt_word():
    assert get_scored_text("bnd", Card("A name for a band")) == "band"
    assert get_scored_text("bnd", Card("A secret about James Bond")) == "bond"


def test_no_misspelling_is_repaired_to_a_rude_word():
    rude = set(sources.load_rude_words())
    for word in rude:
        for misspelling in (word[:-1], word[1:], word + "q", word.replace("i", "y")):
            repaired = {each for each in assess(CARD, misspelling).words if each not in misspelling}
            assert not repaired & rude


def test_the_index_finds_words_from_all_over_the_table():
    table = load_word_table()
    for row in range(0, len(table.spellings), 97):
        assert row in {
            match.row for match in fuzzy_match.find_matches(table.get_word(row), limit=100)
        }


def test_the_table_was_built_from_the_present_word_lists():
    assert set(sources.load_everyday_words()) <= load_word_table().rows.keys()


def test_the_license_notices_are_in_the_data_directory():
    assert {"NOTICE.txt", "SCOWL-COPYRIGHT.txt", "APACHE-2.0.txt"} <= {
        f.name for f in TABLE_FILE.parent.iterdir()
    }


def test_a_hash_collision_finds_no_word_that_runs_past_its_token():
    assert assess(CARD, "sphinxsphinxsphinxsphinx").words == ("sphinx",) * 4
