"""The coach of You Little Stinker, which supplies win probabilities and hand-out hints."""

from contextlib import suppress

from ai.dice.hints import HandOutHint, build_hand_out_hint, format_hand_out
from ai.dice.odds import Odds
from ai.dice.solver import Solver, SolverError
from engine.dice.state import DiceView
from tui.controllers.status_message import Severity, StatusMessage


class DiceCoach:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.is_solving = False  # the solver has not finished
        self.hint: HandOutHint | None = None

    def get_win_probabilities(self, view: DiceView) -> tuple[float, ...]:
        """Return each seat's probability of winning, or () if the odds are not available."""
        odds = self._poll_odds(view)
        return odds.get_win_probabilities(view) if odds else ()

    def update_hint(self, view: DiceView) -> HandOutHint | None:
        """Compute, store and return the hint for the current hand-out; None if the odds are not
        available.
        """
        odds = self._poll_odds(view)
        self.hint = build_hand_out_hint(odds, view) if odds else None
        return self.hint

    def format_ranking(self, view: DiceView) -> tuple[StatusMessage, ...]:
        """Return a line each for the stored hint's best, second-best and worst hand-outs, or ()
        with no hint.
        """
        if self.hint is None:
            return ()
        options = self.hint.options
        ranked = {"best": options[0], "next": options[1]} if options[2:] else {"best": options[0]}
        return tuple(
            StatusMessage(
                f"{rank:<7}wins {option.giver_probability:5.1%} "
                f"  {format_hand_out(view, option.to)}",
                Severity.IMPORTANT if rank == "best" else Severity.MUTED,
            )
            for rank, option in (ranked | {"worst": options[-1]}).items()
        )

    def _poll_odds(self, view: DiceView) -> Odds | None:
        """Return the odds for this game, or None if they are unsolvable or not ready.

        Update `is_solving`.
        """
        self.is_solving, odds = False, None
        with suppress(SolverError):
            odds = self._solver.poll_odds(len(view.players), view.rules.faces)
            self.is_solving = odds is None
        return odds
