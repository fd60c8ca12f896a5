"""OCR, page cleaning and binarization for stained, faded, old and badly photographed pages."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ocrprep.errors import InputError, OcrprepError, SetupError, UsageError
from ocrprep.runtime.plugins import METHOD_MODULES
from ocrprep.version import __version__

if TYPE_CHECKING:
    from ocrprep.document import Block, Box, Cell, Document, Line, Page, Word
    from ocrprep.engines.features import line_features
    from ocrprep.evaluation.comparison import evaluate
    from ocrprep.evaluation.scoring import score
    from ocrprep.formats import load, save
    from ocrprep.pipeline.binarization import binarize
    from ocrprep.pipeline.preparation import prep
    from ocrprep.pipeline.reader import Reader, read
    from ocrprep.training.run import train

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports each use to its maker
METHOD_MODULES["binarizer"].append("ocrprep.pipeline.auto")

__all__ = [
    "Block",
    "Box",
    "Cell",
    "Document",
    "InputError",
    "Line",
    "OcrprepError",
    "Page",
    "Reader",
    "SetupError",
    "UsageError",
    "Word",
    "__version__",
    "binarize",
    "evaluate",
    "line_features",
    "load",
    "prep",
    "read",
    "save",
    "score",
    "train",
]

# Imported on first use, so that `ocrprep --help` loads no numerical library.
_HOMES = {
    **dict.fromkeys(("Block", "Box", "Cell", "Document", "Line", "Page", "Word"), "document"),
    "Reader": "pipeline.reader",
    "binarize": "pipeline.binarization",
    "evaluate": "evaluation.comparison",
    "line_features": "engines.features",
    "load": "formats",
    "prep": "pipeline.preparation",
    "read": "pipeline.reader",
    "save": "formats",
    "score": "evaluation.scoring",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ocrprep' has no attribute {name!r}")
    return getattr(import_module(f"ocrprep.{_HOMES[name]}"), name)
