"""Word embeddings are most of a small model, and a text needs few, so they stay in its file."""

import json
import weakref
from pathlib import Path

import numpy as np
import torch
from torch import nn

_TABLES = ("word_embeddings", "tok_embeddings")
_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}
_LENGTH_BYTES = 8


class _TableOnDisk(nn.Module):
    def __init__(self, file: Path, offset: int, stored: torch.dtype, like: torch.Tensor) -> None:
        super().__init__()
        # It stays open, since the file may be replaced or deleted while the model runs.
        self._file, self._offset = file.open("rb"), offset
        weakref.finalize(self, self._file.close)
        self._shape = len(like), like.shape[1] * stored.itemsize
        self._stored, self._wanted = stored, like.dtype

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        # A mapping that was kept would in time hold the whole table.
        table = np.memmap(self._file, np.uint8, "r", self._offset, self._shape)
        rows = torch.from_numpy(table[ids.numpy()])
        return rows.view(self._stored).to(self._wanted)


def leave_tables_on_disk(model: nn.Module, folder: Path) -> None:
    """The results stay the same. It is for inference on a CPU, from one safetensors file."""
    if not (file := folder / "model.safetensors").exists():
        return
    with file.open("rb") as opened:
        length = int.from_bytes(opened.read(_LENGTH_BYTES), "little")
        tensors = json.loads(opened.read(length))
    for path, layer in list(model.named_modules()):
        name = path.rpartition(".")[2]
        if name not in _TABLES or type(layer) is not nn.Embedding or not layer.weight.is_cpu:
            continue
        match [it for key, it in tensors.items() if key.endswith(f"{name}.weight")]:
            case [{"dtype": dtype, "data_offsets": [start, _]}] if dtype in _DTYPES:
                offset = _LENGTH_BYTES + length + start
                model.set_submodule(path, _TableOnDisk(file, offset, _DTYPES[dtype], layer.weight))
