"""Starting Keras: quietly, on the wanted device, in the fastest precision that the processor has."""

import os
from importlib.util import find_spec
from pathlib import Path

from ocrprep.errors import SetupError
from ocrprep.runtime import check_device


def start_keras(device: str) -> None:
    """Call before importing any module that imports Keras."""
    check_device(device)
    backend = os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    if not all(map(find_spec, ("keras", backend, "tensorflow", "tf2onnx"))):
        raise SetupError("training needs the train extra: run pip install '.[train]' in ocrprep's folder")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    if device == "cuda" and not has_gpu():
        raise SetupError(f"--device cuda: {backend} finds no NVIDIA GPU (it needs its CUDA build)")


def has_gpu() -> bool:
    import keras

    backend = keras.backend.backend()
    if backend == "torch":
        return bool(__import__("torch").cuda.is_available())
    if backend == "jax":
        return bool(__import__("jax").default_backend() == "gpu")
    return bool(__import__("tensorflow").config.list_physical_devices("GPU"))


def fast_precision() -> str:
    """bfloat16 on processors that compute it natively, where it nearly doubles the speed."""
    processor = Path("/proc/cpuinfo")
    return "bfloat16" if processor.exists() and "avx512_bf16" in processor.read_text() and not has_gpu() else "float32"
