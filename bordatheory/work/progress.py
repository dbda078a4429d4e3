"""Progress bars on standard error. The library is silent unless its caller asks for them."""

import threading
import time
from collections.abc import Iterable, Iterator, Sized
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

    Returns:
        A context manager.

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
    """The items, with a progress bar if the caller has asked for one and the work is long."""
    if (started := _started.get()) is None:
        return items
    return _with_bar(items, label, total, max(started + _QUIET_SECONDS - time.monotonic(), _INSTANT_SECONDS))


def _with_bar(items: Iterable[Item], label: str, total: int | None, delay: float) -> Iterator[Item]:
    from tqdm import tqdm

    size = len(items) if isinstance(items, Sized) else total
    with tqdm(
        desc=label, total=size, delay=delay, mininterval=_INSTANT_SECONDS, miniters=0, leave=False
    ) as bar:
        # The bar appears on time, also while the first step is still running.
        alarm = threading.Timer(delay + _INSTANT_SECONDS, bar.update, [0])
        alarm.daemon = True
        alarm.start()
        try:
            for item in items:
                yield item
                bar.update()
        finally:
            alarm.cancel()
