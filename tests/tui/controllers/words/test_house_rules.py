"""The word game's controller with several humans and house rules, without a terminal."""

from concurrent.futures import Future

import pytest

from engine.words.events import JudgingMode
from engine.words.state import Phase
from tests.support.controller_driver import create_words_driver, create_words_drivers
from tui.controllers.status_message import Severity
from tui.controllers.words.accessibility import iter_words_accessible_text
from tui.controllers.words.model import get_displayed_votes, has_verdict

VOTE, ROTATING = JudgingMode.VOTE, JudgingMode.ROTATING


def spell_answer(player, length=3):
    """Type the first `length` letters of the rack, and return them."""
    player.advance_time(0)
    player.press_keys(*(word := player.model.view.rack[:length]).lower())
    return word


def submit_answers(*players, pitch_keys=("enter",)):
    """Have each of `players` spell and yell an answer, and then press `pitch_keys`."""
    for length, player in enumerate(players, start=2):
        spell_answer(player, length)
        player.press_keys("enter", *pitch_keys)


def wait_for_phase(player, phase):
    player.wait_until(
        lambda: player.table.state.phase is phase and player.table.pause_elapsed_ms is None
    )


def wait_for_debounce(*players):
    """Update each player's view, and wait until input on the new choice is no longer debounced."""
    for seconds in (0, 0.5):
        for player in players:
            player.advance_time(seconds)


def get_answer_index(player, seat):
    return [item.seat for item in player.table.state.read].index(seat)


def vote_for_seat(player, seat):
    player.press_keys(str(get_answer_index(player, seat) + 1), "enter")


def get_pitch(player, seat):
    return player.table.state.read[get_answer_index(player, seat)].pitch


def advance_to_voting(human_count=3, **rules):
    """Start a game with voting, play it to the first vote, and return its players."""
    players = create_words_drivers(human_count, judging=VOTE, **rules)
    wait_for_phase(players[0], Phase.RACE)
    submit_answers(*players)
    wait_for_phase(players[0], Phase.VOTING)
    wait_for_debounce(*players)
    return players


@pytest.mark.parametrize("judging", JudgingMode)
@pytest.mark.parametrize(
    ("human_count", "bots", "rules"),
    [(1, 2, {}), (3, 0, {"hidden": True, "seconds": 10}), (2, 6, {}), (1, 2, {"hidden": True})],
)
def test_enter_and_typing_complete_game_under_each_rule_set(judging, human_count, bots, rules):
    players = create_words_drivers(human_count, bots, judging=judging, **rules)
    for _ in range(200):
        for player in players:
            player.advance_time(0.5)
            if player.controller.tray_editor:
                spell_answer(player)
            assert list(iter_words_accessible_text(player.model))
            player.press_keys("enter")
        if players[0].table.state.is_over:
            break
    state = players[0].table.state
    assert (state.is_over, len(state.results)) == (True, 2)


def test_pitch_can_be_typed_during_race_and_edited_after_sending():
    ada, ben, _ = create_words_drivers()
    submit_answers(ada, pitch_keys=(*"wow", "enter"))
    assert ada.status_text == "Your pitch is in. 2 are still spelling."
    assert "enter" not in ada.footer_labels
    ada.press_keys("backspace", "e")
    assert ada.footer_labels["enter"] == "send the pitch"
    submit_answers(ben)
    wait_for_phase(ada, Phase.JUDGING)
    assert (get_pitch(ada, 0), get_pitch(ada, 1)) == ("woe", "")


def test_unsent_pitch_is_read_as_typed():
    ada, ben, _ = create_words_drivers()
    submit_answers(ada, ben, pitch_keys="so so")
    wait_for_phase(ada, Phase.JUDGING)
    assert (get_pitch(ada, 0), get_pitch(ada, 1)) == ("so so", "so so")


def test_reconnected_player_gets_pitch_draft_back():
    ada, *_ = create_words_drivers()
    submit_answers(ada, pitch_keys="half a")
    assert ada.join_table(0).model.pitch.text == "half a"


def test_rotating_judge_has_no_tray_and_volunteering_is_disabled():
    ada, ben, _ = create_words_drivers(judging=ROTATING)
    ada.press_keys("a", "enter")
    assert (ada.footer_labels, ada.model.tray.tiles) == ({}, "")
    assert "your turn to judge" in ada.status_text
    assert ("f2" in ben.footer_labels, "please Ada" in ben.status_text) == (False, True)


def test_low_time_warns_and_typing_after_timeout_does_not_enter_pitch():
    ada, ben, cy = create_words_drivers(judging=VOTE, seconds=20)
    submit_answers(ben)
    ada.advance_time(11)
    assert (ada.model.status_message.severity, ada.model.time_left_ms) == (Severity.WARNING, 9000)
    assert ada.controller.get_redraw_delay_ms() == 1000
    ada.advance_time(8.8)
    word = spell_answer(ada)
    ada.advance_time(0.3)
    ada.press_keys(*"est", "enter")
    assert (ada.table.state.find_yelled_answer(0).text, ada.model.pitch.text) == (word, "")
    assert "tray was empty" in cy.status_text
    ada.press_keys(*"ok", "enter")
    wait_for_phase(ada, Phase.VOTING)
    assert get_pitch(ada, 0) == "ok"


@pytest.mark.parametrize(
    ("answer_count", "expected_caption"),
    [(0, "Nobody answered, so nobody scores."), (1, "Only you answered: 2")],
)
def test_caption_explains_round_with_zero_or_one_answer(answer_count, expected_caption):
    ada, *_ = players = create_words_drivers(judging=VOTE, seconds=10)
    submit_answers(*players[:answer_count])
    ada.wait_until(lambda: has_verdict(ada.model.view))
    assert ada.status_text.startswith(expected_caption)


def test_votes_are_revealed_in_sequence_with_audience_last():
    ada, ben, cy = advance_to_voting(motion=True)
    eve = ada.join_table(guest="eve")
    wait_for_debounce(eve)
    vote_for_seat(eve, 2)
    vote_for_seat(ada, 2)
    assert ada.status_text.endswith("Waiting for Ben and Cy.")
    assert get_displayed_votes(ben.model) == ()
    vote_for_seat(ben, 2)
    vote_for_seat(cy, 0)
    caption_by_vote_count = {}
    while not has_verdict(ada.table.state):
        caption_by_vote_count[len(get_displayed_votes(ada.model))] = ada.status_text
        ada.advance_time((ada.controller.get_redraw_delay_ms() or 50) / 1000)
    assert {1, 2, 3, 4} <= set(caption_by_vote_count)
    assert caption_by_vote_count[4].startswith("The audience's favourite")
    assert ada.status_text.startswith("3 votes for Cy: 4 points!")


def test_own_answer_is_not_highlighted_initially_and_vote_for_it_is_rejected():
    for player in advance_to_voting():
        own_index = get_answer_index(player, player.model.own_seat)
        assert player.model.highlighted_index != own_index
        player.press_keys(str(own_index + 1), "enter")
        assert (player.model.status_message.severity, player.model.view.voted_seats) == (
            Severity.WARNING,
            (),
        )


def test_caption_explains_tie_break():
    ada, ben, cy = advance_to_voting()
    for voter, seat in ((ada, 1), (ben, 2), (cy, 0)):
        vote_for_seat(voter, seat)
    ben.wait_until(lambda: has_verdict(ben.model.view))
    assert ben.status_text.startswith("A tie at 1 vote, and Ada yelled first")


@pytest.mark.parametrize(
    ("keys", "number"), [("12", 12), ("11", 11), ("10", 10), ("0", 10), ("13", 3), ("9", 9)]
)
def test_digit_keys_select_any_of_twelve_answers(keys, number):
    (ada,) = advance_to_voting(1, bots=11)
    ada.press_keys(*keys)
    assert ada.model.highlighted_index == number - 1


def test_first_tap_highlights_and_second_votes_in_compact_layout():
    (ada,) = advance_to_voting(1, bots=7)
    answer_index = ada.model.view.choosable_indices[-1]
    assert [ada.controller.handle_answer_click(answer_index) for _ in range(2)] == ["", "enter"]


def test_tap_on_answer_never_votes_with_other_humans_present():
    ada, *_ = advance_to_voting()
    first, second = ada.model.view.choosable_indices
    assert [ada.controller.handle_answer_click(index) for index in (first, second, second)] == [
        "f2",
        "",
        "f2",
    ]
    ada.press_keys("enter")
    assert ada.table.state.votes[0].answer_index == second


def test_a_sent_pitch_is_masked_at_a_family_table():
    ada, *_ = create_words_drivers(3, family=True)
    wait_for_phase(ada, Phase.RACE)
    submit_answers(ada, pitch_keys=(*"shit", "enter"))
    assert ada.model.pitch.text == "****"


def test_players_and_guests_laugh_with_one_key_or_tap():
    ada, ben, _ = advance_to_voting()
    eve, answer_index = ada.join_table(guest="eve"), get_answer_index(ada, 2)
    vote_for_seat(ben, 0)
    ben.press_keys(ben.controller.handle_answer_click(answer_index))
    eve.press_keys(str(answer_index + 1), "space")
    ada.advance_time(0)
    assert [item.laugh_count for item in ada.model.view.read if item.seat == 2] == [2]


def test_typing_after_pitch_timeout_does_not_trigger_laugh():
    ada, ben, cy = create_words_drivers(judging=VOTE)
    submit_answers(ben, cy)
    submit_answers(ada, pitch_keys=())
    ada.wait_until(lambda: ada.table.state.phase is Phase.VOTING, pressing=["a"])
    ada.controller.handle_key_press("space", " ")
    assert [item.laugh_count for item in ada.table.state.read] == [0, 0, 0]
    ada.advance_time(3)
    ada.press_keys("space")
    assert [item.laugh_count for item in ada.table.state.read] == [1, 0, 0]


def test_captions_and_accessible_text_do_not_name_hidden_author():
    ada, ben, cy = create_words_drivers(judging=VOTE, hidden=True, motion=True)
    eve = ada.join_table(guest="eve")
    wait_for_phase(ada, Phase.RACE)
    submit_answers(ben, cy, ada, pitch_keys=(*"mine", "enter"))
    shown_texts = set()
    while ada.table.state.phase is not Phase.VOTING or ada.table.pause_elapsed_ms is not None:
        for player in (ada, eve):
            player.advance_time(0.2)
            facts = (
                fact for fact in iter_words_accessible_text(player.model) if "Scores" not in fact
            )
            shown_texts |= (
                {player.status_text, *facts}
                if player.table.pause_elapsed_ms is not None
                else {*facts}
            )
    assert sum(item.startswith("Answer 3") for item in shown_texts) >= 2
    assert [item for item in shown_texts if "Ben" in item or "Cy" in item or "point" in item] == []


def test_substitute_bot_is_always_labeled_as_bot():
    ada, ben, _ = create_words_drivers(judging=ROTATING, bots=1)
    ada.table.substitute_bot(0, "easy")
    assert "please Ada's bot" in ben.status_text
    assert "Ada's bot 0, Ben 0, Cy 0" in next(iter_words_accessible_text(ben.model))
    assert next(iter_words_accessible_text(ben.model)).endswith("(bot) 0")
    submit_answers(ben, _)
    ben.wait_until(lambda: has_verdict(ben.model.view))
    assert ben.status_text.startswith("Ada's bot picks")


def test_host_pause_ignores_keys_and_preserves_tray():
    ada, *_ = create_words_drivers()
    word = spell_answer(ada)
    ada.table.pause_game()
    ada.press_keys("a", "enter")
    assert (ada.status_text, ada.footer_labels) == ("The host has paused the game.", {})
    ada.table.unpause_game()
    ada.press_keys("enter")
    assert ada.table.state.find_yelled_answer(0).text == word


def test_hurry_warns_awaited_player_and_names_them_to_others():
    ada, ben, cy = advance_to_voting()
    vote_for_seat(ada, 1)
    vote_for_seat(ben, 0)
    ada.table.hurry_players()
    assert cy.status_text == "The host says hurry! Vote now, or go without."
    assert (ada.status_text, ada.model.time_left_ms) == ("The host is hurrying Cy.", 5000)


def test_caption_reports_game_ended_by_host():
    ada, *_ = advance_to_voting()
    ada.table.end_early()
    assert ada.status_text == "The host ended the game. Nobody scored."


def test_coach_computes_hint_in_executor_without_blocking_input():
    ada, pending = create_words_driver(), Future()
    ada.clock.run_in_executor = lambda _, work: pending.__dict__.update(work=work) or pending
    ada.press_keys("f3", "f3")
    word = spell_answer(ada)
    assert (ada.status_text, ada.model.tray.line.text) == ("Coach: let me think…", word)
    assert ada.controller.get_redraw_delay_ms() == 100
    pending.set_result(pending.work())
    assert "Coach: you could use" in ada.status_text
