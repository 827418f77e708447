"""Parser for Markdown, as Notion, Obsidian, Google Docs and chat assistants write it.

Nesting follows relative indentation, because few authors indent as far as Markdown requires.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from engine.errors import FileError
from engine.words.pack_parsers.columns import SheetRow, parse_rows
from engine.words.pack_parsers.limits import MAX_NESTING, TOO_DEEP_MESSAGE
from engine.words.pack_parsers.line_classifier import (
    clean_text,
    has_blank_or_question,
    is_prompt_like,
    strip_html_tags,
)
from engine.words.pack_parsers.list_markers import (
    ListMarker,
    split_list_marker,
    split_list_markers,
    strip_checkbox,
)
from engine.words.pack_parsers.outline import OutlineLine, parse_outline
from engine.words.pack_parsers.plain import (
    apply_underline,
    is_url,
    measure_indent,
    strip_front_matter,
)
from engine.words.parse_result import ParseResultBuilder, quote_excerpt

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_LINES = 10_000
MAX_LINE_LENGTH = 2000
MAX_CELLS = 100_000
MAX_MARKUP_CHARACTERS = 50_000

_MIN_WRAPPED_LINE_LENGTH = 60  # a line this long may have been hard-wrapped by an editor
_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*--)[ \t|:-]++$", re.MULTILINE)
_BLOCKQUOTE_PREFIX = re.compile(r"^(?:\s*> ?)+")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|%%.*?%%", re.DOTALL)
_MARKUP_CHARACTER = re.compile(r"[*_\[\]\\`~<&]")
# Blanks (___), and asterisks within a word, are escaped from the parser as Unicode noncharacters.
_LITERAL = re.compile(r"(?<!\\)_{3,}|(?<=[^\W_])\*+(?=[^\W_])")
_ESCAPE_LITERALS, _UNESCAPE_LITERALS = (
    str.maketrans("_*", "\ufdd0\ufdd1"),
    str.maketrans("\ufdd0\ufdd1", "_*"),
)
_WIKI_MARKUP = re.compile(r"!\[\[[^\[\]]*\]\]|\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|==(\w[^=]*)==")
_ANNOTATION = re.compile(
    r"^\[![\w-]+\].*|^\[\^\w+\]:.*|\[\^\w+\]|\s\^\w{6}$|^(?:#[^\W\d][\w/-]*\s*)+$"
)
_EMBEDDED_IMAGE = re.compile(r"^\[[^\[\]]+\]: <?data:.*", re.MULTILINE)  # from Google Docs


def has_markdown_table(text: str) -> bool:
    return bool(_TABLE_RULE.search(text))


def parse_markdown_pack(text: str, builder: ParseResultBuilder) -> None:
    """Add the cards in the Markdown `text` to `builder`.

    Raise `FileError` if it exceeds a limit.
    """
    text = _EMBEDDED_IMAGE.sub("", strip_front_matter(text))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    rows = text.split("\n")
    _check_limits(text, rows)
    document = _MarkdownDocument(rows, builder)
    document.parse_tokens(_get_parser(inline=False).parse(text, document.references))


def _check_limits(text: str, rows: list[str]) -> None:
    """Raise `FileError` if `text`, split into `rows`, exceeds a limit on lines, cells or markup."""
    for line_number, row in enumerate(rows, start=1):
        if len(row) > MAX_LINE_LENGTH:
            raise FileError(
                f"a line of Markdown has at most {MAX_LINE_LENGTH:,} characters", line_number
            )
    if len(rows) > MAX_LINES:
        raise FileError(f"Markdown has at most {MAX_LINES:,} lines")
    if max(row.count("|") for row in rows) * len(rows) > MAX_CELLS:
        raise FileError(f"Markdown tables have at most {MAX_CELLS:,} cells")
    if len(_MARKUP_CHARACTER.findall(_LITERAL.sub("", text))) > MAX_MARKUP_CHARACTERS:
        raise FileError(f"Markdown has at most {MAX_MARKUP_CHARACTERS:,} signs such as * and [")


@cache
def _get_parser(inline: bool) -> MarkdownIt:
    """Return a cached Markdown parser. With `inline` false, it parses only the block structure."""
    from markdown_it import MarkdownIt  # the built-in packs do not need it

    # The parser silently drops text beyond `maxNesting`, so that is set above `MAX_NESTING`.
    options = {"html": False, "maxNesting": MAX_NESTING if inline else 2 * MAX_NESTING + 5}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("code")
    if not inline:
        parser.core.ruler.disable("inline")
    return parser


class _MarkdownDocument:
    """Converts one document's block tokens to cards."""

    def __init__(self, rows: list[str], builder: ParseResultBuilder) -> None:
        self.references: dict[str, object] = {}
        self._rows, self._builder = [_BLOCKQUOTE_PREFIX.sub("", row) for row in rows], builder
        self._markers = split_list_markers(self._rows)
        self._lines: list[OutlineLine] = []
        self._has_table = False

    def parse_tokens(self, tokens: Sequence[Token]) -> None:
        """Add the cards in the tables, lists and paragraphs of the block-level `tokens`."""
        table: list[SheetRow] = []
        marker, depth = ListMarker.NONE, 0
        for previous, token in zip([None, *tokens], tokens, strict=False):
            line_number = token.map[0] + 1 if token.map else 0
            depth += token.nesting * token.type.startswith(("list_item", "blockquote"))
            if depth > MAX_NESTING:
                raise FileError(TOO_DEEP_MESSAGE, line_number)
            if token.type == "list_item_open":
                marker = ListMarker.NUMBER if token.info else ListMarker.BULLET
            elif token.type == "list_item_close":
                marker = ListMarker.NONE
            elif token.type == "fence":
                self._builder.warn_skipped_line(line_number + 1, token.content, "code")
            elif token.type == "tr_open":
                table.append(SheetRow(line_number, []))
            elif token.type == "table_close":
                self._parse_table(table)
                table = []
            elif token.type == "inline" and table:
                parts = re.split(r"(?i)<br ?/?>", token.content)
                table[-1].cells.append(
                    "\n".join(self._extract_plain_text(part, line_number) for part in parts)
                )
            elif token.type == "inline" and previous:
                self._parse_block(previous, token.content.split("\n"), line_number, marker)
                marker = ListMarker.NONE
        parse_outline(list(self._iter_card_lines()), self._builder)

    def _parse_table(self, rows: list[SheetRow]) -> None:
        """Add the cards in a table, whose first row is normally its header."""
        self._has_table = True
        parse_rows(rows, self._builder, has_header=True)

    def _parse_block(
        self, opening: Token, texts: list[str], first_line_number: int, marker: ListMarker
    ) -> None:
        """Append the `texts` of one heading or paragraph to the outline, joining wrapped list
        items.

        `marker` is that of the list item that the block starts, if any.
        """
        if opening.markup.startswith("#"):
            self._lines.append(
                OutlineLine(
                    first_line_number,
                    self._extract_plain_text(texts[0], first_line_number),
                    is_heading=True,
                )
            )
            return
        item: OutlineLine | None = None
        for line_number in range(first_line_number, first_line_number + len(texts)):
            line_marker, text = self._markers[line_number - 1]
            if marker and line_number == first_line_number:
                line_marker, text = marker, strip_checkbox(texts[0])
            if not (text := self._extract_plain_text(text, line_number)):
                continue
            if not line_marker:  # "**1. Why?**"
                line_marker, text = split_list_marker(text)
            line = OutlineLine(
                line_number, text, measure_indent(self._rows[line_number - 1]), line_marker
            )
            if (
                item
                and not line.marker
                and line.indent > item.indent
                and self._detect_continuation(item, line)
            ):
                item.text += f" {line.text}"
            elif line.text and not is_url(line.text):
                self._lines.append(line)
                item = line if line.marker else None
        if self._lines and self._lines[-1].number >= first_line_number:
            self._lines[-1].has_blank_line_after = True
            if opening.type == "heading_open":
                apply_underline(self._lines, opening.markup[0], self._builder)

    def _detect_continuation(self, item: OutlineLine, line: OutlineLine) -> bool:
        """Return whether `line` is the wrapped remainder of `item`, not an answer to it, and warn
        if so.
        """
        if len(self._rows[line.number - 2]) < _MIN_WRAPPED_LINE_LENGTH or item.text.endswith(
            ("?", ":", ".")
        ):
            return False
        message = (
            f"{quote_excerpt(line.text)} is taken as the rest of the line above, not an answer"
        )
        self._builder.add_warning(line.number, message)
        return True

    def _iter_card_lines(self) -> Iterator[OutlineLine]:
        """Yield the outline lines, skipping explanatory paragraphs with a warning.

        In a document with a list or a table, a paragraph that introduces no list is not a card.
        """
        lines = self._lines
        has_list = self._has_table or sum(bool(line.marker) for line in lines) > 1
        has_list &= self._has_table or any(
            line.marker and line.indent < 2 and is_prompt_like(line.text) for line in lines
        )
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            introduces_list = following and (following.marker or following.indent > line.indent)
            is_commentary = has_list and not (line.marker or line.indent or line.is_heading)
            is_prose = line.text.endswith((".", "!")) and not has_blank_or_question(line.text)
            if is_commentary and introduces_list and following and is_prose:
                is_commentary = is_prompt_like(following.text)
            elif is_commentary:
                is_commentary = not introduces_list and (
                    self._has_table or is_prose or not is_prompt_like(line.text)
                )
            if is_commentary:
                self._builder.warn_skipped_line(line.number, line.text, "a remark")
            else:
                yield line

    def _extract_plain_text(self, text: str, line_number: int) -> str:
        """Return the visible text of the inline Markdown `text`, without images or
        strikethrough.
        """
        text = _WIKI_MARKUP.sub(
            r"\1\2", _ANNOTATION.sub("", strip_html_tags(text).strip())
        ).removesuffix("\\")
        if not _MARKUP_CHARACTER.search(text):
            return clean_text(text)
        text = _LITERAL.sub(lambda literal: literal[0].translate(_ESCAPE_LITERALS), text)
        visible, strikethrough_depth = [], 0
        for token in _get_parser(inline=True).parseInline(text, self.references)[0].children or ():
            if token.tag == "s":
                strikethrough_depth += token.nesting
                self._builder.add_warning(line_number, "what is struck out is left out")
            elif not strikethrough_depth and token.type != "image":
                visible.append(token.content)
        return clean_text("".join(visible).translate(_UNESCAPE_LITERALS))
