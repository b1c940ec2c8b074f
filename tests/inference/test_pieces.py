import csv
from itertools import pairwise
from pathlib import Path

import pytest
from sentence_transformers import CrossEncoder
from torch.nn import Identity

from graphmem.inference import catalogue, downloads
from graphmem.inference.pieces import PIECES_FILE, PairScorer
from graphmem.settings import Settings

pytestmark = pytest.mark.real_models

LANGUAGES = Path(__file__).parents[1] / "bench/cases/languages.tsv"


def test_the_scores_are_those_with_the_models_own_tokenizer():
    folder = downloads.fetch(catalogue.find("mmarco-minilm", "rerank"), Settings().cache)
    with LANGUAGES.open(encoding="utf-8") as file:
        texts = [it for row in csv.reader(file, "excel-tab") for it in row]
    texts += [
        "",
        "Two  spaces,\na line\tand 🦔 \U0001fae8.",
        "word " * 90 + "end",
        "x y " * 200 + "z",
        "hi",
    ]
    pairs = [*pairwise(texts), *pairwise(texts[:-6:-1])]
    encoder = CrossEncoder(str(folder), device="cpu", max_length=64, activation_fn=Identity())
    scores = PairScorer(encoder.model, folder / PIECES_FILE, 64)(pairs)
    assert scores == pytest.approx(encoder.predict(pairs), abs=1e-3)
