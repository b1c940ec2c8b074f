"""From settings to loaded models. Slow: it may download, and it imports torch."""

import logging
import os
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from graphmem.errors import ModelError
from graphmem.inference import catalogue, downloads, footprint
from graphmem.inference.batching import LocalGenerator, LocalModel
from graphmem.inference.catalogue import CatalogueEntry, Role
from graphmem.inference.hardware import Hardware, detect
from graphmem.inference.interfaces import Embedder, Generator, Models, Reranker
from graphmem.inference.isolation import IsolatedLlama
from graphmem.inference.lane import Lane
from graphmem.inference.remote_encoders import EndpointEmbedder, GeneratorVerifier
from graphmem.inference.routers import LocalLoader, local_context, routers
from graphmem.settings import Settings

log = logging.getLogger(__name__)


def choices_for(role: Role, chosen: str | None, hardware: Hardware) -> list[CatalogueEntry]:
    """A model that the user chose has no fallback."""
    if chosen:
        return [catalogue.find(chosen, role)]
    return catalogue.defaults(role, hardware.catalogue_class)


def load_models(settings: Settings, lane: Lane) -> Models:
    downloads.turn_off_telemetry()
    footprint.bound_libraries()
    hardware = detect(settings)
    wanted = local_encoders(settings)
    # A misspelt name fails before the large model loads.
    choices = {role: choices_for(role, name, hardware) for role, name in wanted.items()}
    if wanted:
        _set_up_torch(hardware)
        import_module("graphmem.inference.encoders")  # Before threads import parts of the same.
    # The small models download while the large one is fetched, converted and loaded.
    pool, fetch = ThreadPoolExecutor(), downloads.fetch_first
    files = {role: pool.submit(fetch, its, settings.cache) for role, its in choices.items()}
    pool.shutdown(wait=False)
    routes = routers(settings, local_loader(settings, hardware, lane), hardware.llama_uses_gpu)
    deriver, answerer = routes["derive"], routes["chat"]
    embedder = _embedder(
        settings.embed_model, lambda: files["embed"].result(), settings, hardware, lane
    )
    reranker = _reranker(files["rerank"], settings, hardware, lane) if settings.rerank else None
    if "entail" not in files:
        return Models(
            deriver, answerer, embedder, GeneratorVerifier(deriver), reranker, None, routes
        )
    from graphmem.inference.encoders import TransformerVerifier

    try:
        verifier = TransformerVerifier(*files["entail"].result(), lane, hardware)
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load the entailment model: {error}") from error
    scorer = verifier if verifier.scores_contradiction else None
    return Models(deriver, answerer, embedder, verifier, reranker, scorer, routes)


def load_embedder(model: str, settings: Settings, lane: Lane) -> Embedder:
    """Another, beside the models that are loaded."""
    hardware = detect(settings)
    return _embedder(
        model, lambda: _obtain("embed", model, settings, hardware), settings, hardware, lane
    )


def local_encoders(settings: Settings) -> dict[Role, str | None]:
    """The small models that run here, each with the name that the user gave."""
    is_local: dict[Role, bool] = {"embed": not settings.embed_url, "entail": settings.entail}
    is_local["rerank"] = settings.rerank
    return {role: getattr(settings, f"{role}_model") for role in is_local if is_local[role]}


def _embedder(
    model: str | None,
    obtain: Callable[[], tuple[CatalogueEntry, Path]],
    settings: Settings,
    hardware: Hardware,
    lane: Lane,
) -> Embedder:
    if settings.embed_url:
        return EndpointEmbedder(settings.embed_url, model, settings.embed_api_key)
    from graphmem.inference.encoders import TransformerEmbedder

    found = obtain()
    try:
        return TransformerEmbedder(*found, lane, hardware)
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load {found[0].name}: {error}") from error


def _reranker(
    found: Future[tuple[CatalogueEntry, Path]], settings: Settings, hardware: Hardware, lane: Lane
) -> Reranker | None:
    """Everything works without one, so only the lack of one that the user chose is an error."""
    from graphmem.inference.encoders import TransformerReranker

    try:
        return TransformerReranker(*found.result(), lane, hardware)
    except (ModelError, OSError, ValueError) as error:
        if settings.rerank_model:
            raise ModelError(f"Could not load the reranking model: {error}") from error
        log.warning("Searches will not be reranked. %s", error)
        return None


def local_loader(settings: Settings, hardware: Hardware, lane: Lane) -> LocalLoader:
    """It loads each file once, by however many names it is asked for."""
    loaded: dict[Path, Generator] = {}
    context = local_context(settings, hardware.llama_uses_gpu)

    def load(chosen: str | None) -> Generator:
        if not loaded and (advice := hardware.unused_gpu_advice()):
            log.warning(advice)
        entry, path = _obtain("generate", chosen, settings, hardware)
        if (file := path.resolve()) not in loaded:
            model = _model_class()(entry.name, path, hardware, settings.cache, context)
            loaded[file] = LocalGenerator(entry.name, model, lane, hardware.slots)
        return loaded[file]

    return load


def _model_class() -> Callable[[str, Path, Hardware, Path, int], LocalModel]:
    """Windows cannot hand a pipe to another process in the way that isolation does."""
    if os.name == "posix":
        return IsolatedLlama
    from graphmem.inference.llama import Llama

    return Llama


def _obtain(
    role: Role, chosen: str | None, settings: Settings, hardware: Hardware
) -> tuple[CatalogueEntry, Path]:
    """A cached generating model wins, since a better one takes gigabytes. The others are small."""
    choices = choices_for(role, chosen, hardware)
    cached = downloads.best_cached(choices, settings.cache) if role == "generate" else None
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
