"""The strategies for deciding a round. Other code uses only the `JudgingStrategy` interface."""

from collections.abc import Mapping

from engine.words.events import JudgingMode
from engine.words.judging.single_judge import RotatingJudgeStrategy, SlowestJudgeStrategy
from engine.words.judging.strategy import JudgingStrategy
from engine.words.judging.vote import VoteStrategy
from engine.words.state import PublicWordsState

JUDGING_STRATEGIES: Mapping[JudgingMode, JudgingStrategy] = {
    strategy.mode: strategy
    for strategy in (SlowestJudgeStrategy(), RotatingJudgeStrategy(), VoteStrategy())
}


def get_judging_strategy(state: PublicWordsState) -> JudgingStrategy:
    """Return the strategy for the game's judging mode."""
    return JUDGING_STRATEGIES[state.rules.judging]
