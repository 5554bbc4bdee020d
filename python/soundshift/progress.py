"""Messages and progress on standard error, so that long work is never silent."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING

from rich.console import Console

if TYPE_CHECKING:
    from rich.status import Status

SECONDS_BETWEEN_LINES = 2.0
SECONDS_BETWEEN_FRAMES = 0.25

# Markup is off because messages quote users' text. `console.quiet = True` silences everything.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_open_steps: list[Step] = []
# Short steps that follow each other share one clock, or together they could be long and silent.
_clock = SimpleNamespace(last_line=0.0, last_step=0.0)


def say(message: str) -> None:
    console.print(message)
    _clock.last_line = time.monotonic()


class Step:
    """A piece of work under way. With a total, it can estimate the time that remains."""

    def __init__(self, title: str, total: float | None) -> None:
        self.title = title
        self.total = total
        self.done = 0.0
        self._began = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self.done += amount

    def __str__(self) -> str:
        elapsed = time.monotonic() - self._began
        if not self.total or not self.done:
            return f"{self.title}: {_duration(elapsed)}"
        share = min(self.done / self.total, 0.99)
        return f"{self.title}: {share:.0%}, about {_duration(elapsed * (1 / share - 1))} left"


@contextmanager
def step(title: str, total: float | None = None) -> Iterator[Step]:
    """Report on the enclosed work until it ends. Steps nest, and the innermost is shown."""
    current = Step(title, total)
    _open_steps.append(current)
    try:
        if _open_steps[0] is current:
            with _ticking():
                yield current
        else:
            yield current
    finally:
        _open_steps.remove(current)


@contextmanager
def _ticking() -> Iterator[None]:
    """A spinner on a terminal; in a log, a line every few seconds."""
    from rich.text import Text

    if time.monotonic() - _clock.last_step > SECONDS_BETWEEN_LINES:
        _clock.last_line = time.monotonic()
    finished = threading.Event()
    spinner: Status | None = console.status("") if console.is_terminal else None

    def tick() -> None:
        while not finished.wait(SECONDS_BETWEEN_FRAMES):
            for innermost in _open_steps[-1:]:
                if spinner:
                    spinner.update(Text(str(innermost)))
                    spinner.start()
                elif time.monotonic() - _clock.last_line > SECONDS_BETWEEN_LINES:
                    say(str(innermost))

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
        _clock.last_step = time.monotonic()
        if spinner:
            spinner.stop()


def _duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
