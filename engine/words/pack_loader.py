"""Loading of cards from a file or pasted text, in any supported format."""

import math
import re
from collections.abc import Callable
from pathlib import Path, PurePath

from engine.errors import FileError
from engine.files import read_with_limit
from engine.text import collapse_whitespace, convert_to_utf8
from engine.words.cards import Pack
from engine.words.pack_parsers import csv_parser, json_list, markdown, plain, toml_pack
from engine.words.pack_parsers.limits import MAX_LINES
from engine.words.pack_parsers.toml_pack import VERSION
from engine.words.parse_result import (
    MAX_PROMPT_LENGTH,
    Diagnostic,
    PackFormat,
    ParseResult,
    ParseResultBuilder,
)

__all__ = [
    "FORMATS_BY_SUFFIX",
    "MAX_PACK_BYTES",
    "MAX_PROMPT_LENGTH",
    "VERSION",
    "build_pack",
    "load_pack",
    "parse_pack_bytes",
    "parse_pack_file",
    "parse_pack_text",
]  # fmt: skip

MAX_PACK_BYTES = 1_000_000

FORMATS_BY_SUFFIX = {
    ".txt": PackFormat.TEXT, ".text": PackFormat.TEXT, ".toml": PackFormat.TOML,
    ".csv": PackFormat.SHEET, ".tsv": PackFormat.SHEET, ".tab": PackFormat.SHEET,
    ".md": PackFormat.MARKDOWN, ".markdown": PackFormat.MARKDOWN,
    ".json": PackFormat.JSON, ".jsonl": PackFormat.JSON,
}  # fmt: skip

_PARSERS: dict[PackFormat, Callable[[str, ParseResultBuilder], None]] = {
    PackFormat.TEXT: plain.parse_plain_text_pack,
    PackFormat.TOML: toml_pack.parse_toml_pack,
    PackFormat.SHEET: csv_parser.parse_csv_pack,
    PackFormat.MARKDOWN: markdown.parse_markdown_pack,
    PackFormat.JSON: json_list.parse_json_pack,
}
_ENCODINGS = ["utf_8", "cp1252", "latin_1"]  # the last decodes any bytes
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".gsheet")
_DOCUMENT_SUFFIXES = (".docx", ".doc", ".odt", ".pages", ".rtf", ".pdf", ".gdoc", ".html", ".htm")
_MARKUP_SIGNATURES = (b"{\\rtf", b"%pdf", b"<!doctype", b"<html", b"<?xml")
_CODE_FENCE = re.compile(r"[ \t]*```[^`]*")


def load_pack(path: Path) -> Pack:
    """Return the pack in the file at `path`. Raise `FileError` for its first error."""
    return build_pack(parse_pack_file(path), path)


def build_pack(result: ParseResult, path: Path) -> Pack:
    """Return the pack that was parsed from `path`.

    Raise `FileError` for the first error in `result`.
    """
    for error in result.errors:
        raise FileError(error.message, error.line)
    stem, warnings = collapse_whitespace(path.stem), tuple(map(str, result.warnings))
    name = result.name or stem
    return Pack(stem, name, result.description, result.cards, path.absolute(), warnings=warnings)


def parse_pack_file(path: Path) -> ParseResult:
    """Parse the file at `path`.

    Errors, including an unreadable file, are reported in the result.
    """
    try:
        return parse_pack_bytes(read_with_limit(path, MAX_PACK_BYTES), path.name)
    except FileError as error:
        return _create_error_result(error.cause)


def parse_pack_bytes(data: bytes, file_name: str) -> ParseResult:
    """Decode and parse `data`, using `file_name`'s suffix as a format hint.

    Errors are reported in the result.
    """
    from charset_normalizer import from_bytes  # imported late, so the menu starts faster

    suffix = PurePath(file_name).suffix.lower()
    if suffix in _WORKBOOK_SUFFIXES:
        return _create_error_result(
            "this is not plain text; export the sheet as CSV, or paste its cells", 1
        )
    if suffix in _DOCUMENT_SUFFIXES:
        return _create_error_result(
            "this is not plain text; save it as a .txt file, or paste the list", 1
        )
    if len(data) > MAX_PACK_BYTES:
        return _create_error_result("it is over the limit of 1 MB for a pack")
    data = convert_to_utf8(data)
    if b"\0" in data or data.lstrip().lower().startswith(_MARKUP_SIGNATURES):
        return _create_error_result("this is not plain text; save it as a .txt or .csv file", 1)
    # Use the first encoding that fits: the library's own ranking misreads some short UTF-8 lists.
    candidates = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    text = str(min(candidates, key=lambda match: _ENCODINGS.index(match.encoding)))
    return parse_pack_text(text, FORMATS_BY_SUFFIX.get(suffix, PackFormat.TEXT))


def parse_pack_text(text: str, suffix_format: PackFormat = PackFormat.TEXT) -> ParseResult:
    """Parse `text` as a list of cards. Errors are reported in the result.

    `suffix_format` is the format that the file name implies, which the content may override.
    """
    if len(text) > MAX_PACK_BYTES:
        return _create_error_result("it is over the limit of 1 MB for a pack")
    builder = ParseResultBuilder()
    text = re.sub(r"\r\r?\n|[\r\v\f\x85\u2028\u2029]", "\n", text.removeprefix("\ufeff"))
    if text.count("\n") > MAX_LINES:
        return _create_error_result(f"a pack has at most {MAX_LINES:,} lines")
    is_toml = suffix_format is PackFormat.TOML and not text.lstrip().startswith("```")
    if not is_toml and (code := _extract_code_block(text, builder)):
        text, suffix_format = code, PackFormat.TEXT
    if not is_toml:
        text = plain.strip_sender_prefixes(text, builder)
    with builder.capture_errors(None):
        builder.format = _detect_format(text, suffix_format)
        _PARSERS[builder.format](text, builder)
    return builder.build_result()


def _detect_format(text: str, suffix_format: PackFormat) -> PackFormat:
    """Return the format of `text`, from its content and the format that the file name implies."""
    if suffix_format is PackFormat.TOML or toml_pack.CARD_HEADER.search(text):
        return PackFormat.TOML
    if suffix_format is PackFormat.JSON or json_list.is_json(text):
        return PackFormat.JSON
    if suffix_format is PackFormat.MARKDOWN or markdown.has_markdown_table(text):
        return PackFormat.MARKDOWN
    return PackFormat.SHEET if csv_parser.is_delimited_text(text) else suffix_format


def _extract_code_block(text: str, builder: ParseResultBuilder) -> str:
    """Return the list that a chat assistant has put in a code block, with line numbers preserved,
    or "" if there is none.

    Each line outside the block is reported to `builder` as skipped.
    """
    is_inside, code, outside_lines = False, [], []
    for line_number, line in enumerate(text.split("\n"), start=1):
        is_fence = bool(_CODE_FENCE.fullmatch(line))
        is_inside ^= is_fence
        code.append(line if is_inside and not is_fence else "")
        if line.strip() and not (is_inside or is_fence):
            outside_lines.append((line_number, line))
    if is_inside or not any(code) or plain.has_list_marker([line for _, line in outside_lines]):
        return ""
    for line_number, line in outside_lines:
        builder.warn_skipped_line(line_number, line, "a remark on the code block")
    return "\n".join(code)


def _create_error_result(cause: str, line: int | None = None) -> ParseResult:
    """Return a result with no cards and one error."""
    return ParseResult(PackFormat.TEXT, errors=(Diagnostic(line, cause),))
