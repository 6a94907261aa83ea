"""How results print, and show in a notebook."""

import html
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from goku import _catalog, _core
from goku.arrays.libraries import Array, is_of, is_scipy_sparse, is_sparse_tensor, is_tensor

_NOT_SHOWN = {"weights", "origins", "types", "steps", "parents", "regions"}
_NOT_SHOWN |= {"step_seconds", "solver", "intervals", "trials", "skipped"}


def on_host(values: Any) -> Any:
    if is_sparse_tensor(values):
        values = values.to_sparse().coalesce().values()
    if is_tensor(values):
        return values.cpu().numpy()
    if is_scipy_sparse(values):
        return values.tocsr().data
    if isinstance(values, dict):
        return np.array(list(values.values()))
    return values.get() if is_of(values, "cupy", "ndarray") else np.asarray(values)


@dataclass(frozen=True, eq=False)
class Drawing:
    nodes: int
    edge_index: Array
    origins: Array | None
    regions: Array | None
    names: list[Any] | None

    def html(self) -> str:
        ends = np.sort(on_host(self.edge_index), axis=0).astype(np.int64)
        ends, first = np.unique(ends, axis=1, return_index=True)
        origins = np.zeros(len(first)) if self.origins is None else on_host(self.origins)[first]
        regions = None if self.regions is None else self.regions.astype(np.int32)
        arrays = np.ascontiguousarray(ends), (origins < 0).astype(np.int32)
        return _core.draw(self.nodes, *arrays, regions, self.names or range(self.nodes))


def histogram(values: Any, quantity: str, items: str) -> str:
    """A histogram of the finite values above 0, on a logarithmic scale."""
    flat = on_host(values).ravel()
    return _core.histogram(flat[np.isfinite(flat) & (flat > 0)].tolist(), quantity, items)


def _in_brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int | str):
        return repr(value)
    if isinstance(value, list) and len(value) <= 5 and len(repr(value)) <= 60:
        return repr(value)
    if hasattr(value, "shape"):
        return f"{type(value).__name__}{list(value.shape)}"
    return f"{type(value).__name__}{[len(value)] if isinstance(value, list | dict) else ''}"


@dataclass(frozen=True)
class SolverReport(_catalog.SolverReportFields):
    """What the Laplacian solver did during a call."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shown:
    """A record that prints briefly, and shows a figure in a notebook if it has a drawing."""

    def __repr__(self) -> str:
        """Shows numbers, and only the sizes of arrays. Times and standard errors are left out."""
        names = [field.name for field in fields(self) if field.name not in _NOT_SHOWN]
        shown = [
            f"{name}={_in_brief(vars(self)[name])}"
            for name in names
            if vars(self)[name] is not None and name[0] != "_" and "_standard_error" not in name
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def _figure(self) -> str:
        drawing = vars(self).get("_drawing")
        return "" if drawing is None else str(drawing.html())

    def _repr_html_(self) -> str:
        return f"<p><code>{html.escape(repr(self))}</code></p>{self._figure()}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Shown):
    """Each subclass becomes a frozen dataclass, whose help lists the fields that C++ describes."""

    solver: SolverReport

    def __init_subclass__(cls) -> None:
        cls.__doc__ = "\n\n".join(own.__doc__ or "" for own in (cls, *cls.__bases__[:-1]))
        dataclass(frozen=True, eq=False, repr=False, kw_only=True)(cls)

    if TYPE_CHECKING:

        def __init__(self, **fields: Any) -> None: ...
