"""Recommendations, against regressions that NumPy refits and intervals from SciPy."""

import dataclasses
import json
import os
import subprocess

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import scipy.stats
import torch
from torch_geometric.data import Batch, Data

import goku
from graphs import adjacency, assert_close, grid

SIDE = 7
NODES = SIDE * SIDE
EDGES = np.asarray(grid(SIDE))
QUICK = {"network": "gcn", "methods": ["mlp"]}


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def refitted(f, t):
    """Each row's prediction by a ridge regression on the others, at the best of the penalties."""
    padded = -(-f.shape[1] // 16) * 16
    unit, fits = ((f - f.mean(0)) ** 2).sum() / padded, []
    for penalty in unit * 10.0 ** np.arange(-3, 3):
        fit = np.empty_like(t)
        for i in range(len(f)):
            x, y = np.delete(f, i, 0), np.delete(t, i, 0)
            own = x - x.mean(0)
            w = np.linalg.solve(own.T @ own + penalty * np.eye(f.shape[1]), own.T @ y)
            fit[i] = y.mean(0) + (f[i] - x.mean(0)) @ w
        fits.append(fit)
    return min(fits, key=lambda fit: ((fit - t) ** 2).sum())


def standard(x):
    return (x - x.mean(0)) / x.std(0)


def gcn(edge_index, weights, x, layers):
    a = adjacency(edge_index, weights, len(x)) + np.eye(len(x))
    root = a.sum(1) ** -0.5
    return np.linalg.matrix_power(root[:, None] * a * root, layers) @ x


def r2_by_node(f, y):
    return 100 * (1 - ((refitted(f, standard(y)) - standard(y)) ** 2).mean(1))


def test_scores_and_intervals_are_those_of_refitted_regressions():
    x, mask = normal(NODES, 3) * [1, 1e6, 1e-3] + 7, np.arange(NODES) % 5 > 0
    y = standard(x) @ normal(3, 18) + normal(NODES, 18, seed=1)
    weights = 1.0 + EDGES.sum(0) % 4
    keywords = {"features": x, "targets": y, "mask": mask, "network": "gcn", "layers": 3}
    found = goku.recommend(EDGES, weights, methods=["mlp", "virtual-node"], **keywords)
    z = standard(x)
    grown = goku.rewire(EDGES, weights, method="hierarchy", ratio=2**31 - 2)
    assert grown.added_nodes == 1
    inputs = [gcn(EDGES, weights, z, 3), z]
    inputs.append(gcn(grown.graph, grown.weights, np.vstack([z, z.mean(0)]), 3)[:NODES])
    scores = [r2_by_node(f[mask], y[mask]) for f in inputs]
    assert_close([own.score for own in found.trials], np.mean(scores, 1), rtol=1e-7)
    for name, own in zip(["mlp", "virtual-node"], scores[1:], strict=True):
        interval = scipy.stats.ttest_rel(own, scores[0]).confidence_interval(1 - 0.05 / 2)
        assert_close(found.intervals[name], tuple(interval), rtol=1e-4)


def test_a_clusters_features_are_its_members_mean_as_in_the_transform():
    data = Data(torch.tensor(normal(NODES, 2)), torch.tensor(EDGES), y=torch.tensor(normal(NODES)))
    found = goku.recommend(data, network="gcn", methods=["hierarchy"], seed=3)
    data.x = torch.tensor(standard(data.x.numpy()))
    for trial in found.trials[1:]:
        out = goku.pyg.Rewire("hierarchy", seed=3, **trial.options)(data)
        f = gcn(out.edge_index.numpy(), out.edge_weight.double().numpy(), out.x.numpy(), 2)
        assert_close(trial.score, r2_by_node(f[:NODES], data.y.numpy()[:, None]).mean(), rtol=1e-6)


def test_accuracy_is_that_of_refitted_regressions_with_one_intercept():
    labels = np.arange(NODES) * 7 % 11 % 3
    t = np.eye(3)[labels]
    x = t + normal(NODES, 3)
    found = goku.recommend(EDGES, features=x, labels=np.array(["a", "b", "c"])[labels], **QUICK)
    fit = refitted(standard(x), t) + (t - t.mean(0)) / (NODES - 1)
    assert found.metric == "accuracy"
    assert_close(found.trials[1].score, 100 * (fit.argmax(1) == labels).mean())


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csr_array])
def test_many_features_keep_their_leading_components(kind):
    """The targets are 40 factors, which 300 columns show through a little noise."""
    factors = normal(400, 40)
    x = factors @ normal(40, 300, seed=1) + 0.1 * normal(400, 300, seed=2) + 5
    found = goku.recommend(grid(20), features=kind(x), targets=factors, **QUICK)
    assert found.best == "mlp" and found.trials[1].score > 99.9


def far_task(seed=0):
    """A node's target is the mean feature of its part of a path, whose parts have 25 nodes."""
    x = normal(1500, 1, seed=seed)
    y = x.reshape(-1, 25).mean(1).repeat(25)
    edge_index = torch.arange(1499) + torch.tensor([[0], [1]])
    return Data(torch.tensor(x).float(), edge_index, y=torch.tensor(y))


def test_a_task_on_far_nodes_gets_a_hierarchy_and_shuffled_labels_get_nothing():
    data = far_task()
    options = {"layers": 2, "network": "relational", "methods": ["mlp", "hierarchy", "gtr"]}
    found = goku.recommend(data, seed=5, **options)
    assert (found.best, found.method, next(iter(found.gains))) == ("hierarchy",) * 3
    assert found.intervals["hierarchy"][0] > 0 > found.intervals["mlp"][1]
    # Ten edges reach few nodes, so a new type of edge must not change the others' scores.
    assert abs(found.gains["gtr"]) < 1
    out = found.transform(data)
    same = goku.pyg.Rewire("hierarchy", seed=5, **found.options)(data)
    assert out.edge_index.equal(same.edge_index) and out.edge_type.equal(same.edge_type)
    assert "<title>hierarchy: +" in found._repr_html_()
    # With classes of one size, leaving a node out must not count against its own class.
    classes = np.random.default_rng(0).permutation(1500) % 10
    found = goku.recommend(data, labels=classes, **options)
    assert found.best == "none" and found.transform(data) is data
    assert all(7 < trial.score < 13 for trial in found.trials)


def test_it_says_when_only_the_network_should_change():
    """The target is a node's feature less its neighbours' mean, which a GCN cannot tell apart."""
    x, a = normal(400, 1), adjacency(grid(20))
    y = x - 2 * a @ x / a.sum(1, keepdims=True)
    found = goku.recommend(grid(20), features=x, targets=y, methods=["mlp", "swap"])
    assert (found.best, found.network) == ("none", "relational")


@pytest.mark.parametrize("y", [np.arange(NODES) % 3, normal(NODES), normal(NODES, 2) > 0])
def test_labels_outside_the_masks_change_no_bit(y):
    part = torch.arange(NODES) % 4
    masks = {"train_mask": part < 2, "val_mask": part == 2, "test_mask": part == 3}
    data = Data(torch.tensor(normal(NODES, 3)), torch.tensor(EDGES), y=torch.tensor(y), **masks)
    found = goku.recommend(data, methods=["goku-features"])
    assert found.labelled == int((part < 3).sum())
    data.y[part == 3] = {"i": 99, "f": np.nan, "b": True}[y.dtype.kind]
    assert goku.recommend(data, methods=["goku-features"]).trials == found.trials
    rows = np.flatnonzero(part < 3)
    assert goku.recommend(data, mask=rows, methods=["goku-features"]).trials == found.trials
    assert goku.recommend(data, mask=rows[1:], methods=["goku-features"]).trials != found.trials


def test_a_method_that_cannot_take_the_weights_is_skipped_with_its_reason():
    edges = np.array(nx.gnm_random_graph(300, 900, seed=0).edges).T
    weights = 10 ** np.random.default_rng(0).uniform(-90, 90, 900)
    with pytest.raises(goku.ConvergenceError) as failure:
        goku.rewire(edges, weights, features=normal(300, 2))
    task = {"features": normal(300, 2), "targets": normal(300), "network": "gcn"}
    found = goku.recommend(edges, weights, methods=["swap", "goku", "mlp"], **task)
    assert found.skipped[0].startswith("swap: ") and found.skipped[1] == f"goku: {failure.value}"
    assert found.gains.keys() == {"none", "mlp"}


def test_named_nodes_are_matched_by_name():
    x, labels = normal(NODES, 2), np.arange(NODES) % 3
    graph = nx.Graph()
    graph.add_nodes_from((f"n{u}", {"x": x[u], "kind": labels[u]}) for u in range(NODES))
    graph.add_edges_from((f"n{u}", f"n{v}") for u, v in EDGES.T)
    mask = [f"n{u}" for u in range(30)]
    named = goku.recommend(graph, features="x", labels="kind", mask=mask, **QUICK)
    plain = goku.recommend(EDGES, features=x, labels=labels, mask=range(30), **QUICK)
    assert named.trials == plain.trials


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"x": None}, "needs node features"),
        ({"y": None}, "needs labels or targets"),
        ({"y": torch.arange(NODES) % 3.0}, "labels='y' for classes"),
        ({"y": torch.tensor([1])}, "there are 49 nodes, but 1 in y"),
        ({"train_mask": torch.arange(NODES) < 5}, "but there are 5 within the mask"),
        ({"train_mask": torch.ones(NODES, 10) > 0}, "train_mask has 10 columns"),
        ({"train_mask": torch.arange(NODES) % 2}, "convert it to booleans"),
        ({"test_mask": torch.arange(NODES) < 5}, "has test_mask, but no train_mask"),
    ],
)
def test_errors_name_their_cause(changes, words):
    given = {"x": torch.tensor(normal(NODES, 2)), "y": torch.arange(NODES) % 3} | changes
    with pytest.raises(goku.InputError, match=words):
        goku.recommend(Data(edge_index=torch.tensor(EDGES), num_nodes=NODES, **given))


def test_a_collection_is_refused_but_a_data_set_of_one_graph_is_not():
    data = Data(torch.tensor(normal(NODES, 2)), torch.tensor(EDGES), y=torch.arange(NODES) % 3)
    for graphs in ([data, data], Batch.from_data_list([data, data])):
        with pytest.raises(goku.InputError, match="not a collection"):
            goku.recommend(graphs)
    assert goku.recommend([data], **QUICK).trials == goku.recommend(data, **QUICK).trials


@pytest.mark.skipif("GOKU_COMMAND" not in os.environ, reason="GOKU_COMMAND is not set")
def test_the_commands_json_has_the_same_fields(tmp_path):
    arrays = {"features": normal(NODES, 2), "labels": np.arange(NODES) % 3}
    arrays["mask"] = np.arange(NODES) > 5
    words = [os.environ["GOKU_COMMAND"], "recommend", "g.txt", "--device", "cpu", "--json"]
    np.savetxt(tmp_path / "g.txt", EDGES.T, "%d")
    for key, own in arrays.items():
        np.save(tmp_path / key, own)
        words += [f"--{key}", f"{key}.npy"]
    summary = json.loads(subprocess.check_output(words, cwd=tmp_path))
    fields = json.loads(json.dumps(dataclasses.asdict(goku.recommend(EDGES, **arrays)), default=id))
    del fields["_reading"]
    assert {key: summary[key] for key in fields} == fields
    assert len(fields["gains"]) == 13
