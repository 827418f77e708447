"""The operator's commands on a server's users and games.

Each returns a message that reports its result.
"""

import logging
from collections.abc import Callable
from copy import replace
from functools import partial
from pathlib import Path

from engine.errors import FileError, Illegal, SetupError
from engine.events import Player
from engine.text import collapse_whitespace, format_count
from replays.catalog import ReplayCatalog
from replays.editing import ReplayEdit, create_rename_edit, edit_file
from replays.summary import GameSummary
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService
from tui.storage.accounts import normalize_name
from tui.storage.jokes import rename_in_jokes

MAX_BROADCAST_LENGTH = 200

log = logging.getLogger("stinker")


def broadcast_operator_message(room_service: RoomService, text: str) -> str:
    """Show `text` to every connected user. Raise `SetupError` if it is empty or too long."""
    if not 1 <= len(text := collapse_whitespace(text)) <= MAX_BROADCAST_LENGTH:
        raise SetupError(f"Say 1 to {MAX_BROADCAST_LENGTH} characters.")
    room_service.broadcast_message(f"From the operator: {text}")
    log.info("The operator says: %s", text)
    return f"Shown to {format_count(len(room_service.users.clients), 'person', 'people')}."


def kick_user(room_service: RoomService, name: str) -> str:
    """Disconnect the user called `name`, who may reconnect.

    Raise `Illegal` if they are not connected.
    """
    if not (client := room_service.users.find_client_by_name(name)):
        raise Illegal(f"Nobody called {name} is here. See: stinker admin who")
    _disconnect_client(
        room_service,
        client,
        f"The operator has disconnected you. {room_service.format_reconnect_hint(client)}",
    )
    log.info("The operator has disconnected %s", client.user.name)
    return f"{client.user.name} is disconnected, and may come back."


def ban_user(room_service: RoomService, name: str, duration_seconds: float | None) -> str:
    """Ban and disconnect the user called `name`. A `duration_seconds` of None is permanent."""
    client = room_service.users.find_client_by_name(name)
    user, address = (
        (client.user, client.address) if client else room_service.users.get_offline_user(name)
    )
    ban = room_service.bans.add_ban(user, address, duration_seconds)
    if client:
        _disconnect_client(room_service, client, ban.message)
    target_text = (
        f"the key {ban.target}" if user.key_fingerprint else f"every guest from {ban.target}"
    )
    return f"{user.name} is banned {ban.duration_text}: {target_text}."


def unban_user(room_service: RoomService, name_or_target: str) -> str:
    """Remove the bans on a user name, key or address group. Raise `Illegal` if there are none."""
    if not (removed_bans := room_service.bans.remove_bans(name_or_target)):
        raise Illegal(f"There is no ban on {name_or_target}. See: stinker admin bans")
    return " ".join(
        f"{removed_ban.name} ({removed_ban.target}) may come back." for removed_ban in removed_bans
    )


async def rename_user(room_service: RoomService, old_name: str, new_name: str) -> str:
    """Replace `old_name` in the accounts, rooms, jokes, results and replays, and prevent anyone
    from using it again.
    """
    _require_writable_disk(room_service)

    def is_old_name(name: str) -> bool:
        return normalize_name(name) == normalize_name(old_name)

    def may_contain_old_name(game: GameSummary) -> bool:
        # A game branched from a replay contains its bots' remarks to the original players.
        return bool(game.parent_id) or any(
            is_old_name(participant.name) for participant in game.participants
        )

    async def list_result_names() -> list[str]:
        """Return the spellings of `old_name` in the stored results."""
        store = room_service.replay_store
        names = await store.run_query(lambda _: store.results.list_human_names())
        return list(filter(is_old_name, names))

    new_name = room_service.users.validate_replacement_name(old_name, new_name)
    games = await _find_games(room_service, may_contain_old_name)
    appears_in_games = bool(await list_result_names()) or any(
        is_old_name(participant.name) for game in games for participant in game.participants
    )
    if not room_service.users.replace_name(old_name, new_name, appears_in_games):
        raise Illegal(f"Nobody is called {old_name} here, or in any stored game.")
    for room in room_service.rooms.values():
        _replace_name_in_room(room, old_name, new_name)
    rename_in_jokes(room_service.accounts.database, old_name, new_name, is_old_name)
    log.info("The operator has renamed %s to %s", old_name, new_name)
    # Query again, because a game may have started in the meantime.
    changed_count = await _edit_replays(
        room_service,
        await _find_games(room_service, may_contain_old_name),
        create_rename_edit(old_name, new_name, is_old_name),
    )
    # Last, because a game may have ended under the old name in the meantime.
    room_service.replay_store.results.replace_names(await list_result_names(), new_name)
    return f"{old_name} is now {new_name}, also in {format_count(changed_count, 'game')}."


def hide_game(room_service: RoomService, game_id: str) -> str:
    """Restrict the game, and every game branched from it, to its players.

    Their share links and jokes are deleted. It still counts in its players' statistics.
    """
    _require_writable_disk(room_service)
    games = room_service.replay_store.games
    if not games.find_visibility(stored_id := game_id.casefold()):
        raise Illegal(f"No game on this server has the id {game_id}.")
    games.hide_game(stored_id)
    for room in list(room_service.rooms.values()):
        if room.latest_game and games.is_game_hidden(room.latest_game.table.header.id):
            if room.game:
                room.setup = replace(room.setup, private=True)
            else:  # or a newcomer to the room could see its answers
                room.finished_game = room.latest_game = None
            room.reconcile_state()
    if not room_service.accounts.database.is_saved:
        raise Illegal("The server cannot write. The game will be hidden once its disk has room.")
    log.info("The operator has hidden game %s", stored_id)
    return f"Game {stored_id} is now private: only its players can find it."


def _disconnect_client(room_service: RoomService, client: ClientSession, message: str) -> None:
    """Remove `client` from their room and from the server, and show them `message`."""
    room_service.move_to_lobby(client)  # so that a substitute bot takes their seat immediately
    room_service.revoke_host_claims(client)
    room_service.unregister_client(client)
    client.request_disconnect(message.strip())


def _replace_name_in_room(room: Room, old_name: str, new_name: str) -> None:
    """Replace `old_name` in the room's seats, scores and chat.

    A game's names come from its replay instead.
    """
    seated_names = [room_seat.player.name for room_seat in room.seats if room_seat.user_id]
    latest_game_names = (
        [player.name for player in room.latest_game.table.state.players] if room.latest_game else []
    )
    scores = room.state.scores.values()
    transferred_names = room.state.names
    names = {
        old_name,
        *transferred_names.values(),
        *seated_names,
        *latest_game_names,
        *room.chat.get_sender_names(),
        *(score.name for score in scores),
    }
    spellings = {name for name in names if normalize_name(name) == normalize_name(old_name)}
    for room_seat in room.seats:
        if room_seat.user_id and room_seat.player.name in spellings:
            room_seat.player = Player(new_name)
    for score in scores:
        score.name = new_name if score.name in spellings else score.name
    transferred_names |= {
        user_id: new_name for user_id, name in transferred_names.items() if name in spellings
    }
    if spellings.intersection(latest_game_names) and not room.game:
        room.finished_game = room.latest_game = None
    room.chat.replace_name(spellings, new_name)
    room.reconcile_state()


def _require_writable_disk(room_service: RoomService) -> None:
    """Flush pending writes, and raise `Illegal` if any remain."""
    room_service.write_retry_queue.flush_pending()
    if room_service.write_retry_queue.has_pending_writes:
        raise Illegal("Nothing is changed, since the server cannot write. Make room on its disk.")


async def _find_games(
    room_service: RoomService, predicate: Callable[[GameSummary], bool]
) -> list[GameSummary]:
    """Return the server's games that satisfy `predicate`, including those in progress."""
    active_paths = [recorder.path for recorder in room_service.write_retry_queue.recorders]

    def query_catalog(catalog: ReplayCatalog) -> list[GameSummary]:
        """Re-index the replays that are being recorded, and return the matching games."""
        for path in active_paths:
            catalog.index_file(path)
        game_ids = room_service.replay_store.games.list_server_game_ids()
        return [
            game for game in catalog.list_games(None) if game.id in game_ids and predicate(game)
        ]

    return await room_service.replay_store.run_query(query_catalog)


async def _edit_replays(
    room_service: RoomService, games: list[GameSummary], edit: ReplayEdit
) -> int:
    """Apply `edit` to the replay of each of `games`, and return the number changed.

    Raise `Illegal` if any fails.

    An unfinished game is edited on the event loop, so that nobody can resume it during the edit.
    """

    def edit_finished_replay(path: Path, catalog: ReplayCatalog) -> bool:
        """Edit and re-index the replay at `path`, and return whether it changed."""
        try:
            return edit_file(path, edit)
        finally:
            catalog.index_file(path)

    changed_count, failures = 0, []
    for game in sorted(games, key=lambda game: game.is_finished):
        try:
            if game.is_finished:
                changed_count += await room_service.replay_store.run_query(
                    partial(edit_finished_replay, game.path)
                )
            else:
                with room_service.rooms.release_replay_file(game.path):
                    changed_count += edit_file(game.path, edit)
                room_service.replay_store.index_replay(game.path)
        except (OSError, FileError) as error:
            if game.path.exists():
                failures.append(f"{game.path.name}: {getattr(error, 'strerror', error)}")
    if failures:
        count_text = format_count(len(failures), "game")
        raise Illegal(
            f"{count_text} could not be changed ({failures[0]}). Mend that, and try again."
        )
    return changed_count
