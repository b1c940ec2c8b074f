"""DeBERTa projects one table of positions anew in every layer of every pass: half its time."""

import torch
from torch import nn


class _Remembering(nn.Module):
    """A projection that keeps its result for the last input that was shaped like the table."""

    def __init__(self, projection: nn.Module, positions: int) -> None:
        super().__init__()
        self._projection = projection
        self._shape = (1, positions)
        self._known: tuple[torch.Tensor, torch.Tensor] | None = None

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        if given.shape[:2] != self._shape:
            projected: torch.Tensor = self._projection(given)
            return projected
        # A text with as many tokens has the same shape.
        if self._known is None or not torch.equal(self._known[0], given):
            self._known = given, self._projection(given)
        return self._known[1]


def remember_positions(model: nn.Module) -> None:
    """The scores stay the same. Any other kind of model is left as it is."""
    for layer in list(model.modules()):
        if getattr(layer, "share_att_key", False) and hasattr(layer, "pos_ebd_size"):
            positions = 2 * vars(layer)["pos_ebd_size"]
            for name in ("query_proj", "key_proj"):
                setattr(layer, name, _Remembering(getattr(layer, name), positions))
