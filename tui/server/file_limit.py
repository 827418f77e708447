"""Fitting a server's connection limits to its process's limit on open files, sockets included."""

import logging
import sys
from contextlib import suppress
from copy import replace

from tui.connection_limits import REQUESTS_PER_REJECTION
from tui.transport.protocol import ServerLimits, ServerStartError

_FILES_PER_CLIENT = 2  # a socket, and the replay of a table
_REJECTION_KIND_COUNT = 2
_RESERVED_FILES = (
    64  # databases, files being read, and sockets that are accepted but not yet counted
)

log = logging.getLogger("stinker")


def fit_to_file_limit(limits: ServerLimits, has_web_server: bool = False) -> ServerLimits:
    """Raise the process's soft limit on open files to what `limits` needs, and return `limits`,
    reduced if that is not possible.

    Raise `ServerStartError` if the file limit allows no connection.
    """
    if sys.platform == "win32":
        return limits
    import resource

    sockets_per_rejection = _REJECTION_KIND_COUNT + REQUESTS_PER_REJECTION * has_web_server
    required_files = (
        _RESERVED_FILES
        + _FILES_PER_CLIENT * limits.max_connections
        + sockets_per_rejection * limits.max_pending_rejections
    )
    soft_limit, max_files = (
        required_files if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft_limit < (target_limit := min(required_files, max_files)):
        with suppress(ValueError, OSError):  # macOS allows less than its hard limit says
            hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (target_limit, hard_limit))
            soft_limit = target_limit
    if soft_limit >= required_files:
        return limits
    cause = f"This process may have only {soft_limit} open files"
    advice = f"For {limits.max_connections}, raise ulimit -n to {required_files}."
    max_rejections = min(
        limits.max_pending_rejections,
        max(1, (soft_limit - _RESERVED_FILES) // (6 * sockets_per_rejection)),
    )
    max_connections = (
        soft_limit - _RESERVED_FILES - sockets_per_rejection * max_rejections
    ) // _FILES_PER_CLIENT
    if max_connections < 1:
        raise ServerStartError(f"{cause}, which is too few for any connection. {advice}")
    if max_connections < limits.max_connections:
        log.warning("%s, so it admits %d connections. %s", cause, max_connections, advice)
    return replace(
        limits,
        max_connections=min(max_connections, limits.max_connections),
        max_pending_rejections=max_rejections,
    )
