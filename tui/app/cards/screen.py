"""The screen for editing the cards of one `CardStore`: a pack, a room's cards, or a user's own."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import override

from textual import work
from textual.widget import Widget

from engine.text import format_count
from engine.words.cards import Card
from tui.app.base.bars import Caption, Title
from tui.app.base.containers import HorizontalContainer, VerticalContainer
from tui.app.base.drawing.text import wrap_text
from tui.app.cards.base import BaseEditorScreen
from tui.app.cards.widgets import (
    AnswersPanel,
    AnswersPanelModel,
    EditorList,
    EditorListItem,
    TextInput,
    TextInputModel,
)
from tui.app.words.widgets.prompt_card import PromptCard, count_prompt_lines
from tui.controllers.cards.card_editor import CardEditor, EditorNote
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.controllers.text_field import TextField
from tui.rate_limit import RateLimit
from tui.storage.card_store import CardStore
from tui.terminal.color_roles import ColorRole

_NO_EXAMPLES_TEXT = "None yet, so bots will make something up."
_EXAMPLE_ADVICE = (
    "Short ones fit more racks: 5 letters fit 9 racks in 10, and 11 letters fit 1 in 6."
)
_MAX_PREVIEWS_PER_MINUTE = 20  # on a server
_FULL_CARD_HEIGHT = 7  # rows

# In columns.
_CARD_PANEL_WIDTH = 36
_LIST_MARGINS = 5
_ROW_PADDING_WIDTH = 12


@dataclass(frozen=True)
class _BotPreview:
    """Sample bot answers to a card, and the fraction of racks that can spell one of its
    examples.
    """

    card: Card
    # (bot name, answer) pairs; empty while they are being computed.
    answers: tuple[tuple[str, str], ...] = ()
    coverage: float = 0


class CardsScreen(BaseEditorScreen):
    DEFAULT_CSS = """
    CardsScreen {
        #desk { height: 1fr; }
        EditorList { width: 3fr; height: 100%; }
        #hand { width: 2fr; min-width: 36; height: 100%; }
        AnswersPanel { height: 1fr; }
        &.narrow #desk { layout: vertical; }
        &.narrow EditorList { width: 100%; height: 1fr; }
        &.narrow #hand { width: 100%; height: auto; dock: top; }
        &.narrow.card-below #hand { dock: bottom; }
        &.narrow.trying #hand { height: 100%; }
    }
    """
    REDRAWS_ON_SERVER_CHANGE = True

    def __init__(self, store: CardStore) -> None:
        super().__init__()
        self.editor = CardEditor(store, self.run_in_thread)
        self._list, self._card, self._answers = EditorList(), PromptCard(), AnswersPanel()
        self._text_input, self._caption = TextInput(), Caption()
        self._preview: _BotPreview | None = None
        self._is_preview_loading, self._preview_rate_limit = (
            False,
            RateLimit(self.stinker_app.clock, _MAX_PREVIEWS_PER_MINUTE, 60),
        )
        self._shown_note: EditorNote | None = None
        self._last_selected_index = 0

    @override
    def compose_body(self) -> Iterable[Widget]:
        card_panel = VerticalContainer(self._card, self._answers, id="hand")
        return [
            HorizontalContainer(self._list, card_panel, id="desk"),
            self._text_input,
            self._caption,
        ]

    @override
    def get_title(self) -> Title:
        store = self.editor.store
        return Title(store.name, store.usage_text or format_count(len(store.cards), "card"))

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        editor = self.editor
        if self._preview and self.screen_size.is_narrow:  # the preview covers the list
            yield KeyBinding("enter", self._close_preview, "go on")
        else:
            yield from editor.get_key_bindings()
        if editor.current_card and not (editor.note or editor.is_editing):
            yield KeyBinding("f3", self._start_preview, "again" if self._preview else "ask bots")
        if not editor.is_editing:
            yield from self._list.get_navigation_bindings(
                "" if self.screen_size.width < 100 else "choose"
            )

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        if self._preview:
            return KeyBinding("escape", self._close_preview, "back")
        return self.editor.get_exit_binding() or super().get_exit_binding()

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self.editor.clear_message()
        return super().handle_key_press(key_name, character)

    @override
    def handle_text_input(self, text: str) -> None:
        self._close_preview()
        if self.editor.can_write:
            self.editor.insert_text(text)
        else:
            super().handle_text_input(text)

    @override
    def handle_paste(self, text: str) -> None:
        self._close_preview()
        self.editor.handle_paste(text)
        self.redraw_screen()

    @override
    def replace_field_text(self, label: str, text: str) -> None:
        self._close_preview()
        super().replace_field_text(label, text)

    @override
    def get_active_text_field(self) -> TextField | None:
        return self.editor.get_text_field()

    @override
    def get_accessible_text(self) -> Iterable[str]:
        editor = self.editor
        yield from editor.note.paragraphs if editor.note else ()
        yield self.get_title().detail
        if card := editor.current_card:
            yield f"The card: {card.prompt}"
            yield f"Examples: {', '.join(card.examples) or 'none'}"
        yield from (
            f"{name}: {text}" for name, text in (self._preview.answers if self._preview else ())
        )

    @override
    def update_widgets(self) -> None:
        editor = self.editor
        if self._list.selected_index != self._last_selected_index and not self._shown_note:
            editor.select_row(self._list.selected_index)
        if self._preview and self._preview.card != editor.current_card:
            self._close_preview()
        self._list.is_prose = editor.note is not None
        if editor.note:
            self._show_note(editor.note)
        else:
            self._update_row_list()
        self._shown_note, self._last_selected_index = editor.note, self._list.selected_index
        self._update_card_panel()
        text_field, is_input_hidden = (
            editor.get_text_field(),
            self.screen_size.is_small and (self._preview or editor.note),
        )
        input_model = (
            text_field
            and not is_input_hidden
            and TextInputModel(text_field.label, text_field.line, text_field.max_length)
        )
        self._text_input.set_content(input_model or None)
        self._list.display = not (self._preview and self.screen_size.is_narrow)
        preview = None if editor.state.message or editor.is_editing else self._preview
        self._caption.set_content(
            _build_preview_caption(preview) if preview else editor.status_message
        )

    @override
    def on_unmount(self) -> None:
        self.editor.save_pending_input()

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    def _update_row_list(self) -> None:
        """Fill the list with the store's cards, or with the open card's examples."""
        editor = self.editor
        rows, cards = editor.rows, None if editor.open_card else editor.store.cards
        has_authors = any(map(editor.store.get_other_author, cards or ()))

        def build_item(index: int) -> EditorListItem:
            if index == len(rows):
                return EditorListItem(
                    f"+ new {'card' if cards is not None else 'example'}",
                    color_role=ColorRole.FAINT,
                )
            if cards is None:
                return EditorListItem(rows[index])
            if has_authors:
                return EditorListItem(
                    rows[index], editor.store.get_other_author(cards[index]) or "you"
                )
            return EditorListItem(rows[index], str(len(cards[index].examples) or ""))

        if cards is None:
            self._list.set_header("Examples")
        else:
            self._list.set_header("Cards", "by" if has_authors else "examples" * bool(cards))
        self._list.selected_index = editor.selected_index
        self._list.set_rows(len(rows) + editor.can_write, build_item, "Nothing here.")

    def _show_note(self, note: EditorNote) -> None:
        """Fill the list with the paragraphs of `note`, wrapped as bullet points."""
        width = (self._list.size.width or self.screen_size.width) - _LIST_MARGINS
        lines = [
            ("  " if line_index else "- ") + line
            for paragraph in note.paragraphs
            for line_index, line in enumerate(wrap_text(paragraph, width - 2))
        ]
        if note != self._shown_note:
            self._list.selected_index = 0
        self._list.set_header(note.title)
        self._list.set_rows(len(lines), lambda index: EditorListItem(lines[index]))

    def _update_card_panel(self) -> None:
        """Show the selected or draft card, and below it its examples, advice or the bot preview."""
        editor, screen_size, card = self.editor, self.screen_size, self.editor.current_card
        draft = "" if editor.open_card else editor.text_field.text.strip()
        prompt = draft or (card.prompt if card else "")
        # With few rows, show the card only if the list truncates its prompt. It goes below the
        # list, so that no row moves under a tap.
        is_card_optional = screen_size.is_narrow and not (
            screen_size.is_upright or editor.open_card or self._preview
        )
        is_truncated = (
            editor.selected_index < len(editor.rows)
            and len(prompt) > screen_size.width - _ROW_PADDING_WIDTH
        )
        self.set_class(self._preview is not None, "trying")
        self.set_class(is_card_optional, "card-below")
        self._card.styles.height = self._get_card_height(prompt)
        self._card.set_content(
            None if is_card_optional and (draft or editor.note or not is_truncated) else prompt
        )
        if preview := self._preview:
            self._answers.set_content(
                AnswersPanelModel("The bots say", "" if preview.answers else "…", preview.answers)
            )
        elif screen_size.is_narrow:
            self._answers.set_content(None)
        elif editor.open_card:
            self._answers.set_content(
                AnswersPanelModel("Good examples", _EXAMPLE_ADVICE) if editor.can_write else None
            )
        else:
            self._answers.set_content(
                _build_examples_model(None if draft and not editor.is_editing else card)
            )

    def _get_card_height(self, prompt: str) -> int:
        """Return the height in rows of the card that shows `prompt`, at this screen size."""
        screen_size = self.screen_size
        min_height = count_prompt_lines(
            prompt, screen_size.width if screen_size.is_narrow else _CARD_PANEL_WIDTH
        )
        if screen_size.is_upright or not screen_size.is_small:
            return max(
                min_height,
                _FULL_CARD_HEIGHT,
                screen_size.height // 3 * (not screen_size.is_small) - 1,
            )
        return min_height if screen_size.is_narrow or self._preview else min_height + 2

    def _close_preview(self) -> None:
        self._preview = None

    def _start_preview(self) -> None:
        """Start computing sample bot answers to the current card.

        This is rate-limited on a server.
        """
        if (card := self.editor.current_card) is None or self._is_preview_loading:
            return
        if not self.stinker_app.services.capabilities.owns_process:
            if self._preview_rate_limit.is_exhausted(""):
                self.editor.state.show_error(
                    f"On a server, bots answer {_MAX_PREVIEWS_PER_MINUTE} times a minute."
                )
                return
            self._preview_rate_limit.record_use("")
        self._is_preview_loading, self._preview = True, self._preview or _BotPreview(card)
        self._load_preview(card)

    @work
    async def _load_preview(self, card: Card) -> None:
        """Compute the bot preview of `card` in a thread, and show it if it is still requested."""
        preview = await asyncio.to_thread(_compute_preview, card)
        self._is_preview_loading = False
        if self._preview and self._preview.card == card:
            self._preview = preview
            self.redraw_screen()


def _compute_preview(card: Card) -> _BotPreview:
    """Return sample bot answers to `card`, with the rack coverage of its examples."""
    from ai.words.answer_preview import sample_answers
    from ai.words.coverage import compute_coverage

    answers = tuple((name, answer.text) for name, answer in sample_answers(card, Random()))
    return _BotPreview(card, answers, compute_coverage(card))


def _build_preview_caption(preview: _BotPreview) -> StatusMessage:
    if not preview.answers:
        return StatusMessage("The bots are thinking…")
    if not (preview.card.examples or preview.card.frames):
        return StatusMessage(
            "They made these up. Give the card examples, and they will play those."
        )
    suffix = " With the rest, bots make something up." if preview.coverage < 0.995 else ""
    return StatusMessage(f"{preview.coverage:.0%} of racks can spell an example.{suffix}")


def _build_examples_model(card: Card | None) -> AnswersPanelModel:
    """Return panel content that lists `card`'s examples, or explains examples if `card` is None."""
    if card is None:
        return AnswersPanelModel(
            "Examples", "Answers for the bots to play. A card works without them too."
        )
    frames = f"…and {format_count(len(card.frames), 'frame')}" if card.frames else ""
    return AnswersPanelModel(
        "Examples", " · ".join(filter(None, (*card.examples, frames))) or _NO_EXAMPLES_TEXT
    )
