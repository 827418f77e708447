"""Builders for headers, states and tables of both games, and helpers that advance them."""

from copy import replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from ai.dice.solver import Solver
from ai.game_setup import create_bot_player
from ai.levels import Level
from engine.bot import Decision
from engine.clock import ManualClock
from engine.dice import rules as dice_rules
from engine.dice.events import DEFAULT_FACES, DiceRules, Face, HandOut, Rolled
from engine.dice.game import DICE
from engine.events import GameStarted, Player
from engine.registry import GAMES
from engine.words import rules as words_rules
from engine.words.actions import convert_action
from engine.words.deck import Deck
from engine.words.events import JudgingMode, Pick, Read, WordsRules, Yell
from engine.words.game import WORDS
from engine.words.hotseat import HotseatTable
from engine.words.pace import Pace
from engine.words.pack_loader import load_pack
from engine.words.state import Phase
from engine.words.table import WordsTable
from engine.words.tiles import build_bag

FIXTURE_DIRECTORY = Path(__file__).parent.parent / "fixtures"
THREE_CARD_PACK = load_pack(FIXTURE_DIRECTORY / "three-cards.toml")
PLAYER_NAMES = [
    "Ada",
    "Ben",
    "Cy",
    "Di",
    "Eve",
    "Flo",
    "Gus",
    "Hal",
    "Ivy",
    "Jo",
    "Kit",
    "Lou",
    "Mo",
]
FACES_BY_INITIAL = {"b": Face.BLANK, "s": Face.STINKER, "a": Face.APPLE, "m": Face.MUD}


def build_header(game, size, rules, seed=1, bots=(), info=None):
    """Return a `GameStarted` event for `size` players.

    `bots` lists the seats that hold easy bots.
    """
    players = tuple(
        Player(PLAYER_NAMES[seat], "easy" if seat in bots else None) for seat in range(size)
    )
    started_at = datetime(2026, 1, 2, tzinfo=UTC)
    return GameStarted(
        version=GAMES[game].get_replay_version(rules, size),
        game=game,
        id="test",
        started_at=started_at,
        players=players,
        rules=rules,
        seed=seed,
        table=info,
    )


def build_dice_header(size, first=0, faces=DEFAULT_FACES, **options):
    return build_header("dice", size, DiceRules(faces, first), **options)


def build_words_header(
    size, rounds=10, turning=True, judging="slowest", seconds=None, hidden=False, **options
):
    rules = WordsRules(rounds, turning, build_bag(size), JudgingMode(judging), seconds, hidden)
    return build_header("words", size, rules, **options)


def build_dice_state(cards, mud=0):
    """Return a state with `cards[seat]` dice on each card, `mud` in the mud and the rest on the
    apple.
    """
    start = DICE.start_game(build_dice_header(len(cards)))
    return replace(start, cards=tuple(cards), mud=mud, apple=20 - sum(cards) - mud)


def apply_forced_dice_events(state):
    """Return the state after every forced event, up to the next choice or the end of the game."""
    while not state.is_over and (event := dice_rules.find_forced_event(state)):
        state = DICE.apply_event(state, event)
    return state


def apply_roll(state, faces):
    """Return the state after rolling `faces`, given as initials, and after any forced events."""
    return apply_forced_dice_events(
        DICE.apply_event(
            state, Rolled(state.turn.seat, tuple(FACES_BY_INITIAL[initial] for initial in faces))
        )
    )


def apply_hand_out(state, *recipients):
    """Return the state after handing Stinkers to the seats in `recipients`, and after any forced
    events.
    """
    event = dice_rules.convert_action(state, state.turn.seat, HandOut(recipients), Random(0))
    return apply_forced_dice_events(DICE.apply_event(state, event))


def advance_to_next_race(state, seed=0):
    """Return the state after dealing or passing the racks and drawing a card, or after ending the
    game.
    """
    rng = Random(f"{seed}/{len(state.results)}")
    state = WORDS.apply_event(
        state, words_rules.find_forced_event(state) or words_rules.deal_tiles(state, rng)
    )
    if state.is_over:
        return state
    return WORDS.apply_event(state, words_rules.draw_prompt(state, Deck([THREE_CARD_PACK]), rng))


def build_race_state(size=3, rack=None, **options):
    """Return a state in its first race. `rack`, if given, replaces the rack of seat 0."""
    state = advance_to_next_race(WORDS.start_game(build_words_header(size, **options)))
    return replace(state, racks=(rack, *state.racks[1:])) if rack else state


def apply_action(state, seat, action):
    """Return the state after `seat` takes `action`, with the judge named if the race has ended."""
    state = WORDS.apply_event(state, convert_action(state, seat, action))
    if state.phase is Phase.NAME_JUDGE:
        state = WORDS.apply_event(state, words_rules.find_forced_event(state))
    return state


def advance_to_judging(state, judge, length=3):
    """Return the state after every seat but `judge` has yelled its first `length` tiles and read
    them.
    """
    for seat in state.others(judge):
        if not state.find_yelled_answer(seat):
            state = apply_action(state, seat, Yell(state.racks[seat][:length]))
    for seat in state.others(judge):
        state = apply_action(state, seat, Read())
    return state


def play_round(state, winner, length=3):
    """Return the state at the next race, or the end of the game, after a round that
    `winner` wins.
    """
    judge = state.get_left_seat(winner)
    return advance_to_next_race(
        apply_action(advance_to_judging(state, judge, length), judge, Pick(winner))
    )


class StubBot:
    """Spells the first tiles of its rack, and as judge picks the first answer."""

    def decide(self, view, rng):
        if view.phase is Phase.RACE:
            return Decision(Yell(view.rack[:8]))
        return Decision(Read() if view.phase is Phase.READING else Pick(view.read[0].seat))


def start_words_table(
    size=4, bots=(1, 2, 3), pace=Pace.NORMAL, motion=False, is_hotseat=False, **options
):
    """Return a started table and its `ManualClock`. `bots` lists the seats that `StubBot` plays."""
    clock = ManualClock()
    start_event = build_words_header(size, bots=bots, **options)
    bots_by_seat = {seat: StubBot() for seat in range(size)}
    table_class = HotseatTable if is_hotseat else WordsTable
    table = table_class(start_event, bots_by_seat, clock, Deck([THREE_CARD_PACK]), pace, motion)
    table.start_clock()
    return table, clock


def get_log_entries(table, event_type):
    """Return the entries in the log of `table` whose event is an `event_type`."""
    return [entry for entry in table.log if isinstance(entry.event, event_type)]


class BlockingSolver(Solver):
    """Solves synchronously, so that a seeded game does not depend on the machine's load."""

    def poll_odds(self, player_count, faces):
        return self.get_odds(player_count, faces)


def build_players(human_names, bot_count):
    """Return a `Player` for each of `human_names`, then `bot_count` bots that cycle through the
    levels.
    """
    return (
        *map(Player, human_names),
        *(create_bot_player(list(Level)[index % 3]) for index in range(bot_count)),
    )
