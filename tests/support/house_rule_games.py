"""Plays word games under the house rules, with every kind of table event, and builds their
replays.
"""

from contextlib import suppress
from functools import cache
from random import Random

from engine.errors import Illegal
from engine.events import Chat, TableInfo
from engine.words.events import Choose, Draft, Laugh, Read, TakeKeyboard, Yell
from engine.words.state import Phase
from replays.codec import encode_entry
from replays.replay import Replay
from tests.support.games import start_words_table


def build_replay(table):
    return Replay.from_entries(table.header, table.log[1:])


def save_replay(table, path):
    """Write the log of `table` to `path`, creating parent directories, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(map(encode_entry, table.log)))
    return path


def build_server_table_info(size, **info):
    """Return the header's `TableInfo` for a server game of `size` seats, with user ids "id0",
    "id1"...
    """
    return TableInfo(origin="server", user_ids=tuple(f"id{seat}" for seat in range(size)), **info)


def build_answer(state, seat):
    """Return an answer that the rack of `seat` can spell, and that differs from the rack's first
    tiles.
    """
    return state.racks[seat][::-2][: 5 + seat % 4]


def play_until(table, clock, condition=lambda: False, answers=(), silent=()):
    """Play every human seat until `condition()` is true or the game ends.

    Each seat pitches "why" plus its seat number, and chooses the first answer available to it.
    `answers` maps a seat to the text that it yells. Seats in `silent` never yell.
    """
    for _ in range(20_000):
        if condition() or (state := table.state).is_over:
            return
        is_race = state.phase is Phase.RACE
        seat = next((s for s in table.awaited_seats if not (is_race and s in silent)), None)
        if seat is None:
            clock.advance_time(0.5)
            if (table.pause_elapsed_ms or 0) > 10_000:  # a verdict pause with no timeout
                (
                    subscription := table.add_subscription(table.human_seats, lambda: None)
                ).acknowledge_pause()
                subscription.leave_table()
        elif getattr(table, "next_keyboard_seat", None) == seat:
            table.submit_action(seat, TakeKeyboard())
        elif is_race and seat not in getattr(table, "_pending_yells", ()):
            answer = dict(answers).get(seat) or build_answer(state, seat)
            table.submit_action(seat, Draft(answer))
            clock.advance_time(1 + seat % 3)
            with suppress(Illegal):  # time may have run out
                table.submit_action(seat, Yell(answer))
        elif state.phase in (Phase.RACE, Phase.READING):
            table.submit_action(seat, Read(f"why{seat}"))
        else:
            table.submit_action(seat, Choose(state.get_choosable_indices(seat)[0]))
    raise AssertionError("the game did not end within 20,000 steps")


@cache
def generate_random_replay(size=4, seed=1, is_hotseat=False, **rules):
    """Return the replay of a three-round game with random laughs, chat, pauses and seat changes.

    The game ends early if `seed` is a multiple of 4.
    """
    rng, info = Random(seed), TableInfo(is_hotseat=is_hotseat)
    table, clock = start_words_table(
        size, range(3, size), is_hotseat=is_hotseat, rounds=3, seed=seed, info=info, **rules
    )
    guest = table.add_subscription((), lambda: None, guest_key="guest")
    random_actions = [
        lambda: table.submit_action(rng.randrange(3), Laugh(rng.randrange(size))),
        lambda: guest.submit_guest_action(Laugh(rng.randrange(size))),
        lambda: guest.submit_guest_action(Choose(rng.randrange(size))),
        lambda: table.record_table_event(Chat(rng.randrange(3), "ha")),
        lambda: (table.pause_game(), table.unpause_game()),
    ] * 3
    if not is_hotseat:
        random_actions += [
            lambda: table.hide_answer(rng.randrange(size)),
            lambda: table.transfer_seat(rng.randrange(size), f"New{len(table.log)}"),
            lambda: table.substitute_bot(rng.randrange(3), "medium"),
            lambda: table.end_substitution(rng.randrange(3)),
            lambda: (table.hurry_players(), clock.advance_time(6)),
        ]

    def apply_random_action():
        with suppress(Illegal):
            if not table.state.is_over and rng.random() < 0.5:
                rng.choice(random_actions)()
        if (
            seed % 4 == 0
            and len(table.state.results) == 2
            and table.state.read
            and not table.state.is_over
        ):
            table.end_early()

    play_until(table, clock, lambda: apply_random_action() or False)
    return build_replay(table)
