"""Preloading the modules that word bots need before play starts."""

import subprocess
import sys

import pytest

ONE_ROUND_SCRIPT = """
import sys
from ai.game_setup import WordsSetup, create_bot_player
from ai.words import preload, scoring
from engine.clock import ManualClock
from engine.words.packs import load_builtin_packs

preload.preload_word_bots()
scoring.load_model()
setup = WordsSetup(players=(create_bot_player("medium"),) * 4, packs=load_builtin_packs(), rounds=1)
before, clock = set(sys.modules), ManualClock()
table = setup.create_table_from_header(setup.create_header(), clock, print)
table.start_clock()
clock.advance_time(1000)
print(table.state.is_over, sorted(set(sys.modules) - before))
"""


@pytest.mark.slow
def test_a_first_round_imports_nothing_on_the_event_loop():
    assert (
        subprocess.check_output([sys.executable, "-c", ONE_ROUND_SCRIPT], text=True) == "True []\n"
    )
