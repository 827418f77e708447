"""The screen that lists local packs, to open, create, rename or delete one."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import override

from textual import work
from textual.widget import Widget

from engine.text import collapse_whitespace, format_count
from engine.words.cards import Pack
from tui.app.base.banner import Banner
from tui.app.base.bars import Caption, Title
from tui.app.cards.base import BaseEditorScreen
from tui.app.cards.screen import CardsScreen
from tui.app.cards.widgets import EditorList, EditorListItem, TextInput, TextInputModel
from tui.controllers.cards.editor_state import CardEditorState, format_as_sentence
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import TextField
from tui.storage.card_store import BuiltInCardStore, CardStore, EditResult
from tui.storage.pack_catalog import PackFile
from tui.storage.pack_files import ARCHIVE_DIRECTORY_NAME, MAX_PACK_NAME_LENGTH, FileCardStore
from tui.terminal.color_roles import ColorRole

_DEFAULT_PACK_NAME = "Our cards"

type _Row = PackFile | Pack | None  # None is the row for a new pack


class PacksScreen(BaseEditorScreen):
    def __init__(self) -> None:
        super().__init__()
        self._editor_state = CardEditorState(self.run_in_thread)
        self._banner, self._list = Banner(), EditorList("Packs")
        self._name_input, self._caption = TextInput(), Caption()
        self._rows: list[_Row] = [None]
        self._name_field = TextField(
            "Name of the pack", MAX_PACK_NAME_LENGTH, overflow_subject="A name", autofocus=True
        )
        self._is_naming = False
        self._row_being_named: _Row = None
        self._last_opened_store: FileCardStore | None = None

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._banner, self._list, self._name_input, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Cards", "write your own")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        row = self._selected_row
        if self._is_naming:
            yield KeyBinding("enter", self._submit_name, "rename" if row else "make it")
            yield from self._name_field.get_key_bindings(is_listed=False)
            return
        if row is None:
            yield KeyBinding("enter", self._start_new_pack, "new pack")
        elif isinstance(row, Pack):
            yield KeyBinding(
                "enter", partial(self._show_card_editor, BuiltInCardStore(row)), "look"
            )
        elif row.pack:
            yield KeyBinding("enter", partial(self._open_pack_file, row), "open")
            yield KeyBinding("r", partial(self._open_name_prompt, row.pack.name), "rename")
        if pack := row.pack if isinstance(row, PackFile) else row:
            yield KeyBinding("p", partial(self._open_game_setup, pack), "play")
        if isinstance(row, PackFile):
            yield KeyBinding("ctrl+d delete", partial(self._delete_pack, row), "delete")
        yield KeyBinding("n", self._start_new_pack, "new pack" if row else "")
        yield from self._editor_state.get_undo_key_bindings(on_done=self._reload_packs)
        yield from self._list.get_navigation_bindings()

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        return (
            KeyBinding("escape", self._close_name_prompt, "cancel")
            if self._is_naming
            else super().get_exit_binding()
        )

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._editor_state.message = None
        return super().handle_key_press(key_name, character)

    @override
    def handle_paste(self, text: str) -> None:
        if self._is_naming:
            super().handle_paste(text)
        else:
            self._editor_state.show_error("Open a pack or make one, and then paste your cards.")
            self.redraw_screen()

    @override
    def get_active_text_field(self) -> TextField | None:
        return self._name_field if self._is_naming else None

    @override
    def update_widgets(self) -> None:
        self._banner.show_if_tall_enough(self.get_title().name)
        self._list.set_rows(len(self._rows), lambda index: _build_list_item(self._rows[index]))
        text_field = self.get_active_text_field()
        self._name_input.set_content(
            TextInputModel(text_field.label, text_field.line, text_field.max_length)
            if text_field
            else None
        )
        self._caption.set_content(self._editor_state.message or self._build_caption())

    @override
    def on_screen_resume(self) -> None:
        self._reload_packs()

    def on_virtual_list_view_changed(self) -> None:
        if self._is_naming and self._selected_row is not self._row_being_named:
            self._close_name_prompt()
        self.redraw_screen()

    @work(exclusive=True)
    async def _reload_packs(self) -> None:
        """Reload the pack list in a thread, select the pack that was last opened, and redraw."""
        catalog = await asyncio.to_thread(self.stinker_app.services.get_pack_catalog)
        self._rows = [None, *catalog.files, *catalog.built_in_packs]
        paths = [file.path for file in catalog.files]
        if self._last_opened_store and self._last_opened_store.path in paths:
            self._list.selected_index = paths.index(self._last_opened_store.path) + 1
        self._last_opened_store = None
        self._list.selected_index = min(self._list.selected_index, len(self._rows) - 1)
        self.redraw_screen()

    @property
    def _selected_row(self) -> _Row:
        return self._rows[self._list.selected_index]

    def _build_caption(self) -> StatusMessage:
        """Return the caption for the name prompt or the selected row, including any parse error."""
        row = self._selected_row
        if self._is_naming and self._name_field.error_message:
            return StatusMessage(self._name_field.error_message, Severity.WARNING)
        if self._is_naming:
            return StatusMessage(
                "Type its new name."
                if row
                else format_instruction(
                    t"Type a name, or {CONFIRM:press} for “{_DEFAULT_PACK_NAME}”."
                )
            )
        if row is None:
            return StatusMessage(
                t"{CONFIRM:Press} to start a pack of your own jokes.", Severity.IMPORTANT
            )
        if isinstance(row, Pack):
            return StatusMessage(row.description)
        name, (first_error, *other_errors) = (
            collapse_whitespace(row.path.name),
            (*row.parse_result.errors, None),
        )
        if first_error:
            others = (
                f" And {format_count(len(other_errors) - 1, 'more fault')}."
                if other_errors[1:]
                else ""
            )
            return StatusMessage(
                f"{name} cannot be read. {format_as_sentence(str(first_error))}{others}",
                Severity.WARNING,
            )
        if row.parse_result.warnings:
            return StatusMessage(f"{name}. {format_as_sentence(str(row.parse_result.warnings[0]))}")
        return StatusMessage(f"Saved as {name}. Set-up mixes it in with the other packs.")

    def _start_new_pack(self) -> None:
        """Select the "new pack" row and open the name prompt."""
        self._list.selected_index = 0
        self._open_name_prompt("")

    def _open_name_prompt(self, name: str) -> None:
        """Open the name prompt for the selected row, with `name` as its initial text."""
        self._is_naming, self._row_being_named = True, self._selected_row
        self._name_field.set_text(name)

    def _close_name_prompt(self) -> None:
        self._is_naming = False

    def _submit_name(self) -> None:
        """Create a pack with the typed name, or rename the pack for which the prompt was opened."""
        row, name = self._row_being_named, self._name_field.text.strip()
        if not isinstance(row, PackFile):
            self._editor_state.run_task(
                partial(FileCardStore.create_empty, name or _DEFAULT_PACK_NAME),
                self._show_card_editor,
                in_background=False,
            )
            return

        def rename_pack() -> EditResult:
            self._last_opened_store = FileCardStore.from_file(row.path)
            return self._last_opened_store.rename_pack(name)

        self._editor_state.run_task(rename_pack, partial(self._finish_edit, "Renamed the pack."))

    def _delete_pack(self, file: PackFile) -> None:
        """Move `file` to the directory of old packs, as an edit that can be undone."""
        message = f"Moved {collapse_whitespace(file.path.name)} to cards/{ARCHIVE_DIRECTORY_NAME}."
        self._editor_state.run_task(
            FileCardStore(file.path).delete_pack, partial(self._finish_edit, message)
        )

    def _finish_edit(self, message: str, result: EditResult) -> None:
        """Close the name prompt, record `result` for undo, show `message` and reload the list."""
        self._close_name_prompt()
        self._editor_state.record_edit(message, result)
        self._reload_packs()

    def _open_game_setup(self, pack: Pack) -> None:
        """Open the word game's setup form with only `pack` selected."""
        from tui.app.words.setup import WordsSetupScreen

        self.app.push_screen(
            WordsSetupScreen(self.stinker_app.services, is_hosting=False, only_pack=pack)
        )

    def _open_pack_file(self, file: PackFile) -> None:
        """Load `file` in a thread, then open the card editor on it."""
        self._editor_state.run_task(
            partial(FileCardStore.from_file, file.path), self._show_card_editor
        )

    def _show_card_editor(self, store: CardStore) -> None:
        self._close_name_prompt()
        self._last_opened_store = store if isinstance(store, FileCardStore) else None
        self.app.push_screen(CardsScreen(store))


def _build_list_item(row: _Row) -> EditorListItem:
    if row is None:
        return EditorListItem("+ new pack", color_role=ColorRole.GOLD)
    if isinstance(row, Pack):
        return EditorListItem(row.name, f"{len(row.cards)}, built in", ColorRole.FAINT)
    if row.pack:
        return EditorListItem(row.pack.name, format_count(len(row.pack.cards), "card"))
    return EditorListItem(collapse_whitespace(row.path.name), "cannot be read", ColorRole.WARNING)
