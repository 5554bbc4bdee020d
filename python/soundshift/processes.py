"""The one way to use this machine's cores. No compiler or sampler outlives an interruption."""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
from threadpoolctl import threadpool_limits

_worker = threading.local()


def available_cores() -> int:
    """The cores that this process may use, which on a cluster are fewer than the machine's."""
    return os.process_cpu_count() or 1


def in_parallel[Item, Result](
    job: Callable[[Item], Result], items: Sequence[Item], workers: int | None = None
) -> list[Result]:
    """`job` for each item, in order. Each job must carry its own seed.

    Called from within a job, it stays on that job's core, and gives up if the outer call has.
    """
    ended = getattr(_worker, "ended", None)
    if ended and ended.is_set():
        raise CancelledError
    if ended or len(items) < 2:
        return [job(item) for item in items]
    with local_cores(workers) as threads:
        return list(threads.map(job, items))


def meanwhile[Result](job: Callable[[], Result]) -> Future[Result]:
    """Begin a job in Python, on one core. Unlike an executor's, it never delays an interruption."""
    future: Future[Result] = Future()

    def run() -> None:
        _worker.ended = threading.Event()
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


@contextmanager
def local_cores(workers: int | None = None) -> Iterator[Executor]:
    """Threads, by default one for each core, for jobs that wait for a process or release the lock.

    If the enclosed work is cut short, the processes that were started during it are killed.
    """
    threads: list[threading.Thread] = []
    before, ended = _children(), threading.Event()

    def enlist() -> None:
        threads.append(threading.current_thread())
        _worker.ended = ended

    executor = ThreadPoolExecutor(workers or available_cores(), initializer=enlist)
    with threadpool_limits(1), executor:
        try:
            yield executor
        except BaseException:
            ended.set()
            executor.shutdown(wait=False, cancel_futures=True)
            # A thread may be about to start another process.
            while any(thread.is_alive() for thread in threads):
                for child in _children() - before:
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
                time.sleep(0.05)
            raise


@contextmanager
def without_collecting() -> Iterator[None]:
    """For work that makes millions of tuples and no cycles: collecting would only walk them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # They become old at once, or the next collection walks them.
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def _children() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))
