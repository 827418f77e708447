"""The characters' comments during a game. They do not affect it and are not recorded.

They are derived deterministically from a view, so they leak nothing and every screen shows the same
text.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import NamedTuple

from ai.characters import Character, DialogueLines, choose_least_used_line, load_all_characters
from ai.words.line_history import LineHistory
from engine.events import Player
from engine.game import BaseState
from engine.words.state import Answer, PublicWordsState, RoundResult

_MAX_PITCH_COMMENTS = 2  # per round


class BotComment(NamedTuple):
    seat: int
    text: str


@dataclass(frozen=True)
class RoundComments:
    """The bots' comments on one round."""

    on_pitches: Mapping[int, BotComment] = field(default_factory=dict)  # by answer index
    judge_comment: BotComment | None = None
    winner_comment: BotComment | None = None
    loser_comment: BotComment | None = None

    @property
    def texts(self) -> list[str]:
        comments = (
            *self.on_pitches.values(),
            self.judge_comment,
            self.winner_comment,
            self.loser_comment,
        )
        return [comment.text for comment in comments if comment]


@dataclass(frozen=True)
class _CommentContext:
    """The per-game inputs to comment selection. Hashable, because it is a cache key."""

    players: tuple[Player, ...]
    has_hidden_authors: bool
    line_history: LineHistory


def get_round_comments(view: PublicWordsState, line_history: LineHistory) -> RoundComments:
    """Return the bots' comments so far on the current round of `view`."""
    rounds = view.results
    if not view.is_round_decided:
        rounds += (RoundResult(view.prompt, view.judge, view.read, None, ""),)
    return _build_comments_by_round(
        _CommentContext(view.players, view.rules.hidden, line_history), rounds
    )[-1]


def format_game_over_comment(
    view: BaseState, line_history: LineHistory, seed_source: object
) -> str:
    """Return a quoted comment by a character who won the game, or else by one who lost it.

    Return "" if no character played, nobody has won, or the game ended early. `seed_source` is any
    value that distinguishes this game from others, such as its scores.
    """
    characters, rng = _get_characters_by_seat(view.players), Random(str(seed_source))
    if not characters or not view.winners or view.ended_early:
        return ""
    seat = rng.choice([seat for seat in view.winners if seat in characters] or list(characters))
    choices = characters[seat].triumphs if seat in view.winners else characters[seat].defeats
    return (
        f"{view.name(seat)}: "
        f"“{choose_least_used_line(choices, line_history.build_used_lines(()), rng)}”"
    )


def collect_used_lines(view: PublicWordsState, line_history: LineHistory) -> list[str]:
    """Return every pitch, remark and comment from a game's finished rounds and its end."""
    rounds = _build_comments_by_round(
        _CommentContext(view.players, view.rules.hidden, line_history), view.results
    )
    used_lines = [text for comments in rounds for text in comments.texts]
    for result in view.results:
        used_lines += [result.remark, *(vote.remark for vote in result.votes)]
        used_lines += [answer.pitch for answer in result.answers]
    return [*used_lines, format_game_over_comment(view, line_history, view.scores)]


@lru_cache(maxsize=512)
def _build_comments_by_round(
    context: _CommentContext, rounds: tuple[RoundResult, ...]
) -> tuple[RoundComments, ...]:
    """Return an empty `RoundComments`, followed by one for each of `rounds`."""
    if not rounds:
        return (RoundComments(),)
    earlier, result = _build_comments_by_round(context, rounds[:-1]), rounds[-1]
    characters, used_lines = (
        _get_characters_by_seat(context.players),
        [text for comments in earlier for text in comments.texts],
    )

    def create_topic_rng(topic: str) -> Random:
        """Return a generator seeded by the round and `topic`."""
        return Random(f"{len(rounds)} {result.prompt} {topic}")

    def choose_comment(seat: int, choices: DialogueLines) -> BotComment:
        """Return the least used of `choices` as a comment by `seat`, and record it as used."""
        used_lines.append(
            choose_least_used_line(
                choices,
                context.line_history.build_used_lines(used_lines),
                create_topic_rng(choices[0]),
            )
        )
        return BotComment(seat, used_lines[-1])

    judge = result.judge
    on_pitches: dict[int, BotComment] = {}
    # Under hidden authors, a comment on a pitch would reveal that a human wrote it.
    for answer_index in (
        () if context.has_hidden_authors else _iter_human_pitch_indices(context, result.answers)
    ):
        eligible_seats = [seat for seat in characters if judge in (seat, None)]
        if eligible_seats and len(on_pitches) < _MAX_PITCH_COMMENTS:
            seat = create_topic_rng(f"listener {answer_index}").choice(eligible_seats)
            on_pitches[answer_index] = choose_comment(seat, characters[seat].on_a_pitch)
    judge_comment = (
        choose_comment(judge, characters[judge].musings) if judge in characters else None
    )

    winner_comment = loser_comment = None
    if winner := result.winner:
        is_streak = _is_winning_streak(rounds)
        if character := characters.get(winner.seat):
            is_human_judge = judge is not None and not (
                context.players[judge].bot or result.judged_by_bot
            )
            choices = character.picked if is_human_judge else character.wins
            winner_comment = choose_comment(
                winner.seat, character.streaks if is_streak and not is_human_judge else choices
            )
        losers = [
            answer.seat
            for answer in result.answers
            if answer.seat in characters and answer.seat != winner.seat
        ]
        if losers:
            seat = create_topic_rng("loser").choice(losers)
            is_human_streak = is_streak and not (context.players[winner.seat].bot or winner.by_bot)
            loser_comment = choose_comment(
                seat, characters[seat].awed if is_human_streak else characters[seat].losses
            )
    return *earlier, RoundComments(on_pitches, judge_comment, winner_comment, loser_comment)


def _get_characters_by_seat(players: Sequence[Player]) -> dict[int, Character]:
    """Return the character of each bot among `players` that is named after one, by seat."""
    by_name = load_all_characters()
    return {seat: by_name[p.name] for seat, p in enumerate(players) if p.bot and p.name in by_name}


def _iter_human_pitch_indices(context: _CommentContext, answers: Sequence[Answer]) -> Iterator[int]:
    """Yield the index of each of `answers` that has a pitch written by a human."""
    for answer_index, answer in enumerate(answers):
        if answer.pitch and not (context.players[answer.seat].bot or answer.pitch_by_bot):
            yield answer_index


def _is_winning_streak(rounds: Sequence[RoundResult]) -> bool:
    """Return whether the same seat won the last two of `rounds`."""
    seats = [result.winner.seat for result in rounds[-2:] if result.winner]
    return len(seats) == 2 and seats[0] == seats[1]
