"""The dice drill: hand-out puzzles."""

from collections.abc import Iterable
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.widget import Widget

from ai.dice.hints import (
    HandOutGrade,
    HandOutHint,
    build_hand_out_hint,
    format_hand_out,
    grade_hand_out,
)
from ai.dice.odds import PERCENTAGE_POINT, compute_piles_after_roll
from ai.dice.puzzles import PUZZLE_PLAYER_COUNTS, generate_puzzle
from ai.dice.solver import SolverError
from engine.dice.events import DEFAULT_FACES, Face
from engine.dice.state import TOTAL_DICE, DicePhase, DiceState, Turn, build_view
from engine.events import Player
from engine.game import BaseState
from engine.text import format_count
from tui.app.base.bars import Caption, Title
from tui.app.dice.widgets.board import DiceBoard
from tui.app.dice.widgets.cards import PlayerCard
from tui.app.drills.base import DrillScreen
from tui.app.drills.widgets import Ranking, RankingModel, RankingRow, StreakBar, StreakModel
from tui.controllers.dice.hand_out_editor import HandOutEditor
from tui.controllers.dice.model import TUMBLE_SPAN_MS, DiceModel
from tui.controllers.instructions import CONFIRM, TAKE_BACK_HINT, Instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import apply_easing, compute_progress
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.checkpoints import DiceDrillCheckpoint
from tui.storage.progress import DrillTotals

_REVEAL_MS = 500
_SOLVER_POLL_INTERVAL_MS = 100

_PUZZLES_PER_TABLE_SIZE = 2  # after each this many, a larger table size can be drawn
_PRAISE_MESSAGES = ("Spot on!", "That's the one!", "The solver agrees!", "Beautifully mean!")


@dataclass
class _Puzzle:
    state: DiceState
    solution: HandOutHint
    editor: HandOutEditor
    answer_index: int | None = None  # the user's answer in `solution.options`, once submitted
    shown_index: int = 0  # the option displayed on the cards after that


class DiceDrillScreen(DrillScreen):
    DEFAULT_CSS = """
    DiceDrillScreen {
        DiceBoard TurnLog { height: 2; }
        #waiting { height: 1fr; }
        &.marked DiceBoard { height: 54%; min-height: 12; }
        &.marked DiceBoard #players { height: 1fr; }
        &.marked DiceBoard #middle { height: 44%; }
        &.marked DiceBoard RolledDice { height: 0; min-height: 0; }
        &.marked DiceBoard TurnLog { height: 0; }
        &.small DiceBoard TurnLog { height: auto; }
        &.small.marked DiceBoard #middle { height: 3; min-height: 0; }
        &.small.marked DiceBoard #players { min-height: 0; }
        &.small.marked DiceBoard TurnLog { height: 0; }
        &.short.marked DiceBoard { height: 7; min-height: 0; }
        &.short.marked DiceBoard #middle { height: 0; }
    }
    """

    url_path = "/practice/dice"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._boards = {
            n: DiceBoard(BaseState(players=(Player(""),) * n)) for n in PUZZLE_PLAYER_COUNTS
        }
        self._loading_caption = Caption(id="waiting")
        self._ranking, self._streak_bar = Ranking(), StreakBar()
        self._puzzle: _Puzzle | None = None
        self._next_player_count = PUZZLE_PLAYER_COUNTS[0]
        self._puzzle_number = self._streak = 0
        self._rejection_message = self._solver_error = ""
        self._streak_to_beat = self.stinker_app.settings.best_streak  # as this streak began
        self._checkpoint = saved = self.checkpoints.dice_drill  # until the first puzzle is dealt
        if saved:
            self._puzzle_number, self._streak = saved.puzzle_number, saved.streak
            self._streak_to_beat = saved.previous_best_streak
            if saved.unanswered:
                self._next_player_count = len(saved.unanswered.players)

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [*self._boards.values(), self._loading_caption, self._ranking, self._streak_bar]

    @override
    def get_title(self) -> Title:
        return Title("Hand-out puzzles", f"Puzzle {self._puzzle_number}" if self._puzzle else "")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if (current_puzzle := self._puzzle) is None:
            return
        if current_puzzle.answer_index is None:
            yield from current_puzzle.editor.get_key_bindings()
            description = "" if current_puzzle.editor.unassigned_count else "hand them out"
            yield KeyBinding(
                "enter space", partial(self._grade_answer, current_puzzle), description
            )
        else:
            yield KeyBinding("enter space", self._advance_puzzle, "next puzzle")
            yield KeyBinding(
                "down tab",
                partial(self._show_option, current_puzzle.shown_index + 1),
                "try another",
                "↑↓",
            )
            yield KeyBinding(
                "up shift+tab", partial(self._show_option, current_puzzle.shown_index - 1)
            )

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._rejection_message = ""
        return super().handle_key_press(key_name, character)

    @override
    def get_next_frame_delay_ms(self) -> int | None:
        return (
            _SOLVER_POLL_INTERVAL_MS
            if self._puzzle is None and not self._solver_error
            else super().get_next_frame_delay_ms()
        )

    @override
    def update_widgets(self) -> None:
        current_puzzle = self._puzzle = self._puzzle or self._deal_puzzle()
        is_graded = current_puzzle is not None and current_puzzle.answer_index is not None
        self.set_class(is_graded, "marked")
        for player_count, board in self._boards.items():
            board.display = current_puzzle is not None and player_count == len(
                current_puzzle.state.players
            )
        loading_message = StatusMessage(
            self._solver_error or "Working out every position of the game…", Severity.MUTED
        )
        self._loading_caption.set_content(None if current_puzzle else loading_message)
        self._ranking.set_content(
            self._build_ranking_model(current_puzzle) if current_puzzle and is_graded else None
        )
        self._streak_bar.set_content(StreakModel(self._streak, self._streak_to_beat))
        if current_puzzle:
            model = (
                self._build_answer_model(current_puzzle)
                if is_graded
                else self._build_question_model(current_puzzle)
            )
            self._boards[len(current_puzzle.state.players)].show_model(model)

    @override
    def save_checkpoint(self) -> None:
        if current_puzzle := self._puzzle:
            unanswered = current_puzzle.state if current_puzzle.answer_index is None else None
            self.checkpoints.dice_drill = DiceDrillCheckpoint(
                self._puzzle_number,
                self._streak,
                self._streak_to_beat,
                unanswered,
                current_puzzle.editor.assigned_counts,
            )

    @override
    def discard_checkpoint(self) -> None:
        self.checkpoints.dice_drill = None

    def on_player_card_selected(self, message: PlayerCard.Selected) -> None:
        self.handle_key_press(str(message.seat + 1))

    def on_ranking_option_selected(self, message: Ranking.OptionSelected) -> None:
        self._show_option(message.index)
        self.redraw_screen()

    def _deal_puzzle(self) -> _Puzzle | None:
        """Return a new puzzle and animate its roll, or return None if the solver has no odds for
        it.
        """
        try:
            odds = self.stinker_app.services.solver.poll_odds(
                self._next_player_count, DEFAULT_FACES
            )
        except SolverError as error:
            self._solver_error = str(error)
            return None
        if odds is None:
            return None
        saved, self._checkpoint = self._checkpoint, None
        if saved and saved.unanswered:
            state, placed_dice = saved.unanswered, saved.placed_dice
        else:
            state, placed_dice = generate_puzzle(odds, self.rng), ()
            self._puzzle_number += 1
        handing = HandOutEditor(state, self._show_rejection)
        for seat, count in enumerate(placed_dice):
            for _ in range(count):
                handing.assign_die(seat)
        self._next_player_count = self.rng.choice(
            PUZZLE_PLAYER_COUNTS[: 1 + self._puzzle_number // _PUZZLES_PER_TABLE_SIZE]
        )
        # Solve the next size while the user works on this puzzle.
        with suppress(SolverError):
            self.stinker_app.services.solver.poll_odds(self._next_player_count, DEFAULT_FACES)
        self.start_animation(TUMBLE_SPAN_MS[1] - TUMBLE_SPAN_MS[0])
        return _Puzzle(state, build_hand_out_hint(odds, state), handing)

    def _show_rejection(self, reason: str) -> None:
        self._rejection_message = reason

    def _grade_answer(self, current_puzzle: _Puzzle) -> None:
        """Grade the user's hand-out, record the result and update the streak.

        Shows a rejection message instead if any die is unassigned.
        """
        if current_puzzle.editor.unassigned_count:
            self._show_rejection(
                f"{current_puzzle.editor.unassigned_count} to give: "
                + Instruction(
                    "press a player's number, or click their card.", "tap a player's card."
                )
            )
            return
        options = current_puzzle.solution.options
        current_puzzle.answer_index = current_puzzle.shown_index = [
            option.to for option in options
        ].index(current_puzzle.editor.assigned_counts)
        answer_grade = grade_hand_out(options[current_puzzle.answer_index].cost)
        self.record_drill_result(
            DrillTotals(puzzles=1, solved=int(answer_grade is HandOutGrade.BEST))
        )
        if answer_grade is HandOutGrade.BEST:
            self._streak += 1
            if self._streak > self.stinker_app.settings.best_streak:
                self.stinker_app.update_settings(best_streak=self._streak)
        elif answer_grade is not HandOutGrade.FINE:
            self._streak, self._streak_to_beat = 0, self.stinker_app.settings.best_streak
        self.start_animation(_REVEAL_MS)

    def _advance_puzzle(self) -> None:
        """Skip the running animation, or if there is none, move on to the next puzzle."""
        if self.animation_elapsed_ms is None:
            self._puzzle = None
        self.skip_animation()

    def _show_option(self, index: int) -> None:
        """Display the hand-out at `index` of the ranking on the cards, wrapping around at either
        end.
        """
        if self._puzzle:
            self._puzzle.shown_index = index % len(self._puzzle.solution.options)

    def _build_question_model(self, current_puzzle: _Puzzle) -> DiceModel:
        """Return the board model for a puzzle that has not been answered."""
        stinkers = format_count(current_puzzle.state.turn.count(Face.STINKER), "Little Stinker")
        if self._rejection_message:
            message = StatusMessage(self._rejection_message, Severity.WARNING)
        elif not current_puzzle.editor.unassigned_count:
            message = StatusMessage(
                t"{CONFIRM:Press} to hand them over, or {TAKE_BACK_HINT}.", Severity.IMPORTANT
            )
        elif any(current_puzzle.editor.assigned_counts):
            message = StatusMessage(
                f"Hand out {stinkers}: {current_puzzle.editor.unassigned_count} to go.",
                Severity.IMPORTANT,
            )
        else:
            message = StatusMessage(
                f"Hand out {stinkers} for your best chance to win.", Severity.IMPORTANT
            )
        elapsed_ms = (
            None
            if self.animation_elapsed_ms is None
            else TUMBLE_SPAN_MS[0] + self.animation_elapsed_ms
        )
        assigned_counts, note = (
            current_puzzle.editor.assigned_counts,
            _build_sorted_roll_note(current_puzzle.state),
        )
        return DiceModel(
            build_view(current_puzzle.state, 0),
            message,
            elapsed_ms,
            assigned_counts=assigned_counts,
            advice=(note,),
        )

    def _build_answer_model(self, current_puzzle: _Puzzle) -> DiceModel:
        """Return the board model for a graded puzzle, with the roll sorted as the explanation
        assumes.
        """
        cards, mud = compute_piles_after_roll(current_puzzle.state)
        stinkers = current_puzzle.state.turn.count(Face.STINKER)
        state = replace(
            current_puzzle.state,
            phase=DicePhase.SORT,
            turn=Turn(current_puzzle.state.turn.number, 0),
            cards=cards,
            mud=mud,
            apple=TOTAL_DICE - sum(cards) - mud - stinkers,
        )
        shown_option = current_puzzle.solution.options[current_puzzle.shown_index]
        return DiceModel(
            build_view(state, 0),
            self._build_grade_caption(current_puzzle),
            assigned_counts=shown_option.to,
            win_probabilities=shown_option.win_probabilities,
        )

    def _build_grade_caption(self, current_puzzle: _Puzzle) -> StatusMessage:
        """Return the caption that compares the user's hand-out with the best one."""
        cost = current_puzzle.solution.options[current_puzzle.answer_index or 0].cost
        cost_text = f"{cost / PERCENTAGE_POINT:.1f} points below the best"
        match grade_hand_out(cost):
            case HandOutGrade.BEST:
                praise = _PRAISE_MESSAGES[(self._streak - 1) % len(_PRAISE_MESSAGES)]
                return StatusMessage(t"✓ {praise} {CONFIRM:Press} for the next.", Severity.SUCCESS)
            case HandOutGrade.FINE:
                streak_note = ", so your streak is safe" if self._streak else ""
                return StatusMessage(
                    t"Close! Only {cost_text}{streak_note}. {CONFIRM:Press}.", Severity.IMPORTANT
                )
        return StatusMessage(
            t"Splat! That is {cost_text}. {CONFIRM:Press} for the next.", Severity.WARNING
        )

    def _build_ranking_model(self, current_puzzle: _Puzzle) -> RankingModel:
        rows = tuple(
            RankingRow(
                format_hand_out(current_puzzle.state, option.to),
                option.giver_probability,
                option.cost,
            )
            for option in current_puzzle.solution.options
        )
        bar_progress = apply_easing(compute_progress(self.animation_elapsed_ms, (0, _REVEAL_MS)))
        return RankingModel(
            rows,
            current_puzzle.answer_index or 0,
            current_puzzle.shown_index,
            current_puzzle.solution.explanation,
            bar_progress,
        )


def _build_sorted_roll_note(state: DiceState) -> StatusMessage:
    """Return a message with the dice counts after the roll is sorted, to save mental arithmetic."""
    cards, mud = compute_piles_after_roll(state)
    kept_text, puddle_text = (
        format_count(cards[0], "die", "dice"),
        f"hold {mud}" if mud else "be empty",
    )
    text = (
        f"You will keep {kept_text}, the puddle will {puddle_text}, and {state.name(1)} rolls next."
    )
    return StatusMessage(text, Severity.MUTED)
