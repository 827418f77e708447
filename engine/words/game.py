"""The `GameDefinition` of Stinker."""

from engine.game import GameDefinition
from engine.words import events, rules
from engine.words.view import build_view

WORDS = GameDefinition(
    id="words",
    title="Stinker",
    player_counts=range(3, 13),
    rules_type=events.WordsRules,
    event_types=(
        events.TilesDealt,
        events.TilesPassed,
        events.PromptDrawn,
        events.StinkerCalled,
        events.JudgeChosen,
        events.AnswerRead,
        events.RoundWon,
        events.TimeUp,
        events.VoteCast,
        events.AudienceVoted,
        events.AnswerDisqualified,
        events.RoundVoid,
        events.PitchSent,
        events.Laughed,
        events.AnswerHidden,
        events.KeyboardTaken,
        events.Spelled,
    ),
    create_initial_state=rules.create_initial_state,
    apply_game_event=rules.apply_game_event,
    build_view=build_view,
    end_early=rules.end_early,
    get_replay_version=lambda options, players: (
        1 if rules.is_standard_game(options, players) else 2
    ),
)
