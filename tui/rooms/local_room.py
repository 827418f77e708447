"""The room of local play: one in-process client, no listener, no chat and no accounts."""

from collections.abc import Callable
from contextlib import suppress
from copy import replace
from pathlib import Path
from threading import Thread
from typing import Self, override

from ai.game_loader import GameSpec, load_game_spec
from ai.game_setup import SUBSTITUTE_BOT_KIND
from engine.clock import Clock
from engine.errors import FileError, Illegal
from engine.events import Player
from engine.table import AnyTable
from engine.words.hotseat import HotseatTable
from replays.recorder import ReplayRecorder, build_replay_file_name, sync_to_disk
from replays.saved_game import open_saved_game
from tui.controllers.branching import load_replay_packs
from tui.rooms.base_room import BaseRoom, RoomGame
from tui.rooms.client_session import ClientSession
from tui.rooms.seats import RoomSeat, RoomSeats
from tui.storage.pack_snapshots import save_pack_snapshots
from tui.storage.services import Services

type ShowWarning = Callable[[str], object]


class LocalRoom(BaseRoom):
    """A room whose only client holds every human's seat."""

    def __init__(
        self,
        game_spec: GameSpec,
        client: ClientSession,
        clock: Clock,
        services: Services,
        show_warning: ShowWarning,
        recorder: ReplayRecorder | None = None,
    ) -> None:
        """Launch `game_spec`. `recorder` appends to its replay; if None, a new file is created."""
        super().__init__(game_spec.setup, clock)
        self.clients.append(client)
        self._client, self._services, self._show_warning = client, services, show_warning
        self._launch_game(game_spec, recorder)

    @classmethod
    def from_saved_game(
        cls,
        path: Path,
        motion: bool,
        client: ClientSession,
        clock: Clock,
        services: Services,
        show_warning: ShowWarning,
    ) -> Self:
        """Return a room that continues the replay at `path`, or raise `Illegal` if none can."""
        try:
            saved_game = open_saved_game(path, _create_error_handler(path, show_warning))
        except FileError as error:
            raise Illegal(f"That game cannot be continued: {error}.") from error
        replay = saved_game.replay
        game_spec = load_game_spec(replay.entries, load_replay_packs(replay, services))
        setup = replace(game_spec.setup, motion=game_spec.setup.motion and motion)
        game_spec = replace(game_spec, setup=setup)
        return cls(game_spec, client, clock, services, show_warning, saved_game.recorder)

    @override
    def announce_message(self, text: str) -> None:
        self._show_warning(text)

    @override
    def request_rematch(self, client: ClientSession) -> None:
        if not self.game:
            setup = self.setup.with_players(tuple(room_seat.player for room_seat in self.seats))
            self._launch_game(GameSpec.from_setup(setup))

    @override
    def has_single_keyboard(self, game: RoomGame) -> bool:
        return True

    @override
    def can_pause(self, game: RoomGame) -> bool:
        return True

    @override
    def get_recipient(self, client: ClientSession, game: RoomGame) -> None:
        return None

    def close(self) -> None:
        """Stop the latest game, and release the lock on its replay file."""
        if self.latest_game:
            self.latest_game.stop()

    @override
    def _handle_game_over(self, game: RoomGame) -> None:
        self._detach_game(game)
        Thread(target=_fsync_replay, args=(game.recorder.path,)).start()

    def _launch_game(self, game_spec: GameSpec, recorder: ReplayRecorder | None = None) -> None:
        save_pack_snapshots(game_spec.setup, self._show_warning)
        table = game_spec.create_table(
            self._clock,
            self._services.solver,
            lambda cause: self.announce_message(
                f"{cause} A {SUBSTITUTE_BOT_KIND} bot has taken its seat."
            ),
        )
        path = self._services.replay_catalog.directory / build_replay_file_name(game_spec.header)
        is_resuming = recorder is not None
        if not is_resuming:
            self._services.open_local_games().add_game(table.header)
        recorder = recorder or ReplayRecorder(path, _create_error_handler(path, self._show_warning))
        table.add_recorder(recorder, skip_existing=is_resuming)
        self.close()
        self.setup, self.seats = game_spec.setup, _seat_local_players(table, self._client.user.id)
        # Earlier entries were played before the game was resumed or branched.
        self.initial_log_length = len(table.log)
        self._set_current_game(table, recorder)
        for warning in game_spec.warnings:
            self.announce_message(warning)
        self.notify_clients()


def _seat_local_players(table: AnyTable, user_id: str) -> RoomSeats:
    """Give `user_id` the human seats that can share a keyboard, and the rest to substitute bots.

    In Stinker only one human can race at a keyboard, unless `table` is a hotseat table.
    """
    human_seats = [seat for seat, player in enumerate(table.header.players) if not player.bot]
    is_single_seat = table.game.id == "words" and not isinstance(table, HotseatTable)
    local_seats = human_seats[:1] if is_single_seat else human_seats
    for seat in human_seats:
        if seat in local_seats and seat in table.state.substituted_seats:
            table.end_substitution(seat)
        elif seat not in local_seats and seat not in table.state.substituted_seats:
            table.substitute_bot(seat, SUBSTITUTE_BOT_KIND)
    room_seats = (
        RoomSeat(player, user_id)
        if seat in local_seats
        else RoomSeat(Player(player.name, player.bot or SUBSTITUTE_BOT_KIND))
        for seat, player in enumerate(table.state.players)
    )
    return RoomSeats(table.game.player_counts, room_seats)


def _create_error_handler(path: Path, show_warning: ShowWarning) -> Callable[[OSError], object]:
    """Return the callback for a failed write to the replay at `path`."""
    return lambda error: show_warning(
        "The replay cannot be saved, but the game goes on. "
        f"{path.parent}: {error.strerror or error}"
    )


def _fsync_replay(path: Path) -> None:
    with suppress(OSError):  # the recorder has already reported the error
        sync_to_disk(path)
