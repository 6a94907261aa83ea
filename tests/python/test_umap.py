"""Delaunay rewiring on UMAP's points. It is skipped without the extra, which is slow to start."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial import Delaunay

import goku
from graphs import assert_equal, both_ways, clique

umap = pytest.importorskip("umap")


def triangulated(features, seed):
    neighbours = min(15, features.shape[0] - 1)
    points = umap.UMAP(neighbours, random_state=seed, n_jobs=1).fit_transform(features)
    corners = Delaunay(points).simplices.tolist()
    return both_ways([(u, v) for triangle in corners for u in triangle for v in triangle if u < v])


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
def test_each_graph_is_embedded_alone_from_the_seed(kind):
    features = np.random.default_rng(0).random((67, 8))
    options = {"method": "delaunay", "coordinates": "umap", "seed": 7}
    large, small = triangulated(kind(features[:60]), 7), triangulated(kind(features[63:]), 7)
    assert_equal(goku.rewire([[], []], features=kind(features[:60]), **options).graph, large)
    batch = goku.rewire(
        [[], []], features=kind(features), node_offsets=[0, 60, 63, 63, 67], **options
    )
    assert_equal(batch.graph, np.hstack([large, clique(3) + 60, small + 63]))
