"""Game setup: builds a header, and a table with its bots, from a choice of players and options."""

import dataclasses
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, ClassVar, NoReturn, Self, override

from ai.characters import load_all_characters, load_regular_characters
from ai.dice.bots import DICE_BOT_KINDS, create_dice_bot
from ai.dice.odds import Odds
from ai.dice.solver import Solver
from ai.levels import Level
from ai.plugins import BotPlugin
from ai.reactions import collect_used_lines
from ai.words.line_history import LineHistory
from engine.bot import Bot
from engine.clock import Clock
from engine.dice.events import DEFAULT_FACES, DiceRules, Faces
from engine.dice.game import DICE
from engine.dice.rules import check_faces
from engine.dice.table import DiceBot, DiceTable
from engine.errors import SetupError, StinkerError
from engine.events import GameStarted, Player, TableInfo
from engine.game import GameDefinition
from engine.rng import create_rng, generate_seed
from engine.table import AnyTable
from engine.words.cards import Pack, compute_pack_digests
from engine.words.deck import Deck
from engine.words.events import DEFAULT_ROUNDS, JudgingMode, WordsRules
from engine.words.game import WORDS
from engine.words.hotseat import HotseatTable
from engine.words.pace import Pace
from engine.words.rules import check_options
from engine.words.table import WordsTable
from engine.words.tiles import build_bag

# Plays for an absent human, or for a plugin bot that failed or is missing.
SUBSTITUTE_BOT_KIND = Level.MEDIUM.value

type OnBotFailure = Callable[[str], object]

_MAX_RECENT_PROMPTS = 90  # this many maximum-length prompts fit in a replay's header line


def create_bot_player(kind: str) -> Player:
    """Return an unnamed bot player. It gets a character, and its name, when the header is built."""
    return Player("", str(kind))


def _raise_bot_failure(cause: str) -> NoReturn:
    """Raise `StinkerError` with `cause`. This is the default `on_bot_failure` callback."""
    raise StinkerError(cause)


@dataclass(frozen=True, kw_only=True)
class GameSetup(ABC):
    """The players and options of a game that has not started."""

    game: ClassVar[GameDefinition[Any, Any]]
    bot_kinds: ClassVar[tuple[str, ...]]  # the built-in ones

    players: tuple[Player, ...]
    seed: int | None = None
    motion: bool = True
    origin: str = "local"
    private: bool = False
    family: bool = False
    bot_plugins: Mapping[str, BotPlugin] = field(default_factory=dict)  # by `Player.bot`

    def __post_init__(self) -> None:
        self.game.check_player_count(len(self.players))
        names = [player.name.casefold() for player in self.players if player.name]
        if len(set(names)) < len(names):
            raise SetupError("Each player needs a different name.")

    @abstractmethod
    def _build_rules_and_info(self, seed: int) -> tuple[Any, TableInfo]:
        """Return the game-specific parts of the header: the rules and the `TableInfo`."""

    @abstractmethod
    def create_table_from_header(
        self,
        header: GameStarted[Any],
        clock: Clock,
        on_bot_failure: OnBotFailure = _raise_bot_failure,
    ) -> AnyTable:
        """Create a table, with its bots, for the game that begins with `header`."""

    def create_table(
        self, clock: Clock, on_bot_failure: OnBotFailure = _raise_bot_failure
    ) -> AnyTable:
        """Create a table, with its bots, for a new game. It is not started."""
        return self.create_table_from_header(self.create_header(), clock, on_bot_failure)

    def create_header(self) -> GameStarted[Any]:
        """Return the first event of a new game, with a new id, and a new seed unless `seed`
        is set.
        """
        seed = generate_seed() if self.seed is None else self.seed
        rules, info = self._build_rules_and_info(seed)
        character_names = _assign_characters(self.players, seed)
        return GameStarted(
            version=self.game.get_replay_version(rules, len(self.players)),
            game=self.game.id,
            id=secrets.token_hex(8),
            started_at=datetime.now(UTC).replace(microsecond=0),
            players=tuple(
                Player(player.name or name, player.bot)
                for player, name in zip(self.players, character_names, strict=True)
            ),
            rules=rules,
            seed=seed,
            table=replace(
                info,
                origin=self.origin,
                characters=tuple(
                    n if p.bot else None for p, n in zip(self.players, character_names, strict=True)
                ),
                motion=self.motion,
                private=self.private,
                family=self.family,
            ),
        )

    def with_players(self, players: tuple[Player, ...]) -> Self:
        # mypy types copy.replace as this class, not Self.
        return dataclasses.replace(self, players=players)

    def create_rematch_setup(self, finished_table: AnyTable) -> Self:
        """Return the setup for another game with the players of `finished_table` and a new seed."""
        return dataclasses.replace(self, players=finished_table.state.players, seed=None)

    def _create_bots(
        self,
        header: GameStarted[Any],
        create_built_in: Callable[[str, str], Bot[Any, Any]],
        on_failure: OnBotFailure,
    ) -> dict[int, Bot[Any, Any]]:
        """Return a bot for every seat, because a human's seat may need a substitute.

        `create_built_in` takes a bot kind and a character name.
        """
        bots = {}
        for seat, character in enumerate(_assign_characters(header.players, header.seed or 0)):
            kind = header.players[seat].bot or ""
            bots[seat] = create_built_in(
                kind if kind in self.bot_kinds else SUBSTITUTE_BOT_KIND, character
            )
            if plugin := self.bot_plugins.get(kind):
                bots[seat] = plugin.create_seat_bot(bots[seat], on_failure)
        return bots


@dataclass(frozen=True, kw_only=True)
class DiceSetup(GameSetup):
    game = DICE
    bot_kinds = tuple(DICE_BOT_KINDS)

    faces: Faces = DEFAULT_FACES
    youngest_seat: int | None = None
    kids: bool = False
    animals: tuple[str, ...] = ()  # by seat, at a children's table
    odds: Callable[[int, Faces], Odds | None] = field(default_factory=lambda: Solver(None).get_odds)

    @override
    def __post_init__(self) -> None:
        super().__post_init__()
        check_faces(self.faces)

    @override
    def create_table_from_header(
        self,
        header: GameStarted[Any],
        clock: Clock,
        on_bot_failure: OnBotFailure = _raise_bot_failure,
    ) -> DiceTable:
        def create_built_in(kind: str, character: str) -> DiceBot:
            # kids' bots are animals.
            return create_dice_bot(kind, "" if self.kids else character, self.odds)

        bots = self._create_bots(header, create_built_in, on_bot_failure)
        return DiceTable(header, bots, clock, self.motion)

    @override
    def with_players(self, players: tuple[Player, ...]) -> Self:
        youngest = self.youngest_seat if players == self.players else None
        return dataclasses.replace(self, players=players, youngest_seat=youngest)

    @override
    def _build_rules_and_info(self, seed: int) -> tuple[DiceRules, TableInfo]:
        info = TableInfo(kids=self.kids, animals=self.animals)
        return DiceRules(self.faces, self._choose_first_seat(seed)), info

    def _choose_first_seat(self, seed: int) -> int:
        """Return the seat that rolls first: the youngest, else the first human, else a
        random one.
        """
        if self.youngest_seat is not None:
            return self.youngest_seat
        human_seats = [seat for seat, player in enumerate(self.players) if not player.bot]
        return (
            human_seats[0]
            if human_seats
            else create_rng(seed, "first").randrange(len(self.players))
        )


@dataclass(frozen=True, kw_only=True)
class WordsSetup(GameSetup):
    game = WORDS
    bot_kinds = tuple(level.value for level in Level)

    packs: tuple[Pack, ...]
    pace: Pace = Pace.RELAXED
    rounds: int = DEFAULT_ROUNDS
    turning: bool = True
    judging: JudgingMode = JudgingMode.SLOWEST
    seconds: int | None = None
    hidden: bool = False
    is_hotseat: bool = False  # the humans share one keyboard
    recently_seen: tuple[str, ...] = ()
    # See `LineHistory.bitmasks`.
    line_history: Mapping[str, int] = field(default_factory=dict)

    @override
    def __post_init__(self) -> None:
        super().__post_init__()
        check_options(self.rounds, self.seconds)
        if not self.packs:
            raise SetupError("Choose at least one pack of cards.")

    @override
    def create_table_from_header(
        self,
        header: GameStarted[Any],
        clock: Clock,
        on_bot_failure: OnBotFailure = _raise_bot_failure,
    ) -> WordsTable:
        # Imported here because it imports numpy, which the menu does not need.
        from ai.words.bot import CharacterBot, SharedBotState

        shared = SharedBotState(
            Deck(self.packs, self._get_recent_prompts()), clock, self._create_line_history()
        )
        bots = self._create_bots(
            header,
            lambda kind, character_name: CharacterBot(
                Level(kind), load_all_characters()[character_name], shared
            ),
            on_bot_failure,
        )
        kind = HotseatTable if self.is_hotseat else WordsTable
        table = kind(header, bots, clock, shared.deck, self.pace, self.motion)
        table.line_history = shared.line_history.bitmasks
        return table

    @override
    def create_rematch_setup(self, finished_table: AnyTable) -> Self:
        drawn = tuple(result.prompt for result in reversed(finished_table.state.results))
        seen = tuple(dict.fromkeys(drawn + self.recently_seen))
        bitmasks = LineHistory(self.line_history).compute_updated_bitmasks(
            collect_used_lines(finished_table.state, self._create_line_history())
        )
        return dataclasses.replace(
            super().create_rematch_setup(finished_table), recently_seen=seen, line_history=bitmasks
        )

    def _create_line_history(self) -> LineHistory:
        """Return the history of bot lines, or an empty one if `seed` is set.

        A given seed must produce the same lines whatever the history.
        """
        return LineHistory(self.line_history if self.seed is None else {})

    @override
    def _build_rules_and_info(self, seed: int) -> tuple[WordsRules, TableInfo]:
        packs = tuple(pack.id for pack in self.packs)
        info = TableInfo(
            pace=self.pace.value,
            packs=packs,
            pack_digests=compute_pack_digests(self.packs),
            recent_prompts=self._get_recent_prompts(),
            is_hotseat=self.is_hotseat,
        )
        bag, judging = build_bag(len(self.players)), JudgingMode(self.judging)
        return WordsRules(self.rounds, self.turning, bag, judging, self.seconds, self.hidden), info

    def _get_recent_prompts(self) -> tuple[str, ...]:
        """Return the recently seen prompts that are in `packs`, or none if `seed` is set."""
        if self.seed is not None:
            return ()  # a seed must give the same cards whatever the history
        in_deck = {card.prompt for pack in self.packs for card in pack.cards}
        return tuple(prompt for prompt in self.recently_seen if prompt in in_deck)[
            :_MAX_RECENT_PROMPTS
        ]


def _assign_characters(players: Sequence[Player], seed: int) -> list[str]:
    """Return a character name for every seat: the one its player is named after, else a
    random one.
    """
    candidates = (
        load_regular_characters()
        if len(players) <= len(load_regular_characters())
        else load_all_characters()
    )
    by_name = {name.casefold(): name for name in load_all_characters()}
    named = [by_name.get(player.name.casefold()) for player in players]
    unassigned = [name for name in candidates if name not in named]
    create_rng(seed, "cast").shuffle(unassigned)
    unnamed_first = sorted(range(len(players)), key=lambda seat: bool(players[seat].name))
    assigned = {seat: named[seat] or unassigned.pop() for seat in unnamed_first}
    return [assigned[seat] for seat in range(len(players))]
