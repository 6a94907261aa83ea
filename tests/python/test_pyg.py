"""The transform keeps PyTorch Geometric's conventions."""

import copy
import pickle
import warnings

import numpy as np
import pytest
import torch
from torch_geometric.data import Batch, Data, HeteroData, InMemoryDataset
from torch_geometric.transforms import AddSelfLoops, BaseTransform, Compose

import goku
from goku.pyg import Rewire
from graphs import (
    assert_close,
    assert_equal,
    assert_follows,
    barbell,
    both_ways,
    clique,
    grid,
    path,
    total_resistance,
)

pytestmark = pytest.mark.filterwarnings("ignore::goku.GokuWarning")


def make(edge_index, nodes=None, **attributes):
    nodes = nodes or int(edge_index.max()) + 1
    edges = edge_index.shape[1]
    return Data(
        x=torch.rand(nodes, 3, generator=torch.Generator().manual_seed(nodes)),
        edge_index=torch.from_numpy(edge_index),
        edge_attr=torch.arange(1.0, 2 * edges + 1).reshape(edges, 2),
        bond=torch.arange(1.0, edges + 1),
        edge_names=[f"edge {i}" for i in range(edges)],
        edge_lengths=np.arange(1.0, edges + 1),
        y=torch.tensor([nodes]),
        **attributes,
    )


def assorted():
    """They include one with as many arcs as nodes, and one with as many as graph labels."""
    looped = np.hstack([barbell(5), [[2], [2]]])
    listings = [barbell(6), path(2), grid(5), np.array([[1], [0]]), clique(4), looped]
    return [*map(make, listings), make(path(1), nodes=3), make(barbell(4), nodes=11)]


def assert_same(actual, expected):
    assert sorted(actual.keys()) == sorted(expected.keys())
    for key, value in expected.to_dict().items():
        if isinstance(value, list):
            assert actual[key] == value, key
        else:
            assert_equal(actual[key], value)
            assert type(actual[key]) is type(value)


def in_memory(graphs):
    dataset = InMemoryDataset()
    dataset.data, dataset.slices = InMemoryDataset.collate(graphs)
    return dataset


def test_output_keeps_the_conventions_and_the_input_is_untouched():
    data = make(barbell(8)[:, ::-1].copy(), nodes=18)
    saved = copy.deepcopy(data)
    out = Rewire(seed=1)(data)
    assert_same(data, saved)
    assert out.validate() and out.num_nodes == 18 and out.num_edges == data.num_edges
    assert out.edge_index.dtype == out.edge_type.dtype == out.edge_origin.dtype == torch.int64
    assert out.edge_weight.dtype == torch.float32
    assert_follows(out.edge_index, out.edge_origin, data.edge_index)
    assert total_resistance(out.edge_index, out.edge_weight) < total_resistance(data.edge_index)
    assert_close(out.edge_weight.sum(), 114, rtol=1e-6)

    new = out.edge_origin < 0
    assert new.any()
    assert_equal(out.edge_type, new.long())
    assert_equal(out.edge_attr[new], 0)
    assert_equal(out.edge_attr[~new], data.edge_attr[out.edge_origin[~new]])
    assert_equal(out.bond, out.edge_origin + 1)
    assert_equal(out.edge_lengths, out.edge_origin + 1)
    assert out.edge_names == [f"edge {i}" if i >= 0 else None for i in out.edge_origin]


def test_weights_features_and_options_are_used():
    data = make(both_ways(list(zip(*grid(8), strict=True))))
    data.edge_weight = torch.full((224,), 3.0)
    assert_close(Rewire()(data).edge_weight.sum(), 6 * 112, rtol=1e-6)
    assert "edge_weight" not in Rewire(output_weights=False)(data)
    assert Rewire(beta=0.75)(data).num_edges == 2 * 84
    assert Rewire("goku-densify", alpha=7)(data).num_edges == 2 * 119
    assert Rewire("goku-sparsify")(data).num_edges == 2 * 89
    featured, plain = Rewire(beta=0.8)(data), Rewire(beta=0.8, features=None)(data)
    assert not torch.equal(featured.edge_weight, plain.edge_weight)
    data.pos = data.x
    del data.x
    assert_equal(Rewire(beta=0.8, features="pos")(data).edge_weight, featured.edge_weight)
    assert_equal(Rewire(beta=0.8)(data).edge_weight, plain.edge_weight)


def test_existing_edge_types_are_kept():
    graphs = [make(barbell(8), edge_type=torch.arange(114) % types) for types in (3, 5)]
    with pytest.warns(goku.GokuWarning, match="added_type"):
        free = Rewire()(Batch.from_data_list(graphs))
    fixed = Rewire(added_type=9)(Batch.from_data_list(graphs))
    for i, types in enumerate((3, 5)):
        origins = free[i].edge_origin
        assert (origins < 0).any()
        assert_equal(free[i].edge_type, torch.where(origins < 0, types, origins % types))
        assert_equal(fixed[i].edge_type, torch.where(origins < 0, 9, origins % types))


@pytest.mark.parametrize("options", [{}, {"beta": 0.8, "output_weights": False}])
def test_a_graph_is_the_same_alone_in_a_batch_and_in_a_data_set(options):
    graphs, transform = assorted(), Rewire(seed=4, **options)
    for graph in graphs:
        graph.edge_weight = torch.full((graph.num_edges,), 2.0)
        del graph.bond  # Without "edge" in its name, it is ambiguous in the smallest graphs.
    alone = [transform(graph) for graph in graphs]
    batch, dataset = Batch.from_data_list(graphs), in_memory(graphs)
    for together in (transform(batch).to_data_list(), transform.rewire_dataset(dataset)):
        for actual, expected in zip(together, alone, strict=True):
            assert_same(actual, expected)
    for i, graph in enumerate(graphs):
        assert_same(batch[i], graph)
        assert_same(dataset[i], graph)
    for chosen in ([5, 0, 2], [2], []):
        for actual, i in zip(transform.rewire_dataset(dataset[chosen]), chosen, strict=True):
            assert_same(actual, alone[i])


def test_a_rewired_batch_equals_a_batch_of_rewired_graphs():
    graphs, transform = [make(barbell(6)), make(grid(5))], Rewire(beta=0.8)
    expected = Batch.from_data_list(list(map(transform, graphs)), follow_batch=["edge_attr"])
    actual = transform(Batch.from_data_list(graphs, follow_batch=["edge_attr"]))
    for key in ("edge_index", "edge_origin", "bond", "edge_attr_batch", "edge_attr_ptr", "batch"):
        assert_equal(actual[key], expected[key])


def test_a_batch_that_was_changed_or_made_by_hand():
    graphs = [Data(edge_index=torch.from_numpy(barbell(k)), num_nodes=2 * k) for k in (5, 7)]
    batch, transform = Batch.from_data_list(graphs), Compose([AddSelfLoops(), Rewire()])
    for actual, graph in zip(transform(batch).to_data_list(), graphs, strict=True):
        assert_equal(actual.edge_index, transform(graph).edge_index)
    by_hand = Batch(edge_index=batch.edge_index, batch=batch.batch)
    assert_equal(Rewire()(by_hand).edge_index, Rewire()(batch).edge_index)


def test_repr_lists_every_option_and_survives_pickling():
    transform = Rewire(alpha=np.int64(3), seed=5)
    assert isinstance(transform, BaseTransform)
    assert repr(pickle.loads(pickle.dumps(transform))) == (
        "Rewire(method='goku', alpha=3, beta=1.0, seed=5, guide='fiedler', verify=True, "
        "features='x', weights='edge_weight', fill_value=None, edge_attrs=None, "
        "output_weights=True, added_type=None)"
    )


def test_many_small_graphs_give_one_warning():
    transform = Rewire()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for nodes in range(3, 9):
            transform(make(clique(nodes)))
    assert [warning.category for warning in caught] == [goku.GokuWarning]


def test_bad_options_are_refused_at_once():
    for options in ({"beta": 2}, {"method": "goku-densify", "beta": 1.0}, {"device": "tpu"}):
        with pytest.raises(goku.InputError):
            Rewire(**options)
    with pytest.raises(TypeError, match="no option 'sed'"):
        Rewire(sed=1)


def test_bad_data_is_refused():
    hetero = HeteroData()
    hetero["a", "to", "a"].edge_index = torch.from_numpy(path(3))
    with pytest.raises(TypeError, match="HeteroData"):
        Rewire()(hetero)
    with pytest.raises(TypeError, match="HeteroData"):
        Rewire().rewire_dataset(in_memory([hetero, hetero]))
    with pytest.raises(TypeError, match="rewire_dataset"):
        Rewire()(in_memory(assorted()))
    with pytest.raises(goku.InputError, match=r"graph 1 has the edge \(1, 2\), but 2 nodes"):
        Rewire().rewire_dataset(in_memory([make(path(3)), make(path(3), nodes=2), make(path(3))]))
    with pytest.raises(goku.InputError, match="no attribute 'pos'"):
        Rewire(features="pos")(make(path(3)))
    for data, message in [
        (Data(x=torch.ones(3, 1)), "edge_index"),
        (make(path(3), adj_t=torch.eye(3)), "adj_t"),
        (make(path(3), edge_type=torch.zeros(2)), "edge_type"),
        (make(path(3), edge_weight=torch.ones(3)), "one weight for each edge"),
    ]:
        with pytest.raises(goku.InputError, match=message):
            Rewire()(data)
