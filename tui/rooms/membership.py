"""A room's members (seated players, the seat queue, spectators and the host), and who may join."""

from collections.abc import Callable
from copy import replace
from typing import override

from ai.game_setup import GameSetup
from engine.clock import Clock
from engine.errors import Illegal
from engine.profanity import mask_profanity
from tui.rate_limit import RateLimit
from tui.rooms.base_room import BaseRoom
from tui.rooms.chat import ChatLog
from tui.rooms.client_session import ClientSession
from tui.storage.room_state import RoomState

_NOTIFY_INTERVAL_SECONDS = 30  # minimum time between two "tried to come in" notifications

_SEAT_CODE_ADVICE = "K shows your seat code, which brings you back if you drop out."


class RoomAccessControl:
    """Decides who may join a room. Users are identified by `ClientSession.identity_keys`."""

    def __init__(
        self, clock: Clock, room_state: RoomState, notify_host: Callable[[str], object]
    ) -> None:
        self.banned_keys: set[str] = set()
        self._room_state, self._notify_host = room_state, notify_host
        self._notification_limit = RateLimit(clock, 1, _NOTIFY_INTERVAL_SECONDS)

    def is_open_to(self, identity_keys: set[str]) -> bool:
        """Return whether the room is unlocked, or one of `identity_keys` was allowed when it was
        locked.
        """
        return not self._room_state.is_locked or bool(self._room_state.allowed_keys & identity_keys)

    def check_access(self, identity_keys: set[str], user_name: str) -> None:
        """Raise `Illegal` if any of `identity_keys` is banned, or the room is locked to them.

        The host is notified of a locked-out attempt by `user_name`.
        """
        if self.banned_keys & identity_keys:
            raise Illegal("The host has removed you from that table.")
        if not self.is_open_to(identity_keys):
            if not self._notification_limit.is_exhausted(""):
                self._notification_limit.record_use("")
                self._notify_host(f"{user_name} tried to come in, but the table is locked.")
            raise Illegal("That table is locked. Ask its host to unlock it.")


class RoomMembership(BaseRoom):
    """The part of a server's `Room` that is independent of any game in progress."""

    def __init__(self, setup: GameSetup, clock: Clock, state: RoomState) -> None:
        super().__init__(setup, clock)
        self.state = state
        self.shared_screens: list[ClientSession] = []  # display the table, and do not participate
        self.host: ClientSession | None = None
        self.chat = ChatLog(clock, lambda: self.is_family_friendly)
        self.access_control = RoomAccessControl(clock, state, self._notify_host)

    @property  # type: ignore[explicit-override]  # mypy misses it on a settable property
    @override
    def setup(self) -> GameSetup:
        return self._setup

    @setup.setter
    def setup(self, setup: GameSetup) -> None:
        """Store `setup`, with `family` forced on if the room is public."""
        self._setup = setup if setup.private or setup.family else replace(setup, family=True)

    @property
    def is_family_friendly(self) -> bool:
        return self.setup.family

    def mask_text(self, text: str) -> str:
        """Return `text` as this room shows it: with profanity masked if it is family-friendly."""
        return mask_profanity(text) if self.is_family_friendly else text

    @property
    def queued_clients(self) -> list[ClientSession]:
        """The unseated clients in the seat queue, in the order in which they will be seated."""
        unseated_clients = {
            client.user.id: client for client in self.clients if self.find_seat(client) is None
        }
        return [
            unseated_clients[user_id] for user_id in self.state.get_seating_order(unseated_clients)
        ]

    @property
    def spectators(self) -> list[ClientSession]:
        """All unseated clients: those in the seat queue first, then the rest."""
        queued_clients = self.queued_clients
        return queued_clients + [
            client
            for client in self.clients
            if self.find_seat(client) is None and client not in queued_clients
        ]

    def is_seated_or_queued(self, client: ClientSession) -> bool:
        return client.user.id in self.state.queue or self.find_seat(client) is not None

    def find_seat(self, client: ClientSession) -> int | None:
        """Return the index of the seat held by the user of `client`, or None."""
        return self.seats.find_seat(client.user.id)

    def get_display_name(self, client: ClientSession) -> str:
        """Return the name of `client` in this room.

        A player keeps the name under which they were seated.
        """
        seat = self.find_seat(client)
        if seat is None:
            return self.state.names.get(client.user.id, client.user.name)
        return self.seats[seat].player.name

    def find_client(self, user_id: str | None) -> ClientSession | None:
        """Return the client of `user_id` in this room, or None if they are not present."""
        return next((client for client in self.clients if client.user.id == user_id), None)

    @override
    def announce_message(self, text: str) -> None:
        self.chat.add_announcement(text)

    @override
    def notify_clients(self) -> None:
        super().notify_clients()
        for shared_screen in self.shared_screens:
            shared_screen.notify_changed()

    def _get_next_player_ids(self) -> list[str]:
        """Return the IDs of the present users who get a seat in the next game, in queue order."""
        present_user_ids = {client.user.id for client in self.clients}
        return self.state.get_seating_order(present_user_ids)[: self.setup.game.player_counts[-1]]

    def _assign_seats(self) -> None:
        """Seat the users at the front of the queue, unseat all others, and announce the changes in
        chat.
        """
        player_ids = self._get_next_player_ids()
        for client in self._get_seated_clients().values():
            if client.user.id in self.state.queue and client.user.id not in player_ids:
                self.chat.add_announcement(
                    f"{self.get_display_name(client)} sits the next game out."
                )
        self.seats.remove_users_except(player_ids)
        for client in filter(None, map(self.find_client, player_ids)):
            if self.find_seat(client) is None:
                self.seats.add_user(client.user.id, self.get_display_name(client))
                self.chat.add_announcement(f"{self.get_display_name(client)} sits down.")
                if client.user.guest_code and not client.knows_seat_code:
                    self.chat.add_announcement(_SEAT_CODE_ADVICE, recipient_id=client.user.id)

    def _update_host(self) -> None:
        """Set `host` to the stored host if present, else the acting host, else the seated client
        who arrived first.
        """
        previous_host, acting_host = self.host, self.host if self.host in self.clients else None
        first_seated_client = next(iter(self._get_seated_clients().values()), None)
        self.host = self.find_client(self.state.host) or acting_host or first_seated_client
        if self.host:
            self.state.host = self.state.host or self.host.user.id
            if previous_host and not acting_host:
                self.chat.add_announcement(f"{self.get_display_name(self.host)} is now the host.")

    def _notify_host(self, text: str) -> None:
        """Post `text` as a chat announcement that only the host sees, if there is a host."""
        if self.host:
            self.chat.add_announcement(text, recipient_id=self.host.user.id)
            self.host.notify_changed()
