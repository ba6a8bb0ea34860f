"""Telling a dead run's lock from a live one's.

Snakemake's lock is a list of files, which outlasts a killed process. So each process that works
on an output folder also holds a shared `flock`, which the system frees however the process ends.
"""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import time
from base64 import urlsafe_b64decode
from pathlib import Path

from tensaku.errors import TensakuError

_STATE = Path(".snakemake")
# Jobs notice within a second that their run was killed, and end.
_GRACE_SECONDS = 3


def announce(output: Path) -> None:
    """Mark the run on `output` as alive for as long as this process is."""
    _try_lock(_open(output), fcntl.LOCK_SH)


def clear_dead_lock(output: Path) -> bool:
    """Remove Snakemake's lock on `output` if no process and no cluster job is left of its run."""
    if not _locks_on(output):
        return False
    descriptor = _open(output)
    try:
        deadline = time.monotonic() + _GRACE_SECONDS
        while not _try_lock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        _refuse_under_cluster_jobs(output)
        for lock in _locks_on(output):
            lock.unlink()
        return True
    finally:
        os.close(descriptor)


def _open(output: Path) -> int:
    name = hashlib.sha256(os.fsencode(output.resolve())).hexdigest()[:16]
    path = _STATE / "tensaku" / f"{name}.alive"
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _try_lock(descriptor: int, mode: int) -> bool:
    """False also where the file system has no locks: nothing is then known to be dead."""
    try:
        fcntl.flock(descriptor, mode)
    except OSError:
        return False
    return True


def _locks_on(output: Path) -> list[Path]:
    """Snakemake's lock files that name this experiment's own files, not those of one inside it."""
    own = tuple(f"{output / part}/" for part in ("work", "nmt", "smt"))
    return [
        lock
        for lock in _STATE.glob("locks/*.lock")
        if any(line.startswith(own) for line in lock.read_text().split("\n"))
    ]


def _refuse_under_cluster_jobs(output: Path) -> None:
    """A job that waits in a cluster's queue holds no flock, but Snakemake noted its id."""
    submitted = _submitted_jobs(output)
    if submitted and shutil.which("squeue"):
        queue = subprocess.run(["squeue", "-h", "-o", "%i"], capture_output=True, text=True)
        if queue.returncode == 0:
            submitted &= set(queue.stdout.split())
    if submitted:
        raise TensakuError(
            f"a run on {output} ended, but its cluster jobs may not have: "
            f"{', '.join(sorted(submitted))}. Cancel them or let them finish; "
            "if this message stays, run the same command once with --unlock"
        )


def _submitted_jobs(output: Path) -> set[str]:
    jobs = set()
    folder = _STATE / "incomplete"
    for mark in filter(Path.is_file, folder.rglob("*")):
        # The mark's name is the output's path in base 64, cut into folders if it is long.
        name = "".join(mark.relative_to(folder).parts).replace("@", "")
        try:
            file = Path(urlsafe_b64decode(name).decode())
            job = json.loads(mark.read_bytes())["external_jobid"]
        except ValueError:  # the run was killed as it wrote this one
            continue
        if job and file.is_relative_to(output):
            jobs.add(str(job))
    return jobs
