"""Invalid pack input is reported with a clear error, and the remaining cards are still parsed."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.words.pack_loader import FORMATS_BY_SUFFIX, parse_pack_bytes, parse_pack_text
from engine.words.parse_result import PackFormat, validate_answer, validate_prompt

TOO_LONG = "x" * 161
CARD = "[[card]]\nprompt = "


@pytest.mark.parametrize(
    ("file_name", "text", "error_lines"),
    [
        ("a.txt", f"Why?\n  小\n  fine\n{TOO_LONG}", [2, 4]),
        ("a.md", f"# Ours\n- Why?\n  - 小\n  - fine\n- {TOO_LONG}", [3, 5]),
        ("a.csv", f'Prompt,Answer,Answer\n"Why?\n",小,fine\n{TOO_LONG}', [2, 4]),
        ("a.json", f'[{{"prompt": "Why?", "answers":\n["小", "fine"]}},\n"{TOO_LONG}"]', [2, 3]),
        ("a.toml", f'{CARD}"Why?"\nanswers=["小","fine"]\n{CARD}"{TOO_LONG}"', [3, 5]),
    ],
    ids=lambda value: str(value)[:6],
)  # fmt: skip
def test_every_error_is_reported_and_valid_cards_are_kept(file_name, text, error_lines):
    result = parse_pack_bytes(text.encode(), file_name)
    assert [error.line for error in result.errors] == error_lines
    assert [(card.prompt, card.answers) for card in result.cards] == [("Why?", ("fine",))]


REJECTED_FILES = [
    ("a.toml", "a" + ".a" * 40_000 + " = 1", "line 1: it is nested too deeply"),
    ("a.toml", "\n[" + '"a".' * 40_000 + "a]", "line 2: it is nested too deeply"),
    ("a.toml", "version = " + "9" * 5000, "line 1: a number has at most 100 digits"),
    ("a.toml", "version = 0x" + "f" * 5000, "line 1: a number has at most 100 digits"),
    ("a.toml", "a = " + "{a=" * 5000, "line 1: it is nested too deeply"),
    ("a.json", "[" * 100_000, "line 1: it is nested too deeply"),
    ("a.json", f"[\n{'9' * 5000}]", "line 2: a number has at most 100 digits"),
    ("a.json", '[\n"Why?",\n]', "line 3: not valid JSON"),
    ("a.txt", '[\n"Why?",\n"How?"', "line 3: not valid JSON"),
    ("a.json", '{"volume": 3}', "there are no prompts in it"),
    ("a.md", "Why?\n" + "> " * 500 + "How?", "line 2: it is nested too deeply"),
    ("a.md", "- " * 30 + "How?", "line 1: it is nested too deeply"),
    ("a.md", "[" * 5000, "line 1: a line of Markdown has at most 2,000"),
    ("a.md", "Why?\n" * 20_000, "Markdown has at most 10,000 lines"),
    ("a.md", "|a" * 900 + "\n" + "|-" * 900 + "\na" * 900, "Markdown tables have at most"),
    ("a.md", ("[" * 1000 + "\n") * 100, "Markdown has at most 50,000 signs"),
    ("a.txt", "a\n" * 200_000, "a pack has at most 100,000 lines"),
    ("a.json", json.dumps(["a"] * 150_000), "JSON has at most 100,000 values"),
    ("a.csv", "a," * 5000, "line 1: a sheet has at most 200 columns"),
    ("a.csv", "Prompt,Answer\n,\n", "there are no prompts in it"),
    ("a.csv", "Prompt,Answer\n,jam", "line 1: there are no prompts in it"),
    ("a.csv", "Answer 1,Answer 2\ngin,jam", "line 1: there are no prompts in it"),
    ("a.xlsx", "PK\3\4\0", "line 1: this is not plain text; export the sheet as CSV"),
    ("a.Numbers", "PK\3\4\0", "line 1: this is not plain text; export the sheet as CSV"),
    ("a.docx", "PK\3\4\0", "line 1: this is not plain text; save it as a .txt"),
    ("a.txt", "%PDF-1.7", "line 1: this is not plain text"),
    ("a.csv", "<!DOCTYPE html>\n<p>Sign in</p>", "line 1: this is not plain text"),
]


@pytest.mark.parametrize(
    ("file_name", "text", "error"), REJECTED_FILES, ids=lambda value: value[:20]
)
def test_unparsable_file_gives_no_cards_and_reports_the_cause(file_name, text, error):
    result = parse_pack_bytes(text.encode(), file_name)
    assert not result.cards
    assert str(result.errors[0]).startswith(error)


def test_toml_limits_ignore_strings_and_comments():
    prompt = "[" * 30 + "." * 30
    text = f"# {prompt}\nabout = '''{'1' * 200}\n{prompt}'''\n[[card]]\nprompt = \"\\\"{prompt}\""
    assert parse_pack_text(text).cards[0].prompt == f'"{prompt}'


FRAGMENTS = [*'\n\n\t ,;|"#[]{}:*_-=>\\\0´', "  ", "- ", "1. ", "a) ", "---", "```", "|--|",
    "Prompt",
    "Answers: ", "Why not?", "old jam", "Our cards", "sep=", "![a](b)", "~~", "²"]  # fmt: skip


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_arbitrary_text_gives_valid_cards_or_an_error(text):
    for pack_format in {*FORMATS_BY_SUFFIX.values()} - {PackFormat.TOML}:
        result = parse_pack_text(text, pack_format)
        assert result.cards or result.errors
        for card in result.cards:
            assert validate_prompt(card.prompt) == card.prompt
            assert all(validate_answer(answer) == answer for answer in card.answers)
