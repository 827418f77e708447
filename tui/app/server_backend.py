"""The backend of an app that a server runs: one client's access to the `RoomService`."""

from collections.abc import Callable, Sequence
from copy import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, override

from textual import events
from textual.app import App
from textual.screen import Screen

from ai.game_loader import GameSpec
from ai.game_setup import GameSetup
from engine.clock import Clock
from engine.errors import Illegal
from replays.replay import Replay
from tui.app.backend import AppBackend
from tui.app.game.setup import SetupScreen
from tui.app.lobby.room import RoomScreen
from tui.app.lobby.screen import LobbyScreen
from tui.app.lobby.seat_code import GuestPauseScreen
from tui.app.spectator_display.screen import SpectatorScreen, create_spectator_screen
from tui.app.words.screen import WordsScreen
from tui.rooms.card_stores import RoomCardStore, UserCardStore
from tui.rooms.chat_channel import GameChatChannel
from tui.rooms.client_session import ClientSession
from tui.rooms.host_commands import HostCommands
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService
from tui.rooms.sharing import UserSharing
from tui.rooms.table_session import TableSession
from tui.storage.services import SERVER_CAPABILITIES, Services


class ServerBackend(AppBackend):
    HOME_SCREEN_NAME = "lobby"
    STARTS_ON_HOME_SCREEN = True

    def __init__(self, room_service: RoomService, client: ClientSession) -> None:
        self.services = create_server_services(room_service, client)
        self._room_service, self._client = room_service, client

    @property
    @override
    def clock(self) -> Clock:
        return self._room_service.clock

    @property
    @override
    def client(self) -> ClientSession:
        return self._client

    @property
    @override
    def room(self) -> Room | None:
        return self._room_service.find_client_room(self._client)

    @property
    @override
    def has_home_screen(self) -> bool:
        """Whether the client has a lobby. An anonymous spectator display has no user, so none."""
        return not self.is_display_only or self._client.user.id in self._room_service.users.clients

    @property
    @override
    def room_url_path(self) -> str:
        if not (room := self.room):
            return ""
        verb = "join" if room.is_seated_or_queued(self._client) else "watch"
        return f"/{'screen' if self.is_display_only else verb}/{room.code}"

    @property
    @override
    def is_display_only(self) -> bool:
        return self._client.is_shared_screen

    @override
    def open_session(
        self, on_change: Callable[[], object], show_warning: Callable[[str], object]
    ) -> None:
        self._client.notify_changed = on_change
        on_change()  # the client may already have a notification

    @override
    def close(self) -> None:
        self._client.notify_changed = lambda: None
        self._room_service.unregister_client(self._client)

    @override
    def start_game(self, game_spec: GameSpec) -> None:
        self._room_service.start_solo_game(self._client, game_spec)

    @override
    def resume_game(self, path: Path, motion: bool) -> None:
        raise Illegal("Your unfinished games are in the lobby.")

    @override
    def host_game(self, setup: GameSetup) -> None:
        if room := self.room:
            HostCommands(room, self._client).change_game(setup)
        else:
            self._room_service.create_hosted_room(self._client, setup)

    @override
    def leave_room(self) -> None:
        self._room_service.move_to_lobby(self._client)

    @override
    def create_screen(self) -> Screen[None] | None:
        if not (room := self.room):
            return LobbyScreen(self._room_service, self._client)
        if self.is_display_only:
            return create_spectator_screen(self._room_service, room, self._client)
        return None if room.game else RoomScreen(self._room_service, room, self._client)

    @override
    def create_chat_channel(self) -> GameChatChannel | None:
        return GameChatChannel(room, self._client) if (room := self.room) else None

    @override
    def create_pause_screen(self, session: TableSession) -> Screen[None] | None:
        if session.can_pause:
            if self._client.user.guest_code:
                return GuestPauseScreen(session, self._client)
            return super().create_pause_screen(session)
        if room := self.room:
            return RoomScreen(self._room_service, room, self._client, covers_game=True)
        return None

    @override
    def is_screen_current(self, screen: Screen[Any], session: TableSession | None) -> bool:
        if isinstance(screen, SpectatorScreen):
            return screen.is_current
        if self.is_display_only:
            return False
        return session.is_current if session else not (self.room and self.room.game)

    @override
    def find_save_examples_action(
        self, app: App[Any], get_replay: Callable[[], Replay]
    ) -> Callable[[], object] | None:
        if not ((room := self.room) and room.cards.get_own_cards(self._client)):
            return None
        from tui.app.cards.save_examples import find_room_save_action

        card_stores = (
            RoomCardStore(room, self._client),
            UserCardStore(self._room_service, self._client),
        )
        return find_room_save_action(app, card_stores, get_replay())

    @override
    def restore_setup(self, game_id: str, current_setup: GameSetup) -> GameSetup:
        """Return the room's last options for `game_id` when the room switches to that game."""
        if (
            current_setup.game.id != game_id
            and (room := self.room)
            and (last_setup := room.find_last_setup(game_id))
        ):
            return replace(
                last_setup,
                private=current_setup.private,
                family=current_setup.family,
                motion=current_setup.motion,
            )
        return current_setup

    @override
    def format_exit_message(self, is_in_browser: bool) -> str:
        """Return why the client was disconnected, or else how they get back to their seat."""
        return self._client.disconnect_message or self._room_service.format_reconnect_hint(
            self._client, not is_in_browser
        )

    @override
    def record_input(self, event: events.Event, screen: Screen[Any]) -> bool:
        if not (room := self.room):
            return False
        was_prompted = room.is_awaiting_key_press(self._client)
        room.record_key_press(self._client)
        # Enter pressed in response to "press any key" must not submit an incomplete answer.
        return (
            was_prompted
            and isinstance(event, events.Key)
            and event.key == "enter"
            and isinstance(screen, WordsScreen)
            and screen.controller.tray_editor is not None
        )

    @override
    def record_window_size(self, is_large_enough: bool) -> None:
        if is_large_enough != self._client.can_see_table:
            self._client.can_see_table = is_large_enough
            if room := self.room:
                room.handle_visibility_change(self._client)

    @override
    def record_open_screens(self, screens: Sequence[Screen[Any]]) -> None:
        """Tell the room when the set-up form for its next game has opened or closed."""
        room = self.room
        is_choosing = room is not None and any(isinstance(each, SetupScreen) for each in screens)
        if is_choosing != self._client.is_choosing_game:
            self._client.is_choosing_game = is_choosing
            if room:
                room.reconcile_state()

    @override
    def refresh_services(self) -> None:
        user = self._client.user
        if user.id != self.services.user_id:
            self.services = create_server_services(self._room_service, self._client)
        elif user.name != self.services.player_name:
            self.services.settings = replace(self.services.settings, name=user.name)


def create_server_services(room_service: RoomService, client: ClientSession) -> Services:
    """Return a `Services` backed by the server account of `client`'s user."""
    user = client.user
    return Services(
        user.name,
        replace(user.settings, name=user.name),
        partial(room_service.users.change_settings, user),
        room_service.replay_store.catalog,
        room_service.solver,
        partial(room_service.get_pack_catalog, user),
        cache(partial(room_service.users.create_repositories, client)),
        user.id,
        ssh_destination=room_service.ssh_destination,
        results=room_service.replay_store.results,
        sharing=UserSharing(room_service, user, client.address),
        capabilities=SERVER_CAPABILITIES,
        checkpoints=room_service.checkpoints.get_checkpoints(user.id),
    )
