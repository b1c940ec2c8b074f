"""Fit the probes of the entailment model, and score them.

    python -m tests.bench.probe pairs|jests|kinds [--write]

The lines of `cases/pairs_*.tsv` are model-labelled `ends`, `clash` (of a fact that cannot change)
or `both` (hold), and have an earlier statement and a later. Those of `cases/jests_*.tsv` are `jest`
or `meant`, and have a sentence, as do those of `cases/kinds_*.tsv` after their kind.
Each file is scored by a probe that was fitted on the others.
"""

import argparse
import asyncio
import json
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from graphmem.derive import sifting
from graphmem.derive.jests import ODDS_WITH_LAUGHTER, ODDS_WITHOUT
from graphmem.derive.trimming import trimmed
from graphmem.inference import catalogue, downloads, probes
from graphmem.inference.encoders import TransformerVerifier
from graphmem.inference.hardware import detect
from graphmem.inference.interfaces import Urgency
from graphmem.inference.lane import Lane
from graphmem.revise.probing import LEAST_ODDS
from graphmem.settings import load_settings

MODEL = "deberta-v3-base-nli"
FITTED = Path(__file__).parents[2] / "models" / "probes" / f"{MODEL}.json"
# The kinds of one group hold in the same places. The rest hold everywhere, or are not kept.
GROUPS = dict.fromkeys(["preference", "instruction", "role"], "bound") | {"project_fact": "canon"}


def fit(states, labels):
    """The weights for unscaled states, and then the bias."""
    mean, spread = states.mean(0), states.std(0)
    fitted = LogisticRegression(C=0.01, max_iter=500).fit((states - mean) / spread, labels)
    weights = fitted.coef_[0] / spread
    return np.append(weights, fitted.intercept_[0] - weights @ mean)


def report(states, wanted, files, *thresholds):
    odds = np.zeros(len(wanted))
    for held_out in (files == file for file in set(files)):
        weights = fit(states[~held_out], wanted[~held_out])
        odds[held_out] = states[held_out] @ weights[:-1] + weights[-1]
    print(f"{len(wanted)} lines, area under the curve {roc_auc_score(wanted, odds):.3f}")
    for least in thresholds:
        found = odds >= least
        print(
            f"At {least}: {found[wanted].mean():.1%} found, {found[~wanted].mean():.1%} of others"
        )


def columns(kind):
    """Each line's file, its label and its texts."""
    files = sorted(Path(__file__).with_name("cases").glob(f"{kind}_*.tsv"))
    lines = ((it.name, line) for it in files for line in it.read_text("utf-8").splitlines())
    names, labels, *texts = zip(*((name, *line.split("\t")) for name, line in lines), strict=True)
    return np.array(names), np.array(labels), *texts


async def pairs(verifier):
    files, labels, earlier, later = columns("pairs")
    both = await probes.features(verifier, [*zip(later, earlier, strict=True)], Urgency.BACKGROUND)
    states, ends = both.flatten(1).double().numpy(), labels != "both"
    report(states, ends, files, LEAST_ODDS)
    return {"ends": fit(states, ends), "fixed": fit(states[ends], labels[ends] == "clash")}


async def jests(verifier):
    files, labels, sentences = columns("jests")
    states = (await probes.jest_features(verifier, sentences, Urgency.BACKGROUND)).double().numpy()
    report(states, labels == "jest", files, ODDS_WITH_LAUGHTER, ODDS_WITHOUT)
    return {"jest": fit(states, labels == "jest")}


def fit_kinds(states, labels):
    mean, spread = states.mean(0), states.std(0)
    fitted = LogisticRegression(C=0.02, max_iter=500).fit((states - mean) / spread, labels)
    weights = fitted.coef_ / spread
    return dict(
        zip(fitted.classes_, np.c_[weights, fitted.intercept_ - weights @ mean], strict=True)
    )


async def kinds(verifier):
    files, labels, written = columns("kinds")
    sentences = [trimmed(it, []) for it in written]
    states = (await probes.kind_features(verifier, sentences, Urgency.BACKGROUND)).double().numpy()
    report_kinds(states, labels, files, sentences)
    return {f"kind {name}": weights for name, weights in fit_kinds(states, labels).items()}


def report_kinds(states, labels, files, sentences):
    right = Counter()
    for file in set(files):
        fitted = fit_kinds(states[files != file], labels[files != file])
        for at in np.flatnonzero(files == file):
            logs = {name: states[at] @ it[:-1] + it[-1] for name, it in fitted.items()}
            ruled = sifting.by_rules(sentences[at])
            both = sifting.weighed(logs, ruled, sentences[at]).kind
            for judge, kind in (
                ("rules", ruled),
                ("probe", max(logs, key=logs.get)),
                ("both", both),
            ):
                right[judge, "kind"] += (kind or "none") == labels[at]
                right[judge, "group"] += GROUPS.get(kind) == GROUPS.get(labels[at])
    print(len(labels), "lines:", {it: f"{count / len(labels):.1%}" for it, count in right.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["pairs", "jests", "kinds"])
    parser.add_argument("--write", action="store_true", help="replace it in models/probes")
    options = parser.parse_args()
    settings, entry = load_settings(), catalogue.find(MODEL, "entail")
    path = downloads.fetch(entry, settings.cache)
    verifier = TransformerVerifier(entry, path, Lane(), detect(settings))
    fitted = asyncio.run({"pairs": pairs, "jests": jests, "kinds": kinds}[options.kind](verifier))
    if options.write:
        rounded = {name: [float(f"{it:.5g}") for it in fitted[name]] for name in fitted}
        FITTED.write_text(json.dumps(json.loads(FITTED.read_bytes()) | rounded) + "\n")


if __name__ == "__main__":
    main()
