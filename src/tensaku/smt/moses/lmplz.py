"""A modified Kneser-Ney language model by KenLM's lmplz."""

import logging
import os
import re
from pathlib import Path

from tensaku.errors import input_error
from tensaku.programs import run
from tensaku.settings.smt import SmtSettings
from tensaku.smt.moses import programs
from tensaku.smt.moses.inputs import tokens
from tensaku.smt.moses.outputs import compress, incomplete
from tensaku.smt.moses.workspace import scratch
from tensaku.store.files import read_lines

_FALLBACK = re.compile(r"Substituting fallback discounts for order (\d+): (.*)")
_ARPA_END = b"\\end\\\n"

logger = logging.getLogger(__name__)


def estimate(text: Path, order: int, out: Path, settings: SmtSettings) -> None:
    """Write the gzipped ARPA file of a token file."""
    program = programs.lmplz(settings)
    logger.info("lmplz: %d-grams of %s sentences", order, f"{_count_sentences(text):,}")
    memory_mb = settings.lm.memory_mb
    with scratch(out) as folder:
        arpa = folder / "lm.arpa"
        command = [
            program,
            f"--order={order}",
            f"--text={text.absolute()}",
            f"--arpa={arpa}",
            f"--temp_prefix={folder}/",
            f"--memory={memory_mb}M",
            # Sorting needs room for four blocks, so the default of 64M fails in little memory.
            f"--sort_block={min(64, memory_mb // 16)}M",
            # This acts only on an order whose own discounts cannot be estimated.
            "--discount_fallback",
        ]
        run([str(word) for word in command], watch=_report_fallback)
        if not _is_whole(arpa):
            raise incomplete("lmplz", "its ARPA file is missing or cut short")
        compress(arpa, out)


def _count_sentences(text: Path) -> int:
    if not text.is_file():
        raise input_error(text, None, "no such file")
    number = 0
    for number, line in enumerate(read_lines(text), 1):
        tokens(line, text, number)
    if not number:
        raise input_error(text, None, "no sentences to estimate a language model from")
    return number


def _report_fallback(line: str) -> None:
    if found := _FALLBACK.search(line):
        logger.warning(
            "the text is too small or repetitive to estimate discounts for %d-grams; "
            "using fallback discounts (%s)",
            int(found[1]) + 1,
            found[2],
        )


def _is_whole(arpa: Path) -> bool:
    if not arpa.is_file() or arpa.stat().st_size < len(_ARPA_END):
        return False
    with arpa.open("rb") as file:
        file.seek(-len(_ARPA_END), os.SEEK_END)
        return file.read() == _ARPA_END
