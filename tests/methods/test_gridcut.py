import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import maximum_flow
from toolbox_pages import random_gray

from ocrprep.methods.binarizers.gridcut import cheapest_ink


def laplacian(gray):
    padded = np.pad(gray.astype(int), 1, "edge")
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:] - 4 * padded[1:-1, 1:-1]


def least_energy(gain, across, down):
    nodes, source, sink = np.arange(gain.size).reshape(gain.shape), gain.size, gain.size + 1
    edges = [(source, nodes, gain.clip(0)), (nodes, sink, (-gain).clip(0))]
    for first, second, cost in ((nodes[:, :-1], nodes[:, 1:], across), (nodes[:-1], nodes[1:], down)):
        edges += [(first, second, cost), (second, first, cost)]
    tails, heads, room = np.hstack([np.reshape(np.broadcast_arrays(*edge), (3, -1)) for edge in edges])
    graph = coo_array((room.astype(np.int32), (tails, heads)), shape=(sink + 1, sink + 1)).tocsr()
    return maximum_flow(graph, source, sink).flow_value - gain.clip(0).sum()


@pytest.mark.parametrize("seed", range(60))
def test_the_cut_has_the_least_energy(seed):
    random = np.random.default_rng(seed)
    height, width = random.integers(1, 45, 2)
    gain = random.integers(-40, 41, (height, width)) * (random.random((height, width)) < random.uniform(0.05, 1))
    costs = random.integers(0, random.choice([5, 30, 200]), (2, height, width)).astype(np.int16)
    across, down = costs[0, :, 1:], costs[1, 1:]
    relief = random_gray((height, width), seed) // 4 if seed % 2 else None
    ink = cheapest_ink(gain, across, down, relief) == 0
    total = gain if relief is None else gain + laplacian(relief)
    energy = across[ink[:, 1:] != ink[:, :-1]].sum() + down[ink[1:] != ink[:-1]].sum() - total[ink].sum()
    assert energy == least_energy(total, across, down)


def test_without_any_preference_all_is_paper():
    cost = np.ones((4, 4), np.int16)
    assert cheapest_ink(np.zeros((4, 4), int), cost[:, 1:], cost[1:]).all()
