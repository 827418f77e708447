"""The main menu."""

import asyncio
from collections.abc import Iterable
from typing import override

from textual import work
from textual.widget import Widget
from textual.worker import get_current_worker

from engine.text import join_names
from replays.saved_game import find_latest_saved_game
from replays.summary import GameSummary
from tui.app.base.bars import Title
from tui.app.menu.base import BaseMenuScreen, MenuItem, MenuModel
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage


class MenuScreen(BaseMenuScreen):
    def __init__(self) -> None:
        super().__init__()
        self._unfinished_game: GameSummary | None = None
        self._is_searching = True
        self._should_resume_after_search = False

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self.menu, self.caption]

    @override
    def get_title(self) -> Title:
        return Title("Stinker", "two table games")

    @override
    def get_button_items(self) -> Iterable[MenuItem]:
        app, game = self.stinker_app, self._unfinished_game
        description = "No game is waiting to be finished."
        if game:
            description = f"Go on with {game.title}: {join_names(list(game.names))}."
        yield MenuItem(
            "c", "Continue", description, self._resume_unfinished_game, is_dimmed=not game
        )
        yield self.create_daily_item()
        yield MenuItem(
            "k",
            "For kids",
            "The dice game for children who cannot read yet.",
            self._open_kids_setup,
        )
        yield MenuItem(
            "f", "Friends", "Host a table that phones and laptops can join.", self._open_party_setup
        )
        yield MenuItem("p", "Practice", "Puzzles and drills that make you better.", app.show_drills)
        yield MenuItem(
            "w", "Cards", "Write cards of your own, or paste a list.", self._open_packs_screen
        )
        yield MenuItem("r", "Replays", "Past games, and your joke book.", app.show_library)
        yield MenuItem(
            "y", "Your record", "Your progress, and your best answers.", app.show_statistics
        )
        yield MenuItem("b", "The bots", "Meet the six characters.", self._open_characters_screen)
        yield MenuItem("s", "Settings", "Name, theme, pace, motion and coach.", app.show_settings)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield from super().get_key_bindings()
        yield KeyBinding("q", self.app.exit, "quit")

    @override
    def update_widgets(self) -> None:
        items = self.get_menu_items()
        self.menu.set_content(MenuModel(items, self.selected_index))
        message = StatusMessage(self.describe_item(items[self.selected_index]))
        if self._unfinished_game and self.selected_index == 0:
            resume_prompt = (
                f"Your game of {self._unfinished_game.title} is waiting: press C to continue it."
            )
            message = StatusMessage(resume_prompt, Severity.IMPORTANT)
        self.caption.set_content(message)

    @override
    def on_screen_resume(self) -> None:
        self._is_searching = True
        self.call_after_refresh(self._load_unfinished_game)

    @override
    def on_screen_suspend(self) -> None:
        self._should_resume_after_search = False
        self.workers.cancel_node(self)

    @work(exclusive=True)
    async def _load_unfinished_game(self) -> None:
        """Scan the replays in a thread for the newest unfinished game, store it and redraw.

        The game is resumed if the user chose Continue during the scan.
        """
        library, worker = self.stinker_app.services.replay_catalog, get_current_worker()
        await asyncio.to_thread(library.refresh_index, None, lambda: worker.is_cancelled)
        self._unfinished_game = await asyncio.to_thread(find_latest_saved_game, library)
        self._is_searching = False
        if self._should_resume_after_search:
            self._resume_unfinished_game()
        self.redraw_screen()

    def _resume_unfinished_game(self) -> None:
        """Resume the newest unfinished game, if any.

        During the scan, defer that until it finishes.
        """
        self._should_resume_after_search = self._is_searching
        if self._unfinished_game and not self._is_searching:
            self.stinker_app.resume_saved_game(self._unfinished_game.path)

    def _open_kids_setup(self) -> None:
        from tui.app.kids.setup import KidsSetupScreen

        self.app.push_screen(KidsSetupScreen())

    def _open_party_setup(self) -> None:
        from tui.app.menu.party import PartyScreen

        self.app.push_screen(PartyScreen())

    def _open_packs_screen(self) -> None:
        from tui.app.cards.packs import PacksScreen

        self.app.push_screen(PacksScreen())

    def _open_characters_screen(self) -> None:
        from tui.app.menu.characters import CharactersScreen

        self.app.push_screen(CharactersScreen())
