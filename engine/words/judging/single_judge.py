"""The judging strategies in which one judge picks the winner."""

from typing import override

from engine.events import Event
from engine.words.events import JudgeChosen, JudgingMode, RoundWon
from engine.words.judging.strategy import JudgingLabels, JudgingStrategy
from engine.words.state import Answer, Phase, WordsState


class SingleJudgeStrategy(JudgingStrategy):
    """One seat judges: the one from `find_scheduled_judge`, or else the last in the race."""

    has_judge = True
    phase_after_race = Phase.NAME_JUDGE
    phase_after_readings = Phase.JUDGING
    enforces_reading_order = True

    @override
    def get_reading_order(self, state: WordsState) -> list[int]:
        assert state.judge is not None
        unread = state.unread_seats
        return [seat for seat in state.others(state.judge) if seat in unread]

    @override
    def get_pending_choosers(self, state: WordsState) -> list[int]:
        return [state.judge] if state.phase is Phase.JUDGING and state.judge is not None else []

    @override
    def create_choice_event(self, seat: int, answer: Answer, remark: str, by_bot: bool) -> Event:
        return RoundWon(answer.seat, answer.points, remark, by_bot)

    @override
    def find_forced_event(self, state: WordsState) -> Event | None:
        if state.phase is not Phase.NAME_JUDGE:
            return None
        return JudgeChosen(state.racing_seats[0] if state.judge is None else state.judge)


class SlowestJudgeStrategy(SingleJudgeStrategy):
    """The standard rule: the player who has not yelled when all the others have is the judge."""

    mode = JudgingMode.SLOWEST
    labels = JudgingLabels(
        choice="the slowest",
        description="The last one to yell picks the winner.",
        summary="slowest judges",
        brief_summary="slowest",
        house_rule="",
        race_tip="Someone has yelled! Whoever is left at the end has to judge.",
    )
    racers_left_at_end = 1


class RotatingJudgeStrategy(SingleJudgeStrategy):
    """Each seat judges in turn, and does not spell in that round."""

    mode = JudgingMode.ROTATING
    labels = JudgingLabels(
        choice="in turn",
        description="Each seat judges in turn, and does not spell that round.",
        summary="judging in turn",
        brief_summary="in turn",
        house_rule="rotating judge",
        race_tip="Everyone judges in turn, so being last to yell costs nothing.",
    )

    @override
    def find_scheduled_judge(self, state: WordsState) -> int:
        return len(state.results) % len(state.players)
