"""The command, its JSON and Python call each thing by one name."""

import dataclasses
import inspect
import json
import os
import re
import subprocess

import numpy as np
import pytest

import goku
from graphs import assert_close, barbell

COMMAND = os.environ.get("GOKU_COMMAND")
pytestmark = pytest.mark.skipif(not COMMAND, reason="GOKU_COMMAND does not name the command")

GRAPH = barbell(6)
# What describes a run of the command or a file, and not a result.
OF_THE_RUN = {"device", "nodes", "seconds", "warnings", "method"}
OF_FILES = {"output", "columns", "names", "metis", "laplacian", "unweighted", "duplicates", "json"}
OF_FILES |= {"help", "report", "types", "parents"}


def run(*words, folder=None):
    return subprocess.run(
        [COMMAND, *words], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize(
    ("words", "call", "counts"),
    [
        ("rewire g.txt -o o.txt", lambda: goku.rewire(GRAPH), []),
        ("sparsify g.txt -o o.txt --edges 20", lambda: goku.sparsify(GRAPH, edges=20), []),
        ("fiedler g.txt", lambda: goku.fiedler(GRAPH), ["components"]),
        ("resistance g.txt -o o.txt", lambda: goku.effective_resistance(GRAPH), ["edges"]),
        ("compare g.txt g.txt", lambda: goku.compare(GRAPH, GRAPH), []),
        ("likelihood g.txt g.txt", lambda: goku.likelihood(GRAPH, GRAPH), []),
    ],
)
def test_json_fields_are_the_results_fields(tmp_path, words, call, counts):
    np.savetxt(tmp_path / "g.txt", GRAPH.T, "%d")
    summary = json.loads(run(*words.split(), "--device", "cpu", "--json", folder=tmp_path))
    result = call()
    keys = summary.keys() - OF_THE_RUN - set(counts)
    assert keys
    for key in keys:
        value = getattr(result, key)
        if key == "step_seconds":
            assert list(value) == list(summary[key])
        elif key == "solver":
            assert dataclasses.asdict(value) == summary[key]
        elif key == "rough_steps":
            assert value == summary[key]
        elif value is None or isinstance(value, bool):
            assert summary[key] is value
        else:
            assert_close(value, summary[key], atol=1e-12)


@pytest.mark.parametrize(
    ("name", "call", "shorthands"),
    [
        ("rewire", goku.rewire, {"labels"}),
        ("sparsify", goku.sparsify, set()),
        ("compare", goku.compare, set()),
        ("likelihood", goku.likelihood, set()),
        ("fiedler", goku.fiedler, set()),
        ("diagnose", goku.diagnose, set()),
        ("recommend", goku.recommend, set()),
        ("resistance", goku.effective_resistance, {"exact", "total"}),
        ("curvature", goku.curvature, {"seed"}),
    ],
)
def test_flags_are_keywords(name, call, shorthands):
    flags = re.findall(r"^ +(?:-\w, *)?--(?:no-)?([a-z-]+)", run(name, "--help"), re.MULTILINE)
    keywords = set(inspect.signature(call).parameters)
    assert {flag.replace("-", "_") for flag in flags} - OF_FILES - keywords == shorthands


@pytest.mark.parametrize("call", [goku.rewire, goku.pyg.Rewire])
def test_signatures_show_every_option(call):
    shown = inspect.signature(call).parameters
    assert {"guide", "tau", "start", "additions", "exact", "coordinates", "radius"} <= shown.keys()
    assert all(parameter.kind != parameter.VAR_KEYWORD for parameter in shown.values())
    assert "steps (borf): batches (default 3)" in goku.rewire.__doc__


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("fiedler", goku.fiedler),
        ("sparsify", goku.sparsify),
        ("curvature", goku.curvature),
        ("resistance", goku.total_resistance),
        ("solve", goku.LaplacianSolver.solve),
    ],
)
def test_defaults_are_the_librarys(name, call):
    stated = re.findall(r"--(\w+) \w+ .*\(default (\S+)\)", run(name, "--help"))
    parameters = inspect.signature(call).parameters
    pairs = [(parameters[key].default, value) for key, value in stated if key != "seed"]
    assert pairs and all(default == type(default)(value) for default, value in pairs)
