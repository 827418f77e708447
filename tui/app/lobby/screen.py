"""The lobby, a server's first screen: start a game, or join a listed room."""

from collections.abc import Iterable, Sequence
from copy import replace
from functools import partial
from typing import override

from textual.widget import Widget

from engine.dice.game import DICE
from engine.errors import Illegal
from engine.profanity import mask_profanity
from engine.text import format_count
from tui.app.base.bars import Title
from tui.app.base.list_view import ListCell, ListColumn, MultiColumnList, VisibleRows
from tui.app.kids.setup import KidsSetupScreen
from tui.app.library.statistics import LeaderboardScreen
from tui.app.lobby.confirmation import Confirmation
from tui.app.lobby.invitation import JoinCodeScreen
from tui.app.lobby.seat_code import iter_seat_code_bindings
from tui.app.menu.base import BaseMenuScreen, MenuItem, MenuModel
from tui.controllers.instructions import CONFIRM, Instruction, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.rooms.card_stores import UserCardStore
from tui.rooms.client_session import ClientSession
from tui.rooms.lobby import ListedTable, TableStatus
from tui.rooms.room import describe_visibility
from tui.rooms.room_service import RoomService
from tui.terminal.color_roles import ColorRole

_COLUMNS = (
    ListColumn("Tables", 18, narrow_width=7),
    ListColumn("Players", 30, stretch=1, narrow_width=14),
    ListColumn("", 16, narrow_width=10),
)

_YOURS, _OPEN = TableStatus.YOURS, TableStatus.OPEN
_ENTER_DESCRIPTIONS = dict.fromkeys(TableStatus, "watch") | {_YOURS: "go back", _OPEN: "sit down"}
_SHORT_LABELS = {DICE.title: "Dice", _YOURS.value: "your seat"}
_STATUS_COLORS = {_YOURS: ColorRole.GOLD, _OPEN: ColorRole.LIME}


class _TableList(MultiColumnList):
    has_cursor = False  # when False, the cursor is in the menu

    @override
    def set_content(self, content: VisibleRows[Sequence[ListCell]] | None) -> None:
        super().set_content(
            content if self.has_cursor or not content else replace(content, selected_index=-1)
        )

    @override
    def on_virtual_list_row_selected(self, _: MultiColumnList.RowSelected) -> None:
        self.has_cursor = True


class LobbyScreen(BaseMenuScreen):
    DEFAULT_CSS = """
    LobbyScreen {
        Menu { height: 64%; min-height: 12; }
        &.short Menu { height: 50%; min-height: 8; }
        &.narrow.short Menu { min-height: 9; }
        Caption { height: 2; }
        &.narrow Caption { min-height: 3; }
        &.narrow.short Caption { min-height: 2; }
    }
    """
    REDRAWS_ON_SERVER_CHANGE = True

    help_topic = "lobby"

    def __init__(self, room_service: RoomService, client: ClientSession) -> None:
        super().__init__()
        self._room_service, self._client = room_service, client
        self._list = _TableList(_COLUMNS)
        self._tables: list[ListedTable] = []
        self._confirmation = Confirmation()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self.menu, self._list, self.caption]

    @override
    def get_title(self) -> Title:
        user, client_count = self._client.user, len(self._room_service.users.clients)
        user_label = mask_profanity(user.name)
        if user.guest_code:
            shows_seat_code = self._client.shows_seat_code
            user_label += f", seat code {user.guest_code}" if shows_seat_code else ", a guest"
        if self.screen_size.is_narrow:
            return Title("Lobby", user_label.replace("seat code", "seat"))
        return Title(
            "Stinker lobby",
            f"You are {user_label}",
            f"{format_count(client_count, 'person', 'people')} here",
        )

    @override
    def get_button_items(self) -> Iterable[MenuItem]:
        app = self.stinker_app
        for key, game, title in (("3", "words", "Host Stinker"), ("4", "dice", "Host dice")):
            description = "Open a table, and get a command to send to your friends."
            yield MenuItem(
                key, title, description, partial(app.show_game_setup, game, is_hosting=True)
            )
        yield MenuItem(
            "c",
            "Enter a code",
            "Join a private table, or get a seat back.",
            self._open_join_code_screen,
        )
        yield self.create_daily_item()
        yield MenuItem("p", "Practice", "Puzzles and drills that make you better.", app.show_drills)
        description = "The dice game for children who cannot read yet."
        yield MenuItem(
            "k", "For kids", description, lambda: self.app.push_screen(KidsSetupScreen())
        )
        yield MenuItem(
            "w", "Cards", "Write cards of your own, to bring to a table.", self._open_card_editor
        )
        yield MenuItem("r", "Replays", "Finished games, and your joke book.", app.show_library)
        yield MenuItem(
            "y", "Your record", "Your progress, and your best answers.", app.show_statistics
        )
        yield MenuItem("l", "Leaderboard", "Who wins most on this server.", self._open_leaderboard)
        yield MenuItem("s", "Settings", "Name, theme, pace, motion and coach.", app.show_settings)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if table := self._selected_table:
            yield KeyBinding(
                "enter space",
                partial(self._join_table, table, True),
                _ENTER_DESCRIPTIONS[table.status],
            )
            yield KeyBinding(
                "w", partial(self._join_table, table, False), "watch" * (table.status == _OPEN)
            )
            if table.status == _YOURS:
                yield self._confirmation.create_binding(
                    "x", partial(self._release_seat, table), "give up", "give up that seat for good"
                )
            if self._list.selected_index == 0:
                yield KeyBinding("up", self._focus_menu, "move" * (len(self._tables) == 1), "↑")
            yield from self._list.get_navigation_bindings("move")
            yield from self.get_shortcut_bindings()
        else:
            yield from super().get_key_bindings()
        if self._tables:
            yield KeyBinding(
                "t", self._toggle_list_focus, "" if self._list.has_cursor else "tables"
            )
        if self._client.user.has_played:
            yield from iter_seat_code_bindings(self._client, "i")
        yield KeyBinding("q", lambda: self.app.call_later(self.app.action_quit), "quit")

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._confirmation.cancel_on_other_key(key_name, character)
        return super().handle_key_press(key_name, character)

    @override
    def move_selection_down(self) -> None:
        previous_index = self.selected_index
        super().move_selection_down()
        self._list.has_cursor = self.selected_index == previous_index and bool(self._tables)

    @override
    def update_widgets(self) -> None:
        selected_table, self._tables = (
            self._selected_table,
            self._room_service.list_lobby_tables(self._client),
        )
        self._list.has_cursor = self._list.has_cursor and bool(self._tables)
        # Keep the same table selected as others open and close.
        codes = [table.code for table in self._tables]
        if selected_table and selected_table.code in codes:
            self._list.selected_index = codes.index(selected_table.code)
        else:
            self._confirmation.cancel_pending()
        self._list.set_rows(
            len(codes),
            lambda row: _build_row_cells(self._tables[row], self.screen_size.is_narrow),
            "No table is open yet. Host one!",
        )
        items = self.get_menu_items()
        self.menu.set_content(
            MenuModel(
                items, None if self._list.has_cursor else self.selected_index, shows_logo=False
            )
        )
        self.caption.set_content(
            self._confirmation.prompt
            or StatusMessage(self._build_caption_text(items[self.selected_index]))
        )

    def on_virtual_list_view_changed(self) -> None:
        self._confirmation.cancel_pending()
        self.redraw_screen()

    @property
    def _selected_table(self) -> ListedTable | None:
        """The selected table, or None while the cursor is in the menu."""
        return (
            self._tables[self._list.selected_index]
            if self._list.has_cursor and self._tables
            else None
        )

    def _build_caption_text(self, item: MenuItem) -> str:
        """Return the caption for the selected table, or for the menu `item` if no table is
        selected.
        """
        if table := self._selected_table:
            if table.status == TableStatus.LOCKED:
                return "Its host has locked this table."
            rules = f"{table.rules.capitalize()}. " if table.rules else ""
            if rules and self.screen_size.is_narrow and self.screen_size.is_short:
                return rules
            is_private = table.has_private_games
            visibility = "" if is_private is None else describe_visibility(is_private)
            return format_instruction(
                t"{rules}{CONFIRM:Press} to {_ENTER_DESCRIPTIONS[table.status]}. {visibility}"
            ).strip()
        if item.key not in "12":
            return self.describe_item(item)
        first_status = self._tables[0].status if self._tables else None
        if first_status in (_YOURS, _OPEN):
            prompt = "Your seat is waiting" if first_status == _YOURS else "A table has seats free"
            return format_instruction(
                t"{prompt}: {Instruction('press T, then Enter', 'tap it in the list')}. "
                t"Or {CONFIRM:press} to play bots."
            )
        visibility = describe_visibility(self._room_service.is_party)
        return format_instruction(t"{CONFIRM:Press} to play against bots. {visibility}")

    def _join_table(self, table: ListedTable, to_play: bool) -> None:
        """Join `table`, as a player if `to_play` and it has a seat, else as a spectator.

        Warn if refused.
        """
        try:
            self._room_service.join_listed_table(
                self._client, table.code, to_play and table.has_available_seat
            )
        except Illegal as error:
            self.stinker_app.show_warning(str(error))

    def _release_seat(self, table: ListedTable) -> None:
        """Permanently give up the user's seat at `table`, or show a warning if that is refused."""
        try:
            self._room_service.release_seat(self._client, table.code)
        except Illegal as error:
            self.stinker_app.show_warning(str(error))

    def _toggle_list_focus(self) -> None:
        """Move the cursor between the menu and the table list."""
        self._list.has_cursor = not self._list.has_cursor

    def _focus_menu(self) -> None:
        self._list.has_cursor = False

    def _open_join_code_screen(self) -> None:
        self.app.push_screen(JoinCodeScreen(self._room_service, self._client))

    def _open_card_editor(self) -> None:
        """Open the card editor on the user's own cards."""
        from tui.app.cards.screen import CardsScreen

        self.app.push_screen(CardsScreen(UserCardStore(self._room_service, self._client)))

    def _open_leaderboard(self) -> None:
        self.app.push_screen(LeaderboardScreen())


def _build_row_cells(table: ListedTable, is_narrow: bool) -> tuple[ListCell, ...]:
    """Return the title, players and status cells for `table`, abbreviated if `is_narrow`."""
    title, status = (
        _SHORT_LABELS.get(text, text) if is_narrow else text
        for text in (table.title, table.status.value)
    )
    return (
        ListCell(title),
        ListCell(table.players),
        ListCell(status, _STATUS_COLORS.get(table.status, ColorRole.FAINT)),
    )
