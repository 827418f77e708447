"""Drives a game controller without a terminal."""

from copy import copy

from ai.game_setup import DiceSetup, WordsSetup
from engine.clock import ManualClock
from engine.words.pace import Pace
from tests.support.games import PLAYER_NAMES, THREE_CARD_PACK, BlockingSolver, build_players
from tests.support.polling import poll_for_steps
from tui.controllers.controller import PlayContext
from tui.controllers.dice.controller import DiceController
from tui.controllers.motion import FRAME_MS
from tui.controllers.table_client import TableClient, WordsTableClient
from tui.controllers.words.controller import WordsController


class ControllerDriver:
    """Rebuilds the controller's model after every key press and clock advance, as a screen does."""

    def __init__(self, setup, controller, client_class, seats=(0,), allows_coach=True):
        self.clock = ManualClock()
        self.table = setup.create_table(self.clock)
        self.coach_on, self.rematches = False, []
        self.context = PlayContext(
            self.clock,
            BlockingSolver(None),
            allows_coach,
            is_coach_enabled=lambda: self.coach_on,
            set_coach_enabled=lambda on: setattr(self, "coach_on", on),
            request_rematch=lambda: self.rematches.append(self.clock.time()),
            get_frame_interval_ms=lambda: FRAME_MS,
        )
        self.controller = controller(client_class(self.table, seats, lambda: None), self.context)
        self.table.start_clock()
        self._refresh_model()

    @property
    def status_text(self):
        self._refresh_model()
        return self.model.status_message.text

    @property
    def footer_labels(self):
        """The label of each labelled key binding, by key name."""
        self._refresh_model()
        keys = self.controller.get_key_bindings()
        return {key.name: key.description for key in keys if key.description}

    def join_table(self, *seats, guest=""):
        """Return another driver at the same word game, playing `seats` or watching as `guest`."""
        other = copy(self)
        client = WordsTableClient(
            self.table, seats, lambda: None, guest, get_recipient=lambda: None
        )
        other.controller = WordsController(client, self.context)
        other._refresh_model()
        return other

    def press_keys(self, *keys):
        for key in keys:
            self.controller.handle_key_press(key, key if len(key) == 1 else "")
            self._refresh_model()

    def advance_time(self, seconds):
        self.clock.advance_time(seconds)
        self._refresh_model()

    def wait_until(self, condition, pressing=()):
        """Advance the clock until `condition()` is true, pressing the keys in `pressing` at each
        step.
        """
        for seconds in poll_for_steps(
            condition, lambda: f"timed out waiting for condition; status: {self.status_text}"
        ):
            self.press_keys(*pressing)
            self.advance_time(seconds)

    def _refresh_model(self):
        self.controller.sync_view()
        self.model = self.controller.build_model()


def create_words_driver(pace=Pace.RELAXED, motion=False, rounds=2, **options):
    """Return a driver for Ada in a seeded word game against two bots."""
    setup = WordsSetup(
        players=build_players(["Ada"], 2),
        seed=1,
        packs=(THREE_CARD_PACK,),
        pace=pace,
        motion=motion,
        rounds=rounds,
    )
    return ControllerDriver(setup, WordsController, WordsTableClient, **options)


def create_words_drivers(human_count=3, bots=0, motion=False, rounds=2, **rules):
    """Return a driver for each human in one seeded word game."""
    setup = WordsSetup(
        players=build_players(PLAYER_NAMES[:human_count], bots),
        seed=1,
        packs=(THREE_CARD_PACK,),
        motion=motion,
        rounds=rounds,
        **rules,
    )
    first = ControllerDriver(setup, WordsController, WordsTableClient)
    return [first, *(first.join_table(seat) for seat in range(1, human_count))]


def create_dice_driver(controller=DiceController, motion=False, **options):
    """Return a driver for Ada in a seeded dice game against two bots."""
    setup = DiceSetup(players=build_players(["Ada"], 2), seed=1, youngest_seat=0, motion=motion)
    return ControllerDriver(setup, controller, TableClient, **options)
