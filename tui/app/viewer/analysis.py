"""The analysis of a replay (graded hand-outs, or assessed rounds) and its background loading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ai.dice.review import DiceReview, analyze_dice_game
from engine.events import get_seat_user_ids
from replays.replay import Replay
from tui.app.base.screen import StinkerScreen
from tui.controllers.keys import KeyBinding
from tui.storage.pack_snapshots import load_packs_for_replay
from tui.storage.services import Services

if TYPE_CHECKING:
    from ai.words.review import RoundReview


@dataclass(frozen=True, eq=False)
class Analysis:
    dice: DiceReview | None = None
    rounds: Sequence[RoundReview] = ()
    is_pending: bool = False
    error_message: str = ""


PENDING = Analysis(is_pending=True)


def compute_analysis(replay: Replay, services: Services) -> Analysis:
    """Grade the hand-outs of a dice game, or review each round of a word game.

    The first call can block for seconds. Running out of memory is reported in `error_message`.
    """
    try:
        if replay.game.id == "dice":
            odds = services.solver.get_odds(len(replay.names), replay.header.rules.faces)
            return Analysis(
                analyze_dice_game(odds, replay.states, [entry.event for entry in replay.entries])
            )
        if not replay.states[-1].results:
            return Analysis()
        from ai.words.review import analyze_rounds  # imported here, because it loads numpy

        packs = load_packs_for_replay(
            replay.header, services.get_pack_catalog(), services.user_id, for_review=True
        )
        return Analysis(rounds=analyze_rounds(replay.entries, replay.states, packs))
    except MemoryError:
        return Analysis(error_message="There is not enough memory to review this game.")


class AnalysisLoader:
    def __init__(
        self,
        screen: StinkerScreen,
        replay: Replay,
        on_change: Callable[[], object],
        analysis: Analysis = PENDING,
    ) -> None:
        """`on_change` is called when a new analysis arrives, or another seat is selected."""
        self._screen, self._on_change = screen, on_change
        self._seat_count = len(replay.names)
        self._latest_request_id = 0
        self.analysis = analysis
        self.seat = get_default_seat(replay, screen.stinker_app.services.user_id)

    def select_seat(self, seat: int) -> None:
        """Make `seat` the seat under review, wrapping around, and call `on_change`."""
        self.seat = seat % self._seat_count
        self._on_change()

    def get_seat_key_bindings(self) -> Iterator[KeyBinding]:
        """Yield a number key binding for each seat, which selects it for review."""
        for seat in range(self._seat_count):
            yield KeyBinding(str(seat + 1), partial(self.select_seat, seat))

    def start_analysis(self, replay: Replay) -> None:
        """Analyze `replay` in a thread. The results of earlier requests are discarded."""
        self._latest_request_id += 1
        request_id, services = self._latest_request_id, self._screen.stinker_app.services

        def run_analysis() -> None:
            self._screen.call_later(
                self._receive_analysis, request_id, compute_analysis(replay, services)
            )

        self._screen.run_worker(run_analysis, thread=True)

    def _receive_analysis(self, request_id: int, analysis: Analysis) -> None:
        """Store `analysis`, call `on_change` and redraw, unless `request_id` has been
        superseded.
        """
        if request_id == self._latest_request_id:
            self.analysis = analysis
            self._on_change()
            self._screen.redraw_screen()


def get_default_seat(replay: Replay, user_id: str | None) -> int:
    """Return the seat that `user_id` played in, or else the first human seat, or else 0."""
    user_ids, players = get_seat_user_ids(replay.entries), replay.states[-1].players
    if user_id and user_id in user_ids:
        return user_ids.index(user_id)
    return next((seat for seat, player in enumerate(players) if not player.bot), 0)
