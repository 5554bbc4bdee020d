"""Keeps compilers and samplers from outliving an interrupted command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil


def available_cores() -> int:
    """The cores that this process may use, which on a cluster are fewer than the machine's."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()


@contextmanager
def stopping_children(until: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """If the enclosed work is cut short, kill the processes that were started during it.

    Threads may be about to start more, so the killing repeats `until` they have ended.
    """
    before = set(psutil.Process().children(recursive=True))
    try:
        yield
    except BaseException:
        while True:
            for child in set(psutil.Process().children(recursive=True)) - before:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            if until():
                raise
