"""The blocking client and the async one, whose memories have the same calls."""

from typing import Any

from graphmem.client.calls import Blocking
from graphmem.client.connection import AsyncConnection, Connection, Json
from graphmem.client.memory import MemoryCalls


class Memory(MemoryCalls[Connection], Blocking):
    async def _request(self, method: str, path: str, body: Json | None, query: Json) -> Any:
        return self.connection.request(method, path, body, query)

    async def _text(self, path: str) -> str:
        return self.connection.text(path)


class AsyncMemory(MemoryCalls[AsyncConnection]):
    async def _request(self, method: str, path: str, body: Json | None, query: Json) -> Any:
        return await self.connection.request(method, path, body, query)

    async def _text(self, path: str) -> str:
        return await self.connection.text(path)


class Client(Connection):
    def memory(self, workspace: str) -> Memory:
        return Memory(self, workspace)


class AsyncClient(AsyncConnection):
    def memory(self, workspace: str) -> AsyncMemory:
        return AsyncMemory(self, workspace)
