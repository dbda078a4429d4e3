"""A limit on the time of a computation that has none of its own, such as sympy's."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_LOOK_EVERY = 0.05


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """The result, or None if it takes more processor time than that. Works in any thread, and can be nested."""

    class Overdue(BaseException):
        """Not an Exception, so that a library's broad `except` lets it through."""

    thread, end = ctypes.c_ulong(threading.get_ident()), time.process_time() + seconds
    finished, lock, complain = threading.Event(), threading.Lock(), sys.unraisablehook

    def watch() -> None:
        # It strikes again and again, since a destructor swallows an exception, and would complain of it.
        while not finished.wait(_LOOK_EVERY):
            with lock:
                if time.process_time() > end and not finished.is_set():
                    sys.unraisablehook = lambda _: None
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overdue))

    threading.Thread(target=watch, daemon=True).start()
    try:
        try:
            return work()
        finally:
            with lock:
                finished.set()
    except Overdue:
        finished.set()
        return None
    except ctypes.ArgumentError:
        # What ctypes makes of an exception that strikes while it prepares a call into z3.
        if time.process_time() <= end:
            raise
        return None
    finally:
        sys.unraisablehook = complain
