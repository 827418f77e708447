"""The host's screens: the menu of host commands, and the lists of their targets."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar, override

from textual.widget import Widget

from engine.errors import Illegal
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.text import truncate_text
from tui.app.base.list_view import ListCell, ListColumn, MultiColumnList
from tui.app.base.screen import StinkerScreen
from tui.app.lobby.confirmation import Confirmation
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.rooms.content_moderation import HideableContent
from tui.rooms.host_commands import Handler, HostCommands, MenuRow
from tui.rooms.roster import Occupant, format_occupant_status, list_occupants
from tui.rooms.seats import RoomSeat
from tui.rooms.status_line import TurnNotifier
from tui.terminal.color_roles import ColorRole

_MAX_QUOTE_WIDTH = 30  # cells

type _MenuEntry = tuple[MenuRow, Handler[...]]


class HostListScreen[RowT](StinkerScreen):
    DEFAULT_CSS = "HostListScreen { Caption { height: 3; } &.small Caption { min-height: 3; } }"
    REDRAWS_ON_SERVER_CHANGE = True

    TITLE_TEXT: str
    COLUMNS: ClassVar[Sequence[ListColumn]]
    EMPTY_TEXT = ""

    help_topic = "lobby"

    def __init__(self, host_commands: HostCommands) -> None:
        super().__init__()
        self.host_commands = host_commands
        self.listed_rows: list[RowT] = []
        self._list, self._caption = MultiColumnList(self.COLUMNS), Caption()
        self._confirmation, self._turn_notifier = (
            Confirmation(),
            TurnNotifier(host_commands.room, host_commands.client),
        )
        self._rejection_message = ""

    def get_rows(self) -> Iterable[RowT]:
        """Return the rows to list, from the room's current state."""
        raise NotImplementedError

    def get_row_key(self, row: RowT) -> object:
        """Return a value that identifies `row` across updates of the list."""
        return row

    def build_row_cells(self, row: RowT) -> Sequence[ListCell]:
        raise NotImplementedError

    def describe_row(self, row: RowT) -> str:
        """Return the caption text to show while `row` is selected."""
        raise NotImplementedError

    def get_row_key_bindings(self, row: RowT) -> Iterable[KeyBinding]:
        """Return the key bindings that apply while `row` is selected."""
        raise NotImplementedError

    def create_binding(
        self,
        name: str,
        command: Callable[[], object],
        description: str,
        confirmation_text: str = "",
    ) -> KeyBinding:
        """Return a binding of key `name` that runs `command`, and shows any `Illegal` as the
        caption.

        If `confirmation_text` is given, the key must be pressed twice.
        """
        action = partial(self._run_server_command, command)
        return (
            self._confirmation.create_binding(name, action, description, confirmation_text)
            if confirmation_text
            else KeyBinding(name, action, description)
        )

    def close_host_screens(self) -> None:
        """Close every screen above the room or game screen."""
        while len(self.app.screen_stack) > 2:
            self.stinker_app.close_current_screen()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._list, self._caption]

    @override
    def get_title(self) -> Title:
        room = self.host_commands.room
        state = (
            "Paused"
            if self.host_commands.is_paused
            else "Playing"
            if room.game
            else "Between games"
        )
        return Title(self.TITLE_TEXT, state + ", locked" * room.state.is_locked)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self.listed_rows:
            yield from self.get_row_key_bindings(self.listed_rows[self._list.selected_index])
        else:
            yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
        yield from self._list.get_navigation_bindings("move")

    @override
    def get_accessible_text(self) -> Iterable[str]:
        if self.listed_rows:
            yield " ".join(
                cell.text
                for cell in self.build_row_cells(self.listed_rows[self._list.selected_index])
            )

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._rejection_message = ""
        self._confirmation.cancel_on_other_key(key_name, character)
        return super().handle_key_press(key_name, character)

    @override
    def update_widgets(self) -> None:
        selected_keys = [
            self.get_row_key(row) for row in self.listed_rows[self._list.selected_index :][:1]
        ]
        self.listed_rows = list(self.get_rows()) if self.host_commands.is_host else []
        # Keep the same row selected when the list changes.
        row_keys = [self.get_row_key(row) for row in self.listed_rows]
        if selected_keys and selected_keys[0] in row_keys:
            self._list.selected_index = row_keys.index(selected_keys[0])
        else:
            self._confirmation.cancel_pending()
        empty_text = (
            self.EMPTY_TEXT if self.host_commands.is_host else "You are no longer the host."
        )
        self._list.set_rows(
            len(row_keys), lambda index: self.build_row_cells(self.listed_rows[index]), empty_text
        )
        self._caption.set_content(self._confirmation.prompt or self._build_caption())

    @override
    def on_mount(self) -> None:
        self._turn_notifier.subscribe_to_game()

    @override
    def on_unmount(self) -> None:
        self._turn_notifier.unsubscribe_from_game()

    def on_virtual_list_view_changed(self) -> None:
        self._confirmation.cancel_pending()
        self.redraw_screen()

    def _build_caption(self) -> StatusMessage:
        if self._rejection_message:
            return StatusMessage(self._rejection_message, Severity.WARNING)
        description = (
            self.describe_row(self.listed_rows[self._list.selected_index])
            if self.listed_rows
            else ""
        )
        return StatusMessage(self._turn_notifier.caption_prefix + description)

    def _run_server_command(self, command: Callable[[], object]) -> None:
        """Call `command`. If it raises `Illegal`, store the message for the caption."""
        try:
            command()
        except Illegal as error:
            self._rejection_message = str(error)


class HostCommandsScreen(HostListScreen[_MenuEntry]):
    TITLE_TEXT = "Host"
    COLUMNS = (ListColumn("", 1), ListColumn("Controls", 24, stretch=1))

    @override
    def get_rows(self) -> Iterable[_MenuEntry]:
        return self.host_commands.list_controls(MenuRow)

    @override
    def get_row_key(self, row: _MenuEntry) -> object:
        return row[0].key

    @override
    def build_row_cells(self, row: _MenuEntry) -> tuple[ListCell, ...]:
        return ListCell("" if self.is_touch else row[0].key, ColorRole.GOLD), ListCell(row[0].label)

    @override
    def describe_row(self, row: _MenuEntry) -> str:
        return row[0].description

    @override
    def get_row_key_bindings(self, row: _MenuEntry) -> Iterable[KeyBinding]:
        yield self._bind_row("enter", row[0].label.lower(), *row)
        for control, handler in self.listed_rows:
            yield self._bind_row(control.key, "", control, handler)

    def _bind_row(
        self, key: str, label: str, control: MenuRow, handler: Handler[...]
    ) -> KeyBinding:
        action = partial(self._run_row, control, handler)
        return self.create_binding(key, action, label, control.confirmation_text)

    def _run_row(self, control: MenuRow, handler: Handler[...]) -> None:
        """Run `handler`, or open the screen that asks for its arguments."""
        room, client = self.host_commands.room, self.host_commands.client
        if handler is HostCommands.change_game:
            room.cancel_rematch(client)
            self.stinker_app.show_game_setup(
                room.setup.game.id, is_hosting=True, current_setup=room.setup
            )
        elif screen_class := _ARGUMENT_SCREENS.get(handler):
            self.app.push_screen(screen_class(self.host_commands))
        else:
            handler(self.host_commands)
            if control.returns_to_game:
                self.close_host_screens()


class HideContentScreen(HostListScreen[HideableContent]):
    TITLE_TEXT = "Hide"
    COLUMNS = (
        ListColumn("", 8, narrow_width=0),
        ListColumn("By", 16, narrow_width=8),
        ListColumn("What was said", 30, stretch=1, narrow_width=20),
    )
    EMPTY_TEXT = "No answer has been read out, and nobody has chatted."

    @override
    def get_rows(self) -> Iterable[HideableContent]:
        return self.host_commands.hideable_content

    @override
    def get_row_key(self, row: HideableContent) -> object:
        return row.source

    @override
    def build_row_cells(self, row: HideableContent) -> tuple[ListCell, ...]:
        return (
            ListCell(row.location_label, ColorRole.FAINT),
            ListCell(row.author_name or "?", ColorRole.FAINT),
            ListCell(row.text),
        )

    @override
    def describe_row(self, row: HideableContent) -> str:
        return format_instruction(
            t"{CONFIRM:Press} to hide {row.kind_label}, here and in the replay."
        )

    @override
    def get_row_key_bindings(self, row: HideableContent) -> Iterable[KeyBinding]:
        confirmation_text = f"hide “{truncate_text(row.text, _MAX_QUOTE_WIDTH)}” for good"
        yield self.create_binding(
            "enter", partial(self._hide_content, row), "hide", confirmation_text
        )

    def _hide_content(self, row: HideableContent) -> None:
        """Hide `row` in the room and the replay, and close this screen."""
        self.host_commands.hide_content(row)
        self.stinker_app.close_current_screen()


def _create_columns(title: str) -> tuple[ListColumn, ...]:
    """Return a name column headed `title`, and a status column."""
    return ListColumn(title, 16, stretch=1), ListColumn("", 12)


class _OccupantListScreen(HostListScreen[Occupant]):
    @override
    def get_row_key(self, row: Occupant) -> object:
        return row.stable_key

    @override
    def build_row_cells(self, row: Occupant) -> tuple[ListCell, ...]:
        status_text = format_occupant_status(
            row, self.host_commands.room, self.host_commands.client
        )
        return ListCell(row.name), ListCell(status_text, ColorRole.FAINT)


class SeatTransferScreen(_OccupantListScreen):
    TITLE_TEXT = "Hand over"
    COLUMNS = _create_columns("Which seat?")
    EMPTY_TEXT = "Nobody is watching. A friend on another device first joins by the table's code."

    @override
    def get_rows(self) -> Iterable[Occupant]:
        """Return the transferable seats' occupants, with disconnected users first."""
        room = self.host_commands.room
        seats = self.host_commands.transferable_seats if room.spectators else []
        rows = (row for row in list_occupants(room) if row.room_seat in seats)
        return sorted(rows, key=lambda row: (bool(room.find_client(row.user_id)), not row.user_id))

    @override
    def describe_row(self, row: Occupant) -> str:
        return format_instruction(t"{CONFIRM:Press} to choose who gets this seat.")

    @override
    def get_row_key_bindings(self, row: Occupant) -> Iterable[KeyBinding]:
        if room_seat := row.room_seat:
            yield KeyBinding("enter", partial(self._open_recipient_screen, room_seat), "this seat")

    def _open_recipient_screen(self, room_seat: RoomSeat) -> None:
        """Open the screen for choosing the spectator who gets `room_seat`."""
        self.app.push_screen(SeatRecipientScreen(self.host_commands, room_seat))


class SeatRecipientScreen(_OccupantListScreen):
    TITLE_TEXT = "Hand over"
    COLUMNS = _create_columns("To whom?")
    EMPTY_TEXT = "Nobody is watching any more."

    def __init__(self, host_commands: HostCommands, room_seat: RoomSeat) -> None:
        super().__init__(host_commands)
        self._room_seat = room_seat

    @override
    def get_rows(self) -> Iterable[Occupant]:
        return (
            row
            for row in list_occupants(self.host_commands.room)
            if row.user_id and not row.room_seat
        )

    @override
    def describe_row(self, row: Occupant) -> str:
        name = self._room_seat.player.name
        other_device = f" “Same person” is for {name} on another device."
        return (
            format_instruction(t"{CONFIRM:Press} to give {row.name} {name}'s seat.")
            + other_device * self._is_human_seat
        )

    @override
    def get_row_key_bindings(self, row: Occupant) -> Iterable[KeyBinding]:
        name = self._room_seat.player.name
        confirmation_text = f"give {name}'s seat to {row.name}"
        yield self.create_binding(
            "enter", partial(self._transfer_seat, row, False), "hand over", confirmation_text
        )
        if self._is_human_seat:
            confirmation_text = f"let {row.name} play on as {name}, with tonight's score"
            yield self.create_binding(
                "s", partial(self._transfer_seat, row, True), "same person", confirmation_text
            )

    @property
    def _is_human_seat(self) -> bool:
        return bool(self._room_seat.user_id)

    def _transfer_seat(self, row: Occupant, is_same_user: bool) -> None:
        """Give the seat to the user in `row`, and close the host screens.

        `is_same_user` means that they are its holder on another device, and keep the score.
        """
        self.host_commands.transfer_seat(self._room_seat, row.user_id or "", is_same_user)
        self.close_host_screens()


class HostTransferScreen(_OccupantListScreen):
    TITLE_TEXT = "Next host"
    COLUMNS = _create_columns("Who?")
    EMPTY_TEXT = "Nobody else is here."

    @override
    def get_rows(self) -> Iterable[Occupant]:
        room, host = self.host_commands.room, self.host_commands.client
        return (
            row for row in list_occupants(room) if room.find_client(row.user_id) not in (None, host)
        )

    @override
    def describe_row(self, row: Occupant) -> str:
        return format_instruction(t"{CONFIRM:Press} to make {row.name} the host.")

    @override
    def get_row_key_bindings(self, row: Occupant) -> Iterable[KeyBinding]:
        yield self.create_binding(
            "enter",
            partial(self._transfer_host_role, row),
            "make host",
            f"make {row.name} the host",
        )

    def _transfer_host_role(self, row: Occupant) -> None:
        """Make the user in `row` the host, and close the host screens."""
        self.host_commands.transfer_host(row.user_id or "")
        self.close_host_screens()


# For each command in the menu that takes arguments, the screen that asks for them.
_ARGUMENT_SCREENS: dict[Handler[...], type[HostListScreen[Any]]] = {
    HostCommands.hide_content: HideContentScreen,
    HostCommands.transfer_seat: SeatTransferScreen,
    HostCommands.transfer_host: HostTransferScreen,
}
