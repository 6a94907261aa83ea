"""Graph rewiring for graph neural networks, and the spectral tools that it is built from.

A graph is an `edge_index` of shape (2, E) from NumPy, PyTorch or CuPy, a symmetric sparse matrix
of SciPy or PyTorch, a `Data`, a NetworkX graph, a DataFrame of edges, a file, or the result of
`rewire` or `sparsify`. Results come back as the kind that went in.
`goku.pyg.Rewire` is a transform for PyTorch Geometric.

A batch, a list of `Data` or a data set may be given to `rewire`, `diagnose`, `fiedler`,
`total_resistance`, `effective_resistance`, `curvature` and `laplacian`.

The number of nodes is `nodes`, or else that of the matrix, the `EdgeIndex`, `features`,
`node_offsets` or `labels`, or else the largest id plus one. `labels` are whole numbers or words,
and a negative number marks an unlabelled node.

Contiguous arrays of int32, int64, float32 and float64 are passed by DLPack with no copy, and other
real types and layouts are converted. Results are float64 or integers, in the graph's array library
and on its device, or in NumPy for lists and SciPy's matrices.

Attributes and columns follow these rules:

- For a `Data`, a NetworkX graph or a DataFrame, `weights` and `protected` may name an attribute or
  a column. For the first two, so may `labels` and `features`. `weights=False` leaves out any
  graph's weights.
- The weights of a NetworkX graph or a DataFrame are found as among a file's columns. The named
  levels of a DataFrame's index count as columns.
- In a result's `graph`, the new weights replace those that were read, or else go into a new column
  `weight`. If the input has a `weight` that was not read, that column stays, and the new weights
  are only in the result's `weights`.

Where nodes have names, as in a file, a NetworkX graph or a DataFrame:

- `pairs` is a list of (u, v), a result's `names` lists the nodes in the order of its rows, and two
  graphs are matched by name.
- An argument that is a dict, Series or DataFrame is matched by its keys. Values for edges come back
  as a dict by edge for NetworkX, and as a Series for a DataFrame.
- In a DataFrame, digits in strings are names, and sort as text.

Every call takes these keywords:
    nodes: The number of nodes, for isolated nodes past the largest id.
    duplicates: The weight of an edge that is listed more than once: "sum", "max", "min", "mean",
        "first" or "error". Weighted entries that repeat in one direction need it.
    bipartite: For a path or a DataFrame: the two end columns count their ids separately.
        Nodes are then named by their columns, as in `user_id:1`, and a rewired DataFrame has
        those names in the columns `source` and `target`.
    columns: For a path or a DataFrame: its source, its target and perhaps its weight.
        With only two entries, no weights are read.
    device: "cpu", "cuda", "auto" or "reference". By default it is where the arrays are.
    threads: The most CPU threads. 0 takes the cores that are free.
    direct: False never factors the Laplacian, so that the CPU and a GPU take the same steps.
    memory_limit: The bytes that a call may plan on, besides its arguments and results. 0 is all of
        a GPU's, and no limit on the CPU.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from goku import _openmp  # noqa: F401

# isort: split
from goku import _core
from goku._core import built_with_cuda as built_with_cuda
from goku._errors import ConvergenceError as ConvergenceError
from goku._errors import DeviceError as DeviceError
from goku._errors import Error as Error
from goku._errors import GokuWarning as GokuWarning
from goku._errors import InputError as InputError
from goku._progress import progress as progress
from goku.calls.compare import compare as compare
from goku.calls.compare import likelihood as likelihood
from goku.calls.diagnose import diagnose as diagnose
from goku.calls.display import SolverReport as SolverReport
from goku.calls.recommend import Recommendation as Recommendation
from goku.calls.recommend import Trial as Trial
from goku.calls.recommend import recommend as recommend
from goku.calls.results import BatchEigenpairs as BatchEigenpairs
from goku.calls.results import Comparison as Comparison
from goku.calls.results import Curvatures as Curvatures
from goku.calls.results import Diagnoses as Diagnoses
from goku.calls.results import Diagnosis as Diagnosis
from goku.calls.results import Eigenpairs as Eigenpairs
from goku.calls.results import Likelihood as Likelihood
from goku.calls.results import Resistances as Resistances
from goku.calls.results import Rewired as Rewired
from goku.calls.results import RewiredBatch as RewiredBatch
from goku.calls.results import Solution as Solution
from goku.calls.results import Sparsified as Sparsified
from goku.calls.results import TotalResistance as TotalResistance
from goku.calls.results import TotalResistances as TotalResistances
from goku.calls.rewire import rewire as rewire
from goku.calls.rewire import sparsify as sparsify
from goku.calls.solver import LaplacianSolver as LaplacianSolver
from goku.calls.solver import ResistanceSketch as ResistanceSketch
from goku.calls.tools import curvature as curvature
from goku.calls.tools import effective_resistance as effective_resistance
from goku.calls.tools import fiedler as fiedler
from goku.calls.tools import laplacian as laplacian
from goku.calls.tools import total_resistance as total_resistance
from goku.calls.write import write_graph as write_graph
from goku.forms.file import GraphFile as GraphFile
from goku.forms.file import read_graph as read_graph

__version__ = _core.version
__all__ = ["__version__", "built_with_cuda"]
__all__ += [key for key, own in vars().items() if callable(own) and "goku" in own.__module__]

if TYPE_CHECKING:
    from goku import pyg as pyg
else:

    def __getattr__(name: str) -> ModuleType:
        # This module imports PyTorch, so it is loaded only on demand.
        if name == "pyg":
            return importlib.import_module("goku.pyg")
        raise AttributeError(f"module 'goku' has no attribute {name!r}")
