"""The words drill: one card and one rack, against the player's own best time."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, override

from textual.containers import Horizontal
from textual.widget import Widget

from ai.words.preload import preload_word_bots
from engine.text import collapse_whitespace
from engine.words.cards import Card
from engine.words.deck import Deck
from engine.words.tiles import BAG, RACK_SIZE, points
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.tiles import FACE_DOWN, build_answer_tiles
from tui.app.drills.base import DrillScreen
from tui.app.drills.solo_rack import SOLO_CSS, SoloRack
from tui.app.drills.widgets import StopwatchDisplay, StopwatchModel, format_seconds
from tui.app.words.widgets.answer_model import AnswerModel, AnswersModel
from tui.app.words.widgets.answers import RoundAnswers
from tui.app.words.widgets.compact_layout import STACKED_CSS, BoardWidgets, apply_stacked_layout
from tui.app.words.widgets.prompt_card import PromptCard
from tui.app.words.widgets.speech import Speech, SpeechModel
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import compute_progress
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.words.tray_editor import TrayEditor
from tui.controllers.words.tray_model import TrayModel
from tui.storage.checkpoints import MAX_RECENT_PROMPTS, UnansweredCard, WordsDrillCheckpoint
from tui.storage.progress import DrillTotals, get_best_time_ms

if TYPE_CHECKING:
    from tui.app.drills.grading import DrillGrade

MIN_POINTS = 5  # to set a best time, or the drill would be a race to type CAT

_ALLOWS_TURNING = True
_REVEAL_MS = 600
_JUDGE_NAME = "Hoot"  # only for the portrait: no character's taste affects the grade
_ROWS_PER_ANSWER = 5


@dataclass
class _Attempt:
    """The user's attempt at one card."""

    card: Card
    editor: TrayEditor
    start_ms: int
    best_ms: int | None
    duration_ms: int = 0
    is_stopped: bool = False
    grade: DrillGrade | None = None
    is_pass: bool = False
    is_new_best: bool = False


class WordsDrillScreen(DrillScreen):
    DEFAULT_CSS = f"""
    WordsDrillScreen {{
        {SOLO_CSS}
        StopwatchDisplay {{ width: 35%; height: 100%; }}
        RoundAnswers {{ height: 1fr; }}
    }}
    WordsDrillScreen.small {{ {STACKED_CSS} }}
    """

    url_path = "/practice/words"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._card, self._stopwatch_display, self._caption = (
            PromptCard(),
            StopwatchDisplay(),
            Caption(),
        )
        self._answers, self._speech = RoundAnswers(), Speech()
        self._cards = Horizontal(self._card, self._stopwatch_display, id="cards")
        self._solo_rack = SoloRack(lambda: self.editor, self._answers, self._speech)
        self._deck = Deck(())
        self._drawn_card_ids: list[str] = []
        self._card_number = 0
        self._attempt: _Attempt | None = None
        self._best_time_ms = get_best_time_ms(self.stinker_app.services.progress.get_drill_totals())

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._cards, self._caption, self._solo_rack]

    @override
    def get_title(self) -> Title:
        return Title("Beat the clock", f"Card {self._card_number}" if self._attempt else "")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if (attempt := self._attempt) is None:
            return
        if attempt.grade:
            yield KeyBinding("enter", self._advance_card, "next card")
            return
        if attempt.is_stopped:
            return
        yield KeyBinding(
            "enter", partial(self._submit_answer, attempt), attempt.editor.enter_description
        )
        yield from attempt.editor.get_key_bindings()
        yield KeyBinding("f2", partial(self._end_attempt, attempt, ""), "pass")

    @override
    def handle_text_input(self, text: str) -> None:
        self.skip_animation()
        if self._attempt and not self._attempt.is_stopped:
            self._attempt.editor.insert_text(text)

    @override
    def get_accessible_text(self) -> Iterable[str]:
        if self._attempt:
            yield f"The card: {self._attempt.card.prompt}"
            yield from self._attempt.editor.tray.iter_accessible_text()

    @override
    def on_mount(self) -> None:
        self.run_worker(self._load_cards())

    def on_answer_selected(self) -> None:
        if not self.editor:
            self.handle_key_press("enter")

    @override
    def get_next_frame_delay_ms(self) -> int | None:
        if self._attempt is None or self._attempt.grade:
            return super().get_next_frame_delay_ms()
        tick = 1000 - (self.get_now_ms() - self._attempt.start_ms) % 1000
        return min(tick, self._solo_rack.get_next_frame_delay_ms() or tick)

    @override
    def update_widgets(self) -> None:
        attempt = self._attempt
        grade = attempt.grade if attempt else None
        prompt = attempt.card.prompt if attempt else ""
        widgets = BoardWidgets(
            self._cards, self._stopwatch_display, self._solo_rack, self._solo_rack.rack
        )
        apply_stacked_layout(
            self.screen_size, prompt, widgets, score_pad_height=1, is_spelling=not grade
        )
        self._card.set_content(prompt)
        self._stopwatch_display.set_content(self._build_stopwatch_model())
        self._solo_rack.update_widgets(is_visible=not grade)
        self._caption.set_content(_build_caption(attempt))
        self._answers.set_content(
            self._build_answers_model(attempt, grade) if attempt and grade else None
        )
        self._speech.set_content(
            SpeechModel(4, _JUDGE_NAME, grade.remark) if grade and grade.remark else None
        )

    @override
    def save_checkpoint(self) -> None:
        if (attempt := self._attempt) is None:
            return
        tray, elapsed_ms = (
            attempt.editor.create_checkpoint(attempt.card.prompt),
            self.get_now_ms() - attempt.start_ms,
        )
        unanswered = UnansweredCard(attempt.card, attempt.editor.tray.rack, tray, elapsed_ms)
        self.checkpoints.words_drill = WordsDrillCheckpoint(
            self._card_number,
            tuple(self._drawn_card_ids[-MAX_RECENT_PROMPTS:]),
            None if attempt.grade else unanswered,
        )

    @override
    def discard_checkpoint(self) -> None:
        self.checkpoints.words_drill = None

    @property
    def editor(self) -> TrayEditor | None:
        return self._attempt.editor if self._attempt and not self._attempt.grade else None

    async def _load_cards(self) -> None:
        """Load the packs and the word bots in a thread, then deal the first card."""
        catalog = await asyncio.to_thread(self.stinker_app.services.get_pack_catalog)
        await asyncio.to_thread(preload_word_bots)
        if catalog.error_summary and self.stinker_app.services.capabilities.owns_data_directory:
            self.stinker_app.show_warning(catalog.error_summary)
        self._deck = Deck(catalog.packs)
        if checkpoint := self.checkpoints.words_drill:
            self._card_number, self._drawn_card_ids = (
                checkpoint.card_number,
                [*checkpoint.recent_prompts],
            )
        if checkpoint and (saved := checkpoint.unanswered):
            editor = self._start_card(saved.card, saved.rack, saved.elapsed_ms)
            editor.restore_checkpoint(saved.tray, saved.card.prompt)
        else:
            self._deal_card()
        self.redraw_screen()

    def _deal_card(self) -> None:
        """Start a new attempt with the next card and a random rack."""
        self._drawn_card_ids.append(self._deck.draw_prompt(self._drawn_card_ids, self.rng))
        rack = "".join(self.rng.sample(sorted(Counter(BAG).elements()), RACK_SIZE))
        self._card_number += 1
        self._start_card(self._deck.get_card(self._drawn_card_ids[-1]), rack)

    def _start_card(self, card: Card, rack: str, elapsed_ms: int = 0) -> TrayEditor:
        editor = TrayEditor(
            TrayModel(rack, _ALLOWS_TURNING),
            self.get_now_ms,
            lambda _: None,
            self.stinker_app.clock,
        )
        self._attempt = _Attempt(card, editor, self.get_now_ms() - elapsed_ms, self._best_time_ms)
        return editor

    def _submit_answer(self, attempt: _Attempt) -> None:
        """End `attempt` with the answer in its tray, if one is ready."""
        if answer := self._solo_rack.confirm_answer(attempt.editor):
            self._end_attempt(attempt, answer)

    def _end_attempt(self, attempt: _Attempt, answer: str) -> None:
        """Stop `attempt`'s timer and start grading `answer`. An empty `answer` is a pass."""
        attempt.duration_ms, attempt.is_pass, attempt.is_stopped = (
            self.get_now_ms() - attempt.start_ms,
            not answer,
            True,
        )
        self.run_worker(self._grade_attempt(attempt, answer))

    async def _grade_attempt(self, attempt: _Attempt, answer: str) -> None:
        """Grade `answer` in a thread, record the result and any best time, and start the reveal."""
        from tui.app.drills.grading import grade_answer  # numpy is already loaded

        tray_model = attempt.editor.tray
        attempt.grade = await asyncio.to_thread(
            grade_answer, attempt.card, tray_model.rack, _ALLOWS_TURNING, answer, self.rng
        )
        is_rated = not attempt.grade.unrated_reason and points(tray_model.tiles) >= MIN_POINTS
        self.record_drill_result(
            DrillTotals(
                cards=1, rated=int(is_rated), best_ms=attempt.duration_ms if is_rated else None
            )
        )
        if is_rated and (attempt.best_ms is None or attempt.duration_ms < attempt.best_ms):
            attempt.is_new_best, self._best_time_ms = True, attempt.duration_ms
        self.start_animation(_REVEAL_MS)
        self.redraw_screen()

    def _advance_card(self) -> None:
        """Skip the running animation, or if there is none, deal the next card."""
        if self.animation_elapsed_ms is None:
            self._deal_card()
        self.skip_animation()

    def _build_stopwatch_model(self) -> StopwatchModel:
        if (attempt := self._attempt) is None:
            return StopwatchModel(0, self._best_time_ms)
        if attempt.grade:
            return StopwatchModel(
                attempt.duration_ms,
                attempt.best_ms,
                is_stopped=True,
                is_new_best=attempt.is_new_best,
            )
        return StopwatchModel(
            (self.get_now_ms() - attempt.start_ms) // 1000 * 1000, attempt.best_ms
        )

    def _build_answers_model(self, attempt: _Attempt, grade: DrillGrade) -> AnswersModel:
        """Return the user's answer, the bot's and the alternatives that fit, at this point in the
        reveal.
        """
        tray_model, answers = attempt.editor.tray, []
        if not attempt.is_pass:
            tiles = build_answer_tiles(collapse_whitespace(tray_model.line.text), tray_model.tiles)
            answers.append(AnswerModel(0, "You", tuple(tiles), points=points(tray_model.tiles)))
        reveal_progress = compute_progress(self.animation_elapsed_ms, (0, _REVEAL_MS))
        for seat, candidate in enumerate((grade.bot_answer, *grade.alternatives), start=1):
            tiles = build_answer_tiles(candidate.text, candidate.tiles)
            face_up_count = round(len(tiles) * reveal_progress)
            tiles[face_up_count:] = (
                tile if tile.char == " " else FACE_DOWN for tile in tiles[face_up_count:]
            )
            name = "What the hard bot would have said" if seat == 1 else "Also in your rack"
            answers.append(AnswerModel(seat, name, tuple(tiles), points=candidate.points))
        available_height = self.size.height * 2 // 3 - (1 if attempt.is_pass else 6)
        answers = answers[: max(2, available_height // _ROWS_PER_ANSWER)]
        if grade.beats_bot is None or reveal_progress < 1:
            return AnswersModel(tuple(answers))
        best = 0 if grade.beats_bot else 1
        return AnswersModel(tuple(answers), best, winner_index=best)


def _build_caption(attempt: _Attempt | None) -> StatusMessage:
    """Return the instruction or result for `attempt`, or a loading message if it is None."""
    if attempt is None:
        return StatusMessage("Shuffling the cards…", Severity.MUTED)
    if attempt.grade is None:
        return attempt.editor.build_status_message() or StatusMessage(
            t"Spell a joke worth {MIN_POINTS} or more, and {CONFIRM:press}!", Severity.IMPORTANT
        )
    if attempt.is_new_best:
        gain = (
            f", by {format_seconds(attempt.best_ms - attempt.duration_ms)}"
            if attempt.best_ms
            else " to beat"
        )
        prefix = "A new best time" if attempt.best_ms else "Now you have a time"
        return StatusMessage(
            t"{prefix}{gain}! {CONFIRM:Press} for the next card.", Severity.SUCCESS
        )
    if attempt.is_pass:
        result = "Here is what that rack was hiding."
    elif points(attempt.editor.tray.tiles) < MIN_POINTS:
        result = f"It takes {MIN_POINTS} points to set a time."
    elif attempt.grade.unrated_reason:
        result = f"No time is set: {attempt.grade.unrated_reason}."
    else:
        result = (
            f"That is {format_seconds(attempt.duration_ms - (attempt.best_ms or 0))} off your best."
        )
    return StatusMessage(t"{result} {CONFIRM:Press} for the next card.")
