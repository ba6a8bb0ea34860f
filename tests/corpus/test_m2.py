import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensaku.corpus.file import File
from tensaku.corpus.formats.m2 import M2Edit, read_m2
from tensaku.corpus.read import read_examples
from tensaku.errors import TensakuError
from tensaku.settings.data import Corpus
from tensaku.text.edits import changed_spans


def edit(span, text, annotator=0, kind="R"):
    return f"A {span}|||{kind}|||{text}|||REQUIRED|||-NONE-|||{annotator}\n"


WORDS = (
    "S New York を 行き ます ます\n"
    + edit("-1 -1", "-NONE-", 1, "noop")
    + edit("2 3", "に||へ")
    + edit("5 6", "-NONE-")
    + edit("6 6", "よ 。")
    + "\nS はい 。\n"
)


def test_gold_edits_are_kept_for_each_annotator(write):
    first, second = read_m2(write("a.m2", WORDS.replace("\n", "\r\n")))
    assert first.tokens == ("New", "York", "を", "行き", "ます", "ます")
    edits = (
        M2Edit(2, 3, ("に", "へ"), "R"),
        M2Edit(5, 6, ("",), "R"),
        M2Edit(6, 6, ("よ 。",), "R"),
    )
    assert list(first.annotators.items()) == [(0, edits), (1, ())]
    assert second.annotators == {0: ()}


def test_japanese_reads_as_written_unless_its_tokens_are_wanted(write, rows):
    path = write("a.m2", WORDS)
    assert rows(path) == [
        ("New Yorkを行きますます", "New Yorkに行きますよ。", "New Yorkを行きますます"),
        ("はい。", "はい。"),
    ]
    spaced = next(read_examples(Corpus(path=path), spaced=True))
    assert spaced.corrections[0] == "New York に 行き ます よ 。"


def test_characters_are_joined_and_english_keeps_its_spaces(write, rows):
    text = "S C D を 2 0 枚\n" + edit("2 3", "が") + "\nS He go .\n" + edit("1 2", "goes")
    assert rows(write("a.m2", text)) == [("CDを20枚", "CDが20枚"), ("He go .", "He goes .")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (edit("0 1", "a"), "line 1: expected an S line"),
        ("S a\nA 0 1|||R|||b\n", "line 2: expected A start end"),
        ("S a\n" + edit("1 2", "b"), "line 2: the span 1 2 is not within"),
    ],
)
def test_faults_are_named(write, rows, text, message):
    with pytest.raises(TensakuError, match=message):
        rows(write("a.m2", text))


def test_conll_sources_equal_the_shared_tasks_input(reference_data):
    folder = reference_data / "conll2014"
    expected = [line.split() for line in (folder / "outputs" / "INPUT").read_bytes().splitlines()]
    assert [[t.encode() for t in s.tokens] for s in read_m2(folder / "test.m2")] == expected


tokens = st.lists(st.sampled_from(["猫", "が", "A", "S", "|", "-"]), max_size=6)


@settings(max_examples=80)
@given(tokens, tokens)
def test_written_edits_rebuild_the_correction(source, correction):
    spans = changed_spans(source, correction)
    edits = [edit(f"{a} {b}", " ".join(correction[c:d])) for a, b, c, d in reversed(spans)]
    text = f"S {' '.join(source)}\n{''.join(edits)}"
    [sentence] = read_m2(File("x", lambda: io.BytesIO(text.encode())))
    assert sentence.example(spaced=True).corrections == (" ".join(correction),)
