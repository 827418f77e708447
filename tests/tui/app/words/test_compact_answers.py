"""The answers and names of a large table, in the smallest layouts."""

import pytest

from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.base.drawing.tiles import build_answer_tiles
from tui.app.words.widgets.answer_model import AnswerModel, AnswersModel
from tui.app.words.widgets.answers import RoundAnswers


def create_longest_answer(seat):
    tiles = tuple(build_answer_tiles("THE LONGEST ANSWER!? THERE CAN EVER BE!!", ""))
    return AnswerModel(
        seat, "Wilhelmina Smyth's bot", tiles, "go on " * 20, 23, laugh_count=40, vote_count=11
    )


@pytest.mark.parametrize("size", [(40, 6), (40, 11), (40, 19), (80, 15), (84, 9), (120, 22)])
def test_focused_answer_of_twelve_is_untruncated_and_neighbors_are_clickable(size):
    for focus in range(12):
        canvas = Canvas(*size)
        RoundAnswers().paint_content(
            canvas, AnswersModel(tuple(map(create_longest_answer, range(12))), focus)
        )
        click_messages = {
            (x, y): canvas.find_hotspot_message(x, y)
            for y in range(size[1])
            for x in range(size[0])
        }
        text = "".join(
            cell.glyph
            for y, row in enumerate(canvas.rows)
            for x, cell in enumerate(row)
            if click_messages[x, y] and click_messages[x, y].index == focus
        ).replace(" ", "")
        assert "THELONGESTANSWER" in text
        assert "BE!!" in text
        clickable_indexes = {tap.index for tap in click_messages.values() if tap}
        assert {max(0, focus - 1), min(11, focus + 1)} <= clickable_indexes


@pytest.mark.parametrize("width", range(3, 24))
def test_substitute_bot_name_keeps_suffix_at_any_width(width):
    name = truncate_name("Wilhelmina Smyth's bot", width)
    assert (name.endswith("bot"), len(name) <= width) == (True, True)
