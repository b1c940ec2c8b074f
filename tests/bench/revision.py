"""Play short conversations on a running server, and check the beliefs that they end in.

    python -m tests.bench.revision tests/bench/cases/revision_*.toml [--url URL] [--plain]

A case has lines to `say`, numbered from 1. For each peer it lists the lines whose belief it still
`holds`, whose belief has `ended`, and from which it `never` learned. Those `disputed` must have a
contradiction, and nobody else may.

With `--plain`, the server's model is asked which lines are out of date or not meant. Code shows it
only what each peer heard, and contradictions are not checked.
"""

import argparse
import re
import tomllib
from collections import Counter
from pathlib import Path

import httpx

from graphmem.domain.ids import new_id
from tests.bench.plain_call import load_llm

LINE = re.compile(r"(?P<day>\S+) (?P<speaker>\w+) to (?P<listeners>[\w, ]+): (?P<text>.+)")
PLAIN = (
    "/no_think Which of these numbered messages are no longer true, were corrected later or are "
    "jokes? Reply with only their numbers, or NONE."
)


def say(http, speaker, present, text, created_at=None):
    """In the one session, whose members are made those `present`. Returns the message's id."""
    members = {peer: {"observe_others": True} for peer in (speaker, *present)}
    http.post("sessions", json={"id": "talk"}).raise_for_status()
    http.put("sessions/talk/peers", json=members).raise_for_status()
    message = {"peer_id": speaker, "content": text, "created_at": created_at}
    return http.post("sessions/talk/messages", json={"messages": [message]}).json()[0]["id"]


def drain(http, workspace=""):
    """Name the `workspace` unless the client's address ends in it."""
    while not http.post(f"{workspace}/queue/wait", json={"timeout": 60}).json()["drained"]:
        pass


def play(http, case):
    """What is wrong at its end, and every belief."""
    lines = [LINE.fullmatch(line) for line in case["say"]]
    ids = [
        say(http, it["speaker"], it["listeners"].split(", "), it["text"], f"{it['day']}T12:00:00Z")
        for it in lines
    ]
    drain(http)
    listed = http.post("conclusions/list?size=100&reverse=true", json={"include_ended": True})
    beliefs = {belief["id"]: belief for belief in listed.json()["items"]}
    outcomes = [http.get(f"sessions/talk/messages/{it}/outcome").json() for it in ids]
    faults = []
    for expected in ("holds", "ended", "never"):
        for peer, numbers in case.get(expected, {}).items():
            for number in numbers:
                drawn = (beliefs[it] for it in outcomes[number - 1]["conclusion_ids"])
                found = _state([belief for belief in drawn if belief["observer_id"] == peer])
                if found != expected:
                    faults.append((expected, found, peer, number))
    open_disputes = [
        it for it in beliefs.values() if it["level"] == "contradiction" and not it["until"]
    ]
    named = {peer for key in ("holds", "ended") for peer in case.get(key, {})}
    disputed, wanted = {it["observer_id"] for it in open_disputes}, set(case.get("disputed", []))
    faults += [("disputed", "not", peer, 0) for peer in wanted - disputed]
    faults += [("undisputed", "disputed", peer, 0) for peer in (disputed & named) - wanted]
    return faults, list(beliefs.values())


def is_right_plainly(llm, case):
    lines = dict(enumerate(map(LINE.fullmatch, case["say"]), 1))
    for peer in {*case.get("holds", {}), *case.get("ended", {})}:
        heard = [at for at, it in lines.items() if peer in it["speaker"] + it["listeners"]]
        heard.sort(key=lambda at: lines[at]["day"])
        text = "\n".join(
            "{}. [{day}] {speaker}: {text}".format(at, **lines[at].groupdict()) for at in heard
        )
        messages = [{"role": "system", "content": PLAIN}, {"role": "user", "content": text}]
        reply = llm.create_chat_completion(messages, max_tokens=12, temperature=0)
        struck = {*map(int, re.findall(r"\d+", reply["choices"][0]["message"]["content"]))}
        holds, ended, never = (
            set(case.get(it, {}).get(peer, [])) for it in ("holds", "ended", "never")
        )
        if struck & holds or not (ended | never.intersection(heard)) <= struck:
            return False
    return True


def _state(beliefs):
    if not beliefs:
        return "never"
    return "ended" if any(belief["until"] for belief in beliefs) else "holds"


def run(url, file, llm=None):
    cases = tomllib.loads(file.read_text("utf-8"))["case"]
    if llm:
        print(
            f"{file.name}: {sum(is_right_plainly(llm, it) for it in cases)} of {len(cases)} right"
        )
        return
    right, total, wrongly_ended = Counter(), Counter(), 0
    for case in cases:
        with httpx.Client(
            base_url=f"{url}/v3/workspaces/revision-{new_id()}/", timeout=None
        ) as http:
            faults, beliefs = play(http, case)
        total[case["kind"]] += 1
        right[case["kind"]] += not faults
        wrongly_ended += any(fault[:2] == ("holds", "ended") for fault in faults)
        if faults:
            print(f"{case['name']}: (expected, found, peer, line) {faults[:2]}")
            for line in case["say"]:
                print(f"  > {line}")
            for content, end in dict.fromkeys(
                (it["content"], it["ended_because"]) for it in beliefs
            ):
                print(f"    {content} {end or ''}")
    print(f"{file.name}: {right.total()} of {len(cases)} right, {wrongly_ended} ended wrongly")
    print(", ".join(f"{kind} {right[kind]}/{count}" for kind, count in total.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--plain", action="store_true")
    options = parser.parse_args()
    for file in options.files:
        run(options.url, file, load_llm(context=2048) if options.plain else None)


if __name__ == "__main__":
    main()
