"""Devices, and the sessions in which networks run on them."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ocrprep.errors import InputError, SetupError, UsageError
from ocrprep.runtime.threads import thread_count

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

DEVICES = ("auto", "cpu", "cuda")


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
