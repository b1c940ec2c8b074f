"""Model files in the cache. A model is there whole or not at all; a download resumes."""

import contextlib
import hashlib
import json
import logging
import os
import re
import shutil
from dataclasses import dataclass
from functools import partialmethod
from itertools import pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from graphmem.errors import ModelError
from graphmem.inference.catalogue import CatalogueEntry, entries

log = logging.getLogger(__name__)

_SMALL_FILES = (".json", ".jinja", ".txt", ".model")
_OTHER_RUNTIMES = ("onnx/", "openvino/", "runs/")


@dataclass(frozen=True)
class Download:
    """`total_bytes` is the catalogue's rough size, if it has one."""

    name: str
    bytes: int
    total_bytes: int | None


def turn_off_telemetry() -> None:
    """Hugging Face's libraries read this when they are first imported."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def cached(entry: CatalogueEntry, cache: Path) -> Path | None:
    """Where the model is, if it is ready to load."""
    if entry.path and (entry.role != "generate" or entry.path.is_file()):
        return entry.path
    folder = _folder(entry, cache)
    if not folder.exists():
        return None
    return min(folder.rglob("*.gguf"), default=None) if entry.role == "generate" else folder


def fetch(entry: CatalogueEntry, cache: Path) -> Path:
    if ready := cached(entry, cache):
        return ready
    folder = _folder(entry, cache)
    staging = folder.with_name(f"{folder.name}.part")
    try:
        staging.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not cached(entry, cache):
                _assemble(entry, staging)
                shutil.rmtree(folder, ignore_errors=True)
                staging.replace(folder)
    except ModelError:
        raise
    except Exception as error:  # The hub's client raises the errors of several libraries.
        raise ModelError(f"Could not get {entry.name}: {_cause(error)}") from error
    return fetch(entry, cache)


def fetch_first(choices: list[CatalogueEntry], cache: Path) -> tuple[CatalogueEntry, Path]:
    """The first of `choices` that can be had, saying why each one before it cannot."""
    for entry, following in pairwise(choices):
        try:
            return entry, fetch(entry, cache)
        except ModelError as error:
            log.warning("%s Taking %s instead.", error, following.name)
    return choices[-1], fetch(choices[-1], cache)


def best_cached(choices: list[CatalogueEntry], cache: Path) -> CatalogueEntry | None:
    return next((entry for entry in choices if cached(entry, cache)), None)


def under_way(cache: Path) -> list[Download]:
    """By any process. What a failed one left behind is not locked."""
    known = {_folder(entry, cache): entry for entry in entries().values()}
    found = []
    for staging in sorted((cache / "models").glob("*.part")):
        folder = staging.with_suffix("")
        if _is_locked(folder.with_name(f"{folder.name}.lock")):
            entry = known.get(folder) or CatalogueEntry(folder.name.rpartition("-")[0], "generate")
            size, total = _size(staging), entry.gigabytes and round(entry.gigabytes * 1e9)
            found.append(Download(entry.name, size, max(size, int(total)) if total else None))
    return found


def _is_locked(lock_file: Path) -> bool:
    try:
        with FileLock(lock_file, blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # It was whole, and has been renamed.
                size += Path(parent, name).stat().st_size
    return size


def _folder(entry: CatalogueEntry, cache: Path) -> Path:
    origin = f"{entry.path}|{entry.repo}|{entry.revision}|{entry.file}"
    label = re.sub(r"[^\w.-]+", "-", entry.name)[-60:]
    return cache / "models" / f"{label}-{hashlib.sha256(origin.encode()).hexdigest()[:8]}"


def _assemble(entry: CatalogueEntry, staging: Path) -> None:
    turn_off_telemetry()
    if entry.repo:
        _download(entry, entry.repo, staging)
    if entry.role == "generate" and not any(staging.rglob("*.gguf")):
        from graphmem.inference.convert import convert

        log.info("Converting %s to GGUF, which takes a minute or two.", entry.name)
        staging.mkdir(exist_ok=True)
        convert(entry.path or staging, staging / "model.gguf")
    if entry.role == "generate":
        for weights in staging.glob("*.safetensors"):
            weights.unlink()


def _download(entry: CatalogueEntry, repo: str, staging: Path) -> None:
    import huggingface_hub
    from tqdm import tqdm

    class Hidden(tqdm):  # type: ignore[misc]
        __init__ = partialmethod(tqdm.__init__, disable=True)

    names = huggingface_hub.list_repo_files(repo, revision=entry.revision)
    size = f", {entry.gigabytes} GB" if entry.gigabytes else ""
    log.info("Downloading %s (%s%s).", entry.name, repo, size)
    wanted = choose_files(entry, names)
    for name in wanted:
        # One bar for the large model, since the others are fetched beside it.
        is_shown = entry.role == "generate" and not name.endswith(_SMALL_FILES)
        path = huggingface_hub.hf_hub_download(
            repo,
            name,
            revision=entry.revision,
            local_dir=staging,
            tqdm_class=None if is_shown else Hidden,
        )
        if name == "config.json" and entry.role == "generate":
            from graphmem.inference.convert import check_convertible

            check_convertible(entry.name, json.loads(Path(path).read_bytes()))


def choose_files(entry: CatalogueEntry, names: list[str]) -> list[str]:
    """One GGUF (in all its parts) if there is one; else the small files, then the safetensors."""
    ggufs = sorted(name for name in names if name.endswith(".gguf") and "mmproj" not in name)
    if entry.role == "generate" and ggufs:
        marks = [entry.file.lower()] if entry.file else ["q4_k_m", "q4_0", "q8_0", ""]
        first = next((name for mark in marks for name in ggufs if mark in name.lower()), None)
        if first is None:
            raise ModelError(f"{entry.repo} has no file {entry.file}. It has: {', '.join(ggufs)}.")
        stem = re.sub(r"-\d{5}-of-\d{5}\.gguf$", "-", first)
        return [name for name in ggufs if name.startswith(stem)]
    usable = [name for name in names if not name.startswith(_OTHER_RUNTIMES)]
    weights = [name for name in usable if name.endswith(".safetensors")]
    if not weights:
        raise ModelError(f"{entry.repo} has neither GGUF nor safetensors weights.")
    return [name for name in usable if name.endswith(_SMALL_FILES)] + weights


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status:
        return f"Hugging Face answered HTTP {status}."
    return f"{str(error).strip().splitlines()[0].rstrip('.') if str(error) else repr(error)}."
