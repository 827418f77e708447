"""The allow-lists for a server's replays."""

import msgspec

from engine.events import SHARED_EVENTS, Chat, LogEntry, TableEvent, TableInfo
from engine.registry import GAMES
from engine.words.events import AnswerHidden
from replays.reader import read_replay
from replays.redaction import (
    CHAT_EVENTS,
    DRAFT_EVENTS,
    MASKED_TEXT_FIELDS,
    PUBLIC_EVENTS,
    PUBLIC_TABLE_FIELDS,
    VERBATIM_TEXT_FIELDS,
    Recipient,
    build_download_contents,
    build_visible_replay,
    get_redacted_event,
)
from replays.replay import Replay
from tests.support.games import FIXTURE_DIRECTORY


def test_every_table_event_and_header_field_is_classified():
    event_types = {*SHARED_EVENTS, *(each for game in GAMES.values() for each in game.event_types)}
    table_events = {each for each in event_types if issubclass(each, TableEvent)}
    assert table_events == {*PUBLIC_EVENTS, *CHAT_EVENTS, *DRAFT_EVENTS}
    assert set(TableInfo.__struct_fields__) - set(PUBLIC_TABLE_FIELDS) == {"recent_prompts"}


def test_anonymous_download_of_each_stored_version_verifies(tmp_path):
    paths = sorted(FIXTURE_DIRECTORY.glob("version-*/*.jsonl"))
    assert paths
    for path in paths:
        stored = read_replay(path)
        visible = build_visible_replay(stored.entries, Recipient())
        (copy := tmp_path / "copy.jsonl").write_bytes(build_download_contents(visible))
        download = read_replay(copy)
        assert (download.failure, download.outcome) == (None, stored.outcome), path
        assert not any(isinstance(entry.event, CHAT_EVENTS) for entry in download.entries)


def test_every_text_field_is_classified():
    event_types = {*SHARED_EVENTS, *(each for game in GAMES.values() for each in game.event_types)}
    field_names = {
        field.name
        for event_type in event_types
        for field in msgspec.structs.fields(event_type)
        if field.type in (str, str | None)
    }
    assert field_names == {*VERBATIM_TEXT_FIELDS, *MASKED_TEXT_FIELDS}


def test_unlisted_text_field_is_emptied():
    class AnnotatedChat(Chat, frozen=True):
        note: str

    stored = read_replay(FIXTURE_DIRECTORY / "words-3.jsonl")
    replay = Replay.from_entries(stored.header, [LogEntry(1, 0, AnnotatedChat(0, "hi", "secret"))])
    assert get_redacted_event(replay, 1) == AnnotatedChat(0, "hi", "")


def test_visible_replay_holds_no_hidden_answer():
    stored = read_replay(FIXTURE_DIRECTORY / "words-3.jsonl")
    *entries, last_entry = stored.entries
    entries += LogEntry(0, last_entry.time_ms, AnswerHidden(1, 3)), last_entry
    visible = build_visible_replay(entries, Recipient())
    assert "TURNIP" in repr(stored.entries)
    assert "TURNIP" not in repr((visible.entries, visible.states))
    assert visible.states[-1].scores == stored.states[-1].scores
