"""Builds the spectator display's content for the word game, from a spectator's view only."""

from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

from ai.characters import Mood
from engine.text import format_count, join_names
from engine.words.state import Answer, Phase, RoundResult, Vote
from engine.words.view import WordsView
from replays.narration import describe_round_result, describe_vote
from tui.app.base.drawing.portrait import get_seat_portrait
from tui.app.base.drawing.text import format_duration
from tui.app.spectator_display.widgets.canvas import (
    AnswerGridDisplay,
    DisplayModel,
    RaceDisplay,
    SingleAnswerDisplay,
)
from tui.app.spectator_display.widgets.player_list import PlayerEntry
from tui.app.spectator_display.widgets.single_answer import PublicAnswerModel
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.words.captions import build_suspense_caption
from tui.controllers.words.model import LOW_TIME_MS, get_revealed_votes, has_verdict
from tui.controllers.words.names import format_author_name, format_seat_name
from tui.terminal.color_roles import ColorRole, get_seat_color

_AUTHOR_REVEAL_DELAY_MS = 4500  # how long a verdict shows before hidden authors are revealed
_MAX_LISTED_NAMES = 3  # in one caption


@dataclass(frozen=True)
class DisplayFrame:
    """A spectator's view of a word game, with the table's timers at one moment."""

    view: WordsView
    pause_elapsed_ms: int | None
    race_elapsed_ms: int
    time_left_ms: int | None

    @property
    def clock_text(self) -> str:
        if self.time_left_ms is not None:
            return format_duration(self.time_left_ms + 999)
        return format_duration(self.race_elapsed_ms) if self.view.phase is Phase.RACE else ""

    @property
    def revealed_votes(self) -> tuple[Vote, ...]:
        return get_revealed_votes(self.view, self.pause_elapsed_ms)


def build_words_display(frame: DisplayFrame) -> tuple[DisplayModel, StatusMessage]:
    """Return the display model and the caption for the phase of the game in `frame`."""
    view = frame.view
    if has_verdict(view):
        return _build_verdict_display(frame, view.results[-1])
    if view.phase in (Phase.TILES, Phase.DRAW):
        judge_text = "" if view.judge is None else f" {view.get_display_name(view.judge)} judges."
        face_down_model = RaceDisplay(
            f"Round {view.round}", _build_race_entries(view), is_face_up=False
        )
        return face_down_model, StatusMessage(f"Look at your tiles.{judge_text}")
    if view.is_paused and not view.read:  # hide the prompt, so that nobody can study it
        return RaceDisplay("Paused", _build_race_entries(view), is_face_up=False), StatusMessage(
            "The host has paused."
        )
    if not view.read:
        is_urgent = frame.time_left_ms is not None and frame.time_left_ms <= LOW_TIME_MS
        clock = frame.clock_text if view.phase is Phase.RACE else ""
        return RaceDisplay(
            view.prompt, _build_race_entries(view), clock, is_urgent
        ), _build_race_caption(view)
    is_just_read = (
        frame.pause_elapsed_ms is not None
        and view.phase is not Phase.TALLY
        and not view.suspense_ms
    )
    if view.phase is Phase.READING or is_just_read:
        answer, number = view.read[-1], len(view.read)
        title = (
            f"{number}. {format_author_name(view, answer)}" if answer.byline else f"Answer {number}"
        )
        quote = _format_quote(answer.pitch, answer.pitch_byline, answer.byline)
        message = StatusMessage(f"Answer {number} of {view.answer_count}")
        portrait = None if answer.is_anonymous else get_seat_portrait(view, answer.seat)
        return SingleAnswerDisplay(
            view.prompt, _build_answer_model(view, answer), title, quote, portrait=portrait
        ), message
    return AnswerGridDisplay(
        view.prompt, _build_answer_models(view, frame.revealed_votes)
    ), _build_judging_caption(frame)


def iter_display_accessible_text(frame: DisplayFrame) -> Iterator[str]:
    """Yield screen reader lines for the scores, the prompt, who has yelled and each read answer."""
    view = frame.view
    yield (
        "Scores: "
        f"{', '.join(f'{entry.name} {entry.score_text}' for entry in build_standings(view))}"
    )
    if view.prompt and (view.read or not view.is_paused):
        yield f"Card: {view.prompt}"
    if view.phase is Phase.RACE and view.yelled_seats:
        yield f"Yelled: {join_names([view.get_display_name(seat) for seat in view.yelled_seats])}"
    answer_models = _build_answer_models(view, frame.revealed_votes)
    for number, (answer, answer_model) in enumerate(
        zip(view.read, answer_models, strict=True), start=1
    ):
        author_text = f", by {answer.byline}" if answer.byline else ""
        counts = (len(answer_model.voters), "vote"), (answer.laugh_count, "laugh")
        counts_text = "".join(f", {format_count(count, noun)}" for count, noun in counts if count)
        quote = _format_quote(answer.pitch, answer.pitch_byline, answer.byline)
        yield f"Answer {number}{author_text}: {answer.text}{counts_text}. {quote}".strip()


def build_standings(
    view: WordsView, highlighted_seats: tuple[int, ...] = ()
) -> tuple[PlayerEntry, ...]:
    """Return each player's name and score, highest score first, highlighting
    `highlighted_seats`.
    """
    scores = view.scores
    return tuple(
        PlayerEntry(
            format_seat_name(view, seat),
            get_seat_color(seat),
            str(scores[seat]),
            seat in highlighted_seats,
        )
        for seat in sorted(view.seats, key=lambda seat: -scores[seat])
    )


def _build_race_entries(view: WordsView) -> tuple[PlayerEntry, ...]:
    """Return each player's name and score in seat order, highlighting those who have yelled.

    Those names also get a "!", for screens without color.
    """
    return tuple(
        PlayerEntry(
            format_seat_name(view, seat) + "!" * (seat in view.yelled_seats),
            ColorRole.FAINT
            if seat in view.sat_out_seats or seat == view.judge
            else get_seat_color(seat),
            str(score),
            is_highlighted=seat in view.yelled_seats,
        )
        for seat, score in enumerate(view.scores)
    )


def _build_race_caption(view: WordsView) -> StatusMessage:
    """Return the caption that says who is still spelling, or that the race has ended."""
    judge_text = "" if view.judge is None else f" {view.get_display_name(view.judge)} judges."
    if view.phase is not Phase.RACE:
        ended = "Time is up!" if view.is_time_up else "The answers are in!"
        return StatusMessage(ended + judge_text, Severity.IMPORTANT)
    if view.awaited_seats and len(view.awaited_seats) <= _MAX_LISTED_NAMES and view.yelled_seats:
        return StatusMessage(
            f"Still spelling: {_format_seat_names(view, view.awaited_seats)}.{judge_text}"
        )
    return StatusMessage(f"Spell an answer, and yell! {view.racing_count} to go.{judge_text}")


def _build_judging_caption(frame: DisplayFrame) -> StatusMessage:
    """Return the caption for the period when the judge decides, or votes are cast or revealed."""
    view = frame.view
    if view.phase is Phase.TALLY:
        latest = (
            describe_vote(frame.revealed_votes[-1], view)
            if frame.revealed_votes
            else "The votes are in…"
        )
        return StatusMessage(latest, Severity.IMPORTANT)
    if view.suspense_ms:
        return build_suspense_caption(view, frame.pause_elapsed_ms)
    if view.judge is not None:
        return StatusMessage(
            f"{view.get_display_name(view.judge)} is deciding.", Severity.IMPORTANT
        )
    if not view.awaited_seats:
        return StatusMessage("The audience is voting.", Severity.IMPORTANT)
    if len(view.awaited_seats) <= _MAX_LISTED_NAMES and view.voted_seats:
        return StatusMessage(
            f"Still to vote: {_format_seat_names(view, view.awaited_seats)}.", Severity.IMPORTANT
        )
    return StatusMessage(f"Vote now! {len(view.awaited_seats)} to go.", Severity.IMPORTANT)


def _build_verdict_display(
    frame: DisplayFrame, result: RoundResult
) -> tuple[DisplayModel, StatusMessage]:
    """Return the display model and the caption for the round's `result`.

    The model shows the winning answer, and after a delay all answers if their authors were hidden.
    """
    view, winner = frame.view, result.winner
    message = StatusMessage(describe_round_result(result), Severity.IMPORTANT)
    if winner is None:
        return RaceDisplay(result.prompt, build_standings(view)), message
    if (
        view.rules.hidden
        and len(result.answers) > 1
        and (frame.pause_elapsed_ms or 0) >= _AUTHOR_REVEAL_DELAY_MS
    ):
        answer_models = (
            replace(answer_model, is_winner=answer.seat == winner.seat)
            for answer, answer_model in zip(
                view.read, _build_answer_models(view, result.votes), strict=True
            )
        )
        return AnswerGridDisplay(result.prompt, tuple(answer_models)), message
    quote = f"{result.judge_byline}: “{result.remark}”" if result.remark else ""
    winning_model = replace(
        _build_answer_model(view, next(a for a in view.read if a.seat == winner.seat)),
        is_winner=True,
    )
    title, scores = (
        f"{winning_model.byline} +{winner.points}",
        build_standings(view, (winner.seat,)),
    )
    portrait = get_seat_portrait(
        view, result.judge if quote and result.judge is not None else winner.seat, Mood.DELIGHTED
    )
    return SingleAnswerDisplay(
        result.prompt, winning_model, title, quote, scores, portrait
    ), message


def _build_answer_model(view: WordsView, answer: Answer) -> PublicAnswerModel:
    """Return the display model of `answer`, without its votes or pitch."""
    color_role = ColorRole.FAINT if answer.is_anonymous else get_seat_color(answer.seat)
    text = "(hidden)" if answer.is_hidden else answer.text
    return PublicAnswerModel(
        text, answer.tiles, format_author_name(view, answer), color_role, answer.laugh_count
    )


def _build_answer_models(view: WordsView, votes: tuple[Vote, ...]) -> tuple[PublicAnswerModel, ...]:
    """Return a display model for each read answer, with its share of `votes` and its pitch.

    During the tally, the answer with the latest vote is highlighted.
    """
    latest = votes[-1].answer_index if votes and view.phase is Phase.TALLY else None
    return tuple(
        replace(
            _build_answer_model(view, answer),
            voters=tuple(
                _get_voter_name(vote) for vote in votes if vote.answer_index == answer_index
            ),
            is_highlighted=answer_index == latest,
            pitch=""
            if view.is_round_decided
            else _format_quote(answer.pitch, answer.pitch_byline, answer.byline),
        )
        for answer_index, answer in enumerate(view.read)
    )


def _get_voter_name(vote: Vote) -> str:
    """Return the name of whoever cast `vote`, or "Audience"."""
    return "Audience" if vote.seat is None else vote.byline


def _format_quote(text: str, speaker: str, author: str) -> str:
    """Return `text` in quotes, prefixed by `speaker` unless that is `author`; "" for empty
    `text`.
    """
    return text and (f"“{text}”" if speaker == author else f"{speaker}: “{text}”")


def _format_seat_names(view: WordsView, seats: tuple[int, ...]) -> str:
    """Return the names of `seats` as an English list."""
    return join_names([view.get_display_name(seat) for seat in seats])
