"""The harness of the long-range study."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.sparse.csgraph import shortest_path
from torch_geometric.nn import RGCNConv
from torch_geometric.utils import to_scipy_sparse_matrix

sys.path.append(str(Path(__file__).parents[2] / "bench/accuracy"))

import range_arms  # noqa: E402
import range_graphs  # noqa: E402
import range_network  # noqa: E402
import range_studies  # noqa: E402
import range_tasks  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")


@pytest.mark.parametrize("shape", range_tasks.SHAPES)
def test_the_class_is_30_hops_from_where_it_is_asked(shape):
    data = range_graphs.transfer(shape, np.random.default_rng(0))
    (source,) = torch.where(data.x.sum(1) == 1)[0].tolist()
    hops = shortest_path(to_scipy_sparse_matrix(data.edge_index).tocsr(), indices=source)
    assert hops[data.asked].tolist() == [30] and data.y == data.x[source].argmax()


def test_a_layer_is_pygs_relational_convolution():
    graphs = [range_graphs.shortest_paths(np.random.default_rng(seed)) for seed in range(3)]
    for graph in graphs:
        del graph.y
    batch = range_arms.ARMS["hierarchy"].graph(graphs, 0)
    ours, theirs, h = range_network.Layer(5, 4), RGCNConv(5, 5, 4), torch.randn(batch.num_nodes, 5)
    theirs.weight.data = torch.stack([linear.weight.T for linear in ours.messages])
    theirs.root.data, theirs.bias.data = ours.root.weight.T, ours.root.bias
    found = ours(h, range_network.Relations(batch, 4))
    torch.testing.assert_close(found, theirs(h, batch.edge_index, batch.edge_type))


def test_controls_have_as_many_parameters():
    def count(*shape):
        return sum(p.numel() for p in range_network.RelationalNetwork(37, 10, *shape).parameters())

    for layers, relations in ((4, 0), (4, 1), (16, 1), (4, 4)):
        width = range_network.width_for(count(32, 4, 4), 37, 10, layers, relations)
        assert (
            count(width - 1, layers, relations) < count(32, 4, 4) <= count(width, layers, relations)
        )


def test_scores_are_the_usual_ones():
    out, y = torch.tensor([[0, 0.1], [0, 0.4], [0, 0.35], [0, 0.8]]), torch.tensor([0, 0, 1, 1])
    assert range_tasks.roc_auc(out, y) == pytest.approx(75)
    assert range_tasks.average_precision(out[:, 1:], y[:, None].float()) == pytest.approx(250 / 3)


def test_six_layers_transfer_across_30_hops_with_a_hierarchy():
    assert range_studies.RangeTrial("ring", "hierarchy", 0.01, 300, 0).run()[2] > 90
