"""Where a grid's jobs run. To the grid, both places are a `concurrent.futures.Executor`."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from soundshift import progress
from soundshift.cmdstan.processes import available_cores, stopping_children
from soundshift.errors import InputError, RunError

SECONDS_TO_CONNECT = 10


@contextmanager
def local_cores() -> Iterator[Executor]:
    """A thread for each core. Threads suffice, since each mostly waits for CmdStan."""
    threads: list[threading.Thread] = []
    executor = ThreadPoolExecutor(
        available_cores(), initializer=lambda: threads.append(threading.current_thread())
    )

    def have_ended() -> bool:
        time.sleep(0.05)
        return not any(thread.is_alive() for thread in threads)

    with threadpool_limits(1), executor, stopping_children(until=have_ended):
        try:
            yield executor
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """The workers of a running scheduler, which gives a lost worker's jobs to the others."""
    from distributed import Client, KilledWorker
    from distributed.utils import silence_logging_cmgr

    try:
        with progress.step(f"Connecting to {address}"):
            client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that it printed, "
            "such as tcp://127.0.0.1:8786, or leave out --scheduler to use this machine."
        ) from None
    # Dask would log a traceback for each failure that gets a plain message below.
    with silence_logging_cmgr(logging.CRITICAL), client:
        if not client.nthreads():
            progress.say("The scheduler has no workers yet. The fits start when one joins.")
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise RunError("One fit ended several workers. They may need more memory.") from None
        except CancelledError:
            raise RunError(f"The scheduler at {address} was lost. Rerun to go on.") from None
