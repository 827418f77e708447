"""Consolation messages, true to the game, for the children who did not win."""

from collections.abc import Iterator
from random import Random

from engine.dice.events import Face
from engine.dice.state import DiceView

# Short, so that one fits on a line of a phone with the child's name.
_GENERIC_MESSAGES = (
    "thank you for playing!",
    "you played to the end!",
    "it was fun with you here!",
    "a big hug for you!",
    "three cheers for you too!",
    "Piggy is glad you came!",
)


def choose_consolations(view: DiceView) -> dict[int, str]:
    """Return a distinct message for each human who did not win, by seat.

    The choice is deterministic, so every screen and the replay agree.
    """
    rng = Random(repr((view.turn.number, view.cards, view.mud, view.apple)))
    messages: dict[int, str] = {}
    for seat in view.seats:
        if seat not in view.winners and not view.players[seat].bot:
            specific = [
                message
                for message in _iter_specific_messages(view, seat)
                if message not in messages.values()
            ]
            messages[seat] = rng.choice(
                specific or [w for w in _GENERIC_MESSAGES if w not in messages.values()]
            )
    return messages


def _iter_specific_messages(view: DiceView, seat: int) -> Iterator[str]:
    """Yield the consolation messages that match `seat`'s recent turns; none if the game ended
    early.
    """
    turns = [turn for turn in view.recent if turn.seat == seat]
    if view.ended_early:
        return
    if not turns:
        yield from ("thank you for waiting!", "you waited for your turn!")
    if view.cards[seat] == 1:
        yield from ("just one die to go!", "you were so, so close!")
    if any(turn.mud_taken for turn in turns):
        yield from ("you made a lovely SPLAT!", "you got up out of the mud!")
    if any(Face.MUD in turn.faces for turn in turns):
        yield from ("you found the mud!", "splish went your mud!")
    if any(Face.APPLE in turn.faces for turn in turns):
        yield from ("you found an apple. Yum!", "crunch went your apple!")
    if any(turn.given for turn in turns):
        yield "you shared a piggy face!"
    if turns:
        yield "you gave Piggy a shake!"
