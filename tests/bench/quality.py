"""Run the quality benchmarks on a server of their own, with the models that the environment names.

    GRAPHMEM_LLM_URL=URL GRAPHMEM_LLM_MODEL=NAME python -m tests.bench.quality --out DIR \\
        [--longmemeval FILE] [--locomo FILE...] [--judge-url URL --judge-model NAME]

DIR keeps the server's home and the replies, so a run that was stopped goes on from there. Give each
model a DIR of its own.
"""

import argparse
from pathlib import Path

from graphmem.answer.levels import LEVELS
from tests.bench import chat, judge, longmemeval
from tests.support.processes import own_settings, running_server


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--longmemeval", type=Path)
    parser.add_argument("--locomo", nargs="+")
    parser.add_argument("--sample", type=int, default=10_000, help="questions of each dataset")
    parser.add_argument("--levels", nargs="+", choices=[*LEVELS, "plain"], default=["low"])
    judge.add_options(parser)
    options = parser.parse_args(arguments)
    if not (options.longmemeval or options.locomo):
        parser.error("give --longmemeval, --locomo or both")
    with running_server(options.out / "home", own_settings()) as server:
        server.wait_until_ready()
        common = ["--url", server.url, "--log", str(options.out / "replies.jsonl")]
        common += ["--sample", str(options.sample), "--levels", *options.levels]
        for name in ("url", "model"):
            if given := getattr(options, f"judge_{name}"):
                common += [f"--judge-{name}", given]
        if options.longmemeval:
            print("LongMemEval")
            longmemeval.main([str(options.longmemeval), *common])
        if options.locomo:
            print("LoCoMo")
            chat.main([*options.locomo, *common])


if __name__ == "__main__":
    main()
