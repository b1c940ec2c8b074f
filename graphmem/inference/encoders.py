"""The embedding, entailment and reranking models, run by sentence-transformers."""

import asyncio
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.util import batch_to_device

from graphmem.errors import ModelError
from graphmem.inference.catalogue import CatalogueEntry
from graphmem.inference.hardware import Hardware
from graphmem.inference.interfaces import Urgency
from graphmem.inference.lane import Lane
from graphmem.inference.onednn import pack_weights, quantise_weights
from graphmem.inference.pieces import PIECES_FILE, PairScorer
from graphmem.inference.positions import remember_positions
from graphmem.inference.tables import leave_tables_on_disk

_BATCH, _CHARACTERS_OF_A_BATCH = 8, 4000
_RERANKED_TOKENS = 256


def _device(hardware: Hardware) -> str:
    if hardware.gpu == "cuda" and torch.cuda.is_available():
        return "cuda"
    if hardware.gpu == "metal" and torch.backends.mps.is_available():
        return "mps"
    return "cpu"


def _precision(hardware: Hardware) -> dict[str, torch.dtype]:
    """bfloat16 is several times faster on a CPU that has it, and far slower on one that has not."""
    native = _device(hardware) == "cpu" and hardware.has_bfloat16
    return {"dtype": torch.bfloat16 if native else torch.float32}


def _thread_on_one_core() -> ThreadPoolExecutor:
    """torch fixes a thread's cores at its first use, from what any thread set last."""
    usual, thread = torch.get_num_threads(), ThreadPoolExecutor(1, "queries")
    thread.submit(torch.get_num_threads)
    thread.submit(torch.set_num_threads, 1).result()
    torch.set_num_threads(usual)
    return thread


def give_way_between_layers(model: torch.nn.Module, lane: Lane) -> None:
    """One pass over long texts takes a CPU seconds."""
    stacks = (it for it in model.modules() if isinstance(it, torch.nn.ModuleList))
    for layer in chain.from_iterable(stacks):
        layer.register_forward_pre_hook(lambda *_: lane.give_way() if lane.is_here else None)


def _batches(texts: list[str]) -> Iterator[list[str]]:
    """Other work waits for a batch, in which each text is padded to the longest."""
    batch: list[str] = []
    for text in texts:
        padded = max(map(len, [*batch, text])) * (len(batch) + 1)
        if batch and (len(batch) == _BATCH or padded > _CHARACTERS_OF_A_BATCH):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


class TransformerEmbedder:
    """Queries bypass the lane, where a search would wait a second for llama.cpp's step."""

    def __init__(self, entry: CatalogueEntry, path: Path, lane: Lane, hardware: Hardware) -> None:
        self.name = entry.name
        self._entry = entry
        self._lane = lane
        self._model = SentenceTransformer(
            str(path),
            device=_device(hardware),
            model_kwargs={"dtype": torch.float32},  # Its vectors must not depend on the CPU.
            local_files_only=True,
        )
        leave_tables_on_disk(self._model.eval(), path)
        pack_weights(self._model)
        give_way_between_layers(self._model, lane)
        self._prompt = self._model.prompts.get(self._model.default_prompt_name or "")
        self._queries = _thread_on_one_core()
        self._tokenizing = threading.Lock()

    async def embed_query(self, text: str) -> list[float]:
        embed = partial(self._encode, [self._entry.query_prefix + text])
        return (await asyncio.get_running_loop().run_in_executor(self._queries, embed))[0]

    async def embed_passages(self, texts: Sequence[str], urgency: Urgency) -> list[list[float]]:
        passages = [self._entry.passage_prefix + text for text in texts]
        calls = (partial(self._encode, batch) for batch in _batches(passages))
        return [*chain.from_iterable(await self._lane.run_each(calls, urgency))]

    @torch.inference_mode()
    def _encode(self, texts: list[str]) -> list[list[float]]:
        with self._tokenizing:
            tokens = self._model.preprocess(texts, prompt=self._prompt)
        vectors = self._model(batch_to_device(tokens, self._model.device))["sentence_embedding"]
        return list(torch.nn.functional.normalize(vectors.float()).tolist())


class TransformerVerifier:
    def __init__(self, entry: CatalogueEntry, path: Path, lane: Lane, hardware: Hardware) -> None:
        self.name = entry.name
        self._lane = lane
        self._model = CrossEncoder(
            str(path),
            device=_device(hardware),
            max_length=512,
            model_kwargs=_precision(hardware),
            local_files_only=True,
        )
        leave_tables_on_disk(self._model, path)
        pack_weights(self._model)
        remember_positions(self._model)
        give_way_between_layers(self._model, lane)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"{entry.name} is no entailment model: its labels are {list(labels)}.")
        self._column = labels["entailment"]
        self._contrary_column = labels.get("contradiction")

    @property
    def scores_contradiction(self) -> bool:
        return self._contrary_column is not None

    async def entailment(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        rows = await self._lane.run(partial(self._logits, list(pairs)), urgency)
        return [float(row.softmax(0)[self._column]) for row in rows]

    async def conflict(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        rows = await self._lane.run(partial(self._logits, list(pairs)), urgency)
        return [float(row.softmax(0)[self._contrary_column]) for row in rows]

    def _logits(self, pairs: list[tuple[str, str]]) -> list[torch.Tensor]:
        rows: list[torch.Tensor] = []
        for start in range(0, len(pairs), _BATCH):
            found = self._model.predict(pairs[start : start + _BATCH], show_progress_bar=False)
            rows += torch.as_tensor(found)
        return rows


class TransformerReranker:
    def __init__(self, entry: CatalogueEntry, path: Path, lane: Lane, hardware: Hardware) -> None:
        self.name = entry.name
        self._lane = lane
        self._calibration = np.transpose(entry.calibration)
        self._batch = _BATCH if _device(hardware) == "cpu" else 8 * _BATCH
        encoder = CrossEncoder(
            str(path),
            device=_device(hardware),
            max_length=_RERANKED_TOKENS,
            activation_fn=torch.nn.Identity(),
            model_kwargs={"dtype": torch.float32} if entry.int8 else _precision(hardware),
            local_files_only=True,
        )
        leave_tables_on_disk(encoder, path)
        (quantise_weights if entry.int8 else pack_weights)(encoder)
        give_way_between_layers(encoder, lane)
        if encoder.config.num_labels != 1:
            raise ModelError(f"{entry.name} is no reranking model: it gives more than one score.")
        self._predict: Callable[[list[tuple[str, str]]], NDArray[np.float32]]
        if encoder.config.model_type == "xlm-roberta" and (path / PIECES_FILE).exists():
            self._predict = PairScorer(encoder.model, path / PIECES_FILE, _RERANKED_TOKENS)
        else:
            self._predict = partial(
                encoder.predict, batch_size=self._batch, show_progress_bar=False
            )

    async def relevance(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        return await self._lane.run(partial(self._score, list(pairs)), urgency)

    def _score(self, pairs: list[tuple[str, str]]) -> list[float]:
        # A batch is padded to its longest text.
        by_length = sorted(set(pairs), key=lambda pair: (len(pair[1]), pair))
        scores: dict[tuple[str, str], float] = {}
        for start in range(0, len(by_length), self._batch):
            batch = by_length[start : start + self._batch]
            found = self._predict(batch)
            if self._calibration.size:
                found = np.interp(found, *self._calibration)
            scores.update(zip(batch, found.tolist(), strict=True))
        return [scores[pair] for pair in pairs]
