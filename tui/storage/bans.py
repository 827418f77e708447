"""Server-wide bans, each on one key or on all guests from one address group."""

import logging
import time
from dataclasses import astuple, dataclass
from datetime import UTC, datetime

from engine.errors import Illegal
from tui.addresses import get_address_group
from tui.storage.accounts import User, normalize_name
from tui.storage.database import Database

_IS_ACTIVE_SQL = "(until IS NULL OR until > ?)"

log = logging.getLogger("stinker")


@dataclass(frozen=True)
class Ban:
    target: str  # a key fingerprint, or an address group
    user_id: str
    name: str
    created_at: float
    expires_at: float | None

    @property
    def duration_text(self) -> str:
        """The ban's duration as display text: "for good", or "until" and a UTC time."""
        if self.expires_at is None:
            return "for good"
        return f"until {datetime.fromtimestamp(self.expires_at, UTC):%Y-%m-%d %H:%M:%S} UTC"

    @property
    def message(self) -> str:
        return f"You are banned from this server {self.duration_text}."


class BanRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def list_active_bans(self) -> list[Ban]:
        """Return the bans that have not expired, oldest first."""
        return self._select_active_bans("1")

    def check_not_banned(
        self, key_fingerprint: str | None, address: str, user_id: str = ""
    ) -> None:
        """Raise `Illegal` if `key_fingerprint`, or for a guest the group of `address`, is banned.

        `user_id` also matches a banned guest who uses their seat code from another address.
        """
        for ban in self._select_active_bans(
            "target = ? OR person = ?", key_fingerprint or get_address_group(address), user_id
        ):
            log.info("%s: refused, as %s is banned", address, ban.name)
            raise Illegal(ban.message)

    def add_ban(self, user: User, address: str, duration_seconds: float | None) -> Ban:
        """Ban the key of `user`, or for a guest the group of `address`.

        A `duration_seconds` of None is permanent.
        """
        now = time.time()
        expires_at = None if duration_seconds is None else now + duration_seconds
        ban = Ban(
            user.key_fingerprint or get_address_group(address), user.id, user.name, now, expires_at
        )
        self._database.write(
            (f"DELETE FROM bans WHERE NOT {_IS_ACTIVE_SQL}", [now]),
            ("REPLACE INTO bans VALUES (?, ?, ?, ?, ?)", astuple(ban)),
        )
        log.info("%s is banned %s: %s", ban.name, ban.duration_text, ban.target)
        return ban

    def remove_bans(self, name_or_target: str) -> list[Ban]:
        """Delete and return the active bans whose user name, key or address group is
        `name_or_target`.
        """
        removed_bans = [
            ban
            for ban in self.list_active_bans()
            if name_or_target == ban.target
            or normalize_name(name_or_target) == normalize_name(ban.name)
        ]
        for ban in removed_bans:
            self._database.write(("DELETE FROM bans WHERE target = ?", [ban.target]))
            log.info("%s is no longer banned: %s", ban.name, ban.target)
        return removed_bans

    def _select_active_bans(self, condition: str, *values: str) -> list[Ban]:
        """Return the unexpired bans that match the SQL `condition`, whose parameters are
        `values`.
        """
        query = f"SELECT * FROM bans WHERE ({condition}) AND {_IS_ACTIVE_SQL} ORDER BY since"
        return [Ban(*row) for row in self._database.read(query, [*values, time.time()])]
