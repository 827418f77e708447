"""The editors of a player's pitch and a judge's remark."""

from collections.abc import Callable, Iterable
from copy import replace

from engine.profanity import mask_profanity
from engine.words.events import MAX_PITCH_LENGTH, DraftPitch, Read, WordsAction
from engine.words.state import Phase
from tui.controllers.keys import KeyBinding
from tui.controllers.table_client import WordsTableClient
from tui.controllers.text_field import LineBuffer, TextField
from tui.controllers.words.model import is_pitch_editable


class PitchEditor:
    def __init__(
        self, client: WordsTableClient, submit_action: Callable[[WordsAction], object]
    ) -> None:
        self._client, self._submit_action = client, submit_action
        line = LineBuffer.from_text(client.view.pitch if self.is_open else "")
        self.text_field = TextField(
            "Your pitch", MAX_PITCH_LENGTH, line, on_change=self._send_draft
        )
        self.was_submitted = False  # by Enter, with no edit since

    @property
    def is_open(self) -> bool:
        """Whether this seat can still edit its pitch."""
        return is_pitch_editable(self._client.view)

    @property
    def is_prompted(self) -> bool:
        """Whether the player is prompted for a pitch: from the yell on with several humans,
        otherwise at their turn to read.
        """
        view = self._client.view
        is_turn = view.reader_seat == view.seat and self._client.pause_elapsed_ms is None
        return self.is_open and (view.has_automatic_readings or is_turn)

    @property
    def is_shown(self) -> bool:
        return self.is_prompted or (self.is_open and bool(self.text_field.text))

    @property
    def is_sent(self) -> bool:
        """Whether the pitch was sent, and has not been changed since."""
        return self._client.view.is_pitch_sent

    @property
    def time_left(self) -> int | None:
        """Milliseconds until this pitch is sent as it stands, if the readings wait for it."""
        view = self._client.view
        is_turn = view.phase is Phase.READING and view.reader_seat in (None, view.seat)
        return self._client.time_left_ms if is_turn and self.is_open and not self.is_sent else None

    @property
    def display_line(self) -> LineBuffer:
        """The line to display.

        At a family-friendly table a sent pitch is masked, as it will be when it is read.
        """
        is_masked = self._client.is_family_friendly and self.is_sent
        line = self.text_field.line
        return replace(line, text=mask_profanity(line.text)) if is_masked else line

    @property
    def enter_description(self) -> str:
        """The footer's description of Enter."""
        view = self._client.view
        send_description = "send the pitch" if view.has_automatic_readings else "read it out"
        return send_description if self.text_field.text else "skip the pitch"

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        return self.text_field.get_key_bindings() if self.is_shown else ()

    def get_text_field(self) -> TextField | None:
        """Return the pitch as a text field, or None if it cannot be edited."""
        if not self.is_open:
            return None
        view = self._client.view
        self.text_field.context_key = f"{view.round} {view.seat} {view.prompt}"
        return self.text_field

    def send_pitch(self) -> None:
        self.was_submitted = True
        self._submit_action(Read(self.text_field.text))

    def _send_draft(self) -> None:
        self.was_submitted = False
        self._submit_action(DraftPitch(self.text_field.text))


class RemarkEditor:
    """Edits the judge's remark for one round."""

    def __init__(self, client: WordsTableClient) -> None:
        self._client = client
        self.text_field = TextField("Your remark", MAX_PITCH_LENGTH)

    @property
    def is_open(self) -> bool:
        """Whether this seat is the judge and can choose now."""
        view = self._client.view
        is_turn = view.phase is Phase.JUDGING and self._client.pause_elapsed_ms is None
        return is_turn and view.seat is not None and bool(view.choosable_indices)

    @property
    def has_text(self) -> bool:
        """Whether the remark is open and not empty, in which case Space and the digits are typed
        into it.
        """
        return self.is_open and bool(self.text_field.text)

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        return self.text_field.get_key_bindings() if self.has_text else ()

    def get_text_field(self) -> TextField | None:
        """Return the remark as a text field, or None if it cannot be edited."""
        if not self.is_open:
            return None
        self.text_field.context_key = f"{self._client.view.round} {self._client.view.prompt}"
        return self.text_field
