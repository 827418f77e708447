"""The `stinker party` command."""

from functools import partial
from typing import Annotated

import typer

from engine.errors import StinkerError
from engine.files import create_private_file
from engine.text import collapse_whitespace
from tui.cli.launch import configure_for_terminal, require_terminal
from tui.cli.options import AsciiOption, expand_game_options
from tui.cli.output import print_line
from tui.cli.serve import DEFAULT_MAX_REPLAYS, get_default_host_name, is_loopback
from tui.controllers.options import GameName, GameOptions
from tui.storage.paths import get_server_directory

_Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]


@expand_game_options(["judging", "seconds", "hidden", "rounds", "family"])
def host_party(
    context: typer.Context,
    game: Annotated[
        GameName | None, typer.Argument(help="Default: your unfinished game, or else words.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="Listen here. Default: this machine's local address.")
    ] = None,
    port: _Port = 2222,
    web_port: _Port = 8080,
    *,
    options: GameOptions,
    private: Annotated[
        bool,
        typer.Option("--private", help="Only for those with its code, and with nothing masked."),
    ] = False,
    ascii: AsciiOption = False,
) -> None:
    """Host a table for the phones and laptops on your network, and sit down at it."""
    import asyncio
    import logging

    from tui.server.lifecycle import ServerConfig
    from tui.server.network import find_local_address
    from tui.server.party import PartyOptions, run_party
    from tui.storage.accounts import User
    from tui.storage.services import create_local_services
    from tui.transport.protocol import ServerStartError
    from tui.web.http_handler import WebConfig

    party_options = PartyOptions(game, options, private)
    services = create_local_services()
    # Reject invalid options before any port is opened.
    party_options.build_setup(User(services.player_name), services.get_pack_catalog())
    require_terminal()
    detected_address = find_local_address() if host is None else host
    address = "127.0.0.1" if detected_address is None else detected_address
    if detected_address is None:
        access_message = "No local network was found, so only this machine can join."
    elif is_loopback(address):
        access_message = "Only this machine can join."
    else:
        access_message = f"Anyone who can reach {address} may join, until you leave."
    print_line(f"Opening a party, for browsers and ssh. {access_message}")

    name = (find_local_address() if address == "0.0.0.0" else None) or collapse_whitespace(
        get_default_host_name(address)
    )
    config = ServerConfig(address, port, name, DEFAULT_MAX_REPLAYS, web=WebConfig(web_port))
    configure_app = partial(
        configure_for_terminal,
        ascii_only=ascii or context.find_root().params["ascii"],
        is_hosting=True,
    )
    create_private_file(log_path := get_server_directory() / "party.log")
    log_handler = logging.FileHandler(log_path, "w", "utf-8", delay=True)
    # A logging error, as on a full disk, must not print over the app.
    logging.raiseExceptions = False
    logging.basicConfig(
        format="%(asctime)s %(message)s", level=logging.INFO, handlers=[log_handler]
    )
    try:
        print_line(
            asyncio.run(run_party(config, party_options, services, access_message, configure_app))
        )
    except ServerStartError as error:
        raise StinkerError(str(error)) from error
