import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tensaku.errors import TensakuError
from tensaku.text.dictionary import identify, locate
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.tokenise import Tokeniser, detokenise

WORDS, CHARACTERS = Tokeniser("word"), Tokeniser("char")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("私は学校に行きます。", "私 は 学校 に 行き ます 。"),
        ("私は New York に行く", "私 は New York に 行く"),
        ("私は\u3000学生です", "私 は 学生 です"),
        ("学生\u2028です", "学生 です"),
        ("先生\u0085です", "先生 です"),
        ("猫が\u0000好き", "猫 が 好き"),
        ("", ""),
    ],
)
def test_words(text, words):
    assert WORDS.line(text) == words


def test_decomposed_kana_segment_like_composed_ones():
    assert WORDS.tokens("か\u3099っこうへ行く") == WORDS.tokens("がっこうへ行く")


def test_a_half_width_voicing_mark_loses_no_tail():
    assert "".join(WORDS.tokens("あｱﾞいう")) == "あｱﾞいう"


@pytest.mark.parametrize("tokeniser", [WORDS, CHARACTERS])
@given(text=st.text(st.sampled_from("猫が好きｱﾞ｜＜s> \0\r\n\u2028NUL") | st.characters()))
def test_a_line_of_tokens_is_one_line_and_loses_only_blanks(tokeniser, text):
    line = tokeniser.line(text)
    assert len(line.splitlines()) <= 1
    assert line == " ".join(line.split())
    assert detokenise(line) == squeeze(normalise(text))


def test_a_very_long_run_loses_nothing():
    assert "".join(WORDS.tokens("ア" * 5000)) == "ア" * 5000


def test_threads_do_not_disturb_each_other():
    sentences = [f"{number}匹の猫が{'とても' * (number % 7)}走る" for number in range(400)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(WORDS.tokens, sentences)) == list(map(WORDS.tokens, sentences))


def test_unidic_without_its_data_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "unidic", SimpleNamespace(DICDIR=str(tmp_path)))
    with pytest.raises(TensakuError, match="python -m unidic download"):
        Tokeniser("word", "unidic").tokens("猫")
    with ThreadPoolExecutor(1) as fresh:
        assert fresh.submit(WORDS.line, "猫が走る").result() == "猫 が 走る"


def test_a_dictionary_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "辞書 1"
    folder.mkdir()
    for file in locate("unidic-lite").iterdir():
        (folder / file.name).symlink_to(file)
    assert Tokeniser("word", str(folder)).line("猫が走る") == "猫 が 走る"
    assert identify(str(folder)).entries == identify("unidic-lite").entries


def test_a_folder_that_holds_no_dictionary_is_named(tmp_path):
    with pytest.raises(TensakuError, match=f"{tmp_path}: no sys.dic"):
        identify(str(tmp_path))
