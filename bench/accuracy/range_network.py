"""A residual network that takes the mean over each relation's neighbours, as RGCNConv does."""

from itertools import count

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.utils import scatter

from networks import Constant


class Relations:
    """A batch as the network reads it. One sparse product sums the messages of all relations."""

    def __init__(self, batch: Batch, relations: int) -> None:
        self.x = batch.x
        nodes = len(batch.x)
        weights = batch.edge_weight if "edge_weight" in batch else torch.ones(batch.num_edges)
        self.senders: list[Tensor | slice] = []
        cells, shares, columns = [], [], 0
        for relation in range(relations):
            own = batch.edge_type == relation
            source, target = batch.edge_index[:, own]
            senders, column = source.unique(return_inverse=True)
            # Picking rows costs more than it saves, unless few send.
            if 2 * len(senders) > nodes:
                senders, column = torch.arange(nodes), source
            self.senders.append(slice(None) if len(senders) == nodes else senders)
            cells.append(torch.stack([target, columns + column]))
            shares.append(weights[own] / scatter(weights[own], target, 0, nodes)[target])
            columns += len(senders)
        if relations:
            matrix = torch.sparse_coo_tensor(
                torch.cat(cells, 1), torch.cat(shares), (nodes, columns)
            )
            self.mean = Constant(
                matrix.coalesce().to_sparse_csr(), matrix.T.coalesce().to_sparse_csr()
            )


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.root = nn.Linear(width, width)
        self.messages = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(relations))

    def forward(self, h: Tensor, graph: Relations) -> Tensor:
        sent = [linear(h[rows]) for linear, rows in zip(self.messages, graph.senders, strict=True)]
        out: Tensor = self.root(h)
        return out + (graph.mean @ torch.cat(sent)[:, None])[:, 0] if sent else out


class RelationalNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int, width: int, layers: int, relations: int) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(inputs, width), nn.Linear(width, outputs)
        self.layers = nn.ModuleList(Layer(width, relations) for _ in range(layers))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(layers + 1))

    def forward(self, graph: Relations) -> Tensor:
        """A state for each node, for `last` to read."""
        h: Tensor = self.first(graph.x)
        for layer, norm in zip(self.layers, self.norms, strict=False):
            h = h + layer(norm(h), graph).relu()
        state: Tensor = self.norms[-1](h)
        return state


def parameters(inputs: int, outputs: int, width: int, layers: int, relations: int) -> int:
    return width * (inputs + outputs + 3 + layers * (width * (relations + 1) + 3)) + outputs


def width_for(budget: int, inputs: int, outputs: int, layers: int, relations: int) -> int:
    """The least width that has that many parameters."""
    return next(w for w in count(1) if parameters(inputs, outputs, w, layers, relations) >= budget)
