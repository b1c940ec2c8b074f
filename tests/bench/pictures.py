"""Make the notebooks' saved outputs, or the README's picture, from a running server.

python -m tests.bench.pictures notebooks|readme [--url URL]

The notebooks read the workspace that `graphmem demo` leaves.
"""

import argparse
import asyncio
import base64
import os
import shutil
import tempfile
from pathlib import Path

import httpx
import nbformat
from nbclient import NotebookClient
from playwright.async_api import async_playwright

from tests.bench.revision import drain
from tests.support.programs import ROOT

_DRAWING_MILLISECONDS = 4000
SAID = {
    "2026-06-16": "I went camping by the Murray River. How do I dry a tent in a flat?",
    "2026-07-01": "I play the cello. My sister Liv lives in Tokyo.",
    "2026-07-20": "I work at a bakery. Our daughter Nora is four.",
    "2026-08-04": "We went camping at Margaret River. It was great!",
    "2026-10-12": "I took Nora camping in the hills on Saturday. Any ideas for dinner?",
}


def dreamt_chain(url):
    """The explorer's address of the pattern that the model finds in `SAID`."""
    with httpx.Client(base_url=f"{url}/v3/workspaces/home/", timeout=None) as http:
        is_new = not http.post("sessions/list").json()["total"]
        for day, text in SAID.items() if is_new else ():
            said = {"peer_id": "Ingrid", "content": text, "created_at": f"{day}T09:00:00Z"}
            http.post(f"sessions/{day}/messages", json={"messages": [said]}).raise_for_status()
        drain(http)
        http.post("schedule_dream", json={"observer": "Ingrid", "dream_type": "omni"})
        drain(http)
        found = http.post("conclusions/list", json={"filters": {"level": "inductive"}}).json()
    return f"{url}/#/home/chain/{found['items'][0]['id']}"


async def photographed(page, html):
    with tempfile.TemporaryDirectory() as folder:  # The script needs storage, which a file has.
        (file := Path(folder, "drawing.html")).write_text(html, "utf-8")
        await page.goto(file.as_uri())
    await page.wait_for_timeout(_DRAWING_MILLISECONDS)
    picture = await page.locator("body").screenshot()
    return {"image/png": base64.b64encode(picture).decode()}


async def run_notebook(page, file, url):
    """A drawing is saved as an image, because viewers do not run its megabytes of script."""
    notebook = nbformat.read(file, as_version=4)
    client = NotebookClient(notebook, timeout=600, record_timing=False)
    await client.async_execute(env=os.environ | {"GRAPHMEM_URL": url})
    for cell in (it for it in notebook.cells if it.cell_type == "code"):
        cell.outputs = [it for it in cell.outputs if it.get("name") != "stderr"]
    for output in (it for cell in notebook.cells for it in cell.get("outputs", [])):
        if "<script" in (html := output.get("data", {}).get("text/html", "")):
            output["data"] = await photographed(page, html)
    nbformat.write(notebook, file)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["notebooks", "readme"])
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    options = parser.parse_args()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if options.what == "readme":
            page = await browser.new_page(viewport={"width": 1280, "height": 700})
            await page.goto(await asyncio.to_thread(dreamt_chain, options.url))
            await page.wait_for_timeout(_DRAWING_MILLISECONDS)
            await page.screenshot(path=ROOT / "docs/images/chain.png")
        else:
            for file in sorted((ROOT / "notebooks").glob("*.ipynb")):
                await run_notebook(await browser.new_page(), file, options.url)


if __name__ == "__main__":
    asyncio.run(main())
