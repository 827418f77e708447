"""The screen that lists the answers of a server's users to the daily's cards."""

from collections.abc import Iterable, Sequence
from copy import replace
from datetime import date
from functools import partial
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from ai.words.daily.deal import DailyHand
from engine.errors import Illegal
from engine.text import format_count
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    BylinePosition,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import build_answer_tiles
from tui.app.base.list_view import VirtualList
from tui.app.base.screen import StinkerScreen
from tui.app.words.widgets.prompt_card import PromptCard, count_prompt_lines
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.storage.daily_feed import DailyAnswerFeed, PublicDailyAnswer
from tui.terminal.color_roles import ColorRole


class PublicAnswerList(VirtualList[PublicDailyAnswer]):
    ROW_HEIGHT = 3

    @override
    def paint_row(
        self, canvas: Canvas, area: Region, row: PublicDailyAnswer, is_selected: bool
    ) -> None:
        laughs = f"{'✓ ' * row.has_laughed}ha ×{row.laughs}" if row.laughs else ""
        parts = AnswerParts(
            build_answer_tiles(row.answer, ""),
            "You" if row.is_own else row.name,
            ColorRole.SKY if row.is_own else ColorRole.CHALK,
            (f" {format_count(row.votes, 'vote')}", ColorRole.FAINT),
            badges=[(laughs, ColorRole.GOLD)],
        )
        layout = AnswerLayout(parts, area.width, self.ROW_HEIGHT - 1, byline=BylinePosition.ABOVE)
        layout.draw_answer(canvas, area)


class PublicAnswersScreen(StinkerScreen):
    help_topic = "daily"

    def __init__(self, feed: DailyAnswerFeed, day: date, hands: Sequence[DailyHand]) -> None:
        super().__init__()
        self._feed, self._day, self._hands = feed, day, hands
        self._card, self._list, self._caption = PromptCard(), PublicAnswerList(), Caption()
        self._card_index = 0
        self._answers: list[PublicDailyAnswer] = []
        self._load_answers()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._card, self._list, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Others said", clock=f"{self._card_index + 1} of {len(self._hands)}")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if (selected_answer := self._selected_answer) and not selected_answer.is_own:
            description = "take it back" if selected_answer.has_laughed else "laugh"
            yield KeyBinding(
                "enter space", partial(self._toggle_laugh, selected_answer), description
            )
        yield KeyBinding("n right tab", partial(self._cycle_card, 1), "next card")
        yield KeyBinding("left shift+tab", partial(self._cycle_card, -1))
        yield from self._list.get_navigation_bindings()

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield f"The card: {self._hands[self._card_index].card.prompt}"
        for answer in self._answers:
            yield f"{answer.name}: {answer.answer}, {format_count(answer.laughs, 'laugh')}"

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    @override
    def update_widgets(self) -> None:
        prompt, screen_size = self._hands[self._card_index].card.prompt, self.screen_size
        margin = 0 if screen_size.is_short else 2 if screen_size.height < 36 else 4
        self._card.styles.height = count_prompt_lines(prompt, screen_size.width - 2) + margin
        self._card.set_content(prompt)
        self._list.set_rows(len(self._answers), self._answers.__getitem__, "Nobody yet.")
        if all(answer.is_own for answer in self._answers):
            text = "You are the first here. Come back later to see the others."
        elif self._selected_answer and self._selected_answer.is_own:
            text = (
                f"This is yours. It has had {format_count(self._selected_answer.laughs, 'laugh')}."
            )
        elif self._selected_answer and self._selected_answer.has_laughed:
            text = "You have laughed at this one."
        else:
            text = format_instruction(
                t"{CONFIRM:Press} to laugh at one. Its writer sees the count."
            )
        self._caption.set_content(StatusMessage(text))

    @property
    def _selected_answer(self) -> PublicDailyAnswer | None:
        return self._answers[self._list.selected_index] if self._answers else None

    def _cycle_card(self, delta: int) -> None:
        """Move `delta` cards forward, wrapping around, and load that card's answers."""
        self._card_index = (self._card_index + delta) % len(self._hands)
        self._load_answers()

    def _load_answers(self) -> None:
        """Load the current card's answers and select the first. On refusal, show a warning."""
        try:
            self._answers = self._feed.list_answers(self._day, self._card_index)
        except Illegal as error:
            self._answers = []
            self.stinker_app.show_warning(str(error))
        self._list.selected_index = 0

    def _toggle_laugh(self, selected_answer: PublicDailyAnswer) -> None:
        """Add or withdraw the user's laugh on `selected_answer`.

        The list is not re-sorted, so that the answer stays under the cursor.
        """
        is_laughing = not selected_answer.has_laughed
        try:
            self._feed.set_laugh(
                self._day, self._card_index, selected_answer.author_id, is_laughing
            )
        except Illegal as error:
            self.stinker_app.show_warning(str(error))
            self._load_answers()
        else:
            laugh_count = selected_answer.laughs + (1 if is_laughing else -1)
            self._answers[self._list.selected_index] = replace(
                selected_answer, laughs=laugh_count, has_laughed=is_laughing
            )
