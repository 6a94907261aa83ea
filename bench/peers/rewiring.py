"""goku against itself: on two threads, and on ten times the edges."""

from collections.abc import Iterator
from pathlib import Path

from command import Goku
from results import MEMORY, SCALING, SPEEDUP, Row, Run
from workload import TEN_TIMES_LARGER, Workload, generate

# About a million, allowing for the edges outside the largest component.
_SPEEDUP_EDGES = 900_000


def speed_up(workload: Workload, goku: Goku, threads: list[int]) -> Iterator[Row]:
    if workload.edges < _SPEEDUP_EDGES or not {1, 2} <= set(threads):
        return
    command = ("rewire", workload.file, "-o", workload.folder / "rewired.mtx")
    one, two = (goku.best(count, *command)["seconds"] for count in (1, 2))
    yield Row(SPEEDUP, workload.name, 2, Run(two), [Run(one, name="goku on 1 thread")])


def scale(name: str, folder: Path, goku: Goku, threads: int) -> Iterator[Row]:
    """Time and memory on a whole generated graph, and on one with ten times the edges."""
    file = folder / "scaling.mtx"
    runs: dict[str, list[Run]] = {"rewire": [], "fiedler": [], "resistance": []}
    for graph in (name, TEN_TIMES_LARGER[name]):
        edges = generate(graph, file, goku)
        for command, times in runs.items():
            summary = goku.with_peak_memory(threads, command, file, "-o", "/dev/null")
            times.append(Run(summary["seconds"], name=f"goku on {graph}"))
            memory = (summary["peak_bytes"], 200 * edges + 800 * summary["nodes"])
            yield Row(MEMORY, f"{graph}, {command}", threads, times[-1], [], *memory)
    for command, (small, large) in runs.items():
        yield Row(SCALING, f"{TEN_TIMES_LARGER[name]}, {command}", threads, large, [small])
