"""Arrays stay on their device and stream. The GPU bundle runs this file, so it needs no pytest.

The same checks run on CPU tensors. With GOKU_REQUIRE_GPU set, a missing GPU is a failure.
"""

import importlib.util
import os
import unittest

import numpy as np
import torch

import goku
from graphs import (
    assert_close,
    assert_equal,
    assert_follows,
    barbell,
    clique,
    grid,
    karate,
    laplacian,
    path,
    petersen,
    total_resistance,
)

needs_gpu = unittest.skipUnless(
    "GOKU_REQUIRE_GPU" in os.environ or (goku.built_with_cuda and torch.cuda.is_available()),
    "there is no GPU",
)


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"there is no {module}")


class Tensors:
    device: str

    def put(self, array):
        return torch.as_tensor(array, device=self.device)

    def get(self, array):
        assert array.device.type == self.device
        return array.cpu().numpy()


class Calls:
    """Every call, on the arrays that `put` makes. `get` checks that a result is of their kind."""

    def test_rewire(self):
        given = np.hstack([barbell(8), [[3], [3]]])
        features = self.put(np.random.default_rng(0).random((16, 4)).astype(np.float16))
        result = goku.rewire(self.put(given.astype(np.int32)), features=features)
        graph, weights = self.get(result.graph), self.get(result.weights)
        assert_follows(graph, self.get(result.origins), given)
        assert_close(weights.sum(), 115, rtol=1e-6)
        assert total_resistance(graph, weights) < total_resistance(given)

    def test_batch(self):
        given = np.hstack([barbell(8), barbell(8) + 16])
        result = goku.rewire(self.put(given), node_offsets=[0, 16, 32])
        graph, weights = self.get(result.graph), self.get(result.weights)
        assert_equal(self.get(result.edge_offsets), [0, 114, 228])
        assert_equal(graph[:, :114] + 16, graph[:, 114:])
        expected = total_resistance(graph[:, :114], weights[:114])
        assert_close(self.get(result.total_resistance_after), [expected] * 2, rtol=1e-4)

    def test_fosr_takes_a_start_vector(self):
        start = self.put(np.arange(34) - 16.5)
        result = goku.rewire(self.put(karate()), method="fosr", steps=2, start=start)
        assert_equal(self.get(result.graph)[:, self.get(result.steps) == 2], [[5, 29], [29, 5]])
        assert self.get(result.types).sum() == 4

    def test_curvature(self):
        assert_close(self.get(goku.curvature(self.put(clique(5))).values), np.full(20, 5 / 4))

    def test_no_edges(self):
        empty = self.put(np.zeros((2, 0), np.int64))
        assert self.get(goku.effective_resistance(empty, nodes=3).values).shape == (0,)
        assert self.get(goku.rewire(empty, node_offsets=[0]).graph).shape == (2, 0)

    def test_fiedler(self):
        result = goku.fiedler(self.put(path(2000)))
        assert_close(self.get(result.eigenvalues), [4 * np.sin(np.pi / 4000) ** 2], rtol=1e-5)
        assert self.get(result.vectors).shape == (2000, 1)

    def test_resistances(self):
        result = goku.effective_resistance(self.put(petersen()), error=0)
        assert_close(self.get(result.values), np.full(30, 0.6))
        result = goku.effective_resistance(self.put(path(9)), pairs=self.put([[0], [8]]))
        assert_close(self.get(result.values), [8])

    def test_solver(self):
        x = np.arange(900.0) - 449.5
        solver = goku.LaplacianSolver(self.put(grid(30)))
        found = solver.solve(self.put(laplacian(grid(30)) @ x), tolerance=1e-12).x
        assert_close(self.get(found), x, atol=1e-6)

    def test_diagnose(self):
        labels = self.put(np.arange(32) // 8)
        alone = goku.diagnose(self.put(barbell(8)), self.put(np.ones(114)), labels=labels[:16])
        both = self.put(np.hstack([barbell(8), barbell(8) + 16]))
        for found in (alone, *goku.diagnose(both, node_offsets=[0, 16, 32], labels=labels).graphs):
            assert sorted(*found.cut_edges) == [7, 8]
            assert_close([found.conductance, found.homophily], [1 / 57, 56 / 57])
            assert "<svg" in found._repr_html_()

    def test_sparsify_and_compare(self):
        given = self.put(barbell(20))
        sparse = goku.sparsify(given, edges=100)
        result = goku.compare(given, sparse, labels=self.put(np.arange(40) // 20))
        expected = np.linalg.eigvalsh(laplacian(self.get(sparse.graph), self.get(sparse.weights)))
        assert_close(self.get(result.spectrum_after), expected, atol=1e-8)
        assert_close(result.homophily_after, 0.99)


class TestCpuTensors(Tensors, Calls, unittest.TestCase):
    device = "cpu"


@needs_gpu
class TestCudaTensors(Tensors, Calls, unittest.TestCase):
    device = "cuda"

    def written_late(self, array):
        """A tensor that holds zeros until the current stream has got through a long wait."""
        source = self.put(array)
        tensor = torch.zeros_like(source)
        torch.cuda.synchronize()
        torch.cuda._sleep(1_000_000_000)
        return tensor.copy_(source)

    def test_work_is_on_the_current_stream(self):
        given = self.put(path(9))
        goku.effective_resistance(given, nodes=9, error=0)  # Loading kernels would synchronize.
        with torch.cuda.stream(torch.cuda.Stream()):
            weights = self.written_late(np.full(16, 4.0))
            values = goku.effective_resistance(given, weights, nodes=9, error=0).values
            assert_close(self.get(values), np.full(16, 0.25))

    def test_a_solver_serves_another_stream(self):
        solver = goku.LaplacianSolver(self.put(path(3)))
        solver.solve(self.put([1.0, -1.0, 0.0]))
        with torch.cuda.stream(torch.cuda.Stream()):
            x = solver.solve(self.written_late([1.0, 0.0, -1.0])).x
            assert_close(self.get(x), [1, 0, -1], atol=1e-7)

    def test_memory_comes_from_pytorchs_pool_and_goes_back(self):
        given = self.put(grid(300))
        goku.total_resistance(given)
        before = torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        goku.total_resistance(given)
        assert torch.cuda.max_memory_allocated() > before + 100 * 300**2
        assert torch.cuda.memory_allocated() == before

    def test_host_arrays_go_to_the_gpu_when_asked_and_come_back(self):
        assert_close(goku.fiedler(petersen(), device="cuda").eigenvalues, [2], rtol=1e-6)

    def test_nothing_leaves_the_gpu_unasked(self):
        with self.assertRaisesRegex(goku.InputError, "GPU"):
            goku.fiedler(self.put(path(3)), device="cpu")
        with self.assertRaisesRegex(goku.InputError, "weights is on GPU"):
            goku.fiedler(path(3), self.put(np.ones(4)))
        with self.assertRaisesRegex(goku.DeviceError, "sdrf runs only on the CPU"):
            goku.rewire(self.put(path(3)), method="sdrf")


class CopiesToTheHost(torch.overrides.TorchFunctionMode):
    """Records the size of each tensor that is asked for on the host, even if it is there."""

    def __init__(self):
        super().__init__()
        self.sizes = []

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        name = function.__name__
        is_named = any(isinstance(own, str) and own == "cpu" for own in arguments)
        if name in ("cpu", "numpy", "tolist", "__array__") or (name == "to" and is_named):
            self.sizes.append(arguments[0].numel())
        return function(*arguments, **(keywords or {}))


class Transforms(Tensors):
    def batch(self):
        from torch_geometric.data import Batch, Data

        data = Data(self.put(np.ones((16, 2))), self.put(barbell(8)), self.put(np.ones((114, 2))))
        return Batch.from_data_list([data, data])

    def test_rewire(self):
        out = goku.pyg.Rewire()(self.batch())[1]
        assert_follows(self.get(out.edge_index), self.get(out.edge_origin), barbell(8))
        assert_close(self.get(out.edge_weight).sum(), 114, rtol=1e-5)

    def test_only_arrays_with_an_entry_for_each_graph_go_to_the_host(self):
        batch, pyg = self.batch(), goku.pyg
        encodings = [pyg.LaplacianPE(2), pyg.RandomWalkPE(3)]
        with CopiesToTheHost() as seen:
            for transform in (pyg.Rewire(), pyg.Rewire("hierarchy"), *encodings):
                transform(batch)
        assert max(seen.sizes) == 3


@needs("torch_geometric")
class TestCpuTransforms(Transforms, unittest.TestCase):
    device = "cpu"


@needs_gpu
@needs("torch_geometric")
class TestCudaTransforms(Transforms, unittest.TestCase):
    device = "cuda"


@needs_gpu
@needs("cupy")
class TestCuPy(Calls, unittest.TestCase):
    def put(self, array):
        return importlib.import_module("cupy").asarray(array)

    def get(self, array):
        return array.get()


if __name__ == "__main__":
    outcome = unittest.main(exit=False).result
    for reason in {reason for _, reason in outcome.skipped}:
        print(f"SKIPPED: {reason}")
    raise SystemExit(not outcome.wasSuccessful())
