"""The interface that each judging mode implements."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from engine.events import Event
from engine.words.events import JudgingMode
from engine.words.state import Answer, Phase, WordsState


@dataclass(frozen=True, kw_only=True)
class JudgingLabels:
    """The user-visible names of a judging mode."""

    choice: str  # the value of the setup form's "Judge" field
    description: str  # that field's hint
    summary: str  # in a room's list of rules
    brief_summary: str  # the same, on a narrow screen
    house_rule: str  # in a transcript's heading; "" for the standard rule
    race_tip: str  # shown once to each player, during a race


class JudgingStrategy(ABC):
    """A judging mode: its labels, who reads when, who chooses, and who wins."""

    mode: JudgingMode
    labels: JudgingLabels
    has_judge: bool  # False if every player answers and votes
    racers_left_at_end = 0  # 1 if the race selects the judge
    phase_after_race: Phase
    phase_after_readings: Phase
    enforces_reading_order: bool
    has_audience_vote = False

    def find_scheduled_judge(self, state: WordsState) -> int | None:
        """Return the judge of the round after `state.results`, or None if the race selects the
        judge or there is none.
        """
        return None

    @abstractmethod
    def get_reading_order(self, state: WordsState) -> list[int]:
        """Return the seats whose answers are still to be read, in order."""

    @abstractmethod
    def get_pending_choosers(self, state: WordsState) -> list[int]:
        """Return the seats that have yet to pick or vote for an answer, once all are read."""

    @abstractmethod
    def create_choice_event(self, seat: int, answer: Answer, remark: str, by_bot: bool) -> Event:
        """Return the event by which `seat` picks or votes for `answer`."""

    def create_abstention_event(self, seat: int) -> Event | None:
        """Return the event by which `seat` chooses nothing, or None if the round needs its
        choice.
        """
        return None

    @abstractmethod
    def find_forced_event(self, state: WordsState) -> Event | None:
        """Return the next event if this strategy leaves no choice about it, else None."""

    def apply_judging_event(self, state: WordsState, event: Event) -> WordsState | None:
        """Return the state after an event specific to this strategy, or None for any other
        event.
        """
        return None
