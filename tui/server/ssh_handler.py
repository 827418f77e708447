"""Handling an SSH session's command, with either an app in the right room or a text response."""

import asyncio
import json
from argparse import Namespace
from copy import replace

from ai.game_loader import GameSpec
from engine.errors import SetupError, StinkerError
from engine.text import sanitize_name
from tui.app.server_backend import ServerBackend
from tui.app.stinker_app import StartupAction, StinkerApp
from tui.controllers.daily.calendar import build_daily_json, parse_day
from tui.controllers.options import GameName, GameOptions
from tui.controllers.setup_builder import apply_recent_prompts, build_server_setup
from tui.rooms.client_session import ClientSession
from tui.rooms.codes import normalize_code
from tui.rooms.room_service import RoomService
from tui.server import commands, text_commands
from tui.storage.accounts import User, make_available_name
from tui.terminal.capabilities import DUMB_TERMINAL_MESSAGE
from tui.transport.protocol import ConnectionInfo, TextResponse


class SshHandler:
    """The connection handler for SSH sessions."""

    def __init__(self, room_service: RoomService) -> None:
        self._room_service = room_service

    async def handle_connection(self, connection_info: ConnectionInfo) -> StinkerApp | TextResponse:
        """Run the SSH command: return an app if it is interactive, and otherwise its output or
        error.
        """
        try:
            self._room_service.bans.check_not_banned(
                connection_info.key_fingerprint, connection_info.address
            )
            arguments = commands.parse_command(connection_info.command)
            if arguments.verb == "help":
                return TextResponse(commands.HELP_TEXT.encode())
            if arguments.verb in text_commands.COMMAND_NAMES:
                return await text_commands.run_text_command(
                    self._room_service, connection_info, arguments
                )
            if arguments.verb == "daily" and arguments.json:
                cards = await asyncio.to_thread(build_daily_json, parse_day(arguments.date))
                return TextResponse(f"{json.dumps(cards)}\n".encode())
            if not connection_info.has_terminal:
                raise SetupError("Stinker needs a terminal to play in. Run ssh again with -t.")
            if connection_info.is_dumb:
                raise SetupError(DUMB_TERMINAL_MESSAGE)
            return await self._create_interactive_app(connection_info, arguments)
        except StinkerError as error:
            return TextResponse(
                error=str(error), exit_status=2 if isinstance(error, SetupError) else 1
            )

    async def _create_interactive_app(
        self, connection_info: ConnectionInfo, arguments: Namespace
    ) -> StinkerApp:
        """Create the client session and the app for an interactive command, in the room or on the
        screen that it names.
        """
        if arguments.verb == "screen":
            app = create_shared_screen_app(self._room_service, connection_info, arguments.code)
            app.ascii_only = arguments.ascii
            return app
        room_service, startup_action = self._room_service, _create_startup_action(arguments)
        recent_prompts: tuple[str, ...] = ()
        if (
            arguments.verb == "play"
            and arguments.game == "words"
            and (user := room_service.accounts.find_user(connection_info.key_fingerprint))
        ):
            recent_prompts = await room_service.replay_store.run_query(
                lambda catalog: catalog.list_recent_prompts(user.id)
            )

        # Nothing is awaited from here on, so no other client can take the name or the room code.
        options = GameOptions.from_mapping(vars(arguments))
        requested_name = (
            connection_info.login_name if options.name is None else sanitize_name(options.name)
        )
        client = create_client_session(room_service, connection_info, requested_name)
        if arguments.verb == "play":
            with room_service.users.rename_with_rollback(
                client.user,
                requested_name if options.name and connection_info.key_fingerprint else None,
            ):
                self._open_table(client, arguments, options, recent_prompts)
        elif arguments.verb in ("join", "watch"):
            room_service.join_by_code(client, arguments.code, wants_seat=arguments.verb == "join")
        elif not arguments.verb:
            room_service.return_to_room(client)
        app = create_remote_app(room_service, client, startup_action)
        app.ascii_only = arguments.ascii
        if options.coach is not None:
            app.services.settings = replace(app.settings, coach=options.coach)
        return app

    def _open_table(
        self,
        client: ClientSession,
        arguments: Namespace,
        options: GameOptions,
        recent_prompts: tuple[str, ...],
    ) -> None:
        """Run the `play` command: rejoin the client's room, host a room for several humans, or
        start a game against bots.
        """
        room_service, code = (
            self._room_service,
            None if arguments.table is None else normalize_code(arguments.table),
        )
        is_multiplayer = bool(code) or options.humans > 1
        game, user = GameName(arguments.game), client.user
        setup = build_server_setup(
            game,
            options,
            user.name,
            user.settings,
            room_service.pack_catalog,
            is_private=is_multiplayer,
        )
        setup = apply_recent_prompts(setup, recent_prompts)
        if code and room_service.is_room_member(
            client, code
        ):  # the same command, after a disconnection
            room_service.join_by_code(client, code, wants_seat=True)
        elif is_multiplayer:
            bot_kinds = tuple(player.bot for player in setup.players if player.bot)
            room_service.create_hosted_room(
                client, setup, code, bot_kinds, auto_start_count=options.humans
            )
        else:
            room_service.start_solo_game(client, GameSpec.from_setup(setup))


def create_client_session(
    room_service: RoomService, connection_info: ConnectionInfo, requested_name: str
) -> ClientSession:
    """Return a session for the connection's user, who is created with `requested_name` if new.

    Raise `Illegal` if they are banned.

    Await nothing between this call and `create_remote_app`.
    """
    room_service.bans.check_not_banned(
        connection_info.key_fingerprint, connection_info.address
    )  # a ban may be newer than the first check
    is_known = connection_info.key_fingerprint and room_service.accounts.find_user(
        connection_info.key_fingerprint
    )
    client = ClientSession(
        room_service.users.get_or_create_user(connection_info.key_fingerprint, requested_name),
        connection_info.address,
        connection_info.login_name,
    )
    if not is_known:
        client.notification = _format_name_taken_message(requested_name, client.user)
    return client


def create_remote_app(
    room_service: RoomService, client: ClientSession, startup_action: StartupAction | None = None
) -> StinkerApp:
    """Register `client` with `room_service`, and return an app for it.

    `startup_action` opens its first screen.
    """
    try:
        room_service.register_client(client)
        return StinkerApp(startup_action, ServerBackend(room_service, client))
    except Exception:
        room_service.unregister_client(client)  # no app exists to unregister it
        raise


def create_shared_screen_app(
    room_service: RoomService, connection_info: ConnectionInfo, code: str
) -> StinkerApp:
    """Return an app that shows the room `code` on a shared screen.

    Raise `Illegal` or `SetupError` if that is refused.
    """
    client = room_service.create_shared_screen(
        code, connection_info.key_fingerprint, connection_info.login_name, connection_info.address
    )
    try:
        return StinkerApp(None, ServerBackend(room_service, client))
    except Exception:
        room_service.unregister_client(client)
        raise


def _create_startup_action(arguments: Namespace) -> StartupAction | None:
    """Return the action that opens the screen of the `daily` or `practice` command, or None for any
    other command.
    """
    if arguments.verb == "daily":
        day = None if arguments.date is None else parse_day(arguments.date)
        return lambda app: app.show_daily(day)
    return (lambda app: app.show_drills(arguments.game)) if arguments.verb == "practice" else None


def _format_name_taken_message(requested_name: str, user: User) -> str:
    """Return a notification that `requested_name` was taken and `user` has another name, or "" if
    they got it.
    """
    if user.name == (sanitized_name := make_available_name(requested_name, lambda _: False)):
        return ""
    message = f"The name {sanitized_name} is taken, so you are {user.name}."
    return (
        message
        if user.key_fingerprint
        else f"{message} If it is yours, connect with: join SEATCODE"
    )
