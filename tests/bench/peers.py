"""graphmem beside Mem0 and Graphiti, on LongMemEval and with one model at an endpoint.

    uv run --with 'mem0ai[nlp]' --with fastembed \\
        python -m tests.bench.peers FILE --llm-url URL --out DIR [--sample N] [--systems NAME...]

Each takes in a question's sessions and is searched for the question. The ten best results go to the
same answering prompt, so graphmem's own chat is not used. All have graphmem's default embedder.
The endpoint needs a context of 12,288 tokens for Mem0. The costs leave out its first reading of
each fixed prompt, which it then has cached. DIR keeps the results, so a run that was stopped goes
on from there. Graphiti runs only if `--systems` names it, and needs the package graphiti-core.
"""

import argparse
import tempfile
import time
from collections import Counter
from operator import itemgetter
from pathlib import Path
from statistics import median

from graphmem.domain.ids import new_id
from tests.bench import judge, longmemeval
from tests.bench.logs import Log
from tests.bench.memories import SYSTEMS
from tests.bench.meter import metered
from tests.bench.plain_answer import PlainAnswerer, endpoint


def measure(system, meter, answerer, item):
    (add, search), owner, sessions = system, new_id(), longmemeval.sessions_of(item, [])
    meter.spent.clear()
    began = time.monotonic()
    add(owner, sessions)
    added, spent = time.monotonic(), dict(meter.spent)
    found = search(owner, item["question"])
    searched, today = time.monotonic() - added, longmemeval.moment(item["question_date"])
    seconds = added - began - spent.pop("prompt_seconds", 0)
    spent |= {"seconds": seconds, "messages": sum(len(its) for _, its in sessions)}
    reply = answerer.answer(sorted(found, key=itemgetter(0)), item["question"], today)
    return reply | {"found": [text for *_, text in found], "search": searched, "spent": spent}


def report(name, results, verdicts):
    spent = Counter()
    for _, entry in results:
        spent.update(entry["spent"])
    messages = spent.pop("messages")
    longmemeval.report(name, results, verdicts, show=False)
    each = ", ".join(
        f"{it.replace('_', ' ')} {total / messages:.1f}" for it, total in spent.items()
    )
    print(f"  for each of {messages} messages: {each}")
    print(f"  median search {median(entry['search'] for _, entry in results):.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--llm-url", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sample", type=int, default=20)
    parser.add_argument("--skip", type=int, default=0, help="start after so many questions")
    parser.add_argument(
        "--systems", nargs="+", choices=SYSTEMS, default=["plain", "graphmem", "mem0"]
    )
    judge.add_options(parser)
    options = parser.parse_args()
    items = longmemeval.shuffled(options.file)[options.skip :][: options.sample]
    options.out.mkdir(parents=True, exist_ok=True)
    log = Log(options.out / "replies.jsonl")
    answerer = PlainAnswerer(endpoint(options.llm_url, None, None))
    for name in options.systems:
        if missing := [it for it in items if (name, it["question_id"]) not in log]:
            with (
                tempfile.TemporaryDirectory() as folder,
                metered(options.llm_url) as meter,
                SYSTEMS[name](meter.url, Path(folder)) as system,
            ):
                for item in missing:
                    log[name, item["question_id"]] = measure(system, meter, answerer, item)
        results = [(it, log[name, it["question_id"]]) for it in items]
        marker = options.judge_url and judge.Judge(options, log)
        report(name, results, longmemeval.judged(marker, results) if marker else {})


if __name__ == "__main__":
    main()
