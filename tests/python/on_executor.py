"""The package's GPU contexts and memory, with the extension linked to the PTX executor.

check.sh runs it. There is no PyTorch or CuPy for the executor, so executor_arrays.py stands in.
"""

import threading
import unittest
from unittest import mock

import numpy as np

import goku
from executor_arrays import Block, OnDevice, WithPool, fresh_counts
from goku import _core
from goku.arrays import context
from graphs import assert_close, assert_follows, barbell, grid, path, petersen


def arrays_with_a_pool():
    return mock.patch("goku.calls.call.library_of", lambda graph: WithPool())


class TestOnExecutor(unittest.TestCase):
    def setUp(self):
        context._idle.clear()
        self.made = self.enterContext(mock.patch.object(_core, "Context", wraps=_core.Context))

    def test_calls_share_a_context_and_a_solver_has_its_own(self):
        for _ in range(3):
            assert_close(goku.fiedler(petersen(), device="cuda").eigenvalues, [2], rtol=1e-6)
        assert self.made.call_count == 1
        solver = goku.LaplacianSolver(path(3), device="cuda")
        goku.fiedler(petersen(), device="cuda")
        assert_close(solver.solve([1.0, 0.0, -1.0]).x, [1, 0, -1], atol=1e-7)
        assert self.made.call_count == 2

    def test_a_context_is_shared_only_under_the_same_options(self):
        for direct in (True, False):
            found = goku.effective_resistance(grid(12), error=0.3, device="cuda", direct=direct)
            assert (found.solver.path == "dense") == direct
        with self.assertRaisesRegex(goku.DeviceError, "the memory limit is 1000"):
            goku.total_resistance(path(40), device="cuda", memory_limit=1000)

    def test_threads_do_not_share_a_context(self):
        found = {}

        def work(nodes):
            found[nodes] = goku.total_resistance(path(nodes), error=0, device="cuda").value

        threads = [threading.Thread(target=work, args=(nodes,)) for nodes in (70, 80, 90)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert_close([found[n] for n in (70, 80, 90)], [(n**3 - n) / 6 for n in (70, 80, 90)])

    def test_memory_comes_from_the_librarys_pool_and_goes_back(self):
        expected = goku.rewire(barbell(8), device="cpu")
        Block.made = 0
        with arrays_with_a_pool():
            result = goku.rewire(barbell(8))
        assert_close(result.weights, expected.weights, rtol=1e-6)
        assert 10 < Block.made < 200
        assert Block.live <= 4, "only the context's three scratch arrays and its counter remain"
        self.made.reset_mock()  # Its record of the call holds the pool.
        context._idle.clear()
        assert Block.live == 0

    def test_a_full_pool_is_a_device_error(self):
        full = mock.patch.object(WithPool, "allocate", side_effect=MemoryError("it is full"))
        with arrays_with_a_pool(), full, self.assertRaisesRegex(goku.DeviceError, "it is full"):
            goku.fiedler(petersen())


class TestDeviceArrays(unittest.TestCase):
    NODES, EDGES = 48**2, 2 * 47 * 48
    GRID = np.hstack([grid(48), grid(48)[::-1]])

    def setUp(self):
        self.enterContext(mock.patch("goku.calls.call.library_of", lambda graph: OnDevice()))
        self.addCleanup(context._idle.clear)

    def measured(self, call, **options):
        """The call's result on the grid, once it has kept the manual's promises."""
        counts = fresh_counts()
        # Without `direct` there are no dense inverses, whose memory would hide the rest.
        result = call(self.GRID, nodes=self.NODES, direct=False, **options)
        assert counts.kernels > 0 and counts.waits_for_all_streams == 0
        assert counts.largest_copy_to_host < self.EDGES
        held = Block.live_bytes + self.GRID.nbytes
        assert counts.peak_bytes - held <= 2 * (200 * self.EDGES + 800 * self.NODES)
        return result

    def test_rewire(self):
        result = self.measured(goku.rewire)
        assert_follows(np.asarray(result.graph), np.asarray(result.origins), self.GRID)

    def test_tools(self):
        found = self.measured(goku.fiedler)
        assert_close(found.eigenvalue, 4 * np.sin(np.pi / 96) ** 2, rtol=1e-6)
        found = self.measured(goku.effective_resistance, error=0.3)
        assert_close(np.asarray(found.values).sum() / 2, self.NODES - 1, rtol=0.05)
        assert self.measured(goku.curvature).values.shape == (2 * self.EDGES,)
        assert self.measured(goku.sparsify, edges=4000).graph.shape == (2, 8000)

    def test_diagnose(self):
        found = goku.diagnose(barbell(8), nodes=16, labels=np.arange(16) // 8)
        assert sorted(*found.cut_edges) == [7, 8]
        assert_close(found.homophily, 56 / 57)
        assert "<svg" in found._repr_html_()

    def test_diagnose_takes_a_batch_to_the_host(self):
        both = np.hstack([barbell(8), path(16) + 16])
        found = goku.diagnose(both, nodes=32, node_offsets=[0, 16, 32])
        assert [own.diameter for own in found.graphs] == [3, 15]


unittest.main()
