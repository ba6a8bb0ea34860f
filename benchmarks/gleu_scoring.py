"""GLEU of a model's corrections against the `gleu` package: token files to score, in CPU time.

Neither side's imports are timed.
"""

import io
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import examples, model_parser
from timing import print_ratio, skip, timed

import tensaku
from tensaku.metrics.scoring import GleuScorer
from tensaku.store.files import read_lines, write_lines
from tensaku.text.tokenise import Tokeniser, Unit


def our_score(files: Sequence[Path]) -> float:
    sources, hypotheses, *references = (list(read_lines(file)) for file in files)
    return GleuScorer(sources, list(zip(*references, strict=True)), "space")(hypotheses)


def their_score(files: Sequence[Path]) -> float:
    peer = import_module("gleu.main")
    source, hypothesis, *references = map(str, files)
    peer.add_args(parser := ArgumentParser())
    options = parser.parse_args(
        ["-f", "-d", "10", "-s", source, "-o", hypothesis, "-r", *references]
    )
    peer.set_tokenization(options.token)
    with redirect_stdout(io.StringIO()) as printed:
        peer.corpus_main(options)
    return float(printed.getvalue().split()[-1])


def compare(texts: Sequence[Sequence[str]], unit: Unit) -> None:
    """`texts` are the sources, the hypotheses, and a list for each annotator."""
    with TemporaryDirectory() as folder:
        files = [Path(folder) / str(number) for number in range(len(texts))]
        for file, sentences in zip(files, texts, strict=True):
            write_lines(file, map(Tokeniser(unit).line, sentences))
        ours, theirs = timed(lambda: our_score(files)), timed(lambda: their_score(files))
    work = f"GLEU, {unit}, {len(texts[0]):,} sentences × {len(texts) - 2} references"
    print_ratio(work, "gleu", theirs.cpu, ours.cpu, f"{theirs.result:.8f} and {ours.result:.8f}")


def main() -> None:
    options = model_parser(__doc__).parse_args()
    if not find_spec("gleu"):
        skip("GLEU", "the gleu package is not installed")
    import_module("gleu.main")
    import_module("numpy.random")  # which NumPy would import at its first use
    corpus = examples(options.corpus)
    sources = [example.source for example in corpus]
    hypotheses = [result.correction for result in tensaku.load(options.model).correct(sources)]
    # The peer needs equally many references for every sentence, so those with fewer repeat theirs.
    lists = [example.corrections for example in corpus]
    references = [[texts[n % len(texts)] for texts in lists] for n in range(max(map(len, lists)))]
    compare([sources, hypotheses, *references], "word")
    compare([sources, hypotheses, *references], "char")


if __name__ == "__main__":
    main()
