"""The screen that lists past games."""

import asyncio
from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass, field
from functools import partial
from typing import override

from textual import work
from textual.containers import Container
from textual.widget import Widget

from engine.errors import FileError
from engine.text import format_count, normalize_punctuation
from replays.catalog import ReplayCatalog
from replays.summary import GameSummary
from tui.app.base.bars import Caption, Title
from tui.app.library.base import BaseLibraryScreen, IndexProgressed
from tui.app.library.game_widgets import (
    GameCard,
    GameCardModel,
    GameList,
    SearchBar,
    build_game_row,
)
from tui.app.library.joke_book import JokeBookScreen
from tui.app.sharing.link import LinkScreen
from tui.controllers.instructions import CONFIRM, RESUME_GAME, Instruction, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import TextField

_MAX_SEARCH_LENGTH = 50
_PREFETCH_ROWS = 40  # rows fetched on either side of the visible ones
_SIDE_BY_SIDE_MIN_WIDTH = 132  # columns needed to show the card beside the list


@dataclass(frozen=True)
class _Filter:
    search: str = ""
    own_only: bool = False


@dataclass(frozen=True)
class _Page:
    """A window of the games that match a filter, keyed by list index. Example games come last."""

    filter: _Filter | None = None
    game_count: int = 0
    row_count: int = 0
    games: dict[int, GameSummary] = field(default_factory=dict)


def _query_page(
    catalog: ReplayCatalog,
    user_id: str | None,
    game_filter: _Filter,
    visible_range: range,
) -> _Page:
    """Return the games that match `game_filter` in and around `visible_range`, and the examples."""
    game_count = catalog.count_games(user_id, game_filter.search, own_only=game_filter.own_only)
    limit = len(visible_range) + 2 * _PREFETCH_ROWS
    offset = max(0, min(visible_range.start - _PREFETCH_ROWS, game_count - limit))
    games = catalog.list_games(
        user_id,
        game_filter.search,
        own_only=game_filter.own_only,
        offset=offset,
        limit=limit,
    )
    if len(games) < limit:
        game_count = offset + len(games)  # some may have been deleted since the count
    examples = [] if game_filter.own_only else catalog.list_examples(game_filter.search)
    games_by_index = dict(enumerate(games, offset)) | dict(enumerate(examples, game_count))
    return _Page(game_filter, game_count, game_count + len(examples), games_by_index)


class LibraryScreen(BaseLibraryScreen):
    DEFAULT_CSS = """
    LibraryScreen {
        Container { height: 1fr; margin: 0 1; }
        GameCard { height: 7; }
        Caption { height: auto; }
        &.tall GameCard { height: 12; }
        &.narrow Container, &.narrow SearchBar { margin: 0; }
        &.short SearchBar { height: 1; }
        &.short GameCard { height: 5; }
        &.wide Container { layout: horizontal; }
        &.wide GameList { width: 3fr; min-width: 78; }
        &.wide GameCard { width: 2fr; height: 1fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._search_bar, self._list = SearchBar(), GameList()
        self._card, self._caption = GameCard(), Caption()
        self._filter, self._page = _Filter(), _Page()
        self._search_field = TextField(
            "Search",
            _MAX_SEARCH_LENGTH,
            on_change=self._apply_search,
            parse_input=normalize_punctuation,
        )
        self._game_to_delete: GameSummary | None = None  # while its deletion is being confirmed

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._search_bar, Container(self._list, self._card), self._caption]

    @override
    def get_title(self) -> Title:
        if not (applied_filter := self._page.filter):
            return Title("Replays")
        games = f"{self._page.game_count:,} {'game' if self._page.game_count == 1 else 'games'}"
        if examples := self._page.row_count - self._page.game_count:
            games += f" and {format_count(examples, 'example')}"
        if self.screen_size.is_narrow:
            games = f"{self._page.row_count:,}"
            games += " in all" * (not applied_filter.own_only and not applied_filter.search)
        return Title(
            "Replays",
            games + " of yours" * applied_filter.own_only + " found" * bool(applied_filter.search),
        )

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._game_to_delete:
            yield KeyBinding(
                "y", partial(self._confirm_deletion, self._game_to_delete), "yes, delete it"
            )
            yield KeyBinding("n enter", self._cancel_deletion, "no, keep it")
            return
        game, services = self._selected_game, self.stinker_app.services
        can_watch = bool(game and game.game)
        yield KeyBinding("enter", self._open_selected_game, "watch" * can_watch)
        if game and services.may_resume(game):
            yield KeyBinding(
                "ctrl+r", partial(self.stinker_app.resume_saved_game, game.path), "resume"
            )
        yield from self._list.get_navigation_bindings()
        if game and services.may_delete(game):
            # Inside the search text, Delete deletes a character.
            names, label = (
                ("ctrl+d", "")
                if self._search_field.line.grapheme_at_cursor
                else ("delete ctrl+d", "del")
            )
            yield KeyBinding(names, partial(self._request_deletion, game), "delete", label)
        if services.capabilities.has_other_users:
            toggled_filter = replace(self._filter, own_only=not self._filter.own_only)
            yield KeyBinding(
                "tab",
                partial(self._apply_filter, toggled_filter),
                "only mine" if toggled_filter.own_only else "all games",
            )
        yield from self._search_field.get_key_bindings(is_listed=False)
        yield KeyBinding("f2", self.stinker_app.show_statistics, "my record")
        yield KeyBinding("f3", lambda: self.app.push_screen(JokeBookScreen()), "joke book")
        if game and not game.is_example and (sharing := services.sharing):
            yield KeyBinding(
                "f4", lambda: self.app.push_screen(LinkScreen(sharing, game.id)), "share"
            )

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        if self._game_to_delete:
            return KeyBinding("escape", self._cancel_deletion, "keep it")
        if self._filter.search:
            return KeyBinding("escape", partial(self._search_field.set_text, ""), "clear")
        return super().get_exit_binding()

    @override
    def handle_text_input(self, text: str) -> None:
        # Many users start a search with a slash.
        super().handle_text_input(text if self._filter.search else text.lstrip("/ "))

    @override
    def get_active_text_field(self) -> TextField | None:
        return None if self._game_to_delete else self._search_field

    @override
    def update_widgets(self) -> None:
        page, services, is_narrow = (
            self._page,
            self.stinker_app.services,
            self.screen_size.is_narrow,
        )
        self.set_class(self.app.size.width >= _SIDE_BY_SIDE_MIN_WIDTH, "wide")
        self.set_class(self.app.size.height >= 36, "tall")
        self._search_bar.set_content(self._search_field.line)
        self._list.set_rows(
            page.row_count,
            lambda index: (
                build_game_row(page.games[index], is_narrow) if index in page.games else None
            ),
            "Nothing here." if self.is_index_current else "",
        )
        game, in_browser = (
            self._game_to_delete or self._selected_game,
            bool(self.stinker_app.browser_page),
        )
        self._card.set_content(
            GameCardModel(game, services.capabilities, services.ssh_destination, in_browser)
        )
        self._caption.set_content(self._build_caption())
        if any(index not in page.games for index in self._list.visible_range):
            self.schedule_fetch()

    @override
    def on_index_progressed(self, _: IndexProgressed) -> None:
        self.schedule_fetch()

    @override
    async def fetch_data(self) -> None:
        user_id, visible_range = self.stinker_app.services.user_id, self._list.visible_range
        page = await asyncio.to_thread(
            _query_page, self.catalog, user_id, self._filter, visible_range
        )
        selected_game = (
            self._selected_game
            if self._list.selected_index and page.filter == self._page.filter
            else None
        )
        self._page = page
        # Keep the same game selected when new games are inserted above it.
        for index, game in page.games.items():
            if selected_game and game.path == selected_game.path:
                self._list.selected_index = index

    @property
    def _selected_game(self) -> GameSummary | None:
        return self._page.games.get(self._list.selected_index)

    def _build_caption(self) -> StatusMessage:
        game = self._selected_game
        if self._game_to_delete:
            return StatusMessage(
                "Delete this game for good? It will no longer count in your record.",
                Severity.WARNING,
            )
        if self.progress_message:
            return self.progress_message
        if game is None and (self._page.row_count or not self.is_index_current):
            text = "Looking for past games…"
        elif game is None and self._filter.search:
            text = Instruction(
                "No game matches. Press Esc to clear the search.",
                "No game matches. Tap “clear” to end the search.",
            )
        elif game is None:
            text = "No games yet. Play one, and its replay will be here."
        elif game.error:
            hint = (
                format_instruction(t"{CONFIRM} shows it up to the break.")
                if game.game
                else "It cannot be watched."
            )
            text = format_instruction(t"This file is damaged. {hint}")
        elif self.stinker_app.services.may_resume(game):
            text = format_instruction(
                t"This game is unfinished. {CONFIRM} watches it, and {RESUME_GAME} plays on."
            )
        elif link := self._get_share_link(game):
            text = (
                "This game is shared by link." if self.screen_size.is_narrow else f"Shared: {link}"
            )
        elif game.is_example and not (self._page.game_count or self._filter.search):
            text = format_instruction(
                t"Your games will be listed here. {CONFIRM:Press} to watch an example."
            )
        else:
            text = format_instruction(t"Choose a game, and {CONFIRM:press} to watch it.")
        return StatusMessage(text)

    def _get_share_link(self, game: GameSummary) -> str:
        """Return `game`'s share link if it has one and the user played in it, otherwise ""."""
        services = self.stinker_app.services
        has_played = any(
            participant.user_id == services.user_id for participant in game.participants
        )
        return services.sharing.get_share_url(game.id) if services.sharing and has_played else ""

    def _apply_search(self) -> None:
        self._apply_filter(replace(self._filter, search=self._search_field.text))

    def _apply_filter(self, game_filter: _Filter) -> None:
        """If `game_filter` differs from the current one, use it, select the first row and
        refetch.
        """
        if game_filter != self._filter:
            self._filter = game_filter
            self._list.select_row(0)
            self.schedule_fetch()

    @work
    async def _open_selected_game(self) -> None:
        if self._page.filter != self._filter or not self._selected_game:
            await self.fetch_and_redraw()  # Enter was pressed before the list was loaded
        if (game := self._selected_game) and game.game:
            await self.open_replay(game.path)

    def _request_deletion(self, game: GameSummary) -> None:
        """Show the prompt to confirm deleting `game`."""
        self._game_to_delete = game

    def _cancel_deletion(self) -> None:
        self._game_to_delete = None

    def _confirm_deletion(self, game: GameSummary) -> None:
        self._game_to_delete = None
        self._delete_game(game)

    @work
    async def _delete_game(self, game: GameSummary) -> None:
        """Delete `game`'s replay in a thread, warn if that fails, and reload the list."""
        try:
            await asyncio.to_thread(self.stinker_app.services.delete_replay, game)
        except FileError as error:
            self.stinker_app.show_warning(str(error))
        await self.fetch_and_redraw()
