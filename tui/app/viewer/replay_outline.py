"""A replay's chapters, key moments and notes, as the viewer shows them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from engine.dice.events import StinkersGiven
from engine.events import DraftChanged
from engine.words.events import AnswerRead, Laughed, PitchSent, RoundWon, VoteCast
from replays.replay import Replay
from replays.timeline import (
    KeyMomentKind,
    ReplayFrame,
    build_frame,
    find_key_moments,
    list_chapter_indices,
)
from tui.app.viewer import analysis_text
from tui.app.viewer.analysis import Analysis
from tui.app.viewer.widgets.event_list import EventListItem
from tui.app.viewer.widgets.timeline import MOMENT_SEVERITIES
from tui.controllers.status_message import Severity, StatusMessage


class ReplayOutline:
    def __init__(
        self, replay: Replay, analysis: Analysis, seat: int, is_seat_perspective: bool
    ) -> None:
        """`seat` is under review.

        `is_seat_perspective` limits the text to what it saw at the time.
        """
        self.replay, self.perspective_seat = replay, seat if is_seat_perspective else None
        self.chapters = list_chapter_indices(replay)
        self.chart_data = analysis_text.build_chart_data(replay, analysis)
        all_moments = (*find_key_moments(replay), *analysis_text.get_mistake_moments(analysis))
        self.moments = sorted(all_moments, key=lambda moment: (moment.index, moment.kind.value))

        self._moment_kinds: dict[int, KeyMomentKind] = {}
        self._headlines: dict[int, list[StatusMessage]] = defaultdict(list)
        for moment in self.moments:
            self._moment_kinds.setdefault(moment.index, moment.kind)
            if moment.sentence:
                self._headlines[moment.index] += [
                    StatusMessage(moment.sentence, MOMENT_SEVERITIES[moment.kind])
                ]
        hand_outs = analysis.dice.hand_outs if analysis.dice else ()
        self._review_notes = {
            hand_out.index: analysis_text.build_hand_out_notes(replay, hand_out)
            for hand_out in hand_outs
        }
        self._review_notes |= {
            r.index: analysis_text.build_round_notes(replay, r, seat) for r in analysis.rounds
        }

    def format_position(self, index: int) -> str:
        """Return the position of event `index` in the game, such as "round 2 of 10" or "turn 5 of
        31".
        """
        if self.replay.game.id == "words":
            return f"round {self.replay.states[index].round} of {self.replay.header.rules.rounds}"
        return f"turn {max(1, bisect_right(self.chapters, index))} of {max(1, len(self.chapters))}"

    def get_win_probabilities(self, index: int) -> tuple[float, ...]:
        """Return each seat's win probability at event `index` of a dice game; empty until
        analyzed.
        """
        return tuple(
            self.chart_data.get_value(seat, index) for seat in range(len(self.chart_data.series))
        )

    def get_headlines(self, index: int) -> Sequence[StatusMessage]:
        """Return the messages that describe the key moments at event `index`."""
        return self._headlines.get(index, ())

    def get_notes(self, index: int) -> tuple[StatusMessage, ...]:
        """Return the headlines, quoted remark and review notes for event `index`."""
        return self._build_notes(index, build_frame(self.replay, index, self.perspective_seat))

    def build_list_item(self, index: int) -> EventListItem:
        """Return the event list's item for event `index`."""
        frame = build_frame(self.replay, index, self.perspective_seat)
        seat, chapter = frame.actor, bisect_right(self.chapters, index)
        return EventListItem(
            frame.sentence,
            actor=None if seat is None else StatusMessage(frame.view.name(seat), seat=seat),
            chapter=chapter if chapter and self.chapters[chapter - 1] == index else None,
            kind=self._moment_kinds.get(index),
            notes=self._build_notes(index, frame),
            is_minor=isinstance(frame.event, DraftChanged | PitchSent | Laughed),
        )

    def _build_notes(self, index: int, frame: ReplayFrame) -> tuple[StatusMessage, ...]:
        """Return the headlines, quoted remark and review notes for event `index`, shown by
        `frame`.
        """
        quote, speaker = _get_quote(frame)
        quoted = (
            [StatusMessage(f"{speaker}{speaker and ': '}“{quote}”", Severity.QUOTE)]
            if quote
            else []
        )
        return *self.get_headlines(index), *quoted, *self._review_notes.get(index, ())


def _get_quote(frame: ReplayFrame) -> tuple[str, str]:
    """Return the pitch or remark that accompanies `frame`'s event, and its speaker.

    The quote is "" if there is none. The speaker is "" if the event's description implies it.
    """
    match frame.event:
        case AnswerRead():
            answer = frame.view.read[-1]
            return answer.pitch, answer.pitch_byline * (answer.pitch_byline != answer.byline)
        case VoteCast(seat):
            return next((vote.remark for vote in frame.view.votes if vote.seat == seat), ""), ""
        case RoundWon():
            result = frame.view.results[-1]
            return result.remark, result.judge_byline * result.judged_by_bot
        case StinkersGiven(remark=quote):
            return quote, ""
    return "", ""
