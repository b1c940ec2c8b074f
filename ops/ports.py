"""TCP ports on loopback, the only interface that graphmem listens on."""

import random
import socket
from collections.abc import Container

from graphmem.errors import SetupError

LOOPBACK = "127.0.0.1"

# Below the range that systems lend to outgoing connections, one of which could otherwise take
# the port in the seconds before Neo4j binds it.
_QUIET_PORTS = range(20000, 32000)


def local_url(port: int) -> str:
    return f"http://{LOOPBACK}:{port}"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except PermissionError as error:
        raise SetupError(f"This user may not use port {port}. Pick another with --port.") from error
    except OSError as error:
        raise SetupError(
            f"Port {port} is in use. Stop what uses it, or pick another with --port."
        ) from error


def is_free(port: int) -> bool:
    try:
        listen(port).close()
    except SetupError:
        return False
    return True


def free_port(taken: Container[int | None] = ()) -> int:
    for port in random.SystemRandom().sample(_QUIET_PORTS, 200):
        if port not in taken and is_free(port):
            return port
    raise SetupError(f"Found no free port on {LOOPBACK}.")


def accepts_connections(port: int) -> bool:
    try:
        socket.create_connection((LOOPBACK, port), timeout=1).close()
    except OSError:
        return False
    return True
