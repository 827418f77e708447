"""Loading a recorded game, to resume it or to branch a new game from any point in it."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from typing import Any

from ai.dice.solver import Solver
from ai.game_setup import (
    SUBSTITUTE_BOT_KIND,
    DiceSetup,
    GameSetup,
    OnBotFailure,
    WordsSetup,
    create_bot_player,
)
from ai.words.pack_resolver import resolve_packs
from engine.clock import Clock
from engine.errors import SetupError
from engine.events import (
    Chat,
    ChatHidden,
    GamePaused,
    GameStarted,
    HintShown,
    LogEntry,
    Player,
    SeatChanged,
    SeatTaken,
    TableInfo,
)
from engine.table import AnyTable
from engine.text import join_names
from engine.words.cards import Pack
from engine.words.deck import format_shortage_warning
from engine.words.events import KeyboardTaken, PitchSent, Spelled
from engine.words.pace import Pace

# Events about the original human players, which a branched game omits.
_HUMAN_EVENT_TYPES = (
    Chat
    | ChatHidden
    | HintShown
    | SeatChanged
    | SeatTaken
    | GamePaused
    | KeyboardTaken
    | Spelled
    | PitchSent
)


@dataclass(frozen=True)
class GameSpec:
    """Everything needed to create a table, for a new game or a partly played one."""

    setup: GameSetup
    header: GameStarted[Any]
    history: Sequence[LogEntry] = ()  # the entries after the header
    warnings: tuple[str, ...] = ()  # too few cards, or differences from the recorded game

    @classmethod
    def from_setup(cls, setup: GameSetup) -> GameSpec:
        """Return the spec for a new game, with a warning if its packs have too few cards."""
        warning = (
            format_shortage_warning(setup.packs, setup.rounds)
            if isinstance(setup, WordsSetup)
            else ""
        )
        return cls(setup, setup.create_header(), warnings=(warning,) if warning else ())

    def with_server_info(self, user_ids: tuple[str | None, ...]) -> GameSpec:
        """Return a copy marked as a server game, with the user id of each seat.

        Others will read its replay, so the prompts from the host's earlier games are removed.
        """
        info = self.header.table or TableInfo()
        info = replace(info, origin="server", user_ids=user_ids, recent_prompts=())
        return replace(self, header=replace(self.header, table=info))

    def create_table(self, clock: Clock, solver: Solver, on_bot_failure: OnBotFailure) -> AnyTable:
        """Create the table for live play, and restore `history` on it.

        Its dice bots get odds from `solver` in the background, so that they never block the event
        loop.
        """
        setup = self.setup
        if isinstance(setup, DiceSetup):
            setup = replace(setup, odds=solver.poll_odds)
        table = setup.create_table_from_header(self.header, clock, on_bot_failure)
        table.restore_history(self.history)
        return table


def load_game_spec(entries: Sequence[LogEntry], packs: Sequence[Pack]) -> GameSpec:
    """Return the spec that resumes the game recorded in `entries`.

    The packs that it names are looked up among the built-in packs and `packs`.
    """
    header = entries[0].event
    assert isinstance(header, GameStarted)
    info, rules = header.table or TableInfo(), header.rules
    common_options: dict[str, Any] = {
        "players": _ensure_unique_names(header.players),
        "motion": info.motion,
        "private": info.private,
        "family": info.family,
    }
    warnings: list[str] = []
    setup: GameSetup
    if header.game == "dice":
        setup = DiceSetup(
            **common_options,
            faces=rules.faces,
            youngest_seat=rules.first,
            kids=info.kids,
            animals=info.animals,
        )
    else:
        deck, warnings = resolve_packs(info, entries, packs)
        setup = WordsSetup(
            **common_options,
            packs=tuple(deck),
            pace=Pace(info.pace) if info.pace in list(Pace) else Pace.RELAXED,
            rounds=rules.rounds,
            turning=rules.turning,
            judging=rules.judging,
            seconds=rules.seconds,
            hidden=rules.hidden,
            is_hotseat=info.is_hotseat,
            recently_seen=info.recent_prompts,
        )
    if unknown_bots := [p.name for p in header.players if p.bot and p.bot not in setup.bot_kinds]:
        warnings.append(f"A {SUBSTITUTE_BOT_KIND} bot plays for {join_names(unknown_bots)}.")
    return GameSpec(setup, header, entries[1:], tuple(warnings))


def branch_game_spec(spec: GameSpec, seat: int, name: str, **changes: Any) -> GameSpec:
    """Return a new game with the history of `spec` and a new header, for one human against bots.

    The human, `name`, takes `seat`. `changes` replaces fields of the setup. Raise `SetupError` if
    `seat` does not exist.
    """
    if seat not in range(len(spec.header.players)):
        raise SetupError("There is no such seat.")
    players = [
        create_bot_player(SUBSTITUTE_BOT_KIND)  # the human has this name, so the bot gets a new one
        if player.name.casefold() == name.casefold()
        else Player(player.name, player.bot or SUBSTITUTE_BOT_KIND)
        for player in spec.setup.players
    ]
    players[seat] = Player(name)
    setup = replace(spec.setup, players=tuple(players), **changes)
    if isinstance(setup, WordsSetup):
        setup = replace(setup, is_hotseat=False)

    header = setup.create_header()
    info = replace(header.table or TableInfo(), branched_from=spec.header.id)
    header = replace(header, rules=spec.header.rules, table=info)
    history = [entry for entry in spec.history if not isinstance(entry.event, _HUMAN_EVENT_TYPES)]
    return GameSpec(setup, header, history, spec.warnings)


def _ensure_unique_names(players: Sequence[Player]) -> tuple[Player, ...]:
    """Return `players`, all renamed to "Player N" if any name is empty or duplicated.

    A replay file may contain such names, but a new game rejects them.
    """
    names = [player.name.casefold() for player in players]
    if all(names) and len(set(names)) == len(names):
        return tuple(players)
    return tuple(Player(f"Player {n}", player.bot) for n, player in enumerate(players, start=1))
