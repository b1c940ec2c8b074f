"""Telling this machine from others."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_this_machine(host: str) -> bool:
    """Servers print 0.0.0.0 when they listen everywhere, and users copy that."""
    return is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
