"""A GGUF model run by llama.cpp, with its output constrained by outlines."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import llama_cpp
import outlines
from outlines.backends.llguidance import LLGuidanceBackend

from graphmem.domain.ids import fingerprint
from graphmem.errors import ModelError
from graphmem.inference.authorship import SignedReply
from graphmem.inference.chat_template import ChatTemplate
from graphmem.inference.decoder import Decoded, LogitsProcessor, decode
from graphmem.inference.hardware import Hardware
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.lane import Lane
from graphmem.inference.llama_log import quiet_llama_log
from graphmem.inference.prompts import Prompt
from graphmem.inference.sequences import Sequence, Sequences
from graphmem.inference.timeouts import Allowance

log = logging.getLogger(__name__)

# Urgent work waits for one step at most, so steps are short on a CPU.
_CPU_STEP, _GPU_STEP = 32, 512
_DRAFT_ROOM = 16
_GPU_LAYERS = (-1, 24, 12, 0)


class Llama:
    """It blocks, and calls `give_way` between its steps."""

    def __init__(
        self,
        name: str,
        path: Path,
        hardware: Hardware,
        cache: Path,
        context: int,
        give_way: Callable[[], None],
    ) -> None:
        self.name, self._context = name, context
        self._openings, self._give_way = cache / "prompts", give_way
        self._llm, self._sequences, layers = _fitted(path, hardware, context)
        self._build = (path, path.stat().st_mtime_ns, llama_cpp.__version__, bool(layers))
        self._template = ChatTemplate(self._llm)
        self._grammars = LLGuidanceBackend(outlines.from_llamacpp(self._llm))
        model = self._llm.model
        self._ends = partial(llama_cpp.llama_vocab_is_eog, llama_cpp.llama_model_get_vocab(model))
        self._can_step_back = not (
            llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        )

    def prepare(self, prompt: Prompt) -> None:
        with self._sequences.borrow(prompt) as sequence:
            self._begin(sequence, prompt)

    def _begin(self, sequence: Sequence, prompt: Prompt) -> None:
        opening = self._template.frame(prompt)[0]
        saved = self._openings / f"{fingerprint(self._build, opening)}.state"
        sequence.begin_with(opening, saved, self._give_way)

    def generate(
        self,
        task: Task,
        on_tokens: Callable[[int, int], object] | None,
    ) -> dict[str, Any] | None:
        opening, closing = self._template.frame(task.prompt)
        text = self._template.plain(task.text)
        room = self._context - len(opening) - len(closing) - task.max_tokens - _DRAFT_ROOM
        text = text[-room:]  # A task puts its context first and its question last.
        schema = json.dumps({**task.schema, "x-guidance": _spacing(task.prompt)})
        grammar = self._grammars.get_json_schema_logits_processor(schema)
        spellings = (self._template.plain(f" {word}") for word in task.avoid)
        avoid = [tokens[0] for tokens in spellings if len(tokens) == 1]
        reply = Decoded(cast("LogitsProcessor", grammar), self._llm.n_vocab(), self._ends, avoid)

        with self._sequences.borrow(task.prompt) as sequence:
            self._begin(sequence, task.prompt)
            # Only now: a time-out in the opening, which is read once ever, would always recur.
            allowance = Allowance(self.name, task.timeout)
            read = partial(sequence.read, pause=partial(allowance.pause_for, self._give_way))
            tokens, source = opening + text + closing, text if self._can_step_back else []
            try:
                decode(read, tokens, source, reply, task.max_tokens)
            finally:
                if on_tokens:
                    on_tokens(len(tokens), len(reply.tokens))
        if not reply.finished:
            return None
        fields = json.loads(self._llm.detokenize(reply.tokens))
        return SignedReply(fields, self.name, reply.probability)


class LlamaGenerator:
    """In this process. The server has an `IsolatedGenerator` instead."""

    def __init__(
        self, name: str, path: Path, lane: Lane, hardware: Hardware, cache: Path, context: int
    ) -> None:
        self.name, self._lane = name, lane
        self._model = Llama(name, path, hardware, cache, context, lane.give_way)

    async def generate(self, task: Task) -> dict[str, Any] | None:
        soon: Callable[..., object] = asyncio.get_running_loop().call_soon_threadsafe
        on_tokens = partial(soon, task.on_tokens) if task.on_tokens else None
        work = partial(self._model.generate, task, on_tokens)
        return await self._lane.run(work, task.urgency)

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        await self._lane.run(partial(self._model.prepare, prompt), urgency)


def _spacing(prompt: Prompt) -> dict[str, object]:
    """As in its examples, with no room to pad."""
    item, key = prompt.separators
    return {"whitespace_flexible": False, "item_separator": item, "key_separator": key}


def _fitted(path: Path, hardware: Hardware, context: int) -> tuple[llama_cpp.Llama, Sequences, int]:
    """With as many layers on the GPU as fit beside whatever else uses it."""
    *tries, last = _GPU_LAYERS if hardware.llama_uses_gpu else (0,)
    for layers in tries:
        try:
            return _with_layers(path, layers, hardware.cores, context)
        except ModelError:
            log.warning("The GPU has no room for %s layers of the model.", _named(layers))
    if tries:
        log.warning("The model runs on the CPU.")
    return _with_layers(path, last, hardware.cores, context)


def _named(layers: int) -> str:
    return "all" if layers < 0 else str(layers)


def _with_layers(
    path: Path, layers: int, threads: int, context: int
) -> tuple[llama_cpp.Llama, Sequences, int]:
    llm, step = _load(path, layers), _GPU_STEP if layers else _CPU_STEP
    try:
        # In steps as short as a CPU's, flash attention is the slower kind.
        return llm, Sequences(llm, context, threads, step, on_gpu=bool(layers)), layers
    except ModelError:
        llm.close()
        raise


def _load(path: Path, gpu_layers: int) -> llama_cpp.Llama:
    quiet_llama_log()
    try:
        # This object holds the weights and the tokenizer; `Sequences` makes the real context.
        return llama_cpp.Llama(
            str(path),
            n_gpu_layers=gpu_layers,
            # For a CPU it rearranges the weights, and a mapped file would be a second copy.
            use_mmap=gpu_layers < 0,
            n_ctx=64,
            n_batch=64,
            verbose=False,
        )
    except ValueError as error:
        raise ModelError(
            f"llama.cpp could not load {path}. It is not a whole GGUF file of a supported model, "
            "or it does not fit in memory."
        ) from error
