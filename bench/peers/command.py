"""Runs the goku command and reads its JSON summaries."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Summary = dict[str, Any]

# A child's peak memory starts from its parent's, so a small process has to stand between.
_REPORT_PEAK = """
import resource, subprocess, sys
summary = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True).stdout
peak = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print('{"peak_bytes": %d,' % peak, summary.lstrip()[1:])
"""


def _summary_of(*command: object) -> Summary:
    words = [*map(str, command), "--json"]
    process = subprocess.run(words, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise RuntimeError(f"{' '.join(words)}: {process.stderr}")
    summary: Summary = json.loads(process.stdout)
    return summary


class Goku:
    def __init__(self, program: Path) -> None:
        self.program = program.resolve()

    def __call__(self, *arguments: object) -> Summary:
        return _summary_of(self.program, *arguments)

    def best(self, threads: int, *arguments: object) -> Summary:
        """The fastest of up to three runs on the CPU, as many as start within a second."""
        runs: list[Summary] = []
        while len(runs) < 3 and sum(run["seconds"] for run in runs) < 1:
            runs.append(self(*arguments, "--device", "cpu", "--threads", threads))
        return min(runs, key=lambda run: run["seconds"])

    def on_ranks(self, ranks: int, *arguments: object) -> Summary:
        """One run of goku-mpi, with a thread for each rank."""
        start = ("mpirun", "--allow-run-as-root", "-n", ranks, f"{self.program}-mpi")
        return _summary_of(*start, *arguments, "--device", "cpu", "--threads", 1)

    def twice_at_once(self, *arguments: object) -> Summary:
        """The slower of two separate single-threaded runs that share the machine."""
        with ThreadPoolExecutor(2) as pool:
            runs = pool.map(lambda _: self(*arguments, "--device", "cpu", "--threads", 1), range(2))
            return max(runs, key=lambda run: run["seconds"])

    def with_peak_memory(self, threads: int, *arguments: object) -> Summary:
        """One run on the CPU, whose summary gains `peak_bytes`."""
        meter = (sys.executable, "-S", "-c", _REPORT_PEAK)
        return _summary_of(
            *meter, self.program, *arguments, "--device", "cpu", "--threads", threads
        )
