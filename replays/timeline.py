"""What the replay viewer shows at each event and for how long, and which events are key moments."""

from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, pairwise
from typing import Any

from engine.dice.events import MudTaken, Rolled, StinkersGiven, TurnEnded
from engine.errors import Illegal
from engine.events import Chat, DraftChanged, Event, GameStarted
from engine.text import format_count
from engine.words.events import (
    AnswerRead,
    AudienceVoted,
    JudgeChosen,
    Laughed,
    PitchSent,
    PromptDrawn,
    RoundVoid,
    RoundWon,
    Spelled,
    StinkerCalled,
    TilesDealt,
    TilesPassed,
    TimeUp,
    VoteCast,
)
from engine.words.redaction import redact_answer
from engine.words.state import Answer, Phase, WordsState
from engine.words.tiles import choose_tiles, extract_tile_characters, normalize_answer
from engine.words.view import WordsView
from replays.narration import describe_event, is_anonymous_event
from replays.redaction import get_redacted_draft, get_redacted_event
from replays.replay import Replay

# Display durations at normal speed. The minimum keeps a game that was played with no pauses
# watchable, and the maximum shortens long waits.
_MIN_DURATIONS_MS: Mapping[type[Event], int] = {
    GameStarted: 400,
    Rolled: 2000,
    MudTaken: 1100,
    StinkersGiven: 900,
    TurnEnded: 800,
    TilesDealt: 1000,
    TilesPassed: 1000,
    PromptDrawn: 1500,
    DraftChanged: 80,
    StinkerCalled: 600,
    JudgeChosen: 1500,
    AnswerRead: 2200,
    TimeUp: 1500,
    PitchSent: 200,
    Laughed: 300,
    VoteCast: 1100,
    AudienceVoted: 1100,
    RoundWon: 3000,
    RoundVoid: 2000,
    Chat: 1200,
}
_DEFAULT_MIN_DURATION_MS = 600
_MAX_DURATION_MS = 4000
_MAX_DRAFT_DURATION_MS = 1500

MIN_BIG_MUD_DICE = 4
MIN_BIG_LAUGH_COUNT = 2


@dataclass(frozen=True)
class ReplayFrame:
    event: Event
    view: Any  # its `seat` is None
    sentence: str
    actor: int | None  # the event's seat, unless that is hidden
    # By seat, in Stinker; None for a tray that is not visible.
    trays: tuple[Answer | None, ...] = ()


def build_frame(replay: Replay, index: int, viewer_seat: int | None = None) -> ReplayFrame:
    """Return the frame for entry `index`.

    A finished round is fully revealed, or limited to what `viewer_seat` saw if that is given. A
    round with no verdict may still be in play, so it is shown as to a spectator.
    """
    state, event = replay.states[index], get_redacted_event(replay, index)
    actor = getattr(event, "seat", None)
    if not _is_in_finished_round(replay, index):
        view = replay.build_view(index)
        return ReplayFrame(
            event, view, describe_event(event, view), _get_visible_actor(actor, event, view)
        )
    if viewer_seat is None:
        view = _build_revealed_view(replay, index)
        is_tray_event = isinstance(event, DraftChanged | Spelled | StinkerCalled | JudgeChosen)
        narration_seat = actor if is_tray_event else None
    else:
        view, narration_seat = replay.build_view(index, viewer_seat), viewer_seat
    trays = tuple(
        _build_tray(replay, index, seat) if viewer_seat in (None, seat) else None
        for seat in state.seats
    )
    if (
        narration_seat is not None
        and (state.round, narration_seat) in replay.states[-1].hidden_answers
    ):
        narration_seat = None
    narration_view = replace(
        view,
        seat=narration_seat,
        draft="" if narration_seat is None else get_redacted_draft(replay, index, narration_seat),
    )
    actor = _get_visible_actor(actor, event, narration_view)
    return ReplayFrame(
        event,
        replace(view, seat=None, draft=""),
        describe_event(event, narration_view),
        actor,
        trays,
    )


def describe_entry(replay: Replay, index: int) -> str:
    """Return the sentence that narrates entry `index`."""
    return build_frame(replay, index).sentence


def list_chapter_indices(replay: Replay) -> list[int]:
    """Return the index of the entry that starts each turn or round."""
    events = (entry.event for entry in replay.entries)
    return [index for index, event in enumerate(events) if isinstance(event, Rolled | PromptDrawn)]


def compute_playback_times_ms(replay: Replay) -> list[int]:
    """Return when each entry is shown at normal speed, as strictly increasing offsets from 0."""
    durations_ms = (
        _clamp_duration_ms(entry.event, next_entry.time_ms - entry.time_ms)
        for entry, next_entry in pairwise(replay.entries)
    )
    return list(accumulate(durations_ms, initial=0))


def _clamp_duration_ms(event: Event, recorded_ms: int) -> int:
    """Return how long to show `event`: `recorded_ms`, clamped to the limits for its type."""
    max_ms = _MAX_DRAFT_DURATION_MS if isinstance(event, DraftChanged) else _MAX_DURATION_MS
    return max(
        _MIN_DURATIONS_MS.get(type(event), _DEFAULT_MIN_DURATION_MS), min(recorded_ms, max_ms)
    )


def _is_in_finished_round(replay: Replay, index: int) -> bool:
    """Return whether entry `index` is in a Stinker round that has a verdict, so may be fully
    revealed.
    """
    state = replay.states[index]
    if not isinstance(state, WordsState):
        return False
    return bool(state.racks) and state.round <= len(replay.states[-1].results)


def _get_visible_actor(actor: int | None, event: Event, view: Any) -> int | None:
    """Return the seat `actor`, or None if it is not a seat or `event` must stay anonymous in
    `view`.
    """
    return actor if actor in view.seats and not is_anonymous_event(event, view) else None


def _build_revealed_view(replay: Replay, index: int) -> WordsView:
    """Return a spectator's view after entry `index`, with all authors and the votes so far
    revealed.
    """
    state, final_state = replay.states[index], replay.states[-1]
    phase = Phase.TALLY if state.phase is Phase.VOTING and state.votes else state.phase
    rules = replace(state.rules, hidden=False)
    view: WordsView = replay.game.build_view(
        replace(state, rules=rules, phase=phase, hidden_answers=final_state.hidden_answers), None
    )
    voter = getattr(replay.entries[index].event, "seat", None)
    # The last is highlighted.
    votes = sorted(view.votes, key=lambda vote: vote.seat == voter)
    to_read = (
        final_state.results[state.round - 1].answers[len(state.read) :] if view.unread_seats else ()
    )
    return replace(view, votes=tuple(votes), unread_seats=tuple(answer.seat for answer in to_read))


def _build_tray(replay: Replay, index: int, seat: int) -> Answer:
    """Return `seat`'s yelled answer after entry `index`, or else its draft, redacted and with
    tiles.
    """
    state = replay.states[index]
    if yelled := state.find_yelled_answer(seat):
        return redact_answer(
            yelled,
            state.is_family_friendly,
            (state.round, seat) in replay.states[-1].hidden_answers,
        )
    draft = get_redacted_draft(replay, index, seat)
    try:
        draft = normalize_answer(draft)
        return Answer(seat, draft, choose_tiles(draft, state.racks[seat], state.rules.turning))
    except Illegal:  # drafts in a replay are not validated
        return Answer(seat, draft, extract_tile_characters(draft))


class KeyMomentKind(Enum):
    """Ordered from most to least notable."""

    BLUNDER = auto()
    MISTAKE = auto()
    BEST_ANSWER = auto()
    BIG_LAUGH = auto()
    BIG_MUD = auto()
    NEW_LEADER = auto()


@dataclass(frozen=True)
class KeyMoment:
    index: int
    kind: KeyMomentKind
    sentence: str


def find_key_moments(replay: Replay) -> list[KeyMoment]:
    """Return the replay's notable events in order, except mistakes, which need the solver."""
    moments = (
        *_iter_best_answers(replay),
        *_iter_biggest_laughs(replay),
        *_iter_big_mud_moments(replay),
        *_iter_lead_changes(replay),
    )
    return sorted(moments, key=lambda moment: moment.index)


def _iter_best_answers(replay: Replay) -> Iterator[KeyMoment]:
    """Yield a moment for each round won with the game's highest points."""
    events = enumerate(entry.event for entry in replay.entries)
    wins = {index: event.points for index, event in events if isinstance(event, RoundWon)}
    best = [index for index, points in wins.items() if points == max(wins.values())]
    which = "The best score" if len(best) == 1 else "The joint best score"
    when = "of the game" if replay.states[-1].is_over else "so far"
    return (KeyMoment(index, KeyMomentKind.BEST_ANSWER, f"{which} {when}.") for index in best)


def _iter_biggest_laughs(replay: Replay) -> Iterator[KeyMoment]:
    """Yield a moment for each answer with the most laughs, if it has at least
    `MIN_BIG_LAUGH_COUNT`.
    """
    events = enumerate(entry.event for entry in replay.entries)
    readings = [index for index, event in events if isinstance(event, AnswerRead)]
    answers = (
        [a for result in replay.build_view(-1).results for a in result.answers] if readings else []
    )
    laughs = [0 if answer.is_hidden else answer.laugh_count for answer in answers]
    max_laughs = max([MIN_BIG_LAUGH_COUNT, *laughs])
    for index, count in zip(readings, laughs, strict=False):  # the last round may be unfinished
        if count == max_laughs:
            yield KeyMoment(
                index, KeyMomentKind.BIG_LAUGH, f"The biggest laugh: {max_laughs} people."
            )


def _iter_big_mud_moments(replay: Replay) -> Iterator[KeyMoment]:
    """Yield a moment whenever a player takes at least `MIN_BIG_MUD_DICE` dice from the puddle."""
    for index, entry in enumerate(replay.entries):
        if isinstance(event := entry.event, MudTaken) and event.count >= MIN_BIG_MUD_DICE:
            yield KeyMoment(index, KeyMomentKind.BIG_MUD, "A big splat!")


def _iter_lead_changes(replay: Replay) -> Iterator[KeyMoment]:
    """Yield a moment whenever the sole lead passes from one seat to another.

    A tie keeps the previous leader, and the first lead of a game is not a change.
    """
    leader = None
    for index, (entry, state) in enumerate(zip(replay.entries, replay.states, strict=True)):
        match entry.event:
            case RoundWon():
                sole_leader = _find_unique_index(max(state.scores), state.scores)
                margin = f"on {format_count(max(state.scores), 'point')}"
            # Until everyone has rolled, the lead only reflects turn order.
            case TurnEnded(cards=cards) if state.turn.number > len(cards) and min(cards):
                sole_leader = _find_unique_index(min(cards), cards)
                margin = f"with {format_count(min(cards), 'die', 'dice')} left"
            case _:
                continue
        if sole_leader is not None and sole_leader != leader:
            if leader is not None:
                sentence = f"{state.name(sole_leader)} takes the lead, {margin}."
                yield KeyMoment(index, KeyMomentKind.NEW_LEADER, sentence)
            leader = sole_leader


def _find_unique_index(value: int, values: Sequence[int]) -> int | None:
    """Return the index of `value` in `values` if it occurs exactly once, or else None."""
    return values.index(value) if values.count(value) == 1 else None
