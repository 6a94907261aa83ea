"""Graph files, through the command's readers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goku import _core
from goku._errors import InputError, advising, warn
from goku.arrays.arguments import Duplicates, read_count
from goku.arrays.context import MAX_THREADS
from goku.arrays.libraries import Array
from goku.calls.display import Shown
from goku.forms.form import Made, refuse_other_weights
from goku.forms.named import NamedForm


@dataclass(frozen=True, eq=False, repr=False)
class GraphFile(Shown):
    """A graph as its file lists it, repeats and self-loops included. Any call takes it."""

    edge_index: Array
    """Of the shape (2, entries), in nodes that count from 0."""
    weights: Array | None
    names: list[Any]
    """What the file calls each node: a number, or a name."""


def read_graph(
    path: str | os.PathLike[str],
    *,
    columns: Sequence[str | int] = (),
    names: bool = False,
    metis: bool = False,
    laplacian: bool = False,
    unweighted: bool = False,
    bipartite: bool = False,
    duplicates: Duplicates | None = None,
    threads: int = 0,
) -> GraphFile:
    """Reads any graph file as the command does. The options are its flags.

    Names that look like numbers or missing values, such as `NA` or `-1`, need `names=True`.
    """
    words = columns.split(",") if isinstance(columns, str) else [str(own) for own in columns]
    if len(words) not in (0, 2, 3):
        raise InputError(f"columns must be a source, a target and perhaps a weight, not {words}")
    flags = (names, metis, laplacian, unweighted, bipartite)
    threads = read_count(threads, "threads", MAX_THREADS)
    with advising():
        file = _core.read_graph(path, words, *flags, duplicates, threads)
    warn(file["warnings"])
    ids = file["names"] or file["ids"].tolist() or range(1, file["nodes"] + 1)
    return GraphFile(np.stack([file["sources"], file["targets"]]), file["weights"], list(ids))


class FileForm(NamedForm):
    def __init__(self, file: GraphFile, weights: Any, names: list[Any] | None) -> None:
        refuse_other_weights(weights)
        # `names` is the order in which the caller wants the nodes. If the file has that order, as
        # a result of goku's does, the slow lookup of each name is skipped.
        numbers = self._name_nodes(file.names, None if names == file.names else names)
        ends = numbers.take(file.edge_index)
        # read_graph has applied the rule for repeats, so that the largest of an edge's entries is
        # the edge's weight.
        self._list_edges(ends, None if weights is False else file.weights, "max")

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        self._list_new_edges_once(made)
        return GraphFile(made.edge_index, made.weights, self.names_for(made.nodes)), {
            "duplicates": None
        }
