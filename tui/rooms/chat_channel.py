"""A client's chat channel in a room on a server."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import override

from tui.controllers.chat import ChatLine
from tui.controllers.keys import KeyBinding
from tui.rooms.client_session import ClientSession
from tui.rooms.room import SEAT_CODE_HINT, Room
from tui.rooms.status_line import format_game_over_status, format_status_line


class RoomChatChannel:
    """One client's `ChatChannel` in a room."""

    def __init__(self, room: Room, client: ClientSession) -> None:
        self._room, self._client, self.draft = room, client, client.chat_draft

    @property
    def is_muted(self) -> bool:
        return self._client.mutes_everyone

    @is_muted.setter
    def is_muted(self, silenced: bool) -> None:
        self._client.mutes_everyone = silenced

    @property
    def visible_lines(self) -> tuple[ChatLine, ...]:
        return self._room.chat.get_visible_lines(self._client)

    @property
    def status_text(self) -> str:
        status_line = format_status_line(self._client, self._room)
        return self._room.mask_text(status_line)

    @property
    def reminder(self) -> str:
        """The guest's seat code, shown only on request because a screen may be shared.

        Otherwise "".
        """
        client, code = self._client, self._client.user.guest_code
        return f"seat code {code}" if code and client.shows_seat_code else ""

    def get_rematch_key_bindings(self) -> Iterable[KeyBinding] | None:
        """Return the key bindings for a rematch, or None if this client is the only seated
        human.
        """
        return (
            None
            if self._room.seats.user_ids == [self._client.user.id]
            else self.iter_rematch_bindings()
        )

    def send_message(self, text: str) -> None:
        self._room.send_chat(self._client, text)

    def iter_rematch_bindings(self) -> Iterator[KeyBinding]:
        """Yield the key bindings that request, accept or cancel a rematch.

        Enter only accepts one, and never requests it, because it may have been meant for the last
        verdict.
        """
        room, client = self._room, self._client
        if room.find_seat(client) is not None and client.user.id not in room.rematch.ready_user_ids:
            request_rematch = partial(room.request_rematch, client)
            yield (
                KeyBinding("enter r", request_rematch, "ready")
                if room.rematch.ready_user_ids
                else KeyBinding("r", request_rematch, "rematch")
            )
        if room.may_cancel_rematch(client):
            yield KeyBinding("n", partial(room.cancel_rematch, client), "not yet")


class GameChatChannel(RoomChatChannel):
    """The chat channel shown below a game's board, with the game-over status and the seat code
    hint.
    """

    @property
    @override
    def status_text(self) -> str:
        if (
            (status_line := super().status_text)
            or self._room.game
            or self.get_rematch_key_bindings() is None
        ):
            return status_line
        return format_game_over_status(self._client, self._room)

    @property
    @override
    def reminder(self) -> str:
        client = self._client
        if client.user.guest_code and not client.knows_seat_code:
            return SEAT_CODE_HINT * (self._room.find_seat(client) is not None)
        return super().reminder
