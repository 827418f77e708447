"""The setup of a kids' table, at which every player is an animal and the bots are easy."""

from collections.abc import Mapping, Sequence
from copy import replace

from ai.game_setup import DiceSetup, GameSetup
from ai.levels import Level
from engine.dice.animals import Animal, assign_animals
from engine.dice.events import DEFAULT_FACES, SHORT_FACES
from engine.events import Player
from tui.storage.settings import Child, Settings

KIDS_BOT_KIND = Level.EASY.value


def create_kids_setup(
    human_count: int,
    bot_count: int,
    motion: bool,
    children: Sequence[Child] = (),
    short: bool = False,
) -> DiceSetup:
    """Return a kids' dice setup whose humans take the names and animals of `children`.

    `short` selects the die faces of a short game.
    """
    players = (Player(""),) * human_count + (Player("", KIDS_BOT_KIND),) * bot_count
    faces = SHORT_FACES if short else DEFAULT_FACES
    return to_kids_setup(DiceSetup(players=players, motion=motion, faces=faces), children)


def to_kids_setup(setup: DiceSetup, children: Sequence[Child] = ()) -> DiceSetup:
    """Return `setup` as a kids' game, with an animal and a name for every seat.

    A named human keeps the animal of the child with that name. Unnamed humans become the other
    `children`, in order.
    """
    names = {player.name.casefold() for player in setup.players if player.name}
    by_name = {child.name.casefold(): child for child in children if child.name}
    unmatched_children = (child for child in children if child.name.casefold() not in names)
    children_by_seat = [
        None
        if p.bot
        else by_name.get(p.name.casefold())
        if p.name
        else next(unmatched_children, None)
        for p in setup.players
    ]
    animals = assign_animals(
        (child.animal if child else "" for child in children_by_seat), len(children_by_seat)
    )
    players = tuple(
        Player(player.name or (child and child.name) or animal.title(), player.bot)
        for player, child, animal in zip(setup.players, children_by_seat, animals, strict=True)
    )
    return replace(setup, players=players, kids=True, animals=animals)


def apply_preferred_animals(setup: GameSetup, settings: Mapping[int, Settings]) -> GameSetup:
    """Return `setup` with each human's preferred animal, from `settings` by seat, and with bots
    named after the remaining animals.

    Any setup other than a kids' dice game is returned unchanged.
    """
    if not (isinstance(setup, DiceSetup) and setup.kids):
        return setup
    animals = assign_preferred_animals(settings, len(setup.players))
    human_names = {player.name.casefold() for player in setup.players if not player.bot}
    players = tuple(
        Player("" if animal in human_names else animal.title(), player.bot)
        if player.bot
        else player
        for player, animal in zip(setup.players, animals, strict=True)
    )
    return replace(setup, players=players, animals=animals)


def assign_preferred_animals(
    settings: Mapping[int, Settings], seat_count: int
) -> tuple[Animal, ...]:
    """Return a distinct animal for each seat, preferring that of the first child in the seat's
    `settings`.
    """
    preferences = {
        seat: c.animal
        for seat, seat_settings in settings.items()
        for c in seat_settings.kids.children[:1]
    }
    return assign_animals((preferences.get(seat, "") for seat in range(seat_count)), seat_count)


def with_animal(children: Sequence[Child], index: int, animal: Animal) -> tuple[Child, ...]:
    """Return `children` with `animal` given to the child at `index`.

    If another child has it, the two swap animals.
    """
    swaps = {children[index].animal: animal, animal: children[index].animal}
    return tuple(Child(swaps.get(child.animal, child.animal), child.name) for child in children)


def pad_children(count: int, children: Sequence[Child]) -> tuple[Child, ...]:
    """Return `children`, padded with unnamed ones to at least `count`, each with a distinct
    animal.
    """
    animals = assign_animals((child.animal for child in children), max(count, len(children)))
    names = [child.name for child in children] + [""] * count
    return tuple(map(Child, animals, names, strict=False))
