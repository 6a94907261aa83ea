"""`goku-mpi` on two single-threaded ranks against one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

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
    return _Times(*least)


def _row(name: str, times: _Times, notes: list[str]) -> Row:
    crowding = times.twice_at_once / times.one_rank
    notes.append(
        f"{name}: two separate runs at once take {crowding:.2f} times as long as one, "
        f"so this machine allows {2 / crowding:.2f}x"
    )
    peer = Run(times.one_rank, name="goku-mpi on 1 rank")
    return Row(RANKS, name, 1, Run(times.two_ranks), [peer])


def compare(folder: Path, goku: Goku, notes: list[str]) -> Iterator[Row]:
    _write_molecules(folder / "M")
    (folder / "out").mkdir()
    times = _measure(goku, "rewire", folder / "M", "-o", folder / "out")
    yield _row(f"{_MOLECULES:,} molecules", times, notes)
    file = folder / "graph.mtx"
    for name in _GRAPHS:
        generate(name, file, goku)
        times = _measure(goku, "resistance", file, "-o", "/dev/null", "--error", 0.005)
        yield _row(f"{name}, resistances at 0.5%", times, notes)
