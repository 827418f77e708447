"""Parser for CSV and similar text, with detection of the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from engine.words.pack_parsers.columns import (
    MAX_HEADER_SEARCH_ROWS,
    SheetRow,
    find_header_row,
    parse_rows,
)
from engine.words.pack_parsers.line_classifier import is_prompt_like, is_true_for_half
from engine.words.pack_parsers.list_markers import ListMarker, split_list_marker
from engine.words.parse_result import ParseResultBuilder

_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_SEPARATOR_DECLARATION = re.compile(r'\s*"?sep=([\t;,|])"?[\t;, ]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?:^|(?<=[\t;,|]))"(?:[^"]|"")*+"(?=[\t;,|]|$)', re.MULTILINE)
_SAMPLE_LENGTH = 50_000  # characters, enough to detect the separator


def is_delimited_text(text: str) -> bool:
    """Return whether `text`, of unknown format, looks like CSV or cells pasted from a
    spreadsheet.
    """
    if _SEPARATOR_DECLARATION.match(text) or _detect_separator_by_header(text):
        return True
    rows = [row for row in _sample_rows(text) if not row.startswith("# ")]
    outer = [_strip_list_marker(row) for row in rows if not row[0].isspace()] or [
        r.lstrip() for r in rows
    ]
    has_cells = [row for row in outer if "\t" in row.strip()]
    if has_cells and is_true_for_half(lambda row: "\t" in row, outer):
        return True
    if len(outer) < len(rows) or any(split_list_marker(row)[0] or row[0].isspace() for row in rows):
        return False
    if any(is_prompt_like(row.partition("\t")[0]) for row in has_cells):
        return True
    if any('""' in cell[1:-1] for cell in _QUOTED_CELL.findall(text[:_SAMPLE_LENGTH])):
        return True
    max_delimited_rows = max(
        sum(_is_delimited_by(separator, row) for row in rows) for separator in ";,|"
    )
    return max_delimited_rows >= max(2, len(rows) / 2)


def parse_csv_pack(text: str, builder: ParseResultBuilder) -> None:
    """Detect the separator of `text`, and add the cards in its rows to `builder`."""
    if declared := _SEPARATOR_DECLARATION.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        separator = _detect_separator_by_header(text) or _detect_separator_by_frequency(text)
    if not separator:
        _warn_about_unsplit_lines(text, builder)
    sample = _sample_rows(text)
    is_spaced = bool(separator) and not any(
        _has_unspaced_separator(separator, row) for row in sample
    )
    rows = list(_iter_csv_rows(text, separator or "\0", is_spaced, builder))
    if separator == "," and not is_spaced:
        _merge_split_sentences(rows, builder)
    parse_rows(rows, builder)


def _sample_rows(text: str) -> list[str]:
    """Return the first non-empty rows of `text`, with each quoted cell replaced by "q"."""
    return [
        row
        for row in _QUOTED_CELL.sub("q", text.strip("\n")[:_SAMPLE_LENGTH]).split("\n")
        if row.strip()
    ]


def _strip_list_marker(row: str) -> str:
    """Return `row` without its list marker, except a number that is followed by tab-separated
    cells.
    """
    marker, rest = split_list_marker(row)
    return rest if marker and (marker is not ListMarker.NUMBER or "\t" not in rest.strip()) else row


def _detect_separator_by_header(text: str) -> str:
    """Return the separator that gives `text` a recognized header of several cells, or ""."""
    for separator in _SEPARATORS:
        rows = _iter_csv_rows(text.lstrip()[:_SAMPLE_LENGTH], separator, True, ParseResultBuilder())
        top = list(islice((row for row in rows if row.non_empty_cells), MAX_HEADER_SEARCH_ROWS))
        header = find_header_row(top)
        if (
            header
            and len(header.non_empty_cells) > 1
            and not any(split_list_marker(c)[0] for c in header.cells)
        ):
            return separator
    return ""


def _detect_separator_by_frequency(text: str) -> str:
    """Return the separator that delimits cells in the most sampled rows, or "" if none does."""
    sample = _sample_rows(text)
    counts = {
        separator: sum(_is_delimited_by(separator, row) for row in sample)
        for separator in _SEPARATORS
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else ""


def _is_delimited_by(separator: str, row: str) -> bool:
    """Return whether `separator` delimits cells in `row`, rather than punctuating a sentence."""
    if separator in "\t|":
        return separator in row
    return _has_unspaced_separator(separator, row) or bool(re.search(rf"[?_ ]{separator} ", row))


def _has_unspaced_separator(separator: str, row: str) -> bool:
    """Return whether `row` has `separator` with no space after it, other than in a number like
    1,000.
    """
    punctuation_pattern = rf"{separator}(?: |[\"”’'] )|(?<=\d),(?=\d{{3}}\b)"
    return separator in re.sub(punctuation_pattern, "", row)


def _warn_about_unsplit_lines(text: str, builder: ParseResultBuilder) -> None:
    """Warn once if a line has commas or semicolons, although it is treated as a single prompt."""
    for number, row in enumerate(text.split("\n"), start=1):
        if re.search("[,;]", row) and not row.startswith('"'):
            message = "each line is taken as one prompt, with its commas and semicolons"
            builder.add_warning(number, message, dedupe_key="commas")


def _iter_csv_rows(
    text: str, separator: str, is_spaced: bool, builder: ParseResultBuilder
) -> Iterator[SheetRow]:
    """Yield the CSV rows of `text`. A line with invalid quoting is split at every `separator`.

    With `is_spaced`, spaces after a separator are skipped.
    """
    lines, line_index = text.split("\n"), 0
    while line_index < len(lines):
        rest = (lines[index] + "\n" for index in range(line_index, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        try:
            cells, line_count = next(reader), reader.line_num
        except csv.Error:  # its quotation marks are part of the text, as in pasted cells
            cells, line_count = (
                [_unquote_cell(cell) for cell in lines[line_index].split(separator)],
                1,
            )
            if lines[line_index].count('"') % 2:
                builder.add_warning(
                    line_index + 1, "a quotation mark is never closed, so it is taken as text"
                )
        yield SheetRow(line_index + 1, cells)
        line_index += line_count


def _unquote_cell(cell: str) -> str:
    """Return `cell` without its CSV quoting if it is fully quoted, or else unchanged."""
    match = _QUOTED_CELL.fullmatch(cell.strip())
    return match[0][1:-1].replace('""', '"') if match else cell


def _merge_split_sentences(rows: list[SheetRow], builder: ParseResultBuilder) -> None:
    """Merge, in place, the cells split at a comma and a space, in rows of unusual width.

    In a hand-typed file, "Sorry, I am late" may lack its quotation marks.
    """
    non_empty_rows = [row for row in rows if row.non_empty_cells]
    header = find_header_row(non_empty_rows[:MAX_HEADER_SEARCH_ROWS])
    widths = Counter(len(row.cells) for row in ([header] if header else non_empty_rows))
    expected_width = max(widths, key=lambda width: (widths[width], -width), default=0)
    for row in non_empty_rows:
        if len(row.cells) != expected_width and any(cell.startswith(" ") for cell in row.cells[1:]):
            groups: list[list[str]] = []
            for cell in row.cells:
                if groups and cell.startswith(" ") and cell.strip():
                    groups[-1].append(cell)
                else:
                    groups.append([cell])
            row.cells[:] = map(",".join, groups)
            builder.add_warning(
                row.line_number, "a comma with a space after it is taken as part of the text"
            )
