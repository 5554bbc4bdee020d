"""How kernels are compiled, and where the compiled code is kept."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.extending import register_jitable

from soundshift.locations import cache_dir
from soundshift.progress import say

_ARITHMETIC: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz", "nnan"},
}
_FIRST_USES = {
    "edits": ("the edit model", "about half a minute"),
    "comparative": ("the search for laws", "a few seconds"),
}


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile a function that Python calls. It releases Python's lock, so threads can run it."""
    config: Any = numba.config
    package = function.__module__.split(".")[1]
    usual, config.CACHE_DIR = config.CACHE_DIR, str(_kernel_cache(package))
    try:
        compiled = numba.njit(cache=True, nogil=True, **_ARITHMETIC, **options)(function)
    finally:
        config.CACHE_DIR = usual
    return cast(Function, compiled)


def lean_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that allocates nothing, and so skips counting references."""
    return kernel(function, _nrt=False, no_cfunc_wrapper=True)


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Let kernels call a function. It must allocate nothing, and so skips counting references."""
    return cast(Function, register_jitable(_nrt=False, **_ARITHMETIC)(function))


def announce_first_use(package: str = "edits") -> None:
    if not any(_kernel_cache(package).rglob("*.nbc")):
        what, wait = _FIRST_USES[package]
        say(f"Compiling {what}. This happens once, and adds {wait}.")


@cache
def _kernel_cache(package: str) -> Path:
    """Numba notices an edit to a kernel's own file, but not to the functions that it calls."""
    sources = (
        path.read_bytes() for path in sorted(Path(__file__).with_name(package).rglob("*.py"))
    )
    called = b"".join(source for source in sources if b"@inner" in source)
    return cache_dir("kernels") / hashlib.sha256(called).hexdigest()[:16]
