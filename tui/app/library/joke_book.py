"""The joke book screen: the starred answers, each of which opens its replay at that answer."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import override

from textual import work
from textual.widget import Widget

from engine.errors import StinkerError
from engine.text import format_count
from replays.jokes import Joke, JokeKey, find_joke_updates, get_joke_entry_index
from replays.reader import read_replay
from replays.summary import GameSummary
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.text import format_date
from tui.app.game.pause import PauseMessage
from tui.app.library.base import BaseLibraryScreen
from tui.app.sharing.clipboard import CopyScreen
from tui.app.sharing.jokes import JokeCard, JokeList, JokeRow, format_attribution
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage

_EMPTY_TEXT = "No jokes yet. When an answer makes you laugh, in a game or a replay, star it."


class JokeBookScreen(BaseLibraryScreen):
    DEFAULT_CSS = """
    JokeBookScreen {
        JokeCard { height: 55%; }
        JokeList { margin: 0 1; }
        Caption { height: auto; }
        &.narrow JokeList { margin: 0; }
        &.narrow JokeCard, &.short JokeCard { height: 45%; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._card, self._list, self._caption = JokeCard(), JokeList(), Caption()
        self._pig = PauseMessage()
        # An unstarred joke stays listed, so it can be starred again.
        self._jokes: list[Joke] = []
        self._starred_keys: set[JokeKey] = set()
        self._games_by_id: dict[str, GameSummary | None] = {}
        self._error_message = ""
        self._load_jokes()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._card, self._list, self._pig, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Joke book", format_count(len(self._starred_keys), "joke"))

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if joke := self._selected_joke:
            if self._games_by_id.get(joke.game):
                yield KeyBinding("enter", partial(self._open_joke_replay, joke), "see it played")
            yield from self._list.get_navigation_bindings()
            yield KeyBinding(
                "c f4", lambda: self.app.push_screen(CopyScreen("Joke", joke.lines)), "copy"
            )
            description = "unstar" if joke.key in self._starred_keys else "star again"
            yield KeyBinding("s f3 delete", partial(self._toggle_star, joke), description)

    @override
    def get_accessible_text(self) -> Iterable[str]:
        joke = self._selected_joke
        return (
            filter(None, (joke.prompt, joke.answer, joke.pitch, format_attribution(joke)))
            if joke
            else ()
        )

    @override
    def update_widgets(self) -> None:
        self._list.set_rows(len(self._jokes), self._build_row)
        self._list.display = bool(self._jokes)
        self._card.set_content(self._selected_joke)
        self._pig.set_content(None if self._jokes else self._error_message or _EMPTY_TEXT)
        self._caption.set_content(
            self._build_caption(joke) if (joke := self._selected_joke) else None
        )

    @override
    def on_screen_resume(self) -> None:
        self._load_jokes()  # the viewer may have changed it
        self.schedule_fetch()

    @override
    async def fetch_data(self) -> None:
        """Look up each joke's game, and update jokes whose result or hidden content has changed."""
        services, ids = self.stinker_app.services, {joke.game for joke in self._jokes}

        def find_games() -> dict[str, GameSummary | None]:
            """Return the summary of each joke's game by id, with None for a game that is
            not found.
            """
            examples = {game.id: game for game in self.catalog.list_examples()}
            find_game = partial(self.catalog.find_game, services.user_id)
            return {game_id: find_game(game_id) or examples.get(game_id) for game_id in ids}

        self._games_by_id = await asyncio.to_thread(find_games)
        undecided_ids = {joke.game for joke in self._jokes if joke.won is None}
        for game in filter(None, self._games_by_id.values()):
            # A server applies hidden content to its users' joke books, but not to the operator's
            # local one.
            is_downloaded = game.origin == "server" and services.capabilities.owns_data_directory
            if game.id in undecided_ids or is_downloaded:
                with suppress(StinkerError):
                    replay = await asyncio.to_thread(read_replay, game.path)
                    if revised := find_joke_updates(self._jokes, replay):
                        services.joke_book.update_jokes(revised)
                        self._load_jokes()

    @property
    def _selected_joke(self) -> Joke | None:
        return next(iter(self._jokes[self._list.selected_index :]), None)

    def _build_row(self, index: int) -> JokeRow:
        joke = self._jokes[index]
        return JokeRow(
            joke.key in self._starred_keys,
            joke.answer,
            joke.prompt * (not self.screen_size.is_narrow),
        )

    def _build_caption(self, joke: Joke) -> StatusMessage:
        """Return any error, or else `joke`'s date and round, and why its replay is unavailable if
        it is.
        """
        if self._error_message:
            return StatusMessage(self._error_message, Severity.WARNING)
        sharing, date_text = (
            self.stinker_app.services.sharing,
            f"{format_date(joke.played)}, round {joke.round}.",
        )
        if (
            self._games_by_id.get(joke.game)
            or joke.game not in self._games_by_id
            or not self.is_index_current
        ):
            return StatusMessage(date_text)
        if sharing and sharing.is_game_unfinished(joke.game):
            return StatusMessage(f"{date_text} Its replay opens once the game is over.")
        return StatusMessage(f"{date_text} Its replay is not in the library, but the joke stays.")

    def _load_jokes(self) -> None:
        joke_book = self.stinker_app.services.joke_book
        self._jokes = joke_book.list_jokes()
        self._error_message = joke_book.error_message
        self._starred_keys = {joke.key for joke in self._jokes}

    def _toggle_star(self, joke: Joke) -> None:
        """Remove `joke` from the joke book, or add it back. It stays in the list either way."""
        joke_book = self.stinker_app.services.joke_book
        try:
            is_starred = joke_book.toggle_joke(joke)
            self._error_message = joke_book.error_message
        except StinkerError as error:
            self._error_message = str(error)
        else:
            (self._starred_keys.add if is_starred else self._starred_keys.discard)(joke.key)

    @work
    async def _open_joke_replay(self, joke: Joke) -> None:
        """Open the replay of `joke`'s game at that answer, if the game is in the catalog."""
        if game := self._games_by_id.get(joke.game):
            await self.open_replay(game.path, partial(get_joke_entry_index, joke))
