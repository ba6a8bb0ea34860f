"""Warning of dev and test sentences that the systems are trained on."""

import logging
from collections.abc import Sequence
from pathlib import Path

from tensaku.corpus.overlap import count_overlap
from tensaku.corpus.prepare import load_examples
from tensaku.store.files import write_json

logger = logging.getLogger(__name__)


def write_overlap(dev: Path, tests: Sequence[Path], training: Sequence[Path], out: Path) -> None:
    def count(title: str, examples: Path) -> int:
        if found := count_overlap(load_examples(examples), training):
            logger.warning(
                "warning: %d sentence(s) of %s also stand in the training data, which inflates "
                "its scores; name the corpus under data.hold_out to remove them",
                found,
                title,
            )
        return found

    in_dev = count("the dev set", dev)
    in_tests = {test.stem: count(f"the test set {test.stem}", test) for test in tests}
    write_json(out, {"dev": in_dev, "tests": in_tests})
