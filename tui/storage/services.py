"""The services that an app uses, locally or on a server: settings, replays, the solver, packs,
the user's data and sharing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Protocol

from ai.dice.solver import Solver
from engine.errors import FileError
from replays.catalog import GameAccess, ReplayCatalog
from replays.redaction import Recipient
from replays.summary import GameSummary
from tui.storage.checkpoints import Checkpoints
from tui.storage.pack_catalog import PackCatalog, load_pack_catalog
from tui.storage.paths import (
    JOKES_FILE_NAME,
    PROGRESS_FILE_NAME,
    get_cache_directory,
    get_data_directory,
    get_default_player_name,
    get_replay_directory,
)
from tui.storage.settings import Settings, SettingsFile

if TYPE_CHECKING:
    from replays.statistics import PlayerStatistics
    from tui.storage.daily_feed import DailyAnswerFeed
    from tui.storage.games import GameRepository
    from tui.storage.jokes import JokeRepository
    from tui.storage.progress import ProgressRepository
    from tui.storage.results import ResultRepository


@dataclass(frozen=True)
class ShareOptions:
    """The ways to share one game. A field is empty if that option is unavailable."""

    share_url: str = ""  # created by a player; works for anyone
    page_url: str = ""  # the game's web page, for this user
    export_command: str = ""  # saves the page over SSH
    is_public: bool = False  # whether `page_url` works for anyone
    may_create_link: bool = False
    link_rejection_message: str = ""


class Sharing(Protocol):
    """One user's sharing operations on games, which are identified by ID.

    A command may raise `Illegal`.
    """

    @property
    def seat_code(self) -> str:
        """The guest's seat code, which the export command requires. Empty for a user with a key."""

    def get_recipient(self, game_id: str) -> Recipient:
        """Return this user as the `Recipient` that `build_visible_replay` needs for `game_id`."""

    def is_game_unfinished(self, game_id: str) -> bool: ...

    def get_share_url(self, game_id: str) -> str:
        """Return the game's share URL, or "" if it has none."""
        ...

    async def fetch_share_options(self, game_id: str) -> ShareOptions: ...

    async def create_share_link(self, game_id: str) -> str:
        """Return the game's share URL, creating it if necessary."""
        ...

    async def revoke_share_link(self, game_id: str) -> None: ...


@dataclass(frozen=True)
class UserRepositories:
    joke_book: JokeRepository
    progress: ProgressRepository
    daily_feed: DailyAnswerFeed | None = None  # on a server


@dataclass(frozen=True)
class ServiceCapabilities:
    """What the app's environment allows. The defaults are those of local play."""

    can_share_keyboard: bool = True  # several humans may play through this client
    can_choose_seed: bool = True
    can_reconnect: bool = False  # a new app may replace this one in the middle of a game
    has_other_users: bool = False  # who may join the user's tables and watch their replays
    owns_data_directory: bool = True  # its packs, replays and index are the user's to manage
    owns_process: bool = True  # so it may suspend the process, and use its CPU without a limit


SERVER_CAPABILITIES = ServiceCapabilities(
    can_share_keyboard=False,
    can_choose_seed=False,
    can_reconnect=True,
    has_other_users=True,
    owns_data_directory=False,
    owns_process=False,
)


@dataclass
class Services:
    default_name: str
    settings: Settings
    # Takes the changed fields as keywords; may raise `OSError`.
    store_settings: Callable[..., object]
    replay_catalog: ReplayCatalog
    solver: Solver
    get_pack_catalog: Callable[
        [], PackCatalog
    ]  # slow on the first call, and after a pack has changed
    get_repositories: Callable[[], UserRepositories]  # cached; not called before the first frame
    user_id: str | None = None  # opaque; None in local play
    startup_warning: str = ""
    ssh_destination: str = ""  # a server's port and host, as `ssh` arguments
    sharing: Sharing | None = None  # on a server
    results: ResultRepository | None = None  # on a server
    close_callbacks: list[Callable[[], None]] = field(default_factory=list)
    checkpoints: Checkpoints = field(default_factory=Checkpoints)
    capabilities: ServiceCapabilities = field(default_factory=ServiceCapabilities)

    @property
    def player_name(self) -> str:
        return self.settings.name or self.default_name

    @property
    def joke_book(self) -> JokeRepository:
        return self.get_repositories().joke_book

    @property
    def progress(self) -> ProgressRepository:
        return self.get_repositories().progress

    @property
    def daily_feed(self) -> DailyAnswerFeed | None:
        return self.get_repositories().daily_feed

    def open_local_games(self) -> GameRepository:
        """Return the games that were started in local play, after importing any older ones."""
        from tui.storage.games import GameRepository

        games = GameRepository(self.progress.database)
        has_played = bool(self.settings.tips_seen or self.settings.lines_heard)
        games.import_local_games(self.replay_catalog.directory, has_played)
        return games

    def prepare_statistics_query(self) -> Callable[[], PlayerStatistics]:
        """Return a blocking function, for any thread, that computes the user's statistics."""
        from replays.statistics import compute_local_statistics, compute_player_statistics

        catalog, results, user_id = self.replay_catalog, self.results, self.user_id
        if results and user_id is not None:
            return lambda: compute_player_statistics(
                user_id, results.list_results(user_id), catalog.list_games(user_id, own_only=True)
            )
        name, own_game_ids = self.player_name, self.open_local_games().list_local_game_ids()
        return lambda: compute_local_statistics(catalog.list_games(None), name, own_game_ids)

    def close(self) -> None:
        """Retry the failed writes, and close the local database if it is open."""
        for callback in self.close_callbacks:
            callback()

    def may_resume(self, game: GameSummary) -> bool:
        """Return whether `game` can be resumed from the library.

        On a server, users resume through the lobby instead.
        """
        is_own_file = self.capabilities.owns_data_directory and game.origin == "local"
        return is_own_file and game.is_resumable

    def may_delete(self, game: GameSummary) -> bool:
        """Return whether the replay of `game` may be deleted: only in local play, and never a
        bundled example.
        """
        return self.capabilities.owns_data_directory and not game.is_example

    def delete_replay(self, game: GameSummary) -> None:
        """Delete the replay of `game`. Raise `FileError` if that is not permitted."""
        if not self.may_delete(game):
            raise FileError("That replay is not yours to delete.")
        self.replay_catalog.delete_replay(game.path)


def open_replay_catalog(access: GameAccess | None = None) -> ReplayCatalog:
    return ReplayCatalog(get_replay_directory(), get_cache_directory() / "library.sqlite", access)


def create_local_repositories() -> UserRepositories:
    """Return the local user's repositories, over a new connection to the local database."""
    from tui.storage.accounts import Accounts, User
    from tui.storage.database import LOCAL_USER_ID, open_local_database
    from tui.storage.jokes import JokeRepository
    from tui.storage.progress import ProgressRepository

    accounts, user = Accounts(open_local_database()), User("", id=LOCAL_USER_ID)
    return UserRepositories(
        JokeRepository(accounts, user, get_data_directory() / JOKES_FILE_NAME),
        ProgressRepository(accounts, user, get_data_directory() / PROGRESS_FILE_NAME),
    )


def create_local_services() -> Services:
    """Return the services for local play, backed by the files in the data directory."""
    settings_file = SettingsFile(get_data_directory() / "settings.json")
    settings = settings_file.load_settings()
    close_callbacks = [settings_file.flush]

    @cache
    def get_repositories() -> UserRepositories:
        repositories = create_local_repositories()
        close_callbacks.append(repositories.progress.database.close)
        return repositories

    return Services(
        get_default_player_name(),
        settings,
        settings_file.update_settings,
        open_replay_catalog(),
        Solver(get_cache_directory()),
        load_pack_catalog,
        get_repositories,
        None,
        settings_file.error_message,
        close_callbacks=close_callbacks,
    )
