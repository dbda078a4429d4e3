"""Progress bars on standard error. The library is silent unless its caller asks for them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 2
_showing = ContextVar("showing_progress", default=False)


@contextmanager
def showing_progress(show: bool = True) -> Iterator[None]:
    """Inside this block, work that lasts over two seconds shows a bar on standard error.

    Args:
        show: False turns the bars off again.

    >>> import bordatheory as bt
    >>> with bt.showing_progress():
    ...     table = bt.bounds(n="10:20", m=2, k=3, alpha=4)
    """
    token = _showing.set(show)
    try:
        yield
    finally:
        _showing.reset(token)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    if not _showing.get():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=_QUIET_SECONDS, mininterval=1, leave=False)
