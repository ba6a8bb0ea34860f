import pytest
from hypothesis import given
from hypothesis import strategies as st

from tensaku.text.sentences import sentence_spans


def split(line):
    return [line[start:end] for start, end in sentence_spans(line)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["猫が好き。", "犬も好き！？", "鳥は"],
        ["「はい。」と言った。", "そして帰った。"],
        ["円周率は3.14です．", "Mr. Smithが来た。"],
        ["https://example.org/?q=1 を見た。"],
        ["閉じない「かっこ。", "次の文。"],
    ],
)
def test_sentences(sentences):
    assert split("".join(sentences)) == sentences


@given(st.text(st.sampled_from("猫が。「」!.\n a@")))
def test_sentences_cover_the_line(line):
    assert "".join(split(line)) == line
    assert all(split(line))
