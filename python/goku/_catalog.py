"""The methods' options and the results' fields, as the extension describes them.

The build runs this file, to write the stub that lists them for editors and type checkers.
"""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import make_dataclass
from pathlib import Path
from typing import Any, TypedDict

Catalog = dict[str, list[dict[str, Any]]]
_IN_EVERY_SIGNATURE = ("alpha", "beta", "seed")


class MethodOptions(TypedDict, total=False):
    """The keywords of all methods. The generated stub `_catalog.pyi` lists the keys."""


def _annotations(catalog: Catalog) -> dict[str, str]:
    return {
        option["name"]: option["type"] if option["columns"] else f"{option['type']} | None"
        for options in catalog.values()
        for option in options
        if option["name"] not in _IN_EVERY_SIGNATURE
    }


def _help(catalog: Catalog) -> str:
    methods: dict[tuple[str, str], list[str]] = {}
    for method, options in catalog.items():
        for option in options:
            if option["name"] != "seed":
                methods.setdefault((option["name"], option["help"]), []).append(method)
    lines = [f"{key} ({', '.join(names)}): {words}" for (key, words), names in methods.items()]
    return "\n    ".join([f"Methods: {', '.join(catalog)}\n\nTheir options:", *lines])


def show_keywords(call: Callable[..., Any], keywords: Sequence[inspect.Parameter]) -> None:
    """Shows `keywords` to `help` and to `inspect`, in place of the last parameter of `call`."""
    signature = inspect.signature(call)
    *named, _ = signature.parameters.values()
    vars(call)["__signature__"] = signature.replace(parameters=[*named, *keywords])


def show_options(
    call: Callable[..., Any], catalog: Catalog, others: Sequence[inspect.Parameter] = ()
) -> None:
    """Spells out `**options` as the keywords `others` and every method's options."""
    own = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for key, kind in _annotations(catalog).items()
    ]
    show_keywords(call, [*others, *own])
    call.__doc__ = f"{inspect.cleandoc(call.__doc__ or '')}\n\n{_help(catalog)}".lstrip()


def __getattr__(name: str) -> Any:
    """Makes `RewiredFields` and the like: a dataclass with the fields that C++ gives a result."""
    described = sys.modules["goku._core"].result_catalog().get(name.removesuffix("Fields"))
    if described is None:
        raise AttributeError(name)
    fields = [(key, kind) for key, kind, _ in described]
    made = make_dataclass(name, fields, frozen=True, eq=False, repr=False)
    made.__doc__ = "\n".join(f"    {key}: {words}" for key, _, words in described if words)
    return made


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    core = __import__("_core")
    lines = ["from typing import Any, Literal, TypedDict"]
    lines += ["def show_keywords(call: Any, keywords: Any) -> None: ..."]
    lines += ["def show_options(call: Any, catalog: Any, others: Any = ()) -> None: ..."]
    lines += [f'class MethodOptions(TypedDict, total=False):\n    """{_help(core.catalog())}"""']
    lines += [f"    {key}: {kind}" for key, kind in _annotations(core.catalog()).items()]
    for result, own in core.result_catalog().items():
        lines += [f"class {result}Fields:"]
        lines += [f'    {key}: {kind}\n    """{words} """' for key, kind, words in own]
    Path(sys.argv[1], "_catalog.pyi").write_text("\n".join(lines), encoding="utf-8")
