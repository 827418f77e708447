"""`GameOptions`, from which the command line's flags, the SSH command `play` and the setup form's
rule fields derive.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from ai.game_setup import DiceSetup, WordsSetup
from engine.dice.events import DEFAULT_FACES, SHORT_FACES, Faces
from engine.errors import FileError, SetupError
from engine.events import Player
from engine.registry import GAMES
from engine.words.cards import Pack
from engine.words.events import DEFAULT_ROUNDS, ROUND_COUNT_RANGE, JudgingMode
from engine.words.judging import JUDGING_STRATEGIES
from engine.words.pace import Pace
from engine.words.pack_loader import load_pack
from tui.storage.pack_catalog import PackCatalog


class GameName(StrEnum):
    DICE = "dice"
    WORDS = "words"


@dataclass(frozen=True)
class FormSpec:
    """How the setup form presents an option."""

    label: str
    values: Sequence[Any]
    format_value: Callable[[Any], str]
    hint: str | Callable[[Any], str]  # a function gets the selected value


@dataclass(frozen=True)
class OptionSpec:
    """The definition of one field of `GameOptions`."""

    name: str
    annotation: Any  # such as `int | None`
    default: object
    help: str
    metavar: str | None = None
    game: GameName | None = None  # None if it is not specific to one game
    is_local_only: bool = False  # not available to a server's users
    form: FormSpec | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def value_type(self) -> Any:
        """The annotation without `None`."""
        return getattr(self.annotation, "__args__", (self.annotation,))[0]

    @property
    def is_switch(self) -> bool:
        """Whether it is a flag that is off unless given.

        A `bool` with no default has a `--no-` form instead.
        """
        return self.default is False


def _define_option(help: str, default: object = None, **spec_fields: Any) -> Any:
    """Return a field of `GameOptions`. `spec_fields` are the optional fields of `OptionSpec`."""
    return field(default=default, metadata={"help": help, **spec_fields})


_DICE, _WORDS = GameName.DICE, GameName.WORDS


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """The options of a new game, as the user gave them. None means that one was not given."""

    bots: str | None = _define_option(
        "One a seat: easy, medium, hard, or FILE.py:ClassName. Default one of each level.",
        metavar="A,B,C",
    )
    name: str | None = _define_option("Your name, up to 16 characters.")
    seed: int | None = _define_option("The same seed gives the same luck.", is_local_only=True)
    no_motion: bool = _define_option("No animation, and no pauses for effect.", False)
    coach: bool | None = _define_option("Win chances and hints. Default as in the settings.")
    humans: int = _define_option("People at this keyboard: up to 5 at dice, 12 at words.", 1)
    names: str | None = _define_option(
        "A name for each person at this keyboard.", metavar="A,B,C", is_local_only=True
    )
    family: bool = _define_option("Star out obscenities.", False)
    kids: bool = _define_option("Dice: pictures, one key and kind bots.", False)
    faces: str | None = _define_option(
        "Dice: sides that are blank, stinker, apple and mud. Default 3,1,1,1.",
        metavar="3,1,1,1",
        game=_DICE,
    )
    short: bool = _define_option(
        "Dice: two apples on a die, for half the turns.", False, game=_DICE
    )
    pace: Pace | None = _define_option("Words: how soon bots yell.", game=_WORDS)
    judging: JudgingMode | None = _define_option(
        "Words: who picks the winner. Default slowest.",
        game=_WORDS,
        form=FormSpec(
            "Judge",
            tuple(JudgingMode),
            lambda mode: JUDGING_STRATEGIES[mode].labels.choice,
            lambda mode: JUDGING_STRATEGIES[mode].labels.description,
        ),
    )
    seconds: int | None = _define_option(
        "Words: end each race after 1 to 600 seconds.",
        metavar="N",
        game=_WORDS,
        form=FormSpec(
            "Clock",
            (None, 20, 30, 45, 60, 90, 120, 180, 300),
            lambda seconds: f"{seconds} seconds" if seconds else "none",
            "When time is up, trays count as they stand.",
        ),
    )
    hidden: bool = _define_option(
        "Words: hide authors until the verdict.",
        False,
        game=_WORDS,
        form=FormSpec(
            "Authors",
            (False, True),
            lambda hidden: "hidden" if hidden else "named",
            "Hidden: no names until the verdict.",
        ),
    )
    rounds: int | None = _define_option(
        "Words: 1 to 30. Default 10.",
        metavar="N",
        game=_WORDS,
        form=FormSpec("Rounds", ROUND_COUNT_RANGE, str, "How many cards to play."),
    )
    no_turning: bool = _define_option(
        "Words: an M cannot be turned into a W.",
        False,
        game=_WORDS,
        form=FormSpec(
            "Turning",
            (False, True),
            lambda no_turning: "off" if no_turning else "on",
            "A tile may be turned: an M for a W, a Z for an N.",
        ),
    )
    cards: list[Path] | None = _define_option(
        "Words: play with this pack. May be repeated.",
        metavar="FILE",
        game=_WORDS,
        is_local_only=True,
    )
    packs: str | None = _define_option(
        "Words: packs from `stinker cards list`, or all.", metavar="A,B", game=_WORDS
    )

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        """Return the options among a parser's `values`, ignoring other keys."""
        return cls(**{name: values[name] for name in OPTIONS if name in values})

    @classmethod
    def from_words_setup(cls, setup: WordsSetup) -> Self:
        """Return the options that select the rules of `setup`."""
        return cls(
            judging=setup.judging,
            seconds=setup.seconds,
            hidden=setup.hidden,
            rounds=setup.rounds,
            no_turning=not setup.turning,
        )

    def check_for_game(self, game: GameName) -> None:
        """Raise `SetupError` if an option of the other game is set, or `humans` is out of range."""
        for option in OPTIONS.values():
            if option.game not in (None, game) and getattr(self, option.name) is not option.default:
                valid_flags = ", ".join(option.flag for option in list_game_options(game))
                raise SetupError(f"{option.flag} is not for {game}, which takes {valid_flags}.")
        if self.kids and game is not GameName.DICE:
            raise SetupError("--kids is for dice, as Stinker takes reading and spelling.")
        max_players = GAMES[game].player_counts[-1]
        if not 1 <= self.humans <= max_players:
            raise SetupError(f"--humans is 1 to {max_players}, not {self.humans}.")

    def build_dice_setup(self, players: tuple[Player, ...]) -> DiceSetup:
        if self.short and self.faces is not None:
            raise SetupError("--short chooses the faces, so give it or --faces, but not both.")
        faces = SHORT_FACES if self.short else parse_faces(self.faces)
        return DiceSetup(players=players, faces=faces)

    def build_words_setup(
        self, players: tuple[Player, ...], packs: tuple[Pack, ...], default_pace: Pace
    ) -> WordsSetup:
        return WordsSetup(
            players=players,
            packs=packs,
            pace=self.pace or default_pace,
            rounds=DEFAULT_ROUNDS if self.rounds is None else self.rounds,
            turning=not self.no_turning,
            judging=self.judging or JudgingMode.SLOWEST,
            seconds=self.seconds,
            hidden=self.hidden,
        )

    def resolve_packs(self, catalog: PackCatalog) -> tuple[Pack, ...]:
        """Return the packs that `--packs` and `--cards` select; with neither, all of `catalog`.

        Raise `SetupError` for an unknown pack ID.
        """
        file_packs = tuple(open_pack(path) for path in self.cards or ())
        if self.packs is None and file_packs:
            return file_packs
        if self.packs in (None, "all"):
            return catalog.packs + file_packs
        by_id = {pack.id: pack for pack in catalog.packs}
        requested_ids = [name.strip() for name in self.packs.split(",")]
        if unknown := [name for name in requested_ids if name not in by_id]:
            raise SetupError(f"There is no pack {unknown[0]!r}; choose from {', '.join(by_id)}.")
        return tuple(by_id[name] for name in requested_ids) + file_packs


OPTIONS = {
    option.name: OptionSpec(option.name, option.type, option.default, **option.metadata)
    for option in fields(GameOptions)
}


def list_game_options(game: GameName) -> list[OptionSpec]:
    """Return the options that are specific to `game`."""
    return [option for option in OPTIONS.values() if option.game is game]


def open_pack(path: Path) -> Pack:
    """Read the pack at `path`, prefixing the message of any `FileError` with the path."""
    try:
        return load_pack(path)
    except FileError as error:
        raise FileError(f"{path}: {error}") from error


def parse_faces(text: str | None) -> Faces:
    """Parse `--faces`, such as "3,1,1,1".

    None gives the default faces; invalid text raises `SetupError`.
    """
    if text is None:
        return DEFAULT_FACES
    try:
        return Faces(*map(int, text.split(",")))
    except TypeError, ValueError:
        raise SetupError(
            "--faces is four counts that add up to 6: blank, stinker, apple, mud, as in 3,1,1,1."
        ) from None
