"""The text of a PDF, read in another process: a small file can take all memory or never end."""

import asyncio
import contextlib
import sys

from graphmem.errors import InvalidInputError

MAX_SECONDS = 45
REFUSED = 3

_READERS = asyncio.Semaphore(2)


async def text_of(data: bytes) -> str:
    async with _READERS:
        reader = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "graphmem.uploads.pdf_reader"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            async with asyncio.timeout(MAX_SECONDS):
                output, _ = await reader.communicate(data)
        except TimeoutError:
            raise InvalidInputError(f"file: the PDF was not read in {MAX_SECONDS} s.") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                reader.kill()
            await reader.wait()
    if reader.returncode:
        cause = output.decode() if reader.returncode == REFUSED else "the PDF could not be read."
        raise InvalidInputError(f"file: {cause}")
    return output.decode()
