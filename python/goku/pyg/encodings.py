"""Positional and structural encodings, as transforms for PyTorch Geometric."""

from typing import Any, ClassVar

import torch
from torch_geometric.data import Data, InMemoryDataset

from goku import _core
from goku._errors import InputError
from goku.arrays.arguments import Duplicates, read_count
from goku.arrays.libraries import Array
from goku.calls.call import Call
from goku.calls.tools import effective_resistance
from goku.pyg.collections import graph_of, in_dataset, offsets_of, stored_graphs
from goku.pyg.transform import Transform


def _refuse_later_edges(dataset: Any) -> None:
    """Refuses a data set whose own transform changes the edges after they have been encoded."""
    if dataset.transform is None or len(dataset) == 0:
        return
    with torch.random.fork_rng([]):
        stored, shown = dataset.get(dataset.indices()[0]), dataset[0]
    arcs = [getattr(own, "edge_index", None) for own in (stored, shown)]
    if all(map(torch.is_tensor, arcs)) and not torch.equal(*arcs):
        raise InputError(
            "this data set's transform changes the edges after they would be encoded; "
            "put the encoding behind it with Compose, or set the transform afterwards"
        )


def _read_columns(count: int, name: str) -> int:
    if (columns := read_count(count, name, 1024)) == 0:
        raise InputError(f"{name} must be from 1 to 1024, not 0")
    return columns


def _check_names(attr_name: str | None, **others: str | None) -> None:
    """Refuses names under which the outputs would replace the graph, or each other."""
    for option, name in {"attr_name": attr_name, **others}.items():
        if not isinstance(name, str | None):
            raise TypeError(f"{option} must be the name of an attribute, or None, not {name!r}")
        if name in ("", "edge_index", "edge_weight", "num_nodes", "batch", "ptr"):
            raise InputError(f"{option} must name an attribute for the nodes, not {name!r}")
    names = [attr_name or "x", *filter(None, others.values())]
    if len(set(names)) < len(names):
        raise InputError(f"the vectors, eigenvalues and mask need different names, not {names}")


def _as_attribute(form: Any, name: str | None, values: Array) -> dict[str, Array]:
    """An encoding in float32 under `name` or, if that is None, as further columns of `x`."""
    values = form.on_nodes(values)
    if name is not None or (x := form.layout.data.x) is None:
        return {name or "x": values.float()}
    x = torch.as_tensor(x).to_dense()
    # If x holds integers, its dtype would round the values to 0, so float32 is used.
    values = values.to(x.device, x.dtype if x.is_floating_point() else torch.float32)
    return {"x": torch.cat([x[:, None] if x.ndim == 1 else x, values], 1)}


class _Encoding(Transform):
    def _in_bulk(self, dataset: Any) -> Any:
        _refuse_later_edges(dataset)
        try:
            return in_dataset(dataset, self.forward)
        except InputError as error:
            raise self._in_own_numbers(error, dataset) from None

    def _in_own_numbers(self, error: InputError, dataset: Any) -> InputError:
        """Finds the graph at fault, so that an error can use that graph's own node numbers."""
        for place, graph in enumerate(stored_graphs(dataset)):
            try:
                self._check(graph)
            except InputError as own:
                # An option that is at fault gives the same message for any graph.
                if str(own) != str(error):
                    return InputError(f"in graph {place}, counting from 0, {own}")
                break
        return error

    def _check(self, graph: Any) -> None:
        """Raises what is wrong with the graph's arcs or weights."""
        self(graph)

    def forward(self, data: Any) -> Any:
        if isinstance(data, InMemoryDataset):
            return self._in_bulk(data)
        if not isinstance(data, Data):
            raise TypeError(
                f"{type(self).__name__} takes a Data, a Batch or an InMemoryDataset, "
                f"not {type(data).__name__}; goku.pyg.transform_dataset takes any data set"
            )
        with self._calling(data, {}) as (call, form):
            return self._encode(call, form)

    def _encode(self, call: Call, form: Any) -> Any:
        raise NotImplementedError


class LaplacianPE(_Encoding):
    """Stands in for `AddLaplacianEigenvectorPE`, on a `Data`, a `Batch` or a whole data set.

    Each component gets the `k` eigenvectors of its normalized Laplacian that follow its null
    vector, in float32. Each vector's first sizeable entry is positive. A component of `k` nodes
    or fewer has too few vectors, and gets `padding` in the other columns.

    Args:
        attr_name: The attribute to set. None appends the vectors to `x`.
        is_undirected: Has no effect, as every graph is taken to be undirected.
        normalized: False takes the Laplacian D - A itself.
        null_vector: Begins with the component's null vector, as one of the `k`.
        eigenvalues_name: An attribute to set to the `k` eigenvalues of each node's component.
        mask_name: An attribute to set to False where a node's row is padded, and True elsewhere.
        padding: What the vectors and the eigenvalues are padded with. GraphGPS takes NaN.
        weights, duplicates, device, threads, direct, memory_limit: As for `Rewire`.
    """

    _USUAL: ClassVar[dict[str, Any]] = Transform._USUAL | {
        "normalized": True,
        "null_vector": False,
        "eigenvalues_name": None,
        "mask_name": None,
        "padding": 0,
    }

    def __init__(
        self,
        k: int,
        attr_name: str | None = "laplacian_eigenvector_pe",
        is_undirected: bool = False,
        *,
        normalized: bool = True,
        null_vector: bool = False,
        eigenvalues_name: str | None = None,
        mask_name: str | None = None,
        padding: float = 0,
        weights: str | None = "edge_weight",
        duplicates: Duplicates | None = None,
        device: str | None = None,
        threads: int = 0,
        direct: bool = True,
        memory_limit: int = 0,
    ) -> None:
        self.k, self.attr_name = _read_columns(k, "k"), attr_name
        self.normalized, self.null_vector, self.padding = normalized, null_vector, float(padding)
        self.eigenvalues_name, self.mask_name = eigenvalues_name, mask_name
        _check_names(attr_name, eigenvalues_name=eigenvalues_name, mask_name=mask_name)
        # PyTorch Geometric's normalization=None means D - A, so None must not pass for the default.
        if normalized is None:
            raise TypeError("normalized must be True or False, not None; False takes D - A")
        super().__init__(weights, duplicates, device, threads, direct, memory_limit)

    def _encode(self, call: Call, form: Any) -> Any:
        offsets = form.layout.node_offsets
        # The eigenvalues also show where the padding is, since they are infinite there.
        needs_values = bool(self.eigenvalues_name or self.mask_name or self.padding)
        options = {"count": self.k, "normalized": self.normalized, "null_vector": self.null_vector}
        found = call.run(_core.laplacian_encoding, offsets, options | {"eigenvalues": needs_values})
        vectors, values = found["vectors"], found["eigenvalues"]
        new: dict[str, Array] = {}
        if needs_values:
            mask = values.isfinite()
            vectors = vectors.where(mask, self.padding)
            if self.eigenvalues_name:
                new |= _as_attribute(form, self.eigenvalues_name, values.where(mask, self.padding))
            if self.mask_name:
                new[self.mask_name] = form.on_nodes(mask)
        return form.with_attributes(_as_attribute(form, self.attr_name, vectors) | new, offsets)


class RandomWalkPE(_Encoding):
    """Stands in for `AddRandomWalkPE`, on a `Data`, a `Batch` or a whole data set.

    Each node gets the probabilities that a walk from it is back after 1 to `walk_length` steps, in
    float32. A walk takes an edge or a self-loop in proportion to its weight, and an isolated node
    has zeros. An arc with none back is refused. So are repeated arcs, and two directions of
    different weights, unless `duplicates` gives a rule.

    Args:
        attr_name: The attribute to set. None appends the probabilities to `x`.
        error: Exact values take quadratic time where a few steps reach much of a large graph,
            and by default such a graph is refused.
            An error such as 0.05 allows estimates, with that root mean square of the relative error
            at even steps. An error of 0 computes exact values, however long that takes.
        seed: The seed of the random vectors of an estimate.
        weights, duplicates, device, threads, direct, memory_limit: As for `Rewire`.
    """

    _USUAL: ClassVar[dict[str, Any]] = Transform._USUAL | {"error": None, "seed": 0}

    def __init__(
        self,
        walk_length: int,
        attr_name: str | None = "random_walk_pe",
        *,
        error: float | None = None,
        seed: int = 0,
        weights: str | None = "edge_weight",
        duplicates: Duplicates | None = None,
        device: str | None = None,
        threads: int = 0,
        direct: bool = True,
        memory_limit: int = 0,
    ) -> None:
        self.walk_length, self.attr_name = _read_columns(walk_length, "walk_length"), attr_name
        self.error, self.seed = error, read_count(seed, "seed", 2**64 - 1)
        _check_names(attr_name)
        super().__init__(weights, duplicates, device, threads, direct, memory_limit)

    def _check(self, graph: Any) -> None:
        # A walk of one step finds the same faults as a long walk, and takes no quadratic time.
        RandomWalkPE(1, error=self.error, weights=self.weights, **self._common)(graph)

    def _encode(self, call: Call, form: Any) -> Any:
        offsets = form.layout.node_offsets
        options = {"walk_length": self.walk_length, "error": self.error, "seed": self.seed}
        found = call.run(_core.random_walk_encoding, offsets, options | {"both_directions": True})
        return form.with_attributes(_as_attribute(form, self.attr_name, found["values"]), offsets)


class ResistanceEncoding(_Encoding):
    """Sets `edge_resistance`: each column's effective resistance, in float32.

    It takes a `Data`, a `Batch` or a whole data set.

    Args:
        all_pairs: Sets `pair_index` and `pair_resistance` instead, for every ordered pair of
            nodes of each graph, row by row. A graph may have up to 1,024 nodes. The resistance
            across components is infinite.
        error: The root mean square of the relative error that edges may have.
        weights, duplicates, device, threads, direct, memory_limit: As for `Rewire`.
    """

    MOST_NODES = 1024
    """In a graph, for all pairs."""

    def __init__(
        self,
        all_pairs: bool = False,
        *,
        error: float = 0,
        weights: str | None = "edge_weight",
        duplicates: Duplicates | None = None,
        device: str | None = None,
        threads: int = 0,
        direct: bool = True,
        memory_limit: int = 0,
    ) -> None:
        self.all_pairs, self.error = all_pairs, error
        super().__init__(weights, duplicates, device, threads, direct, memory_limit)

    def _encode(self, call: Call, form: Any) -> Any:
        offsets, arcs = form.layout.node_offsets, call.edge_index
        graphs = graph_of(offsets, arcs[0])
        counts = torch.bincount(graphs, minlength=len(offsets) - 1)
        if not self.all_pairs:
            values = call.run(_core.effective_resistance, {"error": self.error})["values"].float()
            return form.with_attributes({"edge_resistance": values}, offsets_of(counts))
        sizes = offsets.diff()
        if (most := int(sizes.max())) > self.MOST_NODES:
            raise InputError(f"all pairs are for up to {self.MOST_NODES} nodes a graph, not {most}")
        pairs, values = [], []
        columns = graphs.argsort(stable=True).split(counts.tolist())
        for start, size, own in zip(offsets.tolist(), sizes.tolist(), columns, strict=False):
            local = torch.cartesian_prod(*[torch.arange(size, device=arcs.device)] * 2).T
            graph = (arcs[:, own] - start, None if call.weights is None else call.weights[own])
            values.append(
                effective_resistance(*graph, nodes=size, pairs=local, **self._common).values
            )
            pairs.append(local + start if form.order is None else form.order[local + start])
        new = {"pair_index": torch.cat(pairs, 1), "pair_resistance": torch.cat(values).float()}
        return form.with_attributes(new, offsets_of(sizes.square()))
