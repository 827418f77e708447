"""Converts rows of cells to cards, detecting the header row and the role of each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.errors import FileError
from engine.words.pack_parsers.line_classifier import (
    ANSWER_CARDS_WARNING,
    KIND_COLUMN_NAMES,
    PROMPT_LABELS,
    ColumnLabel,
    classify_header,
    clean_text,
    has_blank_or_question,
    is_answer_card_kind,
    is_prompt_like,
    is_title_text,
    is_true_for_half,
    may_be_title,
    split_answers,
    strip_html_tags,
)
from engine.words.pack_parsers.list_markers import split_list_marker
from engine.words.parse_result import ParseResultBuilder, quote_excerpt

MAX_HEADER_SEARCH_ROWS = 10
MAX_COLUMNS = 200

_NUMERIC_CELL = re.compile(r"[\d\W]*\d[\d\W]*(?:T[\d:.+Z-]+| ?[AP]M)?|true|false", re.IGNORECASE)
_EMPTY_CELL = re.compile(r"[-–—?]*|n/a|#n/a|null", re.IGNORECASE)


@dataclass
class SheetRow:
    line_number: int
    cells: list[str]

    @cached_property
    def texts(self) -> dict[int, str]:
        """The cleaned text of each cell by column index, omitting empty and placeholder cells."""
        texts = (
            (column, clean_text(strip_html_tags(cell)))
            for column, cell in enumerate(self.cells)
            if cell
        )
        return {column: text for column, text in texts if not _EMPTY_CELL.fullmatch(text)}

    @property
    def non_empty_cells(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@dataclass
class _ColumnLayout:
    prompt_column: int
    answer_columns: list[int]
    # There is one answer column, whose cells may hold several answers.
    splits_cells: bool = False
    splits_on_commas: bool = False
    kind_columns: Sequence[int] = ()  # columns that give a row's card type


def find_header_row(rows: Sequence[SheetRow]) -> SheetRow | None:
    """Return the row with the most recognized column labels before the first card, or None."""
    best, max_label_count = None, 0
    for row in rows:
        cells = [clean_text(cell) for cell in row.non_empty_cells[:MAX_COLUMNS]]
        labels = [classify_header(cell) for cell in cells]
        label_count = len(labels) - labels.count(None)
        is_form = bool(cells) and cells[0].casefold() == "timestamp"
        is_named = ColumnLabel.PROMPT in labels or (labels and labels[0] in PROMPT_LABELS)
        is_header = (is_named or label_count > 1) and not any(map(is_prompt_like, cells))
        if (
            is_header or is_form or 2 * label_count > len(cells) > 1
        ) and label_count > max_label_count:
            best, max_label_count = row, label_count
        elif any(map(has_blank_or_question, cells)) or (best and any(map(is_prompt_like, cells))):
            break
    return best


def parse_rows(
    rows: Sequence[SheetRow], builder: ParseResultBuilder, has_header: bool = False
) -> None:
    """Detect the header and column layout of `rows`, and add their cards and warnings to `builder`.

    With `has_header`, the first row is a header unless it looks like a card. Raise `FileError` if
    there are too many columns or no prompt column.
    """
    rows = [row for row in rows if row.texts]
    for row in rows:
        if max(row.texts) >= MAX_COLUMNS:
            raise FileError(f"a sheet has at most {MAX_COLUMNS} columns", row.line_number)
    if not rows:
        return
    header = find_header_row(rows[:MAX_HEADER_SEARCH_ROWS]) or _detect_unrecognized_header(
        rows, has_header, builder
    )
    title_count = rows.index(header) if header else _count_title_rows(rows, builder)
    for row in rows[:title_count]:
        builder.warn_skipped_line(row.line_number, " ".join(row.texts.values()))
    body = [row for row in rows[title_count:] if not (header and _is_same_as_header(row, header))]
    if not header and _is_transposed(body):
        _parse_transposed_rows(body, builder)
    elif body:
        layout = (
            _build_layout_from_header(header, body, builder)
            if header
            else _infer_layout(body, builder)
        )
        _parse_body_rows(body, layout, builder)


def _is_same_as_header(row: SheetRow, header: SheetRow) -> bool:
    """Return whether `row` has the same cell texts as `header`, ignoring case."""
    return [*map(str.casefold, row.texts.values())] == [*map(str.casefold, header.texts.values())]


def _detect_unrecognized_header(
    rows: Sequence[SheetRow], has_header: bool, builder: ParseResultBuilder
) -> SheetRow | None:
    """Return the first row, with a warning, if it seems to be a header with unknown labels, or else
    None.

    The signs are `has_header`, numbered labels, or one-word cells above rows with prompts.
    """
    first, texts = rows[0], list(rows[0].texts.values())
    if any(map(is_prompt_like, texts)) or len(rows) == 1:
        return None
    are_brief = len(texts) > 1 and all(len(re.findall(r"[^\W\d]+", t)) <= 1 for t in texts)
    are_cards = all(any(map(is_prompt_like, row.texts.values())) for row in rows[1:4])
    are_numbered = sum(bool(re.fullmatch(r"\D+[12]", text)) for text in texts) > 1
    if not (has_header or are_numbered or (are_brief and are_cards)):
        return None
    builder.warn_skipped_line(first.line_number, ", ".join(texts), "a header")
    return first


def _count_title_rows(rows: Sequence[SheetRow], builder: ParseResultBuilder) -> int:
    """Return how many leading single-cell rows of a sheet with no header are titles.

    Add a warning if the next row is ambiguous.
    """
    has_cells = 2 * sum(len(row.texts) > 1 for row in rows) >= len(rows)
    for index, row in enumerate(rows[:-1]):
        text, *other_texts = row.texts.values()
        # Exporters pad every row of a table to the same width, but not the title above it.
        widths = {len(below.cells) for below in rows[index + 1 : index + MAX_HEADER_SEARCH_ROWS]}
        is_narrow = len(rows) > index + 2 and len(row.cells) < min(widths) == max(widths)
        is_title = is_title_text(text) or (has_cells and may_be_title(text))
        if other_texts or not (is_title or (is_narrow and not is_prompt_like(text))):
            stands_out = has_cells or any(map(is_prompt_like, rows[index + 1].texts.values()))
            if not other_texts and stands_out and (may_be_title(text) or not is_prompt_like(text)):
                builder.add_warning(
                    row.line_number, f"{quote_excerpt(text)} is taken as a card, not a title"
                )
            return index
    return len(rows) - 1


def _group_by_column(rows: Sequence[SheetRow]) -> dict[int, list[str]]:
    """Return the non-empty cell texts of `rows` by column index, in column order."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, text in row.texts.items():
            columns.setdefault(column, []).append(text)
    return dict(sorted(columns.items()))


def _are_numeric(texts: list[str]) -> bool:
    """Return whether all `texts` are numbers, dates, times or booleans."""
    return all(len(text) < 30 and _NUMERIC_CELL.fullmatch(text) for text in texts)


def _infer_prompt_column(columns: dict[int, list[str]]) -> int:
    """Return the first non-numeric column's index, unless it has no prompts and a later one mostly
    has.
    """
    text_columns = [column for column, texts in columns.items() if not _are_numeric(texts)] or list(
        columns
    )
    if any(map(is_prompt_like, columns[text_columns[0]])):
        return text_columns[0]
    return next(
        (column for column in text_columns if is_true_for_half(is_prompt_like, columns[column])),
        text_columns[0],
    )


def _build_layout_from_header(
    header: SheetRow, body: Sequence[SheetRow], builder: ParseResultBuilder
) -> _ColumnLayout:
    """Return the prompt and answer columns according to `header`, warning about guessed or skipped
    ones.

    Raise `FileError` if no column has prompts.
    """
    columns, names = _group_by_column(body), header.texts
    labels = {column: classify_header(name) for column, name in names.items()}
    prompt_columns = [
        column for label in PROMPT_LABELS for column in columns if labels.get(column) is label
    ]
    prompt_columns = [
        column for column in prompt_columns if not _are_numeric(columns[column])
    ] or prompt_columns
    unknown = {column: texts for column, texts in columns.items() if labels.get(column) is None}
    if not unknown:  # such as Notion's "Name" column
        metadata_columns = (column for column in columns if labels[column] is ColumnLabel.METADATA)
        unknown = {
            column: columns[column]
            for column in metadata_columns
            if is_true_for_half(is_prompt_like, columns[column])
        }
    if not prompt_columns and (not unknown or ColumnLabel.PROMPT in labels.values()):
        raise FileError(
            'there are no prompts in it; their column is headed "Prompt"', header.line_number
        )
    prompt = prompt_columns[0] if prompt_columns else _infer_prompt_column(unknown)
    if not prompt_columns and len(columns) > 1:
        builder.add_warning(header.line_number, f"column {prompt + 1} is taken as the prompts")
    answers = [
        column for column in names if labels[column] is ColumnLabel.ANSWER and column != prompt
    ]
    splits_cells = len(answers) == 1
    splits_on_commas = splits_cells and bool(
        re.search(r"s\b|en\b", names[answers[0]], re.IGNORECASE)
    )
    is_foreign = not any(labels.values())
    for column, texts in columns.items():
        if column == prompt or column in answers or labels.get(column) is ColumnLabel.METADATA:
            continue
        if column > prompt and (column not in names or (is_foreign and not _are_numeric(texts))):
            if not answers:
                builder.add_warning(
                    header.line_number, f"what follows column {prompt + 1} is taken as answers"
                )
            answers.append(column)
        elif not _are_numeric(texts):
            name = quote_excerpt(names[column]) if column in names else column + 1
            advice = 'head it "Answers" if it has answers'
            builder.add_warning(header.line_number, f"column {name} is left out; {advice}")
    kinds = [column for column, name in names.items() if name.casefold() in KIND_COLUMN_NAMES]
    return _ColumnLayout(prompt, sorted(answers), splits_cells, splits_on_commas, kinds)


def _infer_layout(body: Sequence[SheetRow], builder: ParseResultBuilder) -> _ColumnLayout:
    """Return the prompt and answer columns of a sheet with no header, warning about the guesses."""
    columns = _group_by_column(body)
    prompt, answers = _infer_prompt_column(columns), []
    for column, texts in columns.items():
        is_count = _are_numeric(texts) and (column < prompt or len(texts) == len(body) > 1)
        if not is_count and (
            column > prompt or (column < prompt and is_true_for_half(str.islower, texts))
        ):
            answers.append(column)
        elif column > prompt or (column < prompt and not is_count):
            builder.add_warning(
                body[0].line_number, f"there is no header, and column {column + 1} is left out"
            )
    if answers:
        message = f"column {prompt + 1} is taken as the prompts, and the rest as their answers"
        builder.add_warning(body[0].line_number, f"there is no header, so {message}")
    return _ColumnLayout(prompt, answers, len(answers) == 1)


def _is_transposed(rows: Sequence[SheetRow]) -> bool:
    """Return whether the first row has several prompts and the rows below have only answers."""
    top, below = rows[0].texts.values(), [text for row in rows[1:] for text in row.texts.values()]
    are_prompts = len(top) > 1 and all(map(is_prompt_like, top))
    return are_prompts and bool(below) and not any(map(is_prompt_like, below))


def _parse_transposed_rows(rows: Sequence[SheetRow], builder: ParseResultBuilder) -> None:
    """Add a card for each column, with its first cell as the prompt and the rest as answers."""
    builder.add_warning(
        rows[0].line_number, "this row is taken as the prompts, each with its answers below it"
    )
    for column, prompt in rows[0].texts.items():
        below = ((row.line_number, row.texts[column]) for row in rows[1:] if column in row.texts)
        builder.add_card(rows[0].line_number, prompt, below)


def _parse_body_rows(
    rows: Sequence[SheetRow], layout: _ColumnLayout, builder: ParseResultBuilder
) -> None:
    """Add a card for each row according to `layout`, skipping comments and answer cards.

    A row with answers but no prompt extends the previous card.
    """
    cards: list[tuple[int, str, list[tuple[int, str]]]] = []
    for row in rows:
        answers = [(row.line_number, answer) for answer in _iter_row_answers(row, layout, builder)]
        prompt = split_list_marker(row.texts.get(layout.prompt_column, ""))[1]
        kinds = (text for column, text in row.texts.items() if column in layout.kind_columns)
        if prompt.startswith("# ") and not answers:
            builder.warn_skipped_line(row.line_number, prompt, "a comment")
        elif any(map(is_answer_card_kind, kinds)):
            builder.add_warning(
                row.line_number, ANSWER_CARDS_WARNING, dedupe_key=ANSWER_CARDS_WARNING
            )
        elif prompt:
            cards.append((row.line_number, prompt, answers))
        elif answers and cards:  # as below a merged cell
            cards[-1][2].extend(answers)
            message = "a row with no prompt is taken as more answers to the prompt above"
            builder.add_warning(row.line_number, message, dedupe_key="no prompt")
        elif not _are_numeric(list(row.texts.values())):
            builder.add_warning(row.line_number, "this row has no prompt, so it is left out")
    for card in cards:
        builder.add_card(*card)


def _iter_row_answers(
    row: SheetRow, layout: _ColumnLayout, builder: ParseResultBuilder
) -> Iterator[str]:
    """Yield the answers in `row`'s answer columns, splitting cells that hold several."""
    for column in layout.answer_columns:
        if column not in row.texts:
            continue
        parts = [clean_text(strip_html_tags(line)) for line in row.cells[column].split("\n")]
        if layout.splits_cells:
            parts = split_answers("\n".join(parts), layout.splits_on_commas)
        if len(parts := [part for part in parts if part]) > 1:
            message = (
                f"{quote_excerpt(row.cells[column])} is taken as "
                "several answers, as are the cells like it"
            )
            builder.add_warning(row.line_number, message, dedupe_key="several")
        yield from (split_list_marker(part)[1] or part for part in parts)
