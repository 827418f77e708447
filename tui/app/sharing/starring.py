"""The screen that lists a round's answers, to add them to the joke book or remove them from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import override

from textual.widget import Widget

from engine.errors import StinkerError
from engine.words.view import WordsView
from replays.export import format_round_lines
from replays.jokes import Joke, create_joke
from replays.rounds import PublicRound, list_public_rounds
from tui.app.base.bars import Caption, Title
from tui.app.base.screen import StinkerScreen
from tui.app.sharing.clipboard import CopyScreen
from tui.app.sharing.jokes import JokeCard, JokeList, JokeRow, format_attribution
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage

_STARRED_MESSAGE = "Starred. Your joke book is under Replays."


@dataclass(frozen=True)
class StarrableGame:
    """A word game whose answers can be starred. It may still be in progress."""

    id: str
    started_at: datetime
    get_view: Callable[[], WordsView]


def create_round_copy_screen(game_round: PublicRound, view: WordsView) -> CopyScreen:
    """Return a screen that copies the text of `game_round` to the clipboard."""
    return CopyScreen(f"Round {game_round.number}", format_round_lines(game_round, view))


class StarScreen(StinkerScreen):
    DEFAULT_CSS = """
    StarScreen {
        JokeCard { height: 1fr; }
        JokeList { margin: 0 1; max-height: 50%; }
        Caption { height: auto; }
        &.narrow JokeList { margin: 0; }
    }
    """

    REDRAWS_ON_SERVER_CHANGE = True  # a room's host may hide an answer

    help_topic = None

    def __init__(
        self,
        game: StarrableGame,
        round_number: int,
        answer_index: int | None = None,
        closes_after_toggle: bool = False,
    ) -> None:
        """Start at `round_number`, selecting `answer_index`, or the winning answer if that is None.

        `closes_after_toggle` closes the screen after one change, for a game that is in progress.
        """
        super().__init__()
        self._game, self._closes_after_toggle = game, closes_after_toggle
        self._card, self._list, self._caption = JokeCard(), JokeList(), Caption()
        self._status_message: StatusMessage | None = None
        self._select_round(round_number, answer_index)
        joke_book = self.stinker_app.services.joke_book
        self._starred_keys = {joke.key for joke in joke_book.list_jokes()}
        if joke_book.error_message:
            self._status_message = StatusMessage(joke_book.error_message, Severity.WARNING)

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._card, self._list, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Star", f"round {self._round_number} of {self._game.get_view().rules.rounds}")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if joke := self._selected_joke:
            description = "unstar" if joke.key in self._starred_keys else "star"
            yield KeyBinding("enter space s f3", self._toggle_star, description)
        yield from self._list.get_navigation_bindings()
        if (round_count := len(list_public_rounds(self._game.get_view()))) > 1:
            yield KeyBinding(
                "right",
                partial(self._select_round, self._round_number % round_count + 1),
                "round",
                "←→",
            )
            yield KeyBinding(
                "left", partial(self._select_round, (self._round_number - 2) % round_count + 1)
            )
        yield KeyBinding("c f4", self._open_copy_screen, "copy round")

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield self._round.prompt
        if joke := self._selected_joke:
            yield f"{joke.answer}, by {format_attribution(joke)}" + ". Starred" * (
                joke.key in self._starred_keys
            )

    @override
    def update_widgets(self) -> None:
        rows = [self._build_row(joke) for joke in self._jokes]
        self._list.styles.height = max(1, len(rows)) * (3 if self.is_touch else 1) + 2
        self._list.set_rows(len(rows), rows.__getitem__, "This round has no answer to star.")
        self._card.set_content(self._selected_joke)
        advice = format_instruction(
            t"Choose any answer, and {CONFIRM:press} to keep it in your joke book."
        )
        self._caption.set_content(self._status_message or StatusMessage(advice))

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    @property
    def _round(self) -> PublicRound:
        """The round being shown. It has no answers if the game was ended before its verdict."""
        rounds = list_public_rounds(self._game.get_view())
        return (
            rounds[self._round_number - 1]
            if self._round_number <= len(rounds)
            else PublicRound(self._round_number, "", ())
        )

    @property
    def _jokes(self) -> list[Joke]:
        """The current round's answers that can be starred."""
        find_joke = partial(
            create_joke, self._game.id, self._game.started_at, game_round := self._round
        )
        return list(filter(None, map(find_joke, range(len(game_round.answers)))))

    @property
    def _selected_joke(self) -> Joke | None:
        return next(iter(self._jokes[self._list.selected_index :]), None)

    def _build_row(self, joke: Joke) -> JokeRow:
        return JokeRow(
            joke.key in self._starred_keys, joke.answer, joke.author + " won" * bool(joke.won)
        )

    def _select_round(self, round_number: int, answer_index: int | None = None) -> None:
        """Switch to `round_number`, selecting `answer_index`, or the winning answer if that is
        None.
        """
        self._round_number = round_number
        matches = [
            joke.won if answer_index is None else joke.answer_index == answer_index
            for joke in self._jokes
        ]
        self._list.selected_index = matches.index(True) if True in matches else 0

    def _toggle_star(self) -> None:
        """Add the selected answer to the joke book, or remove it, and report the result."""
        joke_book = self.stinker_app.services.joke_book
        if not (joke := self._selected_joke):
            return
        try:
            is_starred = joke_book.toggle_joke(joke)
        except StinkerError as error:
            self._status_message = StatusMessage(str(error), Severity.WARNING)
            return
        (self._starred_keys.add if is_starred else self._starred_keys.discard)(joke.key)
        if joke_book.error_message:
            self._status_message = StatusMessage(joke_book.error_message, Severity.WARNING)
            if self._closes_after_toggle:
                self.stinker_app.close_current_screen()
                self.stinker_app.show_warning(joke_book.error_message)
            return
        status_text = (
            f"{_STARRED_MESSAGE} {joke_book.retention_notice}".strip()
            if is_starred
            else "It is out of your joke book."
        )
        self._status_message = StatusMessage(status_text, Severity.IMPORTANT)
        if self._closes_after_toggle:
            self.stinker_app.close_current_screen()
            self.app.notify(status_text, timeout=3, markup=False)

    def _open_copy_screen(self) -> None:
        """Open the screen that copies the current round's text to the clipboard."""
        self.app.push_screen(create_round_copy_screen(self._round, self._game.get_view()))
