"""The results of a game, and the statistics that are computed from them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import replace
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from engine.profanity import mask_profanity
from engine.registry import GAMES
from engine.words.events import DEFAULT_ROUNDS
from replays.summary import GameSummary, Participant, WinningAnswer

MAX_TOP_ANSWERS = 50

_LOCAL_PLAYER_ID = "local"


class SeatResult(NamedTuple):
    """The result of one bot, or of one human who held a seat. It has no answer or chat text."""

    game_id: str
    game: str  # "words" or "dice"
    started_at: datetime
    seat: int
    name: str
    user_id: str | None
    bot: str | None
    is_counted: bool  # the seat's last holder, in a game that counts and was played to its end
    is_ranked: bool  # counted on the leaderboard too
    is_masked: bool  # profanity in `name` must be masked
    has_won: bool
    rounds_won: int
    points: float  # per round, in Stinker


@dataclass
class WinCount:
    """Games played and won. A shared win counts as a win."""

    games: int = 0
    wins: int = 0

    def add_game(self, won: bool) -> None:
        self.games += 1
        self.wins += won

    @property
    def rate(self) -> float:
        return self.wins / self.games if self.games else 0.0


@dataclass
class Rivalry(WinCount):
    """Results against one bot or human opponent. In some games neither side won."""

    losses: int = 0  # games that the opponent won and the player did not
    name: str = field(default="", compare=False)


@dataclass(frozen=True)
class GamePerformance:
    day: date
    player_count: int
    points: float  # per round, in Stinker


@dataclass(frozen=True)
class TopAnswer:
    game: GameSummary
    winning_answer: WinningAnswer


@dataclass
class PlayerStatistics:
    results: list[bool] = field(default_factory=list)  # won or not, oldest first
    by_game: dict[str, WinCount] = field(
        default_factory=lambda: {game: WinCount() for game in GAMES}
    )
    bots: dict[str, Rivalry] = field(default_factory=dict)  # by name, most games first
    levels: dict[str, Rivalry] = field(default_factory=dict)  # by bot kind
    friends: dict[str, Rivalry] = field(
        default_factory=dict
    )  # by name, which is all that a guest has
    performances: list[GamePerformance] = field(default_factory=list)  # one for each result
    statistics_by_game: dict[str, PlayerStatistics] = field(default_factory=dict)  # by game id
    # Highest points first, then newest.
    top_answers: list[TopAnswer] = field(default_factory=list)
    rounds_won: int = 0

    def get_for_game(self, game: str) -> PlayerStatistics:
        """Return the statistics for one game, "words" or "dice", which are empty if it was never
        played.
        """
        return self.statistics_by_game.get(game, PlayerStatistics())

    @property
    def total(self) -> WinCount:
        return WinCount(len(self.results), sum(self.results))

    @property
    def streak(self) -> int:
        """The number of consecutive wins up to the latest game."""
        return [*reversed(self.results), False].index(False)

    @property
    def best_streak(self) -> int:
        return max((len(list(run)) for won, run in groupby(self.results) if won), default=0)


@dataclass
class LeaderboardEntry(WinCount):
    user_id: str = ""
    name: str = ""
    by_game: dict[str, WinCount] = field(
        default_factory=lambda: {game: WinCount() for game in GAMES}
    )


def list_seat_results(game: GameSummary) -> list[SeatResult]:
    """Return a result for each human who held a seat in `game`, then for each bot."""
    last_holders = {participant.seat: participant for participant in game.participants}
    is_complete = _counts_in_statistics(game) and game.is_finished and not game.ended_early
    winning_answers = game.winning_answers if _counts_in_statistics(game) else ()

    def build_result(holder: Participant, bot: str | None = None) -> SeatResult:
        seat = holder.seat
        is_counted = is_complete and (bool(bot) or holder == last_holders[seat])
        return SeatResult(
            game.id,
            game.game,
            game.started_at,
            seat,
            holder.name,
            holder.user_id or None,
            bot,
            is_counted,
            is_ranked=is_counted and not bot and _is_ranked(game, seat),
            is_masked=game.family or (game.origin == "server" and not game.private),
            has_won=seat in game.winners,
            rounds_won=sum(_is_author(holder, answer) for answer in winning_answers),
            points=game.scores[seat] / max(1, game.round_count) if game.game == "words" else 0,
        )

    return [build_result(participant) for participant in dict.fromkeys(game.participants)] + [
        build_result(Participant(seat, player.name, None), player.bot)
        for seat, player in enumerate(game.players)
        if player.bot
    ]


def compute_player_statistics(
    user_id: str, results_by_game: Iterable[Sequence[SeatResult]], games: Sequence[GameSummary]
) -> PlayerStatistics:
    """Return the statistics of `user_id` from `results_by_game`, oldest first.

    The top answers come from `games`, newest first, because each one opens its replay.
    """
    statistics = PlayerStatistics()
    for results in results_by_game:
        own_results = [result for result in results if result.user_id == user_id]
        statistics.rounds_won += sum(result.rounds_won for result in own_results)
        if own := next((result for result in own_results if result.is_counted), None):
            game_statistics = statistics.statistics_by_game.setdefault(own.game, PlayerStatistics())
            _add_result(statistics, own, results)
            _add_result(game_statistics, own, results)
    top_answers = [
        TopAnswer(game, answer)
        for game in _iter_counted_games(games)
        for answer in game.winning_answers
        if not (answer.is_hidden or answer.hinted)
        and any(each.user_id == user_id and _is_author(each, answer) for each in game.participants)
    ]
    top_answers.reverse()
    top_answers.sort(key=lambda top_answer: -top_answer.winning_answer.points)
    statistics.top_answers = top_answers[:MAX_TOP_ANSWERS]
    statistics.bots = _sort_by_game_count(statistics.bots)
    statistics.levels = _sort_by_game_count(statistics.levels)
    statistics.friends = _sort_by_game_count(statistics.friends)
    return statistics


def compute_local_statistics(
    games: Sequence[GameSummary], name: str, own_game_ids: Collection[str]
) -> PlayerStatistics:
    """Return the statistics of the local player, `name`, from `games`, newest first.

    `own_game_ids` are the games that were started in this data directory.
    """
    games = [_identify_local_player(game, name, game.id in own_game_ids) for game in games]
    results_by_game = map(list_seat_results, _iter_counted_games(games))
    return compute_player_statistics(_LOCAL_PLAYER_ID, results_by_game, games)


def _identify_local_player(game: GameSummary, name: str, is_own_game: bool) -> GameSummary:
    """Return `game` with `_LOCAL_PLAYER_ID` as the user id of the local player, and no other id.

    In their own game that is the first human, unless a hotseat player is called `name`. In any
    other it is only a human called `name`.
    """
    own = [each for each in game.participants if each.name.casefold() == name.casefold()]
    if is_own_game and game.origin == "local" and not (game.is_hotseat and own):
        own = list(game.participants[:1])
    participants = tuple(
        Participant(each.seat, each.name, _LOCAL_PLAYER_ID if each in own else None)
        for each in game.participants
    )
    return replace(game, participants=participants)


def _is_author(participant: Participant, answer: WinningAnswer) -> bool:
    is_same_holder = (answer.seat, answer.author) == (participant.seat, participant.name)
    return is_same_holder and not answer.by_substitute


def _counts_in_statistics(game: GameSummary) -> bool:
    """Return False for a damaged, branched, kids' or simulated game."""
    return game.origin in ("local", "server") and not (game.error or game.parent_id or game.kids)


def _is_ranked(game: GameSummary, seat: int) -> bool:
    """Return whether `game` was full-length, and one human played `seat` in it unassisted."""
    is_short = game.has_custom_faces if game.game == "dice" else game.round_count < DEFAULT_ROUNDS
    return not (is_short or game.ended_early or seat in game.substituted_seats | game.hinted_seats)


def _iter_counted_games(newest_first: Sequence[GameSummary]) -> Iterator[GameSummary]:
    """Yield the games that count in statistics, oldest first, and of copies only the longest."""
    longest: dict[object, GameSummary] = {}
    for game in filter(_counts_in_statistics, reversed(newest_first)):
        existing = longest.setdefault(key := (game.id, game.started_at, game.players), game)
        if (game.is_finished, game.duration_ms) > (existing.is_finished, existing.duration_ms):
            longest[key] = game
    yield from longest.values()


def _add_result(
    statistics: PlayerStatistics, own: SeatResult, results: Sequence[SeatResult]
) -> None:
    """Add `own`, one of a game's `results`, to `statistics`, including the rivalries."""
    statistics.results.append(own.has_won)
    statistics.by_game[own.game].add_game(own.has_won)
    player_count = len({result.seat for result in results})
    statistics.performances.append(GamePerformance(own.started_at.date(), player_count, own.points))
    bots = [result for result in results if result.bot]
    humans = [
        each for each in results if each.is_counted and not each.bot and each.seat != own.seat
    ]
    format_name = mask_profanity if own.is_masked else str
    for rivalries, opponents in (
        (statistics.bots, [(each.name, each.name, each.has_won) for each in bots]),
        (statistics.levels, [(str(each.bot), str(each.bot), each.has_won) for each in bots]),
        (
            statistics.friends,
            [(each.name.casefold(), format_name(each.name), each.has_won) for each in humans],
        ),
    ):
        winners = {key for key, _, has_won in opponents if has_won}
        # Two bots of one kind count once.
        for key, name in {key: name for key, name, _ in opponents}.items():
            rivalry = rivalries.setdefault(key, Rivalry())
            rivalry.name = name
            rivalry.add_game(own.has_won)
            rivalry.losses += not own.has_won and key in winners


def _sort_by_game_count(rivalries: dict[str, Rivalry]) -> dict[str, Rivalry]:
    """Return `rivalries` sorted by number of games, descending, then by key."""
    return dict(sorted(rivalries.items(), key=lambda item: (-item[1].games, item[0])))
