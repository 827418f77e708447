"""Display of a guest's seat code in the title bar, on request."""

from collections.abc import Iterable, Iterator
from copy import replace
from typing import override

from tui.app.base.bars import Title
from tui.app.game.pause import PauseScreen
from tui.controllers.keys import KeyBinding
from tui.rooms.client_session import ClientSession
from tui.rooms.table_session import TableSession


def iter_seat_code_bindings(client: ClientSession, key_names: str = "k i") -> Iterator[KeyBinding]:
    """Yield the binding that shows or hides the seat code, if `client` is a guest.

    The lobby uses K for the kids' game, so I is the key that works on every screen.
    """
    if client.user.guest_code:
        yield KeyBinding(
            key_names,
            client.toggle_seat_code,
            "hide code" if client.shows_seat_code else "seat code",
        )


class GuestPauseScreen(PauseScreen):
    """The pause screen with a seat code, shown instead of the room screen to a guest who plays
    alone.
    """

    def __init__(self, session: TableSession, client: ClientSession) -> None:
        super().__init__(session)
        self._client = client

    @override
    def get_title(self) -> Title:
        code = f"seat code {self._client.user.guest_code}"
        return replace(super().get_title(), clock=code * self._client.shows_seat_code)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        return (*super().get_key_bindings(), *iter_seat_code_bindings(self._client))
