"""The app: it opens each screen, and keeps the screens in step with the client's room.

Screen modules are imported on first use, so that the menu appears quickly.
"""

from collections.abc import Callable
from copy import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, override

from rich.console import RenderableType
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from engine.clock import Clock
from engine.errors import Illegal
from engine.text import strip_control_characters
from tui.app.backend import AppBackend, LocalBackend
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.screen import StinkerScreen
from tui.storage.services import Services
from tui.storage.settings import Settings, ThemeName
from tui.terminal.app import TerminalApp
from tui.terminal.color_roles import THEME
from tui.terminal.output_filter import OutputFilter
from tui.terminal.page_state import FieldEdited, InputBarrier

if TYPE_CHECKING:
    from datetime import date

    from ai.game_loader import GameSpec
    from ai.game_setup import GameSetup
    from replays.replay import Replay
    from tui.app.base.app_protocol import AppProtocol
    from tui.rooms.base_room import BaseRoom
    from tui.rooms.table_session import TableSession

type StartupAction = Callable[[StinkerApp], object]

_WARNING_TIMEOUT_SECONDS = 8
_MIN_TOAST_SECONDS = 1.5  # a key press does not dismiss a toast that is newer than this


class StinkerApp(TerminalApp):
    """One client's app, in local play or on a server: `backend` determines which."""

    TITLE = "Stinker"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    _last_toast_time: float | None = None
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]
    # Toasts cover the score pad, which is the least important area; on a small screen, the title.
    CSS = """
    ToastRack { dock: top; align: right top; margin: 1 0 0 0; }
    Toast { width: 32; background: $panel; color: $foreground; }
    Toast.-warning { border-left: heavy $warning; }
    .small ToastRack { margin: 0; scrollbar-size-vertical: 0; }
    .small Toast { width: 100%; max-width: 100%; padding: 0 1; margin: 0; }
    """

    class BackendChanged(Message):
        """Posted when the rooms or users that this client sees may have changed."""

        @override
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, StinkerApp.BackendChanged)

    def __init__(
        self, startup_action: StartupAction | None = None, backend: AppBackend | None = None
    ) -> None:
        """`startup_action` is called on mount. If it opens no screen, the home screen is shown."""
        super().__init__()
        self.backend = backend or LocalBackend()
        # command-line arguments to run after the app has exited.
        self.next_command: tuple[str, ...] = ()
        self._startup_action = startup_action
        self._preview_filter: OutputFilter | None = None
        self._shown_room: BaseRoom | None = None
        self._session: TableSession | None = None  # None unless a game's screen is open
        self.register_theme(THEME)
        self.theme = THEME.name

    @property
    def clock(self) -> Clock:
        return self.backend.clock

    @property
    def services(self) -> Services:
        return self.backend.services

    @property
    def home_screen_name(self) -> str:
        return self.backend.HOME_SCREEN_NAME

    @property
    @override
    def is_display_only(self) -> bool:
        return self.backend.is_display_only

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    @override
    def output_filter(self) -> OutputFilter:
        return self._preview_filter or self.select_output_filter(
            self.settings.theme, self.settings.ascii
        )

    @property
    def url_path(self) -> str:
        """The URL path that returns a browser to the current screen."""
        screens = (
            screen for screen in self.screen_stack[::-1] if isinstance(screen, StinkerScreen)
        )
        return self.backend.room_url_path or next(
            (screen.url_path for screen in screens if screen.url_path), "/"
        )

    def preview_theme(self, theme: ThemeName, ascii: bool) -> None:
        """Use `theme` and `ascii` instead of the saved settings until `end_theme_preview`."""
        previous_filter, self._preview_filter = (
            self.output_filter,
            self.select_output_filter(theme, ascii),
        )
        if self.output_filter is not previous_filter:
            self.refresh()

    def end_theme_preview(self) -> None:
        self._preview_filter = None
        self.refresh()

    def update_settings(self, **changes: Any) -> None:
        """Apply `changes` to the settings. On a server, raise `SetupError` if the new name is
        taken.

        Only values that differ are stored, so that another window's changes are not overwritten.
        """
        current = replace(self.settings, name=self.services.player_name)
        changes = {key: value for key, value in changes.items() if value != getattr(current, key)}
        new_settings = replace(self.settings, **changes)
        try:
            if changes:
                self.services.store_settings(**changes)
        except OSError as error:
            self.show_warning(f"Your settings cannot be saved: {error.strerror or error}")
        self.services.settings = new_settings

    def on_mount(self) -> None:
        self.backend.open_session(self._request_sync, self.show_warning)
        if self.backend.STARTS_ON_HOME_SCREEN:
            self._show_room()
        if self._startup_action:
            self._startup_action(self)
        if len(self.screen_stack) == 1:
            self.show_home_screen()
        if self.services.startup_warning:
            self.show_warning(self.services.startup_warning)

    def on_unmount(self) -> None:
        self.close_client_session()

    @override
    def close_client_session(self) -> None:
        self.backend.close()

    @override
    def exit(
        self, result: str | None = None, return_code: int = 0, message: RenderableType | None = None
    ) -> None:
        """Exit with a goodbye message, so that a guest gets their seat code however they leave."""
        result = result or self.backend.format_exit_message(is_in_browser=bool(self.browser_page))
        super().exit(result or None, return_code, message)

    @override
    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.Key | events.MouseDown | events.Paste | FieldEdited)
        if not (is_input and self.backend.record_input(event, self.screen)):
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        self.backend.record_window_size(ScreenSize(*event.size).is_large_enough)

    def on_field_edited(self, event: FieldEdited) -> None:
        """Queue the edit on the screen, as keys are, so that it cannot overtake a key that is
        saving.
        """
        if isinstance(self.screen, StinkerScreen):
            self.screen.call_later(self.screen.apply_field_edit, event)

    def on_input_barrier(self, event: InputBarrier) -> None:
        self.screen.call_later(event.callback)

    def on_stinker_app_backend_changed(self) -> None:
        self._sync_screens()

    def show_warning(self, text: str) -> None:
        """Show `text` in a warning toast, without markup or control characters."""
        self.notify(
            strip_control_characters(text),
            severity="warning",
            timeout=_WARNING_TIMEOUT_SECONDS,
            markup=False,
        )

    def on_notify(self) -> None:
        self._last_toast_time = self.clock.time()

    def dismiss_toasts(self) -> None:
        """Clear all toasts, unless the newest has been visible for under `_MIN_TOAST_SECONDS`."""
        if (
            self._last_toast_time is not None
            and self.clock.time() - self._last_toast_time >= _MIN_TOAST_SECONDS
        ):
            self._last_toast_time = None
            self.clear_notifications()

    @override
    def handle_suspend_request(self, suspend_process: Callable[[], object]) -> None:
        from tui.app.base.suspended import SuspendedScreen

        if not self.services.capabilities.owns_process:
            self.show_warning("Ctrl+Z would stop the game for everyone, so it does nothing here.")
        elif not isinstance(self.screen, SuspendedScreen):
            self.push_screen(SuspendedScreen(suspend_process))

    def replace_all_screens(self, screen: Screen[None]) -> None:
        """Close all open screens and show `screen`."""
        while len(self.screen_stack) > 2:
            self.pop_screen()
        if len(self.screen_stack) == 2:
            self.switch_screen(screen)
        else:
            self.push_screen(screen)

    def close_current_screen(self) -> None:
        """Return to the previous screen, or to the home screen if there is none."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.show_home_screen()
        self._request_sync()  # the covered screen was not kept up to date

    def show_home_screen(self) -> None:
        """Leave any room, and show the menu or the lobby. Exit if the client has neither."""
        if not self.backend.has_home_screen:
            self.exit()
            return
        # Leave first, or the menu could scan the replay file while it is still locked.
        self.backend.leave_room()
        self._show_room()

    def show_help(self, topic: str) -> None:
        from tui.app.help.screen import HelpScreen

        self.push_screen(HelpScreen(topic))

    def show_library(self) -> None:
        from tui.app.library.screen import LibraryScreen

        self.push_screen(LibraryScreen())

    def show_statistics(self) -> None:
        from tui.app.library.statistics import StatisticsScreen

        self.push_screen(StatisticsScreen())

    def show_settings(self) -> None:
        from tui.app.menu.settings import SettingsScreen

        self.push_screen(SettingsScreen(self.services))

    def show_replay(self, replay: Replay, entry_index: int = 0) -> None:
        """Open the replay viewer at log entry `entry_index`."""
        from tui.app.viewer.screen import ReplayScreen

        self.push_screen(ReplayScreen(replay, entry_index))

    def show_review(self, replay: Replay) -> None:
        """Open the post-game review of `replay`."""
        from tui.app.viewer.review import ReviewScreen

        self.push_screen(ReviewScreen(replay))

    def show_drills(self, game_id: str | None = None) -> None:
        """Open the practice screen for `game_id`, or the drill menu if it is None."""
        from tui.app.drills.menu import create_drill_screen

        self.push_screen(create_drill_screen(game_id))

    def show_daily(self, day: date | None = None) -> None:
        """Open the daily challenge for `day`, by default the one that is due to be played."""
        from tui.app.daily.screen import create_daily_screen
        from tui.controllers.daily.attempt import DailySession

        daily_session = DailySession(self.services.progress, day)
        self.push_screen(create_daily_screen(daily_session, self.services.checkpoints))

    def show_game_setup(
        self, game_id: str, is_hosting: bool = False, current_setup: GameSetup | None = None
    ) -> None:
        """Open the setup form for `game_id`.

        `is_hosting` configures a room that others join. `current_setup` is the room's present
        setup, when the host is choosing its next game.
        """
        from tui.app.dice.setup import DiceSetupScreen
        from tui.app.words.setup import WordsSetupScreen

        screen_class = DiceSetupScreen if game_id == "dice" else WordsSetupScreen
        current_setup = current_setup and self.backend.restore_setup(game_id, current_setup)
        self.push_screen(screen_class(self.services, is_hosting, current_setup))
        self.backend.record_open_screens(self.screen_stack)

    def show_pause_screen(self, session: TableSession) -> None:
        """Open the pause screen, or the room screen if `session` cannot be paused."""
        if screen := self.backend.create_pause_screen(session):
            self.push_screen(screen)

    def find_save_examples_action(
        self, get_replay: Callable[[], Replay]
    ) -> Callable[[], object] | None:
        return self.backend.find_save_examples_action(self, get_replay)

    def start_new_game(self, setup: GameSetup) -> None:
        from ai.game_loader import GameSpec

        self.open_game(GameSpec.from_setup(setup))

    def open_game(self, game_spec: GameSpec) -> None:
        self._run_command(partial(self.backend.start_game, game_spec))

    def start_hosted_game(self, setup: GameSetup) -> None:
        """Create a room that others can join, or make `setup` the next game in the client's."""
        from tui.app.lobby.room import RoomScreen

        self._shown_room = None  # so that the set-up form closes even if the room is the same
        self._run_command(partial(self.backend.host_game, setup))
        if isinstance(self.screen, RoomScreen):
            self.screen.debounce_start()

    def play_from_replay(self, replay: Replay, index: int, seat: int) -> None:
        """Start a game that branches from `replay` at entry `index`, with the user in `seat`."""
        from tui.controllers.branching import build_branch_spec

        self._run_command(
            lambda: self.backend.start_game(build_branch_spec(replay, index, seat, self.services))
        )

    def resume_saved_game(self, path: Path, motion: bool = True) -> None:
        """Continue the saved game at `path`. `motion=False` overrides the save and the settings."""
        self._run_command(partial(self.backend.resume_game, path, motion and self.settings.motion))

    def _run_command(self, command: Callable[[], object]) -> None:
        """Call `command`, show an `Illegal` error as a warning, and sync the screens."""
        try:
            command()
        except Illegal as error:
            self.show_warning(str(error))
        self._sync_screens()

    def _request_sync(self) -> None:
        # The sender would default to the app that made the change, which this app would keep alive.
        self.post_message(self.BackendChanged().set_sender(self))

    def _sync_screens(self) -> None:
        """Switch or redraw the screen to match the client's room, and show any notification.

        Exits instead if the client was disconnected.
        """
        backend, client, room = self.backend, self.backend.client, self.backend.room
        if client.disconnect_message:
            self.exit()
            return
        backend.refresh_services()
        if room is not self._shown_room or (
            room and not backend.is_screen_current(self.screen, self._session)
        ):
            self._show_room()
        elif isinstance(self.screen, StinkerScreen) and self.screen.REDRAWS_ON_SERVER_CHANGE:
            self.screen.redraw_screen()
        backend.record_open_screens(self.screen_stack)
        if client.notification:
            self.show_warning(client.notification)
            client.notification = ""

    def _show_room(self) -> None:
        """Replace all screens with that of the client's room, or the home screen if in none."""
        backend, room = self.backend, self.backend.room
        self._shown_room, self._session = room, None
        if (screen := backend.create_screen()) is None:
            from tui.rooms.table_session import TableSession

            assert room
            assert room.latest_game
            chat_channel = backend.create_chat_channel()
            self._session = TableSession(room, room.latest_game, backend.client, chat_channel)
            screen = _create_game_screen(self._session)
        self.replace_all_screens(screen)


def _create_game_screen(session: TableSession) -> Screen[None]:
    from tui.app.dice.screen import DiceScreen
    from tui.app.hotseat import HotseatScreen
    from tui.app.kids.screen import KidsScreen
    from tui.app.words.screen import WordsScreen

    if session.game_id == "words":
        return HotseatScreen(session) if session.is_hotseat else WordsScreen(session)
    return KidsScreen(session) if session.is_for_kids else DiceScreen(session)


# Textual's metaclass prevents inheriting the protocol, so mypy checks it here.
if TYPE_CHECKING:
    _: type[AppProtocol] = StinkerApp
