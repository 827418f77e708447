"""Display models of a round's answers and speech, built from a `WordsModel` after the race."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from textual.message import Message

from ai.characters import Mood
from engine.text import format_count
from engine.words.state import UNKNOWN_SEAT
from engine.words.tiles import choose_tiles, points
from engine.words.view import WordsView
from tui.app.base.drawing.answer_layout import (
    AnswerParts,
    Badge,
)
from tui.app.base.drawing.portrait import find_character_name
from tui.app.base.drawing.text import format_duration
from tui.app.base.drawing.tiles import FACE_DOWN, Tile, build_answer_tiles
from tui.app.words.widgets.speech import PITCH_PLACEHOLDER, SpeechModel
from tui.controllers.motion import compute_progress
from tui.controllers.words.animation import get_mood
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.model import (
    WordsModel,
    find_focused_index,
    find_winning_index,
    get_displayed_votes,
    has_verdict,
)
from tui.controllers.words.names import (
    SUBSTITUTE_SUFFIX,
    YOU_SUFFIX,
    describe_likes,
    format_author_name,
    format_seat_name,
)
from tui.controllers.words.reactions import find_featured_comment, get_reactions
from tui.terminal.color_roles import ColorRole, get_seat_color

_MAX_VOTE_DOTS = 6

_REVEAL_SPAN_MS = (0, 600)  # start and end, measured from when an answer is read


@dataclass(frozen=True)
class AnswerModel:
    """The part of one player's answer that the user may see."""

    seat: int | None  # None while its author is hidden
    name: str
    tiles: tuple[Tile, ...]
    pitch: str = ""
    points: int | None = None
    pitch_byline: str = ""  # the pitch's writer if not the author, or the verb of a reaction
    placeholder: str = ""  # text shown when there are no tiles
    laugh_count: int = 0
    vote_count: int = 0  # players' votes revealed so far
    has_audience_vote: bool = False
    has_own_vote: bool = False  # the user voted for it

    @property
    def color_role(self) -> ColorRole:
        return ColorRole.FAINT if self.seat is None else get_seat_color(self.seat)

    @property
    def quoted_pitch(self) -> str:
        prefix = f"{self.pitch_byline}: " if self.pitch_byline else ""
        return f"{prefix}“{self.pitch}”" if self.pitch else ""

    def build_reaction_badges(self, is_compact: bool) -> list[Badge]:
        """Return badges for the user's vote, laughs, votes and the audience's vote, omitting empty
        ones.
        """
        shows_dots = self.vote_count <= (2 if is_compact else _MAX_VOTE_DOTS)
        badges = (
            (("✓" if is_compact else "✓ your vote") * self.has_own_vote, ColorRole.LIME),
            (
                "ha!" * self.laugh_count if self.laugh_count < 2 else f"ha×{self.laugh_count}",
                ColorRole.PIG,
            ),
            ("●" * self.vote_count if shows_dots else f"●{self.vote_count}", ColorRole.GOLD),
            (("+●" if is_compact else "+● audience") * self.has_audience_vote, ColorRole.MINT),
        )
        return [badge for badge in badges if badge[0]]

    def build_points_badges(self, is_winner: bool) -> list[Badge]:
        """Return a list of one badge with the answer's points, or an empty list if they are
        hidden.
        """
        if self.points is None:
            return []
        return [
            (f"+{self.points}", ColorRole.GOLD)
            if is_winner
            else (format_count(self.points, "pt"), ColorRole.FAINT)
        ]


@dataclass(frozen=True)
class AnswersModel:
    answers: tuple[AnswerModel, ...]
    focused_index: int | None = None  # the answer being read, considered or declared the winner
    winner_index: int | None = None

    def get_marker(self, index: int) -> str:
        """Return "★" if answer `index` won, "▶" if it is focused, otherwise ""."""
        return "★" if index == self.winner_index else "▶" if index == self.focused_index else ""

    def build_parts(self, index: int, badges: Sequence[Badge] = ()) -> AnswerParts:
        """Return the drawable parts of answer `index`, with `badges`."""
        answer = self.answers[index]
        return AnswerParts(
            answer.tiles,
            answer.name,
            answer.color_role,
            pitch=answer.quoted_pitch,
            badges=badges,
            placeholder=answer.placeholder,
            tile_color=ColorRole.GOLD if index == self.winner_index else ColorRole.TILE,
            is_focused=index == self.focused_index,
        )


@dataclass
class AnswerSelected(Message):
    index: int


_ANONYMOUS_UNREAD_ANSWER = AnswerModel(None, "", (FACE_DOWN,) * 5)


def build_answers_model(model: WordsModel) -> AnswersModel:
    """Return the round's answers for display: those already read, then those still unread."""
    view = model.view
    read = (_build_read_answer(model, answer_index) for answer_index in range(len(view.read)))
    answers = (*read, *(_build_unread_answer(model, seat) for seat in view.unread_seats))
    return AnswersModel(answers, find_focused_index(model), find_winning_index(view))


def build_speech_model(model: WordsModel) -> SpeechModel | None:
    """Return the speech to show below the answers, or None if nobody is speaking.

    In priority order: the user's pitch or remark being typed, the verdict's remark, a bot's
    comment, or the silent judge just before a verdict.
    """
    view = model.view
    if (line := model.pitch or model.remark) and model.own_seat is not None:
        placeholder = PITCH_PLACEHOLDER if model.pitch else "add a remark, if you like"
        speech = _build_seat_speech(view, model.own_seat, line.text)
        left = model.pitch_time_left
        countdown = "" if left is None else format_duration(left + 999)
        return replace(speech, cursor=line.cursor, placeholder=placeholder, countdown=countdown)
    if has_verdict(view) and (
        remark := get_judging_text(view).find_verdict_remark(view, view.results[-1])
    ):
        speech = _build_seat_speech(view, remark.seat, remark.text)
        # A voter who makes the remark looks delighted, even if their own answer lost.
        return replace(
            speech, mood=Mood.DELIGHTED, name=remark.byline or speech.name, byline=remark.byline
        )
    if comment := find_featured_comment(model):
        speech = _build_seat_speech(view, *comment)
        if comment.seat != view.judge:
            return replace(speech, byline=speech.name)
        return replace(speech, note=describe_likes(view, comment.seat))
    if view.suspense_ms and view.judge is not None:
        return _build_seat_speech(view, view.judge, "")
    return None


def _build_seat_speech(view: WordsView, seat: int, text: str) -> SpeechModel:
    """Return a model of `seat` saying `text`, with that seat's name, character and current mood."""
    character, name = find_character_name(view, seat), format_seat_name(view, seat)
    return SpeechModel(
        seat, character, text, get_mood(view, seat), name, answer_count=view.answer_count
    )


def _build_unread_answer(model: WordsModel, seat: int) -> AnswerModel:
    """Return the model of `seat`'s unread answer: face down, unless it is the user's own."""
    view = model.view
    if seat == UNKNOWN_SEAT or view.rules.hidden:
        return _ANONYMOUS_UNREAD_ANSWER
    if seat != model.own_seat:
        return AnswerModel(
            seat, format_seat_name(view, seat), (FACE_DOWN,) * view.placed_tile_counts[seat]
        )
    if model.tray and not model.tray.tiles:  # a bot substituted a late answer
        return AnswerModel(
            seat, view.name(seat) + SUBSTITUTE_SUFFIX, (FACE_DOWN,) * view.placed_tile_counts[seat]
        )
    used_tiles = choose_tiles(view.draft, view.rack, view.rules.turning)
    tiles = tuple(build_answer_tiles(view.draft, used_tiles))
    return AnswerModel(
        seat, format_seat_name(view, seat) + YOU_SUFFIX, tiles, points=points(used_tiles)
    )


def _build_read_answer(model: WordsModel, answer_index: int) -> AnswerModel:
    """Return the model of the read answer at `answer_index`, at the current animation frame.

    The newest answer's tiles turn face up from left to right. After the verdict, the author's
    reaction replaces the pitch.
    """
    answer_model = _build_revealed_answer(model, answer_index)
    view = model.view
    if has_verdict(view) and (reaction := get_reactions(model).get(view.read[answer_index].seat)):
        return replace(answer_model, pitch=reaction.text, pitch_byline=reaction.verb)
    is_just_read = answer_index == len(view.read) - 1 and not (
        has_verdict(view) or view.votes or view.suspense_ms
    )
    if (
        not is_just_read
        or view.voted_seats
        or (answer_model.seat is not None and answer_model.seat == model.own_seat)
    ):
        return answer_model
    if (reveal_progress := compute_progress(model.elapsed_ms, _REVEAL_SPAN_MS)) == 1:
        return answer_model
    face_up_count = round(len(answer_model.tiles) * reveal_progress)
    face_down_tiles = (
        tile if tile.char == " " else FACE_DOWN for tile in answer_model.tiles[face_up_count:]
    )
    return replace(
        answer_model,
        tiles=(*answer_model.tiles[:face_up_count], *face_down_tiles),
        pitch="",
        points=None,
    )


def _build_revealed_answer(model: WordsModel, answer_index: int) -> AnswerModel:
    """Return the model of the read answer at `answer_index`, fully face up, with laughs and votes.

    While authors are hidden, the user's own answer differs only by the label "(yours)".
    """
    view = model.view
    answer, is_author_hidden = view.read[answer_index], view.rules.hidden and not has_verdict(view)
    is_own = answer.seat == model.own_seat and not answer.by_bot
    voters = [vote.seat for vote in get_displayed_votes(model) if vote.answer_index == answer_index]
    return AnswerModel(
        None if is_author_hidden else answer.seat,
        "(yours)" * is_own
        if is_author_hidden
        else format_author_name(view, answer) + YOU_SUFFIX * is_own,
        ()
        if answer.is_hidden
        else tuple(build_answer_tiles(answer.text, "" if is_author_hidden else answer.tiles)),
        answer.pitch,
        None if is_author_hidden else answer.points,
        pitch_byline=""
        if is_author_hidden or answer.pitch_byline == answer.byline
        else answer.pitch_byline,
        placeholder="hidden by the host" * answer.is_hidden,
        laugh_count=answer.laugh_count,
        vote_count=sum(seat is not None for seat in voters),
        has_audience_vote=None in voters,
        has_own_vote=answer_index == view.chosen_index and not view.votes,
    )
