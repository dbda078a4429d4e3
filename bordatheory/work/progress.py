"""Progress bars on standard error. The library is silent unless its caller asks for them."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 2
# Once the whole work has lasted that long, each step that is not instant shows its bar.
_INSTANT_SECONDS = 0.5
_started = ContextVar[float | None]("showing_progress", default=None)


@contextmanager
def showing_progress(show: bool = True) -> Iterator[None]:
    """Inside this block, work that lasts over two seconds shows a bar on standard error.

    Args:
        show: False turns the bars off again.

    >>> import bordatheory as bt
    >>> with bt.showing_progress():
    ...     table = bt.bounds(n="10:20", m=2, k=3, alpha=4)
    """
    token = _started.set(time.monotonic() if show else None)
    try:
        yield
    finally:
        _started.reset(token)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    if (started := _started.get()) is None:
        return items
    from tqdm import tqdm

    delay = max(started + _QUIET_SECONDS - time.monotonic(), _INSTANT_SECONDS)
    return tqdm(items, desc=label, total=total, delay=delay, mininterval=_INSTANT_SECONDS, leave=False)
