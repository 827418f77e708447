"""How `stinker serve` holds up. With no part named, it runs those that have targets."""

import argparse
import asyncio
import gc
import statistics
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.ssh_clients import CURSOR, LoadClient
from benchmarks.ssh_servers import (
    PLAYERS_PER_TABLE,
    THIS_CHECKOUT,
    ServerProcess,
    run_echo_server,
    run_stinker_server,
)  # isort: skip

DURATION_SECONDS = 20
RUN_COUNT = 3
WORDS_COMMAND = "play words --humans 4 --table {}"
DICE_COMMAND = "play dice --humans 4 --table {}"
SOLO_WORDS_COMMAND = "play words --pace relaxed --no-motion"
SOLO_DICE_COMMAND = "play dice"
DICE_STARTED_MARKER = b"Turn 1"


def format_target(description: str, is_met: bool) -> str:
    return f"[target: {description}: {'met' if is_met else 'MISSED'}]"


@dataclass(frozen=True)
class LatencyStats:
    p50_ms: float  # from a key press to its echo
    p99_ms: float
    max_ms: float
    key_count: int
    lost_count: int
    cpu_share: float  # the server's share of one core

    @classmethod
    def from_runs(cls, runs: Sequence[LatencyStats]) -> LatencyStats:
        """Combine `runs`: the median of the percentiles and CPU, the maximum of `max_ms`, and the
        sum of the counts.
        """
        return cls(
            statistics.median(run.p50_ms for run in runs),
            statistics.median(run.p99_ms for run in runs),
            max(run.max_ms for run in runs),
            sum(run.key_count for run in runs),
            sum(run.lost_count for run in runs),
            statistics.median(run.cpu_share for run in runs),
        )

    def format_comparison(self, baseline: LatencyStats) -> str:
        """Return these figures as text, with each latency also as a multiple of that in
        `baseline`.
        """
        return (
            f"p50 {self.p50_ms:.2f} ms ({self.p50_ms / baseline.p50_ms:.1f}× "
            f"the echo's {baseline.p50_ms:.2f}), "
            f"p99 {self.p99_ms:.1f} ms ({self.p99_ms / baseline.p99_ms:.1f}× "
            f"the echo's {baseline.p99_ms:.2f}), "
            f"{self.lost_count} of {self.key_count} keys lost, {self.cpu_share:.0%} of a core"
        )


@contextmanager
def start_measurement(server: ServerProcess) -> Iterator[Callable[[], float]]:
    """Reset the clients' counters, and yield a function that returns the server's CPU share since
    then.
    """
    for client in server.clients:
        client.start_measurement()
    gc.collect()
    gc.disable()  # a GC pause here would count as server latency
    start_cpu_seconds, start = server.cpu_seconds, time.perf_counter()
    yield lambda: (server.cpu_seconds - start_cpu_seconds) / (time.perf_counter() - start)
    gc.enable()


async def measure_latency(
    server: ServerProcess,
    word_clients: Sequence[LoadClient],
    background_load: Sequence[Coroutine[Any, Any, None]] = (),
    seconds: int = DURATION_SECONDS,
    keys_per_second: int = 1,
) -> LatencyStats:
    """Have `word_clients` type for `seconds` while `background_load` runs, and return the echo
    latencies.
    """
    await asyncio.sleep(1)
    with start_measurement(server) as get_cpu_share:
        background_tasks = [asyncio.create_task(item) for item in background_load]
        key_count = seconds * keys_per_second
        await asyncio.gather(
            *(
                client.type_keys(key_count, 1 / keys_per_second, Random(n))
                for n, client in enumerate(word_clients)
            )
        )
        cpu_share = get_cpu_share()
        for task in background_tasks:
            task.cancel()
        deadline = time.perf_counter() + 10
        while (
            any(client.pending_key_times for client in word_clients)
            and time.perf_counter() < deadline
        ):
            await asyncio.sleep(0.1)
    latencies_ms = [1000 * item for client in word_clients for item in client.echo_latencies]
    lost_count = sum(len(client.pending_key_times) for client in word_clients)
    percentiles = statistics.quantiles(latencies_ms, n=100, method="inclusive")
    return LatencyStats(
        percentiles[49],
        percentiles[98],
        max(latencies_ms),
        len(latencies_ms) + lost_count,
        lost_count,
        cpu_share,
    )


async def measure_echo_baseline(client_count: int) -> LatencyStats:
    """Return the latencies of `client_count` clients of a server that only echoes."""
    async with run_echo_server() as server:
        return await measure_latency(
            server, [await server.connect_client("") for _ in range(client_count)]
        )


async def warm_up_server(server: ServerProcess, command: str, ready_marker: bytes) -> float:
    """Run `command` at one table to trigger one-time loading, and return the idle server's memory
    in MB.
    """
    await server.disconnect_clients(
        await server.start_tables(PLAYERS_PER_TABLE, command, ready_marker)
    )
    await asyncio.sleep(1)
    return server.memory_mb


async def measure_words_load(
    client_count: int, baseline: LatencyStats, checkout: Path
) -> tuple[LatencyStats, float]:
    """Serve word games from `checkout`, and print and return the latencies and the MB per
    player.
    """
    async with run_stinker_server(checkout) as server:
        idle_memory_mb = await warm_up_server(server, WORDS_COMMAND, CURSOR)
        word_clients = await server.start_tables(client_count, WORDS_COMMAND)
        stats = await measure_latency(server, word_clients)
        mb_per_player = (server.memory_mb - idle_memory_mb) / client_count
        checkout_label = "" if checkout == THIS_CHECKOUT else f", served from {checkout}"
        print(
            f"{client_count} people at Stinker{checkout_label}: {stats.format_comparison(baseline)}"
        )
        print(
            f"  {mb_per_player:.2f} MB a player, over {idle_memory_mb:.0f} "
            f"MB; {_format_traffic(word_clients)}"
        )
        return stats, mb_per_player


async def report_words_load(client_count: int) -> None:
    """Print the latency and memory of one run with `client_count` word-game players."""
    await measure_words_load(client_count, await measure_echo_baseline(client_count), THIS_CHECKOUT)


async def report_hundred_players(other_checkout: Path | None) -> None:
    """Print the results for 100 players against their targets, and against `other_checkout` if
    given.

    Transient machine load can distort any single run, so the median of `RUN_COUNT` runs is used.
    """
    baseline_runs, current_runs, other_runs, memory_samples = [], [], [], []
    for _ in range(RUN_COUNT):
        baseline_runs.append(await measure_echo_baseline(100))
        stats, megabytes = await measure_words_load(100, baseline_runs[-1], THIS_CHECKOUT)
        current_runs.append(stats)
        memory_samples.append(megabytes)
        if other_checkout:
            other_runs.append((await measure_words_load(100, baseline_runs[-1], other_checkout))[0])
    baseline_stats, current_stats, megabytes = (
        LatencyStats.from_runs(baseline_runs),
        LatencyStats.from_runs(current_runs),
        statistics.median(memory_samples),
    )
    print(
        f"The median of {RUN_COUNT} runs: {current_stats.format_comparison(baseline_stats)}, "
        f"{megabytes:.2f} MB a player"
    )
    is_latency_met = (
        current_stats.p50_ms <= 12 * baseline_stats.p50_ms
        and current_stats.p99_ms <= 60 * baseline_stats.p99_ms
        and not current_stats.lost_count
    )
    print(" ", format_target("p50 12× and p99 60× the echo's, no key lost", is_latency_met))
    print(" ", format_target("1.3 MB a player", megabytes <= 1.3))
    if other_checkout:
        other_stats = LatencyStats.from_runs(other_runs)
        ratios = (
            current_stats.p50_ms / other_stats.p50_ms,
            current_stats.p99_ms / other_stats.p99_ms,
            current_stats.cpu_share / other_stats.cpu_share,
        )
        comparison = "{:.2f}× its p50, {:.2f}× its p99 and {:.2f}× its CPU".format(*ratios)
        print(
            f"  beside {other_checkout}: {comparison}", format_target("no worse", max(ratios) <= 1)
        )


async def measure_dice_frame_rates(
    server: ServerProcess, table_count: int, humans_per_table: int
) -> tuple[list[float], str]:
    """Return each client's frames per second, and a summary of the traffic and CPU load.

    Each table has four players, with bots in the seats that no human takes.
    """
    if humans_per_table == PLAYERS_PER_TABLE:
        players = await server.start_tables(
            table_count * humans_per_table, DICE_COMMAND, DICE_STARTED_MARKER
        )
    else:
        players = [await server.connect_client(SOLO_DICE_COMMAND) for _ in range(table_count)]
    for player in players:
        await player.wait_for_text(DICE_STARTED_MARKER)
    for player in players:
        player.start_dice_autoplay()
        await asyncio.sleep(2 / len(players))  # real tables do not roll simultaneously
    with start_measurement(server) as get_cpu_share:
        start = time.perf_counter()
        await asyncio.sleep(DURATION_SECONDS)
        # A game can end within seconds, and draws no frames after that.
        frame_rates = [
            p.frame_count / ((p.game_over_at or start + DURATION_SECONDS) - start) for p in players
        ]
        return frame_rates, f"{_format_traffic(players)}, {get_cpu_share():.0%} of a core"


async def report_dice_tables(humans_per_table: int = 1, table_count: int = 30) -> None:
    """Print the frame rate at `table_count` dice tables, relative to that of a single table."""
    async with run_stinker_server() as server:
        (single_table_rate,), load = await measure_dice_frame_rates(server, 1, humans_per_table=1)
    print(f"A lone dice table: {load}")
    async with run_stinker_server() as server:
        idle_memory_mb = await warm_up_server(server, DICE_COMMAND, DICE_STARTED_MARKER)
        frame_rates, load = await measure_dice_frame_rates(server, table_count, humans_per_table)
        mb_per_player = (server.memory_mb - idle_memory_mb) / len(frame_rates)
    print(
        f"{table_count} dice tables, with {len(frame_rates)} "
        f"people: {load}, {mb_per_player:.2f} MB a player"
    )
    print(
        f"  {statistics.mean(frame_rates) / single_table_rate:.0%} "
        "of the lone table's frames on average, "
        f"and {min(frame_rates) / single_table_rate:.0%} at least",
        format_target("70%", min(frame_rates) >= 0.7 * single_table_rate),
    )


async def measure_cost_per_player(
    command: str, client_count: int, use_web: bool, barrier: asyncio.Barrier
) -> tuple[float, float]:
    """Print and return one player's cost: milliseconds of CPU per second, and memory in MB.

    The measurement starts and ends at `barrier`.
    """
    ready_marker = CURSOR if command == WORDS_COMMAND else DICE_STARTED_MARKER
    async with run_stinker_server(web=True) as server:
        await server.start_tables_by_joining(
            PLAYERS_PER_TABLE, command, ready_marker, use_web
        )  # triggers one-time loading
        for client in server.clients:
            client.abort_connection()
        await asyncio.sleep(1)
        idle_memory_mb = server.memory_mb
        players = await server.start_tables_by_joining(client_count, command, ready_marker, use_web)
        await barrier.wait()
        if command == WORDS_COMMAND:
            stats = await measure_latency(server, players)
            assert not stats.lost_count
            cpu_share = stats.cpu_share
        else:
            for player in players:
                player.start_dice_autoplay()
                await asyncio.sleep(2 / client_count)
            with start_measurement(server) as get_cpu_share:
                await asyncio.sleep(DURATION_SECONDS)
                cpu_share = get_cpu_share()
        cost = 1000 * cpu_share / client_count, (server.memory_mb - idle_memory_mb) / client_count
        transport_name = "a browser" if use_web else "SSH"
        print(
            f"  by {transport_name}: {cost[0]:.2f} ms a second and "
            f"{cost[1]:.2f} MB; {_format_traffic(players)}"
        )
        await barrier.wait()
        return cost


async def report_web_overhead(client_count: int = 32) -> None:
    """Print a web player's CPU and memory cost relative to an SSH player's.

    Each transport has its own server, and both run at once, so that they see the same machine load.
    """
    for game, command in (("Stinker", WORDS_COMMAND), ("dice", DICE_COMMAND)):
        print(f"Each of {client_count} people at {game}")
        barrier = asyncio.Barrier(2)
        measurements = (
            measure_cost_per_player(command, client_count, use_web, barrier)
            for use_web in (False, True)
        )
        ssh, web = await asyncio.gather(*measurements)
        cpu, memory = web[0] / ssh[0], web[1] / ssh[1]
        target_text = format_target("1.3×", max(cpu, memory) <= 1.3)
        print(f"  a browser takes {cpu:.2f}× the CPU and {memory:.2f}× the memory", target_text)


async def report_mass_disconnect(client_count: int = 100, disconnect_count: int = 70) -> None:
    """Print the worst key latency while `disconnect_count` clients disconnect at once.

    The remaining clients type twice a second, so that no stall falls between two key presses.
    """
    async with run_stinker_server() as server:
        clients = await server.start_tables(client_count, WORDS_COMMAND)
        departing, remaining = clients[:disconnect_count], clients[disconnect_count:]
        # A table that loses only some of its clients soon has bots playing, so it is not measured.
        measured_clients = remaining[-disconnect_count % PLAYERS_PER_TABLE :]

        async def disconnect_departing() -> None:
            await asyncio.sleep(1)
            await server.disconnect_clients(departing)

        quiet = await measure_latency(server, measured_clients, seconds=4, keys_per_second=2)
        busy = await measure_latency(
            server, measured_clients, [disconnect_departing()], seconds=8, keys_per_second=2
        )
        assert server.clients == remaining
        ratio = busy.max_ms / quiet.p50_ms
        print(
            f"While {disconnect_count} of {client_count} leave at "
            f"once: the worst of {busy.key_count} keys takes "
            f"{busy.max_ms:.0f} ms, {ratio:.0f}× a quiet one's "
            f"{quiet.p50_ms:.2f}; {busy.lost_count} lost",
            format_target("50×", ratio <= 50 and not busy.lost_count),
        )


async def report_session_churn(
    session_count: int = 2000, batch_size: int = 20, sample_interval: int = 200
) -> None:
    """Print the server's memory growth over `session_count` sessions.

    Abandoned rooms stay loaded until the room limit is reached, so the limit is set low. One table
    stays connected throughout, so the server is never empty.
    """
    async with run_stinker_server(max_connections=3 * batch_size) as server:
        await server.start_tables(PLAYERS_PER_TABLE, WORDS_COMMAND)
        memory_samples = []
        for completed_count in range(batch_size, session_count + 1, batch_size):
            word_clients, dice_clients = await asyncio.gather(
                server.start_tables(batch_size - PLAYERS_PER_TABLE, f"{WORDS_COMMAND} --no-motion"),
                server.start_tables(PLAYERS_PER_TABLE, DICE_COMMAND, DICE_STARTED_MARKER),
            )
            for client in word_clients:
                client.channel.write(client.build_key_cycle()[0] + b"\x1b[D")
            for client in dice_clients:
                client.start_dice_autoplay()
            await server.disconnect_clients(word_clients + dice_clients)
            if completed_count % sample_interval == 0:
                memory_samples.append(server.memory_mb)
    half = len(memory_samples) // 2
    growth = max(memory_samples[half:]) / max(memory_samples[:half]) - 1
    print(
        f"{session_count} visits, {batch_size} at a time. MB after every {sample_interval}:",
        *map(round, memory_samples),
    )
    print(
        f"  the second half peaks {growth:+.1%} above the first",
        format_target("2%", growth <= 0.02),
    )


async def report_dice_load(client_count: int = 100, probe_count: int = 20) -> None:
    """Print the key latency of `probe_count` word-game clients while `client_count` others play
    dice.

    A roll has no echo to time, so the word-game clients measure the effect of the dice load.
    """
    baseline = await measure_echo_baseline(probe_count)
    async with run_stinker_server() as server:
        word_clients = await server.start_tables(probe_count, WORDS_COMMAND)
        dice_clients = await server.start_tables(client_count, DICE_COMMAND, DICE_STARTED_MARKER)
        for dice_client in dice_clients:
            dice_client.start_dice_autoplay()
            await asyncio.sleep(2 / client_count)
        stats = await measure_latency(server, word_clients)
        print(
            f"{probe_count} at Stinker, beside {client_count} at animated "
            f"dice: {stats.format_comparison(baseline)}"
        )
        print(f"  at dice, {_format_traffic(dice_clients)}")


async def report_misbehaving_clients(client_count: int = 100) -> None:
    """Print the key latency and memory growth while three clients paste, stop reading and
    resize.
    """
    baseline = await measure_echo_baseline(client_count)
    async with run_stinker_server() as server:
        word_clients = await server.start_tables(client_count, WORDS_COMMAND)
        paster, non_reader, resizer = [
            await server.connect_client(SOLO_WORDS_COMMAND, window=1 << 16) for _ in range(3)
        ]
        for client in (paster, non_reader, resizer):
            await client.wait_for_text(CURSOR)
        before = server.memory_mb
        background_load = [
            paster.paste_megabytes(),
            non_reader.type_without_reading(),
            resizer.resize_repeatedly(Random(0)),
        ]
        stats = await measure_latency(server, word_clients, background_load)
        print(
            f"{client_count} people beside three rude clients: {stats.format_comparison(baseline)}"
        )
        print(f"  memory grew by {server.memory_mb - before:.0f} MB")


def _format_traffic(clients: Sequence[LoadClient]) -> str:
    """Return the mean frames and kB per second that `clients` received, as text."""
    frame_rate = statistics.mean(client.frame_count for client in clients) / DURATION_SECONDS
    kb_per_second = (
        statistics.mean(client.byte_count for client in clients) / DURATION_SECONDS / 1000
    )
    return f"each gets {frame_rate:.1f} frames and {kb_per_second:.1f} kB a second"


async def main() -> None:
    default_parts: dict[str, Callable[[], Awaitable[None]]] = {
        "100": lambda: report_hundred_players(arguments.beside),
        "tables": report_dice_tables,
        "leaving": report_mass_disconnect,
        "churn": report_session_churn,
        "browsers": report_web_overhead,
    }
    extra_parts = {
        "200": partial(report_words_load, 200),
        "400": partial(report_words_load, 400),
        "dice": report_dice_load,
    }
    parts = {
        **default_parts,
        **extra_parts,
        "rude": report_misbehaving_clients,
        "full-tables": partial(report_dice_tables, PLAYERS_PER_TABLE),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument(
        "--beside", type=Path, metavar="CHECKOUT", help="also run the part 100 on another version"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}; choose from {', '.join(parts)}")
    if arguments.beside and not (arguments.beside / "tui").is_dir():
        parser.error(f"{arguments.beside} is not a checkout of Stinker")
    for name in arguments.parts or default_parts:
        await parts[name]()


if __name__ == "__main__":
    asyncio.run(main())
