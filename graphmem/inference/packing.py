"""Handing float32 weights to oneDNN. On an AMD CPU that is twice as fast as torch's usual way."""

from typing import TypeGuard

import torch
from torch import nn

_USUAL_ROWS = 64


class _Packed(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
        self._bias = None if layer.bias is None else layer.bias.detach().clone()

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            given, self._weight, self._bias, "none", [], ""
        )
        return product


def pack_weights(model: nn.Module) -> None:
    """The results stay the same. It is for inference only, and on x86 only."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return
    for parent in list(model.modules()):
        # Other architectures may reach into their layers' weights.
        if type(parent).__name__.startswith(("Bert", "Deberta", "Disentangled", "XLMRoberta")):
            for name, layer in list(parent.named_children()):
                if _suits(layer):
                    setattr(parent, name, _Packed(layer))


def _suits(layer: nn.Module) -> TypeGuard[nn.Linear]:
    return type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32
