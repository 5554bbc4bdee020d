"""Says so when a write fails for want of room."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from soundshift.errors import RunError

_WHOLE = "Earlier results are untouched."


@contextmanager
def explaining_limits() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EFBIG:
            raise RunError(f"A file is too large to write. {_size_limit()}{_WHOLE}") from error
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise RunError(f"Could not write: {error.strerror}. {_WHOLE}") from error
        raise
    except RunError as error:
        # A compiler or a sampler that reaches the limit is killed, and cannot say why.
        if limit := _size_limit():
            raise RunError(f"{error}\n{limit}That may be the cause.") from error
        raise


def _size_limit() -> str:
    if sys.platform == "win32":
        return ""
    import resource

    most, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return f"There is a file-size limit of {most:,} bytes (ulimit -f). " * (
        most != resource.RLIM_INFINITY
    )
