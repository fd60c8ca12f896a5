"""Writing a trained network as a model folder."""

import json
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
import tf2onnx

from ocrprep.modelfolder import DESCRIPTION, FORMAT_VERSION, GRAPH, WEIGHTS


def write_model(network: keras.Model, description: dict[str, Any], folder: Path) -> None:
    """Write the graph, the weights and the description into an existing folder."""
    # Half precision loses nothing measurable, and the files then compress to little over half.
    network.set_weights([w.astype("float16") if w.ndim == 4 else w for w in network.get_weights()])
    network.save_weights(folder / WEIGHTS)
    (folder / GRAPH).write_bytes(_graph(network).SerializeToString())
    text = json.dumps(description | {"format_version": FORMAT_VERSION}, ensure_ascii=False, indent=1)
    (folder / DESCRIPTION).write_text(text + "\n", encoding="utf-8")


def _graph(network: keras.Model) -> Any:
    """The ONNX graph, with the input `input` and the outputs `output` and, for a recogniser, `features`."""
    outputs = {"output": network.output} | {"features": x.output for x in network.layers if x.name == "features"}
    exported = keras.Model(network.input, outputs)
    signature = [tf.TensorSpec(network.input.shape, tf.float32, name="input")]
    graph, _ = tf2onnx.convert.from_function(tf.function(lambda x: exported(x, training=False)), signature, opset=17)
    for node in graph.graph.node:
        node.doc_string = ""
    return graph
