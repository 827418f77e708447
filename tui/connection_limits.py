"""Limits on connections: in total, per address, and per minute.

A server has one limiter, which all of its transports share.
"""

import logging
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from engine.clock import Clock
from tui.addresses import get_address_group, is_loopback_address
from tui.rate_limit import RateLimit

_SERVER_FULL_MESSAGE = "The server is full just now. Please try again in a few minutes."
_ADDRESS_LIMIT_MESSAGE = (
    "There are too many connections from your address. Close one, and try again."
)
_RATE_LIMIT_MESSAGE = "Your address has connected too often. Please wait a minute."

REQUESTS_PER_REJECTION = 4

_MINUTE_SECONDS = 60
_MIN_CONNECTIONS_PER_MINUTE = 60  # the lowest rate limit for one address
_MAX_LOG_LINES_PER_MINUTE = 10  # about connections that are rejected immediately

log = logging.getLogger("stinker")


@dataclass(frozen=True)
class ConnectionLimits:
    max_connections: int = 250
    max_per_address: int = 40
    """Enough for twelve players, as many spectators, and undetected dead connections."""
    max_per_loopback: int | None = None
    """Unlimited by default, because all tunnels and proxies connect from loopback."""
    max_pending_rejections: int = 64
    """The number of rejections in progress at once, for each kind of rejection."""

    @property
    def max_http_connections(self) -> int:
        """The limit on web connections that are not yet client sessions. A browser opens six."""
        return REQUESTS_PER_REJECTION * self.max_pending_rejections

    @property
    def max_per_minute(self) -> int:
        """The connection rate limit for one address: enough for all of its clients to reconnect
        twice.
        """
        return max(_MIN_CONNECTIONS_PER_MINUTE, 3 * self.max_per_address)


class AdmissionDecision(Enum):
    ADMIT = auto()
    REJECT_AFTER_LOGIN = auto()  # where the reason is displayed best
    REJECT_IMMEDIATELY = auto()  # avoids the cost of a handshake


@dataclass(frozen=True)
class ConnectionPermit:
    """The decision on one connection, which counts against the limits until it is released."""

    address_group: str
    decision: AdmissionDecision = AdmissionDecision.ADMIT
    rejection_message: str = ""


class ConnectionLimiter:
    def __init__(self, limits: ConnectionLimits, clock: Clock) -> None:
        self.limits = limits
        self._admitted_by_group: Counter[str] = Counter()
        self._permit_counts: Counter[AdmissionDecision] = Counter()
        self._connection_rate_limit = RateLimit(clock, limits.max_per_minute, _MINUTE_SECONDS)
        self._log_rate_limit = RateLimit(clock, _MAX_LOG_LINES_PER_MINUTE, _MINUTE_SECONDS)

    @property
    def connection_count(self) -> int:
        return self._permit_counts[AdmissionDecision.ADMIT]

    def acquire_permit(self, address: str) -> ConnectionPermit | None:
        """Count a new connection from `address`, and return the permit that admits or rejects it.

        Return None if too many rejections are in progress. Pass a permit to `release_permit` when
        its connection closes.
        """
        permit = self._create_permit(address)
        if permit.decision is AdmissionDecision.ADMIT:
            self._admitted_by_group[permit.address_group] += 1
        elif permit.decision is AdmissionDecision.REJECT_IMMEDIATELY:
            if not self._log_rate_limit.is_exhausted(""):
                self._log_rate_limit.record_use("")
                log.warning("%s: turned away: %s", address, permit.rejection_message)
            if (
                self._permit_counts[AdmissionDecision.REJECT_IMMEDIATELY]
                >= self.limits.max_pending_rejections
            ):
                return None
        self._permit_counts[permit.decision] += 1
        return permit

    def release_permit(self, permit: ConnectionPermit) -> None:
        """Stop counting the connection of `permit` against the limits."""
        self._permit_counts[permit.decision] -= 1
        if permit.decision is AdmissionDecision.ADMIT:
            self._admitted_by_group -= Counter([permit.address_group])

    def _create_permit(self, address: str) -> ConnectionPermit:
        """Count a connection attempt against the rate limit of `address`, and decide whether to
        admit or reject it.
        """
        address_group, limits = get_address_group(address), self.limits
        address_limit = (
            limits.max_per_loopback if is_loopback_address(address) else limits.max_per_address
        )
        if address_limit is not None:
            if self._connection_rate_limit.is_exhausted(address_group):
                return ConnectionPermit(
                    address_group, AdmissionDecision.REJECT_IMMEDIATELY, _RATE_LIMIT_MESSAGE
                )
            self._connection_rate_limit.record_use(address_group)
        if self.connection_count >= limits.max_connections:
            rejection_message = _SERVER_FULL_MESSAGE
        elif address_limit is not None and self._admitted_by_group[address_group] >= address_limit:
            rejection_message = _ADDRESS_LIMIT_MESSAGE
        else:
            return ConnectionPermit(address_group)
        can_reject_after_login = (
            self._permit_counts[AdmissionDecision.REJECT_AFTER_LOGIN]
            < limits.max_pending_rejections
        )
        return ConnectionPermit(
            address_group,
            AdmissionDecision.REJECT_AFTER_LOGIN
            if can_reject_after_login
            else AdmissionDecision.REJECT_IMMEDIATELY,
            rejection_message,
        )
