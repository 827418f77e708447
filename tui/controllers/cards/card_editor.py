"""The editor of a store's cards and their examples.

All typed text goes into one input line that is always open.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import replace
from dataclasses import dataclass
from functools import partial

from engine.errors import Illegal, StinkerError
from engine.text import format_count, sanitize_pasted_text
from engine.words.cards import Card, normalize_prompt
from engine.words.pack_loader import parse_pack_text
from engine.words.parse_result import (
    MAX_PROMPT_LENGTH,
    ParseResult,
    validate_answer,
    validate_prompt,
)
from engine.words.tiles import MAX_ANSWER_LENGTH
from tui.controllers.cards.editor_state import CardEditorState, TaskRunner
from tui.controllers.cards.paste_import import build_card_import, build_example_import
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import MAX_PASTE_LENGTH, KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import LineBuffer, TextField
from tui.storage.card_store import (
    CardEdit,
    CardStore,
    CardStoreAction,
    EditResult,
    PendingInput,
    add_examples,
    normalize_example,
    replace_example,
)

_EXAMPLES_PROMPT = "Type an answer for bots to play. About ten of 5 to 11 letters work best."


@dataclass(frozen=True)
class EditorNote:
    """A text that is displayed instead of the list."""

    title: str
    paragraphs: tuple[str, ...]


class CardEditor:
    """Edits a list whose rows are the store's cards or the open card's examples, followed by a row
    for a new item.

    The selection is held by value, not by index, as other users may add and delete cards.
    """

    def __init__(self, store: CardStore, runner: TaskRunner) -> None:
        self.store, self.state = store, CardEditorState(runner)
        self.text_field = TextField("", MAX_PROMPT_LENGTH, on_change=self._prepare_for_typing)
        self.note: EditorNote | None = None
        self.is_editing = False  # the line holds the selected row, not a new item
        self._open_prompt: str | None = None  # of the card whose examples are listed
        self._selected_text: str | None = None  # None selects the row for a new item
        self._pending_deletion: Card | None = None  # awaits confirmation, as it cannot be undone
        self._autofocus = not store.cards  # opens a phone's keyboard
        if store.read_only_reason:
            self.select_row(0)
        if pending_input := store.pop_pending_input():
            self._open_prompt, self._selected_text = (
                pending_input.target_prompt,
                pending_input.replaced_text,
            )
            self.text_field.line, self.is_editing = (
                LineBuffer.from_text(pending_input.text),
                self._is_existing_row_selected,
            )
            self.state.show_message("Here is what you were writing.", Severity.IMPORTANT)

    def save_pending_input(self) -> None:
        """Save the unsubmitted input in the store, so that the next editor can restore it."""
        edited = self._selected_text if self.is_editing else None
        self.store.save_pending_input(PendingInput(self.text_field.text, self._open_prompt, edited))

    @property
    def open_card(self) -> Card | None:
        """The card whose examples are listed, or None while the cards are listed."""
        return self._find_card(self._open_prompt)

    @property
    def rows(self) -> Sequence[str]:
        """The open card's distinct examples, or else every card's prompt."""
        card = self.open_card
        return list(dict.fromkeys(card.examples)) if card else [c.prompt for c in self.store.cards]

    @property
    def selected_index(self) -> int:
        """The index of the selected row; `len(rows)` for the row for a new item."""
        rows = self.rows
        return rows.index(self._selected_text) if self._selected_text in rows else len(rows)

    @property
    def current_card(self) -> Card | None:
        """The open card, else the selected card, else the last card that this user wrote, else
        None.
        """
        if card := self.open_card or self._find_card(self._selected_text):
            return card
        return next(reversed(self.store.own_cards), None)

    @property
    def can_write(self) -> bool:
        """Whether the list is editable: the store is unlocked, and no other user's card is open."""
        card = self.open_card
        return not (self.store.read_only_reason or (card and self.store.get_other_author(card)))

    @property
    def input_label(self) -> str:
        return f"{'Edit' if self.is_editing else 'New'} {self._item_noun}"

    @property
    def status_message(self) -> StatusMessage:
        if self.state.message:
            return self.state.message
        if self.store.read_only_reason:
            return StatusMessage(self.store.read_only_reason)
        if self.is_editing:
            return StatusMessage(t"Change it, and {CONFIRM:press}.")
        if self.current_card and (author := self.store.get_other_author(self.current_card)):
            return StatusMessage(f"{author} wrote this card. As host, you can delete it.")
        if self._is_existing_row_selected and not self.text_field.text:
            return StatusMessage(
                t"{CONFIRM:Press} to edit this {self._item_noun}, or type a new one."
            )
        return StatusMessage(_EXAMPLES_PROMPT if self.open_card else self.store.input_hint)

    def select_row(self, index: int) -> None:
        """Select the row at `index`, unless a row is being edited."""
        rows = self.rows
        if index != self.selected_index and not self.is_editing:
            self._selected_text, self._pending_deletion = (
                rows[index] if index < len(rows) else None,
                None,
            )
            self.state.message, self._autofocus = None, False

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        text, card = self.text_field.text.strip(), self.current_card
        is_own = self.can_write and not (card and self.store.get_other_author(card))
        if self.note:
            yield KeyBinding("enter", self._close_note, "go on")
        elif self.is_editing or text:
            yield KeyBinding("enter", self._submit_input, "save" if self.is_editing else "add")
        elif self._is_existing_row_selected and is_own:
            yield KeyBinding("enter backspace", self._edit_selected_row, "edit")
        elif self.store.read_only_reason and card:
            yield KeyBinding("enter", self._toggle_examples)
        elif self.can_write:
            yield KeyBinding("enter", self._request_touch_keyboard, "add")
        yield KeyBinding("insert", self._request_touch_keyboard)  # sent by a tap on the input line
        if not self.is_editing:
            if not self.note and (card or text):
                yield KeyBinding(
                    "tab", self._toggle_examples, "cards" if self.open_card else "examples"
                )
            if not self.note and self._is_existing_row_selected and self.can_write:
                yield KeyBinding(
                    "ctrl+d" if text else "ctrl+d delete", self._delete_selected_row, "delete"
                )
            yield from self.state.get_undo_key_bindings(self.store.is_on_disk)
            for store_action in self.store.get_actions():
                yield KeyBinding(
                    store_action.key,
                    partial(self._run_store_action, store_action),
                    store_action.label,
                )
        if self.text_field.text and not self.note:
            yield from self.text_field.get_key_bindings(is_listed=False)

    def get_exit_binding(self) -> KeyBinding | None:
        """Return the Escape binding that closes the note, the input or the open card, or None if
        only the screen is left to close.
        """
        if self.note:
            return KeyBinding("escape", self._close_note, "back")
        if self.is_editing or self.text_field.text:
            return KeyBinding("escape", self._clear_input, "cancel")
        return KeyBinding("escape", self._toggle_examples, "cards") if self.open_card else None

    def clear_message(self) -> None:
        """Clear the status message. Call before every key press."""
        self.state.message = None

    def insert_text(self, text: str) -> None:
        """Insert `text` into the input line, if the list is editable."""
        if text_field := self.get_text_field():
            self._prepare_for_typing()
            text_field.insert_text(text)
            if text_field.error_message:
                self.state.show_error(text_field.error_message)

    def get_text_field(self) -> TextField | None:
        """Return the input line as a text field, or None if the list is read-only."""
        if not self.can_write:
            return None
        text_field, card = self.text_field, self.open_card
        text_field.label = self.input_label
        text_field.max_length = MAX_ANSWER_LENGTH if card else MAX_PROMPT_LENGTH
        text_field.overflow_subject = "An example" if card else "A card"
        text_field.autofocus = self.is_editing or self._autofocus
        text_field.context_key = self._open_prompt or self.store.name
        return text_field

    def handle_paste(self, text: str) -> None:
        """Import `text` as a list if it has line breaks or tabs and no row is being edited.

        Otherwise insert it into the input line.
        """
        self.state.message = None
        if len(text) > MAX_PASTE_LENGTH:
            self.state.show_error(f"Paste at most {MAX_PASTE_LENGTH:,} characters at a time.")
        elif self.is_editing or not any(separator in text.strip() for separator in "\n\r\t"):
            self.insert_text(sanitize_pasted_text(text.strip("\r\n")))
        elif self.can_write:
            self.state.run_task(partial(parse_pack_text, text), self._import_paste)

    @property
    def _item_noun(self) -> str:
        return "example" if self.open_card else "card"

    @property
    def _is_existing_row_selected(self) -> bool:
        return self._selected_text in self.rows

    def _find_card(self, prompt: str | None) -> Card | None:
        return next((c for c in self.store.cards if c.prompt == prompt), None) if prompt else None

    def _prepare_for_typing(self) -> None:
        """Clear the note and message. Unless a row is being edited, select the new item's row."""
        self.note = self.state.message = None
        if not self.is_editing:
            self._selected_text = None

    def _request_touch_keyboard(self) -> None:
        self._autofocus = True

    def _close_note(self) -> None:
        self.note = None

    def _clear_input(self) -> None:
        self.text_field.line, self.is_editing = LineBuffer(), False

    def _edit_selected_row(self) -> None:
        """Load the selected row into the input line for editing."""
        self.text_field.line, self.is_editing = (
            LineBuffer.from_text(self._selected_text or ""),
            True,
        )

    def _toggle_examples(self) -> None:
        """Switch between the list of cards and the current card's examples, first submitting any
        text in the input line.
        """
        if self.text_field.text.strip():
            self._submit_input(on_done=self._toggle_examples)
        elif self.open_card:
            is_last = self.open_card == self.store.cards[-1] and not self.store.read_only_reason
            self._open_prompt, self._selected_text = None, None if is_last else self._open_prompt
        elif card := self.current_card:
            self._open_prompt, self._selected_text = card.prompt, None
            if not self.can_write:
                self.select_row(0)

    def _submit_input(self, on_done: Callable[[], object] = lambda: None) -> None:
        """Save the input line as a new or edited card or example, then call `on_done`.

        If it is invalid, show the error instead.
        """

        def finish_submit() -> None:
            """Update the selection, clear the input line and call `on_done`."""
            self._selected_text = text if self.is_editing else None
            self._clear_input()
            on_done()

        old = self._selected_text if self.is_editing and self._is_existing_row_selected else None
        try:
            if card := self.open_card:
                edit = _build_example_edit(card, old, text := validate_answer(self.text_field.text))
            else:
                edit = self._build_card_edit(
                    self._find_card(old), text := validate_prompt(self.text_field.text)
                )
        except StinkerError as error:
            self.state.show_error(error)
            return
        if edit.old == edit.new:
            finish_submit()
        else:
            self._apply_edits(
                [edit], f"{'Changed the' if old else 'Added the'} {self._item_noun}.", finish_submit
            )

    def _build_card_edit(self, old: Card | None, prompt: str) -> CardEdit:
        """Return the edit that changes the prompt of `old`, or adds a card if `old` is None.

        Raise `Illegal` for a duplicate `prompt`.
        """
        if any(
            normalize_prompt(c.prompt) == normalize_prompt(prompt)
            for c in self.store.cards
            if c != old
        ):
            raise Illegal("That card is here already.")
        return CardEdit(old, replace(old, prompt=prompt) if old else Card(prompt))

    def _delete_selected_row(self) -> None:
        """Delete the selected card or example.

        Another user's card needs a second call as confirmation.
        """
        card, index, selected_text = self.current_card, self.selected_index, self._selected_text
        assert card
        assert selected_text
        if (author := self.store.get_other_author(card)) and self._pending_deletion != card:
            self._pending_deletion = card
            self.state.show_error(
                f"{author}'s card cannot be brought back. Delete again if you mean it."
            )
            return

        def restore_selection() -> None:
            """Select the row that now has the deleted row's index, or else the last row."""
            self._selected_text = self.rows[min(index, len(self.rows) - 1)] if self.rows else None

        new = replace_example(card, selected_text, None) if self.open_card else None
        examples_suffix = (
            ""
            if new or not card.examples
            else f" and {format_count(len(card.examples), 'example')}"
        )
        self._apply_edits(
            [CardEdit(card, new)],
            f"Deleted the {self._item_noun}{examples_suffix}.",
            restore_selection,
        )

    def _import_paste(self, parse_result: ParseResult) -> None:
        """Add a parsed list as examples of the open card, or as cards if none is open, and report
        the outcome.
        """
        card = self.open_card
        plan = (
            build_example_import(parse_result, card)
            if card
            else build_card_import(parse_result, self.store)
        )

        def show_notes() -> None:
            """Select the row for a new item, and show the import's notes, if any."""
            self._selected_text = None
            self.note = EditorNote("About your list", tuple(plan.notes)) if plan.notes else None

        if plan.edits:
            self._apply_edits(plan.edits, plan.summary, show_notes)
        else:
            self.state.show_message(plan.summary, Severity.WARNING)
            show_notes()

    def _apply_edits(
        self, edits: Sequence[CardEdit], description: str, on_done: Callable[[], object]
    ) -> None:
        """Apply `edits` to the store.

        On success, show `description`, record the undo action and call `on_done`.
        """

        def handle_result(result: EditResult) -> None:
            """Report the edit, record its undo action and call `on_done`."""
            self.state.record_edit(description, result)
            on_done()

        self.state.run_task(
            partial(self.store.apply_edits, edits), handle_result, self.store.is_on_disk
        )

    def _run_store_action(self, store_action: CardStoreAction) -> None:
        """Run `store_action`.

        On success, clear the undo stack and show the message that it returns.
        """

        def handle_result(message: str) -> None:
            """Clear the undo stack and show `message`."""
            self.state.clear_undo_stack()
            self.state.show_message(message)

        self.state.run_task(store_action.action, handle_result, self.store.is_on_disk)


def _build_example_edit(card: Card, old: str | None, example: str) -> CardEdit:
    """Return the edit that replaces the example `old` of `card` with `example`, or adds it if `old`
    is None.

    Raise `Illegal` if the card has an equivalent example.
    """
    if any(
        normalize_example(existing) == normalize_example(example)
        for existing in card.examples
        if existing != old
    ):
        raise Illegal("The card has that example already.")
    new = replace_example(card, old, example) if old else add_examples(card, [example])
    return CardEdit(card, new)
