"""Builds a game setup, with its human and bot players, from `GameOptions`."""

from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from itertools import chain, count

from ai.game_setup import SUBSTITUTE_BOT_KIND, DiceSetup, GameSetup, WordsSetup, create_bot_player
from ai.levels import Level
from ai.plugins import BotPlugin, is_plugin_specifier
from engine.errors import SetupError
from engine.events import Player
from engine.registry import GAMES
from engine.text import MAX_NAME_LENGTH, join_names, sanitize_name
from tui.controllers.kids import KIDS_BOT_KIND, apply_preferred_animals, to_kids_setup
from tui.controllers.options import GameName, GameOptions
from tui.storage.pack_catalog import PackCatalog
from tui.storage.settings import Settings


@dataclass(frozen=True)
class BotSelection:
    """The parsed value of `--bots`."""

    specs: tuple[str, ...]  # each seat's bot as the user wrote it
    players: tuple[Player, ...]
    plugins: Mapping[str, BotPlugin]  # keyed by `Player.bot`


def build_local_setup(
    game: GameName,
    options: GameOptions,
    player_name: str,
    settings: Settings,
    pack_catalog: PackCatalog,
) -> GameSetup:
    """Build the setup of a game whose humans share this machine's keyboard.

    Raise `SetupError` if `options` are invalid.
    """
    options.check_for_game(game)
    humans = _create_local_players(options, player_name)
    bots = _select_bots(game, options, len(humans), len(humans) > 1, allow_plugins=True)
    setup = _build_setup(game, options, humans + bots.players, settings, pack_catalog)
    if isinstance(setup, WordsSetup):
        setup = replace(setup, is_hotseat=len(humans) > 1)
    elif isinstance(setup, DiceSetup) and options.kids:
        setup = to_kids_setup(setup, settings.kids.children)
    return replace(setup, seed=options.seed, family=options.family, bot_plugins=bots.plugins)


def build_server_setup(
    game: GameName,
    options: GameOptions,
    player_name: str,
    settings: Settings,
    pack_catalog: PackCatalog,
    *,
    is_private: bool,
) -> GameSetup:
    """Build the setup of a game on a server, with an unnamed player for each other human.

    A public game is always family-friendly. The server's installed packs are dealt only if
    `options.packs` selects them. Raise `SetupError` if `options` are invalid.
    """
    options.check_for_game(game)
    bots = _select_bots(game, options, options.humans, is_private, allow_plugins=False)
    players = (Player(player_name), *[Player("")] * (options.humans - 1), *bots.players)
    if options.packs is None:
        pack_catalog = replace(pack_catalog, packs=pack_catalog.built_in_packs)
    setup = _build_setup(game, options, players, settings, pack_catalog)
    if isinstance(setup, DiceSetup) and options.kids:
        setup = apply_preferred_animals(to_kids_setup(setup), {0: settings})
    return replace(setup, private=is_private, family=options.family or not is_private)


def apply_recent_prompts(setup: GameSetup, recent_prompts: tuple[str, ...]) -> GameSetup:
    """Return `setup` with `recent_prompts` dealt last. A dice setup is returned unchanged."""
    return replace(setup, recently_seen=recent_prompts) if isinstance(setup, WordsSetup) else setup


def _build_setup(
    game: GameName,
    options: GameOptions,
    players: tuple[Player, ...],
    settings: Settings,
    pack_catalog: PackCatalog,
) -> GameSetup:
    """Build the setup for `players`, with `settings` as the defaults of `options`."""
    motion = settings.motion and not options.no_motion
    if game is GameName.DICE:
        return replace(options.build_dice_setup(players), motion=motion)
    setup = options.build_words_setup(players, options.resolve_packs(pack_catalog), settings.pace)
    return replace(setup, motion=motion, line_history=settings.lines_heard)


def _create_local_players(options: GameOptions, default_name: str) -> tuple[Player, ...]:
    """Return the human players, named by `--name` or `--names` and then by defaults (blank in a
    kids' game).

    Raise `SetupError` if both were given, or if `--humans` is above 1 and below the name count.
    """
    if options.names is None:
        names = [] if options.name is None else [sanitize_name(options.name)]
    elif options.name is None:
        names = [sanitize_name(name) for name in options.names.split(",") if name.strip()]
    else:
        raise SetupError("Give --name for yourself, or --names for everyone, but not both.")
    if 1 < options.humans < len(names):
        raise SetupError(f"--names has {len(names)} names, but --humans is {options.humans}.")
    default_names = (
        [""] * options.humans
        if options.kids
        else [default_name, *(f"Player {seat + 1}" for seat in range(1, options.humans))]
    )
    return tuple(map(Player, names + default_names[len(names) :]))


def _select_bots(
    game: GameName,
    options: GameOptions,
    human_count: int,
    is_multiplayer: bool,
    *,
    allow_plugins: bool,
) -> BotSelection:
    """Return the bots that `--bots` names.

    Without it, a multiplayer game gets only enough bots for the game's minimum player count.
    """
    if options.bots is not None:
        return parse_bots(options.bots, game, allow_plugins=allow_plugins)
    if is_multiplayer:
        missing_count = GAMES[game].player_counts[0] - human_count
        kinds = [KIDS_BOT_KIND if options.kids else SUBSTITUTE_BOT_KIND] * missing_count
    else:
        kinds = [KIDS_BOT_KIND] * 2 if options.kids else list(Level)
    return parse_bots(",".join(kinds), game)


def parse_bots(text: str, game: GameName, *, allow_plugins: bool = False) -> BotSelection:
    """Parse a comma-separated list of bots, raising `SetupError` for an unknown one.

    `allow_plugins` lets `text` name Python files to run, so pass it only for the local user.
    """
    kinds = (DiceSetup if game is GameName.DICE else WordsSetup).bot_kinds
    items = [] if text.strip() in ("", "none") else [item.strip() for item in text.split(",")]
    specs: list[str] = []
    players: list[Player] = []
    keys: dict[BotPlugin, str] = {}
    for item in items:
        if item.lower() in kinds:
            specs.append(item.lower())
            players.append(create_bot_player(item.lower()))
        elif allow_plugins and is_plugin_specifier(item):
            bot = BotPlugin.from_specifier(item)
            key = keys.setdefault(bot, _make_unique_name(bot.name, [*kinds, *keys.values()]))
            specs.append(item)
            players.append(
                Player(_make_unique_name(bot.name, [player.name for player in players]), key)
            )
        else:
            plugin_hint = ", or your own as file.py:ClassName" if allow_plugins else ""
            raise SetupError(
                f"There is no bot {item!r}; choose {join_names(list(kinds), 'or')}{plugin_hint}."
            )
    return BotSelection(tuple(specs), tuple(players), {key: bot for bot, key in keys.items()})


def _make_unique_name(name: str, taken_names: list[str]) -> str:
    """Return `name`, with a numeric suffix if it is in `taken_names` (ignoring case), truncated to
    the name length limit.
    """
    suffixes = chain([""], (f" {number}" for number in count(2)))
    names = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(
        candidate
        for candidate in names
        if candidate.casefold() not in map(str.casefold, taken_names)
    )
