"""What this machine can run, found without importing torch."""

import contextlib
import os
import platform
import subprocess
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import psutil

from graphmem.settings import Settings

_GIGABYTE = 2**30
_GPU_SLOTS = 8


@dataclass(frozen=True)
class Hardware:
    cores: int
    memory_gb: float
    has_bfloat16: bool = False
    gpu: Literal["cuda", "metal"] | None = None
    gpu_memory_gb: float = 0
    llama_can_offload: bool = False
    chosen_slots: int | None = None

    @property
    def llama_uses_gpu(self) -> bool:
        return self.gpu is not None and self.llama_can_offload

    @property
    def slots(self) -> int:
        """How many tasks a local model works on at once."""
        return self.chosen_slots or (_GPU_SLOTS if self.llama_uses_gpu else 1)

    @property
    def catalogue_class(self) -> str:
        if self.llama_uses_gpu:
            return "large-gpu" if self.gpu_memory_gb >= 11 else "gpu"
        if self.memory_gb < 7:
            return "small-cpu"
        return "large-cpu" if self.cores >= 8 and self.memory_gb >= 15 else "cpu"

    def unused_gpu_advice(self) -> str | None:
        if self.gpu is None or self.llama_can_offload:
            return None
        needs = " (it needs the CUDA toolkit)" if self.gpu == "cuda" else ""
        return (
            f"This machine has a {self.gpu.upper()} GPU, but llama.cpp was built without it, so "
            f"text is generated on the CPU. Rebuild it in graphmem's environment{needs}:\n"
            f'  CMAKE_ARGS="-DGGML_{self.gpu.upper()}=on" uv pip install --no-cache --no-deps '
            f"--reinstall llama-cpp-python=={version('llama-cpp-python')}"
        )


@dataclass(frozen=True)
class GpuLoad:
    busy_percent: float
    memory_used_gb: float


def detect(settings: Settings) -> Hardware:
    import llama_cpp

    memory_gb = psutil.virtual_memory().total / _GIGABYTE
    cpu = Hardware(
        cores=settings.threads or _cores(),
        memory_gb=memory_gb,
        chosen_slots=settings.local_slots,
        has_bfloat16=bool({"avx512_bf16", "amx_bf16"} & set(_text_of("/proc/cpuinfo").split())),
    )
    if not settings.gpu:
        return cpu
    if platform.system() == "Darwin" and platform.machine() == "arm64":
        found = replace(cpu, gpu="metal", gpu_memory_gb=memory_gb * 2 / 3)
    elif cuda_memory_gb := _cuda_memory_gb():
        found = replace(cpu, gpu="cuda", gpu_memory_gb=cuda_memory_gb)
    else:
        return cpu
    return replace(found, llama_can_offload=llama_cpp.llama_supports_gpu_offload())


def _cores() -> int:
    """More threads than a container's quota, or than the real cores of a big CPU, only slow it."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [usable or 1, max(psutil.cpu_count(logical=False) or 1, 4), 16]
    with contextlib.suppress(ValueError):
        quota, period = _text_of("/sys/fs/cgroup/cpu.max").split()
        limits.append(max(int(quota) // int(period), 1))
    return min(limits)


def cuda_load() -> GpuLoad | None:
    """Of the busiest card, by any process."""
    cards = _ask_nvidia("utilization.gpu", "memory.used")
    return next((GpuLoad(busy, used / 1024) for busy, used in sorted(cards, reverse=True)), None)


def _cuda_memory_gb() -> float:
    return max((megabytes / 1024 for [megabytes] in _ask_nvidia("memory.total")), default=0)


def _ask_nvidia(*figures: str) -> list[list[float]]:
    """A row for each card, or none if they cannot be had."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return []
    command = ["nvidia-smi", f"--query-gpu={','.join(figures)}", "--format=csv,noheader,nounits"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
        return [[*map(float, row.split(","))] for row in listing.stdout.strip().splitlines()]
    except (OSError, ValueError, subprocess.SubprocessError):
        return []


def _text_of(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""
