"""Who may talk to the server: with no keys, only programs and pages on this machine."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from litestar.datastructures import Headers
from litestar.exceptions import PermissionDeniedException
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Scope, Send


class LoopbackOnly(ASGIMiddleware):
    """Listening on loopback is not enough: any web page can make a browser call it.

    Such a request gives itself away by its Origin or, after DNS rebinding, by its Host.
    """

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        headers = Headers.from_scope(scope)
        for name, prefix in (("Host", "//"), ("Origin", "")):
            if not all(_is_loopback(prefix + value) for value in headers.getall(name, [])):
                raise PermissionDeniedException(
                    f"The {name} header must name this machine, as localhost or 127.0.0.1."
                )
        await next_app(scope, receive, send)


def _is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
