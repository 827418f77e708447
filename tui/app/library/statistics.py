"""The player statistics screen, and a server's leaderboard."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import override

from textual import work
from textual.containers import Container
from textual.widget import Widget

from engine.text import MAX_NAME_LENGTH, format_count
from replays.statistics import (
    LeaderboardEntry,
    PlayerStatistics,
    Rivalry,
    TopAnswer,
    WinCount,
)
from tui.app.base.bars import Caption, Title
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.drawing.portrait import get_portrait_art_sizes
from tui.app.base.drawing.text import format_date, truncate_text
from tui.app.base.list_view import ListCell, ListColumn, MultiColumnList
from tui.app.game.podium import Podium, PodiumEntry, PodiumModel
from tui.app.library.base import BaseLibraryScreen
from tui.app.library.statistics_widgets import (
    EmptyPage,
    EmptyPageModel,
    HallOfFame,
    KeyFigures,
    PageTabs,
    TrendCharts,
)
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.statistics import StatisticsPage, build_statistics_pages
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import SEAT_COLORS, ColorRole

_FRIENDS_PAGE_INDEX = 4
_EMPTY_PAGE_CHARACTERS = ("Whiff", "Truffle", "Hoot", "Pip", "Truffle")  # by page index
_TOO_FEW_RESULTS_TEXT = "That is a start! Come back for more, and I will chart how you get on."
_RIVAL_COLUMNS = (
    ListColumn("Against", 18, stretch=2, narrow_width=11),
    ListColumn("Games", 5, stretch=1, is_right_aligned=True),
    ListColumn("Stinker", 9, stretch=1, is_right_aligned=True, narrow_width=7),
    ListColumn("Dice", 9, stretch=1, is_right_aligned=True, narrow_width=5),
)
_LEADERBOARD_COLUMNS = (
    ListColumn("Place", 5, is_right_aligned=True),
    ListColumn("Player", 22, stretch=2, narrow_width=12),
    ListColumn("Wins", 5, stretch=1, is_right_aligned=True),
    ListColumn("Games", 6, stretch=1, is_right_aligned=True),
    ListColumn("Won", 4, stretch=1, is_right_aligned=True, narrow_width=0),
    ListColumn("Words", 9, stretch=1, is_right_aligned=True, narrow_width=0),
    ListColumn("Dice", 9, stretch=1, is_right_aligned=True, narrow_width=0),
)


class StatisticsScreen(BaseLibraryScreen):
    DEFAULT_CSS = """
    StatisticsScreen {
        Container { height: 1fr; layout: horizontal; margin: 0 1; }
        TrendCharts { width: 2fr; height: 100%; }
        HallOfFame { width: 3fr; }
        Caption { height: 2; }
        &.narrow Container { layout: vertical; margin: 0; }
        &.narrow TrendCharts { width: 100%; height: 2fr; min-height: 4; }
        &.narrow HallOfFame { width: 100%; height: 3fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._tabs, self._figures, self._trends = PageTabs(), KeyFigures(), TrendCharts()
        self._top_answer_list, self._rival_list = HallOfFame(), MultiColumnList(_RIVAL_COLUMNS)
        self._empty_page, self._caption = EmptyPage(), Caption()
        self._statistics, self._rival_rows = (
            PlayerStatistics(),
            _build_rival_rows(PlayerStatistics()),
        )
        self._pages = self._build_pages()
        self._page_index = 0

    @override
    def compose_body(self) -> Iterable[Widget]:
        widgets = Container(self._trends, self._top_answer_list, self._rival_list, self._empty_page)
        return [self._tabs, self._figures, widgets, self._caption]

    @override
    def get_title(self) -> Title:
        won = self._statistics.rounds_won
        return Title("Your record", f"{format_count(won, 'round')} of Stinker won" if won else "")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if top_answer := self._selected_top_answer:
            yield KeyBinding("enter", partial(self._open_answer_replay, top_answer), "watch it win")
            yield from self._top_answer_list.get_navigation_bindings()
        elif self._page_index == _FRIENDS_PAGE_INDEX:
            yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
            yield from self._rival_list.get_navigation_bindings("scroll")
        else:
            yield KeyBinding("enter", self._start_page_activity, "play")
        yield KeyBinding(
            "right tab", partial(self._select_page, self._page_index + 1), "page", "←→"
        )
        yield KeyBinding("left shift+tab", partial(self._select_page, self._page_index - 1))
        for index in range(len(self._pages)):
            yield KeyBinding(str(index + 1), partial(self._select_page, index))

    @override
    def get_accessible_text(self) -> Iterable[str]:
        page = self._pages[self._page_index]
        yield page.name if self._has_content else f"{page.name}. {page.empty_text}"
        yield from (f"{label}: {figure}" for label, figure in page.figures)
        if self._page_index == _FRIENDS_PAGE_INDEX:
            yield from (
                ", ".join(cell.text for cell in row if cell.text) for row in self._rival_rows
            )

    @override
    def update_widgets(self) -> None:
        page, top_answers = self._pages[self._page_index], self._statistics.top_answers
        self._tabs.set_content(
            (tuple(other_page.name for other_page in self._pages), self._page_index)
        )
        self._figures.styles.height = _choose_height(self.screen_size, short=3, default=5, tall=9)
        self._figures.set_content(page.figures or None)
        charts = tuple(trend for trend in page.trends if len(trend.points) > 1)
        self._trends.set_content(charts or None)
        self._top_answer_list.set_rows(len(top_answers), top_answers.__getitem__)
        self._top_answer_list.display = self._selected_top_answer is not None
        self._rival_list.set_rows(len(self._rival_rows), self._rival_rows.__getitem__)
        self._rival_list.display = self._page_index == _FRIENDS_PAGE_INDEX and bool(
            self._rival_rows
        )
        is_empty = not (charts or self._top_answer_list.display or self._rival_list.display)
        empty_model = EmptyPageModel(
            _EMPTY_PAGE_CHARACTERS[self._page_index],
            _TOO_FEW_RESULTS_TEXT if page.figures else page.empty_text,
        )
        self._empty_page.set_content(empty_model if is_empty and self.is_index_current else None)
        self._caption.set_content(
            self.progress_message or StatusMessage(self._build_caption_text(page))
        )

    @override
    def on_screen_resume(self) -> None:
        if self.is_index_current:  # a drill or a daily may have been played from this screen
            self.schedule_fetch()

    @override
    async def fetch_data(self) -> None:
        query = self.stinker_app.services.prepare_statistics_query()
        self._statistics = await asyncio.to_thread(query)
        self._pages, self._rival_rows = self._build_pages(), _build_rival_rows(self._statistics)

    def _build_pages(self) -> tuple[StatisticsPage, ...]:
        """Return the statistics pages for the current data, with the Friends page last."""
        progress = self.stinker_app.services.progress
        pages = build_statistics_pages(
            self._statistics,
            progress.get_daily_attempts(),
            progress.get_drill_totals(),
            self.stinker_app.settings,
        )
        return (
            *pages,
            StatisticsPage("Friends", "Jokes are better with friends. Host a table, and ask one!"),
        )

    @property
    def _selected_top_answer(self) -> TopAnswer | None:
        """The selected hall of fame answer, or None if that list is not shown."""
        top_answers = self._statistics.top_answers
        return (
            top_answers[self._top_answer_list.selected_index]
            if top_answers and self._page_index == 0
            else None
        )

    @property
    def _has_content(self) -> bool:
        return bool(
            self._rival_rows
            if self._page_index == _FRIENDS_PAGE_INDEX
            else self._pages[self._page_index].figures
        )

    def _build_caption_text(self, page: StatisticsPage) -> str:
        if top_answer := self._selected_top_answer:
            judge = top_answer.winning_answer.judge
            verdict_text = (
                f"{truncate_text(judge, MAX_NAME_LENGTH + 6)} picked this"
                if judge
                else "This won the vote"
            )
            description = format_instruction(
                t"{verdict_text} on {format_date(top_answer.game.started_at)}. "
                t"{CONFIRM:Press} to watch it win."
            )
            return (
                description
                if self.screen_size.is_narrow
                else format_instruction(t"{page.note} {description}").strip()
            )
        if self._page_index == _FRIENDS_PAGE_INDEX:
            legend = "2-1 means that you won two, and they one. " * bool(self._rival_rows)
            return legend + "People you play with are listed here." * (not self._statistics.friends)
        if not (self._has_content or self.is_index_current):
            return "Counting…"
        error_message = self.stinker_app.services.progress.error_message
        return error_message or format_instruction(t"{page.note} {CONFIRM:Press} to play.").strip()

    def _select_page(self, index: int) -> None:
        """Select the page at `index`, wrapping around at either end."""
        self._page_index = index % len(self._pages)

    def _start_page_activity(self) -> None:
        """Open the game setup, daily or drill menu that the current page has statistics for."""
        app = self.stinker_app
        actions: tuple[Callable[[], None], ...] = (
            partial(app.show_game_setup, "words"),
            partial(app.show_game_setup, "dice"),
            app.show_daily,
            app.show_drills,
        )
        actions[self._page_index]()

    @work
    async def _open_answer_replay(self, top_answer: TopAnswer) -> None:
        """Open the replay in which `top_answer` won, at that event."""
        await self.open_replay(top_answer.game.path, top_answer.winning_answer.index)


def _build_rival_rows(statistics: PlayerStatistics) -> list[tuple[ListCell, ...]]:
    """Return a head-to-head row for each opponent: humans, then characters, then bot levels."""
    games, rows = [statistics.get_for_game(game) for game in ("words", "dice")], []
    for kind, color_role in (
        ("friends", ColorRole.SKY),
        ("bots", ColorRole.CHALK),
        ("levels", ColorRole.FAINT),
    ):
        for key, rivalry in getattr(statistics, kind).items():
            name = rivalry.name + " bots" * (kind == "levels")
            scores = (_build_score_cell(getattr(game, kind).get(key)) for game in games)
            rows.append(
                (ListCell(name, color_role), ListCell(str(rivalry.games), ColorRole.FAINT), *scores)
            )
    return rows


def _build_score_cell(rivalry: Rivalry | None) -> ListCell:
    """Return a "wins-losses" cell for `rivalry`, or an empty cell if it is None."""
    if rivalry is None:
        return ListCell("")
    color_role = ColorRole.LIME if rivalry.wins > rivalry.losses else ColorRole.CHALK
    return ListCell(f"{rivalry.wins}-{rivalry.losses}", color_role)


class LeaderboardScreen(BaseLibraryScreen):
    DEFAULT_CSS = """
    LeaderboardScreen MultiColumnList { margin: 0 1; }
    LeaderboardScreen.narrow MultiColumnList { margin: 0; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._podium, self._list, self._caption = (
            Podium(),
            MultiColumnList(_LEADERBOARD_COLUMNS),
            Caption(),
        )
        self._standings: list[LeaderboardEntry] = []
        self._ranks: list[int] = []
        self._own_index: int | None = None

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._podium, self._list, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Leaderboard", format_count(len(self._standings), "player"))

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
        yield from self._list.get_navigation_bindings("scroll")
        yield KeyBinding("f2", self.stinker_app.show_statistics, "my record")

    @override
    def update_widgets(self) -> None:
        self._podium.styles.height = _choose_height(self.screen_size, short=5, default=8, tall=12)
        entries = tuple(
            PodiumEntry(
                standing.name,
                rank,
                format_count(standing.wins, "win"),
                color_role,
                get_portrait_art_sizes(None, color_role),
            )
            for rank, standing, color_role in zip(
                self._ranks[:3], self._standings, SEAT_COLORS, strict=False
            )
        )
        self._podium.set_content(PodiumModel(entries) if entries else None)
        self._list.set_rows(
            len(self._standings), self._build_row, "Nobody yet." * self.is_index_current
        )
        if self._own_index is not None:
            text = (
                f"You are number {self._ranks[self._own_index]}. "
                "Only full games with no hints count."
            )
        else:
            text = "To be listed, finish standard dice or 10 rounds of Stinker with no hints."
        self._caption.set_content(self.progress_message or StatusMessage(text))

    @override
    async def fetch_data(self) -> None:
        """Load the standings and their ranks, with ties sharing one, and find the user's row."""
        results = self.stinker_app.services.results
        self._standings = await asyncio.to_thread(results.get_leaderboard) if results else []
        rank_by_result: dict[tuple[int, int], int] = {}
        self._ranks = [
            rank_by_result.setdefault((standing.wins, standing.games), rank)
            for rank, standing in enumerate(self._standings, start=1)
        ]
        user_ids, user_id = (
            [entry.user_id for entry in self._standings],
            self.stinker_app.services.user_id,
        )
        own_index = user_ids.index(user_id) if user_id in user_ids else None
        if own_index is not None and self._own_index is None:
            self._list.selected_index = own_index
        self._own_index = own_index

    def _build_row(self, index: int) -> tuple[ListCell, ...]:
        standing, is_own = self._standings[index], index == self._own_index
        return (
            ListCell(str(self._ranks[index]), ColorRole.GOLD),
            ListCell(
                standing.name + " (you)" * is_own, ColorRole.SKY if is_own else ColorRole.CHALK
            ),
            ListCell(str(standing.wins), ColorRole.GOLD),
            ListCell(str(standing.games)),
            ListCell(f"{standing.rate:.0%}"),
            _build_wins_cell(standing.by_game["words"]),
            _build_wins_cell(standing.by_game["dice"]),
        )


def _build_wins_cell(win_count: WinCount) -> ListCell:
    """Return a cell such as "3 of 5", or an empty cell if no game was played."""
    return ListCell(
        f"{win_count.wins} of {win_count.games}" if win_count.games else "", ColorRole.FAINT
    )


def _choose_height(screen_size: ScreenSize, short: int, default: int, tall: int) -> int:
    """Return `short`, `default` or `tall`, according to `screen_size`."""
    return (
        short
        if screen_size.is_short
        else tall
        if screen_size.height >= 36 and not screen_size.is_narrow
        else default
    )
