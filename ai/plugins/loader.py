"""Loading a plugin bot from a `path/to/file.py:ClassName` specifier."""

import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ai.plugins.execution import BotPluginError, wrap_plugin_code
from ai.plugins.fallback_bot import FallbackBot
from engine.bot import Bot
from engine.errors import FileError, SetupError
from engine.text import MAX_NAME_LENGTH, collapse_whitespace, join_names


def is_plugin_specifier(text: str) -> bool:
    """Return whether `text`, an item of --bots, looks like a file reference, even a
    malformed one.
    """
    return text.lower().endswith(".py") or any(char in text for char in ":/\\")


@dataclass(frozen=True)
class BotPlugin:
    """A reference to a bot's class. It holds no code, so it can be sent to another process."""

    path: Path
    class_name: str

    @classmethod
    def from_specifier(cls, specifier: str) -> BotPlugin:
        """Parse `file.py:ClassName`, and instantiate the class once to detect errors before any
        game.

        Raise `SetupError` if `specifier` is malformed, and `FileError` if the class cannot be used.
        """
        file, _, class_name = specifier.rpartition(":")
        if not file or not class_name.isidentifier():  # the colon may follow a drive letter
            file = (
                specifier.rstrip(":")
                if specifier.rstrip(":").endswith(".py")
                else "path/to/file.py"
            )
            raise SetupError(f"Name a bot's file and its class, as in {file}:ClassName.")
        # Unlike Path's, this expanduser leaves an unknown ~name as it is.
        bot = cls(Path(os.path.expanduser(file)).absolute(), class_name)  # noqa: PTH111
        try:
            bot._create_instance()
        except BotPluginError as error:
            raise FileError(_format_error_message(specifier, error)) from None
        return bot

    @property
    def name(self) -> str:
        return self.class_name[:MAX_NAME_LENGTH]

    def create_seat_bot(
        self, fallback: Bot[Any, Any], on_failure: Callable[[str], object]
    ) -> Bot[Any, Any]:
        """Return a new bot for one seat of one game.

        On its first error, `on_failure` receives a message and `fallback` takes over.
        """
        return FallbackBot(
            self.path,
            self._create_instance,
            fallback,
            lambda error: on_failure(_format_error_message(self.class_name, error)),
        )

    def _create_instance(self) -> Any:
        """Instantiate the plugin's class and check its `decide` method, or raise
        `BotPluginError`.
        """
        namespace = vars(_load_module(self.path))
        if not isinstance(bot_class := namespace.get(self.class_name), type):
            bots = [name for name, value in namespace.items() if _is_bot_class(value)]
            suggestion = f", which has {join_names(bots)}" if bots else ""
            raise BotPluginError(f"is not a class in {self.path.name}{suggestion}")
        with wrap_plugin_code(self.path):
            _check_arity(bot_class, 0, f"{self.class_name}() must need no arguments")
            bot = bot_class()
            if not callable(getattr(bot, "decide", None)):
                raise BotPluginError("has no method decide(self, view, rng)")
            _check_arity(bot.decide, 2, "decide must take (self, view, rng)")
        return bot


@cache
def _load_module(path: Path) -> ModuleType:
    """Execute the file at `path` as a module, once per process.

    Raise `BotPluginError` on failure.
    """
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BotPluginError(f"cannot be read: {error.strerror}") from None
    # A unique name, so that a file called random.py shadows nothing. Dataclasses look it up in
    # `sys.modules`.
    name = "own_bot_" + hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import sibling files
    with wrap_plugin_code(path):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _is_bot_class(value: object) -> bool:
    """Return whether `value` is a class with a `decide` attribute."""
    return isinstance(value, type) and hasattr(value, "decide")


def _check_arity(function: Callable[..., object], argument_count: int, requirement: str) -> None:
    """Raise `BotPluginError`, citing `requirement`, unless `function` accepts `argument_count`
    arguments.
    """
    try:
        inspect.signature(function).bind(*[None] * argument_count)
    except TypeError:
        raise BotPluginError(f"cannot be used: {requirement}") from None
    except ValueError:
        pass  # a built-in with no signature to check


def _format_error_message(bot_name: str, error: BotPluginError) -> str:
    """Return `bot_name` and `error` as a one-line sentence with final punctuation."""
    sentence = collapse_whitespace(f"{bot_name} {error}")
    return sentence if sentence.endswith((".", "!", "?", "…")) else f"{sentence}."
