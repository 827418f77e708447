"""The captions and tips that depend on how a round is judged."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple, override

from engine.text import format_count, join_names
from engine.words.judging import get_judging_strategy
from engine.words.state import UNKNOWN_SEAT, Answer, Phase, RoundResult, Vote
from engine.words.view import WordsView
from tui.controllers.instructions import CONFIRM, Instruction
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.tips import Tip
from tui.controllers.words.names import (
    describe_likes,
    format_author_name,
    format_byline,
    format_seat_name,
)


class VerdictRemark(NamedTuple):
    """A judge's or a voter's comment on the winning answer."""

    seat: int
    text: str
    byline: str  # empty if the speaker is obvious


class JudgingText(ABC):
    """The captions and tips of one kind of judging. A mode's own labels are in its strategy."""

    CHOOSE_DESCRIPTION: str  # the footer's description of Enter on the highlighted answer

    @abstractmethod
    def describe_judging(self, view: WordsView) -> str:
        """Return a sentence that tells a spectator of the race how the round will be decided."""

    @abstractmethod
    def build_race_caption(
        self, view: WordsView, has_tiles: bool, last_bot_waits: bool
    ) -> StatusMessage | None:
        """Return the caption for a seat that has not yelled, or None to use the default.

        `has_tiles` is whether its tray holds any tile.
        """

    @abstractmethod
    def build_race_end_caption(self, view: WordsView) -> StatusMessage:
        """Return the caption for the pause between the race and the first reading."""

    @abstractmethod
    def get_judge_name(self, view: WordsView) -> str:
        """Return the display name of whoever decides the round: the judge, or "the voters"."""

    @abstractmethod
    def build_decision_caption(self, view: WordsView) -> StatusMessage:
        """Return the caption for choosing the winner, after every answer has been read."""

    @abstractmethod
    def get_hurry_warning(self) -> str:
        """Return the sentence that tells a hurried player what happens if they do not choose."""

    @abstractmethod
    def format_verdict(self, view: WordsView, result: RoundResult, winner: Answer) -> str:
        """Return a clause that says who won a round of several answers.

        The caller appends the points.
        """

    @abstractmethod
    def find_verdict_remark(self, view: WordsView, result: RoundResult) -> VerdictRemark | None:
        """Return the remark to show with the verdict of `result`, or None."""
        ...

    @abstractmethod
    def format_title_text(self, view: WordsView) -> str:
        """Return a short text about the judging for the title bar, or ""."""

    @abstractmethod
    def iter_tips(self, view: WordsView, has_tiles: bool) -> Iterator[Tip]:
        """Yield the tips about judging that apply to `view`.

        `has_tiles` is whether the tray holds any tile.
        """
        ...


def format_author_or_you(view: WordsView, answer: Answer) -> str:
    """Return "you" if the viewing player wrote `answer`, otherwise its author's name."""
    is_own = answer.seat == view.seat and not answer.by_bot
    return "you" if is_own else format_author_name(view, answer)


_ROUNDS_BEFORE_JUDGE_PROMPT = 3


class SingleJudgeText(JudgingText):
    CHOOSE_DESCRIPTION = "pick this one"

    @override
    def get_judge_name(self, view: WordsView) -> str:
        return "the judge" if view.judge is None else format_seat_name(view, view.judge)

    @override
    def build_decision_caption(self, view: WordsView) -> StatusMessage:
        if view.choosable_indices:
            return StatusMessage("You are the judge. Which answer wins?", Severity.IMPORTANT)
        return StatusMessage(f"{self.get_judge_name(view)} is deciding.")

    @override
    def get_hurry_warning(self) -> str:
        return "Pick now, or a bot picks for you."

    @override
    def format_verdict(self, view: WordsView, result: RoundResult, winner: Answer) -> str:
        assert result.judge is not None
        is_you = result.judge == view.seat and not result.judged_by_bot
        name = format_byline(view, result.judge, result.judge_byline)
        return f"{'You pick' if is_you else f'{name} picks'} {format_author_or_you(view, winner)}"

    @override
    def find_verdict_remark(self, view: WordsView, result: RoundResult) -> VerdictRemark | None:
        if result.judge is None or not result.remark:
            return None
        return VerdictRemark(
            result.judge, result.remark, result.judge_byline * result.judged_by_bot
        )

    @override
    def format_title_text(self, view: WordsView) -> str:
        is_another = view.judge is not None and view.judge != view.seat
        return f"{self.get_judge_name(view)} is the judge" if is_another else ""

    @override
    def iter_tips(self, view: WordsView, has_tiles: bool) -> Iterator[Tip]:
        if view.phase is Phase.RACE and has_tiles:
            yield Tip("score", "If the judge picks your answer, each tile in it scores a point.")
        if view.judge == view.seat and view.phase in (Phase.READING, Phase.JUDGING):
            yield Tip(
                "judge", "The judge cannot score, but picks the winner, for any reason at all."
            )


class SlowestJudgeText(SingleJudgeText):
    @override
    def describe_judging(self, view: WordsView) -> str:
        return "The slowest will judge."

    @override
    def build_race_caption(
        self, view: WordsView, has_tiles: bool, last_bot_waits: bool
    ) -> StatusMessage | None:
        if view.volunteer_seat == view.seat:
            text = "You'll judge this one, as soon as the others have yelled."
            return StatusMessage(text, Severity.IMPORTANT)
        if view.racing_count == 2:
            rivals = [
                format_seat_name(view, seat) for seat in view.racing_seats if seat != view.seat
            ]
            rival = "one other" if view.rules.hidden else rivals[0]
            if last_bot_waits:
                waiting_bot = "the last bot" if view.rules.hidden else rival
                return StatusMessage(
                    t"Take your time: {waiting_bot} will wait. {CONFIRM} yells “Stinker!”"
                )
            text = f"Only {join_names(['you', rival])} are left. The slower judges."
            return StatusMessage(text, Severity.WARNING)
        if not has_tiles and _should_suggest_judging(view):
            return StatusMessage(
                Instruction(
                    "Spell an answer, or press F2 to take a turn as judge.",
                    "Spell an answer, or tap “be judge”.",
                ),
                Severity.IMPORTANT,
            )
        return None

    @override
    def build_race_end_caption(self, view: WordsView) -> StatusMessage:
        if view.judge == view.seat:
            reason = "Time's up, and" if view.is_time_up else "Everyone else has yelled, so"
            return StatusMessage(f"{reason} you are the judge!", Severity.IMPORTANT)
        prefix = "Time's up! " if view.is_time_up else ""
        return StatusMessage(f"{prefix}{self.get_judge_name(view)} didn't yell, and is the judge.")

    @override
    def iter_tips(self, view: WordsView, has_tiles: bool) -> Iterator[Tip]:
        yield from super().iter_tips(view, has_tiles)
        if view.phase is Phase.RACE and view.racing_count < len(view.players):
            yield Tip("race", get_judging_strategy(view).labels.race_tip)


class ScheduledJudgeText(SingleJudgeText):
    """The text of any mode whose judge is known before the race."""

    @override
    def describe_judging(self, view: WordsView) -> str:
        return f"{self.get_judge_name(view)} will judge."

    @override
    def build_race_caption(
        self, view: WordsView, has_tiles: bool, last_bot_waits: bool
    ) -> StatusMessage | None:
        if view.judge == view.seat:
            text = f"It's your turn to judge, so sit back. Still spelling: {view.racing_count}."
            return StatusMessage(text, Severity.IMPORTANT)
        if not has_tiles and view.judge is not None:
            if likes := describe_likes(view, view.judge):
                return StatusMessage(f"{self.get_judge_name(view)} is judging, and {likes}.")
            return StatusMessage(
                f"Spell an answer to please {self.get_judge_name(view)}, who is judging."
            )
        return None

    @override
    def build_race_end_caption(self, view: WordsView) -> StatusMessage:
        prefix = "Time's up!" if view.is_time_up else "The answers are in."
        if view.judge == view.seat:
            return StatusMessage(f"{prefix} You are the judge.", Severity.IMPORTANT)
        return StatusMessage(f"{prefix} {self.get_judge_name(view)} is the judge.")

    @override
    def iter_tips(self, view: WordsView, has_tiles: bool) -> Iterator[Tip]:
        yield from super().iter_tips(view, has_tiles)
        if view.phase is Phase.RACE:
            yield Tip(view.rules.judging.value, get_judging_strategy(view).labels.race_tip)


def _should_suggest_judging(view: WordsView) -> bool:
    """Return whether the viewer is the only human and judged none of the last
    `_ROUNDS_BEFORE_JUDGE_PROMPT` rounds.
    """
    recent_results = view.results[-_ROUNDS_BEFORE_JUDGE_PROMPT:]
    has_judged = any(result.judge == view.seat for result in recent_results)
    return (
        view.has_single_human
        and len(recent_results) == _ROUNDS_BEFORE_JUDGE_PROMPT
        and not has_judged
    )


_MAX_LISTED_NAMES = 2


class VoteText(JudgingText):
    CHOOSE_DESCRIPTION = "vote for this one"

    @override
    def describe_judging(self, view: WordsView) -> str:
        return "Then comes the vote."

    @override
    def build_race_caption(
        self, view: WordsView, has_tiles: bool, last_bot_waits: bool
    ) -> StatusMessage | None:
        if view.racing_count == 1 and not view.has_single_human:
            return StatusMessage(
                t"Only you are still spelling. {CONFIRM} yells “Stinker!”", Severity.IMPORTANT
            )
        return None

    @override
    def build_race_end_caption(self, view: WordsView) -> StatusMessage:
        prefix = "Time's up!" if view.is_time_up else "The answers are in."
        return StatusMessage(f"{prefix} Listen well: you all vote.")

    @override
    def get_judge_name(self, view: WordsView) -> str:
        return "the voters"

    @override
    def build_decision_caption(self, view: WordsView) -> StatusMessage:
        if view.choosable_indices and view.chosen_index is None:
            prompt = "Which answer wins?" if view.seat is not None else "Be the audience!"
            return StatusMessage(f"{prompt} Cast your vote.", Severity.IMPORTANT)
        own_vote_text = (
            "" if view.chosen_index is None else f"You voted for number {view.chosen_index + 1}. "
        )
        names = [format_seat_name(view, seat) for seat in view.awaited_seats]
        if len(names) > _MAX_LISTED_NAMES:
            return StatusMessage(f"{own_vote_text}Waiting for {len(names)} more.")
        return StatusMessage(
            f"{own_vote_text}Waiting for {join_names(names) if names else 'the audience'}."
        )

    @override
    def get_hurry_warning(self) -> str:
        return "Vote now, or go without."

    @override
    def format_verdict(self, view: WordsView, result: RoundResult, winner: Answer) -> str:
        name, top_vote_count = format_author_or_you(view, winner), max(result.vote_counts)
        if result.is_tied:
            tie = (
                f"A tie at {format_count(top_vote_count, 'vote')}" if top_vote_count else "No votes"
            )
            return f"{tie}, and {name} yelled first"
        return f"{format_count(top_vote_count, 'vote')} for {name}"

    @override
    def find_verdict_remark(self, view: WordsView, result: RoundResult) -> VerdictRemark | None:
        """Return the remark of one voter for the winner, rotating by round, or None if none made
        one.
        """
        remarks = [
            VerdictRemark(vote.seat, vote.remark, format_byline(view, vote.seat, vote.byline))
            for vote in result.votes
            if vote.remark and vote.seat is not None
            if result.winner and result.answers[vote.answer_index].seat == result.winner.seat
        ]
        return remarks[view.round % len(remarks)] if remarks else None

    @override
    def format_title_text(self, view: WordsView) -> str:
        return "everyone votes"

    @override
    def iter_tips(self, view: WordsView, has_tiles: bool) -> Iterator[Tip]:
        if view.phase is Phase.RACE and has_tiles:
            yield Tip("votes", "If your answer gets most votes, each tile in it scores a point.")
        if view.phase is Phase.RACE and view.racing_count < len(view.players):
            yield Tip("tie", get_judging_strategy(view).labels.race_tip)
        if view.choosable_indices:
            yield Tip("vote", "Vote for any answer but your own. It is secret until all are in.")


def build_tally_caption(view: WordsView, revealed_votes: Sequence[Vote]) -> StatusMessage:
    """Return the caption that announces the last of `revealed_votes`."""
    if not revealed_votes:
        return StatusMessage("The votes are in…", Severity.IMPORTANT)
    vote = revealed_votes[-1]
    answer = f"“{view.read[vote.answer_index].text}”"
    if vote.seat is None:
        return StatusMessage(f"The audience's favourite: {answer}", Severity.INFO)
    if vote.seat == UNKNOWN_SEAT:
        return StatusMessage(f"A vote for {answer}")
    if vote.seat == view.seat and not vote.by_bot:
        return StatusMessage(f"You vote for {answer}")
    return StatusMessage(f"{format_byline(view, vote.seat, vote.byline)} votes for {answer}")


def get_judging_text(view: WordsView) -> JudgingText:
    """Return the provider of captions and tips for the game's judging mode."""
    strategy = get_judging_strategy(view)
    if not strategy.has_judge:
        return VoteText()
    return SlowestJudgeText() if strategy.racers_left_at_end else ScheduledJudgeText()
