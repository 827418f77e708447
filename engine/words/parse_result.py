"""The result of parsing a list of cards (cards, warnings and errors), and validation of
their text.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import override

from msgspec import Struct

from engine.errors import FileError, Illegal
from engine.text import collapse_whitespace, normalize_punctuation
from engine.words.cards import Card
from engine.words.tiles import MAX_ANSWER_LENGTH, extract_tile_characters, normalize_answer

MAX_PROMPT_LENGTH = 160
ANSWER_LIST_FIELDS = ("great", "good", "answers", "obvious")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

_MAX_QUOTE_LENGTH = 40


class PackFormat(StrEnum):
    TEXT = "text"
    TOML = "TOML"
    SHEET = "spreadsheet"
    MARKDOWN = "Markdown"
    JSON = "JSON"


class Diagnostic(Struct, frozen=True):
    """A parser's warning or error."""

    line: int | None  # None if it is about the whole file
    message: str

    @override
    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class ParseResult(Struct, frozen=True):
    format: PackFormat
    cards: tuple[Card, ...] = ()  # excludes invalid prompts and answers
    warnings: tuple[Diagnostic, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    name: str = ""
    description: str = ""


class ParseResultBuilder:
    """Collects cards, warnings and errors, so that parsing can continue after an error."""

    def __init__(self) -> None:
        self.format, self.name, self.description = PackFormat.TEXT, "", ""
        self.cards: list[Card] = []
        self._warnings: dict[object, Diagnostic] = {}
        self._errors: list[Diagnostic] = []

    def add_card(self, line: int, prompt: str, answers: Iterable[tuple[int, str]] = ()) -> None:
        """Add a card.

        `answers` holds (line number, text) pairs. An invalid prompt or answer is recorded as an
        error instead.
        """
        valid_answers = []
        for answer_line, answer in answers:
            with self.capture_errors(answer_line):
                valid_answers.append(validate_answer(answer))
        with self.capture_errors(line):
            self.cards.append(Card(validate_prompt(prompt), answers=tuple(valid_answers)))

    def add_warning(self, line: int, message: str, dedupe_key: str = "") -> None:
        """Add a warning, unless there is already one with the same `dedupe_key` (by default, the
        same line and message).
        """
        self._warnings.setdefault(dedupe_key or (line, message), Diagnostic(line, message))

    def warn_skipped_line(self, line: int, text: str, interpretation: str = "a title") -> None:
        """Add a warning that `text` is skipped, because it is interpreted as `interpretation` and
        not as a card.
        """
        self.add_warning(line, f"{quote_excerpt(text)} is taken as {interpretation}, not a card")

    def add_error(self, line: int | None, message: str) -> None:
        """Add an error at `line`, or for the whole file if it is None."""
        self._errors.append(Diagnostic(line, collapse_whitespace(message)))

    @contextmanager
    def capture_errors(self, line: int | None) -> Iterator[None]:
        """Catch a `FileError` in the block and add it as an error at `line`, unless it has its own
        line number.
        """
        try:
            yield
        except FileError as error:
            self.add_error(error.line or line, error.cause)

    def build_result(self) -> ParseResult:
        """Return the result, with duplicate prompts merged and diagnostics sorted.

        Having no cards is an error.
        """
        if not self.cards and not self._errors:
            self.add_error(None, "there are no prompts in it")
        warnings, errors = sort_by_line(self._warnings.values()), sort_by_line(self._errors)
        return ParseResult(
            self.format,
            merge_duplicate_cards(self.cards),
            warnings,
            errors,
            self.name,
            self.description,
        )


def sort_by_line(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Return `diagnostics` in line order, those about the whole file first."""
    return tuple(sorted(diagnostics, key=lambda diagnostic: diagnostic.line or 0))


def quote_excerpt(text: str) -> str:
    """Return `text` on one line in double quotes, truncated to `_MAX_QUOTE_LENGTH` characters."""
    text = collapse_whitespace(text)
    return (
        f'"{text}"' if len(text) <= _MAX_QUOTE_LENGTH else f'"{text[: _MAX_QUOTE_LENGTH - 3]}..."'
    )


def validate_prompt(text: str) -> str:
    """Return `text` on one line with straight quotes.

    Raise `FileError` if it is empty or too long.
    """
    prompt = collapse_whitespace(text).translate(STRAIGHT_QUOTES)
    if not 1 <= len(prompt) <= MAX_PROMPT_LENGTH:
        raise FileError(
            f"a prompt has 1 to {MAX_PROMPT_LENGTH} characters, and this has {len(prompt)}"
        )
    return prompt


def validate_answer(text: str) -> str:
    """Return `text` as a normalized lowercase answer.

    Raise `FileError` if it is too long, uses no tile, or has a character with no tile.
    """
    answer = normalize_example(text)
    if len(answer) > MAX_ANSWER_LENGTH or not extract_tile_characters(answer.upper()):
        rule = f"an answer has a letter or digit, and at most {MAX_ANSWER_LENGTH} characters"
        raise FileError(f"{rule}: {quote_excerpt(text)}")
    return answer


def normalize_example(text: str) -> str:
    """Return `text` as it would be typed in a tray, but in lowercase.

    Raise `FileError` if a character has no tile.
    """
    try:
        return normalize_answer(normalize_punctuation(collapse_whitespace(text))).lower()
    except Illegal as error:
        raise FileError(str(error)) from error


def merge_duplicate_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Return one card for each prompt, so that a prompt written twice keeps all its answers."""
    by_prompt: dict[str, list[Card]] = {}
    for card in cards:
        by_prompt.setdefault(card.prompt, []).append(card)
    return tuple(
        _combine_cards(duplicates) if duplicates[1:] else duplicates[0]
        for duplicates in by_prompt.values()
    )


def _combine_cards(duplicates: list[Card]) -> Card:
    """Return one card with all the answers and templates of `duplicates`, which share a prompt."""
    lists = {
        name: tuple(text for card in duplicates for text in getattr(card, name))
        for name in (*ANSWER_LIST_FIELDS, "frames")
    }
    return Card(
        duplicates[0].prompt, next((card.kind for card in duplicates if card.kind), None), **lists
    )
