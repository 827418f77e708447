"""One-sentence explanations of why the best hand-out is best.

The solver produces only probabilities, so each candidate explanation is checked against its table,
the most informative first. None says "you", because a review explains every player's moves.
"""

from collections.abc import Iterator

from ai.dice.odds import (
    PERCENTAGE_POINT,
    HandOutOption,
    Odds,
    compute_no_mud_probability,
    compute_piles_after_roll,
    compute_winning_roll_probability,
    count_later_protected_turns,
    is_winning_roll,
)
from engine.dice.state import DiceState
from engine.game import with_item
from engine.text import format_count, join_names

MAX_LENGTH = 76
NEGLIGIBLE_COST = PERCENTAGE_POINT / 10  # about the solver's own maximum error from a best response


def explain_best_hand_out(odds: Odds, state: DiceState, options: tuple[HandOutOption, ...]) -> str:
    """Return a sentence of at most `MAX_LENGTH` characters on why `options[0]` is best."""
    if is_winning_roll(state):
        return "No dice are left to keep, so every hand-out wins."
    if len(options) == 1:
        return "With one rival there is nothing to choose."
    if options[-1].cost < NEGLIGIBLE_COST:
        return (
            "It hardly matters: every hand-out gives about "
            f"{options[0].giver_probability:.0%} to win."
        )
    reasons = _HandOutExplainer(odds, state, options).iter_explanations()
    return next(reason for reason in reasons if len(reason) <= MAX_LENGTH)


class _HandOutExplainer:
    """Generates the explanations that are true of one position."""

    def __init__(self, odds: Odds, state: DiceState, options: tuple[HandOutOption, ...]) -> None:
        self.odds, self.options, self.best, self.get_name = odds, options, options[0], state.name
        self.cards, self.mud = compute_piles_after_roll(state)
        self.rivals = state.others(state.turn.seat)
        self.next_seat, self.protected_turns = self.rivals[0], count_later_protected_turns(state)
        self.target_seats = [seat for seat in self.rivals if self.best.to[seat]]
        # Rivals who get nothing, although they have no more dice than some target.
        max_target_dice = max(self.cards[seat] for seat in self.target_seats)
        self.spared_seats = [
            s
            for s in self.rivals
            if s not in self.target_seats and self.cards[s] <= max_target_dice
        ]

    def iter_explanations(self) -> Iterator[str]:
        """Yield every explanation that applies, most informative first, ending with a
        generic one.
        """
        yield from self._explain_helpful_die()
        yield from self._explain_puddle_risk()
        if len(self.target_seats) > 1:
            yield from self._explain_split()
        else:
            yield from self._explain_puddle_shift()
            yield from self._explain_blocked_win()
            yield from self._explain_single_target(self.target_seats[0])
        yield (
            f"This is worth {_format_percentage_points(self.options[-1].cost)} "
            "more than the worst hand-out."
        )

    def _compute_probability_deltas(self, seat: int, dice_count: int) -> list[float]:
        """Return the change in each seat's win probability if only `seat` gets `dice_count`
        dice.
        """
        new_cards = with_item(self.cards, seat, self.cards[seat] + dice_count)
        before, after = (
            self.odds.get_probabilities_before_roll(
                cards, self.mud, self.next_seat, self.protected_turns
            )
            for cards in (self.cards, new_cards)
        )
        return [new - old for old, new in zip(before, after, strict=True)]

    def _explain_helpful_die(self) -> Iterator[str]:
        """Yield a sentence for each spared rival whom another die would help to roll mud."""
        for seat in self.spared_seats:
            if self.mud and self._compute_probability_deltas(seat, 1)[seat] >= NEGLIGIBLE_COST:
                name = self.get_name(seat)
                yield f"With {self.mud} in the puddle, another die would only help {name} roll mud."

    def _explain_puddle_risk(self) -> Iterator[str]:
        """Yield a sentence if the next player gets nothing and will probably take the puddle."""
        held = self.cards[self.next_seat]
        risk = compute_no_mud_probability(held, self.odds.faces, self.protected_turns > 0)
        if self.next_seat not in self.target_seats and self.mud >= 2 and risk > 0.5:
            yield (
                f"Leave {self.get_name(self.next_seat)} to the "
                f"puddle: a roll of {_format_dice_count(held)}"
                f" misses the mud {risk:.0%} of the time."
            )

    def _explain_split(self) -> Iterator[str]:
        """Yield sentences that compare splitting the dice with giving them all to one rival."""
        unsplit = next(option for option in self.options if max(option.to) == sum(option.to))
        name = self.get_name(unsplit.to.index(max(unsplit.to)))
        if unsplit.cost < NEGLIGIBLE_COST:
            yield f"A close call: giving all to {name} is almost as good as sharing."
            return
        loss = _format_percentage_points(unsplit.cost)
        if all(
            self._compute_probability_deltas(seat, self.best.to[seat])[seat] < 0
            for seat in self.target_seats
        ):
            names = join_names([self.get_name(seat) for seat in self.target_seats])
            yield f"Slow down {names}: giving all to {name} costs {loss}."
        yield f"Sharing them beats giving all to {name} by {loss}."

    def _explain_puddle_shift(self) -> Iterator[str]:
        """Yield a sentence if giving to the next player moves the puddle's risk to the one
        after.
        """
        if self.target_seats == [self.next_seat] and self.mud >= 2:
            effect, after = (
                self._compute_probability_deltas(self.next_seat, self.best.to[self.next_seat]),
                self.rivals[1],
            )
            if effect[after] <= min(effect[self.next_seat], -NEGLIGIBLE_COST):
                first, second = self.get_name(self.next_seat), self.get_name(after)
                yield f"More dice help {first} roll mud, which leaves the puddle for {second}."

    def _explain_blocked_win(self) -> Iterator[str]:
        """Yield a sentence if the hand-out makes a win on the next roll at least 5 points less
        likely.
        """
        held = self.cards[self.next_seat]
        before = compute_winning_roll_probability(held, self.mud, self.odds.faces)
        after = compute_winning_roll_probability(
            held + self.best.to[self.next_seat], self.mud, self.odds.faces
        )
        if before - after >= 5 * PERCENTAGE_POINT and not self.protected_turns:
            name = self.get_name(self.next_seat)
            yield f"This cuts {name}'s chance to win next roll from {before:.0%} to {after:.0%}."

    def _explain_single_target(self, seat: int) -> Iterator[str]:
        """Yield sentences that compare giving everything to `seat` with the best option that spares
        it.
        """
        name, held = self.get_name(seat), self.cards[seat]
        other = next(option for option in self.options if not option.to[seat])
        if other.cost < NEGLIGIBLE_COST:
            rest = join_names([self.get_name(rival) for rival in self.rivals if other.to[rival]])
            yield f"A close call: giving to {rest} instead is almost as good."
        spared, hit = other.win_probabilities[seat], self.best.win_probabilities[seat]
        if spared - hit >= PERCENTAGE_POINT:
            comparison = f"{spared:.0%} to win if spared, {hit:.0%} if not"
            if not self.spared_seats:
                yield f"{name} has only {_format_dice_count(held)}: {comparison}."
            for rival in self.spared_seats:
                if self.rivals.index(seat) < self.rivals.index(rival):
                    yield f"{name} rolls before {self.get_name(rival)}: {comparison}."
            yield f"{name} is the one to slow: {comparison}."
        if other.cost >= NEGLIGIBLE_COST:
            yield (
                f"The best hand-out that spares {name} costs "
                f"{_format_percentage_points(other.cost)}."
            )


def _format_dice_count(count: int) -> str:
    return format_count(count, "die", "dice")


def _format_percentage_points(probability: float) -> str:
    """Format `probability` in percentage points: 0.025 is "2.5 points"."""
    return f"{probability / PERCENTAGE_POINT:.1f} points"
