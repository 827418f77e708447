"""The podium, and the portraits drawn on it."""

import pytest

from ai.characters import Mood, load_all_characters
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import SIZES, get_portrait_art, get_portrait_art_sizes
from tui.app.game.podium import PodiumEntry, PodiumModel, compute_ranks, draw_podium
from tui.app.words.widgets.standings import compute_standings_height
from tui.terminal.color_roles import ColorRole

NAMES = list(load_all_characters())


def render_podium(scores, width, height, has_winner=True):
    """Return the text rows of a podium for `scores`.

    If `has_winner` is false, no player has a rank.
    """
    entries = tuple(
        PodiumEntry(
            name,
            rank if has_winner else None,
            str(score),
            ColorRole.SKY,
            get_portrait_art_sizes(name, ColorRole.SKY),
        )
        for name, score, rank in zip(NAMES, scores, compute_ranks(scores), strict=False)
    )
    canvas = Canvas(width, height)
    draw_podium(canvas, canvas.area, PodiumModel(entries))
    return [canvas.get_row_strip(y).text for y in range(height)]


def find_position(text, rows):
    """Return the `(x, y)` of the first occurrence of `text` in `rows`."""
    return next((row.index(text), y) for y, row in enumerate(rows) if text in row)


def test_winner_is_highest_and_centered():
    rows = render_podium([20, 10, 30], 80, 11)
    second, third, first = (find_position(name, rows) for name in NAMES[:3])
    assert second[0] < first[0] < third[0]
    assert first[1] < second[1] < third[1]


def test_tied_players_share_rank_and_height():
    rows = render_podium([30, 30, 10], 80, 11)
    assert find_position(NAMES[0], rows)[1] == find_position(NAMES[1], rows)[1]
    assert ["".join(rows).count(rank) for rank in ("1st", "2nd", "3rd")] == [2, 0, 1]


def test_lower_ranks_are_listed_and_winner_stays_centered_on_wide_screen():
    rows = render_podium([30, 20, 10, 4], 160, 14)
    assert abs(find_position("★ 1st ★", rows)[0] + 3 - 80) <= 1
    assert find_position(f"4th {NAMES[3]} 4", rows)[0] < 120


def test_no_ranks_are_shown_without_a_winner():
    text = "".join(render_podium([0, 0, 0], 80, 11, has_winner=False))
    assert all(name in text for name in NAMES[:3])
    assert not any(rank in text for rank in ("1st", "2nd", "3rd", "★"))


@pytest.mark.parametrize("size", [(40, 18), (40, 31), (84, 16), (80, 24), (200, 55)])
@pytest.mark.parametrize("players", [3, 4, 6, 7, 12])
@pytest.mark.parametrize("step", [0, 1])
def test_all_names_and_scores_are_shown_at_any_size(size, players, step):
    scores = [100 + step * seat for seat in range(players)]
    text = " ".join(
        render_podium(scores, size[0], compute_standings_height(ScreenSize(*size), players))
    )
    assert all(name[:5] in text for name in NAMES[:players])
    assert all(text.count(str(score)) == scores.count(score) for score in scores)


@pytest.mark.parametrize("name", [*NAMES, None])
def test_every_portrait_fills_its_size_and_differs_by_mood(name):
    for size in SIZES:
        faces = [get_portrait_art(name, ColorRole.SKY, mood, size) for mood in Mood]
        for face in faces:
            assert [len(row) for row in face] == [size.width] * 2 * size.height
            assert [len(line) for line in face.ascii_lines] == [size.width] * size.height
            assert "".join(face.ascii_lines).isascii()
        assert len({str(list(face)) for face in faces}) == len(Mood)
        assert len({str(face.ascii_lines) for face in faces}) == len(Mood)


def test_character_portraits_are_all_distinct():
    faces = [
        get_portrait_art(name, ColorRole.SKY, Mood.AT_REST, SIZES[0]) for name in (*NAMES, None)
    ]
    assert len({str(list(face)) for face in faces}) == len(faces)
