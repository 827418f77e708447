"""Branching: starting a new game from any entry of a replay."""

from copy import replace

from ai.game_loader import GameSpec, branch_game_spec, load_game_spec
from ai.game_setup import SUBSTITUTE_BOT_KIND, create_bot_player
from engine.errors import Illegal
from engine.words.cards import Pack
from engine.words.state import Phase
from replays.replay import Replay
from tui.storage.pack_snapshots import load_packs_for_replay
from tui.storage.services import Services


def build_branch_spec(replay: Replay, index: int, seat: int, services: Services) -> GameSpec:
    """Return a game that continues `replay` from entry `index`, with the user in `seat`.

    Bots take the other humans' seats, and their names too unless other users could see them. Raise
    `Illegal` if the game is over at `index`.
    """
    if replay.states[index].is_over:
        raise Illegal("The game is over here. Step back to a moment that you can play from.")
    entries = replay.entries[: _get_safe_branch_index(replay, index) + 1]
    game_spec = load_game_spec(entries, load_replay_packs(replay, services))
    if services.capabilities.has_other_users:
        players = tuple(
            player if player.bot else create_bot_player(SUBSTITUTE_BOT_KIND)
            for player in game_spec.setup.players
        )
        game_spec = replace(game_spec, setup=game_spec.setup.with_players(players))
    return branch_game_spec(game_spec, seat, services.player_name, motion=services.settings.motion)


def load_replay_packs(replay: Replay, services: Services) -> tuple[Pack, ...]:
    """Return the packs of `replay` that the user may be dealt from; none for the dice game."""
    if replay.game.id != "words":
        return ()
    return load_packs_for_replay(replay.header, services.get_pack_catalog(), services.user_id)


def _get_safe_branch_index(replay: Replay, index: int) -> int:
    """Return `index`, or the start of a hotseat game's undecided round if that is earlier.

    Branching in the middle of that round would reveal what the players typed.
    """
    if not (replay.header.table and replay.header.table.is_hotseat) or replay.states[-1].is_over:
        return index
    decided_round_count = len(replay.states[-1].results)
    race_indexes = (
        state_index
        for state_index, state in enumerate(replay.states[:index])
        if state.phase is Phase.RACE and len(state.results) == decided_round_count
    )
    return next(race_indexes, index)
