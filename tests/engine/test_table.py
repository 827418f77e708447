"""The table: the race, the clock, pauses and subscriptions."""

from itertools import pairwise

import pytest

from engine.clock import ManualClock
from engine.dice.events import Roll, Rolled
from engine.dice.table import DiceTable
from engine.errors import Illegal
from engine.events import DraftChanged, SeatChanged
from engine.words.events import (
    Draft,
    JudgeChosen,
    OfferToJudge,
    Pick,
    PromptDrawn,
    Read,
    StinkerCalled,
    Yell,
)
from engine.words.pace import Pace
from engine.words.state import Phase
from tests.support.games import build_dice_header, get_log_entries, start_words_table


def get_yell_order(table):
    return [entry.event.seat for entry in get_log_entries(table, StinkerCalled)]


def advance_to_race(table, clock):
    while table.state.phase is not Phase.RACE:
        clock.advance_time(0.1)


def test_simultaneous_last_two_yells_give_exactly_one_judge():
    table, _ = start_words_table(3, bots=())
    table.submit_action(0, Yell("A"))
    table.submit_action(2, Yell("A"))
    with pytest.raises(Illegal, match="So close! Cy yelled just before you"):
        table.submit_action(1, Yell("A"))
    assert get_yell_order(table) == [0, 2]
    assert [entry.event.seat for entry in get_log_entries(table, JudgeChosen)] == [1]


def test_a_deck_of_three_cards_lasts_ten_rounds():
    table, clock = start_words_table(3, bots=(0, 1, 2))
    clock.run_all_timers()
    prompts = [entry.event.prompt for entry in get_log_entries(table, PromptDrawn)]
    assert table.state.is_over
    assert (len(prompts), len(set(prompts))) == (10, 3)


@pytest.mark.parametrize(
    ("pace", "min_seconds", "max_seconds"),
    [("relaxed", 60, 150), ("normal", 30, 90), ("fast", 12, 35)],
)
def test_bot_yell_times_are_within_the_range_of_the_pace(pace, min_seconds, max_seconds):
    for seed in range(10):
        table, clock = start_words_table(3, bots=(0, 1, 2), pace=Pace(pace), rounds=1, seed=seed)
        clock.run_all_timers()
        first, second = (entry.time_ms / 1000 for entry in get_log_entries(table, StinkerCalled))
        assert min_seconds <= first <= second <= max_seconds


def test_view_shows_bots_placed_tile_counts_during_the_race():
    table, clock = start_words_table()
    subscription = table.add_subscription([0], lambda: None)
    clock.advance_time(29)
    assert not subscription.view.yelled_seats
    assert all(0 < tile_count <= 8 for tile_count in subscription.view.placed_tile_counts[1:])


def test_last_bot_waits_for_a_single_human_at_relaxed_pace():
    table, clock = start_words_table(pace=Pace.RELAXED)
    clock.run_all_timers()
    assert (table.state.phase, len(table.state.yelled_answers)) == (Phase.RACE, 2)
    table.submit_action(0, Yell("A"))
    assert table.state.judge in (1, 2, 3)


def test_bots_do_not_wait_for_two_humans_at_relaxed_pace():
    table, clock = start_words_table(bots=(2, 3), pace=Pace.RELAXED)
    clock.run_all_timers()
    assert sorted(get_yell_order(table)) == [2, 3]


def test_slow_human_becomes_judge_at_normal_pace():
    table, clock = start_words_table()
    clock.run_all_timers()
    assert (table.state.phase, table.state.judge) == (Phase.JUDGING, 0)


@pytest.mark.parametrize("pace", list(Pace))
@pytest.mark.parametrize("action", [Yell("A"), OfferToJudge()])
def test_bots_yell_at_once_in_planned_order_when_no_human_is_racing(action, pace):
    unhurried, clock = start_words_table(6, bots=range(1, 6), pace=pace, motion=True)
    clock.run_all_timers()
    table, clock = start_words_table(6, bots=range(1, 6), pace=pace, motion=True)
    advance_to_race(table, clock)
    table.submit_action(0, action)
    clock.advance_time(1.99)
    assert table.state.judge is not None
    assert (table.state.judge == 0) == isinstance(action, OfferToJudge)
    assert [seat for seat in get_yell_order(table) if seat][:4] == get_yell_order(unhurried)[:4]


def test_bots_keep_their_schedule_while_another_human_is_spelling():
    table, clock = start_words_table(bots=(2, 3))
    table.submit_action(0, OfferToJudge())
    clock.advance_time(20)
    assert get_yell_order(table) == []
    table.submit_action(1, Yell("A"))
    assert table.state.judge == 0


def test_withdrawing_the_offer_to_judge_restores_the_bots_schedule():
    table, clock = start_words_table(motion=True)
    advance_to_race(table, clock)
    table.submit_action(0, OfferToJudge())
    table.submit_action(0, OfferToJudge(False))
    clock.advance_time(20)
    assert get_yell_order(table) == []


def test_drafts_are_recorded_at_most_twice_a_second_and_the_last_is_kept():
    table, clock = start_words_table(3, bots=())
    rack = table.state.racks[0]
    for length in range(1, 21):
        table.submit_action(0, Draft(rack[:length]))
        clock.advance_time(0.1)
    clock.run_all_timers()
    drafts = get_log_entries(table, DraftChanged)
    assert all(later.time_ms - earlier.time_ms > 500 for earlier, later in pairwise(drafts))
    assert drafts[-1].event.answer == rack[:20]


def test_stopped_clock_counts_no_time_and_leaves_no_timer():
    table, clock = start_words_table()
    clock.advance_time(5)
    table.stop_clock()
    clock.run_all_timers()
    assert clock.time() == 5
    clock.advance_time(1000)
    with pytest.raises(Illegal):
        table.submit_action(0, Yell("A"))
    table.start_clock()
    assert (table.now_ms, get_yell_order(table)) == (5000, [])


def play_to_verdict(player_count, bots):
    """Return a table and its clock, paused at the first verdict, with seat 0 as judge."""
    table, clock = start_words_table(player_count, bots)
    for seat in table.human_seats[1:]:
        table.submit_action(seat, Yell("A"))
    table.submit_action(0, OfferToJudge())
    for seat in table.human_seats[1:]:
        table.submit_action(seat, Read())
    table.submit_action(0, Pick(1))
    return table, clock


def test_verdict_pause_has_no_timeout_for_a_single_human():
    table, clock = play_to_verdict(3, bots=(1, 2))
    clock.advance_time(3600)
    assert table.state.round == 1
    table.add_subscription([0], lambda: None).acknowledge_pause()
    assert table.state.round == 2


def test_shared_pause_ends_when_every_player_has_acknowledged_it():
    table, _ = play_to_verdict(3, bots=(2,))
    ada, ben, spectator = (table.add_subscription(seats, lambda: None) for seats in ([0], [1], []))
    ada.acknowledge_pause()
    spectator.acknowledge_pause()
    assert table.state.round == 1
    ben.acknowledge_pause()
    assert table.state.round == 2


def test_shared_pause_ends_after_its_timeout():
    table, clock = play_to_verdict(3, bots=(2,))
    clock.advance_time(8)
    assert table.state.round == 2


def test_subscribers_see_only_their_own_view_and_are_notified_until_leaving():
    table, _ = start_words_table(3, bots=())
    notified = []
    ada = table.add_subscription([0], lambda: notified.append("ada"))
    ada.submit_action(0, Yell("A"))
    late = table.add_subscription([], lambda: notified.append("late"))
    assert (ada.view.draft, late.view.draft, late.view.yelled_seats) == ("A", "", (0,))
    ada.leave_table()
    notified.clear()
    table.submit_action(1, Draft("A"))
    assert notified == []  # a draft notifies no subscriber
    table.submit_action(1, Yell("A"))
    assert set(notified) == {"late"}


def test_action_for_a_seat_outside_the_subscription_is_rejected():
    table, _ = start_words_table(3, bots=(2,))
    for seats, seat in (([0], 1), ([], 0), ([2], 2)):
        with pytest.raises(Illegal, match="not yours"):
            table.add_subscription(seats, lambda: None).submit_action(seat, Yell("A"))


def test_substitute_bot_plays_a_seat_until_its_human_returns():
    table, clock = start_words_table(3, bots=())
    table.substitute_bot(1, "easy")
    clock.run_all_timers()
    assert (get_yell_order(table), table.state.substituted_seats) == ([1], {1})
    table.end_substitution(1)
    assert (table.human_seats, table.state.substituted_seats) == ([0, 1, 2], set())
    assert [entry.event.bot for entry in get_log_entries(table, SeatChanged)] == ["easy", None]


def test_recorder_added_late_receives_every_entry():
    table, clock = start_words_table()
    entries = []
    table.add_recorder(entries.append)
    clock.run_all_timers()
    assert entries == table.log


def test_roll_depends_on_the_seed_and_not_on_timing():
    def get_first_roll(seed, delay_seconds):
        clock = ManualClock()
        table = DiceTable(build_dice_header(2, seed=seed), {}, clock)
        table.start_clock()
        clock.advance_time(delay_seconds)
        table.submit_action(0, Roll())
        return get_log_entries(table, Rolled)[0].event

    assert (
        get_first_roll(1, delay_seconds=0)
        == get_first_roll(1, delay_seconds=60)
        != get_first_roll(2, delay_seconds=0)
    )
