"""Writing a trained network as a model folder."""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import keras
import onnx
import tensorflow as tf
import tf2onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from ocrprep.arrays import Array
from ocrprep.errors import SetupError
from ocrprep.modelfolder import DESCRIPTION, FORMAT_VERSION, GRAPH, WEIGHTS
from ocrprep.training.networks import AlongLine, BatchNorm


def write_model(network: keras.Model, description: dict[str, Any], folder: Path, samples: Iterable[Array]) -> None:
    """Write the graph, the weights and the description. `samples` are batches of typical inputs."""
    # Half precision loses nothing measurable, and the file then compresses to little over half.
    network.set_weights([w.astype("float16") if w.ndim == 4 else w for w in network.get_weights()])
    network.save_weights(folder / WEIGHTS)
    if keras.backend.backend() == "tensorflow":
        onnx.save(float_graph(network), folder / GRAPH)
    else:
        _convert_on_tensorflow(network, folder / GRAPH)
    # A recogniser's ranges are those of a typical few lines: covering its rare peaks costs more than clipping them.
    typical = description["kind"] == "recogniser"
    parts = (batch[row : row + 4] for batch in samples for row in range(0, min(len(batch), 12), 4))
    _quantize(folder / GRAPH, parts if typical else samples, typical)
    text = json.dumps(description | {"format_version": FORMAT_VERSION}, ensure_ascii=False, indent=1)
    (folder / DESCRIPTION).write_text(text + "\n", encoding="utf-8")


def float_graph(network: keras.Model) -> onnx.ModelProto:
    """The graph, with the input `input` and the outputs `output` and, for a recogniser, `features`."""
    outputs = {"output": network.output} | {x.name: x.output for x in network.layers if x.name == "features"}
    exported = keras.Model(network.input, outputs)
    signature = [tf.TensorSpec(network.input.shape, tf.float32, name="input")]
    graph, _ = tf2onnx.convert.from_function(tf.function(lambda x: exported(x, training=False)), signature, opset=17)
    return graph


def _convert_on_tensorflow(network: keras.Model, graph: Path) -> None:
    """Keras keeps to one back end in a process, so this module runs again in another."""
    saved = graph.with_suffix(".keras")
    network.save(saved)
    environment = os.environ | {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": "-1"}
    done = subprocess.run(
        [sys.executable, "-m", __name__, saved, graph], env=environment, capture_output=True, text=True
    )
    saved.unlink()
    if done.returncode:
        raise SetupError(f"TensorFlow could not export the network: {done.stderr.strip().rpartition(chr(10))[2]}")


class _Samples(CalibrationDataReader):
    def __init__(self, samples: Iterable[Array]) -> None:
        self._feeds = ({"input": batch} for batch in samples)

    def get_next(self) -> Any:
        return next(self._feeds, None)


def _quantize(graph: Path, samples: Iterable[Array], mean_ranges: bool) -> None:
    """Turn all up to the last layer into 8-bit integers, which run about twice as fast."""
    nodes = list(onnx.load(graph).graph.node)
    layers = [place for place, node in enumerate(nodes) if node.op_type in ("Conv", "ConvTranspose")]
    if not layers:
        return
    logging.disable(logging.WARNING)  # it advises a step that this graph does not need
    quantize_static(
        graph,
        graph,
        _Samples(samples),
        nodes_to_exclude=_from_on(nodes, layers[-1]),
        per_channel=True,
        reduce_range=True,  # full-range weights overflow on processors without VNNI
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        extra_options={"CalibMovingAverage": mean_ranges},
    )
    logging.disable(logging.NOTSET)


def _from_on(nodes: list[onnx.NodeProto], first: int) -> list[str]:
    """The names of a node and of all that depend on it."""
    names, tensors = [nodes[first].name], set(nodes[first].output)
    for node in nodes[first:]:
        if tensors.intersection(node.input):
            names.append(node.name)
            tensors.update(node.output)
    return names


if __name__ == "__main__":
    own_layers = {layer.__name__: layer for layer in (AlongLine, BatchNorm)}
    onnx.save(float_graph(keras.saving.load_model(sys.argv[1], own_layers)), sys.argv[2])
