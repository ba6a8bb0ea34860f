"""The time and memory that a job takes, with the programs that it runs."""

import os
import re
import resource
import sys
import time
from pathlib import Path


class Usage:
    def __init__(self) -> None:
        self._started, self._cpu_before = time.monotonic(), _cpu_seconds()

    def so_far(self) -> dict[str, float]:
        """Memory is the peak of the job's largest process."""
        return {
            "seconds": round(time.monotonic() - self._started, 2),
            "cpu_seconds": round(_cpu_seconds() - self._cpu_before, 2),
            "memory_mb": round(_peak_kilobytes() / 1024),
        }


def _cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def _peak_kilobytes() -> float:
    own, children = (
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    if sys.platform == "darwin":
        return max(own, children) / 1024
    # On Linux a process's own figure starts at the peak of its parent, here Snakemake.
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return max(int(peak), children)
