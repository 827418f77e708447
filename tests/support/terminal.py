"""Runs the real app on a manual clock, and exposes its screen as text."""

import asyncio
from contextlib import asynccontextmanager
from copy import replace
from dataclasses import dataclass

from rich.cells import cell_len
from textual.pilot import Pilot

from ai.game_loader import GameSpec
from ai.game_setup import DiceSetup, WordsSetup
from engine.clock import ManualClock
from engine.registry import GAMES
from tests.support.games import THREE_CARD_PACK, BlockingSolver, build_players
from tests.support.polling import poll_for_steps
from tui.app.backend import LocalBackend
from tui.app.stinker_app import StinkerApp
from tui.storage.services import create_local_services

TERMINAL_SIZES = [(80, 24), (120, 40)]


def create_dice_launcher(human_names=("Ada",), bots=3, seed=1, **options):
    """Return a startup callback that starts a dice game between `human_names` and `bots` bots."""
    setup = DiceSetup(players=build_players(human_names, bots), seed=seed, **options)
    return lambda app: app.start_new_game(setup)


def create_words_launcher(name="Ada", bots=3, seed=1, packs=(THREE_CARD_PACK,), **options):
    """Return a startup callback that starts a word game between the human `name` and `bots`
    bots.
    """
    setup = WordsSetup(players=build_players([name], bots), seed=seed, packs=packs, **options)
    # Three cards are too few for most games, and the resulting warning would cover the board.
    return lambda app: app.open_game(replace(GameSpec.from_setup(setup), warnings=()))


@dataclass
class Terminal:
    """A running app with its pilot and clock. Each input method waits until the app is idle."""

    app: StinkerApp
    pilot: Pilot
    clock: ManualClock

    @property
    def table(self):
        return self.app.screen.session._table

    @property
    def state(self):
        return self.table.state

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "".join(line.rstrip() + "\n" for line in self.lines)

    async def wait_until_idle(self):
        """Wait until the app has processed its messages and all its workers have finished."""
        while True:  # a screen may start more workers once it is drawn
            # Leaving a screen cancels its workers, which is not a failure.
            await asyncio.gather(
                *(worker.wait() for worker in self.app.workers), return_exceptions=True
            )
            await self.pilot.pause()
            if all(worker.is_finished for worker in self.app.workers):
                return

    async def press_keys(self, *keys):
        await self.pilot.press(*keys)
        await self.wait_until_idle()

    async def type_text(self, text):
        await self.press_keys(*text)

    async def advance_time(self, seconds):
        self.clock.advance_time(seconds)
        await self.wait_until_idle()

    async def wait_until(self, condition):
        """Advance the manual clock until `condition()` is true, then wait until the app is idle."""
        for seconds in poll_for_steps(
            condition, lambda: f"timed out waiting for condition at\n{self.text}"
        ):
            self.clock.advance_time(seconds)
        await self.wait_until_idle()

    async def click_text(self, text, below=0, last=False):
        """Click the start of the first occurrence of `text` from row `below` down, or of the last
        if `last`.
        """
        rows = [y for y, line in enumerate(self.lines) if y >= below and text in line]
        assert rows, f"no {text!r} in\n{self.text}"
        line = self.lines[y := rows[-1 if last else 0]]
        line_prefix = line[: line.rindex(text) if last else line.index(text)]
        await self.pilot.click(offset=(cell_len(line_prefix), y))
        await self.wait_until_idle()


@asynccontextmanager
async def run_local_app(launcher=None, size=(80, 24), tips=False):
    """Run a `StinkerApp` on a manual clock, and yield its `Terminal`.

    `launcher` is called with the app at startup. First-game tips are shown only if `tips` is true.
    """
    clock, services = ManualClock(), replace(create_local_services(), solver=BlockingSolver(None))
    if not tips:
        services.settings = replace(services.settings, tips_seen=tuple(GAMES))
    app = StinkerApp(launcher, LocalBackend(services, clock))
    async with app.run_test(size=size, notifications=True) as pilot:
        terminal = Terminal(app, pilot, clock)
        await terminal.wait_until_idle()
        yield terminal
