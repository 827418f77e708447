"""Judging modes, the race clock and hidden authors, tested through a table."""

import pytest

from engine.errors import Illegal, SetupError
from engine.events import TableInfo, get_type_name
from engine.words.events import (
    AnswerRead,
    Choose,
    Draft,
    DraftPitch,
    OfferToJudge,
    Read,
    StinkerCalled,
    TimeUp,
    VoteCast,
    Yell,
)
from engine.words.game import WORDS
from engine.words.pace import Pace
from engine.words.pauses import count_revealed_votes, get_tally_pause_ms
from engine.words.state import UNKNOWN_SEAT, Phase
from tests.support.games import build_words_header, get_log_entries, start_words_table
from tests.support.rounds import (
    advance_to_choosing,
    cast_votes,
    get_rack_prefix,
    get_seat_view,
    read_all_answers,
    start_human_table,
    yell_rack_prefix,
)


def list_event_types(table):
    """Return the type names of the logged events, except draft changes and sent pitches."""
    excluded_types = ("draft_changed", "pitch_sent")
    return [
        name for entry in table.log if (name := get_type_name(entry.event)) not in excluded_types
    ]


@pytest.mark.parametrize(
    ("player_count", "options", "version"),
    [
        (6, {}, 1),
        (7, {}, 2),
        (3, {"judging": "rotating"}, 2),
        (3, {"judging": "vote"}, 2),
        (3, {"seconds": 30}, 2),
        (3, {"hidden": True}, 2),
    ],
)
def test_header_is_version_2_only_with_a_house_rule(player_count, options, version):
    assert build_words_header(player_count, **options).version == version


@pytest.mark.parametrize("seconds", [0, -5, 601])
def test_race_clock_outside_1_to_600_seconds_is_rejected(seconds):
    with pytest.raises(SetupError, match="1 to 600 seconds"):
        WORDS.start_game(build_words_header(3, seconds=seconds))


def test_rotating_judge_starts_at_seat_0_and_does_not_spell():
    table, clock = start_words_table(3, bots=range(3), judging="rotating", rounds=4)
    clock.run_all_timers()
    assert [result.judge for result in table.state.results] == [0, 1, 2, 0]
    calls, readings = ["stinker_called"] * 2, ["answer_read"] * 2
    assert list_event_types(table)[3:9] == [*calls, "judge_chosen", *readings, "round_won"]

    table, _ = start_human_table(3, judging="rotating")
    assert (
        get_seat_view(table, 1).judge,
        get_seat_view(table, 1).racing_seats,
        table.awaited_seats,
    ) == (0, [1, 2], [1, 2])
    with pytest.raises(Illegal, match="your turn to judge"):
        yell_rack_prefix(table, 0)
    with pytest.raises(Illegal, match="does not choose the judge"):
        table.submit_action(1, OfferToJudge())


@pytest.mark.parametrize("player_count", [3, 12])
def test_bots_yell_early_when_the_only_human_is_the_rotating_judge(player_count):
    table, clock = start_words_table(
        player_count, range(1, player_count), Pace.RELAXED, motion=True, judging="rotating"
    )
    clock.advance_time(1.6 + 2)
    assert table.state.phase is Phase.RACE  # there is time to read the card
    clock.advance_time(2.5)
    assert table.state.phase is Phase.READING


def test_vote_round_logs_a_yell_a_reading_and_a_vote_for_every_seat():
    table, _ = advance_to_choosing(*start_human_table(3, judging="vote"))
    cast_votes(table, 2, 2, 0)
    calls, readings, votes = ["stinker_called"] * 3, ["answer_read"] * 3, ["vote_cast"] * 3
    assert list_event_types(table)[3:] == [*calls, *readings, *votes, "round_won"]
    result = table.state.results[0]
    assert (result.winner.seat, result.judge, result.vote_counts) == (2, None, (1, 0, 2))
    assert (table.state.scores, result.is_tied) == ((0, 0, 3), False)


def test_a_tied_vote_goes_to_the_earlier_yell():
    table, _ = advance_to_choosing(*start_human_table(4, judging="vote"), order=(0, 3, 1, 2))
    cast_votes(table, 1, 3, 3, 1)
    assert (table.state.results[0].winner.seat, table.state.results[0].is_tied) == (3, True)


def test_vote_for_own_or_unknown_answer_or_second_vote_is_rejected():
    table, _ = advance_to_choosing(*start_human_table(3, judging="vote"))
    assert get_seat_view(table, 1).choosable_indices == (0, 2)
    for answer_index, expected_message in [
        (1, "yours"),
        (3, "No such answer"),
        (-1, "No such answer"),
    ]:
        with pytest.raises(Illegal, match=expected_message):
            table.submit_action(1, Choose(answer_index))
    table.submit_action(1, Choose(0))
    assert (get_seat_view(table, 1).choosable_indices, get_seat_view(table, 1).chosen_index) == (
        (),
        0,
    )
    with pytest.raises(Illegal, match="Your vote is in"):
        table.submit_action(1, Choose(2))
    for event in (VoteCast(0, 0), VoteCast(1, 2), VoteCast(0, 7)):
        with pytest.raises(Illegal):
            WORDS.apply_event(table.state, event)


def test_votes_are_secret_until_all_are_cast_and_then_revealed_one_by_one():
    table, clock = advance_to_choosing(*start_human_table(4, judging="vote", motion=True))
    cast_votes(table, 3, 3, 3)
    for viewer in (None, 0, 3):
        assert (get_seat_view(table, viewer).votes, get_seat_view(table, viewer).voted_seats) == (
            (),
            (0, 1, 2),
        )
    table.submit_action(3, Choose(0))
    view = get_seat_view(table, None)
    assert (view.phase, view.results) == (Phase.TALLY, ())
    assert [(v.byline, v.answer_index) for v in view.votes] == [
        ("Di", 0),
        ("Ada", 3),
        ("Ben", 3),
        ("Cy", 3),
    ]
    counts = []
    while table.state.phase is Phase.TALLY:
        counts.append(count_revealed_votes(4, table.pause_elapsed_ms))
        clock.advance_time(0.1)
    assert (counts == sorted(counts), set(counts)) == (True, {0, 1, 2, 3, 4})
    assert get_tally_pause_ms(13) < 10_000


def test_race_timeout_submits_each_tray_and_an_empty_one_sits_out():
    table, clock = start_human_table(4, judging="vote", seconds=20)
    yell_rack_prefix(table, 0)
    clock.advance_time(19.8)
    table.submit_action(2, Draft(get_rack_prefix(table, 2, 2)))
    # Within the minimum draft interval, so buffered.
    table.submit_action(2, Draft(get_rack_prefix(table, 2, 5) + " "))
    table.submit_action(3, Draft("?!"))
    assert table.time_left_ms == 200
    clock.advance_time(0.2)
    assert [(a.seat, a.text) for a in table.state.yelled_answers][1:] == [
        (2, get_rack_prefix(table, 2, 5))
    ]
    assert get_log_entries(table, TimeUp)[0].event == TimeUp((1, 3))
    with pytest.raises(Illegal, match="sit this round out"):
        yell_rack_prefix(table, 1)
    read_all_answers(table, clock)
    cast_votes(table, 2, 2, 0, 2)  # seats that sat out still vote
    assert (table.state.results[0].sat_out_seats, table.state.scores) == ((1, 3), (0, 0, 5, 0))


@pytest.mark.parametrize(("volunteer_seat", "judge"), [(None, 2), (3, 3)])
def test_judge_at_timeout_is_the_volunteer_or_the_racer_with_fewest_tiles(volunteer_seat, judge):
    table, clock = start_human_table(4, seconds=20)
    for seat, length in enumerate([4, 3, 1, 6]):
        table.submit_action(seat, Draft(get_rack_prefix(table, seat, length)))
    if volunteer_seat:
        table.submit_action(volunteer_seat, OfferToJudge())
    clock.advance_time(20)
    assert (table.state.judge, len(table.state.yelled_answers)) == (judge, 3)


def test_with_empty_trays_the_least_frequent_judge_judges_and_nobody_wins():
    table, clock = start_human_table(3, seconds=10, rounds=3)
    clock.run_all_timers()
    assert [(r.judge, r.winner) for r in table.state.results] == [(2, None), (1, None), (0, None)]


@pytest.mark.parametrize("judging", ["slowest", "rotating", "vote"])
def test_only_answer_is_read_and_wins_without_a_pick_or_vote(judging):
    table, clock = start_human_table(4, judging=judging, seconds=10)
    yell_rack_prefix(table, 1)
    table.submit_action(1, Read("Mine"))
    clock.advance_time(10)
    result = table.state.results[0]
    assert (result.winner.pitch, result.votes, table.state.scores) == ("Mine", (), (0, 3, 0, 0))


def test_bots_yell_complete_answers_before_a_short_race_clock_expires():
    table, clock = start_words_table(5, range(5), Pace.RELAXED, judging="vote", seconds=5)
    clock.run_all_timers()
    assert not get_log_entries(table, TimeUp)
    assert {len(entry.event.answer) for entry in get_log_entries(table, StinkerCalled)} == {8}


def test_hidden_authors_are_read_in_shuffled_order_and_named_at_the_verdict():
    table, clock = start_words_table(5, range(5), hidden=True, judging="rotating", rounds=10)
    clock.run_all_timers()
    results = table.state.results
    first_reader_offsets = {(result.answers[0].seat - result.judge) % 5 for result in results}
    assert len(first_reader_offsets) > 2

    table, _ = advance_to_choosing(*start_human_table(3, hidden=True, judging="vote"))
    view = get_seat_view(table, 1)
    assert sorted((a.seat, a.byline) for a in view.read) == [(UNKNOWN_SEAT, "")] * 2 + [(1, "Ben")]
    assert [bool(rack) for rack in view.racks] == [False, True, False]
    cast_votes(table, 1, 0, 1)
    assert sorted(answer.byline for answer in get_seat_view(table, None).read) == [
        "Ada",
        "Ben",
        "Cy",
    ]


def test_with_hidden_authors_readings_wait_for_every_pitch():
    """Otherwise a delay before a reading would identify its author."""
    table, clock = start_human_table(3, hidden=True, judging="vote")
    for seat in range(3):
        yell_rack_prefix(table, seat)
    table.submit_action(0, Read())
    table.submit_action(1, Read())
    clock.advance_time(5)
    assert (
        table.state.read,
        get_seat_view(table, 0).awaited_seats,
        get_seat_view(table, 2).reader_seat,
    ) == ((), (), None)
    table.submit_action(2, Read())
    assert len(table.state.read) == 3


def test_with_hidden_authors_a_late_yell_error_names_no_player():
    table, _ = start_human_table(3, hidden=True)
    yell_rack_prefix(table, 0)
    assert (get_seat_view(table, 1).yelled_seats, get_seat_view(table, 1).racing_count) == ((), 2)
    yell_rack_prefix(table, 1)
    with pytest.raises(Illegal, match="Someone yelled just before you"):
        yell_rack_prefix(table, 2)


def test_pitch_sent_during_the_race_can_be_replaced_and_is_read_automatically():
    table, clock = start_human_table(3, motion=True)
    clock.advance_time(2)
    yell_rack_prefix(table, 0)
    table.submit_action(0, Read("First thought"))
    table.submit_action(0, Read("Second thought"))
    assert (get_seat_view(table, 0).pitch, get_seat_view(table, 1).pitch) == ("Second thought", "")
    yell_rack_prefix(table, 1)
    table.submit_action(1, Read("Sent in a pause"))
    clock.advance_time(9)
    assert [answer.pitch for answer in table.state.read] == ["Second thought", "Sent in a pause"]


@pytest.mark.parametrize(
    ("key_press_count", "expected_wait_seconds"), [(0, 10), (4, 19), (50, 120)]
)
def test_typing_extends_the_pitch_grace_period_up_to_a_maximum(
    key_press_count, expected_wait_seconds
):
    table, clock = start_human_table(3)
    yell_rack_prefix(table, 1)
    clock.advance_time(30)
    yell_rack_prefix(table, 0)
    for press_index in range(key_press_count):
        table.submit_action(0, DraftPitch("Half a th"))
        clock.advance_time(3 if press_index < key_press_count - 1 else 0)
    clock.advance_time(60)
    first, second = get_log_entries(table, AnswerRead)
    # Seat 1's grace period has expired.
    assert (first.time_ms, second.time_ms) == (1000 * (30 + expected_wait_seconds),) * 2
    assert (first.event.pitch, second.event.pitch) == ("Half a th" if key_press_count else "", "")


def test_reading_has_no_timeout_for_a_single_human():
    table, clock = start_words_table(3, bots=(1, 2))
    yell_rack_prefix(table, 0)
    clock.advance_time(500)
    assert (table.state.reader_seat, table.awaited_seats, table.time_left_ms) == (0, [0], None)


def test_family_table_masks_answers_pitches_and_remarks_and_keeps_points():
    table, clock = start_human_table(3, info=TableInfo(family=True), seed=3)
    seat = next(s for s, rack in enumerate(table.state.racks) if len(set("SHIT") - set(rack)) < 2)
    other, judge = table.state.others(seat)
    table.submit_action(seat, Yell("SHIT"))
    table.submit_action(seat, Read("Oh shit"))
    yell_rack_prefix(table, other)
    read_all_answers(table, clock)
    table.submit_action(judge, Choose(table.state.find_answer_index(seat), "Utter shit"))
    view = get_seat_view(table, None)
    assert "shit" not in repr(view).lower()
    assert view.scores == table.state.scores != (0, 0, 0)
