"""Transforms on whole data sets, against the same transforms graph by graph."""

import networkx as nx
import pytest
import torch
from torch_geometric.data import Data, Dataset, InMemoryDataset
from torch_geometric.loader import DataLoader
from torch_geometric.transforms import Compose, NormalizeFeatures, ToUndirected

import goku
from goku import _core
from goku.pyg import (
    LaplacianPE,
    RandomWalkPE,
    ResistanceEncoding,
    Rewire,
    transform_dataset,
    transform_graphs,
)

GRAPHS = [
    Data(
        torch.arange(2.0 * n).view(n, 2),
        torch.tensor([*nx.random_labeled_tree(n, seed=n).edges]).T,
        y=torch.tensor([n]),
    )
    for n in (12, 30, 7, 21, 16)
]


def pipeline(**where):
    encodings = [
        RandomWalkPE(4, **where),
        LaplacianPE(1, mask_name="real", **where),
        ResistanceEncoding(**where),
    ]
    return Compose([ToUndirected(), Rewire("hierarchy", **where), Compose(encodings)])


class OnDisk(Dataset):
    @property
    def processed_file_names(self):
        return [f"{i}.pt" for i in range(len(GRAPHS))]

    def process(self):
        graphs = transform_graphs(self.pre_transform, GRAPHS, 2) if self.pre_transform else GRAPHS
        for graph, path in zip(graphs, self.processed_paths, strict=True):
            torch.save(graph.to_dict(), path)

    def len(self):
        return len(GRAPHS)

    def get(self, i):
        return Data.from_dict(torch.load(self.processed_paths[i]))


def assert_same_graphs(found, expected):
    for own, other in zip(found, expected, strict=True):
        torch.testing.assert_close(own.to_dict(), other.to_dict())


@pytest.mark.parametrize("kind", ["memory", "disk", "iterator"])
def test_a_compose_runs_in_one_call_for_each_step(kind, tmp_path, monkeypatch):
    expected = [pipeline()(graph) for graph in GRAPHS[1:]]
    if kind == "iterator":
        dataset = iter(GRAPHS[1:])
    else:
        dataset = OnDisk(tmp_path) if kind == "disk" else InMemoryDataset()
        if kind == "memory":
            dataset._data, dataset.slices = dataset.collate(GRAPHS)
        dataset, expected = dataset[1:], list(map(NormalizeFeatures(), expected))
        dataset.transform = NormalizeFeatures()
    calls, encode = [], _core.random_walk_encoding
    monkeypatch.setattr(_core, "random_walk_encoding", lambda *own: calls.append(1) or encode(*own))
    assert_same_graphs(transform_dataset(pipeline(), dataset), expected)
    assert len(calls) == 1
    if kind != "iterator":
        assert_same_graphs(dataset, map(NormalizeFeatures(), GRAPHS[1:]))


def test_graphs_are_read_only_as_they_are_needed():
    source = iter(GRAPHS)
    first = next(transform_graphs(pipeline(), source, at_once=2))
    assert len(list(source)) == 3
    assert first.x.untyped_storage().nbytes() == first.x.nbytes


@pytest.mark.filterwarnings("error")
def test_a_cache_is_stale_only_if_the_results_would_differ(tmp_path):
    OnDisk(tmp_path, pre_transform=pipeline())
    again = OnDisk(tmp_path, pre_transform=pipeline(threads=1, device="cpu"))
    assert_same_graphs(again, map(pipeline(), GRAPHS))
    with pytest.warns(UserWarning, match="differs from the one used"):
        OnDisk(tmp_path, pre_transform=pipeline(duplicates="sum"))
    assert repr(LaplacianPE(2)) != repr(LaplacianPE(2, normalized=False))
    assert repr(RandomWalkPE(2)) != repr(RandomWalkPE(2, error=0.1))


def test_what_a_data_set_cannot_hold_is_refused():
    assert len(transform_dataset(pipeline(), [])) == 0
    with pytest.raises(goku.InputError, match="only some of the graphs have 'z'"):
        transform_dataset(pipeline(), [GRAPHS[0], GRAPHS[1].clone().update({"z": 1})])
    with pytest.raises(TypeError, match="for one, call the transform"):
        transform_dataset(pipeline(), GRAPHS[0])


@pytest.mark.parametrize("call", [transform_dataset, transform_graphs])
def test_mistaken_arguments_are_named(call):
    with pytest.raises(TypeError, match="must be a transform or a Compose, not list"):
        call(GRAPHS, pipeline())
    with pytest.raises(TypeError, match=f"{call.__name__} takes many graphs"):
        call(pipeline(), GRAPHS[0])
    with pytest.raises(TypeError, match="not batches"):
        list(call(pipeline(), DataLoader(GRAPHS, 2)))


def test_an_error_names_the_graph_and_its_own_nodes():
    one_way = Data(torch.ones(3, 2), torch.tensor([[1], [2]]), y=torch.tensor([3]))
    graphs = [*map(ToUndirected(), GRAPHS), one_way]
    with pytest.raises(goku.InputError, match="^in graph 5, .* arc from 1 to 2 but none back"):
        transform_dataset(RandomWalkPE(2), graphs)
    with pytest.raises(goku.InputError, match="^after the first 4 graphs.* in graph 1, "):
        list(transform_graphs(RandomWalkPE(2), graphs, at_once=4))
    with pytest.raises(goku.InputError, match="^error must be"):
        transform_dataset(RandomWalkPE(2, error=2), graphs)
