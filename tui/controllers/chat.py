"""Chat at a multi-user table: its messages, and the editor that writes one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from engine.errors import Illegal
from tui.controllers.keys import KeyBinding
from tui.controllers.text_field import LineBuffer, TextField

MAX_CHAT_LENGTH = 120


@dataclass(frozen=True)
class ChatLine:
    text: str
    name: str = ""  # empty for a system announcement
    seat: int | None = None


@dataclass
class ChatDraft:
    """An unsent chat message. It outlives a screen, so that typing cannot leak into a new game."""

    text_field: TextField = field(
        default_factory=lambda: TextField(
            "Say something",
            MAX_CHAT_LENGTH,
            overflow_subject="A line",
            autofocus=True,
            open_key="tab",
        )
    )
    is_open: bool = False


class ChatChannel(Protocol):
    """A table's chat and status messages, as one user receives them."""

    is_muted: bool
    draft: ChatDraft

    @property
    def visible_lines(self) -> tuple[ChatLine, ...]:
        """The chat lines that this user may see, oldest first."""
        ...

    @property
    def status_text(self) -> str:
        """The room's current status message, such as a countdown."""

    @property
    def reminder(self) -> str:
        """A short text that stays on this user's screen."""

    def get_rematch_key_bindings(self) -> Iterable[KeyBinding] | None:
        """Return the rematch bindings for a finished game, or None if this user has no other humans
        to wait for.
        """

    def send_message(self, text: str) -> None:
        """Send `text` to the chat. Raise `Illegal` if it is rejected."""


class ChatEditor:
    """Edits a chat message. While it is open, it receives all typed text."""

    def __init__(self, channel: ChatChannel) -> None:
        self._channel, self._draft = channel, channel.draft

    @property
    def rejection_message(self) -> str:
        return self._draft.text_field.error_message

    @property
    def is_open(self) -> bool:
        return self._draft.is_open

    @property
    def line(self) -> LineBuffer | None:
        """The draft's line buffer, or None if the editor is closed."""
        return self._draft.text_field.line if self.is_open else None

    @property
    def text_field(self) -> TextField | None:
        """The draft as a text field, or None if the editor is closed."""
        return self._draft.text_field if self.is_open else None

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self.is_open:
            yield KeyBinding("enter", self._send_draft, "send")
            yield from self._draft.text_field.get_key_bindings()
            yield KeyBinding(
                "f4", self._toggle_mute, "unmute" if self._channel.is_muted else "mute everyone"
            )
        yield KeyBinding(
            "tab", self.toggle_open, "stop chatting" if self.is_open else "", button_label="chat"
        )

    def toggle_open(self) -> None:
        """Open or close the editor, keeping the draft."""
        self._draft.is_open, self._draft.text_field.error_message = not self.is_open, ""

    def _send_draft(self) -> None:
        """Send the draft unless it is blank, and close the editor.

        If it is rejected, keep it and set `rejection_message`.
        """
        text_field = self._draft.text_field
        try:
            if text_field.text.strip():
                self._channel.send_message(text_field.text)
        except Illegal as error:
            text_field.error_message = str(error)
        else:
            text_field.set_text("")
            self._draft.is_open = False

    def _toggle_mute(self) -> None:
        self._channel.is_muted = not self._channel.is_muted
