"""Display text for a room: its occupants, rules and scores."""

from dataclasses import dataclass

from msgspec.structs import astuple

from ai.game_setup import DiceSetup, GameSetup, WordsSetup
from engine.dice.animals import Animal
from engine.dice.events import DEFAULT_FACES, SHORT_FACES
from engine.game import BaseState
from engine.text import format_count
from engine.words.judging import JUDGING_STRATEGIES
from engine.words.pace import Pace
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.seats import RoomSeat


@dataclass(frozen=True)
class Occupant:
    """One row of a room's roster: a seat, a spectator or a shared screen."""

    name: str
    user_id: str | None = None  # None for a bot, and for a seat that was given up
    room_seat: RoomSeat | None = None  # None for a spectator
    seat: int | None = None
    screen: ClientSession | None = None

    @property
    def stable_key(self) -> object:
        """A value that identifies this occupant regardless of others joining or leaving."""
        return self.user_id or self.room_seat or self.screen


def list_occupants(room: Room) -> list[Occupant]:
    """Return the seats in order, then the queued clients, the other spectators, and the shared
    screens.
    """
    seated = [
        Occupant(room.mask_text(_get_seat_label(room, seat)), room_seat.user_id, room_seat, seat)
        for seat, room_seat in enumerate(room.seats)
    ]
    spectators = [
        Occupant(room.mask_text(client.user.name), client.user.id) for client in room.spectators
    ]
    return (
        seated
        + spectators
        + [Occupant("Shared screen", screen=screen) for screen in room.shared_screens]
    )


def format_occupant_status(occupant: Occupant, room: Room, viewer: ClientSession) -> str:
    """Return the status labels of `occupant` as shown to `viewer`, such as "you, host"."""
    room_seat, user_id = occupant.room_seat, occupant.user_id
    if not user_id:
        return f"{room_seat.player.bot} bot" if room_seat and room_seat.player.bot else ""
    client, queued_clients = room.find_client(user_id), room.queued_clients
    labels = {
        "you": client is viewer,
        "muted": user_id in viewer.muted_user_ids,
        "host": client is not None and client is room.host,
        "away": client is None,
        "can't see": client is not None and not client.can_see_table,
        "ready": user_id in room.rematch.ready_user_ids,
    }
    if client and client in queued_clients:
        labels[f"in line {queued_clients.index(client) + 1}"] = True
    text = ", ".join(label for label, applies in labels.items() if applies)
    return text or ("" if room_seat else "watching")


def get_picked_animals(room: Room, excluded_client: ClientSession) -> dict[Animal, str]:
    """Map each animal picked by a player other than `excluded_client` to that player's name.

    An animal that was only assigned automatically counts as free.
    """
    return {
        animal: room.mask_text(room_seat.player.name)
        for room_seat, animal in zip(room.seats, room.animals, strict=False)
        if (client := room.find_client(room_seat.user_id)) and client is not excluded_client
        if any(child.animal is animal for child in client.user.settings.kids.children[:1])
    }


def format_rules_summary(setup: GameSetup, is_brief: bool = False) -> str:
    """Return the notable options of `setup` as comma-separated text, abbreviated if `is_brief`."""
    rules: list[str] = []
    if isinstance(setup, WordsSetup):
        labels = JUDGING_STRATEGIES[setup.judging].labels
        rules.append(format_count(setup.rounds, "round"))
        rules.append(labels.brief_summary if is_brief else labels.summary)
        rules += (
            [str(setup.seconds) + (" s" if is_brief else "-second race")] if setup.seconds else []
        )
        rules += ["hidden" if is_brief else "hidden authors"] if setup.hidden else []
        rules += [] if setup.pace is Pace.RELAXED else [f"{setup.pace} pace"]
        rules += [] if setup.turning else ["no turning"]
    elif isinstance(setup, DiceSetup):
        rules += ["for kids"] if setup.kids else []
        if setup.faces == SHORT_FACES:
            rules.append("a short game")
        elif setup.faces != DEFAULT_FACES:
            rules.append(f"faces {','.join(map(str, astuple(setup.faces)))}")
    return ", ".join(rules) or "the boxed rules"


def format_leaders(room: Room) -> str:
    """Return a sentence that lists the three users with the most wins in `room`, and everyone tied
    with the third, or "" before any win.
    """
    winners = [score for score in room.state.get_standings() if score.won]
    top_scores = [score for score in winners if score.won >= winners[:3][-1].won]
    text = ", ".join(f"{score.name} {score.won}" for score in top_scores)
    return text and f"Wins tonight: {room.mask_text(text)}."


def _get_seat_label(room: Room, seat: int) -> str:
    """Return the name to display for the player or bot in `seat`."""
    if room.game:
        state: BaseState = room.game.table.state
        return state.get_display_name(seat)
    player = room.seats[seat].player
    if player.bot and (animals := room.animals):
        return animals[seat].title()
    return player.name or "A bot"
