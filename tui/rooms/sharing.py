"""Sharing a server's finished games: who may access one, and who may create a link to it."""

from collections.abc import Callable

from engine.errors import FileError, Illegal
from replays.catalog import ReplayCatalog
from replays.reader import read_replay
from replays.redaction import Recipient, build_visible_replay
from replays.replay import Replay
from replays.summary import GameSummary
from tui.rooms.room_service import RoomService
from tui.storage.accounts import User
from tui.storage.services import ShareOptions

GAME_NOT_FOUND_MESSAGE = "You can have no finished game with that id."

_NO_WEB_LISTENER_MESSAGE = "This server has no web door, so it has no links."
_NOT_A_PLAYER_MESSAGE = "Only its players can make or withdraw a link."
_GAME_HIDDEN_MESSAGE = "The operator has hidden this game, so it can have no link."


async def run_with_game[ResultT](
    room_service: RoomService,
    user_id: str | None,
    game_id: str,
    callback: Callable[[GameSummary], ResultT],
) -> ResultT | None:
    """Return `callback(game)`, run on the replay store's thread, or None if `user_id` cannot access
    such a finished game.

    A `user_id` of None skips the access check, for a caller who has the game's share link.
    """

    def query_catalog(catalog: ReplayCatalog) -> ResultT | None:
        """Find the finished game and return the result of `callback`, or None if it is
        unavailable.
        """
        game = catalog.find_game(user_id, game_id)
        try:
            return callback(game) if game and game.is_finished else None
        except FileError:  # the file was deleted after it was indexed
            return None

    return await room_service.replay_store.run_query(query_catalog)


async def with_visible_replay[ResultT](
    room_service: RoomService, user_id: str | None, game_id: str, use: Callable[[Replay], ResultT]
) -> ResultT | None:
    """Return the result of `use` on the replay of `game_id`, redacted for `user_id`.

    Access is checked by `run_with_game`.
    """
    recipient = room_service.replay_store.games.get_recipient(user_id, game_id.casefold())

    def read_and_use(game: GameSummary) -> ResultT:
        return use(build_visible_replay(read_replay(game.path).entries, recipient))

    return await run_with_game(room_service, user_id, game_id, read_and_use)


class UserSharing:
    """The `Sharing` implementation for one user of a server."""

    def __init__(self, room_service: RoomService, user: User, address: str) -> None:
        self._room_service, self._user, self._address = room_service, user, address
        self._games = room_service.replay_store.games

    @property
    def seat_code(self) -> str:
        return self._user.guest_code or ""

    def get_recipient(self, game_id: str) -> Recipient:
        return self._games.get_recipient(self._user.id, game_id)

    def is_game_unfinished(self, game_id: str) -> bool:
        return any(
            game_id in file_name
            for file_name in self._room_service.accounts.get_unfinished_replay_names()
        )

    def get_share_url(self, game_id: str) -> str:
        """Return the game's share URL, or "" if it has none.

        The caller must check that the user played in it.
        """
        secret = self._room_service.web_url and self._games.get_link_secret(game_id)
        return secret and f"{self._room_service.web_url}/shared/{secret}"

    async def fetch_share_options(self, game_id: str) -> ShareOptions:
        """Return the ways in which this user can share the game.

        Raise `Illegal` if they cannot access it.
        """
        room_service, game = self._room_service, await self._fetch_game(game_id)
        page_url, rejection_message = "", self._get_link_rejection(game)
        if is_public := bool(room_service.web_url) and not (
            game.private or room_service.is_invitation_only
        ):
            page_url = f"{room_service.web_url}/game/{game.id}"
        elif room_service.web_url:
            token = room_service.page_tokens.create_token(self._user, game.id, self._address)
            page_url = f"{room_service.web_url}/page/{token}"
        code_option = " --code SEATCODE" if self.seat_code and game.private else ""
        command = (
            f"ssh {room_service.ssh_destination} export {game.id} "
            f"--format html{code_option} > game.html"
        )
        share_url = "" if rejection_message else self.get_share_url(game.id)
        return ShareOptions(
            share_url,
            page_url,
            command,
            is_public,
            not (rejection_message or is_public),
            rejection_message,
        )

    async def create_share_link(self, game_id: str) -> str:
        """Return the game's share URL, creating it if necessary.

        Raise `Illegal` if this user may not.
        """
        if rejection_message := self._get_link_rejection(game := await self._fetch_game(game_id)):
            raise Illegal(rejection_message)
        self._games.create_link(game.id)
        return self.get_share_url(game.id)

    async def revoke_share_link(self, game_id: str) -> None:
        """Delete the game's share link. Raise `Illegal` unless this user played in it."""
        if not self._is_participant(game := await self._fetch_game(game_id)):
            raise Illegal(_NOT_A_PLAYER_MESSAGE)
        self._games.delete_link(game.id)

    async def _fetch_game(self, game_id: str) -> GameSummary:
        """Return the summary of a finished game.

        Raise `Illegal` if it does not exist or this user cannot access it.
        """
        if game := await run_with_game(
            self._room_service, self._user.id, game_id, lambda game: game
        ):
            return game
        raise Illegal(GAME_NOT_FOUND_MESSAGE)

    def _is_participant(self, game: GameSummary) -> bool:
        """Return whether this user played in `game`."""
        return any(participant.user_id == self._user.id for participant in game.participants)

    def _get_link_rejection(self, game: GameSummary) -> str:
        """Return the reason why this user cannot create a share link to `game`, or "" if
        they can.
        """
        if not self._room_service.web_url:
            return _NO_WEB_LISTENER_MESSAGE
        if not self._is_participant(game):
            return _NOT_A_PLAYER_MESSAGE
        return _GAME_HIDDEN_MESSAGE if self._games.is_game_hidden(game.id) else ""
