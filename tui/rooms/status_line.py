"""The status lines and captions that tell a client what the table is waiting for."""

from typing import Any

from engine.subscription import Subscription
from engine.text import format_count, join_names
from engine.words.view import WordsView
from tui.controllers.instructions import (
    CANCEL_REMATCH,
    CONFIRM,
    KIDS_CONFIRM,
    OPEN_HOST_MENU,
    OPEN_TABLE_MENU,
    PLAY_ON,
    PRESS_ANY_KEY,
    REMATCH_PROMPT,
    Instruction,
    format_instruction,
)
from tui.controllers.status_message import Severity, StatusMessage
from tui.rooms.base_room import RoomGame
from tui.rooms.client_session import ClientSession
from tui.rooms.host_commands import HostCommands
from tui.rooms.presence import Countdown
from tui.rooms.room import NO_NEW_GAME_MESSAGE, Room
from tui.rooms.roster import format_leaders


def format_status_line(client: ClientSession, room: Room) -> str:
    """Return the status line for `client` in `room`, or "" if there is nothing to report."""
    if room.game:
        return _format_in_game_status(room.game, room, client)
    if room.is_closing:
        return NO_NEW_GAME_MESSAGE
    if room.host and room.is_host_choosing_game:
        return f"{room.get_display_name(room.host)} is choosing the next game."
    if not room.rematch.ready_user_ids:
        return ""
    countdown_text = f"A rematch starts in {room.rematch.seconds_left}"
    if room.find_seat(client) is not None and client.user.id not in room.rematch.ready_user_ids:
        return format_instruction(
            t"{countdown_text}. Ready? {CONFIRM:Press}. {CANCEL_REMATCH} cancels."
        )
    return f"{countdown_text}, or once all are ready." + format_instruction(
        t" {CANCEL_REMATCH} cancels."
    ) * room.may_cancel_rematch(client)


def format_game_over_status(client: ClientSession, room: Room) -> str:
    """Return the status line shown after a game with several humans, until one of them requests a
    rematch.
    """
    if room.find_seat(client) is not None:
        has_multiple_games = any(score.played > 1 for score in room.state.scores.values())
        leaders_text = format_leaders(room) if has_multiple_games else ""
        rematch_prompt = (
            format_instruction(t"{KIDS_CONFIRM:Press} to play again.")
            if room.animals
            else REMATCH_PROMPT
        )
        return format_instruction(t"{leaders_text} {rematch_prompt}").strip()
    if client in (queued_clients := room.queued_clients):
        return f"The next game is full. You are number {queued_clients.index(client) + 1} in line."
    return ""


def _format_in_game_status(game: RoomGame, room: Room, client: ClientSession) -> str:
    """Return the status line for `client` about a pause, substitute bot, hurry, countdown or
    stopped clock, or "".
    """
    seat, table = room.find_seat(client), game.table
    if table.state.is_paused:
        return (
            format_instruction(t"Paused. To play on: {OPEN_TABLE_MENU}, then {PLAY_ON}.")
            if client is room.host
            else "Paused by the host."
        )
    if seat in table.state.substituted_seats:
        return format_instruction(t"A bot is minding your seat. {PRESS_ANY_KEY} to take it back.")
    if table.is_hurrying:
        return "Hurry up! The host is moving the game on."
    if countdown := game.presence.get_countdown(seat):
        if countdown.seat == seat:
            return format_instruction(
                t"Still there? {PRESS_ANY_KEY}, or a bot takes over in {countdown.seconds}."
            )
        if countdown.is_absent or _is_publicly_awaited(game, countdown.seat):
            return _format_countdown(countdown, game, room)
    if not table.is_running and seat not in table.human_seats:
        absent_names = join_names(
            [table.state.name(human_seat) for human_seat in table.human_seats]
        )
        return f"The clock is stopped, waiting for {absent_names or 'the players'}."
    return ""


def _is_publicly_awaited(game: RoomGame, seat: int) -> bool:
    """Return whether spectators may know that the table is waiting for `seat`.

    With hidden authors, it is secret who is still spelling and whose answer is read next.
    """
    view = game.table.game.build_view(game.table.state, None)
    return not isinstance(view, WordsView) or seat in view.awaited_seats


def _format_countdown(countdown: Countdown, game: RoomGame, room: Room) -> str:
    """Return the message that tells other players when a bot takes over an absent or idle player's
    seat.
    """
    name, other_absent_count = game.table.state.name(countdown.seat), countdown.other_absent_count
    if other_absent_count:
        return (
            f"{name} and {other_absent_count} more are not here. "
            f"Bots take over in {countdown.seconds}."
        )
    reason = "is not here" if countdown.is_absent else "has gone quiet"
    if any(
        room.find_seat(client) == countdown.seat and not client.can_see_table
        for client in room.clients
    ):
        reason = "cannot see the table"
    return f"{name} {reason}. A bot takes over in {countdown.seconds}."


def build_waiting_caption(room: Room, client: ClientSession) -> StatusMessage:
    """Return the caption that tells `client` what `room` is waiting for, and which key to press."""
    is_seated = room.find_seat(client) is not None
    may_start = HostCommands(room, client).may_run(HostCommands.start_game)
    if room.is_closing:
        return StatusMessage(
            Instruction("Press Tab to chat, or Esc to leave.", "You can chat, or leave.")
        )
    if not is_seated and room.has_free_seat and not may_start:
        return StatusMessage(
            t"You are watching. {CONFIRM:Press} to take a seat.", Severity.IMPORTANT
        )
    if client in room.queued_clients:
        queue_position = room.queued_clients.index(client) + 1
        return StatusMessage(f"Every seat is taken. You are number {queue_position} in line.")
    if room.state.auto_start_count:
        missing_text = format_count(
            room.state.auto_start_count - len(room.seats.user_ids), "more person", "more people"
        )
        return StatusMessage(
            f"Waiting for {missing_text}."
            + format_instruction(t" {CONFIRM} starts it now.") * may_start,
            Severity.IMPORTANT,
        )
    if may_start or room.host is None:
        missing_bot_count = max(0, room.setup.game.player_counts[0] - len(room.seats))
        bots = f", with {format_count(missing_bot_count, 'bot')} added" if missing_bot_count else ""
        if room.latest_game:
            return StatusMessage(
                t"{CONFIRM:Press} to start{bots}. {OPEN_HOST_MENU:Press} for another game.",
                Severity.IMPORTANT,
            )
        return StatusMessage(
            t"When everyone is here, {CONFIRM:press} to start{bots}.", Severity.IMPORTANT
        )
    if is_seated and room.latest_game and client.user.id not in room.rematch.ready_user_ids:
        prompt = (
            format_instruction(t"{CONFIRM:Press} when you are ready.")
            if room.rematch.ready_user_ids
            else REMATCH_PROMPT
        )
        return StatusMessage(prompt, Severity.IMPORTANT)
    host = room.get_display_name(room.host)
    return StatusMessage(f"Waiting for {room.mask_text(host)} to start the game.")


class TurnNotifier:
    def __init__(self, room: Room, client: ClientSession) -> None:
        self._room, self._client = room, client
        self._subscription: Subscription[Any, Any] | None = None

    @property
    def caption_prefix(self) -> str:
        """ "It is your move! " if the game is waiting for this client's seat, otherwise ""."""
        game = self._room.game
        if game and not game.table.state.is_paused:
            return "It is your move! " * (
                self._room.find_seat(self._client) in game.table.awaited_seats
            )
        return ""

    def subscribe_to_game(self) -> None:
        """Notify the client of every change in the room's game, if one is in progress."""
        if game := self._room.game:
            self._subscription = game.table.add_subscription((), self._client.notify_changed)

    def unsubscribe_from_game(self) -> None:
        if self._subscription:
            self._subscription.leave_table()
