"""Whether `goku.recommend` picks what the trained networks prefer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

import goku
import range_studies
from accuracy_studies import Lab
from data_sets import NODE_SETS, WEB, load, split
from range_tasks import STREETS, TASKS
from report import table
from trials import SETTINGS

TUNING = ("cornell", "citeseer", "huangpu")
"""The tasks on which recommend's constants were chosen."""
RELATIONAL = (*STREETS, "minesweeper")
"""The tasks whose trained network reads edge types. The others have a GCN."""
NAMES = sorted([*NODE_SETS, *RELATIONAL], key=lambda name: name in TUNING)

_GCN_ARMS = ("none", "mlp", "goku", "goku-features")
_RELATIONAL_ARMS = {"none": "no rewiring", "mlp": "MLP", "virtual-node": "VirtualNode"}
_RELATIONAL_ARMS |= {name: name for name in ("goku", "swap", "hierarchy")}


def _known_nodes(name: str, seed: int) -> Tensor:
    """The training and validation nodes of the split that the trained networks get."""
    if name in RELATIONAL:
        train, validation, _ = TASKS[name].sets(seed)
        return train[0].asked | validation[0].asked
    return torch.cat(split(load(name).num_nodes, 0.6, seed)[:2])


@dataclass(frozen=True)
class Pick:
    data: str
    network: str
    seed: int
    is_shuffled: bool = False
    """Whether the labels are dealt out at random, so that nothing can help."""

    def run(self) -> tuple[str, str, dict[str, float]]:
        data, mask = load(self.data), _known_nodes(self.data, self.seed)
        order = np.random.default_rng([1, self.seed]).permutation(data.num_nodes)
        labels = data.y[order] if self.is_shuffled else data.y
        options = {"network": self.network, "seed": self.seed, "threads": 1}
        found = goku.recommend(data, labels=labels, mask=mask, **options)  # type: ignore[arg-type]
        return found.best, found.network, found.gains


def _picks(lab: Lab, name: str, network: str = "", is_shuffled: bool = False) -> list[Pick]:
    """One for each split. The network is the kind that was trained, unless it is given."""
    splits = lab.splits or (TASKS[name].runs if name in RELATIONAL else 20 if name in WEB else 10)
    network = network or ("relational" if name in RELATIONAL else "gcn")
    picks = [Pick(name, network, seed, is_shuffled) for seed in range(splits)]
    lab.store.complete(f"recommend, {name}", picks)
    return picks


def _counted(words: Sequence[str]) -> str:
    return ", ".join(f"{word} {count}" for word, count in Counter(words).most_common())


def _title(name: str) -> str:
    return f"{name}, used in tuning" if name in TUNING else name


def picks(lab: Lab) -> str:
    """What it recommends on each split, and its mean gains. This trains nothing."""
    shown = ("mlp", "goku", "goku-features", "hierarchy")
    rows = []
    for name in NAMES:
        own = [lab.store[pick] for pick in _picks(lab, name)]
        gains = [f"{np.mean([gains[arm] for _, _, gains in own]):+.1f}" for arm in shown]
        both = [lab.store[pick] for pick in _picks(lab, name, "both")]
        by_default = _counted(
            [best if best == "mlp" else f"{best} ({net})" for best, net, _ in both]
        )
        shuffled = [lab.store[pick][:2] for pick in _picks(lab, name, "both", is_shuffled=True)]
        false = f"{sum(pick != ['none', 'gcn'] for pick in map(list, shuffled))} of {len(shuffled)}"
        rows.append([_title(name), *gains, _counted([pick[0] for pick in own]), by_default, false])
    header = ["Picks for the trained network", "Picks by default", "Changes on shuffled labels"]
    return table(["Task", *shown, *header], rows)


def _trained(lab: Lab, name: str, picked: Sequence[str]) -> dict[str, float]:
    """The mean test score of each usual arm, and of each that was picked."""
    if name not in RELATIONAL:
        arms = list(dict.fromkeys([*_GCN_ARMS, *picked]))
        (scores,) = lab.measure("recommend", [("gcn", name)], arms).values()
        return {arm: float(own.mean()) for arm, own in scores.items()}
    scores = range_studies.scores_of_arms(lab, name, list(_RELATIONAL_ARMS.values()))
    return {arm: float(scores[title].mean()) for arm, title in _RELATIONAL_ARMS.items()}


def losses(lab: Lab, names: Sequence[str] = NAMES) -> str:
    """The points that its picks lose to the best trained arm, in the mean over the splits."""
    rows = []
    for name in names:
        picked = [lab.store[pick][0] for pick in _picks(lab, name)]
        scores = _trained(lab, name, [arm for arm in picked if arm in SETTINGS])
        best = max(scores, key=scores.__getitem__)
        # A pick that has no trained arm makes the loss NaN.
        loss = scores[best] - np.mean([scores.get(arm, np.nan) for arm in picked])
        arms = ", ".join(f"{arm} {score:.1f}" for arm, score in scores.items())
        verdict = "yes" if loss <= 1.5 else "**no**"
        rows.append([_title(name), arms, _counted(picked), f"{loss:.1f}", verdict])
    return table(["Task", "Trained arms", "Picks", "Loss", "Within 1.5"], rows)
