"""The suspense before a verdict, the judge's remark, and the characters' comments."""

import pytest

from ai.characters import Mood, load_regular_characters
from ai.game_setup import WordsSetup
from engine.words.events import MAX_PITCH_LENGTH, JudgingMode
from engine.words.pauses import BOT_DELIBERATION_MS, VERDICT_DELAY_MS
from engine.words.state import Phase
from tests.support.controller_driver import (
    ControllerDriver,
    create_words_driver,
    create_words_drivers,
)
from tests.support.games import THREE_CARD_PACK, build_players
from tui.controllers.table_client import WordsTableClient
from tui.controllers.words.accessibility import iter_words_accessible_text
from tui.controllers.words.animation import get_mood
from tui.controllers.words.controller import WordsController
from tui.controllers.words.model import find_focused_index, has_verdict
from tui.controllers.words.reactions import find_featured_comment, get_reactions


def create_solo_player(**options):
    setup = WordsSetup(
        players=build_players(["Ada"], 3), seed=1, packs=(THREE_CARD_PACK,), **options
    )
    return ControllerDriver(setup, WordsController, WordsTableClient)


def submit_answer(player, pitch=""):
    player.wait_until(lambda: player.model.view.phase is Phase.RACE)
    player.press_keys(player.model.view.rack[0].lower(), "enter", *pitch)


def submit_answer_and_pitch(player, pitch=""):
    submit_answer(player, pitch)
    player.wait_until(lambda: "pitch" in player.status_text)
    player.press_keys("enter")


def advance_to_judging(player):
    """Volunteer `player` as the judge, wait until a pick is accepted, and return `player`."""
    player.wait_until(lambda: player.model.view.phase is Phase.RACE)
    player.press_keys("f2")
    player.wait_until(lambda: player.model.remark is not None)
    player.advance_time(0.5)
    return player


def get_character(player, seat):
    return load_regular_characters()[player.model.view.name(seat)]


@pytest.mark.parametrize("hidden", [False, True])
def test_winner_is_not_revealed_until_bot_deliberation_ends(hidden):
    ada = create_solo_player(hidden=hidden)
    submit_answer_and_pitch(ada)
    ada.wait_until(lambda: ada.model.view.suspense_ms)
    judge, start_ms, log_length = ada.model.view.judge, ada.table.now_ms, len(ada.table.log)
    assert find_featured_comment(ada.model).text in get_character(ada, judge).musings
    focused_indexes, captions = {}, {}
    while (view := ada.model.view).suspense_ms:
        assert (len(ada.table.log), view.results) == (log_length, ())
        assert {get_mood(view, seat) for seat in view.others(judge)} == {Mood.AT_REST}
        focused_indexes[find_focused_index(ada.model)] = captions[ada.status_text] = True
        ada.advance_time(0.05)
    assert list(focused_indexes) == [0, 1, 2, None]
    assert list(captions) == [f"{view.name(judge)} is weighing them up.", "And the winner is…"]
    assert has_verdict(view)
    assert ada.table.now_ms - start_ms == pytest.approx(BOT_DELIBERATION_MS, abs=100)


def test_enter_skips_the_suspense_but_not_the_verdict():
    ada = create_solo_player()
    submit_answer_and_pitch(ada)
    ada.wait_until(lambda: ada.model.view.suspense_ms)
    ada.press_keys("enter", "enter")
    assert has_verdict(ada.model.view)


def test_verdict_and_reactions_are_immediate_without_motion():
    ada = create_solo_player(motion=False)
    submit_answer_and_pitch(ada)
    view = ada.model.view
    winner, reactions = view.results[0].winner.seat, get_reactions(ada.model)
    (loser,) = set(reactions) - {winner}
    assert reactions[winner].text in get_character(ada, winner).wins
    assert reactions[loser].text in get_character(ada, loser).losses
    assert (get_mood(view, winner), get_mood(view, loser)) == (Mood.DELIGHTED, Mood.CRESTFALLEN)
    assert any(reactions[loser].text in fact for fact in iter_words_accessible_text(ada.model))


def advance_to_human_pick():
    """Play until a human judge has just picked, and return the judge and one other player."""
    ada, ben, cy = create_words_drivers(3, motion=True, judging=JudgingMode.ROTATING)
    for player in (ben, cy):
        submit_answer(player)
        player.press_keys("enter")
    ada.wait_until(lambda: ada.model.remark is not None)
    ada.advance_time(0.5)
    ada.press_keys("enter")
    return ada, ben


def test_human_pick_is_revealed_to_others_after_delay():
    _, ben = advance_to_human_pick()
    assert ben.status_text == "And the winner is…"
    assert (ben.model.view.results, find_focused_index(ben.model)) == ((), None)
    ben.advance_time(VERDICT_DELAY_MS / 1000)
    assert has_verdict(ben.model.view)


def test_judge_picks_again_if_host_hides_pick_before_reveal():
    ada, _ = advance_to_human_pick()
    ada.table.hide_answer(0)
    ada.advance_time(2)
    assert (ada.model.view.results, ada.model.view.choosable_indices) == ((), (1,))


@pytest.mark.parametrize("hidden", [False, True])
def test_judge_comments_on_pitch_unless_authors_are_hidden(hidden):
    ada = create_solo_player(hidden=hidden)
    submit_answer_and_pitch(ada, "trust")
    comments = set()
    while not ada.model.view.suspense_ms:
        comments.add(find_featured_comment(ada.model))
        ada.advance_time(0.2)
    pitch_comments = get_character(ada, ada.model.view.judge).on_a_pitch
    assert [comment.text in pitch_comments for comment in comments if comment] == (
        [] if hidden else [True]
    )


def test_digits_select_answer_until_remark_is_started():
    ada = advance_to_judging(create_words_driver())
    ada.press_keys(*"2top 10", "backspace", "enter")
    result = ada.model.view.results[0]
    assert (result.remark, result.winner) == ("top 1", result.answers[1])


def test_remark_has_length_limit_and_is_masked_at_family_table():
    ada = advance_to_judging(create_solo_player(motion=False, family=True))
    ada.press_keys(*"x" * (MAX_PITCH_LENGTH + 5))
    entry = ada.controller.get_text_field()
    assert (entry.label, len(entry.text)) == ("Your remark", MAX_PITCH_LENGTH)
    entry.set_text("shit hot")
    ada.press_keys("enter")
    remark = ada.model.view.results[0].remark
    assert remark.endswith("* hot")


def test_winning_bot_comments_when_judge_gives_no_remark():
    ada = advance_to_judging(create_words_driver())
    ada.press_keys("enter")
    comment = find_featured_comment(ada.model)
    assert comment.seat == ada.model.view.results[0].winner.seat
    assert comment.text in get_character(ada, comment.seat).picked
