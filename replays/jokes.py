"""A joke: one answer with its prompt, stored independently of its replay."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from engine.words.events import AnswerRead
from replays.replay import Replay
from replays.rounds import PublicRound, list_public_rounds

type JokeKey = tuple[str, int, int]

type _Text = Annotated[str, Meta(max_length=1000)]


class Joke(Struct, frozen=True, omit_defaults=True):
    game: str  # its replay's id
    played: datetime
    round: Annotated[int, Meta(ge=1)]
    answer_index: Annotated[int, Meta(ge=0)] = msgspec.field(
        name="place"
    )  # in reading order, which does not reveal the author
    prompt: _Text
    answer: _Text
    tiles: _Text
    pitch: _Text = ""
    author: _Text = ""  # empty while authors are hidden
    won: bool | None = None  # None until the verdict

    @property
    def key(self) -> JokeKey:
        return self.game, self.round, self.answer_index

    @property
    def lines(self) -> list[str]:
        """The joke as lines of text for pasting into a chat."""
        pitch = [f"“{self.pitch}”"] if self.pitch else []
        return [self.prompt, self.answer, *pitch, f"({self.author or 'Someone'}, in Stinker)"]


def create_joke(
    game_id: str, played_at: datetime, game_round: PublicRound, answer_index: int
) -> Joke | None:
    """Return the joke for `game_round.answers[answer_index]`, or None if the host has hidden it."""
    if (answer := game_round.answers[answer_index]).is_hidden:
        return None
    text_fields = game_round.prompt, answer.text, answer.tiles, answer.pitch, answer.byline
    won = game_round.is_winner(answer) if game_round.result else None
    return Joke(game_id, played_at, game_round.number, answer_index, *text_fields, won)


def find_joke_updates(jokes: Iterable[Joke], replay: Replay) -> dict[JokeKey, Joke | None]:
    """Return the current version, by key, of each of `jokes` that differs in `replay`.

    For example, it now has a verdict. The value is None if its answer has been hidden.
    """
    rounds, revised = (
        list_public_rounds(replay.build_view(-1)) if replay.game.id == "words" else [],
        {},
    )
    for joke in jokes:
        for game_round in (
            rounds[joke.round - 1 : joke.round] if joke.game == replay.header.id else ()
        ):
            if joke.answer_index < len(game_round.answers) and game_round.prompt == joke.prompt:
                revised[joke] = create_joke(joke.game, joke.played, game_round, joke.answer_index)
    return {joke.key: current for joke, current in revised.items() if current != joke}


def get_joke_entry_index(joke: Joke, replay: Replay) -> int:
    """Return the index of the entry in which `joke` was read, or the last index if there is
    none.
    """
    for index, (entry, state) in enumerate(zip(replay.entries, replay.states, strict=True)):
        is_reading = isinstance(entry.event, AnswerRead)
        if is_reading and (state.round, len(state.read)) == (joke.round, joke.answer_index + 1):
            return index
    return len(replay.entries) - 1
