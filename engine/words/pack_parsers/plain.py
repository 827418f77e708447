"""Parser for plain text lists: typed, or pasted from a word processor, a notes app or a chat."""

import re
from collections.abc import Sequence

from engine.words.pack_parsers.line_classifier import clean_text, is_prompt_like
from engine.words.pack_parsers.list_markers import split_list_marker, split_list_markers
from engine.words.pack_parsers.outline import OutlineLine, parse_outline
from engine.words.parse_result import ParseResultBuilder

_HEADING = re.compile(r"#{1,6}(?: |$)|(?:={2,}|-{2,}|~{2,}) .* (?:={2,}|-{2,}|~{2,})$")
_HORIZONTAL_RULE = re.compile(r"(?:[-=*_~#—–─━═⸻] ?){3,}|[⸻—]+|```\w*")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|!\[\[[^\[\]]*\]\]|\[image[^\[\]]*\]", re.I)
_LINK = re.compile(r"\[([^\[\]]+)\]\((?:https?|mailto):[^()\s]*\)")
_DATE_FIRST_TIMESTAMP = r"\d[\d/.-]{2,10},? \d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[ap]\.?\s?m\.?)?"
_TIME_FIRST_TIMESTAMP = r"\d\d?[:.]\d\d(?:\s?[ap]\.?\s?m\.?)?, \d[\d/.-]{2,10}"
_SENDER_PREFIX = re.compile(
    rf"^\u200e?(?:\[(?:{_DATE_FIRST_TIMESTAMP}|{_TIME_FIRST_TIMESTAMP})\]"
    rf"|{_DATE_FIRST_TIMESTAMP} -) [^:\n]{{1,60}}: ",
    re.I | re.M,
)
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]|- |#).*\n|\n)*?---[ \t]*$", re.M
)


def parse_plain_text_pack(text: str, builder: ParseResultBuilder) -> None:
    """Add the cards in the plain text list `text`, and any warnings, to `builder`."""
    rows = strip_front_matter(text).split("\n")
    lines: list[OutlineLine] = []
    for line_number, (row, (marker, rest)) in enumerate(
        zip(rows, split_list_markers(rows), strict=True), start=1
    ):
        content = clean_text(_LINK.sub(r"\1", _IMAGE.sub("", rest)))
        if not marker:  # "**1. Why?**"
            marker, content = split_list_marker(content)
        if _HORIZONTAL_RULE.fullmatch(row.strip()):
            if lines and lines[-1].number == line_number - 1 and row.strip()[0] in "=-~":
                apply_underline(lines, row.strip()[0], builder)
        elif _HEADING.match(content):
            if not measure_indent(row):  # an indented one is a comment among answers
                is_comment = not content.startswith("##")
                lines += (
                    []
                    if is_comment
                    else [OutlineLine(line_number, content.strip("# "), is_heading=True)]
                )
        elif content and not is_url(content):
            if "\t" in rest.strip():
                builder.add_warning(line_number, "a tab within this line is taken as a space")
            lines.append(OutlineLine(line_number, content, measure_indent(row), marker))
        elif lines:
            lines[-1].has_blank_line_after = True
    parse_outline(lines, builder)


def apply_underline(lines: list[OutlineLine], char: str, builder: ParseResultBuilder) -> None:
    """Mark the last of `lines` as a heading, given a rule of `char` directly below it.

    Do nothing if that line is in a list, or if the rule only separates two prompts.
    """
    line = lines[-1]
    if not (line.marker or line.indent) and (char == "=" or not is_prompt_like(line.text)):
        line.is_heading = True
        if char != "=":
            builder.warn_skipped_line(line.number, line.text, "a heading")


def strip_sender_prefixes(text: str, builder: ParseResultBuilder) -> str:
    """Return `text` without the timestamp and sender before each chat message, and warn if it had
    any.
    """
    if first := _SENDER_PREFIX.search(text):
        line = text.count("\n", 0, first.start()) + 1
        builder.add_warning(line, "the time and the sender of each message are left out")
    return _SENDER_PREFIX.sub("", text)


def strip_front_matter(text: str) -> str:
    """Return `text` with any YAML front matter replaced by blank lines, which keeps line
    numbers.
    """
    front_matter = _FRONT_MATTER.match(text)
    return "\n" * front_matter[0].count("\n") + text[front_matter.end() :] if front_matter else text


def is_url(text: str) -> bool:
    return text.startswith(("https://", "http://")) and " " not in text


def measure_indent(row: str) -> int:
    """Return the width of `row`'s leading whitespace, with tabs expanded."""
    return len(row[: len(row) - len(row.lstrip())].expandtabs())


def has_list_marker(rows: Sequence[str]) -> bool:
    """Return whether any of `rows` starts with an unambiguous list marker."""
    return any(split_list_marker(row)[0] for row in rows)
