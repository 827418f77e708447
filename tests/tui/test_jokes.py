"""Jokes, and the local joke book."""

import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from engine.errors import Illegal
from engine.words.events import AnswerRead
from engine.words.state import Phase
from replays.jokes import create_joke, find_joke_updates, get_joke_entry_index
from replays.rounds import list_public_rounds
from tests.support.games import start_words_table
from tests.support.house_rule_games import build_replay, play_until
from tests.support.server import simulate_full_disk

FIXTURE = Path(__file__).parents[1] / "fixtures/version-1/jokes.json"


@pytest.fixture
def path(data_directory, open_repositories):
    return Path(shutil.copy(FIXTURE, data_directory))


def test_version_1_file_is_imported_once_and_left_unchanged(path, open_repositories):
    won, undecided = (book := open_repositories().joke_book).list_jokes()
    assert (won.answer, won.author, won.pitch, won.won) == ("WET SOCK!", "Zoë", "Smell it.", True)
    assert (undecided.key, undecided.author, undecided.won) == (("0a1b2c3d", 3, 0), "", None)
    assert not book.toggle_joke(won)
    assert open_repositories().joke_book.list_jokes() == [undecided]
    assert book.toggle_joke(won)
    assert msgspec.to_builtins(book.list_jokes()) == json.loads(FIXTURE.read_bytes())["jokes"]
    assert path.read_bytes() == FIXTURE.read_bytes()


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (FIXTURE.read_bytes()[:200], "damaged"),
        (b"", "damaged"),
        (b'{"format": "stinker-jokes", "version": 1, "jokes": [{}]}', "damaged"),
        (b'{"format": "stinker-jokes", "version": 2}', "a newer Stinker"),
        (b'{"format": "other", "version": 1}', "other kind of file"),
    ],
)
def test_unreadable_joke_file_is_reported_and_imported_once_repaired(
    path, open_repositories, contents, cause
):
    path.write_bytes(contents)
    assert (book := open_repositories().joke_book).list_jokes() == []
    assert re.search(f"jokes.json.*{cause}", book.error_message)
    assert path.read_bytes() == contents
    shutil.copy(FIXTURE, path)
    assert (len(book.list_jokes()), book.error_message) == (2, "")


def test_full_disk_is_reported_and_the_change_is_saved_later(path, open_repositories):
    first, second = (book := open_repositories().joke_book).list_jokes()
    with simulate_full_disk():
        book.toggle_joke(first)
        assert book.list_jokes() == [second]
        assert "cannot be saved" in book.error_message
    assert open_repositories().joke_book.list_jokes() == [first, second]
    assert (book.list_jokes(), book.error_message) == ([second], "")
    assert open_repositories().joke_book.list_jokes() == [second]


def test_full_joke_book_raises_and_loses_no_joke(path, open_repositories, monkeypatch):
    first, second = (book := open_repositories().joke_book).list_jokes()
    book.toggle_joke(first)
    monkeypatch.setattr("tui.storage.jokes.MAX_LOCAL_JOKES", 1)
    with pytest.raises(Illegal, match="holds 1"):
        book.toggle_joke(first)
    assert book.list_jokes() == [second]


def test_joke_gets_its_author_at_the_verdict_and_is_removed_if_hidden():
    table, clock = start_words_table(3, (), judging="vote", hidden=True, rounds=2)
    play_until(table, clock, lambda: table.state.phase is Phase.VOTING)
    author = table.state.read[1]
    own_view = table.game.build_view(table.state, author.seat)
    joke = create_joke(table.header.id, table.header.started_at, list_public_rounds(own_view)[0], 1)
    assert (joke.answer, joke.author, joke.won) == (author.text, "", None)
    assert find_joke_updates([joke], build_replay(table)) == {}

    play_until(table, clock, lambda: table.state.results)
    assert (
        find_joke_updates([joke], replay := build_replay(table))[joke.key].author == author.author
    )
    assert replay.entries[get_joke_entry_index(joke, replay)].event == AnswerRead(
        author.seat, author.pitch
    )
    table.hide_answer(1, 1)
    assert find_joke_updates([joke], build_replay(table)) == {joke.key: None}
