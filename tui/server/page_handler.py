"""Handling HTTP requests for a game's HTML export.

The requester is identified only by IP address.
"""

from functools import partial

from replays.formats import ExportFormat, export_replay
from replays.html_export import CONTENT_SECURITY_POLICY
from replays.replay import Replay
from tui.rooms.codes import CodeAttemptLimiter
from tui.rooms.room_service import RoomService
from tui.rooms.sharing import with_visible_replay
from tui.web.dynamic_pages import DynamicPage

_ANONYMOUS_USER_ID = ""  # has access to public games only


def export_game(export_format: ExportFormat, round_number: int | None, replay: Replay) -> bytes:
    """Return the replay of `game` exported in `export_format`: only `round_number`, or all of it
    for None.
    """
    return export_replay(replay, export_format, round_number).encode()


class PageHandler:
    """Serves games as HTML pages, by public id, share link or page token."""

    def __init__(self, room_service: RoomService) -> None:
        self._room_service = room_service
        # Separate, so that a dead link blocks no room code.
        self._failed_attempts = CodeAttemptLimiter(room_service.clock)

    async def find_page(self, route: str, identifier: str, address: str) -> DynamicPage | None:
        """Return the page at `/route/identifier`, or None, which counts as a failed attempt by
        `address`.

        Raise `Illegal` if the requester is banned, or has failed too often.
        """
        self._room_service.bans.check_not_banned(None, address)
        self._failed_attempts.check_allowed(address)
        if user_and_game_ids := self._resolve_page(route, identifier, address):
            html = await with_visible_replay(
                self._room_service,
                *user_and_game_ids,
                partial(export_game, ExportFormat.HTML, None),
            )
            # Resolve again, since the link may have been revoked during the export.
            if html and self._resolve_page(route, identifier, address):
                return DynamicPage(html, CONTENT_SECURITY_POLICY)
        self._failed_attempts.record_failure(address, "")
        return None

    def _resolve_page(
        self, route: str, identifier: str, address: str
    ) -> tuple[str | None, str] | None:
        """Return the user id to authorize as and the game id for `/route/identifier`, or None if it
        grants no access.

        A share link or page token grants access to its one page, even on an invitation-only server.
        For a share link the user id is None.
        """
        room_service = self._room_service
        if route == "shared":
            return (
                (None, game_id)
                if (game_id := room_service.replay_store.games.get_linked_game_id(identifier))
                else None
            )
        if route == "game":
            return None if room_service.is_invitation_only else (_ANONYMOUS_USER_ID, identifier)
        if not (user_and_game := room_service.page_tokens.resolve_token(identifier, address)):
            return None
        user, game_id = user_and_game
        room_service.bans.check_not_banned(user.key_fingerprint, address, user.id)
        return user.id, game_id
