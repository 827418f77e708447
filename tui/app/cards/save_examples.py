"""Saving a finished game's answers as examples: the screen, and the action that opens it."""

from collections.abc import Callable, Iterable, Sequence
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import Any, override

from textual.app import App
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget

from ai.game_setup import WordsSetup
from engine.text import format_count
from engine.words.cards import Card
from replays.replay import Replay
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.base.list_view import VirtualList, VisibleRows
from tui.app.cards.base import BaseEditorScreen
from tui.controllers.cards.editor_state import CardEditorState
from tui.controllers.cards.save_examples import (
    ExampleCandidate,
    ExampleSaver,
    collect_human_answers,
    filter_new_examples,
)
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.rooms.local_room import LocalRoom
from tui.storage.card_store import CardStore
from tui.storage.pack_files import FileCardStore
from tui.terminal.color_roles import ColorRole

type _Row = tuple[ExampleCandidate, bool]  # an answer, and whether it is checked
type OptionalAction = Callable[[], object] | None


class ExampleChecklist(VirtualList[_Row]):
    ROW_HEIGHT = 2

    @dataclass
    class RowTapped(Message):
        index: int

    @override
    def paint_content(self, canvas: Canvas, content: VisibleRows[_Row]) -> None:
        super().paint_content(canvas, content)
        # A single tap toggles the checkbox; in other lists it only selects.
        for row in range(len(content.rows)):
            area = Region(1, 1 + row * content.row_height, canvas.width - 2, content.row_height)
            canvas.add_hotspot(area, partial(self.RowTapped, content.first_index + row))

    @override
    def paint_row(self, canvas: Canvas, area: Region, row: _Row, is_selected: bool) -> None:
        answer, is_checked = row
        x = canvas.write_text(
            area.x, area.y, "[x] " if is_checked else "[ ] ", ColorRole.GOLD, bold=True
        )
        text = truncate_text(answer.text.upper(), area.right - x)
        end = canvas.write_text(
            x, area.y, text, ColorRole.CHALK if is_checked else ColorRole.FAINT, bold=is_checked
        )
        byline = truncate_text(answer.author + ", won" * answer.won, max(0, area.right - end - 1))
        canvas.write_right_aligned(area.right, area.y, byline, ColorRole.FAINT)
        canvas.write_text(
            x, area.y + 1, truncate_text(answer.prompt, area.right - x), ColorRole.FAINT
        )


class SaveExamplesScreen(BaseEditorScreen):
    def __init__(self, saver: ExampleSaver, on_saved: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self._saver, self._saved_callback = saver, on_saved
        self._editor_state = CardEditorState(self.run_in_thread)
        self._list, self._caption = ExampleChecklist("People's answers"), Caption()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._list, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Keep answers", "for the bots to learn")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        saver = self._saver
        if saver.selected:
            description = "convert" if saver.pending_conversion else f"keep {len(saver.selected)}"
            save = partial(
                self._editor_state.run_task,
                saver.save_examples,
                self._handle_save_result,
                saver.uses_disk,
            )
            yield KeyBinding("enter", save, description)
        yield KeyBinding("space", partial(saver.toggle_answer, self._list.selected_index), "tick")
        yield KeyBinding("a", saver.toggle_all, "none" if saver.are_all_selected else "all")
        yield from self._list.get_navigation_bindings()

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._editor_state.message = None
        return super().handle_key_press(key_name, character)

    @override
    def get_accessible_text(self) -> Iterable[str]:
        for answer in self._saver.answers:
            state_label = "Ticked" if answer in self._saver.selected else "Not ticked"
            yield f"{state_label}: {answer.text}, by {answer.author}, to {answer.prompt}"

    @override
    def update_widgets(self) -> None:
        saver = self._saver
        rows = [(answer, answer in saver.selected) for answer in saver.answers]
        self._list.set_rows(len(rows), rows.__getitem__)
        message = StatusMessage(
            "Tick the answers that bots should play on these cards from now on."
        )
        if store := saver.pending_conversion:
            message = StatusMessage(
                t"{CONFIRM:Press} to convert its file. {store.conversion_description}",
                Severity.WARNING,
            )
        self._caption.set_content(self._editor_state.message or message)

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    def on_example_checklist_row_tapped(self, message: ExampleChecklist.RowTapped) -> None:
        self._list.select_row(message.index)
        self.handle_key_press("space")

    def _handle_save_result(self, is_done: bool) -> None:
        """If `is_done`, call the saved callback, show a confirmation toast and close the screen."""
        if is_done:
            self._saved_callback()
            count_text = format_count(len(self._saver.selected), "answer")
            self.app.notify(f"Kept {count_text} for the bots.", markup=False)
            if self.app.screen is self:
                self.stinker_app.close_current_screen()


def find_local_save_action(
    app: App[Any], room: LocalRoom, get_replay: Callable[[], Replay]
) -> OptionalAction:
    """Return a callback that opens the screen for saving a local game's answers to its pack files.

    Returns None if the game used no user pack file, or no answer is worth saving.
    """
    setup = room.setup
    assert isinstance(setup, WordsSetup)
    stores_by_pack = {
        pack: FileCardStore(pack.path) for pack in setup.packs if pack.path and not pack.is_built_in
    }
    if not stores_by_pack:
        return None
    replay = get_replay()
    cards = [card for pack in stores_by_pack for card in pack.cards]
    # A branch copies its first events from a game in which a bot may have held this seat.
    is_branch = replay.header.table and replay.header.table.branched_from
    answers = collect_human_answers(replay, room.initial_log_length if is_branch else 0)

    def update_room_packs() -> None:
        """Put the saved cards in the room's setup, so that a rematch uses the new examples."""
        packs = (
            replace(pack, cards=store.cards, path=store.path)
            if (store := stores_by_pack.get(pack)) and store.cards
            else pack
            for pack in setup.packs
        )
        room.setup = replace(setup, packs=tuple(packs))

    return _find_save_action(app, answers, cards, list(stores_by_pack.values()), update_room_packs)


def find_room_save_action(
    app: App[Any], stores: Sequence[CardStore], replay: Replay
) -> OptionalAction:
    """Return a callback that opens the screen for saving `replay`'s answers to the user's `stores`.

    Returns None if no answer to the user's own cards is worth saving.
    """
    cards = [card for store in stores for card in store.own_cards]
    return _find_save_action(app, collect_human_answers(replay), cards, stores, lambda: None)


def _find_save_action(
    app: App[Any],
    answers: Sequence[ExampleCandidate],
    cards: Sequence[Card],
    stores: Sequence[CardStore],
    on_saved: Callable[[], object],
) -> OptionalAction:
    """Return a callback that opens `SaveExamplesScreen`, or None if no answer is new to `cards`."""
    if new_examples := filter_new_examples(answers, cards):
        saver = ExampleSaver(new_examples, stores)
        return lambda: app.push_screen(SaveExamplesScreen(saver, on_saved))
    return None
