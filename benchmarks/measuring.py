"""Runs a command and watches its time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SOUNDSHIFT = Path(sys.executable).with_name("soundshift")


class Measured(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of the command and its children together

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(*command):
    began, peak = time.perf_counter(), 0
    running = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while running.poll() is None:
        with suppress(psutil.Error):
            family = [running, *running.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        with suppress(psutil.TimeoutExpired):
            running.wait(0.1)
    if status := running.wait():
        sys.exit(f"Failed with status {status}: {command}")
    return Measured(time.perf_counter() - began, peak / 1e9)
