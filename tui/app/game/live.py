"""The base screen of both games: connects a controller to a board, chat, tips and an exit key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, override

from textual import events
from textual.geometry import NULL_REGION, Region
from textual.screen import Screen
from textual.widget import Widget

from engine.words.view import WordsView
from replays.rounds import list_public_rounds
from tui.app.base.bars import Title
from tui.app.base.screen import StinkerScreen
from tui.app.game.chat import ChatView
from tui.app.game.tip import TipWidget
from tui.app.sharing.link import LinkScreen
from tui.app.sharing.starring import StarrableGame, StarScreen, create_round_copy_screen
from tui.controllers.bell import TurnDetector
from tui.controllers.controller import Controller, PlayContext
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import acquire_frame_interval_ms
from tui.controllers.text_field import TextField
from tui.controllers.tips import TipScheduler
from tui.rooms.table_session import TableSession

_FULL_FOOTER_MIN_WIDTH = 100  # columns needed to show every game-over key binding in the footer


@dataclass(frozen=True)
class _Overlay:
    """A screen over the table that shows the game's contents, and the game's state as it opened."""

    screen: Screen[Any]
    round_count: int
    hidden_count: int


class LiveGameScreen(StinkerScreen):
    DEFAULT_CSS = """
    LiveGameScreen > ChatPanel { layer: air; dock: bottom; height: 40%; margin-bottom: 1; }
    LiveGameScreen.narrow > ChatPanel { margin-bottom: 2; }
    LiveGameScreen.narrow.short > ChatPanel { margin-bottom: 1; }
    LiveGameScreen.narrow.short KeyBar { height: 1; }
    LiveGameScreen.in-page > ChatPanel,
    LiveGameScreen.in-page.narrow > ChatPanel,
    LiveGameScreen.in-page.narrow.short > ChatPanel { margin-bottom: 0; }
    """

    REDRAWS_ON_SERVER_CHANGE = True
    # On a small screen; choose the end of the board that has nothing to tap.
    IS_TIP_ABOVE_BOARD = False
    controller: Controller[Any, Any]  # created by each subclass

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        app = self.stinker_app
        self.session, self.help_topic = session, session.game_id
        self._chat = ChatView(session.chat_channel) if session.chat_channel else None
        self._tip_widget = TipWidget()
        self._sharing_screen: _Overlay | None = None
        self._bell = TurnDetector()
        self._tip_scheduler = TipScheduler(
            session.game_id,
            lambda: app.settings.tips_seen,
            lambda name: app.update_settings(tips_seen=(*app.settings.tips_seen, name)),
        )

    def get_board_widget(self) -> Widget:
        raise NotImplementedError

    def get_game_title(self) -> Title:
        """Return the title bar's content, before the chat's reminder is added."""
        raise NotImplementedError

    def update_board(self) -> None:
        """Update the board widget from the controller's current state."""
        raise NotImplementedError

    def get_board_accessible_text(self) -> Iterable[str]:
        """Return lines that describe the board to a screen reader."""
        raise NotImplementedError

    def get_tip_region(self) -> Region:
        """Return the screen region that a tip covers when the screen is not small."""
        raise NotImplementedError

    def has_space_for_tip(self) -> bool:
        return True

    def find_focused_answer_index(self) -> int | None:
        """Return the focused answer's index in reading order, or None if no answer is focused."""
        return None

    def get_game_over_bindings(self) -> Iterable[KeyBinding]:
        """Yield the key bindings that open other screens once the game is over."""
        app, table_client = self.stinker_app, self.controller.client
        yield self.make_overlay_key(
            "v", lambda: app.show_review(table_client.build_replay()), "review"
        )
        yield self.make_overlay_key(
            "w", lambda: app.show_replay(table_client.build_replay()), "replay"
        )
        yield KeyBinding("m", app.show_home_screen, app.home_screen_name)

    def make_overlay_key(self, name: str, show: Callable[[], object], label: str) -> KeyBinding:
        """Return a key for `show`, which pushes a screen that is closed once it is stale."""
        return KeyBinding(name, partial(self._open_overlay, show), label)

    def create_play_context(self) -> PlayContext:
        """Return the clock, solver and callbacks that the game's controller needs from the app."""
        app = self.stinker_app
        return PlayContext(
            app.clock,
            app.services.solver,
            self.session.allows_coach,
            is_coach_enabled=lambda: app.settings.coach,
            set_coach_enabled=lambda coach: app.update_settings(coach=coach),
            request_rematch=self.session.request_rematch,
            get_frame_interval_ms=lambda: acquire_frame_interval_ms(self, app.clock),
        )

    @override
    def get_next_frame_delay_ms(self) -> int | None:
        return self.controller.get_redraw_delay_ms()

    @property
    @override
    def can_animate(self) -> bool:
        return self.is_visible_to_user and self.controller.client.is_running

    @override
    def get_title(self) -> Title:
        title = self.get_game_title()
        return self._chat.with_reminder(title, self.screen_size) if self._chat else title

    @override
    def compose_body(self) -> Iterable[Widget]:
        yield from (
            (self._tip_widget, self.get_board_widget())
            if self.IS_TIP_ABOVE_BOARD
            else (self.get_board_widget(), self._tip_widget)
        )
        if self._chat:
            yield from (self._chat.bar, self._chat.panel)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._chat:
            yield from self._chat.editor.get_key_bindings()
            if self._chat.editor.is_open:
                return
        is_over, channel = self.controller.view.is_over, self.session.chat_channel
        # In a shared room, all players must agree to a rematch, so Enter cannot start one.
        rematch_bindings = channel.get_rematch_key_bindings() if is_over and channel else None
        yield from (
            self.controller.get_key_bindings() if rematch_bindings is None else rematch_bindings
        )
        yield from self._get_sharing_bindings()
        if is_over:
            yield from self.get_game_over_bindings()

    @override
    def get_exit_binding(self) -> KeyBinding:
        if self._chat and self._chat.editor.is_open:
            return KeyBinding("escape", self._chat.editor.toggle_open, "back")
        if self.controller.view.is_over and self.session.can_pause:
            return KeyBinding(
                "escape", self.stinker_app.show_home_screen, self.stinker_app.home_screen_name
            )
        description = "pause" if self.session.can_pause else "table"
        return KeyBinding(
            "escape", lambda: self.stinker_app.show_pause_screen(self.session), description
        )

    @override
    def handle_text_input(self, text: str) -> None:
        if self._chat and self._chat.editor.is_open:
            super().handle_text_input(text)
            return
        if not self.controller.accepts_text:
            self.handle_unbound_text(text)
        self.controller.handle_text_input(text)

    @override
    def get_active_text_field(self) -> TextField | None:
        return (
            self._chat.editor.text_field if self._chat else None
        ) or self.controller.get_text_field()

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield from self._chat.get_accessible_text() if self._chat else ()
        yield from self.get_board_accessible_text()

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self.controller.prepare_for_key()
        return super().handle_key_press(key_name, character)

    @override
    def update_widgets(self) -> None:
        self.controller.sync_view()
        self._close_sharing_screen_on_new_round()
        self.update_board()
        self._update_tip()
        if self._chat:
            self._chat.update_widgets()
        if self.stinker_app.settings.bell and self._bell.poll_new_turn(self.controller.client):
            self.app.bell()

    @override
    def on_mount(self) -> None:
        self.session.set_visible(self.is_visible_to_user)

    @override
    def on_screen_resume(self) -> None:
        self.session.set_visible(self.is_visible_to_user)

    @override
    def on_screen_suspend(self) -> None:
        self.session.set_visible(False)

    @override
    def on_resize(self, _: events.Resize) -> None:
        self.session.set_visible(self.is_visible_to_user)
        self.call_after_refresh(self._update_tip)  # the tip's region is known only after layout

    @override
    def on_unmount(self) -> None:
        self.session.set_visible(False)
        self.controller.client.leave_table()

    def _get_sharing_bindings(self) -> Iterable[KeyBinding]:
        """Yield the star, copy and share bindings that currently apply.

        During a game they use only function keys, because letters may be part of a pitch.
        """
        view, sharing = self.controller.view, self.stinker_app.services.sharing
        if isinstance(view, WordsView) and (view.results if view.is_over else view.read):
            star_keys, copy_keys = ("s f3", "c f4") if view.is_over else ("f3", "f4")
            shows_copy_in_footer = (
                self.app.size.width >= _FULL_FOOTER_MIN_WIDTH
                if view.is_over
                else view.is_round_decided
            )
            yield KeyBinding(
                star_keys,
                self._open_star_screen,
                "star" * (view.is_over or view.is_round_decided),
                button_label="star",
            )
            yield KeyBinding(
                copy_keys,
                self._open_copy_screen,
                "copy" * shows_copy_in_footer,
                button_label="copy",
            )
        if view.is_over and sharing and not self.session.is_for_kids:
            create_link_screen = partial(LinkScreen, sharing, self.session.replay_id)
            yield KeyBinding("l", lambda: self.app.push_screen(create_link_screen()), "share")

    def _open_star_screen(self) -> None:
        """Open the screen for starring answers, at the latest round."""
        table_client, is_over = self.controller.client, self.controller.view.is_over
        game = StarrableGame(
            self.session.replay_id, self.session.started_at, lambda: table_client.view
        )
        answer_index = None if is_over else self.find_focused_answer_index()
        self._push_sharing_screen(
            StarScreen(
                game,
                len(list_public_rounds(table_client.view)),
                answer_index,
                closes_after_toggle=not is_over,
            )
        )

    def _open_copy_screen(self) -> None:
        """Open the screen that copies the latest round's text to the clipboard."""
        view = self.controller.view
        self._push_sharing_screen(create_round_copy_screen(list_public_rounds(view)[-1], view))

    def _push_sharing_screen(self, screen: StinkerScreen) -> None:
        """Push `screen`, and record it so that it can be closed when the next round starts."""
        self._open_overlay(partial(self.app.push_screen, screen))

    def _open_overlay(self, show: Callable[[], object]) -> None:
        show()
        hidden_count = self.controller.client.count_hidden_items()
        self._sharing_screen = _Overlay(self.app.screen, self._count_rounds(), hidden_count)

    def _count_rounds(self) -> int:
        view = self.controller.view
        return len(list_public_rounds(view)) if isinstance(view, WordsView) else 0

    def _is_stale(self, overlay: _Overlay) -> bool:
        """Return whether a round has begun or been dropped, or `overlay` may show hidden text."""
        view, table_client = self.controller.view, self.controller.client
        if not (view.is_over or view.read) or self._count_rounds() < overlay.round_count:
            return True
        is_live = self.app.screen is overlay.screen and isinstance(overlay.screen, StarScreen)
        return not is_live and table_client.count_hidden_items() != overlay.hidden_count

    def _close_sharing_screen_on_new_round(self) -> None:
        """Close the star or copy screen if it is stale.

        In a shared room the game continues behind that screen, and a race must not start unseen.
        """
        overlay = self._sharing_screen
        if overlay and (overlay.screen not in self.app.screen_stack or self._is_stale(overlay)):
            self._sharing_screen = None
            while overlay.screen in self.app.screen_stack:
                self.stinker_app.close_current_screen()

    def _update_tip(self) -> None:
        """Show the tutorial tip that is due, or hide the tip if there is none."""
        controller, tip = self.controller, ""
        if (
            controller.client.seats
            and not self.session.is_for_kids
            and not self._tip_scheduler.is_done
        ):
            if controller.view.is_over:
                self._tip_scheduler.mark_game_finished()
            elif self.is_visible_to_user:
                tip = self._tip_scheduler.update_tip(
                    controller.get_tips(), controller.client.now_ms
                )
        tip = self._tip_widget.translate_for_touch(tip) if self.has_space_for_tip() else ""
        if self.screen_size.is_small:
            self._tip_widget.show_inline(tip)
        else:
            self._tip_widget.show_as_overlay(tip, self.get_tip_region() if tip else NULL_REGION)
