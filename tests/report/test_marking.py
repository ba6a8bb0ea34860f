from hypothesis import example, given
from hypothesis import strategies as st

from tensaku.corpus.example import Example
from tensaku.corpus.filters import match_key
from tensaku.report.evaluation import Evaluation
from tensaku.report.marking import mark_sentences
from tensaku.text.edits import apply

PIECES = ["猫", "が", "を", "、", "見", "た", "です", "か\u3099", "１", "a", " ", "🍣", "\u2028"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@example("", ["が"], "猫が猫", "word")
@given(texts, st.lists(texts, min_size=1, max_size=2), texts, st.sampled_from(["word", "char"]))
def test_the_marks_spell_out_each_output_and_reference(source, references, output, unit):
    examples = [Example(source, tuple(references))]
    evaluation = Evaluation("t", examples, {}, {"A": [output]}, "unidic-lite")
    [sentence] = mark_sentences(evaluation, evaluation.matches(unit), unit)
    for marked in [*sentence.references, sentence.outputs["A"]]:
        made = [mark for mark in marked.marks if mark.outcome != "fn"]
        assert match_key(apply(source, made)) == match_key(marked.text)
