"""Handing float32 weights to oneDNN. On an AMD CPU that is twice as fast as torch's usual way."""

from typing import TypeGuard

import torch
from torch import nn

_USUAL_ROWS = 64
# Inputs get 7 bits, because a CPU without VNNI overflows on sums of 8-bit products.
_WEIGHT_STEPS, _INPUT_STEPS, _INPUT_ZERO = 127, 63, 64
# Other architectures may reach into their layers' weights.
_FAMILIES = ("Bert", "Deberta", "Disentangled", "ModernBert", "XLMRoberta")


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


class _Quantised(nn.Module):
    """Each token has a scale of its own, so a score does not depend on the rest of its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach()
        scales = _scales(weight, _WEIGHT_STEPS)
        packed = torch.ops.onednn.qlinear_prepack((weight / scales).round().to(torch.int8), None)
        self._weight = packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach().clone()

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        scales = _scales(given, _INPUT_STEPS)
        steps = (given / scales).add_(_INPUT_ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _INPUT_ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scales, out=product)


def _scales(rows: torch.Tensor, steps: int) -> torch.Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_min_(1e-9).div_(steps)


def pack_weights(model: nn.Module) -> None:
    """The results stay the same. It is for inference only, and on x86 only."""
    if not _is_x86():
        return
    for parent in list(model.modules()):
        if type(parent).__name__.startswith(_FAMILIES):
            for name, layer in list(parent.named_children()):
                if _suits(layer):
                    setattr(parent, name, _Packed(layer))
    if any(isinstance(it, _Packed) for it in model.modules()):
        # While any weight points into the model's file, the packed ones stay mapped too.
        for tensor in (*model.parameters(), *model.buffers()):
            tensor.data = tensor.data.clone()


def quantise_weights(model: nn.Module) -> None:
    """As `pack_weights`, but in two thirds of the time, and the results shift a little."""
    for path, layer in list(model.named_modules()) if _is_x86() else []:
        if ".layer." in path and _suits(layer):
            model.set_submodule(path, _Quantised(layer))
    pack_weights(model)


def _is_x86() -> bool:
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _suits(layer: nn.Module) -> TypeGuard[nn.Linear]:
    return type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32
