"""A GGUF model run by llama.cpp, with its output constrained by outlines."""

import json
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import llama_cpp
import outlines
from outlines.backends.llguidance import LLGuidanceBackend

from graphmem.domain.ids import fingerprint
from graphmem.errors import ModelError, ModelTimeoutError
from graphmem.inference.attention import AttentionCache, Chunk, Opening
from graphmem.inference.authorship import SignedReply
from graphmem.inference.batching import Outcome
from graphmem.inference.chat_template import ChatTemplate
from graphmem.inference.decoder import Decoder, LogitsProcessor
from graphmem.inference.hardware import Hardware
from graphmem.inference.interfaces import Task
from graphmem.inference.llama_log import quiet_llama_log
from graphmem.inference.prompts import Prompt

log = logging.getLogger(__name__)

# Urgent work waits for one step at most, so steps are short on a CPU.
_CPU_STEP, _GPU_STEP = 16, 512
# With more tasks a CPU has no idle rows, and a draft that fails is a loss.
_DRAFTING_ON_A_CPU = 2
_DRAFT_ROOM = 16
_GPU_LAYERS = (-1, 24, 12, 0)


@dataclass
class _Run:
    """A task under way. It is `asked` after the opening, and has had `seconds` of the model."""

    task: Task
    asked: list[int]
    reply: Decoder
    seconds: float = 0

    @property
    def tokens(self) -> list[int]:
        return self.asked + self.reply.tokens


class Llama:
    """Each call takes one pass through the model at most."""

    def __init__(
        self, name: str, path: Path, hardware: Hardware, cache: Path, context: int
    ) -> None:
        self._name, self._context, self._folder = name, context, cache / "prompts"
        self._llm, self._cache, self._on_gpu = _fitted(path, hardware, context)
        self._build = (path, path.stat().st_mtime_ns, llama_cpp.__version__, self._on_gpu)
        self._template = ChatTemplate(self._llm)
        self._grammars = LLGuidanceBackend(outlines.from_llamacpp(self._llm))
        vocabulary = llama_cpp.llama_model_get_vocab(self._llm.model)
        self._ends = partial(llama_cpp.llama_vocab_is_eog, vocabulary)
        self._openings: dict[Prompt, Opening] = {}
        self._runs: dict[int, _Run] = {}

    def open(self, prompt: Prompt) -> bool:
        if prompt not in self._openings:
            tokens = self._template.frame(prompt)[0]
            saved = self._folder / f"{fingerprint(self._build, tokens)}.state"
            self._openings[prompt] = Opening(tuple(tokens), saved)
        return self._cache.open(self._openings[prompt])

    def step(self, tasks: Mapping[int, Task]) -> dict[int, Outcome]:
        [prompt] = {task.prompt for task in tasks.values()}
        # This is not timed: a time-out in the opening, which is read once ever, would always recur.
        if not self.open(prompt):
            return {}
        began = time.monotonic()
        for key, task in tasks.items():
            self._runs[key] = self._runs.get(key) or self._begun(task)
        runs = self._fitting({key: self._runs[key] for key in tasks}, prompt)
        if going := {key: run for key, run in runs.items() if not run.reply.is_over}:
            self._advance(going)
        for run in runs.values():
            run.seconds += time.monotonic() - began
        return {key: self.stop(key) for key, it in runs.items() if it.reply.is_over or _is_late(it)}

    def stop(self, key: int) -> Outcome:
        self._cache.release(key)
        if (run := self._runs.pop(key, None)) is None:
            return Outcome()
        read = len(self._openings[run.task.prompt].tokens) + len(run.asked)
        outcome = partial(Outcome, read, len(run.reply.tokens))
        if run.reply.finished:
            fields = json.loads(self._llm.detokenize(run.reply.tokens))
            return outcome(SignedReply(fields, self._name, run.reply.probability))
        if _is_late(run):
            late = f"{self._name} did not finish in {run.task.timeout:g} seconds."
            return outcome(error=ModelTimeoutError(late))
        return outcome()

    def _begun(self, task: Task) -> _Run:
        opening, closing = self._template.frame(task.prompt)
        room = self._context - len(opening) - len(closing) - task.max_tokens - _DRAFT_ROOM
        # A task puts its context first and its question last.
        text = self._template.plain(task.text)[-room:]
        schema = json.dumps({**task.schema, "x-guidance": _spacing(task.prompt)})
        grammar = cast("LogitsProcessor", self._grammars.get_json_schema_logits_processor(schema))
        spellings = (self._template.plain(f" {word}") for word in task.avoid)
        avoid = [tokens[0] for tokens in spellings if len(tokens) == 1]
        reply = Decoder(grammar, self._llm.n_vocab(), self._ends, text, avoid, task.max_tokens)
        return _Run(task, text + closing, reply)

    def _fitting(self, runs: dict[int, _Run], prompt: Prompt) -> dict[int, _Run]:
        """The oldest that the cache has room for. The others wait, and keep what they have read."""
        room, found = self._cache.size - len(self._openings[prompt].tokens), dict[int, _Run]()
        for key, run in runs.items():
            room -= len(run.tokens) + _DRAFT_ROOM
            if found and room < 0:
                break
            found[key] = run
        return found

    def _advance(self, runs: dict[int, _Run]) -> None:
        sequences = self._cache.lend({key: run.tokens for key, run in runs.items()})
        unread = {key: run.tokens[len(sequences[key].tokens) :] for key, run in runs.items()}
        drafts = self._cache.can_step_back and (self._on_gpu or len(runs) <= _DRAFTING_ON_A_CPU)
        room, chunks = self._cache.step, dict[int, Chunk]()
        # Those that write go first, and those that still read their text fill the pass.
        for key in sorted(runs, key=lambda key: len(unread[key])):
            draft = runs[key].reply.draft() if drafts else []
            if tokens := (unread[key] + draft)[:room]:
                scored = max(len(tokens) - len(unread[key]) + 1, 0)
                chunks[key] = Chunk(sequences[key], tokens, scored)
                room -= len(tokens)
        for key, rows in zip(chunks, self._cache.read([*chunks.values()]), strict=True):
            if rows:
                runs[key].reply.extend(rows, chunks[key].tokens[len(unread[key]) :])


def _is_late(run: _Run) -> bool:
    return run.task.timeout is not None and run.seconds > run.task.timeout


def _spacing(prompt: Prompt) -> dict[str, object]:
    """As in its examples, with no room to pad."""
    item, key = prompt.separators
    return {"whitespace_flexible": False, "item_separator": item, "key_separator": key}


def _fitted(
    path: Path, hardware: Hardware, context: int
) -> tuple[llama_cpp.Llama, AttentionCache, bool]:
    """With as many layers on the GPU as fit beside whatever else uses it, and whether any do."""
    *tries, last = _GPU_LAYERS if hardware.llama_uses_gpu else (0,)
    for layers in tries:
        try:
            return _with_layers(path, layers, hardware, context)
        except ModelError:
            log.warning("The GPU has no room for %s layers of the model.", _named(layers))
    if tries:
        log.warning("The model runs on the CPU.")
    return _with_layers(path, last, hardware, context)


def _named(layers: int) -> str:
    return "all" if layers < 0 else str(layers)


def _with_layers(
    path: Path, layers: int, hardware: Hardware, context: int
) -> tuple[llama_cpp.Llama, AttentionCache, bool]:
    llm, on_gpu = _load(path, layers), bool(layers)
    size, step = (2 * context, _GPU_STEP) if on_gpu else (context, _CPU_STEP)
    try:
        return llm, AttentionCache(llm, size, hardware.slots, hardware.cores, step, on_gpu), on_gpu
    except ModelError:
        llm.close()
        raise


def _load(path: Path, gpu_layers: int) -> llama_cpp.Llama:
    quiet_llama_log()
    try:
        # This object holds the weights and the tokenizer; `AttentionCache` makes the real context.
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
