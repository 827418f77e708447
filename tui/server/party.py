"""A party: a server whose host plays on its own terminal, in the same process."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from copy import replace
from dataclasses import dataclass, field

from ai.game_setup import GameSetup
from engine.errors import Illegal
from tui.app.stinker_app import StinkerApp
from tui.controllers.options import GameName, GameOptions
from tui.controllers.setup_builder import apply_recent_prompts, build_server_setup
from tui.rooms.client_session import ClientSession
from tui.rooms.room_service import RoomService
from tui.server.lifecycle import ServerConfig, open_server
from tui.server.ssh_handler import create_remote_app
from tui.storage.accounts import PARTY_HOST_KEY, User
from tui.storage.pack_catalog import PackCatalog
from tui.storage.services import Services
from tui.terminal import internals

_LOOPBACK_ADDRESS = "127.0.0.1"


@dataclass(frozen=True)
class PartyOptions:
    """The table options that the host gave on the command line."""

    game: GameName | None = None
    game_options: GameOptions = field(default_factory=GameOptions)
    private: bool = False

    def can_resume_game(self, game_id: str) -> bool:
        """Return whether an existing table of the game `game_id` may be resumed: the game matches,
        and no other option was given.
        """
        return self.game in (None, game_id) and self == PartyOptions(self.game)

    def build_setup(
        self, host: User, pack_catalog: PackCatalog, recent_prompts: tuple[str, ...] = ()
    ) -> GameSetup:
        """Build the game setup for these options. Raise `SetupError` if they are invalid.

        Every installed pack is dealt, since the packs on this machine are the host's own.
        """
        game, options = self.game or GameName.WORDS, self.game_options
        if game is GameName.WORDS:
            options = replace(options, packs="all")
        setup = build_server_setup(
            game, options, host.name, host.settings, pack_catalog, is_private=self.private
        )
        return apply_recent_prompts(setup, recent_prompts)


async def run_party(
    config: ServerConfig,
    party_options: PartyOptions,
    local_services: Services,
    access_message: str,
    configure_app: Callable[[StinkerApp], object],
) -> str:
    """Run a server and the host's app until the host exits, and return a message that says whether
    the games were saved.

    `access_message` is shown to the host in the chat. `configure_app` is called with the app before
    it runs.
    """
    crashes: list[Exception] = []
    async with open_server(replace(config, is_party=True), lambda: app.exit()) as (_, room_service):
        client = await _create_host_session(room_service, party_options, local_services)
        # In the chat, since a toast would cover the QR code.
        if room := room_service.find_client_room(client):
            room.chat.add_announcement(access_message, recipient_id=client.user.id)
        app = create_remote_app(room_service, client)
        configure_app(app)
        await internals.run_on_shared_loop(
            app, app.driver_class, None, lambda: None, crashes.append, nullcontext
        )
    if crashes:
        raise crashes[0]
    if room_service.write_retry_queue.unsaved_summary:
        return "The party is over. The disk could not be written to, so recent play is lost."
    return "The party is over. Its games are saved: stinker party takes up the latest."


async def _create_host_session(
    room_service: RoomService, party_options: PartyOptions, local_services: Services
) -> ClientSession:
    """Create the host's client session, with their local settings, and put it in a room.

    The room is that of their latest unfinished game or else their saved room, if `party_options`
    allows resuming it. Otherwise it is new.
    """
    user = room_service.users.get_or_create_user(PARTY_HOST_KEY, local_services.player_name)
    recent_prompts = await room_service.replay_store.run_query(
        lambda catalog: catalog.list_recent_prompts(user.id)
    )
    tips_seen = tuple(dict.fromkeys((*user.settings.tips_seen, *local_services.settings.tips_seen)))
    user.settings = replace(local_services.settings, tips_seen=tips_seen)
    client = ClientSession(user, _LOOPBACK_ADDRESS)
    if any(
        party_options.can_resume_game(table_row.game_id)
        for table_row in room_service.accounts.list_seated_tables(user.id)[:1]
    ):
        room_service.return_to_room(client)
    room_state_row = next(
        iter(room_service.accounts.list_queued_tables_between_games(user.id)), None
    )
    if (
        room_state_row
        and not client.room_code
        and party_options.can_resume_game(room_state_row.game_id)
    ):
        with suppress(Illegal):
            room_service.join_by_code(client, room_state_row.code, wants_seat=True)
    if not client.room_code:
        setup = party_options.build_setup(user, room_service.get_pack_catalog(user), recent_prompts)
        room_service.create_hosted_room(
            client, setup, room_state_row.code if room_state_row else None
        )
    return client
