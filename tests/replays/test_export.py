"""Exporting one round as text, and a game as an HTML page."""

import hashlib
import re
from base64 import b64encode
from copy import replace
from html.parser import HTMLParser

import pytest

from engine.errors import SetupError
from engine.events import Chat, Player
from engine.words.events import AnswerRead, PromptDrawn
from replays.export import iter_transcript_lines
from replays.formats import ExportFormat, export_replay
from replays.html_export import CONTENT_SECURITY_POLICY, render_html_page, render_tiles
from replays.replay import Replay
from tests.support.house_rule_games import generate_random_replay
from tests.support.replays import (
    find_event_indexes,
    insert_events,
    load_fixture_replay,
    truncate_replay,
    with_header,
)

_ALLOWED_TAGS = (
    "html head meta style title body header main section div h1 h2 p ul ol li span b i q bdi"
)


class ParsedHtml(HTMLParser):
    """The tag names, attribute names and text of an HTML document, without its style sheet."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(re.sub("(?s)<style>.*?</style>", "", source))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("rules", [{}, {"judging": "vote", "hidden": True}, {"seed": 4}])
def test_page_contains_every_prompt_answer_pitch_and_score(rules):
    replay = generate_random_replay(**rules)
    text, last = ParsedHtml(render_html_page(replay)).text, replay.build_view(-1)
    for result in last.results:
        assert result.prompt in text
        for answer in result.answers:
            assert ("(hidden)" if answer.is_hidden else answer.text) in text
            assert answer.pitch in text
            assert answer.byline in text
            assert not answer.laugh_count or f"{answer.laugh_count} laugh" in text
    assert all(f"{last.name(seat)}{last.scores[seat]}" in text for seat in last.seats)


def test_hidden_answer_appears_in_no_export():
    replay = next(
        game
        for seed in range(1, 9)
        if (game := generate_random_replay(seed=seed)).states[-1].hidden_answers
    )
    last = replay.states[-1]
    for round_number, seat in last.hidden_answers:
        hidden = next(a.text for a in last.results[round_number - 1].answers if a.seat == seat)
        assert not any(
            hidden in export_replay(replay, export_format, round_number)
            for export_format in ExportFormat
        )


def test_only_the_transcript_has_chat():
    replay = load_fixture_replay("words")
    replay = insert_events(replay, find_event_indexes(replay, AnswerRead)[0], Chat(0, "between us"))
    assert "between us" in export_replay(replay, ExportFormat.TEXT)
    assert "between us" not in render_html_page(replay) + export_replay(
        replay, ExportFormat.TEXT, 1
    )


def test_page_escapes_text_and_references_no_external_resource():
    replay, unsafe_text = load_fixture_replay("words"), "<img src=x>&amp;\"'é"
    replay = with_header(replay, players=(Player("<b>Zoë</b>"), *replay.header.players[1:]))
    entries = [
        replace(entry, event=replace(entry.event, **{field: unsafe_text})) if field else entry
        for entry in replay.entries[1:]
        for field in [{PromptDrawn: "prompt", AnswerRead: "pitch"}.get(type(entry.event))]
    ]
    source = render_html_page(
        Replay.from_entries(replay.header, entries[: find_event_indexes(replay, AnswerRead)[0]])
    )
    parsed = ParsedHtml(source)
    assert parsed.text.count(unsafe_text) == 2
    assert "<b>Zoë</b>" in parsed.text
    assert parsed.tags <= {*_ALLOWED_TAGS.split(), "strong", "progress"}
    assert not parsed.attributes & {"src", "href", "style"}
    assert source.isascii()
    assert not re.search(r"url\(|@import|://", source)
    assert ParsedHtml(render_tiles('A"<B>')).text == 'A"<B>'


def test_content_security_policy_has_the_hash_of_the_page_style():
    source = render_html_page(load_fixture_replay("words"))
    style = re.search("(?s)<style>(.*?)</style>", source)[1]
    assert b64encode(hashlib.sha256(style.encode()).digest()).decode() in CONTENT_SECURITY_POLICY
    assert f'content="{CONTENT_SECURITY_POLICY}"' in source


def test_tile_markup_groups_words_and_adds_no_characters():
    row = render_tiles("WET SOCK!", "METSO_K")
    assert ParsedHtml(row).text == "WET SOCK!"
    assert '<span><b class="turned">W</b><b>E</b><b>T</b></span> <span>' in row
    assert '<b class="blank">C</b>' in row
    assert "fit-26" in render_tiles("A" * 23)


def test_unfinished_round_shows_only_read_answers_and_no_hidden_author():
    full_replay = generate_random_replay(judging="vote", hidden=True)
    replay = truncate_replay(full_replay, find_event_indexes(full_replay, AnswerRead)[0] + 1)
    (read_answer,), yelled_answers = replay.states[-1].read, replay.states[-1].yelled_answers
    text = ParsedHtml(render_html_page(replay)).text
    assert all(phrase in text for phrase in ("Unfinished", "Someone", "Scores so far"))
    assert [answer.text for answer in yelled_answers if answer.text in text] == [read_answer.text]
    assert (
        export_replay(replay, ExportFormat.TEXT, 1)
        .splitlines()[1]
        .startswith(f"- Someone: {read_answer.text}")
    )


@pytest.mark.parametrize("game", ["words", "dice"])
def test_single_round_export_matches_the_transcript(game):
    replay = load_fixture_replay(game)
    lines = export_replay(replay, ExportFormat.TEXT, 2).splitlines()
    assert re.match("(Round|Turn) 2", lines[0])
    assert "\n".join(lines) in "\n".join(iter_transcript_lines(replay))
    text = ParsedHtml(render_html_page(replay, 2)).text
    assert re.findall(r"(?:Round|Turn) (\d+)(?: of|:)", text) == ["2"]


@pytest.mark.parametrize("round_number", [0, -1, 999])
@pytest.mark.parametrize("export_format", ExportFormat)
def test_round_number_out_of_range_is_rejected(export_format, round_number):
    with pytest.raises(
        SetupError, match=rf"There is no round {round_number}: that game has \d+ rounds"
    ):
        export_replay(load_fixture_replay("words"), export_format, round_number)


def test_a_dice_page_has_the_dice_left_and_every_turn():
    replay = load_fixture_replay("dice")
    text = ParsedHtml(render_html_page(replay)).text
    assert f"{replay.names[replay.states[-1].winners[0]]}0 dice" in text
    assert f"Turn {replay.states[-1].turn.number}:" in text
