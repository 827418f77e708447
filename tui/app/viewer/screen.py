"""The replay viewer screen: seeking, playback, and starting a branch or a review."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import override

from textual import events
from textual.widget import Widget

from engine.text import format_count
from engine.words.events import AnswerRead
from replays.export import format_round_or_turn
from replays.redaction import build_replay_prefix
from replays.replay import Replay
from replays.rounds import list_public_rounds
from replays.timeline import compute_playback_times_ms
from tui.app.base.bars import Title
from tui.app.base.drawing.text import format_date, format_duration
from tui.app.base.screen import StinkerScreen
from tui.app.sharing.clipboard import CopyScreen
from tui.app.sharing.link import LinkScreen
from tui.app.sharing.starring import StarrableGame, StarScreen
from tui.app.viewer.analysis import AnalysisLoader
from tui.app.viewer.layout import ViewerFrame, ViewerLayout
from tui.app.viewer.playhead import Playhead
from tui.app.viewer.replay_outline import ReplayOutline
from tui.app.viewer.review import ReviewScreen, ViewerState
from tui.app.viewer.widgets.event_list import EventList
from tui.app.viewer.widgets.seats import SeatPicker, SeatSelected, SeatsModel
from tui.app.viewer.widgets.timeline import EventSelected, Timeline, TimelineModel
from tui.controllers.instructions import OPEN_REVIEW, START_PLAYBACK, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import FRAME_MS, MAX_ANIMATION_MS

_MAX_ANIMATED_SPEED = 4
_WIDE_FOOTER_MIN_WIDTH = 104  # columns to list all navigation keys, with full labels
_FULL_FOOTER_MIN_WIDTH = 132  # columns to list the sharing keys as well


class ReplayScreen(StinkerScreen):
    DEFAULT_CSS = """
    ReplayScreen.narrow.short KeyBar { height: 1; }
    ReplayScreen.upright SeatPicker { margin-bottom: 2; }
    """

    help_topic = "replay"

    def __init__(self, replay: Replay, entry_index: int = 0) -> None:
        super().__init__()
        self.url_path = f"/replay/{replay.header.id}"
        self.replay, self.analysis_loader = (
            replay,
            AnalysisLoader(self, replay, self.rebuild_outline),
        )
        self.playhead = Playhead(compute_playback_times_ms(replay), self.stinker_app.clock)
        self.playhead.seek_to(entry_index)
        self._viewer_layout, self._timeline, self._seat_picker = (
            ViewerLayout(replay),
            Timeline(),
            SeatPicker(),
        )
        # Selected in the seat picker; None if it is closed.
        self._picker_seat: int | None = None
        self._is_seat_perspective = False  # show only what the seat under review saw
        self.rebuild_outline()

    @property
    def is_choosing_seat(self) -> bool:
        return self._picker_seat is not None

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._viewer_layout, self._timeline, self._seat_picker]

    @override
    def get_title(self) -> Title:
        replay, index = self.replay, self.playhead.index
        detail = (
            f"{replay.game.title}   {format_date(replay.header.started_at)} "
            f"  {self._replay_outline.format_position(index)}"
        )
        if self.screen_size.is_narrow:
            detail = self._replay_outline.format_position(index).replace(" of ", "/")
        if self._is_seat_perspective:
            perspective_text = f"as {replay.names[self.analysis_loader.seat]} saw it"
            detail = (
                perspective_text
                if self.screen_size.is_narrow
                else f"{self._replay_outline.format_position(index)}   {perspective_text}"
            )
        return Title("Replay", detail, format_duration(replay.entries[index].time_ms))

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._picker_seat is None:
            yield from self._get_playback_key_bindings()
            yield from self._get_action_key_bindings()
        else:
            yield from self._get_seat_picker_key_bindings(self._picker_seat)

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        if not self.is_choosing_seat:
            return super().get_exit_binding()
        return KeyBinding("escape t", partial(self._set_picker_seat, None), "cancel")

    def get_caption_suffix(self) -> str:
        """Return the hint to append to the current event's description, or "" if there is none."""
        if self.playhead.index < self.playhead.last_index:
            return (
                format_instruction(t"{START_PLAYBACK} plays.") if self.playhead.index == 0 else ""
            )
        if failure := self.replay.failure:
            return f"Line {failure.line} is broken."
        return (
            format_instruction(t"{OPEN_REVIEW:Press} for the review.")
            if self.replay.states[-1].is_over
            else "It stops here."
        )

    def rebuild_outline(self) -> None:
        """Rebuild the replay outline after the analysis, seat, perspective or replay has
        changed.
        """
        self._replay_outline = ReplayOutline(
            self.replay,
            self.analysis_loader.analysis,
            self.analysis_loader.seat,
            self._is_seat_perspective,
        )

    def seek_to(self, index: int) -> None:
        """Pause at event `index`, and reset any manual scrolling."""
        self.playhead.seek_to(index)
        self._viewer_layout.reset_scroll()

    @override
    def update_widgets(self) -> None:
        playhead, outline = self.playhead, self._replay_outline
        playhead.sync_with_clock()
        self._viewer_layout.show_frame(
            ViewerFrame(
                outline,
                playhead.index,
                self._animation_elapsed_ms,
                self.analysis_loader.seat,
                self.get_caption_suffix(),
            )
        )
        self._timeline.set_content(
            TimelineModel(
                playhead.index,
                playhead.last_index,
                outline.chapters,
                outline.moments,
                playhead.is_playing,
                playhead.speed,
            )
        )
        self._seat_picker.set_content(self._build_seat_picker_model())

    @override
    def get_next_frame_delay_ms(self) -> float | None:
        if not self.playhead.is_playing:
            return None
        is_static = (
            self._animation_elapsed_ms is None or self._animation_elapsed_ms >= MAX_ANIMATION_MS
        )
        return max(FRAME_MS, self.playhead.next_event_delay_ms) if is_static else FRAME_MS

    @override
    def on_mount(self) -> None:
        self.analysis_loader.start_analysis(self.replay)
        self.warn_of_replay_failure()
        self.show_replay_warnings()

    def warn_of_replay_failure(self) -> None:
        """Show a warning if the replay file could be read only up to a broken line."""
        if failure := self.replay.failure:
            self.stinker_app.show_warning(
                f"This replay is shown up to where it breaks, at {failure}"
            )

    def show_replay_warnings(self) -> None:
        """Show a toast for each non-fatal warning from reading the replay file."""
        for notice in self.replay.warnings:
            self.stinker_app.show_warning(f"In this replay, {notice}.")

    @override
    def on_resize(self, _: events.Resize) -> None:
        if not self.is_large_enough:
            self._pause_playback()

    @override
    def on_screen_suspend(self) -> None:
        self._pause_playback()

    def on_seat_selected(self, message: SeatSelected) -> None:
        self.handle_key_press(str(message.seat + 1))

    def on_event_selected(self, message: EventSelected) -> None:
        if not self.is_choosing_seat:
            self.seek_to(message.index)
            self.redraw_screen()

    def on_event_list_scrolled(self, message: EventList.Scrolled) -> None:
        self._viewer_layout.scroll_event_list(message.event_delta)
        self.redraw_screen()

    @property
    def _animation_elapsed_ms(self) -> int | None:
        """The time into the current event's animation, or None if paused or not animating."""
        playhead = self.playhead
        is_animated = self.stinker_app.settings.motion and playhead.speed <= _MAX_ANIMATED_SPEED
        return playhead.event_elapsed_ms if playhead.is_playing and is_animated else None

    @property
    def _is_wide(self) -> bool:
        return self.app.size.width >= _WIDE_FOOTER_MIN_WIDTH

    @property
    def _fits_all_keys(self) -> bool:
        return bool(self.stinker_app.browser_page) or self.app.size.width >= _FULL_FOOTER_MIN_WIDTH

    @property
    def _shows_sharing_keys(self) -> bool:
        """Whether the footer lists the sharing keys: when paused, and if narrow, only at read
        answers.
        """
        at_answers = self.replay.game.id == "words" and self.replay.states[self.playhead.index].read
        return not self.playhead.is_playing and (bool(at_answers) or self._fits_all_keys)

    @property
    def _shows_all_navigation_keys(self) -> bool:
        return self._fits_all_keys or not self._shows_sharing_keys

    def _get_playback_key_bindings(self) -> Iterator[KeyBinding]:
        """Yield the bindings to step, jump, play, pause and change speed."""
        playhead, outline = self.playhead, self._replay_outline
        chapter_label = "turn" if self.replay.game.id == "dice" else "round"
        chapters, moments = (
            [0, *outline.chapters, playhead.last_index],
            [m.index for m in outline.moments],
        )
        yield KeyBinding("right", partial(self.seek_to, playhead.index + 1), "step", "←→")
        yield KeyBinding("left", partial(self.seek_to, playhead.index - 1))
        yield KeyBinding("down", partial(self._seek_to_nearest, chapters, 1), chapter_label, "↑↓")
        yield KeyBinding("up", partial(self._seek_to_nearest, chapters, -1))
        yield KeyBinding("home g", partial(self.seek_to, 0))
        yield KeyBinding("end G", partial(self.seek_to, playhead.last_index))
        if playhead.is_playing:
            yield KeyBinding("space enter", self._pause_playback, "pause")
        else:
            yield KeyBinding("space enter", playhead.start_playback, "play")
        speed = "speed" if playhead.is_playing or self._is_wide else ""
        yield KeyBinding("plus equals_sign", partial(playhead.change_speed, 1), speed, "+-")
        yield KeyBinding("minus underscore", partial(playhead.change_speed, -1))
        if moments:
            description = "key moment" if self._is_wide else "moment"
            yield KeyBinding(
                "m right_square_bracket",
                partial(self._seek_to_nearest, moments, 1),
                description * self._shows_all_navigation_keys,
            )
            yield KeyBinding("M left_square_bracket", partial(self._seek_to_nearest, moments, -1))

    def _get_action_key_bindings(self) -> Iterator[KeyBinding]:
        """Yield the bindings for the event list, branching, the review, sharing and seat
        selection.
        """
        is_playing, is_over = (
            self.playhead.is_playing,
            self.replay.states[self.playhead.index].is_over,
        )
        yield KeyBinding(
            "e", self._viewer_layout.toggle_event_list, self._viewer_layout.toggle_description
        )
        yield KeyBinding("pagedown", partial(self._viewer_layout.scroll_by_pages, 1))
        yield KeyBinding("pageup", partial(self._viewer_layout.scroll_by_pages, -1))
        description = "play from here" if self._is_wide else "" if is_playing else "sit in"
        yield KeyBinding(
            "t",
            self._open_seat_picker,
            description * (self._shows_all_navigation_keys and not is_over),
        )
        yield KeyBinding("v", self._show_review, "review")
        yield from self._get_sharing_key_bindings()
        if self.replay.game.id == "words":
            description, button = (
                ("see all",) * 2 if self._is_seat_perspective else ("", "one player's view")
            )
            yield KeyBinding("p", self._toggle_perspective, description, button_label=button)
        yield from self.analysis_loader.get_seat_key_bindings()
        next_seat = partial(self.analysis_loader.select_seat, self.analysis_loader.seat + 1)
        yield KeyBinding("tab", next_seat, button_label="next player" * self._is_seat_perspective)
        yield KeyBinding(
            "shift+tab", partial(self.analysis_loader.select_seat, self.analysis_loader.seat - 1)
        )

    def _get_sharing_key_bindings(self) -> Iterator[KeyBinding]:
        """Yield the star, copy and share bindings that apply.

        A dice game has no answers to star.
        """
        final_state, sharing = self.replay.states[-1], self.stinker_app.services.sharing
        is_words, is_listed = self.replay.game.id == "words", self._shows_sharing_keys
        if (final_state.results or final_state.read) if is_words else self._replay_outline.chapters:
            if is_words:
                yield KeyBinding(
                    "s f3", self._open_star_screen, "star" * is_listed, button_label="star"
                )
            yield KeyBinding(
                "c f4", self._open_copy_screen, "copy" * is_listed, button_label="copy"
            )
        header, at_the_end = self.replay.header, self.playhead.index == self.playhead.last_index
        if sharing and final_state.is_over and header.table and header.table.origin == "server":
            share = partial(LinkScreen, sharing, header.id)
            yield KeyBinding(
                "l",
                lambda: self.app.push_screen(share()),
                "share" * (is_listed or at_the_end),
                button_label="share",
            )

    @property
    def _current_round_number(self) -> int:
        """The round or turn at the playhead, or the nearest one that has content."""
        if self.replay.game.id == "dice":
            return max(1, bisect_right(self._replay_outline.chapters, self.playhead.index))
        round_number: int = self.replay.states[self.playhead.index].round
        return min(round_number, len(list_public_rounds(self.replay.build_view(-1))))

    def _open_star_screen(self) -> None:
        """Open the screen for starring the current round's answers."""
        header, index, round_number = (
            self.replay.header,
            self.playhead.index,
            self._current_round_number,
        )
        is_reading = isinstance(self.replay.entries[index].event, AnswerRead)
        answer_index = len(self.replay.states[index].read) - 1 if is_reading else None
        game = StarrableGame(
            header.id, header.started_at, cache(partial(self.replay.build_view, -1))
        )
        self.app.push_screen(StarScreen(game, round_number, answer_index))

    def _open_copy_screen(self) -> None:
        """Open the screen that copies the current round's or turn's transcript to the clipboard."""
        round_number, label = (
            self._current_round_number,
            "Turn" if self.replay.game.id == "dice" else "Round",
        )
        self.app.push_screen(
            CopyScreen(f"{label} {round_number}", format_round_or_turn(self.replay, round_number))
        )

    def _toggle_perspective(self) -> None:
        """Switch between showing everything and showing only what the seat under review saw."""
        self._is_seat_perspective = not self._is_seat_perspective
        self.rebuild_outline()

    def _get_seat_picker_key_bindings(self, selected_seat: int) -> Iterator[KeyBinding]:
        seat_count = len(self.replay.names)
        yield KeyBinding("enter", partial(self._start_branch, selected_seat), "play from here")
        yield KeyBinding(
            "down right",
            partial(self._set_picker_seat, (selected_seat + 1) % seat_count),
            "choose",
            "↑↓",
        )
        yield KeyBinding(
            "up left", partial(self._set_picker_seat, (selected_seat - 1) % seat_count)
        )
        for seat in range(seat_count):
            yield KeyBinding(str(seat + 1), partial(self._start_branch, seat))

    def _seek_to_nearest(self, indexes: Sequence[int], direction: int) -> None:
        """Seek to the nearest of `indexes` after the playhead (`direction` 1) or before it (-1)."""
        current_index = self.playhead.index
        candidates = [index for index in indexes if (index - current_index) * direction > 0]
        self.seek_to(
            min(candidates, key=lambda index: abs(index - current_index), default=current_index)
        )

    def _pause_playback(self) -> None:
        if self.playhead.is_playing:
            self.seek_to(self.playhead.index)

    def _open_seat_picker(self) -> None:
        """Pause and ask which seat to play from, or show a warning if the game is over at this
        event.
        """
        self._pause_playback()
        if self.replay.states[self.playhead.index].is_over:
            self._start_branch(self.analysis_loader.seat)  # shows the warning
        else:
            self._set_picker_seat(self.analysis_loader.seat)

    def _set_picker_seat(self, seat: int | None) -> None:
        """Select `seat` in the seat picker, or close the picker if it is None."""
        self._picker_seat = seat

    def _build_seat_picker_model(self) -> SeatsModel | None:
        """Return each seat's name and standing at the playhead, or None if the picker is closed."""
        if self._picker_seat is None:
            return None
        state = self.replay.states[self.playhead.index]
        if self.replay.game.id == "words":
            standings = [format_count(score, "point") for score in state.scores]
        else:
            dice_counts = list(state.cards)
            dice_counts[state.turn.seat] += len(state.turn.unplaced_faces)
            standings = [format_count(count, "die", "dice") for count in dice_counts]
        return SeatsModel(tuple(map(state.name, state.seats)), self._picker_seat, tuple(standings))

    def _start_branch(self, seat: int) -> None:
        """Start a new game from the event at the playhead, with the user in `seat`."""
        self._set_picker_seat(None)
        replay_prefix = build_replay_prefix(self.replay, self.playhead.index)
        self.stinker_app.play_from_replay(replay_prefix, len(replay_prefix.entries) - 1, seat)

    def _show_review(self) -> None:
        def restore_viewer(index: int, seat: int) -> None:
            """Select `seat` for review, and seek to event `index`."""
            self.analysis_loader.select_seat(seat)
            self.seek_to(index)

        viewer = ViewerState(
            self.analysis_loader.analysis,
            self.analysis_loader.seat,
            self.playhead.index,
            restore_viewer,
        )
        self.app.push_screen(ReviewScreen(self.replay, viewer))
