import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensaku.text.error_types import extract
from tensaku.text.morphemes import Word, analyse
from tensaku.text.normalise import normalise, squeeze


def test_analysis_outlives_the_taggers_next_call():
    first = analyse("猫が走る")
    analyse("とても静かで美しい町でしたね")
    assert [m.word.pos for m in first] == ["名詞", "助詞", "動詞"]


def test_offsets_are_in_the_text_as_typed():
    text = "か\u3099っこうで　ＣＤを\0聞く"
    found = [(text[m.start : m.end], m.word.surface) for m in analyse(text)]
    assert found == [
        ("か\u3099っこう", "がっこう"),
        ("で", "で"),
        ("ＣＤ", "CD"),
        ("を", "を"),
        ("聞く", "聞く"),
    ]


def test_a_line_longer_than_mecab_takes_loses_nothing():
    text = "猫が好き。" * 2000
    assert "".join(text[m.start : m.end] for m in analyse(text)) == text


@settings(max_examples=200)
@given(
    st.text(st.sampled_from("猫がか\u3099ｱﾞＡe\u0301 \0\n,*\ud800") | st.characters(), max_size=12)
)
def test_words_spell_the_normalised_text_in_order(text):
    morphemes = analyse(text)
    assert "".join(m.word.surface for m in morphemes) == squeeze(normalise(text))
    offsets = [0, *(at for m in morphemes for at in (m.start, m.end)), len(text)]
    assert offsets == sorted(offsets)


def entry(surface, pos, form, lemma, base, kana, width):
    """A row of a lexicon in the layout of UniDic 2.1.2's source (17 fields) or of 2.2 on (29)."""
    shared = [pos, "一般", "*", "*", "*", form, "*", lemma, surface, kana, base, *"******"]
    accent = '"0,2"' if pos == "動詞" else "0"  # some fields are quoted, and hold commas
    later = [*"***", kana, *"***", accent, *"****"]
    return ",".join([surface, "0", "0", "1", *(shared + later)[:width]]) + "\n"


@pytest.fixture(params=[17, 29])
def other_unidic(request, tmp_path):
    """A compiled dictionary of a few words, with other fields than unidic-lite's 26."""
    words = [
        ("日本", "名詞", "*", "日本", "日本", "ニッポン"),
        ("書く", "動詞", "終止形-一般", "書く", "書く", "カク"),
        ("書き", "動詞", "連用形-一般", "書く", "書く", "カキ"),
        ("ます", "助動詞", "終止形-一般", "ます", "ます", "マス"),
    ]
    files = {
        "lex.csv": "".join(entry(*word, request.param) for word in words),
        "matrix.def": "1 1\n0 0 0\n",
        "char.def": "DEFAULT 0 1 0\nSPACE 0 1 0\n0x0020 SPACE\n",
        "unk.def": "".join(f"{kind},0,0,9,名詞,一般,*,*,*,*\n" for kind in ("DEFAULT", "SPACE")),
        "dicrc": "cost-factor = 700\nbos-feature = BOS/EOS\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    # MeCab's compiler ends the process on any fault.
    build = "import fugashi; fugashi.build_dictionary('build -f utf8 -t utf8')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    return str(tmp_path)


def test_other_unidics_fields_are_read_by_name(other_unidic):
    known, unknown = (m.word for m in analyse("書き猫", other_unidic))
    assert known == Word("書き", "動詞", "一般", "", "連用形-一般", "書く", "書く", "カキ", True)
    assert unknown == Word("猫", "名詞", "一般", "", "", "猫", "猫", "猫", False)
    assert [edit.type for edit in extract("書くます", "書きます", other_unidic)] == ["conjugation"]
