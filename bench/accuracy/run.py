"""Measures what rewiring does for a network's accuracy, and prints Markdown tables.

Each finished run is kept in the output folder, and is not repeated. Delete the folder after
changing goku or the networks.
"""

import argparse
import os
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path

import accuracy_studies
import encoding_speed
import probe_study
import range_studies
import recommend_study
import structure_studies
from accuracy_studies import ADD_NODES, COMPARED, PAPERS_COLUMNS, Lab
from data_sets import COLLECTIONS, NODE_SETS, data_folder
from store import Store
from trials import GROUP, SETTINGS

_FIXED_STUDIES: dict[str, Callable[[Lab], str]] = {
    "streets": range_studies.streets,
    "districts": range_studies.districts,
    "synthetic": range_studies.synthetic,
    "minesweeper": range_studies.minesweeper,
    "peptides": range_studies.peptides,
    "picks": recommend_study.picks,
    "recommend": recommend_study.losses,
    "probe": probe_study.probe,
    "pull": accuracy_studies.pull,
    "lighter": accuracy_studies.lighter,
    "ablation": accuracy_studies.ablation,
    "protocol": accuracy_studies.protocol,
    "blocks": structure_studies.blocks,
    "spectra": structure_studies.spectra,
    "side-by-side": structure_studies.side_by_side,
    "encodings": encoding_speed.encodings,
}
_STUDIES = ["comparison", *_FIXED_STUDIES]


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev accuracy", description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=_STUDIES, help="default: all")
    own = parser.add_argument_group(
        "the comparison", "Without --studies, any of these runs it alone."
    )
    own.add_argument("--data", nargs="+", choices=[*NODE_SETS, *COLLECTIONS])
    own.add_argument("--models", nargs="+", choices=["gcn", "gin"])
    own.add_argument("--methods", nargs="+", choices=list(SETTINGS))
    parser.add_argument("--splits", type=int, help=f"a multiple of {GROUP} (default 10 to 30)")
    parser.add_argument("--epochs", type=int, help="default: each study's own")
    parser.add_argument("--processes", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[2] / "build/accuracy")
    options = parser.parse_args()
    for name in ("splits", "epochs", "processes"):
        if vars(options)[name] is not None and vars(options)[name] < 1:
            parser.error(f"--{name} must be positive")
    if (options.splits or 0) % GROUP:
        parser.error(f"--splits must be a multiple of {GROUP}")
    chosen = options.data or options.models or options.methods
    options.studies = options.studies or (["comparison"] if chosen else _STUDIES)
    if chosen and "comparison" not in options.studies:
        parser.error("--data, --models and --methods are only for the comparison")
    on_nodes = options.data and set(options.data) <= set(NODE_SETS)
    if set(options.methods or ()) & set(ADD_NODES) and not on_nodes:
        parser.error(f"{' and '.join(ADD_NODES)} need --data, with node tasks alone")
    if options.output.is_file():
        parser.error(f"--output must be a folder, and {options.output} is a file")
    if options.studies != ["blocks"] and not data_folder().is_dir():
        parser.error(f"there is no {data_folder()}; set GOKU_DATA_DIR as docs/accuracy.md says")
    return options


def _compare(lab: Lab, options: argparse.Namespace) -> str:
    models = options.models or ["gcn", "gin"]
    papers = [column for column in PAPERS_COLUMNS if column[0] in models]
    columns = list(product(models, options.data)) if options.data else papers
    return accuracy_studies.comparison(lab, columns, options.methods or COMPARED)


def main() -> None:
    options = _parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    store = Store(options.output / "runs.jsonl", options.processes)
    lab = Lab(store, options.output, options.splits, options.epochs)
    for study in options.studies:
        text = _compare(lab, options) if study == "comparison" else _FIXED_STUDIES[study](lab)
        (options.output / f"{study}.md").write_text(text + "\n")
        print(f"## {study}\n\n{text}\n", flush=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
