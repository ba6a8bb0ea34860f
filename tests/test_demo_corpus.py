import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tensaku.text.tokenise import Tokeniser

DEMO = Path(__file__).parents[1] / "demo"
FILES = ["dev.tsv", "monolingual.txt", "test.tsv", "train.tsv"]


def rows(name):
    return [line.split("\t") for line in (DEMO / name).read_text(encoding="utf-8").splitlines()]


def sentences(*names):
    return {sentence for name in names for row in rows(name) for sentence in row}


def test_the_files_are_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, DEMO / "generate.py", tmp_path], check=True, timeout=120)
    assert sorted(path.name for path in tmp_path.iterdir()) == FILES
    stale = [name for name in FILES if (tmp_path / name).read_bytes() != (DEMO / name).read_bytes()]
    assert not stale, "run: python demo/generate.py"


@pytest.mark.parametrize("name", ["dev.tsv", "test.tsv"])
def test_no_evaluation_sentence_stands_in_another_file(name):
    assert not sentences(name) & sentences(*(other for other in FILES if other != name))


def test_no_error_is_elsewhere_given_as_good_japanese():
    pairs = rows("train.tsv") + rows("dev.tsv") + rows("test.tsv")
    wrong = {source for source, *corrections in pairs if source not in corrections}
    right = {text for _, *corrections in pairs for text in corrections}
    assert not wrong & (right | sentences("monolingual.txt"))


def test_evaluation_has_several_references_and_sentences_to_leave_alone():
    evaluation = rows("dev.tsv") + rows("test.tsv")
    assert {len(row) - 1 for row in evaluation} == {1, 2, 3}
    assert 0.05 < sum(row[0] == row[1] for row in evaluation) / len(evaluation) < 0.15


def test_a_small_model_sees_the_words_it_must_write():
    tokens = Tokeniser("word").tokens
    seen = Counter(word for _, correction in rows("train.tsv") for word in tokens(correction))
    needed = [word for row in rows("test.tsv") for word in tokens(row[1])]
    assert 500 <= len(seen) <= 700
    assert sum(seen[word] >= 5 for word in needed) / len(needed) > 0.99
