"""How the edit model's kernels are compiled, and how they are spread over the cores."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from soundshift.locations import cache_dir
from soundshift.processes import available_cores
from soundshift.progress import say

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_ARITHMETIC: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz", "nnan"},
}
_worker = threading.local()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases Python's lock, so threads can run it."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(_kernel_cache())
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_ARITHMETIC)(function))
    finally:
        config.CACHE_DIR = usual


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Let kernels call a function. It must allocate nothing, and so skips counting references."""
    return cast(Function, register_jitable(_nrt=False, **_ARITHMETIC)(function))


def announce_first_use() -> None:
    if not any(_kernel_cache().rglob("*.nbc")):
        say("Compiling the edit model. This happens once, and adds about half a minute.")


def on_all_cores[Item, Result](
    job: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """`job` for each item, in order. Each job must carry its own seed.

    Called from within a job, it stays on that job's core, and gives up if the outer call has.
    """
    ended = getattr(_worker, "ended", None)
    if ended and ended.is_set():
        raise CancelledError
    if ended or len(items) < 2:
        return [job(item) for item in items]
    ended = threading.Event()
    pool = ThreadPoolExecutor(
        available_cores(), initializer=setattr, initargs=(_worker, "ended", ended)
    )
    try:
        return list(pool.map(job, items))
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


@cache
def _kernel_cache() -> Path:
    """Numba notices an edit to a kernel's own file, but not to the functions that it calls."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    called = b"".join(source for source in sources if b"@inner" in source)
    return cache_dir("kernels") / hashlib.sha256(called).hexdigest()[:16]
