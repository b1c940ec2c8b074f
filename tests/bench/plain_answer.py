"""The baseline for chat: the server's own model, given the turns in a plain prompt."""

import time
from functools import cached_property

from tests.bench.plain_call import load_llm

SENTENCES = (
    "Answer the question from the conversation. First give the relevant facts in a sentence or "
    "two, and then the answer. If the conversation does not tell, say that it is not known."
)
PHRASE = (
    "Answer the question from the conversation, in a few words. If the conversation does not tell, "
    "say that it is not known."
)


class PlainAnswerer:
    @cached_property
    def _llm(self):
        return load_llm(context=4096)

    def answer(self, turns, question, today, instructions=SENTENCES):
        """`turns` are (time, speaker, text)."""
        llm = self._llm
        said = "\n".join(f"[{at:%A %d %B %Y}] {speaker}: {text}" for at, speaker, text in turns)
        messages = [
            {"role": "system", "content": f"/no_think {instructions}"},
            {"role": "user", "content": f"{said}\n\nToday is {today:%A %d %B %Y}.\n{question}"},
        ]
        began = time.monotonic()
        reply = llm.create_chat_completion(messages, max_tokens=200, temperature=0)
        text = reply["choices"][0]["message"]["content"].strip()
        seconds = time.monotonic() - began
        return {"answer": text, "declined": "not known" in text.lower(), "seconds": seconds}
