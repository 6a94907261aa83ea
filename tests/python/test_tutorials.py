"""Every block of code in the README and the tutorials runs, and prints what the page shows.

A page's blocks run in order, in an empty folder. A `text` block is the output of the block before
it. A block whose first line is a comment with only a file's name is saved as that file.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs/tutorials").glob("*.md"))]
# These would start the tests again, or install goku again.
NOT_RUN = r"^(\./dev test|cmake --install)\b"
NUMBER = r"(\d+\.\d+)"
# Training rounds differently on each kind of CPU, so its accuracies may differ by this much.
SLACK = {"pyg": 0.05}


def assert_shows(shown, printed, slack):
    """The words and the whole numbers must be equal, and the other numbers nearly so."""
    shown, printed = re.split(NUMBER, shown), re.split(NUMBER, printed)
    assert printed[::2] == shown[::2]
    expected = pytest.approx([*map(float, shown[1::2])], rel=1e-3, abs=slack)
    assert [*map(float, printed[1::2])] == expected


def install_for_the_executor(monkeypatch):
    """Stands in for the tutorial's installation, and links its program to the PTX executor."""
    if "GOKU_EXECUTOR_FLAGS" not in os.environ:
        pytest.skip("there is no CUDA build with the PTX executor")
    subprocess.check_call(["cmake", "--install", os.environ["GOKU_BUILD"], "--prefix", ".local"])
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("LDFLAGS", os.environ["GOKU_EXECUTOR_FLAGS"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_page_runs(page, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    if page.stem == "cuda":
        install_for_the_executor(monkeypatch)
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert "text" in dict(blocks)
    for language, code in blocks:
        printed = capfd.readouterr().out
        if language == "text":
            assert_shows(code, printed, SLACK.get(page.stem, 0))
        elif name := re.match(r"(?://|#) (\w+\.\w+)\n", code):
            Path(name[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {"__name__": "__main__"})
        elif not re.search(NOT_RUN, code, re.MULTILINE):
            assert language == "sh"
            subprocess.check_call(["bash", "-ec", code])
    for picture in re.findall(r"!\[.*?\]\(([\w.]+)\)", text):
        assert Path(picture).stat().st_size
