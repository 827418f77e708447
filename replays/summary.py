"""The summary of a replay that the catalog stores, and the text search of summaries."""

import calendar
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct

from engine.dice.events import DEFAULT_FACES, TurnEnded
from engine.events import (
    Event,
    GameStarted,
    HintShown,
    LogEntry,
    Player,
    SeatChanged,
    SeatTaken,
    TableInfo,
)
from engine.profanity import mask_profanity
from engine.registry import GAMES
from engine.text import collapse_whitespace, format_count, join_names
from engine.words.events import PromptDrawn, RoundVoid, RoundWon
from engine.words.view import WordsView
from replays.narration import describe_house_rules
from replays.replay import Replay

EXAMPLES_DIRECTORY = Path(__file__).parent / "examples"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_MAX_TERMS = 50
_MONTHS = "|".join(name.casefold() for name in calendar.month_abbr[1:])
# "won by Ada" and "5 Dec" are each one term, and match only at the start of a field.
_TERM = re.compile(rf"(?P<phrase>won by \S+|\d\d? (?:{_MONTHS})\S*)|\S+")


class WinningAnswer(Struct, frozen=True, array_like=True, gc=False):
    index: int  # of its `round_won` among the replay's entries
    seat: int
    prompt: str
    answer: str
    tiles: str
    points: int
    round: int
    author: str
    judge: str  # empty if it won a vote
    by_substitute: bool
    is_hidden: bool  # by the host
    hinted: bool  # the seat took a hint in that round


class Participant(Struct, frozen=True, array_like=True, gc=False):
    """A human who held a seat, from the start or after someone else."""

    seat: int
    name: str
    user_id: str | None


class GameSummary(Struct, frozen=True, array_like=True, gc=False):
    """A replay's summary.

    If its header is unreadable, only `path`, `started_at` and `error` are set.
    """

    path: Path
    started_at: datetime
    error: str = ""
    id: str = ""
    game: str = ""
    players: tuple[Player, ...] = ()  # at the end of the replay
    winners: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()  # points in Stinker; in the dice game, the dice held
    round_count: int = 0  # turns, in the dice game
    duration_ms: int = 0
    origin: str = "local"
    private: bool = False
    participants: tuple[Participant, ...] = ()  # in the order of joining
    parent_id: str = ""  # of the game that this one was branched from
    kids: bool = False
    substituted_seats: frozenset[int] = (
        frozenset()
    )  # ever played by a substitute bot, or transferred
    prompts: tuple[str, ...] = ()
    winning_answers: tuple[WinningAnswer, ...] = ()
    answers: tuple[str, ...] = ()  # all of those in finished rounds
    ended_early: bool = False
    house_rules: tuple[str, ...] = ()
    family: bool = False
    is_hotseat: bool = False
    hinted_seats: frozenset[int] = frozenset()  # seats that took a hint at any time
    has_custom_faces: bool = False  # a dice game, such as the short one, without `DEFAULT_FACES`

    @classmethod
    def from_replay(cls, path: Path, replay: Replay) -> GameSummary:
        return cls.from_log(path, replay.entries, replay.states[-1], str(replay.failure or ""))

    @classmethod
    def from_log(
        cls, path: Path, entries: Sequence[LogEntry], final_state: Any, error: str = ""
    ) -> GameSummary:
        """Summarize `entries`, which lead to `final_state`, without applying them again."""
        header = entries[0].event
        assert isinstance(header, GameStarted)
        final_view = GAMES[header.game].build_view(final_state, None)
        table = header.table or TableInfo()
        events = [entry.event for entry in entries]
        is_words = isinstance(final_view, WordsView)
        return cls(
            path,
            header.started_at,
            error=error,
            id=header.id,
            game=header.game,
            players=final_view.players,
            winners=final_view.winners,
            scores=final_view.scores if is_words else _get_final_dice_counts(header, events),
            round_count=final_view.round if is_words else final_view.turn.number,
            duration_ms=entries[-1].time_ms,
            origin=table.origin or "local",
            private=table.private,
            participants=tuple(_iter_participants(header, events)),
            parent_id=table.branched_from,
            kids=table.kids,
            substituted_seats=frozenset(
                e.seat
                for e in events
                if isinstance(e, SeatTaken) or (isinstance(e, SeatChanged) and e.bot)
            ),
            prompts=tuple(e.prompt for e in events if isinstance(e, PromptDrawn)),
            winning_answers=tuple(_iter_winning_answers(events, final_view)) if is_words else (),
            answers=tuple(a.text for r in final_view.results for a in r.answers)
            if is_words
            else (),
            ended_early=final_view.ended_early,
            house_rules=tuple(describe_house_rules(final_view.rules)) if is_words else (),
            family=table.family,
            is_hotseat=table.is_hotseat,
            hinted_seats=frozenset(e.seat for e in events if isinstance(e, HintShown)),
            has_custom_faces=not is_words and header.rules.faces != DEFAULT_FACES,
        )

    @classmethod
    def from_error(cls, path: Path, error: str, mtime: float) -> GameSummary:
        """Return the summary of an unreadable file, dated by its `mtime` in seconds since the
        epoch.
        """
        try:
            return cls(path, EPOCH + timedelta(seconds=mtime), error)
        except OverflowError:
            return cls(path, EPOCH, error)

    @property
    def title(self) -> str:
        return GAMES[self.game].title if self.game else ""

    @property
    def names(self) -> list[str]:
        return [
            mask_profanity(player.name) if self.family else player.name for player in self.players
        ]

    @property
    def is_finished(self) -> bool:
        return (bool(self.winners) or self.ended_early) and not self.error

    @property
    def is_example(self) -> bool:
        return self.path.parent == EXAMPLES_DIRECTORY

    @property
    def is_resumable(self) -> bool:
        """Whether the game is unfinished, undamaged and uncompressed: gzip cannot be
        appended to.
        """
        return not (self.is_finished or self.error) and self.path.suffix.lower() == ".jsonl"

    @property
    def outcome(self) -> str:
        if not self.is_finished:
            return "damaged" if self.error else "unfinished"
        won = f"won by {join_names([self.names[seat] for seat in self.winners])}" * bool(
            self.winners
        )
        return ", ".join(filter(None, ("ended early" * self.ended_early, won)))

    @property
    def length_label(self) -> str:
        return format_count(self.round_count, "round" if self.game == "words" else "turn")


def _get_final_dice_counts(header: GameStarted[Any], events: Sequence[Event]) -> tuple[int, ...]:
    """Return each seat's dice count after the last complete turn.

    In the middle of a turn, the roller's dice are on no card.
    """
    ends = (event.cards for event in reversed(events) if isinstance(event, TurnEnded))
    return next(ends, tuple(GAMES[header.game].start_game(header).cards))


def _iter_participants(header: GameStarted[Any], events: Sequence[Event]) -> Iterator[Participant]:
    """Yield every human who held a seat: the initial players, then those who took one over."""
    user_ids = dict(enumerate(header.table.user_ids if header.table else ()))
    for seat, player in enumerate(header.players):
        if not player.bot:
            yield Participant(seat, player.name, user_ids.get(seat))
    for event in events:
        if isinstance(event, SeatTaken):
            yield Participant(event.seat, event.name, event.user_id)


def _iter_winning_answers(
    events: Sequence[Event], final_view: WordsView
) -> Iterator[WinningAnswer]:
    """Yield the winning answer of each round that had one."""
    verdicts: list[int] = []
    hints = set()
    for index, event in enumerate(events):
        if isinstance(event, RoundWon | RoundVoid):
            verdicts.append(index)
        elif isinstance(event, HintShown):
            hints.add((len(verdicts) + 1, event.seat))
    for number, (index, result) in enumerate(
        zip(verdicts, final_view.results, strict=True), start=1
    ):
        if winner := result.winner:
            yield WinningAnswer(
                index,
                winner.seat,
                result.prompt,
                winner.text,
                winner.tiles,
                winner.points,
                number,
                winner.author,
                result.judge_byline,
                winner.by_bot,
                winner.is_hidden,
                (number, winner.seat) in hints,
            )


def parse_search_terms(search: str) -> list[str]:
    """Split `search` into normalized terms.

    A phrase is prefixed with a newline, to match a field's start.
    """
    term_matches = _TERM.finditer(_normalize_for_search(search))
    return [f"\n{term[0]}" if term["phrase"] else term[0] for term in term_matches][:_MAX_TERMS]


def build_search_text(game: GameSummary) -> str:
    """Return the game's searchable fields, normalized, each preceded by a newline.

    It has only what a spectator has seen: no draft, and no answer of a round in progress.
    """
    started_at = game.started_at
    with suppress(OverflowError, ValueError, OSError):  # years that the platform cannot convert
        started_at = started_at.astimezone()
    fields = [
        f"{started_at.day} {started_at:%B %Y}",
        started_at.date().isoformat(),
        game.title,
        game.game,
        game.outcome,
        *game.names,
        *(participant.name for participant in game.participants if not game.family),
        *game.house_rules,
        *(f"won by {game.names[seat]}" for seat in game.winners),
        *game.prompts,
        *game.answers,
        game.path.name if game.error else "",
        "example" if game.is_example else "",
    ]
    return "".join(f"\n{_normalize_for_search(field)}" for field in fields)


def matches_search(game: GameSummary, search: str) -> bool:
    """Return whether every term of `search` is in the game's searchable text or equals its id."""
    text = build_search_text(game)
    return all(term in text or term == game.id.casefold() for term in parse_search_terms(search))


def _normalize_for_search(text: str) -> str:
    """Return `text` on one line, case-folded, without accents, and with straight apostrophes."""
    text = collapse_whitespace(text)
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold().replace("’", "'")
    return "".join(char for char in decomposed if not unicodedata.combining(char))
