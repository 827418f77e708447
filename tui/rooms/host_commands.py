"""The table of host commands.

`@host_command` registers a method of `HostCommands` with its availability, its permission and its
controls. It makes the only check, and the screens derive their keys and rows from the same entry.
"""

import logging
from collections.abc import Callable
from copy import replace
from dataclasses import KW_ONLY, dataclass
from functools import wraps
from typing import Concatenate

from ai.game_setup import GameSetup, WordsSetup
from engine.errors import Illegal
from engine.events import LogEntry, Player
from engine.table import AnyTable
from replays.codec import encode_entry
from tui.rooms.client_session import ClientSession
from tui.rooms.content_moderation import (
    HideableContent,
    hide_room_content,
    is_in_open_vote,
    list_visible_content,
)
from tui.rooms.room import NO_NEW_GAME_MESSAGE, Room
from tui.rooms.roster import Occupant
from tui.rooms.seats import RoomSeat

log = logging.getLogger("stinker")

type Handler[**P] = Callable[Concatenate[HostCommands, P], None]


@dataclass(frozen=True)
class Precondition:
    """A condition on the room. If it is false, `message` replaces the command's rejection."""

    predicate: Callable[[Room], object]
    message: str = ""


@dataclass(frozen=True)
class Control:
    """A key that runs a command."""

    key: str
    label: str
    _: KW_ONLY
    # Completes "Press X again to ...". `{name}` is the selected occupant's.
    confirmation_text: str = ""
    returns_to_game: bool = False


@dataclass(frozen=True)
class RoomKey(Control):
    """A key on the room's screen."""


@dataclass(frozen=True)
class OccupantKey(Control):
    """A key on the room's screen, whose command takes its arguments from the selected occupant."""

    get_arguments: Callable[[Occupant], tuple[object, ...]]
    key_display: str = ""


@dataclass(frozen=True)
class MenuRow(Control):
    """A row of the host's menu. If the command takes arguments, the row opens a screen for them."""

    description: str


@dataclass(frozen=True)
class HostCommand:
    rejection: str
    preconditions: tuple[Precondition, ...]
    permission: Callable[..., object] | None
    controls: tuple[Control, ...]


# Keyed by the method of `HostCommands`, in the order of the menu's rows and the footer's keys.
HOST_COMMANDS: dict[Handler[...], HostCommand] = {}


def host_command[**P](
    rejection: str,
    *controls: Control,
    requires: tuple[Precondition, ...] = (),
    permission: Callable[..., object] | None = None,
) -> Callable[[Handler[P]], Handler[P]]:
    """Register a method as a command, which checks the caller and then reconciles the room.

    The method raises `Illegal` with `rejection` unless the caller is the host, the room meets
    `requires`, and `permission`, called with the method's arguments, returns true.
    """

    def register_handler(handler: Handler[P]) -> Handler[P]:
        @wraps(handler)
        def run_command(host: HostCommands, /, *args: P.args, **kwargs: P.kwargs) -> None:
            if message := host.find_rejection(run_command, *args, *kwargs.values()):
                raise Illegal(message)
            handler(host, *args, **kwargs)
            host.room.reconcile_state()

        HOST_COMMANDS[run_command] = HostCommand(rejection, requires, permission, controls)
        return run_command

    return register_handler


def _is_paused(room: Room) -> bool:
    return room.game is not None and room.game.table.state.is_paused


def _is_bot_seat(host: HostCommands, room_seat: RoomSeat, *_: object) -> bool:
    return room_seat in host.room.seats and bool(room_seat.player.bot)


_IN_GAME = (Precondition(lambda room: room.game),)
_UNPAUSED = (*_IN_GAME, Precondition(lambda room: not _is_paused(room), "The game is paused."))
_BETWEEN_GAMES = (
    Precondition(lambda room: not room.game),
    Precondition(lambda room: not room.is_closing, NO_NEW_GAME_MESSAGE),
)


@dataclass(frozen=True)
class HostCommands:
    """The host's commands in `room`, as issued by `client`."""

    room: Room
    client: ClientSession

    @property
    def is_host(self) -> bool:
        return self.client is self.room.host

    @property
    def is_paused(self) -> bool:
        return _is_paused(self.room)

    @property
    def hideable_content(self) -> list[HideableContent]:
        return list_visible_content(self.room, self.client.user.id) if self.is_host else []

    @property
    def transferable_seats(self) -> list[RoomSeat]:
        """The seats that the host can transfer.

        Between games this excludes bots, which yield to humans automatically.
        """
        return [room_seat for room_seat in self.room.seats if self.room.game or room_seat.user_id]

    def find_rejection(self, handler: Handler[...], *arguments: object) -> str:
        """Return why the client may not run `handler`, or "" if they may.

        Without `arguments`, only the caller and the command's preconditions are checked.
        """
        command = HOST_COMMANDS[handler]
        if not self.is_host:
            return command.rejection
        for precondition in command.preconditions:
            if not precondition.predicate(self.room):
                return precondition.message or command.rejection
        if arguments and command.permission and not command.permission(self, *arguments):
            return command.rejection
        return ""

    def may_run(self, handler: Handler[...], *arguments: object) -> bool:
        return not self.find_rejection(handler, *arguments)

    def list_controls[ControlT: Control](
        self, control_class: type[ControlT]
    ) -> list[tuple[ControlT, Handler[...]]]:
        """Return each control of `control_class` whose command is available, with its handler."""
        return [
            (control, handler)
            for handler, command in HOST_COMMANDS.items()
            for control in command.controls
            if isinstance(control, control_class) and self.may_run(handler)
        ]

    @host_command(
        "Only the host starts a game, and only between games.",
        requires=(
            *_BETWEEN_GAMES,
            Precondition(lambda room: room.seats.user_ids, "Somebody has to sit down first."),
        ),
    )
    def start_game(self) -> None:
        self.room.start_game()

    @host_command(
        "Only the host pauses a game, while it lasts.",
        MenuRow("p", "Pause", "Stop every clock, until you play on."),
        RoomKey("p", "pause", returns_to_game=True),
        requires=_UNPAUSED,
    )
    def pause_game(self) -> None:
        self._table.pause_game()
        self._announce_message("The host has paused the game.")

    @host_command(
        "Only the host resumes a game, while it is paused.",
        MenuRow("p", "Play on", "Start every clock again.", returns_to_game=True),
        RoomKey("p", "play on", returns_to_game=True),
        requires=(Precondition(_is_paused),),
    )
    def resume_game(self) -> None:
        self._announce_message("The game goes on.")
        self._table.unpause_game()

    @host_command(
        "Only the host hurries a game, while it lasts.",
        MenuRow(
            "u",
            "Hurry up",
            "Whoever is holding the game up gets five more seconds.",
            returns_to_game=True,
        ),
        requires=_UNPAUSED,
    )
    def start_hurry(self) -> None:
        """Hurry the awaited players, unless the table is already doing so.

        They are not announced, because who is unfinished may be secret.
        """
        if not self._table.is_hurrying:
            self._table.hurry_players()

    @host_command(
        "Only the host changes the game, between games.",
        MenuRow(
            "g",
            "Change the game",
            "Choose the next game and its options. The table and its score stay.",
        ),
        requires=_BETWEEN_GAMES,
    )
    def change_game(self, setup: GameSetup) -> None:
        """Use `setup` for the next game. Users for whom it has no seat stay in the queue."""
        room = self.room
        if isinstance(setup, WordsSetup) and isinstance(room.setup, WordsSetup):
            setup = replace(setup, recently_seen=room.setup.recently_seen)
        if setup.game is not room.setup.game:
            previous_setup = room.cards.remove_from_setup(room.setup)
            room.state.options[previous_setup.game.id] = encode_entry(
                LogEntry(0, 0, previous_setup.create_header())
            )
        room.setup, room.finished_game, room.state.auto_start_count = setup, None, None
        room.seats.adjust_to_game(setup.game.player_counts, setup.bot_kinds)
        room.rematch.cancel_countdown()
        self._announce_message(f"The next game is {setup.game.title}.")

    @host_command(
        "Only the host locks the table, while it is unlocked.",
        MenuRow(
            "l", "Lock the table", "Nobody new can join or watch. Those who are here can come back."
        ),
        requires=(Precondition(lambda room: not room.state.is_locked),),
    )
    def lock_table(self) -> None:
        """Users who are present, seated or queued may still leave and rejoin."""
        room = self.room
        room.state.allowed_keys = {*room.seats.user_ids, *room.state.queue}.union(
            *(client.identity_keys for client in (*room.clients, *room.shared_screens))
        )
        self._announce_message("The host has locked the table.")

    @host_command(
        "Only the host unlocks the table, while it is locked.",
        MenuRow("l", "Unlock the table", "The table is locked. Let newcomers in again."),
        requires=(Precondition(lambda room: room.state.is_locked),),
    )
    def unlock_table(self) -> None:
        self.room.state.allowed_keys = set()
        self._announce_message("The host has unlocked the table.")

    @host_command(
        "Only the host hides what was said.",
        MenuRow("i", "Hide an answer or chat", "Here, and in the replay."),
    )
    def hide_content(self, content: HideableContent) -> None:
        """Hide an answer or chat line in the room and in its replay, and announce it."""
        returns_votes = is_in_open_vote(content)
        hide_room_content(self.room, content)
        self._announce_message(
            f"The host has hidden {content.kind_label}."
            + " Its votes are returned." * returns_votes
        )

    @host_command(
        "Only the host hands a seat over.",
        MenuRow("s", "Hand a seat over", "To a spectator, or a friend's other device."),
    )
    def transfer_seat(
        self, room_seat: RoomSeat, new_user_id: str, is_same_person: bool = False
    ) -> None:
        """Give `room_seat` to the spectator `new_user_id`.

        With `is_same_person`, that is the holder on another device, who also keeps their name, wins
        and cards.
        """
        if room_seat not in self.transferable_seats:
            raise Illegal("That seat has changed. Choose it again.")
        room, old_user_id = self.room, room_seat.user_id
        if is_same_person and not old_user_id:
            raise Illegal("That seat is nobody's.")
        recipient = room.find_client(new_user_id)
        if recipient is None or room.find_seat(recipient) is not None:
            raise Illegal("They are not watching any more.")
        old_name = room_seat.player.name
        name = (
            old_name
            if is_same_person
            else room.seats.make_unique_name(recipient.user.name, excluded_seat=room_seat)
        )
        if previous_holder := room.find_client(old_user_id):
            previous_holder.notification = f"The host has given your seat to {recipient.user.name}."
        room.state.transfer_queue_position(old_user_id, new_user_id)
        room.state.moved_to.pop(new_user_id, None)
        recipient.last_key_time = room.backend.clock.time()
        if old_user_id and is_same_person:
            room.transfer_user(old_user_id, new_user_id, name)
        else:
            room.assign_seat(room_seat, name, new_user_id)
        self._announce_message(
            f"{old_name} is back." if is_same_person else f"{name} takes {old_name}'s seat."
        )

    @host_command(
        "Only the host names the next one.",
        MenuRow("o", "Make another the host", "They get these controls."),
    )
    def transfer_host(self, user_id: str) -> None:
        if not (client := self.room.find_client(user_id)):
            raise Illegal("They have left.")
        self.room.state.host = user_id
        self._announce_message(f"{self.room.get_display_name(client)} is now the host.")

    @host_command(
        "Only the host ends a game, while it lasts.",
        MenuRow(
            "e",
            "End the game",
            "It stops where it is. At Stinker, whoever leads wins.",
            confirmation_text="end the game for everyone",
            returns_to_game=True,
        ),
        requires=_IN_GAME,
    )
    def end_game(self) -> None:
        self._announce_message("The host has ended the game.")
        self._table.end_early()

    @host_command(
        "Only the host adds a bot, to a free seat between games.",
        RoomKey("b", "add a bot"),
        requires=(*_BETWEEN_GAMES, Precondition(lambda room: not room.seats.is_full)),
    )
    def add_bot(self) -> None:
        self.room.seats.add_bot()

    @host_command(
        "Only the host changes a bot, between games.",
        OccupantKey("right", "level", lambda row: (row.room_seat, 1), "←→"),
        OccupantKey("left", "", lambda row: (row.room_seat, -1)),
        requires=_BETWEEN_GAMES,
        permission=_is_bot_seat,
    )
    def cycle_bot_kind(self, room_seat: RoomSeat, step: int) -> None:
        """Give the bot in `room_seat` the next kind if `step` is 1, or the previous if it is -1."""
        kinds, player = self.room.setup.bot_kinds, room_seat.player
        index = kinds.index(player.bot) if player.bot in kinds else 0
        room_seat.player = Player(player.name, kinds[(index + step) % len(kinds)])

    @host_command(
        "Only the host removes a bot, between games.",
        OccupantKey("x", "remove", lambda row: (row.room_seat,)),
        requires=_BETWEEN_GAMES,
        permission=_is_bot_seat,
    )
    def remove_bot(self, room_seat: RoomSeat) -> None:
        self.room.seats.remove_seat(room_seat)

    @host_command(
        "Only the host removes someone else.",
        OccupantKey(
            "x",
            "remove",
            lambda row: (row.user_id, row.name),
            confirmation_text="remove {name} from the table",
        ),
        # An acting host cannot ban the absent stored host.
        permission=lambda host, user_id, _name: (
            user_id not in (None, host.client.user.id, host.room.state.host)
        ),
    )
    def ban_user(self, user_id: str, name: str) -> None:
        """Remove `user_id` and their cards from the room, and ban them from it.

        They need not be connected.
        """
        room = self.room
        room.release_user_seat(user_id)
        room.cards.remove_cards_by_author(user_id)
        room.access_control.banned_keys.add(user_id)
        self._announce_message(f"The host has removed {name}.")
        log.info("%s has removed %s from their table", room.get_display_name(self.client), name)
        if client := room.find_client(user_id):
            room.access_control.banned_keys |= client.identity_keys
            client.notification = "The host has removed you from the table."
            client.notify_changed()
            room.remove_client(client, is_deliberate=True)

    @host_command(
        "Only the host closes a shared screen, while it is open.",
        OccupantKey(
            "x", "close", lambda row: (row.screen,), confirmation_text="close that shared screen"
        ),
        permission=lambda host, screen: screen in host.room.shared_screens,
    )
    def close_shared_screen(self, screen: ClientSession) -> None:
        self.room.remove_client(screen, is_deliberate=True)
        screen.request_disconnect("The host has closed this shared screen.")

    @property
    def _table(self) -> AnyTable:
        """The current game's table. Only for a command that requires a game."""
        assert self.room.game
        return self.room.game.table

    def _announce_message(self, text: str) -> None:
        self.room.chat.add_announcement(text)
