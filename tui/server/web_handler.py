"""Handling a browser's connection: creating an app on the screen that its URL path names."""

import logging

from engine.errors import Illegal, StinkerError
from replays.catalog import ReplayCatalog
from replays.reader import read_replay
from replays.replay import Replay
from tui.app.stinker_app import StinkerApp
from tui.rate_limit import RateLimit
from tui.rooms.client_session import ClientSession
from tui.rooms.room_service import RoomService
from tui.rooms.sharing import with_visible_replay
from tui.server.ssh_handler import (
    create_client_session,
    create_remote_app,
    create_shared_screen_app,
)
from tui.transport.protocol import ConnectionInfo, TextResponse
from tui.web.http_handler import APP_ROUTE_PATTERN

_NOT_INVITED_MESSAGE = "This server is by invitation. Ask someone who is at a table for its link."
_INVITATION_LIFETIME_SECONDS = 24 * 3600  # since the browser last connected

log = logging.getLogger("stinker")


class WebHandler:
    """The connection handler for browsers."""

    def __init__(self, room_service: RoomService) -> None:
        self._room_service = room_service
        # Exhausted for each key admitted recently.
        self._invited_keys = RateLimit(room_service.clock, 1, _INVITATION_LIFETIME_SECONDS)

    async def handle_connection(self, connection_info: ConnectionInfo) -> StinkerApp | TextResponse:
        """Return an app for the URL path in `connection_info.command`, or an error response if
        access is denied.
        """
        path_match = APP_ROUTE_PATTERN.fullmatch(connection_info.command)
        route, identifier = (
            (path_match[1].lower(), path_match[2]) if path_match and path_match[1] else ("", "")
        )
        room_service, replay = self._room_service, None
        try:
            # A guest banned by address must not get in by browser.
            for key in (connection_info.key_fingerprint, None):
                room_service.bans.check_not_banned(key, connection_info.address)
            if room_service.is_invitation_only:
                self._check_invitation(
                    connection_info, "" if route == "replay" else identifier.upper()
                )
            if route == "screen":
                return create_shared_screen_app(room_service, connection_info, identifier)
            if route == "replay":
                user = room_service.accounts.find_user(connection_info.key_fingerprint)
                replay = await _find_replay(room_service, user.id if user else "", identifier)
            client = create_client_session(
                room_service, connection_info, connection_info.login_name
            )
        except StinkerError as error:
            return TextResponse(error=str(error))
        if path_match and path_match[3]:
            return create_remote_app(room_service, client, lambda app: app.show_daily())
        if path_match and path_match["practice"]:
            drill = path_match["drill"].lower() if path_match["drill"] else None
            return create_remote_app(room_service, client, lambda app: app.show_drills(drill))
        if route != "replay":
            self._route_client(client, route, identifier)
        elif not replay:
            client.notification = "You can watch no finished game with that id."
        return create_remote_app(
            room_service, client, (lambda app: app.show_replay(replay)) if replay else None
        )

    def _route_client(self, client: ClientSession, route: str, code: str) -> None:
        """Join or watch the room `code` as `route` says.

        With no route, return `client` to their own room.

        On failure, as for a stale link, the client stays in the lobby with the error as a
        notification.
        """
        try:
            if route:
                self._room_service.join_by_code(client, code, wants_seat=route == "join")
            else:
                self._room_service.return_to_room(client)
        except StinkerError as error:
            client.notification = str(error)

    def _check_invitation(self, connection_info: ConnectionInfo, code: str) -> None:
        """Raise `Illegal` unless this browser was admitted recently, or `code` is that of an
        occupied room.

        A room's link serves as an invitation because only its occupants can see the code. Success
        renews the browser's invitation.
        """
        assert connection_info.key_fingerprint
        if not self._invited_keys.is_exhausted(connection_info.key_fingerprint):
            self._room_service.code_attempts.check_allowed(connection_info.address)
            if not ((room := self._room_service.rooms.get(code)) and room.clients):
                log.info("A browser from %s: not invited", connection_info.address)
                if code:
                    raise self._room_service.code_attempts.record_failure(
                        connection_info.address, _NOT_INVITED_MESSAGE
                    )
                raise Illegal(_NOT_INVITED_MESSAGE)
        self._invited_keys.record_use(connection_info.key_fingerprint)


async def _find_replay(room_service: RoomService, user_id: str, game_id: str) -> Replay | None:
    """Return the replay of a game that `user_id` may watch, or of a bundled example, or None if
    `game_id` is neither.
    """

    def find_example(catalog: ReplayCatalog) -> Replay | None:
        """Return the bundled example replay with `game_id`, or None."""
        return next(
            (
                read_replay(summary.path)
                for summary in catalog.list_examples()
                if summary.id == game_id
            ),
            None,
        )

    replay = await with_visible_replay(room_service, user_id, game_id, lambda replay: replay)
    return replay or await room_service.replay_store.run_query(find_example)
