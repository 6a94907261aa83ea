"""The command's readers and writers."""

import numbers
import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from goku import _core
from goku._arguments import read_count
from goku._context import MAX_THREADS
from goku._errors import InputError, warn
from goku._graph import Graph, form_of
from goku._libraries import Library
from goku._named_forms import GraphFile


def read_graph(
    path: str | os.PathLike[str],
    *,
    columns: Sequence[str | int] = (),
    names: bool = False,
    metis: bool = False,
    laplacian: bool = False,
    unweighted: bool = False,
    duplicates: Literal["max", "min", "sum", "mean", "first", "error"] | None = None,
    threads: int = 0,
) -> GraphFile:
    """Reads any graph file as the command does. The options are its flags."""
    words = columns.split(",") if isinstance(columns, str) else [str(own) for own in columns]
    if len(words) not in (0, 2, 3):
        raise InputError(
            f"columns must be a source, a target and perhaps a weight, not {columns!r}"
        )
    threads = read_count(threads, "threads", MAX_THREADS)
    try:
        file = _core.read_graph(
            path, words, names, metis, laplacian, unweighted, duplicates, threads
        )
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(f"{error}; in Python, such flags are keywords of read_graph") from None
    warn(file["warnings"])
    ids = file["names"] or file["ids"].tolist() or range(1, file["nodes"] + 1)
    return GraphFile(np.stack([file["sources"], file["targets"]]), file["weights"], list(ids))


def write_graph(
    path: str | os.PathLike[str], graph: Any, weights: Any = None, *, nodes: int | None = None
) -> None:
    """Writes each edge once, as the command does: .mtx, .csv, .npy, or else "u v w" lines.

    Nodes keep their names. Those without count from 0, or from 1 in Matrix Market.
    """
    checked = Graph(Library(), form_of(graph, weights), nodes)
    names: Sequence[Any] = checked.form.names or range(checked.count_nodes())
    if all(isinstance(name, numbers.Integral) and 0 <= int(name) < 2**64 for name in names):
        ids = np.array(names, np.uint64)
        if checked.form.names:
            checked.edge_index = np.ascontiguousarray(ids.argsort().argsort()[checked.edge_index])
        warn(_core.write_graph(path, checked.core(), np.sort(ids).tolist(), []))
        return
    texts = [str(name) for name in names]
    if len(set(texts)) < len(texts):
        raise InputError("two nodes have the same name as text, so a file cannot tell them apart")
    if bad := [text for text in texts if not text or "\n" in text or "\r" in text]:
        raise InputError(f"a file cannot hold the name {bad[0]!r}")
    warn(_core.write_graph(path, checked.core(), [], texts))
