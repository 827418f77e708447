"""The editor of a tray: its keys and clicks, and the respelling of answers whose letters lack
tiles.
"""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from string import ascii_uppercase, digits

from engine.clock import Clock
from engine.errors import Illegal
from engine.text import join_names
from engine.words.tiles import BLANK, MAX_ANSWER_LENGTH
from tui.controllers.instructions import (
    CONFIRM,
    Instruction,
    format_instruction,
)
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import get_shake_offset
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import LineBuffer, iter_editing_key_bindings
from tui.controllers.words.respeller import Respeller
from tui.controllers.words.tray_model import TrayModel
from tui.storage.checkpoints import TrayCheckpoint

_SHAKE_MS = 300
_REJECTION_DISPLAY_MS = 2500  # a fast typist types several more letters before noticing it

LETTERS = ascii_uppercase
SYMBOLS = digits + "!?.,'\"-:;&$%()/#"  # as many as `LETTERS`, to fill the same layout
SYMBOLS_KEY = "f4"
_PICKER_PROMPTS = {
    LETTERS: "Which letter should the blank be?",
    SYMBOLS: "Signs are free, and a digit takes a tile.",
}
_MAX_LISTED_MISSING_LETTERS = 3


class TrayEditor:
    def __init__(
        self,
        tray: TrayModel,
        get_now_ms: Callable[[], int],
        on_change: Callable[[str], object],
        clock: Clock,
    ) -> None:
        """Create an editor of `tray`. `on_change` is called with each new `draft`."""
        self.tray = tray
        # What a timeout would submit; the rack can always spell it.
        self.draft = tray.line.text
        self.picker_characters = ""  # LETTERS or SYMBOLS, while a picker replaces the rack
        self._respeller = Respeller(tray, clock)
        self._is_respelling_requested = False  # Enter was pressed before the respelling was found
        self._line_before_respelling: LineBuffer | None = (
            None  # for undo, until the respelling is edited
        )
        self._get_now_ms, self._on_change = get_now_ms, on_change
        self._rejection_message, self._rejected_at_ms = "", 0

    @property
    def enter_description(self) -> str:
        """The footer's description of Enter."""
        if not self.tray.missing_letters:
            return "Stinker!"
        suggestion = self._respeller.suggestion
        return "cut it" if suggestion and not suggestion.is_complete else "respell"

    @property
    def shake_offset(self) -> int:
        """The tray's horizontal offset in cells, which is non-zero just after a rejected edit."""
        is_shaking = (
            self._rejection_message and self._get_now_ms() - self._rejected_at_ms < _SHAKE_MS
        )
        return get_shake_offset(self._get_now_ms()) if is_shaking else 0

    def build_status_message(self, is_time_short: bool = False) -> StatusMessage | None:
        """Return the message about a rejected edit, the open picker, missing tiles or a respelling;
        or None if there is none.
        """
        if self._rejection_time_left_ms:
            return StatusMessage(self._rejection_message, Severity.WARNING)
        if self.picker_characters and not is_time_short:
            return StatusMessage(_PICKER_PROMPTS[self.picker_characters], Severity.IMPORTANT)
        if not self.tray.missing_letters:
            if self._line_before_respelling and not is_time_short:
                return StatusMessage(
                    t"That fits. {CONFIRM:Press} to yell “Stinker!”", Severity.IMPORTANT
                )
            return None
        letters = list(dict.fromkeys(self.tray.missing_letters))
        text = f"No {join_names(letters, 'or')} left."
        if len(letters) > _MAX_LISTED_MISSING_LETTERS:
            text = f"{len(self.tray.missing_letters)} tiles short."
        if suggestion := self._respeller.suggestion:
            instruction = (
                Instruction("Enter respells it", f"Tap {CONFIRM.button} to respell it")
                if suggestion.is_complete
                else Instruction(
                    "Reword it, or Enter cuts it to",
                    f"Reword it, or tap {CONFIRM.button} to cut it to",
                )
            )
            text += format_instruction(
                t" {'It will count as' if is_time_short else instruction} “{suggestion.text}”"
            )
        return StatusMessage(
            format_instruction(t"Hurry! {text}") if is_time_short else text, Severity.WARNING
        )

    def get_redraw_delay_ms(self) -> int | None:
        """Return the time until `poll_respelling` is due or the rejection message expires,
        or None.
        """
        return self._respeller.get_poll_delay_ms() or self._rejection_time_left_ms or None

    def poll_respelling(self, is_time_short: bool = False) -> None:
        """Advance the respelling search, skipping its debounce if `is_time_short`.

        A new suggestion becomes the draft, and also replaces the tray's text if Enter has requested
        it.
        """
        if is_time_short:
            self._respeller.skip_debounce()
        if self._respeller.poll_search() and (suggestion := self._respeller.suggestion):
            if self._is_respelling_requested:
                self._accept_respelling(suggestion.text)
            else:
                self._publish_draft(suggestion.text)

    def confirm_answer(self) -> str:
        """Handle Enter: return the tray's answer, or "" if there is none to yell.

        If letters lack tiles, put the respelling in the tray and return "", so that the player sees
        it before yelling it.
        """
        self.picker_characters = ""
        if not self.tray.missing_letters:
            return self.tray.line.text if self.tray.tiles else ""
        if suggestion := self._respeller.suggestion:
            self._accept_respelling(suggestion.text)
        else:
            self._is_respelling_requested = True
            self.poll_respelling(is_time_short=True)
        return ""

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self.picker_characters:
            description = (
                "put the blank back" if self.picker_characters == LETTERS else "back to the tiles"
            )
            yield KeyBinding("backspace escape", self.close_picker, description)
            return
        if self._line_before_respelling:
            yield KeyBinding("up", partial(self._set_line, self._line_before_respelling), "undo")
        yield from iter_editing_key_bindings(
            lambda key: self._set_line(self.tray.line.with_key_applied(key))
        )
        yield KeyBinding("ctrl+s", lambda: self.tray.shuffle_rack(Random()), "shuffle")
        yield KeyBinding("ctrl+o", self.tray.sort_rack, "sort")
        yield KeyBinding(SYMBOLS_KEY, self._open_symbol_picker, button_label="123 !?")

    def insert_text(self, text: str) -> None:
        """Insert `text` at the cursor one character at a time, showing a warning for any that is
        rejected.
        """
        for char in text[: MAX_ANSWER_LENGTH + 1]:
            self._apply_change(partial(self.tray.insert_text, char))

    def set_text(self, answer: str) -> None:
        """Replace the tray's text with `answer`."""
        self._set_line(LineBuffer.from_text(answer))

    def create_checkpoint(self, context: str) -> TrayCheckpoint:
        """`context` identifies the card being answered, for `restore_checkpoint` to compare."""
        line, context = self.tray.line, f"{context} {self.tray.rack}"
        layout = self.tray.get_layout()
        return TrayCheckpoint(context, line.text, line.cursor, self.draft, *layout)

    def restore_checkpoint(self, checkpoint: TrayCheckpoint | None, context: str) -> None:
        """Restore the tray and the rack, if `checkpoint` is of this `context` and this rack."""
        if not checkpoint or checkpoint.context != f"{context} {self.tray.rack}":
            return
        line = LineBuffer(checkpoint.text, checkpoint.cursor)
        self.tray.restore_layout(checkpoint.rack_order, checkpoint.taken_pieces, line)
        self._respeller.restart_search()
        if checkpoint.draft != self.draft:
            self._publish_draft(checkpoint.draft)

    def handle_rack_click(self, slot: int) -> None:
        """Move the tile in `slot` to the tray or, if it is a blank, open the letter picker."""
        tile = self.tray.slots[slot]
        if tile == BLANK:
            self.picker_characters = LETTERS
        elif tile != " ":
            self._apply_change(partial(self.tray.move_tile_to_tray, slot))

    def remove_character(self, index: int) -> None:
        """Delete the tray's character at `index`, returning its tile to the rack."""
        self._set_line(self.tray.line.with_deleted(index))

    def move_cursor(self, index: int) -> None:
        self._set_line(self.tray.line.with_cursor(index))

    def close_picker(self) -> None:
        """Close the letter or symbol picker, and show the rack again."""
        self.picker_characters = ""

    @property
    def _rejection_time_left_ms(self) -> int:
        """The remaining display time of the rejection message, or 0."""
        return (
            max(0, self._rejected_at_ms + _REJECTION_DISPLAY_MS - self._get_now_ms())
            if self._rejection_message
            else 0
        )

    def _open_symbol_picker(self) -> None:
        self.picker_characters = SYMBOLS

    def _accept_respelling(self, suggestion: str) -> None:
        """Replace the tray's text with `suggestion`, keeping the typed line for undo."""
        typed_line = self.tray.line
        self.set_text(suggestion)
        self._line_before_respelling, self._rejection_message = typed_line, ""

    def _publish_draft(self, draft: str) -> None:
        """Store `draft`, and pass it to the `on_change` callback."""
        self.draft = draft
        self._on_change(draft)

    def _set_line(self, line: LineBuffer) -> None:
        """Replace the tray's text and cursor with `line`, or show why it is rejected."""
        self._apply_change(partial(self.tray.set_line, line))

    def _apply_change(self, change: Callable[[], None]) -> None:
        """Close the picker and call `change`, which edits the tray; then update the respelling
        search and the draft.

        If `change` raises `Illegal`, show its message instead.
        """
        self.picker_characters, previous_text, was_missing = (
            "",
            self.tray.line.text,
            self.tray.missing_letters,
        )
        try:
            change()
        except Illegal as error:
            self._rejection_message, self._rejected_at_ms = str(error), self._get_now_ms()
            return
        if self.tray.line.text != previous_text:
            self._line_before_respelling, self._is_respelling_requested = None, False
            self._respeller.restart_search()
        if not self.tray.missing_letters:
            self._publish_draft(self.tray.line.text)
        # Until there is a suggestion; half a word must not be submitted.
        elif not was_missing:
            self._publish_draft(self.tray.truncated_text)
