"""The `stinker odds` command."""

from typing import Annotated

import typer

from ai.dice.hints import build_hand_out_hint, compute_mud_risk, format_hand_out
from ai.dice.odds import PERCENTAGE_POINT, Odds, is_winning_roll
from ai.dice.solver import Solver
from engine.dice.events import DiceRules, Face, Faces
from engine.dice.game import DICE
from engine.dice.state import TOTAL_DICE, DicePhase, DiceState, Turn
from engine.errors import SetupError
from engine.events import Player
from engine.text import format_count
from tui.cli.options import FacesOption, JsonOption
from tui.cli.output import print_json, print_line
from tui.controllers.options import parse_faces
from tui.storage.paths import get_cache_directory

_MAX_LISTED_HAND_OUTS = 10


def print_odds(
    dice: Annotated[
        str,
        typer.Option(metavar="3,5,2", help="Each player's dice, from the roller to the left."),
    ],
    mud: Annotated[int, typer.Option(metavar="N", help="Dice on the Mud Puddle.")] = 0,
    faces: FacesOption = None,
    stinkers: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            help="Rank the ways to hand out K Little Stinkers. "
            "Give --dice and --mud as they lie after sorting, without those K.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print dice win chances, or rank the hand-outs."""
    state = _build_dice_state(_parse_dice_counts(dice), mud, stinkers, parse_faces(faces))
    solved_odds = Solver(get_cache_directory()).get_odds(len(state.players), state.rules.faces)
    if as_json:
        print_json(_build_json_report(solved_odds, state))
    elif state.phase is DicePhase.HAND_OUT:
        _print_hand_outs(solved_odds, state)
    else:
        _print_win_probabilities(solved_odds, state)


def _parse_dice_counts(text: str) -> tuple[int, ...]:
    """Parse the `--dice` value, such as "3,5,2", into each player's number of dice."""
    try:
        return tuple(map(int, text.split(",")))
    except ValueError:
        raise SetupError("--dice is a count for each player, roller first, as in 3,5,2.") from None


def _build_dice_state(
    dice_counts: tuple[int, ...], mud_count: int, stinker_count: int | None, faces: Faces
) -> DiceState:
    """Build the state in which seat 0 is about to roll, or to hand out `stinker_count` Little
    Stinkers if that is given.

    Raise `SetupError` if the counts describe no possible position.
    """
    DICE.check_player_count(len(dice_counts))
    if min(*dice_counts, mud_count) < 0:
        raise SetupError("A count in --dice or --mud cannot be below 0.")
    if stinker_count is not None and stinker_count < 1:
        raise SetupError(f"--stinkers is 1 or more, not {stinker_count}.")
    hand_out_count = stinker_count or 0
    if (total := sum(dice_counts) + mud_count + hand_out_count) > TOTAL_DICE:
        raise SetupError(f"That makes {total} dice, and the box has {TOTAL_DICE}.")
    for seat, dice_count in enumerate(dice_counts):
        if not dice_count and (seat or not hand_out_count):
            raise SetupError(f"Player {seat + 1} has no dice, so has already won.")
    return DiceState(
        players=tuple(Player(f"Player {seat + 1}") for seat in range(len(dice_counts))),
        rules=DiceRules(faces, first=0),
        phase=DicePhase.HAND_OUT if hand_out_count else DicePhase.ROLL,
        turn=Turn(1, 0, (Face.STINKER,) * hand_out_count),
        cards=dice_counts,
        mud=mud_count,
        apple=TOTAL_DICE - total,
    )


def _build_json_report(odds: Odds, state: DiceState) -> dict[str, object]:
    """Return the `--json` output: each seat's win probability and, in the hand-out phase, the
    ranked hand-outs.
    """

    def round_probabilities(probabilities: tuple[float, ...]) -> list[float]:
        return [round(probability, 8) for probability in probabilities]

    report: dict[str, object] = {"win": round_probabilities(odds.get_win_probabilities(state))}
    if state.phase is DicePhase.HAND_OUT:
        report["hand_outs"] = [
            {
                "to": option.to,
                "win": round_probabilities(option.win_probabilities),
                "cost": round(option.cost, 8),
            }
            for option in odds.rank_hand_outs(state)
        ]
    return report


def _print_win_probabilities(odds: Odds, state: DiceState) -> None:
    """Print each seat's win probability with a bar, and the roller's risk of taking the mud."""
    print_line(f"Player 1 is about to roll, with {_describe_puddle(state)}.")
    print_line("")
    print_line(f"{'':<8}{'dice':>6}{'wins':>8}")
    for seat, probability in enumerate(odds.get_win_probabilities(state)):
        bar = "#" * round(40 * probability)
        print_line(f"{state.name(seat)}{state.cards[seat]:>6}{probability:>8.1%}  {bar}".rstrip())
    if risk := compute_mud_risk(state):
        print_line("")
        print_line(f"Player 1 misses the mud, and takes the puddle, {risk:.1%} of the time.")


def _print_hand_outs(odds: Odds, state: DiceState) -> None:
    """Print the best hand-outs with their win probability and cost, then the explanation of the
    best one.
    """
    advice = build_hand_out_hint(odds, state)
    stinkers_text = format_count(state.turn.count(Face.STINKER), "Little Stinker")
    print_line(f"Player 1 has {stinkers_text} to give, with {_describe_puddle(state)}.")
    if not is_winning_roll(state):
        print_line("")
        print_line(f"{'wins':>6}{'cost':>7}  hand-out")
        for option in advice.options[:_MAX_LISTED_HAND_OUTS]:
            cost_text = "best" if option is advice.best else f"{option.cost / PERCENTAGE_POINT:.2f}"
            print_line(
                f"{option.giver_probability:>6.2%}{cost_text:>7} "
                f" {format_hand_out(state, option.to)}"
            )
        if unlisted_options := advice.options[_MAX_LISTED_HAND_OUTS:]:
            print_line(
                f"and {len(unlisted_options)} more, down to "
                f"{unlisted_options[-1].giver_probability:.2%}"
            )
        print_line("")
    print_line(advice.explanation)


def _describe_puddle(state: DiceState) -> str:
    """Return a phrase for the number of dice on the Mud Puddle, such as "2 dice in the puddle"."""
    return (
        f"{format_count(state.mud, 'die', 'dice')} in the puddle"
        if state.mud
        else "the puddle empty"
    )
