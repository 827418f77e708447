"""Larger portraits and the winner banner on a large terminal."""

from copy import replace

import pytest

from engine.events import Player
from engine.words.game import WORDS
from tests.support.games import build_race_state
from tests.support.terminal import create_words_launcher, run_local_app
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import LARGE, SMALL
from tui.app.words.widgets.score_header import find_portrait_size
from tui.app.words.widgets.score_pad import ScorePad
from tui.app.words.widgets.standings import Standings, StandingsModel


async def test_score_pad_scales_portraits_and_shows_progress_as_text():
    async with run_local_app(create_words_launcher(motion=False), (200, 55)) as terminal:
        pad = terminal.app.screen.query_one(ScorePad)
        player_count = len(pad.content.view.players)
        assert find_portrait_size(pad.size, player_count) == LARGE
        await terminal.pilot.resize_terminal(80, 24)
        await terminal.wait_until_idle()
        assert find_portrait_size(pad.size, player_count) == SMALL
        await terminal.press_keys("a")
        assert (terminal.text.count("spelling▄"), terminal.text.count("thinking")) == (1, 0)


@pytest.mark.parametrize(
    ("name", "winners", "banner"),
    [
        ("Ada", (0,), "ADAWINS"),
        ("Ada", (0, 1), "ATIE"),
        ("アダ", (0,), "WEHAVEAWINNER"),
    ],
)
def test_standings_banner_spells_winner_in_tiles(name, winners, banner):
    view = WORDS.build_view(build_race_state(), None)
    view = replace(view, players=(Player(name), Player("Bob")), winners=winners)
    canvas = Canvas(80, 17)
    Standings().paint_content(canvas, StandingsModel(view))
    assert "".join(filter(str.isalpha, canvas.get_row_strip(2).text)) == banner
