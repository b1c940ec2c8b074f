"""Dream on one long conversation, and ask what only an inference answers, beside a plain prompt.

    python -m tests.bench.inference tests/bench/cases/inference_test.toml --log FILE [--url URL]

It lists the conclusions and the replies. Whether a conclusion is sound takes a reader.
"""

import argparse
import re
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from tests.bench import dreams, longmemeval
from tests.bench.logs import Log
from tests.bench.plain_answer import PlainAnswerer

FIRST_DAY, TODAY = datetime(2024, 4, 2, 9, tzinfo=UTC), datetime(2024, 6, 3, 9, tzinfo=UTC)
INFER = (
    "Answer the question from the conversation and everyday knowledge, in one sentence. If the "
    "conversation gives no clue, say that it is not known."
)
_DENIAL = re.compile(r"^[^.]*(?:\b(?:no|not|cannot|unlikely)\b|n't\b)", re.IGNORECASE)


def is_right(entry, answer):
    if entry["declined"]:
        return False
    if answer in ("yes", "no"):
        denies = not entry["answer"].startswith("Yes") and _DENIAL.match(entry["answer"])
        return bool(denies) == (answer == "no")
    return bool(re.search(answer, entry["answer"], re.IGNORECASE))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--levels", nargs="*", default=["low", "plain"], help="`plain` is one too")
    options = parser.parse_args()
    case, workspace = tomllib.loads(options.file.read_text("utf-8")), options.file.stem
    sessions = [
        (FIRST_DAY + timedelta(weeks=week), [{"role": "user", "content": it} for it in texts])
        for week, texts in enumerate(case["sessions"])
    ]
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    http.post(f"{workspace}/peers", json={"id": "user", "metadata": {"name": case["name"]}})
    longmemeval.load(http, workspace, sessions, derive=True)
    dreams.run(options.url, workspace)
    turns = [(at, "user", it["content"]) for at, its in sessions for it in its]
    log, plain = Log(options.log), PlainAnswerer()
    for level in options.levels:
        right = 0
        for question, answer in case["answers"].items():
            if (key := (workspace, question, level)) not in log:
                log[key] = (
                    plain.answer(turns, question, TODAY, INFER)
                    if level == "plain"
                    else longmemeval.chat(http, workspace, question, level)
                )
            right += (verdict := is_right(log[key], answer))
            print(f"{'+-'[not verdict]} {question} {log[key]['answer']!r}")
        print(f"{level}: {right} of {len(case['answers'])}")


if __name__ == "__main__":
    main()
