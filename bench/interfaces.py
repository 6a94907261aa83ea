"""Times each feature through C++, the command and Python, on the graph files that are named.

The C++ time is the library call's, as the command reports it. The command's time is that of its
whole process. Python is timed twice: on arrays, and from the file to an output file.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import goku

_ON_ONE_THREAD: dict[str, Any] = {"device": "cpu", "threads": 1}


@dataclass
class _Feature:
    """A command's words, the same call in Python, and how Python writes that call's result."""

    name: str
    words: tuple[object, ...]
    call: Callable[..., Any]
    write: Callable[[Any, Any], None] = lambda _graph, _result: None


def _features(folder: Path, graph: Path, edges: Any, nodes: int) -> list[_Feature]:
    mtx, npy, rhs, other = (folder / name for name in ("out.mtx", "out.npy", "b.npy", "other.mtx"))
    # A current along each of 16 edges sums to 0 in every component.
    b = np.zeros((nodes, 16))
    b[edges[0, :16], range(16)], b[edges[1, :16], range(16)] = 1, -1
    np.save(rhs, b)
    rewired = goku.rewire(edges)
    goku.write_graph(other, rewired)
    half = edges.shape[1] // 2

    def write_result(_graph: Any, result: Any) -> None:
        goku.write_graph(mtx, result, **_ON_ONE_THREAD)

    def write_values(_graph: Any, result: Any) -> None:
        np.save(npy, result.values)

    def method(name: str) -> _Feature:
        words = ("rewire", graph, "--method", name, "-o", mtx)
        return _Feature(f"rewire, {name}", words, partial(goku.rewire, method=name), write_result)

    return [
        *map(method, ("goku", "hierarchy", "swap", "sdrf", "fosr", "borf", "expander")),
        _Feature(
            "sparsify",
            ("sparsify", graph, "--edges", half, "-o", mtx),
            partial(goku.sparsify, edges=half),
            write_result,
        ),
        _Feature("diagnose", ("diagnose", graph), goku.diagnose),
        _Feature(
            "fiedler, 16 pairs",
            ("fiedler", graph, "--count", 16, "-o", npy),
            partial(goku.fiedler, count=16),
            lambda _graph, result: np.save(npy, result.vectors),
        ),
        _Feature(
            "resistance", ("resistance", graph, "-o", npy), goku.effective_resistance, write_values
        ),
        _Feature("curvature", ("curvature", graph, "-o", npy), goku.curvature, write_values),
        _Feature(
            "solve, 16 columns",
            ("solve", graph, "--rhs", rhs, "-o", npy),
            lambda given, **options: goku.LaplacianSolver(given, **options).solve(b),
            lambda _graph, result: np.save(npy, result.x),
        ),
        _Feature(
            "compare",
            ("compare", graph, other),
            lambda given, **options: goku.compare(
                given, rewired if given is edges else other, **options
            ),
        ),
    ]


def _best(run: Callable[[], Any], rounds: int) -> tuple[float, list[Any]]:
    """The least seconds of some runs, and all their results."""
    seconds, results = [], []
    for _ in range(rounds):
        start = time.perf_counter()
        results.append(run())
        seconds.append(time.perf_counter() - start)
    return min(seconds), results


def _library_seconds(summary: dict[str, Any]) -> float:
    """The time of the whole library call, from the summary that the command prints as JSON.

    For some methods, `seconds` leaves out the step that measures the result. `step_seconds` has it.
    """
    return float(max(summary["seconds"], sum(summary.get("step_seconds", {}).values())))


def _row(feature: _Feature, graph: Path, edges: Any, options: argparse.Namespace) -> str:
    words = [options.command, *map(str, feature.words), "--device=cpu", "--threads=1", "--json"]
    command, outputs = _best(
        lambda: subprocess.run(words, check=True, capture_output=True).stdout, options.rounds
    )
    library = min(_library_seconds(json.loads(output)) for output in outputs)
    on_arrays, _ = _best(lambda: feature.call(edges, **_ON_ONE_THREAD), options.rounds)
    on_files, _ = _best(
        lambda: feature.write(graph, feature.call(graph, **_ON_ONE_THREAD)), options.rounds
    )
    times = (f"{1000 * seconds:.1f}" for seconds in (library, command, on_arrays, on_files))
    return f"| {feature.name} | {' | '.join(times)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--command", required=True)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="the features whose names start with this")
    options = parser.parse_args()
    warnings.simplefilter("ignore", goku.GokuWarning)
    for graph in options.graphs:
        read = goku.read_graph(graph)
        edges = np.array(read.edge_index)
        print(f"\n{graph.name}, in milliseconds:\n")
        print("| Feature | C++ | Command | Python, arrays | Python, files |\n" + "|---" * 5 + "|")
        with tempfile.TemporaryDirectory() as folder:
            for feature in _features(Path(folder), graph, edges, len(read.names)):
                if feature.name.startswith(options.only):
                    print(_row(feature, graph, edges, options), flush=True)


if __name__ == "__main__":
    main()
