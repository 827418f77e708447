"""The rooms in memory, by code: creating, evicting and reloading them.

A room is fully stored in the accounts and in its unfinished game's replay. Eviction therefore loses
only its chat, and a restart is equivalent to evicting every room.
"""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import override

import msgspec

from ai.dice.solver import Solver
from ai.game_loader import GameSpec, load_game_spec
from ai.game_setup import GameSetup, WordsSetup
from engine.clock import Clock, Timer
from engine.errors import FileError, Illegal
from engine.events import Event, LogEntry, TableInfo
from engine.table import AnyTable
from engine.text import join_names
from engine.words.table import WordsTable
from replays.codec import decode_header, encode_entry
from replays.locks import is_being_played
from replays.recorder import ReplayRecorder, build_replay_file_name
from replays.saved_game import open_saved_game
from tui.rooms.base_room import RoomGame
from tui.rooms.codes import generate_room_code
from tui.rooms.replay_store import ReplayStore
from tui.rooms.room import NO_NEW_GAME_MESSAGE, Room
from tui.rooms.timeouts import TimeoutScheduler
from tui.rooms.write_retry import WriteRetryQueue
from tui.storage.accounts import PARTY_HOST_KEY, Accounts, RoomStateRow, TableRow
from tui.storage.games import Visibility
from tui.storage.pack_catalog import PackCatalog
from tui.storage.pack_snapshots import load_packs_for_replay, save_pack_snapshots
from tui.storage.room_state import RoomState
from tui.storage.timeouts import Timeout, TimeoutKind, TimeoutRepository

EVICTION_DELAY_SECONDS = 10 * 60

_INPUT_SAVE_DELAY_SECONDS = 1  # so that a typed pitch is not written on every key press

log = logging.getLogger("stinker")


@dataclass(eq=False)
class RoomRegistry(Mapping[str, Room]):
    """The rooms in memory, keyed by code. It is also their `RoomBackend`."""

    clock: Clock
    accounts: Accounts
    replay_store: ReplayStore
    solver: Solver
    get_pack_catalog: Callable[[], PackCatalog]
    write_retry_queue: WriteRetryQueue
    max_rooms: int
    on_change: Callable[[], object]
    is_party: bool = False  # so every replay is private
    is_stopping: bool = False  # if set, no new game starts

    def __post_init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        # For the rooms with no clients, oldest first.
        self._eviction_timers: dict[Room, Timer] = {}
        # Each room's state as last saved to the accounts.
        self._saved_snapshots: dict[Room, object] = {}
        # For the rooms whose game has unlogged input that is not yet saved.
        self._save_timers: dict[Room, Timer] = {}
        self.timeouts = TimeoutScheduler(
            self.clock, TimeoutRepository(self.accounts.database), self._handle_timeout
        )

    @override
    def __getitem__(self, code: str) -> Room:
        return self._rooms[code]

    @override
    def __iter__(self) -> Iterator[str]:
        return iter(self._rooms)

    @override
    def __len__(self) -> int:
        return len(self._rooms)

    def is_code_in_use(self, code: str) -> bool:
        """Return whether the room with `code` has clients or an unfinished game."""
        has_clients = code in self and bool(self[code].clients)
        return has_clients or self.accounts.find_table_row(code) is not None

    def open_room(self, setup: GameSetup, code: str | None, host_id: str) -> Room:
        """Create a room under `code`, which must not be in use, or under a generated code if it is
        None.

        The state stored under that code is reused if its host is `host_id`, and otherwise deleted.
        """
        if self.is_stopping:
            raise Illegal(NO_NEW_GAME_MESSAGE)
        while code is None:
            candidate_code = generate_room_code()
            is_taken = (
                candidate_code in self
                or self.is_code_in_use(candidate_code)
                or self.accounts.find_room_state_row(candidate_code)
            )
            code = None if is_taken else candidate_code
        if code in self:
            self.evict_room(self[code])
        self._ensure_capacity()
        state_row = self.accounts.find_room_state_row(code)
        if not state_row or state_row.room_state.host != host_id:
            self.accounts.delete_table(code)
        return self._create_room(code, setup)

    def find_or_load_room(self, code: str) -> Room | None:
        """Return the room with `code`, reloading it if it was evicted, or None if it does not
        exist.
        """
        if code in self:
            return self[code]
        if table_row := self.accounts.find_table_row(code):
            return self._load_room(table_row)
        state_row = self.accounts.find_room_state_row(code)
        return self._load_room_between_games(code, state_row) if state_row else None

    def evict_room(self, room: Room) -> None:
        """Close `room` and remove it from memory.

        Its stored state and replay remain, so it can be reloaded.
        """
        if self.get(room.code) is not room:
            return
        self._flush_unlogged_input(room)
        del self._rooms[room.code]
        self._saved_snapshots.pop(room, None)
        if timer := self._eviction_timers.pop(room, None):
            timer.cancel()
        room.close()
        if room.game:
            self.write_retry_queue.close_recorder(room.game.recorder)
        self.on_change()

    def evict_if_unused(self, room: Room) -> None:
        """Evict `room` if it has no clients, game or host claim.

        It is also deleted if it has no lasting state and nobody is in its queue.
        """
        if not (room.clients or room.game or room.host_claims.user_ids):
            self.evict_room(room)
            if not (room.has_lasting_state or room.state.queue):
                self.timeouts.cancel_timeout(Timeout(room.code, TimeoutKind.EMPTY_TABLE))
                self.accounts.delete_table(room.code)

    @contextmanager
    def release_replay_file(self, path: Path) -> Iterator[None]:
        """Stop any game that is recording to `path` for the duration of the `with` block, then
        resume it from the file.
        """
        room = next(
            (
                candidate
                for candidate in self.values()
                if candidate.game and candidate.game.recorder.path == path
            ),
            None,
        )
        if not (room and (game := room.game)):
            yield
            return
        if not game.recorder.is_saved:
            raise FileError("it cannot be written")
        self._flush_unlogged_input(room)
        game.stop()
        self.write_retry_queue.close_recorder(game.recorder)
        try:
            yield
        finally:
            try:
                game_spec, table, recorder = self._resume_replay(room.code, path)
            except FileError:
                for user_id in room.seats.user_ids:
                    room.release_user_seat(user_id)
                room.reconcile_state()
                raise
            room.setup = game_spec.setup
            room.attach_game(table, recorder, set(room.seats.user_ids))

    def create_table(self, room: Room, game_spec: GameSpec) -> tuple[AnyTable, ReplayRecorder]:
        """Create the table for a new game in `room`, and the recorder that writes its replay."""
        if self.is_party:
            info = replace(game_spec.header.table or TableInfo(), private=True)
            game_spec = replace(game_spec, header=replace(game_spec.header, table=info))
        save_pack_snapshots(game_spec.setup, log.error)
        table = self._build_table(room.code, game_spec)
        self.replay_store.games.add_game(table.header)
        path = self.replay_store.catalog.directory / build_replay_file_name(game_spec.header)
        recorder = ReplayRecorder(path, partial(self._handle_recording_error, room.code))
        self.write_retry_queue.register_recorder(recorder)
        table.add_recorder(recorder)
        names = ", ".join(player.name for player in game_spec.header.players)
        log.info("Game %s of %s begins: %s", game_spec.header.id, game_spec.header.game, names)
        return table, recorder

    def finish_game(self, room: Room, game: RoomGame) -> None:
        """Close the replay of a game that has ended or been abandoned, and log its outcome."""
        self.replay_store.record_results(game.recorder.path, game.table)
        self.write_retry_queue.close_recorder(game.recorder)
        header, state = game.table.header, game.table.state
        winners = join_names([state.name(seat) for seat in state.winners])
        outcome = f"won by {winners}" if winners else "given up"
        log.info("Game %s of %s ends: %s", header.id, header.game, outcome)

    def append_event(self, path: Path, event: Event) -> None:
        """Append a table event to the closed replay at `path`.

        Raise `Illegal` if it is still being written.
        """
        if any(recorder.path == path for recorder in self.write_retry_queue.recorders):
            raise Illegal("The server cannot write that game's replay just now. Try again later.")
        self.replay_store.append_event(path, event)

    def handle_room_change(self, room: Room) -> None:
        """Save the state and spectators of `room`, and schedule its eviction if it has no
        clients.
        """
        if self.get(room.code) is not room:
            return
        self._save_room(room)
        self.record_spectators(room, is_chat_recorded=False)
        # A shutdown disconnects every host, and may last longer than the timeout.
        if room.should_persist and not (
            room.clients or room.game or room.has_lasting_state or self.is_stopping
        ):
            self.timeouts.start_timeout(Timeout(room.code, TimeoutKind.EMPTY_TABLE))
        if room.clients and room in self._eviction_timers:
            self._eviction_timers.pop(room).cancel()
        elif not room.clients and room not in self._eviction_timers:
            self._schedule_eviction(room)
        self.on_change()

    def decode_game_spec(self, encoded_header: bytes) -> GameSpec | None:
        """Return a new game with the options in the replay header line `encoded_header`, or None if
        it is invalid.
        """
        try:
            _, header = decode_header(encoded_header)
        except FileError:
            return None
        return load_game_spec(
            [LogEntry(0, 0, header)], load_packs_for_replay(header, self.get_pack_catalog())
        )

    def _schedule_eviction(self, room: Room) -> None:
        """Evict `room` after `EVICTION_DELAY_SECONDS`, postponing that while its replay has
        unwritten data.
        """

        def evict_or_postpone() -> None:
            (self._schedule_eviction if _has_pending_writes(room) else self.evict_room)(room)

        self._eviction_timers[room] = self.clock.call_later(
            EVICTION_DELAY_SECONDS, evict_or_postpone
        )

    def _ensure_capacity(self) -> None:
        """If `max_rooms` is reached, evict the room that has been empty longest.

        Raise `Illegal` if none can be evicted.
        """
        if len(self) >= self.max_rooms:
            evictable_room = next(
                (room for room in self._eviction_timers if not _has_pending_writes(room)), None
            )
            if evictable_room is None:
                raise Illegal("Every table is in use. Please join one, or try again later.")
            self.evict_room(evictable_room)

    def _save_room(self, room: Room) -> None:
        """Write the state of `room` to the accounts if it has changed, or delete it if the room
        need not persist.
        """
        if not (room.game or room.should_persist):
            if self._saved_snapshots.get(room) != ():
                self._saved_snapshots[room] = ()
                self.accounts.delete_table(room.code)
            return
        holder_names = {
            room_seat.user_id: room_seat.player.name
            for room_seat in room.seats
            if room_seat.user_id and room.game
        }
        present_users = [client.user for client in room.clients if client.user.id in holder_names]
        table = room.game.table if room.game else None
        room.state.unlogged_input = (
            table.export_unlogged_input() if isinstance(table, WordsTable) else None
        )
        encoded_state, bot_kinds = msgspec.json.encode(room.state), room.seats.bot_kinds
        snapshot = (
            room.game,
            room.setup,
            bot_kinds,
            holder_names,
            present_users,
            encoded_state,
            len(room.access_control.banned_keys),
        )
        if self._saved_snapshots.get(room) == snapshot:
            return
        self._saved_snapshots[room] = snapshot
        for user in present_users:
            if not user.has_played:
                user.has_played = True
                self.accounts.save_user(user)
        replay_file_name = room.game.recorder.path.name if room.game else ""
        needs_options = not room.game or self.is_party  # see `_is_listed_party_table`
        encoded_header = (
            encode_entry(LogEntry(0, 0, room.setup.create_header())) if needs_options else b""
        )
        present_user_ids = [user.id for user in present_users]
        self.accounts.save_table(
            room.code, room.setup.game.id, replay_file_name, holder_names, present_user_ids
        )
        self.accounts.save_room_state(
            room.code, RoomStateRow(room.state, encoded_header, bot_kinds)
        )
        self.accounts.save_banned_keys(room.code, room.access_control.banned_keys)

    def record_spectators(self, room: Room, *, is_chat_recorded: bool) -> None:
        """Store who watches the game in `room`, which gives them its replay with its chat.

        Spectators of a public game are stored only when a line of chat has just been recorded.
        """
        if not (game := room.game):
            return
        new = [
            client.user
            for client in (room.clients if room.has_private_games or is_chat_recorded else ())
            if client.user.id not in game.spectator_ids and room.find_seat(client) is None
        ]
        removed = game.spectator_ids & room.access_control.banned_keys
        if new or removed:
            game.spectator_ids.update(user.id for user in new)
            game.spectator_ids.difference_update(removed)
            for user in new:
                if not user.has_played:
                    user.has_played = True  # so that the account is retained as long as a player's
                    self.accounts.save_user(user)
            self.replay_store.games.update_spectators(
                game.table.header.id, [user.id for user in new], removed
            )

    def _create_room(self, code: str, setup: GameSetup) -> Room:
        """Create and register a room, with any state, bans and cards that are stored under
        `code`.
        """
        state_row = self.accounts.find_room_state_row(code)
        room = self._rooms[code] = Room(
            code, setup, self, state_row.room_state if state_row else RoomState()
        )
        room.access_control.banned_keys = self.accounts.get_banned_keys(code)
        room.cards.load_cards()
        return room

    def _load_room_between_games(self, code: str, state_row: RoomStateRow) -> Room | None:
        """Recreate an evicted room that has no game in progress.

        If its options are unreadable, delete it and return None.
        """
        if not (game_spec := self.decode_game_spec(state_row.encoded_header)):
            self.accounts.delete_table(code)
            return None
        self._ensure_capacity()
        is_private = game_spec.setup.private or self._is_from_earlier_party(state_row.room_state)
        room = self._create_room(code, replace(game_spec.setup, private=is_private))
        for kind in state_row.bot_kinds:
            room.seats.add_bot(kind)
        for warning in game_spec.warnings:
            room.chat.add_announcement(warning)
        room.reconcile_state()
        return room

    def _load_room(self, table_row: TableRow) -> Room:
        """Recreate an evicted room and resume its unfinished game.

        Raise `Illegal` if the replay cannot be opened.
        """
        self._ensure_capacity()
        path = self.replay_store.catalog.directory / table_row.replay_file_name
        try:
            game_spec, table, recorder = self._resume_replay(table_row.code, path)
        except FileError as error:
            if not is_being_played(path) and not _is_transient_error(error):
                self.accounts.delete_table(table_row.code)
            raise Illegal("That game cannot be continued.") from error
        room = self._create_room(table_row.code, game_spec.setup)
        room.attach_game(table, recorder, self.accounts.get_seat_holder_ids(table_row.code))
        for warning in game_spec.warnings:
            room.chat.add_announcement(warning)
        return room

    def _resume_replay(self, code: str, path: Path) -> tuple[GameSpec, AnyTable, ReplayRecorder]:
        """Restore the game saved at `path`, and continue recording to that file.

        Raise `FileError` if it cannot be opened.
        """
        try:
            saved_game = open_saved_game(path, partial(self._handle_recording_error, code))
        except FileError as error:
            log.warning("%s cannot be continued: %s", path.name, error)
            raise
        game_spec = load_game_spec(
            saved_game.replay.entries,
            load_packs_for_replay(saved_game.replay.header, self.get_pack_catalog()),
        )
        if (state_row := self.accounts.find_room_state_row(code)) and isinstance(
            game_spec.setup, WordsSetup
        ):
            # The replay does not store `cards_played`.
            recently_seen = (*state_row.room_state.cards_played, *game_spec.setup.recently_seen)
            game_spec = replace(
                game_spec, setup=replace(game_spec.setup, recently_seen=recently_seen)
            )
        game_id = game_spec.header.id
        is_listed = self.replay_store.games.find_visibility(game_id) is Visibility.PUBLIC or bool(
            state_row and self._is_listed_party_table(state_row, game_id)
        )
        game_spec = replace(game_spec, setup=replace(game_spec.setup, private=not is_listed))
        table = self._build_table(code, game_spec)
        if table.state.is_paused:
            table.pause_game()  # otherwise starting its clock lifts a restored pause
        if isinstance(table, WordsTable) and state_row and state_row.room_state.unlogged_input:
            table.restore_unlogged_input(state_row.room_state.unlogged_input)
        self.write_retry_queue.register_recorder(saved_game.recorder)
        table.add_recorder(saved_game.recorder, skip_existing=True)
        return game_spec, table, saved_game.recorder

    def _is_from_earlier_party(self, room_state: RoomState) -> bool:
        """Return whether this server is not a party, and `room_state` includes a party's host."""
        host = None if self.is_party else self.accounts.find_user(PARTY_HOST_KEY)
        return host is not None and host.id in (
            room_state.host,
            *room_state.queue,
            *room_state.scores,
        )

    def _is_listed_party_table(self, state_row: RoomStateRow, game_id: str) -> bool:
        """Return whether this server is a party, and the game of `state_row` is listed.

        A party's replay is always private, so only `state_row.encoded_header` can say that it is
        listed.
        """
        if not self.is_party or self.replay_store.games.is_game_hidden(game_id):
            return False
        try:
            _, header = decode_header(state_row.encoded_header)
        except FileError:
            return False
        return not (header.table and header.table.private)

    def _build_table(self, code: str, game_spec: GameSpec) -> AnyTable:
        """Create the table for `game_spec` in the room with `code`.

        A public game is made family-friendly, even if it did not start that way.
        """
        if not game_spec.setup.private:
            info = replace(game_spec.header.table or TableInfo(), family=True)
            header = replace(game_spec.header, table=info)
            game_spec = replace(
                game_spec, setup=replace(game_spec.setup, family=True), header=header
            )
        table = game_spec.create_table(self.clock, self.solver, log.warning)
        if isinstance(table, WordsTable):
            table.on_unlogged_input = partial(self._schedule_save, code)
        return table

    def _schedule_save(self, code: str) -> None:
        if (room := self.get(code)) and room not in self._save_timers:
            self._save_timers[room] = self.clock.call_later(
                _INPUT_SAVE_DELAY_SECONDS, partial(self._flush_unlogged_input, room)
            )

    def _flush_unlogged_input(self, room: Room) -> None:
        """Save `room` now, if a save is scheduled."""
        if timer := self._save_timers.pop(room, None):
            timer.cancel()
            self._save_room(room)

    def _handle_timeout(self, timeout: Timeout) -> None:
        """Apply a timeout whose deadline has passed. Its room need not be in memory."""
        match timeout.kind:
            case TimeoutKind.HOST_CLAIM:
                pass  # the claim was the timeout's row
            case TimeoutKind.EMPTY_TABLE:
                if room := self.get(timeout.room_code):
                    self.evict_room(room)
                self.accounts.delete_table(timeout.room_code)
        self.on_change()

    def _handle_recording_error(self, code: str, error: OSError) -> None:
        """Log a failed replay write, schedule a retry, and notify the clients in the room with
        `code`.
        """
        log.error("A replay cannot be saved: %s", error)
        self.write_retry_queue.schedule_retry()
        for client in self[code].clients if code in self else ():
            client.notification = "The server cannot save this game, but it goes on."
            client.notify_changed()


def _has_pending_writes(room: Room) -> bool:
    """Return whether the room's game has unwritten replay data.

    Such a room is not evicted, as its file is incomplete.
    """
    return bool(room.game and room.game.recorder.pending_bytes)


def _is_transient_error(error: FileError) -> bool:
    """Return whether `error` was caused by an OS error other than a missing file, such as a full
    disk or too many open files.
    """
    return isinstance(error.__cause__, OSError) and not isinstance(
        error.__cause__, FileNotFoundError
    )
