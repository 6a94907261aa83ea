"""Transforms for PyTorch Geometric."""

try:
    from goku.pyg.bulk import transform_dataset, transform_graphs
    from goku.pyg.encodings import LaplacianPE, RandomWalkPE, ResistanceEncoding
    from goku.pyg.rewire import Rewire
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}; for goku.pyg, pip install 'goku-graph[pyg]'", name=error.name
    ) from error

__all__ = [
    "LaplacianPE",
    "RandomWalkPE",
    "ResistanceEncoding",
    "Rewire",
    "transform_dataset",
    "transform_graphs",
]
