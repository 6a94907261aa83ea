"""What goku's transforms share: how they read a `Data`, and where they run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from torch_geometric.transforms import BaseTransform

from goku._errors import warn
from goku.arrays.arguments import Duplicates
from goku.arrays.context import Resources, check_device
from goku.calls.call import Call, calling


class Transform(BaseTransform):  # type: ignore[misc]
    _USUAL: ClassVar[dict[str, Any]] = {"weights": "edge_weight", "duplicates": None}
    """The options that `repr` leaves out while they have these values."""

    def __init__(
        self,
        weights: str | None,
        duplicates: Duplicates | None,
        device: str | None,
        threads: int,
        direct: bool = True,
        memory_limit: int = 0,
    ) -> None:
        if not isinstance(weights, str | None) and weights is not False:
            raise TypeError("weights must be the name of an attribute, or None")
        check_device(device)
        self.weights, self.duplicates = weights or None, duplicates
        self.__dict__.update(Resources(device, threads, direct, memory_limit).checked()._asdict())

    @property
    def _common(self) -> Any:
        """The keywords of every call that this transform sets to other than their defaults."""
        usual = {"duplicates": None, **Resources()._asdict()}
        return {key: own for key, own in vars(self).items() if key in usual and own != usual[key]}

    def _shown(self) -> dict[str, Any]:
        return {
            key: own
            for key, own in vars(self).items()
            if key not in Resources._fields and (key, own) not in self._USUAL.items()
        }

    def __repr__(self) -> str:
        """PyTorch Geometric compares this with the text that it stored beside a data set.

        So it leaves out `device` and the like, which give no reason to process the data again.
        """
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._shown().items())})"

    def _in_bulk(self, dataset: Any) -> Any:
        """A copy of an `InMemoryDataset` with every graph transformed."""
        raise NotImplementedError

    @contextmanager
    def _calling(
        self, data: Any, writing: dict[str, Any], report: Callable[[list[str]], None] = warn
    ) -> Iterator[tuple[Call, Any]]:
        """A call on `data`, graph by graph, and the call's `DataForm`."""
        writing = writing | {"transform": type(self).__name__}
        weights = self.weights or False
        with calling(data, weights, "divided", writing, report, **self._common) as call:
            yield call, call.form
