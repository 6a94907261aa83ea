"""The manylinux wheel carries its libraries and their licences, and installs the command."""

import importlib.metadata
import os
import re
import signal
import subprocess

import pytest

import goku

COMMAND = os.environ.get("GOKU_COMMAND")
pytestmark = pytest.mark.skipif(
    "GOKU_BUILD" not in os.environ, reason="check.sh has not installed the manylinux wheel"
)


def test_only_the_c_and_cpp_runtimes_and_zlib_come_from_the_system():
    listing = subprocess.check_output(["ldd", goku._core.__file__], text=True)
    paths = dict(re.findall(r"lib([\w+]+)\S* => (\S+)", listing))
    carried = {name for name, path in paths.items() if "goku_graph.libs" in path}
    assert carried == {"amd", "fmt", "gomp", "qhull_r", "suitesparseconfig", "utf8proc"}
    assert paths.keys() - carried <= {"c", "gcc_s", "m", "stdc++", "z"}


def test_all_the_code_in_it_has_a_licence():
    licences = {
        file.name: file.read_text()
        for file in importlib.metadata.files("goku-graph")
        if file.parent.name == "licenses"
    }
    parts = ["amd", "cli11", "eigen", "fmt", "gomp", "nanobind", "nlohmann", "qhull", "robin-map"]
    parts += ["spectra", "suitesparseconfig", "utf8proc"]
    parts += ["cub", "cuda-runtime", "nvtx"] if goku.built_with_cuda else []
    for part in parts:
        (text,) = (text for name, text in licences.items() if part in name)
        assert "copyright" in text.lower(), part


def test_the_command_has_the_packages_version_and_its_own_exit_statuses(tmp_path):
    assert subprocess.check_output([COMMAND, "--version"]).split()[1].decode() == goku.__version__
    assert subprocess.run([COMMAND, "info", tmp_path / "missing.mtx"]).returncode == 1
    assert subprocess.run([COMMAND, "--no-such-option"]).returncode == 2


def test_the_command_takes_a_file_name_that_is_not_utf8(tmp_path):
    name = bytes(tmp_path) + b"/\xff.mtx"
    subprocess.check_call([COMMAND, "generate", "blocks", "-o", name])
    assert os.path.exists(name)


def test_the_command_ends_when_its_reader_has_gone():
    read, write = os.pipe()
    os.close(read)
    with open(write) as pipe:
        assert subprocess.run([COMMAND, "--version"], stdout=pipe).returncode == -signal.SIGPIPE
