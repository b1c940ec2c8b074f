"""Measure workspace chat on LoCoMo files, through the API of a running server.

    python -m tests.bench.chat FILE... --log FILE [--levels LEVEL...] [--sample N] [--without STAGE]

It asks a seeded sample of N answerable questions, and a third as many that have no answer. A
smaller sample is the start of a larger one. Each reply is added to the log, and a question that the
log has is not asked again. Each file has one workspace, which later runs reuse. The level `plain`
is a plain prompt on the same model.
"""

import argparse
import math
import random
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean, median, quantiles, stdev

import httpx

from graphmem.answer.levels import LEVELS
from tests.bench import judge, locomo
from tests.bench.locomo import CATEGORIES, UNANSWERABLE
from tests.bench.logs import Log
from tests.bench.plain_answer import PHRASE, PlainAnswerer
from tests.bench.scoring import f1

BRIEFLY = "Answer in a few words."
PLAIN_TURNS = 5


def sampled(cases, size):
    shuffled = random.Random(0).sample(cases, len(cases))
    answerable = [case for case in shuffled if case[1]["category"] in CATEGORIES]
    others = [case for case in shuffled if case[1]["category"] == UNANSWERABLE]
    return answerable[:size] + others[: size // 3]


def ask(http, workspace, item, manner):
    body = {"query": f"{item['question']} {BRIEFLY}", "explain": True, **manner}
    began = time.monotonic()
    reply = http.post(f"{workspace}/chat", json=body)
    seconds, reply = time.monotonic() - began, reply.raise_for_status().json()
    steps = [step["name"] for step in reply["trace"]["steps"]]
    declined = not reply["citations"]
    return {"answer": reply["content"], "declined": declined, "steps": steps, "seconds": seconds}


def ask_plainly(http, workspace, item, plain):
    """A conversation does not fit the model's context, so it gets a search's best turns."""
    found = http.post(f"{workspace}/search", json={"query": item["question"], "limit": PLAIN_TURNS})
    turns = sorted(
        (datetime.fromisoformat(it["created_at"]), it["peer_id"], it["content"])
        for it in found.raise_for_status().json()
    )
    return plain.answer(turns, item["question"], datetime.now(UTC), PHRASE) | {"steps": []}


def report(level, entries):
    answerable = [entry for entry in entries if entry["category"] in CATEGORIES]
    others = [entry for entry in entries if entry["category"] == UNANSWERABLE]
    scores = {name: [] for name in ("all", *CATEGORIES.values())}
    for entry in answerable:
        score = 0 if entry["declined"] else f1(entry["answer"], entry["gold"], entry["category"])
        for name in ("all", CATEGORIES[entry["category"]]):
            scores[name].append(100 * score)
    print(f"{level}: standard error of F1 {stdev(scores['all']) / math.sqrt(len(answerable)):.1f}")
    for name, its in scores.items():
        if its:
            print(f"  {name:12} {len(its):4} questions  F1 {fmean(its):.1f}")
    for name, group in (("answerable", answerable), ("unanswerable", others)):
        print(f"  declined {sum(entry['declined'] for entry in group)} of {len(group)} {name}")
    seconds = [entry["seconds"] for entry in answerable]
    cut_short = sum("out_of_budget" in entry["steps"] for entry in answerable)
    p95 = quantiles(seconds, n=20, method="inclusive")[-1]
    print(
        f"  median {median(seconds):.2f} s, p95 {p95:.2f} s, "
        f"worst {max(seconds):.2f} s; {cut_short} ran out of budget"
    )


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--no-derive", action="store_true", help="turn reasoning off")
    parser.add_argument("--levels", nargs="+", choices=[*LEVELS, "plain"], default=["low", "plain"])
    parser.add_argument("--without", nargs="+", default=[], metavar="STAGE")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--sessions", type=int, help="only the first so many of each file")
    judge.add_options(parser)
    options = parser.parse_args(arguments)
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    derive = not options.no_derive
    loaded = [locomo.load(http, file, derive, options.sessions) for file in options.files]
    cases = sampled([(name, item) for name, items in loaded for item in items], options.sample)
    log, plain = Log(options.log), PlainAnswerer()
    for level in options.levels:
        manner, entries = {"reasoning_level": level, "without": options.without}, []
        for workspace, item in cases:
            if (key := (workspace, item["question"], level, *options.without)) not in log:
                asked = (ask_plainly, plain) if level == "plain" else (ask, manner)
                log[key] = asked[0](http, workspace, item, asked[1])
            entries.append(item | log[key] | {"gold": item.get("answer")})
        report(level, entries)
        if options.judge_url:
            marker = judge.Judge(options, log)
            asked = [it for it in entries if it["category"] in CATEGORIES]
            right = sum(marker.is_right(it["question"], it["gold"], it["answer"]) for it in asked)
            print(f"  judged right: {right} of {len(asked)} answerable")


if __name__ == "__main__":
    main()
