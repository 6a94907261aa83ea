"""A transform, or a `Compose` of them, on many graphs at once."""

import copy
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from torch_geometric.data import Batch, Data, Dataset, HeteroData, InMemoryDataset
from torch_geometric.transforms import Compose

from goku._errors import InputError
from goku.arrays.arguments import read_count
from goku.pyg.collections import stored_graphs, with_graphs
from goku.pyg.transform import Transform


def _steps(transform: Any) -> list[Callable[[Any], Any]]:
    # A subclass of Compose may do more than run its steps in turn.
    if type(transform) is Compose:
        return [step for part in transform.transforms for step in _steps(part)]
    if not callable(transform):
        raise TypeError(
            f"the first argument must be a transform or a Compose, not {type(transform).__name__}"
        )
    return [transform]


def _refuse_one_graph(graphs: Any, call: str) -> None:
    if isinstance(graphs, Data | HeteroData):
        raise TypeError(
            f"{call} takes many graphs; for one, call the transform itself, as for a Batch"
        )


def _checked(graphs: Iterable[Any]) -> list[Any]:
    """The graphs as a list. All need the same attributes, as a data set keeps only the first's."""
    out = list(graphs)
    for graph in out:
        if not isinstance(graph, Data | HeteroData):
            raise TypeError(f"a data set holds Data or HeteroData, not {type(graph).__name__}")
        if isinstance(graph, Batch):
            raise TypeError("a data set holds graphs, not batches; pass the loader's own dataset")
    keys = [set(graph.keys()) for graph in out]
    if odd := next((own ^ keys[0] for own in keys if own != keys[0]), None):
        raise InputError(f"only some of the graphs have {min(odd)!r}; give it to all or to none")
    return out


def transform_dataset(transform: Callable[[Any], Any], dataset: Any) -> Any:
    """An `InMemoryDataset` of every graph after `transform`, which may be a `Compose`.

    Each of goku's transforms takes all the graphs in one call. Any other step runs graph by graph.
    A data set's own `transform` still runs afterwards, as it does after a `pre_transform`.

    Args:
        dataset: An `InMemoryDataset`, of which the result is a copy; a `Dataset` that reads its
            graphs from disk; or any iterable of `Data`. It is left as it is.
    """
    steps = _steps(transform)
    _refuse_one_graph(dataset, "transform_dataset")
    if isinstance(dataset, InMemoryDataset):
        out = copy.copy(dataset)
    elif isinstance(dataset, Dataset):
        empty = InMemoryDataset(transform=dataset.transform)
        out = with_graphs(empty, _checked(stored_graphs(dataset)))
    else:
        out = with_graphs(InMemoryDataset(), _checked(dataset))
    for step in steps:
        if isinstance(step, Transform):
            out = step._in_bulk(out)
        else:
            # A step may change its argument, which may be what the data set has cached.
            graphs = (step(copy.copy(graph)) for graph in stored_graphs(out))
            out = with_graphs(out, _checked(graphs))
    return out


def transform_graphs(
    transform: Callable[[Any], Any], graphs: Iterable[Any], at_once: int = 2048
) -> Iterator[Any]:
    """Yields each graph after `transform`, for a data set that does not fit in memory.

    It reads `at_once` graphs, gives them to `transform_dataset`, and holds no others. Each result
    has arrays of its own, so saving one does not save its neighbours too. A data set's own
    `transform` runs first here, as it does in any loop over the data set.
    """
    if read_count(at_once, "at_once") == 0:
        raise InputError("at_once must be at least 1, not 0")
    _steps(transform)
    _refuse_one_graph(graphs, "transform_graphs")
    return _in_chunks(transform, iter(graphs), at_once)


def _in_chunks(transform: Any, graphs: Iterator[Any], at_once: int) -> Iterator[Any]:
    done = 0
    while chunk := list(islice(graphs, at_once)):
        try:
            results = transform_dataset(transform, chunk)
        except InputError as error:
            if done == 0:
                raise
            raise InputError(f"after the first {done} graphs, and counting anew: {error}") from None
        yield from (graph.clone() for graph in results)
        done += len(chunk)
