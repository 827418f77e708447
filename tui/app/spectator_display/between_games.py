"""Builds the spectator display's content between games: the last result, and who is present."""

from collections.abc import Iterator

from engine.game import BaseState
from engine.text import format_count, join_names
from engine.words.awards import select_awards
from engine.words.view import WordsView
from replays.narration import describe_winners
from tui.app.spectator_display.widgets.canvas import BetweenGamesDisplay, DisplayModel, JoinDisplay
from tui.app.spectator_display.widgets.player_list import PlayerEntry
from tui.app.spectator_display.words import build_standings
from tui.controllers.status_message import Severity, StatusMessage
from tui.rooms.room import Room
from tui.rooms.roster import list_occupants
from tui.terminal.color_roles import ColorRole, get_seat_color


def build_between_games_display(
    room: Room, join_methods: tuple[str, ...]
) -> tuple[DisplayModel, StatusMessage]:
    """Return the display model and the caption for `room` while no game is in progress.

    `join_methods` are the link and command to show, if the room has had no games yet.
    """
    if (view := _find_last_game_view(room)) is None:
        if win_counts := _build_win_count_entries(room):
            return BetweenGamesDisplay("Join in!", (), (), win_counts), _build_waiting_caption(room)
        return JoinDisplay(
            room.code, _build_occupant_entries(room), join_methods
        ), _build_waiting_caption(room)
    scores = build_standings(view, view.winners) if isinstance(view, WordsView) else ()
    return BetweenGamesDisplay(
        describe_winners(view), _format_awards(view), scores, _build_win_count_entries(room)
    ), _build_waiting_caption(room)


def iter_between_games_accessible_text(room: Room) -> Iterator[str]:
    """Yield screen reader lines for who is present, the last game's result and the room's win
    counts.
    """
    yield f"At the table: {', '.join(entry.name for entry in _build_occupant_entries(room))}"
    if view := _find_last_game_view(room):
        yield describe_winners(view)
        yield from (
            f"{title}: {recipients}, {detail}" for title, recipients, detail in _format_awards(view)
        )
    if win_counts := _build_win_count_entries(room):
        yield (
            f"Wins tonight: {', '.join(f'{entry.name} {entry.score_text}' for entry in win_counts)}"
        )


def _find_last_game_view(room: Room) -> BaseState | None:
    """Return a spectator's view of the game that `room` last finished, or None."""
    table = room.finished_game.table if room.finished_game else None
    return table.game.build_view(table.state, None) if table else None


def _build_occupant_entries(room: Room) -> tuple[PlayerEntry, ...]:
    """Return a list entry for each human in `room`, then one with the number of bots, if any."""
    humans = [occupant for occupant in list_occupants(room) if occupant.user_id]
    entries = (
        PlayerEntry(
            human.name, ColorRole.FAINT if human.seat is None else get_seat_color(human.seat)
        )
        for human in humans
    )
    bot_count = len(room.seats) - len(room.seats.user_ids)
    return (
        (*entries, PlayerEntry(format_count(bot_count, "bot"), ColorRole.FAINT))
        if bot_count
        else tuple(entries)
    )


def _build_win_count_entries(room: Room) -> tuple[PlayerEntry, ...]:
    """Return a list entry per player with their games won in `room`, masking profanity if
    required.
    """
    return tuple(
        PlayerEntry(room.mask_text(score.name), ColorRole.CHALK, str(score.won))
        for score in room.state.get_standings()
    )


def _format_awards(view: BaseState) -> tuple[tuple[str, str, str], ...]:
    """Return each award's (title, recipients, detail); empty for the dice game."""
    return tuple(
        (award.title, join_names([view.name(seat) for seat in award.seats]), award.detail)
        for award in (select_awards(view) if isinstance(view, WordsView) else ())
    )


def _build_waiting_caption(room: Room) -> StatusMessage:
    """Return the caption that says whom `room` is waiting for before its next game starts."""
    seated_count = len(room.seats.user_ids)
    if room.state.auto_start_count:
        missing = format_count(
            room.state.auto_start_count - seated_count, "more person", "more people"
        )
        return StatusMessage(f"Waiting for {missing}.", Severity.IMPORTANT)
    if room.host is None:
        return StatusMessage("Waiting for players.", Severity.IMPORTANT)
    game = "the next game" if room.finished_game else "the game"
    return StatusMessage(
        f"{seated_count} seated. {room.get_display_name(room.host)} starts {game}.",
        Severity.IMPORTANT,
    )
