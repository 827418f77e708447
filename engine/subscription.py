"""One client's attachment to a table. It exposes views, never the state or the log."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from engine.errors import Illegal
from engine.game import BaseState

if TYPE_CHECKING:
    from engine.table import Table


class Subscription[ViewT: BaseState, ActionT]:
    """One client, which plays any number of seats or none, and is notified of changes."""

    def __init__(
        self,
        table: Table[Any, ViewT, ActionT],
        seats: tuple[int, ...],
        on_change: Callable[[], object],
        guest_key: str,
    ) -> None:
        self._table = table
        self.seats = seats
        self.guest_key = guest_key
        self.on_change = on_change
        self._cached_view: tuple[object, int, ViewT] | None = None

    @property
    def view(self) -> ViewT:
        """What this client may see, cached until the table changes."""
        table, cached = self._table, self._cached_view
        if cached is None or cached[0] is not table.state or cached[1] != table.change_count:
            cached = self._cached_view = (
                table.state,
                table.change_count,
                table.build_view(self.seats, self.guest_key),
            )
        return cached[2]

    def submit_action(self, seat: int, action: ActionT) -> None:
        """Play `action` for `seat`.

        Raise `Illegal` if the seat is not this client's, or the rules forbid it.
        """
        if seat not in self.seats:
            raise Illegal("That seat is not yours to play.")
        self._cached_view = None  # some actions change the view but not the state
        self._table.submit_action(seat, action)

    def submit_guest_action(self, action: ActionT) -> None:
        """Vote or laugh as a spectator. Raise `Illegal` if there is no `guest_key`.

        Other subscribers are not notified until the action has a public effect.
        """
        if not self.guest_key:
            raise Illegal("This screen only watches.")
        self._cached_view = None
        self._table.submit_guest_action(self.guest_key, action)
        self.on_change()

    def acknowledge_pause(self) -> None:
        """Mark this client as ready to continue. The pause ends once every playing client is."""
        self._table.acknowledge_pause(self)

    def leave_table(self) -> None:
        """Detach this client from the table."""
        self._table.remove_subscription(self)
