"""The examples in the manual run."""

import re
from pathlib import Path

import pytest

from graphs import assert_close


@pytest.mark.filterwarnings("ignore::goku.GokuWarning")
def test_the_examples_run():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert len(names["graphs"]) == 2
    given = {*map(tuple, names["club"].edge_index.T.tolist())}
    held_out = {
        *map(tuple, names["test"].edge_label_index.T[names["test"].edge_label == 1].tolist())
    }
    assert held_out and held_out <= given
    train = names["train"]
    assert (train.edge_type == 1).any()
    assert not held_out & {*map(tuple, train.edge_index.T[train.edge_type == 0].tolist())}
    assert_close(names["solver"].resistances([[0], [5]]), [7 / 3])
