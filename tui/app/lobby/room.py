"""A room's screen: waiting for players before a game, and managing occupants during one."""

import math
from collections.abc import Callable, Iterable
from copy import replace
from functools import partial
from typing import override

from textual.widget import Widget

from engine.dice.animals import Animal
from engine.errors import Illegal
from engine.text import format_count
from tui.app.base.bars import Caption, Title
from tui.app.base.breakpoints import UPRIGHT_MIN_HEIGHT
from tui.app.base.containers import HorizontalContainer
from tui.app.base.containers import VerticalContainer as Stack
from tui.app.base.list_view import ListCell, ListColumn, MultiColumnList
from tui.app.base.screen import StinkerScreen
from tui.app.game.chat import ChatView
from tui.app.kids.animal_picker import AnimalPickerScreen
from tui.app.lobby.confirmation import Confirmation
from tui.app.lobby.host_screens import HostCommandsScreen
from tui.app.lobby.invitation import (
    CodeTiles,
    CodeTilesModel,
    DisplaySetupScreen,
    QrCode,
    QrScreen,
    measure_qr_code,
)
from tui.app.lobby.seat_code import iter_seat_code_bindings
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import TextField
from tui.rooms.card_stores import RoomCardStore
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.client_session import ClientSession
from tui.rooms.host_commands import Control, HostCommands, OccupantKey, RoomKey
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService
from tui.rooms.roster import (
    Occupant,
    format_leaders,
    format_occupant_status,
    format_rules_summary,
    get_picked_animals,
    list_occupants,
)
from tui.rooms.status_line import TurnNotifier, build_waiting_caption
from tui.terminal.color_roles import ColorRole, get_seat_color

_COLUMNS = (
    ListColumn("", 2, is_right_aligned=True),
    ListColumn("At the table", 16, stretch=1, narrow_width=11),
    ListColumn("", 3, is_right_aligned=True),
    ListColumn("", 12, narrow_width=10),
)
_MAX_UNCROWDED_ROWS = 6  # with more occupants, the invitation shrinks unless the screen is tall
_TALL_MIN_HEIGHT = 36
_DEBOUNCE_SECONDS = 1

# Space that a QR code must leave for the rest of the screen.
_MIN_WIDTH_BESIDE_QR = 44  # columns
_SIDE_CHAT_MIN_WIDTH = 72
_BARS_HEIGHT = 4  # rows


class MyAnimalScreen(AnimalPickerScreen):
    """Shows the animals that were taken when it opened.

    If two users pick one, the earlier seat gets it.
    """

    def __init__(self, room: Room, client: ClientSession, seat: int) -> None:
        super().__init__(selected_animal=room.animals[seat], can_edit_names=False)
        self._room, self._taken_animals = room, get_picked_animals(room, excluded_client=client)

    @override
    def on_unmount(self) -> None:
        self._room.notify_clients()

    @override
    def _get_taken_animals(self) -> dict[Animal, str]:
        return self._taken_animals


class _OccupantList(MultiColumnList):
    IS_PLAYER_LIST = True


class RoomScreen(StinkerScreen):
    DEFAULT_CSS = """
    RoomScreen {
        CodeTiles { height: 38%; min-height: 8; }
        Horizontal { height: 1fr; }
        #people { padding: 0 1; }
        QrCode { height: 100%; }
        MultiColumnList, ChatPanel { width: 1fr; height: 100%; }
        ChatBar { max-height: 1; }
        #rules { height: auto; min-height: 0; }
        &.small CodeTiles, &.crowded CodeTiles { height: auto; min-height: 0; }
        &.narrow #people { padding: 0; }
        &.stacked #people { layout: vertical; }
        &.stacked MultiColumnList { height: 3fr; }
        &.stacked ChatPanel { height: 2fr; }
    }
    """
    REDRAWS_ON_SERVER_CHANGE = True

    help_topic = "lobby"

    def __init__(
        self,
        room_service: RoomService,
        room: Room,
        client: ClientSession,
        covers_game: bool = False,
    ) -> None:
        super().__init__()
        self._room_service, self._room, self._client = room_service, room, client
        self._covers_game, self._game = covers_game, room.game or room.finished_game
        self._was_opened_mid_game = covers_game and room.game is not None
        self._channel = RoomChatChannel(room, client)
        self._chat = ChatView(self._channel)
        self._code_tiles, self._list, self._caption = (
            CodeTiles(),
            _OccupantList(_COLUMNS),
            Caption(),
        )
        self._qr_code, self._link = QrCode(), room_service.format_join_url(room.code)
        self._rows: list[Occupant] = []
        self._confirmation = Confirmation()
        self._was_copied = False
        self._start_blocked_until = -math.inf
        self._rules_caption = Caption(id="rules")
        self._host_commands, self._turn_notifier = (
            HostCommands(room, client),
            TurnNotifier(room, client),
        )

    def debounce_start(self) -> None:
        """Ignore "start" briefly, since its key and button also submitted the set-up form."""
        self._start_blocked_until = self._room_service.clock.time() + _DEBOUNCE_SECONDS

    @override
    def compose_body(self) -> Iterable[Widget]:
        occupants_and_chat = HorizontalContainer(self._list, self._chat.panel, id="people")
        stack = Stack(self._code_tiles, self._rules_caption, occupants_and_chat)
        return [HorizontalContainer(stack, self._qr_code), self._caption, self._chat.bar]

    @override
    def get_title(self) -> Title:
        room, setup = self._room, self._room.setup
        listed = "Party" if room.backend.is_party else "Public"
        detail = "Locked" if room.state.is_locked else "Private" if setup.private else listed
        if not self.screen_size.is_narrow:
            detail += " table" + ", family-friendly" * room.is_family_friendly
        return self._chat.with_reminder(Title(setup.game.title, detail), self.screen_size)

    @override
    def get_exit_binding(self) -> KeyBinding:
        if self._chat.editor.is_open:
            return KeyBinding("escape", self._chat.editor.toggle_open, "back")
        if self._covers_game:
            return KeyBinding("escape", self.stinker_app.close_current_screen, "back")
        room, client = self._room, self._client
        if client is room.host or (room.queued_clients and room.is_seated_or_queued(client)):
            return self._confirmation.create_binding(
                "escape", self.stinker_app.close_current_screen, "leave", "leave the table"
            )
        return KeyBinding("escape", self.stinker_app.close_current_screen, "leave")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield from self._chat.editor.get_key_bindings()
        if self._chat.editor.is_open or self._is_outdated:
            return
        # A phone shows buttons for only the first few bindings.
        yield from self._get_primary_key_bindings()
        yield from self._get_room_key_bindings()
        if not self._covers_game:
            yield from self._get_invitation_key_bindings()
        yield from iter_seat_code_bindings(self._client)
        yield from (
            self._get_occupant_key_bindings(self._rows[self._list.selected_index])
            if self._rows
            else ()
        )
        yield from self._list.get_navigation_bindings("pick")
        if self._covers_game:
            yield KeyBinding("l", self.stinker_app.show_home_screen, "leave")
            yield from self._get_invitation_key_bindings()

    @override
    def get_active_text_field(self) -> TextField | None:
        return self._chat.editor.text_field

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield from self._chat.get_accessible_text()
        yield f"The table's code: {self._room.code}"
        yield self._format_room_summary()
        yield f"At the table: {', '.join(row.name for row in self._rows)}"

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._was_copied = False
        self._confirmation.cancel_on_other_key(key_name, character)
        if key_name != "enter":
            self._start_blocked_until = -math.inf
        return super().handle_key_press(key_name, character)

    @override
    def update_widgets(self) -> None:
        selected_row = self._rows[self._list.selected_index] if self._rows else None
        self._rows = list_occupants(self._room)
        # Keep the same occupant selected as users join and leave, or the wrong one might be
        # removed.
        occupant_keys = [row.stable_key for row in self._rows]
        if selected_row and selected_row.stable_key in occupant_keys:
            self._list.selected_index = occupant_keys.index(selected_row.stable_key)
        elif (
            selected_row is None or selected_row.user_id
        ) and self._client.user.id in occupant_keys:
            self._list.selected_index = occupant_keys.index(self._client.user.id)
            self._confirmation.cancel_pending()
        self._list.set_rows(len(self._rows), lambda index: self._build_row_cells(self._rows[index]))
        width = self.screen_size.width - self._update_qr_code()
        self._update_invitation()
        self._rules_caption.set_content(StatusMessage(self._format_room_summary()))
        self._caption.set_content(self._confirmation.prompt or self._build_caption())
        is_stacked = self.screen_size.is_narrow or width < _SIDE_CHAT_MIN_WIDTH
        self.set_class(is_stacked, "stacked")
        has_space_for_chat = not is_stacked or (
            self.screen_size.height >= UPRIGHT_MIN_HEIGHT and len(self._rows) <= _MAX_UNCROWDED_ROWS
        )
        self._chat.update_widgets(is_panel_pinned=has_space_for_chat)
        self._list.display = has_space_for_chat or not self._chat.editor.is_open

    @override
    def on_mount(self) -> None:
        self._turn_notifier.subscribe_to_game()

    @override
    def on_unmount(self) -> None:
        self._turn_notifier.unsubscribe_from_game()

    def on_virtual_list_view_changed(self) -> None:
        self._confirmation.cancel_pending()
        self.redraw_screen()

    @property
    def _is_outdated(self) -> bool:
        """Whether this screen is about to be replaced: the client left, or another game started."""
        return self._client not in self._room.clients or self._room.game not in (None, self._game)

    def _update_qr_code(self) -> int:
        """Show the join link's QR code if it fits, else hide it.

        Return the columns that it uses.
        """
        width, height = self.screen_size
        size = (
            measure_qr_code(self._link, self.stinker_app.output_filter.ascii_only)
            if self._link
            else None
        )
        if (
            not size
            or size.width + _MIN_WIDTH_BESIDE_QR > width
            or size.height + _BARS_HEIGHT > height
        ):
            self._qr_code.set_content(None)
            return 0
        self._qr_code.styles.width = size.width + 2
        self._qr_code.set_content(self._link)
        return size.width + 2

    def _update_invitation(self) -> None:
        """Show the room code with its join link and command, in compact form if the room is
        crowded.
        """
        code, screen_size = self._room.code, self.screen_size
        instructions = f"Friends join by {'link,' if self._link else 'this'} code or command."
        if screen_size.is_short:
            instructions = ""
        elif not (self._link or screen_size.is_narrow):
            instructions += " NAME@ before the host picks a name."
        join_methods = tuple(
            filter(None, (self._link, self._room_service.format_join_command(code)))
        )
        is_crowded = (
            len(self._rows)
            > (_MAX_UNCROWDED_ROWS // 2 if screen_size.is_short else _MAX_UNCROWDED_ROWS)
            and screen_size.height < _TALL_MIN_HEIGHT
        )
        self.set_class(is_crowded, "crowded")
        join_methods = join_methods[:1] if is_crowded else join_methods
        self._code_tiles.set_content(
            CodeTilesModel(instructions, code, join_methods, "c", is_compact=is_crowded)
        )

    def _format_room_summary(self) -> str:
        """Return one line with the house rules, the room's card count, any card shortage and the
        leaders.
        """
        setup = self._room.setup
        is_tight = (
            self.screen_size.is_short
            and len(format_rules_summary(setup)) > self.screen_size.width - 3
        )
        rules = format_rules_summary(setup, is_brief=is_tight).capitalize()
        card_count = len(self._room.cards)
        cards = f" {format_count(card_count, 'card')} written here." * bool(card_count)
        shortage = "" if self._room.game else self._room.cards.shortage_warning
        return " ".join(filter(None, (f"{rules}.{cards}", shortage, format_leaders(self._room))))

    def _open_card_editor(self) -> None:
        """Open the card editor on this room's cards."""
        from tui.app.cards.screen import CardsScreen

        self.app.push_screen(CardsScreen(RoomCardStore(self._room, self._client)))

    def _get_primary_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield the bindings to return to the game, start one, ask for a rematch, or take a
        seat.
        """
        room, client = self._room, self._client
        is_seated = room.find_seat(client) is not None
        may_start = self._host_commands.may_run(HostCommands.start_game)
        # Even if the game has just ended, Enter must not start another.
        if self._was_opened_mid_game:
            yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
        elif may_start:
            yield KeyBinding("enter", self._start_game, "start")
        elif not is_seated and room.has_free_seat:
            yield KeyBinding("enter s", partial(room.request_seat, client), "sit down")
            return
        if room.latest_game and not (room.game or room.is_closing):
            can_start = may_start and not self._was_opened_mid_game
            yield from (
                key
                for key in self._channel.iter_rematch_bindings()
                if key.name == "n" or not can_start
            )
        if client in room.queued_clients:
            yield KeyBinding("s", partial(room.release_seat, client), "only watch")
        elif not is_seated:
            description = "sit down" if room.has_free_seat else "play next"
            yield KeyBinding("s", partial(room.request_seat, client), description)

    def _start_game(self) -> None:
        """Start, unless debounced. A host who is alone at a new table must confirm."""
        room, start = self._room, self._host_commands.start_game
        if self._room_service.clock.time() < self._start_blocked_until:
            return
        if len(room.seats) == len(room.clients) == 1 and not (
            room.latest_game or room.state.auto_start_count
        ):
            self._confirmation.create_binding(
                "enter", start, "start", "start with nobody else"
            ).action()
        else:
            start()

    def _get_room_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield the permitted bindings among: pick an animal, the host's keys, write cards."""
        room, client, host_commands = self._room, self._client, self._host_commands
        if room.animals and (seat := room.find_seat(client)) is not None:
            create_picker_screen = partial(MyAnimalScreen, room, client, seat)
            yield KeyBinding("a", lambda: self.app.push_screen(create_picker_screen()), "my animal")
        host_keys = [
            self._bind_host_control(control, partial(handler, host_commands))
            for control, handler in host_commands.list_controls(RoomKey)
        ]
        if host_commands.is_host:
            menu_key = KeyBinding(
                "h", lambda: self.app.push_screen(HostCommandsScreen(host_commands)), "host"
            )
            yield from [*host_keys, menu_key] if room.game else [menu_key, *host_keys]
        if room.cards.may_add_cards(client):
            yield KeyBinding("w", self._open_card_editor, "write cards")

    def _get_invitation_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield the bindings to show the QR code, copy the invitation and set up a shared
        display.
        """
        if self._link and not self._qr_code.display:
            yield KeyBinding("q", lambda: self.app.push_screen(QrScreen(self._link)), "QR code")
        yield KeyBinding("c", self._copy_invitation, "copy")
        create_display_screen = partial(
            DisplaySetupScreen, self._room_service, self._room, self._client
        )
        yield KeyBinding("v", lambda: self.app.push_screen(create_display_screen()), "TV")

    def _get_occupant_key_bindings(self, row: Occupant) -> Iterable[KeyBinding]:
        """Yield the bindings that act on `row`: give up a seat, mute, and the host's commands."""
        room, client, host_commands = self._room, self._client, self._host_commands
        if row.user_id == client.user.id:
            give_up = partial(room.release_seat, client)
            if row.room_seat and room.game:
                yield self._confirmation.create_binding(
                    "g", give_up, "give up", "give up your seat for good"
                )
            elif row.room_seat:
                yield KeyBinding("g", give_up, "only watch")
        elif row.user_id:
            is_muted = row.user_id in client.muted_user_ids
            toggle = partial(
                client.muted_user_ids.discard if is_muted else client.muted_user_ids.add,
                row.user_id,
            )
            yield KeyBinding("m", toggle, "unmute" if is_muted else "mute")
        for control, handler in host_commands.list_controls(OccupantKey):
            if host_commands.may_run(handler, *(arguments := control.get_arguments(row))):
                command = partial(handler, host_commands, *arguments)
                binding = self._bind_host_control(control, command, row.name)
                yield replace(binding, key_display=control.key_display)

    def _bind_host_control(
        self, control: Control, command: Callable[[], object], occupant_name: str = ""
    ) -> KeyBinding:
        """Bind `control` to `command`, and show any `Illegal` from it as a warning."""

        def run_command() -> None:
            try:
                command()
            except Illegal as error:
                self.stinker_app.show_warning(str(error))
            else:
                if control.returns_to_game:
                    self.stinker_app.close_current_screen()

        if confirmation_text := control.confirmation_text.format(name=occupant_name):
            return self._confirmation.create_binding(
                control.key, run_command, control.label, confirmation_text
            )
        return KeyBinding(control.key, run_command, control.label)

    def _build_row_cells(self, row: Occupant) -> tuple[ListCell, ...]:
        """Return the seat number, name, win count and status cells for `row`."""
        color_role = ColorRole.FAINT if row.seat is None else get_seat_color(row.seat)
        number = "" if row.seat is None else str(row.seat + 1)
        score = self._room.state.scores.get(row.user_id or "")
        return (
            ListCell(number, color_role),
            ListCell(self._format_occupant_name(row), color_role),
            ListCell(f"★{score.won}" if score and score.won else "", ColorRole.GOLD),
            ListCell(format_occupant_status(row, self._room, self._client), ColorRole.FAINT),
        )

    def _format_occupant_name(self, row: Occupant) -> str:
        """Return `row`'s name, with their animal if they are a seated human in a children's
        room.
        """
        if row.seat is None or not row.user_id or not (animals := self._room.animals):
            return row.name
        animal = animals[row.seat]
        # The animal goes first where the line may be truncated: a name is recognizable from its
        # start.
        return (
            f"{animal.title()} {row.name}"
            if self.screen_size.is_narrow
            else f"{row.name} the {animal}"
        )

    def _build_caption(self) -> StatusMessage:
        if self._was_copied and self.stinker_app.browser_page:
            return StatusMessage("Copied, if your browser allows it. If not, share this page.")
        if self._was_copied:
            return StatusMessage(
                "Copied, if your terminal allows it. If not, hold Shift and select it."
            )
        if self._room.game:
            return StatusMessage(
                t"{self._turn_notifier.caption_prefix}{CONFIRM:Press} to go back to the game.",
                Severity.IMPORTANT,
            )
        if self._was_opened_mid_game:
            return StatusMessage(
                t"The game is over. {CONFIRM:Press} to see how it ended.", Severity.IMPORTANT
            )
        return build_waiting_caption(self._room, self._client)

    def _copy_invitation(self) -> None:
        """Copy the join link, or the join command if there is no link, to the clipboard."""
        self.app.copy_to_clipboard(
            self._link or self._room_service.format_join_command(self._room.code)
        )
        self._was_copied = True
