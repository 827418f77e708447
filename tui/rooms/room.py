"""A room: one table on a server and its members, across any number of games.

This module has the commands available to every member. The host's are in `host_commands.py`.
"""

from pathlib import Path
from typing import Protocol, override

from ai.game_loader import GameSpec
from ai.game_setup import DiceSetup, GameSetup
from engine.clock import Clock
from engine.dice.animals import Animal
from engine.errors import Illegal
from engine.events import Chat, Event, Player
from engine.table import AnyTable
from replays.recorder import ReplayRecorder
from replays.redaction import Recipient
from tui.controllers.chat import ChatDraft
from tui.controllers.instructions import OPEN_TABLE_MENU, SHOW_SEAT_CODE, format_instruction
from tui.controllers.kids import apply_preferred_animals, assign_preferred_animals
from tui.rooms.base_room import RoomGame
from tui.rooms.chat import ReplayChatReference
from tui.rooms.client_session import ClientSession
from tui.rooms.membership import RoomMembership
from tui.rooms.presence import THINKING_TIMEOUT_SECONDS
from tui.rooms.replay_store import ReplayStore
from tui.rooms.room_cards import RoomCards
from tui.rooms.seats import RoomSeat, RoomSeats
from tui.rooms.timeouts import HostClaims, RematchCountdown, TimeoutScheduler
from tui.storage.accounts import Accounts
from tui.storage.room_state import RoomState
from tui.storage.timeouts import Timeout, TimeoutKind

NO_NEW_GAME_MESSAGE = "The server is about to stop, so no new game can start."
SEAT_CODE_HINT = format_instruction(t"seat code: {OPEN_TABLE_MENU}, then {SHOW_SEAT_CODE}")
MAX_SHARED_SCREENS = 10

_MAX_QUEUE_LENGTH = 100  # above this, a disconnected user loses their queue position


class RoomBackend(Protocol):
    """The part of `RoomRegistry` that a room uses, for its replay files and the accounts."""

    clock: Clock
    accounts: Accounts
    replay_store: ReplayStore
    timeouts: TimeoutScheduler
    is_stopping: bool
    is_party: bool

    def create_table(self, room: Room, game_spec: GameSpec) -> tuple[AnyTable, ReplayRecorder]:
        """Create the table for a new game in `room`, and the recorder that writes its replay."""
        ...

    def finish_game(self, room: Room, game: RoomGame) -> None:
        """Close the replay of a game that has ended or been abandoned, and log its outcome."""
        ...

    def append_event(self, path: Path, event: Event) -> None:
        """Append a table event to the closed replay at `path`.

        Raise `Illegal` if it is still being written.
        """
        ...

    def handle_room_change(self, room: Room) -> None:
        """Save the state and spectators of `room`, and schedule its eviction if it has no
        clients.
        """
        ...

    def record_spectators(self, room: Room, *, is_chat_recorded: bool) -> None: ...

    def decode_game_spec(self, encoded_header: bytes) -> GameSpec | None:
        """Return a new game with the options in the replay header line `encoded_header`, or None if
        it is invalid.
        """
        ...


class Room(RoomMembership):
    """A table and its members.

    A member's command takes the issuing client, and raises `Illegal` if it is not permitted.
    """

    def __init__(self, code: str, setup: GameSetup, backend: RoomBackend, state: RoomState) -> None:
        super().__init__(setup, backend.clock, state)
        self.code, self.backend = code, backend
        self.host_claims = HostClaims(backend.timeouts, code)
        self.rematch = RematchCountdown(backend.clock, self.reconcile_state)
        self.cards = RoomCards(self, backend.clock, backend.accounts)

    def find_last_setup(self, game_id: str) -> GameSetup | None:
        """Return the options that this room last used for the game type `game_id`, or None if it
        has none.
        """
        if game_id == self.setup.game.id:
            return self.setup
        encoded_header = self.state.options.get(game_id)
        game_spec = self.backend.decode_game_spec(encoded_header) if encoded_header else None
        return game_spec.setup if game_spec else None

    @property
    def has_private_games(self) -> bool:
        """Whether its replays are private. At a party they are, even if the table is listed."""
        return self.setup.private or self.backend.is_party

    @property
    def has_free_seat(self) -> bool:
        return not self.game and self.seats.can_seat_user

    @property
    def animals(self) -> tuple[Animal, ...]:
        """The animal of each seat in a kids' room between games. Empty otherwise."""
        if self.game or not (isinstance(self.setup, DiceSetup) and self.setup.kids):
            return ()
        settings = {
            seat: client.user.settings for seat, client in self._get_seated_clients().items()
        }
        return assign_preferred_animals(settings, len(self.seats))

    @property
    def is_closing(self) -> bool:
        """Whether the server is stopping and this room has no game in progress."""
        return self.backend.is_stopping and not self.game

    @property
    def is_host_choosing_game(self) -> bool:
        """Whether the host is using the next game's set-up form, so that no game may start."""
        if not (self.host and self.host.is_choosing_game and self.host in self.clients):
            return False
        return self.backend.clock.time() - self.host.last_key_time < THINKING_TIMEOUT_SECONDS

    @property
    def should_persist(self) -> bool:
        """Whether the room is stored between games, so that it survives a restart."""
        return self.state.is_hosted or self.has_lasting_state

    @property
    def has_lasting_state(self) -> bool:
        """Whether the room stays stored while it is empty, rather than time out."""
        return self.state.has_had_multiple_clients or self.state.is_locked or bool(self.cards)

    def add_client(self, client: ClientSession, wants_seat: bool) -> None:
        """Add `client` to the room: in their existing seat, in the seat queue if `wants_seat`, or
        as a spectator.

        Raise `Illegal` if they hold no seat and are banned or locked out.
        """
        user, seat = client.user, self.find_seat(client)
        other_device_user_id = self.state.moved_to.get(user.id) if seat is None else None
        if seat is None:
            self.access_control.check_access(
                client.identity_keys | ({other_device_user_id} if other_device_user_id else set()),
                user.name,
            )
        if other_device_user_id and self.find_client(other_device_user_id):
            wants_seat, client.notification = (
                False,
                "You are at this table on another device, so this watches.",
            )
        elif other_device_user_id:
            self.transfer_user(
                other_device_user_id, user.id, self.state.names.get(other_device_user_id, user.name)
            )
            seat = self.find_seat(client)
        if previous_client := self.find_client(user.id):
            self.clients[self.clients.index(previous_client)], previous_client.room_code = (
                client,
                "",
            )
            self.host = client if self.host is previous_client else self.host
        else:
            self.clients.append(client)
        client.room_code, client.last_key_time = self.code, self.backend.clock.time()
        client.chat_draft = ChatDraft()
        self.backend.timeouts.cancel_timeout(Timeout(self.code, TimeoutKind.EMPTY_TABLE))
        if self.host_claims.redeem_claim(user.id):
            self.state.host = user.id
            self.chat.add_announcement(f"{self.get_display_name(client)} is the host again.")
        self.state.has_had_multiple_clients |= len(self.clients) > 1
        (self.state.join_queue if wants_seat or seat is not None else self.state.leave_queue)(
            user.id
        )
        if seat is not None:
            # Otherwise the presence monitor announces it.
            if not (self.game and seat in self.game.table.state.substituted_seats):
                self.chat.add_announcement(f"{self.get_display_name(client)} is back.")
            self.record_key_press(client)
        elif self.game or user.id not in self._get_next_player_ids():
            self.chat.add_announcement(f"{user.name} is watching.")
            # An existing notification may explain how to reclaim their seat.
            if wants_seat and not client.notification:
                reason = "This game has begun" if self.game else "Every seat is taken"
                client.notification = f"{reason}. You are watching, and in line for the next one."
        self.reconcile_state()

    def remove_client(self, client: ClientSession, is_deliberate: bool) -> None:
        """Remove a client or shared screen from the room.

        A seat in a game stays reserved for its holder, and a queue position survives a lost
        connection.
        """
        user, state = client.user, self.state
        client.room_code = ""
        if client in self.shared_screens:
            self.shared_screens.remove(client)
            client.is_shared_screen = False
            self.reconcile_state()
            return
        if (seat := self.find_seat(client)) is not None:
            self.chat.add_announcement(f"{self.get_display_name(client)} has left.")
            if self.game and is_deliberate:
                self.game.presence.mark_departed(seat)
        self.clients.remove(client)
        can_return = (user.key_fingerprint or user.has_played) and len(
            state.queue
        ) <= _MAX_QUEUE_LENGTH
        if is_deliberate or not can_return:
            state.leave_queue(user.id)
            if state.host == user.id:
                state.host = ""
                # A game against bots has no table to come back to.
                if is_deliberate and self.should_persist:
                    self.host_claims.add_claim(user.id)
        self.reconcile_state()

    def add_shared_screen(self, client: ClientSession) -> None:
        """Add `client` as a shared screen.

        A client who is already a member loses their queue position.
        """
        if self.game and self.find_seat(client) is not None:
            raise Illegal("A shared screen has no seat. Use another window for it.")
        if len(self.shared_screens) >= MAX_SHARED_SCREENS:
            raise Illegal(f"A table has room for {MAX_SHARED_SCREENS} shared screens.")
        if client in self.clients:
            self.remove_client(client, is_deliberate=True)
        self.shared_screens.append(client)
        client.room_code, client.is_shared_screen = self.code, True
        self.chat.add_announcement("A shared screen is showing the table.")
        self.reconcile_state()

    def set_shared_screen_mode(self, client: ClientSession, is_enabled: bool) -> None:
        """Turn `client` into a shared screen if `is_enabled`, and otherwise back into a
        spectator.
        """
        if is_enabled and client in self.clients:
            self.add_shared_screen(client)
        elif not is_enabled and client in self.shared_screens:
            self.remove_client(client, is_deliberate=True)
            self.add_client(client, wants_seat=False)

    def request_seat(self, client: ClientSession) -> None:
        """Add `client` to the seat queue.

        They are seated now if a seat is free, and otherwise when their turn comes.
        """
        if client not in self.clients:
            raise Illegal("You are not at that table.")
        # So this is no longer treated as another user's second device.
        self.state.moved_to.pop(client.user.id, None)
        self.state.join_queue(client.user.id)
        self.reconcile_state()

    def release_seat(self, client: ClientSession) -> None:
        """Release the seat or queue position of `client`, and reconcile the room's state."""
        self.release_user_seat(client.user.id)
        self.reconcile_state()

    def release_user_seat(self, user_id: str) -> None:
        """Remove `user_id` from the seat queue, and vacate their seat in any current game for a bot
        to take.
        """
        self.state.leave_queue(user_id)
        self.host_claims.revoke_claim(user_id)
        if self.game and (seat := self.seats.find_seat(user_id)) is not None:
            self.seats[seat].user_id = None
            self.game.presence.mark_departed(seat)

    def assign_seat(self, room_seat: RoomSeat, name: str, user_id: str) -> None:
        """Give `room_seat` to `user_id` under `name`, in the room and in any current game."""
        is_new_player = name != room_seat.player.name
        room_seat.player, room_seat.user_id = Player(name), user_id
        if self.game:
            seat = list(self.seats).index(room_seat)
            if is_new_player:
                self.game.presence.pop_absence_report(seat)
            self.game.table.transfer_seat(seat, name, user_id)
            self.game.presence.mark_present(seat)

    def transfer_user(self, old_user_id: str, new_user_id: str, name: str) -> None:
        """Move the seat, name, wins and cards of `old_user_id` to `new_user_id`, the same human on
        another device.
        """
        self.state.transfer_user(old_user_id, new_user_id, name)
        self.cards.transfer_cards(old_user_id, new_user_id)
        if (seat := self.seats.find_seat(old_user_id)) is not None:
            self.assign_seat(self.seats[seat], self.seats[seat].player.name, new_user_id)

    def start_game(self) -> None:
        """Start a game with the seated players and the room's cards, adding bots up to the minimum
        player count.
        """
        self.seats.fill_with_bots()
        setup = self.setup.with_players(tuple(room_seat.player for room_seat in self.seats))
        setup = apply_preferred_animals(
            setup,
            {seat: client.user.settings for seat, client in self._get_seated_clients().items()},
        )
        self.launch_game(GameSpec.from_setup(self.cards.add_to_setup(setup)))

    def send_chat(self, client: ClientSession, text: str) -> None:
        """Post `text` from `client` in the chat.

        A seated player's line is also recorded in the current game's replay.
        """
        if client not in self.clients:
            return
        seat = self.find_seat(client)
        audience = frozenset((*(each.user.id for each in self.clients), *self.seats.user_ids))
        chat_entry = self.chat.add_message(
            client, self.get_display_name(client), seat, text, audience
        )
        if self.game and seat is not None:
            table, entry_count = self.game.table, len(self.game.table.log)
            table.record_table_event(Chat(seat, self.chat.get_display_line(chat_entry).text))
            if len(table.log) > entry_count:
                chat_index = sum(isinstance(entry.event, Chat) for entry in table.log) - 1
                chat_entry.replay_reference = ReplayChatReference(
                    self.game.recorder.path, chat_index
                )
                self.backend.record_spectators(self, is_chat_recorded=True)
        self.notify_clients()

    def is_awaiting_key_press(self, client: ClientSession) -> bool:
        """Return whether `client` is prompted to press any key, to keep or reclaim their seat."""
        seat = self.find_seat(client)
        return (
            self.game is not None
            and seat is not None
            and self.game.presence.is_awaiting_key_press(seat)
        )

    def record_key_press(self, client: ClientSession) -> None:
        """Update the last-input time of `client`, and mark their seat as present if they can see
        the table.
        """
        client.last_key_time = self.backend.clock.time()
        if self.game and client.can_see_table and (seat := self.find_seat(client)) is not None:
            self.game.presence.mark_present(seat)

    def handle_visibility_change(self, client: ClientSession) -> None:
        """Update the room after the window of `client` became too small, or large enough again.

        A player who cannot see the table is treated as absent, so that the others need not wait.
        """
        if client.can_see_table:
            self.record_key_press(client)
        elif self.find_seat(client) is not None:
            self.chat.add_announcement(
                f"{self.get_display_name(client)}'s window is too small to show the table."
            )
        self.reconcile_state()

    @override
    def has_single_keyboard(self, game: RoomGame) -> bool:
        return bool(game.table.state.has_single_human)

    @override
    def can_pause(self, game: RoomGame) -> bool:
        state = game.table.state
        needs_host_commands = state.is_paused or (state.is_over and self.should_persist)
        return state.has_single_human and len(self.clients) == 1 and not needs_host_commands

    @override
    def get_recipient(self, client: ClientSession, game: RoomGame) -> Recipient:
        return self.backend.replay_store.games.get_recipient(client.user.id, game.table.header.id)

    @override
    def request_rematch(self, client: ClientSession) -> None:
        if self.is_closing:
            client.notification = NO_NEW_GAME_MESSAGE
            client.notify_changed()
        elif not self.game and self.find_seat(client) is not None:
            self.rematch.mark_ready(client.user.id)
            self.reconcile_state()

    def may_cancel_rematch(self, client: ClientSession) -> bool:
        return bool(self.rematch.ready_user_ids) and (
            client is self.host or self.find_seat(client) is not None
        )

    def cancel_rematch(self, client: ClientSession) -> None:
        if self.may_cancel_rematch(client):
            self.rematch.cancel_countdown()
            self.chat.add_announcement(
                f"{self.get_display_name(client)} has stopped the countdown."
            )
            self.reconcile_state()

    def launch_game(self, game_spec: GameSpec) -> None:
        """Create and attach the table for `game_spec`, whose players must be in the order of
        `seats`.
        """
        game_spec = game_spec.with_server_info(tuple(room_seat.user_id for room_seat in self.seats))
        self.setup = game_spec.setup
        self.attach_game(*self.backend.create_table(self, game_spec), set(self.seats.user_ids))
        for warning in game_spec.warnings:
            self.chat.add_announcement(warning)

    def attach_game(self, table: AnyTable, recorder: ReplayRecorder, holder_ids: set[str]) -> None:
        """Make the new or resumed game at `table` the room's current game, with `holder_ids` in
        their seats.
        """
        self.seats = RoomSeats.from_table(table, holder_ids)
        self.state.auto_start_count = None
        self.rematch.cancel_countdown()
        self.chat.add_announcement(describe_visibility(self.has_private_games))
        for client in self._get_seated_clients().values():
            if client.user.guest_code and not client.knows_seat_code:
                self.chat.extend_last_announcement(
                    client.user.id, format_instruction(t"Your {SEAT_CODE_HINT}.")
                )
        self._set_current_game(table, recorder)
        self.reconcile_state()

    def close(self) -> None:
        """Cancel any rematch, stop the current game, and disconnect the shared screens."""
        self.rematch.cancel_countdown()
        if self.game:
            self.game.stop()
        for screen in self.shared_screens:
            screen.request_disconnect("Everyone has left that table.")

    def reconcile_state(self) -> None:
        """Update seating, presence and the host after any change, then save the room and notify its
        clients.

        This also abandons a game that has no seat holders, and starts the next game if it is due.
        """
        if self.game and not self.seats.user_ids:
            self.game.stop()
            self.chat.add_announcement("Nobody is left to finish that game.")
            self._detach_game(self.game)
        if self.game:
            self.game.presence.update_presence()
        else:
            self._assign_seats()
            if self.is_closing:
                self.rematch.cancel_countdown()
            elif self._should_auto_start():
                self.start_game()
        self._update_host()
        self.backend.handle_room_change(self)
        self.notify_clients()

    def _should_auto_start(self) -> bool:
        """Return whether `auto_start_count` humans are seated or a rematch is due.

        This also ticks the rematch countdown.
        """
        seated_user_ids = self.seats.user_ids
        if self.is_host_choosing_game:
            self.rematch.restart_countdown()
            return False
        has_enough_players = (
            self.state.auto_start_count is not None
            and len(seated_user_ids) >= self.state.auto_start_count
        )
        return has_enough_players or self.rematch.poll_due(seated_user_ids)

    @override
    def _handle_game_over(self, game: RoomGame) -> None:
        for seat, room_seat in enumerate(self.seats):
            if room_seat.user_id and (report := game.presence.pop_absence_report(seat)):
                self.chat.add_announcement(report, recipient_id=room_seat.user_id)
        if winners := game.table.state.winners:
            names = {
                room_seat.user_id: room_seat.player.name
                for room_seat in self.seats
                if room_seat.user_id
            }
            self.state.record_result(names, {self.seats[seat].user_id or "" for seat in winners})
        self._detach_game(game)
        self.reconcile_state()

    @override
    def _detach_game(self, game: RoomGame) -> None:
        """Detach `game`, rotate the seat queue, record the cards played, and close the replay."""
        self.state.rotate_queue(self.seats.user_ids)
        self.cards.record_played_cards(game.table)
        super()._detach_game(game)
        self.backend.finish_game(self, game)


def describe_visibility(is_private: bool) -> str:
    """Return a sentence on who can see a game, short enough for a phone's chat line."""
    return "Private to this table." if is_private else "Anyone can see this game."
