"""Tokens that let a user open a game's page in a browser."""

from engine.clock import Clock
from tui.addresses import get_address_group
from tui.storage.accounts import User
from tui.storage.games import generate_url_secret

PAGE_TOKEN_LIFETIME_SECONDS = 30 * 60

_MAX_PAGE_TOKENS = 5000


class PageTokens:
    """Short-lived tokens that identify the user behind a page request, which has no other
    credentials.

    A token is valid for one game, from one address group.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._tokens: dict[str, tuple[User, str, str, float]] = {}  # oldest first

    def create_token(self, user: User, game_id: str, address: str) -> str:
        """Return a new expiring token that lets `user` open the game's page from the group of
        `address`.
        """
        if len(self._tokens) >= _MAX_PAGE_TOKENS:
            del self._tokens[next(iter(self._tokens))]
        expires_at = self._clock.time() + PAGE_TOKEN_LIFETIME_SECONDS
        self._tokens[token := generate_url_secret()] = (
            user,
            game_id,
            get_address_group(address),
            expires_at,
        )
        return token

    def resolve_token(self, token: str, address: str) -> tuple[User, str] | None:
        """Return the user and game ID of `token`, or None if it is unknown, expired, or for another
        address group.
        """
        if token not in self._tokens:
            return None
        user, game_id, address_group, expires_at = self._tokens[token]
        return (
            (user, game_id)
            if address_group == get_address_group(address) and self._clock.time() < expires_at
            else None
        )
