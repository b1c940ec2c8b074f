"""The baseline for chat: the server's own model, given the turns in a plain prompt."""

import time
from functools import cached_property

import openai

from graphmem.settings import load_settings
from tests.bench.plain_call import load_llm

SENTENCES = (
    "Answer the question from the conversation. First give the relevant facts in a sentence or "
    "two, and then the answer. If the conversation does not tell, say that it is not known."
)
PHRASE = (
    "Answer the question from the conversation, in a few words. If the conversation does not tell, "
    "say that it is not known."
)


def endpoint(url, model, key):
    """A function from messages to the reply. It sets no limit: providers name it variously."""
    client = openai.OpenAI(base_url=url, api_key=key or "none")
    model = model or client.models.list().data[0].id

    def complete(messages, **options):
        reply = client.chat.completions.create(model=model, messages=messages, **options)
        return (reply.choices[0].message.content or "").rpartition("</think>")[2]

    return complete


class PlainAnswerer:
    """With the model that the settings name, unless it is given another way to `complete`."""

    def __init__(self, complete=None):
        self._given = complete

    @cached_property
    def _complete(self):
        if (settings := load_settings()).llm_url:
            return endpoint(settings.llm_url, settings.llm_model, settings.llm_api_key)
        llm = load_llm(context=4096)

        def complete(messages):
            reply = llm.create_chat_completion(messages, max_tokens=200, temperature=0)
            return reply["choices"][0]["message"]["content"]

        return complete

    def answer(self, turns, question, today, instructions=SENTENCES):
        """`turns` are (time, speaker, text)."""
        complete = self._given or self._complete
        said = "\n".join(f"[{at:%A %d %B %Y}] {speaker}: {text}" for at, speaker, text in turns)
        messages = [
            {"role": "system", "content": f"/no_think {instructions}"},
            {"role": "user", "content": f"{said}\n\nToday is {today:%A %d %B %Y}.\n{question}"},
        ]
        began = time.monotonic()
        text = complete(messages).strip()
        seconds = time.monotonic() - began
        return {"answer": text, "declined": "not known" in text.lower(), "seconds": seconds}
