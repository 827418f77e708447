"""Plays a round of the word game at a table, one step at a time."""

from engine.words.events import Choose, Read, Yell
from engine.words.state import Phase
from tests.support.games import start_words_table


def start_human_table(size, **options):
    """Return a started word table of `size` humans, and its clock."""
    return start_words_table(size, bots=(), **options)


def get_seat_view(table, seat):
    """Return the view for `seat`, or a spectator's view if `seat` is None."""
    return table.build_view(() if seat is None else (seat,), "")


def get_rack_prefix(table, seat, length=3):
    """Return the first `length` tiles in the rack of `seat`."""
    return table.state.racks[seat][:length]


def yell_rack_prefix(table, seat, length=3):
    """Make `seat` yell the first `length` tiles in its rack."""
    table.submit_action(seat, Yell(get_rack_prefix(table, seat, length)))


def read_all_answers(table, clock):
    """Read every remaining answer without a pitch, advancing `clock` through the pauses."""
    while table.state.phase in (Phase.NAME_JUDGE, Phase.READING) or (
        table.pause_elapsed_ms is not None and not table.state.is_round_decided
    ):
        table.submit_action(
            table.awaited_seats[0], Read()
        ) if table.awaited_seats else clock.advance_time(0.1)


def advance_to_choosing(table, clock, order=None):
    """Play the race, yelling in the seat `order`, read the answers, and return `table` and
    `clock`.
    """
    while table.state.phase is not Phase.RACE:
        clock.advance_time(0.1)
    for seat in order or table.awaited_seats:
        if table.state.phase is Phase.RACE:
            yell_rack_prefix(table, seat)
    read_all_answers(table, clock)
    return table, clock


def cast_votes(table, *picks):
    """Make each seat `n` vote for the answer of seat `picks[n]`."""
    for seat, pick in enumerate(picks):
        table.submit_action(seat, Choose(table.state.find_answer_index(pick)))
