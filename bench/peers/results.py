"""What the comparison measures, and the ratios that goku aims for."""

import math
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    MEASURED = "measured"
    PROJECTED = "projected"
    LOWER_BOUND = "lower bound"
    FAILED = "failed"


@dataclass
class Run:
    """One side's time, and the error that it was measured to have."""

    seconds: float
    error: float | None = None
    kind: Kind = Kind.MEASURED
    setting: str = ""
    name: str = ""


@dataclass(frozen=True)
class Task:
    name: str
    # The ratio to reach on every graph, and in the geometric mean.
    every: float
    mean: float | None = None
    lower_is_better: bool = False
    largest_error: float | None = None

    def reaches(self, ratio: float, reach: float) -> bool:
        # Against a peer, within 20% is a tie.
        return ratio <= reach if self.lower_is_better else ratio >= (0.8 if reach == 1 else reach)


# The 5% is an expectation, so a single run gets a twentieth more.
RESISTANCES = Task("resistances", every=1, mean=4, largest_error=0.0525)
FIEDLER = Task("fiedler", every=1, mean=1.5, largest_error=1e-6)
PAIRS = Task("16 pairs", every=1, mean=2, largest_error=1e-6)
SOLVES = Task("solves", every=1, mean=3, largest_error=1e-6)
# The error is the share by which the total resistance exceeds that of the other rewiring.
REWIRE = Task("rewire", every=1, mean=2.5, largest_error=0.02)
SPEEDUP = Task("speed-up", every=1.6)
SCALING = Task("scaling", every=13, lower_is_better=True)
MEMORY = Task("memory", every=1, lower_is_better=True)
COLLECTIONS = Task("collections", every=100)
RANKS = Task("2 ranks", every=1.7)
TASKS = (RESISTANCES, FIEDLER, PAIRS, SOLVES, REWIRE, SPEEDUP, SCALING, MEMORY, COLLECTIONS, RANKS)


@dataclass
class Row:
    task: Task
    graph: str
    threads: int
    goku: Run
    # What goku is compared with, best first.
    peers: list[Run] = field(default_factory=list)
    peak_bytes: int = 0
    allowed_bytes: int = 0

    @property
    def ratio(self) -> float:
        if self.task is MEMORY:
            return self.peak_bytes / self.allowed_bytes
        if self.peers[0].kind is Kind.FAILED:
            return math.nan
        if self.task.lower_is_better:
            return self.goku.seconds / self.peers[0].seconds
        return self.peers[0].seconds / self.goku.seconds

    @property
    def accurate(self) -> bool:
        """Whether goku's error is within the task's, which NaN is not."""
        bound = self.task.largest_error
        return bound is None or (self.goku.error is not None and self.goku.error <= bound)
