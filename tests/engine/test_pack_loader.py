import pytest

from engine.errors import FileError
from engine.words.answer_templates import expand_template
from engine.words.cards import Card
from engine.words.pack_loader import load_pack
from tests.support.games import FIXTURE_DIRECTORY

PLAIN = """\
The café's worst special
  yesterday's soup
  hot ice

A "fun" fact about mud
"""
TOML = """\
[[card]]
prompt = "The café's worst special"
answers = ["yesterday's soup", "hot ice"]

[[card]]
prompt = 'A "fun" fact about mud'
"""
CARDS = (
    Card("The café's worst special", answers=("yesterday's soup", "hot ice")),
    Card('A "fun" fact about mud'),
)


@pytest.fixture
def load_content(tmp_path):
    def write_and_load(content, name="mine.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_pack(path)

    return write_and_load


@pytest.mark.parametrize("text", [PLAIN, TOML])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_pack_loads_identically_in_any_encoding_and_line_ending(
    load_content, text, line_end, encoding
):
    assert load_content(text.replace("\n", line_end).encode(encoding)).cards == CARDS


@pytest.mark.parametrize(
    "text",
    [
        "The café’s worst special\n\tyesterday’s soup\n\thot ice\nA “fun” fact about mud",
        "1. The café's worst special\n - yesterday's soup\n - hot ice\n2) A \"fun\" fact about mud",
        "•\tThe café's worst special\n • yesterday's soup\n • hot ice\n* A \"fun\" fact about mud",
        "# Our cards\n\n\n" + PLAIN.replace("\n", "  \n\n"),
        "".join(f"    {line}\n" for line in PLAIN.splitlines()),
        PLAIN.replace("  ", "\u00a0\u00a0"),
    ],
    ids=["curly", "numbered", "bulleted", "spaced", "indented", "no-break"],
)
def test_pack_loads_identically_in_any_list_style(load_content, text):
    assert load_content(text).cards == CARDS


@pytest.mark.parametrize("text", ["€", "°C ±", "A piñata…", "ÉÉÉ ÀÀ", "?!?! #$%^&*"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_encoding_of_short_non_ascii_text_is_not_misdetected(load_content, text, encoding):
    assert load_content(f"{text}\n".encode(encoding)).cards == (Card(text),)


def test_pack_in_an_unsupported_encoding_still_loads(load_content):
    assert load_content("Why?\nCrème?\n".encode("mac_roman")).cards[0] == Card("Why?")


def test_toml_with_curly_quotes_loads(load_content):
    assert load_content("[[card]]\nprompt = “Why not?”\n").cards == (Card("Why not?"),)


def test_leading_number_that_is_part_of_the_prompt_is_kept(load_content):
    prompts = ["3 things to avoid", "1.5 reasons to stay", "#1 rule of camp", "-40 and you say"]
    assert [card.prompt for card in load_content("\n".join(prompts)).cards] == prompts


def test_duplicate_prompts_are_merged_with_all_their_answers(load_content):
    assert load_content("Why?\n  because\nWhy?\n  why not\n").cards == (
        Card("Why?", answers=("because", "why not")),
    )


def test_control_characters_are_stripped_and_markup_is_left_as_text(load_content):
    assert load_content("[b]Hi\x1b[31m[/]\n").cards[0].prompt == "[b]Hi[/]"


def build_toml_pack(body):
    """Return a TOML pack of two cards, with `body` on line 6, in the second card."""
    return f'[[card]]\nprompt = "Fine"\n\n[[card]]\nprompt = "Why?"\n{body}\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Fine\n" + "x" * 161, "line 2: a prompt has 1 to 160 characters"),
        ("Fine\n\n  " + "x" * 41, "line 3: an answer .* at most 40"),
        ("Fine\n  小明", "line 2: There is no tile for 小"),
        ("\n\n", "no prompts"),
        (b"PK\x03\x04\x14\x00\x06\x00", "line 1: this is not plain text"),
        ("{\\rtf1 Why?}", "line 1: this is not plain text"),
        ("Why?\n" * 200_001, "limit of 1 MB"),
        (build_toml_pack("answers = [oops]"), "line 6: not valid TOML"),
        (build_toml_pack('great = ["小"]'), "line 6: There is no tile"),
        (build_toml_pack("answers = 3"), "line 6: Expected `array`"),
        (build_toml_pack('anwsers = ["a"]'), "line 6: .*unknown field `anwsers`; .* answers"),
        (build_toml_pack('kind = "poem"'), "line 6: .*'poem'"),
        (build_toml_pack('frames = ["[a|b"]'), "line 6: a frame's brackets"),
        (
            build_toml_pack('frames = ["{verb}"]'),
            "line 6: there is no list {verb}; the lists are mood",
        ),
        (
            build_toml_pack(f'frames = ["{"[a|b|c]" * 40}"]'),
            "line 6: a frame may make at most 2,000",
        ),
        (build_toml_pack(f"frames = {['[a|b]' * 10] * 10}"), "line 4: .*at most 10,000"),
        (build_toml_pack("answers = " + "[" * 5000), "nested too deeply"),
        ("version = 3\n" + build_toml_pack(""), "newer version"),
    ],
    ids=lambda value: value[:30],
)
def test_invalid_pack_raises_with_line_number_and_cause(load_content, content, message):
    with pytest.raises(FileError, match=message):
        load_content(content)


def test_template_expands_to_every_combination():
    expansions = expand_template("[the|] [wet|dry] {pet}", {"pet": ["cat"]})
    assert expansions == ["the wet cat", "the dry cat", "wet cat", "dry cat"]


def test_a_version_2_pack_has_graded_and_obvious_answers():
    (card,) = load_pack(FIXTURE_DIRECTORY / "version-2" / "pack.toml").cards
    assert card.examples == ("a smaller shed", "his first shed", "his real teeth", "old jam")
    assert (card.great, card.obvious) == (("a smaller shed",), ("tools", "a lawn mower"))
