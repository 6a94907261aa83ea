"""Writing any kind of graph to a file, through the command's writers."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from goku import _core
from goku._errors import InputError
from goku.calls.call import Common, Unpack, calling, shows_common
from goku.forms.named import are_integers


@shows_common
def write_graph(
    path: str | os.PathLike[str], graph: Any, weights: Any = None, **common: "Unpack[Common]"
) -> None:
    """Writes each edge once, as the command does: .mtx, .csv, .npy, or else "u v w" lines.

    Nodes keep their names. Those without count from 0, or from 1 in Matrix Market.
    """
    with calling(graph, weights, **common) as call:
        call.require_cpu("write_graph")
        names: Sequence[Any] = call.form.names or range(call.count_nodes())
        ids, texts = [], []
        if are_integers(names) and min(names, default=0) >= 0 and max(names, default=0) < 2**64:
            numbers = np.fromiter(names, np.uint64, len(names))
            order = numbers.argsort()
            ids = numbers[order].tolist()
            # The writer needs ids that increase, so the nodes are renumbered in the ids' order.
            if (numbers[:-1] > numbers[1:]).any():
                call.edge_index = order.argsort().take(call.edge_index)
        else:
            texts = [str(name) for name in names]
        if len(set(texts)) < len(texts):
            raise InputError("two nodes have the same name as text, so a file would merge them")
        if bad := [text for text in texts if not text or "\n" in text or "\r" in text]:
            raise InputError(f"a file cannot hold the name {bad[0]!r}")
        call.form.warnings += _core.write_graph(path, call.core(), ids, texts)
