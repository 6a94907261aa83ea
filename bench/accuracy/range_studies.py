"""Whether rewiring helps a shallow network where distance matters."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.nn import global_mean_pool

from accuracy_studies import Lab
from range_arms import ARMS, Arm
from range_network import RelationalNetwork, Relations, parameters, width_for
from range_tasks import SHAPES, STREETS, TASKS, Task
from report import interval, table
from training import NOTHING, better

CONTROL = "no rewiring"
_WIDTH = 32
"""Of the hierarchy's network. Every other is as wide as gives it as many parameters."""
_CHECKS = 20
_MAIN_ARMS = [arm for arm in ARMS if arm not in ("expander", "hierarchy, types ignored")]


class Examples:
    """Some graphs after an arm's rewiring. Only the input's nodes are asked or pooled."""

    def __init__(self, arm: Arm, graphs: list[Data], seed: int) -> None:
        marked = [Data(g.x, g.edge_index, real=torch.ones(g.num_nodes) > 0) for g in graphs]
        batch = arm.graph(marked, seed)
        self.graph = Relations(batch, arm.relations)
        self.real = batch.real.nonzero()[:, 0]
        self.graph_of = batch.batch[self.real]
        self.ask(graphs)

    def ask(self, graphs: list[Data]) -> "Examples":
        self.y = torch.cat([graph.y for graph in graphs])
        self.asked = torch.cat([graph.asked for graph in graphs]) if "asked" in graphs[0] else None
        return self

    def answers(self, network: RelationalNetwork) -> Tensor:
        h = network(self.graph)
        if self.asked is None:
            return network.last(global_mean_pool(h[self.real], self.graph_of))
        return network.last(h[self.real[self.asked]])


def examples_of(task: Task, arm: Arm, seed: int) -> list[list[Examples]]:
    train, validation, test = task.sets(seed)
    if len(train) == 1:
        first = Examples(arm, train, seed)
        return [[first], *([copy.copy(first).ask(own)] for own in (validation, test))]
    train = [train[i] for i in np.random.default_rng(seed).permutation(len(train))]
    return [
        [Examples(arm, own[i : i + size], seed) for i in range(0, len(own), size)]
        for own, size in ((train, task.batch), (validation, 100), (test, 100))
    ]


def network_for(task: Task, arm: Arm, example: Examples, seed: int) -> RelationalNetwork:
    shape = example.graph.x.shape[1], task.outputs
    layers = task.deep if arm.is_deep else task.layers
    budget = parameters(*shape, _WIDTH, task.layers, ARMS["hierarchy"].relations)
    width = width_for(budget, *shape, layers, arm.relations)
    torch.manual_seed(seed)
    return RelationalNetwork(*shape, width, layers, arm.relations)


@torch.no_grad()  # type: ignore[untyped-decorator]
def _judge(task: Task, network: RelationalNetwork, examples: list[Examples]) -> list[float]:
    network.eval()
    out = torch.cat([part.answers(network) for part in examples])
    y = torch.cat([part.y for part in examples])
    return [task.score(out, y), -float(task.loss(out, y))]


@dataclass(frozen=True)
class RangeTrial:
    task: str
    arm: str
    rate: float
    steps: int
    seed: int

    def run(self) -> list[float]:
        """The validation score and negated loss at the best check, and the test score there."""
        task, arm = TASKS[self.task], ARMS[self.arm]
        train, validation, test = examples_of(task, arm, self.seed)
        network = network_for(task, arm, train[0], self.seed)
        optimizer = torch.optim.Adam(network.parameters(), self.rate, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, self.steps)
        order = torch.cat([torch.randperm(len(train)) for _ in range(self.steps // len(train) + 1)])
        best, chosen = NOTHING, copy.deepcopy(network)
        for step in range(1, self.steps + 1):
            part = train[order[step - 1]]
            network.train()
            optimizer.zero_grad()
            task.loss(part.answers(network), part.y).backward()
            optimizer.step()
            schedule.step()
            if step * _CHECKS % self.steps < _CHECKS:
                now = _judge(task, network, validation)
                if (best := better(best, now)) is now:
                    chosen = copy.deepcopy(network)
        return [*best[:2], _judge(task, chosen, test)[0]]


def scores_of_arms(lab: Lab, name: str, arms: Sequence[str]) -> dict[str, np.ndarray]:
    """Each run's test score, at the rate that its own validation picks."""
    task = TASKS[name]
    trials = {
        arm: [
            [RangeTrial(name, arm, rate, lab.epochs or task.steps, seed) for rate in task.rates]
            for seed in range(lab.splits or task.runs)
        ]
        for arm in arms
    }
    lab.store.complete(name, [trial for runs in trials.values() for own in runs for trial in own])
    return {
        arm: np.array([reduce(better, (lab.store[t] for t in own), NOTHING)[2] for own in runs])
        for arm, runs in trials.items()
    }


def _report(lab: Lab, names: Sequence[str], arms: Sequence[str], with_gains: bool = False) -> str:
    columns: dict[str, list[str]] = {}
    for name in names:
        scores = scores_of_arms(lab, name, arms)
        digits = 2 if name == "shortest paths" else 1
        columns[name] = [interval(abs(scores[arm]), digits=digits) for arm in arms]
        if with_gains:
            gains = {arm: interval(scores[arm] - scores[CONTROL], "+") for arm in arms}
            columns[f"{name}, gain"] = list((gains | {CONTROL: ""}).values())
    return table(["", *columns], zip(arms, *columns.values(), strict=True))


def streets(lab: Lab) -> str:
    return _report(lab, STREETS, list(ARMS), with_gains=True)


def districts(lab: Lab) -> str:
    """With whole districts held out, a network gains nothing from labels being alike nearby."""
    arms = [CONTROL, "MLP", "hierarchy"]
    return _report(lab, [f"{name}, by district" for name in STREETS], arms, with_gains=True)


def synthetic(lab: Lab) -> str:
    return _report(lab, [*SHAPES, "NeighborsMatch", "shortest paths"], _MAIN_ARMS)


def minesweeper(lab: Lab) -> str:
    return _report(lab, ["minesweeper"], _MAIN_ARMS)


def peptides(lab: Lab) -> str:
    return _report(lab, ["Peptides-func"], _MAIN_ARMS)
