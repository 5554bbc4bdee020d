"""How the edit model's kernels are compiled, and how they are spread over the cores."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from soundshift.cmdstan.processes import available_cores
from soundshift.locations import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_ARITHMETIC: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz", "nnan"},
}
_WORKER = "soundshift-edits"


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases Python's lock, so threads can run it."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(_kernel_cache())
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_ARITHMETIC)(function))
    finally:
        config.CACHE_DIR = usual


def inner(function: Function) -> Function:
    """Let kernels call a function. It must allocate nothing, and so skips counting references."""
    return cast(Function, register_jitable(_nrt=False, **_ARITHMETIC)(function))


def on_all_cores(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`job` for each item, in order. Each job must carry its own seed."""
    if len(items) < 2 or threading.current_thread().name.startswith(_WORKER):
        return [job(item) for item in items]
    pool = ThreadPoolExecutor(available_cores(), _WORKER)
    try:
        return list(pool.map(job, items))
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _kernel_cache() -> Path:
    """Numba notices an edit to a kernel's own file, but not to the functions that it calls."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    called = b"".join(source for source in sources if b"@inner" in source)
    return cache_dir("kernels") / hashlib.sha256(called).hexdigest()[:16]
