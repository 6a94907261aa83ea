"""Graphs in the objects of other libraries."""

import io
import pickle
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Batch, Data, HeteroData, InMemoryDataset
from torch_geometric.utils import from_networkx

import goku
from goku.pyg import Rewire
from graphs import assert_close

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

NETWORK = nx.les_miserables_graph()
NAMES = list(NETWORK)
MATRIX = nx.to_scipy_sparse_array(NETWORK)
FRAME = nx.to_pandas_edgelist(NETWORK).set_index(np.arange(254) * 2)
TENSOR = torch.from_numpy(MATRIX.toarray()).to_sparse()
KINDS = {
    "networkx": NETWORK,
    "frame": FRAME,
    "data": from_networkx(NETWORK),
    "coo": TENSOR,
    "csr": TENSOR.to_sparse_csr(),
    "csc": TENSOR.to_sparse_csc(),
}


def as_network(graph):
    if isinstance(graph, pd.DataFrame):
        return nx.from_pandas_edgelist(graph, edge_attr="weight")
    if isinstance(graph, Data):
        size = (graph.num_nodes,) * 2
        graph = torch.sparse_coo_tensor(graph.edge_index, graph.weight, size)
    return nx.from_numpy_array(graph.to_dense().numpy()) if torch.is_tensor(graph) else graph


def kirchhoff(graph):
    return nx.effective_graph_resistance(as_network(graph), "weight", invert_weight=False)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_read_and_comes_back(kind):
    graph = KINDS[kind]
    spectrum = nx.laplacian_spectrum(NETWORK)
    assert_close(goku.fiedler(graph).eigenvalue, spectrum[1], rtol=1e-6)
    matrix = goku.laplacian(graph)
    dense = matrix.to_dense().numpy() if torch.is_tensor(matrix) else matrix.toarray()
    assert_close(np.linalg.eigvalsh(dense), spectrum, atol=1e-10)
    for result in (goku.rewire(graph), goku.sparsify(graph, edges=150)):
        assert type(result.graph) is type(graph)
        assert getattr(result.graph, "layout", None) == getattr(graph, "layout", None)
        assert as_network(result.graph).number_of_edges() == result.edges_after
        found = goku.compare(graph, pickle.loads(pickle.dumps(result)))
        assert found.removed == 254 + found.added - result.edges_after
        assert_close(found.total_resistance_before, kirchhoff(NETWORK), rtol=1e-6)
        assert_close(found.total_resistance_after, kirchhoff(result.graph), rtol=1e-6)
    grown = goku.rewire(graph, method="hierarchy")
    assert len(as_network(grown.graph)) == grown.nodes == 77 + grown.added_nodes


def test_nodes_go_by_their_names():
    def resistance(u, v):
        return nx.resistance_distance(NETWORK, u, v, "weight", invert_weight=False)

    pairs = [("Valjean", "Javert"), ("Napoleon", "Cosette")]
    expected = [resistance(*pair) for pair in pairs]
    for graph in (NETWORK, FRAME):
        assert_close(goku.effective_resistance(graph, pairs=pairs).values, expected, rtol=1e-8)
        assert_close(goku.LaplacianSolver(graph).resistances(pairs), expected, rtol=1e-8)
        assert_close(
            goku.ResistanceSketch(graph, error=0.02).resistances(pairs), expected, rtol=0.1
        )
        with pytest.raises(goku.InputError, match="no node 'Hugo'"):
            goku.effective_resistance(graph, pairs=[("Hugo", "Javert")])
    assert_close(goku.effective_resistance(NETWORK, error=0).values[pairs[0]], expected[0])
    row = FRAME.loc[200]
    found = goku.effective_resistance(FRAME, error=0).values
    assert_close(found[200], resistance(row.source, row.target))
    assert (goku.fiedler(NETWORK).names, goku.fiedler(FRAME).names) == (NAMES, sorted(NAMES))
    # The same graph in another order differs in nothing.
    assert goku.compare(NETWORK, FRAME).added == 0
    with pytest.raises(goku.InputError, match="only one of the two graphs has named nodes"):
        goku.compare(NETWORK, MATRIX)


def test_what_is_indexed_is_matched_by_its_index():
    frame = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "value": [1, 10, 100]})
    network = nx.from_pandas_edgelist(frame.rename(columns={"value": "weight"}), edge_attr="weight")
    labels = {"a": "x", "c": "y", "b": "x", "d": "y"}
    nx.set_node_attributes(network, labels, "club")
    assert_close(goku.diagnose(network, labels="club").homophily, 2 / 3)
    rhs = pd.Series({"d": -1, "a": 1, "c": 0, "b": 0})
    for graph in (frame, network):
        for own in (labels, pd.Series(labels)):
            assert_close(goku.diagnose(graph, labels=own).homophily, 2 / 3)
        solver = goku.LaplacianSolver(graph)
        for x in (
            solver.solve(rhs).x,
            solver.solve(rhs.to_dict()).x,
            solver.solve(rhs.to_frame("one")).x.one,
        ):
            assert_close(x["a"] - x["d"], 1.11)
        with pytest.raises(goku.InputError, match="0 entries for the node 'b'"):
            solver.solve(rhs[:3])
    assert_close(goku.effective_resistance(frame[::-1], frame.value).values, [0.01, 0.1, 1])
    by_edge = {("d", "c"): 4, ("a", "b"): 1, ("b", "c"): 2}
    assert_close(list(goku.effective_resistance(network, by_edge).values.values()), [1, 0.5, 0.25])
    features = pd.DataFrame(np.random.default_rng(0).random((77, 3)), NAMES)
    first, second = (
        goku.rewire(NETWORK, features=own, method="goku-features").graph
        for own in (features.to_numpy(), features[::-1])
    )
    assert nx.utils.graphs_equal(first, second)


@pytest.mark.parametrize("kind", KINDS)
def test_weights_can_be_left_out(kind):
    with pytest.raises(goku.InputError, match="leave them out with weights=False"):
        goku.curvature(KINDS[kind])
    plain = goku.total_resistance(KINDS[kind], weights=False, error=0)
    assert_close(plain.value, nx.effective_graph_resistance(NETWORK))


def test_attributes_stay_with_their_edges_and_nodes():
    graph = nx.relabel_nodes(nx.barbell_graph(5, 2), {0: "cluster", 1: (1, 2)})
    nx.set_node_attributes(graph, {node: repr(node) for node in graph}, "label")
    for serial, (*_, attributes) in enumerate(graph.edges(data=True), 2**60 + 1):
        attributes.update(serial=serial, cost=2.0, keep=serial % 2 == 0)
    result = goku.rewire(graph, "cost", alpha=4, protected="keep")
    assert dict(result.graph.nodes(data=True)) == dict(graph.nodes(data=True))
    assert [cost for *_, cost in result.graph.edges(data="cost")] == result.weights.tolist()
    for (u, v, serial), kind in zip(result.graph.edges(data="serial"), result.types, strict=True):
        assert serial == (None if kind else graph[u][v]["serial"])
    assert sum(keep for *_, keep in result.graph.edges(data="keep", default=0)) == 11
    assert_close(goku.total_resistance(result).value, result.total_resistance_after)
    assert goku.rewire(graph, "cost", method="hierarchy").names[12] == "_cluster1"

    frame = pd.DataFrame(
        {"To": [7, 9, 30, 31], "serial": 2**60 + np.arange(4), "From": [9, 30, 31, 2]}
    )
    out = goku.rewire(frame, False, method="hierarchy", ratio=20).graph
    assert list(out.columns) == ["To", "serial", "From", "weight"]
    assert out.dropna().sort_values("serial").iloc[:, :3].values.tolist() == frame.values.tolist()
    assert out[out.serial.isna()].To.tolist() == [32] * 5


def test_data_brings_its_features_and_keeps_its_attributes():
    data = KINDS["data"].clone()
    data.x, data.edge_attr = torch.rand(77, 3), torch.rand(508, 2)
    result = goku.rewire(data, method="goku-features")
    old = result.origins >= 0
    assert torch.equal(result.graph.edge_attr[old], data.edge_attr[result.origins[old]])
    assert result.graph.x is data.x and data.num_edges == 508
    assert torch.equal(goku.rewire(data, method="hierarchy").graph.x, Rewire("hierarchy")(data).x)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph([(0, 1)]), "not a DiGraph"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), "source and target"),
        (pd.DataFrame({"a": [1, None], "b": [2, 3]}), "row 1 has no a"),
        (pd.DataFrame({"a": [1], "b": ["1"]}), "of one type"),
        (pd.DataFrame({"a": [1], "b": [2], "weight": [np.nan]}), "row 0 has no entry in weights"),
        (pd.DataFrame({"src": [1], "dst": [2], "w": [1], "value": [2]}), "may hold the weights"),
        (HeteroData(), "one relation"),
        (torch.tensor([[0.0, 1], [0, 0]]).to_sparse(), "not symmetric"),
        (Batch.from_data_list([KINDS["data"]] * 2), "would take a batch for one graph"),
        ("absent.txt", "absent.txt"),
    ],
)
def test_what_is_ambiguous_is_refused(graph, message):
    with pytest.raises(goku.InputError, match=message):
        goku.sparsify(graph, epsilon=0.5)


@pytest.mark.parametrize("method", ["goku", "hierarchy"])
def test_one_relation_of_hetero_data_is_rewired(method):
    knows, wrote = ("person", "knows", "person"), ("person", "wrote", "book")
    plain = Data(torch.rand(77, 3), KINDS["data"].edge_index, edge_attr=torch.rand(508))
    data = HeteroData()
    data["person"].x, data["book"].num_nodes = plain.x, 2
    data[knows].update({"edge_index": plain.edge_index, "edge_attr": plain.edge_attr})
    data[wrote].edge_index = torch.tensor([[3, 76], [0, 1]])
    dataset, stored = InMemoryDataset(), data.clone()
    stored["book"].x = torch.ones(2, 1)
    dataset._data, dataset.slices = InMemoryDataset.collate([stored, stored])
    transform, expected = (
        Rewire(method, relation=knows, weights=None),
        Rewire(method, weights=None)(plain),
    )
    batch = transform(Batch.from_data_list([data, data]))
    twice = Batch.from_data_list([expected, expected])
    assert torch.equal(batch[knows].edge_index, twice.edge_index) and batch["book"].num_nodes == 4
    for out in (transform(data), transform.rewire_dataset(dataset)[1]):
        assert torch.equal(out[wrote].edge_index, data[wrote].edge_index)
        del expected.parent_index  # A batch of HeteroData would not shift it.
        for key, value in expected:
            assert torch.equal(out[knows if "edge" in key else "person"][key], value), key
    assert data[knows].edge_index is plain.edge_index and data["person"].x is plain.x
    with pytest.raises(goku.InputError, match="between two types"):
        Rewire(relation=wrote)


@pytest.mark.parametrize("name", ["graph.csv", "graph.txt"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_goes_through_a_file(tmp_path, kind, name):
    goku.write_graph(tmp_path / name, KINDS[kind])
    file = goku.read_graph(tmp_path / name)
    assert file.names == (sorted(NAMES) if kind in ("networkx", "frame") else list(range(77)))
    assert file.edge_index.shape == (2, 254)
    assert_close(goku.total_resistance(tmp_path / name, error=0).value, kirchhoff(NETWORK))
    result = goku.rewire(file)
    assert isinstance(result.graph, goku.GraphFile)
    goku.write_graph(tmp_path / name, result)
    assert goku.compare(file, tmp_path / name).added == result.added > 0


def test_files_keep_ids_and_refuse_what_they_cannot_hold(tmp_path):
    file = tmp_path / "g.txt"
    goku.write_graph(file, nx.Graph([(70, 3, {"weight": 0.5}), (3, 3), (3, 9)]))
    assert file.read_text() == "3 3 1\n3 9 1\n3 70 0.5\n"
    assert_close(goku.effective_resistance(goku.read_graph(file), pairs=[(9, 70)]).values, [3])
    large = nx.Graph([(2**64 - 1, np.int8(5)), (5, 2**63)])
    goku.write_graph(tmp_path / "large.txt", large)
    assert (tmp_path / "large.txt").read_text() == f"5 {2**63} 1\n5 {2**64 - 1} 1\n"
    assert goku.read_graph(file, columns=[1, 2], names=True).names == ["3", "70", "9"]
    for graph, message in ((nx.Graph([(1, "1")]), "same name"), ([[0], [-1]], "does not fit")):
        with pytest.raises(goku.InputError, match=message):
            goku.write_graph(file, graph)
    assert file.read_text().startswith("3 3 1")


def test_results_show_as_pictures_in_which_names_stay_text():
    graph = nx.relabel_nodes(nx.barbell_graph(5, 0), {0: "<script>"})
    for result in (goku.rewire(graph), goku.diagnose(graph)):
        page = result._repr_html_()
        assert page.count("<circle") == 10 and "&lt;script&gt;" in page and "<script" not in page
    assert page.count("<title>cut: ") == 1
    for kind in (*KINDS.values(), MATRIX):
        assert "<polyline" in goku.effective_resistance(kind)._repr_html_()


def test_results_are_short_to_print():
    assert (
        repr(goku.total_resistance([[0], [1]]))
        == "TotalResistance(value=1, standard_error=0, exact=True)"
    )
    assert len(repr(goku.rewire(NETWORK))) < 350


def test_a_long_call_shows_its_step():
    screen, line = io.StringIO(), np.arange(300_000)
    with goku.progress(file=screen, mininterval=0):
        goku.rewire(np.stack([line, line + 1]), threads=1)
    assert re.search(r"goku (fiedler|resistances|verify) \[00:", screen.getvalue())
