"""Checks an installation that has no CUDA, and no package but NumPy."""

import importlib.metadata
import unittest

import goku
from graphs import barbell, total_resistance

expect = unittest.TestCase()

installed = {package.name for package in importlib.metadata.distributions()}
assert installed - {"pip", "setuptools"} == {"goku-graph", "numpy"}
assert goku.__version__ == importlib.metadata.version("goku-graph")
assert {"py.typed", "_core.pyi"} <= {file.name for file in importlib.metadata.files("goku-graph")}

result = goku.rewire(barbell(8))
assert total_resistance(result.graph, result.weights) < total_resistance(barbell(8))

assert not goku.built_with_cuda
with expect.assertRaisesRegex(goku.DeviceError, "CUDA"):
    goku.rewire(barbell(8), device="cuda")
with expect.assertRaisesRegex(ModuleNotFoundError, r"pip install 'goku-graph\[pyg\]'"):
    goku.pyg.Rewire()
