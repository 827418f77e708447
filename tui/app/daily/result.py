"""The result screen of a finished daily attempt: its score, and each card's answer and votes."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from ai.words.daily.deal import DailyHand, deal_daily_hands
from ai.words.daily.poll import PLAYER_ANSWER_INDEX
from engine.text import format_count
from tui.app.base.bars import Caption, Title
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    choose_common_tile_size,
    draw_badges,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.base.drawing.tiles import (
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.screen import StinkerScreen
from tui.app.daily.public_answers import PublicAnswersScreen
from tui.app.daily.votes import VOTES_WIDTH, build_vote_badges
from tui.app.sharing.clipboard import CopyScreen
from tui.controllers.daily import calendar, results
from tui.controllers.daily.attempt import DailySession
from tui.controllers.daily.results import format_outcome, format_score
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.storage.progress import DailyAttempt
from tui.terminal.color_roles import ColorRole

_MAX_WIDTH = 130
_OUTCOME_WIDTH = len("tied")
_RESULT_WIDTH = VOTES_WIDTH + 1 + _OUTCOME_WIDTH


@dataclass(frozen=True)
class DailySummaryModel:
    attempt: DailyAttempt
    hands: tuple[DailyHand, ...]
    streak_text: str

    def iter_accessible_text(self) -> Iterator[str]:
        """Yield the score and streak, then a line for each card with its answer and votes."""
        yield f"{format_score(self.attempt)}. {self.streak_text}"
        for hand, card, poll in zip(
            self.hands, self.attempt.cards, self.attempt.polls, strict=False
        ):
            yield (
                f"{hand.card.prompt} {card.answer}: "
                f"{poll.count_votes(PLAYER_ANSWER_INDEX)} {format_outcome(poll)}"
            )


class DailySummary(CanvasWidget[DailySummaryModel]):
    @override
    def paint_content(self, canvas: Canvas, content: DailySummaryModel) -> None:
        cards, is_narrow = content.attempt.cards, canvas.width < STANDARD_SIZE.width
        score = build_answer_tiles(format_score(content.attempt).upper(), "")
        size = choose_tile_size(
            score, canvas.width, max(1, min(canvas.height // 6, canvas.height - 15))
        )
        header_height = size.height + 1 + (canvas.height >= 21)
        row_stride = min((canvas.height - header_height) // len(cards), 7 + canvas.height // 40)
        top = (canvas.height - header_height - row_stride * len(cards) + 1) // 2
        draw_tile_row(
            canvas, (canvas.width - measure_tile_row(score, size) + 1) // 2, top, score, size
        )
        canvas.write_centered(top + size.height, content.streak_text, ColorRole.GOLD, bold=True)

        width = min(canvas.width - 2, _MAX_WIDTH)
        left, card_height = (
            (canvas.width - width) // 2,
            row_stride - (row_stride > 4 or (row_stride > 2 and not is_narrow)),
        )
        available_width = width if is_narrow else width - _RESULT_WIDTH - 1
        prompt_height = max(
            (len(wrap_text(hand.card.prompt, width, 2)) for hand in content.hands), default=1
        )
        tile_rows = 1 if is_narrow else max(1, card_height - prompt_height)
        all_tiles = [build_answer_tiles(card.answer, "") for card in cards]
        tile_size = choose_common_tile_size(all_tiles, available_width, tile_rows)
        polls = content.attempt.polls
        for index, (hand, tiles, poll) in enumerate(
            zip(content.hands, all_tiles, polls, strict=False)
        ):
            y = top + header_height + index * row_stride
            for line in wrap_text(
                hand.card.prompt, width, card_height - tile_size.height - is_narrow
            ):
                canvas.write_text(left, y, line, ColorRole.FAINT)
                y += 1
            badges = [
                *build_vote_badges(poll.count_votes(PLAYER_ANSWER_INDEX), ColorRole.GOLD),
                (format_outcome(poll).ljust(_OUTCOME_WIDTH), ColorRole.LIME),
            ]
            parts = AnswerParts(tiles, badges=() if is_narrow else badges)
            layout = AnswerLayout(parts, width, tile_size.height, sizes=[tile_size])
            layout.draw_answer(canvas, Region(left, y, width, tile_size.height))
            if is_narrow:
                draw_badges(canvas, left + _RESULT_WIDTH, y + 1, badges)


class DailyResultScreen(StinkerScreen):
    DEFAULT_CSS = "DailyResultScreen DailySummary { height: 1fr; }"

    url_path = "/daily"

    help_topic = "daily"

    def __init__(
        self, session: DailySession, create_play_screen: Callable[[DailySession], StinkerScreen]
    ) -> None:
        super().__init__()
        self._session, self._create_play_screen = session, create_play_screen
        self._summary, self._caption = DailySummary(), Caption()
        self._hands: tuple[DailyHand, ...] = ()
        self._attempts = self.stinker_app.services.progress.get_daily_attempts()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._summary, self._caption]

    @override
    def get_title(self) -> Title:
        name = "Practice daily" if self._session.is_practice else "The daily"
        return Title(name, calendar.format_day(self._session.day))

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self.stinker_app.services.daily_feed:
            yield KeyBinding("enter", self._show_public_answers, "what others said")
            yield KeyBinding("c f4", self._open_copy_screen, "copy result")
        else:
            yield KeyBinding("enter c f4", self._open_copy_screen, "copy result")
        yield KeyBinding("p", self._start_practice, "practise")
        if self._session.day != (today := calendar.get_today()) and today not in self._attempts:
            yield KeyBinding("t", self._start_todays_daily, "today's")

    @override
    def get_accessible_text(self) -> Iterable[str]:
        return self._build_summary_model().iter_accessible_text()

    @override
    def on_mount(self) -> None:
        self.run_worker(self._load_hands())

    @override
    def update_widgets(self) -> None:
        self._summary.set_content(self._build_summary_model())
        self._caption.set_content(StatusMessage(self._build_caption_text()))

    def _build_summary_model(self) -> DailySummaryModel:
        streak = results.compute_streak(calendar.get_today(), self._attempts)
        if self._session.is_practice:
            streak_text = "Practice: your first try is the one that counts"
        elif self._session.attempt.on_time:
            best = results.compute_best_streak(self._attempts)
            streak_text = f"Streak: {format_count(streak, 'day')}" + f" (best {best})" * (
                best > streak
            )
        else:
            streak_text = "Played late, so it adds to no streak"
        return DailySummaryModel(self._session.attempt, self._hands, streak_text)

    def _build_caption_text(self) -> str:
        description = (
            "see what others said" if self.stinker_app.services.daily_feed else "copy your result"
        )
        return format_instruction(t"{CONFIRM:Press} to {description}. New cards come at midnight.")

    async def _load_hands(self) -> None:
        """Deal the day's cards and racks in a thread, then redraw."""
        self._hands = await asyncio.to_thread(deal_daily_hands, self._session.day)
        self.redraw_screen()

    def _open_copy_screen(self) -> None:
        """Open the screen that copies the shareable result text to the clipboard."""
        session = self._session
        streak = results.compute_streak(session.day, self._attempts)
        text = results.format_share_text(session.day, session.attempt, streak, session.is_practice)
        self.app.push_screen(CopyScreen("Your result", text.splitlines()))

    def _show_public_answers(self) -> None:
        if self._hands and (feed := self.stinker_app.services.daily_feed):
            self.app.push_screen(PublicAnswersScreen(feed, self._session.day, self._hands))

    def _start_practice(self) -> None:
        """Switch to a practice attempt at the same day's cards."""
        practice_session = DailySession(
            self.stinker_app.services.progress, self._session.day, is_practice=True
        )
        self.app.switch_screen(self._create_play_screen(practice_session))

    def _start_todays_daily(self) -> None:
        self.app.switch_screen(
            self._create_play_screen(
                DailySession(self.stinker_app.services.progress, calendar.get_today())
            )
        )
