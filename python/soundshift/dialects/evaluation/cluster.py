"""A Dask cluster as a `concurrent.futures.Executor`, which is all that a grid knows of it."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from soundshift import progress
from soundshift.errors import InputError, RunError

SECONDS_TO_CONNECT = 10


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """The workers of a running scheduler, which gives a lost worker's jobs to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, which is in the `cluster` extra: "
            "pip install '.[cluster]', in your clone of soundshift"
        ) from None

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
