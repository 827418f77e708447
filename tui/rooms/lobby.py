"""The list of tables that a client sees in the lobby."""

from dataclasses import dataclass
from enum import StrEnum

from engine.profanity import mask_profanity
from engine.registry import GAMES
from engine.text import format_count
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.room_registry import RoomRegistry
from tui.rooms.roster import format_rules_summary

_MAX_LISTED_NAMES = 5


class TableStatus(StrEnum):
    YOURS = "your seat waits"
    OPEN = "seats free"
    PLAYING = "playing"
    FULL = "full"
    LOCKED = "locked"


@dataclass(frozen=True)
class ListedTable:
    code: str
    title: str
    players: str
    status: TableStatus
    rules: str = ""
    has_private_games: bool | None = None  # None while the table is not in memory

    @property
    def has_available_seat(self) -> bool:
        return self.status in (TableStatus.YOURS, TableStatus.OPEN)


def build_lobby_listing(client: ClientSession, rooms: RoomRegistry) -> list[ListedTable]:
    """Return the tables where `client` is seated or queued, then the occupied public ones, those
    with a free seat first.
    """
    user_id, own_tables = client.user.id, {}
    for table_row in (
        *rooms.accounts.list_seated_tables(user_id),
        *rooms.accounts.list_queued_tables_between_games(user_id),
        *rooms.accounts.list_claimed_tables(user_id),
    ):
        room = rooms.get(table_row.code)
        if room and (room.clients or (not room.game and user_id in room.host_claims.user_ids)):
            own_tables[table_row.code] = _build_listed_table(room, TableStatus.YOURS)
        else:
            names = mask_profanity(table_row.holder_names) or "between games"
            own_tables[table_row.code] = ListedTable(
                table_row.code, GAMES[table_row.game_id].title, names, TableStatus.YOURS
            )
    public_tables = [
        _build_listed_table(room, _get_table_status(room, client))
        for code, room in rooms.items()
        if room.clients and not room.setup.private and code not in own_tables
    ]
    return [
        *own_tables.values(),
        *sorted(public_tables, key=lambda table: not table.has_available_seat),
    ]


def _build_listed_table(room: Room, status: TableStatus) -> ListedTable:
    title, rules = room.setup.game.title, format_rules_summary(room.setup)
    return ListedTable(
        room.code, title, _format_occupants(room), status, rules, room.has_private_games
    )


def _get_table_status(room: Room, client: ClientSession) -> TableStatus:
    if not room.access_control.is_open_to(client.identity_keys):
        return TableStatus.LOCKED
    if room.game:
        return TableStatus.PLAYING
    return TableStatus.OPEN if room.has_free_seat else TableStatus.FULL


def _format_occupants(room: Room) -> str:
    """Return the players' names and the numbers of bots and spectators, as one line.

    A long list of names would not fit, so it is reduced to the first name and a count.
    """
    substituted_seats = room.game.table.state.substituted_seats if room.game else ()
    player_names = [
        mask_profanity(room_seat.player.name)
        for seat, room_seat in enumerate(room.seats)
        if room_seat.user_id and seat not in substituted_seats
    ]
    bot_count = len(room.seats) - len(player_names)
    spectator_count = sum(room.find_seat(client) is None for client in room.clients)
    if len(player_names) > _MAX_LISTED_NAMES:
        player_names = [f"{player_names[0]} + {len(player_names) - 1}"]
    counts = [format_count(bot_count, "bot")] * bool(bot_count) + [
        f"{spectator_count} watching"
    ] * bool(spectator_count)
    return ", ".join(player_names + counts) or "nobody yet"
