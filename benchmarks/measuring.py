"""Runs a command and watches its time, its memory and its pauses."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

SOUNDSHIFT = Path(sys.executable).with_name("soundshift")


class Measured(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of the command and its children together
    silence: float  # the longest wait for a line of output

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(*command):
    moments, said, peak = [time.perf_counter()], [], 0
    running = psutil.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )

    def listen():
        for line in running.stdout:
            moments.append(time.perf_counter())
            said.append(line)
        moments.append(time.perf_counter())

    listener = threading.Thread(target=listen)
    listener.start()
    while listener.is_alive():
        with suppress(psutil.Error):
            family = [running, *running.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        listener.join(0.1)
    if status := running.wait():
        sys.exit(f"Failed with status {status}: {command}\n{''.join(said[-5:])}")
    silence = max(later - earlier for earlier, later in pairwise(moments))
    return Measured(moments[-1] - moments[0], peak / 1e9, silence)
