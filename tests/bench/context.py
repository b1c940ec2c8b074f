"""Time an agent's reads on a running server, while it derives what the agent posts.

python -m tests.bench.context FILE [--url URL] [--turns 44] [--pause 4]
"""

import argparse
import time
from pathlib import Path
from statistics import median

from honcho import Honcho
from honcho.api_types import SessionPeerConfig

from tests.bench import locomo


def seconds(call, **options):
    began = time.monotonic()
    call(**options)
    return time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--turns", type=int, default=44)
    parser.add_argument("--pause", type=float, default=4, help="seconds between exchanges")
    options = parser.parse_args()
    turns = locomo.read(options.file)[0][: options.turns]
    honcho = Honcho(base_url=options.url, workspace_id=f"context-{int(time.time())}")
    peers = {name: honcho.peer(name) for name in dict.fromkeys(turn.speaker for turn in turns)}
    (user, agent), session = peers.values(), honcho.session("talk")
    session.add_peers([user, (agent, SessionPeerConfig(observe_others=True))])
    view = {"tokens": 2000, "peer_target": user.id, "peer_perspective": agent.id}
    times = {"session context": [], "peer context with a query": [], "minimal chat": []}
    for exchange in zip(turns[::2], turns[1::2], strict=False):
        times["session context"].append(seconds(session.context, **view))
        asked = {"target": user, "search_query": exchange[0].text}
        times["peer context with a query"].append(seconds(agent.context, **asked))
        question = {"query": exchange[0].text, "target": user, "reasoning_level": "minimal"}
        times["minimal chat"].append(seconds(agent.chat, **question))
        session.add_messages([peers[turn.speaker].message(turn.text) for turn in exchange])
        time.sleep(options.pause)
    for name, took in times.items():
        print(
            f"{name}: first {took[0]:.2f} s, median {median(took):.2f} s, worst {max(took):.2f} s"
        )


if __name__ == "__main__":
    main()
