"""The other methods and the curvatures, against known answers."""

import itertools
import sys

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch_geometric.data import Batch, Data

import goku
from goku.pyg import Rewire
from graphs import (
    adjacency,
    assert_close,
    assert_equal,
    assert_follows,
    barbell,
    both_ways,
    clique,
    karate,
    path,
    total_resistance,
)

POINTS = np.array([(0, 0), (4, 0), (5, 3), (1, 4), (2, 2), (7, 1)])
TRIANGULATION = both_ways([divmod(uv, 10) for uv in (1, 3, 4, 12, 14, 15, 23, 24, 25, 34)])
START = np.arange(34) - 16.5
FOSR_EDGES = [(6, 25), (5, 29), (10, 23), (4, 26), (16, 24)]
CPU_ONLY = ["sdrf", "borf", "delaunay"]


def additions(edge_index, steps):
    """The new edges, in the order of their steps."""
    arcs = sorted(zip(steps.tolist(), *edge_index.tolist(), strict=True))
    return [(u, v) for step, u, v in arcs if step > 0 and u < v]


def distances(edge_index):
    linked = adjacency(edge_index) + np.eye(edge_index.max() + 1)
    return sum(np.linalg.matrix_power(linked, hops) == 0 for hops in range(len(linked)))


def as_data(edge_index, **attributes):
    nodes = int(edge_index.max()) + 1
    return Data(edge_index=torch.from_numpy(edge_index), num_nodes=nodes, **attributes)


@pytest.mark.parametrize("kind", [np.asarray, torch.as_tensor])
@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("sdrf", {"steps": 3, "tau": np.inf}, [(0, 24), (3, 33), (7, 33)]),
        ("fosr", {"steps": 5, "power_steps": 5, "start": START}, FOSR_EDGES),
        ("fosr", {"steps": 1, "converged": True}, [(16, 29)]),
        ("gtr", {"steps": 5, "exact": True}, [(16, 26), (11, 25), (4, 14), (16, 24), (12, 15)]),
    ],
)
def test_edges_come_with_their_steps(method, options, expected, kind):
    given = np.hstack([karate(), [[3], [3]]])
    result = goku.rewire(kind(given), method=method, **options)
    assert type(result.steps) is type(result.types) is type(kind(given))
    assert result.steps.dtype == result.types.dtype == result.graph.dtype
    assert additions(result.graph, result.steps) == expected
    assert_follows(result.graph, result.origins, given)
    assert_equal(result.types, result.origins < 0)
    assert_equal(result.weights, 1)


def test_one_run_serves_every_budget():
    result = goku.rewire(karate(), method="gtr", steps=5)
    totals = [total_resistance(result.graph[:, result.steps <= k]) for k in range(6)]
    expected = [470.268185, 441.857193, 419.055504, 404.034087, 390.649424, 377.867312]
    assert_close(totals, expected, rtol=1e-8)


def test_removals():
    result = goku.rewire(karate(), method="borf", steps=1, additions=0, removals=3)
    gone = np.argwhere(np.triu(adjacency(karate()) - adjacency(result.graph)))
    assert gone.tolist() == [[3, 7], [5, 6], [32, 33]]
    result = goku.rewire(barbell(5), method="sdrf", steps=1, remove_above=0.5)
    assert (result.added, result.removed) == (1, 1)


def test_laser_types_are_distances():
    result = goku.rewire(karate(), method="laser", radius=4, density=1)
    assert np.bincount(result.types).tolist() == [2 * 78, 2 * 265, 2 * 137, 2 * 73]
    assert_equal(result.types, distances(karate())[tuple(result.graph)] - 1)
    result = goku.rewire(karate(), method="laser", density=0.25, random_ties=False)
    picked = {(0, 16), (0, 25), (11, 16), (12, 16), (16, 17)}
    assert picked <= {*additions(result.graph, result.steps)}


def test_methods_that_replace_the_edges():
    assert goku.rewire(karate(), method="expander").edges_after == 54
    assert_equal(goku.rewire(karate(), method="complete").graph, clique(34))
    for points in (POINTS, np.asfortranarray(POINTS, np.float32), torch.tensor(POINTS)):
        # The sixth point has no edge in the input.
        with pytest.warns(goku.GokuWarning, match="from 2 to 1"):
            result = goku.rewire(path(5), method="delaunay", coordinates=points)
        assert_equal(result.graph, TRIANGULATION)
    with pytest.warns(goku.GokuWarning, match="PCA"):
        assert_equal(goku.rewire(path(6), method="delaunay", features=POINTS).graph, TRIANGULATION)


def test_the_resistance_guide():
    guided = goku.rewire(karate(), guide="resistance")
    assert total_resistance(guided.graph, guided.weights) < 470.268185
    assert additions(guided.graph, guided.steps) != additions(
        (plain := goku.rewire(karate(), guide="fiedler")).graph, plain.steps
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"guide": "random"}, goku.InputError, "choose fiedler or resistance"),
        ({"guide": 1}, TypeError, "guide must be a string"),
        ({"method": "gtr", "alpha": 2}, TypeError, "no option 'alpha'; it has steps, exact"),
        ({"method": "gtr", "start": [1]}, TypeError, "no option 'start'"),
        ({"method": "expander", "steps": 2}, TypeError, "it has whole, verify$"),
        ({"method": "gtr", "weights": [2] * 4}, goku.InputError, "unweighted"),
        ({"method": "complete", "max_edges": 2}, goku.InputError, "3 edges"),
        ({"method": "laser", "density": np.nan}, goku.InputError, "density"),
        ({"method": "fosr", "start": [1, 2]}, goku.InputError, "2 in start"),
        (
            {"method": "fosr", "start": [1, 2], "node_offsets": [0, 3]},
            goku.InputError,
            "2 in start",
        ),
        ({"method": "fosr", "start": [1, 2, np.nan]}, goku.InputError, "start"),
        ({"method": "fosr", "start": 1}, goku.InputError, r"shape \(nodes,\)"),
        ({"method": "delaunay"}, goku.InputError, "coordinates or node features"),
        ({"method": "delaunay", "coordinates": np.eye(3)}, goku.InputError, r"\(nodes, 2\)"),
        ({"method": "delaunay", "coordinates": "pos"}, goku.InputError, "array"),
        ({"method": "delaunay", "coordinates": "umap"}, goku.InputError, "needs features"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        goku.rewire(path(3), **options)


@pytest.mark.parametrize("method", CPU_ONLY)
def test_a_gpu_is_refused_to_a_method_that_has_no_use_for_it(method):
    with pytest.raises(goku.DeviceError, match=f"{method} runs only on the CPU"):
        goku.rewire(path(3), method=method, device="cuda")
    with pytest.raises(goku.DeviceError, match=f"{method} runs only on the CPU"):
        Rewire(method, device="cuda")


def test_umap_names_its_extra_when_it_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "umap.umap_", None)
    with pytest.raises(ModuleNotFoundError, match=r"goku-graph\[umap\]"):
        goku.rewire(path(6), method="delaunay", features=POINTS, coordinates="umap")
    with pytest.raises(ModuleNotFoundError, match=r"goku-graph\[umap\]"):
        Rewire("delaunay", coordinates="umap")


def test_the_transform_takes_arrays_by_name():
    first = as_data(path(3), pos=torch.tensor([[0.0, 0], [1, 0], [0, 1]]))
    batch = Batch.from_data_list([first, as_data(path(6), pos=torch.tensor(POINTS).float())])
    out = Rewire("delaunay", coordinates="pos")(batch)
    assert_equal(out[0].edge_index, clique(3))
    assert_equal(out[1].edge_index, TRIANGULATION)

    graphs = [as_data(path(9), v=torch.arange(9.0)), as_data(karate(), v=torch.tensor(START))]
    transform = Rewire("fosr", steps=5, start="v")
    assert "steps=5, power_steps=5, converged=False, start='v'" in repr(transform)
    out = transform(Batch.from_data_list(graphs))[1]
    assert additions(out.edge_index, out.edge_step) == FOSR_EDGES
    with pytest.raises(goku.InputError, match="no attribute 'v' to take start from"):
        transform(first)
    with pytest.raises(TypeError, match="name of a node attribute"):
        Rewire("fosr", start=START)


def test_the_transform_keeps_lasers_types_apart():
    hops = distances(path(5))[tuple(clique(5))]
    typed = as_data(path(5), edge_type=torch.full((8,), 2, dtype=torch.int8))
    laser = {"method": "laser", "radius": 4, "density": 1}
    assert_equal(Rewire(**laser)(as_data(path(5))).edge_type, hops - 1)
    for data, old in ((as_data(path(5)), 0), (typed, 2)):
        out = Rewire(**laser, added_type=7)(data)
        assert_equal(out.edge_type, np.where(hops == 1, old, hops + 5))
    with pytest.warns(goku.GokuWarning, match="added_type"):
        assert_equal(Rewire(**laser)(typed).edge_type, hops + 1)
    with pytest.raises(goku.InputError, match="do not fit"):
        Rewire(**laser, added_type=126)(typed)


@pytest.mark.parametrize("method", ["sdrf", "fosr", "borf", "gtr", "laser", "expander", "complete"])
def test_a_graph_is_the_same_alone_and_in_a_batch(method):
    graphs, transform = [as_data(barbell(9)), as_data(karate())], Rewire(method, seed=3)
    together = transform(Batch.from_data_list(graphs))
    for i, key in itertools.product(range(2), ("edge_index", "edge_type", "edge_step")):
        assert_equal(together[i][key], transform(graphs[i])[key])


@pytest.mark.parametrize(
    ("kind", "known", "total"),
    [
        ("forman", [1 / 8, 0, -67 / 48], -17.242230),
        ("forman-code", [19 / 256, 49 / 256, -559 / 384], -15.591933),
        ("ollivier", [23 / 144, 0, -41 / 48], 0.524265),
    ],
)
def test_curvature(kind, known, total):
    listed = torch.tensor(np.hstack([[[0, 11, 31, 5], [1, 0, 0, 5]], karate()]))
    values = goku.curvature(listed, kind=kind).values
    assert isinstance(values, torch.Tensor)
    assert_close(values[:4], [*known, 0], atol=1e-15)
    assert_close(values[4:].sum() / 2, total, atol=1e-6)
    matrix = goku.curvature(csr_array(adjacency(karate())), kind=kind).values
    assert matrix.nnz == 156
    assert_close(matrix.toarray()[0, [1, 11, 31]], known, atol=1e-15)


def test_curvature_refuses_what_it_cannot_do():
    with pytest.raises(goku.InputError, match="choose forman, forman-code or ollivier"):
        goku.curvature(path(3), kind="ricci")
    with pytest.raises(goku.InputError, match="unweighted"):
        goku.curvature(path(3), [2] * 4)
    with pytest.raises(goku.DeviceError, match="runs only on the CPU"):
        goku.curvature(path(3), kind="ollivier", device="cuda")


def test_features_lead_alike_when_dense_or_sparse():
    random = np.random.default_rng(0)
    labels = np.arange(34) % 2
    x = (random.random((34, 40)) < 0.4) & (np.arange(40) % 2 == labels[:, None])
    result = goku.rewire(karate(), features=x, method="goku-features")
    assert result.edges_after == 78 and result.search_recall == 1
    assert np.mean(labels[result.graph[0]] == labels[result.graph[1]]) > 0.95
    assert_close(result.spectral_error, goku.compare(karate(), result).spectral_error)
    sparse = goku.rewire(karate(), features=csr_array(x), method="goku-features", pull=1)
    assert_equal(sparse.graph, result.graph)
    assert_equal(
        Rewire("goku-features")(as_data(karate(), x=torch.tensor(x))).edge_index, result.graph
    )
    with pytest.raises(goku.InputError, match="needs node features"):
        Rewire("goku-features")(as_data(karate()))
