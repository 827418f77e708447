"""Converts a pasted list to edits of a card store, with a summary and diagnostics."""

from dataclasses import dataclass, field

from engine.errors import FileError
from engine.text import format_count
from engine.words.cards import Card, normalize_prompt
from engine.words.parse_result import ParseResult, quote_excerpt, validate_answer
from tui.controllers.cards.editor_state import format_as_sentence
from tui.storage.card_store import CardEdit, CardStore, add_examples


@dataclass
class PasteImportPlan:
    """The edits that import a pasted list, with a summary and a note for each problem."""

    edits: list[CardEdit] = field(default_factory=list)
    summary: str = ""
    notes: list[str] = field(default_factory=list)


def build_card_import(parse_result: ParseResult, store: CardStore) -> PasteImportPlan:
    """Return the plan that adds the parsed cards to `store`.

    An existing card only gains the examples that it lacks.
    """
    plan, duplicate_count = PasteImportPlan(notes=_format_diagnostics(parse_result)), 0
    existing_cards = {normalize_prompt(card.prompt): card for card in store.cards}
    for card in parse_result.cards:
        if (old := existing_cards.get(normalize_prompt(card.prompt))) is None:
            plan.edits.append(CardEdit(None, card))
            continue
        duplicate_count += 1
        if not store.get_other_author(old) and (new := add_examples(old, card.examples)) != old:
            plan.edits.append(CardEdit(old, new))
    example_count = sum(
        len(edit.new.examples) - len(edit.old.examples if edit.old else ())
        for edit in plan.edits
        if edit.new
    )
    added = format_count(len(parse_result.cards) - duplicate_count, "card")
    added += f" and {format_count(example_count, 'example')}" if example_count else ""
    plan.summary = _format_summary(added, duplicate_count, len(parse_result.errors))
    return plan


def build_example_import(parse_result: ParseResult, card: Card) -> PasteImportPlan:
    """Return the plan that adds every parsed prompt and example to `card` as an example."""
    plan, examples, error_count = (
        PasteImportPlan(notes=_format_diagnostics(parse_result)),
        [],
        len(parse_result.errors),
    )
    for text in (
        text
        for parsed_card in parse_result.cards
        for text in (parsed_card.prompt, *parsed_card.examples)
    ):
        try:
            examples.append(validate_answer(text))
        except FileError as error:
            error_count += 1
            plan.notes.append(format_as_sentence(f"Left out {quote_excerpt(text)}: {error}"))
    new = add_examples(card, examples)
    if added_count := len(new.examples) - len(card.examples):
        plan.edits.append(CardEdit(card, new))
    plan.summary = _format_summary(
        format_count(added_count, "example"), len(examples) - added_count, error_count
    )
    return plan


def _format_diagnostics(parse_result: ParseResult) -> list[str]:
    """Return a sentence for each error and warning in `parse_result`."""
    errors = (f"Left out, {error}" if error.line else str(error) for error in parse_result.errors)
    return [format_as_sentence(note) for note in (*errors, *map(str, parse_result.warnings))]


def _format_summary(added: str, duplicate_count: int, error_count: int) -> str:
    """Return the summary of an import. `added` describes what was added, such as "3 cards"."""
    summary = f"Added {added}."
    if duplicate_count:
        summary += f" {duplicate_count} {'was' if duplicate_count == 1 else 'were'} here already."
    return summary + (f" {error_count} could not be used." if error_count else "")
