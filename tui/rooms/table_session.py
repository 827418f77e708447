"""One client's use of one game in a room."""

from collections.abc import Callable
from functools import partial
from typing import Any

from engine.words.hotseat import HotseatTable
from engine.words.state import Phase
from tui.controllers.chat import ChatChannel
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.table_client import HotseatTableClient, TableClient, WordsTableClient
from tui.rooms.base_room import BaseRoom, RoomGame
from tui.rooms.client_session import ClientSession


class TableSession:
    """Exposes a game to a screen: its table only through a `TableClient`, its chat and rematch."""

    def __init__(
        self,
        room: BaseRoom,
        game: RoomGame,
        client: ClientSession,
        chat_channel: ChatChannel | None = None,
    ) -> None:
        self._room, self._game, self._client, self._table = room, game, client, game.table
        self._get_recipient = partial(room.get_recipient, client, game)
        self.chat_channel = chat_channel
        self.seats = room.find_seats(client)  # empty for a spectator
        header = game.table.header
        self.game_id, self.replay_id, self.started_at = header.game, header.id, header.started_at
        self.is_for_kids = bool(header.table and header.table.kids)
        self.is_hotseat = isinstance(game.table, HotseatTable)
        # Stable for each spectator, so that they get one vote. A player's second window gets none.
        player_identities = {other.identity for other in room.clients if room.find_seats(other)}
        self.guest_key = "" if client.identity in player_identities else client.identity

    @property
    def is_current(self) -> bool:
        """Whether this session still matches the room's game and the client's seats.

        A finished game stays current while its result is displayed, whether or not the client plays
        the next.
        """
        if self._game is self._room.game:
            return self.seats == self._room.find_seats(self._client)
        return self._game is self._room.finished_game

    @property
    def allows_coach(self) -> bool:
        return self._room.has_single_keyboard(self._game) and not self.is_for_kids

    @property
    def can_pause(self) -> bool:
        """Whether Esc opens the pause screen, as opposed to the room screen."""
        return bool(self.seats) and self._room.can_pause(self._game)

    @property
    def save_status_text(self) -> str:
        return "the game is saved" if self._game.recorder.is_saved else "the game is NOT saved"

    @property
    def resume_prompt(self) -> str:
        """The pause screen's instruction for resuming the game."""
        table = self._table
        if (
            isinstance(table, HotseatTable)
            and table.keyboard_seat is not None
            and table.state.phase in (Phase.RACE, Phase.VOTING)
        ):
            name = table.state.name(table.keyboard_seat)
            return format_instruction(
                t"Everyone else, look away. {name}, {CONFIRM:press} to play on."
            )
        return format_instruction(t"{CONFIRM:Press} to play on.")

    def create_client(self, on_change: Callable[[], object]) -> TableClient[Any, Any]:
        """Subscribe to the table for this session's seats."""
        return TableClient(self._table, self.seats, on_change, get_recipient=self._get_recipient)

    def create_words_client(self, on_change: Callable[[], object]) -> WordsTableClient:
        """Subscribe to a Stinker table for this session's seats or guest key."""
        return WordsTableClient(
            self._table, self.seats, on_change, self.guest_key, self._get_recipient
        )

    def create_hotseat_client(self, on_change: Callable[[], object]) -> HotseatTableClient:
        """Subscribe to the table for whichever seat has the keyboard. Requires `is_hotseat`."""
        assert isinstance(self._table, HotseatTable)
        return HotseatTableClient(self._table, self.seats, on_change)

    def set_visible(self, is_visible: bool) -> None:
        """Report whether the table is displayed. With one client, the clock runs only if it is."""
        self._game.presence.set_viewer(self, self._client if is_visible else None)

    def request_rematch(self) -> None:
        self._room.request_rematch(self._client)
