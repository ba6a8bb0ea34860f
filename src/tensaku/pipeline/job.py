"""What every script of the workflow runs inside: its files, log, GPUs, errors and usage record."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psutil

from tensaku.errors import TensakuError
from tensaku.pipeline.gpus import hold_gpus
from tensaku.pipeline.locks import announce
from tensaku.pipeline.usage import Usage
from tensaku.settings.experiment import Experiment
from tensaku.settings.nmt import NmtSettings
from tensaku.settings.smt import SmtSettings
from tensaku.store.files import write_json

logger = logging.getLogger("tensaku")


@dataclass(frozen=True)
class Job:
    """One run of a rule. `input` and `output` hold its named files as paths."""

    experiment: Experiment
    input: SimpleNamespace
    output: SimpleNamespace
    wildcards: Any
    threads: int
    gpus: int
    memory_mb: int

    @property
    def nmt(self) -> NmtSettings:
        return self.experiment.nmt_for(self.wildcards.tokenization)

    @property
    def smt(self) -> SmtSettings:
        return self.experiment.smt_for(self.wildcards.tokenization)


@contextmanager
def start_job(script_globals: Mapping[str, Any]) -> Iterator[Job]:
    """Wrap a script's work, given the globals in which Snakemake has described the job."""
    described = script_globals["snakemake"]
    job = Job(
        Experiment.model_validate(described.config),
        _paths(described.input),
        _paths(described.output),
        described.wildcards,
        described.threads,
        int(described.resources.get("gpu") or 0),
        int(described.resources.mem_mb),
    )
    name = " ".join([described.rule, *described.wildcards])
    log = Path(described.log[0])
    _start_logging(name, log)
    _end_with_parent()
    try:
        announce(job.experiment.output)
        with hold_gpus(job.gpus):
            usage = Usage()
            yield job
            record = _record(described, job.experiment.output) | usage.so_far()
            write_json(log.with_suffix(".json"), record)
    except (TensakuError, OSError) as error:
        logger.error("error: %s", error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        logger.exception("failed")
        sys.exit(1)


def _paths(files: Any) -> SimpleNamespace:
    return SimpleNamespace(
        **{
            name: Path(str(file)) if isinstance(file, str) else [Path(str(one)) for one in file]
            for name, file in files.items()
        }
    )


def _start_logging(name: str, log: Path) -> None:
    """Progress goes to the terminal and the log; what toolkits print, to the log alone."""
    log.parent.mkdir(parents=True, exist_ok=True)
    file = logging.FileHandler(log, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.INFO)
    terminal.setFormatter(logging.Formatter("[%(job)s] %(message)s", defaults={"job": name}))
    logger.handlers = [terminal, file]
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    # On a full disk the log fails too, and its traceback would bury the cause.
    logging.raiseExceptions = False


def _end_with_parent() -> None:
    """A job that outlived its killed run would keep its GPU, and the next run out of its state."""
    process = psutil.Process()
    parent = next((p for p in process.parents() if p.name() not in ("bash", "sh")), None)

    def watch(parent: psutil.Process) -> None:
        with suppress(psutil.NoSuchProcess):
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        for child in process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        os._exit(1)

    if parent:
        threading.Thread(target=watch, args=[parent], daemon=True).start()


def _record(described: Any, output: Path) -> dict[str, Any]:
    def inside(files: Iterable[str]) -> list[str]:
        paths = (Path(str(file)) for file in files)
        return [str(path.relative_to(output)) for path in paths if path.is_relative_to(output)]

    return {
        "rule": described.rule,
        "wildcards": dict(described.wildcards.items()),
        "input": inside(described.input),
        "output": inside(described.output),
        "threads": described.threads,
    }
