"""The rewiring transform."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

import torch
from torch_geometric.data import Data, HeteroData, InMemoryDataset

from goku import _core
from goku._catalog import MethodOptions, show_options
from goku._errors import InputError, warn
from goku.arrays.arguments import Duplicates, read_count
from goku.calls.call import Unpack
from goku.calls.rewire import NODE_ARRAYS, plain_options, rewire, run_method
from goku.calls.umap import UMAP, import_umap
from goku.pyg.collections import in_dataset, stored_graphs, with_graphs
from goku.pyg.hetero import Relation, read_relation, transform_relation
from goku.pyg.transform import Transform
from goku.pyg.writing import Writing

_Dataset = TypeVar("_Dataset")
_WRITING = ("fill_value", "edge_attrs", "output_weights", "added_type", "prefix")


class Rewire(Transform):
    """Rewires a `Data`, or each graph of a `Batch`. A graph's result does not depend on the others.

    A plain `Data` with a `batch` vector is a batch too. If that vector mixes the graphs' nodes, the
    new columns are sorted graph by graph. Each kind of warning is given once in each process. The
    transform returns a copy with these attributes:

    - `edge_index` is int64 and sorted. A kept edge has exactly the columns that it had, so repeats,
      self-loops and one-way arcs stay as they are. A new edge has both directions.
    - `edge_weight` has the new weights, with no gradient, in the type of the input's weights, or in
      float32 if those are integers or missing. If the data has an `edge_weight` that was not read,
      that attribute is carried, and the new weights are in `rewired_weight`.
    - `edge_type` is 0 for old edges and 1 for new edges. Existing types are kept, and new edges
      then get one more than their graph's largest, with a warning, unless `added_type` is set.
      LASER adds r - 2 to that type at the distance r. A hierarchy adds 0 upward, 1 downward and 2
      between clusters.
    - `edge_step` is 0 for old edges, and otherwise the step that added the edge.
    - `edge_origin` is each edge's position in its own graph's input, or -1 if it is new.
    - `num_nodes` is set if only the edges gave the number of nodes.

    Where the method adds nodes, it also sets these, and extends every node attribute:

    - `node_level` is 0 for the input's nodes, and counts from 1 for new nodes.
    - `node_parent` is the number of the node's cluster within its own graph, or -1.
    - `parent_index` is the cluster's row, which a `Batch` shifts. A top node is its own parent. A
      `HeteroData` does not get this attribute.
    - A new node gets False in booleans and in names whose last word is `mask`. In `y` it gets -100,
      which PyTorch's losses for classes ignore, or NaN in reals. In other reals it gets its
      members' mean, or zeros if it has no members. Other integers, and `time`, need `fill_value`.

    An attribute's length shows whether it belongs to the edges. These are the exceptions:

    - If the number of columns equals the number of nodes or of graphs, a name that starts with
      `edge_` or `node_` decides, as do PyTorch Geometric's own names, such as `x`, `pos` and
      `train_mask`. Otherwise the error asks for `edge_attrs`. If `edge_attrs` is a list, any such
      attribute that it omits does not belong to the edges.
    - The error also asks for `edge_attrs` for a `y` with an entry for each column, for entries that
      lie along a later axis or inside a dict or a list, and for a square array other than `x` that
      is sparse, symmetric or 0 on its diagonal, which may describe the old edges.
    - An attribute that has an entry for each column in only some graphs belongs to the whole graph.
      A batch leaves it alone. A transform that sees the graphs one by one raises an error at the
      first graph that disagrees.
    - `edge_label_index` with its labels, `face`, `pair_index`, the held-out edges of a link split
      and the outputs of a `prefix` hold nodes' numbers, and stay as they are. Any other integer
      index that a batch shifts may hold positions of columns, and is refused unless `edge_attrs`
      has False for it.
    - `adj`, `adj_t`, `edge_resistance` and `pair_resistance` describe the old edges, and are
      refused, so make them after rewiring. A sampler's `num_sampled_edges` is removed. An attribute
      of your own that has the name of an output is refused, and not overwritten.

    A bipartite `Data` is refused. So is a `Data` from `to_homogeneous()`, since
    `to_heterogeneous()` would drop the new edges. Rewire a `relation` of the `HeteroData` instead,
    or delete `data._edge_type_names`.

    Args:
        method, alpha, beta, seed, options: As for `goku.rewire`. Left out, `beta` is the method's
            own default. In place of an array, `start` and `coordinates` take the name of a node
            attribute, such as "pos". `seed=None` draws afresh at each call, from PyTorch's
            generator. A method that draws no random numbers refuses it.
        duplicates, device, threads, direct, memory_limit: As `help(goku)` describes them.
        features: The attribute that holds node features, if the data has it. None uses none.
        weights: The attribute that holds the weights, which is rewritten. By default it is
            `edge_weight` or else `weight`, if the data has one. None reads none.
        relation: The edge type of a `HeteroData` to rewire. Both its ends have one node type.
            The graphs of such a batch are rewired one by one.
        protected: A boolean edge attribute that marks the edges that must stay.
        prefix: Leaves the input's edges as they are, and sets `PREFIX_edge_index` and so on.
            Other edge attributes are then not carried, but `PREFIX_edge_origin` finds them. It may
            not contain "index", "batch", "adj" or "node", by which PyTorch Geometric batches.
        fill_value: What new edges and nodes get in their other attributes: a dict by name, or one
            value for all that hold integers. Integers and times need it, except `e_id` and `n_id`.
        edge_attrs: The attributes that belong to the edges, where their length does not show it.
            A dict has True for each of those, and False for any that goku is to leave as it is.
        output_weights: False leaves `edge_weight` out, for layers that take none.
        added_type: The `edge_type` of new edges. The default is 1 or, where the data has types,
            one more than the graph's largest. The types of LASER and of a hierarchy count
            up from it.
    """

    def __init__(
        self,
        method: str = "goku",
        alpha: int | None = None,
        beta: float | None = None,
        seed: int | None = 0,
        *,
        features: str | None = "x",
        weights: str | None = "edge_weight",
        duplicates: Duplicates | None = None,
        relation: Relation | None = None,
        protected: str | None = None,
        prefix: str | None = None,
        fill_value: Any = None,
        edge_attrs: Sequence[str] | Mapping[str, bool] | None = None,
        output_weights: bool = True,
        added_type: int | None = None,
        device: str | None = None,
        threads: int = 0,
        direct: bool = True,
        memory_limit: int = 0,
        **options: "Unpack[MethodOptions]",
    ) -> None:
        super().__init__(weights, duplicates, device, threads, direct, memory_limit)
        beta = 1.0 if beta is None and method == "goku" else beta
        given: dict[str, Any] = {**options, "alpha": alpha, "beta": beta, "seed": seed}
        arrays = {key: given[key] for key in NODE_ARRAYS if given.get(key) is not None}
        for option, name in {"features": features, "protected": protected, **arrays}.items():
            if not isinstance(name, str | None):
                raise TypeError(f"{option} must be the name of a node attribute or edge attribute")
        self.method, self.features, self.protected = method, features, protected
        self.relation = None if relation is None else read_relation(relation)
        self.options = _core.method_options(method, plain_options(given)) | arrays
        if self.options.get("coordinates") == UMAP:
            import_umap()
            self.options["seed"] = read_count(seed or 0, "seed", 2**64 - 1)
        if seed is None:
            if "seed" not in self.options:
                raise InputError(f"{method} draws nothing, so seed=None would change nothing")
            self.options["seed"] = None
        writing = Writing(fill_value, edge_attrs, output_weights, added_type, prefix)
        self.__dict__.update({key: vars(writing)[key] for key in _WRITING})
        self._warned: set[str] = set()
        self._seen: dict[str, set[str]] = {}
        # Rewiring an empty batch reports an option out of range now, and not in a worker.
        plain: Any = plain_options(self.options) | {"method": method, "duplicates": duplicates}
        plain["device"] = None if _core.runs_on_cuda(method) else device
        trial = rewire([[], []], node_offsets=[0], **plain)
        self._adds_nodes = trial.levels is not None

    def _shown(self) -> dict[str, Any]:
        names = ["features", "weights", *_WRITING[:4]]
        names += filter(vars(self).get, ("relation", "protected", "prefix", "duplicates"))
        options = {key: own for key, own in self.options.items() if key != "precise" or own}
        return {"method": self.method} | options | {key: vars(self)[key] for key in names}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_warned": set()}

    def forward(self, data: Any) -> Any:
        if self.relation is None:
            return self._rewire(data)
        read = ["batch", self.features, *(self.options.get(key) for key in NODE_ARRAYS)]
        shown = None if self._adds_nodes else read
        return transform_relation(self._rewire, data, self.relation, shown)

    def rewire_dataset(self, dataset: _Dataset) -> _Dataset:
        """A copy of an `InMemoryDataset` with every graph rewired, in one call on all threads.

        The data set's own `transform` still runs afterwards, as it does after a `pre_transform`.
        """
        if not isinstance(dataset, InMemoryDataset):
            raise TypeError(
                f"rewire_dataset takes an InMemoryDataset, not {type(dataset).__name__}; "
                "goku.pyg.transform_dataset takes any data set, or a list of graphs"
            )
        return cast(_Dataset, self._in_bulk(dataset))

    def _in_bulk(self, dataset: Any) -> Any:
        if self.relation is None or len(dataset) == 0:
            return in_dataset(dataset, self._rewire)
        return with_graphs(dataset, list(map(self, stored_graphs(dataset))))

    def _rewire(self, data: Any) -> Any:
        if isinstance(data, HeteroData):
            raise TypeError(
                "for HeteroData, name the relation, as in Rewire(relation=('a', 'to', 'a')); "
                "one between nodes of one type can be rewired, but one between two types cannot, "
                "since new edges would join nodes on the same side"
            )
        if not isinstance(data, Data):
            hint = "; use rewire_dataset" if isinstance(data, InMemoryDataset) else ""
            raise TypeError(f"Rewire takes a Data or a Batch, not {type(data).__name__}{hint}")
        options = self.options
        if options.get("seed", 0) is None:
            options = options | {"seed": int(torch.randint(2**63 - 1, (), device="cpu"))}
        writing = {key: vars(self)[key] for key in _WRITING} | {"seen": self._seen}
        with self._calling(data, writing, self._warn_once) as (call, form):
            features = form.features if self.features == "x" else self.features
            offsets = form.layout.node_offsets
            return run_method(call, self.method, options, features, self.protected, offsets).graph

    def _warn_once(self, messages: list[str]) -> None:
        """Issues each kind of warning once, however many graphs give cause for it."""
        for message in messages:
            kind = re.sub(r" \(.*?\)|\d[\d.,e+-]*|\b(is|are)\b", "", message)
            if kind not in self._warned:
                warn([message])
                self._warned.add(kind)


show_options(Rewire.__init__, _core.catalog())
