"""The transform in data sets, loaders and models."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Batch, Data, InMemoryDataset
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GCN, RGCNConv, global_mean_pool

import goku
from advice import advised, refusal
from goku.pyg import Rewire
from graphs import assert_equal, barbell, grid, total_resistance

pytestmark = pytest.mark.filterwarnings("ignore::goku.GokuWarning")

DATA = Path(os.environ.get("GOKU_DATA_DIR", Path(__file__).parents[3] / "shared/data"))


def graph(edge_index, label):
    nodes = int(edge_index.max()) + 1
    x = torch.randn(nodes, 4, generator=torch.Generator().manual_seed(nodes)) + label
    return Data(x=x, edge_index=torch.from_numpy(edge_index), y=torch.tensor([label]))


def shapes():
    return [graph(barbell(k), 0) for k in range(4, 12)] + [graph(grid(k), 1) for k in range(3, 11)]


class Stored(InMemoryDataset):
    processed_file_names = "data.pt"

    def __init__(self, root, graphs, **transforms):
        self.graphs = graphs
        super().__init__(str(root), **transforms)
        self.load(self.processed_paths[0])

    def process(self):
        graphs = map(self.pre_transform, self.graphs) if self.pre_transform else self.graphs
        self.save(list(graphs), self.processed_paths[0])


def assert_same_edges(actual, expected):
    for first, second in zip(actual, expected, strict=True):
        for key in ("edge_index", "edge_weight", "edge_origin", "edge_type"):
            assert_equal(first[key], second[key])


def test_pre_transform_is_stored_and_a_stale_one_is_noticed(tmp_path):
    dataset = Stored(tmp_path, shapes(), pre_transform=goku.pyg.Rewire(seed=1))
    assert_same_edges(dataset, map(goku.pyg.Rewire(seed=1), shapes()))
    with pytest.warns(UserWarning, match="`pre_transform` argument differs"):
        Stored(tmp_path, shapes(), pre_transform=goku.pyg.Rewire(seed=2))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(("start", "workers"), [("fork", 2), ("spawn", 1)])
def test_loader_workers_after_the_parent_has_used_threads(tmp_path, start, workers):
    transform = goku.pyg.Rewire(threads=2)
    dataset = Stored(tmp_path, [graph(grid(170), 1), *shapes()], transform=transform)
    expected = list(DataLoader(dataset, batch_size=4))
    loader = DataLoader(
        dataset, batch_size=4, num_workers=workers, multiprocessing_context=start, timeout=120
    )
    assert_same_edges(loader, expected)


def test_a_gcn_trains_on_the_output(tmp_path):
    dataset = goku.pyg.Rewire().rewire_dataset(Stored(tmp_path, shapes()))
    (batch,) = DataLoader(dataset, batch_size=16)
    assert batch.edge_type.any()
    torch.manual_seed(0)
    model = GCN(4, 16, num_layers=2, out_channels=2)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.05)
    for _ in range(40):
        scores = global_mean_pool(model(batch.x, batch.edge_index, batch.edge_weight), batch.batch)
        loss = torch.nn.functional.cross_entropy(scores, batch.y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    assert loss.item() < 0.1
    assert_equal(scores.argmax(1), batch.y)


@pytest.mark.parametrize("name", ["MUTAG", "IMDB-BINARY"])
def test_tudataset_is_the_same_by_pre_transform_and_in_one_call(tmp_path, name):
    source = DATA / "collections" / name
    if not source.is_dir():
        pytest.skip(f"there is no {source}")
    for root in ("plain", "rewired"):
        shutil.copytree(source, tmp_path / root / name / "raw", copy_function=shutil.copyfile)
    transform = goku.pyg.Rewire()
    plain = TUDataset(str(tmp_path / "plain"), name)
    rewired = TUDataset(str(tmp_path / "rewired"), name, pre_transform=transform)
    assert_same_edges(transform.rewire_dataset(plain), rewired)
    for before, after in zip(plain[:100], rewired[:100], strict=True):
        assert after.validate() and after.num_nodes == before.num_nodes
        assert after.num_edges <= before.num_edges
        limit = total_resistance(before.edge_index) * (1 + 1e-6)
        assert total_resistance(after.edge_index, after.edge_weight) <= limit


def test_peptides_go_through_the_readmes_calls():
    folder = DATA / "collections/Peptides-func"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")

    def table(name, rows):
        file = folder / f"Peptides-func_{name}.txt.gz"
        return torch.from_numpy(np.loadtxt(file, np.int64, delimiter=",", max_rows=rows))

    graph, arcs = table("graph_indicator", 6000) - 1, table("A", 14000).T - 1
    types = pd.read_csv(folder / "atom_types.csv", index_col=0)
    atoms = torch.tensor(types.apply(lambda column: column.factorize()[0]).to_numpy())
    whole = Data(atoms[table("node_labels", 6000)], arcs, table("edge_labels", 14000)[:, None])
    whole = whole.edge_subgraph((arcs < 6000).all(0))
    graphs = [whole.subgraph(graph == i) for i in range(int(graph.max()))]
    assert goku.diagnose(graphs, layers=4).advice.startswith("Fewer than half of the pairs")
    fill_value = advised(refusal(Rewire("hierarchy"), Batch.from_data_list(graphs)), "fill_value")
    for data in graphs:
        out = Rewire("hierarchy", fill_value=fill_value)(data)
        same = goku.rewire(data, method="hierarchy", fill_value=fill_value).graph
        assert out.x.min() >= 0 and all(torch.equal(same[key], value) for key, value in out)
        hidden = RGCNConv(9, 8, num_relations=4)(out.x.float(), out.edge_index, out.edge_type)
        assert len(hidden[out.node_level == 0]) == data.num_nodes
