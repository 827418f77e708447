"""A game as plain text for pasting into a chat: short lines that need no alignment."""

from collections.abc import Iterator

from engine.dice.events import MudTaken, Rolled, StinkersGiven, TurnEnded
from engine.dice.state import DiceState
from engine.errors import SetupError
from engine.events import Chat, Event, GameEnded, GameStopped, SeatChanged, SeatTaken
from engine.game import BaseState
from engine.text import format_count, join_names
from engine.words.awards import select_awards
from engine.words.events import AnswerRead, JudgeChosen, PromptDrawn, RoundVoid, RoundWon, TimeUp
from engine.words.state import Answer, RoundResult
from engine.words.view import WordsView
from replays.narration import describe_event, describe_house_rules, describe_round_result
from replays.redaction import get_redacted_event
from replays.replay import Replay
from replays.rounds import PublicRound, list_public_rounds


def iter_transcript_lines(replay: Replay) -> Iterator[str]:
    """Yield the whole game as lines of text.

    They come from spectator views, so omit unread answers.
    """
    header, started_at, final_view = replay.header, replay.header.started_at, replay.build_view(-1)
    yield f"{replay.game.title}, {started_at.day} {started_at:%B %Y}"
    yield join_names([f"{p.name} ({p.bot} bot)" if p.bot else p.name for p in header.players])
    if isinstance(final_view, WordsView) and (rules := describe_house_rules(final_view.rules)):
        yield f"House rules: {', '.join(rules)}"
    for index in range(len(replay.entries)):
        event, view = get_redacted_event(replay, index), replay.build_view(index)
        yield from (
            _iter_words_event_lines(event, view, final_view)
            if isinstance(view, WordsView)
            else _iter_dice_event_lines(event, view)
        )
        yield from _iter_table_event_lines(event, view)
    if not final_view.is_over:
        yield ""
        yield "The replay breaks off here." if replay.failure else "The game is unfinished."
    elif isinstance(final_view, WordsView) and (header.version > 1 or _has_laughs(final_view)):
        for award in select_awards(final_view):
            yield (
                f"{award.title}: {join_names([final_view.name(s) for s in award.seats])}, "
                f"{award.detail}"
            )


def format_round_or_turn(replay: Replay, number: int) -> list[str]:
    """Return the lines for round `number`, or that turn of a dice game, without chat.

    `number` starts at 1. Raise `SetupError` if it is out of range.
    """
    if isinstance(final_view := replay.build_view(-1), WordsView):
        return format_round_lines(get_round(final_view, number), final_view)
    return get_turn_lines(replay, number)


def format_round_lines(game_round: PublicRound, view: WordsView) -> list[str]:
    """Return a round's prompt, judge, answers and verdict as lines of text."""
    lines, result = (
        [_format_round_heading(game_round.number, view, game_round.prompt)],
        game_round.result,
    )
    if result and result.judge is not None:
        lines.append(f"{result.judge_byline} judges.")
    return [
        *lines,
        *map(_format_answer, game_round.answers),
        *(_iter_verdict_lines(game_round, result) if result else ()),
    ]


def format_turns(replay: Replay) -> list[list[str]]:
    """Return the lines of text for each turn of a dice game."""
    lines_by_turn: list[list[str]] = []
    for index in range(len(replay.entries)):
        if isinstance(event := get_redacted_event(replay, index), Rolled):
            lines_by_turn.append([])
        for line in filter(None, _iter_dice_event_lines(event, replay.build_view(index))):
            lines_by_turn[-1].append(line)
    return lines_by_turn


def get_round(final_view: WordsView, number: int) -> PublicRound:
    """Return round `number`, counting from 1, or raise `SetupError`."""
    return _get_by_number(list_public_rounds(final_view), number, "round")


def get_turn_lines(replay: Replay, number: int) -> list[str]:
    """Return the lines of text for dice turn `number`, counting from 1, or raise `SetupError`."""
    return _get_by_number(format_turns(replay), number, "turn")


def _get_by_number[PartT](items: list[PartT], number: int, noun: str) -> PartT:
    """Return `items[number - 1]`, or raise `SetupError`, which calls an item `noun`."""
    if not 1 <= number <= len(items):
        raise SetupError(
            f"There is no {noun} {number}: that game has {format_count(len(items), noun)}."
        )
    return items[number - 1]


def _format_round_heading(number: int, view: WordsView, prompt: str) -> str:
    return f"Round {number} of {view.rules.rounds}: {prompt}"


def _iter_words_event_lines(event: Event, view: WordsView, final_view: WordsView) -> Iterator[str]:
    """Yield the transcript lines, if any, for a Stinker event, given the `view` after it.

    `final_view` supplies a finished round's hidden authors and all its laughs.
    """
    match event:
        case PromptDrawn(number, prompt):
            yield from ("", _format_round_heading(number, view, prompt))
        case TimeUp():
            yield describe_event(event, view)
        case JudgeChosen(seat):
            yield f"{view.get_display_name(seat)} judges."
        case AnswerRead():
            finished = final_view.results[view.round - 1 : view.round]
            yield _format_answer(
                (finished[0].answers if finished else view.read)[len(view.read) - 1]
            )
        case RoundWon() | RoundVoid():
            yield from _iter_verdict_lines(list_public_rounds(view)[-1], view.results[-1])
            yield f"Scores: {_format_counts_by_seat(view, view.scores, descending=True)}"


def _format_answer(answer: Answer) -> str:
    """Return a bulleted line with the answer's author, text, pitch and laugh count."""
    text = "(hidden)" if answer.is_hidden else answer.text
    pitch = _format_quote_suffix(answer.pitch)
    if pitch and answer.pitch_byline != answer.byline:
        pitch = f" ({answer.pitch_byline}: “{answer.pitch}”)"
    laughs = f" [{format_count(answer.laugh_count, 'laugh')}]" if answer.laugh_count else ""
    return f"- {answer.byline or 'Someone'}: {text}{pitch}{laughs}"


def _iter_verdict_lines(game_round: PublicRound, result: RoundResult) -> Iterator[str]:
    """Yield the transcript lines for a round's votes, judge's remark and winner."""
    for answer_index, answer in enumerate(game_round.answers):
        if voters := game_round.list_voters(answer_index):
            yield f"{format_count(len(voters), 'vote')} for {answer.byline}: {join_names(voters)}"
    if result.remark and result.judge is not None:
        yield f"{result.judge_byline} says “{result.remark}”"
    if result.is_tied or not result.winner or len(result.answers) < 2:
        yield describe_round_result(result)
    if winner := result.winner:
        text = "(hidden)" if winner.is_hidden else winner.text
        yield f"Winner: {text} ({winner.byline}, {format_count(winner.points, 'point')})"


def _has_laughs(view: WordsView) -> bool:
    """Return whether any answer in a finished round got a laugh."""
    return any(answer.laugh_count for result in view.results for answer in result.answers)


def _iter_dice_event_lines(event: Event, view: DiceState) -> Iterator[str]:
    """Yield the transcript lines, if any, for a dice event, given the `view` after it."""
    match event:
        case Rolled():
            yield from ("", f"Turn {view.turn.number}: {describe_event(event, view)}")
        case MudTaken():
            yield describe_event(event, view)
        case StinkersGiven(seat, to, remark):
            yield describe_event(StinkersGiven(seat, to), view) + _format_quote_suffix(remark)
        case TurnEnded(_, cards, mud):
            yield f"Dice left: {_format_counts_by_seat(view, cards)}; {mud} in the puddle"


def _iter_table_event_lines(event: Event, view: BaseState) -> Iterator[str]:
    """Yield the transcript lines for chat, a seat change or the game's end, and none for other
    events.
    """
    match event:
        case Chat() | SeatChanged() | SeatTaken():
            yield describe_event(event, view)
        case GameEnded() | GameStopped():
            yield from ("", describe_event(event, view))


def _format_counts_by_seat(
    view: BaseState, counts: tuple[int, ...], descending: bool = False
) -> str:
    """Return each player's name and count, as in "Ada 3, Pip 5", in seat order unless
    `descending`.
    """
    seats = sorted(view.seats, key=lambda seat: -counts[seat]) if descending else view.seats
    return ", ".join(f"{view.name(seat)} {counts[seat]}" for seat in seats)


def _format_quote_suffix(text: str) -> str:
    """Return `text` in quotation marks and parentheses after a space, or "" if it is empty."""
    return f" (“{text}”)" if text else ""
