"""Any corpus as an M2 file, with the gold edits that scoring uses and their error types."""

from collections.abc import Iterable, Iterator

from tensaku.corpus.example import Example
from tensaku.metrics.gold import check_length
from tensaku.metrics.units import Tokens, TypedText
from tensaku.text.edits import changed_spans
from tensaku.text.error_types import classify
from tensaku.text.tokenise import Tokeniser


def m2_blocks(examples: Iterable[Example], tokeniser: Tokeniser, name: str) -> Iterator[str]:
    """Each sentence's lines and the blank one after them. Its n-th correction is annotator n."""
    for number, example in enumerate(examples, 1):
        texts = (example.source, *example.corrections)
        check_length(texts, name, number)
        source, *corrections = (TypedText(t, tokeniser.tokens(t), tokeniser.unit) for t in texts)
        lines = [f"S {_written(source.tokens)}"]
        for annotator, correction in enumerate(corrections):
            edits = _edits(source, correction, tokeniser.dictionary) or ["-1 -1|||noop|||-NONE-"]
            lines += [f"A {edit}|||REQUIRED|||-NONE-|||{annotator}" for edit in edits]
        yield "\n".join(lines) + "\n\n"


def _edits(source: TypedText, correction: TypedText, dictionary: str) -> list[str]:
    spans = changed_spans(source.tokens, correction.tokens)
    typed = [source.edit(start, end, correction, first, last) for start, end, first, last in spans]
    kinds = classify(source.text, typed, dictionary)
    edits = []
    for (start, end, first, last), kind in zip(spans, kinds, strict=True):
        # ERRANT's letters: a token is missing, unnecessary or to be replaced.
        operation = "M" if start == end else "U" if first == last else "R"
        text = _written(correction.tokens[first:last])
        edits.append(f"{start} {end}|||{operation}:{kind}|||{text}")
    return edits


def _written(tokens: Tokens) -> str:
    # M2 has no escape for its separator. Normalising turns the wide bar back into the narrow one.
    return " ".join(tokens).replace("|", "｜")
