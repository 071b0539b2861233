"""Share independent pieces of work among the processor's cores."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 8  # past this, they mostly queue for the interpreter
_NAME = "hmmlab"
_within = threading.local()


def thread_count() -> int:
    if sys.platform == "emscripten":
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)


def is_worker() -> bool:
    return threading.current_thread().name.startswith(_NAME)


def in_threads(
    function: Callable[[Any], T], pieces: Sequence[Any], worthwhile: bool = True
) -> Generator[T, None, None]:
    """function(piece) for each piece, in order, with only a few worked out ahead.

    The caller chooses the pieces, so results cannot depend on the number of threads. It takes a
    piece itself whenever it would otherwise wait. Calls made within a piece stay in its thread.
    """
    abandoned = getattr(_within, "abandoned", None)
    if abandoned or not worthwhile or len(pieces) < 2 or (count := thread_count()) < 2:
        for piece in pieces:
            if abandoned and abandoned.is_set():
                raise KeyboardInterrupt
            yield function(piece)
        return
    from concurrent.futures import Future, wait

    stop, helpers = threading.Event(), _helpers(count - 1, os.getpid())
    futures: dict[int, Future[T]] = {}

    def work_on(k: int) -> T:
        _within.abandoned = stop
        try:
            return function(pieces[k])
        finally:
            _within.abandoned = None

    try:
        for due in range(len(pieces)):
            ahead = range(due, min(due + 2 * count, len(pieces)))
            futures |= {k: helpers.submit(work_on, k) for k in ahead if k not in futures}
            for k in ahead:
                if not futures[due].done() and futures[k].cancel():
                    outcome: Future[T] = Future()
                    try:
                        outcome.set_result(work_on(k))
                    except Exception as error:  # raised in its turn
                        outcome.set_exception(error)
                    futures[k] = outcome
            result = futures[due].result()
            del futures[due]
            yield result
    finally:
        stop.set()
        wait([future for future in futures.values() if not future.cancel()])


@cache
def _helpers(count: int, process: int) -> Any:
    """Threads that sleep between calls. A forked process has lost them, and gets its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(count, _NAME)
