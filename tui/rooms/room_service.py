"""The entry point to a server's rooms: clients connect, disconnect, and create or join rooms."""

from copy import replace
from dataclasses import dataclass

from ai.dice.solver import Solver
from ai.game_loader import GameSpec
from ai.game_setup import GameSetup
from engine.clock import Clock, Timer
from engine.errors import Illegal
from tui.rate_limit import RateLimit
from tui.rooms.client_session import ClientSession
from tui.rooms.codes import CodeAttemptLimiter, normalize_code
from tui.rooms.lobby import ListedTable, build_lobby_listing
from tui.rooms.page_tokens import PageTokens
from tui.rooms.replay_store import ReplayStore
from tui.rooms.room import NO_NEW_GAME_MESSAGE, Room
from tui.rooms.room_registry import RoomRegistry
from tui.rooms.seats import RoomSeat, RoomSeats
from tui.rooms.timeouts import HostClaims
from tui.rooms.users import UserRegistry
from tui.rooms.write_retry import WriteRetryQueue
from tui.storage.accounts import PARTY_HOST_KEY, Accounts, User
from tui.storage.bans import BanRepository
from tui.storage.checkpoints import CheckpointCache
from tui.storage.games import Visibility
from tui.storage.pack_catalog import PackCatalog
from tui.storage.progress import prune_daily_rows

NEW_ROOM_RATE_LIMIT, NEW_ROOM_WINDOW_SECONDS = 20, 60  # per user

_LOBBY_UPDATE_INTERVAL_SECONDS = 0.5
_CLEANUP_INTERVAL_SECONDS = 3600  # minimum time between two cleanups of the accounts


@dataclass(eq=False)
class RoomService:
    """A server's users, rooms and stores, and the operations that move clients between the lobby
    and rooms.
    """

    clock: Clock
    accounts: Accounts
    replay_store: ReplayStore
    solver: Solver
    pack_catalog: PackCatalog
    max_rooms: int
    ssh_destination: str = ""  # the port and host, as `ssh` arguments
    web_url: str = ""  # empty if there is no web listener
    is_invitation_only: bool = False
    host_pack_catalog: PackCatalog | None = (
        None  # at a party: `pack_catalog` plus the host's personal packs
    )

    def __post_init__(self) -> None:
        self.write_retry_queue = WriteRetryQueue(
            self.clock, self.accounts.database, self.replay_store
        )
        self.bans = BanRepository(self.accounts.database)
        self.rooms = RoomRegistry(
            self.clock,
            self.accounts,
            self.replay_store,
            self.solver,
            lambda: self.host_pack_catalog or self.pack_catalog,
            self.write_retry_queue,
            self.max_rooms,
            self._schedule_lobby_update,
            self.is_party,
        )
        self.users = UserRegistry(
            self.accounts,
            lambda: (room_seat for room in self.rooms.values() for room_seat in room.seats),
        )
        self.checkpoints = CheckpointCache()
        self.code_attempts = CodeAttemptLimiter(self.clock)
        self.page_tokens = PageTokens(self.clock)
        self._new_room_limit = RateLimit(self.clock, NEW_ROOM_RATE_LIMIT, NEW_ROOM_WINDOW_SECONDS)
        self._lobby_timer: Timer | None = None
        self._clean_up_accounts()

    @property
    def is_party(self) -> bool:
        return self.host_pack_catalog is not None

    def get_pack_catalog(self, user: User) -> PackCatalog:
        """Return the packs that `user` may choose. Only a party's host has personal ones."""
        return (
            self.host_pack_catalog
            if self.host_pack_catalog and user.key_fingerprint == PARTY_HOST_KEY
            else self.pack_catalog
        )

    def close(self) -> None:
        """Evict every room, flush pending writes, and close the replay store and the accounts."""
        for room in list(self.rooms.values()):
            self.rooms.evict_room(room)
        self.rooms.timeouts.synchronize_clock(self.is_party)
        self.rooms.timeouts.close()
        if self._lobby_timer:
            self._lobby_timer.cancel()
        self.write_retry_queue.close()
        self.replay_store.close()
        self.accounts.close()

    def block_new_games(self) -> None:
        """Prevent any new game from starting, ahead of a shutdown. Games in progress continue."""
        self.rooms.is_stopping = True
        for room in list(self.rooms.values()):
            room.reconcile_state()

    def broadcast_message(self, text: str) -> None:
        """Post `text` in every room's chat, and as a notification to every client."""
        for room in self.rooms.values():
            room.chat.add_announcement(text)
        for client in self.users.clients.values():
            client.notification = text
            client.notify_changed()

    def format_reconnect_hint(self, client: ClientSession, is_ssh: bool = True) -> str:
        """Return instructions for `client` to get back to their seat or queue position, or after a
        shutdown to their room.

        The result is empty if there is nothing to return to.
        """
        user, room = client.user, self.find_client_room(client)
        has_seat = bool(self.accounts.list_seated_tables(user.id))
        if has_seat or (
            (user.key_fingerprint or user.has_played) and self.accounts.list_queued_tables(user.id)
        ):
            status_text = (
                "may be lost"
                if self.rooms.is_stopping and self.write_retry_queue.unsaved_summary
                else "is kept"
            )
            summary = f"Your {'seat' if has_seat else 'place'} {status_text}."
            if user.guest_code:
                return f"{summary} Come back with: {self.format_join_command(user.guest_code)}"
            return f"{summary} Connect again to go back to it."
        if not (is_ssh and self.rooms.is_stopping and room and (room.game or room.should_persist)):
            return ""
        subcommand = (
            "screen"
            if client.is_shared_screen
            else "join"
            if room.is_seated_or_queued(client)
            else "watch"
        )
        return f"Come back with: ssh -t {self.ssh_destination} {subcommand} {room.code}"

    def format_join_command(self, code: str) -> str:
        """Return the `ssh` command that joins with a room code or guest code."""
        return f"ssh -t {self.ssh_destination} join {code}"

    def format_join_url(self, code: str) -> str:
        """Return the URL that joins with `code`, or "" if there is no web listener."""
        return self.web_url and f"{self.web_url}/join/{code}"

    def format_screen_command(self, code: str) -> str:
        """Return the `ssh` command that shows the room with `code` on a shared screen."""
        return f"ssh -t {self.ssh_destination} screen {code}"

    def format_screen_url(self, code: str) -> str:
        """Return the URL that shows the room with `code` on a shared screen, or "" if there is no
        web listener.
        """
        return self.web_url and f"{self.web_url}/screen/{code}"

    def find_client_room(self, client: ClientSession) -> Room | None:
        """Return the room that `client` is in, or None if they are in the lobby."""
        return self.rooms.get(client.room_code)

    def register_client(self, client: ClientSession) -> None:
        """Add `client` to the connected clients and save their user.

        An earlier connection of that user is disconnected.
        """
        if (
            previous_client := self.users.clients.get(client.user.id)
        ) and previous_client is not client:
            self.unregister_client(previous_client)
            client.muted_user_ids, client.mutes_everyone = (
                previous_client.muted_user_ids,
                previous_client.mutes_everyone,
            )
            previous_client.request_disconnect("You have connected from somewhere else.")
        self.users.clients[client.user.id] = client
        client.connected_at = self.clock.time()
        if self.rooms.is_stopping and not client.notification:
            client.notification = NO_NEW_GAME_MESSAGE
        self.accounts.save_user(client.user)
        if self.clock.time() > self._last_cleanup_time + _CLEANUP_INTERVAL_SECONDS:
            self._clean_up_accounts()
        self._schedule_lobby_update()

    def unregister_client(self, client: ClientSession) -> None:
        """Remove `client` from their room, as after a lost connection, and from the connected
        clients.
        """
        if room := self.find_client_room(client):
            room.remove_client(client, is_deliberate=False)
        if self.users.clients.get(client.user.id) is client:
            self.users.remove_client(client)
            self._schedule_lobby_update()

    def move_to_lobby(self, client: ClientSession) -> None:
        """Make `client` leave their room deliberately, and evict the room if it has no clients and
        no game.
        """
        if room := self.find_client_room(client):
            room.remove_client(client, is_deliberate=True)
            self.rooms.evict_if_unused(room)

    def revoke_host_claims(self, client: ClientSession) -> None:
        """Revoke the host claims of `client`, and evict each room that is then unused."""
        for table_row in self.accounts.list_claimed_tables(client.user.id):
            HostClaims(self.rooms.timeouts, table_row.code).revoke_claim(client.user.id)
            if room := self.rooms.get(table_row.code):
                self.rooms.evict_if_unused(room)

    def list_lobby_tables(self, client: ClientSession) -> list[ListedTable]:
        """Return the tables to show in the lobby of `client`: their own, then the public ones."""
        return build_lobby_listing(client, self.rooms)

    def join_listed_table(self, client: ClientSession, code: str, wants_seat: bool) -> None:
        """Move `client` to the table with `code`.

        Raise `Illegal` if it is not in their lobby listing.

        The listing is checked again because the code may now belong to a private table.
        """
        is_listed = any(table.code == code for table in self.list_lobby_tables(client))
        if not is_listed or not (room := self.rooms.find_or_load_room(code)):
            raise Illegal("That table has closed.")
        self._move_to_room(client, room, wants_seat)

    def release_seat(self, client: ClientSession, code: str) -> None:
        """Release the seat or queue position of `client` in the room with `code`.

        Raise `Illegal` if they have none.
        """
        if not (self.is_room_member(client, code) or self._is_queued(client, code)):
            raise Illegal("You have no seat at that table.")
        if room := self.rooms.find_or_load_room(code):
            room.release_seat(client)
            self.rooms.evict_if_unused(room)

    def is_room_member(self, client: ClientSession, code: str) -> bool:
        """Return whether `client` holds a seat in the room with `code`, or is present, seated or
        queued while it is occupied.
        """
        room = self.rooms.get(code)
        if client.user.id in HostClaims(self.rooms.timeouts, code).user_ids:
            return True
        if (
            room
            and room.clients
            and (room.find_client(client.user.id) or room.is_seated_or_queued(client))
        ):
            return True
        return client.user.id in self.accounts.get_seat_holder_ids(code)

    def return_to_room(self, client: ClientSession) -> None:
        """Move `client` to the room of their previous connection, or else to their latest game or
        queue, if any.
        """
        previous_client = self.users.clients.get(client.user.id)
        if previous_client and (room := self.find_client_room(previous_client)):
            self._move_to_room(client, room, room.is_seated_or_queued(previous_client))
            return
        user_id = client.user.id
        for table_row in (
            self.accounts.list_seated_tables(user_id) or self.accounts.list_queued_tables(user_id)
        )[:1]:
            try:
                self.join_by_code(client, table_row.code, wants_seat=True)
            except Illegal as error:
                client.notification = str(error)

    def join_by_code(self, client: ClientSession, code_text: str, wants_seat: bool) -> None:
        """Move `client` to the room with this code, or for a guest code switch them to that guest's
        account.

        Raise `Illegal` if the code is unknown, access is denied, or too many wrong codes were
        tried.
        """
        code = normalize_code(code_text)
        if not (self.is_room_member(client, code) or self._is_queued(client, code)):
            self.code_attempts.check_allowed(client.address)
        if room := self.rooms.find_or_load_room(code):
            self._move_to_room(client, room, wants_seat)
        elif user := self.users.resolve_guest_code(code):
            self.bans.check_not_banned(None, client.address, user.id)
            self.unregister_client(client)
            client.user, client.notification, client.knows_seat_code = user, "", True
            self.return_to_room(client)
            self.register_client(client)
        else:
            raise self.code_attempts.record_failure(
                client.address, f"There is no table with the code {code}."
            )

    def create_shared_screen(
        self, code_text: str, key_fingerprint: str | None, login_name: str, address: str
    ) -> ClientSession:
        """Add a shared screen to the room with this code, and return its client.

        The screen gets a new anonymous user, so that it does not replace the connection of whoever
        opens it.
        """
        code, owner = (
            normalize_code(code_text),
            self.accounts.find_user(key_fingerprint) if key_fingerprint else None,
        )
        self.code_attempts.check_allowed(address)
        if not (room := self.rooms.find_or_load_room(code)):
            raise self.code_attempts.record_failure(
                address, f"There is no table with the code {code}."
            )
        client = ClientSession(User("Screen"), address, login_name)
        room.access_control.check_access(
            client.identity_keys | ({owner.id} if owner else set()), "A shared screen"
        )
        room.add_shared_screen(client)
        return client

    def create_hosted_room(
        self,
        client: ClientSession,
        setup: GameSetup,
        code: str | None = None,
        bot_kinds: tuple[str, ...] = (),
        auto_start_count: int | None = None,
    ) -> Room:
        """Create a room with `client` seated as its host, to wait for other players.

        If `auto_start_count` is given, the game starts as soon as that many humans are seated.
        """
        room = self._create_room(client, setup, code)
        room.state.is_hosted, room.state.auto_start_count = True, auto_start_count
        for kind in bot_kinds:
            room.seats.add_bot(kind)
        self._move_to_room(client, room, wants_seat=True)
        return room

    def start_solo_game(self, client: ClientSession, game_spec: GameSpec) -> Room:
        """Create a room and start `game_spec` in it immediately, with `client` as the only
        human. A branch of a game that is not public gets a private room.
        """
        parent_id = game_spec.header.table.branched_from if game_spec.header.table else ""
        if self.replay_store.games.find_visibility(parent_id) not in (None, Visibility.PUBLIC):
            game_spec = replace(game_spec, setup=replace(game_spec.setup, private=True))
        room = self._create_room(client, game_spec.setup, None)
        self._move_to_room(client, room, wants_seat=True)
        room_seats = (
            RoomSeat(player, None if player.bot else client.user.id)
            for player in game_spec.header.players
        )
        room.seats = RoomSeats(game_spec.setup.game.player_counts, room_seats)
        room.launch_game(game_spec)
        return room

    def _move_to_room(self, client: ClientSession, room: Room, wants_seat: bool) -> None:
        """Move `client` out of their current room and into `room`, unless they are already
        there.
        """
        if room is not self.find_client_room(client):
            self.move_to_lobby(client)
            room.add_client(client, wants_seat)
            self.revoke_host_claims(client)

    def _is_queued(self, client: ClientSession, code: str) -> bool:
        """Return whether `client` is in the stored seat queue of the room with `code`."""
        return any(
            table_row.code == code for table_row in self.accounts.list_queued_tables(client.user.id)
        )

    def _create_room(self, client: ClientSession, setup: GameSetup, code: str | None) -> Room:
        """Open a room for `client`, with a generated code if `code` is None.

        Raise `Illegal` if the code is in use or a limit is reached.
        """
        if self._new_room_limit.is_exhausted(client.user.id):
            raise Illegal("That is a lot of new tables. Please wait a minute.")
        if code is not None:
            self.code_attempts.check_allowed(client.address)
            if self.rooms.is_code_in_use(code):
                advice = f"Choose another, or sit down there with: join {code}"
                raise self.code_attempts.record_failure(
                    client.address, f"The code {code} is in use. {advice}"
                )
        room = self.rooms.open_room(setup, code, client.user.id)
        self._new_room_limit.record_use(client.user.id)
        return room

    def _clean_up_accounts(self) -> None:
        """Delete expired, orphaned and excess rows from the accounts database."""
        self._last_cleanup_time = self.clock.time()
        self.rooms.timeouts.synchronize_clock(self.is_party)
        self.rooms.timeouts.run_due_timeouts()
        self.accounts.delete_expired_rows()
        self.replay_store.games.delete_orphaned_rows()
        prune_daily_rows(self.accounts)

    def _schedule_lobby_update(self) -> None:
        if self._lobby_timer is None and self.users.clients:
            self._lobby_timer = self.clock.call_later(
                _LOBBY_UPDATE_INTERVAL_SECONDS, self._notify_lobby_clients
            )

    def _notify_lobby_clients(self) -> None:
        self._lobby_timer = None
        for client in self.users.clients.values():
            if not client.room_code:
                client.notify_changed()
