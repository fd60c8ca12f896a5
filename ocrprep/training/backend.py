"""Starting Keras: quietly, on the wanted device, in the fastest precision that the processor has."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from ocrprep.errors import SetupError
from ocrprep.runtime.sessions import check_device


def start_keras(device: str) -> None:
    """Call before importing any module that imports Keras."""
    check_device(device)
    backend = os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    if not all(map(find_spec, ("keras", backend, "tensorflow", "tf2onnx"))):
        raise SetupError("training needs the train extra: run pip install '.[train]' in ocrprep's folder")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384")  # batches come in many shapes
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    _import_quietly("tensorflow", "keras", "tf2onnx")
    if device == "cuda" and not has_gpu():
        raise SetupError(f"--device cuda: {backend} finds no NVIDIA GPU (it needs its CUDA build)")


def _import_quietly(*modules: str) -> None:
    """TensorFlow's C++ libraries write notices to standard error as they load, whatever the log level."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            for module in modules:
                import_module(module)
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def has_gpu() -> bool:
    import keras

    backend = keras.backend.backend()
    if backend == "torch":
        return bool(import_module("torch").cuda.is_available())
    if backend == "jax":
        return bool(import_module("jax").default_backend() == "gpu")
    return bool(import_module("tensorflow").config.list_physical_devices("GPU"))


def fast_precision() -> str:
    """bfloat16 on processors that compute it natively, where it nearly doubles the speed."""
    processor = Path("/proc/cpuinfo")
    return "bfloat16" if processor.exists() and "avx512_bf16" in processor.read_text() and not has_gpu() else "float32"
