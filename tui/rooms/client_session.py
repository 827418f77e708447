"""The server-side state of one connection: its user, room and chat settings."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

from tui.controllers.chat import ChatDraft
from tui.storage.accounts import User


@dataclass(eq=False)
class ClientSession:
    user: User
    address: str
    login_name: str = ""  # the user name given to `ssh`
    connected_at: float = 0
    last_key_time: float = 0
    can_see_table: bool = True  # False while the window is too small for any screen
    room_code: str = ""  # empty in the lobby
    is_shared_screen: bool = False  # displays the table, and does not participate
    is_choosing_game: bool = False  # has the set-up form for their table's next game open
    shows_seat_code: bool = False
    knows_seat_code: bool = False  # has displayed it, or joined with it
    notify_changed: Callable[[], object] = lambda: None  # tells the app to refresh from this state
    notification: str = ""  # shown once
    disconnect_message: str = ""  # setting it ends the session
    muted_user_ids: set[str] = field(default_factory=set)
    mutes_everyone: bool = False
    chat_draft: ChatDraft = field(default_factory=ChatDraft)
    progress_key: str = ""  # the `ProgressOwner.key` that this client has claimed

    @property
    def identity(self) -> str:
        """An ID that is stable across connections.

        A guest's user ID is not, so theirs is a hash of login name and address.
        """
        if self.user.key_fingerprint:
            return self.user.id
        return hashlib.sha256(f"{self.login_name}@{self.address}".encode()).hexdigest()

    @property
    def identity_keys(self) -> set[str]:
        """The IDs that room bans and locks match: the user ID and `identity`."""
        return {self.user.id, self.identity}

    def toggle_seat_code(self) -> None:
        """Show or hide the guest's seat code, and record that they have seen it."""
        self.shows_seat_code, self.knows_seat_code = not self.shows_seat_code, True

    def request_disconnect(self, message: str) -> None:
        """Tell the client's app to end the session and show `message`."""
        self.disconnect_message = message
        self.notify_changed()
