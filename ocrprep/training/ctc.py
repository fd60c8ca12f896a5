"""The CTC loss, for labels counted from 1 and padded with 0."""

from typing import Any

import keras
import numba
import numpy as np
from keras import ops

from ocrprep.arrays import Array

_EARLY_WEIGHT = 0.35  # of the intermediate scores' loss


def ctc_loss(labels: Any, scores: Any) -> Any:
    """Loss per four frames, about one character, so that batches of short and long lines weigh alike."""
    labels, scores = ops.cast(labels, "int32"), ops.cast(scores, "float32")
    rows, frames = scores.shape[1], ops.shape(scores)[2]
    labels, scores = ops.repeat(labels, rows, axis=0), ops.reshape(scores, (-1, frames, scores.shape[3]))
    lines = ops.shape(scores)[0]
    if keras.backend.backend() == "tensorflow":
        loss = _tensorflow_loss(labels, scores)
    else:
        loss = ops.ctc_loss(labels, scores, ops.count_nonzero(labels, axis=1), ops.full((lines,), frames, "int32"))
    weighted = ops.reshape(loss, (-1, rows)) * np.array([1, _EARLY_WEIGHT][:rows], np.float32)
    return 4 * ops.sum(weighted, axis=1) / ops.cast(frames, "float32")


def _tensorflow_loss(labels: Any, scores: Any) -> Any:
    """TensorFlow's own kernel works in logarithms and takes a sixth of a training step on a CPU."""
    import tensorflow as tf

    @tf.custom_gradient
    def loss_of(scores: Any) -> Any:
        loss, slope = tf.numpy_function(loss_and_gradient, [labels, tf.nn.softmax(scores)], [tf.float32] * 2)
        return tf.reshape(loss, [-1]), lambda upstream: tf.reshape(slope, tf.shape(scores)) * upstream[:, None, None]

    return loss_of(scores)


@numba.njit(cache=True, nogil=True)
def loss_and_gradient(labels: Array, probabilities: Array) -> tuple[Array, Array]:
    """Each line's loss and its gradient by the scores: the forward-backward algorithm, rescaled at each frame."""
    lines, frames, _ = probabilities.shape
    losses, gradient = np.zeros(lines, np.float32), probabilities.copy()
    for line in range(lines):
        states = 2 * np.count_nonzero(labels[line]) + 1
        classes = np.zeros(states, np.int64)  # blanks between the characters
        classes[1::2] = labels[line, : states // 2]
        may_skip = np.zeros(states + 2)  # whether a state is reached from two states back
        may_skip[2:states] = classes[2:] != classes[:-2]
        emitted = probabilities[line][:, classes].astype(np.float64) + 1e-10
        forward = np.zeros((frames + 1, states + 2))  # shifted by one frame and two states
        forward[0, 2] = 1.0
        for frame in range(frames):
            before, now = forward[frame], forward[frame + 1]
            for s in range(max(0, states - 2 * (frames - frame)), states):
                now[s + 2] = (before[s + 2] + before[s + 1] + may_skip[s] * before[s]) * emitted[frame, s]
            total = now.sum() + 1e-300
            now /= total
            losses[line] -= np.log(total)
        backward = np.zeros(states + 2)
        backward[max(0, states - 2) : states] = 1.0
        for frame in range(frames - 1, -1, -1):
            now = forward[frame + 1, 2:]
            total = (now * backward[:states]).sum()
            if not total > 0:  # the label does not fit the line: learn nothing from it
                gradient[line], losses[line] = 0, 0
                break
            for s in range(states):
                share = backward[s] / total if now[s] > 1e-280 else 0.0
                gradient[line, frame, classes[s]] -= now[s] * share
                backward[s] = share * emitted[frame, s]
            for s in range(states):
                backward[s] += backward[s + 1] + may_skip[s + 2] * backward[s + 2]
    return losses, gradient


@numba.njit(cache=True, nogil=True)
def forced_frames(labels: Array, probabilities: Array) -> tuple[Array, float]:
    """By Viterbi's algorithm, each label's middle frame on the likeliest path that spells them, and its cost."""
    frames, states = len(probabilities), 2 * len(labels) + 1
    classes = np.zeros(states, np.int64)
    classes[1::2] = labels
    costs, steps = np.full((frames + 1, states), np.inf), np.zeros((frames, states), np.int64)
    costs[0, 0] = 0
    for frame in range(frames):
        for s in range(states):
            back = min(s, 2 if s > 1 and classes[s] != classes[s - 2] else 1)
            steps[frame, s] = np.argmin(costs[frame, s - back : s + 1][::-1])
            costs[frame + 1, s] = costs[frame, s - steps[frame, s]] - np.log(probabilities[frame, classes[s]] + 1e-9)
    state = states - 1 - np.argmin(costs[-1, -2:][::-1])
    cost, sums, counts = costs[-1, state], np.zeros(states), np.zeros(states)
    for frame in range(frames - 1, -1, -1):
        sums[state] += frame
        counts[state] += 1
        state -= steps[frame, state]
    return sums[1::2] / np.maximum(counts[1::2], 1), cost
