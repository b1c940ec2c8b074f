"""Post messages as people type them to an assistant, and check what is remembered.

    python -m tests.bench.reading tests/bench/cases/reading_a.toml [--kinds KIND...] [--plain]

A case has `turns` by its `writer` or the assistant, sent `at` a time if it gives one. `right` says
in words what should be stored. The checks are lists of patterns, and a belief fits a list if it has
them all. Some current belief must fit each list in `holds`, and be an order if the case is an
`instruction`. None may fit a list in `ended`, nor one in `false`, which is false of the writer.
With `nothing`, no belief may name the writer.

With `--plain`, the server's model gets the whole talk in one plain prompt, with no checks. Each
line of its reply counts as a belief of whatever kind the case asks for. With `--at-once N`, so many
cases are posted together, which shows what batching does to the results and the time.

Tune on the files `a` to `c`. `reading_d.toml` is for figures, and spent once its misses are read.
"""

import argparse
import re
import time
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from graphmem.domain.ids import new_id
from tests.bench.plain_call import load_llm
from tests.bench.revision import drain

# An order for a whole repository is stored as its rule.
ORDERS = ("instruction", "project_fact")
PLAIN = (
    "/no_think List the facts and standing instructions that now hold of the person, one short "
    "sentence a line, with their name, in their language and with full dates. Leave out pasted "
    "text, role-play and sarcasm. If there are none, write only NONE."
)


def remembered(http, case):
    """The current beliefs once its turns are derived."""
    peers = {case["writer"]: {}, "assistant": {"observe_me": False}}
    http.post("sessions", json={"id": "talk", "peers": peers}).raise_for_status()
    senders = {"writer": case["writer"], "assistant": "assistant"}
    messages = [
        {"peer_id": senders[role], "content": text, "created_at": case.get("at")}
        for role, text in case["turns"]
    ]
    http.post("sessions/talk/messages", json={"messages": messages}).raise_for_status()
    drain(http)
    listed = http.post("conclusions/list?size=100&reverse=true", json={})
    return listed.raise_for_status().json()["items"]


def noted_plainly(llm, case):
    name, day = case["writer"], str(case.get("at", ""))[:10]
    said = "\n".join(f"{name if it == 'writer' else it}: {text}" for it, text in case["turns"])
    text = f"{said}\n\n{f'Today is {day}. ' * bool(day)}What is to be remembered about {name}?"
    messages = [{"role": "system", "content": PLAIN}, {"role": "user", "content": text}]
    reply = llm.create_chat_completion(messages, max_tokens=120, temperature=0)
    lines = reply["choices"][0]["message"]["content"].splitlines()
    return [{"content": it.strip("-* "), "kind": ORDERS[0]} for it in lines]


def faults_of(case, beliefs):
    def fitting(patterns):
        return [
            it for it in beliefs if all(re.search(one, it["content"], re.I) for one in patterns)
        ]

    faults = {key for key in ("ended", "false") if any(map(fitting, case.get(key, [])))}
    for found in map(fitting, case.get("holds", [])):
        if not found:
            faults.add("missed")
        elif case.get("instruction") and all(it["kind"] not in ORDERS for it in found):
            faults.add("not an order")
    if case.get("nothing") and fitting([re.escape(case["writer"])]):
        faults.add("junk")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--kinds", nargs="+")
    parser.add_argument("--show", action="store_true", help="print each miss")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth case")
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--plain", action="store_true")
    ways.add_argument("--at-once", type=int, default=1, metavar="N")
    options = parser.parse_args()
    cases = tomllib.loads(options.file.read_text("utf-8"))["case"][:: options.every]
    cases = [it for it in cases if not options.kinds or it["kind"] in options.kinds]
    llm = load_llm(context=2048) if options.plain else None

    def read(case):
        base = f"{options.url}/v3/workspaces/reading-{new_id()}/"
        with httpx.Client(base_url=base, timeout=None) as http:
            return noted_plainly(llm, case) if llm else remembered(http, case)

    began = time.monotonic()
    with ThreadPoolExecutor(options.at_once) as pool:
        results = [*pool.map(read, cases)]
    groups, spent = defaultdict(list), time.monotonic() - began
    for case, beliefs in zip(cases, results, strict=True):
        faults = faults_of(case, beliefs)
        for name in ("all", case["kind"], f"in {case['language']}"):
            groups[name].append(faults)
        if faults and options.show:
            print(f"{', '.join(sorted(faults))}: {case['turns']}\n  right: {case['right']}")
            print(f"  stored: {[it['content'] for it in beliefs]}")
    for name, its in sorted(groups.items()):
        right, false = sum(not it for it in its), sum("false" in it for it in its)
        print(f"{name:12} {right:3} of {len(its):3} right, {false} false")
    written = sum(role == "writer" for case in cases for role, _ in case["turns"])
    print(f"{spent / written:.1f} s a message")


if __name__ == "__main__":
    main()
