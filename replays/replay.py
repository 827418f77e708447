"""A recorded game, with its state after every event."""

from collections.abc import Iterable
from copy import replace
from typing import Any

from engine.errors import FileError
from engine.events import HIDDEN_TEXT, Chat, ChatHidden, GameStarted, LogEntry
from engine.registry import GAMES
from engine.text import join_names
from engine.words.state import WordsState


class Replay:
    """The valid prefix of a recorded game, and the failure that ended it, if any."""

    def __init__(self, header: GameStarted[Any]) -> None:
        self.header = header
        self.game = GAMES[header.game]
        self.entries = [LogEntry(0, 0, header)]
        self.states = [self.game.start_game(header)]
        self._chat_indices: list[int] = []  # the index in `entries` of each chat line
        self.warnings: list[str] = []
        self.failure: FileError | None = None

    @classmethod
    def from_entries(cls, header: GameStarted[Any], entries: Iterable[LogEntry]) -> Replay:
        """Build a replay from `header` and the `entries` that follow it."""
        replay = cls(header)
        for entry in entries:
            replay.append_entry(entry)
        return replay

    def append_entry(self, entry: LogEntry) -> None:
        """Apply `entry` and store it with the resulting state, or raise `Illegal`.

        A `ChatHidden` event also replaces the text of the chat entry that it refers to.
        """
        self.states.append(self.game.apply_event(self.states[-1], entry.event))
        self.entries.append(entry)
        if isinstance(entry.event, Chat):
            self._chat_indices.append(len(self.entries) - 1)
        elif isinstance(entry.event, ChatHidden) and entry.event.line in range(
            len(self._chat_indices)
        ):
            chat_entry = self.entries[index := self._chat_indices[entry.event.line]]
            assert isinstance(chat_entry.event, Chat)
            self.entries[index] = replace(
                chat_entry, event=replace(chat_entry.event, text=HIDDEN_TEXT)
            )

    def build_view(self, index: int, seat: int | None = None) -> Any:
        """Return the view of `seat`, or a spectator's if None, after entry `index`.

        Answers that the host hid later are hidden in it too.
        """
        state, latest = self.states[index], self.states[-1]
        if isinstance(latest, WordsState) and latest.hidden_answers:
            state = replace(state, hidden_answers=latest.hidden_answers)
        return self.game.build_view(state, seat)

    @property
    def names(self) -> list[str]:
        """The names of the players who hold the seats at the end."""
        return [player.name for player in self.states[-1].players]

    @property
    def outcome(self) -> str:
        winners = [self.names[seat] for seat in self.states[-1].winners]
        if self.states[-1].ended_early:
            return f"ended early, won by {join_names(winners)}" if winners else "ended early"
        return f"won by {join_names(winners)}" if winners else "unfinished"
