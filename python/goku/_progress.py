"""A progress bar for long calls."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_bar: ContextVar[Any] = ContextVar("goku_progress", default=None)


@contextmanager
def progress(**options: Any) -> Iterator[None]:
    """Shows the step and the time of this thread's calls in a tqdm bar, which takes `options`.

    A call cannot know how many iterations it needs, so the bar has no end.
    """
    make = importlib.import_module("tqdm.auto").tqdm
    with make(**{"bar_format": "goku {desc} [{elapsed}]", "miniters": 1} | options) as bar:
        token = _bar.set(bar)
        try:
            yield
        finally:
            _bar.reset(token)


def report(step: str) -> None:
    """The extension calls this up to 20 times a second."""
    if (bar := _bar.get()) is not None:
        bar.set_description_str(step, refresh=False)
        bar.update()
