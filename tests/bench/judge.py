"""A model that marks replies against a dataset's answers, as vendors' figures are marked."""

import json
import os

from graphmem.inference.tasks.base import record
from tests.bench.plain_answer import endpoint

INSTRUCTIONS = (
    "You mark a reply against a reference. It is right if it gives what the reference gives, in "
    "any words, and does not also give something that conflicts. A count of days may be off by "
    "one. If the reference describes what a good reply would take into account, the reply is right "
    "if it does so. Give your verdict in JSON."
)
# Asked for one word, a small model goes on to write an essay.
VERDICT = record(None, verdict={"type": "string", "enum": ["right", "wrong"]})
FORM = {
    "type": "json_schema",
    "json_schema": {"name": "verdict", "schema": VERDICT, "strict": True},
}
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
            verdict = json.loads(self._complete(asked, response_format=FORM))["verdict"]
            self._log[key] = {"right": verdict == "right"}
        return self._log[key]["right"]
