"""Time how long a deleted phrase stays in a home's files, and how long writes wait meanwhile.

    python -m tests.bench.wiping --home DIR

It starts a server on the home, which may be one that `tests.bench.scale` has filled.
"""

import argparse
import time
from pathlib import Path

from graphmem.ids import new_id
from tests.support.disk import holding
from tests.support.processes import running_server


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True)
    home, word = parser.parse_args().home, new_id().lower()
    with running_server(home) as server:
        server.wait_until_ready()
        path = f"/v3/workspaces/wiping-{new_id()}/sessions/s/messages"
        quiet = {"configuration": {"reasoning": {"enabled": False}}}

        def post(text):
            began = time.monotonic()
            message = {"peer_id": "ana", "content": text} | quiet
            [posted] = (
                server.http.post(path, json={"messages": [message]}).raise_for_status().json()
            )
            return posted["id"], time.monotonic() - began

        doomed, _ = post(f"What I never told anybody, in all of these long years, is {word}.")
        print("Before:", *holding(home, word))
        server.http.delete(f"{path}/{doomed}").raise_for_status()
        deleted, waits, wipes = time.monotonic(), [], server.output().count("Wiped")
        while server.output().count("Wiped") == wipes:
            waits.append(post("Written meanwhile.")[1])
            time.sleep(0.5)
        print(f"Wiped after {time.monotonic() - deleted:.0f} s. Left in: {holding(home, word)}")
        print(f"{len(waits)} writes, all accepted. The longest waited {max(waits):.0f} s.")


if __name__ == "__main__":
    main()
