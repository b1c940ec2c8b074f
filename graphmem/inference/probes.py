"""Whether a statement ends an earlier one, is a jest, or of what kind, by the entailment model.

Its own verdict calls a second pet a contradiction. Its next to last layer knows better, and linear
probes, which `tests/bench/probe.py` fits, read that.
"""

import json
from collections.abc import Sequence
from importlib.resources import files

import torch

from graphmem.inference.encoders import TransformerVerifier
from graphmem.inference.interfaces import Succession, Urgency


async def features(
    verifier: TransformerVerifier, pairs: Sequence[tuple[str, str]], urgency: Urgency
) -> torch.Tensor:
    """For each pair, its states in the given order and in the other."""
    states = await verifier.states([*pairs, *((b, a) for a, b in pairs)], urgency)
    return torch.stack(states.chunk(2), 1)


async def jest_features(
    verifier: TransformerVerifier, sentences: Sequence[str], urgency: Urgency
) -> torch.Tensor:
    return await verifier.states([(it, "This is literally true.") for it in sentences], urgency)


async def kind_features(
    verifier: TransformerVerifier, sentences: Sequence[str], urgency: Urgency
) -> torch.Tensor:
    return await verifier.states([(it, "This is a standing rule.") for it in sentences], urgency)


class LinearProbe:
    def __init__(self, verifier: TransformerVerifier, fitted: dict[str, list[float]]) -> None:
        self._verifier = verifier
        # The last of each is its bias.
        self._weights = torch.tensor([fitted["ends"], fitted["fixed"]]).T
        self._of_jests = torch.tensor(fitted["jest"])
        kinds = {name: its for name, its in fitted.items() if name.startswith("kind ")}
        self._kinds = [name.removeprefix("kind ") for name in kinds]
        self._of_kinds = torch.tensor([*kinds.values()]).T

    async def successions(
        self, pairs: Sequence[tuple[str, str]], urgency: Urgency
    ) -> list[tuple[Succession, Succession]]:
        both = await features(self._verifier, pairs, urgency)
        return list(zip(self._read(both), self._read(both.flip(1)), strict=True))

    async def jests(self, sentences: Sequence[str], urgency: Urgency) -> list[float]:
        states = await jest_features(self._verifier, sentences, urgency)
        return list((states @ self._of_jests[:-1] + self._of_jests[-1]).tolist())

    async def kinds(self, sentences: Sequence[str], urgency: Urgency) -> list[dict[str, float]]:
        states = await kind_features(self._verifier, sentences, urgency)
        logs = (states @ self._of_kinds[:-1] + self._of_kinds[-1]).log_softmax(1)
        return [dict(zip(self._kinds, its, strict=True)) for its in logs.tolist()]

    def _read(self, states: torch.Tensor) -> list[Succession]:
        odds = states.flatten(1) @ self._weights[:-1] + self._weights[-1]
        return [Succession(ends, fixed > 0) for ends, fixed in odds.tolist()]


def probe_of(verifier: TransformerVerifier) -> LinearProbe | None:
    """A probe holds only for the model that it was fitted to."""
    fitted = files("graphmem.models").joinpath("probes").iterdir()
    file = next((it for it in fitted if it.name == f"{verifier.name}.json"), None)
    return LinearProbe(verifier, json.loads(file.read_bytes())) if file else None
