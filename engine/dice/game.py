"""The `GameDefinition` of You Little Stinker."""

from engine.dice import rules
from engine.dice.events import DiceRules, MudTaken, Rolled, StinkersGiven, TurnEnded
from engine.dice.state import build_view
from engine.game import GameDefinition

DICE = GameDefinition(
    id="dice",
    title="You Little Stinker",
    player_counts=range(2, 6),
    rules_type=DiceRules,
    event_types=(Rolled, MudTaken, StinkersGiven, TurnEnded),
    create_initial_state=rules.create_initial_state,
    apply_game_event=rules.apply_game_event,
    build_view=build_view,
)
