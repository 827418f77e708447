"""The display model of a Stinker table, for live play or a replay, and queries on its view."""

from dataclasses import dataclass, field

from ai.reactions import RoundComments
from engine.words.pauses import count_revealed_votes
from engine.words.rules import is_standard_game
from engine.words.state import Answer, Phase, Vote
from engine.words.view import WordsView
from tui.controllers.status_message import StatusMessage
from tui.controllers.text_field import LineBuffer
from tui.controllers.words.animation import find_considered_index
from tui.controllers.words.tray_model import TrayModel

# The start and end, within a verdict, of the animation that counts points.
SCORING_SPAN_MS = (300, 1400)
LOW_TIME_MS = 10_000  # time left at which the race clock shows a warning
COMPACT_LAYOUT_THRESHOLD = 6  # with more seats or answers than this, compact layouts are used

_ANSWER_PHASES = (Phase.READING, Phase.JUDGING, Phase.VOTING, Phase.TALLY)


@dataclass(frozen=True)
class WordsModel:
    view: WordsView
    status_message: StatusMessage
    elapsed_ms: int | None = None  # into the current animation, if there is one
    own_seat: int | None = None
    tray: TrayModel | None = None
    picker_characters: str = ""  # see `TrayEditor.picker_characters`
    shake_offset: int = 0
    pitch: LineBuffer | None = None
    highlighted_index: int | None = None
    time_left_ms: int | None = None  # on the running countdown, if there is one
    pitch_time_left: int | None = None  # milliseconds, while the readings wait for `pitch`
    remark: LineBuffer | None = None  # while this seat judges
    comments: RoundComments = field(default_factory=RoundComments)
    closing_comment: str = ""  # a bot's comment at the end of the game


def is_practice_game(view: WordsView) -> bool:
    """Return whether one human plays against bots by the boxed game's rules, which calls for no
    laughs or awards.
    """
    return view.has_single_human and is_standard_game(view.rules, len(view.players))


def has_verdict(view: WordsView) -> bool:
    """Return whether a round's verdict is on display: the round is decided and the game is not
    over.
    """
    return bool(view.results) and view.phase in (Phase.TILES, Phase.END) and not view.is_over


def is_showing_answers(view: WordsView) -> bool:
    """Return whether the round's answers are on display, from the readings through the verdict."""
    return (view.phase in _ANSWER_PHASES and not view.is_over) or has_verdict(view)


def is_pitch_editable(view: WordsView) -> bool:
    """Return whether the viewer can edit their pitch: until the readings if it was sent, otherwise
    until its turn to be read.
    """
    return view.can_pitch and not view.is_over and not (view.is_pitch_sent and view.read)


def find_winning_answer(view: WordsView) -> Answer | None:
    """Return the winning answer while a verdict is on display, otherwise None."""
    return view.results[-1].winner if has_verdict(view) else None


def find_winning_index(view: WordsView) -> int | None:
    """Return the winning answer's index in `view.read` while a verdict is on display, otherwise
    None.
    """
    winner = find_winning_answer(view)
    indexes = (
        index for index, answer in enumerate(view.read) if winner and answer.seat == winner.seat
    )
    return next(indexes, None)


def get_revealed_votes(view: WordsView, elapsed_ms: int | None) -> tuple[Vote, ...]:
    """Return the votes that are revealed at `elapsed_ms` into the tally.

    In any other phase, return all of `view.votes`.
    """
    if view.phase is Phase.TALLY:
        return view.votes[: count_revealed_votes(len(view.votes), elapsed_ms)]
    return view.votes


def get_displayed_votes(model: WordsModel) -> tuple[Vote, ...]:
    """Return the votes that are revealed at the animation time of `model`."""
    return get_revealed_votes(model.view, model.elapsed_ms)


def find_active_answer_index(view: WordsView, elapsed_ms: int | None) -> int | None:
    """Return the index of the answer that the judge is considering, or that has just won, received
    a vote or been read; or None.
    """
    if view.suspense_ms:
        return find_considered_index(view, elapsed_ms)
    if has_verdict(view):
        return find_winning_index(view)
    if view.phase is Phase.TALLY:
        return next(
            (vote.answer_index for vote in reversed(get_revealed_votes(view, elapsed_ms))), None
        )
    return len(view.read) - 1 if view.read else None


def find_focused_index(model: WordsModel) -> int | None:
    """Return the index of the answer to focus: the one being pitched, else the highlighted one,
    else the active one, else None.
    """
    view = model.view
    if (
        model.pitch is not None
        and not view.has_automatic_readings
        and view.reader_seat == model.own_seat
    ):
        return len(view.read)
    return (
        find_active_answer_index(view, model.elapsed_ms)
        if model.highlighted_index is None
        else model.highlighted_index
    )
