"""Work on this machine's cores, whose compilers and samplers never outlive an interruption."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
from threadpoolctl import threadpool_limits


def available_cores() -> int:
    """The cores that this process may use, which on a cluster are fewer than the machine's."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()


@contextmanager
def local_cores(workers: int | None = None) -> Iterator[Executor]:
    """Threads, by default one for each core. They suffice, since each mostly waits for a process.

    If the enclosed work is cut short, the processes that were started during it are killed.
    """
    threads: list[threading.Thread] = []
    before = _children()
    executor = ThreadPoolExecutor(
        workers or available_cores(), initializer=lambda: threads.append(threading.current_thread())
    )
    with threadpool_limits(1), executor:
        try:
            yield executor
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            # A thread may be about to start another process.
            while any(thread.is_alive() for thread in threads):
                for child in _children() - before:
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
                time.sleep(0.05)
            raise


def _children() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))
