"""Encodings, diagnoses and the other tools on batches, against PyTorch Geometric and NetworkX."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch
from scipy.optimize import linprog
from torch_geometric.data import Batch, Data, InMemoryDataset
from torch_geometric.transforms import (
    AddLaplacianEigenvectorPE,
    AddRandomWalkPE,
    NormalizeFeatures,
    VirtualNode,
)
from torch_geometric.utils import from_networkx, get_laplacian, to_dense_adj

import goku
from goku.pyg import LaplacianPE, RandomWalkPE, ResistanceEncoding
from graphs import assert_close

NETWORKS = [
    nx.random_labeled_tree(90, seed=1),
    nx.path_graph(3),
    nx.gnm_random_graph(30, 24, seed=2),
    nx.empty_graph(1),
    nx.connected_watts_strogatz_graph(40, 4, 0.3, seed=3),
]
GRAPHS = [Data(edge_index=from_networkx(g).edge_index, num_nodes=len(g)) for g in NETWORKS]


def in_three_ways(transform):
    dataset = InMemoryDataset()
    dataset._data, dataset.slices = InMemoryDataset.collate(GRAPHS)
    results = transform(Batch.from_data_list(GRAPHS)).to_data_list(), transform(dataset)
    assert len(dataset[0].keys()) == 2
    return zip(NETWORKS, map(transform, GRAPHS), *results, strict=True)


def test_the_laplacian_encoding_is_pygs_up_to_signs():
    for network, *found in in_three_ways(LaplacianPE(12)):
        vectors, n = found[0].laplacian_eigenvector_pe, len(network)
        for other in found[1:]:
            torch.testing.assert_close(other.laplacian_eigenvector_pe, vectors)
        arcs, values = get_laplacian(found[0].edge_index, normalization="sym", num_nodes=n)
        matrix = to_dense_adj(arcs, edge_attr=values, max_num_nodes=n)[0]
        for nodes in map(sorted, nx.connected_components(network)):
            block = matrix[nodes][:, nodes]
            spectrum = torch.linalg.eigvalsh(block)[1:13]
            own, rest = vectors[nodes, : len(nodes) - 1], vectors[nodes, len(nodes) - 1 :]
            torch.testing.assert_close(block @ own, own * spectrum, atol=1e-3, rtol=0)
            torch.testing.assert_close(own.T @ own, torch.eye(len(spectrum)), atol=1e-5, rtol=0)
            assert not rest.any()
    ours, theirs = (kind(5, None)(GRAPHS[4]).x for kind in (LaplacianPE, AddLaplacianEigenvectorPE))
    torch.testing.assert_close(ours.abs(), theirs.abs(), atol=1e-4, rtol=0)


def with_weights(network):
    """The network as a `Data`, with a weight for each edge that is the same in both directions."""
    arcs = from_networkx(network).edge_index
    weights = 0.1 + (arcs.sum(0) % 7 + arcs.prod(0) % 5) / 3
    return Data(edge_index=arcs, w=weights.double(), num_nodes=len(network))


@pytest.mark.parametrize("normalization", [None, "sym"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_the_laplacian_encoding_has_what_graphgps_takes(normalization, weights):
    """GraphGPS keeps the first k pairs of a dense eigh, with unit vectors, and pads with NaN."""
    graphs = [with_weights(own) for own in (NETWORKS[1], NETWORKS[4], nx.path_graph(5))]
    transform = LaplacianPE(
        5,
        "EigVecs",
        normalized=normalization == "sym",
        null_vector=True,
        eigenvalues_name="EigVals",
        mask_name="present",
        padding=np.nan,
        weights=weights,
    )
    for data in transform(Batch.from_data_list(graphs)).to_data_list():
        n, own = data.num_nodes, data.w if weights else torch.ones_like(data.w)
        arcs, entries = get_laplacian(data.edge_index, own, normalization, num_nodes=n)
        values, vectors = torch.linalg.eigh(to_dense_adj(arcs, edge_attr=entries)[0])
        expected = torch.full((2, n, 5), np.nan)
        expected[0, :, :n], expected[1, :, :n] = values[:5].clamp_min(0), vectors[:, :5]
        expected[1] *= (expected[1] * data.EigVecs).sum(0).sign()
        found = torch.stack([data.EigVals, data.EigVecs])
        torch.testing.assert_close(found, expected, atol=1e-5, rtol=0, equal_nan=True)
        assert data.present.equal((torch.arange(5) < n).expand(n, 5))


def test_the_laplacian_encoding_pads_with_zeros_by_default():
    found = LaplacianPE(3, eigenvalues_name="values")(GRAPHS[1])
    torch.testing.assert_close(found["values"], torch.tensor([[1.0, 2, 0]] * 3))
    assert not found.laplacian_eigenvector_pe[:, 2].any()
    with pytest.raises(goku.InputError, match="different names"):
        LaplacianPE(3, None, mask_name="x")


@pytest.mark.parametrize("encoding", [LaplacianPE, RandomWalkPE])
def test_an_encoding_refuses_a_name_that_would_spoil_the_graph(encoding):
    for name in ("edge_index", ""):
        with pytest.raises(goku.InputError, match="attr_name must name an attribute"):
            encoding(3, name)
    with pytest.raises(TypeError, match="attr_name must be the name"):
        encoding(3, 4)


def test_none_does_not_pass_for_the_normalized_laplacian():
    with pytest.raises(TypeError, match="False takes D - A"):
        LaplacianPE(3, normalized=None)


def test_the_random_walk_encoding_is_pygs():
    for _, *found in in_three_ways(RandomWalkPE(9)):
        expected = AddRandomWalkPE(9, "expected")(found[0]).expected
        for data in found:
            torch.testing.assert_close(data.random_walk_pe, expected)
    loops = Data(torch.ones(4), torch.tensor([[0, 0, 1, 1, 2, 3], [0, 1, 0, 2, 1, 3]]))
    torch.testing.assert_close(RandomWalkPE(4, None)(loops).x, AddRandomWalkPE(4, None)(loops).x)


def test_a_walk_follows_the_weights():
    data = with_weights(NETWORKS[4])
    matrix = to_dense_adj(data.edge_index, edge_attr=data.w)[0]
    matrix /= matrix.sum(1, keepdim=True)
    expected = torch.stack([matrix.matrix_power(k).diagonal() for k in range(1, 7)], 1)
    torch.testing.assert_close(RandomWalkPE(6, weights="w")(data).random_walk_pe, expected.float())


def test_a_walk_refuses_what_it_would_have_to_guess():
    with pytest.raises(goku.InputError, match="from 0 to 1 but none back.*ToUndirected"):
        RandomWalkPE(2)(Data(edge_index=torch.tensor([[0], [1]]), num_nodes=2))
    twice = Data(edge_index=torch.tensor([[0, 0, 1, 1, 1, 2], [1, 1, 0, 0, 2, 1]]), num_nodes=3)
    with pytest.raises(goku.InputError, match=r"listed 2 times.*RandomWalkPE\(duplicates='sum'"):
        RandomWalkPE(2)(twice)
    assert_close(
        RandomWalkPE(2, duplicates="sum")(twice).random_walk_pe[:, 1], [2 / 3, 1, 1 / 3], rtol=1e-6
    )


def test_an_error_allows_estimates_of_walks():
    data = from_networkx(nx.random_regular_graph(6, 1500, seed=0))
    exact, rough = (RandomWalkPE(8, error=own)(data).random_walk_pe for own in (0, 0.2))
    assert 0.1 < (rough / exact - 1)[:, 1::2].square().mean().sqrt() < 0.22


def resistances_of(network):
    table = np.full((len(network),) * 2, np.inf)
    for nodes in map(sorted, nx.connected_components(network)):
        inverse = np.linalg.pinv(nx.laplacian_matrix(network, nodes).toarray(), hermitian=True)
        table[np.ix_(nodes, nodes)] = np.add.outer(*[inverse.diagonal()] * 2) - 2 * inverse
    return torch.tensor(table).float()


@pytest.mark.parametrize("key", ["edge", "pair"])
def test_the_resistance_encoding_is_exact(key):
    for network, *found in in_three_ways(ResistanceEncoding(all_pairs=key == "pair")):
        for data in found:
            u, v = data[f"{key}_index"]
            assert len(u) == (len(network) ** 2 if key == "pair" else 2 * len(network.edges))
            torch.testing.assert_close(data[f"{key}_resistance"], resistances_of(network)[u, v])


def test_the_tools_take_each_graph_of_a_batch_by_itself():
    batch = Batch.from_data_list(GRAPHS)
    with pytest.warns(goku.GokuWarning, match="1 of the 5 graphs have fewer than 2"):
        pairs = goku.fiedler(batch, count=2)
    totals, found = goku.total_resistance(batch).values, goku.diagnose(batch, layers=2)
    for i, network in enumerate(NETWORKS):
        spectrum = nx.laplacian_spectrum(network)[nx.number_connected_components(network) :]
        assert_close(pairs.eigenvalues[i], [*spectrum, np.inf, np.inf][:2], rtol=1e-6)
        assert_close(totals[i], resistances_of(network).nan_to_num(posinf=0).sum() / 2, rtol=1e-5)
        largest = network.subgraph(max(nx.connected_components(network), key=len))
        assert found.graphs[i].diameter == nx.diameter(largest)
    assert "<polyline" in found._repr_html_() and "<circle" in found.graphs[2]._repr_html_()


def test_a_diagnosis_agrees_with_networkx():
    graph = nx.les_miserables_graph()
    labels = [len(name) % 2 for name in graph]
    found = goku.diagnose(graph, layers=2, labels=labels)
    side = [name for name, region in zip(graph, found.regions, strict=True) if region == 2]
    assert_close(found.spectral_gap, nx.normalized_laplacian_spectrum(graph)[1], rtol=1e-4)
    assert_close(found.conductance, nx.conductance(graph, side, weight="weight"))
    assert sorted(found.cut_edges) == sorted(nx.edge_boundary(graph, side))
    assert_close(found.share_within_layers, nx.density(nx.power(graph, 2)))
    assert_close(found.homophily, np.mean([len(u) % 2 == len(v) % 2 for u, v in graph.edges]))
    diagonal = np.linalg.pinv(nx.laplacian_matrix(graph).toarray(), hermitian=True).diagonal()
    assert_close(found.worst_resistances, np.sort(diagonal)[:-6:-1], rtol=1e-4)


@pytest.mark.parametrize("idleness", [0.05, 0.2, 0.5, 1])
def test_ollivier_curvature_with_idleness_is_the_optimal_transport(idleness):
    graph = nx.karate_club_graph()
    hops = nx.floyd_warshall_numpy(graph, weight=None)
    found = goku.curvature(nx.Graph(graph.edges), kind="ollivier", idleness=idleness).values
    for (u, v), value in found.items():
        a, b = ([w, *graph[w]] for w in (u, v))
        masses = [
            m
            for own in (a, b)
            for m in [idleness, *[(1 - idleness) / (len(own) - 1)] * (len(own) - 1)]
        ]
        sums = np.vstack(
            [np.kron(np.eye(len(a)), np.ones(len(b))), np.tile(np.eye(len(b)), len(a))]
        )
        assert_close(
            value, 1 - linprog(hops[np.ix_(a, b)].ravel(), A_eq=sums, b_eq=masses).fun, atol=1e-8
        )


def test_a_data_set_whose_transform_changes_edges_is_not_encoded():
    dataset = InMemoryDataset(transform=VirtualNode())
    dataset._data, dataset.slices = dataset.collate([from_networkx(nx.cycle_graph(4))] * 2)
    with pytest.raises(goku.InputError, match="changes the edges"):
        ResistanceEncoding()(dataset)
    dataset.transform = NormalizeFeatures()
    assert_close(ResistanceEncoding()(dataset)[1].edge_resistance, [0.75] * 8)


def test_a_solve_takes_a_start_and_a_limit():
    graph = nx.random_regular_graph(8, 3000, seed=0)
    solver, b = goku.LaplacianSolver(graph), np.r_[1.0, -1, np.zeros(2998)]
    with pytest.warns(goku.GokuWarning, match="at max_iterations"):
        rough = solver.solve(b, max_iterations=3)
    assert rough.iterations == 3
    assert solver.solve(b, start=solver.solve(b, tolerance=1e-10).x).iterations == 0


def test_the_notebook_runs_and_its_model_gains():
    notebook = json.loads(
        (Path(__file__).parents[2] / "examples/long_range.ipynb").read_text("utf-8")
    )
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert (names["found"].best, names["found"].network) == ("hierarchy", "relational")
    assert names["scores"]["encoded"] > names["scores"]["input"] + 0.2
    assert names["scores"]["encoded and rewired"] > names["scores"]["encoded"] + 0.05
