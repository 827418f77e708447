"""The feed of all users' answers to the daily on a server, and their laughs."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import msgspec

from ai.words.daily.poll import PLAYER_ANSWER_INDEX
from engine.errors import Illegal
from engine.profanity import mask_profanity
from tui.storage.accounts import Accounts, normalize_name
from tui.storage.bans import BanRepository
from tui.storage.progress import (
    HIDDEN_ORIGIN,
    IS_OWN_SQL,
    DailyAttempt,
    ProgressRepository,
    hash_origin,
)

TOP_ANSWER_COUNT, NEWEST_ANSWER_COUNT = 30, 20  # the answers shown per card

_BANNED_KEYS_SQL = "(SELECT value FROM json_each(:banned))"
_IS_VISIBLE_SQL = f"""
    day = :day AND finished AND origin != '{HIDDEN_ORIGIN}'
    AND person NOT IN {_BANNED_KEYS_SQL} AND origin NOT IN {_BANNED_KEYS_SQL}
"""
_LAUGHS_SQL = f"daily_laughs WHERE day = :day AND card = :card AND person NOT IN {_BANNED_KEYS_SQL}"


log = logging.getLogger("stinker")


@dataclass(frozen=True)
class PublicDailyAnswer:
    """One user's answer to a card of the daily, masked for public display."""

    author_id: str  # opaque
    name: str
    answer: str
    votes: int
    laughs: int
    is_own: bool
    has_laughed: bool  # whether the viewing user has laughed at it


class DailyAnswerFeed:
    """The feed as the user of `progress` sees it.

    Each method raises `Illegal` until that user finishes the day's attempt.
    """

    def __init__(self, progress: ProgressRepository) -> None:
        self._database, self._owner_parameters = progress.database, progress.owner_parameters
        self._is_ranked = progress.owner.origin != HIDDEN_ORIGIN

    def list_answers(self, day: date, card_index: int) -> list[PublicDailyAnswer]:
        """Return the public answers to one card, sorted by laughs and then by votes.

        This blocks every table, so it reads only the attempts that it returns or that have a laugh.
        """
        parameters = self._build_feed_parameters(day, card_index)
        query = f"""
            WITH tally AS (SELECT author, count(*) AS laughs FROM {_LAUGHS_SQL} GROUP BY author),
            funniest AS (
                SELECT daily_tries.rowid AS at FROM tally CROSS JOIN daily_tries ON owner = author
                WHERE {_IS_VISIBLE_SQL} ORDER BY laughs DESC, at LIMIT {TOP_ANSWER_COUNT}
            ),
            newest AS (
                SELECT rowid AS at FROM daily_tries WHERE {_IS_VISIBLE_SQL} ORDER BY rowid DESC
                LIMIT {TOP_ANSWER_COUNT + NEWEST_ANSWER_COUNT} - (SELECT count(*) FROM funniest)
            ),
            shown AS (
                SELECT at FROM funniest UNION SELECT at FROM newest
                UNION SELECT rowid FROM daily_tries WHERE {IS_OWN_SQL} AND {_IS_VISIBLE_SQL}
            )
            SELECT owner, name, try, (SELECT count(*) FROM {_LAUGHS_SQL} AND author = tries.owner),
                {IS_OWN_SQL},
                EXISTS (SELECT 1 FROM {_LAUGHS_SQL} AND author = tries.owner AND {IS_OWN_SQL})
            FROM shown CROSS JOIN daily_tries tries ON tries.rowid = at
                JOIN people ON people.id = person
            ORDER BY at
        """
        answers = []
        for owner, name, encoded, laughs, is_own, has_laughed in self._database.read(
            query, parameters
        ):
            with suppress(msgspec.DecodeError):
                daily_answer = msgspec.json.decode(encoded, type=DailyAttempt).cards[card_index]
                votes = (
                    daily_answer.poll.count_votes(PLAYER_ANSWER_INDEX) if daily_answer.poll else 0
                )
                texts = mask_profanity(name), mask_profanity(daily_answer.answer)
                answers.append(
                    PublicDailyAnswer(owner, *texts, votes, laughs, bool(is_own), bool(has_laughed))
                )
        return sorted(answers, key=lambda answer: (-answer.laughs, -answer.votes))

    def set_laugh(self, day: date, card_index: int, author_id: str, is_laughing: bool) -> None:
        """Add this user's laugh to the answer of `author_id`, or remove it."""
        if not self._is_ranked:
            raise Illegal("Too many guests share your name and address. Choose another to laugh.")
        parameters = self._build_feed_parameters(day, card_index) | {"author": author_id}
        query = f"SELECT {IS_OWN_SQL} FROM daily_tries WHERE owner = :author AND {_IS_VISIBLE_SQL}"
        if not (row := self._database.read(query, parameters).fetchone()):
            raise Illegal("That answer is no longer here.")
        if row[0]:
            raise Illegal("You cannot laugh at your own answer.")
        condition = f"{IS_OWN_SQL} AND day = :day AND card = :card AND author = :author"
        insert_sql = "INSERT INTO daily_laughs VALUES (:author, :day, :card, :owner, :person)"
        self._database.write(
            (f"DELETE FROM daily_laughs WHERE {condition}", parameters),
            *[(insert_sql, parameters)] * is_laughing,
        )

    def _build_feed_parameters(self, day: date, card: int) -> dict[str, object]:
        """Return the SQL parameters for a query on one card's answers, including the banned keys.

        Raise `Illegal` unless the user has finished the daily of `day`.
        """
        parameters: dict[str, object] = {
            **self._owner_parameters,
            "day": day.isoformat(),
            "card": card,
        }
        query = f"SELECT 1 FROM daily_tries WHERE {IS_OWN_SQL} AND day = :day AND finished"
        if not self._database.read(query, parameters).fetchone():
            raise Illegal("Play the three cards first. Then you can see what others said.")
        bans = BanRepository(self._database).list_active_bans()
        banned_keys = [
            banned_key for ban in bans for banned_key in (ban.user_id, hash_origin(ban.target))
        ]
        return parameters | {"banned": msgspec.json.encode(banned_keys).decode()}


def hide_daily_answers(accounts: Accounts, name: str) -> str:
    """Remove the existing daily answers of users called `name` from the feed, and return a message
    for the operator.

    The attempts still count toward streaks. Raise `Illegal` if there are none to hide.
    """
    is_visible_sql = f"finished AND origin != '{HIDDEN_ORIGIN}'"
    query = (
        "SELECT id, name FROM people WHERE id IN (SELECT person "
        f"FROM daily_tries WHERE {is_visible_sql})"
    )
    normalized_name, database = normalize_name(name), accounts.database
    parameter_rows = [
        [user_id]
        for user_id, user_name in database.read(query)
        if normalize_name(user_name) == normalized_name
    ]
    if not parameter_rows:
        raise Illegal(f"Nobody called {name} has answers to the daily on view.")
    hide_sql = (
        f"UPDATE daily_tries SET origin = '{HIDDEN_ORIGIN}' WHERE person = ? AND {is_visible_sql}"
    )
    database.write(*((hide_sql, parameters) for parameters in parameter_rows))
    log.info("The operator has hidden the daily answers of %s", name)
    return f"{name}'s answers to the daily so far are off view. Their streak stands."
