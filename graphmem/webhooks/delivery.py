"""The job that posts one event to one webhook. The queue retries it until it gets a 2xx."""

import asyncio
import contextlib
import hashlib
import hmac

import httpx

from graphmem import __version__
from graphmem.engine import Engine
from graphmem.errors import DeliveryError
from graphmem.queue.jobs import Job
from graphmem.settings import Settings
from graphmem.store.tenancy import webhooks
from graphmem.webhooks import addresses

MAX_SECONDS = 30
MAX_REDIRECTS = 3
_CONNECT_SECONDS = 10


async def deliver(engine: Engine, job: Job) -> None:
    webhook = await webhooks.find(engine.graph, job.workspace, job.details["webhook"])
    if webhook is None:
        return
    body, secret = job.details["body"].encode(), engine.settings.webhook_secret or webhook.secret
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"graphmem/{__version__}",
        "X-Honcho-Signature": hmac.new(secret.encode(), body, hashlib.sha256).hexdigest(),
        "X-Graphmem-Delivery": job.id,
    }
    url = addresses.parsed(webhook.url)
    try:
        async with asyncio.timeout(MAX_SECONDS):
            await _post(engine.settings, url, body, headers)
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
        raise DeliveryError(f"{url.host} was not reached: {error!r}") from error


async def _post(settings: Settings, url: httpx.URL, body: bytes, headers: dict[str, str]) -> None:
    for _ in range(MAX_REDIRECTS + 1):
        reply = await _post_once(settings, url, body, headers)
        if reply.is_success:
            return
        if not reply.has_redirect_location:
            raise DeliveryError(f"{url.host} answered HTTP {reply.status_code}.")
        url = addresses.parsed(str(url.join(reply.headers["location"])))
    raise DeliveryError(f"The webhook redirected more than {MAX_REDIRECTS} times.")


async def _post_once(
    settings: Settings, url: httpx.URL, body: bytes, headers: dict[str, str]
) -> httpx.Response:
    """To the very address that was checked: a second lookup could give another. No body is read."""
    *others, last = await addresses.permitted(settings, url)
    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
    # A proxy would look the name up again, so none is used.
    async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(), timeout=timeout) as client:

        async def post_to(address: addresses.Address) -> httpx.Response:
            async with client.stream(
                "POST",
                url.copy_with(host=str(address)),
                content=body,
                headers=headers | {"Host": url.netloc.decode()},
                extensions={"sni_hostname": url.raw_host.decode()},
            ) as reply:
                return reply

        for address in others:
            with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await post_to(address)
        return await post_to(last)
