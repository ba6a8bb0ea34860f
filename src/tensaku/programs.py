"""Running an outside program, with all that it prints kept in the log."""

import logging
import os
import shlex
import subprocess
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tensaku.errors import TensakuError

logger = logging.getLogger(__name__)


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    watch: Callable[[str], None] | None = None,
) -> None:
    """Run without a shell, with `env` added to the environment. `watch` sees each line printed."""
    words = [str(word) for word in command]
    logger.debug("$ %s", shlex.join(words))
    try:
        process = subprocess.Popen(
            words,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise TensakuError(f"cannot start {words[0]}: {error.strerror}") from None
    tail: deque[str] = deque(maxlen=10)
    with process:
        try:
            for line in process.stdout or ():
                tail.append(line.rstrip())
                logger.debug("%s", tail[-1])
                if watch:
                    watch(tail[-1])
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        ending = "".join(f"\n  {line}" for line in tail)
        raise TensakuError(f"{Path(words[0]).name} ended with status {process.returncode}:{ending}")
