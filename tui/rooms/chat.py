"""A room's chat log, with rate limiting, muting and profanity masking."""

from collections import deque
from collections.abc import Callable
from copy import replace
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.clock import Clock
from engine.errors import Illegal
from engine.profanity import mask_profanity
from engine.text import collapse_whitespace
from replays.editing import replace_name
from tui.controllers.chat import MAX_CHAT_LENGTH, ChatLine
from tui.controllers.instructions import format_instruction
from tui.rate_limit import RateLimit
from tui.rooms.client_session import ClientSession

CHAT_RATE_LIMIT, CHAT_RATE_WINDOW_SECONDS = 5, 10  # per user

_MAX_LOG_ENTRIES = 50


class ReplayChatReference(NamedTuple):
    """The location of a chat line in a replay."""

    replay_path: Path
    chat_index: int  # among that game's `Chat` events


@dataclass(eq=False)
class ChatLogEntry:
    line: ChatLine
    sender_id: str | None  # None for an announcement
    recipient_id: str | None = None
    audience: frozenset[str] = frozenset()  # IDs of the users present when it was sent
    replay_reference: ReplayChatReference | None = None
    # Extended versions of the line, for individual users.
    lines_by_user_id: dict[str, ChatLine] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.masked_line = replace(
            self.line, text=mask_profanity(self.line.text), name=mask_profanity(self.line.name)
        )


class ChatLog:
    def __init__(self, clock: Clock, is_masking: Callable[[], bool]) -> None:
        self._entries: deque[ChatLogEntry] = deque(maxlen=_MAX_LOG_ENTRIES)
        self._rate_limit = RateLimit(clock, CHAT_RATE_LIMIT, CHAT_RATE_WINDOW_SECONDS)
        self._is_masking = is_masking

    @property
    def user_entries(self) -> list[ChatLogEntry]:
        """The entries sent by users, excluding announcements."""
        return [entry for entry in self._entries if entry.sender_id]

    def add_announcement(self, text: str, recipient_id: str | None = None) -> None:
        """Append a system message, visible only to `recipient_id` if that is given."""
        self._entries.append(ChatLogEntry(ChatLine(text), None, recipient_id))

    def extend_last_announcement(self, user_id: str, text: str) -> None:
        """Append `text` to the last announcement, for `user_id` only, because a screen may show
        only one line.
        """
        last_entry = self._entries[-1]
        last_entry.lines_by_user_id[user_id] = ChatLine(
            format_instruction(t"{last_entry.line.text} {text}")
        )

    def add_message(
        self,
        client: ClientSession,
        name: str,
        seat: int | None,
        text: str,
        audience: frozenset[str],
    ) -> ChatLogEntry:
        """Append and return a chat message from `client`, visible only to the user IDs in
        `audience`.

        Raise `Illegal` if `client` exceeds the rate limit.
        """
        if self._rate_limit.is_exhausted(client.user.id):
            raise Illegal("Not so fast! Wait a few seconds.")
        self._rate_limit.record_use(client.user.id)
        said = ChatLine(collapse_whitespace(text)[:MAX_CHAT_LENGTH], name, seat)
        self._entries.append(ChatLogEntry(said, client.user.id, audience=audience))
        return self._entries[-1]

    def remove_entry(self, entry: ChatLogEntry) -> None:
        if entry in self._entries:
            self._entries.remove(entry)

    def replace_name(self, old_names: set[str], new_name: str) -> None:
        """Replace each of `old_names` with `new_name` in the sender and text of every entry."""
        for index, entry in enumerate(list(self._entries)):
            text, name = entry.line.text, entry.line.name
            text, name = (
                replace_name(text, old_names, new_name),
                new_name if name in old_names else name,
            )
            self._entries[index] = replace(entry, line=ChatLine(text, name, entry.line.seat))

    def get_sender_names(self) -> set[str]:
        return {entry.line.name for entry in self._entries if entry.line.name}

    def get_display_line(self, entry: ChatLogEntry) -> ChatLine:
        """Return the line of `entry`, with profanity masked if masking is on."""
        return entry.masked_line if self._is_masking() else entry.line

    def get_visible_lines(self, client: ClientSession) -> tuple[ChatLine, ...]:
        """Return the lines to show to `client`, omitting muted senders and other users' private
        announcements.
        """
        user_id, is_masking = client.user.id, self._is_masking()
        return tuple(
            entry.lines_by_user_id.get(user_id) or (entry.masked_line if is_masking else entry.line)
            for entry in self._entries
            if entry.recipient_id in (None, user_id)
            and (entry.sender_id is None or user_id in entry.audience)
            and (
                entry.sender_id in (None, user_id)
                or not (client.mutes_everyone or entry.sender_id in client.muted_user_ids)
            )
        )
