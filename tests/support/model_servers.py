"""A real llama-server or Ollama on loopback. Unless they are installed, conda-forge's are."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager, suppress

import httpx
import pytest

from graphmem.ops.system.ports import LOOPBACK, free_port, local_url
from graphmem.settings import load_settings
from tests.support.programs import run

CONTEXT = 4096
PACKAGES = {"llama-server": "llama.cpp=*=cpu*", "ollama": "ollama=*=cpu*"}


async def program(name):
    folder = load_settings().cache / "tools" / name
    if found := shutil.which(name) or shutil.which(name, path=folder / "bin"):
        return found
    if not (conda := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)):
        pytest.skip(f"It needs {name}, or conda to install that.")
    channel = ("--override-channels", "-c", "conda-forge")
    await run(conda, "create", "--quiet", "--yes", "--prefix", folder, *channel, PACKAGES[name])
    return folder / "bin" / name


@asynccontextmanager
async def _serving(command, variables, probe, log):
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *map(str, command), env=os.environ | variables, stdout=output, stderr=output
        )
    try:
        async with httpx.AsyncClient(trust_env=False) as http:
            while True:
                assert process.returncode is None, log.read_text()
                with suppress(httpx.TransportError):
                    if (await http.get(probe)).is_success:
                        break
                await asyncio.sleep(0.2)
        yield
    finally:
        if process.returncode is None:
            process.terminate()
            await process.wait()


@asynccontextmanager
async def llama_server(model, folder):
    url = local_url(port := free_port())
    command = [await program("llama-server"), "--model", model, "--host", LOOPBACK, "--port", port]
    command += ["--ctx-size", CONTEXT, "--threads", len(os.sched_getaffinity(0))]
    async with _serving(command, {}, f"{url}/health", folder / "server.log"):
        yield url


@asynccontextmanager
async def ollama(model, folder):
    url, command = local_url(free_port()), await program("ollama")
    variables = {"OLLAMA_HOST": url, "HOME": str(folder), "OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text(f"FROM {model}\nPARAMETER num_ctx {CONTEXT}\n")
    async with _serving([command, "serve"], variables, url, folder / "server.log"):
        await run(command, "create", "served", cwd=folder, env=variables)
        yield url
