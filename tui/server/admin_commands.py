"""The operator's commands on a running server, and their reports.

A report's keys are those of `--json`, so they must not be renamed.
"""

import asyncio
import os
import shutil
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from engine.errors import SetupError
from engine.text import collapse_whitespace
from tui.connection_limits import ConnectionLimiter
from tui.rooms import moderation
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.room_service import RoomService
from tui.server.admin_socket import AdminRequest
from tui.server.backup import create_snapshot
from tui.server.shutdown import ShutdownScheduler
from tui.storage.daily_feed import hide_daily_answers
from tui.storage.paths import get_data_directory, get_replay_directory, get_server_directory

type AdminReport = dict[str, object]

_CPU_SAMPLE_SECONDS = 0.25


async def build_status_report(
    room_service: RoomService,
    connection_limiter: ConnectionLimiter,
    uptime_seconds: float,
    stops_in_seconds: int | None,
) -> AdminReport:
    """Return the server's uptime, load and storage use.

    Sampling the CPU takes `_CPU_SAMPLE_SECONDS`.
    """
    start_time, start_cpu_time = time.monotonic(), time.process_time()
    await asyncio.sleep(_CPU_SAMPLE_SECONDS)
    cpu_share = (time.process_time() - start_cpu_time) / (time.monotonic() - start_time)
    return {
        "uptime_seconds": round(uptime_seconds),
        "stops_in_seconds": stops_in_seconds,
        "people": len(room_service.users.clients),
        "connections": connection_limiter.connection_count,
        "max_connections": connection_limiter.limits.max_connections,
        "tables": len(room_service.rooms),
        "games": sum(bool(room.game) for room in room_service.rooms.values()),
        "cpu": round(cpu_share, 2),
        "peak_memory_bytes": _get_peak_memory_bytes(),
        "unsaved": room_service.write_retry_queue.unsaved_summary,
        **await asyncio.to_thread(_measure_storage),
    }


def build_client_report(room_service: RoomService) -> list[AdminReport]:
    """Return a row for each connected client: name, key, address, time connected, activity and room
    code.
    """
    return [
        {
            "name": client.user.name,
            "key": client.user.key_fingerprint,
            "address": client.address,
            "connected_seconds": round(room_service.clock.time() - client.connected_at),
            "doing": _get_client_activity(client, room_service.find_client_room(client)),
            "table": client.room_code or None,
        }
        for client in room_service.users.clients.values()
    ]


def build_room_report(room_service: RoomService) -> list[AdminReport]:
    """Return a row for each open room: its code, game, state, players and spectators."""
    return [
        {
            "code": code,
            "game": room.setup.game.id,
            "id": room.game.table.header.id if room.game else None,
            "private": room.setup.private,
            "state": "waiting" if not room.game else "playing" if room.clients else "deserted",
            "players": [seat.player.name for seat in room.seats if seat.user_id],
            "bots": len(room.seats) - len(room.seats.user_ids),
            "watching": [
                client.user.name for client in room.clients if room.find_seat(client) is None
            ],
        }
        for code, room in room_service.rooms.items()
    ]


def build_ban_report(room_service: RoomService) -> list[AdminReport]:
    """Return a row for each active ban."""
    return [
        {
            "name": ban.name,
            "target": ban.target,
            "since": _format_timestamp(ban.created_at),
            "until": _format_timestamp(ban.expires_at),
        }
        for ban in room_service.bans.list_active_bans()
    ]


def _get_client_activity(client: ClientSession, room: Room | None) -> str:
    """Return "lobby", "watching", "playing" or "waiting" for `client`, who is in `room` or
    in none.
    """
    if room is None:
        return "lobby"
    return "watching" if room.find_seat(client) is None else "playing" if room.game else "waiting"


def _format_timestamp(timestamp: float | None) -> str | None:
    """Return the Unix time `timestamp` in ISO 8601 and UTC, or None for None."""
    return (
        None
        if timestamp is None
        else f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%dT%H:%M:%SZ}"
    )


def _get_peak_memory_bytes() -> int:
    """Return this process's peak resident set size."""
    import resource  # available on every system that has Unix sockets

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _measure_storage() -> AdminReport:
    """Return the data directory's path, the number of replays, the sizes of replays and accounts,
    and the free space.
    """
    replay_sizes = _list_file_sizes(get_replay_directory(), "*.jsonl*")
    return {
        "folder": os.fsencode(get_data_directory()).decode(errors="replace"),
        "replays": len(replay_sizes),
        "replay_bytes": sum(replay_sizes),
        "account_bytes": sum(_list_file_sizes(get_server_directory(), "accounts.*")),
        "free_bytes": shutil.disk_usage(get_data_directory()).free,
    }


def _list_file_sizes(directory: Path, pattern: str) -> list[int]:
    """Return the size in bytes of each file in `directory` that matches the glob `pattern`."""
    sizes = []
    for path in directory.glob(pattern):
        with suppress(OSError):  # pruned since it was listed
            sizes.append(path.stat().st_size)
    return sizes


class AdminDispatcher:
    """Executes admin requests on a running server.

    Renaming, hiding and backup run one at a time.
    """

    def __init__(
        self,
        room_service: RoomService,
        connection_limiter: ConnectionLimiter,
        shutdown_scheduler: ShutdownScheduler,
    ) -> None:
        self._room_service, self._connection_limiter, self._shutdown_scheduler = (
            room_service,
            connection_limiter,
            shutdown_scheduler,
        )
        self._started_at = room_service.clock.time()
        self._replay_edit_lock = asyncio.Lock()

    async def dispatch_request(self, request: AdminRequest) -> object:
        """Execute `request`, and return a report or a confirmation message.

        Raise `SetupError` for an unknown command.
        """
        room_service, name = self._room_service, collapse_whitespace(request.name)
        match request.command:
            case "status":
                uptime_seconds = room_service.clock.time() - self._started_at
                return await build_status_report(
                    room_service,
                    self._connection_limiter,
                    uptime_seconds,
                    self._shutdown_scheduler.remaining_seconds,
                )
            case "who":
                return build_client_report(room_service)
            case "tables":
                return build_room_report(room_service)
            case "bans":
                return build_ban_report(room_service)
            case "say":
                return moderation.broadcast_operator_message(room_service, request.text)
            case "kick":
                return moderation.kick_user(room_service, name)
            case "ban":
                return self._append_unsaved_warning(
                    moderation.ban_user(room_service, name, request.seconds)
                )
            case "unban":
                return self._append_unsaved_warning(moderation.unban_user(room_service, name))
            case "hide-daily":
                return self._append_unsaved_warning(hide_daily_answers(room_service.accounts, name))
            case "stop":
                return self._shutdown_scheduler.schedule_shutdown(request.seconds or 0)
        async with self._replay_edit_lock:
            match request.command:
                case "rename":
                    return await moderation.rename_user(room_service, name, request.text)
                case "hide":
                    return moderation.hide_game(room_service, name)
                case "backup":
                    return create_snapshot(room_service)
        raise SetupError("This server does not know that command. Is it an older version?")

    def _append_unsaved_warning(self, message: str) -> str:
        """Return `message`, followed by a warning if the accounts database has unsaved changes."""
        if self._room_service.accounts.database.is_saved:
            return message
        return f"{message} That is not saved yet, since the server cannot write."
