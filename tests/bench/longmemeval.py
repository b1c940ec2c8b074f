"""Measure chat on LongMemEval, through the API of a running server, beside a plain prompt.

    python -m tests.bench.longmemeval FILE --log FILE [--sample N] [--fillers FILE] [--show]

Each question has a workspace of its own, in which `user` talks to an `assistant` that is not
observed. Replies are added to the log, and what the log has is not asked again. A reply is right if
it holds the answer's words, or with `--judge-url` if that model says so. `--verdicts` is a JSON
file that overrules either for replies that were read,
as in {"low": {"QUESTION_ID": true}, "plain": {}}.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import httpx

from tests.bench import judge
from tests.bench.logs import Log
from tests.bench.plain_answer import PlainAnswerer
from tests.bench.revision import drain
from tests.bench.scoring import holds_answer

PEERS = {"user": {}, "assistant": {"observe_me": False}}
FILLERS_A_QUESTION = 10


def moment(written):
    return datetime.strptime(written, "%Y/%m/%d (%a) %H:%M").replace(tzinfo=UTC)


def shuffled(file):
    items = json.loads(file.read_text("utf-8"))
    return random.Random(0).sample(items, len(items))


def sessions_of(item, fillers):
    """(time, turns) in time order. Fillers fall in the month before the last real session."""
    own = list(zip(map(moment, item["haystack_dates"]), item["haystack_sessions"], strict=True))
    seeded, last = random.Random(item["question_id"]), max(at for at, _ in own).timestamp()
    noise = [
        (datetime.fromtimestamp(last - seeded.randrange(30 * 86400), UTC), turns)
        for turns in seeded.sample(fillers, FILLERS_A_QUESTION if fillers else 0)
    ]
    return sorted(own + noise, key=lambda session: session[0])


def pooled(items, fillers):
    """Each question's sessions are fillers to the others, and are derived only once."""
    sessions = [
        it for at, item in enumerate(items) for it in sessions_of(item, [] if at else fillers)
    ]
    return sorted(sessions, key=lambda session: session[0])


def load(http, workspace, sessions, derive):
    """Post the turns that it lacks, and wait for the queue."""
    http.put(workspace, json={"configuration": {"reasoning": {"enabled": derive}}})
    for number, (at, turns) in enumerate(sessions):
        http.post(f"{workspace}/sessions", json={"id": f"s{number}", "peers": PEERS})
        path = f"{workspace}/sessions/s{number}/messages"
        posted = http.post(f"{path}/list", params={"size": 1}).json()["total"]
        messages = [
            {"peer_id": turn["role"], "content": turn["content"], "created_at": at.isoformat()}
            for turn in turns[posted:]
        ]
        if messages:
            http.post(path, json={"messages": messages}).raise_for_status()
    drain(http, workspace)


def ask(http, workspace, item, level):
    # Some evidence is dated later on the question's own day.
    as_of = moment(item["question_date"]).replace(hour=23, minute=59, second=59)
    return chat(http, workspace, item["question"], level, as_of=as_of.isoformat())


def chat(http, workspace, question, level, **lens):
    body = {"query": question, "reasoning_level": level, **lens}
    began = time.monotonic()
    reply = http.post(f"{workspace}/peers/user/chat", json=body | {"explain": True})
    seconds, reply = time.monotonic() - began, reply.raise_for_status().json()
    steps = [(step["name"], step["given"], step["ended"]) for step in reply["trace"]["steps"]]
    declined = not reply["citations"]
    return {"answer": reply["content"], "declined": declined, "seconds": seconds, "steps": steps}


def is_right(item, entry):
    if item["question_id"].endswith("_abs"):
        return entry["declined"]
    return not entry["declined"] and holds_answer(entry["answer"], item["answer"], item["question"])


def judged(marker, results):
    verdicts = {}
    for item, entry in results:
        reference = judge.NO_ANSWER if item["question_id"].endswith("_abs") else item["answer"]
        verdicts[item["question_id"]] = marker.is_right(
            item["question"], reference, entry["answer"]
        )
    return verdicts


def report(name, results, verdicts, show):
    by_type = defaultdict(list)
    for item, entry in results:
        key = item["question_id"]
        right = verdicts.get(key, is_right(item, entry))
        kind = "unanswerable" if key.endswith("_abs") else item["question_type"]
        by_type["all"].append(right)
        by_type[kind].append(right)
        if show:
            print(f"{'+-'[not right]} {key} {item['question']}\n    {item['answer']}")
            print(f"    {entry['answer']!r}")
    print(f"{name}: median {median(entry['seconds'] for _, entry in results):.1f} s")
    for kind, rights in sorted(by_type.items()):
        print(f"  {kind:26} {sum(rights):3} of {len(rights):3}  {sum(rights) / len(rights):.0%}")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--sample", type=int, default=120)
    parser.add_argument("--skip", type=int, default=0, help="start after so many, to tune on")
    parser.add_argument("--fillers", type=Path)
    parser.add_argument("--levels", nargs="*", default=["low", "plain"], help="`plain` is one too")
    parser.add_argument("--no-derive", action="store_true", help="turn reasoning off")
    parser.add_argument("--together", action="store_true", help="all sessions in one workspace")
    parser.add_argument("--verdicts", type=Path)
    parser.add_argument("--show", action="store_true", help="print each reply")
    parser.add_argument("--types", nargs="+", help="only questions of these types")
    judge.add_options(parser)
    options = parser.parse_args(arguments)
    items = shuffled(options.file)[options.skip :]
    items = [it for it in items if it["question_type"] in (options.types or [it["question_type"]])]
    fillers = json.loads(options.fillers.read_text("utf-8")) if options.fillers else []
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    log, plain, results = Log(options.log), PlainAnswerer(), defaultdict(list)
    items = items[: options.sample]
    pool = pooled(items, fillers) if options.together else None
    for item in items:
        own = f"first{len(items)}" if options.together else item["question_id"]
        marks = [options.file.stem, own, "fillers" * bool(fillers)]
        workspace = "-".join(filter(None, [*marks, "underived" * options.no_derive]))
        sessions = pool or sessions_of(item, fillers)
        asked = f"{workspace}/{item['question_id']}" if options.together else workspace
        missing = [level for level in options.levels if (asked, level) not in log]
        if not options.levels or set(missing) - {"plain"}:
            load(http, workspace, sessions, not options.no_derive)
        for level in options.levels:
            if level == "plain" and level in missing:
                turns = [(at, it["role"], it["content"]) for at, its in sessions for it in its]
                today = moment(item["question_date"])
                log[asked, level] = plain.answer(turns, item["question"], today)
            elif level in missing:
                log[asked, level] = ask(http, workspace, item, level)
            results[level].append((item, log[asked, level]))
    verdicts = json.loads(options.verdicts.read_text("utf-8")) if options.verdicts else {}
    for level, its in results.items():
        marks = judged(judge.Judge(options, log), its) if options.judge_url else {}
        report(level, its, marks | verdicts.get(level, {}), options.show)


if __name__ == "__main__":
    main()
