"""The word game's board, for live play and for replays."""

from collections.abc import Callable
from copy import replace
from typing import override

from textual.app import ComposeResult
from textual.widget import Widget

from engine.game import with_item
from engine.words.state import Phase
from engine.words.tiles import RACK_SIZE
from engine.words.view import WordsView
from tui.app.base.bars import Caption
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.containers import BackgroundContainer, HorizontalContainer
from tui.app.base.drawing.text import format_duration
from tui.app.words.widgets.answer_model import build_answers_model, build_speech_model
from tui.app.words.widgets.answers import RoundAnswers
from tui.app.words.widgets.compact_layout import (
    STACKED_CSS,
    BoardWidgets,
    apply_game_over_layout,
    apply_stacked_layout,
)
from tui.app.words.widgets.prompt_card import PromptCard
from tui.app.words.widgets.rack import FACE_DOWN_SLOT, AllRacks, Rack, RackModel
from tui.app.words.widgets.score_header import find_portrait_pad_width
from tui.app.words.widgets.score_pad import ScorePad, ScorePadModel, compute_score_pad_height
from tui.app.words.widgets.speech import PitchBox, PitchBoxModel, Speech
from tui.app.words.widgets.standings import Standings, StandingsModel, compute_standings_height
from tui.app.words.widgets.tray import SpellingArea, Tray, TrayWidgetModel
from tui.app.words.widgets.winners import WinningAnswers
from tui.controllers.motion import apply_easing, compute_progress
from tui.controllers.words.model import (
    COMPACT_LAYOUT_THRESHOLD,
    LOW_TIME_MS,
    SCORING_SPAN_MS,
    WordsModel,
    find_winning_answer,
    is_showing_answers,
)
from tui.controllers.words.names import format_seat_name
from tui.controllers.words.tray_editor import TrayEditor
from tui.controllers.words.tray_model import TrayModel, sort_and_add_blanks

# Start and end of each animation, measured from the start of a pause.
_DEAL_SPAN_MS = (200, 1300)
_PASS_SPAN_MS = (150, 1150)

_LARGE_TABLE_MIN_HEIGHT = 28  # rows for its answers to fit below the card and the full score pad


class WordsBoard(BackgroundContainer):
    DEFAULT_CSS = (
        """
    WordsBoard {
        height: 1fr;
        #cards { height: 38%; min-height: 8; max-height: 24; padding: 0 1; }
        PromptCard, Standings { width: 1fr; height: 100%; }
        ScorePad { width: 35%; min-width: 33; height: 100%; }
        #stage { height: 1fr; }
        Tray { height: 6fr; }
        Rack, PitchBox { height: 7fr; }
        Rack { min-height: 7; }
        RoundAnswers, AllRacks, WinningAnswers { height: 1fr; }
        &.crowd #cards { height: 35%; }
        &.crowd ScorePad { width: 44%; min-width: 40; max-width: 76; }
    }
    """
        + f"WordsBoard.stacked {{ {STACKED_CSS} }}"
    )

    def __init__(self, get_editor: Callable[[], TrayEditor | None] = lambda: None) -> None:
        super().__init__()
        self._get_editor = get_editor
        self._layout_key: object = None
        self._pad_min_width: int | None = None  # the width that its portraits need
        self.card, self.standings, self.score_pad = PromptCard(), Standings(), ScorePad()
        self.caption, self.speech, self.pitch_box = Caption(), Speech(), PitchBox()
        self.tray, self.rack, self.all_racks = Tray(), Rack(), AllRacks()
        self.answers, self.winners = RoundAnswers(), WinningAnswers()
        self._upper_container, self._lower_container = self.create_containers()

    @override
    def compose(self) -> ComposeResult:
        yield from (self._upper_container, self.caption, self._lower_container)

    def create_containers(self) -> tuple[Widget, Widget]:
        """Return the container that goes above the caption, and the one that goes below it."""
        spelling_widgets = (self.tray, self.rack, self.pitch_box)
        lower_widgets = (*spelling_widgets, self.all_racks, self.answers, self.winners, self.speech)
        return (
            HorizontalContainer(self.card, self.standings, self.score_pad, id="cards"),
            SpellingArea(*lower_widgets, get_editor=self._get_editor, id="stage"),
        )

    def show_model(self, model: WordsModel) -> None:
        """Update every child widget from `model`, hiding those that the current phase does
        not use.
        """
        view = model.view
        shows_answers = is_showing_answers(view)
        is_racing = not shows_answers and not view.is_over
        is_seated = is_racing and view.seat not in (None, view.judge) and bool(view.racks)
        tray_model = (model.tray or _create_tray_model(view)) if is_seated else None
        pitch = model.pitch if tray_model else None

        self.caption.set_content(model.status_message)
        # The prompt is hidden while the race clock is paused, so that nobody can study it.
        prompt = "Paused by the host" if view.is_paused and is_racing else view.prompt
        self.card.set_content(None if view.is_over else prompt)
        screen_size = ScreenSize(*self.app.size)
        self._update_layout(screen_size, view, is_spelling=bool(tray_model))
        pad_model = ScorePadModel(
            _build_score_pad_view(model), model.own_seat, _compute_uncounted_points(model)
        )
        self.score_pad.set_content(None if view.is_over else pad_model)
        self.tray.set_content(_build_tray_widget_model(model, tray_model) if tray_model else None)
        self.rack.set_content(
            _build_rack_model(model, tray_model) if tray_model and not pitch else None
        )
        self.pitch_box.set_content(PitchBoxModel(pitch, view.is_pitch_sent) if pitch else None)
        self.all_racks.set_content(view if is_racing and not is_seated else None)
        self.answers.set_content(build_answers_model(model) if shows_answers else None)
        self.speech.set_content(build_speech_model(model) if shows_answers else None)
        self.standings.set_content(
            StandingsModel(view, model.closing_comment) if view.is_over else None
        )
        self.winners.show_game(view if view.is_over else None)

    def _update_layout(self, screen_size: ScreenSize, view: WordsView, is_spelling: bool) -> None:
        """Set the CSS classes and child sizes for `screen_size` and the game state, if those
        changed.
        """
        player_count = len(view.players)
        is_large_table = player_count > COMPACT_LAYOUT_THRESHOLD
        force_stacked = (
            is_large_table
            and is_showing_answers(view)
            and screen_size.height < _LARGE_TABLE_MIN_HEIGHT
        )
        layout_key = (
            screen_size,
            player_count,
            force_stacked,
            view.is_over,
            view.prompt,
            is_spelling,
        )
        if layout_key == self._layout_key:  # setting a style is slow, even to its current value
            return
        self._layout_key = layout_key
        self.set_class(screen_size.is_small or force_stacked, "stacked")
        self.set_class(
            is_large_table and not (view.is_over or screen_size.is_small or force_stacked), "crowd"
        )
        if (
            min_width := None
            if screen_size.is_small
            else find_portrait_pad_width(screen_size, player_count)
        ) != self._pad_min_width:
            # Always triggers a layout pass.
            self.score_pad.styles.min_width = self._pad_min_width = min_width
        row_count = (
            compute_standings_height(screen_size, player_count)
            if view.is_over
            else compute_score_pad_height(screen_size, player_count)
        )
        widgets = BoardWidgets(
            self._upper_container, self.score_pad, self._lower_container, self.rack
        )
        if view.is_over:
            apply_game_over_layout(widgets, row_count)
        else:
            apply_stacked_layout(
                screen_size, view.prompt, widgets, row_count, is_spelling, force_stacked
            )
        self.pitch_box.styles.height = self.rack.styles.height


def _build_score_pad_view(model: WordsModel) -> WordsView:
    """Return the view without the draft or pitch, and with each tile count capped at 1.

    The score pad shows only whether a tray is started, so further typing need not repaint it.
    """
    placed = tuple(min(count, 1) for count in model.view.placed_tile_counts)
    if model.tray is not None and model.own_seat is not None:
        placed = with_item(placed, model.own_seat, int(bool(model.tray.tiles)))
    return replace(model.view, placed_tile_counts=placed, draft="", pitch="")


def _create_tray_model(view: WordsView) -> TrayModel:
    """Return a `TrayModel` that holds `view`'s rack and draft answer."""
    return TrayModel.from_draft(view.rack, view.rules.turning, view.draft)


def _format_possessive(model: WordsModel) -> str:
    """Return "Your" for the user's own seat, otherwise the viewed seat's name with "'s"."""
    seat = model.view.seat
    return "Your" if seat is None or seat == model.own_seat else f"{model.view.name(seat)}'s"


def _is_spelling(model: WordsModel) -> bool:
    """Return whether the race is running and the user is still spelling an answer."""
    return model.view.phase is Phase.RACE and model.own_seat in model.view.racing_seats


def _build_tray_widget_model(model: WordsModel, tray_model: TrayModel) -> TrayWidgetModel:
    is_locked = model.view.seat in model.view.yelled_seats
    time_left_ms = model.time_left_ms if _is_spelling(model) else None
    return TrayWidgetModel(
        "STINKER!"
        if is_locked and model.own_seat is not None
        else f"{_format_possessive(model)} answer",
        tray_model.line.text,
        tray_model.assigned_tiles,
        cursor=tray_model.line.cursor if _is_spelling(model) else None,
        is_locked=is_locked,
        shake_offset=model.shake_offset,
        time_left_text="" if time_left_ms is None else format_time_left(time_left_ms),
        is_urgent=time_left_ms is not None and time_left_ms <= LOW_TIME_MS,
    )


def _build_rack_model(model: WordsModel, tray_model: TrayModel) -> RackModel:
    """Return the rack widget's model, at the current frame of any deal or rack-passing
    animation.
    """
    view, slots = model.view, tray_model.slots
    static_model = RackModel(
        f"{_format_possessive(model)} rack", slots, _is_spelling(model), model.picker_characters
    )
    if view.phase is not Phase.DRAW or view.seat is None:
        return static_model
    if view.needs_new_deal(view.round):
        face_up_count = round(len(slots) * compute_progress(model.elapsed_ms, _DEAL_SPAN_MS))
        return replace(static_model, slots=slots[:face_up_count].ljust(len(slots), FACE_DOWN_SLOT))
    recipient_seat, sender_seat = view.get_left_seat(view.seat), view.get_left_seat(view.seat, -1)
    return replace(
        static_model,
        label=(
            f"◀ to {format_seat_name(view, recipient_seat)}    ◀ "
            f"from {format_seat_name(view, sender_seat)}"
        ),
        outgoing_slots=sort_and_add_blanks(
            view.racks[recipient_seat] or FACE_DOWN_SLOT * RACK_SIZE
        ),
        slide_progress=apply_easing(compute_progress(model.elapsed_ms, _PASS_SPAN_MS)),
    )


def _compute_uncounted_points(model: WordsModel) -> int:
    """Return how many of the round winner's points the scoring animation has yet to add."""
    winner = find_winning_answer(model.view)
    return (
        round(winner.points * (1 - compute_progress(model.elapsed_ms, SCORING_SPAN_MS)))
        if winner
        else 0
    )


def format_time_left(milliseconds: int) -> str:
    """Return `milliseconds` as "m:ss left", rounded up so that it is zero only when time is up."""
    return f"{format_duration(milliseconds + 999)} left"


def format_round_title(view: WordsView) -> str:
    """Return "Round N of M", or "Game over"."""
    return "Game over" if view.is_over else f"Round {view.round} of {view.rules.rounds}"
