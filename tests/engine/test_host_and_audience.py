"""Table actions of the host, the audience and substitute bots."""

from copy import replace

import pytest

from engine.bot import Decision
from engine.clock import ManualClock
from engine.dice.events import HandOut, Rolled
from engine.dice.table import DiceTable
from engine.errors import Illegal
from engine.events import Chat, TableInfo, get_seat_user_ids
from engine.words.awards import Award, select_awards
from engine.words.events import (
    AudienceVoted,
    Choose,
    Draft,
    DraftPitch,
    Laugh,
    Pick,
    Read,
    TimeUp,
    Yell,
)
from engine.words.state import Phase
from engine.words.table import WordsTable
from replays.replay import Replay
from tests.support.games import build_dice_header, get_log_entries, start_words_table
from tests.support.rounds import (
    advance_to_choosing,
    cast_votes,
    get_rack_prefix,
    get_seat_view,
    read_all_answers,
    start_human_table,
    yell_rack_prefix,
)


class TalkativeBot:
    """A bot that always adds a pitch or a remark."""

    def decide(self, view, rng):
        if view.phase is Phase.RACE:
            return Decision(Yell(view.rack[:8]))
        reading = view.phase is Phase.READING
        return Decision(Read("Beep") if reading else Pick(view.read[0].seat, "Boop"))


def restore_table(table, bots=None):
    """Return a new started table, restored from the log of `table`, and its clock."""
    clock = ManualClock()
    restored_table = WordsTable(
        table.header, bots or {}, clock, table.deck, table.pace, table.motion
    )
    restored_table.restore_history(table.log[1:])
    restored_table.start_clock()
    return restored_table, clock


def create_table_with_talkative_bots(**options):
    """Return a table of three humans with `TalkativeBot` substitutes, and its clock."""
    return restore_table(
        start_human_table(3, **options)[0], dict.fromkeys(range(3), TalkativeBot())
    )


def subscribe_guests(table, count):
    return [table.add_subscription([], lambda: None, f"guest {n}") for n in range(count)]


@pytest.mark.parametrize(
    ("picks", "expected_events", "winner"),
    [((2, 2, 1), [AudienceVoted(2, 2)], 2), ((2, 1), [], 0), ((), [], 0)],
    ids=["a favourite", "a tie", "nobody"],
)
def test_audience_favourite_gets_one_extra_vote(picks, expected_events, winner):
    table, _ = advance_to_choosing(*start_human_table(3, judging="vote"))
    for guest, answer_index in zip(subscribe_guests(table, len(picks)), picks, strict=True):
        guest.submit_guest_action(Choose(0))
        guest.submit_guest_action(Choose(answer_index))
        assert guest.view.chosen_index == answer_index
    cast_votes(table, 1, 2, 0)
    assert [entry.event for entry in get_log_entries(table, AudienceVoted)] == expected_events
    assert table.state.results[0].winner.seat == winner
    assert "guest" not in repr(table.log)


def test_tally_waits_for_the_audience_until_timeout_with_votes_secret():
    table, clock = advance_to_choosing(*start_human_table(3, judging="vote"))
    quick_guest, slow_guest = subscribe_guests(table, 2)
    spectator_display = table.add_subscription([], lambda: None)
    cast_votes(table, 1, 2, 0)
    clock.advance_time(7)
    for view in (quick_guest.view, spectator_display.view, get_seat_view(table, 0)):
        assert (view.phase, view.votes) == (Phase.VOTING, ())
    quick_guest.submit_guest_action(Choose(1))
    with pytest.raises(Illegal, match="only watches"):
        spectator_display.submit_guest_action(Choose(1))
    assert (table.time_left_ms, spectator_display.view.choosable_indices) == (1000, ())
    clock.advance_time(1)
    assert table.state.results[0].votes[-1].byline == "The audience"
    with pytest.raises(Illegal, match="no vote just now"):
        slow_guest.submit_guest_action(Choose(2))


def test_guest_who_skipped_the_previous_vote_is_not_awaited():
    table, clock = advance_to_choosing(*start_human_table(3, judging="vote"))
    subscribe_guests(table, 1)
    cast_votes(table, 1, 2, 0)
    clock.advance_time(8)
    advance_to_choosing(table, clock)
    cast_votes(table, 1, 2, 0)
    assert len(table.state.results) == 2


def test_audience_vote_is_rejected_when_there_is_a_judge():
    table, _ = advance_to_choosing(*start_human_table(3))
    with pytest.raises(Illegal, match="no vote just now"):
        subscribe_guests(table, 1)[0].submit_guest_action(Choose(0))


def test_laugh_is_allowed_once_per_other_answer_until_the_next_round():
    table, _ = advance_to_choosing(*start_human_table(3))
    (guest,) = subscribe_guests(table, 1)
    table.submit_action(1, Laugh(0))
    table.submit_action(2, Choose(0))
    guest.submit_guest_action(Laugh(0))  # during the verdict
    for send_laugh, expected_message in [
        (lambda: table.submit_action(1, Laugh(0)), "had your laugh"),
        (lambda: guest.submit_guest_action(Laugh(0)), "had your laugh"),
        (lambda: table.submit_action(0, Laugh(0)), "your own"),
        (lambda: table.submit_action(0, Laugh(2)), "No such answer"),
    ]:
        with pytest.raises(Illegal, match=expected_message):
            send_laugh()
    assert (guest.view.laughable_indices, get_seat_view(table, 1).laughable_indices) == ((1,), ())
    result = guest.view.results[0]
    assert ([answer.laugh_count for answer in result.answers], result.winner.laugh_count) == (
        [2, 0],
        2,
    )


def test_laugh_beyond_the_per_answer_limit_is_rejected():
    table, _ = advance_to_choosing(*start_human_table(3))
    for guest in range(99):
        table.submit_guest_action(str(guest), Laugh(0))
    with pytest.raises(Illegal):
        table.submit_guest_action("one more", Laugh(0))


def test_host_pause_freezes_the_race_clock_across_stop_and_start():
    table, clock = start_human_table(3, seconds=20)
    clock.advance_time(5)
    table.pause_game()
    table.stop_clock()
    table.start_clock()
    clock.advance_time(100)
    with pytest.raises(Illegal, match="paused"):
        yell_rack_prefix(table, 0)
    assert (get_seat_view(table, None).is_paused, table.time_left_ms) == (True, 15_000)
    assert restore_table(table)[0].is_running
    table.unpause_game()
    clock.advance_time(15)
    assert table.state.results[0].winner is None


def test_hurry_submits_the_current_tray_and_then_skips_the_missing_vote():
    table, clock = start_human_table(3, judging="vote")
    yell_rack_prefix(table, 0)
    yell_rack_prefix(table, 1)
    table.submit_action(2, Draft(get_rack_prefix(table, 2, 2)))
    table.hurry_players()
    clock.advance_time(3)
    table.hurry_players()  # does not restart the timeout
    assert (table.is_hurrying, table.time_left_ms) == (True, 2000)
    clock.advance_time(2)
    assert (table.state.yelled_answers[2].text, table.is_hurrying) == (
        get_rack_prefix(table, 2, 2),
        False,
    )
    read_all_answers(table, clock)
    cast_votes(table, 2, 2)
    table.hurry_players()
    clock.advance_time(5)
    assert table.state.results[0].vote_counts == (0, 0, 2)
    with pytest.raises(Illegal, match="Nobody is holding"):
        table.hurry_players()


def test_hurried_racer_gets_no_pitch_grace_period():
    table, clock = start_human_table(3, judging="vote", hidden=True)
    yell_rack_prefix(table, 0)
    yell_rack_prefix(table, 1)
    clock.advance_time(30)
    table.submit_action(2, Draft(get_rack_prefix(table, 2, 2)))
    table.hurry_players()
    clock.advance_time(5)
    assert table.state.read


def test_hurry_under_standard_rules_makes_a_labelled_bot_answer_and_pick():
    table, clock = create_table_with_talkative_bots()
    yell_rack_prefix(table, 0)
    table.hurry_players()
    clock.advance_time(5)
    read_all_answers(table, clock)
    table.hurry_players()
    clock.advance_time(5)
    result = table.state.results[0]
    assert [answer.byline for answer in result.answers] == ["Ada", "Ben's bot"]
    assert (result.judge_byline, result.remark, get_log_entries(table, TimeUp)) == (
        "Cy's bot",
        "Boop",
        [],
    )


def test_hurry_in_dice_plays_only_the_current_turn():
    class HandOutBot:
        def decide(self, view, rng):
            return Decision(HandOut((0, view.turn.faces.count("stinker"), 0)), "Take that.")

    table = DiceTable(build_dice_header(3), {0: HandOutBot()}, clock := ManualClock(), motion=False)
    table.start_clock()
    table.hurry_players()
    clock.run_all_timers()
    assert (len(get_log_entries(table, Rolled)), table.awaited_seats) == (1, [1])
    assert "Take that" not in repr(table.log)


def test_substitute_bot_is_labelled_and_never_pitches_a_human_answer():
    table, clock = create_table_with_talkative_bots(judging="vote")
    yell_rack_prefix(table, 0)
    table.submit_action(0, DraftPitch("My own wor"))
    yell_rack_prefix(table, 1)
    for seat in range(3):
        table.substitute_bot(seat, "medium")
    assert get_seat_view(table, None).get_display_name(0) == "Ada's bot"
    clock.advance_time(90)
    result = table.state.results[0]
    assert [(a.byline, a.pitch, a.pitch_byline) for a in result.answers] == [
        ("Ada", "My own wor", "Ada"),
        ("Ben", "", "Ben"),
        ("Cy's bot", "Beep", "Cy's bot"),
    ]
    assert {vote.byline for vote in result.votes} == {"Ada's bot", "Ben's bot", "Cy's bot"}


def test_substitute_bot_draft_is_attributed_to_the_bot_at_timeout():
    table, clock = create_table_with_talkative_bots(judging="vote", seconds=30)
    table.substitute_bot(0, "medium")
    while not table.state.drafts[0]:
        clock.advance_time(0.5)
    table.end_substitution(0)
    clock.advance_time(30)
    assert table.state.yelled_answers[0].byline == "Ada's bot"


def test_seat_transfer_drops_the_draft_and_survives_a_restore():
    info = TableInfo(user_ids=("a", "b", "c", None))
    table, clock = start_words_table(4, bots=(3,), judging="vote", info=info)
    yell_rack_prefix(table, 0)
    table.submit_action(1, Draft(get_rack_prefix(table, 1)))
    for seat, name in [(0, "Xan"), (1, "Yul"), (3, "Zed")]:
        table.transfer_seat(seat, name, name.lower())
    with pytest.raises(Illegal, match="already a cy"):
        table.transfer_seat(0, "cy")
    clock.advance_time(1)
    table, clock = restore_table(table, {3: TalkativeBot()})
    assert [player.name for player in get_seat_view(table, None).players] == [
        "Xan",
        "Yul",
        "Cy",
        "Zed",
    ]
    assert (get_seat_user_ids(table.log), table.human_seats) == (
        ("xan", "yul", "c", "zed"),
        [0, 1, 2, 3],
    )
    assert (get_seat_view(table, 1).draft, get_seat_view(table, 0).can_pitch) == ("", False)
    advance_to_choosing(table, clock)
    assert [answer.byline for answer in table.state.read] == ["Ada", "Yul", "Cy", "Zed"]


def test_hidden_answer_is_redacted_in_views_and_replay_and_cannot_be_chosen():
    table, clock = start_human_table(4)
    yell_rack_prefix(table, 0, 9)
    table.submit_action(0, Read("Nasty"))
    text = get_rack_prefix(table, 0, 9)
    # The rack also spells the answer.
    table.state = replace(table.state, racks=("", *table.state.racks[1:]))
    advance_to_choosing(table, clock)
    table.hide_answer(0)
    with pytest.raises(Illegal, match="has hidden"):
        table.submit_action(3, Choose(0))
    table.submit_action(3, Choose(1, f"Better than {text}"))
    for viewer in (None, 1, 3):
        assert text not in repr(get_seat_view(table, viewer))
        assert "Nasty" not in repr(get_seat_view(table, viewer))
    replay = Replay.from_entries(table.header, table.log[1:])
    shown_texts = {
        answer.text
        for index in range(len(replay.entries))
        for answer in replay.build_view(index).read
    }
    assert (text in shown_texts, "(...)" in shown_texts) == (False, True)


def test_hiding_an_earlier_winning_answer_keeps_its_points():
    table, clock = advance_to_choosing(*start_human_table(3))
    table.submit_action(2, Choose(0))
    clock.advance_time(8)
    table.hide_answer(0, round_number=1)
    view = get_seat_view(table, None)
    assert (view.round, view.results[0].winner.text, view.scores) == (2, "(...)", (3, 0, 0))
    with pytest.raises(Illegal, match="No such answer"):
        table.hide_answer(0)


def test_hidden_chat_line_is_redacted_in_the_replay():
    table, _ = start_human_table(3)
    table.record_table_event(Chat(0, "Hello"))
    table.record_table_event(Chat(1, "Nasty"))
    table.hide_chat(1)
    entries = Replay.from_entries(table.header, table.log[1:]).entries
    assert [e.event.text for e in entries if isinstance(e.event, Chat)] == ["Hello", "(...)"]


def test_ending_early_discards_the_current_round_and_the_leader_wins():
    table, clock = advance_to_choosing(*start_human_table(3, hidden=True))
    table.submit_action(2, Choose(table.state.find_answer_index(1)))
    advance_to_choosing(table, clock)
    table.end_early()
    view = get_seat_view(table, None)
    assert (view.is_over, view.winners, view.round, view.read) == (
        True,
        (1,),
        1,
        view.results[0].answers,
    )
    assert Replay.from_entries(table.header, table.log[1:]).outcome == "ended early, won by Ben"

    table, _ = start_human_table(3)
    table.end_early()
    assert (table.state.is_over, table.state.winners, table.awaited_seats) == (True, (), [])


def test_awards_count_laughs_and_votes_but_exclude_hidden_answers():
    table, clock = start_human_table(3, judging="vote", rounds=3)
    (guest,) = subscribe_guests(table, 1)
    for _ in range(3):
        advance_to_choosing(table, clock)
        guest.submit_guest_action(Choose(1))
        table.submit_action(0, Laugh(2))
        if table.state.round == 2:
            table.submit_action(1, Laugh(2))
            funniest = table.state.read[2].text
        if table.state.round == 3:
            table.submit_action(1, Laugh(2))
            guest.submit_guest_action(Laugh(2))
            table.hide_answer(2)
        cast_votes(table, 1, 0, 0)
    clock.run_all_timers()
    assert select_awards(get_seat_view(table, None)) == (
        Award("Most laughs", (2,), "3 laughs"),
        Award("Biggest laugh", (2,), f"{funniest} (2 laughs)"),
        Award("Crowd pleaser", (1,), "3 votes from the audience"),
        Award("Robbed", (1,), "6 votes in rounds that they lost"),
    )
