"""The core of a room, local or on a server: its clients, their seats, and one game at a time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from ai.game_setup import GameSetup
from engine.clock import Clock
from engine.table import AnyTable
from replays.recorder import ReplayRecorder
from replays.redaction import Recipient
from tui.rooms.client_session import ClientSession
from tui.rooms.presence import PresenceMonitor
from tui.rooms.seats import RoomSeats


@dataclass(frozen=True, eq=False)
class RoomGame:
    """One game in a room: its table, its replay recorder and its presence monitor."""

    table: AnyTable
    recorder: ReplayRecorder
    presence: PresenceMonitor
    spectator_ids: set[str] = field(default_factory=set)  # those already stored in the accounts

    def stop(self) -> None:
        """Stop the presence monitor and the table, and close the replay recorder."""
        self.presence.close()
        self.table.stop_clock()
        self.recorder.close()


class BaseRoom(ABC):
    """Runs one game at a time for its clients. It is all that a `TableSession` depends on."""

    def __init__(self, setup: GameSetup, clock: Clock) -> None:
        """`setup` holds the game options. Its players are replaced by the occupants of `seats`."""
        self.setup, self._clock = setup, clock
        self.seats = RoomSeats(setup.game.player_counts)
        self.clients: list[ClientSession] = []
        self.game: RoomGame | None = None  # None between games
        self.latest_game: RoomGame | None = None  # the current game, or else the previous one
        # The previous game, while its result is displayed.
        self.finished_game: RoomGame | None = None

    @abstractmethod
    def announce_message(self, text: str) -> None:
        """Show `text` to every client."""

    @abstractmethod
    def request_rematch(self, client: ClientSession) -> None:
        """Mark `client` as ready for a rematch, if they are seated and no game is in progress."""

    @abstractmethod
    def has_single_keyboard(self, game: RoomGame) -> bool:
        """Return whether every human in `game` plays through the same client."""

    @abstractmethod
    def can_pause(self, game: RoomGame) -> bool:
        """Return whether a player stops the clock of `game` by opening the pause screen."""

    @abstractmethod
    def get_recipient(self, client: ClientSession, game: RoomGame) -> Recipient | None:
        """Return whom the replay of `game` is filtered for, or None if `client` gets all of it."""

    @abstractmethod
    def _handle_game_over(self, game: RoomGame) -> None:
        """Record the result of `game`, which has just ended, and call `_detach_game`."""

    def find_seats(self, client: ClientSession) -> tuple[int, ...]:
        """Return the seats of the user of `client`: several if players share its keyboard."""
        return tuple(
            seat for seat, room_seat in enumerate(self.seats) if room_seat.user_id == client.user.id
        )

    def notify_clients(self) -> None:
        """Tell every client in the room that something has changed."""
        for client in self.clients:
            client.notify_changed()

    def _get_seated_clients(self) -> dict[int, ClientSession]:
        """Return the clients in the room that hold a seat, keyed by seat."""
        return {seat: client for client in self.clients for seat in self.find_seats(client)}

    def _get_viewing_clients(self) -> dict[int, ClientSession]:
        """Return the seated clients whose window can show the table, keyed by seat."""
        return {
            seat: client
            for seat, client in self._get_seated_clients().items()
            if client.can_see_table
        }

    def _set_current_game(self, table: AnyTable, recorder: ReplayRecorder) -> None:
        """Make the game at `table` current. Its players must be in the order of `seats`."""
        presence = PresenceMonitor(
            table,
            self._clock,
            self._get_viewing_clients,
            self.announce_message,
            self.notify_clients,
        )
        game = self.game = self.latest_game = RoomGame(table, recorder, presence)
        self.finished_game = None
        table.add_subscription((), lambda: self._handle_table_change(game))

    def _handle_table_change(self, game: RoomGame) -> None:
        """If `game` is current, finish it when it is over, and otherwise update presence."""
        if game is not self.game:
            return
        if game.table.state.is_over:
            game.presence.close()
            self.finished_game = game
            self._handle_game_over(game)
        else:
            game.presence.update_presence()

    def _detach_game(self, game: RoomGame) -> None:
        """Detach the ended `game`, and prepare the setup of the next."""
        self.game, self.setup = None, self.setup.create_rematch_setup(game.table)
