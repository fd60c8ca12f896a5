"""Starting a recogniser from another that may have fewer blocks and other classes."""

from collections.abc import Sequence

import keras
import numpy as np

from ocrprep.errors import InputError

_HEADS = ("characters", "early_characters")


def inherit(network: keras.Model, alphabet: str, base: keras.Model, base_classes: Sequence[str]) -> None:
    """Copy the base's weights. `base_classes` spells each of its classes in the new alphabet."""
    own, given = ([x for x in model.layers if x.weights and x.name not in _HEADS] for model in (network, base))
    if [[w.shape for w in x.weights] for x in given] != [[w.shape for w in x.weights] for x in own[: len(given)]]:
        raise InputError("the network does not begin with the layers of the model that it starts from")
    for layer, source in zip(own, given, strict=False):
        layer.set_weights(source.get_weights())
    for layer, after in zip(own[len(given) :], [*own[len(given) + 1 :], None], strict=False):
        if isinstance(layer, keras.layers.BatchNormalization) and not _feeds_zeros(after):
            layer.gamma.assign(0.1 * layer.gamma)  # a new block starts by changing little
    base_heads = {layer.name: layer for layer in base.layers if layer.name in _HEADS}
    for head in (layer for layer in network.layers if layer.name in _HEADS):
        weights = base_heads.get(head.name, base_heads[_HEADS[0]]).get_weights()
        head.set_weights([_by_class(values, alphabet, base_classes) for values in weights])


def _feeds_zeros(layer: keras.Layer | None) -> bool:
    return layer is not None and not layer.get_weights()[0].any()


def _by_class(values: np.ndarray, alphabet: str, base_classes: Sequence[str]) -> np.ndarray:
    """A new class starts as the mean of those that hold it, or else of all, and so is never the likeliest."""

    def sources(shape: str) -> list[int]:
        same = [code for code, text in enumerate(base_classes, 1) if text == shape]
        return same[:1] or [code for code, text in enumerate(base_classes, 1) if shape in text]

    everything = list(range(len(base_classes) + 1))
    return np.stack([values[..., codes or everything].mean(axis=-1) for codes in [[0], *map(sources, alphabet)]], -1)
