"""Bot difficulty levels."""

from enum import StrEnum

from engine.errors import SetupError
from engine.text import join_names


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"

    @classmethod
    def from_name(cls, name: str) -> Level:
        """Return the level called `name`, ignoring case and padding, or raise `SetupError`."""
        try:
            return cls(name.strip().lower())
        except ValueError:
            raise SetupError(
                f"There is no bot {name!r}; choose {join_names(list(cls), 'or')}."
            ) from None
