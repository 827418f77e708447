"""Replays for tests: the fixtures, modified copies of them, and complete games between bots."""

from copy import replace
from functools import cache

from ai.game_setup import DiceSetup, WordsSetup
from engine.clock import ManualClock
from engine.events import LogEntry
from replays.reader import read_replay
from replays.replay import Replay
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK, build_players


def load_fixture_replay(game):
    """Return the three-player fixture replay of `game` ("dice" or "words")."""
    return read_replay(FIXTURE_DIRECTORY / f"{game}-3.jsonl")


def truncate_replay(replay, entry_count):
    """Return a copy of `replay` with its first `entry_count` entries, including the header."""
    return Replay.from_entries(replay.header, replay.entries[1:entry_count])


def insert_events(replay, after, *events):
    """Return a copy of `replay` with `events` inserted after the entry at index `after`."""
    entries = replay.entries
    added = [LogEntry(0, entries[after].time_ms, event) for event in events]
    return Replay.from_entries(
        replay.header, [*entries[1 : after + 1], *added, *entries[after + 1 :]]
    )


def with_header(replay, **changes):
    """Return a copy of `replay` with `changes` applied to its header's fields."""
    return Replay.from_entries(replace(replay.header, **changes), replay.entries[1:])


def find_event_indexes(replay, event_type):
    return [
        index for index, entry in enumerate(replay.entries) if isinstance(entry.event, event_type)
    ]


def _simulate_replay(setup):
    """Play the all-bot `setup` to the end, and return its replay with a fixed start time."""
    clock = ManualClock()
    table = setup.create_table(clock)
    table.start_clock()
    clock.run_all_timers()
    started_at = load_fixture_replay("dice").header.started_at
    return Replay.from_entries(replace(table.header, started_at=started_at), table.log[1:])


@cache
def simulate_dice_replay(players=4, seed=1):
    """Return the replay of a dice game between bots, without motion, so that every event is at time
    0.
    """
    return _simulate_replay(DiceSetup(players=build_players((), players), seed=seed, motion=False))


@cache
def simulate_words_replay(players=6, rounds=3, seed=1):
    """Return the replay of a word game between bots."""
    players = build_players((), players)
    return _simulate_replay(
        WordsSetup(players=players, seed=seed, packs=(THREE_CARD_PACK,), rounds=rounds)
    )
