"""Measure workspace search on LoCoMo files, through the API of a running server.

    python -m tests.bench.recall FILE... [--url URL] [--derive] [--without STAGE...]

Recall@k is the share of a question's evidence turns among the first k messages, averaged over the
categories 1 to 4. Each file has one workspace, which later runs reuse.
"""

import argparse
import random
import re
import time
from pathlib import Path
from statistics import fmean, median, quantiles

import httpx

from tests.bench import locomo
from tests.bench.locomo import CATEGORIES

CUTOFFS = (5, 10, 25)


def cases(http, file, options):
    workspace, questions = locomo.load(http, file, options.derive, options.sessions)
    for item in questions:
        evidence = set(re.findall(r"D\d+:\d+", " ".join(item["evidence"])))
        if evidence and item["category"] in CATEGORIES:
            yield workspace, item, evidence


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--derive", action="store_true", help="leave reasoning on")
    parser.add_argument("--without", nargs="+", default=[], metavar="STAGE")
    parser.add_argument("--sample", type=int, help="ask a seeded sample of this many questions")
    parser.add_argument("--sessions", type=int, help="only the first so many of each file")
    options = parser.parse_args()
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    asked = [case for file in options.files for case in cases(http, file, options)]
    asked = random.Random(0).sample(asked, options.sample) if options.sample else asked

    shares, seconds = {name: [] for name in ("all", *CATEGORIES.values())}, []
    for workspace, item, evidence in asked:
        body = {"query": item["question"], "limit": CUTOFFS[-1], "without": options.without}
        began = time.monotonic()
        found = http.post(f"{workspace}/search", json=body).raise_for_status().json()
        seconds.append(time.monotonic() - began)
        turns = [message["metadata"]["turn"] for message in found]
        for name in ("all", CATEGORIES[item["category"]]):
            shares[name].append([len(evidence & set(turns[:k])) / len(evidence) for k in CUTOFFS])
    for name, rows in shares.items():
        means = (100 * fmean(column) for column in zip(*rows, strict=True))
        figures = "  ".join(f"@{k} {mean:.1f}" for k, mean in zip(CUTOFFS, means, strict=False))
        print(f"{name:12} {len(rows):4} questions  {figures}")
    print(f"median {median(seconds):.2f} s, p95 {quantiles(seconds, n=20)[-1]:.2f} s")


if __name__ == "__main__":
    main()
