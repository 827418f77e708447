"""The seats of a room, and their occupants for the current or next game."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ai.game_setup import SUBSTITUTE_BOT_KIND, create_bot_player
from engine.errors import Illegal
from engine.events import Player, SeatTaken
from engine.table import AnyTable
from tui.storage.accounts import make_available_name


@dataclass(eq=False)
class RoomSeat:
    player: Player
    user_id: str | None = None  # None for a bot, or for a seat given up during a game


class RoomSeats:
    """A room's occupied seats, in order. `player_counts` is the range that the game allows."""

    def __init__(self, player_counts: range, seats: Iterable[RoomSeat] = ()) -> None:
        self._player_counts = player_counts
        self._seats = list(seats)

    @classmethod
    def from_table(cls, table: AnyTable, holder_ids: Collection[str]) -> RoomSeats:
        """Return the seats of the game at `table`, with each of `holder_ids` in the seat that they
        took last.
        """
        user_ids = table.header.table.user_ids if table.header.table else ()
        seat_by_user_id = {user_id: seat for seat, user_id in enumerate(user_ids)}
        seat_by_user_id |= {
            entry.event.user_id: entry.event.seat
            for entry in table.log
            if isinstance(entry.event, SeatTaken)
        }
        user_id_by_seat = {
            seat: user_id for user_id, seat in seat_by_user_id.items() if user_id in holder_ids
        }
        room_seats = (
            RoomSeat(player, user_id_by_seat.get(seat))
            for seat, player in enumerate(table.state.players)
        )
        return cls(table.game.player_counts, room_seats)

    def __iter__(self) -> Iterator[RoomSeat]:
        return iter(self._seats)

    def __getitem__(self, seat: int) -> RoomSeat:
        return self._seats[seat]

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def user_ids(self) -> list[str]:
        return [room_seat.user_id for room_seat in self._seats if room_seat.user_id]

    @property
    def bot_kinds(self) -> tuple[str, ...]:
        return tuple(room_seat.player.bot for room_seat in self._seats if room_seat.player.bot)

    @property
    def can_seat_user(self) -> bool:
        """Whether another human can be seated, replacing a bot if necessary."""
        return len(self.user_ids) < self._player_counts[-1]

    @property
    def is_full(self) -> bool:
        return len(self) >= self._player_counts[-1]

    def find_seat(self, user_id: str) -> int | None:
        """Return the index of the seat held by `user_id`, or None."""
        return next(
            (seat for seat, room_seat in enumerate(self) if room_seat.user_id == user_id), None
        )

    def make_unique_name(self, name: str, excluded_seat: RoomSeat | None = None) -> str:
        """Return `name`, with a number appended if a seat other than `excluded_seat` already uses
        it.
        """
        used_names = {
            room_seat.player.name.casefold() for room_seat in self if room_seat is not excluded_seat
        }
        return make_available_name(name, lambda candidate: candidate.casefold() in used_names)

    def add_user(self, user_id: str, name: str) -> None:
        """Seat `user_id` ahead of the bots, dropping a bot if necessary.

        Raise `Illegal` if humans fill every seat.
        """
        if not self.can_seat_user:
            raise Illegal("Every seat is taken.")
        for room_seat in self:
            if room_seat.player.bot and room_seat.player.name.casefold() == name.casefold():
                # The bot was named after an animal.
                room_seat.player = create_bot_player(room_seat.player.bot)
        self._seats.insert(
            len(self.user_ids), RoomSeat(Player(self.make_unique_name(name)), user_id)
        )
        self._drop_excess_bots()

    def add_bot(self, kind: str = SUBSTITUTE_BOT_KIND) -> None:
        """Append a seat with a bot of `kind`. Raise `Illegal` if every seat is taken."""
        if self.is_full:
            raise Illegal("Every seat is taken.")
        self._seats.append(RoomSeat(create_bot_player(kind)))

    def remove_seat(self, room_seat: RoomSeat) -> None:
        self._seats = [other_seat for other_seat in self._seats if other_seat is not room_seat]

    def remove_users_except(self, user_ids: Collection[str]) -> None:
        """Remove every human's seat except those of `user_ids`, then any bots above the maximum
        player count.
        """
        self._seats = [
            room_seat for room_seat in self if room_seat.player.bot or room_seat.user_id in user_ids
        ]
        self._drop_excess_bots()

    def adjust_to_game(self, player_counts: range, bot_kinds: Collection[str]) -> None:
        """Switch to another game's `player_counts`, and give the substitute kind to bots not in
        `bot_kinds`.

        Excess seats remain until `remove_users_except` is called.
        """
        self._player_counts = player_counts
        for room_seat in self:
            if room_seat.player.bot and room_seat.player.bot not in bot_kinds:
                room_seat.player = Player(room_seat.player.name, SUBSTITUTE_BOT_KIND)

    def fill_with_bots(self) -> None:
        """Add bots until the game's minimum player count is reached."""
        while len(self) < self._player_counts[0]:
            self.add_bot()

    def _drop_excess_bots(self) -> None:
        """Remove bots, last first, until the seat count is within the game's maximum."""
        while len(self) > self._player_counts[-1]:
            self.remove_seat([room_seat for room_seat in self if room_seat.player.bot][-1])
