"""An answer that is hidden before its round's verdict cannot win, and its votes are returned."""

import pytest

from engine.errors import Illegal
from engine.table import HURRY_TIMEOUT_MS
from engine.words.events import AnswerDisqualified, Choose, VoteCast
from engine.words.game import WORDS
from engine.words.state import Phase
from replays.narration import describe_round_result
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY, start_words_table
from tests.support.house_rule_games import build_replay
from tests.support.rounds import advance_to_choosing, cast_votes, get_seat_view, start_human_table


def start_vote(seat_count=4, **options):
    return advance_to_choosing(*start_human_table(seat_count, judging="vote", rounds=1, **options))


def get_winning_seat(table):
    """Return the first round's winner, after verifying the table's log as a replay."""
    winner = build_replay(table).states[-1].results[0].winner
    return winner and winner.seat


def test_votes_for_a_hidden_answer_are_returned_and_other_votes_stand():
    table, _ = start_vote()
    cast_votes(table, 1, 0, 0)
    table.hide_answer(0)
    assert (
        table.awaited_seats,
        get_seat_view(table, 1).chosen_index,
        get_seat_view(table, 0).chosen_index,
    ) == ([1, 2, 3], None, 1)
    for seat, index in ((1, 2), (2, 3), (3, 2)):
        table.submit_action(seat, Choose(index))
    assert (get_winning_seat(table), table.state.results[0].vote_counts) == (2, (0, 1, 2, 1))


def test_hiding_during_the_tally_reopens_the_vote_with_a_new_timeout():
    table, clock = start_vote(motion=True)
    cast_votes(table, 1, 0, 0)
    table.hurry_players()
    clock.advance_time(HURRY_TIMEOUT_MS / 1000 + 1)
    assert get_seat_view(table, None).phase is Phase.TALLY
    table.hide_answer(0)
    assert (get_seat_view(table, None).phase, table.awaited_seats) == (Phase.VOTING, [1, 2])
    table.submit_action(1, Choose(2))
    table.submit_action(2, Choose(1))
    assert (get_seat_view(table, None).phase, table.pause_elapsed_ms) == (Phase.TALLY, 0)
    clock.run_all_timers()
    assert get_winning_seat(table) == 1


def test_votes_are_returned_while_the_game_is_paused():
    table, _ = start_vote()
    cast_votes(table, 1, 0)
    table.pause_game()
    table.hide_answer(0)
    assert get_seat_view(table, None).voted_seats == (0,)


def test_a_spectator_votes_again():
    table, _ = start_vote()
    guest = table.add_subscription((), lambda: None, guest_key="guest")
    guest.submit_guest_action(Choose(0))
    table.hide_answer(0)
    assert (guest.view.chosen_index, guest.view.choosable_indices) == (None, (1, 2, 3))


def test_bots_vote_again():
    table, clock = advance_to_choosing(*start_words_table(4, judging="vote", rounds=1))
    hidden = table.state.read[table.state.votes[0].answer_index]
    table.hide_answer(table.state.votes[0].answer_index)
    table.submit_action(0, Choose(get_seat_view(table, 0).choosable_indices[0]))
    clock.advance_time(1)
    assert get_winning_seat(table) != hidden.seat
    assert len(table.state.results[0].votes) == 4


def test_a_hidden_answer_does_not_win_a_tie():
    table, clock = start_vote()
    table.hide_answer(0)
    table.hurry_players()
    clock.run_all_timers()
    assert get_winning_seat(table) == 1


def test_the_author_of_the_only_eligible_answer_abstains():
    table, _ = start_vote(3)
    table.hide_answer(0)
    table.hide_answer(1)
    assert table.awaited_seats == [0, 1]
    cast_votes(table, 2, 2)
    assert get_winning_seat(table) == 2


@pytest.mark.parametrize("judging", ["slowest", "rotating", "vote"])
def test_a_round_is_void_if_every_answer_is_hidden(judging):
    table, _ = advance_to_choosing(*start_human_table(3, judging=judging))
    for index in range(len(table.state.read)):
        table.hide_answer(index)
    assert get_winning_seat(table) is None
    assert (
        describe_round_result(table.state.results[0])
        == "Every answer was hidden, so nobody scores."
    )


def test_the_rules_reject_a_vote_for_a_disqualified_answer_and_a_repeated_disqualification():
    table, _ = start_vote()
    table.hide_answer(0)
    for event in (VoteCast(1, 0), AnswerDisqualified(0), AnswerDisqualified(1)):
        with pytest.raises(Illegal):
            WORDS.apply_event(table.state, event)


@pytest.mark.parametrize(
    ("name", "winner_is_hidden"), [("hidden-winner", True), ("disqualified", False)]
)
def test_stored_replays_keep_their_results(name, winner_is_hidden):
    replay = read_replay(FIXTURE_DIRECTORY / "version-2" / f"{name}.jsonl")
    assert (replay.failure, replay.warnings, replay.states[-1].is_over) == (None, [], True)
    assert replay.build_view(-1).results[0].winner.is_hidden == winner_is_hidden
