"""Compares `goku-mpi rewire --partition` with one process, and prints docs/scaling.md's table."""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_GENERATED = {
    "grid": ("grid", "--rows", 1415, "--columns", 1415),
    "rmat": ("rmat", "--scale", 19, "--edges", 4_000_000),
}
_REAL = {"road_ny": "road_ny.mtx.gz", "wing": "wing.graph", "github": "github_social.csv"}
_OVER_THE_LOOPBACK = (
    "mpirun -q --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,tcp "
    "--mca btl_tcp_if_include lo --mca mpi_yield_when_idle 1"
)


@dataclass
class _Usage:
    """The CPU time and the traffic of all of a run's processes, and the largest one's memory."""

    seconds: float
    peak_bytes: float
    sent_bytes: float
    summary: dict[str, Any]


def _run(*command: object) -> dict[str, Any]:
    words = [*map(str, command), "--json"]
    summary: dict[str, Any] = json.loads(subprocess.check_output(words, text=True))
    return summary


def _measure(build: Path, graph: Path, output: Path, ranks: int, extra: list[str]) -> _Usage:
    """One run of `goku` if `ranks` is 0, and otherwise of `goku-mpi`."""
    record = output.with_suffix(".usage")
    meter = ("env", f"LD_PRELOAD={build}/bench/libpartition_meter.so", f"GOKU_METER={record}")
    rewire = ("rewire", graph, "-o", output)
    if ranks == 0:
        summary = _run(*meter, build / "goku", *rewire, "--device", "cpu", "--threads", 1)
    else:
        start = (*_OVER_THE_LOOPBACK.split(), "-n", ranks)
        summary = _run(*start, *meter, build / "goku-mpi", *rewire, "--partition", *extra)
    rows = [map(float, line.split()) for line in record.read_text().splitlines()]
    record.unlink()
    seconds, peaks, written = zip(*rows, strict=True)
    return _Usage(sum(seconds), max(peaks), sum(written) - output.stat().st_size, summary)


def _row(name: str, graph: Path, folder: Path, options: argparse.Namespace) -> list[str]:
    build = options.build.resolve()
    outputs = (folder / "alone.mtx", folder / "parted.mtx")
    extra = ["--scotch"] if options.scotch else []
    rounds = [
        (
            _measure(build, graph, outputs[0], 0, []),
            _measure(build, graph, outputs[1], options.ranks, extra),
        )
        for _ in range(options.rounds)
    ]
    alone, parted = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    edges = alone.summary["edges_before"]
    quality = ["", ""]
    if name in _REAL and options.compare:
        one, many = (_run(build / "goku", "compare", graph, output) for output in outputs)
        keys = ("total_resistance_after", "spectral_error")
        quality = [f"{many[key] / one[key] - 1:+.1%}" for key in keys]
    return [
        name,
        f"{alone.summary['nodes']:,}",
        f"{edges:,}",
        f"{parted.peak_bytes / 1e6:.0f} of {alone.peak_bytes / 1e6:.0f} MB, "
        f"{parted.peak_bytes / alone.peak_bytes:.0%}",
        f"{parted.seconds:.2f} for {alone.seconds:.2f} s, {parted.seconds / alone.seconds:.1f}×",
        f"{parted.summary['solver']['iterations']}",
        f"{parted.sent_bytes / edges:.0f}",
        *quality,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared/data")
    parser.add_argument("--graphs", nargs="+", choices=[*_GENERATED, *_REAL])
    parser.add_argument("--ranks", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scotch", action="store_true")
    parser.add_argument("--no-compare", dest="compare", action="store_false")
    options = parser.parse_args()
    print("| Graph | Nodes | Edges | A rank's peak | CPU time | Steps | Bytes sent an edge", end="")
    print(" | Total resistance | Spectral error |\n" + "|---" * 9 + "|")
    for name in options.graphs or [*_GENERATED, *_REAL]:
        with tempfile.TemporaryDirectory() as folder:
            graph = Path(folder) / "graph.mtx"
            if name in _GENERATED:
                _run(options.build / "goku", "generate", *_GENERATED[name], "-o", graph)
            else:
                graph = options.data / "graphs" / _REAL[name]
            print("|", " | ".join(_row(name, graph, Path(folder), options)), "|", flush=True)


if __name__ == "__main__":
    main()
