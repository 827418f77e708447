"""The replay viewer: navigation, autoplay, the event list and branching."""

import re

import pytest
from textual import events

from engine.dice.events import Rolled
from engine.events import Chat, DraftChanged, HintShown, SeatChanged
from engine.words.events import JudgeChosen
from replays.reader import read_replay
from replays.timeline import compute_playback_times_ms, find_key_moments, list_chapter_indices
from tests.support.replays import (
    find_event_indexes,
    insert_events,
    load_fixture_replay,
    simulate_dice_replay,
    simulate_words_replay,
    truncate_replay,
)
from tests.support.terminal import TERMINAL_SIZES, run_local_app
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.viewer.playhead import SPEEDS
from tui.app.viewer.widgets.event_list import EventList
from tui.app.viewer.widgets.timeline import EventSelected, Timeline

WORDS, DICE = load_fixture_replay("words"), load_fixture_replay("dice")
LARGE_SIZE = TERMINAL_SIZES[1]


def open_viewer(replay, event_index=0, size=(80, 24)):
    return run_local_app(lambda app: app.show_replay(replay, event_index), size)


def get_event_index(terminal):
    return int(re.search(r"(\d+)/\d+ - ", terminal.text)[1])


def capture_screen(terminal):
    """Return each row of the screen as `(character, style)` pairs."""
    strips = terminal.app.screen._compositor.render_strips()
    return [[(char, part.style) for part in strip for char in part.text] for strip in strips]


def has_timer(terminal):
    return any(timer.callback for timer in terminal.clock._timers)


def get_compact_text(terminal):
    """Return the screen's text without spaces, tile edges or tile markers."""
    return re.sub(r"[ *↻▐▌]", "", terminal.text)


async def seek_to_event(terminal, event_index):
    terminal.app.screen.post_message(EventSelected(event_index))
    await terminal.wait_until_idle()


async def test_viewer_opens_paused_and_navigates_by_event_round_and_to_either_end():
    async with open_viewer(WORDS) as terminal:
        assert (get_event_index(terminal), has_timer(terminal)) == (0, False)
        for key, expected in [
            *(("left", 0), ("right", 1), ("down", 2), ("down", 12), ("right", 13), ("up", 12)),
            *(("up", 2), ("up", 0), ("end", 41), ("right", 41), ("up", 32), ("down", 41)),
            *(("g", 0), ("m", 10), ("m", 20), ("M", 10), ("M", 10), ("G", 41), ("home", 0)),
        ]:
            await terminal.press_keys(key)
            assert get_event_index(terminal) == expected, key


async def test_timeline_and_event_list_work_by_mouse():
    async with open_viewer(WORDS) as terminal:
        for symbol, expected in (("★", 10), ("›", 11), ("»", 12), ("‹", 11), ("«", 2)):
            await terminal.click_text(symbol, below=22)
            assert get_event_index(terminal) == expected, symbol
        await terminal.click_text("+", below=22)
        assert "2×" in terminal.text
        await terminal.click_text("events", below=23)
        await terminal.click_text("is the judge")
        assert get_event_index(terminal) == 7
        await terminal.click_text("▼ pgdn")
        assert "sit down" not in terminal.text
        assert get_event_index(terminal) == 7
        await terminal.pilot.click(Timeline, offset=(14, 0))
        await terminal.wait_until_idle()
        assert get_event_index(terminal) == 0


async def test_winning_answers_scroll_by_page_key_and_wheel():
    async with open_viewer(simulate_words_replay(rounds=12)) as terminal:
        await terminal.press_keys("end")
        assert "▼" in terminal.text
        await terminal.press_keys("pagedown", "pagedown", "pagedown")
        assert "▼" not in terminal.text
        await terminal.pilot._post_mouse_events([events.MouseScrollUp], "#stage", offset=(5, 5))
        await terminal.wait_until_idle()
        assert "▼" in terminal.text


@pytest.mark.parametrize("replay", [DICE, simulate_words_replay(rounds=12)], ids=["dice", "words"])
async def test_paused_screen_is_independent_of_navigation_history(replay):
    last, middle = len(replay.entries) - 1, list_chapter_indices(replay)[3]
    async with open_viewer(replay, middle, LARGE_SIZE) as terminal:
        middle_screen = capture_screen(terminal)
        await terminal.press_keys("end")
        end_screen = capture_screen(terminal)
        await terminal.press_keys("pagedown", "pageup", "pagedown", "pageup")
        assert capture_screen(terminal) != end_screen
        await terminal.press_keys("pagedown", "pagedown", "pageup", "end")
        assert capture_screen(terminal) == end_screen

        await seek_to_event(terminal, middle)
        assert capture_screen(terminal) == middle_screen
        await terminal.pilot._post_mouse_events([events.MouseScrollDown], EventList, offset=(5, 5))
        await terminal.wait_until_idle()
        assert capture_screen(terminal) != middle_screen
        await terminal.press_keys("right", "left")
        assert capture_screen(terminal) == middle_screen
        await terminal.press_keys("up", "e", "v", "escape", "e", "t", "escape", "down")
        assert capture_screen(terminal) == middle_screen

        await terminal.press_keys("left", "space")
        await terminal.advance_time(0.3)  # partway through the animation
        await terminal.press_keys("space")
        assert capture_screen(terminal) == middle_screen
        await seek_to_event(terminal, last - 2)
        await terminal.press_keys("space")
        await terminal.advance_time(60)
        assert capture_screen(terminal) == end_screen


async def test_autoplay_timing_matches_each_speed_and_stops_at_end():
    replay = simulate_dice_replay()
    times = compute_playback_times_ms(replay)
    async with open_viewer(replay) as terminal:
        await terminal.press_keys("minus", "minus")
        for speed in SPEEDS:
            assert f"{speed:g}×" in terminal.text
            await terminal.press_keys("home", "space")
            await terminal.advance_time((times[6] - times[1] - 10) / 1000 / speed)
            assert get_event_index(terminal) == 5
            await terminal.advance_time(0.051)
            assert get_event_index(terminal) >= 6
            await terminal.press_keys("plus")
        await terminal.advance_time(600)
        assert (get_event_index(terminal), has_timer(terminal)) == (len(times) - 1, False)
        await terminal.press_keys("enter")
        assert (get_event_index(terminal), has_timer(terminal)) == (0, True)
        await terminal.press_keys("f1")
        assert not has_timer(terminal)


@pytest.mark.parametrize("motion", [True, False])
async def test_autoplay_animates_roll_only_when_motion_is_on(motion):
    replay = insert_events(DICE, 0, Chat(0, "ready"))
    _, chat_ms, roll_ms, *_ = compute_playback_times_ms(replay)
    async with open_viewer(replay) as terminal:
        terminal.app.update_settings(motion=motion)
        await terminal.press_keys("space")
        await terminal.advance_time((roll_ms - chat_ms) / 1000 + 0.4)
        assert isinstance(replay.entries[get_event_index(terminal)].event, Rolled)
        assert ("shakes the pig" in terminal.text) == motion


async def test_six_trays_fit_80x24_and_judges_draft_is_marked_abandoned():
    replay = simulate_words_replay()
    event_index = find_event_indexes(replay, JudgeChosen)[0]
    async with open_viewer(replay, event_index) as terminal:
        drafts = replay.states[event_index].drafts
        assert all(drafts)
        assert all(
            f"\n{draft.replace(' ', '')}\n" in get_compact_text(terminal) for draft in drafts
        )
        assert terminal.text.count("draft abandoned") == 1


async def test_unfinished_round_hides_answers_on_board_and_in_event_list():
    replay = truncate_replay(insert_events(WORDS, 2, DraftChanged(0, "HULL NO")), 9)
    async with open_viewer(replay, 3, LARGE_SIZE) as terminal:
        for _ in range(6):
            assert not re.search("HULL|DEAD|NOODLE", get_compact_text(terminal))
            await terminal.press_keys("right")
        assert "It stops here." in terminal.text
        await terminal.press_keys("v")
        assert "No round has been judged." in terminal.text


async def test_event_list_toggles_on_small_screen_and_includes_table_events():
    table_events = Chat(1, "[b]oink[/]"), HintShown(0), SeatChanged(0, "medium")
    async with open_viewer(insert_events(DICE, 1, *table_events)) as terminal:
        assert "Events" not in terminal.text
        await terminal.press_keys("e")
        for text in ("says “[b]oink[/]”", "takes a hint", "A bot minds", "Win chance"):
            assert text in terminal.text
        await terminal.press_keys("e")
        assert "Mud Puddle" in terminal.text


async def test_mistake_is_key_moment_and_shows_better_hand_out():
    replay = simulate_dice_replay(seed=3)
    async with open_viewer(replay) as terminal:
        key_moment_indexes = {moment.index for moment in find_key_moments(replay)}
        await terminal.press_keys("m")
        while get_event_index(terminal) in key_moment_indexes:
            before = get_event_index(terminal)
            await terminal.press_keys("m")
            assert get_event_index(terminal) > before
        assert re.search(
            r"(Mistake|Blunder): it costs \d+\.\d points\. Better: \d to ", terminal.text
        )


@pytest.mark.parametrize("replay", [DICE, WORDS], ids=["dice", "words"])
async def test_branching_starts_new_game_in_selected_seat(data_directory, replay):
    event_index = list_chapter_indices(replay)[1] - 1
    async with open_viewer(replay, event_index) as terminal:
        await terminal.press_keys("t", "escape")
        assert "Take a seat" not in terminal.text
        await terminal.press_keys("t", "down", "enter")
        assert [player.bot is None for player in terminal.state.players] == [False, True, False]
        (file,) = (data_directory / "replays").glob("*.jsonl")
        copied = [entry.event for entry in read_replay(file).entries[1 : event_index + 1]]
        assert copied[-1] == replay.entries[event_index].event


async def test_branching_is_rejected_at_end_of_game():
    async with open_viewer(DICE, event_index=10**6) as terminal:
        await terminal.press_keys("t")
        assert "Take a seat" not in terminal.text
        assert "The game is over here" in terminal.text


@pytest.mark.parametrize("replay", [DICE, WORDS], ids=["dice", "words"])
async def test_header_only_replay_handles_every_key(replay):
    async with open_viewer(truncate_replay(replay, 1), size=LARGE_SIZE) as terminal:
        await terminal.press_keys(
            "space", "m", "down", "pagedown", "e", "e", "3", "v", "down", "enter"
        )
        assert (get_event_index(terminal), has_timer(terminal)) == (0, False)


@pytest.mark.parametrize(("replay", "event_index"), [(DICE, 5), (WORDS, 5)], ids=["dice", "words"])
async def test_viewer_widgets_paint_within_bounds_at_any_size(replay, event_index):
    content_by_widget = {}
    async with open_viewer(replay, event_index, LARGE_SIZE) as terminal:
        for key in ("t", "escape", "v"):
            await terminal.press_keys(key)
            content_by_widget |= {
                w: w.content
                for w in terminal.app.screen.query(CanvasWidget)
                if w.content is not None
            }
        for widget, content in content_by_widget.items():
            if "viewer" in type(widget).__module__ or isinstance(widget, Timeline):
                for size in ((1, 1), (2, 30), (11, 3), (33, 9), (250, 2), (250, 45)):
                    widget.paint_content(canvas := Canvas(*size), content)
                    assert {len(row) for row in canvas.rows} == {canvas.width}
