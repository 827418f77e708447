"""Content moderation by a host: hiding answers and chat lines in the room and in its replay."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.errors import Illegal
from engine.events import Chat, ChatHidden, TableEvent
from engine.words.events import AnswerHidden
from engine.words.state import Answer, Phase, PublicWordsState
from engine.words.table import WordsTable
from engine.words.view import WordsView
from replays.redaction import can_read_chat
from tui.rooms.base_room import RoomGame
from tui.rooms.chat import ChatLogEntry, ReplayChatReference
from tui.rooms.room import Room
from tui.storage.jokes import hide_joke


@dataclass(frozen=True)
class AnswerReference:
    """An answer identified by its index in the reading order, because its author may be secret."""

    game: RoomGame
    round_number: int
    answer_index: int


@dataclass(frozen=True)
class HideableContent:
    """An answer or chat line that the host can hide."""

    source: AnswerReference | ReplayChatReference | ChatLogEntry
    author_name: str  # empty if the author is hidden
    text: str

    @property
    def kind_label(self) -> str:
        return "an answer" if isinstance(self.source, AnswerReference) else "a line of chat"

    @property
    def location_label(self) -> str:
        return (
            f"round {self.source.round_number}"
            if isinstance(self.source, AnswerReference)
            else "chat"
        )


def list_hideable_content(room: Room) -> list[HideableContent]:
    """Return the answers and then the chat lines that a spectator can see, each group
    newest first.
    """
    answers = list(_iter_answers(room.latest_game)) if room.latest_game else []
    chat_by_source = (
        {content.source: content for content in _iter_recorded_chat(room.latest_game)}
        if room.latest_game
        else {}
    )
    for chat_entry in room.chat.user_entries:
        chat_line, source = (
            room.chat.get_display_line(chat_entry),
            chat_entry.replay_reference or chat_entry,
        )
        chat_by_source.pop(source, None)
        chat_by_source[source] = HideableContent(source, chat_line.name, chat_line.text)
    return answers[::-1] + list(chat_by_source.values())[::-1]


def list_visible_content(room: Room, user_id: str) -> list[HideableContent]:
    """Return `list_hideable_content(room)` without the chat sent while `user_id` was absent."""
    heard: set[object] = {
        chat_entry.replay_reference or chat_entry
        for chat_entry in room.chat.user_entries
        if user_id in chat_entry.audience
    }
    if game := room.latest_game:
        recipient = room.backend.replay_store.games.get_recipient(user_id, game.table.header.id)
        if can_read_chat(game.table.log, recipient):
            heard.update(content.source for content in _iter_recorded_chat(game))
    return [
        content
        for content in list_hideable_content(room)
        if isinstance(content.source, AnswerReference) or content.source in heard
    ]


def is_in_open_vote(content: HideableContent) -> bool:
    """Return whether `content` is an answer of a round that is being voted on or tallied."""
    if not isinstance(source := content.source, AnswerReference):
        return False
    state = source.game.table.state
    return state.round == source.round_number and state.phase in (Phase.VOTING, Phase.TALLY)


def hide_room_content(room: Room, content: HideableContent) -> None:
    """Hide `content` in the room, its replay and every joke book.

    Raise `Illegal` if it is already hidden.
    """
    source = content.source
    if source not in [content.source for content in list_hideable_content(room)]:
        raise Illegal("That is out of sight already.")
    if isinstance(source, ReplayChatReference):
        if room.game and room.game.recorder.path == source.replay_path:
            room.game.table.hide_chat(source.chat_index)
        else:
            _hide_in_inactive_game(room, source, ChatHidden(source.chat_index))
    elif isinstance(source, AnswerReference):
        table = source.game.table
        if source.game is room.game:
            assert isinstance(table, WordsTable)
            table.hide_answer(source.answer_index, source.round_number)
        else:
            seat = _get_answers_by_round(table.state)[source.round_number - 1][
                source.answer_index
            ].seat
            _hide_in_inactive_game(room, source, AnswerHidden(seat, source.round_number))
        hide_joke(
            room.backend.accounts.database,
            (table.header.id, source.round_number, source.answer_index),
        )
    for chat_entry in room.chat.user_entries:
        if source in (chat_entry, chat_entry.replay_reference):
            room.chat.remove_entry(chat_entry)


def _hide_in_inactive_game(
    room: Room, source: AnswerReference | ReplayChatReference, event: TableEvent
) -> None:
    """Add `event` to a closed replay, and to its table if that is still in memory."""
    path = (
        source.replay_path if isinstance(source, ReplayChatReference) else source.game.recorder.path
    )
    room.backend.append_event(path, event)
    if room.latest_game and room.latest_game.recorder.path == path:
        room.latest_game.table.apply_amendment(event)


def _iter_answers(game: RoomGame) -> Iterator[HideableContent]:
    """Yield each answer of `game` that has been read out and is not hidden."""
    view = game.table.game.build_view(game.table.state, None)
    for round_number, answers in enumerate(
        _get_answers_by_round(view) if isinstance(view, WordsView) else (), start=1
    ):
        for answer_index, answer in enumerate(answers):
            if not answer.is_hidden:
                source = AnswerReference(game, round_number, answer_index)
                yield HideableContent(
                    source, answer.byline, f"{answer.text}  {answer.pitch}".strip()
                )


def _get_answers_by_round(state: PublicWordsState) -> list[tuple[Answer, ...]]:
    """Return the answers that have been read out, as one tuple per round."""
    finished_rounds = [result.answers for result in state.results]
    return [*finished_rounds, state.read] if state.round > len(finished_rounds) else finished_rounds


def _iter_recorded_chat(game: RoomGame) -> Iterator[HideableContent]:
    """Yield the chat lines in the event log of `game` that are not hidden.

    The room's own chat log is not enough: it is short, and is lost on a restart.
    """
    events = [entry.event for entry in game.table.log]
    hidden_indexes = {event.line for event in events if isinstance(event, ChatHidden)}
    for chat_index, chat_event in enumerate(event for event in events if isinstance(event, Chat)):
        if chat_index not in hidden_indexes:
            source = ReplayChatReference(game.recorder.path, chat_index)
            yield HideableContent(source, game.table.state.name(chat_event.seat), chat_event.text)
