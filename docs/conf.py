"""Sphinx's settings for `./dev docs`. The sources are the whole checkout, so that links which work
in the repository work on the site too."""

import dataclasses
import inspect
import re
import subprocess
import textwrap
from pathlib import Path
from typing import Any

import goku

project = "goku"
release = goku.__version__
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**.md"]
extensions = ["breathe", "myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = f"goku {release}"
html_show_copyright = False
highlight_language = "none"
smartquotes = False
myst_heading_anchors = 4
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 100

default_role = "code"
autodoc_mock_imports = ["torch", "torch_geometric"]
autodoc_member_order = "bysource"
# With type hints, Sphinx shows the overloads of `rewire` in place of its keywords and defaults.
autodoc_typehints = "none"
breathe_projects = {"goku": "../build/doxygen/xml"}
breathe_default_project = "goku"
breathe_default_members = ("members", "undoc-members")
# Every header opens the namespace again.
suppress_warnings = ["duplicate_declaration.cpp"]

SIDEBAR = """
```{toctree}
:hidden:
:glob:
:caption: Tutorials
docs/tutorials/pyg
docs/tutorials/scipy
docs/tutorials/*
```
```{toctree}
:hidden:
:glob:
:caption: Manual
docs/installing
docs/*
CHANGELOG
```
```{toctree}
:hidden:
:glob:
:caption: Reference
docs/reference/*
```
"""


def command_sections(*words: str) -> str:
    """A section with a command's help, and one for each of its subcommands."""
    text = subprocess.check_output([*words, "--help"], text=True)
    names = re.findall(r"^  ([a-z-]+)  ", text.partition("Subcommands:")[2], re.MULTILINE)
    lines = [textwrap.fill(line, 88, subsequent_indent=" " * 30) for line in text.splitlines()]
    own = "\n".join(["", f"## {' '.join(words)}", "```text", *lines, "```", ""])
    return own + "".join(command_sections(*words, name) for name in names)


def header_sections() -> str:
    headers = sorted((Path(__file__).parents[1] / "include/goku").glob("*.hpp"))
    return "".join(
        f"\n## goku/{header.name}\n\n```{{doxygenfile}} {header.name}\n```\n" for header in headers
    )


def append_generated(app: Any, page: str, source: list[str]) -> None:
    if page == root_doc:
        source[0] += SIDEBAR
    elif page == "docs/reference/command":
        source[0] += command_sections("goku")
    elif page == "docs/reference/cpp":
        source[0] += header_sections()


def mark_up_docstring(app: Any, kind: str, name: str, own: Any, _: Any, lines: list[str]) -> None:
    """Docstrings are plain text, where an indented `name: text` describes an argument or field."""
    # Sphinx has already removed the indent of a result's fields.
    indent = " *" if dataclasses.is_dataclass(own) else "    "
    entry = rf"^{indent}([\w*]+(?:, \w+)*)( \(.*?\))?: "
    text = re.sub(entry, r"\n`\1`\2\n        ", "\n".join(lines), flags=re.MULTILINE)
    lines[:] = text.replace("|", r"\|").split("\n")


def transform_signature(app: Any, kind: str, name: str, own: Any, *_: Any) -> Any:
    """A transform's base class is a mock, whose signature would otherwise be shown."""
    if kind != "class" or not name.startswith("goku.pyg."):
        return None
    _self, *parameters = inspect.signature(own.__init__).parameters.values()
    return str(
        inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    ), None


def setup(app: Any) -> None:
    app.connect("source-read", append_generated)
    app.connect("autodoc-process-docstring", mark_up_docstring)
    app.connect("autodoc-process-signature", transform_signature)
