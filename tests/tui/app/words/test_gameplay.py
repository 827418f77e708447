"""Playing the word game in the full app."""

import pytest
from textual import events

from engine.words.events import StinkerCalled
from engine.words.game import WORDS
from engine.words.pace import Pace
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.games import advance_to_judging, build_race_state, get_log_entries
from tests.support.terminal import create_words_launcher, run_local_app
from tui.app.words.widgets.rack import Rack
from tui.app.words.widgets.tray import Tray
from tui.controllers.words.captions import build_words_caption

RACK_ROW = 17


def get_tray_model(terminal):
    return terminal.app.screen.query_one(Tray).content


def get_rack_slots(terminal):
    return terminal.app.screen.query_one(Rack).content.slots


@pytest.mark.parametrize("motion", [True, False])
async def test_full_game_by_keyboard_is_recorded_and_offers_rematch(data_directory, motion):
    async with run_local_app(create_words_launcher(rounds=5, motion=motion)) as terminal:
        for number in range(1, 6):
            await terminal.wait_until(lambda: terminal.state.phase is Phase.RACE)
            if number == 2:
                await terminal.press_keys("f2")
                await terminal.wait_until(
                    lambda: (
                        terminal.state.phase is Phase.JUDGING
                        and terminal.table.pause_elapsed_ms is None
                    )
                )
                await terminal.advance_time(0.5)
                await terminal.press_keys("3", "up", "enter")
            else:
                await terminal.press_keys(*terminal.state.racks[0][:2], "enter")
                await terminal.wait_until(
                    lambda: (
                        terminal.state.reader_seat == 0 and terminal.table.pause_elapsed_ms is None
                    )
                )
                await terminal.press_keys("h", "i", "enter")
            await terminal.wait_until(lambda: terminal.state.phase in (Phase.TILES, Phase.END))
            await terminal.advance_time(2)
            await terminal.press_keys("enter")
        assert "1st" in terminal.text
        assert terminal.app.services.settings.lines_heard

        (file,) = (data_directory / "replays").iterdir()
        results = read_replay(file).states[-1].results
        assert results == terminal.state.results
        assert (results[1].judge, results[1].winner.seat) == (0, 2)
        assert [a.pitch for result in results for a in result.answers if a.seat == 0] == ["hi"] * 4

        players = terminal.state.players
        await terminal.press_keys("enter")
        assert terminal.state.is_over  # repeated Enter presses do not skip the game-over screen
        await terminal.advance_time(1)
        await terminal.press_keys("enter")
        assert (terminal.state.is_over, terminal.state.players) == (False, players)
        assert len(list((data_directory / "replays").iterdir())) == 2


async def test_typing_moves_tiles_to_tray_and_leaves_gaps_in_rack():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        rack = get_rack_slots(terminal)
        await terminal.press_keys(rack[0].lower(), "space", rack[22], "exclamation_mark")
        assert get_tray_model(terminal).answer == f"{rack[0]} {rack[22]}!"
        assert get_rack_slots(terminal).count(" ") == 2
        assert all(
            new_slot in (old_slot, " ")
            for old_slot, new_slot in zip(rack, get_rack_slots(terminal), strict=True)
        )
        assert "worth 2 points" in terminal.text


async def test_cursor_edits_mid_answer_and_ctrl_u_clears_tray():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.press_keys("a", "t", "left", "n", "home", "delete", "end", "backspace")
        assert get_tray_model(terminal).answer == "N"
        await terminal.press_keys("ctrl+u", "enter")
        assert (
            get_tray_model(terminal).answer,
            " " in get_rack_slots(terminal),
            terminal.state.yelled_answers,
        ) == ("", False, ())


async def test_missing_letter_stays_visible_and_suggestion_appears_automatically():
    async with run_local_app(create_words_launcher()) as terminal:
        await terminal.type_text("49 6!")
        assert (
            get_tray_model(terminal).answer,
            get_tray_model(terminal).tiles,
            terminal.text.count("×"),
        ) == ("49 6!", "__?", 1)
        await terminal.advance_time(0.3)
        assert "No 6 left. Reword it, or Enter cuts it to “49”" in terminal.text


async def test_character_without_tile_shakes_tray_and_shows_reason():
    async with run_local_app(create_words_launcher()) as terminal:
        await terminal.type_text("a")
        terminal.app.screen.handle_key_press("paste", "語")
        await terminal.wait_until_idle()
        assert "There is no tile for" in terminal.text
        assert get_tray_model(terminal).shake_offset
        await terminal.advance_time(0.5)
        assert not get_tray_model(terminal).shake_offset


async def test_shuffle_and_sort_preserve_answer():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.type_text("a")
        initial_slots = get_rack_slots(terminal)
        await terminal.press_keys("ctrl+s")
        assert get_rack_slots(terminal) != initial_slots
        assert sorted(get_rack_slots(terminal)) == sorted(initial_slots)
        await terminal.press_keys("ctrl+o")
        assert (get_rack_slots(terminal), get_tray_model(terminal).answer) == (initial_slots, "A")


async def test_letter_typed_during_deal_skips_animation_and_reaches_tray():
    async with run_local_app(create_words_launcher()) as terminal:
        assert terminal.state.phase is Phase.DRAW
        await terminal.type_text("a")
        assert (terminal.state.phase, get_tray_model(terminal).answer) == (Phase.RACE, "A")


async def test_paste_is_sanitized_and_truncated_to_answer_limit():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        terminal.app.post_message(events.Paste("a\x1b\n" + "!" * 10_000))
        await terminal.wait_until_idle()
        assert get_tray_model(terminal).answer == "A " + "!" * 38


async def test_spelling_yelling_and_judging_work_by_mouse():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        last = get_rack_slots(terminal)[22]
        await terminal.click_text(last, below=RACK_ROW + 3)
        await terminal.click_text("space")
        await terminal.click_text("*", below=RACK_ROW)
        await terminal.click_text("Q", below=RACK_ROW)
        assert get_tray_model(terminal).answer == f"{last} Q"
        await terminal.click_text(f"{last} ▌", below=11)
        assert get_tray_model(terminal).answer == " Q"
        await terminal.click_text("Stinker!", last=True)
        assert terminal.state.yelled_answers[0].text == "Q"
        await terminal.click_text("skip the pitch")
        await terminal.click_text("go on", last=True)

        await terminal.click_text("judge", last=True)
        await terminal.advance_time(0.5)
        await terminal.click_text(terminal.state.name(3), below=10)
        assert terminal.state.results[1].winner.seat == 3


@pytest.mark.parametrize("motion", [True, False])
async def test_late_yell_shows_message_and_does_not_pick_winner(motion):
    async with run_local_app(create_words_launcher(pace=Pace.FAST, motion=motion)) as terminal:
        await terminal.type_text("a")
        await terminal.wait_until(lambda: terminal.state.judge == 0)
        for letter in "te":
            await terminal.advance_time(0.3)
            await terminal.press_keys(letter)
        await terminal.advance_time(0.3)
        await terminal.press_keys("enter")
        assert "So close!" in terminal.text
        assert (len(get_log_entries(terminal.table, StinkerCalled)), terminal.state.results) == (
            3,
            (),
        )
        await terminal.advance_time(30)
        await terminal.press_keys("down")
        assert "Which answer wins?" in terminal.text


async def test_f2_and_answer_number_take_effect_while_skipping_animation():
    async with run_local_app(create_words_launcher()) as terminal:
        await terminal.press_keys("f2")
        await terminal.wait_until(lambda: terminal.state.phase is Phase.JUDGING)
        await terminal.press_keys("3")
        await terminal.advance_time(0.5)
        await terminal.press_keys("enter")
        assert terminal.state.results[0].winner.seat == 3


async def test_judging_ignores_enter_for_its_first_400_ms():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.press_keys("f2")
        await terminal.advance_time(0.39)
        await terminal.press_keys("enter")
        assert not terminal.state.results
        await terminal.advance_time(0.02)
        await terminal.press_keys("enter")
        assert terminal.state.results


async def test_solo_player_is_prompted_to_judge_after_three_rounds():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        for _ in range(3):
            assert "turn as judge" not in terminal.text
            await terminal.press_keys("a", "enter", "enter", "enter")
        assert "press F2 to take a turn as judge" in terminal.text


@pytest.mark.parametrize("key", ["f1", "escape"])
async def test_help_and_pause_screens_stop_clock(key):
    async with run_local_app(create_words_launcher(pace=Pace.FAST, motion=False)) as terminal:
        await terminal.press_keys("a", key)
        await terminal.advance_time(600)
        await terminal.press_keys("enter")
        await terminal.advance_time(1)
        assert (
            terminal.table.now_ms,
            terminal.state.yelled_answers,
            get_tray_model(terminal).answer,
        ) == (1000, (), "A")


async def test_undersized_terminal_shows_notice_and_preserves_game_state():
    async with run_local_app(create_words_launcher(pace=Pace.FAST, motion=False)) as terminal:
        await terminal.type_text("at")
        before = terminal.text
        await terminal.pilot.resize_terminal(60, 15)
        await terminal.press_keys("e", "enter")
        await terminal.advance_time(600)
        assert " ".join(terminal.text.split()) == (
            "Make the window larger or its text smaller, or turn your phone. Ctrl+Q leaves. "
            "Stinker needs 40×18 or 80×16, and this is 60×15."
        )
        await terminal.pilot.resize_terminal(80, 24)
        await terminal.wait_until_idle()
        assert terminal.text == before


async def test_pitch_typed_during_another_reading_is_kept_until_players_turn():
    async with run_local_app(create_words_launcher(bots=5)) as terminal:
        await terminal.press_keys("a", "enter")
        await terminal.wait_until(lambda: terminal.state.judge is not None)
        assert terminal.state.get_left_seat(terminal.state.judge) != 0
        await terminal.type_text("Hi")
        await terminal.wait_until(
            lambda: terminal.state.reader_seat == 0 and terminal.table.pause_elapsed_ms is None
        )
        await terminal.press_keys("enter")
        assert terminal.state.read[-1].pitch == "Hi"


def test_spectator_caption_does_not_prompt_for_pitch():
    judging = WORDS.build_view(advance_to_judging(build_race_state(), judge=2), None)
    assert build_words_caption(judging, False, False, False).text == "Cy is deciding."
