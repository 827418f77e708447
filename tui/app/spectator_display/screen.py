"""The spectator display's screens. They take no seat or input, and follow a room across games."""

from collections.abc import Iterable
from typing import Any, override

from textual.geometry import Size
from textual.widget import Widget

from engine.words.state import Phase
from tui.app.base.bars import Caption, Title
from tui.app.base.containers import HorizontalContainer, VerticalContainer
from tui.app.base.screen import StinkerScreen
from tui.app.base.severity_colors import get_message_color
from tui.app.dice.widgets.board import DiceBoard, format_turn_title
from tui.app.kids.board import KidsBoard
from tui.app.spectator_display.between_games import (
    build_between_games_display,
    iter_between_games_accessible_text,
)
from tui.app.spectator_display.widgets.canvas import (
    DisplayCanvas,
    DisplayModel,
    HeadlineDisplay,
    RaceDisplay,
)
from tui.app.spectator_display.widgets.join_panel import (
    JoinInfo,
    JoinPanel,
    compute_join_panel_width,
)
from tui.app.spectator_display.words import (
    DisplayFrame,
    build_words_display,
    iter_display_accessible_text,
)
from tui.controllers.dice.accessibility import iter_dice_accessible_text
from tui.controllers.dice.captions import build_dice_caption
from tui.controllers.dice.model import DiceModel
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import FRAME_MS, MAX_ANIMATION_MS, acquire_frame_interval_ms
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.table_client import TableClient, WordsTableClient
from tui.rooms.base_room import RoomGame
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService

_TALLY_REDRAW_INTERVAL_MS = 100  # while votes are being revealed
_FINAL_BOARD_SECONDS = 4  # how long the dice board stays visible after the game ends
_WIDE_MIN_WIDTH = 150  # columns from which the join panel fits beside a few answers
_MAX_PLAYERS_WITH_JOIN_PANEL = 4
_HEADLINE_MIN_SCREEN_HEIGHT, _HEADLINE_HEIGHT = 40, 7  # the dice caption, repeated large


def create_spectator_screen(
    room_service: RoomService, room: Room, client: ClientSession
) -> SpectatorScreen:
    """Return the spectator display for `room`'s current game, if any, and the period after it."""
    if room.game is None:
        return SpectatorScreen(room_service, room, client)
    screen_class = (
        _WordsSpectatorScreen if room.game.table.game.id == "words" else _DiceSpectatorScreen
    )
    return screen_class(room_service, room, client, room.game)


class SpectatorScreen(StinkerScreen):
    """The display of a room between games, and the base class of each game's display."""

    DEFAULT_CSS = """
    SpectatorScreen {
        KeyBar, &.narrow KeyBar { height: 0; }
        &.narrow Caption { min-height: 1; }
        #whole, DisplayCanvas { height: 1fr; }
        JoinPanel { height: 100%; }
    }
    """
    REDRAWS_ON_SERVER_CHANGE = True

    help_topic = None

    def __init__(
        self,
        room_service: RoomService,
        room: Room,
        client: ClientSession,
        game: RoomGame | None = None,
    ) -> None:
        super().__init__()
        self._room_service, self._room, self._client, self._game = room_service, room, client, game
        self._channel = RoomChatChannel(room, client)
        self._display_canvas, self._join_panel, self._caption = (
            DisplayCanvas(),
            JoinPanel(),
            Caption(),
        )

    @property
    @override
    def is_current(self) -> bool:
        return self._client in self._room.shared_screens and self._room.game in (None, self._game)

    @override
    def compose_body(self) -> Iterable[Widget]:
        yield HorizontalContainer(
            VerticalContainer(*self._get_main_widgets()), self._join_panel, id="whole"
        )

    @override
    def get_title(self) -> Title:
        progress_text, clock = (
            self._get_progress_and_clock()
            if self._is_playing
            else (self._room.setup.game.title, "")
        )
        join_info = self._join_info
        if self.screen_size.is_narrow:
            return Title(f"Join {join_info.code}", progress_text.replace(" of ", "/"), clock)
        join_text = f"Join with the code {join_info.code}"
        if not self._join_panel.display and self.screen_size.width >= _WIDE_MIN_WIDTH:
            join_text += f", or by {join_info.join_methods[0]}"
        return Title(progress_text, join_text, clock)

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        # A spectator who switched their own client.
        if self._client.user.id in self._room_service.users.clients:
            return KeyBinding(
                "escape", lambda: self._room.set_shared_screen_mode(self._client, False), "back"
            )
        # A browser tab can be closed instead, and a button would take space from the display.
        return (
            None
            if self.stinker_app.browser_page
            else KeyBinding("escape", self.stinker_app.show_home_screen, "leave")
        )

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield f"The table's code: {self._room.code}"
        yield from (
            self._get_game_accessible_text()
            if self._is_playing
            else iter_between_games_accessible_text(self._room)
        )

    @override
    def update_widgets(self) -> None:
        if self._is_playing:
            self._update_game_widgets()
        else:
            self._display_canvas.styles.height = None
            join_methods = (
                ()
                if self._update_join_panel(prefer_large=not self._room.state.scores)
                else self._join_info.join_methods
            )
            self._show_model(*build_between_games_display(self._room, join_methods))

    @property
    def _is_playing(self) -> bool:
        return self._game is not None and self._game is self._room.game

    @property
    def _join_info(self) -> JoinInfo:
        room_service, code = self._room_service, self._room.code
        return JoinInfo(
            code,
            room_service.format_join_url(code),
            room_service.format_join_command(code),
            self._room.state.is_locked,
        )

    def _get_main_widgets(self) -> Iterable[Widget]:
        """Return the widgets that are stacked vertically to the left of the join panel."""
        return [self._display_canvas, self._caption]

    def _get_progress_and_clock(self) -> tuple[str, str]:
        """Return the title bar's text for the current round or turn, and its clock text."""
        raise NotImplementedError

    def _update_game_widgets(self) -> None:
        """Update the widgets from the game in progress."""
        raise NotImplementedError

    def _get_game_accessible_text(self) -> Iterable[str]:
        """Return lines that describe the game in progress to a screen reader."""
        raise NotImplementedError

    def _update_join_panel(self, is_requested: bool = True, prefer_large: bool = False) -> bool:
        """Show the join panel if `is_requested` and it fits, otherwise hide it.

        Return whether it shows.

        `prefer_large` allows a double-size QR code.
        """
        available_size = Size(self.screen_size.width, self.screen_size.height - 1)
        width = is_requested and compute_join_panel_width(
            self._join_info, available_size, self.stinker_app.output_filter.ascii_only, prefer_large
        )
        if width:
            self._join_panel.styles.width = width
        self._join_panel.set_content(self._join_info if width else None)
        return bool(width)

    def _show_model(self, model: DisplayModel, message: StatusMessage) -> None:
        """Display `model` on the canvas, with `message` or the room's status text as the
        caption.
        """
        self._display_canvas.set_content(model)
        self._caption.set_content(self._get_room_status_or(message))

    def _get_room_status_or(self, message: StatusMessage) -> StatusMessage:
        """Return the room's status text as a warning if there is any, otherwise `message`."""
        status_text = self._channel.status_text
        return StatusMessage(status_text, Severity.WARNING) if status_text else message


class _WordsSpectatorScreen(SpectatorScreen):
    def __init__(
        self, room_service: RoomService, room: Room, client: ClientSession, game: RoomGame
    ) -> None:
        super().__init__(room_service, room, client, game)
        self._table_client = WordsTableClient(game.table, (), self.request_redraw)

    @override
    def get_next_frame_delay_ms(self) -> float | None:
        table_client, frame = self._table_client, self._current_frame
        if not (self._is_playing and table_client.is_running):
            return None
        if frame.view.phase is Phase.TALLY:
            return _TALLY_REDRAW_INTERVAL_MS
        if frame.time_left_ms is not None:
            return frame.time_left_ms % 1000 or 1000
        if frame.view.phase is Phase.RACE:
            return 1000 - frame.race_elapsed_ms % 1000
        return None if frame.pause_elapsed_ms is None else 500 - frame.pause_elapsed_ms % 500

    @override
    def on_unmount(self) -> None:
        self._table_client.leave_table()

    @property
    def _current_frame(self) -> DisplayFrame:
        table_client = self._table_client
        return DisplayFrame(
            table_client.view,
            table_client.pause_elapsed_ms,
            table_client.race_elapsed_ms,
            table_client.time_left_ms,
        )

    @override
    def _get_progress_and_clock(self) -> tuple[str, str]:
        frame = self._current_frame
        return f"Round {frame.view.round} of {frame.view.rules.rounds}", frame.clock_text

    @override
    def _update_game_widgets(self) -> None:
        model, message = build_words_display(self._current_frame)
        has_space_for_panel = (
            len(self._table_client.view.players) <= _MAX_PLAYERS_WITH_JOIN_PANEL
            and self.screen_size.width >= _WIDE_MIN_WIDTH
        )
        self._update_join_panel(has_space_for_panel or isinstance(model, RaceDisplay))
        self._show_model(model, message)

    @override
    def _get_game_accessible_text(self) -> Iterable[str]:
        return iter_display_accessible_text(self._current_frame)


class _DiceSpectatorScreen(SpectatorScreen):
    def __init__(
        self, room_service: RoomService, room: Room, client: ClientSession, game: RoomGame
    ) -> None:
        super().__init__(room_service, room, client, game)
        self._table_client: TableClient[Any, Any] = TableClient(game.table, (), self.request_redraw)
        info = game.table.header.table
        self._board = (KidsBoard if info and info.kids else DiceBoard)(self._table_client.view)
        self._ended_at: float | None = None

    @override
    def update_widgets(self) -> None:
        if self._ended_at is None and self._table_client.view.is_over:
            self._ended_at = self.stinker_app.clock.time()
        self._board.display = self._is_playing
        super().update_widgets()

    @override
    def get_next_frame_delay_ms(self) -> float | None:
        if not self._is_playing:
            return None
        if self._ended_at is not None:
            return 1000 * _FINAL_BOARD_SECONDS
        is_animating = (
            elapsed := self._model.elapsed_ms
        ) is not None and elapsed <= MAX_ANIMATION_MS
        return (
            acquire_frame_interval_ms(self, self.stinker_app.clock)
            if is_animating and self._table_client.is_running
            else None
        )

    @override
    def on_unmount(self) -> None:
        self._table_client.leave_table()

    @property
    @override
    def _is_playing(self) -> bool:
        if self._ended_at is None or self._table_client.view.ended_early:
            return super()._is_playing
        return self.stinker_app.clock.time() < self._ended_at + _FINAL_BOARD_SECONDS

    @property
    def _model(self) -> DiceModel:
        table_client, elapsed_ms = self._table_client, None
        if (
            table_client.is_animated
            and (pause_elapsed_ms := table_client.pause_elapsed_ms) is not None
        ):
            elapsed_ms = round(
                (pause_elapsed_ms - pause_elapsed_ms % FRAME_MS) / table_client.pause_factor
            )
        view = table_client.view
        message = self._get_room_status_or(build_dice_caption(view, (), elapsed_ms, False))
        previous_turn = view.recent[-1] if view.recent and not table_client.is_animated else None
        return DiceModel(view, message, elapsed_ms, previous_turn=previous_turn)

    @override
    def _get_main_widgets(self) -> Iterable[Widget]:
        return [self._board, *super()._get_main_widgets()]

    @override
    def _get_progress_and_clock(self) -> tuple[str, str]:
        return format_turn_title(self._table_client.view), ""

    @override
    def _update_game_widgets(self) -> None:
        self._update_join_panel(self.screen_size.width >= _WIDE_MIN_WIDTH)
        model, shows_headline = self._model, self.screen_size.height >= _HEADLINE_MIN_SCREEN_HEIGHT
        headline = HeadlineDisplay(
            model.status_message.text, get_message_color(model.status_message)
        )
        self._display_canvas.styles.height = _HEADLINE_HEIGHT
        self._display_canvas.set_content(headline if shows_headline else None)
        self._caption.set_content(None)
        self._board.show_model(model)

    @override
    def _get_game_accessible_text(self) -> Iterable[str]:
        return iter_dice_accessible_text(self._model)
