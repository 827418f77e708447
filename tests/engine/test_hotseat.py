"""Hotseat play: several humans sharing one keyboard."""

import pytest

from engine.clock import ManualClock
from engine.errors import Illegal
from engine.words.events import Choose, Draft, Laugh, OfferToJudge, Read, TakeKeyboard
from engine.words.hotseat import HotseatTable
from engine.words.pace import Pace
from engine.words.state import Phase
from tests.support.games import StubBot, start_words_table
from tests.support.rounds import get_rack_prefix, yell_rack_prefix


def create_hotseat_table(player_count=3, bots=(), **options):
    table, clock = start_words_table(player_count, bots, is_hotseat=True, **options)
    return table, clock, table.add_subscription(table.human_seats, lambda: None, "sofa")


def play_turns(table, clock, *durations_seconds):
    """Play one keyboard turn for each of `durations_seconds`, yelling after that many seconds."""
    for duration in durations_seconds:
        clock.advance_time(100)  # handover time counts for no seat
        table.submit_action(seat := table.next_keyboard_seat, TakeKeyboard())
        clock.advance_time(duration)
        yell_rack_prefix(table, seat, 7)
        clock.advance_time(50)
        table.submit_action(seat, Read(f"Pitch {seat}"))


def test_slowest_by_stopwatch_judges_and_readings_run_automatically():
    table, clock, subscription = create_hotseat_table()
    play_turns(table, clock, 12, 30, 7)
    assert (subscription.view.yelled_seats, table.spelling_times_ms) == (
        (2, 0),
        {0: 12_000, 1: 30_000, 2: 7000},
    )
    assert [answer.pitch for answer in subscription.view.read] == ["Pitch 2", "Pitch 0"]
    assert (table.keyboard_seat, table.next_keyboard_seat, subscription.view.choosable_indices) == (
        1,
        None,
        (0, 1),
    )
    table.submit_action(1, Choose(0))
    clock.advance_time(500)
    assert table.state.is_round_decided
    subscription.acknowledge_pause()
    assert table.next_keyboard_seat == 1


def test_view_hides_the_card_before_a_turn_and_other_seats_answers():
    table, _, subscription = create_hotseat_table()
    table.submit_action(0, TakeKeyboard())
    table.submit_action(0, Draft(get_rack_prefix(table, 0, 7)))
    yell_rack_prefix(table, 0, 7)
    assert (subscription.view.draft, subscription.view.can_pitch) == (
        get_rack_prefix(table, 0, 7),
        True,
    )
    table.submit_action(0, Read("Secret"))
    handover_view = subscription.view
    assert (
        handover_view.prompt,
        handover_view.racks,
        handover_view.draft,
        table.spelling_times_ms,
    ) == ("", ("", "", ""), "", {})
    for seat, action in [(2, TakeKeyboard()), (1, Draft("A")), (0, Read("More"))]:
        with pytest.raises(Illegal):
            table.submit_action(seat, action)
    table.submit_action(1, TakeKeyboard())
    view = subscription.view
    assert (view.seat, view.draft, view.pitch, view.placed_tile_counts, view.yelled_seats) == (
        1,
        "",
        "",
        (0,) * 3,
        (),
    )


def test_bots_are_ordered_among_humans_by_their_pace():
    table, clock, _ = create_hotseat_table(4, bots=(2, 3), pace=Pace.FAST)
    play_turns(table, clock, 40, 5)
    assert (table.state.yelled_answers[0].seat, table.state.judge) == (1, 0)


def test_offer_to_judge_ends_the_keyboard_turn():
    table, clock, _ = create_hotseat_table()
    table.submit_action(0, TakeKeyboard())
    table.submit_action(0, OfferToJudge())
    play_turns(table, clock, 90, 5)
    assert table.state.judge == 0


def test_race_clock_restarts_for_each_keyboard_turn():
    table, clock, subscription = create_hotseat_table(4, judging="rotating", seconds=20)
    table.submit_action(1, TakeKeyboard())
    table.submit_action(1, Draft(get_rack_prefix(table, 1)))
    clock.advance_time(20)
    assert subscription.view.can_pitch
    table.submit_action(1, Read())
    table.submit_action(2, TakeKeyboard())
    assert table.time_left_ms == 20_000
    clock.advance_time(20)
    play_turns(table, clock, 19)
    assert (subscription.view.yelled_seats, subscription.view.sat_out_seats) == ((3, 1), (2,))


def test_seats_vote_secretly_in_turn_and_each_may_laugh():
    table, clock, subscription = create_hotseat_table(judging="vote", hidden=True)
    play_turns(table, clock, 3, 2, 1)
    for _ in range(3):
        subscription.submit_guest_action(Laugh(0))
    assert (subscription.view.read[0].laugh_count, subscription.view.laughable_indices) == (
        3,
        (1, 2),
    )
    for seat in range(3):
        assert (
            table.next_keyboard_seat,
            subscription.view.chosen_index,
            table.spelling_times_ms,
        ) == (seat, None, {})
        assert all(answer.is_anonymous for answer in subscription.view.read)
        table.submit_action(seat, TakeKeyboard())
        table.submit_action(seat, Choose(subscription.view.choosable_indices[0]))
    assert sum(table.state.results[0].vote_counts) == 3


def test_restored_turn_starts_at_handover_and_resumes_its_stopwatch():
    table, clock, _ = create_hotseat_table()
    play_turns(table, clock, 12)
    for tile_count in range(1, 4):
        clock.advance_time(100)
        assert (table.keyboard_seat, table.next_keyboard_seat) == (None, 1)
        table.submit_action(1, TakeKeyboard())
        table.submit_action(1, Draft(get_rack_prefix(table, 1, tile_count)))
        clock.advance_time(5)
        table.stop_clock()
        log, clock = table.log, ManualClock()
        table = HotseatTable(table.header, {0: StubBot()}, clock, table.deck, table.pace, False)
        table.restore_history(log[1:])
        table.start_clock()
    assert table.state.drafts[1] == get_rack_prefix(table, 1, 3)
    play_turns(table, clock, 1, 14)
    assert (table.spelling_times_ms, table.state.phase) == (
        {0: 12_000, 1: 16_000, 2: 14_000},
        Phase.JUDGING,
    )
