"""Work on all cores, with results in the order of the input, so that they never depend on the core count."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")


def worker_count() -> int:
    """The cores that this process may use, or OMP_NUM_THREADS, which PyTorch and CTranslate2 also obey."""
    if (setting := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(int(setting), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For small products among other work. After each, BLAS's own threads would spin on the cores that we need."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def _in_order(start: Callable[[T], Callable[[], R]], items: Iterable[T]) -> Iterator[R]:
    """Only a few items are under way at once, so a stream is never read far ahead."""
    waiting: deque[Callable[[], R]] = deque()
    for item in items:
        waiting.append(start(item))
        if len(waiting) > worker_count():
            yield waiting.popleft()()
    for result in waiting:
        yield result()


def _worth_a_pool(items: Iterable[T]) -> tuple[bool, Iterator[T]]:
    """Not for a single item or a single core. The items are handed back, since some had to be read."""
    items = iter(items)
    head = list(islice(items, 2))
    return len(head) > 1 and worker_count() > 1, chain(head, items)


def map_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """For kernels that release the interpreter lock."""
    worthwhile, items = _worth_a_pool(items)
    if not worthwhile:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(worker_count()) as pool:
        yield from _in_order(lambda item: pool.submit(function, item).result, items)


def map_processes(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """For Python code."""
    worthwhile, items = _worth_a_pool(items)
    if not worthwhile or multiprocessing.current_process().daemon:  # a worker of another pool may start none
        yield from map(function, items)
        return
    # Unlike those of a ProcessPoolExecutor, these workers end when their parent is killed.
    with multiprocessing.Pool(worker_count(), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from _in_order(lambda item: pool.apply_async(function, (item,)).get, items)
