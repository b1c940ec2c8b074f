"""A model that marks replies against a dataset's answers, as vendors' figures are marked."""

import os

from tests.bench.plain_answer import endpoint

INSTRUCTIONS = (
    "You mark a reply against a reference. It is right if it gives what the reference gives, in "
    "any words, and does not also give something that conflicts. A count of days may be off by "
    "one. If the reference describes what a good reply would take into account, the reply is right "
    "if it does so. Write one word: right or wrong."
)
NO_ANSWER = "There is no answer. A right reply says that this is not known."


def add_options(parser):
    parser.add_argument("--judge-url", help="an OpenAI-compatible endpoint; key: JUDGE_API_KEY")
    parser.add_argument("--judge-model")


class Judge:
    """Its verdicts are kept in the `log`, so that none is paid for twice."""

    def __init__(self, options, log):
        key, self._model = os.environ.get("JUDGE_API_KEY"), options.judge_model
        self._complete, self._log = endpoint(options.judge_url, self._model, key), log

    def is_right(self, question, reference, reply):
        text = f"Question: {question}\nReference: {reference}\nReply: {reply}"
        if (key := ("judge", self._model, text)) not in self._log:
            asked = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": text}]
            verdict = self._complete(asked).strip(" \n.*").lower()
            if verdict not in ("right", "wrong"):
                raise SystemExit(f"The judge wrote {verdict!r}, and not right or wrong.")
            self._log[key] = {"right": verdict == "right"}
        return self._log[key]["right"]
