"""A server's connected users, and the rules for which names they may use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import replace
from typing import Any

from ai.characters import load_regular_characters
from engine.errors import Illegal, SetupError, StinkerError
from engine.text import sanitize_name
from tui.addresses import get_address_group
from tui.rooms.client_session import ClientSession
from tui.rooms.codes import generate_guest_code
from tui.rooms.seats import RoomSeat
from tui.storage.accounts import Accounts, User, make_available_name, normalize_name
from tui.storage.daily_feed import DailyAnswerFeed
from tui.storage.jokes import JokeRepository
from tui.storage.progress import ProgressOwner, ProgressRepository, hash_origin, select_guest_owner
from tui.storage.services import UserRepositories

_MAX_DEPARTED_GUESTS = 1000


class UserRegistry:
    def __init__(self, accounts: Accounts, get_seats: Callable[[], Iterable[RoomSeat]]) -> None:
        """`get_seats` returns the seats of all rooms.

        A guest's name is reserved while they are connected or seated.
        """
        self.clients: dict[str, ClientSession] = {}  # by user ID
        self._accounts, self._get_seats = accounts, get_seats
        # Maps a normalized name to the guest and their address.
        self._departed_guests: dict[str, tuple[User, str]] = {}

    def get_or_create_user(self, key_fingerprint: str | None, requested_name: str) -> User:
        """Return the user with `key_fingerprint`, or a new user with an available name based on
        `requested_name`.

        A known key keeps its name. Without a key, the new user is a guest.
        """
        if key_fingerprint and (user := self._find_user(key_fingerprint, None)):
            return user
        name = make_available_name(requested_name, lambda _: False)
        name = make_available_name(
            "" if self._accounts.is_name_withdrawn(name) else name,
            self._build_unavailable_predicate(None),
        )
        return User(name, key_fingerprint, None if key_fingerprint else generate_guest_code())

    def resolve_guest_code(self, guest_code: str) -> User | None:
        """Return the guest with `guest_code`, or None.

        If their name has since been taken, they are renamed.
        """
        if user := self._find_user(None, guest_code):
            user.name = make_available_name(user.name, self._build_unavailable_predicate(user))
        return user

    def create_repositories(self, client: ClientSession) -> UserRepositories:
        """Return the repositories of `client`, whose progress no other connected user shares."""
        accounts, user = self._accounts, client.user
        origin = hash_origin(user.key_fingerprint or get_address_group(client.address))
        if user.key_fingerprint:
            owner = ProgressOwner(user.id, origin)
        else:
            claimed_keys = {
                other.progress_key for other in self.clients.values() if other.user.id != user.id
            }
            owner = select_guest_owner(
                accounts.database, user.id, client.identity, origin, claimed_keys
            )
        client.progress_key = owner.key
        progress = ProgressRepository(accounts, user, owner=owner)
        return UserRepositories(JokeRepository(accounts, user), progress, DailyAnswerFeed(progress))

    def remove_client(self, client: ClientSession) -> None:
        """Remove `client` from the connected clients, and remember a guest's name and address."""
        del self.clients[client.user.id]
        if not client.user.key_fingerprint:  # so that an abusive guest can be banned after leaving
            self._departed_guests.pop(normalized_name := normalize_name(client.user.name), None)
            self._departed_guests[normalized_name] = client.user, client.address
            if len(self._departed_guests) > _MAX_DEPARTED_GUESTS:
                del self._departed_guests[next(iter(self._departed_guests))]

    def find_client_by_name(self, name: str) -> ClientSession | None:
        """Return the connected client whose user name, or else whose seat name, matches `name`, or
        None.
        """
        normalized_name = normalize_name(name)
        ids_by_user_name = (
            user_id
            for user_id, client in self.clients.items()
            if normalize_name(client.user.name) == normalized_name
        )
        ids_by_seat_name = (
            room_seat.user_id
            for room_seat in self._get_seats()
            if normalize_name(room_seat.player.name) == normalized_name
        )
        return next(
            (
                self.clients[user_id]
                for user_id in (*ids_by_user_name, *ids_by_seat_name)
                if user_id in self.clients
            ),
            None,
        )

    def get_offline_user(self, name: str) -> tuple[User, str]:
        """Return the disconnected user called `name`, and their last address if they are a guest.

        Raise `Illegal` if unknown.
        """
        if (key_fingerprint := self._accounts.find_key_by_name(name)) and (
            user := self._accounts.find_user(key_fingerprint)
        ):
            return user, ""
        if guest := self._departed_guests.get(normalize_name(name)):
            return guest
        raise Illegal(f"No key has the name {name}, and no guest has had it lately.")

    def validate_replacement_name(self, old_name: str, new_name: str) -> str:
        """Return `new_name` cleaned.

        Raise `SetupError` if it is invalid, or is held by anyone but the owner of `old_name`.
        """
        client = self.find_client_by_name(old_name)
        owner_ids = {client.user.id} if client else self._accounts.get_name_owner_ids(old_name)
        return _validate_name(new_name, self._build_held_predicate(owner_ids))

    def replace_name(self, old_name: str, new_name: str, appears_in_games: bool) -> bool:
        """Rename every user called `old_name`, and notify those who are connected.

        Return False, changing nothing, if no user has that name and `appears_in_games` is False.
        """
        normalized_name, new_name = (
            normalize_name(old_name),
            self.validate_replacement_name(old_name, new_name),
        )
        departed_guest = self._departed_guests.pop(normalized_name, None)
        if not (
            appears_in_games
            or departed_guest
            or self.find_client_by_name(old_name)
            or self._accounts.get_user_ids_by_name(old_name)
        ):
            return False
        self._accounts.replace_name(old_name, new_name)
        if departed_guest:
            departed_guest[0].name, self._departed_guests[normalize_name(new_name)] = (
                new_name,
                departed_guest,
            )
        for client in self.clients.values():
            if normalize_name(client.user.name) == normalized_name:
                client.user.name, client.notification = (
                    new_name,
                    f"The operator has renamed you {new_name}.",
                )
                client.notify_changed()
        return True

    def change_settings(self, user: User, name: str | None = None, **changes: Any) -> None:
        """Apply `changes` to the settings of `user`, rename them if `name` is given, and save the
        account.
        """
        with self.rename_with_rollback(user, name):
            user.settings = replace(user.settings, **changes)
        self._accounts.save_user(user)

    @contextmanager
    def rename_with_rollback(self, user: User, name: str | None) -> Iterator[None]:
        """Rename `user` if `name` is given, and restore the old name if the `with` block raises
        `StinkerError`.
        """
        old_name = user.name
        if name is not None:
            user.name = _validate_name(name, self._build_unavailable_predicate(user))
        try:
            yield
        except StinkerError:
            user.name = old_name
            raise

    def _find_user(self, key_fingerprint: str | None, guest_code: str | None) -> User | None:
        """Return the user with these credentials, or None.

        A connected user's existing object is reused.
        """
        connected_users = (client.user for client in self.clients.values())
        user = next(
            (
                candidate
                for candidate in connected_users
                if (candidate.key_fingerprint, candidate.guest_code)
                == (key_fingerprint, guest_code)
            ),
            None,
        )
        return user or self._accounts.find_user(key_fingerprint, guest_code)

    def _build_unavailable_predicate(self, user: User | None) -> Callable[[str], bool]:
        """Return a function that tests whether a name is withdrawn, or held by anyone but
        `user`.
        """
        is_held = self._build_held_predicate({user.id} if user else set())
        return lambda name: is_held(name) or self._accounts.is_name_withdrawn(name)

    def _build_held_predicate(self, excluded_ids: set[str]) -> Callable[[str], bool]:
        """Return a function that tests whether a name belongs to a bot character or to a user
        outside `excluded_ids`.
        """
        names = [
            *load_regular_characters(),
            *(
                client.user.name
                for user_id, client in self.clients.items()
                if user_id not in excluded_ids
            ),
            *(
                room_seat.player.name
                for room_seat in self._get_seats()
                if room_seat.user_id and room_seat.user_id not in excluded_ids
            ),
        ]
        used_names = set(map(normalize_name, names))
        return lambda name: (
            normalize_name(name) in used_names
            or bool(self._accounts.get_name_owner_ids(name) - excluded_ids)
        )


def _validate_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return `name` cleaned.

    Raise `SetupError` if it has no letter or digit, or `is_taken` rejects it.
    """
    if not normalize_name(name := sanitize_name(name)):
        raise SetupError("A name needs a letter or a digit.")
    if is_taken(name):
        raise SetupError(f"The name {name} is taken.")
    return name
