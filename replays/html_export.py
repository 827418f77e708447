"""A game as one self-contained HTML page, built from spectator views: no chat, no unread answer."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from engine.dice.state import DiceState
from engine.events import Player
from engine.text import format_count, join_names, strip_control_characters
from engine.words.awards import select_awards
from engine.words.state import Answer
from engine.words.tiles import BLANK, extract_tile_characters, needs_tile
from engine.words.view import WordsView
from replays.export import format_turns, get_round, get_turn_lines
from replays.narration import describe_house_rules, describe_round_result
from replays.replay import Replay
from replays.rounds import PublicRound, list_public_rounds

_WORD_LENGTH_STEPS = (8, 10, 13, 16, 20, 26, 40)  # each has a `fit-N` class in the style sheet

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="ascii")
_DIGEST = b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()

CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_DIGEST}'; base-uri 'none'; form-action 'none'"
)

_HEAD = f"""\
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<meta name="theme-color" content="#12392e">
<style>{_STYLE}</style>
"""


class Html(str):
    """A string that is already markup, and so is not escaped."""

    __slots__ = ()


def join_html(*parts: str) -> Html:
    """Concatenate `parts`, escaping each one that is not already `Html`."""
    return Html(
        "".join(
            part if isinstance(part, Html) else escape(strip_control_characters(part))
            for part in parts
        )
    )


def render_element(name: str, classes: str, *content: str, **attributes: str) -> Html:
    """Return the HTML element `name` with escaped `content`, or "" if `content` is empty.

    Empty attributes are omitted, and "_" in an attribute's name becomes "-".
    """
    if not (inner_html := join_html(*content)):
        return inner_html
    attribute_items = {"class": classes.strip(), **attributes}.items()
    attribute_text = "".join(
        f' {key.replace("_", "-")}="{join_html(value)}"' for key, value in attribute_items if value
    )
    return Html(f"<{name}{attribute_text}>{inner_html}</{name}>")


def render_tiles(text: str, tiles: str = "") -> Html:
    """Return `text` as HTML tiles, marking the blank and turned ones according to `tiles`.

    Lines break only between words, so a long word makes all the tiles smaller.
    """
    remaining_tiles = iter(tiles)

    def render_tile(char: str) -> Html:
        if not needs_tile(char):
            return render_element("i", "", char)
        used_tile = next(remaining_tiles, char)
        return render_element(
            "b", "blank" if used_tile == BLANK else "" if used_tile == char else "turned", char
        )

    words = text.split()
    max_word_length = max(map(len, words), default=0)
    fit = next(
        (length for length in _WORD_LENGTH_STEPS if length >= max_word_length),
        _WORD_LENGTH_STEPS[-1],
    )
    row = Html(" ".join(render_element("span", "", *map(render_tile, word)) for word in words))
    return render_element("span", f"tiles fit-{fit}", row, role="img", aria_label=text)


def render_html_page(replay: Replay, round_number: int | None = None) -> str:
    """Return the HTML page for the game, or only for its round or turn `round_number`.

    It is ASCII, so that it can be saved in any encoding.
    """
    final_view, started_at = replay.build_view(-1), replay.header.started_at
    date = f"{started_at.day} {started_at:%B %Y}"
    sections = (
        _iter_words_sections(final_view, round_number)
        if isinstance(final_view, WordsView)
        else _iter_dice_sections(replay, final_view, round_number)
    )
    rules = describe_house_rules(final_view.rules) if isinstance(final_view, WordsView) else []
    header = render_element(
        "header",
        "",
        render_element("h1", "", render_tiles(replay.game.title.upper())),
        render_element("p", "outcome", _format_outcome(replay) if round_number is None else ""),
        render_element("p", "", _format_player_list(final_view.players)),
        render_element("p", "", " · ".join([date, *rules])),
    )
    head = join_html(Html(_HEAD), render_element("title", "", f"{replay.game.title}, {date}"))
    body = render_element("body", "", header, render_element("main", "", Html("\n".join(sections))))
    document = render_element("html", "", render_element("head", "", head), body, lang="en")
    return f"<!doctype html>\n{document}\n".encode("ascii", "xmlcharrefreplace").decode()


def _format_player_list(players: Sequence[Player]) -> str:
    """Return the players' names as a phrase, as in "Ada, with the bots Pip and Hoot"."""
    humans, bots = [p.name for p in players if not p.bot], [p.name for p in players if p.bot]
    if not bots:
        return join_names(humans)
    lead = f"{join_names(humans)}, with the" if humans else "The"
    return f"{lead} {'bot' if len(bots) == 1 else 'bots'} {join_names(bots)}"


def _format_outcome(replay: Replay) -> str:
    """Return the game's outcome, capitalized, or a note that the replay is damaged."""
    if replay.failure:
        return "The replay breaks off before the end"
    outcome = replay.outcome
    return outcome[0].upper() + outcome[1:]


def _iter_words_sections(final_view: WordsView, round_number: int | None) -> Iterator[Html]:
    """Yield the HTML for every round and the scores, or only for `round_number`, then the tile
    legend.
    """
    rounds = (
        list_public_rounds(final_view)
        if round_number is None
        else [get_round(final_view, round_number)]
    )
    yield from (render_round_section(game_round, final_view.rules.rounds) for game_round in rounds)
    if round_number is None:
        yield render_scores_section(final_view)
    yield render_element("p", "aside", get_tile_legend(rounds))


def _iter_dice_sections(
    replay: Replay, final_view: DiceState, turn_number: int | None
) -> Iterator[Html]:
    """Yield the HTML for the dice counts and every turn, or only for turn `turn_number`."""
    if turn_number is None:
        rows = (
            render_element(
                "li",
                "won" if seat in final_view.winners else "",
                render_element("bdi", "", final_view.name(seat)),
                render_element(
                    "span", "dice", *[Html("<i></i>")] * final_view.cards[seat], aria_hidden="true"
                ),
                render_element("strong", "", format_count(final_view.cards[seat], "die", "dice")),
            )
            for seat in sorted(final_view.seats, key=final_view.cards.__getitem__)
        )
        title = render_element(
            "h2", "kicker", "Dice left" if final_view.is_over else "Dice left so far"
        )
        yield render_element("section", "pad", title, render_element("ol", "scores", *rows))
    lines_by_turn = (
        format_turns(replay) if turn_number is None else [get_turn_lines(replay, turn_number)]
    )
    yield render_element(
        "ol",
        "turns",
        *(
            render_element("li", "", *(render_element("p", "", line) for line in turn))
            for turn in lines_by_turn
        ),
    )


def render_round_section(game_round: PublicRound, round_count: int) -> Html:
    """Return a round's HTML, with the winning answer first and the rest in reading order."""
    answer_indices = sorted(
        range(len(game_round.answers)),
        key=lambda index: not game_round.is_winner(game_round.answers[index]),
    )
    card = (
        render_element("p", "kicker", f"Round {game_round.number} of {round_count}"),
        render_element("h2", "", game_round.prompt),
    )
    return render_element(
        "section",
        "round",
        render_element("div", "card", *card),
        render_element(
            "ul",
            "answers",
            *(_render_answer(game_round, answer_index) for answer_index in answer_indices),
        ),
        render_element("p", "aside", _format_round_note(game_round)),
        id=f"round-{game_round.number}",
    )


def render_scores_section(view: WordsView) -> Html:
    """Return the HTML for the scores, highest first, and for the awards if the game is over."""
    scores, best = view.scores, max(1, *view.scores)
    rows = (
        render_element(
            "li",
            "won" if seat in view.winners else "",
            render_element("bdi", "", view.name(seat)),
            Html(f'<progress max="{best}" value="{scores[seat]}" aria-hidden="true"></progress>'),
            render_element("strong", "", str(scores[seat])),
        )
        for seat in sorted(view.seats, key=lambda seat: -scores[seat])
    )
    award_items = (
        render_element(
            "li",
            "",
            render_element("p", "kicker", award.title),
            render_element("bdi", "", join_names([view.name(seat) for seat in award.seats])),
            render_element("p", "", award.detail),
        )
        for award in (select_awards(view) if view.is_over else ())
    )
    title = render_element("h2", "kicker", "Final scores" if view.is_over else "Scores so far")
    return render_element(
        "section",
        "pad",
        title,
        render_element("ol", "scores", *rows),
        render_element("ul", "awards", *award_items),
    )


def get_tile_legend(rounds: list[PublicRound]) -> str:
    """Return the text that explains blank and turned tiles, or "" if no visible answer has one."""
    answers = (
        answer for game_round in rounds for answer in game_round.answers if not answer.is_hidden
    )
    if all(answer.tiles == extract_tile_characters(answer.text) for answer in answers):
        return ""
    return "A pale tile is a blank, and one with a blue edge was turned to make its letter."


def _render_answer(game_round: PublicRound, answer_index: int) -> Html:
    """Return the list item for one answer, with its pitch, author, laughs, votes and any
    verdict.
    """
    answer, voters = game_round.answers[answer_index], game_round.list_voters(answer_index)
    won = game_round.is_winner(answer)
    credit = (
        render_element("bdi", "author", answer.byline or "Someone"),
        render_element(
            "span", "prize", f"★ wins {format_count(answer.points, 'point')}" if won else ""
        ),
        render_element(
            "span",
            "laughs",
            format_count(answer.laugh_count, "laugh") if answer.laugh_count else "",
        ),
        render_element(
            "span",
            "",
            f"{format_count(len(voters), 'vote')}: {join_names(voters)}" if voters else "",
        ),
    )
    return render_element(
        "li",
        "won" if won else "",
        render_element("p", "aside", "(hidden)")
        if answer.is_hidden
        else render_tiles(answer.text, answer.tiles),
        _render_pitch(answer),
        render_element("p", "credit", Html(" ".join(filter(None, credit)))),
        _render_verdict(game_round) if won else "",
    )


def _render_pitch(answer: Answer) -> Html:
    """Return the answer's pitch as a paragraph, naming its speaker if not the author, or "" if
    none.
    """
    speaker = f"{answer.pitch_byline}: " * (answer.pitch_byline != answer.byline)
    return render_element(
        "p", "pitch", answer.pitch and join_html(speaker, render_element("q", "", answer.pitch))
    )


def _render_verdict(game_round: PublicRound) -> Html:
    """Return a paragraph with the judge's name and remark, or "" if no judge chose between
    answers.
    """
    if not (result := game_round.result) or result.judge is None or len(result.answers) < 2:
        return Html()
    judge = render_element("bdi", "", result.judge_byline)
    remark = (": ", render_element("q", "", result.remark)) if result.remark else (".",)
    return render_element("p", "judge", "Picked by ", judge, *remark)


def _format_round_note(game_round: PublicRound) -> str:
    """Return a note for a round with no verdict, a tie, or fewer than two answers, or else ""."""
    if not (result := game_round.result):
        return "This round had no verdict."
    return describe_round_result(result) if result.is_tied or len(result.answers) < 2 else ""
