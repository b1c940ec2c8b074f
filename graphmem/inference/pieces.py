"""An XLM-RoBERTa reranker fed by SentencePiece, since transformers' tokenizer takes 290 MB."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor
from torch.nn.utils.rnn import pad_sequence

PIECES_FILE = "sentencepiece.bpe.model"
# The model's own ids. Every other is one more than SentencePiece's.
_START, _PADDING, _END, _UNKNOWN = range(4)
_MARKS_IN_A_PAIR = 4


class PairScorer:
    def __init__(self, model: torch.nn.Module, file: Path, longest: int) -> None:
        self._model, self._room = model.eval(), longest - _MARKS_IN_A_PAIR
        self._pieces = SentencePieceProcessor(model_proto=file.read_bytes())

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        ids = pad_sequence([self._joined(*it) for it in pairs], True, _PADDING)
        ids = ids.to(next(self._model.parameters()).device)
        logits: torch.Tensor = self._model(ids, (ids != _PADDING).long()).logits
        return logits.flatten().float().cpu().numpy()

    def _joined(self, query: str, text: str) -> torch.Tensor:
        """The longer of the two is cut first."""
        first, second = self._ids(query), self._ids(text)
        del first[max(self._room // 2, self._room - len(second)) :]
        del second[self._room - len(first) :]
        return torch.tensor([_START, *first, _END, _END, *second, _END])

    def _ids(self, text: str) -> list[int]:
        return [it + 1 if it else _UNKNOWN for it in self._pieces.encode(text)]
