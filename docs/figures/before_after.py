"""Draws before_after.svg from the README's example. Run it with goku and Matplotlib installed."""

import re
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection

folder = Path(__file__).parent
readme = (folder.parents[1] / "README.md").read_text(encoding="utf-8")
example: dict[str, Any] = {}
exec(re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[0], example)
edges, result = example["edges"], example["result"]

# The cliques stand on an arch, each as a small circle of nodes.
clique, member = np.divmod(np.arange(32), 8)
turn = np.pi * (1 - clique / 3)
places = 3 * np.exp(1j * turn) + 0.9 * np.exp(1j * (turn + np.pi / 4 * (3.5 - member)))
points = np.c_[places.real, places.imag]

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "goku"})
_, (before, after) = plt.subplots(1, 2, figsize=(7, 2.3), layout="constrained")
once = result.graph[0] < result.graph[1]
for axis, title, old, new in [
    (before, "Before", edges, edges[:, :0]),
    (
        after,
        "After, with the new edges in orange",
        result.graph[:, once & (result.types == 0)],
        result.graph[:, once & (result.types == 1)],
    ),
]:
    axis.add_collection(LineCollection(list(points[old.T]), colors="gray", linewidths=0.6))
    axis.add_collection(LineCollection(list(points[new.T]), colors="orangered"))
    axis.scatter(*points.T, s=12, color="black", zorder=3)
    axis.set(title=title, aspect="equal")
    axis.axis("off")
plt.savefig(folder / "before_after.svg", metadata={"Date": None})
