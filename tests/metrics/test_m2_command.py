import json

import pytest

from tensaku import TensakuError
from tensaku.corpus.read import read_examples
from tensaku.settings.data import Corpus
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.tokenise import Tokeniser

AWKWARD = [
    "(^_^)｜［笑］＜３ & a@@ b ▁ <s> |||\t||| a || b | -NONE-\t|",
    "-NONE-です\t-NONE-\tA 0 1です",
    "私は New York を行く\t私は New York に行く\t私は\u3000New York を行く",
    "か\u3099っこうを行く\tがっこうに行く",
    "𠮷田さんを会った🍣\t𠮷田さんに会った❤\ufe0f",
    "猫が\0好き\u2028だ\t猫が\0好き\u2028です",
    "\tはい",
]


def plain(path):
    sides = ((e.source, *e.corrections) for e in read_examples(Corpus(path=path)))
    return [[squeeze(normalise(text)) for text in texts] for texts in sides]


def test_each_correction_is_an_annotator_with_typed_edits(run, write):
    write(
        "test.tsv", ["学校を行きます\t学校に行きます\t学校を行きます", "本読みます\t本を読みます"]
    )
    assert run("m2 test.tsv").stdout == (
        "S 学校 を 行き ます\n"
        "A 1 2|||R:particle|||に|||REQUIRED|||-NONE-|||0\n"
        "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1\n"
        "\n"
        "S 本 読み ます\n"
        "A 1 1|||M:omitted-word|||を|||REQUIRED|||-NONE-|||0\n"
        "\n"
    )


def test_parallel_files_convert_in_characters(run, write):
    write("src.txt", ["猫がが好き", "水飲む"])
    write("ref.txt", ["猫が好き", "水を飲む"])
    lines = run("m2 --source src.txt --reference ref.txt --unit char").stdout.splitlines()
    assert [line.split("|||REQUIRED")[0] for line in lines if line] == [
        "S 猫 が が 好 き",
        "A 2 3|||U:redundant-word|||",
        "S 水 飲 む",
        "A 1 1|||M:omitted-word|||を",
    ]


@pytest.mark.parametrize("unit", ["word", "char"])
def test_reserved_marks_and_odd_characters_read_back(run, write, tmp_path, unit):
    write("test.tsv", AWKWARD)
    (tmp_path / "test.m2").write_bytes(run(f"m2 test.tsv --unit {unit}").stdout_bytes)
    assert plain("test.m2") == plain("test.tsv")


@pytest.mark.parametrize("unit", ["word", "char"])
def test_a_converted_corpus_reads_back_and_scores_alike(run, write, tmp_path, reference_data, unit):
    (tmp_path / "dev.tsv").symlink_to(reference_data / "teacher" / "dev.tsv")
    (tmp_path / "dev.m2").write_bytes(run(f"m2 dev.tsv --unit {unit}").stdout_bytes)
    rows = plain("dev.tsv")
    assert plain("dev.m2") == rows
    # In turn: unchanged, corrected, and corrected with its first character lost.
    hypotheses = [(row[0], row[-1], row[1][1:])[n % 3] for n, row in enumerate(rows)]
    write("plain.txt", hypotheses)
    write("cut.txt", (" ".join(Tokeniser(unit).tokens(text)) for text in hypotheses))
    direct = run(f"score --hypothesis plain.txt --corpus dev.tsv --unit {unit} --json").stdout
    converted = run("score --hypothesis cut.txt --corpus dev.m2 --unit space --json").stdout
    assert json.loads(converted) | {"signature": ""} == json.loads(direct) | {"signature": ""}


def test_an_endless_sentence_is_refused(run, write):
    write("test.tsv", ["猫\t犬", "猫\t" + "犬" * 20_001])
    with pytest.raises(TensakuError, match=r"test\.tsv: sentence 2 is longer than 20,000"):
        run("m2 test.tsv")
