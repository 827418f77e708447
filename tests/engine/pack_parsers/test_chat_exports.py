"""Parsing cards from exported chat messages."""

import pytest

from engine.words.pack_loader import parse_pack_text


@pytest.mark.parametrize(
    "timestamp",
    [
        "[30/12/2026, 10:00:01]",
        "\u200e[30.12.26, 10:00:01]",
        "[12/30/26, 9:05:01\u202fPM]",
        "[10:00, 30/12/2026]",
        "[12/30, 9:05 pm]",
        "30/12/2026, 10:00 -",
    ],
)
def test_timestamps_and_senders_are_stripped_with_a_warning(timestamp):
    result = parse_pack_text(
        f"{timestamp} Ann: Why Bo is late\n{timestamp} Bo Li: Wanted: a name for us\n"
    )
    assert [card.prompt for card in result.cards] == ["Why Bo is late", "Wanted: a name for us"]
    assert "sender" in result.warnings[0].message
