import shutil

import pytest

from tensaku.corpus.read import read_sentences
from tensaku.errors import TensakuError
from tensaku.settings.data import Corpus

SAMPLE = """<?xml version="1.0" encoding="{}"?>
<sample sampleID="A"><title>文の外</title><paragraph>
<sentence>　<ruby rubyText="かれ">彼</ruby>は<quote>「<sentence>行く。</sentence>
  <sentence>待て。</sentence>」</quote>と言った。</sentence><br type="automatic_original"/>
<sentence><ruby>猫<rt>ねこ</rt></ruby>&amp;<br/>犬。</sentence><sentence>　</sentence>
</paragraph></sample>"""


def sample(id, *sentences):
    body = "".join(f"<sentence>{sentence}</sentence>" for sentence in sentences)
    return f'<sample sampleID="{id}">{body}</sample>'


def sentences(path, **settings):
    return list(read_sentences(Corpus(path=path, **settings)))


@pytest.mark.parametrize(
    ("declared", "named"), [("UTF-8", "utf-8"), ("UTF-16", "utf-8"), ("Shift_JIS", "cp932")]
)
def test_nested_sentences_come_once_without_tags_or_indent(write, declared, named):
    path = write("a.xml", SAMPLE.format(declared).encode(declared))
    assert sentences(path, encoding=named) == ["彼は「行く。待て。」と言った。", "猫&犬。"]


def test_only_the_overlap_of_a_samples_two_versions_goes(write, tmp_path):
    write("c/FIXED/a.xml", sample("A", "二。", "三。"))
    write("c/FIXED/b.xml", sample("B", "二。"))
    write("c/VARIABLE/a_v.xml", sample("A", "一。", "二。", "二。"))
    expected = ["二。", "三。", "一。", "二。", "二。"]
    assert sentences(tmp_path / "c") == expected
    assert sentences(shutil.make_archive(tmp_path / "c", "zip", tmp_path / "c")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<s>\n<sentence>猫</s>", "a.xml, line 2: not valid XML: mismatched tag"),
        ("<s><sentence>猫", "line 1: not valid XML"),
        (
            '<!DOCTYPE s [<!ENTITY a "猫">]><s><sentence>&a;</sentence></s>',
            "declares an XML entity",
        ),
        ('<!DOCTYPE s SYSTEM "s.dtd"><s><sentence>&a;</sentence></s>', "unknown entity &a;"),
        ('<?xml version="1.0" encoding="Shift_JIS"?><s/>', "name the file's encoding"),
        ("<html/>", "holds no sentences"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(TensakuError, match=message):
        sentences(write("a.xml", text))
