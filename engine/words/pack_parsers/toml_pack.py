"""Parser for TOML packs, the only format that supports every field of a card."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from engine.errors import FileError
from engine.text import collapse_whitespace
from engine.words.answer_templates import check_expansion_count, parse_template
from engine.words.cards import Card
from engine.words.pack_parsers.limits import check_limits, create_line_lookup
from engine.words.pack_parsers.line_classifier import normalize_smart_quotes
from engine.words.parse_result import (
    ANSWER_LIST_FIELDS,
    ParseResultBuilder,
    normalize_example,
    validate_answer,
    validate_prompt,
)
from engine.words.word_lists import WORD_LISTS

VERSION = 2
CARD_HEADER = re.compile(r"^[ \t]*\[\[\s*card\s*\]\]", re.MULTILINE)

_ERROR_FIELD = re.compile(r"(?:unknown field `|at `\$\.)(\w+)")
_ERROR_LOCATION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)")
_MAX_ERROR_SEARCH_LENGTH = 20_000  # characters after a card's header


class _PackTable(Struct, forbid_unknown_fields=True):
    version: int = VERSION
    name: str = ""
    about: str = ""
    card: tuple[dict[str, Any], ...] = ()


def parse_toml_pack(text: str, builder: ParseResultBuilder) -> None:
    """Add the name, description, cards and per-card errors of the TOML `text` to `builder`.

    Raise `FileError` if the document itself is invalid.
    """
    table = _parse_pack_table(text)
    builder.name, builder.description = (
        collapse_whitespace(table.name),
        collapse_whitespace(table.about),
    )
    # tomllib keeps no positions, so an error is located by finding its text after the card's
    # header.
    starts, get_line_number = (
        [header.start() for header in CARD_HEADER.finditer(text)],
        create_line_lookup(text),
    )
    for index, fields in enumerate(table.card):
        start = starts[index] if index < len(starts) else 0
        card, errors = _validate_card(fields)
        builder.cards += [card] if card else []
        for invalid_text, cause in errors:
            builder.add_error(
                get_line_number(
                    max(text.find(invalid_text, start, start + _MAX_ERROR_SEARCH_LENGTH), start)
                ),
                cause,
            )


def _parse_pack_table(text: str) -> _PackTable:
    """Parse the pack's top-level table, retrying with smart quotes normalized.

    Raise `FileError` if it is invalid or from a newer version.
    """
    try:
        try:
            document = _decode_toml(text)
        except tomllib.TOMLDecodeError, FileError:
            document = _decode_toml(normalize_smart_quotes(text))
    except tomllib.TOMLDecodeError as error:
        location = _ERROR_LOCATION.fullmatch(str(error))
        line = int(location[2]) if location and location[2] else text.rstrip().count("\n") + 1
        raise FileError(f"not valid TOML: {location[1] if location else error}", line) from error
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise FileError("this pack was made for a newer version of Stinker")
    try:
        return msgspec.convert(document, _PackTable)
    except msgspec.ValidationError as error:
        raise FileError(str(error), line=1) from error


def _decode_toml(text: str) -> dict[str, Any]:
    """Check `text` against the input limits, then parse it as TOML."""
    check_limits(text)
    return tomllib.loads(text)


def _validate_card(fields: dict[str, Any]) -> tuple[Card | None, list[tuple[str, str]]]:
    """Return the card's valid parts, or None if it is unusable, and `(invalid text, cause)` per
    error.
    """
    errors = []

    def filter_valid(validate: Callable[[str], str], texts: tuple[str, ...]) -> tuple[str, ...]:
        """Return `validate(text)` for each of `texts` that is valid, and record the other ones'
        errors.
        """
        valid = []
        for text in texts:
            try:
                valid.append(validate(text))
            except FileError as error:
                errors.append((text, error.cause))
        return tuple(valid)

    try:
        card = msgspec.convert(fields, Card)
    except msgspec.ValidationError as error:
        cause, field = str(error), _ERROR_FIELD.search(str(error))
        if "unknown field" in cause:
            cause += f"; a card has {', '.join(Card.__struct_fields__)}"
        return None, [(field[1] if field else "", cause)]
    prompts = filter_valid(validate_prompt, (card.prompt,))
    answer_lists = {
        name: filter_valid(validate_answer, getattr(card, name)) for name in ANSWER_LIST_FIELDS
    }
    frames = filter_valid(_validate_template, card.frames)
    try:
        check_expansion_count(frames, WORD_LISTS)
    except FileError as error:
        frames = ()
        errors.append(("", error.cause))
    return Card(prompts[0], card.kind, frames=frames, **answer_lists) if prompts else None, errors


def _validate_template(text: str) -> str:
    """Return the answer template `text` normalized for tiles, or raise `FileError` if it is
    invalid.
    """
    parse_template(template := normalize_example(text), WORD_LISTS)
    return template
