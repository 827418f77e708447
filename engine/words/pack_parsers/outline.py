"""Converts the lines of a list to cards, classifying each as a prompt, an answer or a title.

Blank lines never affect the result, though one may cause a warning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from engine.words.pack_parsers.line_classifier import (
    has_blank_or_question,
    is_assistant_remark,
    is_prompt_like,
    is_title_text,
    is_too_long_for_answer,
    is_true_for_half,
    may_be_title,
    split_answers,
)
from engine.words.pack_parsers.list_markers import ListMarker, split_list_marker
from engine.words.parse_result import ParseResultBuilder, quote_excerpt

_MAX_TITLE_DEPTH = 6
_IN_QUOTES = re.compile(r'["“][^"“”]+["”],?')
_PROMPT_LABEL = re.compile(r"(?:q|prompt|question|card) ?\d*: (?=\S)|Q\d+[.)] ", re.IGNORECASE)
_ANSWER_LABEL = re.compile(
    r"(?:(?:example|sample|possible) )?(?:a|ans|answer|example)(?P<many>s)? ?\d*:(?: |$)",
    re.IGNORECASE,
)


@dataclass
class OutlineLine:
    number: int
    text: str
    indent: int = 0
    marker: ListMarker = ListMarker.NONE
    is_heading: bool = False
    has_blank_line_after: bool = False
    descendants: list[OutlineLine] = field(default_factory=list)


class _ParentRole(Enum):
    """The role of a line that has others nested under it."""

    PROMPT = auto()
    TITLE = auto()
    SIBLING = auto()  # a prompt, and so are the nested lines
    PROMPT_OR_TITLE = auto()  # these two resolve to PROMPT if that role outnumbers TITLE
    PROMPT_OR_SIBLING = auto()


def parse_outline(lines: Sequence[OutlineLine], builder: ParseResultBuilder) -> None:
    """Group `lines` into prompts with answers, and add the cards and warnings to `builder`."""
    sections: list[list[OutlineLine]] = [[]]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        next_text = following.text if following and not following.is_heading else ""
        if not line.is_heading:
            sections[-1].append(line)
        elif _is_prompt_and_answer(line.text, next_text):
            message = "headings with answers under them are taken as cards"
            builder.add_warning(line.number, message, dedupe_key="headings")
            sections.append(
                [OutlineLine(line.number, split_list_marker(line.text)[1], -1, ListMarker.NUMBER)]
            )
        else:
            sections.append([])
            if is_prompt_like(line.text) and not (next_text and is_prompt_like(next_text)):
                builder.warn_skipped_line(line.number, line.text, "a heading")
    has_labels = any(_PROMPT_LABEL.match(line.text) for line in lines) and any(
        _ANSWER_LABEL.match(line.text) for line in lines
    )
    parents = [
        parent
        for section in sections
        for parent in _group_by_nesting(list(_strip_labels(section, has_labels)))
    ]
    prompts = list(_filter_titles_and_remarks(list(_iter_prompt_lines(parents, builder)), builder))
    if len(prompts) > 1 and all(_IN_QUOTES.fullmatch(prompt.text) for prompt in prompts):
        builder.add_warning(
            prompts[0].number, "the quotation marks around every prompt are left out"
        )
        for prompt in prompts:
            prompt.text = prompt.text.removesuffix(",")[1:-1]
    for prompt in prompts:
        builder.add_card(
            prompt.number, prompt.text, ((line.number, line.text) for line in prompt.descendants)
        )


def _is_prompt_and_answer(text: str, next_text: str) -> bool:
    """Return whether `text` looks like a prompt, and `next_text` like a lower-case answer to it."""
    is_prompt = is_prompt_like(text) and not may_be_title(text)
    return is_prompt and next_text.islower() and not is_prompt_like(next_text)


def _strip_labels(lines: list[OutlineLine], has_labels: bool) -> Iterator[OutlineLine]:
    """Yield `lines` without "Prompt:" and "Answers:" labels, splitting lists of answers.

    A label may also start a real prompt, so unless the list has both kinds (`has_labels`), only
    plural or numbered ones are stripped.
    """
    for line in lines:
        label = _ANSWER_LABEL.match(line.text)
        if label and (has_labels or label["many"]):
            rest = line.text[label.end() :]
            for answer in split_answers(rest, split_on_commas=True) if label["many"] else [rest]:
                if answer:
                    yield OutlineLine(line.number, answer.strip(), line.indent, ListMarker.ANSWER)
            continue
        label = _PROMPT_LABEL.match(line.text)
        if label and (has_labels or re.search(r"\d", label[0])):
            line.text, line.marker = line.text[label.end() :], line.marker or ListMarker.NUMBER
        yield line


def _group_by_nesting(lines: list[OutlineLine]) -> list[OutlineLine]:
    """Return the outermost of `lines`, appending each other line to its parent's `descendants`."""
    parents: list[OutlineLine] = []
    for line in lines:
        if parents and _is_nested_under(line, parents[-1]):
            parents[-1].descendants.append(line)
        else:
            parents.append(line)
    return parents


def _is_nested_under(line: OutlineLine, parent: OutlineLine) -> bool:
    """Return whether `line` is nested under `parent`, by indentation or else by list marker."""
    if line.marker is parent.marker is ListMarker.NUMBER and line.indent == parent.indent + 1:
        return not is_prompt_like(line.text)  # right-aligned numbers
    return line.indent > parent.indent or (
        line.indent == parent.indent and line.marker > parent.marker
    )


def _iter_prompt_lines(
    parents: list[OutlineLine], builder: ParseResultBuilder, depth: int = 0
) -> Iterator[OutlineLine]:
    """Yield the prompts among `parents`, descending into those whose nested lines are not
    answers.
    """
    roles = [
        _classify_parent(parent) if parent.descendants and depth < _MAX_TITLE_DEPTH else None
        for parent in parents
    ]
    have_answers = roles.count(_ParentRole.PROMPT) > roles.count(_ParentRole.TITLE)
    for parent, role in zip(parents, roles, strict=True):
        if role is None:
            yield parent
        elif role is _ParentRole.PROMPT or (
            have_answers and role not in (_ParentRole.TITLE, _ParentRole.SIBLING)
        ):
            _warn_if_ambiguous(parent, builder)
            yield parent
        else:
            inner, parent.descendants = _group_by_nesting(parent.descendants), []
            if role in (_ParentRole.TITLE, _ParentRole.PROMPT_OR_TITLE):
                builder.warn_skipped_line(parent.number, parent.text)
            else:
                message = f"{quote_excerpt(inner[0].text)} is taken as a card, not an answer"
                builder.add_warning(inner[0].number, f"{message}; indent it to make it one")
                yield parent
            yield from _iter_prompt_lines(inner, builder, depth + 1)


def _classify_parent(parent: OutlineLine) -> _ParentRole:
    """Return whether `parent` is a prompt with answers, a title, or a sibling of its nested
    lines.
    """
    first = parent.descendants[0]
    child_texts = [line.text for line in parent.descendants if not _is_nested_under(line, first)]
    are_prompts = is_true_for_half(is_prompt_like, child_texts)
    is_nested = len(child_texts) < len(parent.descendants) and not is_true_for_half(
        str.islower, child_texts
    )
    is_prompt = is_prompt_like(parent.text) and not may_be_title(parent.text)
    if first.marker is ListMarker.ANSWER:
        return _ParentRole.PROMPT
    if is_title_text(parent.text) and (first.marker or are_prompts):
        return _ParentRole.TITLE
    if first.indent > parent.indent or first.marker is ListMarker.INNER:
        if is_prompt or not (are_prompts or is_nested):
            return _ParentRole.PROMPT
        cannot_be_answers = any(
            is_too_long_for_answer(t) and not t[0].islower() for t in child_texts
        )
        is_brief = bool(first.marker) and len(parent.text.split()) <= 2
        is_title = cannot_be_answers or is_brief or may_be_title(parent.text)
        return _ParentRole.TITLE if is_title else _ParentRole.PROMPT
    if are_prompts or is_nested:
        if is_prompt and not (parent.text.endswith(":") or is_assistant_remark(parent.text)):
            if is_nested or any(map(is_too_long_for_answer, child_texts)):
                return _ParentRole.SIBLING
            are_all_prompts = all(is_prompt_like(t) and not t[0].islower() for t in child_texts)
            return _ParentRole.PROMPT_OR_SIBLING if are_all_prompts else _ParentRole.PROMPT
        return _ParentRole.SIBLING if parent.marker else _ParentRole.TITLE
    if may_be_title(parent.text):
        return _ParentRole.TITLE
    is_prompt = is_prompt or bool(parent.marker) or is_true_for_half(str.islower, child_texts)
    return _ParentRole.PROMPT if is_prompt else _ParentRole.PROMPT_OR_TITLE


def _warn_if_ambiguous(parent: OutlineLine, builder: ParseResultBuilder) -> None:
    """Warn if the lines treated as answers to `parent` could be cards instead."""
    first = parent.descendants[0]
    message = (
        f"{quote_excerpt(first.text)} is taken as an answer "
        f"to {quote_excerpt(parent.text)}, not a card"
    )
    if first.indent == parent.indent and first.marker < ListMarker.INNER:
        builder.add_warning(
            first.number, f"{message}, and so are the lines like it", dedupe_key="unindented"
        )
    elif all(is_prompt_like(line.text) for line in parent.descendants):
        is_stray_indent = first.indent == parent.indent + 1 and not first.marker
        if is_stray_indent or not is_prompt_like(parent.text):
            builder.add_warning(first.number, message)


def _filter_titles_and_remarks(
    prompts: list[OutlineLine], builder: ParseResultBuilder
) -> Iterator[OutlineLine]:
    """Yield `prompts`, skipping childless titles and chat remarks, and warn about ambiguous
    lines.
    """
    marked_line_numbers = [line.number for line in prompts if line.marker]
    is_a_marked_list = len(marked_line_numbers) > 1 and len(marked_line_numbers) + 1 >= len(
        prompts
    ) - len(marked_line_numbers)
    for index, line in enumerate(prompts):
        if line.marker or line.descendants or len(prompts) == 1:
            yield line
        elif is_title_text(line.text) or _is_styled_as_title(prompts, index):
            builder.warn_skipped_line(line.number, line.text)
        elif not is_a_marked_list:
            if _may_be_heading(prompts, index):
                builder.add_warning(line.number, _format_kept_line_warning(line))
            yield line
        elif (
            is_assistant_remark(line.text)
            and not marked_line_numbers[0] < line.number < marked_line_numbers[-1]
        ):
            builder.warn_skipped_line(line.number, line.text, "a remark")
        elif line.number < marked_line_numbers[0] and not _may_be_list_item(line.text):
            builder.warn_skipped_line(line.number, line.text)
        else:
            builder.add_warning(line.number, _format_kept_line_warning(line))
            yield line


def _is_styled_as_title(prompts: list[OutlineLine], index: int) -> bool:
    """Return whether `prompts[index]` is styled as a title above an ordinary sentence.

    Examples are "FOOD", "Food:", and a first line of "Game Night 2026".
    """
    text, next_text = (
        prompts[index].text,
        "".join(line.text for line in prompts[index + 1 : index + 2]),
    )
    if (
        has_blank_or_question(text)
        or not is_prompt_like(next_text)
        or next_text.isupper()
        or next_text.istitle()
    ):
        return False
    # A single one further down may be a prompt, such as "Confession:".
    if _is_section_name(text):
        return _is_section_name(prompts[0].text) or _is_section_name(prompts[1].text)
    return not index and may_be_title(text) and (text.istitle() or text.isupper())


def _is_section_name(text: str) -> bool:
    """Return whether `text` is up to three upper-case words, or one word that ends in a colon."""
    word_count = len(text.split())
    return (text.isupper() and word_count <= 3) or (text.endswith(":") and word_count == 1)


def _may_be_list_item(text: str) -> bool:
    """Return whether `text`, an unmarked line above a list, is plausibly one of its prompts."""
    return has_blank_or_question(text) or (
        is_prompt_like(text) and not may_be_title(text) and text[-1] != "."
    )


def _may_be_heading(prompts: list[OutlineLine], index: int) -> bool:
    """Return whether `prompts[index]`, among unmarked prompts, is positioned and worded like a
    heading.
    """
    line, following = prompts[index], prompts[index + 1 : index + 3]
    if (
        not following
        or has_blank_or_question(line.text)
        or (index and not prompts[index - 1].has_blank_line_after)
    ):
        return False
    stands_alone = line.has_blank_line_after and not index and not following[0].has_blank_line_after
    is_brief = len(line.text.split()) <= 3 and all(is_prompt_like(n.text) for n in following)
    return may_be_title(line.text) or is_brief or (stands_alone and not is_prompt_like(line.text))


def _format_kept_line_warning(line: OutlineLine) -> str:
    """Return the warning that the ambiguous `line` is treated as a card."""
    return f'{quote_excerpt(line.text)} is taken as a card; if it is not one, put "# " before it'
