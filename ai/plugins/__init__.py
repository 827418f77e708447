"""Plugin bots, loaded from a user's Python file. See docs/internals/writing-a-bot.md."""

from ai.plugins.loader import BotPlugin, is_plugin_specifier

__all__ = ["BotPlugin", "is_plugin_specifier"]
