"""File locks that give a replay a single writer.

The OS releases a lock however its holder exits.
"""

import os
import sys
import time
from pathlib import Path

from engine.errors import FileError

_MAX_ATTEMPTS = 5  # a process that only tests the lock holds it briefly
_RETRY_SECONDS = 0.01

if sys.platform == "win32":
    import msvcrt

    _LOCK_OFFSET = 2**30  # Windows locks block readers too, so lock a byte past the end

    def _acquire_lock(descriptor: int, exclusive: bool) -> None:
        """Lock the file without blocking, or raise `OSError`."""
        os.lseek(descriptor, _LOCK_OFFSET, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _acquire_lock(descriptor: int, exclusive: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)


def _try_lock(descriptor: int, exclusive: bool) -> bool:
    """Lock the file without blocking. Return False if another holder has it, and True otherwise."""
    try:
        _acquire_lock(descriptor, exclusive)
    except BlockingIOError, PermissionError:
        return False
    except OSError:
        pass  # a file system without locks must not prevent play
    return True


class WriteLock:
    """An exclusive lock on a replay file, acquired on construction."""

    def __init__(self, path: Path) -> None:
        """Raise `FileError` if another game holds the lock, and `OSError` if `path` is not
        writable.
        """
        self._file = path.open("r+b")
        descriptor = self._file.fileno()
        for _ in range(_MAX_ATTEMPTS):
            if _try_lock(descriptor, True) and os.path.samestat(os.fstat(descriptor), path.stat()):
                return
            time.sleep(_RETRY_SECONDS)
        self.release()
        raise FileError("it is being played in another window")

    def release(self) -> None:
        self._file.close()


def is_being_played(path: Path) -> bool:
    """Return whether a game holds the write lock on the replay at `path`."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return not _try_lock(file.fileno(), False)
    except OSError:
        return False
