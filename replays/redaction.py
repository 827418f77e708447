"""The projection of a replay: the allow-lists that decide which parts of a game someone receives.

Every download, export, page and viewer on a server starts from `build_visible_replay`, whose result
holds nothing that its recipient may not see. A table event, header field or text field that is not
listed here is withheld. The local viewer opens whole files, and redacts each event that it shows.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from dataclasses import dataclass
from typing import Any

from engine.events import (
    Chat,
    ChatHidden,
    DraftChanged,
    Event,
    GamePaused,
    GameStarted,
    GameStopped,
    HintShown,
    JudgeOffered,
    LogEntry,
    SeatChanged,
    SeatTaken,
    TableEvent,
    TableInfo,
    get_seat_user_ids,
)
from engine.profanity import mask_profanity
from engine.words.events import (
    AnswerHidden,
    AnswerRead,
    AudienceVoted,
    KeyboardTaken,
    Laughed,
    PitchSent,
    PromptDrawn,
    RoundVoid,
    RoundWon,
    Spelled,
    StinkerCalled,
    VoteCast,
)
from engine.words.state import WordsState
from engine.words.tiles import BLANK, points
from replays.codec import encode_entry
from replays.replay import Replay

# Events of the rules are always included, since a replay cannot be verified without them.
PUBLIC_EVENTS = (
    AnswerHidden,
    GamePaused,
    HintShown,
    JudgeOffered,
    KeyboardTaken,
    Laughed,
    SeatChanged,
    SeatTaken,
)
CHAT_EVENTS = (Chat, ChatHidden)
DRAFT_EVENTS = (DraftChanged, PitchSent, Spelled)  # the pitch that was read is in `AnswerRead`

# The string fields of events, by name. Any other is emptied.
VERBATIM_TEXT_FIELDS = ("prompt", "name", "user_id", "bot", "tiles")
MASKED_TEXT_FIELDS = ("text", "answer", "pitch", "remark")  # at a family table

PUBLIC_TABLE_FIELDS = (
    "origin",
    "characters",
    "motion",
    "kids",
    "animals",
    "private",
    "user_ids",
    "branched_from",
    "pace",
    "packs",
    "pack_digests",
    "family",
    "is_hotseat",
)

type HiddenAnswers = frozenset[tuple[int, int]]  # (round number, seat) pairs


@dataclass(frozen=True)
class Recipient:
    """The user who receives a replay. The default is anonymous."""

    user_id: str | None = None
    was_spectator: bool = False


def build_visible_replay(entries: Sequence[LogEntry], recipient: Recipient) -> Replay:
    """Return the game in `entries` as `recipient` may have it, with the same result.

    Entries keep their `seq`, so the numbering has gaps. A branch has no drafts at all, because its
    log does not tell them apart from those that it copied from other users.
    """
    header = entries[0].event
    assert isinstance(header, GameStarted)
    table = header.table or TableInfo()
    own_seats_by_index = list(_track_own_seats(entries, recipient))
    includes_chat = can_read_chat(entries, recipient)
    bot_seats = {seat for seat, player in enumerate(header.players) if player.bot}
    open_round_index = _find_open_round(entries)

    visible: list[LogEntry] = []
    unread_seats: set[int] = set()
    round_number = 0
    for index, entry in enumerate(entries[1:], start=1):
        event, own_seats = entry.event, own_seats_by_index[index]
        match event:
            case SeatTaken(seat):
                bot_seats.discard(seat)
            case PromptDrawn(number):
                round_number, unread_seats = number, set()
            case StinkerCalled(seat) if seat not in own_seats | bot_seats:
                unread_seats.add(seat)
            case AnswerRead(seat):
                unread_seats.discard(seat)
            case GameStopped() if index > open_round_index:
                hidden = (AnswerHidden(seat, round_number) for seat in sorted(unread_seats))
                visible += (replace(entry, event=each) for each in hidden)

        if isinstance(event, DRAFT_EVENTS):
            is_visible = not table.branched_from and event.seat in own_seats | bot_seats
        elif isinstance(event, CHAT_EVENTS):
            is_visible = includes_chat
        elif isinstance(event, VoteCast | AudienceVoted):
            is_visible = index < open_round_index  # votes are secret until the verdict
        else:
            is_visible = isinstance(event, PUBLIC_EVENTS) or not isinstance(event, TableEvent)
        if is_visible:
            visible.append(entry)
    return _build_redacted_replay(_filter_header(header), visible)


def can_read_chat(entries: Sequence[LogEntry], recipient: Recipient) -> bool:
    """Return whether `recipient` watched the game in `entries`, or ever held a seat in it."""
    return recipient.was_spectator or any(_track_own_seats(entries, recipient))


def _filter_header(header: GameStarted[Any]) -> GameStarted[Any]:
    if header.table is None:
        return header
    fields = {name: getattr(header.table, name) for name in PUBLIC_TABLE_FIELDS}
    return replace(header, table=TableInfo(**fields))


def _track_own_seats(entries: Sequence[LogEntry], recipient: Recipient) -> Iterator[frozenset[int]]:
    """Yield the seats that `recipient` holds after each entry."""
    user_id, user_ids = recipient.user_id, get_seat_user_ids(entries[:1])
    seats = frozenset(seat for seat, each in enumerate(user_ids) if each and each == user_id)
    for entry in entries:
        if isinstance(event := entry.event, SeatTaken):
            is_own = event.user_id and event.user_id == user_id
            seats = seats | {event.seat} if is_own else seats - {event.seat}
        yield seats


def _find_open_round(entries: Sequence[LogEntry]) -> int:
    """Return the index of the `PromptDrawn` that has no verdict, or else `len(entries)`."""
    for index in reversed(range(len(entries))):
        if isinstance(entries[index].event, RoundWon | RoundVoid):
            break
        if isinstance(entries[index].event, PromptDrawn):
            return index
    return len(entries)


def get_redacted_event(replay: Replay, index: int) -> Event:
    """Return the event at `index` with hidden answers removed and, at a family table, profanity
    masked.
    """
    event, state = replay.entries[index].event, replay.states[index]
    return _redact_event(event, state, _get_hidden_answers(replay), _is_family_game(replay.header))


def get_redacted_draft(replay: Replay, index: int, seat: int) -> str:
    """Return `seat`'s tray after entry `index`, masked at a family table.

    Return "" if the host hid that seat's answer in that round.
    """
    state = replay.states[index]
    if (state.round, seat) in _get_hidden_answers(replay):
        return ""
    draft: str = state.drafts[seat]
    return mask_profanity(draft) if _is_family_game(replay.header) else draft


def build_replay_prefix(replay: Replay, index: int) -> Replay:
    """Return a redacted replay of the entries up to `index`, to branch a game from.

    Answers that were hidden later are hidden in it too. An unfinished hotseat round is cut back to
    its start, or taking another player's seat would reveal their answer.
    """
    hidden_answers, final_state = _get_hidden_answers(replay), replay.states[-1]
    if (
        replay.header.table
        and replay.header.table.is_hotseat
        and isinstance(final_state, WordsState)
    ):
        prompt_indices = [
            entry_index
            for entry_index, e in enumerate(replay.entries)
            if isinstance(e.event, PromptDrawn)
        ]
        index = (
            min([index, *prompt_indices[len(final_state.results) :]])
            if not final_state.is_over
            else index
        )
    entries = replay.entries[1 : index + 1]
    if not replay.states[index].is_over:
        yelled = {(round_number, yell.seat) for round_number, yell in _iter_yells(replay, index)}
        entries += _build_hide_entries(hidden_answers & yelled, replay.entries[index].time_ms)
    return _build_redacted_replay(replay.header, entries, hidden_answers)


def build_download_contents(replay: Replay) -> bytes:
    """Encode a finished game from `build_visible_replay` as a file, with consecutive `seq`.

    An answer cannot be starred out of a file, so at a family table a rude one is hidden whole.
    """
    _, *entries, last_entry = replay.entries
    yells = _iter_yells(replay, len(entries)) if _is_family_game(replay.header) else ()
    profane = {
        (round_number, yell.seat)
        for round_number, yell in yells
        if mask_profanity(yell.answer) != yell.answer
    }
    entries += _build_hide_entries(profane - _get_hidden_answers(replay), last_entry.time_ms)
    download = _build_redacted_replay(replay.header, [*entries, last_entry])
    return b"".join(
        encode_entry(replace(entry, seq=seq)) for seq, entry in enumerate(download.entries)
    )


def _is_family_game(header: GameStarted[Any]) -> bool:
    return bool(header.table and header.table.family)


def _build_hide_entries(answers: Iterable[tuple[int, int]], time_ms: int) -> list[LogEntry]:
    """Return an `AnswerHidden` entry for each `(round number, seat)` in `answers`."""
    return [LogEntry(0, time_ms, AnswerHidden(seat, number)) for number, seat in sorted(answers)]


def _get_hidden_answers(replay: Replay) -> HiddenAnswers:
    """Return the `(round number, seat)` of every answer that is hidden at the end of `replay`."""
    final_state = replay.states[-1]
    return final_state.hidden_answers if isinstance(final_state, WordsState) else frozenset()


def _iter_yells(replay: Replay, last_index: int) -> Iterator[tuple[int, StinkerCalled]]:
    """Yield `(round number, event)` for each yell up to and including entry `last_index`."""
    for entry, state in zip(replay.entries[: last_index + 1], replay.states, strict=False):
        if isinstance(entry.event, StinkerCalled):
            yield state.round, entry.event


def _build_redacted_replay(
    header: GameStarted[Any], entries: Sequence[LogEntry], also_hidden: HiddenAnswers = frozenset()
) -> Replay:
    """Return the replay of `entries` without the answers that they hide, or `also_hidden`."""
    hidden_answers = also_hidden | {
        (entry.event.round, entry.event.seat)
        for entry in entries
        if isinstance(entry.event, AnswerHidden)
    }
    replay, is_family = Replay(header), _is_family_game(header)
    for entry in entries:
        event = _redact_event(entry.event, replay.states[-1], hidden_answers, is_family)
        replay.append_entry(entry if event is entry.event else replace(entry, event=event))
    return replay


def _redact_event(
    event: Event, state: Any, hidden_answers: HiddenAnswers, is_family: bool
) -> Event:
    """Return `event` with only the allowed text, none of which reveals one of `hidden_answers`.

    `state` is any state in the event's round.
    """
    if isinstance(event, GameStarted):
        return event
    hidden_seats = {seat for round_number, seat in hidden_answers if round_number == state.round}
    is_seat_hidden = getattr(event, "seat", None) in hidden_seats
    changes = {}
    for field_name in event.__struct_fields__:
        text = getattr(event, field_name)
        if not isinstance(text, str) or not text or field_name in VERBATIM_TEXT_FIELDS:
            continue
        is_hidden = {
            "answer": is_seat_hidden,
            "pitch": is_seat_hidden,
            "remark": bool(hidden_seats),  # it may quote any answer
        }.get(field_name, field_name not in MASKED_TEXT_FIELDS)
        changes[field_name] = "" if is_hidden else mask_profanity(text) if is_family else text
    if isinstance(event, StinkerCalled):
        # The rules check a yell against its tiles, so it is never masked. A hidden one is replaced
        # by rack tiles worth the same points, so that the scores stay valid.
        filler = "".join(sorted(state.racks[event.seat]))[: points(event.tiles)]
        changes["answer"] = (filler or "X") if is_seat_hidden else event.answer
        changes["tiles"] = (filler or BLANK) if is_seat_hidden else event.tiles
    return replace(event, **changes) if changes else event
