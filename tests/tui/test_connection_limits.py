"""Connection limits, which every transport shares."""

from engine.clock import ManualClock
from tui.connection_limits import AdmissionDecision, ConnectionLimiter, ConnectionLimits


def try_connections(limiter, *addresses):
    """Open a connection from each of `addresses`, and return whether each was admitted."""
    return [not limiter.acquire_permit(address).rejection_message for address in addresses]


def count_admitted(limiter, address, attempt_count):
    """Connect and disconnect `attempt_count` times from `address`, and count the admissions."""
    decisions = []
    for _ in range(attempt_count):
        limiter.release_permit(permit := limiter.acquire_permit(address))
        decisions.append(permit.decision)
    return decisions.count(AdmissionDecision.ADMIT)


def test_address_group_shares_one_limit_and_local_addresses_have_none():
    limiter = ConnectionLimiter(ConnectionLimits(max_per_address=1), ManualClock())
    assert try_connections(limiter, "192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2") == [
        True,
        False,
        True,
    ]
    assert try_connections(limiter, "2001:db8::1", "2001:db8::2", "2001:db8:1::1") == [
        True,
        False,
        True,
    ]
    assert all(try_connections(limiter, "127.0.0.1", "127.0.0.1", "::1", "::1", "fe80::1%eth0"))


def test_concurrent_rejections_of_each_kind_are_limited():
    limiter = ConnectionLimiter(
        ConnectionLimits(max_connections=0, max_pending_rejections=2), ManualClock()
    )
    *permits, last = [limiter.acquire_permit("192.0.2.1") for _ in range(5)]
    assert [permit.decision for permit in permits] == [AdmissionDecision.REJECT_AFTER_LOGIN] * 2 + [
        AdmissionDecision.REJECT_IMMEDIATELY
    ] * 2
    assert last is None
    limiter.release_permit(permits[0])
    assert limiter.acquire_permit("192.0.2.1").decision is AdmissionDecision.REJECT_AFTER_LOGIN


def test_connection_rate_is_limited_and_rejected_attempts_do_not_extend_it(caplog):
    limiter = ConnectionLimiter(ConnectionLimits(max_per_address=20), clock := ManualClock())
    assert count_admitted(limiter, "2001:db8::1", 100) == 60
    assert count_admitted(limiter, "192.0.2.1", 1) == 1
    assert count_admitted(limiter, "127.0.0.1", 500) == 500
    clock.advance_time(59)
    assert count_admitted(limiter, "2001:db8::2", 100) == 0
    clock.advance_time(1)
    assert count_admitted(limiter, "2001:db8::2", 100) == 60
    assert len(caplog.messages) == 20


def test_higher_per_address_limit_allows_a_higher_connection_rate():
    assert (
        count_admitted(
            ConnectionLimiter(ConnectionLimits(max_per_address=100), ManualClock()),
            "192.0.2.1",
            400,
        )
        == 300
    )
