"""The app's backend, which supplies its services and rooms, and the backend of local play.

Rooms and screens are imported on first use, so that the menu appears quickly.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, override

from textual import events
from textual.app import App
from textual.screen import Screen

from engine.clock import Clock
from engine.errors import Illegal
from tui.storage.services import Services, create_local_services

if TYPE_CHECKING:
    from ai.game_loader import GameSpec
    from ai.game_setup import GameSetup
    from replays.replay import Replay
    from tui.controllers.chat import ChatChannel
    from tui.rooms.base_room import BaseRoom
    from tui.rooms.client_session import ClientSession
    from tui.rooms.local_room import LocalRoom
    from tui.rooms.table_session import TableSession


class AppBackend(ABC):
    """One client's access to rooms. A command raises `Illegal` if it is refused.

    The methods that are not abstract suit a client who is alone in every room.
    """

    HOME_SCREEN_NAME: ClassVar[str]  # as shown in key binding descriptions
    # Whether the app's first screen is opened over the home or room screen, or instead of it.
    STARTS_ON_HOME_SCREEN: ClassVar[bool]

    services: Services

    @property
    @abstractmethod
    def clock(self) -> Clock: ...

    @property
    @abstractmethod
    def client(self) -> ClientSession: ...

    @property
    @abstractmethod
    def room(self) -> BaseRoom | None:
        """The room that the client is in."""

    @abstractmethod
    def open_session(
        self, on_change: Callable[[], object], show_warning: Callable[[str], object]
    ) -> None:
        """Call `on_change` from now on, whenever what the client sees may have changed."""

    @abstractmethod
    def close(self) -> None:
        """Leave any room, as the app exits. It may be called twice, or without `open_session`."""

    @abstractmethod
    def start_game(self, game_spec: GameSpec) -> None:
        """Move the client to a new room, and start `game_spec` there."""

    @abstractmethod
    def resume_game(self, path: Path, motion: bool) -> None:
        """Move the client to a room that continues the replay at `path`."""

    @abstractmethod
    def leave_room(self) -> None: ...

    @abstractmethod
    def create_screen(self) -> Screen[None] | None:
        """Return the screen for the client's situation, or None if that is a game's screen."""

    @abstractmethod
    def find_save_examples_action(
        self, app: App[Any], get_replay: Callable[[], Replay]
    ) -> Callable[[], object] | None:
        """Return a callback that offers to save a finished game's answers, or None if none is new
        to the user's own cards.
        """

    def host_game(self, setup: GameSetup) -> None:
        """Create a room that others can join, or make `setup` the next game in the client's."""
        raise Illegal("Only a server has tables that others can join.")

    def create_chat_channel(self) -> ChatChannel | None:
        return None

    def create_pause_screen(self, session: TableSession) -> Screen[None] | None:
        """Return the screen that Esc opens over the game of `session`, if it still has one."""
        from tui.app.game.pause import PauseScreen

        return PauseScreen(session)

    def is_screen_current(self, screen: Screen[Any], session: TableSession | None) -> bool:
        """Return whether the top `screen` and the open `session` still suit the client's room."""
        return session is not None and session.is_current

    def restore_setup(self, game_id: str, current_setup: GameSetup) -> GameSetup:
        """Return the options with which the set-up form of `game_id` opens in the client's room."""
        return current_setup

    @property
    def has_home_screen(self) -> bool:
        return True

    @property
    def room_url_path(self) -> str:
        """The URL path that returns a browser to the client's room, or ""."""
        return ""

    @property
    def is_display_only(self) -> bool:
        return False

    def format_exit_message(self, is_in_browser: bool) -> str:
        return ""

    def record_input(self, event: events.Event, screen: Screen[Any]) -> bool:
        """Report `event` as the client's activity, and return whether `screen` must not get it."""
        return False

    def record_window_size(self, is_large_enough: bool) -> None:  # noqa: B027
        """Report whether the client's window can show a table."""

    def record_open_screens(self, screens: Sequence[Screen[Any]]) -> None:  # noqa: B027
        """Report which screens the client has open."""

    def refresh_services(self) -> None:  # noqa: B027
        """Update `services` after a change of the client's user or name."""


class LocalBackend(AppBackend):
    """Runs the rooms in this process, one at a time, and stores games in the data directory."""

    HOME_SCREEN_NAME = "menu"
    STARTS_ON_HOME_SCREEN = False

    def __init__(self, services: Services | None = None, clock: Clock | None = None) -> None:
        """`clock` defaults to the running event loop."""
        self.services, self._clock = services or create_local_services(), clock
        self._room: LocalRoom | None = None

    @property
    @override
    def clock(self) -> Clock:
        return self._clock or asyncio.get_running_loop()

    @cached_property
    @override
    def client(self) -> ClientSession:
        from tui.rooms.client_session import ClientSession
        from tui.storage.accounts import User

        return ClientSession(User(self.services.player_name), "", notify_changed=self._on_change)

    @property
    @override
    def room(self) -> LocalRoom | None:
        return self._room

    @override
    def open_session(
        self, on_change: Callable[[], object], show_warning: Callable[[str], object]
    ) -> None:
        self._on_change, self._show_warning = on_change, show_warning

    @override
    def close(self) -> None:
        self.leave_room()
        self.services.close()

    @override
    def start_game(self, game_spec: GameSpec) -> None:
        from tui.rooms.local_room import LocalRoom

        self._move_to_room(
            LocalRoom(game_spec, self.client, self.clock, self.services, self._show_warning)
        )

    @override
    def resume_game(self, path: Path, motion: bool) -> None:
        from tui.rooms.local_room import LocalRoom

        self._move_to_room(
            LocalRoom.from_saved_game(
                path, motion, self.client, self.clock, self.services, self._show_warning
            )
        )

    @override
    def leave_room(self) -> None:
        self._move_to_room(None)

    @override
    def create_screen(self) -> Screen[None] | None:
        if self._room:
            return None
        from tui.app.menu.screen import MenuScreen

        return MenuScreen()

    @override
    def find_save_examples_action(
        self, app: App[Any], get_replay: Callable[[], Replay]
    ) -> Callable[[], object] | None:
        from tui.app.cards.save_examples import find_local_save_action

        return find_local_save_action(app, self._room, get_replay) if self._room else None

    def _move_to_room(self, room: LocalRoom | None) -> None:
        if self._room:
            self._room.close()
        self._room = room
