"""Why a trial without training misses the hierarchy's gain on Peptides-func.

A ridge regression reads the pooled states of the long-range study's network as that trains. Before
the first step, those are random features of the kind that `goku.recommend` scores.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch_geometric.nn import global_mean_pool

from accuracy_studies import Lab
from range_arms import ARMS
from range_network import RelationalNetwork
from range_studies import CONTROL, Examples, examples_of, network_for
from range_tasks import TASKS
from report import table

_TASK = TASKS["Peptides-func"]
_STEPS = (0, 100, 400, _TASK.steps)


def _pooled(network: RelationalNetwork, examples: list[Examples]) -> tuple[Tensor, Tensor]:
    states = [global_mean_pool(network(own.graph)[own.real], own.graph_of) for own in examples]
    return torch.cat(states).double(), torch.cat([own.y for own in examples]).double()


@torch.no_grad()  # type: ignore[untyped-decorator]
def _ridge_score(network: RelationalNetwork, train: list[Examples], test: list[Examples]) -> float:
    # Batch normalisation has no running statistics before the first step.
    _pooled(network.train(), train[:40])
    (x, y), (held, truth) = _pooled(network.eval(), train), _pooled(network, test)
    mean = x.mean(0)
    gram = (x - mean).T @ (x - mean)
    gram += 1e-3 * gram.diagonal().mean() * torch.eye(len(gram))
    return _TASK.score((held - mean) @ torch.linalg.solve(gram, (x - mean).T @ y), truth)


@dataclass(frozen=True)
class Probe:
    arm: str
    seed: int

    def run(self) -> list[float]:
        """The regression's test score after each number of steps."""
        train, _, test = examples_of(_TASK, ARMS[self.arm], self.seed)
        network = network_for(_TASK, ARMS[self.arm], train[0], self.seed)
        optimizer = torch.optim.Adam(network.parameters(), _TASK.rates[0], fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _TASK.steps)
        scores = [_ridge_score(network, train, test)]
        for step in range(1, _TASK.steps + 1):
            part = train[step % len(train)]
            optimizer.zero_grad()
            _TASK.loss(part.answers(network.train()), part.y).backward()
            optimizer.step()
            schedule.step()
            if step in _STEPS:
                scores.append(_ridge_score(network, train, test))
        return scores


def probe(lab: Lab) -> str:
    probes = {arm: [Probe(arm, seed) for seed in range(2)] for arm in (CONTROL, "hierarchy")}
    lab.store.complete("probe", [own for runs in probes.values() for own in runs])
    rows = [
        [arm, *(f"{score:.1f}" for score in np.mean([lab.store[own] for own in runs], 0))]
        for arm, runs in probes.items()
    ]
    return table(["Steps of training", *map(str, _STEPS)], rows)
