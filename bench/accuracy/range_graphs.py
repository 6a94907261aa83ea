"""Synthetic graphs whose answers lie far from where they are asked for."""

from itertools import combinations, pairwise

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from torch_geometric.data import Data
from torch_geometric.utils import to_undirected

Edges = list[tuple[int, int]]
DISTANCE = 30
CLASSES = 5
KEYS = 9


def _shuffled(
    random: np.random.Generator, edges: Edges, x: np.ndarray, asked: np.ndarray, y: np.ndarray
) -> Data:
    """The graph with its nodes in a random order, so that no two get the same rewiring."""
    order = random.permutation(len(x))
    arcs = to_undirected(torch.tensor(np.argsort(order)[np.array(edges).T]))
    own = order[asked[order]]
    return Data(
        torch.tensor(x[order]).float(),
        arcs,
        y=torch.tensor(y[own]),
        asked=torch.tensor(asked[order]),
    )


def transfer(shape: str, random: np.random.Generator) -> Data:
    """Node 0 has a class, which the node 30 hops away must name (Di Giovanni et al. 2023)."""
    count, target = 2 * DISTANCE, DISTANCE
    if shape == "clique":
        count -= 1
        edges = [
            *combinations([0, 1, *range(target + 1, count)], 2),
            *pairwise(range(1, target + 1)),
        ]
    else:
        edges = [*pairwise(range(count)), (count - 1, 0)]
    if shape == "crossed ring":
        edges += [(u + k, count - u - 1 + k) for u in range(1, target - 1) for k in (0, 1)]
    label = random.integers(CLASSES)
    x = np.ones((count, CLASSES))
    x[0], x[target] = np.eye(CLASSES)[label], 0
    return _shuffled(random, edges, x, np.arange(count) == target, np.full(count, label))


def neighbours_match(random: np.random.Generator) -> Data:
    """In a chain of three cliques, the last node must name the first clique's with its key."""
    edges = [pair for first in (0, 10, 20) for pair in combinations(range(first, first + 10), 2)]
    keys, label = random.permutation(KEYS), random.integers(KEYS)
    x = np.zeros((30, 2 * KEYS))
    x[:KEYS] = np.hstack([np.eye(KEYS)[keys], np.eye(KEYS)])
    x[-1, keys[label]] = 1
    return _shuffled(
        random, [*edges, (9, 10), (19, 20)], x, np.arange(30) == 29, np.full(30, label)
    )


def _grid(rows: int, count: int) -> Edges:
    along = [(u, u + rows) for u in range(count - rows)]
    return along + [(u, u + 1) for u in range(count - 1) if (u + 1) % rows]


def _hang(random: np.random.Generator, nodes: range, on: range) -> Edges:
    return [(u, int(random.choice(on))) for u in nodes]


def shortest_paths(random: np.random.Generator) -> Data:
    """Each node must tell its distance from a marked one, in a line, ladder, grid or tree."""
    count = int(random.integers(30, 61))
    half, third = count // 2, count // 3
    edges = [
        _grid(1, count),
        _grid(2, count),
        _grid(5, count),
        [(u, int(random.integers(u))) for u in range(1, count)],
        _grid(1, half) + _hang(random, range(half, count), range(half)),
        _grid(1, third)
        + _hang(random, range(third, 2 * third), range(third))
        + _hang(random, range(2 * third, count), range(third, 2 * third)),
    ][random.integers(6)]
    marked = np.arange(count) == random.integers(count)
    matrix = coo_array((np.ones(len(edges)), np.array(edges, np.int32).T), shape=(count, count))
    y = shortest_path(matrix.tocsr(), directed=False, indices=marked.argmax()).astype(np.float32)
    return _shuffled(random, edges, np.stack([marked, ~marked], 1), np.full(count, True), y)
