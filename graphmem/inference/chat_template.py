"""A conversation as a GGUF model's tokens, with users' text never read as control tokens."""

import re
from datetime import UTC, datetime

import llama_cpp
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE

from graphmem.errors import ModelError
from graphmem.inference.prompts import Prompt

_PLACE_OF_TEXT = "GRAPHMEM-TEXT-GOES-HERE"
# Some templates print today's date, which would change both the cache and the answers daily.
_FIXED_DAY = datetime(2026, 1, 1, tzinfo=UTC)
# It marks replies for training, and is no tag of Jinja's own.
_TRAINING_TAG = re.compile(r"\{%(-?)\s*(?:end)?generation\s*(-?)%\}")


class ChatTemplate:
    def __init__(self, llm: llama_cpp.Llama) -> None:
        self._llm = llm
        self._vocabulary = llama_cpp.llama_model_get_vocab(llm.model)
        self._frames: dict[Prompt, tuple[list[int], list[int]]] = {}

    def frame(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """The tokens before and after the text of a task."""
        if prompt not in self._frames:
            before, after = self._render(prompt).split(_PLACE_OF_TEXT)
            opening = self._llm.tokenize(before.encode(), add_bos=True, special=True)
            if opening[:2] == [self._llm.token_bos()] * 2:
                del opening[0]
            closing = self._llm.tokenize(after.encode(), add_bos=False, special=True)
            self._frames[prompt] = opening, closing
        return self._frames[prompt]

    def plain(self, text: str) -> list[int]:
        tokens = []
        for token in self._tokenize(text.encode()):
            # llama.cpp matches "user-defined" tokens such as <think> even in plain text.
            attributes = llama_cpp.llama_vocab_get_attr(self._vocabulary, token)
            piece = b""
            if attributes & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED:
                piece = self._llm.detokenize([token], special=True)
            if piece.startswith((b"<", b"[")):
                tokens += self._tokenize(piece[:1]) + self._tokenize(piece[1:])
            else:
                tokens.append(token)
        return tokens

    def _tokenize(self, text: bytes) -> list[int]:
        return self._llm.tokenize(text, add_bos=False, special=False)

    def _render(self, prompt: Prompt) -> str:
        system, first, *rest = prompt.conversation(_PLACE_OF_TEXT)
        folded = first | {"content": f"{system['content']}\n\n{first['content']}"}
        try:
            return self._apply([system, first, *rest])
        except TemplateError:
            try:
                return self._apply([folded, *rest])  # Some templates refuse a system turn.
            except TemplateError as error:
                raise ModelError(f"The model's chat template failed: {error}") from error

    def _apply(self, turns: list[dict[str, str]]) -> str:
        source = self._llm.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE)
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        return jinja.from_string(_TRAINING_TAG.sub(r"{#\1 \2#}", source)).render(
            messages=turns,
            add_generation_prompt=True,
            enable_thinking=False,
            strftime_now=_FIXED_DAY.strftime,
            raise_exception=_refuse,
            bos_token=self._text_of(self._llm.token_bos()),
            eos_token=self._text_of(self._llm.token_eos()),
        )

    def _text_of(self, token: int) -> str:
        return self._llm.detokenize([token], special=True).decode() if token >= 0 else ""


def _refuse(message: str) -> None:
    raise TemplateError(message)
