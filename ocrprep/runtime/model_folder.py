"""A model on disk: a folder with its ONNX graph, its Keras weights and a versioned description."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ocrprep.errors import InputError

FORMAT_VERSION = 2
GRAPH, WEIGHTS, DESCRIPTION = "model.onnx", "model.weights.h5", "model.json"
RECIPE = "recipe.toml"
DEEP_GRAPH = "deep.onnx"  # a recogniser's later blocks, which a clear line skips


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: dict[str, Any]

    @property
    def graph(self) -> Path:
        return self.path / GRAPH

    def loaded_into(self, network: Any) -> Any:
        """A Keras network of this model's shape, now holding its weights."""
        try:
            network.load_weights(self.path / WEIGHTS)
        except (OSError, ValueError) as error:
            raise InputError(f"{self.path}: {WEIGHTS} is missing or damaged") from error
        return network


def shipped(name: str) -> Path:
    """An installed package holds the models; in a checkout they lie beside it."""
    package = Path(__file__).parents[1]
    return (package if (package / "models").is_dir() else package.parent) / "models" / name


def open_model(path: str | Path | None, kind: str, needs: str = GRAPH) -> ModelFolder:
    """The model of a kind in a folder, or the shipped one. No code from the folder is run."""
    folder = Path(path) if path else shipped(kind)
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        version, found = int(description["format_version"]), description["kind"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder}: not a model folder (no readable {DESCRIPTION})") from error
    if version > FORMAT_VERSION:
        raise InputError(f"{folder}: model format {version} needs a newer ocrprep")
    if found != kind:
        raise InputError(f"{folder}: holds a {found} model, where a {kind} model is needed")
    if not (folder / needs).is_file():
        raise InputError(f"{folder}: {needs} is missing")
    return ModelFolder(folder, description)


def is_model(folder: Path) -> bool:
    """Whether the folder holds a model of any kind."""
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        return {"kind", "format_version"} <= set(description) and any(
            (folder / x).is_file() for x in (GRAPH, "keys.npy")
        )
    except (OSError, ValueError, TypeError):
        return False
