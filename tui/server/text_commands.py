"""The SSH commands that respond with text: listing, downloading, exporting and linking to games."""

from argparse import Namespace
from functools import partial

from engine.errors import Illegal
from engine.text import strip_control_characters
from replays.catalog import ReplayCatalog
from replays.formats import ExportFormat
from replays.redaction import build_download_contents
from tui.rooms.codes import normalize_code
from tui.rooms.room_service import RoomService
from tui.rooms.sharing import UserSharing, with_visible_replay
from tui.server.page_handler import export_game
from tui.storage.accounts import User
from tui.transport.protocol import ConnectionInfo, TextResponse

COMMAND_NAMES = ("replays", "replay", "export", "link")

_MAX_LISTED_GAMES = 1000
_GAME_NOT_FOUND_MESSAGE = "You can download no finished game with that id. List yours with: replays"


async def run_text_command(
    room_service: RoomService, connection_info: ConnectionInfo, arguments: Namespace
) -> TextResponse:
    """Run the `replays`, `replay`, `export` or `link` command.

    Raise `Illegal` if the user has no such game.
    """
    user = _find_user(room_service, connection_info, arguments.code)
    user_id = user.id if user else ""
    no_games_message = "You have not finished a game here yet."
    if not (user or connection_info.key_fingerprint):
        no_games_message = (
            f"Without a key, name yourself by your seat code: {arguments.verb} --code CODE"
        )
    if arguments.verb == "replays":
        spectated_game_ids = room_service.replay_store.games.list_spectated_game_ids(user_id)
        listing = await room_service.replay_store.run_query(
            partial(_format_game_list, user_id, spectated_game_ids)
        )
        return TextResponse(listing.encode(), "" if listing else no_games_message)
    game_id = arguments.id
    if game_id is None and not (
        game_id := await room_service.replay_store.run_query(partial(_get_newest_game_id, user_id))
    ):
        raise Illegal(no_games_message)
    if arguments.verb == "link":
        if not user:
            raise Illegal(no_games_message)
        return await _run_link_command(
            UserSharing(room_service, user, connection_info.address), game_id, arguments.withdraw
        )
    if arguments.verb == "replay":
        output = await with_visible_replay(room_service, user_id, game_id, build_download_contents)
    else:
        export = partial(export_game, ExportFormat(arguments.format), arguments.round)
        output = await with_visible_replay(room_service, user_id, game_id, export)
    if output is None:
        raise Illegal(_GAME_NOT_FOUND_MESSAGE)
    return TextResponse(output)


async def _run_link_command(sharing: UserSharing, game_id: str, withdraw: bool) -> TextResponse:
    """Create the share link of `game_id` and respond with its URL, or revoke it if `withdraw` is
    set.
    """
    if withdraw:
        await sharing.revoke_share_link(game_id)
        return TextResponse(b"That game has no link now.\n")
    return TextResponse(f"{await sharing.create_share_link(game_id)}\n".encode())


def _find_user(
    room_service: RoomService, connection_info: ConnectionInfo, guest_code: str | None
) -> User | None:
    """Return the user with `guest_code` or, without one, with the connection's key; None if that
    key is unknown or absent.

    Raise `Illegal` for a wrong code, too many failed attempts or a banned guest.
    """
    if guest_code is None:
        return (
            room_service.accounts.find_user(connection_info.key_fingerprint)
            if connection_info.key_fingerprint
            else None
        )
    room_service.code_attempts.check_allowed(connection_info.address)
    if user := room_service.accounts.find_user(guest_code=normalize_code(guest_code)):
        room_service.bans.check_not_banned(None, connection_info.address, user.id)
        return user
    raise room_service.code_attempts.record_failure(
        connection_info.address, "No guest has that seat code."
    )


def _get_newest_game_id(user_id: str, catalog: ReplayCatalog) -> str:
    """Return the id of the newest game that `user_id` played, or "" if there is none."""
    return next((game.id for game in catalog.list_games(user_id, own_only=True, limit=1)), "")


def _format_game_list(user_id: str, spectated_game_ids: list[str], catalog: ReplayCatalog) -> str:
    """Return a line for each game that `user_id` played or spectated, newest first."""
    played_games = {
        game.id: game
        for game in catalog.list_games(user_id, own_only=True, limit=_MAX_LISTED_GAMES)
    }
    found = (
        catalog.find_game(user_id, game_id)
        for game_id in spectated_game_ids
        if game_id not in played_games
    )
    spectated_games = [game for game in found if game and game.private]
    return "".join(
        strip_control_characters(
            f"{game.id}  {game.started_at:%Y-%m-%d %H:%M}  {game.game:<5}  "
            f"{', '.join(game.names)}; {game.outcome}"
            + " (watched)"
            * (game.id not in played_games)
        )
        + "\n"
        for game in sorted(
            [*played_games.values(), *spectated_games],
            key=lambda summary: summary.started_at,
            reverse=True,
        )
    )
