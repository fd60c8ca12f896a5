import itertools

import numpy as np
import pytest

from ocrprep.training.ctc import loss_and_gradient


def softmax(scores):
    return (np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)).astype(np.float32)


def loss_over_all_paths(label, probabilities):
    frames, classes = probabilities.shape
    paths = itertools.product(range(classes), repeat=frames)
    spelling = (path for path in paths if [code for code, _ in itertools.groupby(path) if code] == label)
    return -np.log(sum(probabilities[range(frames), path].astype(float).prod() for path in spelling))


@pytest.mark.parametrize("label", [[1], [1, 1], [2, 1, 2], [1, 1, 2], []])
def test_loss_and_gradient_match_a_sum_over_all_paths(label):
    scores = np.random.default_rng(0).normal(size=(5, 3))
    padded = np.array([label + [0] * (4 - len(label))], np.int32)
    loss, gradient = loss_and_gradient(padded, softmax(scores)[None])
    assert loss[0] == pytest.approx(loss_over_all_paths(label, softmax(scores)), rel=1e-4)
    for place in np.ndindex(scores.shape):
        step = np.zeros_like(scores)
        step[place] = 0.01
        rise = loss_over_all_paths(label, softmax(scores + step)) - loss_over_all_paths(label, softmax(scores - step))
        assert gradient[0][place] == pytest.approx(rise / 0.02, abs=1e-3)


def test_a_label_too_long_for_its_line_teaches_nothing():
    loss, gradient = loss_and_gradient(np.array([[1, 1, 1]], np.int32), softmax(np.zeros((1, 3, 2))))
    assert loss[0] == 0
    assert not gradient.any()
