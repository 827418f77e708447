"""Parser for JSON and JSON Lines: a list of prompts or card objects, at any nesting."""

import json
import re
from typing import Any

import msgspec

from engine.errors import FileError
from engine.text import collapse_whitespace
from engine.words.pack_parsers.columns import SheetRow, parse_rows
from engine.words.pack_parsers.limits import MAX_LINES, check_limits, create_line_lookup
from engine.words.pack_parsers.line_classifier import (
    ANSWER_CARDS_WARNING,
    KIND_COLUMN_NAMES,
    PROMPT_LABELS,
    ColumnLabel,
    classify_header,
    clean_text,
    is_answer_card_kind,
    is_prompt_like,
    is_true_for_half,
    normalize_smart_quotes,
    split_answers,
    strip_html_tags,
)
from engine.words.pack_parsers.list_markers import split_list_marker
from engine.words.parse_result import ParseResultBuilder, quote_excerpt

_JSON_START = re.compile(r'\s*(?:[\[{]\s*\n|\[\s*[\[{]?\s*["“{]|\{\s*["“])')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')


def is_json(text: str) -> bool:
    """Return whether `text` appears to be intended as JSON, valid or not.

    An opening bracket is not enough, because a prompt may start with one.
    """
    is_closed = text.rstrip().endswith(("]", "}")) or text.split(maxsplit=1)[:1] in (["["], ["{"])
    return is_closed and bool(_JSON_START.match(text))


def parse_json_pack(text: str, builder: ParseResultBuilder) -> None:
    """Add the name and cards in the JSON `text` to `builder`.

    Raise `FileError` if it is invalid.
    """
    if not text.strip():
        return
    try:
        document = _decode_json(text)
    except FileError as error:
        try:
            document = _decode_json(text := normalize_smart_quotes(text))
        except FileError:
            raise error from None
    if isinstance(document, dict):
        name = document.get("name") or document.get("title")
        builder.name = collapse_whitespace(name) if isinstance(name, str) else ""
    _CardExtractor(text, builder).extract_cards(document)


def _decode_json(text: str) -> Any:
    """Decode `text` as JSON or JSON Lines.

    Raise `FileError` if it is invalid or exceeds a limit.
    """
    if text.count(",") > MAX_LINES:
        raise FileError(f"JSON has at most {MAX_LINES:,} values")
    check_limits(text)
    data = text.encode(errors="replace")
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError as error:
        try:
            return msgspec.json.Decoder().decode_lines(data)
        except msgspec.DecodeError:
            cause, _, byte = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
            line = data.rstrip()[: int(byte[:-1]) if byte else None].count(b"\n") + 1
            raise FileError(f"not valid JSON: {cause}", line) from error


class _CardExtractor:
    """Traverses a decoded JSON document and adds the cards that it finds to `builder`."""

    def __init__(self, text: str, builder: ParseResultBuilder) -> None:
        self._builder = builder
        # The decoder keeps no positions, so a string's line number is that of its first occurrence.
        self._line_numbers: dict[str, int] = {}
        get_line_number = create_line_lookup(text)
        for string in _STRING.finditer(text):
            self._line_numbers.setdefault(json.loads(string[0]), get_line_number(string.start()))

    def extract_cards(self, value: Any) -> None:
        """Add the cards in any JSON `value`, recursively."""
        if isinstance(value, str):
            self._add_card(value, [])
        elif isinstance(value, dict):
            self._extract_from_object(value)
        elif isinstance(value, list) and value and all(map(_is_flat_list, value)):
            self._extract_from_rows(value)
        elif isinstance(value, list):
            for item in value:
                self.extract_cards(item)

    def _extract_from_rows(self, rows: list[list[Any]]) -> None:
        """Add the cards in a list of flat lists, treating it as a spreadsheet."""
        cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
        numbers = (max((self._get_line_number(cell) for cell in row), default=1) for row in cells)
        parse_rows(list(map(SheetRow, numbers, cells, strict=True)), self._builder)

    def _extract_from_object(self, fields: dict[str, Any]) -> None:
        """Add the cards in a JSON object, using its keys to identify prompts and answers."""
        labels = {key: classify_header(key) for key in fields}
        prompt_keys = [key for label in PROMPT_LABELS for key in fields if labels[key] is label]
        prompts = [key for key in prompt_keys if isinstance(fields[key], str)]
        lists = [key for key in prompt_keys if isinstance(fields[key], list | dict)]
        answers = [key for key in fields if labels[key] is ColumnLabel.ANSWER]
        unknown = [key for key in fields if labels[key] is None and _collect_texts(fields[key])]
        kinds = (str(value) for key, value in fields.items() if key.casefold() in KIND_COLUMN_NAMES)
        if prompts and any(map(is_answer_card_kind, kinds)):
            self._builder.add_warning(
                self._get_line_number(fields[prompts[0]]),
                ANSWER_CARDS_WARNING,
                dedupe_key=ANSWER_CARDS_WARNING,
            )
        elif len(prompts) > 1 and all(re.search(r"\d", key) for key in prompts):  # "prompt1"
            self.extract_cards([fields[key] for key in prompts])
        elif prompts:
            self._add_card(
                fields[prompts[0]],
                [a for key in answers for a in self._extract_answers(fields, key)],
            )
            self._warn_skipped_keys(unknown)
        elif lists:
            self.extract_cards([{"": fields[key]} for key in lists])
            self._warn_skipped_keys([key for key in answers + unknown if fields[key]])
        else:
            self._extract_from_unlabeled_object(fields, labels)

    def _extract_from_unlabeled_object(
        self, fields: dict[str, Any], labels: dict[str, ColumnLabel | None]
    ) -> None:
        """Add the cards in an object with no prompt key: its keys are prompts, or group nested
        values.
        """
        is_flat = _is_flat_list(list(fields.values()))
        are_prompts = is_true_for_half(is_prompt_like, list(fields))
        for key, value in fields.items():
            texts = _collect_texts(value)
            has_answers = bool(texts) and is_true_for_half(str.islower, texts) and " " in key
            has_answers &= not is_true_for_half(is_prompt_like, texts)
            has_answers |= labels[key] is None and (are_prompts or (value == [] and " " in key))
            if is_prompt_like(key) or has_answers:
                if isinstance(value, dict):
                    self._extract_from_object({**value, "prompt": key})
                else:
                    self._add_card(key, texts)
            elif isinstance(value, str) and key and not key.isdigit():
                if is_prompt_like(value) and is_flat:
                    self._add_card(value, [])
                elif labels[key] is not ColumnLabel.METADATA:
                    self._warn_skipped_keys([key])
            elif labels[key] is ColumnLabel.ANSWER:
                self._warn_skipped_keys([key])
            elif labels[key] is not ColumnLabel.METADATA or not _is_flat_list([value]):
                if key and texts and not is_true_for_half(is_prompt_like, texts):
                    self._builder.warn_skipped_line(self._get_line_number(key), key, "a heading")
                self.extract_cards(value)

    def _extract_answers(self, fields: dict[str, Any], key: str) -> list[str]:
        """Return the answers in `fields[key]`, splitting a string that holds several, with a
        warning.
        """
        if not isinstance(value := fields[key], str):
            return _collect_texts(value)
        answers = split_answers(clean_text(value), split_on_commas=key.lower().endswith("s"))
        if answers[1:]:
            message = f"{quote_excerpt(value)} is taken as several answers, as are those like it"
            self._builder.add_warning(self._get_line_number(value), message, dedupe_key="several")
        return answers

    def _add_card(self, prompt: str, answers: list[str]) -> None:
        """Add a card with cleaned text and line numbers, or warn if it has `answers` but no
        `prompt`.
        """
        line = self._get_line_number(prompt)
        numbered = [
            (max(line, self._get_line_number(answer)), _clean_json_string(answer))
            for answer in answers
        ]
        if prompt.strip():
            self._builder.add_card(
                line, _clean_json_string(prompt), [pair for pair in numbered if pair[1]]
            )
        elif answers:
            self._builder.add_warning(
                self._get_line_number(answers[0]), "answers with no prompt are left out"
            )

    def _warn_skipped_keys(self, keys: list[str]) -> None:
        """Warn, once per key, that the value of each of `keys` is skipped."""
        for key in keys:
            message = f"what is under {quote_excerpt(key)} is left out"
            self._builder.add_warning(self._get_line_number(key), message, dedupe_key=f"key {key}")

    def _get_line_number(self, string: str) -> int:
        """Return the line on which `string` first occurs in the source, or 1 if it does not."""
        return self._line_numbers.get(string, 1)


def _clean_json_string(text: str) -> str:
    """Return `text` on one line, without HTML tags, bold markup or a leading list marker."""
    text = clean_text(strip_html_tags(text))
    return split_list_marker(text)[1] or text


def _is_flat_list(value: Any) -> bool:
    """Return whether `value` is a list that contains no list or dict."""
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)


def _collect_texts(value: Any) -> list[str]:
    """Return the strings and numbers in `value` as text, recursing into lists and text or answer
    keys.
    """
    if isinstance(value, list):
        return [text for item in value for text in _collect_texts(item)]
    if isinstance(value, dict):
        keys = [
            key for key in value if classify_header(key) in (ColumnLabel.TEXT, ColumnLabel.ANSWER)
        ]
        return _collect_texts([value[key] for key in keys])
    return [] if value is None or isinstance(value, bool) else [str(value)]
