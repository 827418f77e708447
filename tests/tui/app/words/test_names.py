"""Truncation of player names."""

import pytest

from tui.app.base.drawing.names import truncate_name


@pytest.mark.parametrize("ellipsis", [True, False])
@pytest.mark.parametrize(
    ("name", "width", "expected"),
    [
        ("Player 2", 8, "Player 2"),
        ("Player 2", 6, "P2"),
        ("Player 12", 3, "P12"),
        ("Alexander 2", 6, "Alexa2"),
        ("Player 3's bot", 7, "P3·bot"),
    ],
)
def test_truncated_name_keeps_its_number(name, width, expected, ellipsis):
    assert truncate_name(name, width, ellipsis) == expected
