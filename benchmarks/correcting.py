"""A corrector's character GLEU on wrong sentences, its changes to right ones, and its pace.

A line of a corpus is a source and its corrections, between tabs. It is right if it is among its
own corrections, or has none. diaries.tsv, the default, is model-written.
"""

from argparse import ArgumentParser
from pathlib import Path

from inputs import existing
from timing import timed

import tensaku
from tensaku.store.files import read_lines

DIARIES = Path(__file__).with_name("diaries.tsv")


def measure(corrector: tensaku.Corrector, corpus: Path) -> None:
    rows = [line.split("\t") for line in read_lines(corpus) if line]
    run = timed(lambda: corrector.correct([source for source, *_ in rows]))
    print(f"{corpus.name}: {len(rows) / run.wall:.0f} a second, {len(rows) / run.cpu:.0f} a CPU s")
    wrong, changed = [], []
    for (source, *references), found in zip(rows, run.result, strict=True):
        if references and source not in references:
            wrong.append((source, found.correction, references))
        else:
            changed.append(found.correction != source)
    if wrong:
        sources, outputs, gold = map(list, zip(*wrong, strict=True))
        before, after = (
            tensaku.score(sources, texts, gold, "char") for texts in (sources, outputs)
        )
        print(f"  {len(wrong)} wrong: GLEU from {before.gleu:.1f} to {after.gleu:.1f}")
    if changed:
        share = sum(changed) / len(changed)
        print(f"  {len(changed)} right: {sum(changed)} changed ({share:.1%})")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", type=existing)
    parser.add_argument("corpora", type=existing, nargs="*", default=[DIARIES])
    options = parser.parse_args()
    corrector = tensaku.load(options.model)
    corrector.correct(["私は学校を行きます。"])  # the dictionary is opened on first use
    for corpus in options.corpora:
        measure(corrector, corpus)


if __name__ == "__main__":
    main()
