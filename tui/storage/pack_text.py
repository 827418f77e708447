"""Edits to a pack's text, TOML or plain, that preserve the rest of it, including comments.

Plain-text lines are matched heuristically, so the caller must parse the result to verify it.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import tomlkit
from msgspec import structs
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array

from engine.words.cards import Card, normalize_prompt
from engine.words.pack_loader import VERSION
from engine.words.parse_result import validate_answer, validate_prompt
from tui.storage.card_store import EXAMPLE_FIELD_NAMES, CardEdit

_MAX_INLINE_ARRAY_WIDTH = 80  # in characters; a longer array is written with one item per line


def format_empty_pack(name: str, about: str = "") -> str:
    """Return the TOML text of a pack with no cards."""
    return tomlkit.dumps({"version": VERSION, "name": name} | ({"about": about} if about else {}))


def can_edit_toml_text(text: str) -> bool:
    """Return whether `text` is valid TOML that round-trips unchanged, with any cards in `[[card]]`
    tables.
    """
    try:
        document = tomlkit.parse(text)
    except TOMLKitError:
        return False
    return isinstance(document.get("card", tomlkit.aot()), AoT) and document.as_string() == text


def set_pack_name(text: str, name: str) -> str:
    """Return the TOML pack `text` with its `name` field set to `name`."""
    document = tomlkit.parse(text)
    document["name"] = name
    return document.as_string()


def edit_toml_text(text: str, edits: Sequence[CardEdit]) -> str:
    """Return the TOML pack `text` with `edits` applied."""
    if changes := [(edit.old, edit.new) for edit in edits if edit.old]:
        document, trailing_comments = tomlkit.parse(text), ""
        tables: Any = document["card"]
        for old_card, new_card in changes:
            prompts = (validate_prompt(table["prompt"]) for table in tables)
            matching_indexes = [
                index for index, prompt in enumerate(prompts) if prompt == old_card.prompt
            ]
            if new_card:
                _update_card_tables(
                    [tables[index] for index in matching_indexes], old_card, new_card
                )
            else:
                trailing_comments += "".join(
                    _delete_card_table(tables, index) for index in reversed(matching_indexes)
                )
        text = document.as_string() + trailing_comments
    for card in (edit.new for edit in edits if edit.new and not edit.old):
        text += _get_separator(text) + _format_card(card)
    return text


def _get_separator(text: str) -> str:
    """Return the newlines to append to `text` so that it ends with a blank line."""
    return "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"


def _format_card(card: Card) -> str:
    """Return `card` as a `[[card]]` TOML table, omitting its empty fields."""
    fields = {
        name: _build_array(value) if isinstance(value, tuple) else value
        for name, value in structs.asdict(card).items()
        if value
    }
    return tomlkit.dumps({"card": [fields]})


def _build_array(items: Sequence[str]) -> Array:
    """Return `items` as a TOML array, with one item per line if it is too wide for one line."""
    array = tomlkit.array()
    array.extend(items)
    return array.multiline(len(array.as_string()) > _MAX_INLINE_ARRAY_WIDTH)


def _update_card_tables(tables: list[Any], old_card: Card, new_card: Card) -> None:
    """Change the TOML `tables` of `old_card` to match `new_card`.

    There may be several, as a prompt can be repeated in a file.
    """
    if new_card.prompt != old_card.prompt:
        for table in tables:
            table["prompt"] = new_card.prompt
    for field_name in EXAMPLE_FIELD_NAMES:
        old_examples, new_examples = getattr(old_card, field_name), getattr(new_card, field_name)
        added = [answer for answer in new_examples if answer not in old_examples]
        arrays = [table[field_name] for table in tables if field_name in table]
        for array in arrays:
            for index in reversed(range(len(array))):
                if validate_answer(array[index]) in new_examples:
                    continue
                if added:
                    array[index] = added.pop()
                else:
                    del array[index]
        if arrays:
            arrays[-1].extend(added)
        elif added:
            tables[-1][field_name] = _build_array(added)


def _delete_card_table(tables: AoT, index: int) -> str:
    """Delete the card at `index`, preserving its comments, and return them if no card follows it.

    tomlkit attaches the comments below a card to that card, but they describe the next one.
    """
    table = tables[index]
    trailing_items = takewhile(lambda entry: entry[0] is None, reversed(table.value.body))
    comments = "".join(reversed([item.as_string() for _, item in trailing_items])).lstrip("\n")
    comments = table.trivia.indent.rstrip(" \t") + comments
    del tables[index]
    if index == len(tables):
        return comments
    tables[index].trivia.indent = comments + tables[index].trivia.indent
    return ""


_LINE_PATTERN = re.compile(r"(\s*(?:[^\w\s]\s+|[•◦▪·●]\s*|\(?(?:\d{1,4}|[a-z])[.)]\s+)?)(.*)")


def edit_plain_text(text: str, edits: Sequence[CardEdit]) -> str:
    """Return the plain-text card list `text` with `edits` applied."""
    lines = text.removesuffix("\n").split("\n") if text else []
    for edit in edits:
        if edit.old:
            _replace_card_lines(lines, edit.old, edit.new)
    added = [edit.new for edit in edits if edit.new and not edit.old]
    return "".join(f"{line}\n" for line in (*lines, *_format_new_cards(added, lines)))


def _format_new_cards(cards: list[Card], lines: list[str]) -> list[str]:
    """Return the lines for `cards` to append to `lines`, continuing the last prompt's indent and
    list marker.
    """
    content_lines = [line for line in lines if _is_content_line(line)]
    margin = min(map(_measure_indent, content_lines), default=0)
    prefix = next(
        (
            _split_prefix(line)[0]
            for line in reversed(content_lines)
            if _measure_indent(line) == margin
        ),
        "",
    )
    new_lines = []
    for card in cards:
        prefix = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), prefix)
        new_lines += [
            prefix + card.prompt,
            *(" " * (margin + 2) + answer for answer in card.answers),
        ]
    return new_lines


def _replace_card_lines(lines: list[str], old_card: Card, new_card: Card | None) -> None:
    """Rewrite the lines of `old_card` in `lines` to match `new_card`, or delete them if it
    is None.
    """
    normalized_prompt = normalize_prompt(old_card.prompt)
    matching_indexes = [
        index
        for index, line in enumerate(lines)
        if _is_content_line(line) and normalize_prompt(_split_prefix(line)[1]) == normalized_prompt
    ]
    if not matching_indexes:
        return
    prompt_index = min(matching_indexes, key=lambda index: _measure_indent(lines[index]))
    answer_indexes = _find_answer_lines(lines, prompt_index)
    if new_card is None:
        for index in reversed([prompt_index, *answer_indexes]):
            del lines[index]
        return
    if new_card.prompt != old_card.prompt:
        lines[prompt_index] = _split_prefix(lines[prompt_index])[0] + new_card.prompt
    added_answers = [answer for answer in new_card.answers if answer not in old_card.answers]
    removed_indexes = [
        index
        for index, old_answer in zip(answer_indexes, old_card.answers, strict=False)
        if old_answer not in new_card.answers
    ]
    while removed_indexes and added_answers:
        index = removed_indexes.pop()
        lines[index] = _split_prefix(lines[index])[0] + added_answers.pop()
    last_index = answer_indexes[-1] if answer_indexes else prompt_index
    prefix = (
        _split_prefix(lines[last_index])[0]
        if answer_indexes
        else " " * (_measure_indent(lines[prompt_index]) + 2)
    )
    lines[last_index + 1 : last_index + 1] = [prefix + answer for answer in added_answers]
    for index in reversed(removed_indexes):
        del lines[index]


def _find_answer_lines(lines: list[str], prompt_index: int) -> list[int]:
    """Return the indexes of the answer lines that are indented under the prompt at
    `prompt_index`.
    """
    answer_indexes = []
    for index in range(prompt_index + 1, len(lines)):
        if _is_content_line(lines[index]):
            if _measure_indent(lines[index]) <= _measure_indent(lines[prompt_index]):
                break
            answer_indexes.append(index)
    return answer_indexes


def _split_prefix(line: str) -> tuple[str, str]:
    """Split `line` into its indent with any list marker, and the remaining text."""
    match = _LINE_PATTERN.match(line)
    assert match
    return match[1], match[2]


def _measure_indent(line: str) -> int:
    """Return the width of the leading whitespace of `line`, with tabs expanded."""
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def _is_content_line(line: str) -> bool:
    """Return whether `line` is neither blank nor a comment."""
    return line.strip() not in ("", "#") and not line.lstrip().startswith("# ")
