"""goku.rewire, of graphs and of batches."""

import numpy as np
import pytest
import scipy.sparse
import torch

import goku
from graphs import (
    adjacency,
    assert_close,
    assert_equal,
    assert_follows,
    barbell,
    clique,
    grid,
    path,
    total_resistance,
)


@pytest.mark.parametrize("kind", [np.asarray, torch.from_numpy])
def test_keeps_its_promises_in_the_kind_that_went_in(kind):
    given = kind(barbell(8))
    result = goku.rewire(given, seed=1)
    assert {type(result.graph), type(result.weights), type(result.origins)} == {type(given)}
    assert result.graph.dtype == given.dtype and result.graph.shape == given.shape
    assert_follows(result.graph, result.origins, given)
    assert result.added == result.removed == int((result.origins < 0).sum()) // 2 > 0
    assert (result.nodes, result.edges_before, result.edges_after) == (16, 57, 57)
    assert_close(result.weights.sum(), 114)
    assert_close(result.total_resistance_before, total_resistance(given))
    assert_close(result.total_resistance_after, total_resistance(result.graph, result.weights))
    assert result.total_resistance_after < result.total_resistance_before


@pytest.mark.parametrize("name", ["csr_array", "csc_matrix", "coo_array", "lil_matrix"])
def test_a_matrix_comes_back_in_its_class(name):
    given = getattr(scipy.sparse, name)(adjacency(barbell(8)).astype(bool))
    result, listed = goku.rewire(given), goku.rewire(barbell(8))
    assert type(result.graph) is type(given)
    assert_equal(result.graph.toarray(), adjacency(listed.graph, listed.weights))
    assert_equal(result.weights, result.graph.tocsr().data)
    assert_equal(result.origins, listed.origins)


def test_order_direction_and_repeats_of_the_listing_do_not_matter():
    both = barbell(8)
    twice = np.random.default_rng(0).permutation(np.tile(both, 2), axis=1)
    expected = goku.rewire(both)
    for given in (both[:, both[0] > both[1]], twice):
        result = goku.rewire(given)
        assert_equal(result.graph, expected.graph)
        assert_equal(result.weights, expected.weights)
        assert_follows(result.graph, result.origins, given)


def test_self_loops_and_isolated_nodes_stay():
    given = np.hstack([[[3, 17], [3, 17]], barbell(8)])
    result = goku.rewire(given, np.r_[7, 9, np.ones(114)], nodes=20)
    loops = result.graph[0] == result.graph[1]
    assert_follows(result.graph, result.origins, given)
    assert_equal(result.weights[loops], [7, 9])
    assert_equal(result.graph[:, ~loops], goku.rewire(barbell(8), nodes=20).graph)
    assert (result.nodes, result.components, result.edges_after) == (20, 5, 57)


def test_an_entry_of_weight_0_is_no_origin():
    with pytest.warns(goku.GokuWarning):
        result = goku.rewire([[0, 0, 1], [1, 1, 0]], [0, 2, 0])
    assert_equal(result.origins, [1, 1])
    assert_equal(result.weights, [2, 2])


def test_options_reach_the_method():
    given = grid(8)
    assert goku.rewire(given, beta=0.75).edges_after == 84
    assert goku.rewire(given, method="goku-sparsify").edges_after == 89
    assert goku.rewire(given, method="goku-densify", alpha=np.int64(7)).edges_after == 119
    assert goku.rewire(given, verify=False).total_resistance_after is None
    first = goku.rewire(given, seed=2**64 - 1, threads=1)
    assert_equal(goku.rewire(given, seed=2**64 - 1, threads=2).weights, first.weights)
    assert not np.array_equal(goku.rewire(given, seed=1).graph, first.graph)


def test_features_count_in_every_form():
    given = grid(8)
    features = np.random.default_rng(0).integers(0, 2, (64, 5))
    expected = goku.rewire(given, features=features.astype(float), beta=0.8)
    assert not np.array_equal(expected.weights, goku.rewire(given, beta=0.8).weights)
    tensor = torch.tensor(features, dtype=torch.float32)
    for form in (
        features.astype(bool),
        np.asfortranarray(features, dtype=np.float16),
        scipy.sparse.coo_array(features),
        tensor.bfloat16(),
        tensor.half(),
        tensor.to_sparse(),
        tensor.clone().requires_grad_(),
    ):
        result = goku.rewire(given, features=form, beta=0.8)
        assert_equal(result.graph, expected.graph)
        assert_close(result.weights, expected.weights, rtol=1e-5)


def test_a_warning_points_at_the_caller():
    with pytest.warns(goku.GokuWarning) as caught:
        result = goku.rewire(clique(5))
    assert [warning.filename for warning in caught] == [__file__]
    assert result.unchanged
    assert_equal(result.graph, clique(5))


@pytest.mark.filterwarnings("ignore::goku.GokuWarning")
@pytest.mark.parametrize("kind", [np.asarray, torch.as_tensor])
def test_graphs_without_edges(kind):
    for nodes in (None, 1, 5):
        result = goku.rewire(kind([[], []]), nodes=nodes)
        assert (result.graph.shape, result.nodes) == ((2, 0), nodes or 0)
    assert goku.rewire(kind([[], []]), node_offsets=[0]).edge_offsets.tolist() == [0]
    assert goku.rewire(kind([[], []]), node_offsets=[0, 0, 3]).edge_offsets.tolist() == [0, 0, 0]
    assert goku.rewire(scipy.sparse.csr_array((4, 4))).graph.shape == (4, 4)


@pytest.mark.filterwarnings("ignore::goku.GokuWarning")
def test_a_graph_in_a_batch_is_rewired_as_if_alone():
    members = [barbell(6), clique(4), grid(25), path(2), barbell(9)]
    node_offsets = np.cumsum([0] + [member.max() + 1 for member in members])
    joined = np.hstack(
        [member + first for member, first in zip(members, node_offsets, strict=False)]
    )
    joined = joined[:, np.random.default_rng(0).permutation(joined.shape[1])]
    result = goku.rewire(joined, node_offsets=node_offsets, seed=3)
    assert_follows(result.graph, result.origins, joined)
    assert (result.graphs_improved, result.graphs_unchanged) == (3, 2)
    for i, member in enumerate(members):
        own = slice(*result.edge_offsets[i : i + 2])
        alone = goku.rewire(member, node_offsets=[0, member.max() + 1], seed=3)
        assert_equal(result.graph[:, own] - node_offsets[i], alone.graph)
        assert_equal(result.weights[own], alone.weights)
    assert_close(result.total_resistance_before[0], total_resistance(members[0]), rtol=1e-6)
    unverified = goku.rewire(joined, node_offsets=node_offsets, verify=False)
    assert unverified.total_resistance_after is None and unverified.graphs_improved is None


@pytest.mark.parametrize(
    "node_offsets", [[0, 3, 6], [1, 6], [0, 7, 6], [0, 4], [], [[0, 6]], [0.0, 6.0]]
)
def test_a_batch_whose_offsets_do_not_fit_is_refused(node_offsets):
    with pytest.raises(goku.InputError):
        goku.rewire(path(6), node_offsets=node_offsets)
