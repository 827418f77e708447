"""Exceptions whose messages can be shown to a player as they are."""


class StinkerError(Exception):
    """An error in a player's input or in a file, as opposed to a bug in the program."""


class Illegal(StinkerError):
    """The rules do not allow this action or event in the current state."""


class SetupError(StinkerError):
    """No game can start with these players or options."""


class FileError(StinkerError):
    """A file cannot be used. `line` is the line number of the error, if it has one."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
        self.cause = cause
        self.line = line
