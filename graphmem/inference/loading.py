"""From settings to loaded models. Slow: it may download, and it imports torch."""

import logging
import warnings
from pathlib import Path

from graphmem.errors import ModelError
from graphmem.inference import catalogue, downloads
from graphmem.inference.catalogue import Entry, Role
from graphmem.inference.endpoint import EndpointGenerator
from graphmem.inference.hardware import Hardware, detect
from graphmem.inference.interfaces import Generator, Models, Reranker
from graphmem.inference.lane import Lane
from graphmem.settings import Settings

log = logging.getLogger(__name__)


def choices_for(role: Role, chosen: str | None, hardware: Hardware) -> list[Entry]:
    """A model that the user chose has no fallback."""
    if chosen:
        return [catalogue.find(chosen, role)]
    return catalogue.defaults(role, hardware.catalogue_class)


def load_models(settings: Settings, lane: Lane) -> Models:
    hardware = detect(settings)
    _set_up_torch(hardware)
    from graphmem.inference.encoders import TransformerEmbedder, TransformerVerifier
    from graphmem.inference.probes import probe_of

    embedding = _obtain("embed", settings.embed_model, settings, hardware)
    entailment = _obtain("entail", settings.entail_model, settings, hardware)
    try:
        embedder = TransformerEmbedder(*embedding, lane, hardware)
        verifier = TransformerVerifier(*entailment, lane, hardware)
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load the embedding or entailment model: {error}") from error
    deriving, answering = settings.generator_for("derive"), settings.generator_for("chat")
    generators = {
        source: _generator(*source, settings, hardware, lane) for source in {deriving, answering}
    }
    reranker = _reranker(settings, hardware, lane) if settings.rerank else None
    quick = bool(answering[1]) or hardware.llama_uses_gpu
    judge = verifier if verifier.can_judge else None
    deriver, answerer = generators[deriving], generators[answering]
    prober = probe_of(verifier)
    readers = judge, judge, prober, prober
    return Models(deriver, answerer, embedder, verifier, reranker, quick, *readers)


def _reranker(settings: Settings, hardware: Hardware, lane: Lane) -> Reranker | None:
    """Everything works without one, so only the lack of one that the user chose is an error."""
    from graphmem.inference.encoders import TransformerReranker

    try:
        found = _obtain("rerank", settings.rerank_model, settings, hardware)
        return TransformerReranker(*found, lane, hardware)
    except (ModelError, OSError, ValueError) as error:
        if settings.rerank_model:
            raise ModelError(f"Could not load the reranking model: {error}") from error
        log.warning("Searches will not be reranked. %s", error)
        return None


def _generator(
    model: str | None, url: str | None, settings: Settings, hardware: Hardware, lane: Lane
) -> Generator:
    if url:
        return EndpointGenerator(url, model, settings.llm_api_key)
    from graphmem.inference.llama import LlamaGenerator

    if advice := hardware.unused_gpu_advice():
        log.warning(advice)
    entry, path = _obtain("generate", model, settings, hardware)
    return LlamaGenerator(entry.name, path, lane, hardware, settings.cache)


def _obtain(
    role: Role, chosen: str | None, settings: Settings, hardware: Hardware
) -> tuple[Entry, Path]:
    """What is cached wins, so that a start needs no network."""
    choices = choices_for(role, chosen, hardware)
    cached = downloads.best_cached(choices, settings.cache)
    if cached and cached != choices[0]:
        log.info(
            "Using %s: the default, %s, is not downloaded (`graphmem models pull` tries it).",
            cached.name,
            choices[0].name,
        )
    return downloads.fetch_first([cached] if cached else choices, settings.cache)


def _set_up_torch(hardware: Hardware) -> None:
    import torch
    import transformers

    torch.set_num_threads(hardware.cores)
    transformers.logging.set_verbosity_error()
    # transformers' own switch would also hide the progress of downloads.
    transformers.logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    warnings.filterwarnings("ignore", module="torch.jit")
