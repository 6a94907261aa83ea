"""`goku-mpi` on two single-threaded ranks against one, and a cost model fitted to its times."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

from command import Goku
from results import RANKS, Row, Run
from workload import generate

# A graph with a cheap factor has exact resistances, which ranks do not share.
_GRAPHS = ("blocks-1M",)
_MOLECULES = 100_000
_ROUNDS = 3


def _write_molecules(folder: Path) -> None:
    """Chains of 10 to 26 atoms of 7 kinds, with rings of six."""
    random = np.random.default_rng(0)
    sizes = random.integers(10, 27, _MOLECULES)
    graph = np.repeat(np.arange(_MOLECULES), sizes)
    node = np.arange(len(graph))
    place = node - (sizes.cumsum() - sizes)[graph]
    chain, ring = node[place > 0], node[(place > 0) & (place % 5 == 0)]
    parts = {
        "A": np.c_[np.r_[chain, ring], np.r_[chain - 1, ring - 5]] + 1,
        "graph_indicator": graph + 1,
        "node_labels": random.integers(7, size=len(node)),
    }
    folder.mkdir()
    for name, values in parts.items():
        np.savetxt(folder / f"M_{name}.txt", values, fmt="%d", delimiter=", ")


@dataclass
class _Times:
    panels: int
    one_rank: float
    two_ranks: float
    twice_at_once: float


def _measure(goku: Goku, *arguments: object) -> _Times:
    """The least times. The three kinds take turns, so that a slow spell falls on all of them."""
    rounds = [
        (goku.on_ranks(1, *arguments), goku.on_ranks(2, *arguments), goku.twice_at_once(*arguments))
        for _ in range(_ROUNDS)
    ]
    least = (min(run["seconds"] for run in runs) for runs in zip(*rounds, strict=True))
    return _Times(rounds[0][0].get("projections", 0) // 16, *least)


def _row(name: str, times: _Times, notes: list[str]) -> Row:
    crowding = times.twice_at_once / times.one_rank
    notes.append(
        f"{name}: two separate runs at once take {crowding:.2f} times as long as one, "
        f"so this machine allows {2 / crowding:.2f}x"
    )
    peer = Run(times.one_rank, name="goku-mpi on 1 rank")
    return Row(RANKS, name, 1, Run(times.two_ranks), [peer])


def _fit(name: str, edges: int, runs: list[_Times]) -> str:
    """Least squares for seconds = crowding·(set-up + ⌈panels/ranks⌉·panel) + (ranks > 1)·sums."""
    crowding = sum(run.twice_at_once for run in runs) / sum(run.one_rank for run in runs)
    terms = np.array(
        [[1, run.panels, 0] for run in runs]
        + [[crowding, crowding * -(-run.panels // 2), 1] for run in runs]
    )
    seconds = np.array([run.one_rank for run in runs] + [run.two_ranks for run in runs])
    costs = nnls(terms / seconds[:, None], np.ones(len(seconds)))[0]
    setup, panel, sums = 1e9 * costs / edges
    return (
        f"{name}, in ns an edge: set-up {setup:.0f}, a panel {panel:.0f}, all sums {sums:.0f}; "
        f"crowding {crowding:.2f}; {[run.panels for run in runs]} panels; "
        f"largest misfit {np.abs(terms @ costs / seconds - 1).max():.0%}"
    )


def compare(folder: Path, goku: Goku, notes: list[str]) -> Iterator[Row]:
    _write_molecules(folder / "M")
    (folder / "out").mkdir()
    times = _measure(goku, "rewire", folder / "M", "-o", folder / "out")
    yield _row(f"{_MOLECULES:,} molecules", times, notes)
    file = folder / "graph.mtx"
    for name in _GRAPHS:
        edges = generate(name, file, goku)
        runs = [
            _measure(goku, "resistance", file, "-o", "/dev/null", "--error", error)
            for error in (0.014, 0.008, 0.005)
        ]
        yield _row(f"{name}, resistances at 0.5%", runs[-1], notes)
        notes.append(_fit(name, edges, runs))
