"""Where a webhook may point. A tenant must not be able to make the server call its own network."""

import asyncio
import contextlib
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from graphmem.errors import DeliveryError, InvalidInputError
from graphmem.settings import Settings

Address = IPv4Address | IPv6Address

_LOOKUP_SECONDS = 3
_NAT64 = ip_network("64:ff9b::/96")


async def resolve(host: str) -> list[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(info[4][0]) for info in found))


def parsed(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        usable = address.scheme in ("http", "https") and address.host
    except (httpx.InvalidURL, ValueError) as error:
        raise InvalidInputError(f"url: {error}") from None
    if not usable or not 0 < (address.port or 1) < 2**16:
        raise InvalidInputError("url: it must begin with http:// or https://, and name a host.")
    return address


async def check_for_registration(settings: Settings, url: str) -> None:
    """A name that does not resolve yet is accepted, since each delivery checks again."""
    with contextlib.suppress(DeliveryError):
        await permitted(settings, parsed(url))


async def permitted(settings: Settings, url: httpx.URL) -> list[Address]:
    """The addresses of the URL's host, if every one of them is allowed."""
    try:
        addresses = [ip_address(url.host)]
    except ValueError:
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                addresses = await resolve(url.raw_host.decode())
        except (OSError, ValueError):
            raise DeliveryError(f"{url.host} does not resolve.") from None
    if not all(is_allowed(settings, address) for address in addresses):
        raise InvalidInputError(
            f"url: {url.host} is a private or reserved address. "
            "The server's webhook_allow_private setting can allow it."
        )
    return addresses


def is_allowed(settings: Settings, address: Address) -> bool:
    allowed, target = settings.webhook_allow_private, _unwrapped(address)
    if allowed is True or any(target in network for network in allowed or []):
        return True
    site_local = isinstance(target, IPv6Address) and target.is_site_local
    return target.is_global and not (target.is_multicast or target.is_reserved or site_local)


def _unwrapped(address: Address) -> Address:
    """An IPv6 address can stand for an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
    return address.ipv4_mapped or address.sixtofour or translated or address
