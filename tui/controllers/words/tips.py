"""The tips of Stinker. Those about judging are in `judging_text`."""

from collections.abc import Iterator

from engine.words.state import Phase
from engine.words.tiles import BLANK, extract_tile_characters
from engine.words.view import WordsView
from tui.controllers.instructions import Instruction
from tui.controllers.tips import Tip
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.tray_model import NO_TILE, TrayModel


def iter_words_tips(view: WordsView, tray: TrayModel, is_pitching: bool) -> Iterator[Tip]:
    """Yield the tips that apply to the current phase of `view`, highest priority first."""
    if view.phase is Phase.RACE and view.seat in view.racing_seats:
        yield from _iter_race_tips(view, tray)
    elif is_pitching:
        yield Tip("pitch", "A pitch is a line in praise of your answer. It can tip a close call.")
    elif view.phase is Phase.TILES and view.results:
        yield Tip("pass", "Now every rack passes to the left. Most points at the end wins.")
    elif view.phase is not Phase.RACE:
        yield from get_judging_text(view).iter_tips(view, has_tiles=False)
        if view.rules.hidden and view.phase is Phase.READING and view.read:
            yield Tip("hidden", "Nobody learns who wrote which answer until one has won.")
        if view.laughable_indices and not view.has_single_human:
            yield Tip(
                "laugh",
                Instruction(
                    "Like one? Space laughs at it. Laughs score nothing, but all see them.",
                    "Like one? Tap it to laugh. Laughs score nothing, but all see them.",
                ),
            )


def _iter_race_tips(view: WordsView, tray: TrayModel) -> Iterator[Tip]:
    """Yield the tips for a player who is spelling an answer, highest priority first."""
    if not tray.tiles:
        yield Tip(
            "type",
            Instruction(
                "Just type a funny answer. Your tiles move by themselves.",
                "Tap tiles to spell an answer.",
            ),
        )
    if BLANK in tray.tiles:
        yield Tip("blank", "You have two blanks (*). Each can be any letter, but scores nothing.")
    letters = zip(tray.assigned_tiles, extract_tile_characters(tray.line.text), strict=True)
    if any(tile not in (char, BLANK, NO_TILE) for tile, char in letters):
        yield Tip("turn", "A turned tile (↻) still scores. M can be W or E, N is Z, and C is U.")
    yield from get_judging_text(view).iter_tips(view, has_tiles=bool(tray.tiles))
    if view.rules.seconds:
        yield Tip("clock", "When the clock runs out, whatever is in your tray is your answer.")
    if view.round > 1 and not tray.tiles:
        yield Tip(
            "stuck",
            Instruction(
                "Stuck? Ctrl+S shuffles your rack. F1 or Ctrl+X has every key.",
                "Stuck? Shuffle your rack, or tap “help”.",
            ),
        )
