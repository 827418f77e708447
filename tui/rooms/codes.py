"""Room codes, and the guest codes that restore a guest's seat."""

import re
import secrets

from engine.clock import Clock
from engine.errors import Illegal, SetupError
from tui.addresses import get_address_group
from tui.rate_limit import RateLimit

MAX_CODE_LENGTH = 12
# Per address group, which a whole party may share.
MAX_FAILED_ATTEMPTS, FAILED_ATTEMPT_WINDOW_SECONDS = 30, 5 * 60

# No vowels, so that no code is a word, and no letter that resembles a digit.
_CODE_ALPHABET = "BCDFGHJKMNPQRSTVWXZ"


def generate_room_code() -> str:
    return _generate_code(6)


def generate_guest_code() -> str:
    return _generate_code(9)


def normalize_code(text: str) -> str:
    """Return `text` stripped and in upper case.

    Raise `SetupError` unless it is 4 to `MAX_CODE_LENGTH` letters or digits.
    """
    if not re.fullmatch(rf"[A-Za-z0-9]{{4,{MAX_CODE_LENGTH}}}", text := text.strip()):
        raise SetupError(f"A code is 4 to {MAX_CODE_LENGTH} letters or digits.")
    return text.upper()


class CodeAttemptLimiter:
    """A rate limit on wrong codes per address group, against guessing."""

    def __init__(self, clock: Clock) -> None:
        self._failure_limit = RateLimit(clock, MAX_FAILED_ATTEMPTS, FAILED_ATTEMPT_WINDOW_SECONDS)

    def check_allowed(self, address: str) -> None:
        """Raise `Illegal` if `address` has tried too many wrong codes recently.

        Call it before looking up a code.
        """
        if self._failure_limit.is_exhausted(get_address_group(address)):
            raise Illegal("Too many wrong codes. Please try again in a few minutes.")

    def record_failure(self, address: str, message: str) -> Illegal:
        """Count a wrong code against `address`, and return an `Illegal` with `message` for the
        caller to raise.
        """
        self._failure_limit.record_use(get_address_group(address))
        return Illegal(message)


def _generate_code(length: int) -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(length))
