"""Threads and devices: how many cores this process may use, and where its networks run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ocrprep.errors import InputError, SetupError, UsageError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

DEVICES = ("auto", "cpu", "cuda")
_limit: int | None = None
_call_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    allowed = _limit or core_count()
    return min(allowed, _call_limit.get() or allowed)


@contextmanager
def threads_at_most(count: int | None) -> Iterator[None]:
    """Cap the threads of the calls inside, and of the tasks that they hand to helpers, and of nothing else."""
    token = _call_limit.set(count or _call_limit.get())
    try:
        yield
    finally:
        _call_limit.reset(token)


def limit_threads(count: int) -> None:
    """Cap this process's threads. Call it before the first page."""
    import cv2

    global _limit
    _limit = count
    cv2.setNumThreads(count)


def check_device(device: str) -> None:
    if device not in DEVICES:
        raise UsageError(f"unknown device {device!r}: choose {', '.join(DEVICES)}")


def providers(device: str) -> list[str]:
    """ONNX Runtime's execution providers for a device."""
    import onnxruntime

    check_device(device)
    has_cuda = "CUDAExecutionProvider" in onnxruntime.get_available_providers()
    if device == "cuda" and not has_cuda:
        raise SetupError("--device cuda needs an NVIDIA GPU and the onnxruntime-gpu package in place of onnxruntime")
    return ["CUDAExecutionProvider"] * (has_cuda and device != "cpu") + ["CPUExecutionProvider"]


def open_session(graph: Path, device: str, threads: int | None = None) -> "InferenceSession":
    """A network ready to run, loaded once for each process unless its file changes."""
    return _session(graph, graph.stat().st_mtime_ns, device, threads or thread_count())


@lru_cache(maxsize=8)
def _session(graph: Path, _changed: int, device: str, threads: int) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # no two inputs have the same shape
    wanted = providers(device)
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=wanted)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(f"{graph}: not a usable ONNX graph") from error
    if device == "cuda" and "CUDAExecutionProvider" not in session.get_providers():
        raise SetupError("--device cuda: ONNX Runtime found no usable NVIDIA GPU")
    return session
