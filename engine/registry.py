"""Both game definitions, keyed by the id that replays and commands use."""

from collections.abc import Mapping
from typing import Any

from engine.dice.game import DICE
from engine.game import GameDefinition
from engine.words.game import WORDS

GAMES: Mapping[str, GameDefinition[Any, Any]] = {game.id: game for game in (DICE, WORDS)}
